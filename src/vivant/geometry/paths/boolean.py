"""The intersection and difference of filled paths, by a sweep from left to right.

Between two neighbouring corners or crossings, edges keep their order from top to bottom, so what is
filled there is a list of trapezoids. That holds for edges that touch or coincide too, which is
where tracing outlines goes wrong. Trapezoids that follow one another are joined into polygons.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from vivant.geometry.arrays import Point
from vivant.geometry.path import Path
from vivant.geometry.paths.polylines import from_polygons, to_polylines

# As a share of the tolerance: edges that are nearer than this coincide.
_ROUNDING = 1e-6


class _Edge(NamedTuple):
    left: Point
    right: Point
    owner: int  # 0 for the subject, and from 1 for the other paths
    winding: int

    def at(self, x: float) -> float:
        (x0, y0), (x1, y1) = self.left, self.right
        share = (x - x0) / (x1 - x0)
        return y0 * (1 - share) + y1 * share


class _Side:
    """The top or the bottom of a polygon that is still growing."""

    def __init__(self) -> None:
        self.points: list[Point] = []
        self.edge: _Edge | None = None

    def extend(self, edge: _Edge, left: float, right: float) -> None:
        if edge is self.edge:
            self.points.pop()
        elif self.points[-1:] != [start := (left, edge.at(left))]:
            self.points.append(start)
        self.points.append((right, edge.at(right)))
        self.edge = edge


def intersection(subject: Path, others: Sequence[Path], tolerance: float) -> Path:
    """What `subject` and any of the others both fill. If that is all of it, it keeps its curves."""
    return _cut(subject, others, True, tolerance)


def difference(subject: Path, others: Sequence[Path], tolerance: float) -> Path:
    """What `subject` fills and none of the others does. Likewise."""
    return _cut(subject, others, False, tolerance)


def _cut(subject: Path, others: Sequence[Path], keeps_inside: bool, tolerance: float) -> Path:
    paths, rounding = [subject, *others], _ROUNDING * tolerance
    polygons: list[tuple[_Side, _Side]] = []
    growing: list[tuple[_Side, _Side]] = []
    is_whole = True
    for left, right, edges in _slabs(_edges(paths, tolerance), rounding):
        middle, windings, covering = (left + right) / 2, [0] * len(paths), 0
        spans: list[tuple[_Edge, _Edge]] = []
        for upper, lower in pairwise(edges):
            owner = upper.owner
            before = _fills(paths[owner], windings[owner])
            windings[owner] += upper.winding
            covering += (_fills(paths[owner], windings[owner]) - before) * (owner > 0)
            if not _fills(subject, windings[0]) or lower.at(middle) - upper.at(middle) < rounding:
                continue
            if (covering > 0) != keeps_inside:
                is_whole = False
            elif spans and upper.at(middle) - spans[-1][1].at(middle) < rounding:
                spans[-1] = spans[-1][0], lower
            else:
                spans.append((upper, lower))
        ended, growing = growing, []
        for upper, lower in spans:
            met = [each for each in ended if _meets(each, left, upper, lower)]
            if met:
                ended.remove(met[0])
            else:
                polygons.append((_Side(), _Side()))
            top, bottom = polygon = met[0] if met else polygons[-1]
            top.extend(upper, left, right)
            bottom.extend(lower, left, right)
            growing.append(polygon)
    if is_whole:
        return subject
    return from_polygons(top.points + bottom.points[::-1] for top, bottom in polygons)


def _fills(path: Path, winding: int) -> int:
    return int((winding % 2 if path.even_odd else winding) != 0)


def _meets(polygon: tuple[_Side, _Side], x: float, upper: _Edge, lower: _Edge) -> bool:
    return polygon[0].points[-1][1] < lower.at(x) and upper.at(x) < polygon[1].points[-1][1]


def _edges(paths: Sequence[Path], tolerance: float) -> list[_Edge]:
    """Those that are not upright, and lie above, below or across the first path."""
    left, _, right, _ = paths[0].bounds
    return [
        _Edge(min(start, end), max(start, end), owner, 1 if start < end else -1)
        for owner, path in enumerate(paths)
        if path.bounds.left < right and path.bounds.right > left
        for points, _ in to_polylines(path, tolerance)
        for start, end in pairwise([*points, points[0]])
        if start[0] != end[0] and min(start, end)[0] < right and max(start, end)[0] > left
    ]


def _slabs(edges: list[_Edge], rounding: float) -> Iterator[tuple[float, float, list[_Edge]]]:
    """Stretches of x in which no edges cross, each with its edges from top to bottom."""
    waiting = sorted(edges, key=lambda edge: -edge.left[0])
    stops = sorted({x for edge in edges for x in (edge.left[0], edge.right[0])}, reverse=True)
    active: list[_Edge] = []
    while len(stops) > 1:
        left, right = stops.pop(), stops[-1]
        while waiting and waiting[-1].left[0] <= left:
            active.append(waiting.pop())
        active = [edge for edge in active if edge.right[0] > left]
        active = _in_order(active, (left + right) / 2)
        for upper, lower in pairwise(active):
            start, end = lower.at(left) - upper.at(left), lower.at(right) - upper.at(right)
            if min(start, end) < -rounding:
                crossing = left + (right - left) * start / (start - end)
                if left < crossing < right:
                    stops += [crossing, left]
                    break
        else:
            yield left, right, active


def _in_order(edges: list[_Edge], x: float) -> list[_Edge]:
    return sorted(edges, key=lambda edge: edge.at(x))
