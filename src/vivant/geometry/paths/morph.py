"""From one path to another, by the shortest ways and with no twist."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from vivant.geometry.arrays import Floats
from vivant.geometry.path import Path
from vivant.geometry.paths.contours import Contour, contours_of, nested
from vivant.geometry.paths.cubics import Cubics, Verbs, to_cubics
from vivant.geometry.paths.matching import Pair, assignment, paired
from vivant.geometry.verbs import CLOSE, MOVE
from vivant.limits import MORPH_CONTOURS

# A contour of either end, or the point that stands for one that it lacks.
_End = Contour | Floats


class _Morph(NamedTuple):
    verbs: Verbs
    start: Floats  # (n, 2)
    end: Floats
    # Each point's least and greatest share. Past a point, a contour would grow again.
    least: Floats
    most: Floats


def morph(a: Path, b: Path, share: float) -> Path:
    """It carries on beyond 0 and 1, so that a spring can overshoot."""
    if share == 0 or a == b:
        return a
    if share == 1:
        return b
    verbs, start, end, least, most = _matched(a, b)
    points = start + (end - start) * np.clip(share, least, most)[:, None]
    return Path(verbs, points, a.even_odd if share < 0.5 else b.even_odd)


# Enough for each letter of a paragraph to morph on its own.
@lru_cache(maxsize=512)
def _matched(a: Path, b: Path) -> _Morph:
    for path in a, b:
        MORPH_CONTOURS.check(int(np.count_nonzero(path.verbs == MOVE)))
    ours, theirs = (contours_of(to_cubics(path.verbs, path.points)) for path in (a, b))
    sign = -1.0 if sum(each.area for each in ours) < 0 else 1.0
    ours, theirs = nested(ours, a.even_odd, sign), nested(theirs, b.even_odd, sign)
    # Under the even-odd rule, two copies of an outline would cancel.
    outlines = _partners(ours, theirs, _box(a), _box(b), not (a.even_odd or b.even_odd))
    ends = list(outlines)
    for first, last in outlines:
        holes = [each.holes if isinstance(each, Contour) else [] for each in (first, last)]
        ends += _partners(holes[0], holes[1], _box(first), _box(last), False)
    parts = [_part(first, last) for first, last in ends]
    nothing = np.zeros(0, dtype=np.uint8), np.zeros((0, 2)), np.zeros((0, 2)), *np.zeros((2, 0))
    return _Morph(*map(np.concatenate, zip(nothing, *parts, strict=True)))


def _box(figure: Path | _End) -> Floats | None:
    """Its top left, and its size."""
    if isinstance(figure, Contour):
        return np.stack([figure.low, figure.high - figure.low])
    if not isinstance(figure, Path):
        return np.stack([figure, 0 * figure])
    left, top, right, bottom = figure.bounds
    return np.array([[left, top], [right - left, bottom - top]]) if len(figure.verbs) else None


def _partners(
    ours: list[Contour],
    theirs: list[Contour],
    our_box: Floats | None,
    their_box: Floats | None,
    may_split: bool,
) -> list[tuple[_End, _End]]:
    """Matched by their places and sizes in their boxes. Spare ones split off, or grow."""
    if len(ours) > len(theirs):
        return [(a, b) for b, a in _partners(theirs, ours, their_box, our_box, may_split)]
    if our_box is None or their_box is None:
        return [(each.center, each) for each in theirs]
    first, last = _features(ours, our_box), _features(theirs, their_box)
    costs = np.zeros((len(ours), len(theirs)))
    for column in range(first.shape[1]):
        costs += (first[:, column, None] - last[:, column]) ** 2
    sources = {column: row for row, column in enumerate(assignment(np.round(costs, 9)))}
    found: list[tuple[_End, _End]] = []
    for n, contour in enumerate(theirs):
        if n in sources:
            found.append((ours[sources[n]], contour))
        elif ours and may_split:
            found.append((ours[int(np.round(costs[:, n], 9).argmin())], contour))
        else:
            found.append((our_box[0] + last[n, :2] * our_box[1], contour))
    return found


def _features(contours: list[Contour], box: Floats) -> Floats:
    rows = [[*(each.center - box[0]), *(each.high - each.low) / 2] for each in contours]
    sizes = np.tile(np.where(box[1] > 0, box[1], 1.0), 2)
    features: Floats = np.array(rows).reshape(-1, 4) / sizes
    return features


def _part(first: _End, last: _End) -> _Morph:
    least, most = -np.inf, np.inf
    if isinstance(first, Contour) and isinstance(last, Contour):
        pair = paired(first, last)
    elif isinstance(first, Contour):
        point = np.zeros_like(first.controls) + last
        pair, most = Pair(first.verbs, first.controls, point, first.is_closed), 1.0
    else:
        assert isinstance(last, Contour)
        point = np.zeros_like(last.controls) + first
        pair, least = Pair(last.verbs, point, last.controls, last.is_closed), 0.0
    start, end = (
        np.concatenate([controls[:1, 0], Cubics(pair.verbs, controls).path_points()])
        for controls in (pair.start, pair.end)
    )
    if pair.is_closed:
        start[-1], end[-1] = start[0], end[0]
    verbs = np.array([MOVE, *pair.verbs.tolist(), *[CLOSE] * pair.is_closed], dtype=np.uint8)
    return _Morph(verbs, start, end, np.full(len(start), least), np.full(len(start), most))
