"""The sizes of vectors and matrices."""

import math
from typing import Any

import numpy as np

from vivant.export.web.library import js
from vivant.export.web.library.numpy.linalg.stacks import inexact


def norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    x = inexact(x)
    is_matrix = len(js.toAxes(axis, x.ndim)) > 1
    if ord is None or ord == ("fro" if is_matrix else 2):
        squares = x.real * x.real + x.imag * x.imag if x.dtype.kind == "c" else x * x
        return np.sqrt(squares.sum(axis, keepdims=keepdims))
    if is_matrix:
        return _of_matrices(x, ord, axis, keepdims)
    sizes = abs(x)
    if abs(ord) == math.inf:
        return (sizes.max if ord > 0 else sizes.min)(axis, keepdims=keepdims)
    if ord == 0:
        return (sizes != 0).sum(axis, sizes.dtype, keepdims=keepdims)
    return (sizes**ord).sum(axis, keepdims=keepdims) ** (1 / ord)


def _of_matrices(x: Any, ord: Any, axis: Any, keepdims: bool) -> Any:
    axes = js.toAxes(axis, x.ndim)
    x = np.moveaxis(x, axes, (-2, -1))
    if ord in ("nuc", 2, -2):
        sizes = np.linalg.svdvals(x)
    elif ord in (1, -1, math.inf, -math.inf):
        sizes = abs(x).sum(-2 if abs(ord) == 1 else -1)
    else:
        raise ValueError("Invalid norm order for matrices.")
    found = sizes.sum(-1) if ord == "nuc" else sizes.max(-1) if ord > 0 else sizes.min(-1)
    return np.expand_dims(found, axes) if keepdims else found


def _of_no_matrix(x: Any, ord: Any, axis: Any, keepdims: bool) -> Any:
    return js.gap("this norm of a matrix")


def vector_norm(x: Any, *, axis: Any = None, keepdims: bool = False, ord: Any = 2) -> Any:
    if axis is not None:
        return norm(x, ord, axis, keepdims)
    found = norm(np.ravel(x), ord)
    return found.reshape((1,) * np.ndim(x)) if keepdims else found


def matrix_norm(x: Any, *, keepdims: bool = False, ord: Any = "fro") -> Any:
    return norm(x, ord, (-2, -1), keepdims)


def cond(x: Any, p: Any = None) -> Any:
    if p not in (None, 2, -2):
        return matrix_norm(x, ord=p) * matrix_norm(np.linalg.inv(x), ord=p)
    sizes = np.linalg.svdvals(x)
    return sizes[..., -1] / sizes[..., 0] if p == -2 else sizes[..., 0] / sizes[..., -1]


js.ON_REQUEST[_of_matrices] = _of_no_matrix, (np.linalg.norm, np.linalg.matrix_norm, np.linalg.cond)
