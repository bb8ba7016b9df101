"""Plain ASCII in the default font, which can be laid out from a table of pairs.

In that font a letter's advance depends on the next letter alone, so labels that change in every
frame need no call to HarfBuzz. The table comes from HarfBuzz, and gives the same places.
"""

import re
from functools import cache

import numpy as np

from vivant.geometry.arrays import Floats, read_only
from vivant.geometry.path import Path
from vivant.media.fonts.glyphs import glyph_art
from vivant.media.fonts.lookup import font_for
from vivant.media.fonts.shaping import shaped_runs
from vivant.picture.nodes import Text

_PRINTABLE = "".join(map(chr, range(32, 127)))
# Any other character, or the start of one of the font's ligatures.
_needs_shaping = re.compile("[^ -~]|f[ft]").search


def paired_line(text: Text) -> str | None:
    """The characters that a text shows, if pairs can lay them out."""
    is_plain = text.font is None and text.wrap is None and text.glyphs is None
    if not is_plain or text.axes or text.tracking or _needs_shaping(text.string):
        return None
    return text.string.strip() if text.align == "center" else text.string


@cache
def outline_of(code: int) -> Path:
    font = font_for(None)
    return glyph_art(font, font.shaper.get_nominal_glyph(code))[0]


@cache
def advances() -> Floats:
    """In ems, by a character and the next, which is 0 at the end of a line."""
    table = np.zeros((128, 128))
    for first in _PRINTABLE:
        line = first + first.join(_PRINTABLE) + first
        [(_, _, shaped)] = shaped_runs(line, None, (), ligatures=False)
        own = [each.x_advance for each in shaped.glyph_positions[::2]]
        table[ord(first), 32:127], table[ord(first), 0] = own[:-1], own[-1]
    return read_only(table / font_for(None).shaper.scale[0])
