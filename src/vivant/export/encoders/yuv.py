"""RGB to BT.709 video planes, in limited range, with one chroma sample to each square of four."""

import av
import numpy as np
from numpy.typing import NDArray

from vivant.export.encoders.pixel32 import Words, words
from vivant.paint.kernels.jit import kernel
from vivant.paint.raster import Raster

_Plane = NDArray[np.uint8]
_RED, _GREEN, _BLUE = 0.2126, 0.7152, 0.0722
_LUMA = 219 / 255
# These two also take the mean of four pixels.
_CB, _CR = (224 / 255 / (2 - 2 * share) / 4 for share in (_BLUE, _RED))
# Without a GPU, Chromium decodes blue 5% too near to grey. So Cb rounds away from grey, by this
# share of itself and at most this part of a step. A true decoder stays within 3 levels.
_LEAN, _MOST_LEAN = 0.0125, 0.4


def to_yuv(raster: Raster, layout: str) -> av.VideoFrame:
    """A new frame of the raster's size. `layout` is yuv420p, or yuva420p for straight alpha."""
    height, width = raster.shape[:2]
    frame = av.VideoFrame(width, height, layout)
    luma, blue, red, *alpha = (
        np.frombuffer(memoryview(plane), np.uint8).reshape(-1, plane.line_size)
        for plane in frame.planes
    )
    _convert(words(evened(raster)), luma, blue, red)
    for plane in alpha:
        plane[:height, :width] = raster[..., 3]
    return frame


def evened(raster: Raster) -> Raster:
    """With its last row or column repeated, where it has an odd number."""
    odd = (0, raster.shape[0] % 2), (0, raster.shape[1] % 2)
    return np.pad(raster, (*odd, (0, 0)), mode="edge") if np.any(odd) else raster


@kernel
def _convert(pixels: Words, luma: _Plane, blue: _Plane, red: _Plane) -> None:
    real, width = np.float32, pixels.shape[1]
    for row in range(len(pixels) // 2):
        for y in range(2 * row, min(2 * row + 2, len(luma))):
            line, out = pixels[y], luma[y]
            for x in range(min(width, len(out))):
                pixel = np.int32(line[x])
                level = (
                    real(_LUMA * _RED) * real(np.int32(pixel & 255))
                    + real(_LUMA * _GREEN) * real(np.int32(pixel >> 8 & 255))
                    + real(_LUMA * _BLUE) * real(np.int32(pixel >> 16 & 255))
                )
                out[x] = np.int32(level + real(16.5))
        upper, lower, cb_out, cr_out = pixels[2 * row], pixels[2 * row + 1], blue[row], red[row]
        for x in range(width // 2):
            p, q, s, t = upper[2 * x], upper[2 * x + 1], lower[2 * x], lower[2 * x + 1]
            # Red and blue lie far enough apart in a word to be summed at once.
            ends = np.int32((p & 0xFF00FF) + (q & 0xFF00FF) + (s & 0xFF00FF) + (t & 0xFF00FF))
            middle = np.int32((p & 0xFF00) + (q & 0xFF00) + (s & 0xFF00) + (t & 0xFF00))
            r, b = real(np.int32(ends & 0xFFFF)), real(np.int32(ends >> 16))
            grey = real(_RED) * r + real(_GREEN / 256) * real(middle) + real(_BLUE) * b
            cb = (b - grey) * real(_CB)
            lean = min(max(cb * real(_LEAN), real(-_MOST_LEAN)), real(_MOST_LEAN))
            cb_out[x] = np.int32(cb + lean + real(128.5))
            cr_out[x] = np.int32((r - grey) * real(_CR) + real(128.5))
