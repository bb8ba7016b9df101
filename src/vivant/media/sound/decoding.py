"""The samples of whatever PyAV reads, from the start and in order."""

from collections.abc import Generator, Iterator
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from typing import TypeAlias

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from vivant import limits
from vivant.errors import VivantError
from vivant.media.sound.lengths import declared_seconds, lacks_its_end

Samples: TypeAlias = NDArray[np.float32]  # (channels, n), in -1..1

# Seconds. A time stamp further ahead than this is a gap, and not a container's rounding.
_SHORTEST_GAP = 0.015
# Seconds by which a whole file may fall short of the length that it declares.
_SHORTFALL = 0.25
# Seconds of samples in a block: enough for NumPy to be quick, and few enough for the cache.
_BLOCK = 1.0
_LOWEST_RATE = 6000


class Decoder:
    """One or two channels, at the file's own rate unless `rate` is given."""

    def __init__(self, path: Path, rate: int | None = None) -> None:
        self.path, self.is_damaged = path, False
        with _opened(path) as container:
            stream = _stream_of(container, path)
            self.rate: int = rate or max(stream.rate, _LOWEST_RATE)
            self.channels: int = min(stream.channels, 2)
            self._declared = declared_seconds(container, stream)
        limits.SOUND_SECONDS.check(self._declared)

    def blocks(self) -> Generator[Samples, None, None]:
        """It gives what a damaged file holds, and sets `is_damaged`."""
        # One conversion for many frames, since it takes as long as to decode one.
        waiting, size, tick = av.AudioFifo(), round(_BLOCK * self.rate), Fraction(1, self.rate)
        for frame in self._converted():
            frame.pts, frame.time_base = None, tick
            waiting.write(frame)
            while waiting.samples >= size:
                yield _samples(waiting.read(size))
                limits.SOUND_SECONDS.check(waiting.samples_read / self.rate)
        if waiting.samples_written and waiting.samples:
            yield _samples(waiting.read())
        is_short = waiting.samples_written / self.rate < self._declared - _SHORTFALL
        self.is_damaged |= is_short or lacks_its_end(self.path)

    def _converted(self) -> Iterator[av.AudioFrame]:
        layout = "mono" if self.channels == 1 else "stereo"
        resampler, kind, t = av.AudioResampler(), None, 0.0
        with _opened(self.path) as container:
            origin = (container.start_time or 0) / av.time_base
            for frame in self._frames(container):
                own = frame.format.name, frame.layout.name, frame.rate
                has_gap = (gap := (frame.time or 0) - origin - t) > _SHORTEST_GAP
                if has_gap or kind != own:
                    yield from resampler.resample(None) if kind else ()
                    resampler, kind = av.AudioResampler("fltp", layout, self.rate), own
                if has_gap:
                    t += gap
                    for left in range(round(gap * self.rate), 0, -self.rate):
                        zeros = np.zeros((self.channels, min(left, self.rate)), np.float32)
                        silence = av.AudioFrame.from_ndarray(zeros, "fltp", layout)
                        silence.rate = self.rate
                        yield silence
                t += frame.samples / frame.rate
                frame.pts = None
                yield from resampler.resample(frame)
            yield from resampler.resample(None) if kind else ()

    def _frames(self, container: InputContainer) -> Iterator[av.AudioFrame]:
        try:
            for packet in container.demux(_stream_of(container, self.path)):
                try:
                    yield from packet.decode()
                except av.FFmpegError:
                    self.is_damaged = True
        except av.FFmpegError:
            self.is_damaged = True


class SampleReader:
    """Samples by number, with silence outside the file. With a `period` in seconds, they repeat.

    It counts from the file's start, since few formats seek to the sample. Going back starts again.
    """

    def __init__(self, path: Path, rate: int | None = None, period: float | None = None) -> None:
        self._decoder, self._period = Decoder(path, rate), period
        self.rate, self.channels = self._decoder.rate, self._decoder.channels
        self._rewind()

    def read(self, first: int, count: int) -> Samples:
        out, done = np.zeros((self.channels, count), np.float32), 0
        while done < count:
            at, wanted = first + done, count - done
            if self._period:
                # Each turn's start is rounded afresh, so that no error adds up.
                length = self._period * self.rate
                turn = (at + 0.5) // length
                begin, end = (int(np.ceil(n * length - 0.5)) for n in (turn, turn + 1))
                at, wanted = at - begin, min(wanted, max(end - at, 1))
            self._fill(out[:, done : done + wanted], max(at, 0))
            done += wanted
        return out

    def close(self) -> None:
        self._blocks.close()

    def _rewind(self) -> None:
        self._blocks, self._start = self._decoder.blocks(), 0
        self._block: Samples = np.zeros((self.channels, 0), np.float32)

    def _fill(self, out: Samples, at: int) -> None:
        if at < self._start:
            self.close()
            self._rewind()
        while out.shape[1]:
            part = self._block[:, at - self._start :][:, : out.shape[1]]
            out[:, : part.shape[1]] = part
            out, at = out[:, part.shape[1] :], at + part.shape[1]
            if out.shape[1]:
                if (block := next(self._blocks, None)) is None:
                    return
                self._start, self._block = self._start + self._block.shape[1], block


def _opened(path: Path) -> closing[InputContainer]:
    try:
        # A playlist may name addresses, and Vivant fetches nothing.
        options = {"protocol_whitelist": "file"}
        return closing(av.open(f"file:{path}", options=options, metadata_errors="ignore"))
    except PermissionError:
        raise VivantError(f"There is no permission to read {path.name}.") from None
    except av.FFmpegError:
        raise VivantError(f"{path.name} is not a sound file, or is too damaged to read.") from None


def _stream_of(container: InputContainer, path: Path) -> av.AudioStream:
    stream = container.streams.best("audio")
    if not isinstance(stream, av.AudioStream) or not stream.codec_context or not stream.channels:
        raise VivantError(f"{path.name} has no sound.")
    return stream


def _samples(frame: av.AudioFrame | None) -> Samples:
    assert frame is not None
    block = frame.to_ndarray().astype(np.float32, copy=False)
    if not (block.min() >= -1 and block.max() <= 1):
        np.clip(np.nan_to_num(block, copy=False), -1, 1, out=block)
    return block
