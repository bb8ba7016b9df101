"""Classes, with only the members that code reads."""

from __future__ import annotations

import abc
import ast
import collections.abc
import dataclasses
import enum
import functools
import inspect
import types
import typing
from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import Any, TypeGuard

from vivant.export.web.compiler import sources
from vivant.export.web.compiler.errors import Place, Unsupported
from vivant.export.web.compiler.linking import records
from vivant.export.web.compiler.linking.reach import Facts
from vivant.export.web.compiler.linking.values import Values, describe, is_native
from vivant.export.web.compiler.substitutes import Substitutes
from vivant.export.web.compiler.translation.functions import parameters_of
from vivant.export.web.compiler.translation.templates import TEMPLATE
from vivant.export.web.library import js
from vivant.export.web.library.language import enum as enums

# Bases that do all their work while the class is made.
_EMPTY_BASES = (
    *(object, abc.ABC, typing.Generic, typing.Protocol, enum.ReprEnum, collections.abc.Callable),
    *(collections.abc.Container, collections.abc.Hashable, collections.abc.Iterable),
    collections.abc.Sized,
)
_METACLASSES = type, abc.ABCMeta, enum.EnumType, type(typing.Protocol)
# The runtime's types that are not classes of its own, so that nothing can extend them.
_FINAL = bytes, complex, float, frozenset, int, str
# The runtime reads any list's items directly.
_LIST_ACCESS = "__bool__", "__getitem__", "__iter__", "__len__", "__new__", "__setitem__"
OVERRIDES = "a class that takes over NumPy's calls"
_CONSTRUCTORS = "__init__", "__new__", "__post_init__"
# A class has these only if the user's code asks for them.
_DESCRIPTIONS = "__bases__", "__mro__", "__qualname__"
_SLOTS = types.MemberDescriptorType, types.GetSetDescriptorType


class Classes(Values):
    def __init__(
        self, known: Facts | None, rewrite: Callable[[str], str], substitutes: Substitutes
    ) -> None:
        super().__init__(known, rewrite)
        self.substitutes = substitutes
        self._classes: dict[type, str] = {}

    def function(self, function: FunctionType, hint: str = "", is_method: bool = False) -> str:
        raise NotImplementedError

    def has_class(self, cls: Any) -> bool:
        if self.substitutes(cls) is not cls:
            return True
        return sources.author_of(cls.__module__) != "foreign" and not is_native(cls)

    def is_compiled_class(self, cls: object) -> TypeGuard[type]:
        """Not one that the runtime or the library stands in for."""
        is_class = isinstance(cls, type) and not typing.is_typeddict(cls)
        is_own = is_class and self.has_class(cls) and self.substitutes(cls) is cls
        return is_own and not getattr(cls, "_is_protocol", False)

    def waits_for(self, cls: object, task: Callable[[], object]) -> bool:
        key = f"class {id(cls)}"
        if key in self.facts.attributes or not self.is_compiled_class(cls):
            return False
        self.when_read(key, task)
        return True

    def members(self, cls: type) -> dict[str, Any]:
        def collect() -> dict[str, object]:
            if "__dataclass_fields__" in vars(cls):
                return records.dataclass_members(cls)
            if records.is_named_tuple(cls):
                return records.named_tuple_members(cls)
            if issubclass(cls, enum.Enum):
                return _enum_members(cls)
            # `Protocol` gives its classes methods that only guard their making.
            return {k: e for k, e in vars(cls).items() if not _is_from_typing(e)}

        members: dict[str, Any] = self.once(cls, collect)
        return members

    def ancestors(self, cls: type) -> list[Any]:
        """The rest of its MRO, as it is on the page."""
        found = []
        for base in cls.__mro__[1:]:
            if issubclass(cls, enum.Enum) and base in enums.MIXINS:
                found += [enums.MIXINS[base], *self.ancestors(enums.MIXINS[base]), base]
                continue
            if base in _FINAL:
                raise Unsupported(f"{cls.__name__}, a subclass of {base.__name__}")
            if base is list:
                for name in _LIST_ACCESS:
                    if getattr(cls, name, None) is not getattr(list, name, None):
                        raise Unsupported(f"{cls.__name__}, a subclass of list with its own {name}")
                found.append(js.listBaseType)
            stand_in = self.substitutes(base)
            if _is_mixin(base):
                found.append(base)
            if base not in _EMPTY_BASES:
                is_replaced = stand_in is not base and isinstance(stand_in, type)
                found += [stand_in, *self.ancestors(stand_in)] if is_replaced else [stand_in]
        return list(reversed(dict.fromkeys(reversed(found))))

    def constructor(self, cls: type) -> FunctionType | None:
        """The function whose parameters calling the class takes, if it is one plain function."""
        if issubclass(cls, enum.Enum):
            return self.once((cls, "lookup"), partial(_enum_lookup, cls))  # type: ignore[no-any-return]
        if records.is_named_tuple(cls):
            return self.once((cls, "new"), partial(records.named_tuple_constructor, cls))  # type: ignore[no-any-return]
        owners = [cls, *self.ancestors(cls)]
        tables = [self.members(each) for each in owners if isinstance(each, type)]
        if len(tables) < len(owners) or any(
            {"__new__", "__call__"} & each.keys() for each in tables
        ):
            return None
        initializer = self.substitutes(
            next((t["__init__"] for t in tables if "__init__" in t), None)
        )
        is_plain = isinstance(initializer, FunctionType) and "..." not in parameters_of(initializer)
        return initializer if is_plain else None

    def constructor_parameters(self, cls: type) -> list[str] | None:
        function = self.constructor(cls)
        return parameters_of(function)[_takes_self(cls) :] if function else None

    def type_of(self, cls: type) -> str:
        is_users = isinstance(cls, type) and sources.author_of(cls.__module__) == "user"
        if is_users and self.substitutes(cls) is cls and not typing.is_typeddict(cls):
            return self.class_(cls)
        # To hold an instance is not to name its class, and so asks for nothing optional.
        outer, self.place = self.place, dataclasses.replace(self.place, is_users=False)
        try:
            return self.reference(cls, "", True)
        finally:
            self.place = outer

    def may_construct(self, cls: type | None = None) -> None:
        """Code may call this class or, with none, any class whose instance it has."""
        for each in cls.__mro__ if cls else [None]:
            self.read(f"new {id(each)}")

    def class_(self, cls: type) -> str:
        if cls in self._classes:
            return self._classes[cls]
        if not self.has_class(cls):
            raise Unsupported(describe(cls))
        if type(cls) not in _METACLASSES:
            raise Unsupported(f"{cls.__name__}, which has a metaclass")
        ancestors = [
            self.class_(each) if _is_mixin(each) else self.type_of(each)
            for each in self.ancestors(cls)
        ]
        if cls in self._classes:  # An ancestor's attribute has led here.
            return self._classes[cls]
        self._classes[cls] = name = self.new_name(cls.__name__)
        self.read(f"class {id(cls)}")
        if vars(cls).get("__array_function__") or vars(cls).get("__array_ufunc__"):
            self.read(OVERRIDES)
        outer, self.place = self.place, _place_of(cls, self.place)
        entries: list[str] = []
        data: list[Callable[[], None]] = []
        # A user's constructor often reads files, and runs only while the scene loads.
        is_users, making = sources.author_of(cls.__module__) == "user", f"new {id(cls)}"
        self.when_read(f"new {id(None)}", partial(self.may_construct, cls))
        if not is_users or issubclass(cls, enum.Enum):
            self.may_construct(cls)
        for key, member in self.members(cls).items():
            if isinstance(member, _SLOTS) or (member is None and key == "__doc__"):
                continue
            if self.is_code(member):
                add = partial(
                    self.when_read, key, partial(self._add_entry, entries, cls, key, member)
                )
                self.when_read(making if key in _CONSTRUCTORS else key, add)
            else:
                data.append(
                    partial(self.when_read, key, partial(self.set_member, name, key, member))
                )
        if "__dataclass_fields__" in vars(cls):
            entries.append(f'$__fields__: dataFields("{records.fields_spec(cls)}")')
        if self.known.reads_any and is_users:
            entries.append("$__whole__: { value: true }")
        table = "".join(f"\n  {each}," for each in entries)
        parts = [f'"{cls.__name__}"', f"[{', '.join(ancestors)}]", self._construct(cls, name)]
        parts.append(f"{{{table}\n}}" if table else "{}")
        parts += [f'"{" ".join(fields)}"'] if (fields := self._fields(cls)) else []
        self.emit(f"const {name} = defineClass({', '.join(parts)});", name)
        for task in data:
            task()
        if getattr(cls, "_is_protocol", False) and getattr(cls, "_is_runtime_protocol", False):
            self._set_test(name, cls)
        if is_users:
            self.when_read("users __subclasses__", partial(self._set_subclasses, name, cls))
            for key in _DESCRIPTIONS:
                self.when_read(f"users {key}", partial(self._describe_class, name, cls, key))
        if issubclass(cls, enum.Enum) and cls.__members__:
            made = self.once((cls, "members"), lambda: (list(cls), dict(cls.__members__)))
            self.emit(f"defineEnum({name}, {self.parts(made, cls.__name__)});")
        self.place = outer
        return name

    def _set_test(self, name: str, protocol: type) -> None:
        """For `isinstance`, which looks for each attribute that the protocol declares."""
        keys = [
            key
            for cls in protocol.__mro__
            if sources.author_of(cls.__module__) == "user"
            for key, member in (vars(cls) | inspect.get_annotations(cls)).items()
            if key[0] != "_" or getattr(member, "__module__", None) == cls.__module__
        ]
        for key in keys:
            self.read(key)
        tests = " && ".join(f'hasattr(x, "{key}")' for key in keys)
        self.emit(f"{name}.test = (x) => {tests or 'true'};")

    def _describe_class(self, name: str, cls: type, key: str) -> None:
        self.emit(f"{name}.${key} = {self.part(getattr(cls, key), key)};")

    def _set_subclasses(self, name: str, cls: type) -> None:
        heirs: list[type] = type.__subclasses__(cls)
        heirs = [each for each in heirs if TEMPLATE not in vars(each)]
        self.emit(f"{name}.$__subclasses__ = () => [{self.parts(heirs, cls.__name__)}];")

    def is_code(self, member: object) -> bool:
        """Whether a class's member can be written before any frozen value is."""
        if isinstance(member, staticmethod | classmethod):
            return isinstance(member.__func__, FunctionType)
        if isinstance(member, property):
            return all(isinstance(each, FunctionType | None) for each in (member.fget, member.fset))
        if isinstance(member, FunctionType) and member.__code__ in js.WRAPPERS:
            return self.substitutes(member) is not member
        is_field = type(member).__name__ == "_tuplegetter"
        return is_field or isinstance(member, FunctionType | functools.cached_property | js.Name)

    def set_member(self, owner: str, key: str, member: Any) -> None:
        if isinstance(member, staticmethod):
            code = (
                f'defineMember({owner}, "${key}", staticMember({self.part(member.__func__, key)}));'
            )
        elif isinstance(member, classmethod):
            target = f"takingThis({self.part(member.__func__, key)})"
            code = f'defineMember({owner}, "${key}", classMethod({target}));'
        elif isinstance(member, property):
            parts = [
                f"takingThis({self.part(each, key)})" for each in (member.fget, member.fset) if each
            ]
            code = f'defineMember({owner}, "${key}", property({", ".join(parts)}));'
        else:
            code = f'setMember({owner}, "${key}", {self.part(member, key)});'
        if callable(member) or isinstance(member, classmethod):
            self.facts.methods.add(key)
        self.emit(code)

    def _add_entry(self, entries: list[str], cls: type, key: str, member: Any) -> None:
        entries.append(self.scan(f"${key}: {self.entry(cls, key, member)}"))

    def entry(self, cls: type, key: str, member: Any) -> str:
        """A member as the runtime's `defineClass` takes it."""
        hint = f"{cls.__name__}_{key.strip('_')}"
        try:
            match member:
                case js.Name():
                    return member.name
                case staticmethod():
                    return f"staticMember({self.reference(member.__func__, hint)})"
                case classmethod():
                    for each in (cls, *type.__subclasses__(cls)):
                        self.may_construct(each)
                    self.facts.methods.add(key)
                    return f"classMethod({self.method(member.__func__, hint)})"
                case property():
                    getter = self.method(member.fget, hint) if member.fget else "undefined"
                    setter = f", {self.method(member.fset, hint)}" if member.fset else ""
                    return f"property({getter}{setter})"
                case functools.cached_property():
                    return f'cachedProperty("${key}", {self.method(member.func, hint)})'
                case FunctionType():
                    self.facts.methods.add(key)
                    return self.method(member, hint)
            return f"tupleField({typing.cast(Any, cls)._fields.index(key)})"
        except Unsupported as error:
            return f"property(() => {self.gap(error)})"

    def method(self, given: object, hint: str) -> str:
        """A function that takes its first argument as `this`."""
        function = self.substitutes(given)
        if isinstance(function, FunctionType) and function.__code__.co_argcount:
            return self.function(function, hint, is_method=True)
        return f"takingThis({self.reference(function, hint, True)})"

    def _construct(self, cls: type, name: str) -> str:
        function = self.constructor(cls)
        if self.known.references and f"new {id(cls)}" not in self.facts.attributes:
            return f'() => gap("a new {cls.__name__}, which no code of the scene asks for")'
        self.scan("gap")
        if function is None:
            return "null"
        if not _takes_self(cls):
            return self.function(function, f"new_{cls.__name__}")
        names = ", ".join(f"${n}" for n in range(1, len(parameters_of(function))))
        made = f"const $0 = new {name}.Instance(); $0.$__init__({names}); return $0;"
        return f"constructing(({names}) => {{ {made} }})"

    def _fields(self, cls: type) -> list[str]:
        """The attributes that are read, and that an `__init__` always sets."""
        names: list[str] = []
        for key in ("__init__", "__post_init__"):
            function = vars(cls).get(key)
            if isinstance(function, FunctionType) and not records.is_generated(function):
                names += _assigned_to_self(inspect.unwrap(function))
        return [name for name in dict.fromkeys(names) if name in self.facts.attributes]


def _is_from_typing(member: object) -> bool:
    return isinstance(member, FunctionType) and sources.module_of(member) == "typing"


def _is_mixin(base: object) -> bool:
    """An abstract class that gives methods to its subclasses, as `Sequence` gives `index`."""
    is_abstract = isinstance(base, type) and base.__module__ == "collections.abc"
    return is_abstract and base not in _EMPTY_BASES


def _takes_self(cls: type) -> bool:
    return not issubclass(cls, enum.Enum) and not records.is_named_tuple(cls)


def _assigned_to_self(function: FunctionType) -> list[str]:
    try:
        definition = sources.definition_of(function)
    except Unsupported:
        return []
    body = definition.body if isinstance(definition.body, list) else []
    own = function.__code__.co_varnames[:1]
    return [
        node.attr
        for statement in body
        if isinstance(statement, ast.Assign | ast.AnnAssign)
        for node in ast.walk(statement)
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if isinstance(node.value, ast.Name) and node.value.id in own
    ]


def _place_of(cls: type, referrer: Place) -> Place:
    if sources.author_of(cls.__module__) != "user":
        return dataclasses.replace(referrer, is_users=False)
    if referrer.is_users:
        return referrer
    codes = [each.__code__ for each in vars(cls).values() if isinstance(each, FunctionType)]
    written = [each for each in codes if each.co_filename != "<string>"]
    return Place(written[0].co_filename, written[0].co_firstlineno, True) if written else referrer


def _enum_members(cls: Any) -> dict[str, object]:
    """Without what its metaclass has copied in."""

    def is_own(name: str, member: object) -> bool:
        if name in cls.__members__ or name == "__new__" or isinstance(member, enum.property):
            return False
        is_special = name[0] == name[-1] == "_"
        return not is_special or getattr(member, "__module__", None) == cls.__module__

    return {name: member for name, member in vars(cls).items() if is_own(name, member)}


def _enum_lookup(cls: type) -> FunctionType:
    scope = {"cls": cls, "member_of": enums.member_of}
    return sources.generate("def lookup(value): return member_of(cls, value)", scope)
