"""`numpy.emath`: a result is complex where a real one would be NaN."""

from typing import Any

import numpy as np

__all__ = ["log", "power", "sqrt"]


def _widened(x: Any) -> Any:
    x = np.asarray(x)
    return x + 0j if x.dtype.kind != "c" and (x < 0).any() else x


def sqrt(x: Any) -> Any:
    return np.sqrt(_widened(x))


def log(x: Any) -> Any:
    return np.log(_widened(x))


def power(x: Any, p: Any) -> Any:
    return np.power(_widened(x), np.multiply(p, 1.0) if np.any(np.less(p, 0)) else p)
