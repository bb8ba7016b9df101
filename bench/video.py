"""Tracking visitors, and drawing a clip in order."""

import tempfile
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from shutil import copy

import av
import numpy as np
from numpy.typing import NDArray

import vivant as v
from bench.harness import FULL_HD, Row, seconds_each
from vivant.media.video.conversion import Converter, Orientation
from vivant.paint.raster import blank
from vivant.paint.renderer import SceneRenderer
from vivant.scene.camera.tracking import VisitorTracker, grid_for

RATE, CLIP_FRAMES, TRACKED_FRAMES, WALKERS = 30, 300, 60, 8
# The clip is one shot of this many frames, repeated, since making one takes longer than the race.
SHOT_FRAMES = 60
# What phones and streaming sites spend on 1080p lies either side of this.
BITS_A_SECOND = "10M"


def rows() -> Iterator[Row]:
    yield tracking()
    with tempfile.TemporaryDirectory() as folder:
        yield from drawing(Path(folder))


def footage(size: tuple[int, int], frames: int, pan: int) -> Iterator[NDArray[np.uint8]]:
    """People who cross a mottled floor, with a camera's grain. It pans by `pan` pixels a frame."""
    rng, (width, height) = np.random.default_rng(0), size
    y, x = np.mgrid[:height, : width + pan * frames]
    mottle = 60 * v.noise(x / 90, y / 90, octaves=4)[..., None] + (130, 120, 105)
    floor, grain = (
        mottle.astype(np.uint8),
        rng.integers(6, size=(height + 32, width, 3), dtype="u1"),
    )
    for n in range(frames):
        pixels = floor[:, pan * n : pan * n + width].copy()
        for k in range(WALKERS * (n > 0)):
            left, top = (200 * k + 9 * n) % (width - 70), k * height // WALKERS
            pixels[top : top + 60, left : left + 70] = 30 * k, 40, 60
        yield pixels + grain[rng.integers(32) :][:height]


def tracking() -> Row:
    """From the frame that a camera's decoder gives to the visitors."""
    frames = [
        av.VideoFrame.from_ndarray(pixels, "rgb24").reformat(format="yuv422p")
        for pixels in footage((1280, 720), TRACKED_FRAMES, pan=0)
    ]
    tracker, converter, found = VisitorTracker(), Converter(Orientation(across=-1)), list[int]()

    def track(n: int) -> None:
        cells = converter.small(frames[n], grid_for(1280, 720))
        found.append(len(tracker.update(cells, 1 / RATE)))

    (seconds,) = seconds_each(track, rounds=TRACKED_FRAMES - 10, warm_up=10)
    assert np.median(found) == WALKERS
    return Row(f"Tracking {WALKERS} visitors at 720p", "", 1e3 * seconds, 3, "ms", at_most=True)


def write_clip(file: Path) -> Path:
    shot = file.with_stem("shot")
    with av.open(str(shot), "w") as container:
        stream = container.add_stream("libx264", RATE, {"preset": "veryfast", "b": BITS_A_SECOND})
        stream.width, stream.height = FULL_HD
        stream.thread_type = "FRAME"  # One slice a frame, as cameras and FFmpeg write.
        for pixels in footage(FULL_HD, SHOT_FRAMES, pan=3):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")))
        container.mux(stream.encode(None))
    with av.open(str(shot)) as source, av.open(str(file), "w") as container:
        stream = container.add_stream_from_template(own := source.streams.video[0])
        for turn in range(CLIP_FRAMES // SHOT_FRAMES):
            source.seek(0)
            for packet in (each for each in source.demux() if each.size):
                packet.pts += turn * own.duration
                packet.dts += turn * own.duration
                packet.stream = stream
                container.mux(packet)
    return file


def drawing(folder: Path) -> Iterator[Row]:
    file, copies, raster = write_clip(folder / "clip.mp4"), count(), blank(FULL_HD)

    def ours(_: int) -> None:
        clip = v.video(copy(file, folder / f"{next(copies)}.mp4"))  # So that no cache knows it.
        assert len(clip.starts) == CLIP_FRAMES
        renderer = SceneRenderer(v.Run(v.animation(size=FULL_HD)(lambda f: clip.at(f.t))))
        for n in range(CLIP_FRAMES):
            renderer.frame(n / RATE, raster)

    def decoding(threads: str) -> Callable[[int], None]:
        def theirs(_: int) -> None:
            with av.open(str(file)) as container:
                container.streams.video[0].thread_type = threads
                assert sum(1 for _ in container.decode(video=0)) == CLIP_FRAMES

        return theirs

    peers = {
        "PyAV's decoding alone, as it comes": decoding("SLICE"),
        "PyAV's decoding on every core": decoding("AUTO"),
    }
    own, *others = seconds_each(ours, *peers.values(), rounds=3, warm_up=1)
    for peer, seconds in zip(peers, others, strict=True):
        detail = f"{1e3 * own / CLIP_FRAMES:.3g} ms, {1e3 * seconds / CLIP_FRAMES:.3g} ms"
        work = "Ten seconds of 1080p opened and drawn in order, as a multiple of the time"
        yield Row(work, peer, own / seconds, 1.2, at_most=True, detail=detail)
