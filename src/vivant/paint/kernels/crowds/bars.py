"""Thin rectangles, which is what lines are. Their coverage follows from two distances.

That skips the edges and cells, which take most of the time for a shape that is nearly all edge.
"""

import math

import numpy as np

from vivant.paint.kernels import lanes
from vivant.paint.kernels.arrays import Matrix
from vivant.paint.kernels.crowds.blend import BLOCK, Canvas, Ink, blend_block
from vivant.paint.kernels.crowds.layout import ONE, STRIP
from vivant.paint.kernels.jit import stage
from vivant.paint.kernels.lanes import Lanes, at_most, clamp, convert, multiply_add
from vivant.paint.plan.boxes import PixelBox

# In pixels. A wider one is mostly inside, which cells fill faster.
_WIDEST = 8
# The cosine between two sides that still counts as square.
_MOST_SHEAR = 0.05
# Stands in for a level or upright bar's zero slope.
_TINY = 1e-9


@stage
def is_bar(a: float, b: float, c: float, d: float) -> bool:
    """Whether this matrix makes a thin rectangle of the box that spans -1..1."""
    first, second, product = a * a + b * b, c * c + d * d, a * c + b * d
    is_thin = min(first, second) < (_WIDEST / 2) ** 2
    return is_thin & (product * product < _MOST_SHEAR**2 * first * second)


@stage
def paint_bar(canvas: Canvas, tile: PixelBox, box: PixelBox, matrix: Matrix, ink: Ink) -> None:
    """Paint a bar within its `box`, in blocks whose rows are staggered to follow it."""
    a, b, c, d, e, f = matrix
    if a * a + b * b < c * c + d * d:
        a, b, c, d = c, d, a, b
    # From the centre of the box's first pixel: how far across the bar, and how far along it.
    x, y, area = box[0] + 0.5 - e, box[1] + 0.5 - f, abs(a * d - b * c)
    per_long, per_short = 1 / math.sqrt(a * a + b * b), 1 / math.sqrt(c * c + d * d)
    across_x, across_y, half_width = -b * per_long, a * per_long, area * per_long
    along_x, along_y, half_length = -d * per_short, c * per_short, area * per_short
    across, along = x * across_x + y * across_y, x * along_x + y * along_y
    steep, gentle = max(abs(across_x), abs(across_y)), min(abs(across_x), abs(across_y))
    per_x, per_y = _reciprocal(across_x), _reciprocal(across_y)
    profile = (steep - gentle) / 2, (steep + gentle) / 2, ONE / steep, ONE / 2 * abs(per_x * per_y)

    # The rows that it reaches, and where in each it starts and how far it runs.
    width, height, reach = box[2] - box[0], box[3] - box[1], half_width + (steep + gentle) / 2
    sweep = (width - 1) / 2 * across_x
    middle, spread = -(across + sweep) * per_y, (reach + abs(sweep)) * abs(per_y)
    top, bottom = _within(middle - spread + 1, height), _within(middle + spread + 1, height)
    start, run = -across * per_x - reach * abs(per_x), _within(2 * reach * abs(per_x) + 1, width)

    lane = lanes.counting(STRIP)
    lane_x, lane_y = convert(lane & BLOCK - 1, np.float32), convert(lane, np.float32) * (1 / BLOCK)
    for first_row in range(top, bottom, BLOCK):
        rows = lanes.floor(lane_y) + first_row
        starts = lanes.ceil(clamp(multiply_add(rows, -across_y * per_x, start), 0, width - run))
        sideways, onwards = multiply_add(rows, across_y, across), rows * along_y
        for step in range(0, run, BLOCK):
            columns = starts + (lane_x + step)
            off = multiply_add(columns, across_x, sideways)
            sides = _past(half_width - off, profile) + _past(half_width + off, profile)
            on = multiply_add(columns, along_x, onwards)
            ends = at_most(half_length + 0.5 + along + on, half_length + 0.5 - along - on)
            coverage = convert(sides * clamp(ends, 0, min(1, 2 * half_length)), np.int32)
            lefts = convert(starts, np.int32) + (box[0] + step)
            blend_block(canvas, tile, lefts, box[1] + first_row, ink, coverage)


@stage
def _reciprocal(slope: float) -> float:
    return 1 / math.copysign(max(abs(slope), _TINY), slope)


@stage
def _within(place: float, size: int) -> int:
    return int(min(max(0.0, place), float(size)))


@stage
def _past(distance: Lanes, profile: tuple[float, float, float, float]) -> Lanes:
    """The area of a pixel between two lines, one through its centre and one at this distance.

    It grows evenly until the far line meets a corner, and then along a parabola.
    """
    first_corner, last_corner, rate, bend = profile
    reached = clamp(distance, -last_corner, last_corner)
    beyond = reached - clamp(reached, -first_corner, first_corner)
    return multiply_add(beyond * -bend, lanes.magnitude(beyond), reached * rate)
