"""Runs of pixels in registers, and how the kernels share out their rows.

A run is `RUN` words of RGBA. An ink is a run split into its even and odd bytes, each widened to
16 bits with 8 after the point, so that a pixel is rounded only once.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from vivant.paint.kernels.arrays import Bytes, Ints
from vivant.paint.kernels.jit import stage
from vivant.paint.kernels.lanes import (
    Lanes,
    at_most,
    convert,
    counting,
    high_product,
    load,
    load_some,
    repeat,
    shuffle,
    store,
    store_some,
    take_ticket,
    view,
)
from vivant.paint.kernels.threads import run_together
from vivant.paint.plan.boxes import PixelBox
from vivant.paint.raster import Raster

Ink: TypeAlias = tuple[Lanes, Lanes]

RUN = 16
# The side of a square with as many pixels as a run.
BLOCK = 4
BAND = 32
FULL = 0xFFFF
# Fewer pixels than this take less time than waking another thread.
_WORTH_SHARING = 1 << 17

_low_halves = shuffle([lane & ~1 for lane in range(2 * RUN)])
high_halves = shuffle([lane | 1 for lane in range(2 * RUN)])


def words(raster: Raster) -> Ints:
    """A raster with a word for each pixel. The kernels check nothing, so this does."""
    if raster.dtype != np.uint8 or raster.shape[2:] != (4,) or not raster.flags.c_contiguous:
        raise ValueError("A raster must be a contiguous (h, w, 4) array of uint8.")
    return raster.view(np.int32)


def source_words(raster: Raster) -> Ints:
    """As `words`, but read-only, so that a kernel is compiled for one type of source."""
    pixels = words(raster)
    pixels.setflags(write=False)
    return pixels


def run_in_bands(work: Callable[..., object], cost: float, *arguments: object) -> None:
    """Call a kernel, on several threads if it costs that many pixels. It gets tickets last."""
    tickets = np.zeros(1, dtype=np.int32)
    run_together(lambda: work(*arguments, tickets), int(cost / _WORTH_SHARING) + 1)


@stage
def next_band(tickets: Ints, scissor: PixelBox) -> tuple[int, int]:
    """The top and bottom of rows that no thread has taken. Once all are, it is past the end."""
    top = scissor[1] + BAND * take_ticket(tickets, 0)
    return top, min(top + BAND, scissor[3])


@stage
def read(pixels: Ints | Bytes, x: int, y: int) -> Lanes:
    """The run that starts at (x, y), with 0 for whatever lies outside the array."""
    height, width = pixels.shape[0], pixels.shape[1]
    if x >= 0 and x + RUN <= width and 0 <= y < height:
        return load(pixels, y * width + x, RUN)
    column = counting(RUN) + x
    return load_some(pixels, y * width + x, (column >= 0) & (column < width * (0 <= y < height)))


@stage
def write(pixels: Ints, x: int, y: int, right: int, run: Lanes) -> None:
    """Store a run at (x, y), as far as column `right`."""
    if x + RUN <= right:
        store(pixels, y * pixels.shape[1] + x, run)
    else:
        store_some(pixels, y * pixels.shape[1] + x, run, counting(RUN) < right - x)


@stage
def split(run: Lanes) -> Ink:
    halves = view(run, np.uint16)
    return halves << 8, halves & 0xFF00


@stage
def rounded(ink: Ink) -> Lanes:
    return rounded_by(ink, 0x80)


@stage
def rounded_by(ink: Ink, bias: Lanes) -> Lanes:
    """Down to whole levels, once `bias` 256ths of one are added."""
    return view(((ink[0] + bias) >> 8) | ((ink[1] + bias) & 0xFF00), np.int32)


@stage
def spread(shares: Lanes) -> Lanes:
    """An int32 out of FULL for each pixel, as a factor for both halves of an ink."""
    return _low_halves(view(shares, np.uint16))


@stage
def everywhere(share: int) -> Lanes:
    return spread(repeat(np.int32(share), RUN))


@stage
def scaled(ink: Ink, factor: Lanes) -> Ink:
    return high_product(ink[0], factor), high_product(ink[1], factor)


@stage
def masked(ink: Ink, cover: Lanes) -> Ink:
    """`cover` is a byte for each pixel."""
    return scaled(ink, spread(convert(cover, np.int32) * 0x101))


@stage
def mixed(first: Ink, second: Ink, factor: Lanes) -> Ink:
    less, more = scaled(first, FULL - factor), scaled(second, factor)
    return less[0] + more[0], less[1] + more[1]


@stage
def over(run: Lanes, ink: Ink) -> Lanes:
    """Source-over. A colour is held to its alpha, so that no sum can wrap round."""
    alpha = at_most(high_halves(ink[1]), 0xFF00)
    kept = scaled(split(run), FULL - alpha - (alpha >> 8))
    return rounded((kept[0] + at_most(ink[0], alpha), kept[1] + at_most(ink[1], alpha)))


@stage
def channel(run: Lanes, index: int) -> Lanes:
    """One channel as floats in 0..255."""
    return convert((run >> 8 * index) & 0xFF, np.float32)


@stage
def level(value: Lanes, index: int) -> Lanes:
    """Floats of 0 or more, cut down to whole levels and put in one channel."""
    return convert(at_most(value, 255), np.int32) << 8 * index
