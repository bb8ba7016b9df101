"""Paths as plain lists of points, for the algorithms that walk them one corner at a time."""

from collections.abc import Iterable
from typing import NamedTuple

from vivant.geometry.arrays import Point
from vivant.geometry.path import Path
from vivant.geometry.paths.cubics import chords, evaluate, to_cubics
from vivant.geometry.verbs import CLOSE, MOVE


class Polyline(NamedTuple):
    """No point is the same as the one before it, and a closed one does not repeat its first."""

    points: list[Point]
    is_closed: bool


def to_polylines(path: Path, tolerance: float) -> list[Polyline]:
    """Each contour, as chords that stray from its curves by at most `tolerance`."""
    if not len(path.verbs):
        return []
    verbs, controls = to_cubics(path.verbs, path.points)
    rows, _, t = chords(controls, tolerance)
    ends = evaluate(controls[rows], t)
    found: list[Polyline] = []
    for verb, (x, y) in zip(verbs[rows].tolist(), ends.tolist(), strict=True):
        if verb == MOVE:
            found.append(Polyline([(x, y)], False))
        points = found[-1].points
        if verb == CLOSE:
            found[-1] = Polyline(points[:-1] or points, True)
        elif points[-1] != (x, y):
            points.append((x, y))
    return found


def from_polygons(polygons: Iterable[list[Point]]) -> Path:
    return Path.join(*[Path.polygon(each) for each in polygons])
