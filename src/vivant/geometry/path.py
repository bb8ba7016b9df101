"""Outlines made of lines and Bézier curves."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vivant.errors import VivantError
from vivant.geometry.arrays import (
    Floats,
    PointLike,
    as_array,
    as_count,
    as_number,
    as_point,
    as_points,
    read_only,
)
from vivant.geometry.box import Bounds
from vivant.geometry.paths.arcs import arc_cubics
from vivant.geometry.paths.cubics import Cubics, closed_verbs, to_cubics
from vivant.geometry.paths.inside import Region
from vivant.geometry.paths.measure import Measure
from vivant.geometry.paths.svg_path import read_path_data, write_path_data
from vivant.geometry.paths.warp import Warp, warped
from vivant.geometry.transform import Transform
from vivant.geometry.verbs import CLOSE, CUBIC, LINE, MOVE, POINTS_OF_VERB, QUAD
from vivant.limits import CROWD_MEMBERS

_MOVE, _LINE, _CLOSE = bytes([MOVE]), bytes([LINE]), bytes([CLOSE])
# Python measures this many sooner than NumPy starts to.
_FEW_POINTS = 32


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Path:
    """Any number of contours. It is immutable, and compares and hashes by content.

    Each verb takes its points in turn. Every contour starts with MOVE, and a fill closes those
    that are open. The fill rule is non-zero winding unless `even_odd`.
    """

    verbs: NDArray[np.uint8]
    points: Floats
    even_odd: bool

    def __init__(self, verbs: ArrayLike = (), points: ArrayLike = (), even_odd: bool = False):
        codes, xy = as_array("verbs", verbs, np.uint8), as_points("points", points)
        if codes.ndim != 1 or (len(codes) and (codes[0] != MOVE or codes.max() > CLOSE)):
            raise VivantError("A path's verbs are MOVE, then MOVE, LINE, QUAD, CUBIC or CLOSE.")
        if (needed := POINTS_OF_VERB[codes].sum()) != len(xy):
            raise VivantError(f"These verbs need {needed} points, not {len(xy)}.")
        self.__dict__.update(verbs=codes, points=xy, even_odd=bool(even_odd))

    @staticmethod
    def from_svg(d: str, *, even_odd: bool = False) -> Path:
        """Read SVG path data: every command, absolute or relative, minified too."""
        return Path(*read_path_data(d), even_odd)

    def to_svg(self, decimals: int = 6) -> str:
        """Write SVG path data. The fill rule is not part of it."""
        return write_path_data(self.segments(), decimals)

    @staticmethod
    def polyline(points: ArrayLike, *, closed: bool = False) -> Path:
        xy = as_points("points", points)
        if not len(xy):
            return Path()
        verbs = _MOVE + _LINE * (len(xy) - 1) + _CLOSE * bool(closed)
        return unchecked_path(np.frombuffer(verbs, np.uint8), xy, False)

    @staticmethod
    def polygon(points: ArrayLike) -> Path:
        return Path.polyline(points, closed=True)

    @staticmethod
    def smooth(points: ArrayLike, *, closed: bool = False) -> Path:
        """Quadratics that have `points` as their controls and the midpoints as their ends.

        An open one starts on the first point and ends on the last.
        """
        xy = as_points("points", points)
        if len(xy) < 3:
            return Path.polyline(xy, closed=closed)
        middles = (xy + np.roll(xy, -1, axis=0)) / 2
        if closed:
            start, controls, ends = middles[-1], xy, middles
        else:
            start, controls, ends = xy[0], xy[1:-1], np.vstack([middles[1:-2], xy[-1]])
        pairs = np.stack([controls, ends], axis=1).reshape(-1, 2)
        return Path([MOVE, *[QUAD] * len(controls), *[CLOSE] * closed], np.vstack([start, pairs]))

    @staticmethod
    def rect(x: float, y: float, w: float, h: float) -> Path:
        return Path.polygon([(x, y), (x + w, y), (x + w, y + h), (x, y + h)])

    @staticmethod
    def ellipse(at: PointLike, rx: float, ry: float) -> Path:
        """Clockwise from its rightmost point."""
        rx, ry, (x, y) = as_number("rx", rx), as_number("ry", ry), as_point("at", at)
        points = _UNIT_CIRCLE.points * (rx, ry) + (x, y)
        if not math.isfinite(abs(x) + abs(y) + abs(rx) + abs(ry)):
            return with_points(_UNIT_CIRCLE, points)
        return unchecked_path(_UNIT_CIRCLE.verbs, read_only(points), False)

    @staticmethod
    def circle(at: PointLike = (0, 0), r: float = 1) -> Path:
        return Path.ellipse(at, r, r)

    @staticmethod
    def join(*paths: Path, even_odd: bool = False) -> Path:
        """One path with the contours of all."""
        if not paths:
            return Path(even_odd=even_odd)
        verbs = np.concatenate([path.verbs for path in paths])
        return Path(verbs, np.concatenate([path.points for path in paths]), even_odd)

    def transformed(self, transform: Transform) -> Path:
        return with_points(self, transform.apply(self.points))

    def segments(self) -> Iterator[tuple[int, list[float]]]:
        """Each verb with its coordinates, x and y in turn."""
        flat, taken = self.points.reshape(-1).tolist(), 0
        counts = (2 * POINTS_OF_VERB[self.verbs]).tolist()
        for verb, count in zip(self.verbs.tolist(), counts, strict=True):
            yield verb, flat[taken : taken + count]
            taken += count

    @cached_property
    def bounds(self) -> Bounds:
        """The box round every point, controls included, so the outline lies within it."""
        if not len(self.points):
            return Bounds(0.0, 0.0, 0.0, 0.0)
        if len(self.points) <= _FEW_POINTS:
            xs, ys = self.points.T.tolist()
            return Bounds(min(xs), min(ys), max(xs), max(ys))
        # NumPy reduces a long axis far faster when it is the last.
        columns = self.points.T.copy()
        return Bounds(*columns.min(axis=1).tolist(), *columns.max(axis=1).tolist())

    @property
    def length(self) -> float:
        """Along every contour, with the sides that close them."""
        return self._measure.length

    def point_at(self, u: ArrayLike) -> Floats:
        """The (x, y) at a share of the length, or (n, 2) for n shares.

        Outside 0..1, a single closed contour goes round again, and any other path holds its ends.
        """
        shares = as_array("u", u, np.float64)
        return self._measure.points_at(shares.reshape(-1)).reshape(*shares.shape, 2)

    @overload
    def angle_at(self, u: float) -> float: ...
    @overload
    def angle_at(self, u: Sequence[float] | Floats) -> Floats: ...
    def angle_at(self, u: ArrayLike) -> float | Floats:
        """The direction at `point_at(u)`, in radians clockwise from +x, within -π..π."""
        shares = as_array("u", u, np.float64)
        angles = self._measure.angles_at(shares.reshape(-1))
        return angles.reshape(shares.shape) if shares.ndim else float(angles[0])

    def trim(self, start: float, end: float) -> Path:
        """The part between two shares of the length. It is empty unless `end` is the greater.

        On a single closed contour, the part may run on past the start, as in `trim(0.9, 1.1)`.
        """
        start, end, measure = as_number("start", start), as_number("end", end), self._measure
        if end - start >= 1 if measure.is_loop else start <= 0 and end >= 1:
            return self
        return from_cubics(measure.trimmed(start, end), self.even_odd)

    def contains(self, points: ArrayLike) -> Any:
        """Whether the fill covers a point, or an array of that for (..., 2) points."""
        xy = as_array("points", points, np.float64)
        if xy.shape[-1:] != (2,) and xy.shape != (0,):
            raise VivantError(f"`points` must be (x, y) or have shape (n, 2), not {xy.shape}.")
        inside = self._region.holds(xy.reshape(-1, 2))
        return bool(inside[0]) if xy.shape == (2,) else inside.reshape(xy.shape[:-1] or -1)

    def scatter(self, n: int, rng: np.random.Generator) -> Floats:
        """(n, 2) points spread evenly over the fill, without clumps, in a random order."""
        count = as_count("n", n, CROWD_MEMBERS)
        if not hasattr(rng, "random"):
            raise VivantError("`rng` must be a generator, such as `f.rng`.")
        return self._region.spread(count, rng) if count else np.zeros((0, 2))

    def warp(self, fn: Warp) -> Path:
        """Bent by a function that takes and gives (n, 2) points. Straight sides bend too."""
        cubics = to_cubics(self.verbs, self.points)
        return from_cubics(warped(cubics, fn, cubics.longer_side())[0], self.even_odd)

    @cached_property
    def _measure(self) -> Measure:
        return Measure(to_cubics(self.verbs, self.points))

    @cached_property
    def _region(self) -> Region:
        return Region(to_cubics(closed_verbs(self.verbs), self.points), self.even_odd)

    @cached_property
    def _content(self) -> tuple[bytes, bytes, bool]:
        return self.verbs.tobytes(), self.points.tobytes(), self.even_odd

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Path) and self._content == other._content

    def __hash__(self) -> int:
        return hash(self._content)

    def __reduce__(self) -> tuple[type[Path], tuple[object, ...]]:
        return Path, (self.verbs, self.points, self.even_odd)

    def __repr__(self) -> str:
        return f"<Path of {len(self.verbs)} segments>"


def with_points(path: Path, points: Floats) -> Path:
    """The same verbs and fill rule, through as many other points."""
    return unchecked_path(path.verbs, as_points("points", points), path.even_odd)


def from_cubics(cubics: Cubics, even_odd: bool) -> Path:
    return unchecked_path(
        read_only(cubics.verbs), as_points("points", cubics.path_points()), even_odd
    )


def unchecked_path(verbs: NDArray[np.uint8], points: Floats, even_odd: bool) -> Path:
    """From read-only arrays that agree by construction. Checking them would double the cost."""
    path = Path.__new__(Path)
    path.__dict__.update(verbs=verbs, points=points, even_odd=even_odd)
    return path


_ROUND = arc_cubics(0.0, math.tau)
_UNIT_CIRCLE = Path([MOVE, *[CUBIC] * (len(_ROUND) // 3), CLOSE], np.vstack([(1, 0), _ROUND]))
