"""The strings of a PDF's labels, unseen over their outlines, to select, search and read out."""

import io
import unicodedata
from collections.abc import Iterator

import skia

from vivant.geometry.transform import IDENTITY, Transform
from vivant.paint.lettering import lines_of
from vivant.paint.skia_values import to_skia_matrix
from vivant.picture.nodes import Drawing, Group, Image, Picture, Text

# In font units.
_EM, _ADVANCE, _ASCENT, _DESCENT = 1000, 500, 800, -200


def write_unseen_text(canvas: skia.Canvas, picture: Picture) -> None:
    """Labels that became part of an image keep their strings too."""
    lines = [
        (letters, line, text.size, place)
        for text, place in _labels(picture, IDENTITY)
        for line in lines_of(text)
        if line.width and (letters := _as_shown(line.text))
    ]
    if not lines:
        return
    used = sorted({letter for letters, *_ in lines for letter in letters})
    glyph_of = {letter: glyph for glyph, letter in enumerate(used, start=1)}
    font = skia.Font(_blank_typeface(used), _EM)
    for letters, line, size, place in lines:
        across = line.width / (_ADVANCE * len(letters))
        fit = Transform(across, 0, 0, size / _EM, line.left, line.baseline)
        builder = skia.TextBlobBuilder()
        starts = [float(n * _ADVANCE) for n in range(len(letters))]
        builder.allocRunPosH(font, [glyph_of[letter] for letter in letters], starts, 0)
        with skia.AutoCanvasRestore(canvas):
            canvas.concat(to_skia_matrix(place @ fit))
            canvas.drawTextBlob(builder.make(), 0, 0, skia.Paint())


def _labels(picture: Picture, place: Transform) -> Iterator[tuple[Text, Transform]]:
    match picture:
        case Text():
            yield picture, place
        case Image(Drawing(drawn, box), (x, y), (width, height)):
            fit = Transform(width / box.width, 0, 0, height / box.height, x, y)
            yield from _labels(drawn, place @ fit)
        case Group(children) if picture.opacity > 0:
            inside = place @ picture.transform
            for child in children:
                yield from _labels(child, inside)


def _as_shown(line: str) -> str:
    """From left to right, as readers expect a PDF to hold it, and without control characters."""
    letters = "".join(
        each for each in line.replace("\t", " ") if unicodedata.category(each) not in ("Cc", "Cs")
    )
    directions = set(map(unicodedata.bidirectional, letters))
    return letters[::-1] if directions & {"R", "AL"} and "L" not in directions else letters


def _blank_typeface(letters: list[str]) -> skia.Typeface:
    """A font with an inkless glyph for each letter. It works for scripts that no font here has."""
    from fontTools.fontBuilder import FontBuilder
    from fontTools.ttLib.tables._g_l_y_f import Glyph

    names = [".notdef", *(f"g{n}" for n in range(len(letters)))]
    builder = FontBuilder(_EM)
    builder.updateHead(created=2**31, modified=2**31)  # Any fixed date: the same file each time.
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap(dict(zip(map(ord, letters), names[1:], strict=True)))
    builder.setupGlyf({name: Glyph() for name in names})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (_ADVANCE, 0)))
    builder.setupHorizontalHeader(ascent=_ASCENT, descent=_DESCENT)
    builder.setupNameTable({"familyName": "Unseen", "styleName": "Regular", "psName": "Unseen"})
    builder.setupOS2(fsType=0)
    builder.setupPost()
    builder.save(file := io.BytesIO())
    return skia.Typeface.MakeFromData(skia.Data.MakeWithCopy(file.getvalue()))
