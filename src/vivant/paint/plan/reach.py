"""How far a picture's ink can reach, so that no sheet is larger than its content."""

import math
from typing import TypeAlias, assert_never

import numpy as np

from vivant.geometry.arrays import Floats
from vivant.geometry.path import Path
from vivant.geometry.transform import Transform
from vivant.media.fonts.glyphs import outline_text
from vivant.picture.nodes import Crowd, Echo, Group, Image, Mesh, Picture, Shape, Source, Text
from vivant.picture.outlines import Outline, Oval, Rect, Segment
from vivant.picture.style import Stroke

# Left, top, right and bottom, as in `Bounds`, which costs more to make.
Extent: TypeAlias = tuple[float, float, float, float]

NOWHERE = math.inf, math.inf, -math.inf, -math.inf
# Past this many deviations a Gaussian is under half a level.
BLUR_REACH = 3


def reach(picture: Picture, transform: Transform) -> Extent:
    """A box round all that the picture paints under `transform`, before antialiasing."""
    match picture:
        case Shape(outline, _, stroke):
            return mapped(extent_of(outline), transform, overhang(outline, stroke))
        case Group():
            inner = transform @ picture.transform
            ink = padded(children_reach(picture, inner), BLUR_REACH * picture.sigma * inner.stretch)
            return ink if picture.mask is None else _common(ink, mapped(picture.mask.bounds, inner))
        case Text():
            return reach(outline_text(picture), transform)
        case Image(_, (x, y), (width, height)):
            return mapped((x, y, x + width, y + height), transform)
        case Mesh():
            return mapped(_around(picture.vertices), transform)
        case Crowd():
            return mapped(_around(picture.at), transform, _member_reach(picture))
        case Echo():
            return NOWHERE
        case _:
            assert_never(picture)


def children_reach(group: Group, inner: Transform) -> Extent:
    """Before the group's own blur and clip. `inner` applies to the children directly."""
    left, top, right, bottom = NOWHERE
    for child in group.children:
        if isinstance(child, Echo):
            dx, dy = offset_of(child, inner)
            box = left + dx - 1, top + dy - 1, right + dx + 1, bottom + dy + 1
        else:
            box = reach(child, inner)
        left, top = min(left, box[0]), min(top, box[1])
        right, bottom = max(right, box[2]), max(bottom, box[3])
    return left, top, right, bottom


def offset_of(echo: Echo, transform: Transform) -> tuple[float, float]:
    x, y = echo.offset
    return transform.a * x + transform.c * y, transform.b * x + transform.d * y


def extent_of(outline: Outline) -> Extent:
    if isinstance(outline, Path):
        return outline.bounds
    if isinstance(outline, Rect):
        return outline.x, outline.y, outline.x + outline.w, outline.y + outline.h
    if isinstance(outline, Oval):
        x, y, rx, ry = outline.x, outline.y, outline.rx, outline.ry
        return x - rx, y - ry, x + rx, y + ry
    x0, y0, x1, y1 = outline.x0, outline.y0, outline.x1, outline.y1
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def overhang(outline: Outline, stroke: Stroke | None) -> float:
    """How far a stroke can lie outside its outline's box."""
    if stroke is None:
        return 0.0
    has_spikes = stroke.join == "miter" and not isinstance(outline, Rect | Segment)
    return stroke.width / 2 * max(stroke.miter_limit * has_spikes, math.sqrt(2))


def pose_reach(pose: Path | Source, crowd: Crowd) -> tuple[float, float]:
    """How far a pose reaches from a member's place, across and down, before it is scaled."""
    if not isinstance(pose, Path):
        return pose.size.center
    left, top, right, bottom = padded(pose.bounds, overhang(pose, crowd.stroke))
    return max(-left, right), max(-top, bottom)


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


def _common(a: Extent, b: Extent) -> Extent:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def _around(points: Floats) -> Extent:
    if not len(points):
        return NOWHERE
    x, y = points[:, 0], points[:, 1]
    return float(x.min()), float(y.min()), float(x.max()), float(y.max())


def _member_reach(crowd: Crowd) -> float:
    """The furthest that any member can reach from its place, at any angle."""
    across, down = map(max, zip(*(pose_reach(pose, crowd) for pose in crowd.poses), strict=True))
    return math.hypot(across, down) * float(np.abs(crowd.scale_by).max(initial=0))
