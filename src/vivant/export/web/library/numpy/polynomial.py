"""`numpy.polynomial`: series in a family of polynomials, from the lowest degree up."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from vivant.export.web.library import js
from vivant.export.web.library.numpy.core.polynomials import least_squares

__all__ = ["Chebyshev", "Hermite", "HermiteE", "Laguerre", "Legendre", "Polynomial"]

_Recurrence: TypeAlias = Callable[[int], tuple[float, float, float]]


def _coefficients(c: Any) -> Any:
    return np.atleast_1d(c) * 1.0


def _trimmed(c: Any) -> Any:
    return np.trim_zeros(c, "b") if c.any() else c[:1]


class _Family:
    """`recurrence(n)` gives a, b and c, for which x p(n) = a p(n + 1) + b p(n) + c p(n - 1)."""

    def __init__(self, recurrence: _Recurrence, mass: float = 0.0) -> None:
        """`mass` is the integral of the weight under which the family is orthogonal."""
        self._recurrence, self._mass = recurrence, mass

    def _members(self, count: int, one: Any, times_x: Callable[[Any], Any]) -> list[Any]:
        found = [0 * one, one]
        for a, b, c in map(self._recurrence, range(count - 1)):
            found.append((times_x(found[-1]) - b * found[-1] - c * found[-2]) / a)
        return found[1:]

    def _times_x(self, size: int) -> Any:
        """The matrix that multiplies a series by x. The last degree falls off."""
        a, b, c = np.array([self._recurrence(n) for n in range(size)], float).T
        return np.diag(a[:-1], -1) + np.diag(b) + np.diag(c[1:], 1)

    def vander(self, x: Any, deg: int) -> Any:
        x = _coefficients(x)
        return np.stack(self._members(deg + 1, np.ones_like(x), lambda p: x * p), -1)

    def val(self, x: Any, c: Any) -> Any:
        x, c = np.asarray(x), _coefficients(c)
        members = self._members(len(c), np.ones_like(x) * 1.0, lambda p: x * p)
        return sum(np.multiply.outer(weight, p) for weight, p in zip(c, members, strict=True))

    def fit(self, x: Any, y: Any, deg: int, *, w: Any = None) -> Any:
        return least_squares(self.vander(x, deg), y, w)

    def add(self, c1: Any, c2: Any) -> Any:
        return _trimmed(np.polyadd(_coefficients(c1)[::-1], _coefficients(c2)[::-1])[::-1])

    def sub(self, c1: Any, c2: Any) -> Any:
        return self.add(c1, -_coefficients(c2))

    def mul(self, c1: Any, c2: Any) -> Any:
        a, b = _coefficients(c1), _coefficients(c2)
        x = self._times_x(len(a) + len(b) - 1)
        return _trimmed(a @ self._members(len(a), np.pad(b, (0, len(a) - 1)), lambda p: x @ p))

    def pow(self, c: Any, pow: int) -> Any:
        return self.mul(self.pow(c, pow - 1), c) if pow else np.ones(1)

    def line(self, off: Any, scl: Any) -> Any:
        a, b, _ = self._recurrence(0)
        return _trimmed(np.array([off + scl * b, scl * a]))

    def fromroots(self, roots: Any) -> Any:
        c = np.ones(1)
        for root in roots:
            c = self.mul(self.line(-root, 1), c)
        return c

    def of(self, other: "_Family", c: Any, off: Any = 0, scl: Any = 1) -> Any:
        """A series of another family in `off + scl * x`, as one of this family in x."""
        size = len(c := _coefficients(c))
        x = self._times_x(size) * scl + np.eye(size) * off
        return _trimmed(c @ other._members(size, np.eye(size)[0], lambda p: x @ p))

    def _derivative(self, size: int) -> Any:
        """The matrix that differentiates a series, from the derivative of the recurrence."""
        x, units, columns = self._times_x(size), np.eye(size), [np.zeros(size)] * 2
        for n in range(size - 1):
            a, b, c = self._recurrence(n)
            columns.append((units[n] + x @ columns[-1] - b * columns[-1] - c * columns[-2]) / a)
        return np.array(columns[1:]).T[:-1]

    def der(self, c: Any, m: int = 1, scl: Any = 1) -> Any:
        c = _coefficients(c)
        for _ in range(m):
            c = self._derivative(len(c)) @ c * scl if len(c) > 1 else c * 0
        return c

    def int(self, c: Any, m: Any = 1, k: Any = (), lbnd: Any = 0, scl: Any = 1) -> Any:
        c = _coefficients(c)
        for constant in [*np.ravel(k), *[0] * m][:m]:
            c = np.append(0, np.linalg.solve(self._derivative(len(c) + 1)[:, 1:], c * scl))
            c[0] = constant - self.val(lbnd, c)
        return c

    def roots(self, c: Any) -> Any:
        c = _trimmed(_coefficients(c))
        if len(c) < 2:
            return c[:0]
        x = self._times_x(len(c))
        companion = x[:-1, :-1] - np.outer(c[:-1] / c[-1], x[-1, :-1])
        return np.sort(np.linalg.eigvals(companion))

    def gauss(self, deg: Any) -> tuple[Any, Any]:
        """Golub and Welsch, 1969."""
        x = self._times_x(deg)
        nodes, vectors = np.linalg.eigh(np.sqrt(x * x.T))
        return nodes, self._mass * vectors[0] ** 2


_POWERS = _Family(lambda n: (1, 0, 0))
_CHEBYSHEV = _Family(lambda n: (0.5, 0, 0.5) if n else (1, 0, 0))
_LEGENDRE = _Family(lambda n: ((n + 1) / (2 * n + 1), 0, n / (2 * n + 1)), 2)
_HERMITE = _Family(lambda n: (0.5, 0, n), np.pi**0.5)
_HERMITE_E = _Family(lambda n: (1, 0, n), (2 * np.pi) ** 0.5)
_LAGUERRE = _Family(lambda n: (-n - 1, 2 * n + 1, -n), 1)


def _mapping(old: Any, new: Any) -> tuple[Any, Any]:
    """The offset and the scale that take one interval to another."""
    (low, high), (start, end) = old, new
    return (high * start - low * end) / (high - low), (end - start) / (high - low)


class _Series:
    """Its variable is `x`, once that is mapped from `domain` to `window`."""

    _family: _Family
    _interval = (-1, 1)
    __array_ufunc__ = None

    def __init__(self, coef: Any, domain: Any = None, window: Any = None) -> None:
        self.coef = _coefficients(coef)
        self.domain = np.array(self._interval if domain is None else domain, float)
        self.window = np.array(self._interval if window is None else window, float)

    @classmethod
    def fit(cls, x: Any, y: Any, deg: int, domain: Any = None, *, w: Any = None) -> Any:
        domain = (np.min(x), np.max(x)) if domain is None else domain
        fitted = cls(0, domain if len(domain) else None)
        return fitted._with(cls._family.fit(fitted._mapped(x), y, deg, w=w))

    @classmethod
    def basis(cls, deg: int, domain: Any = None, window: Any = None) -> Any:
        return cls([0] * deg + [1], domain, window)

    @classmethod
    def fromroots(cls, roots: Any) -> Any:
        return cls(cls._family.fromroots(roots))

    def _with(self, coef: Any) -> Any:
        return type(self)(coef, self.domain, self.window)

    def mapparms(self) -> tuple[Any, Any]:
        return _mapping(self.domain, self.window)

    def _mapped(self, x: Any) -> Any:
        offset, scale = self.mapparms()
        return offset + scale * np.asarray(x)

    def __call__(self, arg: Any) -> Any:
        return self._family.val(self._mapped(arg), self.coef)

    def __iter__(self) -> Any:
        return iter(self.coef)

    def _operand(self, other: Any) -> Any:
        if not isinstance(other, _Series):
            return other
        if type(other) is not type(self) or other.mapparms() != self.mapparms():
            raise TypeError("Polynomial types, domains or windows differ")
        return other.coef

    def __add__(self, other: Any) -> Any:
        return self._with(self._family.add(self.coef, self._operand(other)))

    def __sub__(self, other: Any) -> Any:
        return self._with(self._family.sub(self.coef, self._operand(other)))

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __mul__(self, other: Any) -> Any:
        return self._with(self._family.mul(self.coef, self._operand(other)))

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: float) -> Any:
        return self._with(self.coef / other)

    def __pow__(self, power: int) -> Any:
        return self._with(self._family.pow(self.coef, power))

    def __neg__(self) -> Any:
        return self._with(-self.coef)

    def __str__(self) -> Any:
        return js.gap("a polynomial as text")

    __repr__ = __str__

    def degree(self) -> int:
        return len(self.coef) - 1

    def truncate(self, size: int) -> Any:
        return self._with(self.coef[:size])

    def cutdeg(self, deg: int) -> Any:
        return self.truncate(deg + 1)

    def deriv(self, m: int = 1) -> Any:
        return self._with(self._family.der(self.coef, m, self.mapparms()[1]))

    def integ(self, m: int = 1, k: Any = (), lbnd: Any = None) -> Any:
        start = 0 if lbnd is None else self._mapped(lbnd)
        return self._with(self._family.int(self.coef, m, k, start, 1 / self.mapparms()[1]))

    def roots(self) -> Any:
        offset, scale = _mapping(self.window, self.domain)
        return offset + scale * self._family.roots(self.coef)

    def convert(self, domain: Any = None, kind: Any = None, window: Any = None) -> Any:
        made = (kind or type(self))(0, domain, window)
        offset, scale = _mapping(made.window, self._mapped(made.domain))
        return made._with(made._family.of(self._family, self.coef, offset, scale))

    def linspace(self, n: int = 100, domain: Any = None) -> tuple[Any, Any]:
        low, high = self.domain if domain is None else domain
        x = np.linspace(low, high, n)
        return x, self(x)


class Polynomial(_Series):
    _family = _POWERS


class Chebyshev(_Series):
    _family = _CHEBYSHEV


class Legendre(_Series):
    _family = _LEGENDRE


class Hermite(_Series):
    _family = _HERMITE


class HermiteE(_Series):
    _family = _HERMITE_E


class Laguerre(_Series):
    _family, _interval = _LAGUERRE, (0, 1)


@js.freezes(*(getattr(np.polynomial, name) for name in __all__))
def _freeze(given: Any) -> tuple[object, tuple[object, ...]]:
    return type(given), (given.coef, given.domain, given.window)


def _functions(module: Any, prefix: str, family: _Family) -> list[tuple[object, object]]:
    """`chebval` is `_CHEBYSHEV.val`, and so on."""
    names = "add der fit fromroots int line mul pow roots sub val vander" + " gauss" * bool(
        family._mass
    )
    pairs = [(getattr(module, prefix + name), getattr(family, name)) for name in names.split()]
    if family is not _POWERS:
        pairs.append((getattr(module, f"{prefix}2poly"), lambda c: _POWERS.of(family, c)))
        pairs.append((getattr(module, f"poly2{prefix}"), lambda pol: family.of(_POWERS, pol)))
    return pairs


SUBSTITUTES = [
    *_functions(np.polynomial.polynomial, "poly", _POWERS),
    *_functions(np.polynomial.chebyshev, "cheb", _CHEBYSHEV),
    *_functions(np.polynomial.legendre, "leg", _LEGENDRE),
    *_functions(np.polynomial.hermite, "herm", _HERMITE),
    *_functions(np.polynomial.hermite_e, "herme", _HERMITE_E),
    *_functions(np.polynomial.laguerre, "lag", _LAGUERRE),
]
