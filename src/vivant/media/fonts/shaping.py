"""A line of characters as placed glyphs, through HarfBuzz."""

import unicodedata
import warnings
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import uharfbuzz as hb

from vivant.media.fonts.lookup import Font, font_at, font_for, font_with, is_visible, varied
from vivant.picture.text import bidi
from vivant.picture.text.glyphs import Axes, FontName

_NO_LIGATURES = {"liga": False, "clig": False}
_JOINER = "\u200d"
# A warning stays one line, however many characters are missing.
_MOST_NAMED = 8
# Bounded by the size of Unicode.
_reported: set[str] = set()


class _Run(NamedTuple):
    start: int
    end: int
    font: Font
    level: int
    script: str | None


def shaped_runs(
    line: str, name: FontName, axes: Axes = (), ligatures: bool = True
) -> Iterator[tuple[Font, int, hb.Buffer]]:
    """From left to right, each with the index of the character that its clusters count from."""
    # Which font has a character does not depend on a variable font's axes, which may be animated.
    wanted = font_at(name, axes)
    plain = font_for(name) if wanted.axes else wanted
    runs, codes = _runs(line, plain), list(map(ord, line))
    for n in bidi.visual_order([run.level for run in runs]):
        start, end, own, level, script = runs[n]
        if own == plain:
            own = wanted
        elif axes and varied(own, axes).covers("".join(filter(is_visible, line[start:end]))):
            own = varied(own, axes)
        # A neighbour on each side is enough context for letters to join across a change of font.
        first = max(start - 1, 0)
        buffer = hb.Buffer()
        buffer.add_codepoints(codes[first : end + 1], start - first, end - start)
        buffer.direction = "rtl" if level % 2 else "ltr"
        # Left unset, the language would come from the machine's locale.
        buffer.script, buffer.language = script or "Latn", "und"
        hb.shape(own.shaper, buffer, None if ligatures else _NO_LIGATURES)
        yield own, first, buffer


def _runs(line: str, wanted: Font) -> list[_Run]:
    """Stretches of one font, direction and script."""
    if line.isascii() and wanted.covers(line):
        return [_Run(0, len(line), wanted, 0, "Latn")] if line else []
    levels, styles, missing = bidi.levels(line), [], []
    script = next(filter(None, map(_script, line)), None)
    for start, end in _clusters(line):
        font = font_with(line[start:end], wanted)
        if font is None:
            missing += [each for each in line[start:end] if not font_with(each, wanted)]
        script = _script(line[start]) or script
        style = font or font_with(line[start], wanted) or wanted, levels[start], script
        styles += [style] * (end - start)
    _report(missing)
    runs, start = [], 0
    for style, alike in groupby(styles):
        end = start + len(list(alike))
        runs.append(_Run(start, end, *style))
        start = end
    return runs


def _clusters(line: str) -> Iterator[tuple[int, int]]:
    """The spans that must share a font: a character with its marks, and joined emoji."""
    start = 0
    for at in range(1, len(line)):
        is_mark = unicodedata.category(line[at])[0] == "M" or not is_visible(line[at])
        is_skin_tone = "\U0001f3fb" <= line[at] <= "\U0001f3ff"
        if not (is_mark or is_skin_tone or line[at - 1] == _JOINER):
            yield start, at
            start = at
    if line:
        yield start, len(line)


@lru_cache(maxsize=8192)
def _script(character: str) -> str | None:
    """None for digits, punctuation and marks, which take their neighbours' script."""
    buffer = hb.Buffer()
    buffer.add_codepoints([ord(character)])
    buffer.guess_segment_properties()
    script: str | None = buffer.script
    return script


def _report(missing: list[str]) -> None:
    if new := [each for each in dict.fromkeys(missing) if each not in _reported]:
        _reported.update(new)
        named = ", ".join(f"{each!r} (U+{ord(each):04X})" for each in new[:_MOST_NAMED])
        more = f" and {len(new) - _MOST_NAMED} more" if len(new) > _MOST_NAMED else ""
        warnings.warn(
            f"No installed font has {named}{more}. Give `font=` a font that does.", stacklevel=1
        )
