"""A line of characters as placed glyphs, through HarfBuzz."""

import unicodedata
import warnings
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import uharfbuzz as hb

from vivant.media.fonts import bidi
from vivant.media.fonts.lookup import Font, font_with, is_visible

_JOINER = "\u200d"
# A warning stays one line, however many characters are missing.
_MOST_NAMED = 8
# Bounded by the size of Unicode.
_reported: set[str] = set()


class Glyph(NamedTuple):
    """A glyph's origin is in ems from the start of its line, with y down."""

    font: Font
    id: int
    x: float
    y: float


class _Run(NamedTuple):
    start: int
    end: int
    font: Font
    level: int
    script: str | None


def shape_line(line: str, font: Font) -> tuple[list[Glyph], float]:
    """The glyphs from left to right, and the line's width in ems."""
    glyphs, x = [], 0.0
    for own, _, buffer in _shaped_runs(line, font):
        em = own.shaper.scale[0]
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            glyph = own, info.codepoint, x + place.x_offset / em, -place.y_offset / em
            glyphs.append(tuple.__new__(Glyph, glyph))
            x += place.x_advance / em
    return glyphs, x


def clusters_of(line: str, font: Font) -> list[int]:
    """For each glyph of `shape_line`, the index of the first character that it stands for."""
    runs = _shaped_runs(line, font)
    return [first + info.cluster for _, first, buffer in runs for info in buffer.glyph_infos]


def _shaped_runs(line: str, font: Font) -> Iterator[tuple[Font, int, hb.Buffer]]:
    """From left to right, each with the index of the character that its clusters count from."""
    runs, codes = _runs(line, font), list(map(ord, line))
    for n in bidi.visual_order([run.level for run in runs]):
        start, end, own, level, script = runs[n]
        # A neighbour on each side is enough context for letters to join across a change of font.
        first = max(start - 1, 0)
        buffer = hb.Buffer()
        buffer.add_codepoints(codes[first : end + 1], start - first, end - start)
        buffer.direction = "rtl" if level % 2 else "ltr"
        # Left unset, the language would come from the machine's locale.
        buffer.script, buffer.language = script or "Latn", "und"
        hb.shape(own.shaper, buffer)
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
