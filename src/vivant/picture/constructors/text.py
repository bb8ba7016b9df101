"""Text."""

import os
from typing import get_args

from vivant import limits
from vivant.errors import unknown
from vivant.geometry.arrays import PointLike, as_point
from vivant.picture.assets import FileName, FontFile
from vivant.picture.color import BLACK
from vivant.picture.media import media
from vivant.picture.nodes import Align, Text
from vivant.picture.style import FillLike, as_fill, as_length

_ALIGNS = get_args(Align)
_FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".woff", ".woff2")


def text(
    string: object,
    at: PointLike,
    size: float = 16,
    fill: FillLike = BLACK,
    font: FileName | None = None,
    align: Align = "left",
) -> Text:
    """Shaped text, with `at` on its baseline: at the start, or as `align` says.

    `font` is a font file or the name of an installed family. Characters that it lacks come from
    other fonts.
    """
    characters = str(string)
    limits.TEXT_LENGTH.check(len(characters))
    if align not in _ALIGNS:
        raise unknown("alignment", align, _ALIGNS)
    face: FontFile | str | None = None if font is None else os.fspath(font)
    if isinstance(face, str) and face.lower().endswith(_FONT_SUFFIXES):
        face = FontFile(media().find(face, "font"))
    size = max(as_length("size", size), 0.0)
    return Text(characters, as_point("at", at), size, as_fill(fill), face, align)
