"""Paths as plain lists of points, for the algorithms that walk them one corner at a time."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from vivant.geometry.arrays import Point
from vivant.geometry.path import Path
from vivant.geometry.paths.cubics import evaluate, runs, to_cubics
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
    bends = np.abs(controls[:, :2] - 2 * controls[:, 1:3] + controls[:, 2:]).max(axis=(1, 2))
    counts = np.sqrt(bends / tolerance).astype(np.int64) + 1  # Wang's formula
    rows, places = runs(counts)
    ends = evaluate(controls[rows], (places + 1) / counts[rows])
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
