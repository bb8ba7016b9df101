"""Coverage to pixels, a row of a strip at a time."""

from typing import NamedTuple

import numpy as np

from vivant.paint.kernels import lanes
from vivant.paint.kernels.arrays import Bytes, Ints, Longs
from vivant.paint.kernels.crowds.layout import ONE, ONE_BITS, STRIP
from vivant.paint.kernels.jit import stage
from vivant.paint.kernels.lanes import Lanes, high_product, load, store, view
from vivant.paint.plan.boxes import PixelBox

# The side of a square with as many pixels as a row of a strip.
BLOCK = 4

_row_starts = lanes.shuffle(range(0, STRIP, BLOCK))
_low_halves_twice = lanes.shuffle([lane & ~1 for lane in range(2 * STRIP)])
_low_halves_four_times = lanes.shuffle([lane // 4 * 2 for lane in range(4 * STRIP)])
_alphas = lanes.shuffle([lane | 3 for lane in range(4 * STRIP)])
_OPAQUE = -(1 << 24)
# From this share on, what lies beneath is under a sixteenth of a level.
_HIDES = 0xFFF0


class Canvas(NamedTuple):
    pixels: Ints  # Premultiplied RGBA, a word each.
    mask: Bytes  # Has no rows where there is no mask.
    adds: bool  # Whether ink adds light, and hides nothing.
    # What rounding has left over from faint members: an int16 for each channel, in 1/65536 level.
    residuals: Longs


class Ink(NamedTuple):
    color: int  # RGB, laid out as in a pixel. Its top byte is added before rounding down.
    alpha: int  # Out of 0xFFFF.
    is_faint: bool


@stage
def is_plain(canvas: Canvas, tile: PixelBox, x: int) -> bool:
    """Whether the strip that starts at `x` lies within the tile and has no mask."""
    return (x >= tile[0]) & (x + STRIP <= tile[2]) & (len(canvas.mask) == 0)


@stage
def blend(canvas: Canvas, tile: PixelBox, x: int, y: int, ink: Ink, coverage: Lanes) -> None:
    """Blend STRIP pixels from (x, y) on. The low half of each lane is its coverage out of ONE."""
    share, color = _share(coverage, ink), ink.color
    pixels, residuals, first = canvas.pixels, canvas.residuals, y * canvas.pixels.shape[1] + x
    if is_plain(canvas, tile, x):
        old = load(pixels, first, STRIP)
        if ink.is_faint:
            left_over = load(residuals, first, STRIP)
            mixed, left_over = _mix_exactly(old, left_over, color, share, canvas.adds)
            store(residuals, first, left_over)
        else:
            mixed = _mix(old, color, share, canvas.adds)
        store(pixels, first, mixed)
        return
    # Pixels outside the tile belong to another thread, or to no one.
    column = lanes.counting(STRIP) + x
    ours = (column >= tile[0]) & (column < tile[2])
    if len(canvas.mask):
        mask = lanes.convert(lanes.load_some(canvas.mask, first, ours), np.int32) * 0x101
        share = high_product(share, _low_halves_twice(view(mask, np.uint16)))
    old = lanes.load_some(pixels, first, ours)
    if ink.is_faint:
        left_over = lanes.load_some(residuals, first, ours)
        mixed, left_over = _mix_exactly(old, left_over, color, share, canvas.adds)
        lanes.store_some(residuals, first, left_over, ours)
    else:
        mixed = _mix(old, color, share, canvas.adds)
    lanes.store_some(pixels, first, mixed, ours)


@stage
def blend_column(canvas: Canvas, x: int, top: int, bottom: int, ink: Ink, coverage: Lanes) -> None:
    """As `blend`, on rows of a plain strip that have one coverage. The ink is not faint."""
    share, pixels, width = _share(coverage, ink), canvas.pixels, canvas.pixels.shape[1]
    if not (canvas.adds or lanes.bits(share < _HIDES)):
        for y in range(top, bottom):
            store(pixels, y * width + x, lanes.repeat(np.int32(ink.color | _OPAQUE), STRIP))
    elif lanes.bits(share > 0):
        for y in range(top, bottom):
            old = load(pixels, y * width + x, STRIP)
            store(pixels, y * width + x, _mix(old, ink.color, share, canvas.adds))


@stage
def blend_block(
    canvas: Canvas, tile: PixelBox, lefts: Lanes, y: int, ink: Ink, coverage: Lanes
) -> None:
    """As `blend`, on BLOCK rows of BLOCK pixels. `lefts` says where each lane's row starts."""
    pixels, width = canvas.pixels, canvas.pixels.shape[1]
    if (
        (lanes.bits(lefts > tile[2] - BLOCK) == 0)
        & (y + BLOCK <= tile[3])
        & (len(canvas.mask) == 0)
    ):
        firsts = _row_starts(lefts) + lanes.counting(BLOCK) * width
        old, share = lanes.load_runs(pixels, y * width, firsts, BLOCK), _share(coverage, ink)
        if ink.is_faint:
            left_over = lanes.load_runs(canvas.residuals, y * width, firsts, BLOCK)
            mixed, left_over = _mix_exactly(old, left_over, ink.color, share, canvas.adds)
            lanes.store_runs(canvas.residuals, y * width, firsts, left_over)
        else:
            mixed = _mix(old, ink.color, share, canvas.adds)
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
    """Move each channel towards an opaque colour, to a whole level. That is source-over."""
    old, levels = view(pixels, np.uint16), view(pixels, np.uint8)
    new = view(lanes.repeat(np.int32(color | _OPAQUE), STRIP), np.uint16)
    half = color >> 24 & 0xFF
    even, odd = high_product(new << 8, share) + half, high_product(new & 0xFF00, share) + half
    if adds:
        return view(levels + lanes.at_most(_levels(even, odd), 0xFF - levels), np.int32)
    even, odd = even - high_product(old << 8, share), odd - high_product(old & 0xFF00, share)
    return view(levels + _levels(even, odd), np.int32)


@stage
def _mix_exactly(
    pixels: Lanes, residuals: Lanes, color: int, share: Lanes, adds: bool
) -> tuple[Lanes, Lanes]:
    """As `_mix`, but what rounding leaves over goes into the pixel's next blend."""
    old = lanes.convert(view(pixels, np.uint8), np.uint16)
    new = lanes.convert(view(lanes.repeat(np.int32(color | _OPAQUE), STRIP), np.uint8), np.uint16)
    gap, factor = new if adds else new - old, _low_halves_four_times(share)
    # The 32-bit sum of gap * factor, the residual and half a level, in two halves.
    low = gap * factor
    total = low + view(residuals, np.uint16) + 0x8000
    steps = high_product(gap, factor) - lanes.where(gap > 0xFF, factor, 0)
    levels = lanes.at_most(old + lanes.where(total < low, steps + 1, steps), 0xFF)
    mixed = lanes.convert(levels, np.uint8)
    return view(lanes.at_most(mixed, _alphas(mixed)), np.int32), view(total - 0x8000, np.int64)


@stage
def _levels(even: Lanes, odd: Lanes) -> Lanes:
    return view((even >> 8) | (odd & 0xFF00), np.uint8)
