"""Several paths as one that covers the same area, with no hole where they overlap."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from vivant.geometry.arrays import Floats
from vivant.geometry.box import Bounds
from vivant.geometry.path import Path
from vivant.geometry.verbs import CLOSE, CUBIC, MOVE, POINTS_OF_VERB, QUAD

# Sixteen chords a curve put its bounds within a thousandth of its size.
_T = np.arange(1, 17)[:, None] / 16
_WEIGHTS = {
    QUAD: np.hstack([(1 - _T) ** 2, 2 * _T * (1 - _T), _T**2]),
    CUBIC: np.hstack([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3]),
}


def union(paths: Sequence[Path]) -> Path:
    """Each path is wound clockwise round its inside, so that under non-zero winding they add up."""
    if len(paths) == 1:
        return paths[0]
    return Path.join(*(contour for path in paths for contour in _clockwise(path)))


def tight_bounds(path: Path) -> Bounds:
    """The box round the outline itself, where `Path.bounds` takes in the controls."""
    return Path.polyline(_flattened(path)).bounds


def _clockwise(path: Path) -> Iterator[Path]:
    contours = list(_contours(path))
    rings = [_flattened(contour) for contour in contours]
    areas = [_area(ring) for ring in rings]
    boxes = np.reshape([contour.bounds for contour in contours], (-1, 4)) * (1, 1, -1, -1)
    for n, contour in enumerate(contours):
        around = [
            other
            for other in np.flatnonzero((boxes <= boxes[n]).all(axis=1)).tolist()
            if abs(areas[other]) > abs(areas[n]) and _holds(rings[other], rings[n][0])
        ]
        if path.even_odd:
            is_wrong = (areas[n] < 0) != (len(around) % 2 == 1)
        else:  # A hole turns round with the outermost ring that holds it.
            is_wrong = max((areas[each] for each in [n, *around]), key=abs) < 0
        yield _reversed(contour) if is_wrong else contour


def _contours(path: Path) -> Iterator[Path]:
    taken = np.concatenate([[0], POINTS_OF_VERB[path.verbs].cumsum()])
    for start, end in pairwise([*np.flatnonzero(path.verbs == MOVE).tolist(), len(path.verbs)]):
        yield Path(path.verbs[start:end], path.points[taken[start] : taken[end]])


def _reversed(contour: Path) -> Path:
    drawn = [verb for verb in contour.verbs[1:].tolist() if verb != CLOSE]
    closing = [CLOSE] if contour.verbs[-1] == CLOSE else []
    return Path([MOVE, *drawn[::-1], *closing], contour.points[::-1])


def _flattened(path: Path) -> Floats:
    pieces, end = [np.empty((0, 2))], 0
    for verb, count in zip(path.verbs.tolist(), POINTS_OF_VERB[path.verbs].tolist(), strict=True):
        start, end = end, end + count
        is_curve = verb in _WEIGHTS
        points = path.points[start - is_curve : end]
        pieces.append(_WEIGHTS[verb] @ points if is_curve else points)
    return np.concatenate(pieces)


def _area(ring: Floats) -> float:
    """Twice the area, positive if the ring runs clockwise on screen."""
    following = np.roll(ring, -1, axis=0)
    return float((ring[:, 0] * following[:, 1] - ring[:, 1] * following[:, 0]).sum())


def _holds(ring: Floats, point: Floats) -> bool:
    (x0, y0), (x1, y1) = (ring - point).T, (np.roll(ring, -1, axis=0) - point).T
    crosses = ((y0 > 0) != (y1 > 0)) & ((x0 * y1 - x1 * y0 > 0) == (y1 > y0))
    return bool(crosses.sum() % 2)
