"""Lines of glyphs: wrapped, tracked and aligned. Lengths are in ems."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from vivant.picture.text.glyphs import Glyph, Lettering, Shaper

LINE_HEIGHT = 1.25
SHARE_BEFORE_ANCHOR = {"left": 0.0, "center": 0.5, "right": 1.0}
_TAB_COLUMNS = 4
# A line that is exactly as wide as `wrap` fits, however either was rounded.
_SLACK = 1e-9


class Line(NamedTuple):
    """`left` and `baseline` are from the text's anchor. `row` counts the lines as typed."""

    string: str
    glyphs: Sequence[Glyph]
    left: float
    baseline: float
    width: float
    row: int


# Characters, their glyphs, and their width.
Part: TypeAlias = tuple[str, Sequence[Glyph], float]
# As `wrapping.wrapped`, which a page has only if its scene wraps text.
Wrapper: TypeAlias = Callable[[Part, float, float, Callable[[str], Part]], list[Part]]


def lay_out(lettering: Lettering, shaper: Shaper, wrapper: Wrapper) -> list[Line]:
    string, _, _, align, tracking, wrap, shaped = lettering
    if shaped is not None:
        return [Line(string, shaped, 0.0, 0.0, _width(shaped), 0)]
    lines: list[Line] = []
    for row, typed in enumerate(_typed_lines(string)):
        # Spaces at its ends would push a centred line's ink off the centre.
        whole = typed.strip() if align == "center" else typed
        parts = [_shaped(whole, lettering, shaper)]
        if wrap is not None and parts[0][2] > wrap + _SLACK:
            parts = wrapper(
                parts[0], wrap + _SLACK, tracking, lambda it: _shaped(it, lettering, shaper)
            )
        for shown, glyphs, width in parts:
            left = -width * SHARE_BEFORE_ANCHOR[align]
            lines.append(Line(shown, glyphs, left, len(lines) * LINE_HEIGHT, width, row))
    return lines


def _typed_lines(string: str) -> list[str]:
    """With tabs as spaces, and no control characters."""
    return [
        line
        if line.isprintable()
        else "".join([each for each in line if each >= " " and not "\x7f" <= each <= "\x9f"])
        for line in string.expandtabs(_TAB_COLUMNS).splitlines()
    ]


def _width(glyphs: Sequence[Glyph]) -> float:
    return sum([glyph.advance for glyph in glyphs])


def _shaped(line: str, lettering: Lettering, shaper: Shaper) -> Part:
    """Tracking goes between clusters, so it pushes no line off its anchor."""
    tracking = lettering.tracking
    glyphs = shaper.shape(line, lettering.font, lettering.axes, not tracking)
    if not tracking:
        return line, glyphs, _width(glyphs)
    spacing = {glyph.cluster for glyph in glyphs if glyph.advance}
    tracked: list[Glyph] = []
    shift, last = 0.0, -1
    for outline, colors, cluster, x, y, advance in glyphs:
        if cluster != last and cluster in spacing:
            if last >= 0 and not (_joins(line[last]) and _joins(line[cluster])):
                shift += tracking
            last = cluster
        tracked.append(Glyph(outline, colors, cluster, x + shift, y, advance))
    return line, tracked, _width(glyphs) + shift


def _joins(character: str) -> bool:
    """Arabic and its kin, whose words tracking would tear apart."""
    return "\u0620" <= character < "\u0660" or "\u066e" <= character < "\u0900"
