"""How a fish moves: forwards, at a limited pitch, with a tail that follows the distance swum."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

import vivant as v
from vivant.kit import steering
from vivant.kit.shoal.stock import QUICK_RESPONSE, Stock, nearness

MOST_PITCH = 0.6
# A calm fish swims between these multiples of its cruising speed.
SLOWEST, FASTEST = 0.55, 1.7
# It turns round once it wishes this strongly to, and then holds its course for this many seconds,
# or a third less if it is frightened.
_RELUCTANCE, _COMMITMENT = 0.25, 1.4
# Climbs and dives flatten out towards these shares of the box's height, at this rate.
CEILING, FLOOR, _FLATTENING = 0.07, 0.9, 7.0
# Its velocity changes by at most this many times its speed a second, so every turn can be seen.
_AGILITY = 7.0
_OPENING_STEP = 1 / 60


class Before(NamedTuple):
    """A shoal at the start of a step."""

    velocity: v.Floats
    beat: v.Floats
    astray: v.Floats  # from the route
    drift: v.Floats  # its velocity less the route's


@dataclass
class Motion:
    """What changes about each fish. Places and velocities are (n, 2), and the rest (n,)."""

    at: v.Floats
    velocity: v.Floats
    acceleration: v.Floats
    route_at: v.Floats
    route_velocity: v.Floats
    speed: v.Floats  # counting the part that a turn hides
    course: v.Floats  # 1 to the right and -1 to the left
    may_turn_at: v.Floats  # seconds
    depth: v.Floats
    beat: v.Floats  # of the tail, which wraps at 1
    fright: v.Floats  # 1 while it bolts
    is_calm: bool = True  # nobody is frightened or out of their depth
    current: v.Floats | float = 0.0  # the water's velocity, which holds a formation in its place

    @staticmethod
    def opening(stock: Stock) -> "Motion":
        """Every fish on its route, already under way."""
        at = stock.routes.at(0.0)
        velocity = (at - stock.routes.at(-_OPENING_STEP)) / _OPENING_STEP
        return Motion(
            at=at.copy(order="F"),
            velocity=velocity.copy(order="F"),
            acceleration=np.zeros_like(at),
            route_at=at,
            route_velocity=velocity,
            speed=stock.cruise.copy(),
            course=np.copysign(1.0, velocity[:, 0]),
            may_turn_at=np.zeros(len(at)),
            depth=stock.depth.copy(),
            beat=stock.opening_beat.copy(),
            fright=np.zeros(len(at)),
        )

    def follow_routes(self, route_at: v.Floats, dt: float) -> Before:
        """Move the routes on by a step, and say how the fish stood to them until now."""
        astray, drift = self.at - self.route_at, self.velocity - self.route_velocity
        self.route_at, self.route_velocity = route_at, (route_at - self.route_at) / dt
        return Before(self.velocity, self.beat, astray, drift)

    def swim(
        self, stock: Stock, wish: v.Floats, effort: v.Floats, tick: v.Tick, loop: float | None
    ) -> None:
        """Head as nearly along `wish` as a fish can, at `effort` times the cruising speed."""
        across, down = wish.T
        turning = across * self.course < -_RELUCTANCE
        turning &= self.may_turn_at <= tick.t + _COMMITMENT / 3 * self.fright
        self.course[turning] *= -1
        self.may_turn_at[turning] = tick.t + min(_COMMITMENT, (loop or math.inf) / 4)

        slope = down / np.maximum(np.abs(across), SLOWEST)
        sunk = self.at[:, 1] * (_FLATTENING / tick.box.height)
        slope = np.maximum(slope, CEILING * _FLATTENING - sunk)
        slope = np.minimum(slope, FLOOR * _FLATTENING - sunk)
        slope = np.minimum(np.maximum(slope, -math.tan(MOST_PITCH)), math.tan(MOST_PITCH))
        speed = effort * stock.cruise
        level = speed / np.sqrt(1 + slope * slope)
        wanted = np.array([level * self.course, level * slope]).T

        response = np.maximum(stock.quickness, self.fright / QUICK_RESPONSE) * tick.dt
        response = np.minimum(response, 1.0)
        change = (wanted - self.velocity) * response[:, None]
        self.velocity = self.velocity + steering.limit(change, self.speed * (_AGILITY * tick.dt))
        self.speed += (speed - self.speed) * response
        self.at += self.velocity * tick.dt
        self.beat = self.beat + self.beats_a_second(stock, self.velocity) * tick.dt
        self.beat -= np.floor(self.beat)

    def beats_a_second(self, stock: Stock, velocity: v.Floats) -> v.Floats:
        return steering.lengths(velocity) / (stock.stride * nearness(self.depth))
