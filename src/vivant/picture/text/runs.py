"""A line as runs: stretches of one font, direction and script, which are shaped one by one."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, TypeVar

_Font = TypeVar("_Font")
_JOINER, _FIRST_SYMBOL = "\u200d", "\u2190"


class Unicode(Protocol):
    """The part of `unicodedata` that text needs. A page has it for its own characters."""

    def bidirectional(self, character: str, /) -> str: ...

    def category(self, character: str, /) -> str: ...

    def mirrored(self, character: str, /) -> int: ...


def runs_of(
    line: str,
    levels: Sequence[int],
    unicode: Unicode,
    script_of: Callable[[str], str | None],
    font_of: Callable[[str], _Font],
) -> list[tuple[int, int, _Font, int, str]]:
    """The start, end, font, level and script of each, from left to right.

    `script_of` gives None for digits, punctuation and marks, which take their neighbours' script.
    """
    script = next(filter(None, map(script_of, line)), "Latn")
    runs: list[tuple[int, int, _Font, int, str]] = []
    for start, end in graphemes(line, unicode):
        script = script_of(line[start]) or script
        style = font_of(line[start:end]), levels[start], script
        runs.append((runs.pop()[0] if runs and runs[-1][2:] == style else start, end, *style))
    return [runs[n] for n in visual_order([run[3] for run in runs])]


def graphemes(line: str, unicode: Unicode) -> Iterator[tuple[int, int]]:
    """The spans that must share a font: a character with its marks, and joined emoji."""
    start = 0
    for at in range(1, len(line)):
        is_mark = unicode.category(line[at])[0] == "M" or not is_visible(line[at], unicode)
        is_skin_tone = 0x1F3FB <= ord(line[at]) <= 0x1F3FF
        is_joined = line[at - 1] == _JOINER and line[at] >= _FIRST_SYMBOL
        if not (is_mark or is_skin_tone or is_joined):
            yield start, at
            start = at
    if line:
        yield start, len(line)


def is_visible(character: str, unicode: Unicode) -> bool:
    """False for joiners and selectors, which shape their neighbours and need no glyph."""
    return unicode.category(character) != "Cf" and not "\ufe00" <= character <= "\ufe0f"


def visual_order(levels: Sequence[int]) -> list[int]:
    """The indices of runs, from left to right: rule L2 of Unicode's bidirectional algorithm."""
    order = list(range(len(levels)))
    for level in range(max(levels) if len(order) > 1 else 0, 0, -1):
        start = 0
        for at, own in enumerate([*levels, 0]):
            if own < level:
                order[start:at], start = order[start:at][::-1], at + 1
    return order
