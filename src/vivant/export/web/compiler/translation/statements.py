"""Statements, as lines. Each line of the user's code ends with a mark for the line table."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from itertools import accumulate

from vivant.export.web.compiler.errors import Unsupported
from vivant.export.web.compiler.translation.assignments import Assignments
from vivant.export.web.compiler.translation.expressions import constant_of, is_settled
from vivant.export.web.compiler.translation.names import EACH, END

MARK = "\0"
_BRACKET = re.compile(r'"(?:\\.|[^"\\])*"|[()]')
_EXITS = "return ", "throw ", "continue;", "break;"


def indented(lines: list[str]) -> list[str]:
    return [f"  {each}" for line in lines for each in line.split("\n")]


def bare(code: str) -> str:
    """An expression without the brackets that it needs only as an operand."""
    depths = accumulate((each == "(") - (each == ")") for each in _BRACKET.findall(code)[:-1])
    return code[1:-1] if code[0] == "(" and code[-1] == ")" and all(depths) else code


def braced(head: str, lines: list[str]) -> list[str]:
    return [f"{head} {{".lstrip(), *indented(lines), "}"]


class Statements(Assignments):
    _loop_exit = "break;"
    _handled: str | None = None  # the exception that a bare `raise` means

    def block(self, nodes: list[ast.stmt]) -> list[str]:
        lines: list[str] = []
        for node in nodes:
            lines += self.statement(node)
            if lines and lines[-1].startswith(_EXITS):
                break
        return lines

    def statement(self, node: ast.stmt) -> list[str]:
        self.arrive(node)
        try:
            translate = getattr(self, f"visit_{type(node).__name__}", None)
            if translate is None:
                raise Unsupported(
                    "`except*`" if isinstance(node, ast.TryStar) else "asynchronous code"
                )
            lines: list[str] = translate(node)
        except Unsupported as error:
            lines = [f"{self.linker.gap(error)};"]
        return self.marked(lines, node.lineno)

    def marked(self, lines: list[str], number: int) -> list[str]:
        if not self.is_users:
            return lines
        mark = f"{MARK}{number}:{self.file}"
        return [line if MARK in line or line.endswith("}") else line + mark for line in lines]

    def visit_Pass(self, node: ast.stmt) -> list[str]:
        return []

    visit_Global = visit_Nonlocal = visit_TypeAlias = visit_Pass

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> list[str]:
        self.scope.imports.update(self.imported(node))
        return []

    visit_ImportFrom = visit_Import

    def visit_Expr(self, node: ast.Expr) -> list[str]:
        match node.value:
            case ast.Constant():
                return []
            case ast.Yield(ast.expr() as value):
                return [f"yield {self.expression(value)};"]
            case ast.YieldFrom(value):
                return [f"yield* iterate({self.expression(value)});"]
        code = self.expression(node.value)
        # A store that stands for a call of `object.__setattr__` has no use for its None.
        return [f"{bare(code).removesuffix(', null')};" if code.endswith(", null)") else f"{code};"]

    def visit_Return(self, node: ast.Return) -> list[str]:
        return [f"return {bare(self.expression(node.value)) if node.value else 'null'};"]

    def visit_If(self, node: ast.If) -> list[str]:
        test, known = self.condition(node.test), self.outcome(node.test)
        if known is not None:
            lines = self.block(node.body if known else node.orelse)
            return lines if is_settled(test) else [f"{test};", *lines]
        lines = braced(f"if ({bare(test)})", self.block(node.body))
        return self._otherwise(lines, self.block(node.orelse))

    def _otherwise(self, lines: list[str], other: list[str]) -> list[str]:
        if not other or not lines:
            return lines or other
        tops = [each for each in other if not each.startswith((" ", "}"))]
        if len(tops) == 1 and other[0].startswith("if ("):
            return [*lines[:-1], f"}} else {other[0]}", *other[1:]]
        return [*lines[:-1], *braced("} else", other)]

    def visit_While(self, node: ast.While) -> list[str]:
        head = f"while ({bare(self.condition(node.test))})"
        return self._with_else(node, lambda: braced(head, self.block(node.body)))

    def visit_For(self, node: ast.For) -> list[str]:
        head, first = self.loop_head(node.target, node.iter)
        first = self.marked(first, node.lineno)
        return self._with_else(node, lambda: braced(head, first + self.block(node.body)))

    def _with_else(self, node: ast.For | ast.While, loop: Callable[[], list[str]]) -> list[str]:
        label, outer = self.fresh() if node.orelse else "", self._loop_exit
        self._loop_exit = f"break {label};" if label else "break;"
        lines, self._loop_exit = loop(), outer
        return braced(f"{label}:", lines + self.block(node.orelse)) if label else lines

    def loop_head(self, target: ast.expr, items: ast.expr) -> tuple[str, list[str]]:
        """A `for`, and the lines that start its body. A count makes no range or tuple."""
        each = EACH
        if isinstance(items, ast.Call) and not items.keywords:
            callee, given = self.static(items.func), items.args
            step = constant_of(given[2]) if len(given) == 3 else 1
            is_plain = not any(isinstance(argument, ast.Starred) for argument in given)
            if callee is range and given and is_plain and type(step) is int and step:
                *start, stop = (self._range_bound(bound) for bound in given[:2])
                end, test = END, "<" if step > 0 else ">"
                setup = f"let {each} = {''.join(start) or 0}, {end} = {stop}"
                head = f"for ({setup}; {each} {test} {end}; {each} += {step})"
                return head, self.assign(target, each)
            pair = target.elts if isinstance(target, ast.Tuple) else []
            if callee is enumerate and len(given) == 1 and is_plain and len(pair) == 2:
                index, item = pair
                if not isinstance(index, ast.Starred) and not isinstance(item, ast.Starred):
                    count = self.temporary()
                    head = (
                        f"for (const {each} of ({count} = 0, iterate({self.expression(given[0])})))"
                    )
                    return head, self.assign(index, f"{count}++") + self.assign(item, each)
        source = f"iterate({self.expression(items)})"
        if isinstance(target, ast.Name):
            return f"for ({self.opening_target(target.id)} of {source})", []
        return f"for (const {each} of {source})", self.assign(target, each)

    def _range_bound(self, node: ast.expr) -> str:
        code = self.expression(node)
        return code if code.isdigit() else f"rangeBound({code})"

    def visit_Break(self, node: ast.Break) -> list[str]:
        return [self._loop_exit]

    def visit_Continue(self, node: ast.Continue) -> list[str]:
        return ["continue;"]

    def visit_Raise(self, node: ast.Raise) -> list[str]:
        if isinstance(node.exc, ast.Call) and isinstance(self.static(node.exc.func), type):
            cause = self.expression(node.cause) if node.cause else "null"
            if cause == "null" and issubclass(self.static(node.exc.func), BaseException):
                return [f"throw {self.expression(node.exc)};"]
        if node.exc is not None:
            return [f"throw raised({self.expressions(filter(None, [node.exc, node.cause]))});"]
        if self._handled is None:
            raise Unsupported("a bare `raise` outside its `except` clause")
        return [f"throw {self._handled};"]

    def visit_Assert(self, node: ast.Assert) -> list[str]:
        test, message = self.condition(node.test), self.expression(node.msg) if node.msg else ""
        return [f"if (!{test}) throw AssertionError({message});"]

    def visit_Try(self, node: ast.Try) -> list[str]:
        lines = self.block(node.body)
        if node.handlers:
            thrown, label = self.fresh(), self.fresh() if node.orelse else ""
            handling = [f"{thrown} = caught({thrown});", *self._handlers(node.handlers, thrown)]
            handling += [f"break {label};"] if label else []
            lines = [*braced("try", lines)[:-1], *braced(f"}} catch ({thrown})", handling)]
            if label:
                lines = braced(f"{label}:", lines + self.block(node.orelse))
        if node.finalbody:
            lines = [*braced("try", lines)[:-1], *braced("} finally", self.block(node.finalbody))]
        return lines

    def _handlers(self, handlers: list[ast.ExceptHandler], thrown: str) -> list[str]:
        if not handlers:
            return [f"throw {thrown};"]
        if handlers[0].type and self.is_absent(handlers[0].type):
            return self._handlers(handlers[1:], thrown)
        handler, outer, self._handled = handlers[0], self._handled, thrown
        lines = [f"{self.target(handler.name)} = {thrown};"] if handler.name else []
        lines += self.block(handler.body)
        self._handled = outer
        if handler.type is None:
            return lines
        matched = braced(f"if ({self.is_instance(thrown, handler.type)})", lines)
        return self._otherwise(matched, self._handlers(handlers[1:], thrown))

    def visit_With(self, node: ast.With) -> list[str]:
        return self._managed(node.items, node.body)

    def _managed(self, items: list[ast.withitem], body: list[ast.stmt]) -> list[str]:
        if not items:
            return self.block(body)
        manager, thrown, item = self.temporary(), self.fresh(), items[0]
        entered = f"({manager} = {self.expression(item.context_expr)}).$__enter__()"
        lines = self.assign(item.optional_vars, entered) if item.optional_vars else [f"{entered};"]
        on_error = f"exitWithError([{manager}, {manager} = null][0], {thrown});"
        return [
            *lines,
            *braced("try", self._managed(items[1:], body))[:-1],
            *braced(f"}} catch ({thrown})", [on_error])[:-1],
            *braced("} finally", [f"{manager}?.$__exit__(null, null, null);"]),
        ]

    def visit_Match(self, node: ast.Match) -> list[str]:
        subject = self.temporary()
        first, cases = f"{subject} = {self.expression(node.subject)};", []
        for case in node.cases:
            if self.never_matches(case.pattern):
                continue
            tests = [self.pattern(case.pattern, subject)]
            tests += [self.condition(case.guard)] if case.guard else []
            lines = braced(f"if ({' && '.join(tests)})", self.block(case.body))
            cases.append(self.marked(lines, case.pattern.lineno))
        chain: list[str] = []
        for lines in reversed(cases):
            chain = self._otherwise(lines, chain)
        return [first, *chain]
