"""Blending, for formats in which every group isolates.

Skia's PDF has no other kind. SVG has none that fades or clips, and in Firefox none that moves.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from vivant.geometry.extent import Extent, intersection, padded
from vivant.geometry.transform import IDENTITY, Transform
from vivant.paint.plan.lowering import Compositing, compositing, distributed
from vivant.paint.plan.reach import reach
from vivant.paint.vector.regions import Grid
from vivant.picture.color import BLACK, WHITE
from vivant.picture.effects import Blend, Blur, Clip, Effect, Isolate, Mask, Opacity, Silhouette
from vivant.picture.nodes import Crowd, Group, Picture, Shape
from vivant.picture.operations.walk import effects_of, walk
from vivant.picture.outlines import Rect

# How many copies of one layer's backdrop there may be, and things in them. Viewers paint each.
_MOST_COPIES, _MOST_COPIED = 8, 5000
# Along each side of the grid on which a backdrop is tried for translucency.
_CELLS = 64
# With more parts than this, a group is taken to overlap itself.
_MOST_COMPARED = 1000
_ADD = Blend("add")


def blends(picture: Picture) -> bool:
    return type(picture) is Group and picture.blends


def regrouped(group: Group, layer: Compositing) -> Group:
    """The group in its place and under its key, with the content and effects of `layer`."""
    effects: list[Effect | None] = [
        Isolate() if layer.isolated else None,
        Blur(layer.sigma) if layer.sigma else None,
        layer.recolor,
        None if layer.clip is None else Clip(layer.clip),
        None if layer.mask is None else Mask(layer.mask),
        Opacity(layer.opacity),
        None if layer.mode == "normal" else Blend(layer.mode),
    ]
    return Group(layer.children, group.transform, tuple(filter(None, effects)), group.name)


def hoisted(pictures: Sequence[Picture], *, exact: bool = True) -> Iterator[Picture]:
    """The same paint, with no group between a part that blends and what it blends with.

    Each such part takes on the transforms, clips and fades of the groups that it leaves. A fade
    of parts that overlap cannot be shared out so, and stays a pass-through group if `exact`.
    """
    for group in pictures:
        if not (isinstance(group, Group) and group.blends):
            yield group
            continue
        layer = compositing(group)
        if layer.isolated or (exact and layer.pass_through and not _distributes(layer)):
            yield group
            continue
        parts = hoisted(distributed(layer) if layer.pass_through else layer.children, exact=exact)
        for is_blending, run in groupby(parts, blends):
            if not is_blending:
                yield Group(tuple(run), group.transform, (), group.name)
            for part in run if is_blending else ():
                assert isinstance(part, Group)
                name = "/".join(it for it in (group.name, part.name) if it is not None) or None
                yield Group(part.children, group.transform @ part.transform, part.effects, name)


def with_backdrops(pictures: Sequence[Picture], window: Extent, can_add: bool) -> list[Picture]:
    """Hoisted siblings, where each pass-through group starts from its own copy of the backdrop.

    It can then isolate. Any for which that would not be exact stays as it is. `window` is what can
    show, in the siblings' units, and `can_add` says whether the format has the mode "add".
    """
    made: list[Picture] = []
    boxes: list[Extent] = []
    room = _MOST_COPIED if sum(map(_passes_through, pictures)) <= _MOST_COPIES else 0
    for group in pictures:
        if room and isinstance(group, Group) and _passes_through(group):
            boxes += [reach(it, IDENTITY) for it in made[len(boxes) :]]
            layer, area = (
                compositing(group),
                intersection(padded(reach(group, IDENTITY), 1), window),
            )
            beneath = tuple(it for it, box in zip(made, boxes, strict=True) if _meet(box, area))
            count = _count(beneath)
            # Light that becomes pixels has no use for a copy.
            can_copy = count <= room and (can_add or not any(map(_adds, walk(group))))
            if not beneath:
                group = regrouped(group, layer._replace(isolated=True))
            elif can_copy and not _is_translucent(beneath, area):
                group, room = _on_backdrop(group, layer, beneath, area), room - count
            elif can_add and layer.opacity < 1 and layer.mask is None and _count(made) <= room:
                group, room = _cross_faded(group, layer, tuple(made)), room - _count(made)
                made, boxes = [], []
        made.append(group)
    return made


def as_sums(pictures: Sequence[Picture], window: Extent) -> list[Picture]:
    """Hoisted siblings, where each pass-through group that only covers and adds is two layers.

    One darkens the backdrop by what it covers, and one adds all its light. That needs no copy of
    the backdrop, but that must be opaque, and light that would pass white fades a little late.
    """
    fading = [n for n, it in enumerate(pictures) if _passes_through(it)]
    area = intersection(reach(Group(tuple(pictures[n] for n in fading)), IDENTITY), window)
    if not (
        fading and _meet(area, area) and _alpha(tuple(pictures[: fading[0]]), area).min() == 255
    ):
        return list(pictures)
    made = list(pictures)
    for n in reversed(fading):
        group = pictures[n]
        assert isinstance(group, Group)
        layer = compositing(group)._replace(isolated=True)
        parts = list(hoisted(layer.children))
        if all(
            compositing(it).mode == "add" for it in parts if isinstance(it, Group) and it.blends
        ):
            covers = tuple(it for it in parts if not blends(it))
            shade = layer._replace(children=covers, recolor=Silhouette(BLACK))
            made[n : n + 1] = regrouped(group, shade), regrouped(group, layer._replace(mode="add"))
    return made


def _count(pictures: Sequence[Picture]) -> int:
    return sum(len(it.at) if isinstance(it, Crowd) else 1 for it in walk(Group(tuple(pictures))))


def _cross_faded(group: Group, layer: Compositing, backdrop: tuple[Picture, ...]) -> Group:
    """The backdrop and the group together, as a sum of the backdrop with it and without it."""
    painted = *backdrop, regrouped(group, layer._replace(opacity=1.0))
    without = Group(backdrop, IDENTITY, (Isolate(), Opacity(1 - layer.opacity)))
    both = without, Group(painted, IDENTITY, (Opacity(layer.opacity), _ADD))
    return Group(both, IDENTITY, (Isolate(),), group.name)


def _on_backdrop(
    group: Group, layer: Compositing, beneath: tuple[Picture, ...], area: Extent
) -> Group:
    """The group over a copy of its backdrop, which is exact where that is opaque or clear."""
    place, (left, top, right, bottom) = group.transform, area
    # Browsers clip each part alone, and the lower ones would show in a line at the edge.
    window = Mask(Shape(Rect(left, top, right - left, bottom - top), WHITE, None))
    children = Group(beneath, IDENTITY, (Isolate(), window)), Group(layer.children, place)
    layer = layer._replace(
        children=children,
        clip_outline=None if layer.clip is None else layer.clip.transformed(place),
        mask=None if layer.mask is None else Group((layer.mask,), place),
        isolated=True,
    )
    return regrouped(Group((), name=group.name), layer)


def _distributes(layer: Compositing) -> bool:
    """Whether its parts look the same when each takes the clip, mask and opacity by itself."""
    if layer.opacity == 0:
        return True
    flat = list(hoisted(layer.children))
    if any(map(_passes_through, flat)):
        return False
    if layer.opacity == 1 and layer.mask is None:
        return True
    parts = [
        it for each, run in groupby(flat, blends) for it in (run if each else [Group(tuple(run))])
    ]
    if len(parts) > _MOST_COMPARED:
        return False
    boxes = np.array([reach(it, IDENTITY) for it in parts]).reshape(-1, 4)
    before = (boxes[:, None, :2] < boxes[None, :, 2:]).all(axis=2)
    return not np.triu(before & before.T, 1).any()


def _passes_through(picture: Picture) -> bool:
    return isinstance(picture, Group) and picture.blends and compositing(picture).pass_through


def _adds(node: Picture) -> bool:
    """Whether a group itself adds light, by its mode or by a glow."""
    return isinstance(node, Group) and _ADD in effects_of(node)


def _meet(a: Extent, b: Extent) -> bool:
    left, top, right, bottom = intersection(a, b)
    return left < right and top < bottom


def _is_translucent(pictures: tuple[Picture, ...], area: Extent) -> bool:
    """Whether any of it is neither opaque nor clear, apart from its edges."""
    alpha = _alpha(pictures, area)
    blocks = sliding_window_view((alpha > 0) & (alpha < 255), (3, 3))
    return bool(blocks.all(axis=(2, 3)).any())


def _alpha(pictures: tuple[Picture, ...], area: Extent) -> NDArray[np.uint8]:
    left, top, right, bottom = area
    fit = Transform.scale(_CELLS / (right - left), _CELLS / (bottom - top))
    return Grid(fit @ Transform.move(-left, -top), _CELLS, _CELLS).alpha(pictures, IDENTITY)
