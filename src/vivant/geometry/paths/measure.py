"""Arc length: where a share of a path's length falls, and what lies between two shares."""

import numpy as np

from vivant.errors import VivantError
from vivant.geometry.arrays import Floats
from vivant.geometry.paths.cubics import POWERS, Cubics, Indices, pieces, runs
from vivant.geometry.verbs import CLOSE, CUBIC, LINE, MOVE

# A curve is measured in this many steps by Simpson's rule. Within a step its speed is taken to
# change evenly, which puts a point within a ten-thousandth of the curve's length, cusps aside.
_STEPS = 16
_T = np.arange(2 * _STEPS + 1) / (2 * _STEPS)
# From the three sides of a cubic's control polygon to its velocity at each of `_T`.
_VELOCITY = 3 * np.stack([(1 - _T) ** 2, 2 * _T * (1 - _T), _T**2])
# A curve may stand still at an end, so directions are taken this far inside it.
_INSIDE = 1e-7


class Measure:
    """A table of steps along a path. A line is one step, and moves between contours count as 0."""

    def __init__(self, cubics: Cubics) -> None:
        verbs, controls = self.cubics = cubics
        is_curve = verbs == CUBIC
        self.counts = is_curve * _STEPS + (verbs == LINE)
        in_curve = np.repeat(is_curve, self.counts)
        chords = controls[:, 3] - controls[:, 0]
        steps = np.repeat(np.hypot(chords[:, 0], chords[:, 1]), self.counts)
        sides = controls[is_curve, 1:] - controls[is_curve, :-1]
        dx, dy = sides[:, :, 0] @ _VELOCITY, sides[:, :, 1] @ _VELOCITY
        speed = np.sqrt(dx * dx + dy * dy)
        entering, middle, leaving = speed[:, :-1:2], speed[:, 1::2], speed[:, 2::2]
        steps[in_curve] = (entering + 4 * middle + leaving).reshape(-1) / (6 * _STEPS)
        # The speed at the start of each step, as a share of the sum of those at its two ends.
        self.pace = np.full(len(steps), 0.5)
        self.pace[in_curve] = ((entering + 1e-300) / (entering + leaving + 2e-300)).reshape(-1)
        self.distances = np.cumsum(np.concatenate([np.zeros(1), steps]))
        self.length = float(self.distances[-1])
        self.is_loop = bool(np.count_nonzero(verbs == MOVE) == 1 and verbs[-1] == CLOSE)
        self._table: tuple[Indices, Indices, Floats] | None = None

    def points_at(self, shares: Floats) -> Floats:
        t, (x0, y0, x1, y1, x2, y2, x3, y3) = self._polynomials_at(shares)
        x, y = x0 + t * (x1 + t * (x2 + t * x3)), y0 + t * (y1 + t * (y2 + t * y3))
        return np.stack([x, y], axis=1)

    def angles_at(self, shares: Floats) -> Floats:
        t, (_, _, x1, y1, x2, y2, x3, y3) = self._polynomials_at(shares)
        t = np.clip(t, _INSIDE, 1 - _INSIDE)
        angles: Floats = np.arctan2(y1 + t * (2 * y2 + 3 * t * y3), x1 + t * (2 * x2 + 3 * t * x3))
        return angles

    def locate(self, shares: Floats, *, arriving: bool = False) -> tuple[Indices, Floats]:
        """The row and parameter at each share in 0..1. The path must have a length.

        Where two segments meet, that is the later one, or with `arriving` the earlier.
        """
        (rows, places, _), distances = self._lookup(), self.distances
        along = shares * self.length
        step = np.searchsorted(distances, along, "left" if arriving else "right") - 1
        # Steps of no length at either end have no direction.
        first = np.searchsorted(distances, 0.0, "right") - 1
        step = np.clip(step, first, np.searchsorted(distances, self.length) - 1)
        before, pace, row = distances[step], self.pace[step], rows[step]
        share = np.clip((along - before) / (distances[step + 1] - before), 0.0, 1.0)
        within = share / (pace + np.sqrt(pace * pace + share * (1 - 2 * pace) + 1e-300))
        return row, (places[step] + np.where(share < 1, within, 1.0)) / self.counts[row]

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

    def _polynomials_at(self, shares: Floats) -> tuple[Floats, Floats]:
        if not len(self.counts):
            raise VivantError("This path is empty, so it has no points or angles along it.")
        held = np.clip(shares, 0.0, 1.0)
        if self.is_loop:
            held = np.where(held == shares, shares, shares - np.floor(shares))
        if self.length:
            rows, t = self.locate(held)
        else:
            rows, t = np.zeros(len(shares), dtype=np.int64), held
        return t, np.take(self._lookup()[2], rows, axis=1)

    def _lookup(self) -> tuple[Indices, Indices, Floats]:
        """Each step's row and its place in that row, and the (8, rows) coefficients."""
        if self._table is None:
            controls = self.cubics.controls
            # From the start point, so that a far-off curve keeps the digits of its direction.
            relative = (controls - controls[:, :1]).transpose(1, 2, 0).reshape(4, -1)
            coefficients = (POWERS @ relative).reshape(8, -1)
            coefficients[:2] = controls[:, 0].T
            self._table = *runs(self.counts), coefficients
        return self._table
