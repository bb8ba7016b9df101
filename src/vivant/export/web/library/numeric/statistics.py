"""The everyday part of `statistics`."""

import math
import statistics
from collections.abc import Iterable
from typing import Any

__all__ = ["StatisticsError", "fmean", "mean", "median", "pstdev", "pvariance", "stdev", "variance"]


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
