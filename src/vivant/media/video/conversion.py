"""Decoded frames as upright sRGB pixels."""

import threading
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import av
import numpy as np
from av.video.reformatter import (
    ColorPrimaries,
    Colorspace,
    ColorTrc,
    Interpolation,
    VideoReformatter,
)
from numpy.typing import NDArray

from vivant import limits
from vivant.geometry.box import Box

# FFmpeg's number for a matrix that a file does not state.
_UNSTATED = 2
# Players then take BT.709 from this height up, and BT.601 below it.
_HIGH_DEFINITION = 720
_HIGH_RANGE_CURVES = ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67
_WIDE_PRIMARIES = ColorPrimaries.BT2020, ColorPrimaries.SMPTE431, ColorPrimaries.SMPTE432
_SHARP = Interpolation.BICUBIC | Interpolation.FULL_CHR_H_INT
_AVERAGING = Interpolation.AREA | Interpolation.BITEXACT | Interpolation.ACCURATE_RND


class Orientation(NamedTuple):
    """How stored pixels are brought upright."""

    is_turned: bool = False  # whether to swap the axes first
    down: int = 1
    across: int = 1

    @staticmethod
    def of(frame: av.VideoFrame) -> "Orientation":
        matrix = frame.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return Orientation()
        # A stored (x, y) shows at (a x + c y, b x + d y).
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
        is_turned = abs(b) > abs(a)
        down, across = (b, c) if is_turned else (d, a)
        return Orientation(is_turned, -1 if down < 0 else 1, -1 if across < 0 else 1)

    def size_of(self, frame: av.VideoFrame, pixel_shape: Fraction) -> Box:
        """`pixel_shape` is a stored pixel's width over its height."""
        width, height = max(round(frame.width * pixel_shape), 1), frame.height
        limits.IMAGE_PIXELS.check(width * height)
        return Box(height, width) if self.is_turned else Box(width, height)


class Converter:
    """It keeps its tables from frame to frame."""

    def __init__(self, orientation: Orientation) -> None:
        self._reformatter, self._orientation = VideoReformatter(), orientation

    def pixels(self, frame: av.VideoFrame, size: Sequence[float]) -> NDArray[np.uint8]:
        """(height, width, 4) with straight alpha, of this size once upright."""
        if frame.color_trc in _HIGH_RANGE_CURVES or frame.color_primaries in _WIDE_PRIMARIES:
            frame = _in_srgb(frame)
        is_shrunk = size[0] * size[1] < frame.width * frame.height
        return self._converted(frame, size, _SHARP if is_shrunk else None)

    def small(self, frame: av.VideoFrame, size: tuple[int, int]) -> NDArray[np.uint8]:
        """The same averaged down, in the frame's own primaries and curve."""
        return self._converted(frame, size, _AVERAGING)

    def _converted(
        self, frame: av.VideoFrame, size: Sequence[float], interpolation: int | None
    ) -> NDArray[np.uint8]:
        is_turned, down, across = self._orientation
        width, height = map(round, reversed(size) if is_turned else size)
        converted = self._reformatter.reformat(
            frame, width, height, "rgba", _matrix(frame), interpolation=interpolation, threads=1
        )
        # As words, a turn copies a quarter as many items.
        words = converted.to_ndarray().view(np.uint32)[..., 0]
        upright = np.ascontiguousarray((words.T if is_turned else words)[::down, ::across])
        return upright[..., None].view(np.uint8)


def _matrix(frame: av.VideoFrame) -> int | None:
    """None where the frame states its own."""
    if frame.colorspace != _UNSTATED:
        return None
    return Colorspace.ITU709 if frame.height >= _HIGH_DEFINITION else Colorspace.ITU601


def _in_srgb(frame: av.VideoFrame) -> av.VideoFrame:
    kind = frame.width, frame.height, frame.format.name, frame.color_trc, frame.color_primaries
    reformatter, lock = _tone_mapper(kind)
    with lock:
        return reformatter.reformat(
            frame,
            format="rgba",
            src_colorspace=_matrix(frame),
            dst_color_trc=ColorTrc.IEC61966_2_1,
            dst_color_primaries=ColorPrimaries.BT709,
        )


@lru_cache(maxsize=16)
def _tone_mapper(kind: tuple[object, ...]) -> tuple[VideoReformatter, threading.Lock]:
    """Its table takes seconds to make, and is made again for any other kind of frame."""
    return VideoReformatter(), threading.Lock()
