"""Expressions. Each result is safe to use as an operand, with no further brackets."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from vivant.export.web.compiler.errors import Unsupported
from vivant.export.web.compiler.translation.names import DYNAMIC, Names, Variable
from vivant.export.web.compiler.translation.scopes import has_effects, local_name
from vivant.export.web.compiler.translation.temporaries import operator_hint

OPERATORS = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.MatMult: "matmul",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
}
_UNARY = {ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert"}
_COMPARISONS = {
    ast.Eq: "eq({0}, {1})",
    ast.NotEq: "ne({0}, {1})",
    ast.Lt: "lt({0}, {1})",
    ast.LtE: "le({0}, {1})",
    ast.Gt: "gt({0}, {1})",
    ast.GtE: "ge({0}, {1})",
    ast.Is: "({0} === {1})",
    ast.IsNot: "({0} !== {1})",
    ast.In: "contains({1}, {0})",
    ast.NotIn: "(!contains({1}, {0}))",
}
_ALWAYS_BOOL = ast.Is, ast.IsNot, ast.In, ast.NotIn
_CONVERSIONS = {ord("s"): "str", ord("r"): "repr", ord("a"): "ascii"}
_NO_CONSTANT = object()


def is_dunder(name: str) -> bool:
    return name[:2] == name[-2:] == "__"


def constant_of(node: ast.expr | None) -> Any:
    """The value of a literal such as `-1.0` or `(0, slice(None))`, or _NO_CONSTANT."""
    match node:
        case None:
            return None
        case ast.Constant(value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() | complex() as number)):
            return -number
        case ast.Tuple(parts):
            items = tuple(map(constant_of, parts))
            return _NO_CONSTANT if any(each is _NO_CONSTANT for each in items) else items
        case ast.Slice(lower, upper, step):
            items = tuple(map(constant_of, (lower, upper, step)))
            return _NO_CONSTANT if any(each is _NO_CONSTANT for each in items) else slice(*items)
    return _NO_CONSTANT


def is_constant(node: ast.expr) -> bool:
    return constant_of(node) is not _NO_CONSTANT


def is_settled(test: str) -> bool:
    """Whether a condition is made of constants alone."""
    return bool(re.fullmatch(r"(?:true|false|truthy|[!()&| ])+", test))


class Expressions(Names):
    def expression(self, node: ast.expr) -> str:
        self.arrive(node)
        try:
            if is_constant(node):
                return self.linker.literal(constant_of(node))
            value = self.static(node)
            if isinstance(value, Variable):
                return self.linker.variable(value)
            if value is not DYNAMIC:
                return self.linker.named(value, ast.unparse(node))
            translate = getattr(self, f"visit_{type(node).__name__}", None)
            if translate is None:
                raise Unsupported(f"`{ast.unparse(node)}`")
            return str(translate(node))
        except Unsupported as error:
            return self.linker.gap(error)

    def expressions(self, nodes: Iterable[ast.expr]) -> str:
        return ", ".join(map(self.expression, nodes))

    def condition(self, node: ast.expr) -> str:
        """A JavaScript boolean."""
        match node:
            case ast.BoolOp(operator):
                joint = " && " if isinstance(operator, ast.And) else " || "
                return f"({joint.join(map(self.condition, self._evaluated(node)))})"
            case ast.UnaryOp(ast.Not(), operand):
                return f"!{self.condition(operand)}"
            case ast.Compare(ops=[_, _, *_]):
                return f"({' && '.join(f'truthy({each})' for each in self._comparisons(node))})"
        code = self.expression(node)
        return code if self._is_bool(node) else f"truthy({code})"

    def outcome(self, node: ast.expr) -> bool | None:
        """How a test always comes out, if that is known now. It may still have effects."""
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                known = self.outcome(operand)
                return None if known is None else not known
            case ast.BoolOp(operator, values):
                decisive, found = isinstance(operator, ast.Or), set(map(self.outcome, values))
                return decisive if decisive in found else None if None in found else not decisive
        with suppress(Unsupported):  # It is reported where the test is translated.
            match node:
                case ast.Call(function, [_, kinds], []) if self.static(function) is isinstance:
                    return False if self.is_absent(kinds) else None
                case ast.Compare(
                    ast.Call(function, [_], []), [ast.Is() | ast.IsNot() as test], [kind]
                ) if self.static(function) is type:
                    return isinstance(test, ast.IsNot) if self.is_absent(kind) else None
                case ast.Name() | ast.Attribute() if isinstance(value := self.static(node), bool):
                    return value
                case ast.Call(ast.Name("hasattr" | "getattr")):
                    value = self.static(node)
                    return (
                        bool(value) if isinstance(value, bool | None) or callable(value) else None
                    )
                case ast.Attribute(attr=name) if self.linker.is_always_false(name):
                    return False
        return None

    def is_absent(self, kinds: ast.expr) -> bool:
        """Whether nothing on the page can be an instance of these classes."""
        known = self.static_types(kinds)
        return known is not None and not any(map(self.linker.may_have_instances, known))

    def _evaluated(self, node: ast.BoolOp) -> list[ast.expr]:
        """Its operands, up to one that is sure to decide it."""
        decisive = isinstance(node.op, ast.Or)
        last = next((n for n, e in enumerate(node.values) if self.outcome(e) is decisive), None)
        return node.values if last is None else node.values[: last + 1]

    def _is_bool(self, node: ast.expr) -> bool:
        match node:
            case ast.Compare(ops=operators):
                return all(isinstance(each, _ALWAYS_BOOL) for each in operators)
            case ast.BoolOp(values=values):
                return all(map(self._is_bool, values))
            case ast.Call(func=ast.Name(id="isinstance") as function):
                return self.static(function) is isinstance
        return isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)

    def reused(self, code: str, at_once: bool = False) -> tuple[str, str]:
        """What to write the first time and after that, so that it is evaluated once.

        With `at_once`, no other expression is evaluated between the two.
        """
        if re.fullmatch(r"[\w$]+", code):
            return code, code
        name = self.shared_temporary() if at_once else self.temporary()
        return f"({name} = {code})", name

    def receiver(self, node: ast.expr) -> str:
        code = self.expression(node)
        return f"({code})" if re.match(r"[-\d]", code) else code

    def is_instance(self, code: str, kinds: ast.expr) -> str:
        """A class that a page lacks has no instances there, so it is left out."""
        known = self.static_types(kinds)
        if known is None:
            return f"isinstance({code}, {self.expression(kinds)})"
        types = list(filter(self.linker.may_have_instances, known))
        if len(types) == 1:
            return self._is_of(code, types[0])
        first, again = self.reused(code, at_once=True)
        if not types and first == again:
            return "false"
        tests = [self._is_of(again if n else first, each) for n, each in enumerate(types)]
        return f"({' || '.join(tests) or f'{first}, false'})"

    def _is_of(self, code: str, cls: type) -> str:
        """A test that is written out has an inline cache of its own, and so is quicker."""
        is_leaf = self.linker.is_compiled_class(cls) and not type.__subclasses__(cls)
        if is_leaf and re.fullmatch(r"[a-zA-Z_$][\w$.]*", code):
            return f"({code}?.cls === {self.linker.type_of(cls)})"
        return f"isinstance({code}, {self.linker.type_of(cls)})"

    def attribute(self, owner: str, name: str) -> str:
        self.linker.read_here(name)
        if is_dunder(name):
            special = {"__class__": f"typeOf({owner})", "__dict__": f"vars({owner})"}
            if name == "__dict__" and self.is_users:
                self.linker.read_any()
            return special.get(name, f'getattr({owner}, "{name}")')
        if not self.linker.is_method(name):
            return f"{owner}.${name}"
        first, again = self.reused(owner, at_once=True)
        return f"bind({first}, {again}.${name})"

    def super_arguments(self, node: ast.expr) -> str | None:
        """The class and the instance, if this is a call of `super`."""
        if not isinstance(node, ast.Call) or self.static(node.func) is not super:
            return None
        if node.args:
            return self.expressions(node.args)
        if self.local_class:
            return self.local_class
        first = self.function.__code__.co_varnames[0]
        return f"{self.linker.type_of(self.outer('__class__'))}, {local_name(first)}"

    def visit_Name(self, node: ast.Name) -> str:
        return local_name(node.id)

    def visit_Attribute(self, node: ast.Attribute) -> str:
        if arguments := self.super_arguments(node.value):
            return f'superAttribute({arguments}, "${node.attr}")'
        return self.attribute(self.receiver(node.value), node.attr)

    def visit_Subscript(self, node: ast.Subscript) -> str:
        return f"getitem({self.expression(node.value)}, {self.expression(node.slice)})"

    def visit_Slice(self, node: ast.Slice) -> str:
        parts = [
            each or ast.copy_location(ast.Constant(None), node)
            for each in (node.lower, node.upper, node.step)
        ]
        return f"new Slice({self.expressions(parts if node.step else parts[:2])})"

    def visit_BinOp(self, node: ast.BinOp) -> str:
        match node:
            case ast.BinOp(ast.BinOp(a, ast.Mult(), b), ast.BitAnd(), mask):
                return f"mulAnd({self.expressions([a, b, mask])})"
        operands = self.expressions([node.left, node.right])
        return f"{OPERATORS[type(node.op)]}({operands}{operator_hint(node, self.static)})"

    def visit_UnaryOp(self, node: ast.UnaryOp) -> str:
        if isinstance(node.op, ast.Not):
            return f"({self.condition(node)})"
        return f"{_UNARY[type(node.op)]}({self.expression(node.operand)})"

    def visit_BoolOp(self, node: ast.BoolOp) -> str:
        if self._is_bool(node):
            return self.condition(node)
        return self._short_circuit([*map(self.expression, self._evaluated(node))], node.op)

    def _short_circuit(self, operands: list[str], operator: ast.boolop) -> str:
        *tested, code = operands
        for each in reversed(tested):
            first, again = self.reused(each, at_once=True)
            if_true, if_false = (code, again) if isinstance(operator, ast.And) else (again, code)
            code = f"(truthy({first}) ? {if_true} : {if_false})"
        return code

    def visit_Compare(self, node: ast.Compare) -> str:
        match node:
            case ast.Compare(ast.Call(function, [subject], []), [ast.Is() | ast.IsNot()], [kind]):
                cls = self.static(kind) if self.static(function) is type else None
                if self.linker.is_compiled_class(cls) and not self.is_absent(kind):
                    sign = "===" if isinstance(node.ops[0], ast.Is) else "!=="
                    return f"({self.receiver(subject)}?.cls {sign} {self.linker.type_of(cls)})"
        if (known := self.outcome(node)) is None:
            return self._short_circuit(self._comparisons(node), ast.And())
        assert isinstance(node.left, ast.Call)
        (subject,), word = node.left.args, self.linker.literal(known)
        return word if isinstance(subject, ast.Name) else f"({self.expression(subject)}, {word})"

    def _comparisons(self, node: ast.Compare) -> list[str]:
        left, made = self.expression(node.left), []
        for operator, operand in zip(node.ops, node.comparators, strict=True):
            right = again = self.expression(operand)
            if operand is not node.comparators[-1]:
                right, again = self.reused(right)
            template = _COMPARISONS[type(operator)]
            if isinstance(operator, ast.In | ast.NotIn) and has_effects(node.left):
                first, left = self.reused(left)
                made.append(f"({first}, {template.format(left, right)})")
            else:
                made.append(template.format(left, right))
            left = again
        return made

    def visit_IfExp(self, node: ast.IfExp) -> str:
        test, known = self.condition(node.test), self.outcome(node.test)
        if known is not None:
            code = self.expression(node.body if known else node.orelse)
            return code if is_settled(test) else f"({test}, {code})"
        return f"({test} ? {self.expression(node.body)} : {self.expression(node.orelse)})"

    def visit_NamedExpr(self, node: ast.NamedExpr) -> str:
        return f"({self.target(node.target.id)} = {self.expression(node.value)})"

    def visit_Starred(self, node: ast.Starred) -> str:
        return f"...iterate({self.expression(node.value)})"

    def visit_List(self, node: ast.List) -> str:
        match node.elts if self.is_users else None:
            case [
                ast.Tuple([ast.Constant(str(name)), kind, *_]),
                *_,
            ]:  # It may list an array's fields.
                known = constant_of(kind) if is_constant(kind) else self.static(kind)
                self.linker.mention([(name, known)])
        return f"[{self.expressions(node.elts)}]"

    def visit_Tuple(self, node: ast.Tuple) -> str:
        return f"tuple([{self.expressions(node.elts)}])"

    def visit_Set(self, node: ast.Set) -> str:
        made = f"setOf([{self.expressions(node.elts)}])"
        # CPython copies these from a frozenset, which can change their order.
        is_folded = len(node.elts) > 2 and all(map(is_constant, node.elts))
        return f"setOf(setOf([...iterate({made})]))" if is_folded else made

    def visit_Dict(self, node: ast.Dict) -> str:
        for key in node.keys:
            self.linker.note_key(constant_of(key))
        items = [
            self.expressions([key, value]) if key else f"...flatItems({self.expression(value)})"
            for key, value in zip(node.keys, node.values, strict=True)
        ]
        return f"dictOf([{', '.join(items)}])" if items else "new Dict()"

    def visit_JoinedStr(self, node: ast.JoinedStr) -> str:
        return f"({' + '.join(map(self.expression, node.values))})" if node.values else '""'

    def visit_FormattedValue(self, node: ast.FormattedValue) -> str:
        code = self.expression(node.value)
        if node.conversion in _CONVERSIONS:
            code = f"{_CONVERSIONS[node.conversion]}({code})"
        if node.format_spec:
            return f"format({code}, {self.expression(node.format_spec)})"
        return code if node.conversion in _CONVERSIONS else f"format({code})"

    def visit_Yield(self, node: ast.Yield) -> str:
        return f"((yield {self.expression(node.value) if node.value else 'null'}) ?? null)"

    def visit_YieldFrom(self, node: ast.YieldFrom) -> str:
        return f"((yield* iterate({self.expression(node.value)})) ?? null)"
