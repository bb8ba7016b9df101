"""Breaking a line that is too wide. Lengths are in ems."""

from collections.abc import Callable

from vivant.picture.text.layout import Part

_LEFT_TO_RIGHT_MARK, _RIGHT_TO_LEFT_MARK = "\u200e", "\u200f"
_SPACES = " \u200b\u3000"
_DASHES = "-\u2010\u2013\u2014"
# Chinese and Japanese break between any two characters, but not inside of these.
_NEVER_FIRST = ",.!?:;)]、。，．！？：；）」』】〉》ー々ゃゅょっャュョッ"
_NEVER_LAST = "([（「『【〈《"


def wrapped(whole: Part, most: float, tracking: float, shape: Callable[[str], Part]) -> list[Part]:
    """As many words to a line as fit. A word that is too long is broken between its clusters."""
    (line, glyphs, width), parts = whole, []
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
        end, room = first, most + 1 + abs(tracking)
        while end < count and (room >= 0 or line[starts[end]] in _SPACES):
            room, end = room - advances[starts[end]], end + 1
        ends = range(end, first, -1)
        for end in [*[n for n in ends if _can_break(line, starts[n])], *ends]:
            part = shape(mark + line[starts[first] : starts[end]].rstrip(_SPACES))
            if part[2] <= most:
                break
        parts.append(part)
        first = end
        while first < count and line[starts[first]] in _SPACES:
            first += 1
    return parts


def _can_break(line: str, at: int) -> bool:
    if at == len(line):
        return True
    before, after = line[at - 1], line[at]
    if before in _SPACES or after in _SPACES:
        return after not in _SPACES
    if before in _DASHES:
        return at > 1 and line[at - 2] not in _SPACES and after not in _DASHES
    is_unspaced = "\u2e80" <= before < "\uac00" or "\u2e80" <= after < "\uac00"
    is_unspaced = is_unspaced or (before in _NEVER_FIRST and not before.isascii())
    return is_unspaced and after not in _NEVER_FIRST and before not in _NEVER_LAST
