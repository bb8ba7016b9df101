"""Affine maps of the plane."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from vivant.errors import VivantError
from vivant.geometry.angle import Turn, require_turn
from vivant.geometry.arrays import Floats, PointLike, as_number, as_point

# Twice as fast as a named tuple's own constructor.
_new = tuple.__new__
ORIGIN = 0, 0


class Transform(NamedTuple):
    """Takes (x, y) to (a x + c y + e, b x + d y + f), as SVG's `matrix` does."""

    a: float = 1.0
    b: float = 0.0
    c: float = 0.0
    d: float = 1.0
    e: float = 0.0
    f: float = 0.0

    @staticmethod
    def move(dx: float, dy: float) -> Transform:
        return _new(Transform, (1.0, 0.0, 0.0, 1.0, as_number("dx", dx), as_number("dy", dy)))

    @staticmethod
    def scale(kx: float, ky: float | None = None, *, about: PointLike = (0, 0)) -> Transform:
        """A negative factor mirrors."""
        kx = as_number("scale", kx)
        ky = kx if ky is None else as_number("scale", ky)
        x, y = as_point("about", about)
        return _new(Transform, (kx, 0.0, 0.0, ky, x - kx * x, y - ky * y))

    @staticmethod
    def rotate(turn: Turn, about: PointLike = ORIGIN) -> Transform:
        """Clockwise on screen."""
        angle = (turn if type(turn) is Turn else require_turn(turn)).rad
        cos, sin = math.cos(angle), math.sin(angle)
        if about is ORIGIN:
            return _new(Transform, (cos, sin, -sin, cos, 0.0, 0.0))
        x, y = as_point("about", about)
        return _new(Transform, (cos, sin, -sin, cos, x - cos * x + sin * y, y - sin * x - cos * y))

    def __matmul__(self, first: Transform) -> Transform:
        """`second @ first` applies `first`, then `second`."""
        a, b, c, d, e, f = self
        p, q, r, s, x, y = first
        x, y = a * x + c * y + e, b * x + d * y + f
        return _new(Transform, (a * p + c * q, b * p + d * q, a * r + c * s, b * r + d * s, x, y))

    def apply(self, points: ArrayLike) -> Floats:
        """Map one point, or an array whose last axis is (x, y)."""
        xy = np.asarray(points, dtype=np.float64)
        x, y = xy[..., 0], xy[..., 1]
        a, b, c, d, e, f = self
        return np.stack([a * x + c * y + e, b * x + d * y + f], axis=-1)

    @property
    def determinant(self) -> float:
        """The factor on areas: negative where it mirrors, 0 where it flattens."""
        return self.a * self.d - self.b * self.c

    @property
    def stretch(self) -> float:
        """The largest factor on any length."""
        a, b, c, d, _, _ = self
        return (math.hypot(a + d, b - c) + math.hypot(a - d, b + c)) / 2

    def inverse(self) -> Transform:
        a, b, c, d, e, f = self
        det = self.determinant
        if det == 0:
            raise VivantError("A transform that flattens the plane has no inverse.")
        return Transform(
            d / det, -b / det, -c / det, a / det, (c * f - d * e) / det, (b * e - a * f) / det
        )


IDENTITY = Transform()
