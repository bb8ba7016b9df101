"""The singular value decomposition, and the least squares that it gives."""

from typing import Any, NamedTuple

import numpy as np

from vivant.export.web.library.numpy.linalg.bidiagonal import diagonalize
from vivant.export.web.library.numpy.linalg.orthogonal import (
    Reflection,
    product_of,
    rotate,
    rotation,
    triangulate,
)
from vivant.export.web.library.numpy.linalg.stacks import (
    MOST_UNDIVIDED,
    ROUNDING,
    for_each_matrix,
    inexact,
)


def _bidiagonal(a: Any) -> tuple[list[float], list[float], list[Reflection], list[Reflection]]:
    """Of a matrix that is not wide: its two diagonals, and the reflections on either side."""
    left, right = [], []
    for n in range(a.shape[1]):
        left.append(Reflection(a[:, n], n))
        left[n].on_rows(a)
        if n + 1 < a.shape[1]:
            right.append(Reflection(a[n].conj(), n + 1))
            right[n].on_columns(a)
    return [each.length for each in left], [each.length for each in right], left, right


def _values(a: Any) -> tuple[Any]:
    d, e, _, _ = _bidiagonal(a.T if len(a) < a.shape[1] else a)
    diagonalize(d, e, [], [])
    return (np.array(d),)


def _decompose(a: Any, is_full: bool) -> tuple[Any, Any, Any]:
    is_wide = len(a) < a.shape[1]
    tall = a.conj().T if is_wide else a
    rows, count = tall.shape
    columns = rows if is_full else count
    # LAPACK first makes a long matrix square, which changes the signs.
    if rows > count and rows >= (count * 17 // 9 if a.dtype.kind == "c" else count * 11 // 6):
        long, square = triangulate(tall, columns)
        u, s, vh = _decompose(square[:count].conj().T if is_wide else square[:count], False)
        long[:, :count] = long[:, :count] @ (vh.conj().T if is_wide else u)
        return (u, s, long.conj().T) if is_wide else (long, s, vh)
    d, e, left, right = _bidiagonal(tall)
    u, v, turned = (np.eye(count).tolist() for _ in range(3))
    # A wide matrix has its second diagonal below the first, until it is rotated up.
    for n in range(count - 1 if is_wide else 0):
        cos, sin, d[n] = rotation(d[n], e[n])
        e[n], d[n + 1] = sin * d[n + 1], cos * d[n + 1]
        rotate(turned, n, n + 1, cos, sin)
    # The sign of a lone value goes to the left, and any other to the right.
    diagonalize(d, e, *((v, u) if count == 1 else (u, v)))
    signs = [[-1 if count > MOST_UNDIVIDED and each[count // 2] > 0 else 1] for each in u]
    inner = [np.multiply(signs, u) @ turned, np.multiply(signs, v)][:: -1 if is_wide else 1]
    long = product_of(left, rows, columns, a.dtype)
    long[:, :count] = long[:, :count] @ inner[0].T
    short = product_of(right, count, count, a.dtype) @ inner[1].T
    return (short, np.array(d), long.conj().T) if is_wide else (long, np.array(d), short.conj().T)


class SVDResult(NamedTuple):
    U: Any
    S: Any
    Vh: Any


def svd(a: Any, full_matrices: bool = True, compute_uv: bool = True) -> Any:
    if not compute_uv:
        return svdvals(a)
    return SVDResult(*for_each_matrix(lambda m: _decompose(m, full_matrices), a))


def svdvals(x: Any) -> Any:
    return for_each_matrix(_values, x)[0]


def matrix_rank(A: Any, tol: Any = None, hermitian: bool = False) -> Any:
    a = inexact(A)
    if a.ndim < 2:
        return int(a.any())
    s = svdvals(a)
    if tol is None:
        tol = s[..., 0] * (max(a.shape[-2:]) * np.finfo(s.dtype).eps)
    return (s > np.asarray(tol)[..., None]).sum(-1)


def _inverse(a: Any, least_share: float) -> tuple[Any, Any, Any]:
    """The pseudoinverse, the singular values, and which of those count."""
    u, s, vh = svd(a, False)
    counts = s > least_share * s[..., :1]
    return vh.conj().mT @ ((counts / np.where(counts, s, 1))[..., None] * u.conj().mT), s, counts


def pinv(a: Any, rcond: Any = None, hermitian: bool = False, *, rtol: Any = 1e-15) -> Any:
    return _inverse(a, rtol if rcond is None else rcond)[0]


def lstsq(a: Any, b: Any, rcond: float | None = None) -> Any:
    a, b = inexact(a), inexact(b)
    least = 2 * ROUNDING * max(a.shape) if rcond is None else ROUNDING if rcond < 0 else rcond
    inverse, s, counts = _inverse(a.astype(np.result_type(a, b, np.float64)), least)
    found, rank, dtype = inverse @ b, np.int32(counts.sum()), np.result_type(a, b)
    real = np.finfo(dtype).dtype
    misses = np.atleast_1d((abs(a @ found - b) ** 2).sum(0)).astype(real)
    is_overdetermined = len(a) > a.shape[1] == rank
    return found.astype(dtype), misses if is_overdetermined else misses[:0], rank, s.astype(real)
