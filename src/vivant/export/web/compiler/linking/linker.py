"""Gives the JavaScript for any native object, and reaches all that it refers to."""

from __future__ import annotations

import dataclasses
import inspect
import operator
import re
import types
from abc import ABCMeta
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple, is_typeddict

import numpy as np

from vivant.export.web.compiler import runtime, sources
from vivant.export.web.compiler.errors import Place, Unsupported
from vivant.export.web.compiler.linking.classes import OVERRIDES, Classes
from vivant.export.web.compiler.linking.literals import is_literal
from vivant.export.web.compiler.linking.reach import Facts
from vivant.export.web.compiler.linking.values import describe
from vivant.export.web.compiler.substitutes import MODULES, Substitutes
from vivant.export.web.compiler.translation.classes import Translator
from vivant.export.web.compiler.translation.functions import parameters_of
from vivant.export.web.compiler.translation.names import UNBOUND, Variable
from vivant.export.web.library import js
from vivant.export.web.library.language.system import Module

_UNBOUND_BUILTINS = types.MethodDescriptorType, types.WrapperDescriptorType
_BOUND_BUILTINS = types.BuiltinMethodType, types.MethodWrapperType
_ARRAY_FUNCTION = type(np.clip)
_FUNCTIONS = FunctionType, types.BuiltinFunctionType, _ARRAY_FUNCTION
# A function has these only if the user's code asks for them.
_DESCRIPTIONS = "__doc__", "__name__", "__qualname__"
_CYTHON = "cython_function_or_method"  # the methods of NumPy's generators
_LIBRARY = str(Path(js.__file__).parent)


class Function(NamedTuple):
    """These sort as they are in the source, which reads well and compresses well."""

    is_users: bool
    module: str
    line: int
    code: str


class Linker(Classes):
    def __init__(
        self, known: Facts | None, rewrite: Callable[[str], str], substitutes: Substitutes
    ) -> None:
        super().__init__(known, rewrite, substitutes)
        self.functions: list[Function] = []
        self.extensions: list[str] = []
        self._names: dict[object, str] = {}
        self._translate_again: Callable[[], object] = object  # once, however often it is called

    def named(self, value: object, spelling: str) -> str:
        """A value that code names, as `spelling`."""
        place = self.place
        try:
            return self.reference(value, spelling.rpartition(".")[2], True)
        finally:
            self.place = place

    def default(self, value: object, name: str) -> str:
        try:
            return self.named(value, name)
        except Unsupported as error:
            return self.gap(error)

    def variable(self, variable: Variable) -> str:
        if variable.key not in self._names:
            hint, value = variable.key[1], variable.value
            self._names[variable.key] = name = self.new_name(hint)
            start = "" if value is UNBOUND else f" = {self.part(value, hint)}"
            self.emit(f"let {name}{start};", name)
        return self._names[variable.key]

    def reference(self, value: Any, hint: str, is_named: bool = False) -> str:
        if not self.place.is_users or is_literal(value):
            return self._reference(value, hint, is_named)
        self.mention(value)
        if _reads_by_name(value):
            self.read_any()
        code = self._reference(value, hint, is_named)
        if isinstance(value, _FUNCTIONS) and code.replace("$", "_").isidentifier():
            for key in _DESCRIPTIONS:
                self.when_read(f"users {key}", partial(self._describe, code, key, value))
        return code

    def _describe(self, code: str, key: str, function: object) -> None:
        if (code, key) not in self._names:
            self._names[code, key] = code
            self._set_attribute(code, key, getattr(function, key))

    def _reference(self, value: Any, hint: str, is_named: bool) -> str:
        if isinstance(value, _ARRAY_FUNCTION) and self._may_be_overridden(value):
            return self._overridable(value)
        value = self.substitutes(value)
        if is_literal(value):
            return self.literal(value)
        if isinstance(value, js.Name):
            if value.name not in runtime.declarations():
                raise LookupError(f"The runtime declares no {value.name}.")
            return value.name
        if isinstance(value, FunctionType) and value.__code__ not in js.WRAPPERS:
            return self.function(value)
        if is_typeddict(value):
            return "dictType"
        if isinstance(value, type):
            self.may_construct(value)
            return self.class_(value)
        if isinstance(value, types.GenericAlias):
            return self.reference(value.__origin__, hint)
        if isinstance(value, _UNBOUND_BUILTINS):
            owner = self.reference(value.__objclass__, hint)
            return f'classAttribute({owner}, "${value.__name__}")'
        if isinstance(value, (types.MethodType, *_BOUND_BUILTINS)):
            return self._bound(value)
        if isinstance(value, types.ModuleType):
            return self._module(value)
        return self.freeze(value, hint, is_named)

    def _module(self, module: types.ModuleType) -> str:
        """It has those of its members that the user's code or strings spell."""
        if module in self._names:
            return self._names[module]
        if module.__name__ not in MODULES and sources.author_of(module.__name__) == "foreign":
            raise Unsupported(describe(module))
        owner = self.type_of(Module)
        self._names[module] = name = self.new_name(module.__name__)
        self.emit(f"const {name} = allocate({owner});", name)
        outer, self.place = self.place, dataclasses.replace(self.place, is_users=False)
        file = getattr(module, "__file__", None) or ""
        rebound = sources.source_of(file if file.endswith(".py") else "").rebound_globals

        def add(key: str, member: object) -> None:
            self.mention(member)
            self.defined.add(key)
            self._set_attribute(name, key, member)

        for key, member in list(vars(module).items()):
            if key not in rebound and (key[:2] != "__" or key == "__name__"):
                self.when_read(f"users {key}", partial(add, key, member))
        self.place = outer
        return name

    def mention(self, used: object, is_text: bool = False) -> None:
        """The user's code uses this object, an attribute of this name, or this string."""

        def is_among(*ways: object) -> bool:
            if not isinstance(used, str):
                return any(e.test(used) if isinstance(e, js.Like) else used is e for e in ways)
            if is_text:
                return any(isinstance(each, re.Pattern) and each.search(used) for each in ways)
            return used in ways

        if isinstance(used, str) and used.isidentifier():
            self.read(f"users {used}")
        if is_among("__class__", "__init__", dataclasses.replace):
            self.may_construct()
        for optional, (_, ways) in js.ON_REQUEST.items():
            if is_among(optional, *ways):
                self.read(f"request {id(optional)}")

    def is_always_false(self, attribute: str) -> bool:
        if attribute not in js.FALSE_ON_A_PAGE or f"users {attribute}" in self.facts.attributes:
            return False
        self.when_read(f"users {attribute}", self._translate_again)
        return True

    def _may_be_overridden(self, function: object) -> bool:
        """The library's own calls are not, as NumPy's are not."""
        if self.substitutes(function) is function or self.place.file.startswith(_LIBRARY):
            return False
        self.when_read(OVERRIDES, partial(self.scan, "overridable"))
        return OVERRIDES in self.known.attributes

    def ufunc_call(self, ufunc: np.ufunc) -> str | None:
        """A plain call, up to its operands. A class of the program may take it over."""
        operation = getattr(self.substitutes(ufunc), "_operation", None)
        if operation is None:
            return None
        if OVERRIDES in self.facts.attributes:
            return f"callUfunc({self.named(ufunc, ufunc.__name__)}"
        self.when_read(OVERRIDES, self._translate_again)
        return f"callOperation({operation.name}"

    def _overridable(self, function: Any) -> str:
        if function not in self._names:
            code = self.reference(self.substitutes(function), function.__name__, True)
            names = " ".join(self.parameters(function) or ())
            self.keywords.update(names.split()[1:])
            self._names[function] = name = self.new_name(function.__name__)
            self.emit(
                f'const {name} = overridable({code}, "{function.__name__}", "{names}");', name
            )
        return self._names[function]

    def _bound(self, value: Any) -> str:
        owner, name = value.__self__, value.__name__
        if owner is None or isinstance(owner, types.ModuleType):
            raise Unsupported(describe(value))
        key = id(owner), getattr(value, "__func__", name)
        if key not in self._names:
            function = self.substitutes(getattr(value, "__func__", None))
            if isinstance(value, types.MethodType) and type(function).__name__ != _CYTHON:
                method = self.method(value.__func__, name)
                code = f"boundMethod({method}, {self.reference(owner, name, True)})"
            elif isinstance(owner, type) or self._is_lacking(type(owner), name):
                raise Unsupported(describe(value))
            else:
                self.read(name)
                code = f'getattr({self.reference(owner, name, True)}, "{name}")'
            if key not in self._names:
                self._names[key] = self.new_name(name)
                self.emit(f"const {self._names[key]} = {code};", self._names[key])
        return self._names[key]

    def _is_lacking(self, cls: type, name: str) -> bool:
        stand_in = self.substitutes(cls)
        return isinstance(stand_in, type) and not hasattr(stand_in, name)

    def function(self, function: FunctionType, hint: str = "", is_method: bool = False) -> str:
        key, request = (function, is_method), f"request {id(function)}"
        if function in js.ON_REQUEST and request not in self.facts.attributes:
            self.when_read(request, partial(self.function, function, hint, is_method))
            stand_in: Any = js.ON_REQUEST[function][0]
            return self.method(stand_in, hint) if is_method else self.function(stand_in)
        if key not in self._names:
            if not sources.is_compiled(function):
                raise Unsupported(describe(function))
            sources.definition_of(function)
            self._names[key] = name = self.new_name(hint or function.__name__.strip("<>"))
            self.later(partial(self._translate, function, name, is_method))
        return self._names[key]

    def may_have_instances(self, cls: type) -> bool:
        """Not while the program only tests for it. After that, the test is translated again."""
        is_open = isinstance(cls, ABCMeta) and self.substitutes(cls) is cls
        if is_open and cls.__module__ in ("collections.abc", "numbers", "typing"):
            raise Unsupported(f"a test for {describe(cls)}")
        return self.has_class(cls) and not self.waits_for(cls, self._translate_again)

    def _translate(self, function: FunctionType, name: str, is_method: bool) -> None:
        translator = Translator(self, function)
        translator.is_self_plain = is_method and _is_self_plain(function)
        self._translate_again = cache(partial(self._translate, function, name, is_method))
        code, source = self.scan(translator.translate(name, is_method)), function.__code__
        module = sources.module_of(function) or ""
        self.functions.append(Function(translator.is_users, module, source.co_firstlineno, code))
        for key, value in vars(function).items():
            if key[:2] != "__":
                self.when_read(key, partial(self._set_attribute, name, key, value))

    def _set_attribute(self, owner: str, key: str, value: object) -> None:
        self.emit(f'defineOwn({owner}, "${key}", {self.part(value, key)});')

    def parameters(self, callee: object) -> list[str] | None:
        """The names that keywords are matched to, if they are known now."""
        callee = self.substitutes(callee)
        if isinstance(callee, FunctionType):
            return parameters_of(callee) if sources.is_compiled(callee) else None
        if isinstance(callee, types.MethodType):
            names = self.parameters(callee.__func__)
            return names[1:] if names and names[0] != "..." else None
        if isinstance(callee, js.Name):
            return runtime.declarations()[callee.name].parameters
        is_class = isinstance(callee, type) and not is_typeddict(callee) and self.has_class(callee)
        return self.constructor_parameters(callee) if is_class else None

    def reach_runtime(self, name: str) -> None:
        super().reach_runtime(name)
        for cls in js.EXTENSIONS.get(name, ()):
            for key, member in vars(cls).items():
                if self.is_code(member):
                    self.when_read(key, partial(self._extend, name, cls, key, member))

    def _extend(self, owner: str, cls: type, key: str, member: object) -> None:
        self.place = dataclasses.replace(Place(), file=inspect.getfile(cls))
        code = f'defineMember({owner}, "${key}", {self.entry(cls, key, member)});'
        self.extensions.append(self.scan(code))


def _reads_by_name(value: object) -> bool:
    getters = operator.attrgetter, operator.methodcaller
    return isinstance(value, getters) or any(
        value is each for each in (getattr, hasattr, vars, *getters)
    )


def _is_self_plain(method: FunctionType) -> bool:
    """Whether `self` is an instance of a class that, like its subclasses, has no `__setattr__`."""
    owner_name, _, name = method.__qualname__.partition(".")
    owner = method.__globals__.get(owner_name)
    if not isinstance(owner, type) or vars(owner).get(name) is not method:
        return False
    family = [owner]
    for cls in family:
        family += type.__subclasses__(cls)
    return not any("__setattr__" in vars(base) for each in family for base in each.__mro__[:-1])
