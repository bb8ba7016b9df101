"""Any picture bent by a function of points. Outlines stay outlines, and images become meshes."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from vivant.geometry.arrays import Floats, read_only
from vivant.geometry.box import Box
from vivant.geometry.path import Path, from_cubics
from vivant.geometry.paths.cubics import Cubics, closed_verbs, to_cubics
from vivant.geometry.paths.warp import Warp, warped
from vivant.geometry.transform import IDENTITY, Transform
from vivant.geometry.verbs import MOVE
from vivant.picture.color import Color
from vivant.picture.effects import Clip, Effect, Mask, Tint
from vivant.picture.media import media
from vivant.picture.nodes import (
    EVERYWHERE,
    Crowd,
    Drawing,
    Field,
    Group,
    Image,
    Mesh,
    Picture,
    Shape,
    Text,
)
from vivant.picture.style import Fill, LinearGradient, RadialGradient

# Gives what a path under a transform becomes, in the same units.
_Bend: TypeAlias = Callable[[Path, Transform], Path]

# A mesh is cut until its sides are at most this share of the picture's size, within a budget.
_LONGEST_SIDE, _MOST_TRIANGLES = 1 / 32, 1 << 15
_CORNERS = read_only(np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]]))
_HALVES = read_only(np.array([[0, 1, 2], [0, 2, 3]], dtype=np.int32))


def warp_picture(picture: Picture, warp: Warp) -> Picture:
    """Groups keep their transforms, so strokes, blurs and shadows keep their sizes."""
    size = max(picture.bounds.width, picture.bounds.height)
    picture = _bendable(picture, IDENTITY, size)
    # One pass gathers the outlines, so that `warp` sees them all at once. A second replaces them.
    found: list[Cubics] = []

    def gather(path: Path, transform: Transform) -> Path:
        found.append(to_cubics(path.verbs, transform.apply(path.points)))
        return path

    _mapped(picture, IDENTITY, gather)
    if not found:
        return picture
    together = Cubics(*map(np.concatenate, zip(*found, strict=True)))
    (verbs, controls), counts = warped(together, warp, size)
    totals = np.cumsum(np.concatenate([np.zeros(1, dtype=np.int64), counts]))
    edges = totals[np.cumsum([0, *[len(each.verbs) for each in found]])].tolist()
    spans = pairwise(edges)

    def replace_next(path: Path, transform: Transform) -> Path:
        start, stop = next(spans)
        local = transform.inverse().apply(controls[start:stop])
        return from_cubics(Cubics(verbs[start:stop], local), path.even_odd)

    return _mapped(picture, IDENTITY, replace_next)


def _bendable(picture: Picture, transform: Transform, size: float) -> Picture:
    """The same picture in groups, shapes and fine meshes alone."""
    if isinstance(picture, Group):
        inner = transform @ picture.transform
        children = tuple(_bendable(child, inner, size) for child in picture.children)
        effects = tuple(
            Mask(_bendable(each.picture, inner, size)) if isinstance(each, Mask) else each
            for each in picture.effects
        )
        return Group(children, picture.transform, effects, picture.name)
    if isinstance(picture, Shape):
        if picture.fill is None or picture.outline == EVERYWHERE:
            return picture
        # A fill closes an open contour, and that side must bend, but not be stroked.
        path = picture.path
        if (closed := _closed(path)) is path:
            return Shape(path, picture.fill, picture.stroke)
        filled = Shape(closed, picture.fill, None)
        return Group((filled, Shape(path, None, picture.stroke))) if picture.stroke else filled
    if isinstance(picture, Mesh):
        return _subdivided(picture, transform.stretch / (_LONGEST_SIDE * size or 1.0))
    if isinstance(picture, Text):
        return _bendable(media().typesetter.outlined(picture), transform, size)
    if isinstance(picture, Image):
        return _bendable(unfolded(picture), transform, size)
    if isinstance(picture, Field) and picture.size.width < EVERYWHERE.w:
        return _bendable(_as_mesh(picture), transform, size)
    if isinstance(picture, Crowd):
        members = tuple(member_picture(picture, n) for n in range(len(picture.at)))
        return _bendable(Group(members), transform, size)
    return picture


def _as_mesh(field: Field) -> Mesh:
    margin = min(field.margin, max(field.size) / 4)
    x, y = field.at[0] - margin, field.at[1] - margin
    box = Box(*[max(side + 2 * margin, 1e-9) for side in field.size])
    corners = read_only(_CORNERS * box + (x, y))
    return Mesh(Drawing(field.move(-x, -y), box), corners, _CORNERS, _HALVES)


def _closed(path: Path) -> Path:
    verbs = closed_verbs(path.verbs)
    return path if len(verbs) == len(path.verbs) else Path(verbs, path.points, path.even_odd)


def unfolded(image: Image) -> Picture:
    source, (x, y), (width, height) = image.source, image.at, image.size
    across, down = source.size
    if isinstance(source, Drawing) and source.external is None:
        placed = Transform(width / across, 0, 0, height / down, x, y)
        return source.picture.isolate().clip(Path.rect(0, 0, across, down)).transformed(placed)
    if image.smooth or 2 * across * down > _MOST_TRIANGLES:
        return Mesh(source, read_only(_CORNERS * (width, height) + (x, y)), _CORNERS, _HALVES)
    # A mesh is always sampled smoothly, so each square pixel is a cell that shows only its centre.
    cells = np.arange(int(across * down))
    corners = np.stack([cells % across, cells // across], axis=1)[:, None]
    vertices = (corners + _CORNERS) * (width / across, height / down) + (x, y)
    uv = (corners + 0.498 + 0.004 * _CORNERS) / (across, down)
    triangles = (4 * cells[:, None, None] + _HALVES).reshape(-1, 3).astype(np.int32)
    flat = read_only(vertices.reshape(-1, 2)), read_only(uv.reshape(-1, 2))
    return Mesh(source, *flat, read_only(triangles))


def member_picture(crowd: Crowd, n: int) -> Group:
    pose, color = crowd.poses[int(crowd.pose[n])], Color(*crowd.color[n].tolist())
    (x, y), (kx, ky), angle = crowd.at[n].tolist(), crowd.scale_by[n].tolist(), crowd.angle[n]
    cos, sin = math.cos(angle), math.sin(angle)
    placed = Transform(cos * kx, sin * kx, -sin * ky, cos * ky, x, y)
    name = None if crowd.keys is None else str(int(crowd.keys[n]))
    if not isinstance(pose, Path):
        image = Image(pose, (-pose.size.width / 2, -pose.size.height / 2), pose.size)
        return Group((image,), placed, () if min(color) == 1 else (Tint(color),), name)
    pen = crowd.stroke
    shape = Shape(pose, None, replace(pen, fill=color)) if pen else Shape(pose, color, None)
    return Group((shape,), placed, (), name)


def _subdivided(mesh: Mesh, pieces_per_unit: float) -> Mesh:
    """Every triangle cut in four, as often as the longest side needs, so that no seam opens."""
    corners = np.concatenate([mesh.vertices, mesh.uv], axis=1)[mesh.triangles]
    sides = corners[:, [1, 2, 0], :2] - corners[:, :, :2]
    pieces = float(np.abs(sides).max()) * pieces_per_unit if len(sides) else 0.0
    if pieces <= 1:
        return mesh
    while pieces > 1.001 and 4 * len(corners) <= _MOST_TRIANGLES:
        six = np.concatenate([corners, (corners + corners[:, [1, 2, 0]]) / 2], axis=1)
        corners, pieces = six[:, [0, 3, 5, 3, 1, 4, 5, 4, 2, 3, 4, 5]].reshape(-1, 3, 4), pieces / 2
    rows, triangles = np.unique(corners.reshape(-1, 4), axis=0, return_inverse=True)
    vertices, uv = read_only(rows[:, :2].copy()), read_only(rows[:, 2:].copy())
    indices = read_only(triangles.reshape(-1, 3).astype(np.int32))
    return Mesh(mesh.source, vertices, uv, indices, mesh.repeat)


def _mapped(picture: Picture, transform: Transform, bend: _Bend) -> Picture:
    if isinstance(picture, Group):
        inner = transform @ picture.transform
        if inner.determinant == 0:
            return picture
        children = tuple(_mapped(child, inner, bend) for child in picture.children)
        effects = tuple(_mapped_effect(each, inner, bend) for each in picture.effects)
        return Group(children, picture.transform, effects, picture.name)
    if isinstance(picture, Shape):
        outline, fill, stroke = picture.outline, picture.fill, picture.stroke
        if outline != EVERYWHERE:
            outline = bend(picture.path, transform)
        if stroke is not None:
            stroke = replace(stroke, fill=_mapped_fill(stroke.fill, transform, bend))
        return Shape(outline, fill and _mapped_fill(fill, transform, bend), stroke)
    if isinstance(picture, Mesh):
        return replace(picture, vertices=_mapped_points(picture.vertices, transform, bend))
    return picture


def _mapped_effect(effect: Effect, transform: Transform, bend: _Bend) -> Effect:
    if isinstance(effect, Clip):
        return Clip(bend(_closed(effect.path), transform))
    return Mask(_mapped(effect.picture, transform, bend)) if isinstance(effect, Mask) else effect


def _mapped_fill(fill: Fill, transform: Transform, bend: _Bend) -> Fill:
    """A gradient cannot bend, so it follows the points at the ends of a cross laid over it."""
    if isinstance(fill, Color):
        return fill
    if isinstance(fill, RadialGradient):
        (x, y), dx, dy = fill.center, fill.radius, 0.0
    else:
        (x0, y0), (x1, y1) = fill.start, fill.end
        x, y, dx, dy = (x0 + x1) / 2, (y0 + y1) / 2, (x1 - x0) / 2, (y1 - y0) / 2
    cross = np.add([(0, 0), (-dx, -dy), (dx, dy), (dy, -dx), (-dy, dx)], (x, y))
    center, start, end, left, right = _mapped_points(cross, transform, bend).tolist()
    ax, ay, bx, by = end[0] - start[0], end[1] - start[1], right[0] - left[0], right[1] - left[1]
    area = ax * by - ay * bx
    if not area:
        return fill
    if isinstance(fill, RadialGradient):
        return replace(fill, center=(center[0], center[1]), radius=math.sqrt(abs(area)) / 2)
    # Lines of one colour run along the bent crossbar, so the axis is at right angles to that.
    k = area / (bx * bx + by * by)
    ends = (start[0], start[1]), (start[0] + k * by, start[1] - k * bx)
    return LinearGradient(*ends, fill.colors, fill.stops)


def _mapped_points(points: Floats, transform: Transform, bend: _Bend) -> Floats:
    return bend(Path(np.full(len(points), MOVE), points), transform).points
