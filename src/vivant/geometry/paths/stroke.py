"""The outline of a stroke, in plain Python, since a page has no Skia to ask."""

import math
from collections.abc import Iterator, Sequence
from itertools import cycle, pairwise

from vivant import limits
from vivant.geometry.arrays import Point
from vivant.geometry.path import Path
from vivant.geometry.paths.polylines import Polyline, to_polylines


class Stroker:
    """Gives polygons to fill by non-zero winding. Caps and joins are named as in SVG."""

    def __init__(
        self, width: float, cap: str, join: str, miter_limit: float, tolerance: float
    ) -> None:
        self._radius, self._cap, self._join = width / 2, cap, join
        self._miter_limit = miter_limit
        # A turn this small is within the tolerance however it is joined.
        self._slight = 2 * math.acos(1 / (1 + min(tolerance / self._radius, 0.1)))

    def polygons(self, line: Polyline) -> list[list[Point]]:
        points = line.points
        if len(points) == 1:
            return [self._end(points[0], 0.0) + self._end(points[0], math.pi)]
        if line.is_closed:
            return [self._side([each[-1], *each, each[0]]) for each in (points, points[::-1])]
        outline: list[Point] = []
        for each in (points, points[::-1]):
            outline += self._side(each) + self._end(each[-1], _heading(each[-2], each[-1]))
        return [outline]

    def _side(self, points: list[Point]) -> list[Point]:
        """The left edge, at each point but the first and the last."""
        edge: list[Point] = []
        for before, at, after in zip(points, points[1:], points[2:], strict=False):
            normal = _heading(before, at) - math.pi / 2
            turn = (_heading(at, after) - normal + math.pi / 2) % math.tau - math.pi
            # Both sides pass a point where the line doubles back on its outside.
            turn = math.pi if turn == -math.pi else turn
            miter = 1 / max(math.cos(turn / 2), 1e-9)
            first, last = self._offset(at, normal), self._offset(at, normal + turn)
            tip = self._offset(at, normal + turn / 2, miter)
            if turn < 0:
                room = min(math.dist(before, at), math.dist(at, after)) / 2
                edge += [tip] if math.dist(first, tip) <= room else [first, at, last]
            elif turn < self._slight or (self._join == "miter" and miter <= self._miter_limit):
                edge.append(tip)
            else:
                edge += self._arc(at, normal, turn) if self._join == "round" else [first, last]
        return edge

    def _end(self, at: Point, heading: float) -> list[Point]:
        if self._cap == "round":
            return self._arc(at, heading - math.pi / 2, math.pi)
        middle = self._offset(at, heading) if self._cap == "square" else at
        return [self._offset(middle, heading + side * math.pi / 2) for side in (-1, 1)]

    def _arc(self, center: Point, start: float, turn: float) -> list[Point]:
        count = math.ceil(turn / self._slight)
        return [self._offset(center, start + turn * n / count) for n in range(count + 1)]

    def _offset(self, at: Point, angle: float, radii: float = 1.0) -> Point:
        distance = self._radius * radii
        return at[0] + distance * math.cos(angle), at[1] + distance * math.sin(angle)


def _heading(start: Point, end: Point) -> float:
    return math.atan2(end[1] - start[1], end[0] - start[0])


def dashes(line: Polyline, pattern: Sequence[float], offset: float) -> Iterator[Polyline]:
    """`pattern` is lengths on and off in turn, and starts `offset` before the line does."""
    path = Path.polyline(line.points, closed=line.is_closed)
    length, start = path.length, -offset
    limits.DASHES.check(length / sum(pattern) * len(pattern) / 2)
    for on, off in cycle(list(pairwise(pattern))[::2]):
        if start >= length:
            return
        if start + on > 0 or start == 0:
            first, last = max(start, 0.0) / length, min(start + on, length) / length
            x, y = path.point_at(first).tolist()
            yield from to_polylines(path.trim(first, last), length) or [Polyline([(x, y)], False)]
        start += on + off
