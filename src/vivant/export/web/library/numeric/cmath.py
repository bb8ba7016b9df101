"""`cmath`, for finite numbers."""

import math

from vivant.export.web.library import js

__all__ = [
    *("acos", "acosh", "asin", "asinh", "atan", "atanh", "cos", "cosh", "exp", "isclose"),
    *("isfinite", "isinf", "isnan", "log", "log10", "phase", "polar", "rect", "sin", "sinh"),
    *("sqrt", "tan", "tanh"),
]


def _parts(z: complex) -> tuple[float, float]:
    z = complex(z)
    return z.real, z.imag


def _turned(z: complex) -> complex:
    """Times i, with the signs of zeros kept."""
    x, y = _parts(z)
    return complex(-y, x)


def _turned_back(z: complex) -> complex:
    return complex(z.imag, -z.real)


def phase(z: complex) -> float:
    x, y = _parts(z)
    return math.atan2(y, x)


def polar(z: complex) -> tuple[float, float]:
    return abs(complex(z)), phase(z)


def rect(r: float, phi: float) -> complex:
    made: complex = js.fromPolar(js.toNumber(r), js.toNumber(phi))
    return made


def exp(z: complex) -> complex:
    x, y = _parts(z)
    return rect(math.exp(x), y)


def log(z: complex, base: complex | None = None) -> complex:
    if base is not None:
        return log(z) / log(base)
    size, angle = polar(z)
    return complex(math.log(size), angle)


def log10(z: complex) -> complex:
    return log(z) / math.log(10)


def sqrt(z: complex) -> complex:
    x, y = _parts(z)
    if x == y == 0:
        return complex(0.0, y)
    major = 2 * math.sqrt(abs(x) / 8 + math.hypot(x / 8, y / 8))
    minor = abs(y) / (2 * major)
    real, imag = (major, minor) if x >= 0 else (minor, major)
    return complex(real, math.copysign(imag, y))


def sinh(z: complex) -> complex:
    x, y = _parts(z)
    return complex(math.cos(y) * math.sinh(x), math.sin(y) * math.cosh(x))


def cosh(z: complex) -> complex:
    x, y = _parts(z)
    return complex(math.cos(y) * math.cosh(x), math.sin(y) * math.sinh(x))


def tanh(z: complex) -> complex:
    x, y = _parts(z)
    a, b = math.tanh(x), math.tan(y)
    return complex(a, b) / complex(1.0, a * b)


def sin(z: complex) -> complex:
    return _turned_back(sinh(_turned(z)))


def cos(z: complex) -> complex:
    return cosh(_turned(z))


def tan(z: complex) -> complex:
    return _turned_back(tanh(_turned(z)))


def asin(z: complex) -> complex:
    x, y = _parts(z)
    below, above = sqrt(complex(1 - x, -y)), sqrt(complex(1 + x, y))
    real = math.atan2(x, below.real * above.real - below.imag * above.imag)
    return complex(real, math.asinh(below.real * above.imag - below.imag * above.real))


def acos(z: complex) -> complex:
    x, y = _parts(z)
    below, above = sqrt(complex(1 - x, -y)), sqrt(complex(1 + x, y))
    imag = math.asinh(above.real * below.imag - above.imag * below.real)
    return complex(2 * math.atan2(below.real, above.real), imag)


def asinh(z: complex) -> complex:
    return _turned_back(asin(_turned(z)))


def acosh(z: complex) -> complex:
    angle = acos(z)
    return complex(abs(angle.imag), math.copysign(angle.real, complex(z).imag))


def atanh(z: complex) -> complex:
    x, y = _parts(z)
    return (log(complex(1 + x, y)) - log(complex(1 - x, -y))) / 2


def atan(z: complex) -> complex:
    return _turned_back(atanh(_turned(z)))


def isfinite(z: complex) -> bool:
    return all(map(math.isfinite, _parts(z)))


def isinf(z: complex) -> bool:
    return any(map(math.isinf, _parts(z)))


def isnan(z: complex) -> bool:
    return any(map(math.isnan, _parts(z)))


def isclose(a: complex, b: complex, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
    gap = abs(a - b)
    return a == b or (gap < math.inf and gap <= max(rel_tol * max(abs(a), abs(b)), abs_tol))
