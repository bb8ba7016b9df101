"""Elements in the making: their attributes, transforms and outlines, and their grouping."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vivant.export.animated_svg.timing import Spelling, Timing, numbers_in
from vivant.export.tracks.channels import Channel, Flags, Presence
from vivant.export.tracks.transforms import Placement
from vivant.geometry.arrays import Floats
from vivant.paint.svg.elements import DEFAULTS
from vivant.paint.svg.notation import hex_color, spell, tagged, tint_matrix

_BUNDLE = 24
SHARE = numbers_in("%", 0, 1)
# A track lasts for as long as its element shows, so these need no attribute beneath it. Others do:
# WebKit, for one, moves a gradient's end only if that is an attribute too.
_INKS = {"fill", "stroke", "fill-opacity", "stroke-opacity"}
_SUM = ' additive="sum"'


class Placing(NamedTuple):
    """The markup that moves and hides a thing."""

    attributes: str = ""
    tracks: str = ""
    inner: str = ""  # a `transform` attribute that must lie within the tracks


_IN_PLACE = Placing()


@dataclass(slots=True)
class Tag:
    name: str
    attributes: str = ""
    content: str = ""
    style: str = ""  # It may blend, and in Firefox nothing blends through a group that moves.

    @property
    def is_animated(self) -> bool:
        """Whether any attribute has a track. They come first in the content."""
        return self.content.startswith("<animate")

    def play(self, timing: Timing, attribute: str, channel: Channel, spelling: Spelling) -> None:
        first, markup = timing.animate(channel, spelling, attribute)
        is_default = DEFAULTS.get(attribute) == first and self.name != "radialGradient"
        if not (is_default or (markup and attribute in _INKS)):
            self.attributes += f' {attribute}="{first}"'
        self.content += markup

    def placed(self, placing: Placing = _IN_PLACE) -> str:
        """The finished markup."""
        outer = placing.attributes + self.style
        if not placing.inner:
            return tagged(self.name, outer + self.attributes, placing.tracks + self.content)
        inside = tagged(self.name, placing.inner + self.attributes, self.content)
        return tagged("g", outer, placing.tracks + inside)


def placing_of(
    timing: Timing, placement: Placement | None, presence: Presence | None = None
) -> Placing:
    """With a `presence`, the thing is hidden for the rest of `timing`."""
    own, hidden, shows = timing.during(presence) if presence else (timing, "", "")
    if placement is None:
        return Placing(hidden, shows)
    outer, inner, travel, animations = _transforms(own, placement)
    if hidden and animations and not outer:
        # Its tracks take the place of this while they play, and that is just while it shows.
        outer, hidden, shows = "scale(0)", "", ""
    outer, inner = (f' transform="{it}"' * bool(it) for it in (outer, inner))
    return Placing(outer + hidden, travel + animations + shows, inner)


def colors(levels: Floats) -> list[str]:
    return [hex_color(*each) for each in np.rint(levels).clip(0, 255).tolist()]


def tints(levels: Floats) -> list[str]:
    return [tint_matrix(each) for each in np.rint(levels).clip(0, 255).tolist()]


def bundled(timing: Timing, things: list[tuple[str, Flags]]) -> str:
    """Siblings, each with the frames that it shows in. Where most are hidden at any time, they
    go in groups that hide as one, since a browser looks at every sibling of one that changes.
    """
    if len(things) <= 2 * _BUNDLE or 2 * sum(shows.mean() for _, shows in things) > len(things):
        return "".join(markup for markup, _ in things)
    bundles = []
    for start in range(0, len(things), _BUNDLE):
        markups, flags = zip(*things[start : start + _BUNDLE], strict=True)
        is_present = np.any(flags, axis=0)
        if presence := timing.span.presence(is_present):
            _, hidden, shows = timing.during(presence)
            bundles.append((tagged("g", hidden, shows + "".join(markups)), is_present))
    return bundled(timing, bundles)


def _transforms(timing: Timing, placement: Placement) -> tuple[str, str, str, str]:
    """What holds still before and after the tracks, as `transform` lists, then the track of its
    place, and the other tracks.
    """
    parts = [("rotate", placement.angle)]
    if placement.skew is not None:
        parts.append(("skewX", placement.skew))
    # An even scale may as well come first, where it needs no element of its own if it holds.
    goes_first = placement.scale.values.shape[1] == 1 and placement.scale.held() is not None
    parts.insert(0 if goes_first else len(parts), ("scale", placement.scale))
    place, travel = timing.animate(placement.at, numbers_in("% %"), "motion")
    outer = f"translate({place})" * (not travel and place != "0 0")
    animations, inner, held = "", "", ""
    for kind, channel in parts:
        extra = f' type="{kind}"' + _SUM * bool(outer or animations)
        spelling = numbers_in(" ".join("%" * channel.values.shape[1]))
        text, markup = timing.animate(channel, spelling, "transform", extra)
        if markup:
            animations, inner, held = animations + held + markup, "", ""
        elif set(text.split()) == {"1" if kind == "scale" else "0"}:
            continue
        elif animations:
            inner += f"{kind}({text})"
            held += (
                f'<animateTransform attributeName="transform"{extra} values="{text};{text}"'
                ' dur="1" fill="freeze"/>'
            )
        else:
            outer += f"{kind}({text})"
    if placement.pivot.any():
        inner += spell("translate(% %)", -placement.pivot)
    return (outer, inner, travel, animations) if animations else (outer + inner, "", travel, "")
