"""An outline that changes, as markup."""

from collections.abc import Sequence

from vivant.export.animated_svg.tags import Tag, placing_of
from vivant.export.animated_svg.timing import Spelling, Timing
from vivant.export.tracks.channels import Channel, Flags
from vivant.export.tracks.outlines import Morph, morphs
from vivant.export.tracks.pieces import pieces
from vivant.export.tracks.retracing import retraced
from vivant.export.tracks.user_space import UserSpace
from vivant.geometry.path import Path
from vivant.geometry.paths.cubics import Verbs
from vivant.paint.svg.notation import PathForm
from vivant.paint.vector.rounding import step_within

# Whole numbers of a small unit are shorter than decimals. These have short reciprocals too.
_UNITS = (1, 2, 2.5, 4, 5, 8)
# A track that is shorter than this is not tried in pieces.
_WORTH_SPLITTING = 2000


def play_outline(tag: Tag, timing: Timing, runs: Sequence[Morph]) -> None:
    first, markup = timing.in_turn([(it.points, _path_data(*it)) for it in runs], "d")
    tag.attributes += "" if markup else f' d="{first}"'
    tag.content += markup


def play_region(
    tag: Tag, timing: Timing, paths: Sequence[Path], scale: float, space: UserSpace, may_split: bool
) -> tuple[Flags, float]:
    """The same for paths with no stroke, of which only what they enclose shows. Returns where it
    jumps, and the unit that the tag must be scaled by. If it `may_split`, it may become a group.
    """
    unit = min(step_within(timing.span.tolerance / scale, _UNITS), 1)

    def play(tag: Tag, timing: Timing, paths: Sequence[Path]) -> tuple[Flags, Flags]:
        own = morphs(timing.span, paths, scale)
        runs, leaps = retraced(timing.span, paths, own, scale, space)
        play_outline(tag, timing, [it._replace(points=it.points.in_units(unit)) for it in runs])
        return own[1], leaps

    own_leaps, leaps = play(tag, timing, paths)
    if may_split and len(tag.content) > _WORTH_SPLITTING:
        markup = ""
        for presence, own in pieces(timing.span, paths, own_leaps):
            play(piece := Tag("path"), timing.during(presence)[0], own)
            # A path has no outline before or after its track, so that alone hides it.
            is_hidden = presence.is_one_stretch and piece.is_animated
            markup += piece.placed(placing_of(timing, None, None if is_hidden else presence))
        if 0 < len(markup) < len(tag.content):
            tag.name, tag.content = "g", markup
    return leaps, unit


def _path_data(verbs: Verbs, points: Channel) -> Spelling:
    form = PathForm(verbs, points.values.reshape(len(points.values), -1, 2), points.step / 10)
    return lambda rows: [form.data(row.reshape(-1, 2)) or "M0 0" for row in rows]
