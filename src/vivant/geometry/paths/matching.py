"""Which contour of a morph becomes which, and which point of it becomes which."""

from typing import NamedTuple

import numpy as np

from vivant.geometry.arrays import Floats
from vivant.geometry.paths.contours import SAMPLES, Contour
from vivant.geometry.paths.cubics import Indices, Verbs, pieces
from vivant.geometry.verbs import CUBIC, LINE

# A turn of this many radians is a corner, and two within this share of the length become one.
_CORNER, _CORNER_REACH = 0.4, 0.08
# Curves are cut at least this often, so that both run at an even speed and their mix has no kink.
_FEWEST_PIECES = 16


class Pair(NamedTuple):
    """Two contours as equally many segments."""

    verbs: Verbs
    start: Floats  # (n, 4, 2)
    end: Floats
    is_closed: bool


def assignment(costs: Floats) -> list[int]:
    """A column for each row, with none used twice and the least total: the Hungarian method."""
    rows, columns = costs.shape
    row_price, price = np.zeros(rows), np.zeros(columns + 1)
    owner = np.full(columns + 1, -1, dtype=np.int64)
    for row in range(rows):
        # The shortest way to a free column, from a spare one that stands for this row.
        column, owner[columns] = columns, row
        slack, previous = np.full(columns, np.inf), np.zeros(columns, dtype=np.int64)
        seen = np.zeros(columns + 1, dtype=np.bool_)
        while owner[column] >= 0:
            seen[column] = True
            is_new = ~seen[:columns]
            reduced = costs[owner[column]] - row_price[owner[column]] - price[:columns]
            is_better = is_new & (reduced < slack)
            slack[is_better], previous[is_better] = reduced[is_better], column
            column = int(np.where(is_new, slack, np.inf).argmin())
            step = float(slack[column])
            row_price[owner[seen]] += step
            price[seen] -= step
            slack -= step
        while column != columns:
            owner[column], column = owner[previous[column]], int(previous[column])
    return sorted(np.flatnonzero(owner[:columns] >= 0).tolist(), key=lambda each: owner[each])


def paired(a: Contour, b: Contour) -> Pair:
    """Closed contours must already run the same way. Open ones are turned round as needed."""
    if a.is_closed and not b.is_closed:
        verbs, end, start, _ = paired(b, a)
        return Pair(verbs, start, end, False)
    offset, likeness = _best_offset(a, b)
    if not b.is_closed:
        # By the ends first, or a wave would cross itself on the way to its own mirror image.
        along = float((_chord(a) * _chord(b)).sum())
        if along + 0.01 * (likeness - _likeness(a.samples, b.samples[::-1])) < 0:
            b = b.reversed()
    elif not a.is_closed or abs(a.area) < 1e-3 * a.measure.length**2:
        # No inside tells which way is right, as for a line or a figure of eight.
        other_offset, other_likeness = _best_offset(back := a.reversed(), b)
        if other_likeness > likeness + 1e-6:
            a, offset, likeness = back, other_offset, other_likeness
    if len(a.verbs) == len(b.verbs) and a.is_closed == b.is_closed:
        order, by_segment = _best_order(a, b, offset)
        if not a.is_closed or by_segment > 2 * likeness - 1.1:
            return _pair(a.verbs, a.controls, b.verbs[order], b.controls[order], a.is_closed)
    ours, theirs = _anchors(a, b, offset)
    knots = b.knots
    if b.is_closed:
        knots = np.concatenate([knots - 1, knots, knots + 1])
    cuts = [a.knots, np.interp(knots, theirs, ours)]
    if (a.verbs == CUBIC).any() or (b.verbs == CUBIC).any():
        cuts.append(np.arange(_FEWEST_PIECES) / _FEWEST_PIECES)
    shares = np.sort(np.clip(np.concatenate(cuts), 0.0, 1.0))
    shares = np.concatenate([np.zeros(1), shares[1:][shares[1:] - shares[:-1] > 1e-9]])
    return _pair(*_cut(a, shares), *_cut(b, np.interp(shares, ours, theirs)), a.is_closed)


def _pair(verbs: Verbs, start: Floats, others: Verbs, end: Floats, is_closed: bool) -> Pair:
    are_lines = (verbs == LINE) & (others == LINE)
    return Pair(np.where(are_lines, LINE, CUBIC).astype(np.uint8), start, end, is_closed)


def _standard(points: Floats) -> Floats:
    """Centred, and with a sum of squares of 1."""
    centred = points - points.mean(axis=0)
    scaled: Floats = centred / (np.sqrt((centred * centred).sum()) or 1.0)
    return scaled


def _likeness(first: Floats, second: Floats) -> float:
    """1 for the same figure, point for point, at any place and size."""
    return float((_standard(first) * _standard(second)).sum())


def _chord(contour: Contour) -> Floats:
    """The direction from start to end, which shrinks to nothing as the two come together."""
    chord = contour.controls[-1, 3] - contour.controls[0, 0]
    direction: Floats = chord / (np.hypot(*chord) + 0.02 * contour.measure.length)
    return direction


def _best_offset(a: Contour, b: Contour) -> tuple[float, float]:
    """The share of `b` that `a` starts at, so that their points travel least, and the likeness."""
    steps = np.arange(SAMPLES)
    shifts = steps if b.is_closed else steps[:1]
    products = _standard(a.samples) @ _standard(b.samples).T
    # Rounded, so that a tie falls the same way on every machine.
    scores = np.round(products[steps, (steps + shifts[:, None]) % SAMPLES].sum(axis=1), 9)
    return int(scores.argmax()) / SAMPLES, float(scores.max())


def _best_order(a: Contour, b: Contour, offset: float) -> tuple[Indices, float]:
    """The segment of `b` for each of `a`, and how alike that makes them, proportions aside."""
    count = len(a.verbs)
    near = int(np.searchsorted(b.knots, offset))
    orders = [(np.arange(count) + n) % count for n in (0, near - 1, near)[: 1 + 2 * b.is_closed]]
    first, second = (each.controls[:, 0] / (each.high - each.low + 1e-9) for each in (a, b))
    scores = [round(_likeness(first, second[order]), 9) for order in orders]
    return orders[scores.index(max(scores))], max(scores)


def _corners(contour: Contour) -> tuple[Floats, Floats]:
    """The share at each, and which way it turns."""
    shares = contour.knots[0 if contour.is_closed else 1 : -1]
    turn = contour.measure.angles_at(shares + 1e-7) - contour.measure.angles_at(shares - 1e-7)
    turn = (turn + np.pi) % (2 * np.pi) - np.pi
    is_corner = np.abs(turn) > _CORNER
    return shares[is_corner], np.sign(turn[is_corner])


def _anchors(a: Contour, b: Contour, offset: float) -> tuple[Floats, Floats]:
    """Rising shares of each that go together. Corners meet corners, and so stay sharp."""
    (ours, our_turns), (theirs, their_turns) = _corners(a), _corners(b)
    if b.is_closed:
        theirs = np.concatenate([theirs - 1, theirs, theirs + 1])
        their_turns = np.tile(their_turns, 3)
    if len(ours) and len(theirs):
        near = _nearest(theirs, ours + offset)
        moved = theirs[near] - offset
        rivals = np.concatenate([ours - 1, ours, ours + 1]) if a.is_closed else ours
        is_met = (rivals[_nearest(rivals, moved)] == ours) & (our_turns == their_turns[near])
        is_met &= np.abs(moved - ours) < _CORNER_REACH
        if not a.is_closed:
            is_met &= (moved > 0) & (moved < 1)
        ours, theirs = ours[is_met], theirs[near[is_met]]
    else:
        ours = theirs = np.zeros(0)
    if a.is_closed and len(ours):
        laps = np.array([[-1.0], [0.0], [1.0]])
        return (ours + laps).reshape(-1), (theirs + laps).reshape(-1)
    return np.array([0.0, *ours, 1.0]), np.array([offset, *theirs, offset + 1])


def _nearest(rising: Floats, values: Floats) -> Indices:
    return np.searchsorted((rising[1:] + rising[:-1]) / 2, values)


def _cut(contour: Contour, shares: Floats) -> tuple[Verbs, Floats]:
    """The pieces between these shares, among which are all of its knots."""
    measure, middles = contour.measure, (shares[1:] + shares[:-1]) / 2
    laps = np.floor(middles) * contour.is_closed
    rows, _ = measure.locate(middles - laps)
    first, start = measure.locate(shares[:-1] - laps)
    last, end = measure.locate(shares[1:] - laps, arriving=True)
    start, end = np.where(first == rows, start, 0.0), np.where(last == rows, end, 1.0)
    return measure.cubics.verbs[rows], pieces(measure.cubics.controls[rows], start, end)
