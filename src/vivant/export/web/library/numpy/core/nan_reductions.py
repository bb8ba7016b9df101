"""Reductions that skip NaN."""

from typing import Any

import numpy as np

from vivant.export.web.library import js


def nansum(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return np.sum(a, axis, keepdims=keepdims, where=~np.isnan(a))


def nanprod(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return np.prod(a, axis, keepdims=keepdims, where=~np.isnan(a))


def nancumsum(a: Any, axis: int | None = None) -> Any:
    return np.where(np.isnan(a), 0, a).cumsum(axis)


def nancumprod(a: Any, axis: int | None = None) -> Any:
    return np.where(np.isnan(a), 1, a).cumprod(axis)


def nanmean(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return np.mean(a, axis, keepdims=keepdims, where=~np.isnan(a))


def nanvar(a: Any, axis: Any = None, *, ddof: float = 0, keepdims: bool = False) -> Any:
    return np.var(a, axis, ddof=ddof, keepdims=keepdims, where=~np.isnan(a))


def nanstd(a: Any, axis: Any = None, *, ddof: float = 0, keepdims: bool = False) -> Any:
    return np.sqrt(nanvar(a, axis, ddof=ddof, keepdims=keepdims))


def nanmax(a: Any, axis: Any = None, *, keepdims: bool = False, initial: Any = None) -> Any:
    return js.reduceArray(js.FMAX, a, axis, None, keepdims, initial)


def nanmin(a: Any, axis: Any = None, *, keepdims: bool = False, initial: Any = None) -> Any:
    return js.reduceArray(js.FMIN, a, axis, None, keepdims, initial)


def nanargmax(a: Any, axis: int | None = None) -> Any:
    return np.argmax(np.where(np.isnan(a), -np.inf, a), axis)


def nanargmin(a: Any, axis: int | None = None) -> Any:
    return np.argmin(np.where(np.isnan(a), np.inf, a), axis)


def _row_by_row(reduce: Any, given: Any, axis: Any, keepdims: bool) -> Any:
    """Rows have different lengths without their NaNs. The axes of each result come first."""
    a = np.asarray(given)
    axes = js.toAxes(axis, a.ndim)
    kept = [1 if n in axes else size for n, size in enumerate(a.shape) if keepdims or n not in axes]
    rows = np.moveaxis(a, axes, range(-len(axes), 0)).reshape(int(np.prod(kept)), -1)
    found = np.stack([reduce(row if np.isnan(row).all() else row[row == row]) for row in rows], -1)
    return found.reshape(*found.shape[:-1], *kept)[()] if kept else found[..., 0][()]


def nanmedian(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return _row_by_row(np.median, a, axis, keepdims)


def nanquantile(
    a: Any, q: Any, axis: Any = None, *, method: Any = "linear", keepdims: bool = False
) -> Any:
    return _row_by_row(lambda row: np.quantile(row, q, method=method), a, axis, keepdims)


def nanpercentile(
    a: Any, q: Any, axis: Any = None, *, method: Any = "linear", keepdims: bool = False
) -> Any:
    return _row_by_row(lambda row: np.percentile(row, q, method=method), a, axis, keepdims)
