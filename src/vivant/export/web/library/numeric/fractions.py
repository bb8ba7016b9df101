"""`fractions`."""

import math
import operator
from collections.abc import Callable
from typing import Any, TypeAlias

__all__ = ["Fraction"]

_Binary: TypeAlias = Callable[[Any, Any], Any]


def _operators(
    exact: Callable[[int, int, int, int], Any], inexact: _Binary
) -> tuple[_Binary, _Binary]:
    """An operator and its reflection. `exact` takes a/b and c/d as a, b, c, d."""

    def apply(x: Any, y: Any) -> Any:
        if isinstance(x, int | Fraction) and isinstance(y, int | Fraction):
            return exact(x.numerator, x.denominator, y.numerator, y.denominator)
        return inexact(*(float(each) if isinstance(each, Fraction) else each for each in (x, y)))

    return apply, lambda x, y: apply(y, x)


def _comparison(compare: _Binary) -> _Binary:
    def apply(x: Any, y: Any) -> Any:
        if not isinstance(y, int | float | Fraction):
            return NotImplemented
        if isinstance(y, float) and not math.isfinite(y):
            return compare(0.0, y)
        top, bottom = y.as_integer_ratio()
        return compare(x.numerator * bottom, top * x.denominator)

    return apply


class Fraction:
    def __init__(self, numerator: Any = 0, denominator: Any = 1) -> None:
        if isinstance(numerator, str):
            above, _, below = numerator.strip().partition("/")
            digits, _, exponent = above.lower().partition("e")
            whole, _, decimals = digits.partition(".")
            power = int(exponent or 0) - len(decimals)
            numerator = int(whole + decimals) * 10 ** max(power, 0)
            denominator = int(below or 10 ** max(-power, 0))
        (a, b), (c, d) = numerator.as_integer_ratio(), denominator.as_integer_ratio()
        if c == 0:
            raise ZeroDivisionError(f"Fraction({a}, 0)")
        common = math.gcd(a * d, b * c) * (1 if c > 0 else -1)
        self._numerator: int = a * d // common
        self._denominator: int = b * c // common

    @classmethod
    def from_float(cls, f: float) -> "Fraction":
        return cls(f)

    @property
    def numerator(self) -> int:
        return self._numerator

    @property
    def denominator(self) -> int:
        return self._denominator

    def as_integer_ratio(self) -> tuple[int, int]:
        return self._numerator, self._denominator

    def limit_denominator(self, max_denominator: int = 1_000_000) -> "Fraction":
        """The last convergent of its continued fraction that fits, or the semiconvergent after."""
        if self._denominator <= max_denominator:
            return self
        (top, bottom), before, last = self.as_integer_ratio(), (0, 1), (1, 0)
        while before[1] + (term := top // bottom) * last[1] <= max_denominator:
            before, last = last, (before[0] + term * last[0], before[1] + term * last[1])
            top, bottom = bottom, top % bottom
        term = (max_denominator - before[1]) // last[1]
        after = Fraction(before[0] + term * last[0], before[1] + term * last[1])
        options: list[Any] = [Fraction(*last), after]
        nearest: Fraction = min(options, key=lambda each: abs(each - self))
        return nearest

    __add__, __radd__ = _operators(lambda a, b, c, d: Fraction(a * d + c * b, b * d), operator.add)
    __sub__, __rsub__ = _operators(lambda a, b, c, d: Fraction(a * d - c * b, b * d), operator.sub)
    __mul__, __rmul__ = _operators(lambda a, b, c, d: Fraction(a * c, b * d), operator.mul)
    __truediv__, __rtruediv__ = _operators(
        lambda a, b, c, d: Fraction(a * d, b * c), operator.truediv
    )
    __floordiv__, __rfloordiv__ = _operators(lambda a, b, c, d: a * d // (b * c), operator.floordiv)
    __mod__, __rmod__ = _operators(
        lambda a, b, c, d: Fraction(a * d % (b * c), b * d), operator.mod
    )
    __eq__, __lt__, __le__ = map(_comparison, (operator.eq, operator.lt, operator.le))
    __gt__, __ge__ = map(_comparison, (operator.gt, operator.ge))

    def __pow__(self, power: Any) -> Any:
        if not isinstance(power, int | Fraction) or power.denominator != 1:
            return float(self) ** (float(power) if isinstance(power, Fraction) else power)
        top, bottom = self.as_integer_ratio()[:: -1 if power.numerator < 0 else 1]
        return Fraction(top ** abs(power.numerator), bottom ** abs(power.numerator))

    def __rpow__(self, base: Any) -> Any:
        if self._denominator != 1:
            return base ** float(self)
        is_exact = isinstance(base, int) and self._numerator < 0
        return (Fraction(base) if is_exact else base) ** self._numerator

    def __divmod__(self, other: Any) -> tuple[Any, Any]:
        return self // other, self % other

    def __pos__(self) -> "Fraction":
        return self

    def __neg__(self) -> "Fraction":
        return Fraction(-self._numerator, self._denominator)

    def __abs__(self) -> "Fraction":
        return Fraction(abs(self._numerator), self._denominator)

    def __bool__(self) -> bool:
        return self._numerator != 0

    def __float__(self) -> float:
        return self._numerator / self._denominator

    def __floor__(self) -> int:
        return self._numerator // self._denominator

    def __ceil__(self) -> int:
        return -(-self._numerator // self._denominator)

    def __trunc__(self) -> int:
        return self.__ceil__() if self._numerator < 0 else self.__floor__()

    def __round__(self, ndigits: int | None = None) -> Any:
        if ndigits is not None:
            unit: Any = Fraction(10) ** ndigits
            return round(unit * self) / unit
        below, rest = divmod(self._numerator, self._denominator)
        return below + ((2 * rest, below % 2) > (self._denominator, 0))

    def __hash__(self) -> int:
        prime = 2**61 - 1
        size = abs(self._numerator) * pow(self._denominator, prime - 2, prime) % prime
        return hash(-size if self._numerator < 0 else size)

    def __str__(self) -> str:
        return f"{self._numerator}/{self._denominator}".removesuffix("/1")

    def __repr__(self) -> str:
        return f"Fraction({self._numerator}, {self._denominator})"
