"""From space to the screen. Make a projection afresh in each frame to vary it over time."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

import vivant as v
from vivant.kit.wireframe.solids import Wireframe, as_rows

_MOVE, _LINE = v.Path.polyline([(0, 0), (1, 1)]).verbs.tolist()


@dataclass(frozen=True, eq=False, kw_only=True)
class Projection(ABC):
    """Subclass it and write `homogeneous`, and lines are cut at the near plane for you."""

    near: float = 0.01  # the least depth that is drawn

    def __post_init__(self) -> None:
        if not self.near > 0:
            raise v.VivantError(f"`near` must be above 0, not {self.near:g}.")

    @abstractmethod
    def homogeneous(self, vertices: v.Floats) -> v.Floats:
        """(x · depth, y · depth, depth) for each of (n, 3) vertices that lands at (x, y)."""

    def points(self, vertices: ArrayLike) -> v.Floats:
        """Where vertices land, as (n, 2). One that is nearer than `near` gives NaN."""
        placed = self._place(vertices)
        return placed[:, :2] / np.where(placed[:, 2:] < self.near, np.nan, placed[:, 2:])

    def path(self, vertices: ArrayLike, route: ArrayLike | None = None) -> v.Path:
        """The line through the vertices that `route` lists, or through all of them in turn."""
        placed = self._place(vertices)
        if route is not None:
            try:
                placed = placed[np.asarray(route, dtype=np.int64)]
            except IndexError:
                raise v.VivantError(f"`route` must hold 0 to {len(placed) - 1} only.") from None
        return self._cut(placed)

    def outline(self, solid: Wireframe, *, closed: bool = False) -> v.Path:
        """Every edge, in one stroke for each piece. Draw it with `v.shape(path, stroke=...)`."""
        placed = self._place(solid.vertices)
        return v.Path.join(*(self._cut(placed[route]) for route in solid.tours(closed=closed)))

    def _place(self, vertices: ArrayLike) -> v.Floats:
        return as_rows("homogeneous", self.homogeneous(as_rows("vertices", vertices, 3)), 3)

    def _cut(self, placed: v.Floats) -> v.Path:
        """The pen lifts where the line passes behind the near plane, and lands as it returns."""
        seen = placed[:, 2] >= self.near
        if seen.all():
            return v.Path.polyline(placed[:, :2] / placed[:, 2:])
        after = np.flatnonzero(seen[1:] != seen[:-1]) + 1
        a, b = placed[after - 1], placed[after]
        crossings = a + (b - a) * (self.near - a[:, 2:]) / (b[:, 2:] - a[:, 2:])
        crossings[:, 2] = self.near
        kept = np.insert(seen, after, True)
        lands = np.insert(np.arange(len(seen)) == 0, after, seen[after])[kept]
        points = np.insert(placed, after, crossings, axis=0)[kept]
        return v.Path(np.where(lands, _MOVE, _LINE), points[:, :2] / points[:, 2:])


@dataclass(frozen=True, eq=False)
class Parallel(Projection):
    """A vertex lands at `center + scale · ((x, y) + slant · z)`.

    Each of the three is one value, or one for each vertex.
    """

    center: ArrayLike
    scale: ArrayLike = 100.0
    slant: ArrayLike = (0.0, 0.0)

    def homogeneous(self, vertices: v.Floats) -> v.Floats:
        count = len(vertices)
        flat = vertices[:, :2] + _each("slant", self.slant, count, 2) * vertices[:, 2:]
        xy = _each("center", self.center, count, 2) + _each("scale", self.scale, count) * flat
        return np.column_stack([xy, np.ones(count)])


@dataclass(frozen=True, eq=False)
class Perspective(Projection):
    """A vertex lands at `center + focal · (x, y) / (z + distance)`.

    Each of the three is one value, or one for each vertex.
    """

    center: ArrayLike
    focal: ArrayLike = 400.0
    distance: ArrayLike = 4.0

    def homogeneous(self, vertices: v.Floats) -> v.Floats:
        count = len(vertices)
        depth = vertices[:, 2:] + _each("distance", self.distance, count)
        spread = _each("focal", self.focal, count) * vertices[:, :2]
        return np.hstack([_each("center", self.center, count, 2) * depth + spread, depth])


def _each(name: str, value: ArrayLike, count: int, *row: int) -> v.Floats:
    """One value or `count` of them, as rows."""
    values = np.asarray(value, dtype=np.float64)
    if values.shape not in (row, (count, *row)):
        raise v.VivantError(
            f"`{name}` must be one value or have shape {(count, *row)}, not {values.shape}."
        )
    return as_rows(name, values.reshape(-1, *row or (1,)), *row or (1,))
