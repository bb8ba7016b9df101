"""The values that a scene can give to the axes of its fonts."""

import ast
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from vivant.picture.text.glyphs import Axes

# By tag. None among them stands for a font's own value, and None in their place for any value.
AxisValues: TypeAlias = dict[str, set[float | None] | None]


def axis_values(files: Iterable[Path], rehearsed: Iterable[Axes]) -> AxisValues:
    """An axis is fixed only if every value that it takes is spelt out in a call of `text`."""
    values: AxisValues = {}

    def add(tag: str, node: ast.expr) -> None:
        own = values.setdefault(tag, {None})
        if isinstance(node, ast.Constant) and isinstance(node.value, int | float | None):
            values[tag] = own and own | {node.value}
        else:
            values[tag] = None

    is_open = False
    for keyword in (each for file in files for each in _keywords(file)):
        if keyword.arg == "weight":
            add("wght", keyword.value)
        elif keyword.arg == "axes" and isinstance(keyword.value, ast.Dict):
            for key, value in zip(keyword.value.keys, keyword.value.values, strict=True):
                if isinstance(key, ast.Constant):
                    add(str(key.value), value)
        elif keyword.arg in ("axes", None):
            is_open = True
    for tag, seen in {pair for axes in rehearsed for pair in axes}:
        if is_open or seen not in (values.get(tag) or ()):
            values[tag] = None
    return values


def _keywords(file: Path) -> Iterable[ast.keyword]:
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == "text":
                yield from node.keywords
