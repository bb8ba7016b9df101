"""Several paths as one that covers the same area, with no hole where they overlap."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from vivant.geometry.path import Path
from vivant.geometry.paths.cubics import closed_verbs, to_cubics
from vivant.geometry.paths.inside import Region
from vivant.geometry.verbs import CLOSE, MOVE, POINTS_OF_VERB


def union(paths: Sequence[Path]) -> Path:
    """Each path is wound clockwise round its inside, so that under non-zero winding they add up."""
    if len(paths) == 1:
        return paths[0]
    return Path.join(*(contour for path in paths for contour in _clockwise(path)))


def _clockwise(path: Path) -> Iterator[Path]:
    contours = list(_contours(path))
    regions = [Region(to_cubics(closed_verbs(each.verbs), each.points), True) for each in contours]
    areas = [region.signed_area() for region in regions]
    boxes = np.reshape([contour.bounds for contour in contours], (-1, 4)) * (1, 1, -1, -1)
    for n, contour in enumerate(contours):
        around = [
            other
            for other in np.flatnonzero((boxes <= boxes[n]).all(axis=1)).tolist()
            if abs(areas[other]) > abs(areas[n]) and regions[other].holds(contour.points[:1])[0]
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
