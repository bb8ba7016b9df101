"""Follows the members of one crowd from frame to frame, as arrays."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, fields
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vivant.export.tracks.admission import Admission
from vivant.export.tracks.channels import Flags, Presence, Span
from vivant.export.tracks.kernels.restacking import NEW, Indices, is_in_order, restack
from vivant.export.tracks.paint_order import PaintOrder
from vivant.export.tracks.transforms import Motion, Placement, place
from vivant.export.tracks.user_space import UNBOUNDED, UserSpace
from vivant.geometry.arrays import Floats
from vivant.geometry.path import Path
from vivant.paint.plan.reach import pose_reach
from vivant.paint.vector.lines import lines_of
from vivant.picture.nodes import Crowd, Source

_Row = list[NDArray[Any]]

# Members are read out about this many samples at a time, so that the recording is never copied
# whole. Each batch is a pass over all frames, so there are not many.
_BATCH_SAMPLES, _MOST_BATCHES = 30_000, 16


@dataclass(frozen=True, slots=True)
class Member:
    """What one slot shows. `steps` indexes the frames asked for, and the rest has a row each.

    A line is one member: `at` holds its points, and `scale` its width.
    """

    steps: Indices
    at: Floats
    angle: Floats
    scale: Floats
    pose: Indices
    color: Floats
    outside: Floats  # how many pixels off the canvas its place is

    def first(self, count: int) -> "Member":
        return Member(*(getattr(self, field.name)[:count] for field in fields(self)))


class Body(NamedTuple):
    """Neighbours that move as one, such as a trunk and its crown. Lines have no placement."""

    presence: Presence
    is_present: Flags  # in each of the crowd's frames
    members: list[Member]
    placement: Placement | None


class CrowdRecording:
    """Members are followed by key, or else by index. A slot is a place in the paint order."""

    def __init__(self, crowd: Crowd, frame: int, admission: Admission) -> None:
        self.crowd = self._boldest = crowd
        # A pose that a crowd lists twice is here twice, so that a cycle through it stays in order.
        self.poses: list[Path | Source] = []
        self._number_of: dict[tuple[Path | Source, int], int] = {}
        self._admission = admission
        self._order = PaintOrder[int]()
        self._count = 0
        self._last_slot_of: dict[int, int] = {}
        self._index_of: dict[int, int] = {}  # in the last frame
        # For each member of the last frame: its key, its slot, and that slot's rank among them.
        self._keys = self._slots = self._ranks = self._numbers = np.zeros(0, dtype=np.int64)
        self._starts: list[int] = []
        self._rows: list[_Row] = []
        self.note(crowd, frame)

    def note(self, crowd: Crowd, frame: int) -> None:
        if not self._rows or crowd.poses != self.crowd.poses:
            self._numbers = np.array(list(self._numbered(crowd)), dtype=np.int64)
        keys, columns = self._columns(crowd)
        if keys is None:
            keys = np.arange(len(columns[0]), dtype=np.int64)
        if not np.array_equal(keys, self._keys) or not is_in_order(self._ranks):
            self._place(crowd, keys)
        row: _Row = [self._slots, *columns]
        if self._rows:  # A column that has not changed is kept once.
            pairs = zip(self._rows[-1], row, strict=True)
            row = [old if np.array_equal(old, new) else new for old, new in pairs]
        self.crowd = crowd
        self._boldest = max(
            crowd, self._boldest, key=lambda it: it.stroke.width if it.stroke else 0
        )
        self._starts.append(frame)
        self._rows.append(row)

    def shared_color(self, frames: Indices, channels: slice) -> Floats | None:
        """These channels at each of the frames, if all members always have the same."""
        colors = [row[-1][:, channels] for row in self._rows_at(frames)]
        known = [each[0] for each in colors if len(each)]
        if not known or any((each != each[:1]).any() for each in colors):
            return None
        return np.array([each[0] if len(each) else known[0] for each in colors], dtype=np.float64)

    def bodies(self, span: Span, scale: float, space: UserSpace = UNBOUNDED) -> Iterator[Body]:
        """From back to front, but for any that never near the canvas. `span` is the crowd's."""
        reaches = np.array([pose_reach(pose, self._boldest) for pose in self.poses])
        for _, run in groupby(self._members(span.frames, space), key=_movement):
            members = list(run)
            is_present = np.zeros(len(span.frames), dtype=np.bool_)
            is_present[members[0].steps] = True
            if not (presence := span.presence(is_present)):
                continue
            members = [member.first(len(presence.span.frames)) for member in members]
            placement, first = None, members[0]
            if not self.crowd.segments:
                reach = np.max([reaches[member.pose].max(axis=0) for member in members], axis=0)
                alpha = np.sum([member.color[:, 3] for member in members], axis=0)
                motion = Motion(first.at, first.angle, first.scale, reach, alpha=alpha)
                placement = place(presence.span, motion, scale, first.outside)
                if not placement.shows:
                    continue
            yield Body(presence, is_present, members, placement)

    def _members(self, frames: Indices, space: UserSpace) -> Iterator[Member]:
        rows, order = self._rows_at(frames), np.array(list(self._order), dtype=np.int64)
        counts = np.zeros(self._count, dtype=np.int64)
        for row in rows:
            counts[row[0]] += 1
        order = order[counts[order] > 0]
        size = max(_BATCH_SAMPLES, counts.sum() / _MOST_BATCHES)
        starts = np.flatnonzero(np.diff((np.cumsum(counts[order]) - 1) // size)) + 1
        for slots in np.split(order, starts):
            yield from self._batch(slots, counts[slots], frames, space)

    def _batch(
        self, slots: Indices, counts: Indices, frames: Indices, space: UserSpace
    ) -> Iterator[Member]:
        """The members in these slots, each of which shows in so many of the frames."""
        rows = self._rows_at(frames)
        ends = np.cumsum(counts)
        # Where the next sample of each slot goes. Other slots have none.
        cursor = np.full(self._count, -1)
        cursor[slots] = ends - counts
        steps, outside = np.empty(counts.sum(), np.int32), np.zeros(counts.sum(), np.float32)
        columns = [np.empty((len(steps), *it.shape[1:]), it.dtype) for it in rows[0][1:]]
        for step, (frame, (own, *values)) in enumerate(zip(frames.tolist(), rows, strict=True)):
            chosen = np.flatnonzero(cursor[own] >= 0)
            places = cursor[own[chosen]]
            cursor[own[chosen]] += 1
            steps[places] = step
            for column, each in zip(columns, values, strict=True):
                column[places] = each[chosen]
            if not self.crowd.segments:
                outside[places] = space.outside(frame, values[0][chosen])
        at, angle, scale, pose, color = columns
        for run in map(slice, ends - counts, ends):
            yield Member(
                steps[run].astype(np.int64),
                at[run].copy(),
                angle[run].copy(),
                scale[run].astype(np.float64),
                pose[run].astype(np.int64),
                color[run].astype(np.float64),
                outside[run].astype(np.float64),
            )

    def _numbered(self, crowd: Crowd) -> Iterator[int]:
        counts = Counter[Path | Source]()
        for pose in crowd.poses:
            counts[pose] += 1
            number = self._number_of.setdefault((pose, counts[pose]), len(self.poses))
            self.poses += [pose] * (number == len(self.poses))
            yield number

    def _rows_at(self, frames: Indices) -> list[_Row]:
        return [self._rows[n] for n in np.searchsorted(self._starts, frames, side="right") - 1]

    def _columns(self, crowd: Crowd) -> tuple[Indices | None, _Row]:
        if not crowd.segments:
            pose = self._numbers[crowd.pose].astype(np.int32)
            return crowd.keys, [crowd.at, crowd.angle, crowd.scale_by, pose, crowd.color]
        points, widths, colors, keys = lines_of(crowd)
        unused = np.zeros(len(widths), dtype=np.int8)
        return keys, [points, unused, widths[:, None], unused, colors]

    def _place(self, crowd: Crowd, keys: Indices) -> None:
        """Give each member a slot, so that those that overlap are painted in order."""
        names, index_of = _distinct(keys.tolist()), self._index_of
        earlier = np.array([index_of.get(name, NEW) for name in names], dtype=np.int64)
        self._index_of = {name: n for n, name in enumerate(names)}
        ranks, slots = (np.append(each, NEW)[earlier] for each in (self._ranks, self._slots))
        order, stays = np.arange(len(names)), earlier != NEW
        if not is_in_order(ranks):
            boxes = _boxes(crowd)
            before = np.where(stays[:, None], _boxes(self.crowd)[earlier], boxes)
            order, stays = restack(ranks, boxes, before)
        staying = set(slots[stays].tolist())
        for rank in np.flatnonzero(~stays[order]).tolist():
            after, own = int(slots[order[rank - 1]]) if rank else None, order[rank]
            slots[own] = slot = self._new_slot(names[own], after, staying)
            staying.add(slot)
        self._keys, self._slots, self._ranks = keys, slots, np.argsort(order)

    def _new_slot(self, name: int, after: int | None, staying: set[int]) -> int:
        """One that comes back takes its old slot, if that is in the right place."""
        slot = self._last_slot_of.get(name)
        if slot is None or slot not in self._order.vacancies(after, lambda it: it not in staying):
            slot = self._last_slot_of[name] = self._count
            self._admission.count_things(1)
            self._order.insert(slot, after)
            self._count += 1
        return slot


def _movement(member: Member) -> tuple[bytes, ...]:
    return tuple(each.tobytes() for each in (member.steps, member.at, member.angle, member.scale))


def _boxes(crowd: Crowd) -> Floats:
    """The (n, 4) bounds of the members. They are empty where no order would look different."""
    if crowd.segments:
        points, widths, *_ = lines_of(crowd)
        low, high = (
            points.min(axis=1) - widths[:, None] / 2,
            points.max(axis=1) + widths[:, None] / 2,
        )
    else:
        sides = np.array([pose_reach(pose, crowd) for pose in crowd.poses])[crowd.pose]
        sides *= np.abs(crowd.scale_by)
        cos, sin = np.abs(np.cos(crowd.angle))[:, None], np.abs(np.sin(crowd.angle))[:, None]
        reach = sides * cos + sides[:, ::-1] * sin
        low, high = crowd.at - reach, crowd.at + reach
    is_one_ink = isinstance(crowd.poses[0], Path) and (crowd.color == crowd.color[:1])[:, :3].all()
    return np.hstack([low + np.inf, high - np.inf] if is_one_ink else [low, high])


def _distinct(keys: list[int]) -> list[int]:
    """Members that share a key are told apart by their order."""
    seen = dict.fromkeys(keys, 0)
    if len(seen) == len(keys):
        return keys
    names = []
    for key in keys:
        names.append(key + (seen[key] << 64))
        seen[key] += 1
    return names
