"""The exact share of each pixel that a convex polygon of up to four sides covers.

Each side adds the signed area that lies to its right. So polygons that share a side cover its
pixels exactly once between them, which is why a mesh has no seams.
"""

import math
from typing import TypeAlias

import numpy as np

from vivant.geometry.arrays import Point
from vivant.paint.kernels.jit import stage
from vivant.paint.kernels.lanes import (
    Lanes,
    at_least,
    at_most,
    clamp,
    convert,
    counting,
    lane,
    repeat,
    shuffle,
    where,
)
from vivant.paint.kernels.shading.rgba import BLOCK, RUN
from vivant.paint.plan.boxes import PixelBox

# Top, bottom, x at the top, the change of x with y, and 1 on the polygon's left or else -1.
Side: TypeAlias = tuple[float, float, float, float, float]
Sides: TypeAlias = tuple[Side, Side, Side, Side]
# A side within one row: its least and greatest x, and its signed height.
Cut: TypeAlias = tuple[float, float, float]
Cuts: TypeAlias = tuple[Cut, Cut, Cut, Cut]
# The same within each of BLOCK rows.
RowCuts: TypeAlias = tuple[Lanes, Lanes, Lanes]

# An upright side leans by this many pixels, which 32 bits can hold anywhere on a canvas.
_LEAN = 1 / 256
_FAR = 1e30
# Past any canvas, and still near enough for that.
_PAST_CANVAS = 30_000
_along_rows = shuffle([pixel // BLOCK for pixel in range(RUN)])


@stage
def sides_of(p: Point, q: Point, r: Point, s: Point, area: float) -> Sides:
    return side_of(p, q, area), side_of(q, r, area), side_of(r, s, area), side_of(s, p, area)


@stage
def side_of(start: Point, end: Point, area: float) -> Side:
    """`area` is above 0 where the corners run clockwise."""
    way = -1.0 if area > 0 else 1.0
    if start[1] > end[1]:
        start, end, way = end, start, -way
    slope = (end[0] - start[0]) / (end[1] - start[1]) if end[1] - start[1] > 1 / _FAR else 0.0
    return start[1], end[1], start[0], slope, way


@stage
def within(low: float, high: float, start: int, stop: int) -> tuple[int, int]:
    """The whole pixels from `start` up to `stop` that `low`..`high` touches. NaN gives none."""
    if not (low < stop and high > start):
        return start, start
    return int(max(low, start)), math.ceil(min(high, stop))


@stage
def cut_rows(side: Side, y: int) -> RowCuts:
    """For the rows from `y` on."""
    top, bottom, x, slope, way = side
    rows = convert(counting(BLOCK) + y, np.float64)
    start, end = at_least(rows, top), at_most(rows + 1, bottom)
    upper, lower = x + (start - top) * slope, x + (end - top) * slope
    low, high = at_least(at_most(upper, lower), -_FAR), at_most(at_least(upper, lower), _FAR)
    spare, is_cut = at_least(_LEAN - (high - low), 0) * 0.5, end > start
    height = where(is_cut, (end - start) * way, 0)
    return where(is_cut, low - spare, _FAR), where(is_cut, high + spare, -_FAR), height


@stage
def cut_in(cuts: RowCuts, row: int) -> Cut:
    return lane(cuts[0], row), lane(cuts[1], row), lane(cuts[2], row)


@stage
def span_of(cuts: Cuts, box: PixelBox) -> tuple[int, int]:
    """The columns that these cuts lie between."""
    low = min(min(cuts[0][0], cuts[1][0]), min(cuts[2][0], cuts[3][0]))
    high = max(max(cuts[0][1], cuts[1][1]), max(cuts[2][1], cuts[3][1]))
    return within(low, high, box[0], box[2])


@stage
def span_of_rows(p: RowCuts, q: RowCuts, r: RowCuts, box: PixelBox) -> tuple[int, int]:
    """The columns that a triangle touches in any of the rows."""
    ends = at_most(at_most(p[0], q[0]), r[0]), at_least(at_least(p[1], q[1]), r[1]), p[2]
    return span_of((cut_in(ends, 0), cut_in(ends, 1), cut_in(ends, 2), cut_in(ends, 3)), box)


@stage
def coverage(cuts: Cuts, x: int) -> Lanes:
    """For the run that starts at column `x`, in 0..1."""
    total = _right_of(cuts[0], x) + _right_of(cuts[1], x)
    return clamp(total + _right_of(cuts[2], x) + _right_of(cuts[3], x), 0, 1)


@stage
def _right_of(cut: Cut, x: int) -> Lanes:
    if cut[0] >= x + RUN:
        return repeat(np.float32(0), RUN)
    if cut[1] <= x:
        return repeat(np.float32(cut[2]), RUN)
    low, high = np.float32(cut[0] - x), np.float32(cut[1] - x)
    return area_right_of((low, high, np.float32(cut[2]) / (high - low)), counting(RUN))


@stage
def for_blocks(cuts: RowCuts, left: int) -> tuple[Lanes, Lanes, Lanes]:
    """As `area_right_of` takes them, for each pixel of a block whose columns count from `left`."""
    low = convert(at_most(cuts[0] - left, _PAST_CANVAS), np.float32)
    high = convert(at_least(cuts[1] - left, -1), np.float32)
    rate = convert(cuts[2], np.float32) / (high - low)
    return _along_rows(low), _along_rows(high), _along_rows(rate)


@stage
def area_right_of(side: tuple[Lanes, Lanes, Lanes], columns: Lanes) -> Lanes:
    """In each pixel. A side is its least and greatest x, and its signed height over its width."""
    (low, high, rate), column = side, convert(columns, np.float32)
    start, end = clamp(column, low, high), clamp(column + 1, low, high)
    return (start - low + (end - start) * (column + 1 - (start + end) * 0.5)) * rate
