"""A recording as markup."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from vivant.export.animated_svg.crowd_writing import CrowdWriter
from vivant.export.animated_svg.morphing import morph
from vivant.export.animated_svg.recording import Changes, History, Slot
from vivant.export.animated_svg.tags import (
    PLACES,
    Tag,
    bundled,
    color_keys,
    length_keys,
    share_keys,
)
from vivant.export.animated_svg.tracks import Flags, Frames, Timing
from vivant.export.animated_svg.transforms import SMALL_MOVE, decompose, place
from vivant.geometry.arrays import Floats
from vivant.geometry.box import Bounds
from vivant.geometry.path import Path
from vivant.geometry.transform import Transform
from vivant.paint.svg.document import Document, tagged
from vivant.paint.svg.elements import SHARES
from vivant.picture.color import Color
from vivant.picture.nodes import Source

# A longer outline that holds still is defined once, for the still picture to share.
_FEW_POINTS = 24
_SMALLEST_SCALE = 1e-9
_NO_REGION = Bounds(0, 0, 0, 0)


@dataclass(frozen=True, slots=True)
class Writer:
    """Writes things that show in `frames`. Each `scale` is as in `Document`."""

    document: Document
    timing: Timing
    frames: Frames

    def write(self, slot: Slot, scale: float) -> str:
        if (changes := slot.changes) is None:
            return self.document.write(slot.part, scale)
        timing, frames = self.timing, self.frames
        tag, placement, leaps = Tag(changes.element.tag), None, np.diff(frames) > 1
        records = dict(changes.attributes)
        if isinstance(history := records.pop("transform", None), History):
            transforms = [it for it in history.values if isinstance(it, Transform)]
            if len(transforms) == 1:
                tag.attributes += self.document.attribute("transform", transforms[0], scale)
            else:
                motion = decompose(timing, frames, self._numbers(history), changes.extent)
                placement = place(timing, frames, motion, scale)
                leaps = placement.jumps
            scale = max(scale * max(it.stretch for it in transforms), _SMALLEST_SCALE)
        if isinstance(history := records.pop("d", None), History):
            leaps = leaps | self._outline(tag, history, scale)
        # A thing that jumps does so in all its attributes at once.
        places = [records[name] for name in records if name in PLACES]
        if moves := [self._numbers(it) for it in places if isinstance(it, History)]:
            tolerance = timing.tolerance / scale
            leaps = leaps | timing.jumps(frames, np.hstack(moves), SMALL_MOVE / scale, tolerance)
        for name, record in records.items():
            if name == "style" and tag.name == "g":
                tag.style = self.document.attribute(name, changes.element.values[name], scale)
            elif isinstance(record, Slot):
                tag.attributes += f' {name}="{self.document.define(self.write(record, scale))}"'
            else:
                self._attribute(tag, name, record, leaps, scale)
        if changes.members:
            CrowdWriter(self.document, timing, changes.members, frames, scale).write(tag)
        tag.content += bundled(timing, frames, list(self._children(changes, scale)))
        if label := changes.element.label:
            tag.content += self.document.label(label)
        if tag.name == "g" and not (tag.attributes or tag.style or placement or tag.is_animated):
            return tag.content
        return tag.placed(placement)

    def _children(self, changes: Changes, scale: float) -> Iterator[tuple[str, Flags]]:
        """Neighbours that come and go together share what hides them."""
        paint_order = changes.children.paint_order
        for flags, together in groupby(
            paint_order, key=lambda it: it.is_present(self.frames).tobytes()
        ):
            is_present = np.frombuffer(flags, dtype=np.bool_)
            timing, frames, hidden, shows = self.timing.presence(self.frames, is_present)
            if not len(frames):
                continue
            writer, markup = Writer(self.document, timing, frames), ""
            for is_still, run in groupby(together, key=lambda it: it.changes is None):
                if is_still:
                    markup += self.document.share([slot.part for slot in run], scale)
                else:
                    markup += "".join(writer.write(slot, scale) for slot in run)
            yield tagged("g", hidden, shows + markup) if shows and markup else markup, is_present

    def _outline(self, tag: Tag, history: History, scale: float) -> Flags:
        paths = [it for it in history.values if isinstance(it, Path)]
        if len(paths) > 1:
            shown = [paths[n] for n in history.indices_at(self.frames)]
            keys, leaps = morph(self.timing, self.frames, shown, scale)
            tag.play_outline(self.timing, keys)
            return leaps
        is_long = len(paths[0].points) > _FEW_POINTS
        tag.name = "use" if is_long else tag.name
        tag.attributes += self.document.attribute("href" if is_long else "d", paths[0], scale)
        return np.zeros(len(self.frames) - 1, dtype=np.bool_)

    def _attribute(self, tag: Tag, name: str, history: History, leaps: Flags, scale: float) -> None:
        timing, frames, first = self.timing, self.frames, history.values[0]
        if len(history.values) == 1:
            tag.attributes += self.document.attribute(name, first, scale, tag.name)
        elif isinstance(first, Bounds):
            regions = np.array([it for it in history.values if it != _NO_REGION] or [_NO_REGION])
            widest = Bounds(*regions[:, :2].min(axis=0), *regions[:, 2:].max(axis=0))
            tag.attributes += self.document.attribute(name, widest, scale)
        elif isinstance(first, Source):
            sources = [it for it in history.values if isinstance(it, Source)]
            texts = [self.document.figure(sources[n], scale) for n in history.indices_at(frames)]
            tag.attributes += f' href="{texts[0]}"'
            tag.content += timing.steps(frames, texts, name)
        elif isinstance(first, Color):
            rgb = self._numbers(history)[:, :3]
            tag.play(timing, name, color_keys(timing, frames, rgb, leaps))
        elif name in SHARES:
            tag.play(timing, name, share_keys(timing, frames, self._numbers(history), leaps))
        else:
            keys = length_keys(timing, frames, name, self._numbers(history), leaps, scale)
            tag.play(timing, name, keys)

    def _numbers(self, history: History) -> Floats:
        """An attribute's value at each of the frames, as (n, d)."""
        values = np.array(history.values, dtype=np.float64).reshape(len(history.values), -1)
        return values[history.indices_at(self.frames)]
