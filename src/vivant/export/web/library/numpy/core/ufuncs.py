"""The ufuncs. The runtime's operations do the work, and these give them NumPy's interface."""

import math
from typing import Any

import numpy as np

from vivant.export.web.library import js


class ufunc:
    def __init__(self, operation: Any) -> None:
        self._operation = operation

    @property
    def __name__(self) -> Any:
        return js.operationName(self._operation)

    def _apply(self, operands: list[Any], out: Any, where: Any, dtype: Any, casting: str) -> Any:
        if isinstance(out, tuple):
            (out,) = out
        if dtype is not None:
            operands = [np.asarray(each).astype(dtype) for each in operands]
        if out is not None and where is True and casting != "unsafe":
            return js.applyInto(self._operation, out, operands)
        result = js.callOperation(self._operation, *operands)
        if out is None and where is not True:
            raise js.unsupported("`where` with no `out`, which leaves elements unset")
        return result if out is None else js.assignWhere(out, result, where)

    def at(self, a: Any, indices: Any, *b: Any) -> None:
        js.applyAt(self._operation, a, indices, *b)


class _Unary(ufunc):
    def __call__(
        self,
        x: Any,
        out: Any = None,
        *,
        where: Any = True,
        dtype: Any = None,
        casting: str = "same_kind",
    ) -> Any:
        if out is None and where is True and dtype is None:
            return js.callUfunc(self, x)
        return self._apply([x], out, where, dtype, casting)


class _Binary(ufunc):
    def __call__(
        self,
        x1: Any,
        x2: Any,
        out: Any = None,
        *,
        where: Any = True,
        dtype: Any = None,
        casting: str = "same_kind",
    ) -> Any:
        if out is None and where is True and dtype is None:
            return js.callUfunc(self, x1, x2)
        return self._apply([x1, x2], out, where, dtype, casting)

    def reduce(
        self,
        array: Any,
        axis: Any = 0,
        dtype: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> Any:
        return reduced(self._operation, array, axis, dtype, out, keepdims, initial, where)

    def accumulate(self, array: Any, axis: int = 0, dtype: Any = None, out: Any = None) -> Any:
        return stored(out, js.accumulateArray(self._operation, np.asarray(array), axis, dtype))

    def outer(self, A: Any, B: Any) -> Any:
        left, right = np.asarray(A), np.asarray(B)
        return self(left.reshape(left.shape + (1,) * right.ndim), right)

    def reduceat(self, array: Any, indices: Any, axis: int = 0) -> Any:
        rows, starts = np.moveaxis(np.asarray(array), axis, 0), list(indices)
        parts = [
            self.reduce(rows[start : max(stop, start + 1)])
            for start, stop in zip(starts, [*starts[1:], len(rows)], strict=True)
        ]
        return np.stack(parts, axis)


def stored(out: Any, result: Any) -> Any:
    """A result, in `out` if that is given."""
    return result if out is None else js.assignArray(out, result)


def reduced(
    operation: Any,
    a: Any,
    axis: Any,
    dtype: Any,
    out: Any,
    keepdims: bool,
    initial: Any,
    where: Any,
) -> Any:
    if where is not True:
        a = js.maskForReduction(operation, a, where, initial)
    return stored(out, js.reduceArray(operation, a, axis, dtype, keepdims, initial))


def divmod(x1: Any, x2: Any) -> Any:
    return floor_divide(x1, x2), remainder(x1, x2)


def modf(x: Any) -> Any:
    whole = trunc(np.asarray(x) * np.float16(1))
    return copysign(np.where(isinf(whole), 0, x - whole), x), whole


def frexp(x: Any) -> Any:
    x = np.asarray(x) * np.float16(1)
    pairs = np.array([math.frexp(each) for each in np.ravel(x).tolist()]).reshape(*np.shape(x), 2)
    return pairs[..., 0].astype(x.dtype)[()], pairs[..., 1].astype(np.int32)[()]


def bitwise_count(x: Any) -> Any:
    counts = [each.bit_count() for each in np.ravel(x).tolist()]
    return np.array(counts, np.uint8).reshape(np.shape(x))[()]


def float_power(x1: Any, x2: Any) -> Any:
    return power(x1, x2, dtype=np.result_type(x1, x2, np.float64))


def ldexp(x1: Any, x2: Any) -> Any:
    return multiply(x1, exp2(x2, dtype=float)).astype(fabs(x1).dtype)


negative = _Unary(js.NEGATIVE)
positive = _Unary(js.POSITIVE)
conjugate = _Unary(js.CONJUGATE)
absolute = _Unary(js.ABSOLUTE)
sign = _Unary(js.SIGN)
reciprocal = _Unary(js.RECIPROCAL)
square = _Unary(js.SQUARE)
isfinite = _Unary(js.ISFINITE)
isnan = _Unary(js.ISNAN)
isinf = _Unary(js.ISINF)
signbit = _Unary(js.SIGNBIT)
logical_not = _Unary(js.LOGICAL_NOT)
invert = _Unary(js.INVERT)
floor = _Unary(js.FLOOR)
ceil = _Unary(js.CEIL)
trunc = _Unary(js.TRUNC)
rint = _Unary(js.RINT)
sqrt = _Unary(js.SQRT)
cbrt = _Unary(js.CBRT)
exp = _Unary(js.EXP)
exp2 = _Unary(js.EXP2)
expm1 = _Unary(js.EXPM1)
log = _Unary(js.LOG)
log2 = _Unary(js.LOG2)
log10 = _Unary(js.LOG10)
log1p = _Unary(js.LOG1P)
sin = _Unary(js.SIN)
cos = _Unary(js.COS)
tan = _Unary(js.TAN)
sinh = _Unary(js.SINH)
cosh = _Unary(js.COSH)
tanh = _Unary(js.TANH)
arcsin = _Unary(js.ARCSIN)
arccos = _Unary(js.ARCCOS)
arctan = _Unary(js.ARCTAN)
arcsinh = _Unary(js.ARCSINH)
arccosh = _Unary(js.ARCCOSH)
arctanh = _Unary(js.ARCTANH)
fabs = _Unary(js.FABS)
degrees = _Unary(js.DEGREES)
radians = _Unary(js.RADIANS)
rad2deg = _Unary(js.DEGREES)
deg2rad = _Unary(js.RADIANS)

add = _Binary(js.ADD)
subtract = _Binary(js.SUBTRACT)
multiply = _Binary(js.MULTIPLY)
divide = _Binary(js.DIVIDE)
floor_divide = _Binary(js.FLOOR_DIVIDE)
remainder = _Binary(js.REMAINDER)
fmod = _Binary(js.FMOD)
power = _Binary(js.POWER)
maximum = _Binary(js.MAXIMUM)
minimum = _Binary(js.MINIMUM)
fmax = _Binary(js.FMAX)
fmin = _Binary(js.FMIN)
gcd = _Binary(js.GCD)
lcm = _Binary(js.LCM)
equal = _Binary(js.EQUAL)
not_equal = _Binary(js.NOT_EQUAL)
less = _Binary(js.LESS)
less_equal = _Binary(js.LESS_EQUAL)
greater = _Binary(js.GREATER)
greater_equal = _Binary(js.GREATER_EQUAL)
logical_and = _Binary(js.LOGICAL_AND)
logical_or = _Binary(js.LOGICAL_OR)
logical_xor = _Binary(js.LOGICAL_XOR)
bitwise_and = _Binary(js.BITWISE_AND)
bitwise_or = _Binary(js.BITWISE_OR)
bitwise_xor = _Binary(js.BITWISE_XOR)
left_shift = _Binary(js.LEFT_SHIFT)
right_shift = _Binary(js.RIGHT_SHIFT)
arctan2 = _Binary(js.ARCTAN2)
hypot = _Binary(js.HYPOT)
copysign = _Binary(js.COPYSIGN)
heaviside = _Binary(js.HEAVISIDE)
logaddexp = _Binary(js.LOGADDEXP)
