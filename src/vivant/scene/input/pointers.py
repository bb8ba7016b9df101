"""Pointers as scenes see them, derived once for every host."""

import math
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from vivant.geometry.arrays import Point
from vivant.geometry.box import Box
from vivant.scene.input.events import PointerAt

# Seconds for presence to go from 0 to 1, or back.
PRESENCE_TIME = 0.3
# Velocity is smoothed over about this long, since devices report in bursts.
_VELOCITY_TIME = 0.05
# A hand or a tracker at rest still trembles by about this many units.
_TREMOR = 2.0
# Apart from the ids that hosts give, which are never negative.
_SCRIPTED_ID = -1
# The wandering pointer's sways, as (period in seconds, share of the box, phase), across and down.
_WANDER = (((11.0, 0.30, 0.0), (4.3, 0.10, 1.0)), ((7.7, 0.24, 0.5), (3.1, 0.08, 2.4)))

Script: TypeAlias = Point | Literal["wander"]


@dataclass(frozen=True, slots=True)
class Pointer:
    """A mouse, a finger or a visitor, in scene units and seconds.

    `pressed` is true for the one step in which it went down. `presence` eases from 0 to 1 as it
    arrives and back as it leaves; it stays listed until that reaches 0.
    """

    id: int
    at: Point
    velocity: Point = (0.0, 0.0)
    down: bool = False
    pressed: bool = False
    still_for: float = 0.0
    presence: float = 1.0


@dataclass(slots=True)
class _Track:
    """What is known at a pointer's last event. The rest follows from the time since."""

    at: Point
    moved: float
    rest_at: Point
    rest_since: float
    turned: float  # when it last arrived or left
    level: float = 0.0  # its presence then, before easing
    here: bool = True
    velocity: Point = (0.0, 0.0)
    down: bool = False
    pressed: float = -math.inf

    def level_at(self, t: float) -> float:
        change = (t - self.turned) / PRESENCE_TIME
        return min(max(self.level + (change if self.here else -change), 0.0), 1.0)

    def velocity_at(self, t: float) -> Point:
        left = math.exp(-(t - self.moved) / _VELOCITY_TIME)
        return (self.velocity[0] * left, self.velocity[1] * left) if left > 1e-3 else (0.0, 0.0)


@dataclass(slots=True)
class Tracker:
    """Turns pointer events into pointers. It does no work between events, so seeking is instant."""

    dt: float
    _tracks: dict[int, _Track] = field(default_factory=dict)

    def move(self, event: PointerAt, t: float) -> None:
        if event.id not in self._tracks or not self._tracks[event.id].here:
            self._tracks = {
                id: each for id, each in self._tracks.items() if each.here or each.level_at(t)
            }
        track = self._tracks.setdefault(event.id, _Track(event.at, t, event.at, t, t - self.dt))
        if track.here:
            gain = (1 - math.exp(-self.dt / _VELOCITY_TIME)) / self.dt
            vx, vy = track.velocity_at(t)
            dx, dy = event.at[0] - track.at[0], event.at[1] - track.at[1]
            track.velocity = vx + gain * dx, vy + gain * dy
        else:
            track.level, track.turned, track.here = track.level_at(t), t, True
            track.velocity = 0.0, 0.0
        if math.dist(event.at, track.rest_at) > _TREMOR:
            track.rest_at, track.rest_since = event.at, t
        if event.down and not track.down:
            track.pressed = t
        track.at, track.moved, track.down = event.at, t, event.down

    def leave(self, id: int, t: float) -> None:
        if (track := self._tracks.get(id)) and track.here:
            track.level, track.turned, track.here, track.down = track.level_at(t), t, False, False

    def pointers(self, t: float) -> tuple[Pointer, ...]:
        """Those that are here, oldest first, and then those that are leaving."""
        return tuple(
            Pointer(
                id,
                track.at,
                track.velocity_at(t),
                track.down,
                t - track.pressed < self.dt * (1 - 1e-6),
                max(t - track.rest_since, 0.0),
                level * level * (3 - 2 * level),
            )
            for id, track in sorted(self._tracks.items(), key=lambda item: not item[1].here)
            if (level := track.level_at(t)) > 0
        )


def scripted(script: Script, t: float, box: Box, loop: float | None) -> Pointer:
    """The pointer of `--pointer`: at rest on a point, or wandering, in step with any loop."""
    if not isinstance(script, str):
        return Pointer(_SCRIPTED_ID, script, still_for=t)
    at, velocity = list(box.center), [0.0, 0.0]
    for axis, sways in enumerate(_WANDER):
        for period, share, phase in sways:
            pace = math.tau / (loop / max(1, round(loop / period)) if loop else period)
            at[axis] += box[axis] * share * math.sin(pace * t + phase)
            velocity[axis] += box[axis] * share * pace * math.cos(pace * t + phase)
    return Pointer(_SCRIPTED_ID, (at[0], at[1]), (velocity[0], velocity[1]))
