"""From a function in memory to its syntax tree, and whose code it is."""

import ast
import linecache
import sys
from collections import namedtuple
from dataclasses import dataclass
from functools import cache
from pathlib import PurePath
from types import CodeType, FunctionType
from typing import Any, Literal, TypeAlias
from weakref import WeakKeyDictionary

from vivant.export.web.compiler.errors import Unsupported

Definition: TypeAlias = ast.FunctionDef | ast.Lambda
Author: TypeAlias = Literal["user", "ours", "foreign"]

# Python's own modules that are compiled from their source, since they are plain Python.
_PLAIN_MODULES = {"collections", "collections.abc", "colorsys", "graphlib", "random"}
_PLAIN_MODULES |= {"calendar", "decimal", "string", "textwrap"}
# The parts of Vivant that need files, threads or native libraries.
_NATIVE_ONLY = (
    *("vivant.cli", "vivant.hosts", "vivant.loading", "vivant.media", "vivant.reads"),
    *("vivant.paint.cpu", "vivant.paint.gpu", "vivant.paint.kernels", "vivant.paint.skia"),
    *("vivant.paint.pdf", "vivant.paint.svg", "vivant.export.render"),
    "vivant.export.web.site.publish",
)

_generated: WeakKeyDictionary[FunctionType, Definition] = WeakKeyDictionary()


@dataclass(frozen=True)
class Source:
    """One file's definitions by first line, and the names that its functions rebind."""

    definitions: dict[int, list[Definition]]
    rebound_globals: frozenset[str] = frozenset()
    rebound_cells: frozenset[str] = frozenset()


_parsed: dict[str, tuple[list[str], Source]] = {}


def author_of(module: str | None) -> Author:
    """Foreign code is never compiled. Ours may have gaps, and the user's may not."""
    return _author(module or "", getattr(sys.modules.get(module or ""), "__file__", None) or "")


@cache
def _author(module: str, file_name: str) -> Author:
    package, file = module.partition(".")[0], PurePath(file_name)
    if package == "vivant":
        return (
            "foreign" if f"{module}.".startswith(tuple(f"{n}." for n in _NATIVE_ONLY)) else "ours"
        )
    if package in sys.stdlib_module_names and not _hides_standard_module(file):
        return "ours" if module in _PLAIN_MODULES else "foreign"
    return "foreign" if {"site-packages", "dist-packages"} & set(file.parts) else "user"


def _hides_standard_module(file: PurePath) -> bool:
    return file.suffix == ".py" and not file.is_relative_to(PurePath(ast.__file__).parent)


def is_compiled(function: FunctionType) -> bool:
    """`namedtuple` is plain Python, but it works by `eval`."""
    return author_of(module_of(function)) != "foreign" and function is not namedtuple


def module_of(function: FunctionType) -> str | None:
    """Where it was written. `__module__` may have been copied from a function that it wraps."""
    name: str | None = function.__globals__.get("__name__")
    return name


def generate(text: str, scope: dict[str, Any]) -> FunctionType:
    """A function that the compiler writes in place of one that has no source."""
    (definition,) = ast.parse(text).body
    assert isinstance(definition, ast.FunctionDef)
    scope = {**scope, "__name__": __name__}
    exec(text, scope)
    function: FunctionType = scope.pop(definition.name)
    _generated[function] = definition
    return function


def source_of(file: str) -> Source:
    """A file is parsed again once `linecache` has read it again."""
    frozen = sys.modules.get(file.removeprefix("<frozen ")[:-1]) if "<frozen " in file else None
    lines = linecache.getlines(getattr(frozen, "__file__", file))
    if file not in _parsed or _parsed[file][0] is not lines:
        _parsed[file] = lines, _parse("".join(lines))
    return _parsed[file][1]


def definition_of(function: FunctionType) -> Definition:
    if function in _generated:
        return _generated[function]
    code = function.__code__
    found = [
        each
        for each in source_of(code.co_filename).definitions.get(code.co_firstlineno, [])
        if getattr(each, "name", "<lambda>") == code.co_name and _encloses(each, code)
    ]
    if not found:
        raise Unsupported(f"{code.co_name}, which is asynchronous or has no source file")
    # Of nested lambdas, the innermost that holds all of the code is the one.
    return max(found, key=lambda each: each.col_offset)


def _encloses(definition: Definition, code: CodeType) -> bool:
    if isinstance(definition, ast.FunctionDef):
        return True
    body = definition.body
    start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
    spans = [
        ((line, column), (last_line, last_column))
        for line, last_line, column, last_column in code.co_positions()
        if last_column
    ]
    inside = [span for span in spans if start <= span[0] and span[1] <= end]
    whole = (definition.lineno, definition.col_offset)
    return bool(inside) and all(span in inside or span[0] == whole for span in spans)


def _parse(text: str) -> Source:
    definitions: dict[int, list[Definition]] = {}
    rebound: dict[type, set[str]] = {ast.Global: set(), ast.Nonlocal: set()}
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            definitions.setdefault(first, []).append(node)
        elif isinstance(node, ast.Global | ast.Nonlocal):
            rebound[type(node)].update(node.names)
        elif isinstance(node, ast.ClassDef):
            _mangle_private_names(node)
    return Source(definitions, frozenset(rebound[ast.Global]), frozenset(rebound[ast.Nonlocal]))


def mangled(name: str, owner: str) -> str:
    """What a name means inside the class of this name."""
    return f"_{owner.lstrip('_')}{name}" if name[:2] == "__" != name[-2:] else name


def _mangle_private_names(owner: ast.ClassDef) -> None:
    for node in ast.walk(owner):
        if isinstance(node, ast.Attribute):
            node.attr = mangled(node.attr, owner.name)
