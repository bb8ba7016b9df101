"""A filled outline, traced with as few lines and cubics as follow it. Lengths are in tolerances."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from vivant.export.tracks.channels import Flags
from vivant.export.tracks.kernels.corners import corners
from vivant.export.tracks.kernels.restacking import Indices
from vivant.export.tracks.kernels.segments import fit_segments
from vivant.export.tracks.outlines import FEW_POINTS
from vivant.geometry.arrays import Floats
from vivant.geometry.path import Path
from vivant.geometry.paths.cubics import Verbs, chords, evaluate, runs, to_cubics
from vivant.geometry.verbs import CLOSE, CUBIC, LINE, MOVE

# How near a polygon is to the outline that it stands for.
_FLATNESS = 0.1
# Off the canvas it may stray by half as far as it is off, and at a sharp tip by the length that
# is thinner than the tolerance, but never by more than this.
_MOST_STRAY = 8.0
# Edges and curves are sampled this far apart, but each at most so many times.
_SPACING, _MOST_SAMPLES = 10.0, 24
# An outline that is larger than this would take too many chords, and is left as it is.
_LARGEST = 1e6
# A tracing is less true than its outline, so it must have at most this share of the points.
WORTH_TRACING = 0.8


class Polygon(NamedTuple):
    points: Floats
    allowed: Floats  # how far a tracing may stray at each


class Contour(NamedTuple):
    """A closed curve: each segment's first point, and then its two handles if it is a cubic."""

    controls: Floats
    is_handle: Flags


def is_traceable(paths: Sequence[Path], tolerance: float) -> bool:
    """Whether they have points to spare. `tolerance` is in their units."""
    if max(len(it.points) for it in paths) <= FEW_POINTS:
        return False
    return all(np.abs(it.points).max(initial=0) < _LARGEST * tolerance for it in paths)


def simplified(path: Path, tolerance: float) -> Path:
    """One with fewer points that fills the same, or else itself. `tolerance` is in its units."""
    if not is_traceable([path], tolerance) or not (polygons := polygons_of(path, tolerance)):
        return path
    verbs, points = outline_of([traced(it) for it in polygons])
    is_shorter = len(points) <= WORTH_TRACING * len(path.points)
    return Path(verbs, tolerance * points, path.even_odd) if is_shorter else path


def polygons_of(
    path: Path, tolerance: float, outside: Callable[[Floats], Floats] | None = None
) -> list[Polygon]:
    """Each contour that has an edge. `outside` says how far off the canvas its own points are."""
    if not len(path.points):
        return []
    verbs, controls = to_cubics(path.verbs, path.points / tolerance)
    # A line is one chord, however its controls are spaced.
    rows, _, ends = chords(controls * (verbs == CUBIC)[:, None, None], _FLATNESS)
    points, starts = evaluate(controls[rows], ends), np.flatnonzero(verbs[rows] == MOVE)
    fixed = np.zeros(len(points), dtype=np.bool_)
    fixed[starts] = fixed[starts - 1] = True
    kept, made = corners(points[None], fixed, _FLATNESS), []
    for own in np.split(points[kept], np.cumsum(kept)[starts[1:]] - 1):
        edges = np.roll(own, -1, axis=0) - own
        lengths = np.hypot(*edges.T)
        if (is_edge := lengths > 1e-6).sum() > 1:
            ring, ways = own[is_edge], edges[is_edge] / lengths[is_edge, None]
            spread = np.hypot(*(ways + np.roll(ways, 1, axis=0)).T).clip(1 / _MOST_STRAY, 1)
            off = outside(tolerance * ring) if outside else 0
            made.append(Polygon(ring, np.maximum(1 / spread, np.minimum(1 + off / 2, _MOST_STRAY))))
    return made


def traced(polygon: Polygon, share: float = 1.0) -> Contour:
    """It strays by this `share` of what is allowed."""
    points, allowed = polygon
    edges = np.roll(points, -1, axis=0) - points
    rows, us = samples_along(np.hypot(*edges.T), 1)
    ring = np.vstack([points[rows] + us[:, :1] * edges[rows], points[:1]])
    room = np.append(np.minimum(allowed, np.roll(allowed, -1))[rows], allowed[0])
    return Contour(*fit_segments(ring, share * room))


def samples_along(lengths: Floats, least: Indices | int) -> tuple[Indices, Floats]:
    """For segments of these lengths: the segment of each sample, and (n, 2) parameters, which are
    its own and the next one's.
    """
    counts = np.ceil(lengths / _SPACING).clip(least, _MOST_SAMPLES).astype(np.int64)
    rows, places = runs(counts)
    return rows, (places[:, None] + np.arange(2)) / counts[rows, None]


def outline_of(contours: Sequence[Contour]) -> tuple[Verbs, Floats]:
    verbs, points = [], []
    for controls, is_handle in contours:
        *own, last = np.where(np.roll(is_handle, -1)[~is_handle], CUBIC, LINE).tolist()
        is_curved = int(last == CUBIC)  # Closing draws a last line.
        verbs += [MOVE, *own, *[CUBIC] * is_curved, CLOSE]
        points += [controls, controls[:is_curved]]
    return np.array(verbs, dtype=np.uint8), np.vstack(points)
