"""Plain ASCII in the default font, laid out for many strings at once from a table of pairs.

In that font a letter's advance depends on the next letter alone, so labels that change in every
frame need no call to HarfBuzz. The table comes from HarfBuzz, and gives the same places.
"""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.arrays import Floats
from vivant.geometry.path import Path
from vivant.media.fonts.glyphs import glyph_art
from vivant.media.fonts.lookup import font_for
from vivant.media.fonts.shaping import shaped_runs
from vivant.picture.nodes import Text
from vivant.picture.text.layout import SHARE_BEFORE_ANCHOR

_PRINTABLE = "".join(map(chr, range(32, 127)))
# The font's ligatures all start with one of these.
_LIGATURE = re.compile("f[ft]")


def is_paired(text: Text) -> bool:
    """Whether `paired_letters` can lay it out."""
    string = text.string
    is_plain = text.font is None and text.wrap is None and text.glyphs is None
    if not is_plain or text.axes or text.tracking:
        return False
    return string.isascii() and string.isprintable() and not _LIGATURE.search(string)


def paired_letters(texts: Sequence[Text]) -> tuple[NDArray[np.intp], NDArray[np.uint8], Floats]:
    """For each letter: which text it is in, its character, and its x in ems from the anchor."""
    lines = [it.string.strip() if it.align == "center" else it.string for it in texts]
    codes = np.frombuffer(("\0".join(lines) + "\0").encode(), np.uint8)
    ends = np.flatnonzero(codes == 0)
    starts = np.concatenate([[0], ends[:-1] + 1])
    places = np.concatenate([[0], np.cumsum(_advances()[codes[:-1], codes[1:]])])
    shares = np.array([SHARE_BEFORE_ANCHOR[it.align] for it in texts])
    anchors = places[starts] + shares * (places[ends] - places[starts])
    owners, letters = np.arange(len(texts)).repeat(ends - starts), np.flatnonzero(codes)
    return owners, codes[letters], (places[letters] - anchors[owners]) / _em()


@cache
def paired_outlines() -> dict[int, Path]:
    """By character."""
    font = font_for(None)
    codes = map(ord, _PRINTABLE)
    return {code: glyph_art(font, font.shaper.get_nominal_glyph(code))[0] for code in codes}


def _em() -> int:
    em: int = font_for(None).shaper.scale[0]
    return em


@cache
def _advances() -> NDArray[np.int64]:
    """In the font's units, by a character and the next, which is 0 at the end of a line."""
    table = np.zeros((128, 128), dtype=np.int64)
    for first in _PRINTABLE:
        line = first + first.join(_PRINTABLE) + first
        [(_, _, shaped)] = shaped_runs(line, None, (), ligatures=False)
        advances = [each.x_advance for each in shaped.glyph_positions[::2]]
        table[ord(first), 32:127], table[ord(first), 0] = advances[:-1], advances[-1]
    return table
