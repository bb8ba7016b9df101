"""Which picture of one frame carries on which picture of the frame before."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

from vivant.geometry.path import Path
from vivant.paint.plan.lowering import Compositing, compositing
from vivant.paint.vector.blending import blends
from vivant.picture.color import Color
from vivant.picture.nodes import Crowd, Group, Image, Picture, Shape, Text
from vivant.picture.outlines import Outline, Oval, Rect
from vivant.picture.style import Fill, Stroke


class Sighting(NamedTuple):
    """A picture in one frame. Only those of the same `kind` can be one thing."""

    picture: Picture
    kind: Hashable


def layer_of(group: Group) -> Compositing:
    """Its compositing, which is `isolated` only where that shows."""
    layer = compositing(group)
    if layer.isolated and (layer.mode != "normal" or not any(map(blends, layer.children))):
        return layer._replace(isolated=False)
    return layer


def kind_of(picture: Picture) -> Hashable:
    """All about a picture that cannot be tweened."""
    match picture:
        case Shape(outline, fill, stroke):
            return _form(outline, stroke), _fill_kind(fill), _stroke_kind(stroke)
        case Group():
            layer = layer_of(picture)
            filters = layer.sigma > 0, type(layer.recolor).__name__
            limits = None if layer.clip is None else layer.clip.even_odd, layer.mask is None
            return Group, picture.name, filters, limits, layer.mode, layer.isolated
        case Text():
            return picture.lettering, _fill_kind(picture.fill), _stroke_kind(picture.stroke)
        case Image():
            return Image, picture.smooth
        case Crowd():
            members = isinstance(picture.poses[0], Path), picture.keys is None, picture.segments
            return Crowd, members, _stroke_kind(picture.stroke)
    raise AssertionError(f"A {type(picture).__name__} must be lowered first.")


def _form(outline: Outline, stroke: Stroke | None) -> Hashable:
    """A circle is a form of its own. So is what has no area, whose stroke viewers treat apart."""
    match outline:
        case Oval(_, _, rx, ry):
            return Oval, rx == ry, bool(rx == ry or rx * ry or not stroke)
        case Rect(_, _, width, height):
            return Rect, bool(width * height or not stroke)
        case Path():
            return Path, outline.even_odd
    return type(outline).__name__


def _fill_kind(fill: Fill | None) -> Hashable:
    return type(fill).__name__, 0 if fill is None or isinstance(fill, Color) else len(fill.stops)


def _stroke_kind(pen: Stroke | None) -> Hashable:
    return pen and (_fill_kind(pen.fill), pen.cap, pen.join, pen.miter_limit, len(pen.dash))


def match(before: Sequence[Sighting], now: Sequence[Sighting]) -> list[int | None]:
    """For each of `now`, which of `before` it carries on. Unnamed ones never change their order."""
    named: dict[Hashable, deque[int]] = defaultdict(deque)
    for index, each in enumerate(before):
        if _is_named(each):
            named[each.kind].append(index)
    matches = [named[each.kind].popleft() if named.get(each.kind) else None for each in now]
    old = [index for index, each in enumerate(before) if not _is_named(each)]
    new = [index for index, each in enumerate(now) if not _is_named(each)]
    # What looks alike at either end is the same thing, whatever came or went in between.
    for _ in range(2):
        old.reverse()
        new.reverse()
        while old and new and _look_alike(before[old[-1]], now[new[-1]]):
            matches[new.pop()] = old.pop()
    waiting, left = deque(old), Counter(before[index].kind for index in old)
    for index in new:
        while left[now[index].kind] and matches[index] is None:
            kind = before[earlier := waiting.popleft()].kind
            left[kind] -= 1
            if kind == now[index].kind:
                matches[index] = earlier
    return matches


def _is_named(each: Sighting) -> bool:
    return isinstance(each.picture, Group) and each.picture.name is not None


def _look_alike(old: Sighting, new: Sighting) -> bool:
    if old.kind != new.kind:
        return False
    if isinstance(a := old.picture, Shape) and isinstance(b := new.picture, Shape):
        return a.outline == b.outline or replace(a, outline=b.outline) == b
    return True
