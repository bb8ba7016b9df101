"""Video containers: opening one, and joining chunks into one without encoding again."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import BinaryIO

import av
from av.container import OutputContainer

from vivant.errors import VivantError
from vivant.export.encoders.audio import AudioEncoder
from vivant.export.files.atomic import atomic_file
from vivant.export.formats import Encoding


def _joiner(
    kind: str, options: dict[str, str]
) -> Callable[[list[tuple[range, Path]], Path, Encoding], list[str]]:
    def join(chunks: list[tuple[range, Path]], output: Path, encoding: Encoding) -> list[str]:
        with atomic_file(output) as draft, writing(str(draft), kind, options) as container:
            container.metadata["comment"] = encoding.recipe
            _add_video_stream(container, chunks[0][1], encoding.fps)
            audio = AudioEncoder.of(container, kind, encoding)
            for frames, chunk in chunks:
                for packet in _packets(container, chunk, frames.start, encoding.fps):
                    if audio:
                        audio.fill(float((packet.dts or 0) / encoding.fps))
                    container.mux(packet)
            if audio:
                audio.finish()
        return []

    return join


# With the index in front, a file starts to play before it has all arrived.
join_mp4 = _joiner("mp4", {"movflags": "+faststart"})
join_mov = _joiner("mov", {"movflags": "+faststart"})
join_webm = _joiner("webm", {})


def _add_video_stream(container: OutputContainer, chunk: Path, fps: Fraction) -> None:
    with av.open(str(chunk)) as source:
        video = source.streams.video[0]
        added = container.add_stream_from_template(video, opaque=True)
        # A template leaves out what tells a player that there is alpha.
        if "alpha_mode" in map(str.lower, video.metadata):
            added.metadata["alpha_mode"] = "1"
        if video.codec_context.name == "prores":
            added.codec_context.codec_tag = video.codec_context.codec_tag
        added.time_base, added.codec_context.framerate = 1 / fps, fps


def _packets(
    container: OutputContainer, chunk: Path, first: int, fps: Fraction
) -> Iterator["av.Packet[av.VideoStream]"]:
    """A chunk's, stamped afresh by frame number so that no rounding adds up."""
    with av.open(str(chunk)) as source:
        video, stream = source.streams.video[0], container.streams.video[0]
        if video.codec_context.extradata != stream.codec_context.extradata:
            raise VivantError("The workers' encoders differ. Give them the same version of PyAV.")
        for packet in source.demux(video):
            if packet.pts is None:
                continue
            frames_in_tick = packet.time_base * fps
            decoded = packet.pts if packet.dts is None else packet.dts
            packet.pts = first + round(packet.pts * frames_in_tick)
            packet.dts = first + round(decoded * frames_in_tick)
            packet.duration, packet.time_base, packet.stream = 1, 1 / fps, stream
            yield packet


@contextmanager
def writing(file: BinaryIO | str, kind: str, options: dict[str, str]) -> Iterator[OutputContainer]:
    container = av.open(file, "w", format=kind, options=options)
    try:
        yield container
    except BaseException:
        # Closing fails too on a full disk, and would hide the first error.
        with suppress(Exception):
            container.close()
        raise
    container.close()
