"""A path with every segment as a cubic, so that one array operation treats them all."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.arrays import Floats
from vivant.geometry.verbs import CLOSE, CUBIC, LINE, MOVE, POINTS_OF_VERB, QUAD

Verbs: TypeAlias = NDArray[np.uint8]
Indices: TypeAlias = NDArray[np.int64]

# How far each verb's inner controls lie from its ends towards the points next to them.
_HANDLE = np.array([0, 1 / 3, 2 / 3, 1, 0])
_KEPT_CONTROLS = np.array([[0, 0, 0, 1], [0, 0, 0, 1], [0] * 4, [0, 1, 1, 1], [0] * 4], dtype=bool)
# From controls to the coefficients of 1, t, t² and t³.
POWERS = np.array([[1.0, 0, 0, 0], [-3, 3, 0, 0], [3, -6, 3, 0], [-1, 3, -3, 1]])


class Cubics(NamedTuple):
    """One row a verb. A MOVE or CLOSE is a single point: the side that closes is a LINE."""

    verbs: Verbs  # (n,) with no QUAD
    controls: Floats  # (n, 4, 2)

    def path_points(self) -> Floats:
        """The points that a `Path` with these verbs takes."""
        points: Floats = self.controls[_KEPT_CONTROLS[self.verbs]]
        return points

    def longer_side(self) -> float:
        """Of the box round the controls."""
        xy = self.controls.reshape(-1, 2)
        return float((xy.max(axis=0) - xy.min(axis=0)).max()) if len(xy) else 0.0


def to_cubics(verbs: Verbs, points: Floats) -> Cubics:
    ends = np.cumsum(POINTS_OF_VERB[verbs]) - 1
    starts = ends - POINTS_OF_VERB[verbs] * (verbs != MOVE)
    if (verbs == CLOSE).any():
        verbs, starts, ends = _with_closing_sides(verbs, ends, points)
    order, handle = np.maximum(POINTS_OF_VERB[verbs], 1), _HANDLE[verbs]
    indices = np.stack([starts, ends - order + 1, np.where(order > 1, ends - 1, starts), ends], 1)
    controls = np.take(points, indices, axis=0)
    if (is_raised := (verbs == LINE) | (verbs == QUAD)).any():
        some, share = controls[is_raised], handle[is_raised][:, None, None]
        some[:, 1:3] = some[:, ::3] + (some[:, 1:3] - some[:, ::3]) * share
        controls[is_raised] = some
    return Cubics(np.where(verbs == QUAD, CUBIC, verbs).astype(np.uint8), controls)


def _with_closing_sides(
    verbs: Verbs, ends: Indices, points: Floats
) -> tuple[Verbs, Indices, Indices]:
    """The verbs with all that a CLOSE implies, and the points at which each starts and ends."""
    rows = np.arange(len(verbs))
    ends = np.where(verbs == CLOSE, ends[verbs == MOVE][np.cumsum(verbs == MOVE) - 1], ends)
    starts, before = np.where(verbs == MOVE, ends, ends[rows - 1]), verbs[rows - 1]
    has_gap = (verbs == CLOSE) & (points[starts] != points[ends]).any(axis=1)
    # What follows a CLOSE with no MOVE starts a contour where the last one started.
    resumes = (before == CLOSE) & (verbs != MOVE) & (verbs != CLOSE)
    counts = 1 + (has_gap | resumes)
    added, source = np.cumsum(counts) - counts, np.repeat(rows, counts)
    verbs, starts, ends = verbs[source], starts[source], ends[source]
    closing, opening = added[has_gap], added[resumes]
    verbs[closing], starts[closing + 1] = LINE, ends[closing]
    verbs[opening], ends[opening] = MOVE, starts[opening]
    return verbs, starts, ends


def closed_verbs(verbs: Verbs) -> Verbs:
    """With each open contour closed, as a fill closes it."""
    is_last = np.concatenate([verbs[1:], verbs[:1]]) == MOVE
    is_open = is_last & (verbs != CLOSE)
    closed = np.repeat(verbs, 1 + is_open)
    closed[(np.cumsum(1 + is_open) - 1)[is_open]] = CLOSE
    return closed


def runs(counts: Indices) -> tuple[Indices, Indices]:
    """For runs of these lengths laid end to end: each item's run, and its place in that run."""
    run = np.repeat(np.arange(len(counts)), counts)
    return run, np.arange(len(run)) - (np.cumsum(counts) - counts)[run]


def chords(controls: Floats, tolerance: float) -> tuple[Indices, Floats, Floats]:
    """Each chord's row, and the parameters of its ends. None strays further than `tolerance`."""
    bends = np.abs(controls[:, :2] - 2 * controls[:, 1:3] + controls[:, 2:]).max(axis=(1, 2))
    counts = np.sqrt(bends / tolerance).astype(np.int64) + 1  # Wang's formula
    rows, places = runs(counts)
    return rows, places / counts[rows], (places + 1) / counts[rows]


def evaluate(controls: Floats, t: Floats) -> Floats:
    """The point of each of (n, 4, 2) cubics at its own `t`. Exact at both ends."""
    return _blossom(controls, t, t, t)


def pieces(controls: Floats, start: Floats, end: Floats) -> Floats:
    """The part of each cubic between two values of its parameter."""
    corners = (start, start, start), (start, start, end), (start, end, end), (end, end, end)
    return np.stack([_blossom(controls, *each) for each in corners], axis=1)


def _blossom(controls: Floats, *parameters: Floats) -> Floats:
    """De Casteljau's algorithm, with a parameter of its own at each level."""
    for t in parameters:
        share = t[:, None, None]
        controls = controls[:, :-1] * (1 - share) + controls[:, 1:] * share
    return controls[:, 0]
