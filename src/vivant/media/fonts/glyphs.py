"""Text as outlines, so that every painter draws the same letters."""

import re
import struct
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

import numpy as np

from vivant.caching import cached
from vivant.geometry.arrays import Point
from vivant.geometry.box import Box
from vivant.geometry.path import Path
from vivant.geometry.transform import Transform
from vivant.geometry.verbs import CLOSE, CUBIC, LINE, MOVE, QUAD
from vivant.media.fonts.lookup import Font, font_for
from vivant.media.fonts.shaping import Glyph, shape_line
from vivant.media.images import decode_bytes
from vivant.picture.assets import Bitmap
from vivant.picture.color import Color
from vivant.picture.nodes import LINE_HEIGHT, Group, Image, Picture, Shape, Text

SHARE_BEFORE_ANCHOR = {"left": 0.0, "center": 0.5, "right": 1.0}
_TAB_COLUMNS = 4
# What a character's outline takes in the cache.
_CHARACTER_BYTES = 1024


def outline_text(text: Text) -> Picture:
    """The text as shapes, in the same units. Emoji that a font holds as pixels are images."""
    return _outlined(text)[0]


def fonts_of(text: Text) -> list[Font]:
    """Every font that the text is drawn in: its own first, and then any fallbacks."""
    font = font_for(text.font)
    used = (glyph.font for line in shown_lines(text) for glyph in shape_line(line, font)[0])
    return list(dict.fromkeys([font, *used]))


def shown_lines(text: Text) -> list[str]:
    """Its lines, with tabs as spaces and no control characters.

    A centred line loses the spaces at its ends, which would push its ink off the centre.
    """
    lines = [text.string]
    if not (text.string and text.string.isprintable()):
        typed = text.string.expandtabs(_TAB_COLUMNS).splitlines()
        lines = [re.sub(r"[\x00-\x1f\x7f-\x9f]", "", line) for line in typed]
    return [line.strip() for line in lines] if text.align == "center" else lines


@cached(lambda made: _CHARACTER_BYTES * made[1], share=1 / 64)
def _outlined(text: Text) -> tuple[Picture, int]:
    """The picture, and its weight in the cache."""
    return outline_glyphs(layout(text), text), len(text.string) + 1


def layout(text: Text) -> list[list[Glyph]]:
    """The glyphs of each line, in ems from the text's `at`."""
    font, lines = font_for(text.font), []
    for row, line in enumerate(shown_lines(text)):
        glyphs, width = shape_line(line, font)
        left, top = -width * SHARE_BEFORE_ANCHOR[text.align], row * LINE_HEIGHT
        lines.append([Glyph(own, glyph, left + x, top + y) for own, glyph, x, y in glyphs])
    return lines


def outline_glyphs(lines: list[list[Glyph]], text: Text) -> Picture:
    """Some of a text's `layout`, as shapes in its place, size and fill."""
    parts = list[Picture]()
    for glyphs in lines:
        for font, run in groupby(glyphs, key=lambda glyph: glyph.font):
            if font.is_colored:
                parts += [part for glyph in run for part in _in_color(glyph, text.at, text)]
            else:
                # One path, so that translucent letters are no darker where they join.
                parts.append(Shape(_joined(list(run), text.at, text.size), text.fill, None))
    return parts[0] if len(parts) == 1 else Group(tuple(parts))


def _joined(glyphs: list[Glyph], start: Point, size: float) -> Path:
    paths = [glyph_outline(glyph.font, glyph.id) for glyph in glyphs]
    origins = np.repeat([glyph[2:] for glyph in glyphs], [len(p.points) for p in paths], axis=0)
    points = (np.concatenate([path.points for path in paths]) + origins) * size + start
    return Path(np.concatenate([path.verbs for path in paths]), points)


def _in_color(glyph: Glyph, start: Point, text: Text) -> Iterator[Picture]:
    if emoji := _emoji(glyph.font, glyph.id):
        k = text.size
        yield emoji.transformed(
            Transform(k, 0, 0, k, start[0] + k * glyph.x, start[1] + k * glyph.y)
        )
        return
    layers = glyph.font.shaper.face.get_glyph_color_layers(glyph.id)
    if not layers:
        yield Shape(_joined([glyph], start, text.size), text.fill, None)
    for layer in layers:
        outline = _joined([glyph._replace(id=layer.glyph)], start, text.size)
        # Entry 0xFFFF stands for the text's own fill, and so may any other that is missing.
        yield Shape(outline, _palette(glyph.font).get(layer.color_index, text.fill), None)


@lru_cache(maxsize=16)
def _palette(font: Font) -> dict[int, Color]:
    """The first palette of its CPAL table, by entry.

    It is read here, since uharfbuzz never returns from a palette of 128 or more entries.
    """
    if not font.shaper.face.has_color_palettes:  # HarfBuzz has checked the table's offsets.
        return {}
    table = font.shaper.face.reference_table("CPAL").data
    _, entries, _, count, offset, first = struct.unpack_from(">4HIH", table)
    records = np.frombuffer(table, np.uint8, 4 * count, offset).reshape(-1, 4) / 255
    own = records[first : first + entries].tolist()
    return {entry: Color(r, g, b, a) for entry, (b, g, r, a) in enumerate(own)}


@lru_cache(maxsize=256)
def _emoji(font: Font, glyph: int) -> Image | None:
    """The glyph's pixels, if it has any, placed in ems."""
    png = font.shaper.get_glyph_color_png(glyph).data if font.shaper.face.has_color_png else None
    if not png:
        return None
    left, top, width, rise = (
        n / font.shaper.scale[0] for n in font.shaper.get_glyph_extents(glyph)
    )
    return Image(Bitmap(decode_bytes(png, str(font.file.path))), (left, -top), Box(width, -rise))


@lru_cache(maxsize=4096)
def glyph_outline(font: Font, glyph: int) -> Path:
    """In ems, with y down."""
    pen, em = _Pen(), font.shaper.scale[0]
    font.shaper.draw_glyph_with_pen(glyph, pen)
    return Path(pen.verbs, np.reshape(pen.points, (-1, 2)) / (em, -em))


class _Pen:
    """Records an outline. The method names are those of fontTools' pen protocol."""

    def __init__(self) -> None:
        self.verbs: list[int] = []
        self.points: list[Point] = []

    def _add(self, verb: int, *points: Point) -> None:
        self.verbs.append(verb)
        self.points += points

    def moveTo(self, point: Point) -> None:
        self._add(MOVE, point)

    def lineTo(self, point: Point) -> None:
        self._add(LINE, point)

    def qCurveTo(self, *points: Point) -> None:
        self._add(QUAD, *points)

    def curveTo(self, *points: Point) -> None:
        self._add(CUBIC, *points)

    def closePath(self) -> None:
        self._add(CLOSE)
