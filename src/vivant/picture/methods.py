"""What every picture can do: the methods that the nodes inherit."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Self

from vivant.errors import unknown
from vivant.geometry.angle import Turn
from vivant.geometry.arrays import PointLike, as_number, as_point
from vivant.geometry.box import Bounds
from vivant.geometry.path import Path
from vivant.geometry.paths.warp import Warp
from vivant.geometry.transform import IDENTITY, ORIGIN, Transform

# `nodes` is still loading when it imports this, so its names are read only when a method runs.
from vivant.picture import display, nodes
from vivant.picture.color import Color, ColorLike, as_color
from vivant.picture.effects import (
    BLEND_MODES,
    Blend,
    BlendMode,
    Blur,
    Clip,
    Glow,
    Isolate,
    Mask,
    Opacity,
    Shadow,
    Tint,
)
from vivant.picture.outlines import Oval, to_path
from vivant.picture.style import Gradient, LinearGradient, RadialGradient, as_share

_BLENDS = {mode: Blend(mode) for mode in BLEND_MODES}
# Twice as fast as a named tuple's own constructor.
_new = tuple.__new__


class Node:
    """What every picture can do. Each method gives a new picture."""

    __slots__ = ()

    def __iter__(self) -> Iterator[Self]:
        """A picture is also a sequence of one, so it serves wherever `Pictures` do."""
        yield self

    @property
    def bounds(self: Any) -> Bounds:
        """The box round its geometry, without the width of strokes and without effects."""
        from vivant.picture.operations.silhouettes import bounds_of

        return bounds_of(self)

    @property
    def fills(self: Any) -> tuple[nodes.Shape, ...]:
        """The same picture as paths in flat colours, with no strokes, transforms or effects."""
        from vivant.picture.operations.fills import fills_of

        return fills_of(self)

    def transformed(self: Any, transform: Transform) -> nodes.Group:
        if type(self) is nodes.Group:
            outer = transform @ self.transform
            return nodes.Group(self.children, outer, self.effects, self.name, self._totals)
        if type(self) is nodes.Shape and type(self.outline) is not Path:
            return nodes.Group((self,), transform, (), None, nodes.ONE_SHAPE)
        return nodes.Group(nodes.as_children(self), transform)

    def move(self, dx: float, dy: float) -> nodes.Group:
        if type(self) is not nodes.Group:
            return self.transformed(Transform.move(dx, dy))
        a, b, c, d, e, f = self.transform
        moved = _new(Transform, (a, b, c, d, e + as_number("dx", dx), f + as_number("dy", dy)))
        return nodes.Group(self.children, moved, self.effects, self.name, self._totals)

    def scale(self, k: float, ky: float | None = None, *, about: PointLike = (0, 0)) -> nodes.Group:
        """Scale by `k`, or by `k` across and `ky` down. A negative factor mirrors."""
        return self.transformed(Transform.scale(k, ky, about=about))

    def rotate(self, turn: Turn, about: PointLike = ORIGIN) -> nodes.Group:
        """Turn clockwise."""
        return self.transformed(Transform.rotate(turn, about))

    def warp(self: Any, fn: Warp) -> nodes.Group:
        """Bend the picture by a function that takes and gives (n, 2) points. It stays vector."""
        from vivant.picture.operations.warping import warp_picture

        bent = warp_picture(self, fn)
        return bent if type(bent) is nodes.Group else nodes.group(bent)

    def fade(self: Any, alpha: float) -> nodes.Group | nodes.Shape:
        """Make the picture translucent as one: its parts do not show through each other."""
        if not (type(alpha) is float and 0.0 <= alpha <= 1.0):
            alpha = as_share("alpha", alpha)
        # Particles come in thousands, and one plain fill needs no group.
        if type(self) is nodes.Shape and self.stroke is None and type(self.fill) is Color:
            r, g, b, a = self.fill
            return nodes.Shape(self.outline, _new(Color, (r, g, b, a * alpha)), None)
        faded = (Opacity(alpha),)
        if type(self) is nodes.Group and not self.effects:
            return nodes.Group(self.children, self.transform, faded, self.name, self._totals)
        return nodes.with_effect(self, faded[0])

    def clip(self, outline: Path | nodes.Pictures) -> nodes.Group:
        """Keep what lies inside a path, or inside the outlines of shapes or text."""
        if type(outline) is nodes.Shape:
            edge = outline.outline
            return nodes.with_effect(self, Clip(edge if type(edge) is Oval else to_path(edge)))
        from vivant.picture.operations.silhouettes import clip_to

        return nodes.with_effect(self, clip_to(outline))

    def mask(self, picture: nodes.Pictures | Gradient) -> nodes.Group:
        """Keep this picture as far as another, or a gradient, is opaque."""
        if isinstance(picture, LinearGradient | RadialGradient):
            picture = nodes.Shape(nodes.EVERYWHERE, picture, None)
        return nodes.with_effect(self, Mask(nodes.group(picture)))

    def blur(self, sigma: float) -> nodes.Group:
        """Gaussian blur, with this standard deviation in the picture's own units."""
        return nodes.with_effect(self, Blur(_as_sigma(sigma)))

    def shadow(self, offset: PointLike, sigma: float, color: ColorLike = "#0008") -> nodes.Group:
        """The picture over its own silhouette, moved by `offset`, blurred and in `color`."""
        cast = Shadow(as_point("offset", offset), _as_sigma(sigma), as_color(color))
        return nodes.with_effect(self, cast)

    def glow(self, sigma: float, color: ColorLike | None = None) -> nodes.Group:
        """The picture over a blurred copy that adds light: in its own colours, or in `color`."""
        light = None if color is None else as_color(color)
        return nodes.with_effect(self, Glow(_as_sigma(sigma), light))

    def tint(self, color: ColorLike) -> nodes.Group:
        """Multiply every colour by this one."""
        return nodes.with_effect(self, Tint(as_color(color)))

    def shade(
        self, fn: Callable[..., Any], at: PointLike | None = None, size: PointLike | None = None
    ) -> nodes.Field:
        """A field whose `fn(x, y, under)` can ask `under(x, y)` for this picture's colour.

        It covers the rectangle given. With none, it covers the picture's bounds, or else, if `fn`
        is clear wherever `under` is, all that `fn` moves the picture to.
        """
        from vivant.picture.fields.recording import shade

        return shade(nodes.group(self), fn, at, size)

    def isolate(self) -> nodes.Group:
        """Let its parts blend with each other only, and not with what lies beneath."""
        return nodes.with_effect(self, Isolate())

    def blend(self, mode: BlendMode) -> nodes.Group:
        """Combine with what lies beneath by this mode: "add", or any of those of CSS."""
        if mode not in BLEND_MODES:
            raise unknown("blend mode", mode, BLEND_MODES)
        return nodes.with_effect(self, _BLENDS[mode])

    def key(self: Any, name: str | int) -> nodes.Group:
        """Name the picture, so that it is followed from frame to frame wherever it is listed."""
        if type(self) is not nodes.Group:
            return nodes.Group(nodes.as_children(self), IDENTITY, (), str(name))
        return nodes.Group(self.children, self.transform, self.effects, str(name), self._totals)

    def _repr_mimebundle_(self, **_: object) -> Any:
        return display.mimebundle(self)


def _as_sigma(value: float) -> float:
    return max(as_number("sigma", value), 0.0)
