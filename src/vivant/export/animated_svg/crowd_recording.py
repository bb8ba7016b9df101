"""Follows the members of one crowd from frame to frame, as arrays."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vivant.export.animated_svg.admission import Admission
from vivant.export.animated_svg.paint_order import PaintOrder
from vivant.geometry.arrays import Floats
from vivant.geometry.path import Path
from vivant.picture.nodes import Crowd, Source

Indices = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Member:
    """One element's story. `steps` indexes the frames asked for, and the rest has a row each."""

    steps: Indices
    at: Floats
    angle: Floats
    scale: Floats
    pose: Indices
    color: Floats

    def first(self, count: int) -> "Member":
        return Member(*(getattr(self, field.name)[:count] for field in fields(self)))


class CrowdRecording:
    """Members are followed by key, or else by index. A seat is an element of the document."""

    def __init__(self, crowd: Crowd, frame: int, admission: Admission) -> None:
        self.crowd = crowd
        self.poses: dict[Path | Source, int] = {}
        self._admission = admission
        self._paint_order = PaintOrder[int]()
        self._count = 0
        self._seat_of: dict[int, int] = {}
        self._taken: list[int] = []  # in the order of the paint_order
        self._last_seat_of: dict[int, int] = {}
        self._keys = self._seats = self._numbers = np.zeros(0, dtype=np.int64)
        self._starts: list[int] = []
        self._rows: list[list[NDArray[Any]]] = []
        self.note(crowd, frame)

    def note(self, crowd: Crowd, frame: int) -> None:
        keys = np.arange(len(crowd.at), dtype=np.int64) if crowd.keys is None else crowd.keys
        if not np.array_equal(keys, self._keys):
            self._keys, self._seats = keys, self._seated(keys.tolist())
        if not self._rows or crowd.poses != self.crowd.poses:
            numbers = [self.poses.setdefault(pose, len(self.poses)) for pose in crowd.poses]
            self._numbers = np.array(numbers, dtype=np.int64)
        row: list[NDArray[Any]] = [
            self._seats,
            crowd.at,
            crowd.angle,
            crowd.scale_by,
            self._numbers[crowd.pose].astype(np.int32),
            crowd.color,
        ]
        if self._rows:  # A column that has not changed is kept once.
            pairs = zip(self._rows[-1], row, strict=True)
            row = [old if np.array_equal(old, new) else new for old, new in pairs]
        self.crowd = crowd
        self._starts.append(frame)
        self._rows.append(row)

    def shared_color(self, frames: Indices, channels: slice) -> Floats | None:
        """These channels at each of the frames, if all members always have the same."""
        colors = [row[-1][:, channels] for row in self._rows_at(frames)]
        known = [each[0] for each in colors if len(each)]
        if not known or any((each != each[:1]).any() for each in colors):
            return None
        return np.array([each[0] if len(each) else known[0] for each in colors], dtype=np.float64)

    def members(self, frames: Indices) -> Iterator[Member]:
        """In paint order."""
        rows = self._rows_at(frames)
        steps = np.repeat(np.arange(len(rows), dtype=np.int32), [len(row[0]) for row in rows])
        seats, at, angle, scale, pose, color = map(np.concatenate, zip(*rows, strict=True))
        order = np.argsort(seats, kind="stable")
        ends = np.cumsum(np.bincount(seats, minlength=self._count)).tolist()
        for seat in self._paint_order:
            if len(own := order[ends[seat - 1] if seat else 0 : ends[seat]]):
                yield Member(
                    steps[own].astype(np.int64),
                    at[own],
                    angle[own],
                    scale[own].astype(np.float64),
                    pose[own].astype(np.int64),
                    color[own].astype(np.float64),
                )

    def _rows_at(self, frames: Indices) -> list[list[NDArray[Any]]]:
        return [self._rows[n] for n in np.searchsorted(self._starts, frames, side="right") - 1]

    def _seated(self, keys: list[int]) -> Indices:
        names = _distinct(keys)
        seat_of = {name: self._seat_of[name] for name in names if name in self._seat_of}
        staying = set(seat_of.values())
        # A newcomer goes over as many as it is painted over. Its neighbour may have drifted far.
        stayers = iter([seat for seat in self._taken if seat in staying])
        self._taken = []
        for name in names:
            if name in seat_of:
                self._taken.append(next(stayers))
            else:
                after = self._taken[-1] if self._taken else None
                nearby = self._paint_order.vacancies(after, lambda it: it not in staying)
                # One that comes back takes its old seat, if that is in the right place.
                seat = self._last_seat_of.get(name, self._count)
                if seat == self._count or seat not in nearby:
                    seat = self._last_seat_of[name] = self._count
                    self._admission.count_things(1)
                    self._paint_order.insert(seat, after)
                    self._count += 1
                seat_of[name] = seat
                staying.add(seat)
                self._taken.append(seat)
        self._seat_of = seat_of
        return np.array([seat_of[name] for name in names], dtype=np.int64)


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
