"""Frozen dataclasses that are quick to make, since scenes make thousands of nodes a frame."""

from dataclasses import MISSING, dataclass, field, fields
from typing import Any, TypeVar, dataclass_transform

_Value = TypeVar("_Value")

_CONSTRUCTOR = """
def __new__(cls, {parameters}):
    self = Draft()
    {assignments}
    self.__class__ = cls
    {finish}
    return self
"""


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def immutable(plain: type[_Value]) -> type[_Value]:
    """As `dataclass(frozen=True, slots=True)`, for a class that has no subclasses.

    That sets each field by a slow call, to get round its own refusal. This fills in a draft with
    the same slots, which then takes the frozen class. It is two to three times as fast.
    """
    frozen: Any = dataclass(frozen=True, slots=True, init=False)(plain)
    given = [each for each in fields(frozen) if each.init]
    names = [each.name for each in given]
    source = _CONSTRUCTOR.format(
        parameters=", ".join(names),
        assignments="; ".join(f"self.{name} = {name}" for name in names),
        finish="self.__post_init__()" if hasattr(frozen, "__post_init__") else "",
    )
    scope: dict[str, Any] = {
        "Draft": type("Draft", plain.__bases__, {"__slots__": frozen.__slots__})
    }
    exec(source, scope)
    construct = scope["__new__"]
    construct.__qualname__ = plain.__name__
    construct.__defaults__ = tuple(each.default for each in given if each.default is not MISSING)
    frozen.__new__ = staticmethod(construct)
    frozen.__reduce__ = lambda self: (frozen, tuple(getattr(self, name) for name in names))
    made: type[_Value] = frozen
    return made
