"""Habits from drawing by commands that raise no error, and so are looked for in the source."""

import ast
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

from vivant.advice import MEMORY

_DRAWS = {
    *("arc", "circle", "circles", "crowd", "echo", "ellipse", "group", "image", "line", "lines"),
    *("mesh", "polygon", "polyline", "polylines", "rect", "rope", "shape", "text", "inset"),
}
_MARKS = {"animation", "Simulation"}
_NOT_YIELDED = "This picture is made and never shown. Put `yield` before it."
_GLOBAL_MEMORY = (
    "Frames are drawn in any order, so a global cannot carry `{}` between them. " + MEMORY
)
_UNSEEDED = (
    "These random numbers differ in every run, whatever the seed. "
    "Take them from `f.rng`, or from a simulation's `rng` and `tick.rng`."
)
_RANDOM = re.compile(r"(?:numpy\.)?random\.(\w+)")
# With arguments, these start a stream from a seed.
_SEEDS = {"seed", "Random", "RandomState", "default_rng", "SeedSequence", "Generator", "PCG64"}


def warn_of_mistakes(tree: ast.Module, file: str) -> None:
    """Warn of a dropped picture, a counter in a global, or no seed. Any of them may be meant."""
    draws, marks = _spellings(tree, _DRAWS), _spellings(tree, _MARKS) | _MARKS
    scenes = list(_scene_functions(tree, marks))
    found = {line: _GLOBAL_MEMORY.format(name) for each in scenes for line, name in _counters(each)}
    for function in _picture_functions(tree, scenes):
        for each in _statements(function):
            if isinstance(each, ast.Expr) and _called(each.value) in draws:
                found[each.lineno] = _NOT_YIELDED
    if scenes and (unseeded := _unseeded_draws(tree)):
        found[min(unseeded)] = _UNSEEDED
    for line, message in sorted(found.items()):
        warnings.warn_explicit(
            f"{Path(file).name}, line {line}: {message}", UserWarning, file, line
        )


def _picture_functions(tree: ast.Module, scenes: list[ast.FunctionDef]) -> list[ast.FunctionDef]:
    """The scenes that give pictures, and the helpers that are meant to and give nothing."""
    shown = {_called(value) for each in scenes for value in _given(each)}
    helpers = (each for each in tree.body if isinstance(each, ast.FunctionDef))
    return [
        *(each for each in scenes if _given(each)),
        *(each for each in helpers if each.name in shown and not _given(each)),
    ]


def _given(function: ast.FunctionDef) -> list[ast.expr]:
    gives = (n for n in ast.walk(function) if isinstance(n, ast.Yield | ast.YieldFrom | ast.Return))
    return [each.value or ast.Constant(None) for each in gives]


def _scene_functions(tree: ast.Module, marks: set[str]) -> Iterator[ast.FunctionDef]:
    for node in _statements(tree):
        if isinstance(node, ast.FunctionDef):
            if any(_head(each) in marks for each in node.decorator_list):
                yield node
        elif isinstance(node, ast.ClassDef) and any(_head(each) in marks for each in node.bases):
            for method in node.body:
                if isinstance(method, ast.FunctionDef) and method.name in ("step", "view"):
                    yield method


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


def _counters(function: ast.FunctionDef) -> Iterator[tuple[int, str]]:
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
            yield each.lineno, min(written)


def _unseeded_draws(tree: ast.Module) -> list[int]:
    """The lines that call `random` or `np.random`, in a file that seeds neither."""
    imported, calls = dict[str, str](), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            imported |= {each.asname or each.name: package + each.name for each in node.names}
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name | ast.Attribute):
            calls.append(node)
    lines = []
    for call in calls:
        first, *rest = ast.unparse(call.func).split(".")
        if drawn := _RANDOM.fullmatch(".".join([imported.get(first, ""), *rest])):
            if drawn[1] in _SEEDS and (call.args or call.keywords):
                return []
            lines.append(call.lineno)
    return lines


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
    """`animation` of `v.animation(...)`, and `Simulation` of `v.Simulation[State]`."""
    if isinstance(value, ast.Call | ast.Subscript):
        value = value.func if isinstance(value, ast.Call) else value.value
    return ast.unparse(value).rpartition(".")[2]
