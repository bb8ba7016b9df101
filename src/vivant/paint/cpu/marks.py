"""A picture as the flat list of things to paint on one sheet."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress, count, groupby
from operator import ne
from typing import Literal, NamedTuple, TypeAlias

from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.media.fonts.glyphs import outline_text
from vivant.paint.plan.batching import batch
from vivant.paint.plan.reach import Extent, mapped
from vivant.paint.raster import Window, touched
from vivant.picture.nodes import Blend, Group, Image, Picture, Shape, Text

Run: TypeAlias = Literal["paths", "sprites"] | None

# An edge this close to a pixel's own changes no level.
_ON_THE_GRID = 1e-3
# A transform that shrinks areas further may have no inverse in 64 bits.
_FLATTEST = 1e-200
_BOX_VERBS = Path.rect(0, 0, 1, 1).verbs.tobytes()


class Mark(NamedTuple):
    """A leaf, or a group that needs a sheet of its own. Nothing is painted outside `window`.

    `transform` takes the leaf's units, or those of the group's children, to the sheet's pixels.
    Only a shape with one ink or an image has an `alpha`, and only such a shape, or a crowd
    whose members each add, has a `mode`.
    """

    node: Picture
    transform: Transform
    window: Window
    alpha: float = 1.0
    mode: Blend = "normal"
    run: Run = None


# From all six fields, in half the time of the constructor.
as_mark: Callable[[tuple[object, ...]], Mark] = partial(tuple.__new__, Mark)


def marks_of(pictures: Sequence[Picture], transform: Transform, window: Window) -> list[Mark]:
    marks: list[Mark] = []
    if _shows_anything(transform):
        for mode, alike in groupby(batch(pictures), _crowd_mode):
            for picture in alike if mode == "normal" else batch(list(alike), mode):
                if isinstance(picture, Group):
                    marks += _group_marks(picture, transform, window)
                else:
                    marks.append(as_mark((picture, transform, window, 1.0, mode, None)))
    return marks


def _crowd_mode(picture: Picture) -> Blend:
    """The members of a crowd can add light, as well as cover."""
    return "add" if isinstance(picture, Group) and picture.mode == "add" else "normal"


def _shows_anything(transform: Transform) -> bool:
    a, b, c, d, e, f = transform
    return _FLATTEST < abs(a * d - b * c) < math.inf and math.isfinite(e + f)


def _group_marks(group: Group, outer: Transform, window: Window) -> list[Mark]:
    transform = outer if group.transform is IDENTITY else outer @ group.transform
    if not group.isolated:
        return marks_of(group.children, transform, window)
    if group.opacity == 0 or not _shows_anything(transform):
        return []
    if group.mask is not None:
        extent = mapped(group.mask.bounds, transform)
        box = whole_pixels(extent, window) if _is_upright_box(group.mask, transform) else None
        if box is None:
            return [Mark(group, transform, touched(window, extent))]
        window = box
        group = Group(group.children, opacity=group.opacity, mode=group.mode, sigma=group.sigma)
    if not (group.sigma or group.has_echo):
        if group.opacity == 1 and group.mode == "normal" and _only_covers(group):
            return marks_of(group.children, transform, window)
        if alone := _lone_mark(group, transform, window):
            return [alone]
    return [Mark(group, transform, window)]


def count_unchanged(marks: list[Mark], last: list[Mark]) -> int:
    """How many marks at the back of a frame are as they were in the last."""
    return next(compress(count(), map(ne, marks, last)), min(len(marks), len(last)))


def whole_pixels(extent: Extent, window: Window) -> Window | None:
    """The part of a box within a window, if no edge of that part cuts through a pixel."""
    left, top = max(window[0], extent[0]), max(window[1], extent[1])
    right, bottom = min(window[2], extent[2]), min(window[3], extent[3])
    if not (left < right and top < bottom):
        return 0, 0, 0, 0
    box = round(left), round(top), round(right), round(bottom)
    return box if math.dist(box, (left, top, right, bottom)) < _ON_THE_GRID else None


def _is_upright_box(path: Path, transform: Transform) -> bool:
    left, top, right, bottom = path.bounds
    corners = [[left, top], [right, top], [right, bottom], [left, bottom]]
    is_box = path.verbs.tobytes() == _BOX_VERBS and path.points.tolist() == corners
    return is_box and transform.b == transform.c == 0


def _only_covers(group: Group) -> bool:
    """Whether no child blends with what lies beneath, so that a clear sheet changes nothing."""
    return all(
        child.mode == "normal" and (child.isolated or _only_covers(child))
        for child in group.children
        if isinstance(child, Group)
    )


def _lone_mark(group: Group, transform: Transform, window: Window) -> Mark | None:
    """One coat of paint cannot show through itself, so it can take its group's effects."""
    if len(group.children) != 1:
        return None
    child = group.children[0]
    if isinstance(child, Group) and not child.isolated and len(child.children) == 1:
        transform, child = transform @ child.transform, child.children[0]
    if isinstance(child, Text):
        child = outline_text(child)
    is_one_coat = isinstance(child, Shape) and (child.fill is None or child.stroke is None)
    if is_one_coat or (isinstance(child, Image) and group.mode == "normal"):
        for mark in marks_of([child], transform, window):
            return Mark(mark.node, transform, window, group.opacity, group.mode)
    return None
