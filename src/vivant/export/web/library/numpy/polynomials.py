"""Polynomials, as coefficients from the highest power down."""

from typing import Any

import numpy as np


def polyval(p: Any, x: Any) -> Any:
    x = np.asarray(x)
    total = np.zeros_like(x)
    for coefficient in np.asarray(p):
        total = total * x + coefficient
    return total


def polyder(p: Any, m: int = 1) -> Any:
    if isinstance(p, poly1d):
        return p.deriv(m)
    p = np.asarray(p)
    for _ in range(m):
        p = p[:-1] * np.arange(len(p) - 1, 0, -1)
    return p


def polyfit(x: Any, y: Any, deg: int) -> Any:
    powers = np.vander(np.asarray(x, float), deg + 1)
    scale = np.sqrt((powers * powers).sum(0))
    return ((np.linalg.pinv(powers / scale) @ np.asarray(y)).T / scale).T


class poly1d:
    def __init__(self, c_or_r: Any) -> None:
        given = np.atleast_1d(c_or_r)
        self.coeffs: Any = np.trim_zeros(given, "f") if given.any() else np.zeros(1, given.dtype)
        self.c = self.coef = self.coefficients = self.coeffs
        self.order = len(self.coeffs) - 1

    def __array__(self) -> Any:
        return self.coeffs

    def __call__(self, val: Any) -> Any:
        return polyval(self.coeffs, val)

    def deriv(self, m: int = 1) -> "poly1d":
        return poly1d(polyder(self.coeffs, m))
