"""What code asks of `dataclasses` once its classes are made."""

import dataclasses
from collections.abc import Callable
from copy import deepcopy
from functools import cache
from typing import Any

from vivant.export.web.library import js

__all__ = ["Field", "FrozenInstanceError", "asdict", "astuple", "fields", "is_dataclass", "replace"]

FrozenInstanceError = js.FrozenInstanceError


class _Field:
    def __init__(self, cls: type, name: str) -> None:
        self.name = name
        self.init = name in js.fieldNames(cls, "init")
        self.compare = name in js.fieldNames(cls, "compare")
        self.repr = name in js.fieldNames(cls, "repr")

    def __getattr__(self, name: str) -> Any:
        return js.gap(f"the {name} of a dataclass's field")


def is_dataclass(obj: object) -> bool:
    return js.fieldNames(obj, "all") is not None


def fields(class_or_instance: Any) -> tuple[Any, ...]:
    return _declared_fields(class_or_instance)


def _declared_fields(class_or_instance: Any) -> tuple[Any, ...]:
    if not is_dataclass(class_or_instance):
        raise TypeError("must be called with a dataclass type or instance")
    declared = class_or_instance.__dataclass_fields__
    return tuple(declared[name] for name in js.fieldNames(class_or_instance, "all"))


def _named_fields(class_or_instance: object) -> tuple[_Field, ...]:
    given = class_or_instance
    return _fields_of(given if isinstance(given, type) else type(given))


@cache
def _fields_of(cls: type) -> tuple[_Field, ...]:
    if not is_dataclass(cls):
        raise TypeError("must be called with a dataclass type or instance")
    return tuple(_Field(cls, name) for name in js.fieldNames(cls, "all"))


# Defaults, types and metadata are published only if the scene both calls this and names them.
js.ON_REQUEST[fields] = _named_fields, (dataclasses.fields,)
js.ON_REQUEST[_declared_fields] = _named_fields, ("default", "default_factory", "metadata", "type")


class Field:
    """The linker gives it the attributes that code reads."""


class _Missing:
    pass


def replace(obj: object, /, **changes: object) -> object:
    if not is_dataclass(obj):
        raise TypeError("replace() should be called on dataclass instances")
    for name in js.fieldNames(obj, "init"):
        if name not in changes:
            changes[name] = getattr(obj, name)
    return type(obj)(**changes)


def _convert(value: Any, make: Callable[[list[tuple[str, Any]]], Any]) -> Any:
    if dataclasses.is_dataclass(value):
        return make(
            [(key, _convert(getattr(value, key), make)) for key in js.fieldNames(value, "all")]
        )
    if isinstance(value, dict):
        return {key: _convert(each, make) for key, each in value.items()}
    if isinstance(value, list | tuple):
        items = [_convert(each, make) for each in value]
        return items if isinstance(value, list) else tuple.__new__(type(value), items)
    return deepcopy(value)


def asdict(obj: object) -> Any:
    return _convert(obj, dict)


def astuple(obj: object) -> Any:
    return _convert(obj, lambda pairs: tuple(value for _, value in pairs))


SUBSTITUTES = [(type(dataclasses.MISSING), _Missing)]
