"""One font at one setting of its axes, and how it shapes a run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from vivant.export.web.site.playing.fonts.lookups import Applier, Buffer, Slot
from vivant.export.web.site.playing.fonts.tables import Tables
from vivant.geometry.path import Path
from vivant.picture.nodes import Picture
from vivant.picture.text.glyphs import Glyph
from vivant.picture.text.runs import graphemes, is_visible


@dataclass
class Abilities:
    """The code that a page's fonts need. It is data, so that a page is sent no other."""

    appliers: Mapping[str, Applier] = field(default_factory=dict)
    substituters: Mapping[str, Any] = field(default_factory=dict)  # by script
    levels: Any = None  # the bidirectional algorithm
    interpolate: Any = None  # between the masters of a variable font
    colors: list[Picture] = field(default_factory=list)  # of colour glyphs


class Master:
    def __init__(self, tables: Tables, data: dict[str, Any], abilities: Abilities) -> None:
        self._tables, self._data, self._abilities = tables, data, abilities
        self._glyphs: dict[int, int] = tables.part(data["glyphs"])
        self._marks: set[int] = tables.part(data["marks"])
        self._outlines: dict[int, Path] = {}

    def art(self, glyph: int) -> tuple[Path, Picture | None]:
        data = self._data
        if glyph not in self._outlines:
            self._outlines[glyph] = self._tables.outline(data["outlines"][glyph], data["em"])
        number = data["colors"].get(str(glyph))
        return self._outlines[glyph], None if number is None else self._abilities.colors[number]

    def shape(
        self, line: str, start: int, end: int, is_reversed: bool, script: str, ligatures: bool
    ) -> list[Glyph]:
        """From left to right, with x from the start of the run."""
        tables, data, plans = self._tables, self._data, self._data["plans"]
        plan = plans.get(script) or plans[""]
        buffer = Buffer(
            self._slots(line, start, end, is_reversed), tables.part, self._abilities.appliers
        )
        buffer.is_reversed, buffer.marks = is_reversed, self._marks
        stages = tables.part(plan[0 if ligatures else 1])
        if substitute := self._abilities.substituters.get(script):
            around = [
                line[start - 1 : start],
                *[it.character for it in buffer.slots],
                line[end : end + 1],
            ]
            substitute(buffer, stages, [tables.about(each)[3] for each in around])
        else:
            for stage in stages:
                buffer.run(stage)
        for slot in buffer.slots:
            slot.advance = 0 if slot.is_hidden else data["advances"][slot.glyph]
        buffer.is_placing = True
        buffer.run(tables.part(plan[2]))
        slots = [slot for slot in buffer.slots if not slot.is_hidden]
        return self._placed(slots[::-1] if is_reversed else slots, script != "Deva")

    def _slots(self, line: str, start: int, end: int, is_reversed: bool) -> list[Slot]:
        tables, slots = self._tables, list[Slot]()
        for first, last in graphemes(line[start:end], tables):
            for each in self._normalized(line[start + first : start + last]):
                mirror = tables.about(each)[5] if is_reversed else ""
                each = mirror if mirror and ord(mirror) in self._glyphs else each
                slot = Slot(self._glyphs.get(ord(each), 0), start + first, each)
                slot.is_hidden = not is_visible(each, tables)
                if not slot.is_hidden or each in "\u200c\u200d":
                    slots.append(slot)
        return slots

    def _normalized(self, grapheme: str) -> Sequence[str]:
        """Marks in their standard order, and composed with their letter where the font can."""
        content, about = self._tables.content, self._tables.about
        made: list[str] = []
        for each in "".join([content["apart"].get(each, each) for each in grapheme]):
            at = len(made)
            while at and about(made[at - 1])[4] > about(each)[4] > 0:
                at -= 1
            whole = content["together"].get(made[0] + each) if made else None
            if whole and ord(whole) in self._glyphs and at == 1:
                made[0] = whole
            else:
                made.insert(at, each)
        return made

    def _placed(self, slots: list[Slot], marks_take_no_room: bool) -> list[Glyph]:
        pens, pen, em = dict[Slot, int](), 0, self._data["em"]
        for slot in slots:
            if marks_take_no_room and slot.glyph in self._marks:
                slot.advance = 0
            pens[slot], pen = pen, pen + slot.advance
        glyphs = []
        for slot in slots:
            x, y, link = slot.x + pens[slot], slot.y, slot
            # A mark moves with what it is attached to. A joined letter only rises with it.
            is_on_it = slot.glyph in self._marks
            for _ in slots:
                if link.attached_to is None or link.attached_to not in pens:
                    break
                x += link.attached_to.x + pens[link.attached_to] - pens[link] if is_on_it else 0
                y, link = y + link.attached_to.y, link.attached_to
                is_on_it = is_on_it and link.glyph in self._marks
            outline, colors = self.art(slot.glyph)
            glyphs.append(Glyph(outline, colors, slot.cluster, x / em, -y / em, slot.advance / em))
        return glyphs
