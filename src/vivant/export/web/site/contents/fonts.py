"""Fonts for a page: cut down to the letters that can show, and as outlines where those are used."""

import io
import re
import string
import unicodedata
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import uharfbuzz as hb
from fontTools.ttLib import TTFont

from vivant.export.web.site.playing.outlines import GlyphTable
from vivant.media.fonts.glyphs import TYPESETTER, outline_text
from vivant.media.fonts.lookup import Font, font_for
from vivant.picture.assets import FontFile
from vivant.picture.color import Color
from vivant.picture.nodes import Group, Picture, Shape, Text
from vivant.picture.text.glyphs import Glyph
from vivant.picture.walk import walk

# Numbers, names of keys and the like are made of these, with no trace in a scene's strings.
PLAIN_LETTERS = frozenset(string.printable) - frozenset(string.whitespace) | {" "}
_COPYRIGHT, _LICENCE, _LICENCE_ADDRESS = 0, 13, 14
_OPEN_LICENCE = re.compile(
    r"open font licen|\bOFL\b|apache|ubuntu font licen|bitstream vera|general public licen"
    r"|public domain|permission is hereby granted",
    re.IGNORECASE,
)
# Letters below this are Latin, Greek or Cyrillic, which stand side by side unchanged.
_FIRST_JOINING = "\u0590"
# No colour glyph has it, so it marks the shapes that take a text's own fill.
_OWN_FILL = Color(0.123, 0.456, 0.789, 0.5)


def letters_in(strings: Iterable[str]) -> set[str]:
    """With their other cases, and the forms that a shaper may compose or decompose them to."""
    letters = "".join(set().union(*strings))
    forms = (letters, letters.upper(), letters.lower())
    return set().union(PLAIN_LETTERS, *forms, *(unicodedata.normalize("NFD", e) for e in forms))


def is_open(font: Font) -> bool:
    """Whether the font says that anyone may pass it on."""
    return bool(
        _OPEN_LICENCE.search(" ".join(map(font.name, (_COPYRIGHT, _LICENCE, _LICENCE_ADDRESS))))
    )


def as_woff(font: Font, letters: Iterable[str] | None) -> bytes:
    """With only `letters`, or with all. It keeps its licence, and loses its hinting."""
    wanted = hb.SubsetInput()
    face = font.shaper.face
    wanted.unicode_set.update(face.unicodes if letters is None else set(map(ord, letters)))
    wanted.name_id_set.update({_LICENCE, _LICENCE_ADDRESS})
    wanted.flags = hb.SubsetFlags.NO_HINTING | hb.SubsetFlags.NOTDEF_OUTLINE
    if face.has_var_data:
        for axis, value in zip(face.axis_infos, font.shaper.get_var_coords_design(), strict=True):
            wanted.pin_axis_location(face, axis.tag, value)
    file = TTFont(io.BytesIO(hb.subset(face, wanted).blob.data), recalcTimestamp=False)
    file.flavor, stream = "woff", io.BytesIO()
    file.save(stream)
    return stream.getvalue()


def glyph_table(
    face: FontFile | str | None, texts: Iterable[tuple[str, str]], letters: Iterable[str]
) -> GlyphTable:
    """`texts` are the strings, with their alignments, whose outlines the rehearsal asked for."""
    font = font_for(face)

    def shape_line(line: str, _: Font) -> tuple[list[Glyph], float]:
        glyphs = list(TYPESETTER.shaper.shape(line, face, (), True))
        return glyphs, sum(glyph.advance for glyph in glyphs)

    simple = [each for each in sorted(letters) if each < _FIRST_JOINING and font.covers(each)]
    shaped = {each: shape_line(each, font) for each in simple if not unicodedata.combining(each)}
    shaped = {each: line for each, line in shaped.items() if len(line[0]) == 1}
    advances = {each: width for each, (_, width) in shaped.items()}
    pairs = {
        a + b: shape_line(a + b, font)[1] - advances[a] - advances[b]
        for a in shaped
        for b in shaped
    }
    table = GlyphTable(
        {},
        {each: glyphs[0].outline for each, (glyphs, _) in shaped.items()},
        advances,
        {pair: round(gap, 6) for pair, gap in pairs.items() if abs(gap) > 1e-6},
    )
    for characters, align in sorted(texts):
        text = Text(characters, (0.0, 0.0), 1.0, _OWN_FILL, face, align)  # type: ignore[arg-type]
        true = outline_text(text)
        if not advances.keys() >= set(characters) or not _is_alike(table.outline(text), true):
            table.known[characters, align] = _unfilled(true)
    return table


def _is_alike(ours: Picture, true: Picture) -> bool:
    """Ligatures, for one, are beyond a table of letters."""
    a, b = ([n.path.points for n in walk(each) if isinstance(n, Shape)] for each in (ours, true))
    is_shaped_alike = [len(each) for each in a] == [len(each) for each in b]
    return is_shaped_alike and all(np.allclose(p, q, atol=1e-4) for p, q in zip(a, b, strict=True))


def _unfilled(picture: Picture) -> Picture:
    if isinstance(picture, Group):
        return picture.with_children(tuple(map(_unfilled, picture.children)))
    if isinstance(picture, Shape) and picture.fill == _OWN_FILL:
        return replace(picture, fill=None)
    return picture
