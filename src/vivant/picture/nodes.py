"""The closed set of picture nodes. Whatever two painters could disagree on is settled here.

Nodes compare and hash by content, and their arrays are read-only copies. Users make them with
the functions in the modules beside this one, which do the checking.
"""

from __future__ import annotations

import importlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, Literal, Self, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from vivant import limits
from vivant.errors import VivantError, unknown
from vivant.geometry.angle import Turn
from vivant.geometry.arrays import ComparedByContent, Floats, Point, PointLike, as_number, as_point
from vivant.geometry.box import Box
from vivant.geometry.immutable import immutable
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.picture.assets import Bitmap, FontFile, ImageFile
from vivant.picture.collector import uncollected
from vivant.picture.outlines import Outline, to_path
from vivant.picture.style import Fill, Stroke

# As in CSS, where "add" is called plus-lighter.
Blend: TypeAlias = Literal[
    "normal", "add", "multiply", "screen", "overlay", "darken", "lighten", "difference"
]
Align: TypeAlias = Literal["left", "center", "right"]
_BLENDS = get_args(Blend)
_set = object.__setattr__


class Node:
    """What every picture can do. Each method gives a new picture."""

    __slots__ = ()

    def __iter__(self) -> Iterator[Self]:
        """A picture is also a run of one, so it serves wherever `Pictures` do."""
        yield self

    def transformed(self, transform: Transform) -> Group:
        return self._changed(transform)

    def move(self, dx: float, dy: float) -> Group:
        return self._changed(Transform.move(dx, dy))

    def scale(self, k: float, ky: float | None = None, *, about: PointLike = (0, 0)) -> Group:
        """Scale by `k`, or by `k` across and `ky` down. A negative factor mirrors."""
        return self._changed(Transform.scale(k, ky, about=about))

    def rotate(self, turn: Turn, about: PointLike = (0, 0)) -> Group:
        """Turn clockwise."""
        return self._changed(Transform.rotate(turn, about))

    def fade(self, alpha: float) -> Group:
        """Make the whole picture translucent, as one sheet: its parts do not show through."""
        return self._changed(IDENTITY, _as_share("alpha", alpha))

    def clip(self, outline: Path | Shape) -> Group:
        """Keep what lies inside a path, or inside a shape's outline."""
        if not isinstance(outline, Path | Shape):
            raise VivantError(f"`clip` takes a Path or a shape, not {type(outline).__name__}.")
        return self._wrapped(outline if isinstance(outline, Path) else outline.path, 0.0)

    def blur(self, sigma: float) -> Group:
        """Gaussian blur, with this standard deviation in the picture's own units."""
        return self._wrapped(None, max(as_number("sigma", sigma), 0.0))

    def blend(self, mode: Blend) -> Group:
        """Combine with what lies beneath by this mode."""
        if mode not in _BLENDS:
            raise unknown("blend mode", mode, _BLENDS)
        return self._changed(IDENTITY, 1.0, mode)

    def key(self, name: str | int) -> Group:
        """Name the picture, so that it is followed from frame to frame wherever it is listed."""
        return self._changed(IDENTITY, 1.0, None, str(name))

    def _changed(
        self: Any,
        transform: Transform,
        opacity: float = 1.0,
        mode: Blend | None = None,
        name: str | None = None,
    ) -> Group:
        """A group takes the change itself, and any other picture gets a group."""
        if type(self) is Echo:
            raise VivantError("An echo takes its own offset and alpha. Change its group instead.")
        if type(self) is not Group:
            return Group((self,), transform, opacity, None, mode or "normal", 0.0, name)
        transform = self.transform if transform is IDENTITY else transform @ self.transform
        opacity, mode = opacity * self.opacity, mode or self.mode
        name = self.name if name is None else name
        return Group(self.children, transform, opacity, self.mask, mode, self.sigma, name)

    def _wrapped(self, mask: Path | None, sigma: float) -> Group:
        """A group whose units are this picture's. Blend mode and key move out to where they act."""
        own = self._changed(IDENTITY)
        inside = own.children
        if own.transform is not IDENTITY or own.opacity < 1 or own.mask or own.sigma:
            inside = (Group(inside, own.transform, own.opacity, own.mask, sigma=own.sigma),)
        return Group(inside, IDENTITY, 1.0, mask, own.mode, sigma, own.name)

    def _repr_mimebundle_(self, **_: object) -> Any:
        # By name, since pictures must not depend on what shows them.
        return importlib.import_module("vivant.hosts.notebook").show_picture(self)


@immutable
class Shape(Node):
    """An outline, filled and then stroked."""

    outline: Outline
    fill: Fill | None
    stroke: Stroke | None

    @property
    def path(self) -> Path:
        return to_path(self.outline)


@immutable
class Text(Node):
    """Shaped text. `at` is on the first baseline, and lines lie `LINE_HEIGHT` sizes apart.

    `size` is the em. `font` is a file, an installed family's name, or None for the default font.
    """

    string: str
    at: Point
    size: float
    fill: Fill
    font: FontFile | str | None
    align: Align


LINE_HEIGHT = 1.25


@immutable
class Drawing:
    """A picture used as an image: what lies in its box, rasterised once at the size needed."""

    picture: Picture
    size: Box


# All are sampled bilinearly with premultiplied alpha and clamped edges, and averaged when shrunk.
Source: TypeAlias = Bitmap | ImageFile | Drawing


@immutable
class Image(Node):
    """A source stretched over the rectangle of `size` whose top left is `at`."""

    source: Source
    at: Point
    size: Box


@dataclass(frozen=True, slots=True, eq=False)
class Mesh(ComparedByContent, Node):
    """Textured triangles, painted in order. Those that share an edge show no seam.

    `uv` runs from (0, 0) at the source's top left to (1, 1). With `repeat`, u wraps round.
    """

    source: Source
    vertices: Floats  # (n, 2)
    uv: Floats  # (n, 2)
    triangles: NDArray[np.int32]  # (m, 3)
    repeat: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Crowd(ComparedByContent, Node):
    """Copies of a few poses, painted in order, each blended on its own.

    A member is scaled, then turned, then moved. Poses are all paths or all sources. A source is
    centred on the origin at its own size, and `color` multiplies it. With `stroke`, the paths are
    stroked in their own units and not filled; the colour is still the member's.
    """

    poses: tuple[Path, ...] | tuple[Source, ...]
    at: Floats  # (n, 2)
    angle: Floats  # (n,) radians clockwise, unwrapped
    scale_by: NDArray[np.float32]  # (n, 2)
    pose: NDArray[np.int32]  # (n,)
    color: NDArray[np.float32]  # (n, 4) straight RGBA
    keys: NDArray[np.int64] | None = None  # (n,) identities across frames
    stroke: Stroke | None = None


@immutable
class Echo(Node):
    """Paints again all that its group holds so far, shifted and sampled bilinearly, on top."""

    offset: Point
    alpha: float


@immutable
class Group(Node):
    """Children in order. The result is blurred, clipped, faded and blended, in that order.

    `mask` (the clip) and `sigma` (the blur) are in the children's units, inside `transform`.
    """

    children: tuple[Picture, ...]
    transform: Transform = IDENTITY
    opacity: float = 1.0
    mask: Path | None = None
    mode: Blend = "normal"
    sigma: float = 0.0
    name: str | None = None
    depth: int = field(init=False, compare=False, repr=False)
    has_echo: bool = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        depth, has_echo = 1, False
        for child in self.children:
            if type(child) is Group and child.depth >= depth:
                limits.GROUP_DEPTH.check(depth := child.depth + 1)
            elif type(child) is Echo:
                has_echo = True
        _set(self, "depth", depth)
        _set(self, "has_echo", has_echo)

    @property
    def isolated(self) -> bool:
        """Whether the children start on a clear sheet, and so blend with each other only."""
        has_effect = self.opacity < 1.0 or self.sigma > 0.0 or self.mode != "normal"
        return has_effect or self.has_echo or self.mask is not None


Picture: TypeAlias = Shape | Text | Image | Mesh | Crowd | Echo | Group
# A picture, or any nest of lists and generators of them. None stands for nothing.
Pictures: TypeAlias = Iterable["Pictures | None"]
_KINDS = frozenset(get_args(Picture))


@uncollected
def flatten(pictures: object) -> tuple[Picture, ...]:
    """The pictures in any nest of lists and generators, in order."""
    if pictures is None:
        return ()
    if not isinstance(pictures, Iterable) or isinstance(pictures, str | np.ndarray):
        hint = " Draw it with v.shape(path)." if isinstance(pictures, Path) else ""
        raise VivantError(f"Expected a picture, but got {type(pictures).__name__}.{hint}")
    items: tuple[Any, ...] = tuple(islice(pictures, limits.GROUP_CHILDREN.most + 1))
    limits.GROUP_CHILDREN.check(len(items))
    if _KINDS.issuperset(map(type, items)):
        return items
    runs = [(item,) if type(item) in _KINDS else flatten(item) for item in items]
    return tuple(chain.from_iterable(runs))


def group(*pictures: Pictures | None) -> Group:
    """Several pictures as one, from back to front."""
    limits.GROUP_CHILDREN.check(len(pictures))
    given: tuple[Any, ...] = pictures
    return Group(given if _KINDS.issuperset(map(type, given)) else flatten(given))


def echo(offset: PointLike, alpha: float) -> Echo:
    """Paint the earlier pictures of this group again, shifted by `offset` and faded to `alpha`."""
    return Echo(as_point("offset", offset), _as_share("alpha", alpha))


def _as_share(name: str, value: float) -> float:
    share = as_number(name, value)
    return 0.0 if share < 0.0 else 1.0 if share > 1.0 else share
