"""Everything that can reach a scene from outside, stamped by step and not by wall time."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from vivant.geometry.arrays import Point
from vivant.geometry.box import Box
from vivant.scene.params import Value


@dataclass(frozen=True, slots=True)
class PointerAt:
    """A pointer arrives, moves, presses or lifts. `at` is in scene units; ids are 0 or more."""

    id: int
    at: Point
    down: bool = False


@dataclass(frozen=True, slots=True)
class PointerGone:
    id: int


@dataclass(frozen=True, slots=True)
class Key:
    """Names are lower case: "a", "1", "space", "left", "enter"."""

    name: str
    down: bool


@dataclass(frozen=True, slots=True)
class SetParam:
    name: str
    value: Value


@dataclass(frozen=True, slots=True)
class Resize:
    box: Box


@dataclass(frozen=True, slots=True)
class Restart:
    seed: int


Event: TypeAlias = PointerAt | PointerGone | Key | SetParam | Resize | Restart


class Timeline:
    """Events by step. Those of step n act just before the step that leads from n - 1 to n."""

    def __init__(self, stamped: Iterable[tuple[int, Event]] = (), end: int = 0) -> None:
        self._steps: list[int] = []
        self._events: dict[int, list[Event]] = {}
        for step, event in sorted(stamped, key=lambda each: each[0]):
            if step not in self._events:
                self._steps.append(step)
            self._events.setdefault(step, []).append(event)
        self.end = max([end, *self._steps[-1:]])  # the last step recorded

    def __iter__(self) -> Iterator[tuple[int, Event]]:
        return ((step, event) for step in self._steps for event in self._events[step])

    def at(self, step: int) -> Sequence[Event]:
        return self._events.get(step, ())

    def next_from(self, step: int) -> int | None:
        """The first step from `step` on that has events."""
        index = bisect_left(self._steps, step)
        return self._steps[index] if index < len(self._steps) else None
