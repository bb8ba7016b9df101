"""Text."""

import os
from collections.abc import Mapping
from typing import Unpack, get_args

from vivant import limits
from vivant.errors import VivantError, unknown
from vivant.geometry.arrays import PointLike, as_number, as_point
from vivant.picture.assets import FileName, FontFile
from vivant.picture.color import BLACK, Color
from vivant.picture.constructors.shapes import Pen, as_paint, check_dashes, with_fields
from vivant.picture.media import media
from vivant.picture.nodes import Text
from vivant.picture.style import LONGEST, Fill, FillLike, as_fill, as_length
from vivant.picture.text.glyphs import Align, Axes

_ALIGNS = get_args(Align)
_KEYWORDS = ("at", "size", "font", "align", "tracking", "wrap", "weight", "axes")
_FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".woff", ".woff2")


def text(
    string: object,
    at: PointLike = (0, 0),
    size: float = 16,
    fill: FillLike | None = None,
    font: FileName | None = None,
    align: Align = "left",
    *,
    stroke: FillLike | None = None,
    tracking: float = 0,
    wrap: float | None = None,
    weight: float | None = None,
    axes: Mapping[str, float] | None = None,
    **pen: Unpack[Pen],
) -> Text:
    """Shaped text, with `at` on its baseline: at the start, or as `align` says.

    `font` is a font file or the name of an installed family. Characters that it lacks come from
    other fonts. `tracking` is extra space between letters, and `wrap` a line's greatest width.
    `weight` runs from 1 to 1000. `axes` sets any others of a variable font, as {"wdth": 80}.
    """
    characters = str(string)
    limits.TEXT_LENGTH.check(len(characters))
    if align not in _ALIGNS:
        raise unknown("alignment", align, _ALIGNS)
    face = None if font is None else _as_font(font)
    point, size = as_point("at", at), as_number("size", size)
    if not 0.0 < size < LONGEST:
        size = max(0.0, as_length("size", size))
    inside: Fill | None
    if stroke is None and not pen:
        inside, edge = BLACK if fill is None else as_fill(fill), None
    else:
        inside, edge = as_paint(fill, stroke, pen, _KEYWORDS)
    tracking = as_number("tracking", tracking)
    if tracking:
        as_length("tracking", abs(tracking))
    if wrap is not None and (wrap := as_number("wrap", wrap)) < 0:
        raise VivantError(f"`wrap` is a line's greatest width, and cannot be {wrap:g}.")
    chosen = () if weight is None and axes is None else _as_axes(weight, axes)
    if chosen or face is not None:
        media().typesetter.shaper.check(face, chosen)
    made = Text(characters, point, size, inside, face, align, edge, tracking, wrap, chosen)
    if edge is not None and edge.dash:
        check_dashes(made.path, edge)
    return made if edge is None and type(inside) is Color else with_fields(made, fill, stroke)


def _as_font(font: FileName) -> FontFile | str:
    if not isinstance(font, str | os.PathLike):
        raise VivantError(f"`font` takes a file or a family's name, not {font!r:.40}.")
    name = os.fspath(font)
    return FontFile(media().find(name, "font")) if name.lower().endswith(_FONT_SUFFIXES) else name


def _as_axes(weight: float | None, axes: Mapping[str, float] | None) -> Axes:
    if axes is not None and not isinstance(axes, Mapping):
        raise VivantError(f'`axes` takes values by tag, such as {{"wdth": 80}}, not {axes!r:.40}.')
    values = {str(tag): as_number(str(tag), value) for tag, value in (axes or {}).items()}
    if isinstance(weight, str):
        raise VivantError(f"`weight` is a number, such as 700 for bold, not {weight!r:.40}.")
    if weight is not None:
        values["wght"] = as_number("weight", weight)
    return tuple(sorted(values.items()))
