"""Wireframes: vertices in space, and the edges between them. x is right, y down and z away."""

from __future__ import annotations

import copy
import itertools
import math
import numbers
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

import vivant as v
from vivant.kit.wireframe.tour import Indices, tours

_GOLDEN = (1 + math.sqrt(5)) / 2
# The two coordinates that a turn about each axis mixes, the first turning towards the second.
_PLANES = {"x": [1, 2], "y": [2, 0], "z": [0, 1]}
# A tour of this many takes some ten seconds.
MOST_EDGES = 1_000_000


class Wireframe:
    """`vertices` (n, 3) and `edges` (m, 2), which index them. Both are read-only.

    An edge that is listed twice counts once, and one from a vertex to itself is dropped.
    """

    def __init__(self, vertices: ArrayLike, edges: ArrayLike) -> None:
        self.vertices = as_rows("vertices", vertices, 3)
        ends = as_rows("edges", edges, 2)
        _check_size(len(ends))
        if (strays := ends[(ends < 0) | (ends >= len(self.vertices)) | (ends % 1 != 0)]).size:
            raise v.VivantError(
                f"An edge names vertex {strays[0]:g}, "
                f"but they are numbered from 0 to {len(self.vertices) - 1}."
            )
        pairs = np.sort(ends[ends[:, 0] != ends[:, 1]].astype(np.int64), axis=1)
        self.edges: Indices = np.unique(pairs, axis=0)
        self.edges.flags.writeable = False
        self._tours: dict[bool, tuple[Indices, ...]] = {}
        self._measured = self.vertices

    @staticmethod
    def from_faces(vertices: ArrayLike, faces: Iterable[Sequence[int]]) -> Wireframe:
        """The edges round each face, which lists its vertices in order."""
        sides = [(face[n - 1], face[n]) for face in faces for n in range(len(face))]
        return Wireframe(vertices, sides)

    def move(self, dx: float, dy: float, dz: float) -> Wireframe:
        return self._posed(self.vertices + np.array([dx, dy, dz]))

    def scale(self, k: float) -> Wireframe:
        return self._posed(self.vertices * float(k))

    def rotate(self, turn: v.Turn, axis: Literal["x", "y", "z"] = "y") -> Wireframe:
        """Turn about an axis through the origin. About z it is clockwise on screen."""
        if axis not in _PLANES:
            raise v.VivantError(f"`axis` is 'x', 'y' or 'z', not {axis!r}.")
        turned = self.vertices.copy()
        turned[:, _PLANES[axis]] = v.Transform.rotate(turn).apply(turned[:, _PLANES[axis]])
        return self._posed(turned)

    def tour(self, *, closed: bool = False) -> Indices:
        """The vertices of one stroke along every edge that retraces the least length.

        A closed tour ends where it starts. A wireframe in several pieces has no such stroke.
        """
        found = self.tours(closed=closed)
        if len(found) > 1:
            raise v.VivantError(
                f"This wireframe is in {len(found)} pieces, so no one stroke draws it. "
                "`tours()` gives a stroke for each."
            )
        return found[0] if found else np.zeros(0, dtype=np.int64)

    def tours(self, *, closed: bool = False) -> tuple[Indices, ...]:
        """A tour of each connected piece. A vertex that has no edge is in none."""
        if closed not in self._tours:
            steps = self._measured[self.edges[:, 0]] - self._measured[self.edges[:, 1]]
            found = tours(self.edges, np.sqrt((steps * steps).sum(axis=1)), closed=closed)
            for route in found:
                route.flags.writeable = False
            self._tours[closed] = tuple(found)
        return self._tours[closed]

    def _posed(self, vertices: v.Floats) -> Wireframe:
        """The copy shares this one's tours, so that a spinning solid keeps to one route."""
        posed = copy.copy(self)
        posed.vertices = as_rows("vertices", vertices, 3)
        return posed

    def __repr__(self) -> str:
        return f"<Wireframe of {len(self.vertices)} vertices and {len(self.edges)} edges>"


def as_rows(name: str, value: ArrayLike, columns: int) -> v.Floats:
    """A read-only (n, columns) copy that holds finite numbers only."""
    try:
        rows = np.array(value, dtype=np.float64)
    except (TypeError, ValueError):
        raise v.VivantError(f"`{name}` must be rows of {columns} numbers.") from None
    if rows.shape == (0,):
        rows = rows.reshape(0, columns)
    if rows.shape[1:] != (columns,):
        raise v.VivantError(f"`{name}` must have shape (n, {columns}), not {rows.shape}.")
    if not np.isfinite(rows).all():
        raise v.VivantError(f"`{name}` holds a NaN or infinite number.")
    rows.flags.writeable = False
    return rows


@lru_cache(maxsize=8, typed=True)  # so that one made in every frame is toured once
def prism(sides: int, radius: float = 1.0, height: float = 1.0) -> Wireframe:
    """Upright and centred on the origin: the top ring's vertices, then the bottom's."""
    if not isinstance(sides, numbers.Integral) or sides < 3:
        raise v.VivantError(f"A prism has a whole number of sides, 3 or more, not {sides!r}.")
    _check_size(3 * sides)
    top = np.arange(sides, dtype=np.int64)
    angles, following = math.tau * top / sides, np.roll(top, -1)
    ring = radius * np.stack([np.sin(angles), 0 * angles, np.cos(angles)], axis=1)
    drop = np.array([0, height / 2, 0])
    edges = np.hstack([[top, following], [top + sides, following + sides], [top, top + sides]])
    return Wireframe(np.vstack([ring - drop, ring + drop]), edges.T)


def tetrahedron(radius: float = 1.0) -> Wireframe:
    """Like each regular solid, it is centred on the origin with its vertices `radius` away."""
    return _regular((1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)).scale(radius)


def cube(radius: float = 1.0) -> Wireframe:
    return _regular(*_images(1, 1, 1)).scale(radius)


def octahedron(radius: float = 1.0) -> Wireframe:
    return _regular(*_images(1, 0, 0)).scale(radius)


def dodecahedron(radius: float = 1.0) -> Wireframe:
    return _regular(*_images(1, 1, 1), *_images(0, 1 / _GOLDEN, _GOLDEN)).scale(radius)


def icosahedron(radius: float = 1.0) -> Wireframe:
    return _regular(*_images(0, 1, _GOLDEN)).scale(radius)


def _images(x: float, y: float, z: float) -> list[tuple[float, ...]]:
    """A point under every change of sign and every cycle of the axes."""
    signed = itertools.product((x, -x), (y, -y), (z, -z))
    return sorted({point[n:] + point[:n] for point in signed for n in range(3)})


@cache  # five entries at most
def _regular(*corners: tuple[float, ...]) -> Wireframe:
    """Edges join the vertices that are nearest each other."""
    vertices = np.array(corners) / math.hypot(*corners[0])
    gaps = ((vertices[:, None] - vertices) ** 2).sum(axis=2)
    return Wireframe(vertices, np.argwhere(np.isclose(gaps, gaps[gaps > 0].min())))


def _check_size(edges: int) -> None:
    if edges > MOST_EDGES:
        raise v.VivantError(f"Too many edges: {edges:,}. The limit is {MOST_EDGES:,}.")
