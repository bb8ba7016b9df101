"""The inside of a path, found by where horizontal lines cross its outline."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from vivant.errors import VivantError
from vivant.geometry.arrays import Floats
from vivant.geometry.paths.cubics import Cubics, Indices, chords, evaluate, runs

# How far a chord may stray from its curve, as a share of the path's size.
_TOLERANCE = 1e-5
# Crossings held at once, which bounds the memory for many points in a tangled path.
_CHUNK = 1 << 20
_GOLDEN = (math.sqrt(5) - 1) / 2
_FEWEST_ROWS, _MOST_ROWS = 512, 1 << 20
# As a share of the spacing. It hides the lattice, and keeps neighbours apart.
_JITTER = 0.2


class Region:
    """The area that closed contours fill, as straight edges."""

    def __init__(self, cubics: Cubics, even_odd: bool) -> None:
        rows, *ends = chords(cubics.controls, _TOLERANCE * cubics.longer_side() or 1.0)
        start, end = (evaluate(cubics.controls[rows], t) for t in ends)
        slopes = start[:, 1] != end[:, 1]
        self.x0, self.y0 = start[slopes].T
        self.x1, self.y1 = end[slopes].T
        self.even_odd = even_odd
        # Between a line and its own way back, a stretch this wide is only rounding error.
        self.rounding = 1e-12 * float(np.abs(self.x0).max()) if len(self.x0) else 0.0

    def signed_area(self) -> float:
        """Of one contour: positive if it runs clockwise on screen."""
        return float(((self.x0 + self.x1) * (self.y1 - self.y0)).sum()) / 2

    def holds(self, points: Floats) -> NDArray[np.bool_]:
        order = np.argsort(points[:, 1], kind="stable")
        x, winding = points[order, 0], np.zeros(len(points))
        for row, crossing, sign in self._crossings(points[order, 1]):
            winding += np.bincount(row, sign * (crossing <= x[row]), len(points))
        inside = np.zeros(len(points), dtype=np.bool_)
        inside[order] = self._is_filled(winding)
        return inside

    def spread(self, count: int, rng: np.random.Generator) -> Floats:
        """Points of a golden-ratio lattice, which stays even however far it is stretched."""
        rows = _FEWEST_ROWS + 16 * math.ceil(math.sqrt(count))
        row, y, left, right, pitch = self._spans(rows, rng.random())
        # Small parts that lie far apart need finer rows.
        while len(row) < rows // 4 and rows < _MOST_ROWS:
            rows *= 4
            row, y, left, right, pitch = self._spans(rows, rng.random())
        if not len(row):
            raise VivantError("This path encloses no area, so nothing can be scattered in it.")
        total, wanted = float((right - left).sum()), float(count)
        shift = row * _GOLDEN + rng.random()
        while True:
            period = total / wanted
            first = np.ceil(left / period - shift)
            counts = (np.ceil(right / period - shift) - first).astype(np.int64)
            if counts.sum() >= count:
                break
            wanted += max((count - int(counts.sum())) / 2, 0.25)
        span, place = runs(counts)
        points = np.stack([(first[span] + place + shift[span]) * period, y[span]], axis=1)
        points = points[np.argsort(rng.random(len(points)), kind="stable")[:count]]
        moved = points + (2 * rng.random((count, 2)) - 1) * _JITTER * math.sqrt(period * pitch)
        return np.where(self.holds(moved)[:, None], moved, points)

    def _spans(self, rows: int, offset: float) -> tuple[Indices, Floats, Floats, Floats, float]:
        """The row, y, left and right of each filled stretch of even rows, and the rows' pitch."""
        top, bottom = (self.y0.min(), self.y0.max()) if len(self.y0) else (0.0, 0.0)
        pitch = float(bottom - top) / rows
        levels = top + (np.arange(rows) + offset) * pitch
        row, x, sign = map(np.concatenate, zip(*self._crossings(levels), strict=True))
        order = np.lexsort((x, row))
        row, x = row[order], x[order]
        # The signs of each row add up to 0, so one running sum serves them all.
        is_filled = self._is_filled(np.cumsum(sign[order]))[:-1]
        starts = np.flatnonzero(is_filled & (x[1:] - x[:-1] > self.rounding))
        return row[starts], levels[row[starts]], x[starts], x[starts + 1], pitch

    def _crossings(self, levels: Floats) -> Iterator[tuple[Indices, Floats, Floats]]:
        """For rising values of y: which one each crossing is of, its x, and which way it runs."""
        first = np.searchsorted(levels, np.minimum(self.y0, self.y1))
        counts = np.searchsorted(levels, np.maximum(self.y0, self.y1)) - first
        totals = np.cumsum(counts)
        cuts = np.searchsorted(totals, np.arange(_CHUNK, int(counts.sum()), _CHUNK)).tolist()
        for start, stop in zip([0, *cuts], [*cuts, len(counts)], strict=True):
            edge, place = runs(counts[start:stop])
            edge = edge + start
            row, x0, y0 = first[edge] + place, self.x0[edge], self.y0[edge]
            rise = self.y1[edge] - y0
            yield row, x0 + (levels[row] - y0) / rise * (self.x1[edge] - x0), np.sign(rise)

    def _is_filled(self, winding: Floats) -> NDArray[np.bool_]:
        filled: NDArray[np.bool_] = (winding % 2 if self.even_odd else winding) != 0
        return filled
