"""Reductions along axes."""

from typing import Any

import numpy as np

from vivant.export.web.library import js
from vivant.export.web.library.numpy.core.ufuncs import reduced, stored


def sum(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    return reduced(js.ADD, a, axis, dtype, out, keepdims, initial, where)


def prod(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    return reduced(js.MULTIPLY, a, axis, dtype, out, keepdims, initial, where)


def max(
    a: Any,
    axis: Any = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    return reduced(js.MAXIMUM, a, axis, None, out, keepdims, initial, where)


def min(
    a: Any,
    axis: Any = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    return reduced(js.MINIMUM, a, axis, None, out, keepdims, initial, where)


amax, amin = max, min


def any(
    a: Any, axis: Any = None, out: Any = None, keepdims: bool = False, *, where: Any = True
) -> Any:
    return reduced(js.LOGICAL_OR, a, axis, None, out, keepdims, None, where)


def all(
    a: Any, axis: Any = None, out: Any = None, keepdims: bool = False, *, where: Any = True
) -> Any:
    return reduced(js.LOGICAL_AND, a, axis, None, out, keepdims, None, where)


def ptp(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return max(a, axis, None, keepdims) - min(a, axis, None, keepdims)


def argmax(a: Any, axis: int | None = None, *, keepdims: bool = False) -> Any:
    return _extreme_index(a, axis, keepdims, 1)


def argmin(a: Any, axis: int | None = None, *, keepdims: bool = False) -> Any:
    return _extreme_index(a, axis, keepdims, -1)


def _extreme_index(a: Any, axis: Any, keepdims: bool, sign: int) -> Any:
    a = np.asarray(a)
    found = js.extremeIndices(js.ravelArray(a) if axis is None else js.withAxisLast(a, axis), sign)
    if keepdims:
        return (
            found.reshape((1,) * a.ndim) if axis is None else js.withNewAxis(found, axis % a.ndim)
        )
    return found if found.ndim else found[()]


def cumsum(a: Any, axis: int | None = None, dtype: Any = None, out: Any = None) -> Any:
    a = js.ravelArray(a) if axis is None else np.asarray(a)
    return stored(out, js.accumulateArray(js.ADD, a, axis or 0, dtype))


def cumprod(a: Any, axis: int | None = None, dtype: Any = None, out: Any = None) -> Any:
    a = js.ravelArray(a) if axis is None else np.asarray(a)
    return stored(out, js.accumulateArray(js.MULTIPLY, a, axis or 0, dtype))


def cumulative_sum(
    x: Any, *, axis: int | None = None, dtype: Any = None, include_initial: bool = False
) -> Any:
    totals = cumsum(x, axis, dtype)
    return np.insert(totals, 0, 0, axis) if include_initial else totals


def _count(a: Any, axis: Any, keepdims: bool, where: Any) -> Any:
    if where is not True:
        return sum(np.broadcast_to(where, a.shape), axis, None, None, keepdims)
    count = 1
    for each in js.toAxes(axis, a.ndim):
        count *= a.shape[each]
    return count


def mean(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Any:
    a = np.asarray(a)
    dtype = dtype or (float if a.dtype.kind in "biu" else a.dtype)
    total = sum(a, axis, np.float32 if dtype == np.float16 else dtype, None, keepdims, None, where)
    return stored(out, (total / _count(a, axis, keepdims, where)).astype(dtype, copy=False))


def var(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Any:
    off = np.subtract(a, mean(a, axis, dtype, None, True, where=where))
    squares = off.real * off.real + off.imag * off.imag if off.dtype.kind == "c" else off * off
    total = sum(squares, axis, dtype, None, keepdims, None, where)
    freedom = np.maximum(_count(off, axis, keepdims, where) - ddof, 0)
    return stored(out, (total / freedom).astype(total.dtype))


def std(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Any:
    return stored(out, np.sqrt(var(a, axis, dtype, None, ddof, keepdims, where=where)))


def average(a: Any, axis: Any = None, weights: Any = None, *, keepdims: bool = False) -> Any:
    if weights is None:
        return mean(a, axis, keepdims=keepdims)
    a, weights = np.asarray(a), np.asarray(weights)
    if weights.shape != a.shape:
        weights = weights.reshape((-1,) + (1,) * (a.ndim - 1 - js.toAxis(axis, a.ndim)))
    dtype = np.result_type(a, weights, np.float64 if a.dtype.kind in "biu" else a)
    scale = sum(weights, axis if weights.ndim == a.ndim else 0, dtype, None, keepdims)
    if any(scale == 0):
        raise ZeroDivisionError("Weights sum to zero, can't be normalized")
    return sum(np.multiply(a, weights, dtype=dtype), axis, None, None, keepdims) / scale


def _sorted_rows(a: Any, axis: Any, keepdims: bool) -> Any:
    """The elements that are reduced together, in order along the first axis."""
    a = np.asarray(a)
    axes = js.toAxes(axis, a.ndim)
    kept = [1 if n in axes else size for n, size in enumerate(a.shape) if keepdims or n not in axes]
    rows = np.sort(np.moveaxis(a, axes, range(len(axes))).reshape(-1, *kept), 0)
    return np.where(np.isnan(rows[-1]), rows[-1], rows) if len(rows) else rows


def median(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    rows = _sorted_rows(a, axis, keepdims)
    return mean(rows[(len(rows) - 1) // 2 : len(rows) // 2 + 1], 0)


def quantile(
    a: Any, q: Any, axis: Any = None, *, method: str = "linear", keepdims: bool = False
) -> Any:
    rows = _sorted_rows(a, axis, keepdims)
    place = np.multiply(len(rows) - 1, q)
    if method == "midpoint":
        place, method = (np.floor(place) + np.ceil(place)) / 2, "linear"
    if method != "linear" or place.dtype.kind != "f":
        rounding = {"lower": np.floor, "higher": np.ceil, "nearest": np.rint, "linear": np.rint}
        if method not in rounding:
            raise js.unsupported(f"quantiles by the method {method!r}")
        return rows[rounding[method](place).astype(int)]
    below = np.floor(place).astype(int)
    low, high = rows[below], rows[np.minimum(below + 1, len(rows) - 1)]
    share: Any = (place - below).reshape(place.shape + (1,) * (rows.ndim - 1))
    if type(q) in (int, float):
        share = share.item()
    return np.where(share >= 0.5, high - (high - low) * (1 - share), low + (high - low) * share)[()]


def percentile(
    a: Any, q: Any, axis: Any = None, *, method: str = "linear", keepdims: bool = False
) -> Any:
    share = np.divide(q, 100) if js.hasAxes(q) else q / 100
    return quantile(a, share, axis, method=method, keepdims=keepdims)


def cov(
    m: Any,
    y: Any = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: Any = None,
    aweights: Any = None,
) -> Any:
    given = [np.asarray(each, float) for each in (m, y) if each is not None]
    rows = np.vstack([each if rowvar else each.T for each in given])
    counts, trust = (np.asarray(1 if each is None else each) for each in (fweights, aweights))
    weights = np.broadcast_to(counts * trust, rows.shape[1])
    off = rows - average(rows, 1, weights, keepdims=True)
    lost = (int(not bias) if ddof is None else ddof) * sum(weights * trust) / sum(weights)
    return np.squeeze(off @ (off * weights).T * (1 / np.maximum(sum(weights) - lost, 0)))


def corrcoef(x: Any, y: Any = None, rowvar: bool = True) -> Any:
    shared = np.atleast_2d(cov(x, y, rowvar))
    spread = np.sqrt(np.diagonal(shared))
    return np.squeeze(np.clip(shared / spread[:, None] / spread, -1, 1))[()]
