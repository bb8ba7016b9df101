"""`numpy.polynomial.Polynomial`, whose coefficients run from the lowest power up."""

from typing import Any

import numpy as np

from vivant.export.web.library import js

__all__ = ["Polynomial"]


class Polynomial:
    """Its variable is `x`, once that is mapped from `domain` to `window`."""

    def __init__(self, coef: Any, domain: Any = None, window: Any = None) -> None:
        self.coef = np.atleast_1d(coef) * 1.0
        self.domain = np.array((-1, 1) if domain is None else domain, float)
        self.window = np.array((-1, 1) if window is None else window, float)

    @classmethod
    def fit(cls, x: Any, y: Any, deg: int) -> "Polynomial":
        fitted = cls(0, (np.min(x), np.max(x)))
        fitted.coef = np.polyfit(fitted._mapped(x), y, deg)[::-1]
        return fitted

    def mapparms(self) -> tuple[Any, Any]:
        (low, high), (start, end) = self.domain, self.window
        return (high * start - low * end) / (high - low), (end - start) / (high - low)

    def _mapped(self, x: Any) -> Any:
        offset, scale = self.mapparms()
        return offset + scale * np.asarray(x)

    def __call__(self, arg: Any) -> Any:
        return np.polyval(self.coef[::-1], self._mapped(arg))

    def degree(self) -> int:
        return len(self.coef) - 1

    def deriv(self, m: int = 1) -> "Polynomial":
        coef = np.polyder(self.coef[::-1], m)[::-1] * self.mapparms()[1] ** m
        return Polynomial(coef if len(coef) else 0, self.domain, self.window)

    def linspace(self, n: int = 100, domain: Any = None) -> tuple[Any, Any]:
        low, high = self.domain if domain is None else domain
        x = np.linspace(low, high, n)
        return x, self(x)


@js.freezes(np.polynomial.Polynomial)
def _freeze(given: Any) -> tuple[object, tuple[object, ...]]:
    return Polynomial, (given.coef, given.domain, given.window)
