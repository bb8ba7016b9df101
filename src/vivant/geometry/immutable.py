"""Frozen dataclasses that are quick to make, since scenes make thousands of nodes a frame."""

from dataclasses import MISSING, dataclass, field, fields
from typing import Any, TypeVar, dataclass_transform

_Value = TypeVar("_Value")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def immutable(plain: type[_Value]) -> type[_Value]:
    """As `dataclass(frozen=True, slots=True)`, for a class that has no subclasses.

    That sets each field by name, to get round its own refusal. This calls each slot's own setter,
    in half the time. Assigning `__class__` would be quicker still, but calls every audit hook.

    One `InitVar`, `x`, may stand for a field `_x` that `__post_init__` would otherwise work out.
    Unless it is None, `__post_init__` must only store it, and is skipped here.
    """
    frozen: Any = dataclass(frozen=True, slots=True, init=False)(plain)
    given = [each for each in frozen.__dataclass_fields__.values() if each.init]
    names = [each.name for each in fields(frozen) if each.init]
    known = next((each.name for each in given if each.name not in names), None)
    steps = [f"set_{name}(self, {name})" for name in names]
    if known:
        store = f"set__{known}(self, {known})"
        steps.append(f"self.__post_init__(None) if {known} is None else {store}")
    elif hasattr(frozen, "__post_init__"):
        steps.append("self.__post_init__()")
    scope = {f"set_{each.name}": getattr(frozen, each.name).__set__ for each in fields(frozen)}
    parameters = ", ".join(each.name for each in given)
    exec(f"def __init__(self, {parameters}): {'; '.join(steps) or 'pass'}", scope)
    frozen.__init__ = initialize = scope["__init__"]
    initialize.__qualname__ = plain.__name__
    initialize.__defaults__ = tuple(each.default for each in given if each.default is not MISSING)
    frozen.__reduce__ = lambda self: (frozen, tuple(getattr(self, name) for name in names))
    made: type[_Value] = frozen
    return made
