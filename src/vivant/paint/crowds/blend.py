"""Cells to pixels: a running sum down each strip gives coverage, which is blended at once."""

from typing import NamedTuple

import numpy as np

from vivant.paint.crowds.lanes import (
    Lanes,
    at_least,
    at_most,
    bit_length,
    bits,
    convert,
    counting,
    high_product,
    load,
    load_some,
    lowest_bit,
    repeat,
    shuffle,
    store,
    store_some,
    view,
)
from vivant.paint.crowds.layout import ONE, STRIP, STRIP_ROWS, TILE_HEIGHT, Bytes, Ints, Scratch
from vivant.paint.jit import stage

_HALVES = 2 * STRIP
_low_halves_twice = shuffle([lane & ~1 for lane in range(_HALVES)])
_OPAQUE = -(1 << 24)


class Canvas(NamedTuple):
    pixels: Ints  # Premultiplied RGBA, a word each.
    mask: Bytes  # Has no rows where there is no mask.


@stage
def blend_strip(
    canvas: Canvas,
    scratch: Scratch,
    strip: int,
    corner: tuple[int, int],
    limits: tuple[int, int],
    ink: tuple[int, int],
) -> None:
    """Blend a strip whose first cell is the pixel `corner`, and clear its cells.

    Only columns within `limits` are touched. `ink` is a colour, and an alpha out of 0xFFFF.
    """
    first, stop = _take_touched_rows(scratch.touched, strip * STRIP_ROWS)
    color, alpha = repeat(np.int32(ink[0] | _OPAQUE), STRIP), np.uint16(ink[1])
    pixels, width = canvas.pixels, canvas.pixels.shape[1]
    pixel = (corner[1] + first) * width + corner[0]
    start, end = max(limits[0] - corner[0], 0), min(limits[1] - corner[0], STRIP)
    total = nothing = repeat(np.int32(0), STRIP)
    for line in range(strip * STRIP_ROWS + first, strip * STRIP_ROWS + stop):
        cells = load(scratch.cells, line * STRIP, STRIP)
        store(scratch.cells, line * STRIP, nothing)
        total = total + cells
        share = _share(total - (cells >> 16), alpha)
        if end - start == STRIP and len(canvas.mask) == 0:
            store(pixels, pixel, _mix(load(pixels, pixel, STRIP), color, share))
        else:
            _mix_with_care(canvas, pixel, start, end, color, share)
        pixel += width


@stage
def _take_touched_rows(touched: Bytes, start: int) -> tuple[int, int]:
    first, stop = TILE_HEIGHT, 0
    for row in range(0, TILE_HEIGHT, 64):
        rows = bits(load(touched, start + row, 64) > 0)
        store(touched, start + row, repeat(np.uint8(0), 64))
        first = min(first, row + lowest_bit(rows) if rows else TILE_HEIGHT)
        stop = row + bit_length(rows) if rows else stop
    return first, stop


@stage
def _share(coverage: Lanes, alpha: np.uint16) -> Lanes:
    """Coverage times alpha, out of ONE, in both halves of each pixel."""
    halves = at_least(_low_halves_twice(view(coverage, np.int16)), 0)
    return high_product(view(at_most(halves, ONE), np.uint16), alpha)


@stage
def _mix(pixels: Lanes, color: Lanes, share: Lanes) -> Lanes:
    """Move each channel towards an opaque colour, to the nearest level. That is source-over."""
    old, new, part = view(pixels, np.uint16), view(color, np.uint16), view(share, np.int16)
    even = view(((new & 0xFF) << 7) - ((old & 0xFF) << 7), np.int16)
    odd = view(((new >> 8) << 7) - ((old >> 8) << 7), np.int16)
    # Seven bits up and ONE's fourteen, less the product's sixteen, leave five after the point.
    even, odd = high_product(even, part) + 16, high_product(odd, part) + 16
    change = ((even >> 5) & 0xFF) | ((odd << 3) & -0x100)
    return view(view(pixels, np.uint8) + view(change, np.uint8), np.int32)


@stage
def _mix_with_care(
    canvas: Canvas, pixel: int, start: int, end: int, color: Lanes, share: Lanes
) -> None:
    """Blend through the mask, or where another thread may own part of the strip."""
    lane = counting(STRIP)
    ours = (lane >= start) & (lane < end)
    if len(canvas.mask):
        mask = convert(load_some(canvas.mask, pixel, ours), np.int32) * 0x101
        share = high_product(share, _low_halves_twice(view(mask, np.uint16)))
    old = load_some(canvas.pixels, pixel, ours)
    store_some(canvas.pixels, pixel, _mix(old, color, share), ours)
