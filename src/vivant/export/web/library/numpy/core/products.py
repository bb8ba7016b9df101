"""Products of vectors, matrices and tensors."""

from typing import Any

import numpy as np

from vivant.export.web.library import js
from vivant.export.web.library.numpy.core.ufuncs import stored


def matmul(x1: Any, x2: Any, out: Any = None) -> Any:
    return stored(out, js.matrixProduct(x1, x2))


def dot(a: Any, b: Any, out: Any = None) -> Any:
    a, b = np.asarray(a), np.asarray(b)
    if not a.ndim or not b.ndim:
        return stored(out, a * b)
    if b.ndim < 3:
        return stored(out, a @ b)
    rows = a.reshape(*a.shape[:-1], *[1] * (b.ndim - 1), a.shape[-1])
    return stored(out, (rows @ b)[..., 0, :])


def vdot(a: Any, b: Any) -> Any:
    return vecdot(np.ravel(a), np.ravel(b))


def vecdot(x1: Any, x2: Any, *, axis: int = -1) -> Any:
    a, b = (js.withAxisLast(np.asarray(each), axis) for each in (x1, x2))
    return js.sumOfProducts(a.conj() if a.dtype.kind == "c" else a, b, -1)


def matvec(x1: Any, x2: Any) -> Any:
    return matmul(x1, np.asarray(x2)[..., None])[..., 0]


def vecmat(x1: Any, x2: Any) -> Any:
    return matmul(np.asarray(x1).conj()[..., None, :], x2)[..., 0, :]


def inner(a: Any, b: Any) -> Any:
    return tensordot(a, b, (-1, -1))[()] if np.ndim(a) and np.ndim(b) else np.multiply(a, b)


def outer(a: Any, b: Any) -> Any:
    return np.ravel(a)[:, None] * np.ravel(b)


def tensordot(a: Any, b: Any, axes: Any = 2) -> Any:
    a, b = np.asarray(a), np.asarray(b)
    given = axes if js.hasAxes(axes) else (range(-axes, 0), range(axes))
    last = range(-np.size(given[0]), 0)
    a, b = np.moveaxis(a, given[0], last), np.moveaxis(b, given[1], last)
    kept = a.ndim - len(last)
    a = a.reshape(a.shape[:kept] + (1,) * (b.ndim - len(last)) + a.shape[kept:])
    return np.asarray(js.sumOfProducts(a, b, last))


def kron(a: Any, b: Any) -> Any:
    ndim = max(np.ndim(a), np.ndim(b))
    a, b = js.withLeadingAxes(a, ndim), js.withLeadingAxes(b, ndim)
    blocks = np.expand_dims(a, range(1, 2 * ndim, 2)) * np.expand_dims(b, range(0, 2 * ndim, 2))
    return blocks.reshape(np.multiply(a.shape, b.shape))


def trace(a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Any:
    return np.diagonal(a, offset, axis1, axis2).sum(-1)


def cross(
    a: Any, b: Any, axisa: int = -1, axisb: int = -1, axisc: int = -1, axis: int | None = None
) -> Any:
    if axis is not None:
        axisa = axisb = axisc = axis
    a, b = js.withAxisLast(np.asarray(a), axisa), js.withAxisLast(np.asarray(b), axisb)
    x, y, u, v = a[..., 0], a[..., 1], b[..., 0], b[..., 1]
    if a.shape[-1] == b.shape[-1] == 2:
        return np.asarray(x * v - y * u)
    z, w = (each[..., 2] if each.shape[-1] == 3 else 0 for each in (a, b))
    return np.moveaxis(np.stack([y * w - z * v, z * u - x * w, x * v - y * u], -1), -1, axisc)


def einsum(subscripts: str, *operands: Any, out: Any = None, optimize: Any = False) -> Any:
    if not isinstance(subscripts, str):
        raise js.unsupported("np.einsum with lists of axes")
    arrays = [np.asarray(each) for each in operands]
    given, arrow, wanted = subscripts.replace(" ", "").partition("->")
    # Digits stand for the axes under an ellipsis, counted from the last.
    inputs = [
        labels.replace("...", "9876543210"[10 - (a.ndim - len(labels) + 3) :])
        for labels, a in zip(given.split(","), arrays, strict=True)
    ]
    used = "".join(inputs)
    hidden = "".join([digit for digit in "9876543210" if digit in used])
    if not arrow:
        wanted = "..." + "".join(sorted(x for x in used if used.count(x) == 1 and x not in hidden))
    labels = wanted = wanted.replace("...", hidden)
    for label in used:
        if label not in labels:
            labels += label
    factors = [_aligned(a, own, labels) for a, own in zip(arrays, inputs, strict=True)]
    if len(factors) == 1 and labels == wanted:
        return stored(out, factors[0][()])
    product = np.asarray(True) if len(factors) == 1 else factors[0]
    for factor in factors[1:-1]:
        product = np.asarray(product * factor)
    return stored(out, js.sumOfProducts(product, factors[-1], range(len(wanted), len(labels))))


def _aligned(a: Any, own: str, labels: str) -> Any:
    """A view with one axis for each label. A label that it has twice gives a diagonal."""
    shape, strides = [1] * len(labels), [0] * len(labels)
    for label, length, stride in zip(own, a.shape, a.strides, strict=True):
        shape[labels.index(label)] = length
        strides[labels.index(label)] += stride
    return js.viewInBytes(a, a.dtype, shape, 0, strides, js.isWriteableArray(a))
