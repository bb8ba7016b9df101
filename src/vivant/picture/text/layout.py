"""Lines of glyphs: wrapped, tracked and aligned. Lengths are in ems."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vivant.picture.text.glyphs import Glyph, Lettering, Shaper

LINE_HEIGHT = 1.25
_SHARE_BEFORE_ANCHOR = {"left": 0.0, "center": 0.5, "right": 1.0}
_TAB_COLUMNS = 4
# A line that is exactly as wide as `wrap` fits, however either was rounded.
_SLACK = 1e-9
_LEFT_TO_RIGHT_MARK, _RIGHT_TO_LEFT_MARK = "\u200e", "\u200f"
_SPACES = " \u200b\u3000"
_DASHES = "-\u2010\u2013\u2014"
# Chinese and Japanese break between any two characters, but not inside of these.
_NEVER_FIRST = ",.!?:;)]、。，．！？：；）」』】〉》ー々ゃゅょっャュョッ"
_NEVER_LAST = "([（「『【〈《"


class Line(NamedTuple):
    """`left` and `baseline` are from the text's anchor. `row` counts the lines as typed."""

    string: str
    glyphs: Sequence[Glyph]
    left: float
    baseline: float
    width: float
    row: int


def lay_out(lettering: Lettering, shaper: Shaper) -> list[Line]:
    string, _, _, align, _, wrap, shaped = lettering
    if shaped is not None:
        return [Line(string, shaped, 0.0, 0.0, _width(shaped), 0)]
    lines: list[Line] = []
    for row, typed in enumerate(_typed_lines(string)):
        # Spaces at its ends would push a centred line's ink off the centre.
        whole = typed.strip() if align == "center" else typed
        glyphs, width = _shaped(whole, lettering, shaper)
        parts = [(whole, glyphs, width)]
        if wrap is not None and width > wrap + _SLACK:
            parts = list(_wrapped(whole, glyphs, width, wrap + _SLACK, lettering, shaper))
        for shown, glyphs, width in parts:
            left = -width * _SHARE_BEFORE_ANCHOR[align]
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


def _shaped(line: str, lettering: Lettering, shaper: Shaper) -> tuple[Sequence[Glyph], float]:
    """With its width. Tracking goes between clusters, so it pushes no line off its anchor."""
    tracking = lettering.tracking
    glyphs = shaper.shape(line, lettering.font, lettering.axes, not tracking)
    if not tracking:
        return glyphs, _width(glyphs)
    spacing = {glyph.cluster for glyph in glyphs if glyph.advance}
    tracked: list[Glyph] = []
    shift, last = 0.0, -1
    for outline, colors, cluster, x, y, advance in glyphs:
        if cluster != last and cluster in spacing:
            if last >= 0 and not (_joins(line[last]) and _joins(line[cluster])):
                shift += tracking
            last = cluster
        tracked.append(Glyph(outline, colors, cluster, x + shift, y, advance))
    return tracked, _width(glyphs) + shift


def _joins(character: str) -> bool:
    """Arabic and its kin, whose words tracking would tear apart."""
    return "\u0620" <= character < "\u0660" or "\u066e" <= character < "\u0900"


def _wrapped(
    line: str,
    glyphs: Sequence[Glyph],
    width: float,
    most: float,
    lettering: Lettering,
    shaper: Shaper,
) -> Iterator[tuple[str, Sequence[Glyph], float]]:
    """As many words to a line as fit. A word that is too long is broken between its clusters."""
    lefts: dict[int, float] = {}
    for glyph in glyphs:
        lefts.setdefault(glyph.cluster, glyph.x)
    edges = [*lefts.values(), width]
    advances = {cluster: edges[n + 1] - edges[n] for n, cluster in enumerate(lefts)}
    starts = [*sorted(advances), len(line)]
    # Each part must keep the direction of the whole, whatever letter it starts with.
    mark = ""
    if list(advances) != starts[:-1]:
        is_reversed = glyphs[0].cluster > glyphs[-1].cluster
        mark = _RIGHT_TO_LEFT_MARK if is_reversed else _LEFT_TO_RIGHT_MARK
    first, count = 0, len(starts) - 1
    while first < count:
        # Kerning and tracking at the break are known only once the part is shaped on its own.
        end, room = first, most + 1 + abs(lettering.tracking)
        while end < count and (room >= 0 or line[starts[end]] in _SPACES):
            room, end = room - advances[starts[end]], end + 1
        ends = range(end, first, -1)
        for end in [*[n for n in ends if _can_break(line, starts[n])], *ends]:
            shown = mark + line[starts[first] : starts[end]].rstrip(_SPACES)
            own, taken = _shaped(shown, lettering, shaper)
            if taken <= most:
                break
        yield shown, own, taken
        first = end
        while first < count and line[starts[first]] in _SPACES:
            first += 1


def _can_break(line: str, at: int) -> bool:
    if at == len(line):
        return True
    before, after = line[at - 1], line[at]
    if before in _SPACES or after in _SPACES:
        return after not in _SPACES
    if before in _DASHES:
        return at > 1 and line[at - 2] not in _SPACES and after not in _DASHES
    is_unspaced = "\u2e80" <= before < "\uac00" or "\u2e80" <= after < "\uac00"
    is_unspaced = is_unspaced or before in _NEVER_FIRST[8:]
    return is_unspaced and after not in _NEVER_FIRST and before not in _NEVER_LAST
