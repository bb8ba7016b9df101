"""Rearranging the axes of one array, and repeating or moving its elements."""

from typing import Any

import numpy as np

from vivant.export.web.library import js


def reshape(a: Any, shape: Any, order: str = "C") -> Any:
    a = np.asarray(a)
    if order == "C":
        return js.reshapeArray(a, shape)
    if order != "F":
        raise js.unsupported(f"reshaping in order {order!r}")
    return js.reshapeArray(a.T, js.toIntegers(shape)[::-1]).T


def ravel(a: Any, order: str = "C") -> Any:
    return js.ravelArray(a if order == "C" else reshape(a, -1, order))


def transpose(a: Any, axes: Any = None) -> Any:
    return js.transposeArray(np.asarray(a), axes)


def swapaxes(a: Any, axis1: int, axis2: int) -> Any:
    axes = list(range(np.ndim(a)))
    axes[axis1], axes[axis2] = axes[axis2], axes[axis1]
    return transpose(a, axes)


def moveaxis(a: Any, source: Any, destination: Any) -> Any:
    count = np.ndim(a)
    moved, places = js.toAxes(source, count), js.toAxes(destination, count)
    rest = iter([axis for axis in range(count) if axis not in moved])
    return transpose(
        a, [moved[places.index(n)] if n in places else next(rest) for n in range(count)]
    )


def rollaxis(a: Any, axis: int, start: int = 0) -> Any:
    axis, start = js.toAxis(axis, a.ndim), start + a.ndim if start < 0 else start
    return moveaxis(a, axis, start - (axis < start))


def expand_dims(a: Any, axis: Any) -> Any:
    a = np.asarray(a)
    for each in sorted(js.toAxes(axis, a.ndim + np.size(axis))):
        a = js.withNewAxis(a, each)
    return a


def squeeze(a: Any, axis: Any = None) -> Any:
    a = np.asarray(a)
    axes = js.toAxes(axis, a.ndim)
    return a.reshape([size for n, size in enumerate(a.shape) if size != 1 or n not in axes])


def atleast_1d(*arys: Any) -> Any:
    return _one_or_all([np.array(each, copy=None, ndmin=1) for each in arys])


def atleast_2d(*arys: Any) -> Any:
    return _one_or_all([np.array(each, copy=None, ndmin=2) for each in arys])


def atleast_3d(*arys: Any) -> Any:
    planes = [atleast_2d(each) for each in arys]
    return _one_or_all([each if each.ndim > 2 else each[:, :, None] for each in planes])


def _one_or_all(arrays: list[Any]) -> Any:
    return arrays[0] if len(arrays) == 1 else tuple(arrays)


def broadcast_to(array: Any, shape: Any) -> Any:
    return js.broadcastArray(np.asarray(array), shape)


def broadcast_shapes(*args: Any) -> Any:
    return js.commonShape(args)


def broadcast_arrays(*args: Any) -> Any:
    arrays = [np.asarray(each) for each in args]
    shape = js.commonShape([each.shape for each in arrays])
    return tuple(each if each.shape == shape else broadcast_to(each, shape) for each in arrays)


def along(axis: int, ndim: int, index: Any) -> tuple[Any, ...]:
    """The key that applies an index to one axis."""
    return (*[slice(None)] * js.toAxis(axis, ndim), index)


def flip(m: Any, axis: Any = None) -> Any:
    m = np.asarray(m)
    for each in js.toAxes(axis, m.ndim):
        m = m[along(each, m.ndim, slice(None, None, -1))]
    return m


def flipud(m: Any) -> Any:
    return np.asarray(m)[::-1]


def fliplr(m: Any) -> Any:
    return np.asarray(m)[:, ::-1]


def rot90(m: Any, k: int = 1, axes: Any = (0, 1)) -> Any:
    m = np.asarray(m)[:]
    for _ in range(k % 4):
        m = swapaxes(flip(m, axes[1]), axes[0], axes[1])
    return m


def roll(a: Any, shift: Any, axis: Any = None) -> Any:
    a = np.asarray(a)
    if axis is None:
        return roll(ravel(a), shift, 0).reshape(a.shape)
    shifts, axes = js.toIntegers(shift), js.toIntegers(axis)
    for n in range(max(len(shifts), len(axes), 1)):
        a = js.rollAxis(a, shifts[n % len(shifts)], axes[n % len(axes)])
    return a


def repeat(a: Any, repeats: Any, axis: int | None = None) -> Any:
    a = ravel(a) if axis is None else np.array(a, copy=None, ndmin=1)
    return js.takeItems(a, js.repeatedIndices(repeats, a.shape[axis or 0]), axis or 0)


def tile(A: Any, reps: Any) -> Any:
    counts = js.toIntegers(reps)
    a = np.array(A, copy=None, ndmin=len(counts))
    pairs = list(zip([1] * (a.ndim - len(counts)) + counts, a.shape, strict=True))
    tiles = np.empty([length for pair in pairs for length in pair], a.dtype)
    tiles[...] = a.reshape([length for _, size in pairs for length in (1, size)])
    return tiles.reshape([count * size for count, size in pairs])


def resize(a: Any, new_shape: Any) -> Any:
    a = ravel(a)
    result = np.zeros(new_shape, a.dtype)
    return a[np.arange(result.size) % a.size].reshape(result.shape) if a.size else result


def matrix_transpose(x: Any) -> Any:
    return swapaxes(x, -1, -2)
