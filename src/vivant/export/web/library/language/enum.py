"""The bases of enums. Members are frozen with their native `_name_` and `_value_`."""

import operator
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

__all__ = ["Enum", "Flag", "IntEnum", "IntFlag", "StrEnum"]


class Enum:
    _name_: str
    _value_: Any

    @property
    def name(self) -> str:
        return self._name_

    @property
    def value(self) -> Any:
        return self._value_

    def __repr__(self) -> str:
        return f"<{type(self).__name__}.{self._name_}: {self._value_!r}>"

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self._name_}"

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __copy__(self) -> "Enum":
        return self

    def __deepcopy__(self, memo: object) -> "Enum":
        return self


def member_of(cls: Any, value: object) -> Any:
    for member in cls.__members__.values():
        if member is value or member._value_ == value:
            return member
    if issubclass(cls, Flag):
        return _combination(cls, value)
    found = cls._missing_(value) if hasattr(cls, "_missing_") else None
    if found is None:
        raise ValueError(f"{value!r} is not a valid {cls.__name__}")
    return found


@cache
def _combination(cls: Any, bits: int) -> Any:
    made = object.__new__(cls)
    made._value_ = bits
    made._name_ = "|".join(each._name_ for each in made) or None
    return made


def _bits(flag: Any) -> Any:
    return flag if isinstance(flag, int) and not isinstance(flag, Flag) else flag._value_


class Flag(Enum):
    def __bool__(self) -> bool:
        return self._value_ != 0  # type: ignore[no-any-return]

    def __contains__(self, other: "Flag") -> bool:
        return bool(other._value_ & self._value_ == other._value_)

    def __iter__(self) -> Iterator["Flag"]:
        members: Any = type(self)
        return (each for each in members if each._value_ & self._value_)

    def __or__(self, other: "Flag") -> Any:
        return member_of(type(self), self._value_ | _bits(other))

    def __and__(self, other: "Flag") -> Any:
        return member_of(type(self), self._value_ & _bits(other))

    def __xor__(self, other: "Flag") -> Any:
        return member_of(type(self), self._value_ ^ _bits(other))

    def __invert__(self) -> Any:
        members: Any = type(self)
        return member_of(members, sum(each._value_ for each in members) & ~self._value_)


def _forwards(apply: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda self, other: apply(self._value_, other)


def _backwards(apply: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda self, other: apply(other, self._value_)


class _Valued:
    """A member that is also an int or a str acts as its value."""

    _value_: Any

    def __hash__(self) -> int:
        return hash(self._value_)

    def __bool__(self) -> bool:
        return bool(self._value_)


for _name in ("eq", "lt", "le", "gt", "ge", "add", "mul", "mod"):
    setattr(_Valued, f"__{_name}__", _forwards(getattr(operator, _name)))
for _name in ("add", "mul"):
    setattr(_Valued, f"__r{_name}__", _backwards(getattr(operator, _name)))


class _Int(_Valued):
    def __index__(self) -> Any:
        return self._value_

    def __neg__(self) -> Any:
        return -self._value_


for _name in ("sub", "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "and", "or", "xor"):
    setattr(_Int, f"__{_name}__", _forwards(getattr(operator, f"__{_name}__")))
    setattr(_Int, f"__r{_name}__", _backwards(getattr(operator, f"__{_name}__")))


class _Str(_Valued):
    @property
    def __text__(self) -> Any:
        return self._value_

    def __len__(self) -> int:
        return len(self._value_)

    def __getitem__(self, key: object) -> Any:
        return self._value_[key]

    def __getattr__(self, name: str) -> Any:
        return getattr(self._value_, name)


class _ShownAsValue:
    _value_: Any

    def __str__(self) -> str:
        return str(self._value_)

    def __format__(self, spec: str) -> str:
        return format(self._value_, spec)


class IntEnum(_ShownAsValue, _Int, Enum):
    pass


class StrEnum(_ShownAsValue, _Str, Enum):
    pass


class IntFlag(_ShownAsValue, _Int, Flag):
    __or__, __and__, __xor__ = Flag.__or__, Flag.__and__, Flag.__xor__


# A page's int and str cannot be subclassed, so these take their place among an enum's bases.
MIXINS: dict[type, type] = {int: _Int, str: _Str}
