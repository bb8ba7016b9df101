"""Encoding sound. A video's is made in one piece as its chunks are joined, so it has no seams."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from fractions import Fraction
from typing import BinaryIO

import av
import numpy as np
from av.container import OutputContainer

from vivant.export.formats import QUALITY_MARKS, USUAL_QUALITY, Encoding, Soundtrack
from vivant.media.sound.decoding import Decoder, SampleReader, Samples
from vivant.media.sound.scenes import SceneSound

# By container: the codec, its options, and the rates that it keeps. Others become the first.
_CODECS: dict[str, tuple[str, dict[str, str], tuple[int, ...]]] = {
    "mp4": ("aac", {"aac_coder": "fast"}, (48_000, 44_100)),
    "mov": ("pcm_s24le", {}, (48_000, 44_100, 88_200, 96_000)),
    "webm": ("libopus", {}, (48_000,)),
    "flac": ("flac", {"compression_level": "0"}, (48_000, 44_100)),
    "mp3": ("libmp3lame", {"compression_level": "7"}, (48_000, 44_100)),
}
_BITS_A_CHANNEL = (32_000, 64_000, 112_000, 160_000)


class AudioEncoder:
    """Adds a stream to a container, and fills it as far as it is asked to."""

    def __init__(
        self, container: OutputContainer, kind: str, track: Soundtrack, seconds: float, quality: int
    ) -> None:
        (codec, options, rates), source = _CODECS[kind], Decoder(track.file)
        rate = source.rate if source.rate in rates else rates[0]
        layout = "mono" if source.channels == 1 else "stereo"
        stream = container.add_stream(codec, rate, options, layout=layout)
        assert isinstance(stream, av.AudioStream)
        stream.bit_rate = source.channels * int(np.interp(quality, QUALITY_MARKS, _BITS_A_CHANNEL))
        self._container, self._stream, self._done = container, stream, 0
        self._blocks = _blocks(track, rate, round(seconds * rate))

    @staticmethod
    def of(container: OutputContainer, kind: str, encoding: Encoding) -> "AudioEncoder | None":
        track, seconds = encoding.soundtrack, float(encoding.count / encoding.fps)
        return AudioEncoder(container, kind, track, seconds, encoding.quality) if track else None

    def fill(self, until: float) -> None:
        """Encode it up to this time, in seconds."""
        stream = self._stream
        while self._done < until * stream.rate and (block := next(self._blocks, None)) is not None:
            frame = av.AudioFrame.from_ndarray(block, "fltp", stream.layout.name)
            frame.rate, frame.pts, frame.time_base = (
                stream.rate,
                self._done,
                Fraction(1, stream.rate),
            )
            self._container.mux(stream.encode(frame))
            self._done += frame.samples

    def finish(self) -> None:
        self.fill(math.inf)
        self._container.mux(self._stream.encode(None))


def write_sound(
    sound: SceneSound, kind: str, file: BinaryIO, is_wanted: Callable[[], bool] = lambda: True
) -> None:
    """One turn of it for a live player, without the source's tags or pictures.

    MP3 has a constant bit rate, since browsers only guess where a time lies in any other.
    """
    track, seconds = Soundtrack(sound.file.path, 0), sound.period or sound.file.seconds
    with av.open(file, "w", format=kind) as container:
        encoder = AudioEncoder(container, kind, track, seconds, USUAL_QUALITY)
        for t in range(math.ceil(seconds)):
            if not is_wanted():
                return
            encoder.fill(t)
        encoder.finish()


def _blocks(track: Soundtrack, rate: int, count: int) -> Iterator[Samples]:
    start, fade = round(track.start * rate), round(track.fade * rate)
    with closing(SampleReader(track.file, rate, track.period)) as reader:
        opening = reader.read(start, fade)
        for first in range(0, count, rate // 2):
            block = reader.read(start + fade + first, min(rate // 2, count - first))
            into = np.arange(first, first + block.shape[1]) - (count - fade)
            if (fading := into >= 0).any():
                x = 1.0 if track.ends else (into[fading] + 1) / fade
                block[:, fading] += (
                    x * x * (3 - 2 * x) * (opening[:, into[fading]] - block[:, fading])
                )
            yield block
