"""A variable font between its masters, which lie wherever its outlines change course."""

from collections.abc import Callable, Sequence

from vivant.geometry.path import with_points
from vivant.picture.text.glyphs import Glyph


def blend(
    stops: Sequence[Sequence[float]], wanted: Sequence[float], shape: Callable[[int], list[Glyph]]
) -> list[Glyph]:
    """`stops` are each axis's values, whose grid holds the masters. `shape` takes one's number."""
    corners = [(1.0, 0)]
    for values, value in zip(stops, wanted, strict=True):
        at = min(max(value, values[0]), values[-1])
        low = max([n for n, stop in enumerate(values) if stop <= at])
        past = 0.0 if values[low] == at else (at - values[low]) / (values[low + 1] - values[low])
        corners = [
            (share * own, number * len(values) + n)
            for share, number in corners
            for own, n in ((1 - past, low), (past, low + 1))
            if own
        ]
    corners.sort(reverse=True)
    nearest = shape(corners[0][1])
    glyphs = list(nearest)
    for share, number in corners[1:]:
        other = shape(number)
        # A font may swap a glyph for another part of the way along an axis.
        for n, (a, b) in enumerate(
            zip(nearest, other, strict=True) if len(other) == len(nearest) else ()
        ):
            outline, colors, cluster, x, y, advance = glyphs[n]
            if a.outline.verbs.tobytes() == b.outline.verbs.tobytes():
                moves = b.outline.points - a.outline.points
                outline = with_points(outline, outline.points + share * moves)
            x, y = x + share * (b.x - a.x), y + share * (b.y - a.y)
            advance += share * (b.advance - a.advance)
            glyphs[n] = Glyph(outline, colors, cluster, x, y, advance)
    return glyphs
