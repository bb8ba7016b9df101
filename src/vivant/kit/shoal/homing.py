"""Closing a loop. Routes repeat by themselves, so each fish need only be on its own at the end."""

import math

import numpy as np

import vivant as v
from vivant.kit import steering
from vivant.kit.shoal.motion import Before, Motion
from vivant.kit.shoal.stock import Stock

# The last seconds of a loop, or its last half if that is less, bring every fish exactly home.
_CLOSING_TIME = 4.0
# A fish that is late swims at this many times its cruising speed.
_HASTE = 2.8


def time_left(tick: v.Tick, loop: float | None) -> float:
    """Seconds from the start of this step to the last whole step of the loop."""
    if not loop:
        return math.inf
    into = (tick.t - tick.dt * 0.999) % loop - tick.dt * 0.001
    return max(math.floor((loop - into) / tick.dt + 1e-4), 1) * tick.dt


def leisure(stock: Stock, before: Before, left: float, loop: float) -> v.Floats:
    """1 for a fish that has time to spare, down to 0 for one that must go home now."""
    needed = steering.lengths(before.astray) / stock.cruise
    return v.ramp(needed / (left - min(_closing(loop), left) / 2), 0.9, 0.5)


def hurry(wish: v.Floats, effort: v.Floats, homeward: v.Floats, leisure: float | v.Floats) -> None:
    """Turn the wishes of those that are late towards home."""
    late = np.subtract(1, leisure)
    wish += (homeward - wish) * late[:, None]
    effort += (np.minimum(np.maximum(steering.lengths(homeward), 0.5), _HASTE) - effort) * late


def close(stock: Stock, now: Motion, before: Before, left: float, loop: float, dt: float) -> None:
    """Near the end, follow the cubic that meets the route in place and velocity."""
    urgency = v.ease(left, _closing(loop), 0.7 * _closing(loop))
    if not urgency:
        return
    s = dt / left
    place = now.route_at + (before.astray * (1 + 2 * s) + before.drift * dt) * (1 - s) ** 2
    velocity = now.route_velocity + (
        before.drift * (1 - 3 * s) - before.astray * (6 * s / left)
    ) * (1 - s)
    now.at += (place - now.at) * urgency
    now.velocity += (velocity - now.velocity) * urgency
    now.course = np.copysign(1.0, now.velocity[:, 0])

    closing = min(2 * s, 1.0) * urgency
    now.depth += (stock.depth - now.depth) * closing
    now.speed += (stock.cruise - now.speed) * closing
    now.fright *= 1 - closing
    # The tail gains or loses under half a beat, spread over the time that is left.
    to_come = now.beats_a_second(stock, now.route_velocity) * (left - dt)
    behind = stock.opening_beat - to_come - now.beat
    now.beat = (now.beat + (behind - np.rint(behind)) * s) % 1


def _closing(loop: float) -> float:
    return min(_CLOSING_TIME, loop / 2)
