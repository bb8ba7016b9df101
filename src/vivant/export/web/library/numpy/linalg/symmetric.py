"""Eigenvalues of Hermitian matrices, by the implicit QL method on a tridiagonal one."""

import math
from typing import Any, NamedTuple

import numpy as np

from vivant.export.web.library.numpy.linalg.orthogonal import (
    Rows,
    hessenberg,
    rotate,
    rotation,
    sort_with,
)
from vivant.export.web.library.numpy.linalg.stacks import (
    MOST_SWEEPS,
    MOST_UNDIVIDED,
    ROUNDING,
    TINY,
    LinAlgError,
    for_each_matrix,
)


class _Tridiagonal:
    """`beside[n]` couples `diagonal[n]` and the next. Each of `vectors` is an eigenvector."""

    def __init__(self, diagonal: list[float], beside: list[float], vectors: Rows) -> None:
        self.diagonal, self.beside, self.vectors = diagonal, beside, vectors
        self.sweeps_left = MOST_SWEEPS * len(diagonal)

    def solve(self) -> None:
        low = 0
        while low < len(self.diagonal):
            high = self._coupled_until(low, len(self.diagonal) - 1)
            # Eigenvalues come loose at the smaller end of a block.
            is_falling = abs(self.diagonal[high]) < abs(self.diagonal[low])
            self._solve_block(*((high, low, -1) if is_falling else (low, high, 1)))
            low = high + 1

    def _coupled_until(self, start: int, end: int) -> int:
        step = 1 if end > start else -1
        for n in range(start, end, step):
            link = min(n, n + step)
            scale = abs(self.diagonal[n] * self.diagonal[n + step])
            if self.beside[link] * self.beside[link] <= ROUNDING * ROUNDING * scale + TINY:
                self.beside[link] = 0.0
                return n
        return end

    def _solve_block(self, near: int, end: int, step: int) -> None:
        while (end - near) * step > 0:
            far = self._coupled_until(near, end)
            if far == near + step:
                self._solve_pair(min(near, far))
            if abs(far - near) < 2:
                near = far + step
            else:
                self._sweep(near, far, step)

    def _solve_pair(self, n: int) -> None:
        """The eigenvalue that is further from 0 comes first."""
        a, b, c = self.diagonal[n], self.beside[n], self.diagonal[n + 1]
        gap = math.hypot(a - c, 2 * b)
        x, y = -2 * b, a - c + (gap if a >= c else -gap)
        size = math.copysign(math.hypot(x, y), y if abs(y) > abs(x) else x)
        if (a + c >= 0) == (a >= c):
            x, y = -y, x
        rotate(self.vectors, n, n + 1, x / size, y / size)
        major = (a + c + (gap if a + c >= 0 else -gap)) / 2
        self.diagonal[n : n + 2] = major, (a * c - b * b) / major if a + c else -major
        self.beside[n] = 0.0

    def _sweep(self, near: int, far: int, step: int) -> None:
        """One step with Wilkinson's shift, which chases a bulge from `far` to `near`."""
        if not self.sweeps_left:
            raise LinAlgError("Eigenvalues did not converge")
        self.sweeps_left -= 1
        d, e, back = self.diagonal, self.beside, min(step, 0)
        slope = (d[near + step] - d[near]) / (2 * e[near + back])
        lead = (
            d[far] - d[near] + e[near + back] / (slope + math.copysign(math.hypot(slope, 1), slope))
        )
        cos, sin, moved = 1.0, 1.0, 0.0
        for n in range(far - step, near - step, -step):
            bulge, kept = sin * e[n + back], cos * e[n + back]
            cos, sin, length = rotation(lead, bulge)
            if n != far - step:
                e[n + step + back] = length
            rest = d[n + step] - moved
            mixed = (d[n] - rest) * sin + 2 * cos * kept
            moved, lead = sin * mixed, cos * mixed - kept
            d[n + step] = rest + moved
            rotate(self.vectors, n + step, n, cos, sin)
        d[near] -= moved
        e[near + back] = lead


def _decompose(a: Any, triangle: str, has_vectors: bool) -> tuple[Any, ...]:
    if triangle.upper() == "U":
        # LAPACK works this triangle from its last column.
        lower = np.tril(a[::-1, ::-1], -1)
        order = slice(None, None, -1)
    else:
        lower, order = np.tril(a, -1), slice(None)
    a = lower + lower.conj().T + np.diag(a.diagonal().real[order])
    q = hessenberg(a)[order, order]
    values, beside = (a.diagonal(k).real[order].tolist() for k in (0, -1))
    vectors = np.eye(len(a)).tolist() if has_vectors else []
    _Tridiagonal(values, beside.copy(), vectors).solve()
    if not has_vectors:
        return (np.sort(values),)
    sort_with(values, [vectors], range(len(a)))
    columns, cut = np.array(vectors).T, len(a) // 2
    if len(a) > MOST_UNDIVIDED:
        across = columns[cut - 1] + math.copysign(1, beside[cut - 1]) * columns[cut]
        columns[:, across > 0] *= -1
    return np.array(values), q @ columns


class EighResult(NamedTuple):
    eigenvalues: Any
    eigenvectors: Any


def eigh(a: Any, UPLO: str = "L") -> EighResult:
    return EighResult(*for_each_matrix(lambda m: _decompose(m, UPLO, True), a, is_square=True))


def eigvalsh(a: Any, UPLO: str = "L") -> Any:
    return for_each_matrix(lambda m: _decompose(m, UPLO, False), a, is_square=True)[0]
