"""The exact share of each pixel that a convex polygon of up to four sides covers.

Each side adds the signed area that lies to its right. So polygons that share a side cover its
pixels exactly once between them, which is why a mesh has no seams.
"""

import math
from typing import TypeAlias

import numpy as np

from vivant.geometry.arrays import Point
from vivant.paint.kernels.jit import stage
from vivant.paint.kernels.lanes import Lanes, at_least, at_most, convert, counting, repeat
from vivant.paint.kernels.shading.rgba import RUN
from vivant.paint.plan.boxes import PixelBox

# Top, bottom, x at the top, the change of x with y, and 1 on the polygon's left or else -1.
Side: TypeAlias = tuple[float, float, float, float, float]
Sides: TypeAlias = tuple[Side, Side, Side, Side]
# A side within one row: its least and greatest x, and its signed height.
Cut: TypeAlias = tuple[float, float, float]
Cuts: TypeAlias = tuple[Cut, Cut, Cut, Cut]

# An upright side leans by this many pixels, which 32 bits can hold anywhere on a canvas.
_LEAN = 1 / 256
_FAR = 1e30


@stage
def sides_of(p: Point, q: Point, r: Point, s: Point, area: float) -> Sides:
    """`area` is above 0 where the corners run clockwise. A triangle repeats its last."""
    way = -1.0 if area > 0 else 1.0
    return _side(p, q, way), _side(q, r, way), _side(r, s, way), _side(s, p, way)


@stage
def _side(start: Point, end: Point, way: float) -> Side:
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
def cut_row(sides: Sides, y: int) -> Cuts:
    return _cut(sides[0], y), _cut(sides[1], y), _cut(sides[2], y), _cut(sides[3], y)


@stage
def _cut(side: Side, y: int) -> Cut:
    top, bottom, x, slope, way = side
    start, end = max(top, y), min(bottom, y + 1)
    if not end > start:
        return _FAR, -_FAR, 0.0
    upper, lower = x + (start - top) * slope, x + (end - top) * slope
    return max(min(upper, lower), -_FAR), min(max(upper, lower), _FAR), (end - start) * way


@stage
def span_of(cuts: Cuts, box: PixelBox) -> tuple[int, int]:
    """The columns that the polygon touches in this row."""
    low = min(min(cuts[0][0], cuts[1][0]), min(cuts[2][0], cuts[3][0]))
    high = max(max(cuts[0][1], cuts[1][1]), max(cuts[2][1], cuts[3][1]))
    return within(low, high, box[0], box[2])


@stage
def coverage(cuts: Cuts, x: int) -> Lanes:
    """For the run that starts at column `x`, in 0..1."""
    total = _right_of(cuts[0], x) + _right_of(cuts[1], x)
    return at_most(at_least(total + _right_of(cuts[2], x) + _right_of(cuts[3], x), 0), 1)


@stage
def _right_of(cut: Cut, x: int) -> Lanes:
    if cut[0] >= x + RUN:
        return repeat(np.float32(0), RUN)
    if cut[1] <= x:
        return repeat(np.float32(cut[2]), RUN)
    spare = max(_LEAN - (cut[1] - cut[0]), 0.0) / 2
    low, high = np.float32(cut[0] - spare - x), np.float32(cut[1] + spare - x)
    column = convert(counting(RUN), np.float32)
    start, end = at_most(at_least(column, low), high), at_most(at_least(column + 1, low), high)
    area = start - low + (end - start) * (column + 1 - (start + end) * 0.5)
    return area * (np.float32(cut[2]) / (high - low))
