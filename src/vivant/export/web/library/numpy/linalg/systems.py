"""Square systems of equations, by elimination."""

from typing import Any, NamedTuple

import numpy as np

from vivant.export.web.library.numpy.linalg.stacks import LinAlgError, for_each_matrix, inexact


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


class SlogdetResult(NamedTuple):
    sign: Any
    logabsdet: Any


def slogdet(a: Any) -> SlogdetResult:
    a = inexact(a)
    rows, sign = _triangular(a, a[..., :0])
    pivots, shape = rows.diagonal(0, 1, 2), a.shape[:-2]
    return SlogdetResult(
        (sign * np.sign(pivots).prod(1)).astype(a.dtype).reshape(shape)[()],
        np.log(abs(pivots)).sum(1).astype(a.real.dtype).reshape(shape)[()],
    )


def det(a: Any) -> Any:
    a = inexact(a)
    rows, sign = _triangular(a, a[..., :0])
    return (sign * rows.diagonal(0, 1, 2).prod(1)).astype(a.dtype).reshape(a.shape[:-2])[()]


def solve(a: Any, b: Any) -> Any:
    a, b = inexact(a), inexact(b)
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
    a = inexact(a)
    return solve(a, np.eye(a.shape[-1], dtype=a.dtype))


def matrix_power(a: Any, n: int) -> Any:
    a = inv(a) if n < 0 else np.asarray(a)
    result = np.zeros_like(a) + np.eye(a.shape[-1], dtype=a.dtype)
    for bit in f"{abs(n):b}":
        result = result @ result
        if bit == "1":
            result = result @ a
    return result


def _lower_factor(a: Any) -> tuple[Any]:
    lower = np.zeros_like(a)
    for n in range(len(a)):
        column = a[n:, n] - lower[n:, :n] @ lower[n, :n].conj()
        if not column[0].real > 0:
            raise LinAlgError("Matrix is not positive definite")
        lower[n:, n] = column / np.sqrt(column[0].real)
    return (lower,)


def cholesky(a: Any, *, upper: bool = False) -> Any:
    if upper:
        return cholesky(np.asarray(a).mT).mT
    return for_each_matrix(_lower_factor, a, is_square=True)[0]
