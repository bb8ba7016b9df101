"""Coverage to pixels, a row of a strip at a time."""

from typing import NamedTuple

import numpy as np

from vivant.paint.kernels.crowds import lanes
from vivant.paint.kernels.crowds.lanes import Lanes, high_product, load, store, view
from vivant.paint.kernels.crowds.layout import ONE, ONE_BITS, STRIP, Bytes, Ints, Window
from vivant.paint.kernels.jit import stage

# The side of a square with as many pixels as a row of a strip.
BLOCK = 4

_row_starts = lanes.shuffle(range(0, STRIP, BLOCK))
_low_halves_twice = lanes.shuffle([lane & ~1 for lane in range(2 * STRIP)])
_OPAQUE = -(1 << 24)


class Canvas(NamedTuple):
    pixels: Ints  # Premultiplied RGBA, a word each.
    mask: Bytes  # Has no rows where there is no mask.
    adds: bool  # Whether ink adds light, and hides nothing.


class Ink(NamedTuple):
    color: int  # RGB, laid out as in a pixel.
    alpha: int  # Out of 0xFFFF.


@stage
def blend(canvas: Canvas, tile: Window, x: int, y: int, ink: Ink, coverage: Lanes) -> None:
    """Blend STRIP pixels from (x, y) on. The low half of each lane is its coverage out of ONE."""
    share, color = _share(coverage, ink), ink.color
    pixels, first = canvas.pixels, y * canvas.pixels.shape[1] + x
    if (x >= tile[0]) & (x + STRIP <= tile[2]) & (len(canvas.mask) == 0):
        store(pixels, first, _mix(load(pixels, first, STRIP), color, share, canvas.adds))
        return
    # Pixels outside the tile belong to another thread, or to no one.
    column = lanes.counting(STRIP) + x
    ours = (column >= tile[0]) & (column < tile[2])
    if len(canvas.mask):
        mask = lanes.convert(lanes.load_some(canvas.mask, first, ours), np.int32) * 0x101
        share = high_product(share, _low_halves_twice(view(mask, np.uint16)))
    mixed = _mix(lanes.load_some(pixels, first, ours), color, share, canvas.adds)
    lanes.store_some(pixels, first, mixed, ours)


@stage
def blend_block(
    canvas: Canvas, tile: Window, lefts: Lanes, y: int, ink: Ink, coverage: Lanes
) -> None:
    """As `blend`, on BLOCK rows of BLOCK pixels. `lefts` says where each lane's row starts."""
    pixels, width = canvas.pixels, canvas.pixels.shape[1]
    if (
        (lanes.bits(lefts > tile[2] - BLOCK) == 0)
        & (y + BLOCK <= tile[3])
        & (len(canvas.mask) == 0)
    ):
        firsts = _row_starts(lefts) + lanes.counting(BLOCK) * width
        old = lanes.load_runs(pixels, y * width, firsts, BLOCK)
        mixed = _mix(old, ink.color, _share(coverage, ink), canvas.adds)
        lanes.store_runs(pixels, y * width, firsts, mixed)
        return
    for row in range(min(BLOCK, tile[3] - y)):
        own = lanes.take(coverage, (lanes.counting(STRIP) & BLOCK - 1) + row * BLOCK)
        x = lanes.lane(lefts, row * BLOCK)
        blend(canvas, tile, x, y + row, ink, lanes.where(lanes.counting(STRIP) < BLOCK, own, 0))


@stage
def _share(coverage: Lanes, ink: Ink) -> Lanes:
    """Coverage times alpha, out of 0x10000, in both halves of each pixel."""
    halves = lanes.clamp(_low_halves_twice(view(coverage, np.int16)), 0, ONE - 1)
    return high_product(view(halves, np.uint16) << 16 - ONE_BITS, ink.alpha)


@stage
def _mix(pixels: Lanes, color: int, share: Lanes, adds: bool) -> Lanes:
    """Move each channel towards an opaque colour, to the nearest level. That is source-over."""
    old, levels = view(pixels, np.uint16), view(pixels, np.uint8)
    new = view(lanes.repeat(np.int32(color | _OPAQUE), STRIP), np.uint16)
    even, odd = high_product(new << 8, share) + 0x80, high_product(new & 0xFF00, share) + 0x80
    if adds:
        return view(levels + lanes.at_most(_levels(even, odd), 0xFF - levels), np.int32)
    even, odd = even - high_product(old << 8, share), odd - high_product(old & 0xFF00, share)
    return view(levels + _levels(even, odd), np.int32)


@stage
def _levels(even: Lanes, odd: Lanes) -> Lanes:
    return view((even >> 8) | (odd & 0xFF00), np.uint8)
