"""Where a picture's ink can lie, for the parts of vector files that need a frame round it."""

import math
from collections.abc import Iterable
from typing import assert_never

import numpy as np

from vivant.geometry.arrays import Floats
from vivant.geometry.box import Bounds
from vivant.geometry.path import Path
from vivant.geometry.transform import Transform
from vivant.paint.glyphs import outline_text
from vivant.picture.nodes import Crowd, Echo, Group, Image, Mesh, Picture, Shape, Source, Text
from vivant.picture.outlines import Oval
from vivant.picture.style import Stroke

# In standard deviations. Less than half a level of a blur lies further out.
BLUR_REACH = 3


def bounds_of(picture: Picture) -> Bounds | None:
    """A box that holds all the ink, or None if there is none."""
    match picture:
        case Shape(Oval(x, y, rx, ry), _, stroke):
            return Bounds(x - rx, y - ry, x + rx, y + ry).padded(stroke.width if stroke else 0)
        case Shape():
            return picture.path.bounds.padded(_pen_reach(picture.stroke))
        case Text():
            return bounds_of(outline_text(picture))
        case Image(_, (x, y), (width, height)):
            return Bounds(x, y, x + width, y + height)
        case Mesh():
            return _round(picture.vertices)
        case Crowd():
            reaches = np.array([reach_of(pose, picture.stroke) for pose in picture.poses])
            radii = (reaches[picture.pose] * np.abs(picture.scale_by).max(axis=1))[:, None]
            return _round(np.vstack([picture.at - radii, picture.at + radii]))
        case Echo():
            return None
        case Group():
            return _group_bounds(picture)
        case _:
            assert_never(picture)


def reach_of(pose: Path | Source, stroke: Stroke | None = None) -> float:
    """How far a crowd's pose reaches from the member's place, before it is scaled."""
    if isinstance(pose, Path):
        return float(np.hypot(*pose.points.T).max(initial=0)) + _pen_reach(stroke)
    return math.hypot(*pose.size) / 2


def union(boxes: Iterable[Bounds | None]) -> Bounds | None:
    sides = list(zip(*(box for box in boxes if box), strict=True))
    return Bounds(min(sides[0]), min(sides[1]), max(sides[2]), max(sides[3])) if sides else None


def overlap(a: Bounds | None, b: Bounds) -> Bounds | None:
    if a is None:
        return None
    both = Bounds(max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3]))
    return both if both.width >= 0 and both.height >= 0 else None


def _group_bounds(group: Group) -> Bounds | None:
    ink = union(map(bounds_of, group.children))
    for child in group.children if group.has_echo else ():
        if ink and isinstance(child, Echo):
            ink = union([ink, _mapped(ink, Transform.move(*child.offset))])
    if ink:
        ink = ink.padded(BLUR_REACH * group.sigma)
    if group.mask is not None:
        ink = overlap(ink, group.mask.bounds)
    return _mapped(ink, group.transform) if ink else None


def _mapped(box: Bounds, transform: Transform) -> Bounds:
    a, b, c, d, e, f = transform
    corners = [(x, y) for x in box[::2] for y in box[1::2]]
    xs, ys = [a * x + c * y + e for x, y in corners], [b * x + d * y + f for x, y in corners]
    return Bounds(min(xs), min(ys), max(xs), max(ys))


def _pen_reach(stroke: Stroke | None) -> float:
    if stroke is None:
        return 0.0
    return stroke.width / 2 * max(stroke.miter_limit if stroke.join == "miter" else 0, math.sqrt(2))


def _round(points: Floats) -> Bounds | None:
    if not len(points):
        return None
    return Bounds(*points.min(axis=0).tolist(), *points.max(axis=0).tolist())
