"""New arrays."""

import math
from typing import Any

import numpy as np

from vivant.export.web.library import js


def array(
    object: Any, dtype: Any = None, *, copy: Any = True, order: Any = "K", ndmin: int = 0
) -> Any:
    a = js.makeArray(object, dtype, bool(copy), order)
    return a.reshape((1,) * (ndmin - a.ndim) + a.shape) if ndmin > a.ndim else a


def asarray(a: Any, dtype: Any = None, order: Any = None, *, copy: Any = None) -> Any:
    return js.makeArray(a, dtype, bool(copy), order)


asanyarray = asarray


def ascontiguousarray(a: Any, dtype: Any = None) -> Any:
    return array(a, dtype, copy=None, order="C", ndmin=1)


def asfortranarray(a: Any, dtype: Any = None) -> Any:
    return array(a, dtype, copy=None, order="F", ndmin=1)


def copy(a: Any, order: str = "K") -> Any:
    return js.makeArray(a, None, True, order)


def astype(x: Any, dtype: Any, *, copy: bool = True) -> Any:
    return x.astype(dtype, copy=copy)


def zeros(shape: Any, dtype: Any = None, order: str = "C") -> Any:
    return js.makeZeros(shape, dtype, order)


def ones(shape: Any, dtype: Any = None, order: str = "C") -> Any:
    return js.assignArray(zeros(shape, dtype, order), 1)


def full(shape: Any, fill_value: Any, dtype: Any = None, order: str = "C") -> Any:
    value = asarray(fill_value, dtype)
    return js.assignArray(zeros(shape, value.dtype, order), value)


def zeros_like(a: Any, dtype: Any = None, order: str = "K", *, shape: Any = None) -> Any:
    a = asarray(a)
    return js.makeZeros(a.shape if shape is None else shape, dtype or a.dtype, order, a)


empty_like = zeros_like


def ones_like(a: Any, dtype: Any = None, order: str = "K", *, shape: Any = None) -> Any:
    return full_like(a, 1, dtype, order, shape=shape)


def full_like(
    a: Any, fill_value: Any, dtype: Any = None, order: str = "K", *, shape: Any = None
) -> Any:
    return js.assignArray(zeros_like(a, dtype, order, shape=shape), fill_value)


def arange(start: Any = 0, stop: Any = None, step: Any = None, dtype: Any = None) -> Any:
    if stop is None:
        start, stop = 0, start
    if step is None:
        step = 1
    count = max(math.ceil((stop - start) / step), 0)
    if dtype is None and isinstance(start, int) and isinstance(stop, int) and isinstance(step, int):
        steps = js.countUp(count, False)
        return steps if start == 0 and step == 1 else steps * step + start
    # NumPy takes its step from the first two values, once they are of the type.
    dtype = np.dtype(dtype or np.result_type(np.int64, start, stop, step))
    head = array([start, start + step][:count], dtype)
    if count < 3:
        return head
    values = js.countUp(count, False).astype(dtype) * (head[1] - head[0]) + head[0]
    values[1] = head[1]
    return values


def linspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: Any = None,
    axis: int = 0,
) -> Any:
    working = np.result_type(start, stop, 0.0)
    start, stop = asarray(start, working), asarray(stop, working)
    span, gaps = stop - start, num - 1 if endpoint else num
    steps = asarray(js.countUp(num, True), working).reshape((-1,) + (1,) * span.ndim)
    step = span / int(gaps) if gaps > 0 else math.nan
    if gaps < 1:
        values = steps * span + start
    else:
        values = (steps * step if step.all() else steps / int(gaps) * span) + start  # type: ignore[union-attr]
    if endpoint and num > 1:
        values[-1] = stop
    if axis:
        values = np.moveaxis(values, 0, axis)
    if dtype is not None:
        values = (np.floor(values) if np.dtype(dtype).kind in "iu" else values).astype(dtype)
    return (values, step) if retstep else values


def logspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    base: float = 10.0,
    dtype: Any = None,
) -> Any:
    return asarray(np.power(base, linspace(start, stop, num, endpoint)), dtype)


def geomspace(
    start: Any, stop: Any, num: int = 50, endpoint: bool = True, dtype: Any = None
) -> Any:
    sign = np.sign(start)
    values = sign * logspace(np.log10(start / sign), np.log10(stop / sign), num, endpoint)
    values[:1] = start
    if endpoint and num > 1:
        values[-1] = stop
    return asarray(values, dtype)


def eye(N: int, M: int | None = None, k: int = 0, dtype: Any = float) -> Any:
    return (arange(N)[:, None] + k == arange(N if M is None else M)).astype(dtype)


def identity(n: int, dtype: Any = float) -> Any:
    return eye(n, dtype=dtype)


def tri(N: int, M: int | None = None, k: int = 0, dtype: Any = float) -> Any:
    return (arange(N)[:, None] + k >= arange(N if M is None else M)).astype(dtype)


def tril(m: Any, k: int = 0) -> Any:
    m = asarray(m)
    return np.where(tri(m.shape[-2], m.shape[-1], k, bool), m, m.dtype.type(0))


def triu(m: Any, k: int = 0) -> Any:
    m = asarray(m)
    return np.where(tri(m.shape[-2], m.shape[-1], k - 1, bool), m.dtype.type(0), m)


def diag(v: Any, k: int = 0) -> Any:
    v = asarray(v)
    if v.ndim == 2:
        return np.diagonal(v, k)
    result, along = zeros((len(v) + abs(k),) * 2, v.dtype), arange(len(v))
    result[along + max(-k, 0), along + max(k, 0)] = v
    return result


def diagflat(v: Any, k: int = 0) -> Any:
    return diag(np.ravel(v), k)


def vander(x: Any, N: int | None = None, increasing: bool = False) -> Any:
    x = asarray(x)
    powers = ones((len(x), len(x) if N is None else N), np.result_type(x, np.int64))
    powers[:, 1:] = x[:, None]
    return powers.cumprod(1)[:, :: 1 if increasing else -1]


def meshgrid(*xi: Any, copy: bool = True, sparse: bool = False, indexing: str = "xy") -> Any:
    axes = list(range(len(xi)))
    if indexing == "xy" and len(xi) > 1:
        axes[:2] = 1, 0
    grids: Any = [
        np.reshape(x, [-1 if n == axis else 1 for n in range(len(xi))])
        for x, axis in zip(xi, axes, strict=True)
    ]
    if not sparse:
        grids = np.broadcast_arrays(*grids)
    return tuple(grid.copy() if copy else grid for grid in grids)


def indices(dimensions: Any, dtype: Any = int, sparse: bool = False) -> Any:
    grids = meshgrid(*[arange(n, dtype=dtype) for n in dimensions], sparse=sparse, indexing="ij")
    return grids if sparse else array(grids)


def fromfunction(function: Any, shape: Any, *, dtype: Any = float, **kwargs: Any) -> Any:
    return function(*indices(shape, dtype), **kwargs)


def fromiter(iter: Any, dtype: Any, count: int = -1) -> Any:
    if count >= 0:
        iter = [item for _, item in zip(range(count), iter, strict=False)]
    return array(list(iter), dtype)


def frombuffer(buffer: Any, dtype: Any = float, count: int = -1, offset: int = 0) -> Any:
    if type(buffer) is not bytes:
        raise js.unsupported("np.frombuffer of anything but bytes")
    end = None if count < 0 else offset + count * np.dtype(dtype).itemsize
    result = js.arrayFromBytes(buffer[offset:end], dtype)
    js.setWriteable(result, False)
    return result


class _Grid:
    """`np.mgrid` and `np.ogrid`."""

    def __init__(self, is_sparse: bool) -> None:
        self._is_sparse = is_sparse

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return (
                _spaced(key)
                if isinstance(key.step, complex)
                else arange(key.start or 0, key.stop, key.step)
            )
        axes = [_spaced(each) for each in key]
        dtype = np.result_type(*axes)
        axes = [each.astype(dtype) for each in axes]
        grids = meshgrid(*axes, copy=False, sparse=self._is_sparse, indexing="ij")
        return grids if self._is_sparse else array(grids)


def _spaced(key: Any) -> Any:
    start, step = key.start or 0, 1 if key.step is None else key.step
    if isinstance(step, complex):
        count = int(abs(step))
        return arange(count) * ((key.stop - start) / max(count - 1, 1)) + start
    values = arange(math.ceil((key.stop - start) / step)) * step + start
    return values.astype(np.result_type(values, key.stop))


mgrid, ogrid = _Grid(False), _Grid(True)
