"""Arc length: where a share of a path's length falls, and what lies between two shares."""

import numpy as np

from vivant.errors import VivantError
from vivant.geometry.arrays import Floats
from vivant.geometry.paths.cubics import POWERS, Cubics, Indices, pieces
from vivant.geometry.verbs import CLOSE, CUBIC, LINE, MOVE

# A curve is measured in this many steps by Simpson's rule. Within a step its speed is taken to
# change evenly, which puts a point within a ten-thousandth of the curve's length, cusps aside.
_STEPS = 16
_T = np.arange(2 * _STEPS + 1) / (2 * _STEPS)
# From the three sides of a cubic's control polygon to its velocity at each of `_T`.
_VELOCITY = 3 * np.stack([(1 - _T) ** 2, 2 * _T * (1 - _T), _T**2], axis=1)
_AT_ENDS, _AT_MIDDLES = _VELOCITY[::2].copy(), _VELOCITY[1::2].copy()
# A curve may stand still at an end, so directions are taken this far inside it.
_INSIDE = 1e-7


class Measure:
    """A table of steps along a path. A line is one step, and moves between contours count as 0."""

    def __init__(self, cubics: Cubics) -> None:
        verbs, controls = self.cubics = cubics
        is_curve = verbs == CUBIC
        self.counts = is_curve * _STEPS + (verbs == LINE)
        steps, self.pace = _curve_steps(controls[is_curve])
        if len(steps) < self.counts.sum():
            in_curve = np.repeat(is_curve, self.counts)
            chords = controls[:, 3] - controls[:, 0]
            lengths = np.repeat(np.hypot(chords[:, 0], chords[:, 1]), self.counts)
            paces = np.full(len(lengths), 0.5)
            lengths[in_curve], paces[in_curve] = steps, self.pace
            steps, self.pace = lengths, paces
        self.distances = np.cumsum(np.concatenate([np.zeros(1), steps]))
        self.length = float(self.distances[-1])
        self.is_loop = bool(np.count_nonzero(verbs == MOVE) == 1 and verbs[-1] == CLOSE)
        self._table: tuple[Indices, Floats] | None = None

    def points_at(self, shares: Floats) -> Floats:
        rows, t = self._places(shares)
        return np.stack([_horner(each, rows, t) for each in self._lookup()[1]], axis=1)

    def angles_at(self, shares: Floats) -> Floats:
        rows, t = self._places(shares)
        t = np.clip(t, _INSIDE, 1 - _INSIDE)
        dx, dy = self._lookup()[1][:, 1:] * np.array([[1.0], [2.0], [3.0]])
        angles: Floats = np.arctan2(_horner(dy, rows, t), _horner(dx, rows, t))
        return angles

    def locate(self, shares: Floats, *, arriving: bool = False) -> tuple[Indices, Floats]:
        """The row and parameter at each share, held to 0..1. The path must have a length.

        Where two segments meet, that is the later one, or with `arriving` the earlier.
        """
        step, t = self._steps_at(shares * self.length, arriving)
        t = _parameter(t, self.pace[step])
        row = self._lookup()[0][step]
        step -= (np.cumsum(self.counts) - self.counts)[row]
        t += step
        t /= self.counts[row]
        return row, t

    def _steps_at(self, along: Floats, arriving: bool) -> tuple[Indices, Floats]:
        """The step at each distance, and the share of that step's length."""
        distances = self.distances
        share = np.interp(along, distances, np.arange(len(distances), dtype=np.float64))
        step = np.searchsorted(distances, along) - 1 if arriving else share.astype(np.int64)
        # Steps of no length at either end have no direction.
        step[along <= 0] = np.searchsorted(distances, 0, "right") - 1
        step[along >= self.length] = np.searchsorted(distances, self.length) - 1
        share -= step
        share[share > 1], share[share < 0] = 1.0, 0.0
        return step, share

    def row_shares(self) -> Floats:
        """The share of the length at the end of each row."""
        shares: Floats = self.distances[np.cumsum(self.counts)] / self.length
        return shares

    def trimmed(self, start: float, end: float) -> Cubics:
        """From one share to a greater. On a loop, that may run on past the seam."""
        if self.is_loop:
            start, end = start % 1, start % 1 + (end - start)
            if end > 1:
                first, second = self._between(start, 1.0), self._between(0.0, end - 1)
                verbs = np.concatenate([first.verbs, second.verbs[1:]])
                return Cubics(verbs, np.concatenate([first.controls, second.controls[1:]]))
        return self._between(max(start, 0.0), min(end, 1.0))

    def _between(self, start: float, end: float) -> Cubics:
        all_verbs, all_controls = self.cubics
        if start * self.length >= end * self.length:
            return Cubics(all_verbs[:0], all_controls[:0])
        (first,), (t0,) = self.locate(np.array([start]))
        (last,), (t1,) = self.locate(np.array([end]), arriving=True)
        stop = last + 1
        if t1 == 1 and stop < len(all_verbs) and all_verbs[stop] == CLOSE:
            stop += 1
        verbs, controls = all_verbs[first - 1 : stop].copy(), all_controls[first - 1 : stop].copy()
        starts = np.array([t0, t0 if first == last else 0.0])
        cut = pieces(all_controls[[first, last]], starts, np.array([1.0, t1]))
        controls[0], controls[1], controls[last - first + 1] = cut[0, 0], cut[0], cut[1]
        is_kept = np.ones(len(verbs), dtype=np.bool_)
        is_cut = t0 > 0 or verbs[0] != MOVE
        verbs[0] = MOVE
        if is_cut:  # The first contour has lost its start, so it no longer closes.
            is_kept = (verbs != CLOSE) | (np.cumsum(verbs == MOVE) > 1)
        return Cubics(verbs[is_kept], controls[is_kept])

    def _places(self, shares: Floats) -> tuple[Indices, Floats]:
        """As `locate`, for any shares and any path."""
        if not len(self.counts):
            raise VivantError("This path is empty, so it has no points or angles along it.")
        held = shares
        if self.is_loop:
            held = np.where((shares >= 0) & (shares <= 1), shares, shares - np.floor(shares))
        return self.locate(held) if self.length else (np.zeros(len(held), dtype=np.int64), 0 * held)

    def _lookup(self) -> tuple[Indices, Floats]:
        """Each step's row, and the (2, 4, rows) coefficients."""
        if self._table is None:
            controls = self.cubics.controls
            # From the start point, so that a far-off curve keeps the digits of its direction.
            relative = (controls - controls[:, :1]).transpose(2, 1, 0)
            coefficients = POWERS @ relative
            coefficients[:, 0] = controls[:, 0].T
            self._table = np.repeat(np.arange(len(controls)), self.counts), coefficients
        return self._table


def _curve_steps(controls: Floats) -> tuple[Floats, Floats]:
    """Each step's length, and its pace: the speed at its start over the sum of both its ends'."""
    sides = controls[:, 1:] - controls[:, :-1]
    speeds = []
    for velocity in _AT_ENDS, _AT_MIDDLES:
        dx, dy = velocity @ sides[:, :, 0].T, velocity @ sides[:, :, 1].T
        dx *= dx
        dy *= dy
        dx += dy
        speeds.append(np.sqrt(dx))
    ends, lengths = speeds
    both = ends[:-1] + ends[1:]
    lengths = (4 * lengths + both) / (6 * _STEPS)
    return lengths.T.reshape(-1), ((ends[:-1] + 1e-300) / (both + 2e-300)).T.reshape(-1)


def _parameter(share: Floats, pace: Floats) -> Floats:
    """How far into a step that share of its length is reached, as its speed changes evenly."""
    root = pace * -2.0
    root += 1.0
    root *= share
    root += pace * pace
    pace += np.sqrt(np.abs(root, out=root), out=root)
    # Where a step starts or ends at a standstill, the quotient would not be exact.
    is_inner = (share > 0) & (share < 1)
    return np.divide(share, pace, out=share, where=is_inner)


def _horner(coefficients: Floats, rows: Indices, t: Floats) -> Floats:
    """Each row's polynomial at its `t`. In place, since new arrays cost more than the sums."""
    value: Floats = coefficients[-1][rows]
    for each in coefficients[-2::-1]:
        value *= t
        value += each[rows]
    return value
