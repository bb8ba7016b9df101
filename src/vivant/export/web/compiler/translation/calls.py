"""Calls. Keywords become positions here if the callee is known, and on the page if it is not."""

from __future__ import annotations

import ast
import typing
from types import UnionType

import numpy as np

from vivant.export.web.compiler.errors import Unsupported
from vivant.export.web.compiler.translation.expressions import Expressions, is_dunder
from vivant.export.web.compiler.translation.names import DYNAMIC, Variable
from vivant.export.web.compiler.translation.scopes import has_effects
from vivant.export.web.compiler.translation.temporaries import unnamed_operands

# Built-ins with a direct form for a number of plain arguments, by the built-in's identity.
_SHORTCUTS = {
    (id(bool), 1): "truthy",
    (id(float), 1): "toFloat",
    (id(int), 1): "toInt",
    (id(max), 2): "greater",
    (id(min), 2): "lesser",
    (id(str), 1): "str",
    (id(type), 1): "typeOf",
}
# These read all of a generator at once, and a list is made faster. A `key` of `min` or `max` must
# take turns with the generator, as the additions of `sum` must.
_CONSUMERS = frozenset, list, set, sorted, tuple
_CONSUMERS_WITH_NO_KEY = dict, max, min
_BY_NAME = delattr, getattr, hasattr, setattr


def _is_among(value: object, options: tuple[object, ...]) -> bool:
    return any(value is each for each in options)


class Calls(Expressions):
    def visit_Call(self, node: ast.Call) -> str:
        callee = self.static(node.func)
        is_plain = not node.keywords and not any(isinstance(a, ast.Starred) for a in node.args)
        arguments = list(node.args)
        consumers = _CONSUMERS + (() if node.keywords else _CONSUMERS_WITH_NO_KEY)
        match arguments:
            case [ast.GeneratorExp(element, loops) as lazy, *_] if _is_among(callee, consumers):
                arguments[0] = ast.copy_location(ast.ListComp(element, loops), lazy)
        if callee is np.array and self.is_users and arguments and self._lists_objects(arguments[0]):
            self.linker.mention(object)
        if is_plain and (special := self._special_form(callee, arguments)):
            return special
        if callee is DYNAMIC and isinstance(node.func, ast.Attribute):
            return self._method_call(node, node.func)
        code = self.expression(node.func)
        if not node.keywords:
            return f"{code}({self.expressions(arguments)})"
        is_known = callee is not DYNAMIC and not isinstance(callee, Variable | UnionType)
        parameters = self.linker.parameters(callee) if is_known else None
        by_position = parameters and self._by_position(code, parameters, arguments, node.keywords)
        return by_position or self._call_with(code, "null", arguments, node.keywords)

    def _lists_objects(self, node: ast.expr) -> bool:
        """As in `[Cell(x) for x in xs]`, of which NumPy makes an array of objects."""
        match node:
            case ast.List([first, *_]) | ast.ListComp(first):
                return self._lists_objects(first)
            case ast.Call(function):
                cls = self.static_class(function)
                return self.linker.is_compiled_class(cls) and not hasattr(cls, "__len__")
        return False

    def _special_form(self, callee: object, arguments: list[ast.expr]) -> str | None:
        if shortcut := _SHORTCUTS.get((id(callee), len(arguments))):
            if self.is_users:
                self.linker.mention(callee)
            return f"{shortcut}({self.expressions(arguments)})"
        if isinstance(callee, np.ufunc) and len(arguments) == callee.nin:
            start = self.linker.ufunc_call(callee)
            unnamed = unnamed_operands(arguments, self.static)
            rest = f"{', undefined' * (callee.nin == 1)}, {unnamed}" if unnamed else ""
            return start and f"{start}, {self.expressions(arguments)}{rest})"
        match arguments:
            case [value, kinds] if callee is isinstance:
                return self.is_instance(self.expression(value), kinds)
            case [_, value] if callee is typing.cast:
                return self.expression(value)
            case [owner, ast.Constant(str(name)), value] if callee is object.__setattr__:
                return f"({self.receiver(owner)}.${name} = {self.expression(value)}, null)"
            case [cls, ast.Tuple(items)] if callee is tuple.__new__:
                return f"new ({self.expression(cls)}.Instance)([{self.expressions(items)}])"
            case [_, ast.Constant(str(name)), *_] if _is_among(callee, _BY_NAME):
                self.linker.read(name)
                self.linker.defined.add(name)
                return f"{getattr(callee, '__name__', '')}({self.expressions(arguments)})"
            case [] if callee is vars:
                raise Unsupported("vars() with no argument")
            case [_, _, _] if callee is type:
                raise Unsupported("a class that is made while the scene runs")
        return None

    def _method_call(self, node: ast.Call, method: ast.Attribute) -> str:
        name = method.attr
        self.linker.read_here(name)
        if arguments := self.super_arguments(method.value):
            function, owner = f"superTable({arguments}).${name}", arguments.rpartition(" ")[2]
            if not node.keywords:
                return f"{function}.call({', '.join([owner, *map(self.expression, node.args)])})"
            return self._call_with(function, owner, node.args, node.keywords)
        match node:
            case ast.Call(
                ast.Attribute(ast.Attribute(ast.Name() as owner_node, "__dict__"), "update"), []
            ):
                if all(each.arg for each in node.keywords):
                    owner = self.expression(owner_node)
                    stores = [
                        f"{owner}.${k.arg} = {self.expression(k.value)}" for k in node.keywords
                    ]
                    return f"({', '.join([*stores, 'null'])})"
        owner = self.receiver(method.value)
        if is_dunder(name) and (owner != self.self_name or name in ("__class__", "__new__")):
            function, owner = self.attribute(owner, name), "null"
        elif node.keywords:
            first, owner = self.reused(owner)
            function = f"{first}.${name}"
        else:
            function = f"{owner}.${name}"
        if node.keywords:
            return self._call_with(function, owner, node.args, node.keywords)
        return f"{function}({self.expressions(node.args)})"

    def _call_with(
        self, function: str, owner: str, arguments: list[ast.expr], keywords: list[ast.keyword]
    ) -> str:
        given = self.expressions(arguments)
        self.linker.keywords.update(each.arg for each in keywords if each.arg)
        named = [
            f'"{each.arg}", {self.expression(each.value)}'
            if each.arg
            else f"...flatItems({self.expression(each.value)})"
            for each in keywords
        ]
        return f"callWith({function}, {owner}, [{given}], [{', '.join(named)}])"

    def _by_position(
        self,
        function: str,
        parameters: list[str],
        arguments: list[ast.expr],
        keywords: list[ast.keyword],
    ) -> str | None:
        free = parameters[len(arguments) :]
        if any(isinstance(each, ast.Starred) for each in arguments):
            return None
        for each in keywords:
            if each.arg not in free:
                is_ours = each.arg is None or "..." in parameters or each.arg in parameters
                if is_ours:
                    return None
                raise Unsupported(f"the keyword {each.arg}= in this call")
        places = [*range(len(arguments)), *(parameters.index(each.arg or "") for each in keywords)]
        values = [*arguments, *(each.value for each in keywords)]
        codes, first = [self.expression(each) for each in values], []
        if places != sorted(places) and sum(map(has_effects, values[len(arguments) :])) > 1:
            for n, code in enumerate(codes):
                evaluated, codes[n] = self.reused(code)
                first += [evaluated] if evaluated != codes[n] else []
        given = dict(zip(places, codes, strict=True))
        call = f"{function}({', '.join(given.get(n, 'undefined') for n in range(max(places) + 1))})"
        return f"({', '.join([*first, call])})" if first else call
