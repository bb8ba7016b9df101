"""GIF, in one pass.

A frame holds only the pixels that changed, so what is still cannot flicker. The palette stays
until the scene's colours move away from it, and what was drawn with the old one stays too.
"""

import struct
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from vivant.export.encoders.lzw import Compressor, blocks
from vivant.export.encoders.palette import CLEAR, EXACT, Palette
from vivant.export.encoders.pixel32 import OPAQUE, Words, bounds, is_opaque, words
from vivant.export.formats import QUALITY_MARKS, Encoding
from vivant.paint.kernels.jit import kernel
from vivant.paint.raster import Raster, straighten

_COLORS = (24, 128, 255, 255)
# How far a pixel's colour may drift before it is drawn again, as a squared distance in levels.
_SLACK = (400, 50, 2, 0)
# What becomes of a frame when the next is due.
_STAYS, _IS_WIPED = 1, 2
_TABLE_OF_256 = 0x87
_REPEATS = b"\x21\xff\x0bNETSCAPE2.0\x03\x01"


def write(frames: Iterator[Raster], file: BinaryIO, encoding: Encoding) -> None:
    width, height = encoding.size
    colors = round(np.interp(encoding.quality, QUALITY_MARKS, _COLORS))
    slack = round(np.interp(encoding.quality, QUALITY_MARKS, _SLACK))
    written = np.zeros((height, width), dtype=np.uint32)
    shown = np.full((height, width), CLEAR, dtype=np.uint8)
    wanted, changes = np.empty(shown.shape, dtype=np.uint16), np.empty_like(shown)
    compressor = Compressor()
    palette = first = None
    # A frame waits for the next, which decides whether it must be wiped.
    waiting = b""
    for number, raster in enumerate(frames):
        opaque = encoding.opaque or is_opaque(raster)
        pixels = words(raster) if opaque else _on_or_off(raster)
        if palette is None or not palette.dither(pixels, wanted):
            palette = Palette(pixels, colors)
            palette.dither(pixels, wanted)
            shown.fill(CLEAR)
        if first is None:
            first = palette
            file.write(_header(first, encoding))
        else:
            wipe = not opaque and bool(((pixels == 0) & (written != 0)).any())
            file.write(_control(number - 1, _IS_WIPED if wipe else _STAYS, encoding) + waiting)
            if wipe:
                written.fill(0)
                shown.fill(CLEAR)
        _update(
            pixels.ravel(), wanted.ravel(), written.ravel(), shown.ravel(), changes.ravel(), slack
        )
        # A wipe clears only the frame's own rectangle, so that must cover all that shows.
        area = bounds(changes != CLEAR if encoding.opaque else pixels != 0)
        left, top, right, bottom = area or (0, 0, 1, 1)
        waiting = (
            struct.pack("<c4H", b",", left, top, right - left, bottom - top)
            + (b"\0" if palette is first else bytes([_TABLE_OF_256]) + bytes(palette))
            + compressor.compress(changes[top:bottom, left:right], shown[top:bottom, left:right])
        )
    stays = encoding.opaque or encoding.plays == 1
    last = _control(encoding.count - 1, _STAYS if stays else _IS_WIPED, encoding)
    file.write(last + waiting + b";")


@kernel
def _update(
    pixels: Words,
    wanted: NDArray[np.uint16],
    written: Words,
    shown: NDArray[np.uint8],
    changes: NDArray[np.uint8],
    slack: int,
) -> None:
    """Set `changes` to the indices that turn what is shown into `pixels`: `CLEAR` where it stays.

    `written` is the true colour for which each pixel was last set, and `shown` its index in the
    present palette, or `CLEAR` if it has none. Both are kept up to date.
    """
    for at in range(len(pixels)):
        pixel, before = np.int32(pixels[at]), np.int32(written[at])
        r, g = (pixel & 255) - (before & 255), (pixel >> 8 & 255) - (before >> 8 & 255)
        b = (pixel >> 16 & 255) - (before >> 16 & 255)
        # A colour that the palette has exactly is always set, so nothing leaves a trail on it.
        is_near = (before != 0) & (r * r + g * g + b * b <= slack) & (wanted[at] < EXACT)
        is_set = (pixel != before) & (pixel != 0) & (not is_near)
        old = shown[at]
        index = np.uint8(wanted[at]) if is_set else old
        written[at] = pixel if is_set else before
        changes[at] = np.uint8(CLEAR) if index == old else index
        shown[at] = index


def _on_or_off(raster: Raster) -> Words:
    """GIF has no partial alpha. What is at least half there gets its own colour, in full."""
    pixels = words(straighten(raster))
    return (pixels | np.uint32(OPAQUE)) * (pixels >> 31)


def _header(palette: Palette, encoding: Encoding) -> bytes:
    # It counts the plays after the first, and 0 is for ever. Without the count, it plays once.
    repeats = _REPEATS + struct.pack("<HB", (encoding.plays or 1) - 1, 0)
    return (
        struct.pack("<6s2H3B", b"GIF89a", *encoding.size, 0x70 | _TABLE_OF_256, CLEAR, 0)
        + bytes(palette)
        + (repeats if encoding.seconds and encoding.plays != 1 else b"")
        + b"\x21\xfe"
        + blocks(encoding.recipe.encode("ascii"))
    )


def _control(number: int, disposal: int, encoding: Encoding) -> bytes:
    delay = min(encoding.ticks(number, 100), 2**16 - 1)
    return struct.pack("<4BH2B", 0x21, 0xF9, 4, disposal << 2 | 1, delay, CLEAR, 0)
