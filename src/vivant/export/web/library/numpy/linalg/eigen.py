"""Eigenvalues and eigenvectors of any square matrix."""

import math
from typing import Any, NamedTuple

import numpy as np

from vivant.export.web.library.numpy.linalg.orthogonal import Rows, hessenberg
from vivant.export.web.library.numpy.linalg.schur import Schur
from vivant.export.web.library.numpy.linalg.stacks import (
    ROUNDING,
    TINY,
    LinAlgError,
    for_each_matrix,
)


def _isolate(a: Rows) -> tuple[list[int], range]:
    """An order that takes the eigenvalues in plain sight to the ends, and the places between."""
    order, low, high = list(range(len(a))), 0, len(a)
    before = None
    while before != high:
        for n in reversed(range(before := high)):
            if not any(a[order[n]][k] for k in order[:high] if k != order[n]):
                high -= 1
                order[n], order[high] = order[high], order[n]
    before = None
    while before != low:
        for n in range(before := low, high):
            if not any(a[k][order[n]] for k in order[low:high] if k != order[n]):
                order[n], order[low] = order[low], order[n]
                low += 1
    return order, range(low, high)


def _balance(a: Rows, places: range) -> list[float]:
    """Scales by powers of two, until each row is about as long as its column."""
    scales, is_changing = [1.0] * len(a), True
    while is_changing:
        is_changing = False
        for n in places:
            column = math.hypot(*[abs(a[k][n]) for k in places])
            row, factor = math.hypot(*[abs(a[n][k]) for k in places]), 1.0
            while 0 < column * factor < row / factor / 2:
                factor *= 2
            while 0 < row / factor <= column * factor / 2:
                factor /= 2
            if column * factor + row / factor < 0.95 * (column + row):
                scales[n], is_changing = scales[n] * factor, True
                a[n] = [x / factor for x in a[n]]
                for each in a:
                    each[n] *= factor
    return scales


def _triangular_vector(t: Rows, n: int, value: Any) -> list[Any]:
    """By back substitution. For a pair, `n` is its first row."""
    x: list[Any] = [0.0] * len(t)
    x[n] = 1.0
    if n + 1 < len(t) and t[n + 1][n]:
        above, below = t[n][n + 1], t[n + 1][n]
        is_above = abs(above) >= abs(below)
        x[n : n + 2] = (1.0, 1j * value.imag / above) if is_above else (-value.imag / below, 1j)
    # A repeated eigenvalue would divide by zero.
    least = max(2 * ROUNDING * abs(value), TINY / ROUNDING)
    while n:
        n -= 1
        rest = -sum([a * b for a, b in zip(t[n], x, strict=True)])
        d = t[n][n] - value
        if n and t[n][n - 1]:
            other = -sum([a * b for a, b in zip(t[n - 1], x, strict=True)])
            a, b, c = t[n - 1][n - 1] - value, t[n - 1][n], t[n][n - 1]
            determinant = a * d - b * c or least
            x[n - 1], x[n] = (
                (other * d - b * rest) / determinant,
                (a * rest - c * other) / determinant,
            )
            n -= 1
        else:
            x[n] = rest / (d if abs(d) >= least else least)
        if (size := max(map(abs, x))) > 1:
            x = [each / size for each in x]
    return x


def _unit(vector: Any, is_real: bool) -> Any:
    """Its largest entry is real. That is also positive, if the matrix is complex."""
    largest = vector[abs(vector).argmax()]
    sign = -1 if is_real and largest.real < 0 else 1
    vector = vector * (sign * abs(largest) / largest)
    return vector / np.linalg.norm(vector)


def _decompose(a: Any, has_vectors: bool) -> tuple[Any, ...]:
    if not np.isfinite(a).all():
        raise LinAlgError("Array must not contain infs or NaNs")
    is_real = a.dtype.kind == "f"
    order, places = _isolate(a.tolist())
    rows = a[order][:, order].tolist()
    scales, a = _balance(rows, places), np.array(rows)
    q = hessenberg(a)
    schur = Schur(a.tolist(), q.T.tolist() if has_vectors else [], is_real)
    values = schur.eigenvalues()
    if not has_vectors:
        return (np.array(values, None if is_real else complex),)
    basis = (np.array(schur.basis) * scales).T[np.argsort(order)]
    vectors: list[Any] = []
    for n, value in enumerate(values):
        if is_real and value.imag < 0:
            vectors.append(vectors[-1].conj())
        else:
            vectors.append(_unit(basis @ _triangular_vector(schur.h, n, value), is_real))
    return np.array(values, None if is_real else complex), np.array(vectors).T


class EigResult(NamedTuple):
    eigenvalues: Any
    eigenvectors: Any


def eig(a: Any) -> EigResult:
    return EigResult(*for_each_matrix(lambda m: _decompose(m, True), a, is_square=True))


def eigvals(a: Any) -> Any:
    return for_each_matrix(lambda m: _decompose(m, False), a, is_square=True)[0]
