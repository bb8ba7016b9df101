"""Two habits from drawing by commands that raise no error, and so are looked for in the source."""

import ast
from collections.abc import Iterator

from vivant.advice import MEMORY
from vivant.errors import SourceError

_DRAWS = {
    *("arc", "circle", "circles", "crowd", "echo", "ellipse", "group", "image", "line", "lines"),
    *("mesh", "polygon", "polyline", "polylines", "rect", "rope", "shape", "text"),
}
_NOT_YIELDED = "This picture is made and never shown. Put `yield` before it."
_GLOBAL_MEMORY = "Frames are drawn in any order, so a global cannot carry `{}` between them. "


def check_source(tree: ast.Module, file: str) -> None:
    """Refuse a picture that a function drops, and a scene that counts in a global."""
    draws, marks = _spellings(tree, _DRAWS), _spellings(tree, {"animation", "Simulation"})
    if not draws and not marks:
        return
    for node in _statements(tree):
        if isinstance(node, ast.FunctionDef):
            for each in _statements(node):
                if isinstance(each, ast.Expr) and _called(each.value) in draws:
                    raise SourceError(_NOT_YIELDED, file, each.lineno)
            if any(_head(each) in marks for each in node.decorator_list):
                _check_memory(node, file)
        elif isinstance(node, ast.ClassDef) and any(_head(each) in marks for each in node.bases):
            for method in node.body:
                if isinstance(method, ast.FunctionDef) and method.name in ("step", "view"):
                    _check_memory(method, file)


def _spellings(tree: ast.Module, names: set[str]) -> set[str]:
    """How this module's imports let it write those of Vivant's names."""
    found = set()
    for node in tree.body:
        if isinstance(node, ast.Import):
            aliases = [each.asname or each.name for each in node.names if each.name == "vivant"]
            found |= {f"{alias}.{name}" for alias in aliases for name in names}
        elif isinstance(node, ast.ImportFrom) and node.module == "vivant":
            found |= {each.asname or each.name for each in node.names if each.name in names}
            found |= names if node.names[0].name == "*" else set()
    return found


def _check_memory(function: ast.FunctionDef, file: str) -> None:
    inside = list(_statements(function))
    shared = {name for each in inside if isinstance(each, ast.Global) for name in each.names}
    for each in inside if shared else ():
        names = [node for node in ast.walk(each) if isinstance(node, ast.Name)]
        written = {name.id for name in names if isinstance(name.ctx, ast.Store)} & shared
        read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
        # A global that is only filled in, as a cache is, does no harm.
        if isinstance(each, ast.Assign):
            written &= read
        if written and isinstance(each, ast.Assign | ast.AugAssign):
            raise SourceError(_GLOBAL_MEMORY.format(min(written)) + MEMORY, file, each.lineno)


def _statements(node: ast.AST) -> Iterator[ast.stmt]:
    """All that it holds, but for those in a `try`, where a call may be meant only as a trial."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt | ast.match_case) and not isinstance(child, ast.Try):
            if isinstance(child, ast.stmt):
                yield child
            yield from _statements(child)


def _called(value: ast.expr) -> str:
    """What a chain such as `v.circle(...).move(...)` calls first."""
    match value:
        case ast.Call(func=ast.Attribute(value=ast.Call() as earlier)):
            return _called(earlier)
        case ast.Call(func=function):
            return ast.unparse(function)
    return ""


def _head(value: ast.expr) -> str:
    """`v.animation` of `v.animation(...)`, and `v.Simulation` of `v.Simulation[State]`."""
    if isinstance(value, ast.Call | ast.Subscript):
        value = value.func if isinstance(value, ast.Call) else value.value
    return ast.unparse(value)
