"""Polynomials, as coefficients from the highest power down."""

from typing import Any

import numpy as np


def polyval(p: Any, x: Any) -> Any:
    x = x if isinstance(x, poly1d) else np.asarray(x)
    total: Any = 0 if isinstance(x, poly1d) else np.zeros_like(x)
    for coefficient in np.asarray(p):
        total = x * total + coefficient
    return total


def _like(coefficients: Any, *given: Any) -> Any:
    """A `poly1d`, if any of those that were given is."""
    is_wrapped = any(isinstance(each, poly1d) for each in given)
    return poly1d(coefficients) if is_wrapped else coefficients


def polyder(p: Any, m: int = 1) -> Any:
    c = np.asarray(p)
    for _ in range(m):
        c = c[:-1] * np.arange(len(c) - 1, 0, -1)
    return _like(c, p)


def polyint(p: Any, m: int = 1, k: Any = None) -> Any:
    c = np.asarray(p)
    for constant in np.resize(0.0 if k is None else k, m):
        c = np.append(c / np.arange(len(c), 0, -1), constant)
    return _like(c, p)


def polyadd(a1: Any, a2: Any) -> Any:
    a, b = np.atleast_1d(a1, a2)
    size = max(len(a), len(b))
    return _like(np.pad(a, (size - len(a), 0)) + np.pad(b, (size - len(b), 0)), a1, a2)


def polysub(a1: Any, a2: Any) -> Any:
    return _like(polyadd(np.asarray(a1), -np.asarray(a2)), a1, a2)


def polymul(a1: Any, a2: Any) -> Any:
    return _like(np.convolve(_trimmed(a1), _trimmed(a2)), a1, a2)


def polydiv(u: Any, v: Any) -> tuple[Any, Any]:
    rest, divisor = np.atleast_1d(u) + 0.0 * np.atleast_1d(v)[0], np.atleast_1d(v) + 0.0
    quotient = np.zeros(max(len(rest) - len(divisor) + 1, 1), rest.dtype)
    for n in range(len(rest) - len(divisor) + 1):
        quotient[n] = 1 / divisor[0] * rest[n]
        rest[n : n + len(divisor)] -= quotient[n] * divisor
    while len(rest) > 1 and abs(rest[0]) <= 1e-8:
        rest = rest[1:]
    return _like(quotient, u, v), _like(rest, u, v)


def poly(seq_of_zeros: Any) -> Any:
    zeros = np.atleast_1d(seq_of_zeros)
    return _with_roots(np.linalg.eigvals(zeros) if zeros.ndim == 2 else zeros)


def _with_roots(given: Any) -> Any:
    zeros = np.atleast_1d(given) * 1.0
    c = np.ones(1, zeros.dtype)
    for zero in zeros:
        c = np.convolve(c, np.array([1, -zero], zeros.dtype))
    is_real = (np.sort(zeros) == np.sort(zeros.conj())).all()
    return (c.real.copy() if is_real else c) if len(zeros) else 1.0


def roots(p: Any) -> Any:
    """The eigenvalues of its companion matrix, and then the roots at 0."""
    c = _trimmed(p) * 1.0
    nonzero, found = np.trim_zeros(c, "b"), np.zeros(0)
    if len(nonzero) > 1:
        companion = np.eye(len(nonzero) - 1, k=-1, dtype=c.dtype)
        companion[0] = -nonzero[1:] / nonzero[0]
        found = np.linalg.eigvals(companion)
    return np.append(found, np.zeros(len(c) - max(len(nonzero), 1), found.dtype))


def least_squares(basis: Any, y: Any, w: Any) -> Any:
    """The weights of the columns. Each is scaled first, so that high powers swamp no others."""
    y = np.asarray(y) + 0.0
    if w is not None:
        basis, y = (basis.T * w).T, (y.T * w).T
    scale = np.sqrt((basis * basis).sum(0))
    scale[scale == 0] = 1
    return (np.linalg.lstsq(basis / scale, y, len(y) * 2.0**-52)[0].T / scale).T


def polyfit(x: Any, y: Any, deg: int, *, w: Any = None) -> Any:
    return least_squares(np.vander(np.asarray(x, float), deg + 1), y, w)


def _trimmed(p: Any) -> Any:
    given = np.atleast_1d(p)
    return np.trim_zeros(given, "f") if given.any() else np.zeros(1, given.dtype)


class poly1d:
    def __init__(self, c_or_r: Any, r: bool = False) -> None:
        self.coeffs: Any = _trimmed(_with_roots(c_or_r) if r else c_or_r)
        self.c = self.coef = self.coefficients = self.coeffs
        self.order = len(self.coeffs) - 1

    @property
    def roots(self) -> Any:
        return roots(self.coeffs)

    @property
    def r(self) -> Any:
        return self.roots

    def __array__(self) -> Any:
        return self.coeffs

    def __call__(self, val: Any) -> Any:
        return polyval(self.coeffs, val)

    def __iter__(self) -> Any:
        return iter(self.coeffs)

    def __getitem__(self, power: int) -> Any:
        return self.coeffs[self.order - power] if 0 <= power <= self.order else self.c.dtype.type(0)

    def __neg__(self) -> "poly1d":
        return poly1d(-self.coeffs)

    def __add__(self, other: Any) -> Any:
        return polyadd(self, other)

    def __sub__(self, other: Any) -> Any:
        return polysub(self, other)

    def __rsub__(self, other: Any) -> Any:
        return polysub(other, self)

    def __mul__(self, other: Any) -> Any:
        return polymul(self, other)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Any) -> Any:
        return poly1d(self.coeffs / other) if np.isscalar(other) else polydiv(self, other)

    def __pow__(self, power: int) -> Any:
        return self ** (power - 1) * self if power else poly1d([1])

    def deriv(self, m: int = 1) -> Any:
        return polyder(self, m)

    def integ(self, m: int = 1, k: Any = 0) -> Any:
        return polyint(self, m, k)
