"""The strings of a PDF's labels, unseen over their outlines, to select, search and read out."""

import io
import unicodedata

from vivant.geometry.transform import Transform
from vivant.paint.skia.library import skia
from vivant.paint.skia.values import to_skia_matrix
from vivant.paint.vector.text import EM, labels_in, spans_of
from vivant.paint.vector.visibility import Visibility
from vivant.picture.nodes import Picture
from vivant.picture.text import bidi
from vivant.picture.text.runs import visual_order

# In font units.
_EM, _ADVANCE, _ASCENT, _DESCENT = 1000, 500, 800, -200
_DIRECTION_CONTROLS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


def write_labels(canvas: skia.Canvas, picture: Picture, visibility: Visibility) -> None:
    """Labels that became part of an image keep their strings too."""
    lines = [
        (letters, span, place)
        for lettering, place in labels_in(picture)
        for span in spans_of(lettering, visibility.of_glyphs(lettering) == 0)
        if span.width and (letters := _as_shown(span.text))
    ]
    if not lines:
        return
    used = sorted({letter for letters, *_ in lines for letter in letters})
    glyph_of = {letter: glyph for glyph, letter in enumerate(used, start=1)}
    font = skia.Font(_blank_typeface(used), _EM)
    for letters, line, place in lines:
        across = line.width / (_ADVANCE * len(letters))
        fit = Transform(across, 0, 0, EM / _EM, line.left, line.baseline)
        builder = skia.TextBlobBuilder()
        starts = [float(n * _ADVANCE) for n in range(len(letters))]
        builder.allocRunPosH(font, [glyph_of[letter] for letter in letters], starts, 0)
        with skia.AutoCanvasRestore(canvas):
            canvas.concat(to_skia_matrix(place @ fit))
            canvas.drawTextBlob(builder.make(), 0, 0, skia.Paint())


def _as_shown(line: str) -> str:
    """From left to right, as readers expect a PDF to hold it, and without control characters."""
    letters = "".join(
        each for each in line.replace("\t", " ") if unicodedata.category(each) not in ("Cc", "Cs")
    )
    ordered = (letters[n] for n in visual_order(bidi.levels(letters, unicodedata)))
    return "".join(each for each in ordered if each not in _DIRECTION_CONTROLS)


def _blank_typeface(letters: list[str]) -> skia.Typeface:
    """A font with an inkless glyph for each letter. It works for scripts that no font here has."""
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    # Skia drops a glyph that has no extent, so it is two strokes that enclose nothing.
    pen = TTGlyphPen(None)
    for x, y in ((0, _DESCENT), (_ADVANCE - 1, _ASCENT)):
        pen.moveTo((x, y))
        pen.lineTo((x + 1, y))
        pen.closePath()

    names = [".notdef", *(f"g{n}" for n in range(len(letters)))]
    builder = FontBuilder(_EM)
    builder.updateHead(created=2**31, modified=2**31)  # Any fixed date: the same file each time.
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap(dict(zip(map(ord, letters), names[1:], strict=True)))
    builder.setupGlyf(dict.fromkeys(names, pen.glyph()))
    builder.setupHorizontalMetrics(dict.fromkeys(names, (_ADVANCE, 0)))
    builder.setupHorizontalHeader(ascent=_ASCENT, descent=_DESCENT)
    builder.setupNameTable({"familyName": "Unseen", "styleName": "Regular", "psName": "Unseen"})
    builder.setupOS2(fsType=0)
    builder.setupPost()
    builder.save(file := io.BytesIO())
    # The usual manager would read the system's font settings, and print what it dislikes in them.
    return skia.FontMgr.New_Custom_Empty().makeFromData(skia.Data.MakeWithCopy(file.getvalue()))
