"""Ripples on a surface seen from above: the wave equation, on a grid that fills the box."""

import math

import numpy as np

import vivant as v

_CELLS = 20_000
# Cells a second, which must stay under 0.7 a step.
_SPEED = 18.0
# Radians a second at which a dent rings. It turns one push into a train of rings.
_RINGING = 7.5
_FADE_TIME = 1.4
# A push is a Gaussian on these cells, each way.
_STAMP, _STAMP_SIGMA = np.arange(-2, 4), 1.05


class Ripples:
    """Keep it in a simulation's state, and `step` it. `heights` is (rows, columns)."""

    def __init__(self, box: v.Box) -> None:
        self._reset(box)

    def _reset(self, box: v.Box) -> None:
        self.box, cell = box, math.sqrt(box.width * box.height / _CELLS)
        shape = [max(round(side / cell), 8) for side in (box.height, box.width)]
        self.heights: v.Floats = np.zeros(shape)
        self._speeds: v.Floats = np.zeros(shape)

    def push(self, at: v.Floats, strength: float | v.Floats) -> None:
        """Press on the surface at (n, 2) places. A strength of 1 makes rings about 1 high."""
        rows, columns = self.heights.shape
        cells = np.reshape(at, (-1, 2)) / self.box * (columns, rows) - 0.5
        is_inside = ((cells >= 3) & (cells < (columns - 4, rows - 4))).all(axis=1)
        cells, strength = cells[is_inside], np.broadcast_to(strength, len(cells))[is_inside]
        near = np.floor(cells).astype(np.intp)[..., None] + _STAMP
        weights = np.exp(-0.5 * ((near - cells[..., None]) / _STAMP_SIGMA) ** 2)
        dents = weights[:, 1, :, None] * weights[:, 0, None] * (-95 * strength)[:, None, None]
        np.add.at(self._speeds, (near[:, 1, :, None], near[:, 0, None]), dents)

    def step(self, tick: v.Tick) -> None:
        """A box of another size starts calm."""
        if tick.box != self.box:
            self._reset(tick.box)
        parts = math.ceil(_SPEED * tick.dt / 0.6)
        dt = tick.dt / parts
        # As one row, a cell's neighbours lie at fixed distances. The rim is kept level.
        heights, speeds, row = self.heights.ravel(), self._speeds.ravel(), self.heights.shape[1]
        for _ in range(parts):
            pull = heights[: -2 * row] + heights[2 * row :]
            pull += heights[row - 1 : -row - 1]
            pull += heights[row + 1 : 1 - row]
            pull -= (4 + (_RINGING / _SPEED) ** 2) * heights[row:-row]
            speeds[row:-row] += _SPEED**2 * dt * pull
            speeds *= math.exp(-2 * dt / _FADE_TIME)
            self._speeds[:, :: row - 1] = 0
            heights += dt * speeds

    def ahead(self, seconds: float) -> v.Floats:
        """The heights a moment after the last step: pass `f.since_step`."""
        return self.heights + seconds * self._speeds if seconds else self.heights
