"""A picture's geometry without its paint: as bounds, and as something to clip by."""

import math
from dataclasses import replace

import numpy as np

from vivant.errors import VivantError
from vivant.geometry.arrays import read_only
from vivant.geometry.box import Bounds
from vivant.geometry.extent import NOWHERE, Extent, around, mapped, union
from vivant.geometry.path import Path
from vivant.geometry.paths.extrema import curves_extent
from vivant.geometry.transform import IDENTITY, Transform
from vivant.picture.color import WHITE
from vivant.picture.effects import Clip, Effect, Mask
from vivant.picture.media import media
from vivant.picture.nodes import (
    Crowd,
    Field,
    Group,
    Image,
    Mesh,
    Picture,
    Pictures,
    Shape,
    Text,
    group,
)
from vivant.picture.outlines import Oval, Rect

# Members times points that are placed at once, which bounds the memory for a large crowd.
_CHUNK = 1 << 18


def clip_to(outline: Path | Pictures) -> Effect:
    """One outline is a clip path. Several are a mask, since each has its own winding and rule."""
    if isinstance(outline, Path):
        return Clip(outline)
    try:
        iter(outline)
    except TypeError:
        kind = type(outline).__name__
        raise VivantError(f"`clip` takes a Path, shapes or text, not {kind}.") from None
    stencil = inner = _filled(group(outline))
    transform = IDENTITY
    while isinstance(inner, Group) and len(inner.children) == 1 and not inner.effects:
        transform, inner = transform @ inner.transform, inner.children[0]
    return Clip(inner.path.transformed(transform)) if isinstance(inner, Shape) else Mask(stencil)


def _filled(picture: Picture) -> Picture:
    """Every outline filled in white. Of the effects, only clips stay."""
    if isinstance(picture, Group):
        clips = tuple(each for each in picture.effects if isinstance(each, Clip))
        return Group(tuple(map(_filled, picture.children)), picture.transform, clips, picture.name)
    if isinstance(picture, Shape):
        return Shape(picture.outline, WHITE, None)
    if isinstance(picture, Text):
        return replace(picture, fill=WHITE, stroke=None)
    if isinstance(picture, Image | Field):
        return Shape(Rect(*picture.at, *picture.size), WHITE, None)
    if isinstance(picture, Crowd) and isinstance(picture.poses[0], Path):
        return replace(picture, color=read_only(np.ones_like(picture.color)), stroke=None)
    raise VivantError("Meshes, echoes and crowds of images have no outline. Use `.mask(...)`.")


def bounds_of(picture: Picture) -> Bounds:
    """Tight round the curves. A picture of nothing has bounds of no size at the origin."""
    extent = _extent(picture, IDENTITY)
    return Bounds(*extent) if extent[0] <= extent[2] else Bounds(0.0, 0.0, 0.0, 0.0)


def _extent(picture: Picture, transform: Transform) -> Extent:
    if isinstance(picture, Group):
        extent, inner = NOWHERE, transform @ picture.transform
        for child in picture.children:
            extent = union(extent, _extent(child, inner))
        return extent
    if isinstance(picture, Shape):
        if isinstance(oval := picture.outline, Oval):
            a, b, c, d, e, f = transform
            x, y = a * oval.x + c * oval.y + e, b * oval.x + d * oval.y + f
            rx, ry = math.hypot(a * oval.rx, c * oval.ry), math.hypot(b * oval.rx, d * oval.ry)
            return x - rx, y - ry, x + rx, y + ry
        return curves_extent(picture.path, transform.apply(picture.path.points)[None])
    if isinstance(picture, Text):
        return _extent(media().typesetter.outlined(picture), transform)
    if isinstance(picture, Image | Field):
        (x, y), (width, height) = picture.at, picture.size
        return mapped((x, y, x + width, y + height), transform)
    if isinstance(picture, Mesh):
        return around(transform.apply(picture.vertices[picture.triangles.reshape(-1)]))
    return _crowd_extent(picture, transform) if isinstance(picture, Crowd) else NOWHERE


def _crowd_extent(crowd: Crowd, transform: Transform) -> Extent:
    extent = NOWHERE
    for number, pose in enumerate(crowd.poses):
        if not isinstance(pose, Path):
            width, height = pose.size
            pose = Path.rect(-width / 2, -height / 2, width, height)
        members = np.flatnonzero(crowd.pose == number)
        step = 1 + _CHUNK // (1 + len(pose.points))
        for start in range(0, len(members), step):
            some = members[start : start + step]
            scaled = pose.points[None] * crowd.scale_by[some][:, None]
            x, y, angle = scaled[..., 0], scaled[..., 1], crowd.angle[some][:, None]
            cos, sin = np.cos(angle), np.sin(angle)
            turned = np.stack([x * cos - y * sin, x * sin + y * cos], axis=-1)
            placed = transform.apply(turned + crowd.at[some][:, None])
            extent = union(extent, curves_extent(pose, placed))
    return extent
