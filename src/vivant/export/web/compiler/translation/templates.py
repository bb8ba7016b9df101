"""What is made now of a class inside a function: its bases, and what `dataclass` or `Enum` adds."""

import ast
import copy
import dis
import enum
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any, NamedTuple

from vivant.export.web.compiler.errors import Unsupported
from vivant.export.web.compiler.translation.scopes import names_in

# A class with this attribute is a template, and never a class of the scene.
TEMPLATE = "__template__"
# A default that needs the function's variables. The copy of the class has it, or its factory.
LATE_DEFAULT, LATE_FACTORY = object(), object()


class Template(NamedTuple):
    cls: type
    rest: list[ast.stmt]  # runs on the page, for each copy of the class


def _replaced(self: object) -> None:
    """Holds the place of a method, until a copy of the class gets its own."""


def is_field(node: ast.stmt) -> bool:
    return isinstance(node, ast.AnnAssign) and "ClassVar" not in ast.unparse(node.annotation)


def make_template(
    node: ast.ClassDef,
    bases: list[Any],
    decorators: list[ast.expr],
    file: str,
    look_up: Callable[[str], dict[str, object]],
) -> Template:
    """`look_up` gives the globals that running it needs for a name."""
    is_enum = any(isinstance(each, enum.EnumType) for each in bases)
    has_fields = bool(decorators) or NamedTuple in bases
    body: list[ast.stmt] = [ast.Pass()]
    rest = []
    for each in node.body:
        if is_enum:
            body.append(each)
        elif decorators and is_field(each) and (late := _late_default(each, look_up)):
            body.append(_without_type(late[0]))
            rest.append(late[1])
        elif has_fields and is_field(each):
            body.append(_without_type(each))
        else:
            rest.append(each)
            if isinstance(each, ast.FunctionDef):
                body += ast.parse(f"{each.name} = __replaced__").body
    shape = copy.copy(node)
    shape.bases = [ast.Starred(ast.Name("__bases__", ast.Load()), ast.Load())]
    shape.body, shape.decorator_list = body, decorators
    code = compile(ast.fix_missing_locations(ast.Module([shape], [])), file, "exec", 0, True)
    scope: dict[str, Any] = {"__bases__": bases, "__replaced__": _replaced}
    scope |= {"__default__": LATE_DEFAULT, "__default_factory__": LATE_FACTORY}
    for name in sorted({*_globals_read(code)} - {*scope, node.name, "__annotations__"}):
        scope |= look_up(name)
    try:
        exec(code, scope)
    except Exception as error:
        raise Unsupported(f"the class {node.name}, which fails: {error}") from None
    setattr(cls := scope[node.name], TEMPLATE, True)
    return Template(cls, rest)


def _late_default(
    field: Any, look_up: Callable[[str], dict[str, object]]
) -> tuple[ast.stmt, ast.stmt] | None:
    """The field as the template has it, and the assignment that gives each copy its default."""
    try:
        for name in names_in(*filter(None, [field.value])):
            look_up(name)
    except Unsupported:
        kind, value = "default", field.value
    else:
        return None
    if isinstance(value, ast.Call) and ast.unparse(value.func).rpartition(".")[2] == "field":
        if [each.arg for each in value.keywords] not in (["default"], ["default_factory"]):
            return None
        kind, value = str(value.keywords[0].arg), value.keywords[0].value
    marked = ast.AnnAssign(field.target, field.annotation, ast.Name(f"__{kind}__", ast.Load()), 1)
    return marked, ast.copy_location(ast.Assign([field.target], value), field)


def _without_type(field: Any) -> ast.stmt:
    """A type may name what exists only on the page. Just these two change what a field is."""
    if any(each in ast.unparse(field.annotation) for each in ("InitVar", "KW_ONLY")):
        return field  # type: ignore[no-any-return]
    return ast.copy_location(ast.AnnAssign(field.target, ast.Constant(0), field.value, 1), field)


def _globals_read(code: CodeType) -> Iterator[str]:
    for each in dis.get_instructions(code):
        if each.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
            yield each.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_read(constant)
