"""A run driven by the wall clock, for every host that shows a scene live."""

import time
from collections.abc import Callable, Sequence

from vivant.geometry.arrays import Point, PointLike
from vivant.scene.events import Event, Key, PointerAt, PointerGone, Resize, Restart, SetParam
from vivant.scene.run import Run
from vivant.scene.simulation import parse_values
from vivant.scene.stage import as_size

# A longer gap between frames is a stall or a sleep. The scene skips it and does not catch up.
_LONGEST_GAP = 0.1
# Seconds of stepping for one frame. Past it a heavy scene slows down, and the host stays lively.
_STEPPING_BUDGET = 0.025
# A step this nearly due is taken, or `run.picture` would round up and take it without its input.
_NEARLY = 1 - 1e-4


class Live:
    """Queues input for the next step, and turns wall time into a bounded number of steps.

    `on_events(step, events)` hears of each step and its input, which is all that a take needs.
    `on_step()` is called after each step.
    """

    def __init__(
        self,
        run: Run,
        on_events: Callable[[int, Sequence[Event]], None] | None = None,
        on_step: Callable[[], None] | None = None,
    ) -> None:
        self.run = run
        self.on_events = on_events
        self.on_step = on_step
        self.paused = False
        self._lead = 0.0  # seconds since the last step
        self._last: float | None = None
        self._pending: list[Event] = []

    @property
    def t(self) -> float:
        """The run's time, for `run.picture`."""
        return self.run.world.step / self.run.stage.rate + self._lead

    def send(self, event: Event) -> None:
        """Queue an event. A move or a setting replaces one that it makes pointless."""
        for index in reversed(range(len(self._pending))):
            if _subject(self._pending[index]) == _subject(event):
                if _supersedes(event, self._pending[index]):
                    del self._pending[index]
                break
        self._pending.append(event)

    def set(self, name: str, value: object) -> None:
        """Check a parameter's new value, and queue it."""
        for declared, parsed in parse_values(self.run.scene.parameters, {name: value}).items():
            self.send(SetParam(declared, parsed))

    def resize(self, size: PointLike) -> None:
        """The output is now this many pixels."""
        self.run.size = as_size(size)
        if self.run.stage.fit == "adapt":
            self.send(Resize(self.run.stage.box_for(self.run.size)))

    def to_scene(self, pixel: Point) -> Point:
        x, y = self.run.viewport.inverse().apply(pixel).tolist()
        return x, y

    def update(self, now: float) -> int:
        """Move on to wall time `now`, in seconds. Returns the number of steps taken."""
        gap = 0.0 if self._last is None or self.paused else now - self._last
        self._last = now
        self._lead += min(max(gap, 0.0), _LONGEST_GAP)
        dt, steps = 1 / self.run.stage.rate, 0
        give_up = time.perf_counter() + _STEPPING_BUDGET
        try:
            while self._lead >= dt * _NEARLY and (not steps or time.perf_counter() < give_up):
                self._lead -= dt
                self.step()
                steps += 1
        finally:
            # Time that there was no budget for is dropped.
            self._lead = self._lead if 0 <= self._lead < dt * _NEARLY else 0.0
        return steps

    def step(self) -> None:
        """Take one step now, even if paused."""
        step = self.run.world.step + 1
        events = [*self.run.timeline.at(step), *self._take_due()]
        if self.on_events:
            self.on_events(step, events)
        self.run.advance(events)
        if self.on_step:
            self.on_step()

    def _take_due(self) -> list[Event]:
        """A key that is let go as soon as it is pressed stays down for this step, to be seen."""
        keys = [each for each in self._pending if isinstance(each, Key)]
        pressed = {key.name for key in keys if key.down}
        final = {key.name: key for key in keys if key.name in pressed}
        later: list[Event] = [key for key in final.values() if not key.down]
        due, self._pending = [each for each in self._pending if each not in later], later
        return due


def _subject(event: Event) -> object:
    match event:
        case PointerAt(id) | PointerGone(id):
            return id
        case SetParam(name) | Key(name):
            return type(event), name
    return type(event)


def _supersedes(new: Event, old: Event) -> bool:
    if isinstance(new, PointerAt):
        return isinstance(old, PointerAt) and old.down == new.down
    return isinstance(new, SetParam | Resize | Restart) or new == old
