"""Files: video, stills, GIF and loops, through `render` and the command."""

import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np
from PIL import Image, ImageSequence
from scipy.ndimage import uniform_filter

import vivant as v
from bench._fish import Fish
from bench._processes import RENDER, run, weigh
from bench.harness import FULL_HD, Row, race, seconds_each
from vivant.export.encoders.yuv import to_yuv
from vivant.kit import fish
from vivant.paint.renderer import SceneRenderer
from vivant.scene.scenes import SceneLike

_SHOAL = {"count": 1000}
_VIDEO = [*RENDER, "aquarium", "-o", "a.mp4", "--size", "1080p", "--set", "count=1000"]
# What _pygame_video.py draws: a still backdrop, and fish that do not steer.
_SPRITES_SCENE = """\
import numpy as np
import vivant as v
from vivant.kit import fish

KIND = np.arange(1000) % 4
LENGTH = np.array([20, 32, 44, 56])[KIND]
COLOR = np.array([v.color(each) for each in ("#dffc", "#fa5c", "#f76c", "#fc6c")])[KIND]

class Sprites(v.Simulation, size=(1920, 1080), duration=5, rate=30, background="black"):
    def start(self, box, rng):
        return rng.random((1000, 2)) * box, rng.normal(0, 0.5, 1000)

    def step(self, state, tick):
        heading = state[1] + tick.rng.normal(0, 0.02, 1000)
        way = np.column_stack([np.cos(heading), np.sin(heading)])
        return (state[0] + 4 * way) % tick.box, heading

    def view(self, state, f):
        pose = (round(30 * f.t) + np.arange(1000)) % 12
        yield v.image("water.png")
        yield v.crowd(
            fish.poses()[:12], state[0], state[1], 0.95 * LENGTH / 38, pose=pose, color=COLOR
        )
"""
_FIVE_SECONDS = "Five seconds of 1,000 fish to 1080p MP4"


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        # Compiles the kernels, if this is their first run.
        for name in "a.mp4", "a.gif":
            v.render("aquarium", Path(folder) / name, duration=0.1, params=_SHOAL)
    for measure in still, encoder, whole_command, gif, seam, memory:
        with TemporaryDirectory() as folder:
            yield from measure(Path(folder))


def still(folder: Path) -> Iterator[Row]:
    ours, imports = seconds_each(
        lambda n: run([*RENDER, "aquarium", "-o", "a.png", "--size", "1080p", "--seed", n], folder),
        lambda n: run([sys.executable, "-c", "import skia, numba"], folder),
        rounds=5,
        warm_up=1,
    )
    work, detail = "The first 1080p still from a new process", f"{ours:.2f} s, {imports:.2f} s"
    yield Row(work, "importing skia and numba", ours / imports, 2, at_most=True, detail=detail)


def encoder(folder: Path) -> Iterator[Row]:
    for where, scene in (
        ("on a flat colour", Fish),
        ("in the aquarium", v.load("aquarium")(**_SHOAL)),
    ):
        ours, theirs = _with_and_without_painting(scene, folder)
        peer, detail = "the encoder alone on the same frames", f"{ours:.2f} s, {theirs:.2f} s"
        yield Row(
            f"{_FIVE_SECONDS}, {where}", peer, ours / theirs, 1.5, at_most=True, detail=detail
        )


def _encoder_alone(scene: SceneLike, folder: Path) -> Callable[[int], None]:
    renderer = SceneRenderer(v.Run(scene, size=FULL_HD))
    frames = [to_yuv(renderer.frame(number / 30), "yuv420p") for number in range(150)]

    def encode(_: int) -> None:
        with av.open(str(folder / "alone.mp4"), "w") as container:
            stream = container.add_stream("libx264", 30, {"preset": "veryfast", "crf": "18"})
            stream.width, stream.height = FULL_HD
            stream.codec_context.thread_type = "AUTO"
            for number, frame in enumerate(frames):
                frame.pts = number
                container.mux(stream.encode(frame))
            container.mux(stream.encode(None))

    return encode


def _with_and_without_painting(scene: SceneLike, folder: Path) -> list[float]:
    alone = _encoder_alone(scene, folder)

    def render(_: int) -> None:
        v.render(scene, folder / "a.mp4", size=FULL_HD, duration=5)

    return seconds_each(render, alone, rounds=3, warm_up=0)


def whole_command(folder: Path) -> Iterator[Row]:
    v.render("aquarium", folder / "water.png", size=FULL_HD, params={"count": 1})
    poses = fish.poses()[:12]
    for kind, (length, color) in enumerate(
        [(20, "#dffc"), (32, "#fa5c"), (44, "#f76c"), (56, "#fc6c")]
    ):
        left, _, right, _ = poses[0].bounds
        places = [(length * (index + 0.5), length / 4) for index in range(len(poses))]
        scale = 0.95 * length / (right - left)
        strip = v.crowd(poses, places, scale=scale, pose=range(len(poses)), color=color)
        pixels = v.rasterize(strip, (length * len(poses), length // 2))
        Image.fromarray(pixels).save(folder / f"fish{kind}.png")
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    script = [sys.executable, "-P", Path(__file__).with_name("_pygame_video.py")]
    (folder / "sprites.py").write_text(_SPRITES_SCENE)
    ours, same, theirs, least = seconds_each(
        lambda n: run([*_VIDEO, "--duration", 5, "--seed", n], folder),
        lambda n: run([*RENDER, "sprites.py", "-o", "b.mp4", "--seed", n], folder),
        lambda _: run([*script, 1000], folder),
        _encoder_alone(v.load(folder / "sprites.py"), folder),
        rounds=3,
        warm_up=0,
    )
    peer = "a pygame-ce script piping to ffmpeg"
    for what, taken in ("the whole living aquarium", ours), ("the script's own picture", same):
        work, detail = f"The command for that MP4, {what}", f"{taken:.2f} s, {theirs:.2f} s"
        yield Row(work, peer, theirs / taken, 1.5, detail=detail)
    work, detail = "Its limit: x264 alone, on frames ready made", f"{least:.2f} s, {theirs:.2f} s"
    yield Row(work, peer, theirs / least, detail=detail)
    ours, theirs = ((folder / each).stat().st_size / 1e6 for each in ("b.mp4", "peer.mp4"))
    work = "The size of that last MP4, with both at x264's `veryfast` and CRF 18"
    yield Row(work, peer, ours / theirs, 1, at_most=True, detail=f"{ours:.1f}, {theirs:.1f} MB")
    # With 1,000 fish both spend most of their time in the same encoder. Here painting counts.
    ours = run([*_VIDEO, "--duration", 5, "--set", "count=10000"], folder)
    theirs = run([*script, 10_000], folder)
    detail = f"{ours:.2f} s, {theirs:.2f} s"
    yield Row("The command with 10,000 fish in the aquarium", peer, theirs / ours, detail=detail)


def gif(folder: Path) -> Iterator[Row]:
    scene = [*RENDER, "aquarium", "--duration", 5, "--fps", 25]
    palette = "split[a][b];[a]palettegen[p];[b][p]paletteuse"
    ffmpeg = ["ffmpeg", "-y", "-framerate", 25, "-i", "%03d.png", "-lavfi", palette, "peer.gif"]
    peer = "PNG frames through ffmpeg's palettegen and paletteuse"
    yield race(
        "Five seconds of the aquarium as a GIF, the whole command",
        lambda _: run([*scene, "-o", "a.gif"], folder),
        {peer: lambda _: run([*scene, "-o", "%03d.png"], folder) + run(ffmpeg, folder)},
        target=2,
        rounds=3,
        warm_up=0,
    )
    files = folder / "a.gif", folder / "peer.gif"
    ours, theirs = (each.stat().st_size / 1e6 for each in files)
    yield Row(
        "Its size", peer, ours / theirs, 1, at_most=True, detail=f"{ours:.1f}, {theirs:.1f} MB"
    )
    # Grain counts against the first of these, and bands against the second.
    for work, blur in ("Its fidelity, pixel by pixel", 1), ("Its fidelity, from afar", 4):
        ours, theirs = (_fidelity(each, folder, blur) for each in files)
        yield Row(work, peer, ours - theirs, 0, "dB more", detail=f"{ours:.1f}, {theirs:.1f} dB")


def _fidelity(file: Path, frames: Path, blur: int) -> float:
    errors = []
    with Image.open(file) as image:
        for number, frame in enumerate(ImageSequence.Iterator(image)):
            if number % 12 == 4:
                true = np.asarray(Image.open(frames / f"{number:03d}.png"), dtype=np.float32)
                error = np.asarray(frame.convert("RGB")) - true
                errors.append(np.mean(uniform_filter(error, (blur, blur, 1)) ** 2))
    return float(10 * np.log10(255**2 / np.mean(errors)))


def seam(folder: Path) -> Iterator[Row]:
    for scene, settings in ("aquarium", {}), ("aquarium", {"start": 1}):
        made = v.render(
            scene,
            folder / "%03d.png",
            size=(320, 180),
            duration=4,
            loop=True,
            progress=False,
            **settings,
        )
        frames = np.array([Image.open(each) for each in sorted(folder.glob("*.png"))], np.int16)
        steps = np.abs(np.roll(frames, -1, axis=0) - frames).mean(axis=(1, 2, 3))
        how = "cross-faded" if made.notes else "closed by the scene"
        work, peer = f"The step across a loop's seam, {how}", "the largest other step"
        detail = f"{steps[-1]:.2f}, {steps[:-1].max():.2f} levels"
        yield Row(work, peer, steps[-1] / steps[:-1].max(), 1, at_most=True, detail=detail)


def memory(folder: Path) -> Iterator[Row]:
    usual, long = (weigh([*_VIDEO, "--duration", each], folder).megabytes for each in (5, 50))
    yield Row(f"{_FIVE_SECONDS}: memory", "", usual, 600, "MB", at_most=True)
    yield _growth("1080p MP4", usual, long)
    for name in "a.webm", "a.mov", "a.gif", "a.webp", "%04d.png":
        words = [*RENDER, "aquarium", "-o", name, "--size", "480x270", "--workers", 1]
        usual, long = (weigh([*words, "--duration", each], folder).megabytes for each in (2, 20))
        yield _growth(Path(name).suffix, usual, long)


def _growth(kind: str, usual: float, long: float) -> Row:
    work, detail = f"Memory for {kind} at ten times the length", f"{long:.0f}, {usual:.0f} MB"
    return Row(work, "the usual length", long / usual, 1.2, at_most=True, detail=detail)
