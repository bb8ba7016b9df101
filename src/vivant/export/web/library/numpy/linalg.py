"""`numpy.linalg`, for the small matrices that scenes use. The last bits differ from LAPACK's."""

import math
from typing import Any, NamedTuple

import numpy as np

from vivant.export.web.library import js

__all__ = [
    "LinAlgError",
    "cholesky",
    "cross",
    "det",
    "eigh",
    "eigvalsh",
    "inv",
    "lstsq",
    "matrix_power",
    "multi_dot",
    "norm",
    "pinv",
    "qr",
    "solve",
]

# Columns more alike than this need a singular value decomposition.
_LEAST_INDEPENDENCE = 1e-10
# Once the rotations are small, each sweep squares the error.
_JACOBI_SWEEPS = 12
_ROUNDING = 2.0**-53


class LinAlgError(ValueError):
    pass


def _inexact(a: Any) -> Any:
    a = np.asarray(a)
    return a if a.dtype.kind in "fc" else a.astype(float)


def norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    x = _inexact(x)
    is_matrix = len(js.toAxes(axis, x.ndim)) > 1
    if ord is None or ord == ("fro" if is_matrix else 2):
        squares = x.real * x.real + x.imag * x.imag if x.dtype.kind == "c" else x * x
        return np.sqrt(squares.sum(axis, keepdims=keepdims))
    if is_matrix:
        raise js.unsupported(f"the matrix norm of order {ord!r}")
    sizes = abs(x)
    if abs(ord) == math.inf:
        return (sizes.max if ord > 0 else sizes.min)(axis, keepdims=keepdims)
    if ord == 0:
        return (sizes != 0).sum(axis, sizes.dtype, keepdims=keepdims)
    return (sizes**ord).sum(axis, keepdims=keepdims) ** (1 / ord)


def cross(x1: Any, x2: Any, *, axis: int = -1) -> Any:
    return np.cross(x1, x2, axis=axis)


def _triangular(a: Any, right: Any) -> Any:
    """Gaussian elimination with row pivoting, on a stack of matrices with more columns beside.

    Gives the stack, flattened, and the sign of each matrix's exchanges.
    """
    count = a.shape[-1]
    if a.ndim < 2 or a.shape[-2] != count:
        raise LinAlgError("Last 2 dimensions of the array must be square")
    rows = np.concatenate([a, right], -1, dtype=np.result_type(a, right, np.float64))
    rows = rows.reshape(-1, *rows.shape[-2:])
    each, sign = np.arange(len(rows)), np.ones(len(rows))
    for n in range(count - 1):
        best = n + abs(rows[:, n:, n]).argmax(1)
        pivots = rows[each, best]
        rows[each, best] = rows[:, n]
        rows[:, n] = pivots
        sign[best != n] *= -1
        divisor = np.where(pivots[:, n] == 0, 1, pivots[:, n])
        rows[:, n + 1 :] -= (rows[:, n + 1 :, n] / divisor[:, None])[:, :, None] * pivots[:, None]
    return rows, sign


def det(a: Any) -> Any:
    a = _inexact(a)
    rows, sign = _triangular(a, a[..., :0])
    return (sign * rows.diagonal(0, 1, 2).prod(1)).astype(a.dtype).reshape(a.shape[:-2])[()]


def solve(a: Any, b: Any) -> Any:
    a, b = _inexact(a), _inexact(b)
    if b.ndim == 1:
        return solve(a, b[:, None])[..., 0]
    stack, count = np.broadcast_shapes(a.shape[:-2], b.shape[:-2]), a.shape[-1]
    rows, _ = _triangular(*(np.broadcast_to(x, stack + x.shape[-2:]) for x in (a, b)))
    if not rows.diagonal(0, 1, 2).all():
        raise LinAlgError("Singular matrix")
    found = rows[:, :, count:]
    for n in reversed(range(count)):
        found[:, n] /= rows[:, n, n, None]
        found[:, :n] -= rows[:, :n, n, None] * found[:, n, None]
    return found.reshape(stack + b.shape[-2:]).astype(np.result_type(a, b), "C")


def inv(a: Any) -> Any:
    a = _inexact(a)
    return solve(a, np.eye(a.shape[-1], dtype=a.dtype))


def matrix_power(a: Any, n: int) -> Any:
    a = inv(a) if n < 0 else np.asarray(a)
    result = np.zeros_like(a) + np.eye(a.shape[-1], dtype=a.dtype)
    for bit in f"{abs(n):b}":
        result = result @ result
        if bit == "1":
            result = result @ a
    return result


def multi_dot(arrays: Any) -> Any:
    return np.dot(arrays[0], multi_dot(arrays[1:])) if len(arrays) > 1 else arrays[0]


def _real_matrix(a: Any) -> Any:
    a = _inexact(a)
    if a.ndim != 2 or a.dtype.kind == "c":
        raise js.unsupported("this factorization of a stack, or of complex numbers")
    return a


def cholesky(a: Any) -> Any:
    a = _real_matrix(a)
    lower = np.zeros_like(a)
    for n in range(len(a)):
        column = a[n:, n] - lower[n:, :n] @ lower[n, :n]
        if not column[0] > 0:
            raise LinAlgError("Matrix is not positive definite")
        lower[n:, n] = column / np.sqrt(column[0])
    return lower


class QRResult(NamedTuple):
    Q: Any
    R: Any


def qr(a: Any) -> QRResult:
    """By Householder reflections, with LAPACK's signs."""
    r = _real_matrix(a).copy()
    count, mirrors = min(r.shape), []
    for n in range(count):
        mirror = r[n:, n].copy()
        if mirror[1:].any():
            mirror[0] += np.copysign(norm(mirror), mirror[0])
            mirror /= norm(mirror)
            r[n:] -= 2 * mirror[:, None] * (mirror @ r[n:])
            mirrors.append((n, mirror))
    q = np.eye(len(r), count, dtype=r.dtype)
    for n, mirror in reversed(mirrors):
        q[n:] -= 2 * mirror[:, None] * (mirror @ q[n:])
    return QRResult(q, np.triu(r[:count]))


def pinv(a: Any) -> Any:
    a = _real_matrix(a)
    if len(a) < a.shape[1]:
        return pinv(a.T).T
    q, r = qr(a)
    sizes = abs(r.diagonal())
    if not sizes.min() > _LEAST_INDEPENDENCE * sizes.max():
        raise js.unsupported("least squares with a matrix that is short of full rank")
    return solve(r, q.T)


def lstsq(a: Any, b: Any, rcond: None = None) -> Any:
    a, b = _real_matrix(a), _inexact(b)
    found = pinv(a) @ b
    misses = np.atleast_1d(((a @ found - b) ** 2).sum(0))
    square = a.T @ a if len(a) >= a.shape[1] else a @ a.T
    singular = np.sqrt(eigvalsh(square)[::-1])
    return found, misses if len(a) > a.shape[1] else misses[:0], np.int32(min(a.shape)), singular


def eigvalsh(a: Any) -> Any:
    """By Jacobi's rotations. Only the lower triangle is read."""
    given = _real_matrix(a)
    a = np.tril(given).astype(float) + np.tril(given, -1).T
    for _ in range(_JACOBI_SWEEPS):
        for i, j in np.argwhere(np.tril(a, -1)).tolist():
            turn = math.atan2(2 * a[i, j], abs(a[j, j] - a[i, i])) / 2
            cos, sin = math.cos(turn), math.sin(turn) * (1 if a[j, j] >= a[i, i] else -1)
            for rows in (a, a.T):
                rows[i], rows[j] = cos * rows[i] - sin * rows[j], sin * rows[i] + cos * rows[j]
            a[i, j] = a[j, i] = 0
    return np.sort(a.diagonal()).astype(given.dtype)


class EighResult(NamedTuple):
    eigenvalues: Any
    eigenvectors: Any


def _symmetric_pair(given: Any) -> tuple[float, float, float]:
    """Either sign of an eigenvector is right. Only in the plane is LAPACK's choice simple."""
    if np.shape(given) != (2, 2):
        raise js.unsupported("the eigenvectors of a matrix that is not 2 by 2")
    (a, _), (b, c) = _real_matrix(given).tolist()
    return a, 0.0 if abs(b) <= _ROUNDING * math.sqrt(abs(a * c)) else b, c


def _major_axis(a: float, b: float, c: float) -> tuple[float, float]:
    """The eigenvector of the larger eigenvalue, with a positive x."""
    turn = math.atan2(2 * b, a - c) / 2
    return math.cos(turn), math.sin(turn)


def eigh(a: Any) -> EighResult:
    left, b, right = _symmetric_pair(a)
    values = eigvalsh(a)
    x, y = _major_axis(left, b, right)
    # LAPACK makes the larger part of the vector positive or negative, by these signs.
    is_negative = left + right < 0
    vectors: list[list[float]]
    if not b:
        vectors = [[1, 0], [0, 1]] if left <= right else [[0, 1], [1, 0]]
    else:
        sign = -1 if left > right else math.copysign(1, -b if is_negative and left < right else b)
        x, y = sign * x, sign * y
        vectors = [[y, x], [-x, y]] if is_negative else [[-y, x], [x, y]]
    return EighResult(values, np.array(vectors, values.dtype))


def covariance_factor(cov: Any) -> Any:
    """`u * sqrt(s)` of its singular value decomposition, with LAPACK's signs."""
    a, b, c = _symmetric_pair(cov)
    if b * b > a * c * (1 + _LEAST_INDEPENDENCE) or a + c < 0 or not np.allclose(cov[0][1], b):
        raise js.unsupported("a covariance that is not symmetric and positive semidefinite")
    x, y = _major_axis(a, b, c)
    # LAPACK makes the matrix triangular, and then starts from the larger end of its diagonal.
    if b > 0 and a * c - b * b > a * a + b * b:
        x, y = -x, -y
    axes = [[-x, -y], [-y, x]] if b else [[1, 0], [0, 1]] if a >= c else [[0, 1], [1, 0]]
    return axes * np.sqrt(abs(eigvalsh(cov)[::-1]))
