"""Which function each name belongs to."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from vivant.export.web.compiler import runtime

_RESERVED = frozenset(
    """arguments await case catch const debugger default delete do enum eval export extends false
    function implements instanceof interface let new null package private protected public static
    super switch this throw true typeof undefined var void Error Infinity NaN""".split()  # noqa: SIM905
)
# It goes before a variable of the current scope wherever `var` could.
SET = "\1"
_TAGGED = re.compile(rf"{SET}([^\s=]+)")
COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp


def local_name(name: str) -> str:
    """A local keeps its name, by which keywords find it, unless JavaScript has a use for that."""
    return f"{name}_$" if name in _RESERVED or name in runtime.declarations() else name


@dataclass
class Scope:
    """A function or a comprehension."""

    parent: Scope | None
    names: dict[str, None]  # an ordered set
    globals: frozenset[str] = frozenset()
    imports: dict[str, object] = field(default_factory=dict)
    templates: dict[str, type] = field(default_factory=dict)  # of the classes that it defines
    temporaries: list[str] = field(default_factory=list)
    is_generator: bool = False

    def owner(self, name: str) -> Scope | None:
        """None for a name from outside the frozen function."""
        if name in self.names or name in self.imports:
            return self
        return self.parent.owner(name) if self.parent and name not in self.globals else None

    def declared(self, lines: list[str], given: Iterable[str] = ()) -> list[str]:
        """The body, with each variable declared at its first SET, or else at the top."""
        skipped = {*given, *self.imports}
        own = [local_name(name) for name in self.names if name not in skipped] + self.temporaries
        waiting = dict.fromkeys(own)

        def declare(found: re.Match[str]) -> str:
            return found[1] if waiting.pop(found[1], True) else f"var {found[1]}"

        lines = [_TAGGED.sub(declare, line) for line in lines]
        return [f"var {', '.join(waiting)};", *lines] if waiting else lines


def own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """All that a function evaluates itself, without the bodies of functions inside it."""
    waiting = list(nodes)[::-1]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            waiting += [*node.args.defaults, *filter(None, node.args.kw_defaults)][::-1]
        elif isinstance(node, ast.ClassDef):
            waiting += node.bases[::-1]
        elif isinstance(node, ast.comprehension):
            waiting += [node.iter, *node.ifs][::-1]
        elif not isinstance(node, ast.Name | ast.Constant):
            waiting += list(ast.iter_child_nodes(node))[::-1]


def function_scope(parent: Scope | None, parameters: list[str], body: list[ast.stmt]) -> Scope:
    names, globals_, is_generator = _bound_in(tuple(parameters), tuple(body))
    return Scope(parent, dict.fromkeys(names), globals_, is_generator=is_generator)


@lru_cache(maxsize=4096)
def _bound_in(
    parameters: tuple[str, ...], body: tuple[ast.stmt, ...]
) -> tuple[list[str], frozenset[str], bool]:
    """Its locals, its globals and whether it yields. Each pass of each program asks again."""
    names = dict.fromkeys(parameters)
    outer: dict[type, set[str]] = {ast.Global: set(), ast.Nonlocal: set()}
    is_generator = False
    for node in own_nodes(body):
        match node:
            case ast.Yield() | ast.YieldFrom():
                is_generator = True
            case ast.Name(id=name, ctx=ast.Store() | ast.Del()) | ast.FunctionDef(name=name):
                names[name] = None
            case ast.ClassDef(name=name):
                names[name] = None
            case ast.ExceptHandler(name=str(name)) | ast.MatchMapping(rest=str(name)):
                names[name] = None
            case ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
                names[name] = None
            case ast.Global() | ast.Nonlocal():
                outer[type(node)].update(node.names)
    shared = outer[ast.Global] | outer[ast.Nonlocal]
    own = [name for name in names if name not in shared]
    return own, frozenset(outer[ast.Global]), is_generator


def names_in(*nodes: ast.AST) -> dict[str, None]:
    found = (each for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name))
    return dict.fromkeys(each.id for each in found)


def has_effects(*nodes: ast.AST) -> bool:
    """Whether the order in which these are evaluated could show."""
    kinds = ast.Call, ast.NamedExpr, ast.Yield, ast.YieldFrom
    return any(isinstance(each, kinds) for node in nodes for each in ast.walk(node))
