"""The Schur form of a Hessenberg matrix, by the shifted QR method."""

import cmath
import math
from typing import Any

from vivant.export.web.library.numpy.linalg.orthogonal import Rows, rotate
from vivant.export.web.library.numpy.linalg.stacks import MOST_SWEEPS, ROUNDING, TINY, LinAlgError

_ULP = 2 * ROUNDING
# After this many sweeps with nothing found, one shift is made up, to break the symmetry.
_PATIENCE = 10


def _size(z: complex) -> float:
    return abs(z.real) + abs(z.imag)


class Schur:
    """`h` becomes triangular, but for a 2 by 2 block for each complex pair of a real matrix.

    `basis` has a row for each Schur vector, or no rows if only the eigenvalues are wanted.
    """

    def __init__(self, h: Rows, basis: Rows, is_real: bool) -> None:
        self.h, self.basis = h, basis
        last, sweeps = len(h) - 1, 0
        while last >= 0:
            first = last
            while first and not self._is_negligible(first):
                first -= 1
            if first:
                h[first][first - 1] = 0.0
            if last - first <= is_real:
                if first < last:
                    self._standardize(first)
                last, sweeps = first - 1, 0
            elif (sweeps := sweeps + 1) > MOST_SWEEPS * len(h):
                raise LinAlgError("Eigenvalues did not converge")
            else:
                (self._sweep_twice if is_real else self._sweep)(first, last, sweeps)

    def eigenvalues(self) -> list[Any]:
        values = [row[n] for n, row in enumerate(self.h)]
        for n in range(1, len(values)):
            if below := self.h[n][n - 1]:
                turning = math.sqrt(abs(self.h[n - 1][n])) * math.sqrt(abs(below))
                values[n - 1 : n + 1] = complex(values[n], turning), complex(values[n], -turning)
        return values

    def _is_negligible(self, n: int) -> bool:
        """Whether the entry left of this one of the diagonal is. Ahues and Tisseur, 1997."""
        h = self.h
        below, a, d = abs(h[n][n - 1]), h[n - 1][n - 1], h[n][n]
        if below <= TINY / _ULP:
            return True
        near = _size(a) + _size(d) or sum(
            abs(h[k][k - 1]) for k in (n - 1, n + 1) if 0 < k < len(h)
        )
        coupling = _size(h[n][n - 1] * h[n - 1][n])
        return bool(below <= _ULP * near and coupling <= _ULP * _size(d) * _size(a - d) + TINY)

    def _turn(self, n: int, cos: Any, sin: Any) -> None:
        """Rotates this row and the next, and then those columns."""
        rotate(self.h, n, n + 1, cos, sin)
        back = sin.conjugate()
        for row in self.h:
            row[n], row[n + 1] = cos * row[n] + back * row[n + 1], cos * row[n + 1] - sin * row[n]
        rotate(self.basis, n, n + 1, cos, back)

    def _reflect(self, n: int, vector: list[float]) -> None:
        """By the reflection that clears all of `vector` but its first entry, which is in row n."""
        if not any(vector[1:]):
            return
        length = -math.copysign(math.hypot(*vector), vector[0])
        weight = (length - vector[0]) / length
        axis = list(enumerate([1.0, *(x / (vector[0] - length) for x in vector[1:])], n))
        for rows in (self.h, self.basis):
            for column in range(len(rows)):
                along = weight * sum([x * rows[k][column] for k, x in axis])
                for k, x in axis:
                    rows[k][column] -= along * x
        for row in self.h:
            along = weight * sum([x * row[k] for k, x in axis])
            for k, x in axis:
                row[k] -= along * x

    def _sweep(self, first: int, last: int, sweeps: int) -> None:
        """For complex numbers, with Wilkinson's shift. It starts as low as it can."""
        h = self.h
        shift, coupling = h[last][last], h[last - 1][last] * h[last][last - 1]
        if not sweeps % _PATIENCE:
            n = first if sweeps % (2 * _PATIENCE) else last
            shift = h[n][n] + 0.75 * abs(h[n + 1][n] if n == first else h[n][n - 1])
        elif coupling:
            half = (h[last - 1][last - 1] - shift) / 2
            root = cmath.sqrt(half * half + coupling)
            shift -= coupling / (half + (-root if (half.conjugate() * root).real < 0 else root))
        for start in range(last - 1, first - 1, -1):
            a, d = h[start][start], h[start + 1][start + 1]
            spill = abs(h[start][start - 1] * h[start + 1][start])
            if spill <= _ULP * _size(a - shift) * (_size(a) + _size(d)):
                break
        for n in range(start, last):
            x, y = (h[n][n] - shift, h[n + 1][n]) if n == start else (h[n][n - 1], h[n + 1][n - 1])
            if length := math.hypot(abs(x), abs(y)):
                self._turn(n, abs(x) / length, (x / abs(x) if x else 1) * y.conjugate() / length)
            if n:
                h[n + 1][n - 1] = 0.0

    def _shifts(self, first: int, last: int, sweeps: int) -> tuple[float, float]:
        """A conjugate pair, as its real and imaginary parts. Of two real ones, the nearer twice."""
        h = self.h
        if not sweeps % _PATIENCE:
            n, row = (first, first + 2) if sweeps % (2 * _PATIENCE) else (last, last)
            size = abs(h[row][row - 1]) + abs(h[row - 1][row - 2])
            return h[n][n] + 0.75 * size, math.sqrt(0.4375) * size
        # Where both are as near, rounding decides, so these are scaled as LAPACK's are.
        block = h[last - 1][last - 1 : last + 1] + h[last][last - 1 : last + 1]
        scale = sum(map(abs, block))
        a, b, c, d = (x / scale for x in block)
        middle = (a + d) / 2
        square = b * c - (a - middle) * (d - middle)
        root = math.sqrt(abs(square))
        if square <= 0:
            return middle * scale, root * scale
        return min(middle + root, middle - root, key=lambda x: abs(x - d)) * scale, 0.0

    def _sweep_twice(self, first: int, last: int, sweeps: int) -> None:
        """The same for real numbers, by Francis's double step."""
        h, (real, imaginary) = self.h, self._shifts(first, last, sweeps)
        for start in range(last - 2, first - 1, -1):
            a, below, d = h[start][start], h[start + 1][start], h[start + 1][start + 1]
            x = below * h[start][start + 1] + (a - real) ** 2 + imaginary**2
            vector = [x, below * (a + d - 2 * real), below * h[start + 2][start + 1]]
            spill = abs(h[start][start - 1]) * (abs(vector[1]) + abs(vector[2]))
            if spill <= _ULP * abs(x) * (abs(h[start - 1][start - 1]) + abs(a) + abs(d)):
                break
        for n in range(start, last):
            rows = range(n, min(n + 3, last + 1))
            self._reflect(n, vector if n == start else [h[k][n - 1] for k in rows])
            for k in rows[1:] if n else ():
                h[k][n - 1] = 0.0

    def _standardize(self, n: int) -> None:
        """A real block becomes triangular, or else gets equal entries on its diagonal."""
        top, bottom = self.h[n : n + 2]
        (a, b), (c, d) = top[n : n + 2], bottom[n : n + 2]
        half = (a - d) / 2
        square = half * half + b * c
        if not b:
            self._turn(n, 0.0, 1.0)
        elif square >= 4 * _ULP * max(abs(half), abs(b), abs(c)):
            lead = half + math.copysign(math.sqrt(square), half)
            self._turn(n, lead / math.hypot(lead, c), c / math.hypot(lead, c))
            top[n], bottom[n], bottom[n + 1] = d + lead, 0.0, d - b * c / lead
        elif half:
            size = math.hypot(b + c, a - d)
            cos = math.sqrt((1 + abs(b + c) / size) / 2)
            self._turn(n, cos, -half / (size * cos) * math.copysign(1, b + c))
            top[n] = bottom[n + 1] = (top[n] + bottom[n + 1]) / 2
        # What is left has two real eigenvalues only if they are nearly equal.
        b, c = top[n + 1], bottom[n]
        if c and b * c >= 0:
            self._turn(n, math.sqrt(b / (b + c)), math.sqrt(c / (b + c)))
            bottom[n] = 0.0
