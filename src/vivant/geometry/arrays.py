"""Users' numbers, checked once on the way in, and values that hold arrays of them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import Field, fields
from operator import length_hint
from typing import Any, ClassVar, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vivant.errors import VivantError
from vivant.limits import PATH_POINTS, Limit

Floats: TypeAlias = NDArray[np.float64]
Point: TypeAlias = tuple[float, float]
PointLike: TypeAlias = Sequence[float] | Floats
_Scalar = TypeVar("_Scalar", bound=np.generic)

# Enough elements to tell most arrays apart without reading a large one through.
_HASHED_ELEMENTS = 64
# From this many numbers, NumPy's several passes over an array no longer find it in the cache.
_WORTH_A_KERNEL = 1 << 19
_KERNEL_TYPES = np.float64, np.float32, np.int64, np.int32
_Copier: TypeAlias = Callable[[NDArray[Any], NDArray[Any], float, float], bool]
_copiers: list[_Copier] = []


def install_copier(copy_within: _Copier) -> None:
    """Set what does the work of `quick_copy`."""
    _copiers[:] = [copy_within]


def quick_copy(
    value: Any, dtype: type[_Scalar], bounds: Point = (-math.inf, math.inf), as_pairs: bool = False
) -> NDArray[_Scalar] | None:
    """A read-only copy of a large, plain array of finite numbers within bounds, or else None."""
    if not (type(value) is np.ndarray and value.size >= _WORTH_A_KERNEL and _copiers):
        return None
    if not (value.flags.c_contiguous and value.flags.aligned and value.dtype in _KERNEL_TYPES):
        return None
    if value.dtype.kind != np.dtype(dtype).kind:
        return None
    copy = np.empty((*value.shape, 2) if as_pairs else value.shape, dtype)
    return read_only(copy) if _copiers[0](value, copy, *bounds) else None


class Symbolic:
    """What a field's function gets in place of an array. See `picture/fields`."""

    __slots__ = ()


def stand_in_of(value: Any) -> Any:
    """A stand-in, if it is one or has one among its few channels, or else None."""
    if isinstance(value, tuple | list) and len(value) < 5:
        for part in value:
            if isinstance(part, Symbolic):
                return cast(Any, part).stacked(value)
    return value if isinstance(value, Symbolic) else None


def as_floats(value: Any) -> Any:
    """An array of float64, or a stand-in for one."""
    stand_in = stand_in_of(value)
    return np.asarray(value, dtype=np.float64) if stand_in is None else stand_in


def as_number(name: str, value: Any) -> float:
    """One finite number."""
    try:
        if math.isfinite(value):
            return float(value)
    except (TypeError, OverflowError):
        raise VivantError(f"`{name}` must be a number, not {_brief(value)}.") from None
    raise VivantError(f"`{name}` is {'NaN' if math.isnan(value) else 'infinite'}.")


def as_count(name: str, value: Any, limit: Limit) -> int:
    """One whole number, from 0 to a limit."""
    number = as_number(name, value)
    if number < 0 or number % 1:
        raise VivantError(f"`{name}` must be a whole number, 0 or more, not {number:g}.")
    limit.check(number)
    return int(number)


def as_point(name: str, value: Any) -> Point:
    """One finite (x, y)."""
    try:
        x, y = value
        if math.isfinite(x) and math.isfinite(y):
            return float(x), float(y)
    except (TypeError, ValueError, OverflowError):
        raise VivantError(f"`{name}` must be a pair (x, y), not {_brief(value)}.") from None
    raise VivantError(f"`{name}` is NaN or infinite: ({x}, {y}).")


def as_array(name: str, value: ArrayLike, dtype: type[_Scalar]) -> NDArray[_Scalar]:
    """A read-only, contiguous copy that holds finite numbers only."""
    if (copy := quick_copy(value, dtype)) is not None:
        return copy
    try:
        if dtype is np.float64:
            array = np.array(value, dtype=dtype, order="C")
        else:
            with np.errstate(over="ignore"):
                array = np.array(value, dtype=dtype, order="C")
    except (TypeError, ValueError, OverflowError):
        raise VivantError(f"`{name}` must be an array of numbers, not {_brief(value)}.") from None
    if array.dtype.kind == "f" and np.count_nonzero(np.isfinite(array)) < array.size:
        index = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0]
        cause = "NaN" if np.isnan(np.atleast_1d(array)[tuple(index)]) else "infinite"
        raise VivantError(f"`{name}` is {cause}{f' at index {index[0]}' if array.ndim else ''}.")
    return read_only(array)


def as_points(name: str, value: ArrayLike, limit: Limit = PATH_POINTS) -> Floats:
    """A read-only (n, 2) copy. An empty list is no points."""
    limit.check(length_hint(value) if getattr(value, "ndim", 1) else 0)
    array = as_array(name, value, np.float64)
    if array.shape == (0,):
        return array.reshape(0, 2)
    if array.ndim != 2 or array.shape[1] != 2:
        transposed = array.ndim == 2 and array.shape[0] == 2
        hint = " Did you mean its transpose, `.T`?" if transposed else ""
        raise VivantError(f"`{name}` must have shape (n, 2), not {array.shape}.{hint}")
    return array


def read_only(array: NDArray[_Scalar]) -> NDArray[_Scalar]:
    array.setflags(write=False)
    return array


def _brief(value: object) -> str:
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape}"
    text = repr(value)
    return text if len(text) <= 40 else text[:37] + "..."


class ComparedByContent:
    """Equality and hashing for a frozen dataclass with array fields, so that it can key a cache."""

    __slots__ = ()
    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    def _content(self) -> list[Any]:
        return [getattr(self, field.name) for field in fields(self) if field.compare]

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if not isinstance(other, ComparedByContent) or type(other) is not type(self):
            return False
        return all(map(_same, self._content(), other._content()))

    def __hash__(self) -> int:
        return hash(tuple(map(_digest, self._content())))


def _same(a: Any, b: Any) -> bool:
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return a is b or (_digest(a) == _digest(b) and np.array_equal(a, b))
    return bool(a == b)


def _digest(value: Any) -> object:
    if not isinstance(value, np.ndarray):
        return value
    stride = value.size // _HASHED_ELEMENTS | 1
    return value.shape, value.reshape(-1)[::stride].tobytes()
