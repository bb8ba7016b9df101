"""Plain ASCII in the default font, which can be laid out from a table of pairs.

In that font a letter's advance depends on the next letter alone, so labels that change in every
frame need no call to HarfBuzz. The table comes from HarfBuzz, and gives the same places.
"""

from functools import cache

import numpy as np

from vivant.geometry.arrays import Floats, read_only
from vivant.geometry.path import Path
from vivant.media.fonts.glyphs import glyph_art
from vivant.media.fonts.lookup import font_for
from vivant.media.fonts.shaping import shaped_runs
from vivant.picture.nodes import Text

_PRINTABLE = "".join(map(chr, range(32, 127)))


def paired_line(text: Text) -> str | None:
    """The characters that a text shows, if pairs can lay them out."""
    line, is_plain = text.string, text.font is None and text.wrap is None and text.glyphs is None
    if not (is_plain and line.isascii() and line.isprintable()) or text.axes or text.tracking:
        return None
    if "ff" in line or "ft" in line:  # The font's ligatures start with these.
        return None
    return line.strip() if text.align == "center" else line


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
