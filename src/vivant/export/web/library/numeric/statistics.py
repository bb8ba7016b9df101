"""The everyday part of `statistics`."""

import math
import statistics
from collections import Counter
from collections.abc import Iterable
from typing import Any

__all__ = [
    *("StatisticsError", "fmean", "geometric_mean", "mean", "median", "median_high", "median_low"),
    *("mode", "multimode", "pstdev", "pvariance", "quantiles", "stdev", "variance"),
]


class StatisticsError(ValueError):
    pass


def _listed(data: Iterable[Any], least: int = 1) -> list[Any]:
    if len(values := list(data)) < least:
        raise statistics.StatisticsError(f"this needs at least {least} values")
    return values


def _quotient(total: Any, count: int) -> Any:
    return total // count if isinstance(total, int) and total % count == 0 else total / count


def fmean(data: Iterable[float]) -> float:
    values = _listed(data)
    return math.fsum(values) / len(values)


def mean(data: Iterable[float]) -> Any:
    values = _listed(data)
    total = sum(values)
    return _quotient(total, len(values)) if isinstance(total, int) else fmean(values)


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


def _variance(data: Iterable[float], lost: int) -> Any:
    values = _listed(data, 1 + lost)
    total, n = sum(values), len(values)
    if isinstance(total, int):
        return _quotient(n * sum(x * x for x in values) - total * total, n * (n - lost))
    middle = fmean(values)
    return math.fsum((x - middle) ** 2 for x in values) / (n - lost)


def variance(data: Iterable[float]) -> Any:
    return _variance(data, 1)


def pvariance(data: Iterable[float]) -> Any:
    return _variance(data, 0)


def stdev(data: Iterable[float]) -> float:
    return math.sqrt(variance(data))


def pstdev(data: Iterable[float]) -> float:
    return math.sqrt(pvariance(data))
