"""Bilinear samples of a texture under any affine transform."""

import math
from typing import TypeAlias

import numpy as np

from vivant.paint.kernels.arrays import Ints, Matrix
from vivant.paint.kernels.jit import stage
from vivant.paint.kernels.lanes import Lanes, at_least, at_most, convert, load_runs, shuffle
from vivant.paint.kernels.shading import rgba
from vivant.paint.kernels.shading.rgba import FULL, RUN, Ink

# A texel coordinate at the target's origin, its change with x and with y, and its range.
Axis: TypeAlias = tuple[float, float, float, float, float]
# Where a texture starts among the texels, and its width and height, which are 2 or more.
Texture: TypeAlias = tuple[int, int, int]

firsts, seconds = shuffle(range(0, 2 * RUN, 2)), shuffle(range(1, 2 * RUN, 2))
# In pixels. What shows less is not painted.
SMALLEST_AREA = 1e-9


@stage
def axis_of(given: tuple[float, float, float], frame: Matrix, size: int, is_held: bool) -> Axis:
    """From u or v at a frame's origin, and its change along each of the frame's two sides.

    A pixel's centre may lie far outside a thin triangle, so a triangle holds it to its own range.
    """
    start, first, second = given[0] * size - 0.5, given[1] * size, given[2] * size
    a, b, c, d, e, f = frame
    per_area = 1 / (a * d - b * c)
    by_x, by_y = (first * d - second * b) * per_area, (second * a - first * c) * per_area
    low, high = start + min(first, second, 0), start + max(first, second, 0)
    origin = start + by_x * (0.5 - e) + by_y * (0.5 - f)
    return origin, by_x, by_y, low if is_held else -math.inf, high if is_held else math.inf


@stage
def along(axis: Axis, x: int, y: int, columns: Lanes, rows: Lanes) -> Lanes:
    """At the pixels that lie so many columns and rows from (x, y)."""
    origin, by_x, by_y, low, high = axis
    steps = convert(columns, np.float32) * by_x + convert(rows, np.float32) * by_y
    return at_most(at_least(steps + (origin + by_x * x + by_y * y), low), high)


@stage
def sample(texels: Ints, texture: Texture, u: Lanes, v: Lanes) -> Ink:
    start, width, height = texture
    (column, across), (row, down) = between(u, width), between(v, height)
    places = row * width + column
    upper, lower = load_runs(texels, start, places, 2), load_runs(texels, start + width, places, 2)
    left, right = (firsts(upper), firsts(lower)), (seconds(upper), seconds(lower))
    return rgba.mixed(_down(left, down), _down(right, down), across)


@stage
def _down(rows: tuple[Lanes, Lanes], share: Lanes) -> Ink:
    return rgba.mixed(rgba.split(rows[0]), rgba.split(rows[1]), share)


@stage
def between(place: Lanes, size: int) -> tuple[Lanes, Lanes]:
    """The texel before each place, and the share of the one after. Edges are clamped."""
    place = at_most(at_least(place, 0), size - 1)
    before = at_most(convert(place, np.int32), size - 2)
    return before, rgba.spread(convert((place - convert(before, np.float32)) * FULL, np.int32))
