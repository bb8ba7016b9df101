"""Upright boxes as plain tuples, which cost far less to make than `Bounds`."""

import math
from typing import TypeAlias

from vivant.geometry.arrays import Floats
from vivant.geometry.transform import Transform

# Left, top, right and bottom.
Extent: TypeAlias = tuple[float, float, float, float]

NOWHERE: Extent = math.inf, math.inf, -math.inf, -math.inf


def mapped(extent: Extent, transform: Transform, margin: float = 0.0) -> Extent:
    """The box round a box, once that is padded by `margin` and transformed."""
    left, top, right, bottom = extent
    if left > right:
        return NOWHERE
    a, b, c, d, e, f = transform
    left, top, right, bottom = left - margin, top - margin, right + margin, bottom + margin
    # Each side on its own, since a centre and a radius would lose the near side of a huge box.
    ax, far_ax = (a * left, a * right) if a >= 0 else (a * right, a * left)
    bx, far_bx = (b * left, b * right) if b >= 0 else (b * right, b * left)
    cy, far_cy = (c * top, c * bottom) if c >= 0 else (c * bottom, c * top)
    dy, far_dy = (d * top, d * bottom) if d >= 0 else (d * bottom, d * top)
    return ax + cy + e, bx + dy + f, far_ax + far_cy + e, far_bx + far_dy + f


def padded(extent: Extent, margin: float) -> Extent:
    return extent[0] - margin, extent[1] - margin, extent[2] + margin, extent[3] + margin


def intersection(a: Extent, b: Extent) -> Extent:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def union(a: Extent, b: Extent) -> Extent:
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])


def around(points: Floats) -> Extent:
    if not len(points):
        return NOWHERE
    x, y = points[:, 0], points[:, 1]
    return float(x.min()), float(y.min()), float(x.max()), float(y.max())
