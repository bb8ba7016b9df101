"""Choosing a font as CSS does: by a list of families, a weight, a slant and a width."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import uharfbuzz as hb

from vivant.errors import VivantError
from vivant.media.fonts.lookup import Font, all_fonts, font_for, plain_name, varied
from vivant.picture.assets import File, FontFile
from vivant.picture.text.glyphs import Axes, FontName
from vivant.reads import Reads

_SUFFIXES = (".ttf", ".otf", ".ttc", ".woff", ".woff2")
_NAMES = hb.OTNameIdPredefined
# Free families with the same widths, which browsers on Linux take too.
_SAME_METRICS = {"arial": "Liberation Sans", "arialmt": "Liberation Sans"}
_SAME_METRICS |= {"helvetica": "Liberation Sans", "times": "Liberation Serif"}
_SAME_METRICS |= {"timesnewroman": "Liberation Serif", "couriernew": "Liberation Mono"}
# From here on a browser would thicken a face that is not bold.
_BOLD = 600
_WIDTHS = {"ultra-condensed": 50, "extra-condensed": 62.5, "condensed": 75, "semi-condensed": 87.5}
_WIDTHS |= {"semi-expanded": 112.5, "expanded": 125, "extra-expanded": 150, "ultra-expanded": 200}


class Match(NamedTuple):
    font: Font
    name: FontName  # for a `Text`, with `axes`
    axes: Axes
    missing: str | None  # the font that this one stands in for


def fonts_in(folder: Path) -> tuple[File, ...]:
    """The folder is none of a scene's reads, or each file saved there would reload the scene."""
    found = []
    with Reads().recording(), suppress(OSError):
        for path in sorted(folder.iterdir()):
            if path.suffix.lower() in _SUFFIXES and path.is_file():
                status = path.stat()
                found.append(File(path, (status.st_mtime_ns, status.st_size)))
    return tuple(found)


@lru_cache(maxsize=256)
def match_font(
    families: str, weight: float, is_italic: bool, stretch: str, beside: tuple[File, ...]
) -> Match:
    """The first of the families that is `beside` or installed, or else the default font."""
    names = [each.strip(" \t\n'\"") for each in families.split(",")]
    near = []
    for file in beside:
        with suppress(VivantError):  # One that is damaged is as good as absent.
            near.append(font_for(FontFile(file)))
    name, faces = next(
        (each, faces) for each in (*names, "sans-serif") if (faces := _faces(each, near))
    )

    def off_width(font: Font) -> float:
        return float(
            abs(font.shaper.get_style_value(hb.StyleTag.WIDTH) - _WIDTHS.get(stretch, 100))
        )

    def distance(font: Font) -> tuple[float, ...]:
        low, high = font.ranges.get("wght", (font.weight, font.weight))
        gap = max(low - weight, weight - high, 0)
        is_other_way = (font.weight > weight) != (weight > 500)
        return font.is_italic != is_italic, off_width(font), is_other_way and gap > 0, gap

    font = min(faces, key=distance)
    axes: Axes = (("wght", weight),) if "wght" in font.ranges and not font.axes else ()
    missing = None
    if name != names[0] and names[0]:
        missing = names[0]
    elif is_italic and not font.is_italic:
        missing = f"{name} Italic"
    elif weight >= _BOLD > varied(font, axes).weight:
        missing = f"{name} Bold"
    elif stretch in _WIDTHS and off_width(font) > 1:
        missing = f"{name} {stretch.title()}"
    called: FontName = FontFile(font.file) if font in near else font.name(_NAMES.FULL_NAME)
    return Match(varied(font, axes), None if font == font_for(None) else called, axes, missing)


def _faces(name: str, near: list[Font]) -> list[Font]:
    """Those of a family. The name of one face, as Illustrator writes it, gives that alone."""
    key = plain_name(name)
    for fonts in (near, all_fonts()):
        for kinds in (
            (_NAMES.TYPOGRAPHIC_FAMILY, _NAMES.FONT_FAMILY),
            (_NAMES.FULL_NAME, _NAMES.POSTSCRIPT_NAME),
        ):
            if found := [f for f in fonts if key and key in (plain_name(f.name(k)) for k in kinds)]:
                return found
    with suppress(VivantError):  # It may be a generic name.
        family = font_for(_SAME_METRICS.get(key, name)).family
        return [font for font in all_fonts() if font.family == family]
    return []
