"""Choosing elements, and the indices that do."""

import itertools
from typing import Any

import numpy as np

from vivant.export.web.library import js
from vivant.export.web.library.numpy.core.objects import Objects
from vivant.export.web.library.numpy.core.ufuncs import stored


def where(condition: Any, *choices: Any) -> Any:
    return js.chooseWhere(condition, *choices) if choices else nonzero(condition)


def flatnonzero(a: Any) -> Any:
    return js.flatNonzero(a)


def nonzero(a: Any) -> Any:
    return unravel_index(js.flatNonzero(a), np.shape(a))


def argwhere(a: Any) -> Any:
    return np.array(nonzero(a)).T[:, : np.ndim(a)]


def count_nonzero(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    if axis is None and not keepdims:
        return np.intp(js.countTrue(np.asarray(a, bool)))
    return js.reduceArray(js.ADD, np.asarray(a, bool), axis, None, keepdims, None)


def unravel_index(indices: Any, shape: Any) -> Any:
    rest, places = np.asarray(indices)[()], []
    for length in js.toIntegers(shape)[:0:-1]:
        places.append(rest % length)
        rest = rest // length
    return (rest, *places[::-1])


def ravel_multi_index(multi_index: Any, dims: Any, mode: str = "raise") -> Any:
    flat = np.int64(0)
    for index, length in zip(multi_index, dims, strict=True):
        if mode == "raise" and np.any(_within(index, length, "clip") != index):
            raise ValueError("invalid entry in coordinates array")
        flat = flat * length + _within(index, length, mode)
    return flat


def _within(indices: Any, length: int, mode: str) -> Any:
    if mode == "raise":
        return indices
    return np.mod(indices, length) if mode == "wrap" else np.clip(indices, 0, length - 1)


def take(
    a: Any, indices: Any, axis: int | None = None, out: Any = None, mode: str = "raise"
) -> Any:
    a = js.ravelArray(a) if axis is None else np.asarray(a)
    return stored(out, js.takeItems(a, _within(indices, a.shape[axis or 0], mode), axis or 0))


def put(a: Any, ind: Any, v: Any, mode: str = "raise") -> None:
    places = np.ravel(_within(ind, a.size, mode))
    a.flat[places] = v


def _key_along(a: Any, indices: Any, axis: int) -> Any:
    key = list(ix_(*[np.arange(length) for length in a.shape]))
    key[axis] = indices
    return tuple(key)


def take_along_axis(arr: Any, indices: Any, axis: int | None = -1) -> Any:
    return np.ravel(arr)[indices] if axis is None else arr[_key_along(arr, indices, axis)]


def put_along_axis(arr: Any, indices: Any, values: Any, axis: int) -> None:
    arr[_key_along(arr, indices, axis)] = values


def ix_(*args: Any) -> Any:
    arrays = [np.asarray(each) for each in args]
    return tuple(
        (flatnonzero(a) if a.dtype == bool else a).reshape(
            (1,) * n + (-1,) + (1,) * (len(args) - n - 1)
        )
        for n, a in enumerate(arrays)
    )


def compress(condition: Any, a: Any, axis: int | None = None) -> Any:
    return take(a, flatnonzero(condition), axis)


def extract(condition: Any, arr: Any) -> Any:
    return compress(condition, arr)


def choose(a: Any, choices: Any, *, mode: str = "raise") -> Any:
    index = _within(a, len(choices), mode)
    return select([np.equal(index, n) for n in range(len(choices))], choices, False)[()]


def select(condlist: Any, choicelist: Any, default: Any = 0) -> Any:
    is_text = isinstance(default, str)
    result = np.asarray(default, None if is_text else np.result_type(*choicelist, default))
    for condition, choice in reversed(list(zip(condlist, choicelist, strict=True))):
        result = where(condition, choice, result)
    return result


def piecewise(x: Any, condlist: Any, funclist: Any) -> Any:
    x = np.asarray(x)
    masks = list(np.array(condlist, bool, ndmin=x.ndim + 1))
    result = np.zeros_like(x)
    for mask, each in zip([*masks, ~np.any(masks, 0)], funclist, strict=False):
        if mask.any():
            result[mask] = each(x[mask]) if callable(each) else each
    return result


def copyto(dst: Any, src: Any, casting: str = "same_kind", where: Any = True) -> None:
    js.assignWhere(dst, src, where)


def putmask(a: Any, mask: Any, values: Any) -> None:
    js.assignWhere(a, np.resize(values, a.shape), np.reshape(mask, a.shape))


def place(arr: Any, mask: Any, vals: Any) -> None:
    put(arr, flatnonzero(mask), vals)


def diagonal(a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Any:
    a = np.moveaxis(a, (axis1, axis2), (-2, -1))[..., max(-offset, 0) :, max(offset, 0) :]
    shape = (*a.shape[:-2], min(a.shape[-2:]))
    return js.viewInBytes(a, a.dtype, shape, 0, (*a.strides[:-2], sum(a.strides[-2:])), False)


def fill_diagonal(a: Any, val: Any) -> None:
    count = min(a.shape)
    a[diag_indices(count, a.ndim)] = np.resize(val, count)


def diag_indices(n: int, ndim: int = 2) -> Any:
    return (np.arange(n),) * ndim


def diag_indices_from(arr: Any) -> Any:
    return diag_indices(len(arr), arr.ndim)


def tril_indices(n: int, k: int = 0, m: int | None = None) -> Any:
    return nonzero(np.tri(n, m, k, bool))


def triu_indices(n: int, k: int = 0, m: int | None = None) -> Any:
    return nonzero(~np.tri(n, m, k - 1, bool))


def tril_indices_from(arr: Any, k: int = 0) -> Any:
    return tril_indices(arr.shape[0], k, arr.shape[1])


def triu_indices_from(arr: Any, k: int = 0) -> Any:
    return triu_indices(arr.shape[0], k, arr.shape[1])


def ndindex(*shape: Any) -> Any:
    lengths = js.toIntegers(shape[0] if len(shape) == 1 else shape)
    return itertools.product(*map(range, lengths))


def ndenumerate(arr: Any) -> Any:
    a = arr if isinstance(arr, Objects) else np.asarray(arr)
    return ((index, a[index]) for index in ndindex(a.shape))


class _Keys:
    """`np.s_`"""

    def __getitem__(self, key: Any) -> Any:
        return key


s_ = _Keys()
