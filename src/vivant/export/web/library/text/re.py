"""`re`, on JavaScript's regular expressions."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from vivant.export.web.library import js

__all__ = ["Match", "Pattern", "compile", "escape", "findall", "finditer", "fullmatch", "match"]
__all__ += ["search", "split", "sub", "subn"]

_REFERENCE = re.compile(r"\\(?:(\d\d?)|g<(\w+)>|(.))", re.DOTALL)
_FLAGS = {"i": 2, "m": 8, "s": 16, "x": 64, "a": 256}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\"}


class Match:
    def __init__(self, string: str, spans: dict[int | str, tuple[int, int]]) -> None:
        self.string, self._spans = string, spans

    def span(self, group: int | str = 0) -> tuple[int, int]:
        if group not in self._spans:
            raise IndexError("no such group")
        return self._spans[group]

    def start(self, group: int | str = 0) -> int:
        return self.span(group)[0]

    def end(self, group: int | str = 0) -> int:
        return self.span(group)[1]

    def __getitem__(self, group: int | str) -> Any:
        start, end = self.span(group)
        return None if start < 0 else self.string[start:end]

    def group(self, *groups: int | str) -> Any:
        return tuple(self[n] for n in groups) if len(groups) > 1 else self[(*groups, 0)[0]]

    def groups(self, default: object = None) -> tuple[Any, ...]:
        found = [self[n] for n in self._spans if isinstance(n, int) and n]
        return tuple(default if each is None else each for each in found)

    def groupdict(self) -> dict[str, Any]:
        return {name: self[name] for name in self._spans if isinstance(name, str)}

    @property
    def lastgroup(self) -> str | None:
        """The group that closed last, which of nested ones is the outer."""
        groups = [n for n in self._spans if isinstance(n, int) and n and self.start(n) >= 0]
        last = self._spans[max(groups, key=self.end)] if groups else None
        return next((n for n, e in self._spans.items() if isinstance(n, str) and e == last), None)

    def expand(self, template: str) -> str:
        def replace(reference: Any) -> str:
            name = reference[1] or reference[2]
            if not name:
                return _ESCAPES.get(reference[3], str(reference[0]))
            return self[int(name) if name.isdecimal() else name] or ""

        return _REFERENCE.sub(replace, template) if "\\" in template else template


class Pattern:
    def __init__(self, pattern: str, flags: int) -> None:
        letters, _, rest = pattern[2:].partition(")")
        if pattern.startswith("(?") and letters and all(each in _FLAGS for each in letters):
            pattern, flags = rest, flags | sum(_FLAGS[each] for each in letters)
        self.pattern, self.flags = pattern, flags
        self._compiled: dict[str, Any] = {}

    def _find(self, anchor: str, string: str, start: int) -> Match | None:
        if anchor not in self._compiled:
            self._compiled[anchor] = js.regexOf(self.pattern, self.flags, anchor)
        spans = js.matchSpans(self._compiled[anchor], string, start)
        return None if spans is None else Match(string, spans)

    def search(self, string: str, pos: int = 0) -> Match | None:
        return self._find("search", string, pos)

    def match(self, string: str, pos: int = 0) -> Match | None:
        return self._find("match", string, pos)

    def fullmatch(self, string: str, pos: int = 0) -> Match | None:
        return self._find("fullmatch", string, pos)

    def finditer(self, string: str, pos: int = 0) -> Iterator[Match]:
        while found := self.search(string, pos):
            yield found
            pos = found.end() + (found.end() == found.start())

    def findall(self, string: str) -> list[Any]:
        rows = [each.groups("") or (each[0],) for each in self.finditer(string)]
        return [row[0] if len(row) == 1 else row for row in rows]

    def _cut(self, string: str, most: int, between: Callable[[Match], Any]) -> list[Any]:
        parts, done = [], 0
        for n, found in enumerate(self.finditer(string)):
            if n == most > 0:
                break
            parts += [string[done : found.start()], *between(found)]
            done = found.end()
        return [*parts, string[done:]]

    def split(self, string: str, maxsplit: int = 0) -> list[Any]:
        return self._cut(string, maxsplit, lambda found: found.groups())

    def sub(self, repl: Any, string: str, count: int = 0) -> str:
        replace = repl if callable(repl) else lambda found: found.expand(repl)
        return "".join(self._cut(string, count, lambda found: [replace(found)]))

    def subn(self, repl: Any, string: str, count: int = 0) -> tuple[str, int]:
        found = len(list(self.finditer(string)))
        return self.sub(repl, string, count), min(found, count or found)


@lru_cache(maxsize=256)
def compile(pattern: str | Pattern, flags: int = 0) -> Pattern:
    return pattern if isinstance(pattern, Pattern) else Pattern(pattern, flags)


def search(pattern: str, string: str, flags: int = 0) -> Match | None:
    return compile(pattern, flags).search(string)


def match(pattern: str, string: str, flags: int = 0) -> Match | None:
    return compile(pattern, flags).match(string)


def fullmatch(pattern: str, string: str, flags: int = 0) -> Match | None:
    return compile(pattern, flags).fullmatch(string)


def finditer(pattern: str, string: str, flags: int = 0) -> Iterator[Match]:
    return compile(pattern, flags).finditer(string)


def findall(pattern: str, string: str, flags: int = 0) -> list[Any]:
    return compile(pattern, flags).findall(string)


def split(pattern: str, string: str, maxsplit: int = 0, flags: int = 0) -> list[Any]:
    return compile(pattern, flags).split(string, maxsplit)


def sub(pattern: str, repl: Any, string: str, count: int = 0, flags: int = 0) -> str:
    return compile(pattern, flags).sub(repl, string, count)


def subn(pattern: str, repl: Any, string: str, count: int = 0, flags: int = 0) -> tuple[str, int]:
    return compile(pattern, flags).subn(repl, string, count)


def escape(pattern: str) -> str:
    return "".join(
        f"\\{each}" if each in "()[]{}?*+-|^$\\.&~# \t\n\r\v\f" else each for each in pattern
    )


@js.freezes(re.Pattern)
def _freeze(compiled: re.Pattern[str]) -> tuple[object, tuple[object, ...]]:
    return Pattern, (compiled.pattern, compiled.flags)


SUBSTITUTES = [(flag, flag.value) for flag in re.RegexFlag]
