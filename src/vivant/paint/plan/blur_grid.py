"""A wide blur is worked on a coarse grid, so its cost and memory do not grow with its width."""

import math
from typing import NamedTuple

from vivant.geometry.extent import Extent, mapped, padded
from vivant.geometry.transform import Transform
from vivant.paint.plan.boxes import PixelBox, touched
from vivant.paint.plan.reach import children_reach
from vivant.picture.effects import BLUR_REACH
from vivant.picture.nodes import Picture

# On its grid, a blur is at most this many cells, and at least half as many if the grid is coarse.
_WIDEST = 4.0
# The variance that a coarse grid adds by itself: a box to fill it and a tent to enlarge it.
_COARSENESS = 1 / 12 + 1 / 6
# Skia puts edges on quarter pixels. Painted straight on the grid, slow things would move in jerks.
_FINEST = 4
_WIDEST_IN_PIXELS = 1e30


class GridBlur(NamedTuple):
    """For each axis of the grid: the deviation in cells, and the pixels to paint for each cell."""

    sigmas: tuple[float, float]
    detail: tuple[int, int]


class BlurRegion(NamedTuple):
    """The cells of a blur's grid that some pictures need, and how to paint them for those."""

    blur: GridBlur
    back: Transform  # from the grid to the target
    cells: PixelBox
    # These three are in the pixels that are painted, `blur.detail` to a cell.
    transform: Transform
    region: PixelBox
    viewport: PixelBox


def blur_region(
    pictures: tuple[Picture, ...], ink: Extent, sigma: float, transform: Transform, box: PixelBox
) -> BlurRegion:
    """What to paint, so that the blur is right all over `box`. It may have no cells.

    `ink` is the reach of the pictures under `transform`.
    """
    back, blur = _blur_grid(transform, sigma)
    into, margin = back.inverse(), math.ceil(BLUR_REACH * max(blur.sigmas)) + 2
    left, top, right, bottom = padded(mapped(box, into), margin)
    needed = math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)
    # A box that is turned grows, so on a turned grid the pictures are measured again.
    ink = mapped(ink, into) if into.b == into.c == 0 else children_reach(pictures, into @ transform)
    cells = touched(needed, padded(ink, margin))
    kx, ky = blur.detail
    region, shown = ((it[0] * kx, it[1] * ky, it[2] * kx, it[3] * ky) for it in (cells, needed))
    return BlurRegion(blur, back, cells, Transform(kx, 0, 0, ky) @ into @ transform, region, shown)


def _blur_grid(transform: Transform, sigma: float) -> tuple[Transform, GridBlur]:
    """The grid, as its transform to the target, and the blur on it.

    Its axes are those of the ellipse that the transform makes of a round blur.
    """
    a, b, c, d = (part / transform.stretch for part in transform[:4])
    xx, xy, yy = a * a + c * c, a * b + c * d, b * b + d * d
    angle = math.atan2(2 * xy, xx - yy) / 2 if abs(xy) > 1e-6 else 0.0
    cos, sin = math.cos(angle), math.sin(angle)
    along = max(xx * cos * cos + 2 * xy * cos * sin + yy * sin * sin, 0.0)
    widest = min(sigma * transform.stretch, _WIDEST_IN_PIXELS)
    across, first = _cells(widest * math.sqrt(along))
    down, second = _cells(widest * math.sqrt(max(xx + yy - along, 0.0)))
    grid = Transform(cos * across, sin * across, -sin * down, cos * down)
    return grid, GridBlur((first, second), (int(min(across, _FINEST)), int(min(down, _FINEST))))


def _cells(sigma: float) -> tuple[float, float]:
    """The pixels in a cell, and the deviation in cells."""
    cell = 2.0 ** math.ceil(math.log2(max(sigma / _WIDEST, 1)))
    return cell, math.sqrt((sigma / cell) ** 2 - _COARSENESS * (cell > 1))
