"""What a module's source says that it needs when it runs on a page."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from vivant.export.web.site.host import COMMANDS

_NEVER_TRUE = re.compile(r"__name__ == '__main__'|'__main__' == __name__|(\w+\.)?TYPE_CHECKING")
_CATCH_IMPORTS = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}


@dataclass(frozen=True)
class Import:
    name: str  # absolute. After `from a import b`, "a.b" is listed too, though it may be no module.
    line: int
    is_optional: bool


@dataclass
class Reading:
    imports: list[Import] = field(default_factory=list)
    strings: set[str] = field(default_factory=set)
    # The fixed parts of each f-string, between which go its values.
    templates: list[list[str]] = field(default_factory=list)
    attributes: set[str] = field(default_factory=set)
    bound: set[str] = field(default_factory=set)  # the module's own names
    of_vivant: dict[str, int] = field(default_factory=dict)  # public names, and a line with each


def read_module(file: Path, package: str) -> Reading:
    """Leaves out what runs only in a script, and the arguments of `v.render` and the like."""
    tree = ast.parse(file.read_bytes(), str(file))
    nodes = list(_walk(tree, is_optional=False, is_top=True))
    imported = (alias for node, *_ in nodes if isinstance(node, ast.Import) for alias in node.names)
    ours = {alias.asname or alias.name for alias in imported if alias.name == "vivant"}
    reading = Reading()
    for node, is_optional, is_top in nodes:
        match node:
            case ast.Import(names):
                reading.imports += [Import(each.name, node.lineno, is_optional) for each in names]
            case ast.ImportFrom(module, names, level):
                parents = package.split(".")[: package.count(".") + 2 - level] if level else []
                base = ".".join(filter(None, [*parents, module]))
                reading.imports.append(Import(base, node.lineno, is_optional))
                for each in names:
                    reading.imports.append(Import(f"{base}.{each.name}", node.lineno, True))
                    if base == "vivant":
                        reading.of_vivant[each.name] = node.lineno
            case ast.Constant(str(text)):
                reading.strings.add(text)
            case ast.JoinedStr(values):
                reading.templates += _template(values)
            case ast.Attribute(owner, name):
                reading.attributes.add(name)
                if isinstance(owner, ast.Name) and owner.id in ours:
                    reading.of_vivant[name] = node.lineno
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name) if is_top:
                reading.bound.add(name)
            case ast.alias(name, alias) if is_top:
                reading.bound.add(alias or name)
    return reading


def _template(values: list[ast.expr]) -> list[list[str]]:
    """Nothing where a value is a CONSTANT: that names one file, which running the scene finds."""
    parts = [""]
    for value in values:
        if isinstance(value, ast.Constant):
            parts[-1] += str(value.value)
        elif isinstance(value, ast.FormattedValue) and ast.unparse(value.value).isupper():
            return []
        else:
            parts.append("")
    return [parts]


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
