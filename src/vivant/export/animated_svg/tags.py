"""Elements in the making: their attributes, their colours and their grouping."""

from dataclasses import dataclass

import numpy as np

from vivant.export.animated_svg.tracks import Flags, Frames, Keys, Timing, numbers_in
from vivant.export.animated_svg.transforms import SMALL_MOVE, Placement
from vivant.geometry.arrays import Floats
from vivant.paint.svg.document import tagged, tint_matrix
from vivant.paint.svg.elements import DEFAULTS
from vivant.paint.svg.notation import hex_color
from vivant.paint.vector.rounding import ROUND_STEPS, step_within

# How far a colour may stray, in levels, and an alpha or the place of a stop, as a share.
_COLOR_TOLERANCE = 1.5
_SHARE_TOLERANCE, _SHARE_STEP = 0.006, 0.01
# A change of colour or alpha up to this share of the range is tweened, however sudden.
_SMALL_CHANGE = 0.05
_BUNDLE = 24
# Widths and radii show along a whole outline, so they get this share of the tolerance.
_FINER = {"stroke-width": 0.2, "stdDeviation": 0.2, "r": 0.5, "rx": 0.5, "ry": 0.5}
_NEVER_NEGATIVE = {*_FINER, "width", "height", "stroke-dasharray"}
PLACES = {"x", "y", "cx", "cy", "x1", "y1", "x2", "y2"}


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

    def play(self, timing: Timing, attribute: str, keys: Keys) -> None:
        if DEFAULTS.get(attribute) != keys.texts[0] or self.name == "radialGradient":
            self.attributes += f' {attribute}="{keys.texts[0]}"'
        self.content += timing.animation(keys, attribute)

    def play_outline(self, timing: Timing, keys: Keys) -> None:
        """An outline that moves is too long to write a second time, as the attribute."""
        animation = timing.animation(keys, "d")
        self.attributes += "" if animation else f' d="{keys.texts[0]}"'
        self.content += animation

    def placed(self, placement: Placement | None = None) -> str:
        """The finished markup."""
        if placement is None:
            return tagged(self.name, self.style + self.attributes, self.content)
        outer, inner = (
            f' transform="{it}"' * bool(it) for it in (placement.outer, placement.inner)
        )
        outer += self.style
        if not inner:
            return tagged(self.name, outer + self.attributes, placement.animations + self.content)
        inside = tagged(self.name, inner + self.attributes, self.content)
        return tagged("g", outer, placement.animations + inside)


def bundled(timing: Timing, frames: Frames, things: list[tuple[str, Flags]]) -> str:
    """Siblings, each with the frames that it shows in. Where most are hidden at any time, they
    go in groups that hide as one, since a browser looks at every sibling of one that changes.
    """
    if len(things) <= 2 * _BUNDLE or 2 * sum(shows.mean() for _, shows in things) > len(things):
        return "".join(markup for markup, _ in things)
    bundles = []
    for start in range(0, len(things), _BUNDLE):
        markups, flags = zip(*things[start : start + _BUNDLE], strict=True)
        is_present = np.any(flags, axis=0)
        _, _, hidden, shows = timing.presence(frames, is_present)
        bundles.append((tagged("g", hidden, shows + "".join(markups)), is_present))
    return bundled(timing, frames, bundles)


def color_keys(
    timing: Timing, frames: Frames, rgb: Floats, leaps: Flags, *, as_tint: bool = False
) -> Keys:
    def spelling(rows: Floats) -> list[str]:
        levels = np.rint(rows).clip(0, 255).tolist()
        return [tint_matrix(each) if as_tint else hex_color(*each) for each in levels]

    levels = 255 * rgb
    jumps = leaps | timing.jumps(frames, levels, 255 * _SMALL_CHANGE, _COLOR_TOLERANCE)
    return timing.keys(frames, levels, jumps, _COLOR_TOLERANCE, 1.0, spelling)


def share_keys(timing: Timing, frames: Frames, shares: Floats, leaps: Flags) -> Keys:
    jumps = leaps | timing.jumps(frames, shares, _SMALL_CHANGE, _SHARE_TOLERANCE)
    spelling = numbers_in("%", 0, 1)
    return timing.keys(frames, shares, jumps, _SHARE_TOLERANCE, _SHARE_STEP, spelling)


def length_keys(
    timing: Timing, frames: Frames, name: str, values: Floats, leaps: Flags, scale: float
) -> Keys:
    """For the attribute of this name. Where it is one of `PLACES`, `leaps` has all its jumps."""
    unit = _FINER.get(name, 1) / scale
    tolerance = timing.tolerance * unit
    if name not in PLACES:
        leaps = leaps | timing.jumps(frames, values, SMALL_MOVE * unit, tolerance)
    low = 0 if name in _NEVER_NEGATIVE else -np.inf
    spelling = numbers_in(" ".join("%" * values.shape[1]), low)
    step = step_within(tolerance, ROUND_STEPS)
    return timing.keys(frames, values, leaps, tolerance, step, spelling)
