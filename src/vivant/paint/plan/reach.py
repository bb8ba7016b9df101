"""How far a picture's ink can reach, so that no layer is larger than its content."""

import math
from collections.abc import Sequence
from typing import assert_never

import numpy as np

from vivant.geometry.extent import NOWHERE, Extent, around, intersection, mapped, padded
from vivant.geometry.path import Path
from vivant.geometry.transform import Transform
from vivant.picture.effects import Mask
from vivant.picture.media import media
from vivant.picture.nodes import (
    Crowd,
    Echo,
    Field,
    Group,
    Image,
    Mesh,
    Picture,
    Shape,
    Source,
    Text,
)
from vivant.picture.outlines import Outline, Oval, Rect, Segment
from vivant.picture.style import Stroke


def reach(picture: Picture, transform: Transform) -> Extent:
    """A box round all that the picture paints under `transform`, before antialiasing."""
    match picture:
        case Shape(outline, _, stroke):
            return mapped(extent_of(outline), transform, overhang(outline, stroke))
        case Group():
            inner = transform @ picture.transform
            ink = children_reach(picture.children, inner)
            for effect in picture.effects:
                ink = effect.reach(ink, inner)
                if isinstance(effect, Mask):
                    ink = intersection(ink, reach(effect.picture, inner))
            return ink
        case Text():
            ink = media().typesetter.ink(picture)
            return mapped(ink, transform, overhang(None, picture.stroke))
        case Image(_, (x, y), (width, height)):
            return mapped((x, y, x + width, y + height), transform)
        case Mesh():
            return mapped(around(picture.vertices), transform)
        case Crowd():
            return mapped(around(picture.at), transform, _member_reach(picture))
        case Field():
            return picture.program.covered(picture, transform, ink_under(picture, transform))
        case Echo():
            return NOWHERE
        case _:
            assert_never(picture)


def ink_under(field: Field, transform: Transform) -> Extent | None:
    return reach(field.under.picture, transform) if field.under else None


def children_reach(children: Sequence[Picture], inner: Transform) -> Extent:
    """A box round siblings, whose echoes repeat what comes before them."""
    left, top, right, bottom = NOWHERE
    for child in children:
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


def overhang(outline: Outline | None, stroke: Stroke | None) -> float:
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


def _member_reach(crowd: Crowd) -> float:
    """The furthest that any member can reach from its place, at any angle."""
    across, down = map(max, zip(*(pose_reach(pose, crowd) for pose in crowd.poses), strict=True))
    return math.hypot(across, down) * float(np.abs(crowd.scale_by).max(initial=0))
