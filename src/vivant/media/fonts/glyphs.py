"""This machine's fonts as glyphs, so that every painter draws the same letters."""

import struct
from collections.abc import Hashable
from functools import lru_cache
from typing import Any

import numpy as np
import PIL.Image
import uharfbuzz as hb

from vivant.caching import Cache
from vivant.errors import VivantError
from vivant.geometry.arrays import Point, read_only
from vivant.geometry.box import Box
from vivant.geometry.path import Path
from vivant.geometry.verbs import CLOSE, CUBIC, LINE, MOVE, QUAD
from vivant.media.fonts.lookup import Font, font_at
from vivant.media.fonts.shaping import shaped_runs
from vivant.media.images import decode_bytes
from vivant.picture.assets import Bitmap
from vivant.picture.color import Color
from vivant.picture.nodes import Group, Image, Picture, Shape
from vivant.picture.text.glyphs import Axes, FontName, Glyph, Shaper
from vivant.picture.text.typesetter import Typesetter
from vivant.picture.text.wrapping import wrapped


class LocalShaper:
    def shape(self, line: str, font: FontName, axes: Axes, ligatures: bool) -> list[Glyph]:
        glyphs, x = [], 0.0
        for own, first, buffer in shaped_runs(line, font, axes, ligatures):
            em, arts = own.shaper.scale[0], _arts(own)
            for info, at in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
                outline, colors = arts.get(info.codepoint) or glyph_art(own, info.codepoint)
                left, top, advance = x + at.x_offset / em, -at.y_offset / em, at.x_advance / em
                glyph = outline, colors, first + info.cluster, left, top, advance
                glyphs.append(tuple.__new__(Glyph, glyph))
                x += advance
        return glyphs

    def check(self, font: FontName, axes: Axes) -> None:
        font_at(font, axes)


class _Store(Cache[Hashable, Any]):
    # A page that named `put` would be sent NumPy's too.
    keep = Cache.put


def typesetter_for(shaper: Shaper) -> Typesetter:
    return Typesetter(shaper, wrapped, _Store(1 / 64))


TYPESETTER = typesetter_for(LocalShaper())
outline_text = TYPESETTER.outlined
# Of one font's glyphs. A bitmap emoji takes 70 kB, and a painted one 400.
_MOST_KEPT = 1024
# Pixels to the em of a COLRv1 or SVG glyph: twice those of the emoji fonts that hold bitmaps.
_PAINTED_EM = 256


@lru_cache(maxsize=16)
def _arts(font: Font) -> dict[int, tuple[Path, Picture | None]]:
    return {}


def glyph_art(font: Font, glyph: int) -> tuple[Path, Picture | None]:
    """A `Glyph`'s outline and colours. The outline of an emoji of pixels is its box."""
    art: tuple[Path, Picture | None]
    face = font.shaper.face
    if emoji := _emoji(font, glyph) or _painted(font, glyph):
        art = Path.rect(*emoji.at, *emoji.size), emoji
    elif layers := face.has_color_layers and face.get_glyph_color_layers(glyph):
        # Entry 0xFFFF stands for the text's own fill, and so may any other that is missing.
        parts = [
            Shape(glyph_outline(font, it.glyph), _palette(font).get(it.color_index), None)
            for it in layers
        ]
        art = Path.join(*(part.path for part in parts)), Group(tuple(parts))
    elif face.has_color_svg and (emoji := _drawn(font, glyph)):
        art = Path.rect(*emoji.at, *emoji.size), emoji
    else:
        art = glyph_outline(font, glyph), None
    if len(kept := _arts(font)) >= _MOST_KEPT:
        kept.clear()
    kept[glyph] = art
    return art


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


def _emoji(font: Font, glyph: int) -> Image | None:
    """The glyph's pixels, if it has any, placed in ems."""
    png = font.shaper.get_glyph_color_png(glyph).data if font.shaper.face.has_color_png else None
    if not png:
        return None
    left, top, width, rise = (
        n / font.shaper.scale[0] for n in font.shaper.get_glyph_extents(glyph)
    )
    return Image(Bitmap(decode_bytes(png, str(font.file.path))), (left, -top), Box(width, -rise))


def _painted(font: Font, glyph: int) -> Image | None:
    """The same for a glyph of COLRv1, whose gradients and blends HarfBuzz paints."""
    if not font.shaper.face.glyph_has_color_paint(glyph):
        return None
    extents, em = font.shaper.get_glyph_extents(glyph), font.shaper.scale[0]
    if not (extents and extents.width and extents.height):
        return None
    # A glyph that is far larger than its em gets fewer pixels to the em.
    k = _PAINTED_EM / max(em, extents.width / 2, -extents.height / 2)
    painter = hb.RasterPaint()
    painter.scale_factor = 1 / k, 1 / k
    painter.set_glyph_extents(extents)
    painter.paint_glyph(font.shaper, glyph)
    if (raster := painter.render()) is None:
        return None
    box = raster.extents
    size = box.width, box.height
    # Its rows run upwards, and its alpha is premultiplied.
    upright = PIL.Image.frombuffer("RGBA", size, raster.buffer, "raw", "BGRa", box.stride, -1)
    unit = 1 / (k * em)
    at = unit * box.x_origin, -unit * (box.y_origin + box.height)
    return Image(Bitmap(read_only(np.array(upright))), at, Box(unit * size[0], unit * size[1]))


def _drawn(font: Font, glyph: int) -> Image | None:
    """The same for a glyph that is an SVG drawing."""
    from vivant.media.svg.glyphs import glyph_image

    content, em = font.shaper.face.get_glyph_color_svg(glyph).data, font.shaper.face.upem
    try:
        return glyph_image(content, glyph, em, _PAINTED_EM) if content else None
    except VivantError as error:
        raise VivantError(f"Cannot read the font {str(font.file.path)!r}. {error}") from None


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
