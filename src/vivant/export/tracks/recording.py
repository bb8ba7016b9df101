"""Follows each thing from frame to frame, and keeps only what changes."""

from __future__ import annotations

from array import array
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from vivant.export.tracks.admission import Admission
from vivant.export.tracks.channels import Flags, Frames, Presence, Span
from vivant.export.tracks.crowds import CrowdRecording
from vivant.export.tracks.identity import Sighting, kind_of, layer_of, match
from vivant.export.tracks.kernels.restacking import NEW, is_in_order, restack
from vivant.export.tracks.paint_order import PaintOrder
from vivant.geometry.arrays import Floats
from vivant.geometry.extent import NOWHERE, Extent, union
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY
from vivant.paint.plan.lowering import Compositing
from vivant.paint.plan.reach import children_reach, reach
from vivant.paint.vector.text import standard_extent
from vivant.picture.effects import Blur
from vivant.picture.nodes import Crowd, Group, Image, Picture, Shape, Text
from vivant.picture.operations.walk import holds_effect

# The fields that can change while a thing stays the same thing. A group's are its transform and
# those of its `Compositing`.
_FIELDS: dict[type, tuple[str, ...]] = {
    Shape: ("outline", "fill", "stroke"),
    Text: ("at", "size", "fill", "stroke", "tracking", "wrap"),
    Image: ("source", "at", "size"),
    Crowd: ("stroke",),
    Compositing: ("sigma", "recolor", "clip", "opacity"),
}


class History:
    """The values that one field takes, each with the frame that it starts at."""

    __slots__ = ("starts", "values")

    def __init__(self, value: Any, frame: int) -> None:
        self.starts = array("q", [frame])
        self.values = [value]

    def note(self, value: Any, frame: int) -> None:
        if value != (last := self.values[-1]):
            if isinstance(last, Path):  # Comparing it has doubled its size. A copy is lean again.
                self.values[-1] = Path(last.verbs, last.points, last.even_odd)
            self.starts.append(frame)
            self.values.append(value)

    def at(self, frames: Frames) -> list[Any]:
        rows = np.searchsorted(self.starts, frames, side="right") - 1
        return [self.values[row] for row in rows.tolist()]


class Track:
    """One thing, which keeps its place in the paint order, and the pictures that it shows in turn.

    Until its picture first changes it is only that picture, so what is still costs nothing a frame.
    """

    def __init__(
        self, picture: Picture, frame: int, admission: Admission, kind: Hashable = None
    ) -> None:
        admission.count_things(1)
        self.picture = picture  # the latest
        self.kind = kind
        self.toggles = [frame]  # the frames at which it comes and goes, in turn
        self.changes: Changes | None = None
        self._admission = admission

    def show(self, picture: Picture, frame: int) -> None:
        if picture is self.picture or picture == self.picture:
            return
        self.changes = self.in_full()
        self.changes.note(picture, frame)
        self.picture = picture

    def in_full(self) -> Changes:
        """Its changes, or the same record for a thing that has none."""
        return self.changes or Changes(self.picture, self.toggles[0], self._admission)

    def is_present(self, frames: Frames) -> Flags:
        return (np.searchsorted(self.toggles, frames, side="right") % 2).astype(np.bool_)


class Changes:
    """What a track records once its picture has changed: a history of each of its `fields`."""

    def __init__(self, picture: Picture, frame: int, admission: Admission) -> None:
        self.first = picture
        self.fields: dict[str, History] = {}
        self.children, self.mask = Children(admission), Children(admission)
        self.members = None
        # Round a group's content. It is noted while the group turns or scales, to say how finely
        # that must be followed, and while it has a filter, a clip or a mask, which need a region.
        self.extent: Extent = NOWHERE
        self.holds_blur = False  # whether a group with a filter has ever had a blur inside it
        self.note(picture, frame)
        if isinstance(picture, Crowd):
            self.members = CrowdRecording(picture, frame, admission)

    def note(self, picture: Picture, frame: int) -> None:
        holder = layer_of(picture) if isinstance(picture, Group) else picture
        for name in _FIELDS[type(holder)]:
            self._note(name, getattr(holder, name), frame)
        if self.members and isinstance(picture, Crowd):
            self.members.note(picture, frame)
        if not (isinstance(picture, Group) and isinstance(holder, Compositing)):
            return
        before = self._note("transform", picture.transform, frame)
        self.children.show(holder.children, frame)
        if holder.mask is not None:
            self.mask.show((holder.mask,), frame)
        if has_filter := holder.sigma or holder.recolor:
            self.holds_blur = self.holds_blur or holds_effect(Group(holder.children), Blur)
        has_region = has_filter or holder.clip_outline is not None or holder.mask is not None
        if has_region or before[:4] != picture.transform[:4]:
            self.extent = union(self.extent, children_reach(holder.children, IDENTITY))

    def at(self, frames: Frames) -> list[dict[str, Any]]:
        """The fields at each of the frames."""
        columns = [history.at(frames) for history in self.fields.values()]
        return [dict(zip(self.fields, row, strict=True)) for row in zip(*columns, strict=True)]

    def carried(self) -> Extent:
        """Round what its transform carries: a text's standard outlines, or an image's source."""
        if isinstance(self.first, Text):
            return standard_extent(self.first.lettering)
        if isinstance(self.first, Image):
            width, height = np.max([it.size for it in self.fields["source"].values], axis=0)
            return 0.0, 0.0, float(width), float(height)
        return self.extent

    def _note(self, name: str, value: Any, frame: int) -> Any:
        """Returns the value before."""
        if name not in self.fields:
            self.fields[name] = History(value, frame)
        before = self.fields[name].values[-1]
        self.fields[name].note(value, frame)
        return before


class Children:
    """The tracks inside a group. Named pictures are followed by name, and the rest by position."""

    def __init__(self, admission: Admission) -> None:
        self.paint_order = PaintOrder[Track]()
        self._shown: list[Track] = []
        self._admission = admission
        self._ranks: dict[Track, int] = {}  # of those shown, in the paint order
        self._is_shuffled = False  # whether that differs from the order that they were given in

    def show(self, pictures: Sequence[Picture], frame: int) -> None:
        before = self._shown
        kinds = [
            before[n].kind if n < len(before) and before[n].picture == it else kind_of(it)
            for n, it in enumerate(pictures)
        ]
        if self._is_shuffled or kinds != [track.kind for track in before]:
            self._shown = self._rearranged(list(map(Sighting, pictures, kinds)), frame)
        for track, picture in zip(self._shown, pictures, strict=True):
            track.show(picture, frame)

    def together(self, span: Span) -> Iterator[tuple[Presence, Flags, list[Track]]]:
        """From back to front, the runs of neighbours that come and go at the same frames."""
        runs = groupby(self.paint_order, key=lambda it: it.is_present(span.frames).tobytes())
        for flags, tracks in runs:
            is_present = np.frombuffer(flags, dtype=np.bool_)
            if presence := span.presence(is_present):
                yield presence, is_present, list(tracks)

    def _rearranged(self, now: list[Sighting], frame: int) -> list[Track]:
        found = match([Sighting(it.picture, it.kind) for it in self._shown], now)
        matches = [None if n is None else self._shown[n] for n in found]
        ranks = np.array([self._ranks[it] if it else NEW for it in matches], dtype=np.int64)
        order: Sequence[int] = range(len(now))
        if not is_in_order(ranks):
            before = [(track or it).picture for track, it in zip(matches, now, strict=True)]
            restacked, stays = restack(ranks, *_boxes([it.picture for it in now], before))
            order = restacked.tolist()
            matches = [track if stay else None for track, stay in zip(matches, stays, strict=True)]
        taken, staying = set(self._shown), set(matches)
        for leaving in taken - staying:
            leaving.toggles.append(frame)
        self._ranks, track = {}, None
        for rank, index in enumerate(order):
            after, track, (picture, kind) = track, matches[index], now[index]
            if track is None:
                nearby = self.paint_order.vacancies(after, lambda it: it not in staying)
                free = [it for it in nearby if it.kind == kind and it not in taken]
                if track := next((it for it in free if it.picture == picture), [*free, None][0]):
                    track.toggles.append(frame)
                else:
                    track = Track(picture, frame, self._admission, kind)
                    self.paint_order.insert(track, after)
                staying.add(track)
            matches[index], self._ranks[track] = track, rank
        self._is_shuffled = list(order) != sorted(order)
        return [track for track in matches if track]


def _boxes(pictures: Sequence[Picture], before: Sequence[Picture]) -> tuple[Floats, Floats]:
    """The bounds of each picture, now and in the last frame."""
    now = [reach(picture, IDENTITY) for picture in pictures]
    rows = zip(now, before, pictures, strict=True)
    then = [box if old == new else reach(old, IDENTITY) for box, old, new in rows]
    return np.array(now), np.array(then)
