"""Assignment and deletion. Python evaluates the value before the target, and JavaScript after."""

from __future__ import annotations

import ast
from types import ModuleType

from vivant.export.web.compiler.errors import Unsupported
from vivant.export.web.compiler.translation.expressions import OPERATORS, is_constant
from vivant.export.web.compiler.translation.patterns import Patterns
from vivant.export.web.compiler.translation.scopes import SET, has_effects, names_in
from vivant.export.web.compiler.translation.temporaries import is_temporary, operator_hint


class Assignments(Patterns):
    # Whether no `__setattr__` can see assignments to `self`.
    is_self_plain = False

    def assign(self, target: ast.expr, code: str) -> list[str]:
        match target:
            case ast.Name(name):
                return [f"{self.opening_target(name)} = {code};"]
            case ast.Attribute(owner, name):
                if isinstance(self.static(owner), ModuleType):
                    raise Unsupported("assignment to a module's attribute")
                return [f"{self._attributes(self.receiver(owner))}.${name} = {code};"]
            case ast.Subscript(owner, key):
                return [f"setitem({self.expressions([owner, key])}, {code});"]
        assert isinstance(target, ast.Tuple | ast.List)
        parts = [each.value if isinstance(each, ast.Starred) else each for each in target.elts]
        stars = [n for n, each in enumerate(target.elts) if isinstance(each, ast.Starred)]
        if stars:
            items = f"unpackStarred({code}, {stars[0]}, {len(parts) - stars[0] - 1})"
        else:
            items = f"unpack({code}, {len(parts)})"
        # JavaScript's own destructuring goes through an iterator, and is far slower.
        are_names = all(isinstance(each, ast.Name) for each in parts)
        held = self.shared_temporary() if are_names else self.temporary()
        lines = [line for n, each in enumerate(parts) for line in self.assign(each, f"{held}[{n}]")]
        return [" ".join([f"{SET}{held} = {items};", *lines])]

    def _attributes(self, code: str) -> str:
        return code if code == self.self_name and self.is_self_plain else f"{code}.attrs"

    def visit_Assign(self, node: ast.Assign) -> list[str]:
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if _pair_up(targets, values):
                return self._assign_each(targets, values)
            case ast.Assign([ast.Subscript(owner, key) as target], value) if is_temporary(
                value, self.static
            ) and (_is_simple(target) or not has_effects(value)):
                return [f"setitemUnnamed({self.expressions([owner, key, value])});"]
            case ast.Assign([target], value) if _is_simple(target) or not has_effects(value):
                return self.assign(target, self.expression(value))
        held = self.temporary()
        lines = [f"{SET}{held} = {self.expression(node.value)};"]
        return lines + [line for each in node.targets for line in self.assign(each, held)]

    def _assign_each(self, targets: list[ast.expr], values: list[ast.expr]) -> list[str]:
        """`a, b = x, y` makes no tuple."""
        codes, lines = [self.expression(each) for each in values], []
        are_local = all(
            isinstance(each, ast.Name) and self.scope.owner(each.id) for each in targets
        )
        is_ordered = are_local and not any(
            names_in(*targets[:n]).keys() & names_in(each) for n, each in enumerate(values)
        )
        for n, each in enumerate(values):
            is_settled = isinstance(each, ast.Name) and not has_effects(*values[n:])
            if (
                is_ordered
                or is_constant(each)
                or (is_settled and codes[n] not in _set(targets, self))
            ):
                continue
            lines.append(f"{SET}{(held := self.temporary())} = {codes[n]};")
            codes[n] = held
        pairs = zip(targets, codes, strict=True)
        return lines + [line for target, code in pairs for line in self.assign(target, code)]

    def visit_AnnAssign(self, node: ast.AnnAssign) -> list[str]:
        if node.value is None:
            return []
        return self.visit_Assign(ast.Assign([node.target], node.value))

    def visit_AugAssign(self, node: ast.AugAssign) -> list[str]:
        operator, value = f"i{OPERATORS[type(node.op)]}", self.expression(node.value)
        value += operator_hint(ast.BinOp(node.target, node.op, node.value), self.static)
        if isinstance(node.target, ast.Name):
            name = self.target(node.target.id)
            return [f"{name} = {operator}({name}, {value});"]
        if isinstance(self.static(node.target.value), ModuleType):
            raise Unsupported("assignment to a module's attribute")
        first, owner = self.reused(self.receiver(node.target.value))
        if isinstance(node.target, ast.Attribute):
            name = node.target.attr
            stored = f"{self._attributes(first)}.${name}"
            self.linker.read(name)
            return [f"{stored} = {operator}({owner}.${name}, {value});"]
        first_key, key = self.reused(self.expression(node.target.slice))
        return [f"setitem({first}, {first_key}, {operator}(getitem({owner}, {key}), {value}));"]

    def visit_Delete(self, node: ast.Delete) -> list[str]:
        return [line for each in node.targets for line in self._delete(each)]

    def _delete(self, target: ast.expr) -> list[str]:
        match target:
            case ast.Subscript(owner, key):
                return [f"delitem({self.expressions([owner, key])});"]
            case ast.Attribute(owner, name):
                self.linker.read(name)
                return [f'delattr({self.expression(owner)}, "{name}");']
            case ast.Tuple(parts) | ast.List(parts):
                return [line for each in parts for line in self._delete(each)]
        return self.assign(target, "undefined")


def _set(targets: list[ast.expr], translator: Assignments) -> set[str]:
    """The variables that assigning to these changes."""
    nodes = (each for target in targets for each in ast.walk(target))
    stored = (
        each for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
    )
    return {translator.target(each.id) for each in stored}


def _pair_up(targets: list[ast.expr], values: list[ast.expr]) -> bool:
    has_star = any(isinstance(each, ast.Starred) for each in (*targets, *values))
    return len(targets) == len(values) and not has_star


def _is_simple(target: ast.expr) -> bool:
    """Whether it means the same place before and after the value is evaluated."""
    match target:
        case ast.Name() | ast.Tuple() | ast.List() | ast.Attribute(ast.Name()):
            return True
        case ast.Subscript(ast.Name(), key):
            return is_constant(key) or isinstance(key, ast.Name)
    return False
