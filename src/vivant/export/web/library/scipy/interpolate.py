"""`scipy.interpolate`: cubic splines, and any piecewise polynomial that was made while loading."""

import importlib
from typing import Any

import numpy as np

from vivant.export.web.compiler.errors import Unsupported
from vivant.export.web.library import js

__all__ = ["CubicSpline", "PPoly"]


class PPoly:
    """`c` has the powers of each piece, from the highest down, about its start in `x`."""

    def __init__(self, c: Any, x: Any, extrapolate: Any = True) -> None:
        self.c, self.x, self.extrapolate = np.asarray(c) * 1.0, np.asarray(x, float), extrapolate

    def derivative(self, nu: int = 1) -> "PPoly":
        c = self.c
        for _ in range(nu):
            c = (c[:-1].T * np.arange(len(c) - 1, 0, -1)).T if len(c) > 1 else c * 0
        return PPoly(c, self.x, self.extrapolate)

    def __call__(self, x: Any, nu: int = 0) -> Any:
        x, low, high = np.asarray(x, float), self.x[0], self.x[-1]
        if self.extrapolate == "periodic":
            x = low + (x - low) % (high - low)
        elif not self.extrapolate:
            x = np.where((x < low) | (x > high), np.nan, x)
        piece = np.searchsorted(self.x[1:-1], x, "right")
        along = np.reshape(x - self.x[piece], x.shape + (1,) * (self.c.ndim - 2))
        total = 0 * along
        for power in self.derivative(nu).c:
            total = total * along + power[piece]
        return np.asarray(total)


class CubicSpline(PPoly):
    def __init__(
        self, x: Any, y: Any, axis: int = 0, bc_type: Any = "not-a-knot", extrapolate: Any = None
    ) -> None:
        if axis or len(x) < 4 or bc_type not in ("clamped", "natural", "not-a-knot", "periodic"):
            raise js.unsupported(
                "a CubicSpline along this axis, of so few points or with these ends"
            )
        y, gaps = np.asarray(y) * 1.0, np.diff(np.asarray(x, float))
        chords = (np.diff(y, axis=0).T / gaps).T
        slopes = np.tensordot(_slopes_from_chords(gaps, bc_type), chords, 1)
        bend = ((slopes[:-1] + slopes[1:] - 2 * chords).T / gaps).T
        c = [(bend.T / gaps).T, ((chords - slopes[:-1]).T / gaps).T - bend, slopes[:-1], y[:-1]]
        usual = "periodic" if bc_type == "periodic" else True
        super().__init__(c, x, usual if extrapolate is None else extrapolate)


def _slopes_from_chords(gaps: Any, ends: str) -> Any:
    """The matrix that gives the slope at each knot. Its rows are conditions on derivatives."""
    count = len(gaps)
    slope, chord = np.eye(count + 1, 2 * count + 1), np.eye(count, 2 * count + 1, count + 1)
    # Half the second derivative at each end of a piece, and a sixth of the third.
    first = (3 * chord - 2 * slope[:-1] - slope[1:]) / gaps[:, None]
    last = (slope[:-1] + 2 * slope[1:] - 3 * chord) / gaps[:, None]
    third = (last - first) / (3 * gaps[:, None])
    at_ends = {
        "clamped": [slope[0], slope[-1]],
        "natural": [first[0], last[-1]],
        "not-a-knot": [third[0] - third[1], third[-1] - third[-2]],
        "periodic": [slope[0] - slope[-1], first[0] - last[-1]],
    }
    rows = np.vstack([last[:-1] - first[1:], *at_ends[ends]])
    return np.linalg.solve(rows[:, : count + 1], -rows[:, count + 1 :])


@js.freezes(importlib.import_module("scipy.interpolate").PPoly)
def _freeze(given: Any) -> tuple[object, tuple[object, ...]]:
    if given.axis:
        raise Unsupported("a spline along an axis other than the first")
    return PPoly, (given.c.copy(), given.x.copy(), given.extrapolate)
