"""`scipy.special`: the functions of a first course, of real numbers."""

import math
from typing import Any

import numpy as np

from vivant.export.web.library import js

__all__ = [
    "comb",
    "erf",
    "erfc",
    "expit",
    "factorial",
    "gamma",
    "gammaln",
    "j0",
    "j1",
    "jv",
    "softmax",
]


def _each(function: Any, *arguments: Any) -> Any:
    return np.vectorize(function, [float])(*arguments)[()]


def erf(x: Any) -> Any:
    return _each(math.erf, x)


def erfc(x: Any) -> Any:
    return _each(math.erfc, x)


def _gamma(x: float) -> float:
    if x == 0 or x > 171.62:
        return math.copysign(math.inf, x)
    return math.nan if x < 0 and x % 1 == 0 else math.gamma(x)


def gamma(x: Any) -> Any:
    return _each(_gamma, x)


def gammaln(x: Any) -> Any:
    return _each(lambda x: math.inf if x <= 0 and x % 1 == 0 else math.lgamma(x), x)


def factorial(n: Any, exact: bool = False) -> Any:
    return math.factorial(n) if exact else _each(lambda n: 0 if n < 0 else _gamma(n + 1), n)


def _whole(x: Any) -> int:
    return int(x) if x % 1 == 0 else int(js.gap("this function of SciPy's at a fraction"))


def comb(N: Any, k: Any, *, exact: bool = False) -> Any:
    def count(n: Any, k: Any) -> int:
        return math.comb(_whole(n), _whole(k)) if 0 <= k <= n else 0

    return count(N, k) if exact else _each(count, N, k)


def expit(x: Any) -> Any:
    return 1 / (1 + np.exp(np.negative(x)))


def softmax(x: Any, axis: Any = None) -> Any:
    weights = np.exp(x - np.max(x, axis, keepdims=True))
    return weights / weights.sum(axis, keepdims=True)


def jv(v: Any, z: Any) -> Any:
    """Bessel's integral. It is periodic, so the midpoint rule is exact once it resolves it."""
    order, x = _each(_whole, v), np.asarray(z, float)
    reach = float(np.max(abs(order) + abs(x), initial=0))
    count = int(reach / 2 + 6 * reach ** (1 / 3)) + 8
    angles = [(n + 0.5) * math.pi / count for n in range(count)]
    return sum(np.cos(order * angle - x * math.sin(angle)) for angle in angles) / count


def j0(x: Any) -> Any:
    return jv(0, x)


def j1(x: Any) -> Any:
    return jv(1, x)
