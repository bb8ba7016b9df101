"""A class inside a function. Each run of its statement copies a template, and fills the copy."""

from __future__ import annotations

import ast
import copy
import dataclasses
import enum
import functools
from functools import partial
from typing import Any

from vivant.export.web.compiler import sources
from vivant.export.web.compiler.errors import Unsupported
from vivant.export.web.compiler.translation.functions import Functions
from vivant.export.web.compiler.translation.names import DYNAMIC, UNBOUND, Variable
from vivant.export.web.compiler.translation.scopes import Scope, local_name, own_nodes
from vivant.export.web.compiler.translation.statements import indented
from vivant.export.web.compiler.translation.templates import make_template

_WRAPPERS = {
    id(classmethod): "classMethod({code})",
    id(functools.cached_property): 'cachedProperty("{key}", {code})',
    id(property): "property({code})",
    id(staticmethod): "staticMember({code})",
}


class Translator(Functions):
    def visit_ClassDef(self, node: ast.ClassDef) -> list[str]:
        decorators = list(node.decorator_list)
        while decorators and self._is_dataclass(decorators[-1]):
            decorators.pop()
        bases = [self._base(each) for each in node.bases]
        done_now = node.decorator_list[len(decorators) :]
        make = partial(make_template, node, bases, done_now, self.file, self._globals_for)
        cls, rest = self.linker.once((node, self.function), make)
        self.scope.templates[node.name] = cls
        if issubclass(cls, enum.Enum):
            lines = [self.linker.named(cls, node.name)]
        else:
            local = [each for each in node.bases if self.static(each) is DYNAMIC]
            made = f"copyClass({self.linker.named(cls, node.name)}, [{self.expressions(local)}])"
            lines = self._filled(node, made, rest)
        calls = "".join(f"{self.expression(each)}(" for each in decorators)
        lines[0] = f"{self.opening_target(node.name)} = {calls}{lines[0]}"
        lines[-1] += ")" * len(decorators) + ";"
        return lines

    def _is_dataclass(self, decorator: ast.expr) -> bool:
        function = decorator.func if isinstance(decorator, ast.Call) else decorator
        return self.static(function) is dataclasses.dataclass

    def _base(self, node: ast.expr) -> Any:
        base = self.static_class(node)
        if base is DYNAMIC or isinstance(base, Variable):
            raise Unsupported("a class whose base is worked out as it runs")
        return base

    def _globals_for(self, name: str) -> dict[str, object]:
        owner = self.scope.owner(name)
        value = owner.imports.get(name, DYNAMIC) if owner else self.outer(name)
        if value is DYNAMIC or isinstance(value, Variable):
            raise Unsupported(f"an enum or a field's default that uses the variable {name}")
        return {} if value is UNBOUND else {name: value}

    def _filled(self, node: ast.ClassDef, made: str, body: list[ast.stmt]) -> list[str]:
        """An expression that runs the body of a class."""
        holder, lines, name = f"$0{node.lineno}_", [], node.name
        outer = self.scope, self.local_class
        self.scope = Scope(self.scope, {holder: None})
        for member in self.linker.once((node, "body"), partial(_rewritten, body, holder, name)):
            self.arrive(member)
            if isinstance(member, ast.FunctionDef):
                given = [*member.args.posonlyargs, *member.args.args]
                self.local_class = f"{holder}, {local_name(given[0].arg)}" if given else None
                lines += self._method(member, holder, sources.mangled(member.name, name))
            elif isinstance(member, ast.Assign | ast.AnnAssign | ast.Expr | ast.Pass):
                lines += self.statement(member)
            else:
                raise Unsupported("this statement in a class that is inside a function")
        lines = self.scope.declared([*lines, f"return {holder};"], [holder])
        self.scope, self.local_class = outer
        return [f"(({holder}) => {{", *indented(lines), f"}})({made})"]

    def _method(self, node: ast.FunctionDef, holder: str, name: str) -> list[str]:
        key, is_method = f"${name}", bool(node.args.args or node.args.posonlyargs)
        others: list[ast.expr] = []
        match node.decorator_list:
            case [ast.Attribute(ast.Attribute(ast.Name(owner)), "setter")] if owner == holder:
                form = f'property({holder}.members.get("{key}").get, {{code}})'
            case [only] if id(self.static(only)) in _WRAPPERS:
                form = _WRAPPERS[id(self.static(only))]
                is_method &= self.static(only) is not staticmethod
            case [] if is_method:
                form = "{code}"
            case others:
                form, is_method = "{code}", False
        self.linker.facts.methods.add(name)
        before, after = form.replace("{key}", key).split("{code}")
        before += "".join(f"{self.expression(each)}(" for each in others)
        lines = self.closure(node, f"{node.name}$$", is_method)
        define = "defineMember" if is_method or form != "{code}" else "setMember"
        lines[0] = f'{define}({holder}, "{key}", {before}{lines[0]}'
        lines[-1] += f"{')' * len(others)}{after});"
        return self.marked(lines, node.lineno)


def _rewritten(body: list[ast.stmt], holder: str, owner: str) -> list[ast.stmt]:
    """The names that the body of a class binds are attributes of `holder`."""
    body, bound, own = copy.deepcopy(body), set[str](), set[ast.Name]()
    for statement in body:
        roots = [statement, *getattr(statement, "decorator_list", ())]
        names = [each for each in own_nodes(roots) if isinstance(each, ast.Name)]
        own |= {each for each in names if each.id in bound or isinstance(each.ctx, ast.Store)}
        bound |= {each.id for each in own} | {getattr(statement, "name", "")}

    class Rewriter(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            if node not in own:
                return node
            cls = ast.copy_location(ast.Name(holder, ast.Load()), node)
            attribute = ast.Attribute(cls, sources.mangled(node.id, owner), node.ctx)
            return ast.copy_location(attribute, node)

    return [Rewriter().visit(each) for each in body]
