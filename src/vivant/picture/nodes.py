"""The closed set of picture nodes. Whatever two painters could disagree on is settled here.

Nodes compare and hash by content, and their arrays are read-only copies. Users make them with
the functions in `constructors`, which do the checking, and change them with `methods`.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import InitVar, dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vivant import limits
from vivant.errors import VivantError
from vivant.geometry.arrays import ComparedByContent, Floats, Point, PointLike, as_point
from vivant.geometry.box import Box
from vivant.geometry.immutable import immutable
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.picture.assets import Bitmap, ImageFile, SvgImage
from vivant.picture.effects import Blend, Clip, Effect, Opacity, Tint
from vivant.picture.media import media
from vivant.picture.methods import Node as Node
from vivant.picture.operations.nesting import flatten_nest
from vivant.picture.outlines import Outline, Rect, to_path
from vivant.picture.style import Fill, Pattern, Stroke, as_share
from vivant.picture.text.glyphs import Align, Axes, FontName, Glyph, Lettering

if TYPE_CHECKING:
    from vivant.picture.fields.program import Program

# What a gradient fills when it serves as a mask.
EVERYWHERE = Rect(-1e6, -1e6, 2e6, 2e6)
_new, _set = tuple.__new__, object.__setattr__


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
    """Shaped text, filled and then stroked. `at` is on the first baseline, and `size` is the em."""

    string: str
    at: Point
    size: float
    fill: Fill | None
    font: FontName
    align: Align
    stroke: Stroke | None = None
    tracking: float = 0.0
    wrap: float | None = None
    axes: Axes = ()
    # Of one of a text's `letters`, which must keep the form that it had among its neighbours.
    glyphs: tuple[Glyph, ...] | None = field(default=None, repr=False)

    @property
    def lettering(self) -> Lettering:
        em = self.size or 1.0
        wrap = None if self.wrap is None else self.wrap / em
        parts = self.string, self.font, self.axes, self.align, self.tracking / em, wrap, self.glyphs
        return _new(Lettering, parts)

    @property
    def path(self) -> Path:
        """The outlines of all its glyphs, in their places."""
        return media().typesetter.whole_path(self)

    @property
    def letters(self) -> tuple[Text, ...]:
        """One text for each cluster that has ink, in its place and in reading order."""
        return media().typesetter.letters_of(self)

    def as_crowd(
        self,
        *,
        move: ArrayLike = (0, 0),
        angle: ArrayLike = 0,
        scale: ArrayLike = 1,
        color: ArrayLike | None = None,
    ) -> Crowd:
        """Its letters, each scaled and turned about its centre and then moved, as in `crowd`."""
        from vivant.picture.text.letter_crowd import letter_crowd

        return letter_crowd(media().typesetter, self, move, angle, scale, color)

    def along(self, path: Path, u: float | None = None) -> Group:
        """Its letters with a path as their baseline, and `at` moved to the share `u` of it.

        Without `u`, that is the path's start, middle or end, as the text is aligned.
        """
        return media().typesetter.on_path(self, path, u)


@immutable
class Drawing:
    """A picture used as an image: what lies in its box, rasterised once at the size needed."""

    picture: Picture
    size: Box
    # For a browser that has the pixels itself: its `pack(packer)` says where. `picture` stands in.
    external: Any = field(default=None, repr=False)
    depth: int = field(init=False, compare=False, repr=False)
    # With each drawing inside it counted in full, as comparing or hashing it must.
    node_count: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        from vivant.picture.operations.walk import sources_of, walk

        root = Group((self.picture,))
        count = root.node_count
        if root.holds_drawings:
            for node in walk(root, drawings=False):
                count += sum(it.node_count for it in sources_of(node) if isinstance(it, Drawing))
        limits.PICTURE_NODES.check(count, _REPEATS)
        _set(self, "depth", root.depth)
        _set(self, "node_count", count)


# All are sampled bilinearly with premultiplied alpha and clamped edges, and averaged when shrunk.
Source: TypeAlias = Bitmap | ImageFile | SvgImage | Drawing


@immutable
class Image(Node):
    """A source stretched over the rectangle of `size` whose top left is `at`.

    Unless it is `smooth`, the pixels of an enlarged source are squares.
    """

    source: Source
    at: Point
    size: Box
    smooth: bool = True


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
    segments: int = 0  # above 0, the members are straight segments, and this many make a line


@immutable
class Field(Node, Pattern):
    """The colours that a program gives over a rectangle, and for `margin` round it."""

    program: Program
    inputs: bytes = field(repr=False)  # float32, as are the arrays
    arrays: tuple[bytes, ...] = field(repr=False)
    at: Point
    size: Box
    origin: Point  # of the program's x and y
    margin: float = 0.0
    # The picture that it shades, in the field's own units. The drawing's box means nothing.
    under: Drawing | None = None
    # How far from each point `under` is read, at most. With a margin, it paints only that near.
    shift: float = 0.0


@immutable
class Echo(Node):
    """Paints again all that its group holds so far, shifted and sampled bilinearly, on top."""

    offset: Point
    alpha: float


# The values of a group's properties. One field is far quicker to set than many.
_Totals: TypeAlias = tuple[int, int, int, bool, bool, int]


@immutable
class Group(Node):
    """Children in order, then each effect in order, all inside `transform`."""

    children: tuple[Picture, ...]
    transform: Transform = IDENTITY
    effects: tuple[Effect, ...] = ()
    name: str | None = None
    # Those of a group with the same children and effects, which need not be counted again.
    totals: InitVar[_Totals | None] = None
    _totals: _Totals = field(init=False, compare=False, repr=False)

    def __post_init__(self, totals: _Totals | None) -> None:
        if totals is not None:
            _set(self, "_totals", totals)
            return
        children, depth, points = self.children, 0, 0
        nodes = len(children)
        blends, has_echo, holds = False, False, 0
        for child in children:
            if type(child) is Shape:
                if type(child.outline) is Path:
                    points += len(child.outline.points)
            elif type(child) is Group:
                levels, its_nodes, its_points, its_blend, _, its_holds = child._totals
                depth = levels if levels > depth else depth
                nodes, points = nodes + its_nodes, points + its_points
                if its_blend or its_holds:
                    blends, holds = blends or its_blend, holds | its_holds
            elif type(child) is Text:
                points += _POINTS_PER_LETTER * len(child.string)
            elif type(child) is Echo:
                has_echo, holds = True, holds | _AN_ECHO
            else:
                levels, its_points = _depth_and_points(child)
                points += its_points
                if levels:
                    depth, holds = max(depth, levels), holds | _A_DRAWING
        blends, levels = blends and not has_echo, 0
        for effect in self.effects:
            # These two come in thousands, and add no level.
            if type(effect) is Blend:
                blends = True
            elif type(effect) is Tint or type(effect) is Clip:  # As below, but sooner.
                levels, nodes = levels + 1, nodes + 1
            elif type(effect) is not Opacity:
                blends = effect.blends(blends)
                copies = len(effect.copies) or 1
                levels, nodes, points = levels + copies, copies * (nodes + 1), copies * points
                if effect.pictures:
                    held = Group(effect.pictures)
                    depth, holds = max(depth, held.depth), holds | held._totals[5]
                    nodes, points = nodes + held.node_count, points + held._totals[2]
        depth += levels or 1
        if depth > _MOST_DEPTH or nodes > _MOST_NODES or points > _MOST_POINTS:
            limits.GROUP_DEPTH.check(depth)
            limits.PICTURE_NODES.check(nodes, _REPEATS)
            limits.PICTURE_POINTS.check(points, _REPEATS)
        _set(self, "_totals", (depth, nodes, points, blends, has_echo, holds))

    @property
    def depth(self) -> int:
        """Levels of groups, effects and drawings, which is how far a painter recurses."""
        return self._totals[0]

    @property
    def node_count(self) -> int:
        """The pictures that are painted for it, with each repeat counted."""
        return self._totals[1]

    @property
    def blends(self) -> bool:
        """Whether any of it blends with what lies beneath, and does not just cover it."""
        return self._totals[3]

    @property
    def has_echo(self) -> bool:
        """Whether one of its own children is an echo, which isolates it."""
        return self._totals[4]

    @property
    def holds_echoes(self) -> bool:
        """Whether there is an echo at any depth."""
        return self._totals[5] & _AN_ECHO > 0

    @property
    def holds_drawings(self) -> bool:
        return self._totals[5] & _A_DRAWING > 0

    def with_children(self, children: tuple[Picture, ...]) -> Group:
        return Group(children, self.transform, self.effects, self.name)


_MOST_DEPTH, _MOST_NODES = limits.GROUP_DEPTH.most, limits.PICTURE_NODES.most
_MOST_POINTS = limits.PICTURE_POINTS.most
_AN_ECHO, _A_DRAWING = 1, 2
_REPEATS = " Each repeat of a part counts. Draw many copies as one v.crowd."
# A letter's outline has about this many points.
_POINTS_PER_LETTER = 32
# The totals of a group of one oval, rectangle or line.
ONE_SHAPE = 1, 1, 0, False, False, 0


def _depth_and_points(leaf: Any) -> tuple[int, int]:
    if type(leaf) is Crowd:
        if type(leaf.poses[0]) is Path:
            return 0, len(leaf.at)
        return max(it.depth if type(it) is Drawing else 0 for it in leaf.poses), len(leaf.at)
    source = leaf.under if type(leaf) is Field else leaf.source
    depth = source.depth if type(source) is Drawing else 0
    return depth, len(leaf.triangles) if type(leaf) is Mesh else 0


Picture: TypeAlias = Shape | Text | Image | Mesh | Crowd | Field | Echo | Group
# A picture, or any nest of lists and generators of them. None stands for nothing.
Pictures: TypeAlias = Iterable["Pictures | None"]
_KINDS = frozenset(get_args(Picture))


def flatten(pictures: object) -> tuple[Picture, ...]:
    """The pictures in any nest of lists and generators, in order."""
    return flatten_nest(pictures, _KINDS)


def group(*pictures: Pictures | None) -> Group:
    """Several pictures as one, from back to front."""
    limits.GROUP_CHILDREN.check(len(pictures))
    given: tuple[Any, ...] = pictures
    for each in given:
        if type(each) not in _KINDS:
            return Group(flatten_nest(given, _KINDS))
    return Group(given)


def with_effect(picture: Any, effect: Effect) -> Group:
    """The picture with one more effect, in the units that the picture itself lies in.

    A blend mode and a key stay outermost, where they act. A new blend mode replaces the old.
    """
    added = () if type(effect) is Blend and effect.mode == "normal" else (effect,)
    if type(picture) is not Group:
        return Group(as_children(picture), IDENTITY, added)
    children, transform, own = picture.children, picture.transform, picture.effects
    if not own and transform is IDENTITY:
        return Group(children, transform, added, picture.name)
    blend: tuple[Effect, ...] = ()
    if own and type(own[-1]) is Blend:
        own, blend = own[:-1], own[-1:]
    if type(effect) is Blend:
        blend = ()
    elif type(effect) is Opacity:
        if own and type(last := own[-1]) is Opacity:
            own, added = own[:-1], (Opacity(last.alpha * effect.alpha),)
    elif transform is not IDENTITY and type(effect) is not Tint:  # A tint has no lengths.
        inner = Group(children, transform, own) if blend or picture.name is not None else picture
        children, transform, own = (inner,), IDENTITY, ()
    return Group(children, transform, own + added + blend, picture.name)


def as_children(picture: Picture) -> tuple[Picture, ...]:
    """For a group of this picture alone."""
    if type(picture) is Echo:
        raise VivantError("An echo takes its own offset and alpha. Change its group instead.")
    return (picture,) if type(picture) in _KINDS else tuple(picture)


def echo(offset: PointLike, alpha: float) -> Echo:
    """Paint the earlier pictures of this group again, shifted by `offset` and faded to `alpha`."""
    return Echo(as_point("offset", offset), as_share("alpha", alpha))
