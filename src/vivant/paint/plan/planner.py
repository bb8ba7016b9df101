"""Frames, each painted from the first thing that has changed since the last."""

from typing import NamedTuple

from vivant.geometry.extent import mapped
from vivant.geometry.transform import IDENTITY
from vivant.paint.plan.boxes import PixelBox, whole_pixels
from vivant.paint.plan.display_list import Draw, Item, Profile, batch_of, compile_pictures
from vivant.paint.plan.reach import extent_of
from vivant.picture.color import Color
from vivant.picture.nodes import Picture, Shape, Text
from vivant.picture.outlines import Rect

# A rectangle that hides all beneath it is looked for among this many items.
_OCCLUDER_DEPTH = 8
# Under this alpha, the paths of a batch carry their rounding errors on to the next.
_FAINT = 0.2


class Plan(NamedTuple):
    """One frame. The target starts as the saved backdrop if it `reuses_backdrop`, or else clear.

    Paint `backdrop`, and if there was any, save the target as the backdrop. Then paint `items`.
    """

    reuses_backdrop: bool
    backdrop: list[Item]
    items: list[Item]
    # The first thing to paint hides all, so the target need not be cleared.
    starts_opaque: bool
    # Only for a planner that `clears_to_color`: what to clear to, in place of a first rectangle.
    clear_color: Color | None


class Planner:
    """Plans the frames of one painter, which must paint each whole or else call `forget`."""

    def __init__(self, profile: Profile, *, clears_to_color: bool = False) -> None:
        self._profile, self._clears_to_color = profile, clears_to_color
        self.forget()

    def forget(self) -> None:
        """The painter has no backdrop."""
        self._compiled: list[Item] = []
        self._last: list[Item] = []  # the same, without what was hidden
        self._size = 0, 0
        self._saved = 0  # how many of the last frame's items the backdrop holds

    def plan(self, picture: Picture, size: tuple[int, int]) -> Plan:
        """For a picture whose units are pixels."""
        if size != self._size:
            self.forget()
        viewport = 0, 0, size[0], size[1]
        items = compile_pictures([picture], IDENTITY, viewport, self._profile, None, self._compiled)
        self._compiled = items
        hiding = [n for n, it in enumerate(items[:_OCCLUDER_DEPTH]) if _hides_all(it, viewport)]
        items = items[max(hiding, default=0) :]
        same, most = 0, min(len(items), len(self._last))
        while same < most and _is_same(items[same], self._last[same]):
            same += 1
        self._last, self._size, same = items, size, _cut_before(items, same)

        reuses, color = (
            0 < self._saved <= same and _cut_before(items, self._saved) == self._saved,
            None,
        )
        if reuses:
            done = self._saved
        else:
            # One colour is quicker to clear to than a frame is to copy.
            color = _plain_color(items[0]) if hiding and self._clears_to_color else None
            self._saved, done = 0, 1 if color else 0
        if same > done:
            self._saved = same
        opaque = bool(hiding) and not done
        return Plan(reuses, items[done:same], items[max(same, done) :], opaque, color)


def _cut_before(items: list[Item], count: int) -> int:
    """The last place up to `count` where the list can be cut with no change to a pixel."""
    key = batch_of(items[count]) if count < len(items) else None
    if key is None or key[0] != "paths":
        return count
    start, stop = count, count
    while start and batch_of(items[start - 1]) == key:
        start -= 1
    while start < count and stop < len(items) and batch_of(items[stop]) == key:
        stop += 1
    return start if any(map(_is_faint, items[start:stop])) else count


def _is_faint(item: Item) -> bool:
    fill = item[0].fill if isinstance(item[0], Shape | Text) else None
    return isinstance(fill, Color) and fill.a * item.alpha < _FAINT


def _is_same(item: Item, other: Item) -> bool:
    return type(item) is type(other) and item == other


def _hides_all(item: Item, viewport: PixelBox) -> bool:
    """Whether an item is an opaque rectangle over the whole output."""
    if not isinstance(item, Draw) or item.scissor != viewport:
        return False
    shape, transform = item.node, item.transform
    if not (isinstance(shape, Shape) and shape.fill and isinstance(shape.outline, Rect)):
        return False
    colors = (shape.fill,) if isinstance(shape.fill, Color) else shape.fill.colors
    if item.alpha < 1 or item.mode != "normal" or any(each.a < 1 for each in colors):
        return False
    extent = mapped(extent_of(shape.outline), transform)
    return transform.b == transform.c == 0 and whole_pixels(extent, viewport) == viewport


def _plain_color(item: Item) -> Color | None:
    if isinstance(item, Draw) and isinstance(item.node, Shape) and item.node.stroke is None:
        return item.node.fill if isinstance(item.node.fill, Color) else None
    return None
