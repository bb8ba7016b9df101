"""The methods that `dataclass` and `namedtuple` write natively, which have no source to compile."""

import dataclasses
import inspect
from types import FunctionType
from typing import Any

from vivant.export.web.compiler import sources
from vivant.export.web.compiler.translation.templates import LATE_DEFAULT, LATE_FACTORY, TEMPLATE
from vivant.export.web.library import js
from vivant.export.web.library.containers.collections import NAMED_TUPLE_METHODS

_FROM_FACTORY = object()
# The runtime has one of each for all dataclasses, which reads the class's `fields_spec`.
DATACLASS_METHODS = {
    "__eq__": js.dataclassEq,
    "__hash__": js.dataclassHash,
    "__repr__": js.dataclassRepr,
    "__setattr__": js.refuseFrozen,
    "__lt__": js.dataclassLt,
    "__le__": js.dataclassLe,
    "__gt__": js.dataclassGt,
    "__ge__": js.dataclassGe,
}


def is_generated(member: object) -> bool:
    function = inspect.unwrap(getattr(member, "__func__", member))  # type: ignore[arg-type]
    return isinstance(function, FunctionType) and function.__code__.co_filename == "<string>"


def is_named_tuple(cls: type) -> bool:
    return issubclass(cls, tuple) and {"_fields", "_make"} <= vars(cls).keys()


def fields_spec(cls: Any) -> str:
    """Each field's name, then a letter for each method that leaves it out."""

    def spec(field: dataclasses.Field[Any]) -> str:
        hashed = field.compare if field.hash is None else field.hash
        uses = {"i": field.init, "c": field.compare, "r": field.repr, "h": hashed}
        return f"{field.name}:{''.join(key for key in uses if not uses[key])}".rstrip(":")

    return " ".join(map(spec, dataclasses.fields(cls)))


def dataclass_members(cls: Any) -> dict[str, object]:
    """`geometry.immutable` writes a `__new__` that does the work of `__init__`."""
    members: dict[str, object] = {}
    for name, member in vars(cls).items():
        if not is_generated(member):
            members[name] = member
        elif name in ("__init__", "__new__"):
            members["__init__"] = _initializer(cls, getattr(member, "__func__", member))
        elif name in DATACLASS_METHODS:
            members[name] = DATACLASS_METHODS[name]
    return members


def _initializer(cls: Any, native: FunctionType) -> FunctionType:
    code = native.__code__
    own, *names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    own = own if own in ("self", "__dataclass_self__") else "self"
    scope: dict[str, Any] = {"_set": object.__setattr__, "_FROM_FACTORY": _FROM_FACTORY}
    fields = {each.name: each for each in dataclasses.fields(cls)}
    lines, defaults = [], {}
    for name, field in fields.items():
        value = name
        if field.default_factory is not dataclasses.MISSING:
            scope[f"{name}_factory"], defaults[name] = field.default_factory, "_FROM_FACTORY"
            value = f"{name}_factory()" + f" if {name} is _FROM_FACTORY else {name}" * field.init
        elif field.default is LATE_DEFAULT or field.default is LATE_FACTORY:
            late = f"{own}.__class__.{name}" + "()" * (field.default is LATE_FACTORY)
            value = f"{late} if {name} is {name}_default else {name}"
        elif not field.init and field.default is dataclasses.MISSING:
            continue
        elif not field.init:
            scope[value := f"{name}_default"] = field.default
        is_watched = (
            not cls.__dataclass_params__.frozen and cls.__setattr__ is not object.__setattr__
        )
        lines.append(f"{own}.{name} = {value}" if is_watched else f"_set({own}, {name!r}, {value})")
    for name in names:
        if (default := cls.__dataclass_fields__[name].default) is not dataclasses.MISSING:
            scope[f"{name}_default"], defaults[name] = default, f"{name}_default"
    if hasattr(cls, "__post_init__"):
        lines.append(f"{own}.__post_init__({', '.join(n for n in names if n not in fields)})")
    parameters = [
        own,
        *(f"{name}={defaults[name]}" if name in defaults else name for name in names),
    ]
    if code.co_kwonlyargcount:
        parameters.insert(code.co_argcount, "*")
    return sources.generate(
        f"def __init__({', '.join(parameters)}): {'; '.join(lines) or 'pass'}", scope
    )


def named_tuple_members(cls: Any) -> dict[str, object]:
    members = {**vars(cls), **NAMED_TUPLE_METHODS}
    if sources.module_of(cls.__repr__) != "collections":
        members["__repr__"] = cls.__repr__
    del members["__new__"]
    if cls.__subclasses__() or TEMPLATE in vars(cls):
        members["__new__"] = staticmethod(named_tuple_constructor(cls, "cls, "))
    return members


def named_tuple_constructor(cls: Any, first: str = "") -> FunctionType:
    names = "".join(f"{name}, " for name in cls._fields)
    owner = "cls" if first else "_cls"
    text = f"def {cls.__name__}({first}{names}): return _new({owner}, ({names}))"
    function = sources.generate(text, {"_new": tuple.__new__, "_cls": cls})
    function.__defaults__ = cls.__new__.__defaults__
    return function
