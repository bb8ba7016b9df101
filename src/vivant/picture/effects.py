"""What a group does to its children once they are painted. Lengths are in the children's units.

Painters know blur, the two recolourings, clip, mask, opacity and blending. Any other effect is
made of those: it gives its `copies`, and `paint/plan/lowering.py` does the rest.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, TypeAlias, get_args

from vivant.geometry.arrays import Point
from vivant.geometry.extent import Extent, intersection, mapped, padded, union
from vivant.geometry.immutable import immutable
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.picture.color import Color
from vivant.picture.outlines import Oval, to_path

if TYPE_CHECKING:
    from vivant.picture.nodes import Picture

# As in CSS, where "add" is called plus-lighter. Kernels and shaders number them in this order.
BlendMode: TypeAlias = Literal[
    "normal", "add", "multiply", "screen", "overlay", "darken", "lighten", "difference",
    "color-dodge", "color-burn", "hard-light", "soft-light", "exclusion",
    "hue", "saturation", "color", "luminosity",
]  # fmt: skip
BLEND_MODES: tuple[BlendMode, ...] = get_args(BlendMode)
# Past this many deviations a Gaussian is under half a level.
BLUR_REACH = 3

# A copy of the picture that an effect is given: how it is moved, and its own effects.
Copy: TypeAlias = tuple[Transform, tuple["Effect", ...]]
_ORIGINAL: Copy = IDENTITY, ()


class Effect:
    __slots__ = ()

    @property
    def pictures(self) -> tuple[Picture, ...]:
        """The pictures that it holds."""
        return ()

    @property
    def copies(self) -> tuple[Copy, ...]:
        """What stands for it, from back to front. An effect that painters know has none."""
        return ()

    def blends(self, before: bool) -> bool:
        """Whether the result blends with what lies beneath, given whether it did before."""
        return before

    def reach(self, ink: Extent, transform: Transform) -> Extent:
        """A box round the result, from one round what it is given. Both are under `transform`."""
        return ink


@immutable
class Opacity(Effect):
    """Mixes what lay beneath with the result of painting on it."""

    alpha: float


@immutable
class Clip(Effect):
    """As `Opacity`, by how much of each pixel the outline covers."""

    outline: Path | Oval  # An oval costs far less to make than its path.

    @property
    def path(self) -> Path:
        return to_path(self.outline)

    def reach(self, ink: Extent, transform: Transform) -> Extent:
        return intersection(ink, mapped(self.path.bounds, transform))


@immutable
class Mask(Effect):
    """As `Opacity`, by the alpha of another picture at each pixel."""

    picture: Picture

    @property
    def pictures(self) -> tuple[Picture, ...]:
        return (self.picture,)


@immutable
class Blur(Effect):
    """Gaussian, with this standard deviation."""

    sigma: float

    def blends(self, before: bool) -> bool:
        return before and self.sigma == 0.0

    def reach(self, ink: Extent, transform: Transform) -> Extent:
        return padded(ink, BLUR_REACH * self.sigma * transform.stretch)


@immutable
class Tint(Effect):
    """Multiplies every colour, and alpha, by this one. It isolates, unless its parts only add."""

    color: Color


@immutable
class Silhouette(Effect):
    """Replaces every colour with this one, and multiplies alpha by its alpha."""

    color: Color

    def blends(self, before: bool) -> bool:
        return False


@immutable
class Isolate(Effect):
    """The children start on a clear layer, and so blend with each other only."""

    def blends(self, before: bool) -> bool:
        return False


@immutable
class Blend(Effect):
    """Isolates, and combines the layer with what lies beneath by a mode other than "normal"."""

    mode: BlendMode

    def blends(self, before: bool) -> bool:
        return True


@immutable
class Shadow(Effect):
    """The picture over its own silhouette, moved and blurred."""

    offset: Point
    sigma: float
    color: Color

    @property
    def copies(self) -> tuple[Copy, ...]:
        return (Transform.move(*self.offset), (Blur(self.sigma), Silhouette(self.color))), _ORIGINAL

    def reach(self, ink: Extent, transform: Transform) -> Extent:
        (x, y), (a, b, c, d, _, _) = self.offset, transform
        cast = mapped(ink, Transform(1.0, 0.0, 0.0, 1.0, a * x + c * y, b * x + d * y))
        return union(ink, Blur(self.sigma).reach(cast, transform))


@immutable
class Glow(Effect):
    """The picture over a blurred copy that adds light: in its own colours, or in this one."""

    sigma: float
    color: Color | None

    @property
    def copies(self) -> tuple[Copy, ...]:
        recolor = () if self.color is None else (Silhouette(self.color),)
        return (IDENTITY, (Blur(self.sigma), *recolor, Blend("add"))), _ORIGINAL

    def blends(self, before: bool) -> bool:
        return True

    def reach(self, ink: Extent, transform: Transform) -> Extent:
        return Blur(self.sigma).reach(ink, transform)
