"""Trails: the last few places of many movers, drawn as discs."""

from collections.abc import Callable

import numpy as np

import vivant as v


class Trails:
    """Keep it in a simulation's state, and `record` the movers' places once a step.

    `points` is (n, length, 2), oldest first. A move longer than `jump` is a leap, as when a mover
    wraps round the edge, and nothing slides across it.
    """

    def __init__(self, at: v.Floats, length: int, *, jump: float = 100.0) -> None:
        places = np.asarray(at, dtype=np.float64)
        if places.ndim != 2 or places.shape[1] != 2 or length < 2:
            raise v.VivantError("Trails need places of shape (n, 2), and a length of 2 or more.")
        self.points: v.Floats = np.repeat(places[:, None], length, axis=1)
        self._moves = np.zeros_like(self.points)
        self._jump = jump

    @property
    def heads(self) -> v.Floats:
        """The newest place of each."""
        return self.points[:, -1]

    def record(self, at: v.Floats) -> None:
        """Add the newest places, and forget the oldest."""
        if np.shape(at) != self.heads.shape:
            raise v.VivantError(f"These trails take shape {self.heads.shape}, not {np.shape(at)}.")
        move = at - self.heads
        move[np.abs(move).max(axis=1) > self._jump] = 0
        self.points = np.concatenate([self.points[:, 1:], np.asarray(at)[:, None]], axis=1)
        # Each point's way on to the next. The head is taken to carry on as it came.
        self._moves = np.concatenate([self._moves[:, 1:-1], move[:, None], move[:, None]], axis=1)

    def unbroken(self, ahead: float = 0.0) -> v.Floats:
        """`points`, with each trail running back from its head as if it had never leapt."""
        way = np.cumsum(self._moves, axis=1) - self._moves
        return way + (self.heads - way[:, -1])[:, None] + self._moves * ahead

    def picture(
        self,
        color: v.ColorLike = "#50649614",
        *,
        width: float | v.Floats | None = None,
        ahead: float = 0.0,
        warp: Callable[[v.Floats], v.Floats] | None = None,
    ) -> v.Picture:
        """One crowd of discs, whose diameters grow from 0 at the tail to `width` at the head.

        `width` is one number or n, and is one less than the length by default. A trail of width 0
        is left out. `color` is one colour or (n, 4). `ahead` carries every disc on by that share
        of a step: pass `f.since_step` times the scene's rate. `warp` moves the (m, 2) centres.
        """
        count, length, _ = self.points.shape
        widths = np.broadcast_to(length - 1.0 if width is None else width, count)
        shown = np.flatnonzero(widths > 0)
        at = (self.points + self._moves * ahead if ahead else self.points)[shown].reshape(-1, 2)
        rank = np.arange(length, dtype=np.int64)
        radii = widths[shown, None] * (rank / (2 * (length - 1)))
        if np.ndim(color) == 2:
            color = np.repeat(np.asarray(color)[shown], length, axis=0)
        keys = shown[:, None] * length + rank
        return v.circles(warp(at) if warp else at, radii.reshape(-1), color, keys.reshape(-1))
