"""Functions, lambdas and comprehensions: all that has a scope."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable, Mapping
from types import FunctionType

from vivant.export.web.compiler import sources
from vivant.export.web.compiler.translation.expressions import is_constant
from vivant.export.web.compiler.translation.scopes import (
    Scope,
    function_scope,
    local_name,
    names_in,
)
from vivant.export.web.compiler.translation.statements import Statements, braced

_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def parameters_of(function: FunctionType) -> list[str]:
    """The names of its JavaScript parameters, with "..." for a rest parameter."""
    code = function.__code__
    if code.co_flags & inspect.CO_VARARGS:
        return [*code.co_varnames[: code.co_argcount], "..."]
    rest = ["..."] if code.co_flags & inspect.CO_VARKEYWORDS else []
    return [*code.co_varnames[: code.co_argcount + code.co_kwonlyargcount], *rest]


def defaults_of(function: FunctionType) -> dict[str, object]:
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    positional = zip(reversed(names), reversed(function.__defaults__ or ()), strict=False)
    return dict(reversed(list(positional))) | (function.__kwdefaults__ or {})


class Functions(Statements):
    def translate(self, name: str, is_method: bool) -> str:
        """The frozen function's declaration. A method takes its first argument as `this`."""
        node = sources.definition_of(self.function)
        self.arrive(node)
        for each in ast.walk(node) if self.is_users else ():
            match each:
                case ast.Attribute(ast.Call(ast.Name("super")), "__init__"):
                    pass
                case ast.Attribute(attr=attribute) | ast.keyword(str(attribute)):
                    self.linker.mention(attribute)
                case ast.FormattedValue():
                    self.linker.mention(format)
                case ast.Name("type"):
                    self.linker.may_construct()
        defaults = {
            key: self.linker.default(value, key)
            for key, value in defaults_of(self.function).items()
        }
        return "\n".join(self._function(node, name, defaults, is_method))

    def _function(
        self,
        node: sources.Definition,
        name: str,
        defaults: Mapping[str, str],
        is_method: bool = False,
    ) -> list[str]:
        body = node.body
        if not isinstance(body, list):
            body = [ast.copy_location(ast.Return(body), body)]
        arguments = node.args
        listed = *arguments.posonlyargs, *arguments.args, arguments.vararg, *arguments.kwonlyargs
        names = [each.arg for each in (*listed, arguments.kwarg) if each]
        outer = self.scope, self._handled, self.self_name
        self.scope, self._handled = function_scope(self.scope, names, body), None
        is_outermost = outer[0].parent is None
        if is_method or self.self_name in self.scope.names:
            self.self_name = local_name(names[0]) if is_method and is_outermost else None
        parameters, lines = self._parameters(arguments, defaults, is_method)
        lines += self.block(body)
        is_generator = self.scope.is_generator
        if not is_generator and not isinstance(body[-1], ast.Return | ast.Raise):
            lines.append("return null;")
        lines = self.scope.declared(lines, names)
        self.scope, self._handled, self.self_name = outer
        head = f"function{'*' if is_generator else ''} {name}({', '.join(parameters)})"
        return braced(head, lines)

    def _parameters(
        self, arguments: ast.arguments, defaults: Mapping[str, str], is_method: bool
    ) -> tuple[list[str], list[str]]:
        """The parameter list, and the lines that unpack its rest parameter."""
        names = [each.arg for each in (*arguments.posonlyargs, *arguments.args)]
        keyword_only = [each.arg for each in arguments.kwonlyargs]
        lines = [f"var {local_name(names.pop(0))} = this;"] if is_method else []
        names += [] if arguments.vararg else keyword_only
        needed = [name for name in names if name not in defaults]
        if needed and self.is_users:
            defaults = {**defaults, needed[-1]: "required()"}
        parameters = [local_name(n) + (f" = {defaults[n]}" if n in defaults else "") for n in names]
        if not arguments.vararg and not arguments.kwarg:
            return parameters, lines
        rest = local_name(arguments.vararg.arg) if arguments.vararg else self.fresh()
        named = local_name(arguments.kwarg.arg) if arguments.kwarg else self.fresh()
        lines.append(
            f"let {named} = takeKeywords({rest}){' ?? new Dict()' * bool(arguments.kwarg)};"
        )
        if arguments.vararg:
            for name in keyword_only:
                taken = f'takeKeyword({named}, "{name}", {defaults.get(name, "undefined")})'
                lines.append(f"let {local_name(name)} = {taken};")
            lines += [] if arguments.kwarg else [f"refuseKeywords({named});"]
            lines.append(f"{rest} = tuple({rest});")
        return [*parameters, f"...{rest}"], lines

    def closure(self, node: sources.Definition, name: str, is_method: bool = False) -> list[str]:
        """A function that is made on the page. Its defaults are evaluated once, as it is made."""
        arguments = node.args
        names = reversed([*arguments.posonlyargs, *arguments.args])
        given = [*reversed([*zip(names, reversed(arguments.defaults), strict=False)])]
        given += [
            (a, b) for a, b in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True) if b
        ]
        defaults, held = {}, {}
        for parameter, default in given:
            defaults[parameter.arg] = code = self.expression(default)
            if not is_constant(default):
                defaults[parameter.arg] = holder = self.fresh()
                held[holder] = code
        lines = self._function(node, name, defaults, is_method)
        if held:
            lines[0] = f"(({', '.join(held)}) => {lines[0]}"
            lines[-1] += f")({', '.join(held.values())})"
        return lines

    def visit_FunctionDef(self, node: ast.FunctionDef) -> list[str]:
        decorators = [self.expression(each) for each in node.decorator_list]
        # No frozen value has a name with two of these, so this one hides none.
        lines = self.closure(node, f"{node.name}$$")
        calls = "".join(f"{each}(" for each in decorators)
        lines[0] = f"{self.opening_target(node.name)} = {calls}{lines[0]}"
        lines[-1] += ")" * len(decorators) + ";"
        return lines

    def visit_Lambda(self, node: ast.Lambda) -> str:
        return f"({_one_line(self.closure(node, ''))})"

    def _comprehension(
        self, node: _Comprehension, innermost: Callable[[], str]
    ) -> tuple[str, str, str]:
        """A parameter, the loops that read it, and its argument, which is evaluated outside."""
        first = node.generators[0]
        targets = names_in(*(each.target for each in node.generators))
        is_lazy = isinstance(node, ast.GeneratorExp)
        parameter = argument = ""
        source = first.iter
        if is_lazy or targets.keys() & names_in(source) or _yields(source):
            parameter, argument = self.fresh(), self.expression(source)
            source = ast.copy_location(ast.Name(parameter, ast.Load()), source)
        self.scope = Scope(self.scope, targets | dict.fromkeys(filter(None, [parameter])))
        heads = []
        for each in node.generators:
            head, lines = self.loop_head(each.target, source if each is first else each.iter)
            skips = [f"if (!{self.condition(test)}) continue;" for test in each.ifs]
            heads += [f"{head} {{", *lines, *skips]
        loops = [*heads, innermost(), "}" * len(node.generators)]
        code = " ".join(self.scope.declared(loops, [parameter]))
        assert self.scope.parent is not None
        self.scope = self.scope.parent
        return parameter, code, argument

    def _collected(self, node: _Comprehension, empty: str, add: str, *parts: ast.expr) -> str:
        made = "$0"  # Nothing outside the comprehension has this name.
        parameter, loops, argument = self._comprehension(
            node, lambda: f"{made}.{add}({self.expressions(parts)});"
        )
        return (
            f"(({parameter}) => {{ const {made} = {empty}; {loops} return {made}; }})({argument})"
        )

    def visit_ListComp(self, node: ast.ListComp) -> str:
        return self._collected(node, "[]", "push", node.elt)

    def visit_SetComp(self, node: ast.SetComp) -> str:
        return self._collected(node, "new PySet()", "add", node.elt)

    def visit_DictComp(self, node: ast.DictComp) -> str:
        return self._collected(node, "new Dict()", "set", node.key, node.value)

    def visit_Call(self, node: ast.Call) -> str:
        """`sum`, `any` and `all` of a generator expression are loops, which engines run faster."""
        match node:
            case ast.Call(ast.Name("sum") as name, [ast.GeneratorExp(element) as lazy], []):
                if self.static(name) is sum:
                    parameter, loops, argument = self._comprehension(
                        lazy, lambda: f"$0 = add($0, {self.expression(element)});"
                    )
                    return f"(({parameter}) => {{ let $0 = 0; {loops} return $0; }})({argument})"
            case ast.Call(ast.Name("any" | "all") as name, [ast.GeneratorExp(element) as lazy], []):
                if (callee := self.static(name)) is any or callee is all:
                    sign, found, otherwise = (
                        ("", "true", "false") if callee is any else ("!", "false", "true")
                    )
                    parameter, loops, argument = self._comprehension(
                        lazy, lambda: f"if ({sign}{self.condition(element)}) return {found};"
                    )
                    return f"(({parameter}) => {{ {loops} return {otherwise}; }})({argument})"
        return super().visit_Call(node)

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> str:
        parameter, loops, argument = self._comprehension(
            node, lambda: f"yield {self.expression(node.elt)};"
        )
        return f"(function* ({parameter}) {{ {loops} }})({argument})"


def _yields(node: ast.expr) -> bool:
    return any(isinstance(each, ast.Yield | ast.YieldFrom) for each in ast.walk(node))


def _one_line(lines: list[str]) -> str:
    return " ".join(line.partition("\0")[0].strip() for line in lines)
