"""OpenType's substitution and positioning lookups, applied to glyphs in reading order.

A lookup is `[kind, skipped, entries]`: the glyphs that it looks past, and what it does for each
first glyph. Lengths are in font units, with y up. A page has only the kinds that its fonts use.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

# A lookup that calls itself, or that multiplies glyphs without end, stops here.
_DEEPEST, _MOST_GROWTH = 16, 64
ALWAYS = 1  # the bit of `Slot.mask` for features that apply to every glyph


class Slot:
    """One glyph of a run."""

    def __init__(self, glyph: int, cluster: int, character: str) -> None:
        self.glyph, self.cluster, self.character = glyph, cluster, character
        self.mask, self.syllable, self.role = ALWAYS, 0, 0
        self.is_hidden = self.is_ligature = False
        self.component = -1  # of the ligature that a mark lies in
        self.advance = self.x = self.y = 0
        self.attached_to: Slot | None = None  # what it is attached to


# Gives the index to go on from, or 0 if the lookup did not apply.
Applier: TypeAlias = Callable[["Buffer", int, Any], int]


class Buffer:
    def __init__(
        self, slots: list[Slot], lookups: Callable[[int], Any], appliers: Mapping[str, Applier]
    ) -> None:
        self.slots, self.lookups, self._appliers = slots, lookups, appliers
        self.skipped: set[int] = set()
        self.marks: set[int] = set()
        self.mask, self.depth, self.most = ALWAYS, 0, _MOST_GROWTH * len(slots)
        self.is_reversed = self.is_placing = self.by_syllable = False

    def run(self, stage: Sequence[Sequence[int]]) -> None:
        """Each item is a lookup's number, its mask, and whether it keeps within syllables."""
        for number, self.mask, by_syllable in stage:
            self.by_syllable, lookup, at = bool(by_syllable), self.lookups(number), 0
            while at < len(self.slots):
                slot = self.slots[at]
                can_apply = slot.glyph in lookup[2] and slot.mask & self.mask
                at = (
                    can_apply and slot.glyph not in lookup[1] and self.apply(lookup, at)
                ) or at + 1

    def apply(self, lookup: Any, at: int) -> int:
        kind, skipped, entries = lookup
        if self.depth > _DEEPEST or len(self.slots) > self.most:
            return 0
        for entry in entries.get(self.slots[at].glyph, ()):
            self.skipped = skipped
            if after := self._appliers[kind](self, at, entry):
                return after
        return 0

    def neighbour(self, at: int, step: int, is_context: bool = False) -> int:
        """The next slot that the lookup sees, or -1. Joiners part only what is substituted."""
        at += step
        while 0 <= at < len(self.slots):
            slot = self.slots[at]
            is_unseen = slot.is_hidden and (self.is_placing or (is_context and not slot.syllable))
            if not (is_unseen or slot.glyph in self.skipped):
                return at
            at += step
        return -1

    def match(
        self, at: int, step: int, wanted: Sequence[Any], is_context: bool = False
    ) -> list[int] | None:
        """Where each of these sets of glyphs is found in turn, after or before a slot."""
        found, syllable = [at], self.slots[at].syllable
        for glyphs in wanted:
            at = self.neighbour(at, step, is_context)
            if at < 0 or (slot := self.slots[at]).glyph not in glyphs:
                return None
            if self.by_syllable and slot.syllable != syllable:
                return None
            if not (is_context or slot.mask & self.mask):
                return None
            found.append(at)
        return found

    def merge(self, start: int, end: int) -> None:
        """Make one cluster of those that the slots from `start` to `end` lie in."""
        clusters = {slot.cluster for slot in self.slots[start:end]}
        while start and self.slots[start - 1].cluster in clusters:
            start -= 1
        while end < len(self.slots) and self.slots[end].cluster in clusters:
            end += 1
        for slot in self.slots[start:end]:
            slot.cluster = min(clusters)


def replace(buffer: Buffer, at: int, glyphs: list[int]) -> int:
    old, made = buffer.slots[at], []
    for glyph in glyphs:
        slot = Slot(glyph, old.cluster, old.character)
        slot.mask, slot.syllable, slot.role = old.mask, old.syllable, old.role
        slot.is_ligature, slot.component = old.is_ligature, old.component
        made.append(slot)
    buffer.slots[at : at + 1] = made
    return at + len(made)


def ligate(buffer: Buffer, at: int, entry: list[Any]) -> int:
    found = buffer.match(at, 1, entry[1:])
    if not found:
        return 0
    buffer.merge(at, found[-1] + 1)
    slots = buffer.slots
    for n in range(len(found) - 1, 0, -1):
        for mark in slots[found[n - 1] + 1 : found[n]]:
            mark.component = n - 1
        del slots[found[n]]
    slots[at].glyph, slots[at].is_ligature, slots[at].is_hidden = entry[0], True, False
    return found[-1] + 2 - len(found)


def in_context(buffer: Buffer, at: int, rule: list[Any]) -> int:
    before, inside, after, actions = rule
    found = buffer.match(at, 1, inside)
    if not (
        found and buffer.match(at, -1, before, True) and buffer.match(found[-1], 1, after, True)
    ):
        return 0
    end = found[-1] + 1
    buffer.depth += 1
    for n, number in actions:
        count = len(buffer.slots)
        if n < len(found) and found[n] < count and buffer.apply(buffer.lookups(number), found[n]):
            growth, here = len(buffer.slots) - count, found[n]
            later = [each + growth for each in found[n + 1 + max(-growth, 0) :]]
            found = [*found[:n], *range(here, here + 1 + max(growth, 0)), *later]
            end += growth
    buffer.depth -= 1
    return max(end, at + 1)


def adjust(buffer: Buffer, at: int, value: list[int]) -> int:
    """A value is the changes to the advance, x and y, without any zeros at its end."""
    slot = buffer.slots[at]
    advance, x, y = [*value, 0, 0, 0][:3]
    slot.advance, slot.x, slot.y = slot.advance + advance, slot.x + x, slot.y + y
    return at + 1


def kern(buffer: Buffer, at: int, entry: list[Any]) -> int:
    """By the second glyph's class. With no classes, by the glyph, and only for those listed."""
    classes, values, moves_second = entry
    other = buffer.neighbour(at, 1)
    if other < 0:
        return 0
    glyph = buffer.slots[other].glyph
    value = values.get(glyph) if classes is None else values.get(classes.get(glyph, 0), [])
    if value is None:
        return 0
    adjust(buffer, at, value[:3])
    return adjust(buffer, other, value[3:]) if moves_second else other


def attach(buffer: Buffer, at: int, entry: list[Any]) -> int:
    """A mark to the glyph before it, or to the mark before it. Anchors are by component."""
    kind, x, y, anchors, is_on_mark = entry
    mark = buffer.slots[at]
    if not is_on_mark:
        buffer.skipped = buffer.marks
    other = buffer.neighbour(at, -1)
    if other < 0 or (parent := buffer.slots[other]).glyph not in anchors:
        return 0
    if is_on_mark and parent.component != mark.component:
        return 0
    components = anchors[parent.glyph]
    anchor = components[min(mark.component, len(components) - 1)][kind]
    if anchor is None:
        return 0
    mark.x, mark.y, mark.attached_to = anchor[0] - x, anchor[1] - y, parent
    return at + 1


def join(buffer: Buffer, at: int, entry: list[Any]) -> int:
    """Cursive attachment: a glyph's entry to the exit of the one before."""
    (x, y), exits, lifts_earlier = entry
    other = buffer.neighbour(at, -1)
    if other < 0 or (earlier := buffer.slots[other]).glyph not in exits:
        return 0
    slot, (exit_x, exit_y) = buffer.slots[at], exits[earlier.glyph]
    left, right = (slot, earlier) if buffer.is_reversed else (earlier, slot)
    left_x, right_x = (x, exit_x) if buffer.is_reversed else (exit_x, x)
    left.advance = left_x + left.x
    right.advance, right.x = right.advance - right_x - right.x, -right_x
    child, parent = (earlier, slot) if lifts_earlier else (slot, earlier)
    if parent.attached_to is not child:
        child.attached_to, child.y = parent, y - exit_y if lifts_earlier else exit_y - y
    return at + 1


APPLIERS: dict[str, Applier] = {
    each.__name__: each for each in (replace, ligate, in_context, adjust, kern, attach, join)
}
