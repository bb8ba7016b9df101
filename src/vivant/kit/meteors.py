"""Streamers fired in arcs. All is a function of time and pointer, so any moment comes at once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

import vivant as v

# The head's pull changes sign over this many units above and below it, so the arc never jumps.
_LEVEL_ZONE = 10.0


@dataclass(frozen=True)
class Ember:
    """A spark's life, in seconds. Its scale starts at `size` and gains `growth` a second."""

    life: float = 2.8
    size: float = 0.25
    growth: float = 0.2
    brightest: float = 0.85

    def scale(self, age: float) -> float:
        return self.size + self.growth * age

    def alpha(self, age: float) -> float:
        """Brightest at half its life, and 0 before and after it."""
        return self.brightest * math.sin(math.pi * age / self.life) if 0 < age < self.life else 0.0


@dataclass(frozen=True)
class Meteor:
    """A flight from `start`, at `speed` and at `angle` above the horizon, in units and seconds.

    Its `count` points each fly `lag` behind the one before. Once the tail falls faster than
    `fade_speed` it loses `fade_rate` of its alpha a second. It is first launched at `delay`, and
    has been flying for ever before that, so the sky is never empty.
    """

    start: v.Point
    speed: float
    angle: v.Turn
    leftwards: bool = False
    delay: float = 0.0
    gravity: float = 70.0
    reach: float = 300.0
    count: int = 10
    lag: float = 1 / 3
    fade_speed: float = 84.0
    fade_rate: float = 0.6
    ember: Ember = Ember()

    def __post_init__(self) -> None:
        v.require_turn(self.angle)
        if min(self.gravity, self.fade_rate, self.lag) <= 0 or self.count < 2:
            raise v.VivantError(
                "A meteor needs `gravity`, `fade_rate` and `lag` above 0, and a `count` above 1."
            )

    @property
    def peak_time(self) -> float:
        """The age at which the head starts to fall, and the ember lights."""
        return max(self.speed * math.sin(self.angle.rad), 0.0) / self.gravity

    @property
    def fade_time(self) -> float:
        """The age at which the tail falls at `fade_speed`."""
        falling = (self.speed * math.sin(self.angle.rad) + self.fade_speed) / self.gravity
        return (self.count - 1) * self.lag + max(falling, 0.0)

    @property
    def life(self) -> float:
        return self.fade_time + 1 / self.fade_rate

    def age(self, t: float, loop: float | None = None) -> float:
        """Seconds since the last launch. It rests between flights so that they fill a `loop`."""
        if loop is not None and loop < self.life:
            raise v.VivantError(
                f"A meteor that flies for {self.life:.2f} s does not fit a loop of {loop:g} s."
            )
        period = self.life if loop is None else loop / (loop // self.life)
        return (t % (loop or period) - self.delay) % period

    def alpha(self, age: float) -> float:
        return min(max(1 - self.fade_rate * (age - self.fade_time), 0.0), 1.0)

    def points(self, age: float, pointers: Sequence[v.Pointer] = ()) -> v.Floats:
        """(count, 2), head first. Pointers in reach steer the launch and jostle the points."""
        calm = self._flight(age, self.angle.rad)
        steer, jostle = 1.0, np.zeros_like(calm)
        for pointer in pointers:
            towards = pointer.at - calm
            distance = np.sqrt((towards * towards).sum(axis=1))
            force = pointer.presence * np.sqrt(np.maximum(self.reach - distance, 0))
            steer *= 1 + min(max(-towards[0, 1] / _LEVEL_ZONE, -1), 1) * force[0] / 500
            force[1::2] *= -1
            jostle += towards * (force / 5 / np.where(distance > 0, distance, 1))[:, None]
        return (calm if steer == 1 else self._flight(age, steer * self.angle.rad)) + jostle

    def draw(
        self,
        f: v.Frame,
        streamer: v.SourceLike,
        width: float | None = None,
        ember: v.Picture | None = None,
    ) -> v.Picture:
        """The `streamer`, whose head is at its right, and `ember`, drawn round the origin."""
        age = self.age(f.t, f.loop)
        points, alpha = self.points(age, f.pointers), self.alpha(age)
        if alpha == 0:
            return v.group()
        # Mirrored, not turned over, so that the image stays the right way up.
        side = -1 if self.leftwards else 1
        body = v.rope(streamer, points[::-1] * (side, 1), width).scale(side, 1).fade(alpha)
        burning = age - self.peak_time
        if ember is None or not (glow := alpha * self.ember.alpha(burning)):
            return v.group(body)
        return v.group(body, ember.scale(self.ember.scale(burning)).fade(glow).move(*points[0]))

    def _flight(self, age: float, angle: float) -> v.Floats:
        ages = np.maximum(age - self.lag * np.arange(self.count, dtype=np.float64), 0)
        across = self.speed * math.cos(angle) * (-ages if self.leftwards else ages)
        height = self.speed * math.sin(angle) * ages - self.gravity * ages * ages / 2
        return np.stack([self.start[0] + across, self.start[1] - height], axis=1)
