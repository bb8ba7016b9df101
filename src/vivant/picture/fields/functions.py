"""NumPy's functions on stand-ins, in terms of a program's few operations.

Each operand of a ufunc is a `Value` or a Python number, and at least one is a `Value`.
"""

import math
from collections.abc import Callable
from typing import Any

from vivant.errors import VivantError
from vivant.geometry.arrays import Symbolic
from vivant.picture.color import as_color
from vivant.picture.fields.tape import ONE

_LN2 = math.log(2)
# Whole powers up to this are products, which are quicker and exact.
_MOST_FACTORS = 64


def _varies(a: Any) -> bool:
    return isinstance(a, Symbolic)


def _either(*operands: Any) -> Any:
    return next(each for each in operands if _varies(each))


def _offset(a: Any) -> float:
    return (a.offset or 0.0) if _varies(a) else float(a)


def _is_test(a: Any) -> bool:
    return a.test is not None if _varies(a) else type(a) is bool


def _truth(a: Any, value: Any) -> int:
    step: int = a.truth() if _varies(a) else value.tape.record(("eq", value.operand(bool(a)), ONE))
    return step


def _logical(name: str, a: Any, b: Any) -> Any:
    value = _either(a, b)
    return value.tested(name, _truth(a, value), _truth(b, value))


def _not(a: Any) -> Any:
    return a.tested("not", a.truth())


def _add(a: Any, b: Any) -> Any:
    if not _varies(a):
        a, b = b, a
    return _logical("or", a, b) if a.test is not None and _is_test(b) else a.plus(b)


def _negative(a: Any) -> Any:
    return a.at(None).op("neg").at(None if a.offset is None else -a.offset).scaled_from(a, -1.0)


def _multiply(a: Any, b: Any) -> Any:
    if not _varies(a):
        a, b = b, a
    return _logical("and", a, b) if a.test is not None and _is_test(b) else a.times(b)


def _divide(a: Any, b: Any) -> Any:
    if _varies(b):
        made = b.made("div", b.operand(a), b.total())
        return made if _varies(a) else made.scaled_from(b.made("div", ONE, b.total()), a)
    return a.over(b)


def _floor(a: Any) -> Any:
    if a.offset is None:
        return a.op("floor")
    part = a.offset % 1 if math.isfinite(a.offset) else 0.0
    return a.at(part).op("floor").at(a.offset - part)


def _divmod(a: Any, b: Any) -> tuple[Any, Any]:
    periods = None
    if not _varies(b) and a.offset is not None:
        periods, rest = divmod(a.offset, b) if b else (math.nan, math.nan)
        a = a.made("add", a.step, a.operand(rest))
    quotient = a * (1 / b if _varies(b) or b else math.nan)
    if _varies(b) or a.tape.may_be_whole(a.step):
        # From the nearest multiple, since an exact one may give a quotient a hair off either way.
        nearest = quotient.op("add", 0.5).op("floor")
        left = a - nearest * b
        is_short = (left * b < 0).test
        count = left.made("select", is_short, nearest.op("sub", 1).step, nearest.step).op("floor")
        rest = left.made("select", is_short, left.op("add", b).step, left.total())
    else:
        count = quotient.op("floor")
        rest = (quotient - count) * b
    return count if periods is None else count + periods, rest


def _remainder(a: Any, b: Any) -> Any:
    if _varies(b):
        return _divmod(a, b)[1]
    a = a.wrapped(b)
    return a - _floor(a.at(a.offset)) if b == 1 else _divmod(a, b)[1]


def _sin(a: Any) -> Any:
    a = a.wrapped(math.tau)
    return (a if a.offset is None else a.at(a.offset % math.tau)).op("sin")


def _cos(a: Any) -> Any:
    return _sin(a + math.pi / 2)


def _power(a: Any, b: Any) -> Any:
    if type(b) is int and 0 < abs(b) <= _MOST_FACTORS:
        half = _power(a, abs(b) // 2) if abs(b) > 1 else None
        made = a if half is None else half * half * a if b % 2 else half * half
        return made if b > 0 else 1 / made
    if not _varies(b) and b == 0.5:
        return a.op("sqrt")
    if not _varies(a):
        a = b.filled(b, a)
    # The logarithm of 0 is kept finite, so that 0 ** 0 is 1.
    size = (abs(a).op("log2").op("max", -1e30) * b).op("exp2")
    parity = b % 2
    if _varies(b):
        sign = choose(parity == 0, 1, choose(parity == 1, -1, math.nan))
    else:
        sign = 1 if parity == 0 else -1 if parity == 1 else math.nan
    return choose(a < 0, size * sign, size)


def _compare(name: str, a: Any, b: Any) -> Any:
    value, gap = _either(a, b), _offset(b) - _offset(a)
    if not _varies(a):
        return value.tested(name, b.operand(-gap), b.step)
    if not _varies(b):
        return value.tested(name, a.step, a.operand(gap))
    is_plain = a.offset is None and b.offset is None
    return value.tested(name, a.step, b.step if is_plain else b.at(gap).total())


def _picked(value: Any, a: Any, b: Any, *start: Any) -> Any:
    """One of two. What their offsets have in common stays out of the 32 bits."""
    if not (_varies(a) and _varies(b)) or a.offset is None or b.offset is None:
        return value.made(*start, value.operand(a), value.operand(b))
    common = min(a.offset, b.offset, key=abs)
    common = common if 1 < abs(common) < math.inf else 0.0
    return value.made(*start, (a - common).total(), (b - common).total()).at(common)


def choose(test: Any, a: Any, b: Any) -> Any:
    """`np.where`."""
    value = _either(test, a, b)
    if _is_test(a) and _is_test(b):
        test = value.filled(value, test) != 0
        return (test & a) | (~test & b)
    return _picked(value, a, b, "select", _truth(test, value))


def _bounded(name: str, a: Any, b: Any) -> Any:
    """An input that is a bound is never NaN, which spares painters a test."""
    if not _varies(a):
        a, b = b, a
    return _picked(a, a, b, name) if _varies(b) or not math.isnan(b) else a + b


def _bits(name: str, a: Any, b: Any) -> Any:
    value = _either(a, b)
    words = [value.tape.record(("uint", value.operand(each))) for each in (a, b)]
    return value.made("float", value.tape.record((name, *words)))


def _and(a: Any, b: Any) -> Any:
    return _logical("and", a, b) if _is_test(a) and _is_test(b) else _bits("uand", a, b)


def _or(a: Any, b: Any) -> Any:
    return _logical("or", a, b) if _is_test(a) and _is_test(b) else a + (b - _bits("uand", a, b))


def _xor(a: Any, b: Any) -> Any:
    return a != b if _is_test(a) and _is_test(b) else _bits("uxor", a, b)


def _rint(a: Any) -> Any:
    up = _floor(a + 0.5)
    return up - (up - a == 0.5) * (up % 2)


def _atan2(a: Any, b: Any) -> Any:
    value = _either(a, b)
    return value.made("atan2", value.operand(a), value.operand(b))


def _exp(a: Any) -> Any:
    return (a * (1 / _LN2)).op("exp2")


def _log(a: Any) -> Any:
    return a.op("log2") * _LN2


def _other_side(a: Any) -> Any:
    return ((1 - a) * (1 + a)).op("sqrt")


def _signed(size: Any, a: Any) -> Any:
    return choose(a < 0, -size, size)


def _trunc(a: Any) -> Any:
    return choose(a < 0, -_floor(-a), _floor(a))


def _absolute(a: Any) -> Any:
    return a.op("abs")


UFUNCS: dict[str, Callable[..., Any]] = {
    "add": _add,
    "subtract": lambda a, b: a.plus(b, -1) if _varies(a) else _negative(b).plus(a),
    "multiply": _multiply,
    "divide": _divide,
    "floor_divide": lambda a, b: _divmod(a, b)[0],
    "remainder": _remainder,
    "divmod": _divmod,
    "fmod": lambda a, b: _signed(abs(a) % abs(b), a),
    "modf": lambda a: (a - _trunc(a), _trunc(a)),
    "power": _power,
    "float_power": _power,
    "negative": _negative,
    "positive": lambda a: a.at(a.offset),
    "absolute": _absolute,
    "fabs": _absolute,
    "sign": lambda a: choose(a > 0, 1, choose(a < 0, -1, a)),
    "copysign": lambda a, b: _signed(abs(a), b),
    "heaviside": lambda a, b: choose(
        a == 0, b, UFUNCS["sign"](_either(a, b).filled(b, a)) / 2 + 0.5
    ),
    "square": lambda a: a * a,
    "reciprocal": lambda a: 1 / a,
    "sqrt": lambda a: a.op("sqrt"),
    "cbrt": lambda a: _signed(abs(a) ** (1 / 3), a),
    "hypot": lambda a, b: (a * a + b * b).op("sqrt"),
    "floor": _floor,
    "ceil": lambda a: -_floor(-a),
    "trunc": _trunc,
    "rint": _rint,
    "minimum": lambda a, b: _bounded("min", a, b),
    "maximum": lambda a, b: _bounded("max", a, b),
    "fmin": lambda a, b: choose((a < b) | (b != b), a, b),
    "fmax": lambda a, b: choose((a > b) | (b != b), a, b),
    "exp": _exp,
    "exp2": lambda a: a.op("exp2"),
    "expm1": lambda a: _exp(a) - 1,
    "log": _log,
    "log2": lambda a: a.op("log2"),
    "log10": lambda a: _log(a) / math.log(10),
    "log1p": lambda a: _log(a + 1),
    "logaddexp": lambda a, b: _bounded("max", a, b) + _log(1 + _exp(-abs(a - b))),
    "sin": _sin,
    "cos": _cos,
    "tan": lambda a: _sin(a) / _cos(a),
    "arcsin": lambda a: _atan2(a, _other_side(a)),
    "arccos": lambda a: _atan2(_other_side(a), a),
    "arctan": lambda a: _atan2(a, 1),
    "arctan2": _atan2,
    "sinh": lambda a: (_exp(a) - _exp(-a)) / 2,
    "cosh": lambda a: (_exp(a) + _exp(-a)) / 2,
    "tanh": lambda a: 1 - 2 / (_exp(2 * a) + 1),
    "arcsinh": lambda a: _signed(_log(abs(a) + (a * a + 1).op("sqrt")), a),
    "arccosh": lambda a: _log(a + (a * a - 1).op("sqrt")),
    "arctanh": lambda a: _log((1 + a) / (1 - a)) / 2,
    "degrees": lambda a: a * (180 / math.pi),
    "radians": lambda a: a * (math.pi / 180),
    "less": lambda a, b: _compare("lt", a, b),
    "less_equal": lambda a, b: _compare("le", a, b),
    "greater": lambda a, b: _compare("lt", b, a),
    "greater_equal": lambda a, b: _compare("le", b, a),
    "equal": lambda a, b: _compare("eq", a, b),
    "not_equal": lambda a, b: _not(_compare("eq", a, b)),
    "isnan": lambda a: _not(a.tested("eq", a.total(), a.total())),
    "isinf": lambda a: abs(a) == math.inf,
    "isfinite": lambda a: abs(a) < math.inf,
    "logical_and": lambda a, b: _logical("and", a, b),
    "logical_or": lambda a, b: _logical("or", a, b),
    "logical_xor": lambda a, b: (a != 0) != (b != 0),
    "logical_not": _not,
    "bitwise_and": _and,
    "bitwise_or": _or,
    "bitwise_xor": _xor,
    "invert": lambda a: _not(a) if _is_test(a) else -1 - a,
    "left_shift": lambda a, b: a * 2**b,
    "right_shift": lambda a, b: a // 2**b,
}
UFUNCS["rad2deg"], UFUNCS["deg2rad"] = UFUNCS["degrees"], UFUNCS["radians"]


# Each of these takes some stand-in first, and then the arguments of NumPy's function.


def _where(value: Any, test: Any, *choices: Any) -> Any:
    if len(choices) != 2:
        raise VivantError("In a field, np.where takes a test and two values.")
    return value.apply("where", test, *[as_color(it) if type(it) is str else it for it in choices])


def _clip(value: Any, a: Any, a_min: Any = None, a_max: Any = None, **ends: Any) -> Any:
    for name, end in (("maximum", ends.get("min", a_min)), ("minimum", ends.get("max", a_max))):
        if end is not None:
            a = value.apply(name, a, end)
    return a


def _select(value: Any, tests: Any, choices: Any, default: Any = 0) -> Any:
    for test, choice in reversed(list(zip(tests, choices, strict=True))):
        default = _where(value, test, choice, default)
    return default


def _stack(value: Any, parts: Any, axis: int = 0) -> Any:
    if axis not in (-1, 2):
        raise VivantError("In a field, channels lie on the last axis: write axis=-1.")
    return value.stacked(parts)


def _interp(value: Any, a: Any, xp: Any, fp: Any) -> Any:
    made = fp[0]
    for n in range(1, len(xp)):
        span = xp[n] - xp[n - 1]
        share = ((a - xp[n - 1]) / span).clip(0, 1) if span else a >= xp[n]
        made = made + share * float(fp[n] - fp[n - 1])
    return made


def _round(value: Any, a: Any, decimals: int = 0) -> Any:
    return value.apply("rint", a * 10.0**decimals) / 10.0**decimals


def _without_nan(value: Any, a: Any, nan: float = 0.0) -> Any:
    return _where(value, value.apply("isnan", a), nan, a)


def _channels(a: Any, axis: Any) -> list[Any]:
    if axis not in (-1, 2) or a.ndim != 2:
        raise VivantError(
            "A field sees each point alone, so it can only work along channels, with axis=-1. "
            "For more, work out an array and use v.sample."
        )
    return list(a)


def _reduction(name: str) -> Callable[..., Any]:
    def reduced(value: Any, a: Any, axis: Any = None, keepdims: bool = False) -> Any:
        made, *rest = _channels(a, axis)
        for part in rest:
            made = value.apply(name, made, part)
        return made[..., None] if keepdims else made

    return reduced


_sum = _reduction("add")


def _mean(value: Any, a: Any, axis: Any = None, keepdims: bool = False) -> Any:
    return _sum(value, a, axis, keepdims) / len(list(a))


def _norm(value: Any, x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    if ord not in (None, 2):
        raise VivantError("In a field, np.linalg.norm has no `ord`. Write it out with abs.")
    return _sum(value, x * x, axis, keepdims) ** 0.5


def _dot(value: Any, a: Any, b: Any) -> Any:
    if _varies(b) or not hasattr(b[0], "__len__"):
        return _sum(value, a * b, -1)
    return value.stacked([_dot(value, a, [row[n] for row in b]) for n in range(len(b[0]))])


def _cross(value: Any, a: Any, b: Any) -> Any:
    (p, q, r), (s, t, u) = value.stacked([a]), value.stacked([b])
    return value.stacked([q * u - r * t, r * s - p * u, p * t - q * s])


def _expanded(value: Any, a: Any, axis: Any) -> Any:
    return _stack(value, [a], axis)


ARRAY_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "sum": _sum,
    "prod": _reduction("multiply"),
    "min": _reduction("minimum"),
    "max": _reduction("maximum"),
    "all": _reduction("logical_and"),
    "any": _reduction("logical_or"),
    "mean": _mean,
    "norm": _norm,
    "dot": _dot,
    "cross": _cross,
    "expand_dims": _expanded,
    "where": _where,
    "clip": _clip,
    "select": _select,
    "stack": _stack,
    "concatenate": _stack,
    "dstack": lambda value, parts: value.stacked(parts),
    "interp": _interp,
    "round": _round,
    "around": _round,
    "nan_to_num": _without_nan,
    "sinc": lambda _, a: choose(a == 0, 1, _sin(a * math.pi) / (a * math.pi)),
    "zeros_like": lambda value, a, dtype=None: value.filled(a, 0.0),
    "ones_like": lambda value, a, dtype=None: value.filled(a, 1.0),
    "full_like": lambda value, a, number, dtype=None: value.filled(a, number),
    "broadcast_arrays": lambda value, *parts: [value.filled(value, it) for it in parts],
    "broadcast_to": lambda value, a, shape: a,
    "shape": lambda _, a: (),
}
