"""Any frame of any file, in any order, from decoders that stay open between frames."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.arrays import read_only
from vivant.media.video.animations import Animation, is_animation
from vivant.media.video.streams import Stream
from vivant.picture.assets import File
from vivant.picture.video import Video, VideoFrame

# A scene may show one file at several times at once, and each then has a decoder of its own.
_MOST_DECODERS_OF_A_FILE = 8
# A decoder is closed once this many frames have been read without it.
_MOST_IDLE = 512


class Decoder(Protocol):
    def is_near(self, index: int) -> bool:
        """Whether reading on to a frame is as quick as seeking it."""
        ...

    @property
    def position(self) -> int:
        """The frame that was read last."""
        ...

    def read(self, index: int, size: Sequence[float]) -> NDArray[np.uint8]: ...

    def read_small(self, index: int, size: tuple[int, int]) -> NDArray[np.uint8]:
        """Averaged down to this width and height, to the same levels on every machine."""
        ...

    def close(self) -> None: ...


@dataclass(slots=True, eq=False)
class _Open:
    file: File
    decoder: Decoder
    used: int = 0


_open: list[_Open] = []  # by the time of last use
_reads = count()
_lock = threading.Lock()


@lru_cache(maxsize=256)
def contents_of(file: File) -> Animation | Stream:
    """The format is read from the content, never from the name."""
    return Animation(file) if is_animation(file) else Stream(file)


def open_video(file: File) -> Video:
    return contents_of(file).video


def decode_frame(frame: VideoFrame, size: tuple[int, int] | None = None) -> NDArray[np.uint8]:
    """Upright (height, width, 4) sRGB pixels with straight alpha, by default at its own size."""
    with _lock:
        taken = _take_decoder(frame)
    try:
        pixels = taken.decoder.read(frame.index, size or frame.size)
    except BaseException:
        taken.decoder.close()
        raise
    with _lock:
        taken.used = next(_reads)
        _open.append(taken)
        while _open[0].used < taken.used - _MOST_IDLE:
            _open.pop(0).decoder.close()
    return read_only(pixels)


def _take_decoder(frame: VideoFrame) -> _Open:
    own = [each for each in _open if each.file == frame.file]
    near = [each for each in own if each.decoder.is_near(frame.index)]
    if not near and len(own) < _MOST_DECODERS_OF_A_FILE:
        return _Open(frame.file, contents_of(frame.file).decoder())
    chosen = max(near, key=lambda each: each.decoder.position) if near else own[0]
    _open.remove(chosen)
    return chosen
