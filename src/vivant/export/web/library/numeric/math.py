"""`math`. The functions that scenes call in their loops are in the runtime."""

import math
from collections.abc import Iterable
from typing import Any

from vivant.export.web.library import js

__all__ = [
    *("comb", "dist", "erf", "erfc", "exp2", "factorial", "frexp", "fsum", "gamma", "gcd"),
    *("isclose", "isqrt", "lcm", "ldexp", "lgamma", "modf", "perm", "prod", "remainder", "sumprod"),
    *("nextafter", "ulp"),
]

_IN_RUNTIME = """
    Acos Acosh Asin Asinh Atan Atan2 Atanh Cbrt Ceil Copysign Cos Cosh Degrees Exp Expm1 Fabs Floor
    Fmod Hypot IsFinite IsInf IsNan Log Log10 Log1p Log2 Pow Radians Sin Sinh Sqrt Tan Tanh Trunc
"""
SUBSTITUTES = [(getattr(math, n.lower()), getattr(js, f"math{n}")) for n in _IN_RUNTIME.split()]

# Of Stirling's series: B(2k) / (2k (2k - 1)), from the Bernoulli numbers.
_STIRLING = (1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360, 1 / 156)
_STIRLING_FROM = 12


def dist(p: Iterable[float], q: Iterable[float]) -> float:
    return math.hypot(*[a - b for a, b in zip(p, q, strict=True)])


def exp2(x: float) -> float:
    return math.pow(2, x)


def isclose(a: float, b: float, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
    gap = abs(a - b)
    return bool(a == b or (gap < math.inf and gap <= max(rel_tol * max(abs(a), abs(b)), abs_tol)))


def modf(x: float) -> tuple[float, float]:
    whole = math.copysign(math.trunc(x), x) if math.isfinite(x) else float(x)
    return math.copysign(0.0 if math.isinf(x) else x - whole, x), whole


def remainder(x: float, y: float) -> float:
    size, twice = abs(float(y)), abs(math.fmod(x, 2.0 * y))
    rest = math.fmod(twice, size)
    is_past_half = rest > size - rest or (rest == size - rest and twice > size)
    return math.copysign(1, x) * (rest - size if is_past_half else rest)


def ldexp(x: float, i: int) -> float:
    return float(x * 2.0 ** (i // 2) * 2.0 ** (i - i // 2))


def frexp(x: float) -> tuple[float, int]:
    if x == 0 or not math.isfinite(x):
        return float(x), 0
    top, bottom = float(x).as_integer_ratio()
    power = top.bit_length() - bottom.bit_length() + 1
    return ldexp(x, -power), power


def ulp(x: float) -> float:
    if not math.isfinite(x):
        return abs(x)
    return ldexp(1, max(frexp(x)[1] - 53, -1074) if x else -1074)


def nextafter(x: float, y: float) -> float:
    if not (x < y or x > y):
        return float(y if x == y else x + y)
    if math.isinf(x):
        return math.copysign(ldexp(2 - 2.0**-52, 1023), x)
    if x == 0 or (y > x) == (x > 0):
        return x + math.copysign(ulp(x), y - x)
    # Below a power of two, floats are twice as close.
    return math.copysign(abs(x) - ulp(x * (1 - 2.0**-53)), x)


def fsum(values: Iterable[float]) -> float:
    """Exact, as a fraction whose denominator is a power of two."""
    total, unit, infinite = 0, 1, 0.0
    for value in map(float, values):
        if not math.isfinite(value):
            infinite += value
            continue
        top, bottom = value.as_integer_ratio()
        if bottom > unit:
            total, unit = total * (bottom // unit), bottom
        total += top * (unit // bottom)
    return infinite or total / unit


def prod(iterable: Iterable[Any], *, start: Any = 1) -> Any:
    for factor in iterable:
        start = start * factor
    return start


def sumprod(p: Iterable[Any], q: Iterable[Any]) -> Any:
    return sum(a * b for a, b in zip(p, q, strict=True))


def perm(n: int, k: int | None = None) -> Any:
    k = n if k is None else k
    if n < 0 or k < 0:
        raise ValueError("n and k must not be negative")
    return prod(range(n - k + 1, n + 1))


def factorial(n: int) -> Any:
    return perm(n)


def comb(n: int, k: int) -> Any:
    return perm(n, k) // perm(k)


def gcd(*integers: int) -> int:
    a = 0
    for b in map(js.toInteger, integers):
        while b:
            a, b = b, a % b
    return abs(a)


def lcm(*integers: int) -> int:
    a = 1
    for b in map(js.toInteger, integers):
        a = abs(a * b) // gcd(a, b) if a and b else 0
    return a


def isqrt(n: int) -> int:
    n = js.toInteger(n)
    if n < 0:
        raise ValueError("isqrt() argument must be nonnegative")
    root: int = 1 << (n.bit_length() + 1) // 2
    while root * root > n:
        root = (root + n // root) // 2
    return root


def erf(x: float) -> float:
    if not abs(x) < 1.5:
        return math.copysign(1 - erfc(abs(x)), x)
    series = 0.0
    for k in range(30, -1, -1):
        series = 1 + series * 2 * x * x / (2 * k + 3)
    return 2 / math.sqrt(math.pi) * x * math.exp(-x * x) * series


def erfc(x: float) -> float:
    if x < 1.5:
        return 1 - erf(x)
    fraction = float(x)
    for k in range(200, 0, -1):
        fraction = x + k / 2 / fraction
    return math.exp(-x * x) / math.sqrt(math.pi) / fraction


def lgamma(x: float) -> float:
    if x <= 0 and x == math.floor(x):
        raise ValueError("math domain error")
    if x < 0:
        return math.log(math.pi / abs(math.sin(math.pi * (x % 1)))) - lgamma(1 - x)
    if x in (1, 2):
        return 0.0
    shift = 1.0
    while x < _STIRLING_FROM:
        shift, x = shift * x, x + 1
    series = sum(term / x ** (2 * k + 1) for k, term in enumerate(_STIRLING))
    return (x - 0.5) * math.log(x) - x + math.log(math.tau) / 2 + series - math.log(shift)


def gamma(x: float) -> float:
    if 0 < x < 172 and x == math.floor(x):
        return float(factorial(int(x) - 1))
    return math.exp(lgamma(x)) * (-1 if x < 0 and math.floor(x) % 2 else 1)
