"""Upright boxes of whole pixels."""

import math
from typing import TypeAlias

from vivant.geometry.extent import Extent
from vivant.geometry.transform import Transform

# Left, top, right and bottom. It is empty unless right > left and bottom > top.
PixelBox: TypeAlias = tuple[int, int, int, int]

# Within this many pixels of the origin, 32 bits place a point to 1/500 of one.
NEAR = 2.0**15
# An edge this close to a pixel's own changes no level.
_ON_THE_GRID = 1e-3


def size_of(box: PixelBox) -> tuple[int, int]:
    return box[2] - box[0], box[3] - box[1]


def area_of(box: PixelBox) -> int:
    width, height = box[2] - box[0], box[3] - box[1]
    return width * height if width > 0 and height > 0 else 0


def overlap(a: PixelBox, b: PixelBox) -> PixelBox:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def moved(box: PixelBox, dx: int, dy: int) -> PixelBox:
    return box[0] + dx, box[1] + dy, box[2] + dx, box[3] + dy


def touched(box: PixelBox, extent: Extent) -> PixelBox:
    """The pixels of a box that any part of `extent` lies in. A NaN side is no limit."""
    (left, top, right, bottom), (x0, y0, x1, y1) = box, extent
    return (
        (math.floor(x0) if x0 < right else right) if x0 > left else left,
        (math.floor(y0) if y0 < bottom else bottom) if y0 > top else top,
        (math.ceil(x1) if x1 > left else left) if x1 < right else right,
        (math.ceil(y1) if y1 > top else top) if y1 < bottom else bottom,
    )


def whole_pixels(extent: Extent, box: PixelBox) -> PixelBox | None:
    """The part of `extent` within a box, if no edge of that part cuts through a pixel."""
    left, top = max(box[0], extent[0]), max(box[1], extent[1])
    right, bottom = min(box[2], extent[2]), min(box[3], extent[3])
    if not (left < right and top < bottom):
        return 0, 0, 0, 0
    part = round(left), round(top), round(right), round(bottom)
    return part if math.dist(part, (left, top, right, bottom)) < _ON_THE_GRID else None


def relative_to(box: PixelBox, transform: Transform) -> Transform:
    """A transform to a target's pixels, as one to those of a box on that target."""
    a, b, c, d, e, f = transform
    return Transform(a, b, c, d, e - box[0], f - box[1])
