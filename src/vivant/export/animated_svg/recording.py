"""Follows each thing from frame to frame, and keeps only what changes."""

from __future__ import annotations

import math
from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from vivant.export.animated_svg.crowd_recording import CrowdRecording
from vivant.export.tracks.admission import Admission
from vivant.export.tracks.kernels.restacking import NEW, is_in_order, restack
from vivant.export.tracks.paint_order import PaintOrder
from vivant.geometry.arrays import Floats
from vivant.geometry.box import Bounds
from vivant.geometry.extent import Extent
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY
from vivant.paint.plan.reach import reach
from vivant.paint.svg.document import ink_names
from vivant.paint.svg.elements import Element, Outlines, Part, Value, describe
from vivant.paint.vector.text import standard_extent
from vivant.picture.nodes import Crowd, Echo, Field, Group, Mesh, Shape, Source

_EVERYWHERE = -math.inf, -math.inf, math.inf, math.inf


class History:
    """The values that one attribute takes, each with the frame that it starts at."""

    __slots__ = ("starts", "values")

    def __init__(self, value: Value, frame: int) -> None:
        self.starts = array("q", [frame])
        self.values = [value]

    def note(self, value: Value, frame: int) -> None:
        if value != (last := self.values[-1]):
            if isinstance(last, Path):  # Comparing it has doubled its size. A copy is lean again.
                self.values[-1] = Path(last.verbs, last.points, last.even_odd)
            self.starts.append(frame)
            self.values.append(value)

    def indices_at(self, frames: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.searchsorted(self.starts, frames, side="right") - 1


class Slot:
    """One element of the document, and the parts that it shows in turn.

    Until its part first changes it is only that part, so what is still costs nothing a frame.
    """

    def __init__(self, part: Part, frame: int, admission: Admission, kind: Hashable = None) -> None:
        admission.count_things(1)
        self.part = part
        self.kind = kind
        self.born = frame
        self.toggles = [frame]  # the frames at which it comes and goes, in turn
        self.changes: Changes | None = None
        self._admission = admission

    def show(self, part: Part, frame: int, element: Element | None = None) -> None:
        if part is self.part or part == self.part:
            return
        if self.changes is None:
            self.changes = Changes(self.part, self.born, self._admission)
        self.changes.note(part, frame, element)
        self.part = part

    def is_present(self, frames: NDArray[np.int64]) -> NDArray[np.bool_]:
        return (np.searchsorted(self.toggles, frames, side="right") % 2).astype(np.bool_)


class Changes:
    """What a slot records once its part has changed."""

    def __init__(self, part: Part, frame: int, admission: Admission) -> None:
        self.element = _described(part)
        self.attributes: dict[str, History | Slot] = {
            name: Slot(value, frame, admission)
            if isinstance(value, Element)
            else History(value, frame)
            for name, value in self.element.values.items()
        }
        self.children = Children(admission)
        self.children.show(self.element.children, frame)
        self.members = CrowdRecording(part, frame, admission) if isinstance(part, Crowd) else None
        # Round the content, while it turns or scales. It says how finely that must be followed.
        self.extent: Bounds | None = None

    def note(self, part: Part, frame: int, element: Element | None) -> None:
        element = element or _described(part)
        for name, value in element.values.items():
            record = self.attributes[name]
            if isinstance(record, History):
                record.note(value, frame)
            elif isinstance(value, Element):
                record.show(value, frame)
        if element.children or self.children.shown:
            self.children.show(element.children, frame)
        if self.members and isinstance(part, Crowd):
            self.members.note(part, frame)
        history = self.attributes.get("transform")
        if isinstance(history, History) and history.starts[-1] == frame:
            before, now = history.values[-2:]
            if isinstance(before, tuple) and isinstance(now, tuple) and before[:4] != now[:4]:
                self.extent = _widened(self.extent, element)


class Children:
    """The slots inside an element. Named parts are followed by name, and the rest by position."""

    def __init__(self, admission: Admission) -> None:
        self.paint_order = PaintOrder[Slot]()
        self.shown: list[Slot] = []
        self._admission = admission
        self._ranks: dict[Slot, int] = {}  # of those shown, in the document's order
        self._is_shuffled = False  # whether that differs from the order that they were given in

    def show(self, parts: Sequence[Part], frame: int) -> None:
        before = self.shown
        elements: list[Element | None] = []
        kinds: list[Hashable] = []
        for index, part in enumerate(parts):
            is_same = index < len(before) and before[index].part == part
            elements.append(element := None if is_same else _described(part))
            kinds.append(_kind(part, element) if element else before[index].kind)
        if self._is_shuffled or kinds != [slot.kind for slot in before]:
            self.shown = self._rearranged(parts, kinds, frame)
        for slot, part, element in zip(self.shown, parts, elements, strict=True):
            slot.show(part, frame, element)

    def _rearranged(self, parts: Sequence[Part], kinds: list[Hashable], frame: int) -> list[Slot]:
        matches = _match(self.shown, parts, kinds)
        ranks = np.array([self._ranks[it] if it else NEW for it in matches], dtype=np.int64)
        order: Sequence[int] = range(len(parts))
        if not is_in_order(ranks):
            before = [
                slot.part if slot else part for slot, part in zip(matches, parts, strict=True)
            ]
            restacked, stays = restack(ranks, *_boxes(parts, before))
            order = restacked.tolist()
            matches = [slot if stay else None for slot, stay in zip(matches, stays, strict=True)]
        taken, staying = set(self.shown), set(matches)
        for leaving in taken - staying:
            leaving.toggles.append(frame)
        self._ranks, slot = {}, None
        for rank, index in enumerate(order):
            after, slot, part, kind = slot, matches[index], parts[index], kinds[index]
            if slot is None:
                nearby = self.paint_order.vacancies(after, lambda it: it not in staying)
                free = [it for it in nearby if it.kind == kind and it not in taken]
                if slot := next((it for it in free if it.part == part), free[0] if free else None):
                    slot.toggles.append(frame)
                else:
                    self.paint_order.insert(slot := Slot(part, frame, self._admission, kind), after)
                staying.add(slot)
            matches[index], self._ranks[slot] = slot, rank
        self._is_shuffled = list(order) != sorted(order)
        return [slot for slot in matches if slot]


def _boxes(parts: Sequence[Part], before: Sequence[Part]) -> tuple[Floats, Floats]:
    """The bounds of each part, now and in the last frame."""
    now = [_box(part) for part in parts]
    then = [
        box if old == new else _box(old) for box, old, new in zip(now, before, parts, strict=True)
    ]
    return np.array(now), np.array(then)


def _box(part: Part) -> Extent:
    return _EVERYWHERE if isinstance(part, Element) else reach(part, IDENTITY)


def _match(before: list[Slot], parts: Sequence[Part], kinds: list[Hashable]) -> list[Slot | None]:
    """The slot that each part carries on, if any. Unnamed ones never change their order."""
    named: dict[Hashable, deque[Slot]] = defaultdict(deque)
    for slot in before:
        if _is_named(slot.part):
            named[slot.kind].append(slot)
    matches = [named[kind].popleft() if named.get(kind) else None for kind in kinds]
    old = [slot for slot in before if not _is_named(slot.part)]
    new = [index for index, part in enumerate(parts) if not _is_named(part)]
    # What looks alike at either end is the same thing, whatever came or went in between.
    for _ in range(2):
        old.reverse()
        new.reverse()
        while old and new and _looks_alike(old[-1], parts[new[-1]], kinds[new[-1]]):
            matches[new.pop()] = old.pop()
    waiting, left = deque(old), Counter(slot.kind for slot in old)
    for index in new:
        while left[kinds[index]] and matches[index] is None:
            slot = waiting.popleft()
            left[slot.kind] -= 1
            if slot.kind == kinds[index]:
                matches[index] = slot
    return matches


def _is_named(part: Part) -> bool:
    return isinstance(part, Group) and part.name is not None


def _looks_alike(slot: Slot, part: Part, kind: Hashable) -> bool:
    if slot.kind != kind:
        return False
    if isinstance(part, Shape) and isinstance(slot.part, Shape):
        return part.outline == slot.part.outline or replace(slot.part, outline=part.outline) == part
    return True


def _described(part: Part) -> Element:
    assert not isinstance(part, Mesh | Field | Echo), "These have been lowered."
    return describe(part)


def _kind(part: Part, element: Element) -> Hashable:
    """What two parts must share for one element to show both."""
    detail: object = None
    if isinstance(part, Group):
        detail = part.name
    elif isinstance(part, Crowd):
        detail = ink_names(part), part.keys is None, part.segments
    return type(part), detail, _outline_of(element)


def _outline_of(element: Element) -> Hashable:
    fixed = [
        _outline_of(value)
        if type(value) is Element
        else value
        if type(value) in (str, Outlines)
        else None
        for value in element.values.values()
    ]
    dashes = element.values.get("stroke-dasharray")
    count = len(dashes) if isinstance(dashes, tuple) else 0
    return element.tag, element.label, count, *element.values, *fixed


def _widened(extent: Bounds | None, element: Element) -> Bounds | None:
    """To hold the element's content too."""
    if isinstance(source := element.values.get("href"), Source):
        left, top, right, bottom = 0.0, 0.0, *source.size
    elif lettering := source.lettering if isinstance(source, Outlines) else element.label:
        left, top, right, bottom = standard_extent(lettering)
    else:
        content = tuple(part for part in element.children if not isinstance(part, Element))
        left, top, right, bottom = reach(Group(content), IDENTITY)
    if left > right or top > bottom:
        return extent
    old = extent or Bounds(left, top, right, bottom)
    return Bounds(min(left, old[0]), min(top, old[1]), max(right, old[2]), max(bottom, old[3]))
