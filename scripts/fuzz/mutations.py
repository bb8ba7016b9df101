"""Changes that leave an input well formed, so that it gets past the first parser."""

import ast
import copy
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from textwrap import indent

Vary = Callable[[bytes, random.Random], bytes]

_NUMBERS = b"0 -0 -1 1 .5 1e-320 1e-30 1e-9 3000 1e5 99999999 1e14 -1e14 1e39 1e308 1e999".split()
_NUMBERS += [b"9" * 20, b"9" * 400]
_VALUES = rb'null true [] {} "" [[]] [0,0] ["a",1] [1e999,1] NaN "\u0000" "\ud800" "~a/b"'.split()
_NUMBER = rb"-?\d+\.?\d*"
# Each pattern, with what stands in for a match besides the other matches in the seeds.
IN_TEXT = {_NUMBER: _NUMBERS, rb"[a-zA-Z]+": [b"", b"nan", b"inf", "²٣ß".encode()]}
IN_XML = IN_TEXT | {
    rb' [\w:-]+="[^"]*"': [b""],
    rb'(?<==)"[^"]*"': [b'""'],
    rb"<[^<>]*/>": [b""],
}
IN_JSON = {
    _NUMBER: _NUMBERS,
    rb'(?<=:)("[^"]*"|\[[^][]*\]|\{[^{}]*\}|[\w.]+)': _VALUES,
    rb',"\w+":("[^"]*"|\[[^][]*\]|[\w.]+)': [b""],
    rb'"\w+"': [],
}


def swapping(patterns: dict[bytes, list[bytes]], seeds: Iterable[bytes]) -> Vary:
    """Puts one match of a pattern in the place of another, or after it."""
    whole = b"\n".join(seeds)
    known = {each: sorted({it[0] for it in re.finditer(each, whole)}) for each in patterns}

    def vary(data: bytes, rng: random.Random) -> bytes:
        pattern = rng.choice(list(patterns))
        if not (matches := list(re.finditer(pattern, data))):
            return data
        start, end = rng.choice(matches).span()
        other = rng.choice(rng.choice([patterns[pattern], known[pattern]]) or known[pattern])
        return data[: rng.choice([start, start, end])] + other + data[end:]

    return vary


def grafting(seeds: Iterable[bytes]) -> Vary:
    """Puts an expression, a statement or a pattern of the seeds in the place of another."""
    known = defaultdict(list)
    for node in (node for seed in seeds for node in ast.walk(ast.parse(seed))):
        known[type(node).__base__].append(node)

    def vary(data: bytes, rng: random.Random) -> bytes:
        for _ in range(20):
            try:
                tree = ast.parse(data)
                kinds = ast.expr, ast.stmt, ast.pattern, ast.operator
                old = rng.choice([it for it in ast.walk(tree) if isinstance(it, kinds)])
                new = copy.deepcopy(rng.choice(known[type(old).__base__]))
                text = ast.unparse(_Replace(old, new).visit(tree))
                compile(f"def run():\n{indent(text, ' ')}", "", "exec")
            except (SyntaxError, ValueError, IndexError):
                continue
            return text.encode()
        return data

    return vary


class _Replace(ast.NodeTransformer):
    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self._old, self._new = old, new

    def visit(self, node: ast.AST) -> ast.AST:
        return self._new if node is self._old else self.generic_visit(node)
