"""Closing a loop. Routes repeat by themselves, so each fish need only be on its own at the end."""

import math

import numpy as np

import vivant as v
from vivant.kit import steering
from vivant.kit.shoal.motion import Before, Motion
from vivant.kit.shoal.stock import Stock, nearness

# The last seconds of a loop, or its last half if that is less, bring every fish exactly home.
_CLOSING_TIME = 4.0
# A fish that is late swims at up to this many times its cruising speed.
_HASTE = 2.8
# In steps. Times such as 0.1 * 3 fall a hair short of the step that they mean.
_SLACK = 1e-4


class Homing:
    """One step of a looping shoal. `leisure` is 1 for a fish with time to spare, and 0 if late."""

    def __init__(self, stock: Stock, before: Before, tick: v.Tick, loop: float) -> None:
        self._stock, self._before, self._dt = stock, before, tick.dt
        self._closing = min(_CLOSING_TIME, loop / 2)
        to_end = loop - (tick.t - tick.dt * (1 - _SLACK)) % loop + tick.dt * _SLACK
        # A loop may end between steps. Fish are home by the last whole one, and coast from there.
        self._left = max(math.floor(to_end / tick.dt + _SLACK), 1) * tick.dt
        self._coast = to_end - self._left
        needed = steering.lengths(before.astray) / stock.cruise
        spare = self._left - min(self._closing, self._left) / 2
        self.leisure = v.ramp(needed / spare, 0.7, 0.35)
        # Nor is there time, near the end, to get back from another fright.
        self.heed = self.leisure * v.ramp(self._left, 0.7 * self._closing, 1.5 * self._closing)

    def hurry(self, now: Motion, wish: v.Floats, effort: v.Floats, homeward: v.Floats) -> None:
        """Turn the wishes of those that are late towards home."""
        late = 1 - self.leisure
        now.may_turn_at[late > 0.5] = 0
        wish += (homeward - wish) * late[:, None]
        effort += (np.clip(1.3 * steering.lengths(homeward), 0.5, _HASTE) - effort) * late

    def keep_up(self, now: Motion) -> None:
        """Fish in their slots turn with the route at once, so that they do not fall behind it."""
        before = self._before
        astray = steering.lengths(before.astray) / self._stock.spacing
        in_slot = v.ramp(astray, 0.8, 0.3) * (1 - now.fright)
        route_change = now.route_velocity + before.drift - before.velocity
        now.velocity = now.velocity + route_change * in_slot[:, None]
        with_route = (now.route_velocity[:, 0] * now.velocity[:, 0] > 0) & (in_slot > 0.5)
        now.course[with_route] = np.copysign(1.0, now.velocity[with_route, 0])

    def close(self, now: Motion) -> None:
        """Near the end, follow the cubic that meets the route in place and velocity."""
        urgency = v.ease(self._left, self._closing, 0.7 * self._closing)
        if not urgency and self._left > self._dt:
            return
        s = self._dt / self._left
        urgency = max(urgency, s)
        astray, drift = self._before.astray * (1 - s), self._before.drift * (1 - s)
        place = now.route_at + (astray * (1 + 2 * s) + drift * self._dt) * (1 - s)
        velocity = now.route_velocity + drift * (1 - 3 * s) - astray * (6 * s / self._left)
        now.at += (place - now.at) * urgency
        now.velocity += (velocity - now.velocity) * urgency
        now.course = np.copysign(1.0, now.velocity[:, 0])

        settling = min(2 * s, 1.0) * urgency
        now.depth += (self._stock.depth - now.depth) * settling
        now.speed += (self._stock.cruise - now.speed) * settling
        now.fright *= 1 - settling
        now.beat = self._beat(now)

    def _beat(self, now: Motion) -> v.Floats:
        """The tail beats a little faster or slower, so as to end in its opening pose."""
        stock, beat = self._stock, self._before.beat
        rate = now.beats_a_second(stock, now.velocity) + 1e-9
        usual = stock.cruise / (stock.stride * nearness(stock.depth))
        this_step, later = rate * self._dt, (rate + usual) / 2 * (self._left - self._dt)
        owed = stock.opening_beat - rate * self._coast - beat
        owed += np.rint(this_step + later - owed)
        owed[owed < 0.1 * later - 0.02] += 1
        return (beat + owed * this_step / (this_step + later)) % 1
