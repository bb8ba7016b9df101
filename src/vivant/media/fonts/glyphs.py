"""Text as outlines, so that every painter draws the same letters."""

import re
import threading
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

import numpy as np
from cachetools import LRUCache, cached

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
# A character's outline takes about a kilobyte, so this is about 8 MB.
_CACHED_CHARACTERS = 8192
# A colour glyph's layer with this palette entry takes the text's own fill.
_TEXT_COLOR = 0xFFFF


def outline_text(text: Text) -> Picture:
    """The text as shapes, in the same units. Emoji that a font holds as pixels are images."""
    return _outlined(text)[0]


def fonts_of(text: Text) -> list[Font]:
    """Every font that the text is drawn in: its own first, and then any fallbacks."""
    font = font_for(text.font)
    used = (glyph.font for line in shown_lines(text) for glyph in shape_line(line, font)[0])
    return list(dict.fromkeys([font, *used]))


def shown_lines(text: Text) -> list[str]:
    """Its lines, with tabs as spaces and no control characters."""
    if text.string and text.string.isprintable():
        return [text.string]
    lines = text.string.expandtabs(_TAB_COLUMNS).splitlines()
    return [re.sub(r"[\x00-\x1f\x7f-\x9f]", "", line) for line in lines]


@cached(LRUCache(_CACHED_CHARACTERS, getsizeof=lambda made: made[1]), lock=threading.Lock())
def _outlined(text: Text) -> tuple[Picture, int]:
    """The picture, and its weight in the cache."""
    wanted, parts = font_for(text.font), list[Picture]()
    for row, line in enumerate(shown_lines(text)):
        glyphs, width = shape_line(line, wanted)
        left = text.at[0] - width * text.size * SHARE_BEFORE_ANCHOR[text.align]
        start = left, text.at[1] + row * LINE_HEIGHT * text.size
        for font, run in groupby(glyphs, key=lambda glyph: glyph.font):
            if font.is_colored:
                parts += [part for glyph in run for part in _in_color(glyph, start, text)]
            else:
                # One path, so that translucent letters are no darker where they join.
                parts.append(Shape(_joined(list(run), start, text.size), text.fill, None))
    return parts[0] if len(parts) == 1 else Group(tuple(parts)), len(text.string) + 1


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
    face = glyph.font.shaper.face
    plain = Shape(_joined([glyph], start, text.size), text.fill, None)
    layers = face.get_glyph_color_layers(glyph.id)
    if not layers:
        yield plain
    for layer in layers:
        part = replace(plain, outline=_joined([glyph._replace(id=layer.glyph)], start, text.size))
        if layer.color_index != _TEXT_COLOR:
            ink = face.get_color_palette(0).colors[layer.color_index]
            levels = ink.red, ink.green, ink.blue, ink.alpha
            part = replace(part, fill=Color(*(level / 255 for level in levels)))
        yield part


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
