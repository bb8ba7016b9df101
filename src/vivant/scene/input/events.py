"""Everything that can reach a scene from outside, stamped by step and not by wall time."""

from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from vivant.errors import VivantError, unknown
from vivant.geometry.arrays import Point, as_number, as_point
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


@dataclass(frozen=True, slots=True)
class Sense:
    """A sense has a new value: a number, or a microphone's row of levels after its time."""

    name: str
    value: float | tuple[int, bytes]


Event: TypeAlias = PointerAt | PointerGone | Key | SetParam | Resize | Restart | Sense

_TYPES = ("pointer", "gone", "key", "set", "resize", "restart", "sense")


def event_from(fields: Mapping[str, Any]) -> Event:
    """An event from its JSON form, which takes and browsers share. A `set` is not yet parsed."""
    kind = typed_field(fields, "type", str)
    if kind == "pointer":
        at = as_point("at", typed_field(fields, "at", list))
        return PointerAt(typed_field(fields, "id", int), at, typed_field(fields, "down", bool))
    if kind == "gone":
        return PointerGone(typed_field(fields, "id", int))
    if kind == "key":
        return Key(typed_field(fields, "name", str), typed_field(fields, "down", bool))
    if kind == "set":
        return SetParam(typed_field(fields, "name", str), typed_field(fields, "value", object))
    if kind == "resize":
        return Resize(box_field(fields))
    if kind == "restart":
        return Restart(typed_field(fields, "seed", object))
    if kind == "sense":
        return Sense(typed_field(fields, "name", str), as_number("value", fields.get("value")))
    raise unknown("type of event", kind, _TYPES)


def fields_of(event: Event) -> dict[str, object]:
    """The inverse of `event_from`."""
    match event:
        case PointerAt(id, at, down):
            return {"type": "pointer", "id": id, "at": list(at), "down": down}
        case PointerGone(id):
            return {"type": "gone", "id": id}
        case Key(name, down):
            return {"type": "key", "name": name, "down": down}
        case SetParam(name, value):
            return {"type": "set", "name": name, "value": value}
        case Resize(box):
            return {"type": "resize", "box": list(box)}
        case Restart(seed):
            return {"type": "restart", "seed": seed}
        case Sense(name, reading):
            stored = [reading[0], *reading[1]] if isinstance(reading, tuple) else reading
            return {"type": "sense", "name": name, "value": stored}


def typed_field(fields: Mapping[str, Any], name: str, kind: type) -> Any:
    if name not in fields:
        raise VivantError(f'"{name}" is missing.')
    if not isinstance(fields[name], kind):
        raise VivantError(f'"{name}" must be of type {kind.__name__}, not {fields[name]!r:.40}.')
    return fields[name]


def box_field(fields: Mapping[str, Any]) -> Box:
    box = Box(*as_point("box", typed_field(fields, "box", list)))
    if min(box) <= 0:
        raise VivantError(f'"box" must be above 0 each way, not {tuple(box)}.')
    return box


class Timeline:
    """Events by step. Those of step n act just before the step that leads from n - 1 to n."""

    def __init__(self, stamped: Iterable[tuple[int, Event]] = (), end: int = 0) -> None:
        self._steps: list[int] = []
        self._events: dict[int, list[Event]] = {}
        self.end = end  # the last step recorded
        for step, event in sorted(stamped, key=lambda each: each[0]):
            self.add(step, event)

    def add(self, step: int, event: Event) -> None:
        """It acts after those that the step has already."""
        if step not in self._events:
            insort(self._steps, step)
            self._events[step] = []
        self._events[step].append(event)
        self.end = max(self.end, step)

    def __iter__(self) -> Iterator[tuple[int, Event]]:
        return ((step, event) for step in self._steps for event in self._events[step])

    def at(self, step: int) -> Sequence[Event]:
        return self._events.get(step, ())

    def next_from(self, step: int) -> int | None:
        """The first step from `step` on that has events."""
        index = bisect_left(self._steps, step)
        return self._steps[index] if index < len(self._steps) else None
