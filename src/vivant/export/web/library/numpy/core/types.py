"""Scalar types, and questions about types."""

from typing import Any

import numpy as np

from vivant.export.web.library import js

ndarray = js.ndarrayType
dtype = js.dtypeType
generic = js.genericType
number = js.numberType
integer = js.integerType
signedinteger = js.signedType
unsignedinteger = js.unsignedType
inexact = js.inexactType
floating = js.floatingType
complexfloating = js.complexFloatingType
bool_ = js.bool8Type
int8 = js.int8Type
int16 = js.int16Type
int32 = js.int32Type
int64 = js.int64Type
uint8 = js.uint8Type
uint16 = js.uint16Type
uint32 = js.uint32Type
uint64 = js.uint64Type
float16 = js.float16Type
float32 = js.float32Type
float64 = js.float64Type
complex64 = js.complex64Type
complex128 = js.complex128Type


class iinfo:
    def __init__(self, int_type: Any) -> None:
        self.dtype = np.dtype(int_type)
        self.bits = 8 * self.dtype.itemsize
        self.min = -(1 << self.bits - 1) if self.dtype.kind == "i" else 0
        self.max = self.min + (1 << self.bits) - 1


class finfo:
    def __init__(self, dtype: Any) -> None:
        self.dtype = np.zeros(0, dtype).real.dtype
        self.bits = 8 * self.dtype.itemsize
        self.nmant, self.maxexp = {16: (10, 16), 32: (23, 128), 64: (52, 1024)}[self.bits]
        self.eps = self.dtype.type(2.0**-self.nmant)
        self.max = self.dtype.type((2 - 2.0**-self.nmant) * 2.0 ** (self.maxexp - 1))
        self.min = -self.max
        self.tiny = self.smallest_normal = self.dtype.type(2.0 ** (2 - self.maxexp))

    @property
    def precision(self) -> int:
        return int(-np.log10(self.eps))

    @property
    def resolution(self) -> Any:
        return self.dtype.type(float(f"1e-{self.precision}"))


class errstate:
    """A page shows no warnings, so there are none to silence."""

    def __init__(self, **handling: str) -> None:
        seterr(**handling)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        pass


def seterr(**handling: str) -> None:
    if "raise" in handling.values():
        raise js.unsupported("raising on floating-point errors")


def result_type(*arrays_and_dtypes: Any) -> Any:
    return js.commonDType(arrays_and_dtypes)


def promote_types(type1: Any, type2: Any) -> Any:
    return result_type(type1, type2)


def issubdtype(arg1: Any, arg2: Any) -> bool:
    first, second = (
        each if isinstance(each, type) and issubclass(each, np.generic) else np.dtype(each).type
        for each in (arg1, arg2)
    )
    return issubclass(first, second)


def isscalar(element: Any) -> bool:
    return isinstance(element, np.generic | int | float | complex | str | bytes)


def iscomplexobj(x: Any) -> bool:
    return bool(np.asarray(x).dtype.kind == "c")


def isrealobj(x: Any) -> bool:
    return not iscomplexobj(x)


def iterable(y: Any) -> bool:
    try:
        iter(y)
    except TypeError:
        return False
    return True


def ndim(a: Any) -> int:
    return len(shape(a))


def shape(a: Any) -> Any:
    return js.shapeOfValue(a)


def size(a: Any, axis: int | None = None) -> Any:
    return np.asarray(a).size if axis is None else shape(a)[axis]
