"""The everyday part of `statistics`."""

import math
import statistics
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from vivant.export.web.library import js

__all__ = [
    *("StatisticsError", "fmean", "geometric_mean", "mean", "median", "median_high", "median_low"),
    *("mode", "multimode", "pstdev", "pvariance", "quantiles", "stdev", "variance"),
    *("NormalDist", "correlation", "covariance", "harmonic_mean", "linear_regression"),
]

# Each doubles the digits that are right.
_NEWTON_STEPS = 7


class StatisticsError(ValueError):
    pass


def _listed(data: Iterable[Any], least: int = 1) -> list[Any]:
    if len(values := list(data)) < least:
        raise statistics.StatisticsError(f"this needs at least {least} values")
    return values


def _quotient(total: Any, count: int) -> Any:
    return total // count if isinstance(total, int) and total % count == 0 else total / count


def _dot(x: Iterable[float], y: Iterable[float]) -> float:
    return math.fsum(a * b for a, b in zip(x, y, strict=True))


def fmean(data: Iterable[float], weights: Iterable[float] | None = None) -> float:
    values = _listed(data)
    if weights is not None:
        weights = list(weights)
        return _dot(values, weights) / math.fsum(weights)
    return math.fsum(values) / len(values)


def mean(data: Iterable[float]) -> Any:
    values = _listed(data)
    total = sum(values)
    if not isinstance(total, float):
        return _quotient(total, len(values))
    return type(total)(fmean(values))


def median(data: Iterable[float]) -> Any:
    values = sorted(_listed(data))
    half = len(values) // 2
    return values[half] if len(values) % 2 else (values[half - 1] + values[half]) / 2


def median_low(data: Iterable[float]) -> Any:
    values = sorted(_listed(data))
    return values[(len(values) - 1) // 2]


def median_high(data: Iterable[float]) -> Any:
    values = sorted(_listed(data))
    return values[len(values) // 2]


def geometric_mean(data: Iterable[float]) -> float:
    return math.exp(fmean(map(math.log, data)))


def harmonic_mean(data: Iterable[float]) -> Any:
    values = _listed(data)
    if min(values) < 0:
        raise statistics.StatisticsError("harmonic mean does not support negative values")
    if len(values) == 1 or 0 in values:
        return values[0] if len(values) == 1 else 0
    return len(values) / math.fsum(1 / x for x in values)


def multimode(data: Iterable[Any]) -> list[Any]:
    counts = Counter(data)
    most = max(counts.values(), default=0)
    return [value for value, count in counts.items() if count == most]


def mode(data: Iterable[Any]) -> Any:
    return multimode(_listed(data))[0]


def quantiles(data: Iterable[float], *, n: int = 4, method: str = "exclusive") -> list[float]:
    """The exclusive method has a gap before the least value, and one after the greatest."""
    values, outer = sorted(_listed(data, 2)), {"exclusive": 1, "inclusive": 0}[method]
    cuts = []
    for cut in range(1, n):
        place = cut * (len(values) - 1 + 2 * outer) - outer * n  # in nths of a gap
        below = min(max(place // n, 0), len(values) - 2)
        share = place - below * n
        cuts.append((values[below] * (n - share) + values[below + 1] * share) / n)
    return cuts


def _variance(data: Iterable[float], lost: int, middle: float | None) -> Any:
    values = _listed(data, 1 + lost)
    total, n = sum(values), len(values)
    if middle is None and isinstance(total, int):
        return _quotient(n * sum(x * x for x in values) - total * total, n * (n - lost))
    middle = fmean(values) if middle is None else middle
    squares = [(x - middle) ** 2 for x in values]
    return _quotient(
        sum(squares) if isinstance(total + middle, int) else math.fsum(squares), n - lost
    )


def variance(data: Iterable[float], xbar: float | None = None) -> Any:
    return _variance(data, 1, xbar)


def pvariance(data: Iterable[float], mu: float | None = None) -> Any:
    return _variance(data, 0, mu)


def stdev(data: Iterable[float], xbar: float | None = None) -> float:
    return math.sqrt(variance(data, xbar))


def pstdev(data: Iterable[float], mu: float | None = None) -> float:
    return math.sqrt(pvariance(data, mu))


def _scatter(x: Iterable[float], y: Iterable[float], must_vary: bool = False) -> float:
    """The sum of the products of their deviations."""
    a, b = _listed(x, 2), _listed(y, 2)
    if len(a) != len(b):
        raise statistics.StatisticsError("both inputs must have the same number of data points")
    a_mean, b_mean = fmean(a), fmean(b)
    total = _dot([each - a_mean for each in a], [each - b_mean for each in b])
    if must_vary and not total:
        raise statistics.StatisticsError("an input is constant")
    return total


def covariance(x: Any, y: Any, /) -> float:
    return _scatter(x, y) / (len(x) - 1)


def correlation(x: Any, y: Any, /) -> float:
    return _scatter(x, y) / math.sqrt(_scatter(x, x, True) * _scatter(y, y, True))


class LinearRegression(NamedTuple):
    slope: float
    intercept: float


def linear_regression(x: Any, y: Any, /, *, proportional: bool = False) -> LinearRegression:
    if proportional:
        return LinearRegression(_dot(x, y) / _dot(x, x), 0.0)
    slope = _scatter(x, y) / _scatter(x, x, True)
    return LinearRegression(slope, fmean(y) - slope * fmean(x))


class NormalDist:
    def __init__(self, mu: float = 0.0, sigma: float = 1.0) -> None:
        if sigma < 0:
            raise statistics.StatisticsError("sigma must be non-negative")
        self.mean = self.median = self.mode = float(mu)
        self.stdev, self.variance = float(sigma), float(sigma * sigma)

    @classmethod
    def from_samples(cls, data: Iterable[float]) -> "NormalDist":
        values = list(data)
        return cls(mean(values), stdev(values))

    def zscore(self, x: float) -> float:
        if not self.stdev:
            raise statistics.StatisticsError("this is not defined when sigma is zero")
        return (x - self.mean) / self.stdev

    def pdf(self, x: float) -> float:
        return math.exp(-(self.zscore(x) ** 2) / 2) / math.sqrt(math.tau * self.variance)

    def cdf(self, x: float) -> float:
        return math.erfc(-self.zscore(x) / math.sqrt(2)) / 2

    def inv_cdf(self, p: float) -> float:
        """Newton's method on the logarithm of the tail, which is concave, so it cannot miss."""
        if not 0 < p < 1:
            raise statistics.StatisticsError("p must be in the range 0.0 < p < 1.0")
        target = math.log(2 * min(p, 1 - p))
        z = math.sqrt(-target)
        for _ in range(_NEWTON_STEPS):
            tail = math.erfc(z)
            z += (math.log(tail) - target) * tail * math.exp(z * z) * math.sqrt(math.pi) / 2
        return self.mean + self.stdev * math.copysign(z * math.sqrt(2), p - 0.5)

    def quantiles(self, n: int = 4) -> list[float]:
        return [self.inv_cdf(cut / n) for cut in range(1, n)]

    def __add__(self, other: Any) -> "NormalDist":
        other = other if isinstance(other, NormalDist) else NormalDist(other, 0)
        return NormalDist(self.mean + other.mean, math.hypot(self.stdev, other.stdev))

    def __sub__(self, other: Any) -> Any:
        return self + other * -1

    def __mul__(self, factor: float) -> "NormalDist":
        return NormalDist(self.mean * factor, self.stdev * abs(factor))

    __radd__, __rmul__ = __add__, __mul__

    def __eq__(self, other: object) -> bool:
        is_normal = isinstance(other, NormalDist)
        return is_normal and repr(self) == repr(other)

    def __repr__(self) -> str:
        return f"NormalDist(mu={self.mean!r}, sigma={self.stdev!r})"

    def __getattr__(self, name: str) -> Any:
        return js.gap(f"NormalDist.{name}")


@js.freezes(statistics.NormalDist)
def _freeze(normal: statistics.NormalDist) -> tuple[object, tuple[object, ...]]:
    return NormalDist, (normal.mean, normal.stdev)
