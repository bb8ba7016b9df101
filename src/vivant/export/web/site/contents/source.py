"""What the source of a scene and its modules says that they need."""

import ast
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from importlib.machinery import PathFinder
from pathlib import Path

# A script may end by calling one of these, which means nothing on a page.
COMMANDS = ("play", "render", "studio", "web", "widget")

_NEVER_TRUE = re.compile(r"__name__ == '__main__'|'__main__' == __name__|(\w+\.)?TYPE_CHECKING")
_CATCH_IMPORTS = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}
_TESTS = {"startswith", "endswith", "match", "fnmatch", "remove", "discard"}
_PERCENT_FIELD, _FORMAT_FIELD = re.compile(r"%[-+ #\d.]*[dis]"), re.compile(r"\{[^{}]*\}")


@dataclass(frozen=True)
class Import:
    name: str  # absolute. After `from a import b`, "a.b" is listed too, though it may be no module.
    line: int
    is_optional: bool


@dataclass
class Source:
    imports: list[Import] = field(default_factory=list)
    strings: set[str] = field(default_factory=set)
    # Strings that are only tested against, as one does to leave a file out or to hear a key.
    compared: set[str] = field(default_factory=set)
    templates: list["Template"] = field(default_factory=list)
    properties: set[str] = field(default_factory=set)  # attributes that are read and not called
    bound: set[str] = field(default_factory=set)  # the module's own names
    of_vivant: dict[str, int] = field(default_factory=dict)  # public names, and a line with each


@dataclass(frozen=True)
class Template:
    """An f-string or its like: the fixed `parts` between which go its values."""

    parts: tuple[str, ...]
    constants: frozenset[str]  # the strings that its code holds

    def pattern(self, values: Iterable[str]) -> re.Pattern[str]:
        """Matches it when filled with numbers or `values`."""
        value = "|".join([r"\d+", *map(re.escape, values)])
        return re.compile(f"(?:{value})".join(map(re.escape, self.parts)))


def scene_sources(file: Path, imported: Iterable[str] = ()) -> dict[Path, Source]:
    """The scene's file and all that it imports from beside it, even inside functions.

    `imported` are the modules that it imported as it ran.
    """
    found: dict[Path, Source] = {}

    def add(path: Path, package: str) -> None:
        if path not in found:
            found[path] = read_source(path, package)
            follow(each.name for each in found[path].imports)

    def follow(names: Iterable[str]) -> None:
        for name in names:
            if is_beside(file.parent, name):
                for path, package in files_of(file.parent, name):
                    add(path, package)

    add(file, "")
    follow(list(imported))
    return found


def is_beside(folder: Path, name: str) -> bool:
    """Whether importing `name` leads into the scene's folder."""
    top = name.partition(".")[0]
    if not top or top in sys.stdlib_module_names or top == "vivant":
        return False
    # An installed package comes before a folder of the same name.
    spec = PathFinder.find_spec(top)
    if spec and spec.origin and folder not in Path(spec.origin).parents[:2]:
        return False
    return (folder / top).is_dir() or (folder / f"{top}.py").is_file()


def files_of(folder: Path, name: str) -> Iterator[tuple[Path, str]]:
    """The files that importing `name` from `folder` runs, each with its package."""
    parts = name.split(".")
    for depth in range(1, len(parts) + 1):
        path = folder.joinpath(*parts[:depth])
        if (path / "__init__.py").is_file():
            yield path / "__init__.py", ".".join(parts[:depth])
        elif path.with_suffix(".py").is_file():
            yield path.with_suffix(".py"), ".".join(parts[: depth - 1])


def read_source(file: Path, package: str) -> Source:
    """Leaves out what runs only in a script, and the arguments of `v.render` and the like."""
    tree = ast.parse(file.read_bytes(), str(file))
    nodes = list(_walk(tree, is_optional=False, is_top=True))
    imported = (alias for node, *_ in nodes if isinstance(node, ast.Import) for alias in node.names)
    ours = {alias.asname or alias.name for alias in imported if alias.name == "vivant"}
    called = {node.func for node, *_ in nodes if isinstance(node, ast.Call)}
    compared = {each for node, *_ in nodes for each in _compared(node)}
    source = Source()
    for node, is_optional, is_top in nodes:
        if len(parts := _parts(node)) > 1 and any(parts):
            held = (each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
            constants = frozenset(each for each in held if isinstance(each, str))
            source.templates.append(Template(tuple(parts), constants))
        match node:
            case ast.Import(names):
                source.imports += [Import(each.name, node.lineno, is_optional) for each in names]
            case ast.ImportFrom(module, names, level):
                parents = package.split(".")[: package.count(".") + 2 - level] if level else []
                base = ".".join(filter(None, [*parents, module]))
                source.imports.append(Import(base, node.lineno, is_optional))
                for each in names:
                    source.imports.append(Import(f"{base}.{each.name}", node.lineno, True))
                    if base == "vivant":
                        source.of_vivant[each.name] = node.lineno
            case ast.Constant(str(text)):
                (source.compared if node in compared else source.strings).add(text)
            case ast.Attribute(owner, name):
                if node not in called:
                    source.properties.add(name)
                if isinstance(owner, ast.Name) and owner.id in ours:
                    source.of_vivant[name] = node.lineno
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name) if is_top:
                source.bound.add(name)
            case ast.alias(name, alias) if is_top:
                source.bound.add(alias or name)
    return source


def _compared(node: ast.AST) -> Iterator[ast.AST]:
    operands: list[ast.expr] = []
    match node:
        case ast.Compare(left, _, others):
            operands = [left, *others]
        case ast.Call(ast.Attribute(_, name), arguments) if name in _TESTS:
            operands = arguments
    for each in operands:
        yield from each.elts if isinstance(each, ast.Tuple | ast.List | ast.Set) else [each]


def _parts(node: ast.AST) -> list[str]:
    """The fixed text round the values of an expression that makes a string."""
    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.BinOp(ast.Constant(str(text)), ast.Mod()):
            return _PERCENT_FIELD.split(text)
        case ast.Call(ast.Attribute(ast.Constant(str(text)), "format")):
            return _FORMAT_FIELD.split(text)
        case ast.BinOp(left, ast.Add(), right):
            pieces = [left, right]
        case ast.JoinedStr(values):
            pieces = values
        case _:
            return ["", ""]
    parts = [""]
    for piece in pieces:
        first, *rest = _parts(piece)
        parts[-1] += first
        parts += rest
    return parts


def _walk(node: ast.AST, is_optional: bool, is_top: bool) -> Iterator[tuple[ast.AST, bool, bool]]:
    yield node, is_optional, is_top
    children: list[ast.AST] = list(ast.iter_child_nodes(node))
    match node:
        case ast.If(test, _, otherwise) if _NEVER_TRUE.fullmatch(ast.unparse(test)):
            children = list(otherwise)
        case ast.Call(ast.Attribute(_, name) | ast.Name(name)) if name in COMMANDS:
            children = [node.func]
        case ast.Try(body, handlers) if any(map(_catches_imports, handlers)):
            for statement in body:
                yield from _walk(statement, True, is_top)
            children = children[len(body) :]
        case ast.FunctionDef() | ast.ClassDef() | ast.Lambda():
            is_top = False
    for child in children:
        yield from _walk(child, is_optional, is_top)


def _catches_imports(handler: ast.ExceptHandler) -> bool:
    caught = re.findall(r"\w+", ast.unparse(handler.type)) if handler.type else ["Exception"]
    return not _CATCH_IMPORTS.isdisjoint(caught)
