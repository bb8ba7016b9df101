"""Frozen values, as statements that make them again. Sharing and cycles are kept."""

from __future__ import annotations

import collections
import dataclasses
import enum
import functools
import types
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, get_args

from vivant.export.web.compiler.errors import Unsupported
from vivant.export.web.compiler.linking.literals import Literals, is_literal
from vivant.export.web.compiler.linking.reach import Facts
from vivant.export.web.compiler.sources import author_of
from vivant.export.web.library import js

# Native classes whose whole state is their items and attributes.
_TRANSPARENT = (
    *(object, list, tuple, dict, collections.defaultdict, collections.OrderedDict),
    *(functools.partial, types.SimpleNamespace),
)
_NATIVE_FLAG = 1 << 8  # Py_TPFLAGS_IMMUTABLETYPE


@dataclass
class Statement:
    code: str
    name: str = ""  # of the value that it makes or fills
    runs_python: bool = False


@dataclass
class _Frozen:
    value: object  # held, so that its `id` stays its own
    name: str
    shell: str | None = None  # makes it empty, for a cycle to refer to
    is_open: bool = True
    is_declared: bool = False


def is_native(cls: type) -> bool:
    return bool(cls.__flags__ & _NATIVE_FLAG)


def describe(value: object) -> str:
    """A name for something that a page lacks, which gives away nothing of its content."""
    if isinstance(value, types.ModuleType):
        return f"the module {value.__name__} as a value"
    named = value if hasattr(value, "__qualname__") or callable(value) else type(value)
    name = getattr(named, "__qualname__", None) or getattr(named, "__name__", type(named).__name__)
    module = getattr(named, "__module__", None) or "builtins"
    parts = module.lstrip("_").split(".")
    public = [part for part in parts if part[0] != "_" and part != "builtins"]
    return ".".join([*public, name]) + ("" if named is value else " objects")


class Values(Literals):
    def __init__(self, known: Facts | None, rewrite: Callable[[str], str]) -> None:
        super().__init__(known, rewrite)
        self.statements: list[Statement] = []
        self._frozen: dict[int, _Frozen] = {}
        self._runs_python = False

    def reference(self, value: object, hint: str, is_named: bool = False) -> str:
        raise NotImplementedError

    def type_of(self, cls: type) -> str:
        """A class that is only a type of values, and is not called."""
        raise NotImplementedError

    def waits_for(self, cls: object, task: Callable[[], object]) -> bool:
        """Whether this is a class that the program has no use for yet. If so, `task` waits."""
        raise NotImplementedError

    def emit(self, code: str, name: str = "") -> None:
        self.statements.append(Statement(self.scan(code), name, self._runs_python))
        self._runs_python = False

    def once(self, key: object, make: Callable[[], Any]) -> Any:
        if key not in self.facts.made:
            self.facts.made[key] = make()
        return self.facts.made[key]

    def part(self, value: object, hint: str) -> str:
        """A value inside another. One that cannot be frozen raises when it is used."""
        if type(value) is str:
            self.strings.add(value)
        try:
            return self.scan(self.reference(value, hint))
        except Unsupported as error:
            return self.scan(self.gap(error, "withheld"))

    def parts(self, values: Iterable[object], hint: str) -> str:
        return ", ".join([self.part(each, hint) for each in values])

    def freeze(self, value: object, hint: str, is_named: bool) -> str:
        """A value that is used once is written where it is used."""
        self.facts.references[id(value)] += 1 + is_named
        # This freezes its class, whose attributes may lead back to it.
        shell = None if id(value) in self._frozen else self._shell(value)
        frozen = self._frozen.get(id(value))
        if frozen and not frozen.is_open:
            return frozen.name
        if frozen and frozen.shell:
            if not frozen.is_declared:
                self.emit(f"const {frozen.name} = {frozen.shell};", frozen.name)
            frozen.is_declared = True
            return frozen.name
        is_shared = is_named or self.known.references[id(value)] > 1
        self._frozen[id(value)] = frozen = _Frozen(value, self.new_name(hint * is_shared), shell)
        try:
            make = self._maker(value, hint)
        except Unsupported:
            del self._frozen[id(value)]
            raise
        if self._frozen[id(value)] is not frozen:  # It has no shell, and its parts led back to it.
            return self._frozen[id(value)].name
        frozen.is_open = False
        if frozen.is_declared:
            self.emit(f"{make(frozen.name)};", frozen.name)
        elif is_shared:
            self.emit(f"const {frozen.name} = {make(None)};", frozen.name)
        else:
            frozen.name = self.scan(make(None))
        return frozen.name

    def _freezer(self, value: object) -> Callable[[Any], tuple[object, tuple[object, ...]]] | None:
        if isinstance(value, types.FunctionType):
            return js.WRAPPERS[value.__code__]
        return next(
            (js.FREEZERS[each] for each in type(value).__mro__ if each in js.FREEZERS), None
        )

    def _shell(self, value: object) -> str | None:
        cls = type(value)
        if self._freezer(value) or isinstance(value, tuple | frozenset) or cls in _IMMUTABLE:
            return None
        if cls in (list, dict, set):
            return {list: "[]", dict: "new Dict()", set: "new PySet()"}[cls]
        hidden = [each for each in cls.__mro__ if is_native(each) and each not in _TRANSPARENT]
        if hidden and not isinstance(value, enum.Enum):
            raise Unsupported(describe(value))
        return f"allocate({self.type_of(cls)})"

    def _maker(self, value: Any, hint: str) -> Callable[[str | None], str]:
        """Gives the code that makes the value, or that fills its shell."""
        cls = type(value)
        if freezer := self._freezer(value):
            _, (function, arguments) = self.once(id(value), lambda: (value, freezer(value)))
            code = f"{self.reference(function, hint, True)}({self.parts(arguments, hint)})"
            self._runs_python |= not isinstance(function, js.Name)
            return lambda _: code
        if cls in _IMMUTABLE:
            write = self._key if cls is frozenset else self.part
            code = _IMMUTABLE[cls].format(", ".join([write(each, hint) for each in _items(value)]))
            self._note_keys(value if cls is frozenset else ())
            return lambda _: code
        if cls is list or cls is set:
            items = f"[{self.parts(_items(value), hint)}]"
            self._note_keys(value if cls is set else ())
            if cls is set:
                return lambda shell: f"{shell}.merge({items})" if shell else f"setOf({items})"
            return lambda shell: f"appendAll({shell}, {items})" if shell else items
        return self._instance(value, hint)

    def _key(self, key: object, hint: str) -> str:
        """Vivant's tables are looked up by an instance's class, so being a key is no use of one."""
        if self.place.is_users or not isinstance(key, type):
            return self.part(key, hint)
        if key.__module__.startswith("vivant.") and self.waits_for(key, object):
            return self.scan(f'withheldClass("{key.__name__}")')
        return self.part(key, hint)

    def _note_keys(self, keys: Iterable[object]) -> None:
        """Hashing a key may run the Python of its class."""
        for key in keys:
            if type(key) is tuple:
                self._note_keys(key)
            else:
                self._runs_python |= not is_literal(key)

    def _instance(self, value: Any, hint: str) -> Callable[[str | None], str]:
        cls, template = type(value), "{}"
        empty = self._frozen[id(value)].shell
        if isinstance(value, tuple):
            owner = self.type_of(cls)
            empty = f"new {owner}.Instance([{self.parts(tuple.__iter__(value), hint)}])"
        entries = self._attributes(value) if cls is not dict else []
        if isinstance(value, list):
            items = f"[{self.parts(list.__iter__(value), hint)}]"
            return lambda shell: _filled(f"appendAll({shell or empty}, {items})", entries)
        if isinstance(value, dict):
            pairs = (
                value.items() if isinstance(value, collections.OrderedDict) else dict.items(value)
            )
            codes: list[str] = []

            def add(key: object, each: object) -> None:
                self.note_key(key)
                codes.append(f"{self._key(key, hint)}, {self.part(each, hint)}")

            is_by_name = any(value is table for table in js.BY_NAME)
            for key, each in pairs:
                if is_by_name:
                    self.when_read(f'"{key}"', partial(add, key, each))
                else:
                    add(key, each)
            items = f"[{', '.join(codes)}]"
            self._note_keys(value)
            if cls is dict:
                return lambda shell: f"dictOf({items}, {shell})" if shell else f"dictOf({items})"
            return lambda shell: _filled(f"dictOf({items}, {shell or empty})", entries)
        return lambda shell: _filled(template.format(shell or empty), entries)

    def _attributes(self, value: object) -> list[str]:
        """Only those that code reads are published."""
        cls, entries, outer = type(value), [], self.place
        is_users = author_of(cls.__module__) == "user" or cls is types.SimpleNamespace
        self.place = dataclasses.replace(outer, is_users=is_users and bool(outer.file))
        fields = getattr(cls, "__dataclass_fields__", {})
        is_compared = cls.__eq__ is not object.__eq__

        def add(name: str, held: object) -> None:
            entries.append(f"${name}: {self.part(held, name)}")

        for name, held in _state(value).items():
            if not is_users and isinstance(getattr(cls, name, None), functools.cached_property):
                continue  # Ours are pure, and smaller as code.
            is_harmless = not is_users or (is_literal(held) and not isinstance(held, str | bytes))
            if name in fields and is_compared and is_harmless:
                add(name, held)
            elif name in fields and name not in self.known.attributes and self.known.references:
                entries.append(f'${name}: withheld("the field {name}, which no code names")')
            else:
                self.when_read(name, partial(add, name, held))
        if fields:
            self.scan("withheld")
        self.place = outer
        return entries


_IMMUTABLE = {
    tuple: "tuple([{}])",
    frozenset: "frozensetType([{}])",
    types.UnionType: "tuple([{}])",
    slice: "new Slice({})",
}


def _items(value: Any) -> Iterable[object]:
    if isinstance(value, slice):
        return value.start, value.stop, value.step
    if isinstance(value, set | frozenset):
        # The native order of strings and of classes changes from run to run.
        if all(type(each) is str for each in value):
            return sorted(value)
        if all(isinstance(each, type) for each in value):
            return sorted(value, key=repr)
    return get_args(value) if isinstance(value, types.UnionType) else value


def _state(value: object) -> dict[str, object]:
    state = dict(vars(value)) if hasattr(type(value), "__dict__") and _has_dict(value) else {}
    for cls in type(value).__mro__:
        for name, slot in vars(cls).items():
            if isinstance(slot, types.MemberDescriptorType) and name[:2] != "__":
                try:
                    state[name] = slot.__get__(value)
                except AttributeError:
                    continue
    return {name: held for name, held in state.items() if name.isidentifier()}


def _has_dict(value: object) -> bool:
    return any("__dict__" in vars(each) for each in type(value).__mro__)


def _filled(target: str, entries: list[str]) -> str:
    return f"fill({target}, {{ {', '.join(entries)} }})" if entries else target
