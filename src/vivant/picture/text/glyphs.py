"""What shaping takes and gives. Lengths are in ems, with y down."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol, TypeAlias

if TYPE_CHECKING:
    from vivant.geometry.path import Path
    from vivant.picture.assets import FontFile
    from vivant.picture.nodes import Picture

Align: TypeAlias = Literal["left", "center", "right"]
# A file, an installed family's name, or None for the default font.
FontName: TypeAlias = "FontFile | BrowserFont | str | None"
# Values by OpenType's tags, in the order of the tags. "wght" also chooses among a family's faces.
Axes: TypeAlias = tuple[tuple[str, float], ...]


class BrowserFont(NamedTuple):
    """For characters that a page has no outlines of. The browser draws them in their one glyph."""

    family: str


class Glyph(NamedTuple):
    """Its origin is at (`x`, `y`) from the start of its line."""

    outline: Path
    # What a colour glyph draws in place of its outline. A shape with no fill takes the text's.
    colors: Picture | None
    cluster: int  # the index of the first character that it stands for
    x: float
    y: float
    advance: float


class Lettering(NamedTuple):
    """A text, whatever its place, size and paint: all that its layout depends on."""

    string: str
    font: FontName
    axes: Axes
    align: Align
    tracking: float
    wrap: float | None
    glyphs: tuple[Glyph, ...] | None


class Shaper(Protocol):
    """Fonts: through HarfBuzz on the user's machine, and from baked tables on a page."""

    def shape(self, line: str, font: FontName, axes: Axes, ligatures: bool) -> Sequence[Glyph]:
        """The glyphs from left to right. `ligatures` are those that a script can do without."""
        ...

    def check(self, font: FontName, axes: Axes) -> None:
        """Raises if there is no such font, or if it lacks one of the axes."""
        ...


def nearest_weight(weights: Sequence[float], wanted: float) -> float:
    """Of two that are as near, the lighter."""
    return min([(abs(weight - wanted), weight) for weight in weights])[1]
