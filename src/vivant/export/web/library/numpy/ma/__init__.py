"""`numpy.ma`: the everyday functions that make masked arrays and read them."""

from itertools import pairwise
from typing import Any

import numpy as np

from vivant.export.web.library import js
from vivant.export.web.library.numpy.ma.arrays import MaskedArray, getdata, getmaskarray, masked

__all__ = [
    "MaskedArray",
    "abs",
    "array",
    "asarray",
    "average",
    "clump_masked",
    "clump_unmasked",
    "column_stack",
    "compressed",
    "concatenate",
    "count",
    "count_masked",
    "filled",
    "getdata",
    "getmask",
    "getmaskarray",
    "is_masked",
    "log",
    "log10",
    "masked",
    "masked_all",
    "masked_equal",
    "masked_greater",
    "masked_greater_equal",
    "masked_inside",
    "masked_invalid",
    "masked_less",
    "masked_less_equal",
    "masked_not_equal",
    "masked_outside",
    "masked_values",
    "masked_where",
    "max",
    "mean",
    "median",
    "min",
    "sqrt",
    "stack",
    "std",
    "sum",
    "where",
]


def array(
    data: Any,
    dtype: Any = None,
    copy: bool = False,
    *,
    mask: Any = np.False_,
    fill_value: Any = None,
) -> Any:
    return MaskedArray(data, mask, dtype, copy, fill_value=fill_value)


def asarray(a: Any) -> Any:
    return a if isinstance(a, MaskedArray) else MaskedArray(a)


def masked_all(shape: Any, dtype: Any = float) -> Any:
    return MaskedArray(np.zeros(shape, dtype), True)


def masked_where(condition: Any, a: Any, copy: bool = True) -> Any:
    mask = filled(condition, True)
    return MaskedArray(a, mask if mask.any() else np.False_, copy=copy)


def masked_invalid(a: Any, copy: bool = True) -> Any:
    return MaskedArray(a, ~np.isfinite(getdata(a)), copy=copy)


def masked_less(x: Any, value: Any, copy: bool = True) -> Any:
    return masked_where(getdata(x) < value, x, copy)


def masked_less_equal(x: Any, value: Any, copy: bool = True) -> Any:
    return masked_where(getdata(x) <= value, x, copy)


def masked_greater(x: Any, value: Any, copy: bool = True) -> Any:
    return masked_where(getdata(x) > value, x, copy)


def masked_greater_equal(x: Any, value: Any, copy: bool = True) -> Any:
    return masked_where(getdata(x) >= value, x, copy)


def masked_not_equal(x: Any, value: Any, copy: bool = True) -> Any:
    return masked_where(getdata(x) != value, x, copy)


def masked_equal(x: Any, value: Any, copy: bool = True) -> Any:
    made = masked_where(getdata(x) == value, x, copy)
    made.fill_value = value
    return made


def masked_values(x: Any, value: Any, rtol: float = 1e-5, atol: float = 1e-8) -> Any:
    data = filled(x, value)
    mask = np.isclose(data, value, rtol, atol) if data.dtype.kind == "f" else data == value
    return MaskedArray(masked_where(mask, data), fill_value=value)


def masked_inside(x: Any, v1: Any, v2: Any, copy: bool = True) -> Any:
    low, high = sorted((v1, v2))
    return masked_where((getdata(x) >= low) & (getdata(x) <= high), x, copy)


def masked_outside(x: Any, v1: Any, v2: Any, copy: bool = True) -> Any:
    low, high = sorted((v1, v2))
    return masked_where((getdata(x) < low) | (getdata(x) > high), x, copy)


def getmask(a: Any) -> Any:
    return a.mask if isinstance(a, MaskedArray) else np.False_


def is_masked(x: Any) -> bool:
    return bool(getmask(x).any())


def filled(a: Any, fill_value: Any = None) -> Any:
    return asarray(a).filled(fill_value)


def compressed(x: Any) -> Any:
    return asarray(x).compressed()


def count(a: Any, axis: Any = None) -> Any:
    return asarray(a).count(axis)


def count_masked(arr: Any, axis: Any = None) -> Any:
    return getmaskarray(arr).sum(axis)


def _runs(flags: Any) -> list[slice]:
    edges = np.flatnonzero(np.diff(flags.ravel(), prepend=False, append=False)).tolist()
    return [slice(start, stop) for start, stop in pairwise(edges)][::2]


def clump_masked(a: Any) -> list[slice]:
    return _runs(getmaskarray(a))


def clump_unmasked(a: Any) -> list[slice]:
    return _runs(~getmaskarray(a))


def where(condition: Any, x: Any, y: Any) -> Any:
    is_first = filled(condition, False)
    mask = np.where(is_first, getmaskarray(x), getmaskarray(y)) | getmaskarray(condition)
    return masked_where(mask, np.where(is_first, getdata(x), getdata(y)))


def concatenate(arrays: Any, axis: int = 0) -> Any:
    data = np.concatenate([getdata(each) for each in arrays], axis)
    return masked_where(np.concatenate([getmaskarray(each) for each in arrays], axis), data)


def stack(arrays: Any, axis: int = 0) -> Any:
    data, mask = (np.stack([*map(part, arrays)], axis) for part in (getdata, getmaskarray))
    return MaskedArray(data, mask)


def column_stack(tup: Any) -> Any:
    data, mask = (np.column_stack([*map(part, tup)]) for part in (getdata, getmaskarray))
    return MaskedArray(data, mask)


def sum(a: Any, axis: Any = None) -> Any:
    return asarray(a).sum(axis)


def mean(a: Any, axis: Any = None) -> Any:
    return asarray(a).mean(axis)


def std(a: Any, axis: Any = None, *, ddof: int = 0) -> Any:
    return asarray(a).std(axis, ddof=ddof)


def min(obj: Any, axis: Any = None) -> Any:
    return asarray(obj).min(axis)


def max(obj: Any, axis: Any = None) -> Any:
    return asarray(obj).max(axis)


def median(a: Any, axis: Any = None) -> Any:
    a = asarray(a)
    return a.reduced(np.nanmedian((a * 1.0).filled(np.nan), axis), axis, False)


def average(a: Any, axis: Any = None, weights: Any = None) -> Any:
    a = asarray(a)
    if weights is None:
        return a.mean(axis)
    shares = np.asarray(weights)
    if shares.shape != a.shape:
        shares = shares.reshape((-1,) + (1,) * (a.ndim - 1 - js.toAxis(axis, a.ndim)))
    return (a * shares).sum(axis) / MaskedArray(np.broadcast_to(shares, a.shape), a.mask).sum(axis)


def _keeping_masked(function: Any) -> Any:
    def apply(a: Any) -> Any:
        made = function(asarray(a))
        return MaskedArray(np.where(made.mask, getdata(a), made.data), made.mask)[()]

    return apply


abs, log, log10, sqrt = map(_keeping_masked, (np.absolute, np.log, np.log10, np.sqrt))
