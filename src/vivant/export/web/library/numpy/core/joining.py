"""Joining arrays, splitting them, and adding or removing elements."""

from typing import Any

import numpy as np

from vivant.export.web.library import js
from vivant.export.web.library.numpy.core.axes import along
from vivant.export.web.library.numpy.core.ufuncs import stored


def concatenate(arrays: Any, axis: int | None = 0, out: Any = None, *, dtype: Any = None) -> Any:
    if axis is None:
        arrays, axis = [js.ravelArray(each) for each in arrays], 0
    return stored(out, js.joinArrays(arrays, axis, dtype, False))


def stack(arrays: Any, axis: int = 0, out: Any = None, *, dtype: Any = None) -> Any:
    return stored(out, js.joinArrays(arrays, axis, dtype, True))


def unstack(x: Any, *, axis: int = 0) -> Any:
    return tuple(np.moveaxis(x, axis, 0))


def vstack(tup: Any, *, dtype: Any = None) -> Any:
    return js.joinArrays([js.withLeadingAxes(each, 2) for each in tup], 0, dtype, False)


def row_stack(tup: Any, *, dtype: Any = None) -> Any:
    return vstack(tup, dtype=dtype)


def hstack(tup: Any, *, dtype: Any = None) -> Any:
    arrays = [js.withLeadingAxes(each, 1) for each in tup]
    return js.joinArrays(arrays, 0 if arrays and arrays[0].ndim == 1 else 1, dtype, False)


def dstack(tup: Any) -> Any:
    return js.joinArrays([np.atleast_3d(each) for each in tup], 2, None, False)


def column_stack(tup: Any) -> Any:
    return js.joinArrays([_as_columns(each) for each in tup], 1, None, False)


def _as_columns(value: Any) -> Any:
    a = js.withLeadingAxes(value, 1)
    return js.withNewAxis(a, 1) if a.ndim == 1 else a


def block(arrays: Any) -> Any:
    depth, first = 0, arrays
    while isinstance(first, list):
        depth, first = depth + 1, first[0]
    if not depth:
        return np.array(arrays)
    parts = [block(each) for each in arrays]
    ndim = max(depth, *[each.ndim for each in parts])
    return concatenate([js.withLeadingAxes(each, ndim) for each in parts], -depth)


class _Joiner:
    """`np.r_` and `np.c_`."""

    def __init__(self, is_columns: bool) -> None:
        self._is_columns = is_columns

    def __getitem__(self, key: Any) -> Any:
        parts = [_part(each) for each in (key if isinstance(key, tuple) else [key])]
        dtype = js.commonDType(parts)
        arrays = [js.withLeadingAxes(np.asarray(each, dtype), 1) for each in parts]
        if self._is_columns:
            return js.joinArrays([_as_columns(each) for each in arrays], -1, None, False)
        return js.joinArrays(arrays, 0, None, False)


def _part(item: Any) -> Any:
    if isinstance(item, str):
        raise js.unsupported("a directive in np.r_ or np.c_")
    if not isinstance(item, slice):
        return np.asarray(item) if js.hasAxes(item) else item
    if isinstance(item.step, complex):
        return np.linspace(item.start or 0, item.stop, int(abs(item.step)))
    return np.arange(item.start or 0, item.stop, item.step)


r_, c_ = _Joiner(False), _Joiner(True)


def array_split(ary: Any, indices_or_sections: Any, axis: int = 0) -> Any:
    a, cuts = np.asarray(ary), indices_or_sections
    if not js.hasAxes(cuts):
        each, extra = divmod(a.shape[axis], int(cuts))
        cuts = [n * each + min(n, extra) for n in range(1, int(cuts))]
    ends = zip([0, *cuts], [*cuts, None], strict=True)
    return [a[along(axis, a.ndim, slice(start, stop))] for start, stop in ends]


def split(ary: Any, indices_or_sections: Any, axis: int = 0) -> Any:
    if not js.hasAxes(indices_or_sections) and np.shape(ary)[axis] % indices_or_sections:
        raise ValueError("array split does not result in an equal division")
    return array_split(ary, indices_or_sections, axis)


def vsplit(ary: Any, indices_or_sections: Any) -> Any:
    return split(ary, indices_or_sections)


def hsplit(ary: Any, indices_or_sections: Any) -> Any:
    return split(ary, indices_or_sections, min(np.ndim(ary) - 1, 1))


def dsplit(ary: Any, indices_or_sections: Any) -> Any:
    return split(ary, indices_or_sections, 2)


def append(arr: Any, values: Any, axis: int | None = None) -> Any:
    return concatenate([arr, values], axis)


def delete(arr: Any, obj: Any, axis: int | None = None) -> Any:
    a = np.ravel(arr) if axis is None else np.asarray(arr)
    kept = np.ones(a.shape[axis or 0], bool)
    kept[obj if isinstance(obj, slice) or not js.hasAxes(obj) else list(obj)] = False
    return a.take(np.flatnonzero(kept), axis or 0)


def insert(arr: Any, obj: Any, values: Any, axis: int | None = None) -> Any:
    a = np.ravel(arr) if axis is None else np.asarray(arr)
    axis = js.toAxis(axis or 0, a.ndim)
    length = a.shape[axis]
    given = np.arange(length)[obj] if isinstance(obj, slice) else np.asarray(obj)
    places = np.flatnonzero(given) if given.dtype == bool else given.astype(int).ravel()
    places[places < 0] += length
    if len(places) == 1:
        values = js.withLeadingAxes(np.asarray(values, a.dtype), a.ndim)
        if not given.ndim:
            values = np.moveaxis(values, 0, axis)
        places = places.repeat(values.shape[axis])
    places[places.argsort(kind="stable")] += np.arange(len(places))
    result = np.empty((*a.shape[:axis], length + len(places), *a.shape[axis + 1 :]), a.dtype)
    is_old = np.ones(length + len(places), bool)
    is_old[places] = False
    result[along(axis, a.ndim, places)] = values
    result[along(axis, a.ndim, is_old)] = a
    return result


def trim_zeros(filt: Any, trim: str = "fb") -> Any:
    kept = np.flatnonzero(filt)
    if not len(kept):
        return filt[:0]
    return filt[kept[0] if "f" in trim else 0 : kept[-1] + 1 if "b" in trim else None]
