"""The requests that an export plays a scene through. They are the same on any machine.

A rehearsal shows which files and letters a page needs, and whether a compiled scene draws what
Python does. It moves by counted steps, and so wall time plays no part in it.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

from vivant.scene.params import Param, Value
from vivant.scene.run import Run

Request: TypeAlias = dict[str, Any]
_Event: TypeAlias = dict[str, Any]

# Seconds, for a scene with no length of its own. One that must be stepped costs far more.
_USUAL_LENGTH, _USUAL_STEPPED_LENGTH = 30.0, 6.0
_MOST_SEEKS, _MOST_STEPS = 60, 1800
_FRAMES_A_SECOND = 10
_PROBES = 8
_FRAMES_OF_A_VARIANT, _PRESSES = 3, 3
# A whole number with no more values than this may pick a file, as a choice does.
_MOST_LISTED = 16
# The pointer tours the box, and the jump between places shares no factor with their number.
_COLUMNS, _ROWS, _JUMP = 7, 5, 11
_PLAYING: list[list[_Event]] = [[{"type": "pause", "paused": False}], [], []]


@dataclass(frozen=True)
class Trial:
    """What one newly opened player is asked."""

    label: str  # ends the sentence "It differs ...". It is empty for the scene as exported
    requests: list[Request]
    is_transparent: bool = False


def trials_for(run: Run, keys: Iterable[str]) -> list[Trial]:
    """The scene as exported, then with `keys` pressed, in another shape, and with other values."""
    script = _Script(run)
    trials = [Trial("", script.requests([*script.tour(), *_PLAYING]))]
    if presses := list(script.presses(sorted(keys))):
        trials.append(Trial("under a key", script.requests(presses)))
    width, height = run.size
    upright = script.requests(script.glimpse(), (min(width, height), max(width, height) + 1))
    trials.append(Trial("when transparent and upright", upright, is_transparent=True))
    for name, parameter in run.scene.parameters.items():
        for value in _other_values(parameter, run.scene.values[name]):
            change = {"type": "set", "name": name, "value": value}
            trials.append(Trial(f"with {name}={value}", script.requests(script.glimpse(change))))
    return trials


def _other_values(parameter: Param, value: Value) -> Sequence[Value]:
    if parameter.kind == "flag":
        return [not value]
    if parameter.kind == "image":
        return [parameter.default] if value != parameter.default else []
    if parameter.kind != "number":
        return [each for each in parameter.choices if each != value]
    assert isinstance(value, int | float)
    low = -math.inf if parameter.low is None else parameter.low
    high = math.inf if parameter.high is None else parameter.high
    if parameter.whole and high - low < _MOST_LISTED:
        return [each for each in range(math.ceil(low), math.floor(high) + 1) if each != value]
    nudge = 1 if parameter.whole else min(high - low, max(abs(value), 1)) / 8
    return [each for each in (value - nudge, value + nudge) if low <= each <= high][:1]


class _Script:
    """Gives the events of each frame."""

    def __init__(self, run: Run) -> None:
        self._run, stage = run, run.stage
        if not run.scene.remembers and stage.clear:
            # Only a view tells whether the scene shows an inset that remembers.
            for n in range(_PROBES):
                with suppress(Exception):  # The rehearsal itself reports what goes wrong.
                    run.view((stage.loop or stage.duration or _USUAL_LENGTH) * n / _PROBES)
                if run.scene.remembers:
                    break
        self._is_stepped = run.scene.remembers or not stage.clear
        usual = _USUAL_STEPPED_LENGTH if self._is_stepped else _USUAL_LENGTH
        self._steps = max(run.step_at(stage.loop or stage.duration or usual), run.timeline.end, 1)
        stride = max(1, round(stage.rate / _FRAMES_A_SECOND))
        self._stride = stride if self._is_stepped else max(stride, self._steps // _MOST_SEEKS)

    def requests(
        self, frames: Iterable[list[_Event]], size: tuple[int, int] | None = None
    ) -> list[Request]:
        """It starts paused. Frames are less than a step apart, which no time budget cuts."""
        first, *rest = frames
        events = [[{"type": "pause", "paused": True}, *first], *rest]
        gap, pixels = 0.7 / self._run.stage.rate, list(size or self._run.size)
        return [{"now": n * gap, "size": pixels, "events": each} for n, each in enumerate(events)]

    def tour(self) -> Iterator[list[_Event]]:
        yield []
        last = min(self._steps, _MOST_STEPS) if self._is_stepped else self._steps
        for turn, step in enumerate(range(self._stride, last + 1, self._stride)):
            yield self._go(step, self._pointer(turn))

    def glimpse(self, *opening: _Event) -> Iterator[list[_Event]]:
        yield list(opening)
        for turn in range(_FRAMES_OF_A_VARIANT):
            step = self._steps * (turn + 1) // (_FRAMES_OF_A_VARIANT + 1)
            yield self._go(step, self._pointer(turn))

    def presses(self, keys: list[str]) -> Iterator[list[_Event]]:
        for name in keys:
            for down in (True, False) * _PRESSES:
                yield [{"type": "key", "name": name, "down": down}, *[{"type": "step"}] * 2]

    def _go(self, step: int, event: _Event) -> list[_Event]:
        """Seek to `step` where that is instant, and otherwise move on by a stride."""
        if self._is_stepped:
            return [event, *[{"type": "step"}] * self._stride]
        return [{"type": "seek", "t": step / self._run.stage.rate}, event, *[{"type": "step"}] * 3]

    def _pointer(self, turn: int) -> _Event:
        """It comes, presses, moves on and at times goes."""
        if turn % 8 == 7:
            return {"type": "gone", "id": 0}
        places = _COLUMNS * _ROWS
        row, column = divmod((places // 2 + turn // 2 * _JUMP) % places, _COLUMNS)
        width, height = self._run.opening_box
        at = [width * (column + 0.5) / _COLUMNS, height * (row + 0.5) / _ROWS]
        return {"type": "pointer", "id": 0, "at": at, "down": turn % 2 > 0}
