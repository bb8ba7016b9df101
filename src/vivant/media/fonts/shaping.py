"""A line of characters as placed glyphs, through HarfBuzz."""

import unicodedata
import warnings
from collections.abc import Iterator
from functools import lru_cache

import uharfbuzz as hb

from vivant.media.fonts.lookup import Font, font_at, font_for, font_with, varied, visible
from vivant.picture.text import bidi
from vivant.picture.text.glyphs import Axes, FontName
from vivant.picture.text.runs import runs_of

_NO_LIGATURES = {"liga": False, "clig": False}
# A warning stays one line, however many characters are missing.
_MOST_NAMED = 8
# Bounded by the size of Unicode.
_reported: set[str] = set()


def shaped_runs(
    line: str, name: FontName, axes: Axes = (), ligatures: bool = True
) -> Iterator[tuple[Font, int, hb.Buffer]]:
    """From left to right, each with the index of the character that its clusters count from."""
    # Which font has a character does not depend on a variable font's axes, which may be animated.
    wanted = font_at(name, axes)
    plain = font_for(name) if wanted.axes else wanted
    codes = list(map(ord, line))
    for start, end, own, level, script in _runs(line, plain):
        if own == plain:
            own = wanted
        elif axes and varied(own, axes).covers(visible(line[start:end])):
            own = varied(own, axes)
        # A neighbour on each side is enough context for letters to join across a change of font.
        first = max(start - 1, 0)
        buffer = hb.Buffer()
        buffer.add_codepoints(codes[first : end + 1], start - first, end - start)
        buffer.direction = "rtl" if level % 2 else "ltr"
        # Left unset, the language would come from the machine's locale.
        buffer.script, buffer.language = script, "und"
        hb.shape(own.shaper, buffer, None if ligatures else _NO_LIGATURES)
        yield own, first, buffer


def _runs(line: str, wanted: Font) -> list[tuple[int, int, Font, int, str]]:
    if line.isascii() and wanted.covers(line):
        return [(0, len(line), wanted, 0, "Latn")] if line else []
    missing: list[str] = []

    def font_of(grapheme: str) -> Font:
        font = font_with(grapheme, wanted)
        if font is None:
            missing.extend(each for each in grapheme if not font_with(each, wanted))
        return font or font_with(grapheme[0], wanted) or wanted

    runs = runs_of(line, bidi.levels(line, unicodedata), unicodedata, script_of, font_of)
    _report(missing)
    return runs


@lru_cache(maxsize=8192)
def script_of(character: str) -> str | None:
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
