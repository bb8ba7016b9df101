"""How fish take to a pointer: they flee one that moves, and visit one that rests."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

import vivant as v
from vivant.kit import steering
from vivant.kit.shoal.motion import CEILING, FLOOR, Motion
from vivant.kit.shoal.stock import Stock

# Seconds for a fright to pass.
_FRIGHT_TIME = 0.9
# A bolting fish dives by this share of its depth, mostly within this many seconds.
_DIVE, _DIVE_TIME = 0.25, 1.0
# A fish flees at most this share of the way from its route to a wall, and up to this much more.
_NEAREST_LIMIT, _LIMIT_SPREAD = 0.15, 0.5
_LEAST_ROOM = 40.0
# A pointer counts as moving until it has rested this long.
_SETTLING_TIME = 0.3
# Seconds between one curious fish leaving and the next coming.
_BETWEEN_VISITS = 2.0
# On top of the pointer a curious fish creeps at this share of its cruising speed.
_CREEP = 0.2


@dataclass(frozen=True)
class Reactions:
    """The distances and times at which fish react, in scene units and seconds."""

    repel_within: float = 340.0
    bolt_within: float = 210.0
    bolt_speed: float = 3.4  # times the cruising speed
    curious_after: float = 1.1
    curious_within: float = 320.0
    slow_within: float = 70.0
    longest_visit: float = 13.0


class Visit(NamedTuple):
    fish: int
    since: float


def startle(
    stock: Stock,
    motion: Motion,
    wish: v.Floats,
    tick: v.Tick,
    rules: Reactions,
    heed: float | v.Floats,
) -> None:
    """Add flight from moving pointers to `wish`, and bring fright and depth up to date."""
    if not motion.is_calm:
        motion.fright = np.maximum(motion.fright - tick.dt / _FRIGHT_TIME, 0.0)
        diving = stock.depth * (1 - _DIVE * motion.fright)
        motion.depth += (diving - motion.depth) * min(tick.dt / _DIVE_TIME, 1.0)
        if not motion.fright.any() and (stock.depth - motion.depth).max() < 1e-3:
            motion.depth, motion.is_calm = stock.depth.copy(), True
    for pointer in tick.pointers:
        # One that has only just arrived is not moving yet. A tap counts, so that fingers startle.
        stirring = any(pointer.velocity) * v.ramp(pointer.still_for, _SETTLING_TIME, 0.1)
        if moving := 1.0 if pointer.pressed else pointer.presence * stirring:
            alarm = stock.heeds * (moving * heed)
            near = steering.lengths(motion.at - pointer.at) < rules.bolt_within * stock.nerves
            motion.fright, motion.is_calm = np.maximum(motion.fright, near * alarm), False
            away = steering.flee(motion.at, pointer.at, rules.repel_within)
            away *= _keenness(stock, motion, away, tick.box)
            wish += away * (alarm * (2.5 + 6 * motion.fright))[:, None]


def _keenness(stock: Stock, motion: Motion, away: v.Floats, box: v.Box) -> v.Floats:
    """How keen each fish is to flee further, across and down: from 1, to below 0 past its limit.

    A limit that all shared, such as the surface, would gather them on one line. So each has its
    own, some of the way from its route to the wall, and a school that is chased keeps its depth.
    """
    wall = np.where(away > 0, np.multiply(box, (1, FLOOR)), np.multiply(box, (0, CEILING)))
    room = np.maximum(np.abs(wall - motion.route_at), _LEAST_ROOM)
    fled = (motion.at - motion.route_at) * np.sign(away) / room
    limit = _NEAREST_LIMIT + _LIMIT_SPREAD * stock.opening_beat[:, None]
    keenness: v.Floats = np.clip(3 * (1 - fled / limit), -1.0, 1.0)
    return keenness


def visit(
    stock: Stock,
    motion: Motion,
    wish: v.Floats,
    effort: v.Floats,
    tick: v.Tick,
    rules: Reactions,
    earlier: dict[int, Visit],
) -> dict[int, Visit]:
    """Send one fish to each resting pointer, through `wish` and `effort`. Gives who is where."""
    visits: dict[int, Visit] = {}
    for pointer in tick.pointers:
        if pointer.still_for < rules.curious_after:
            continue
        guest, since = earlier.get(pointer.id, Visit(-1, -math.inf))
        if tick.t - since > rules.longest_visit + _BETWEEN_VISITS:
            distances = steering.lengths(motion.at - pointer.at)
            distances[stock.heeds == 0] = np.inf
            distances[[each.fish for each in (*earlier.values(), *visits.values())]] = np.inf
            guest, since = int(distances.argmin()), tick.t
            if distances[guest] > rules.curious_within:
                continue
        visits[pointer.id] = Visit(guest, since)
        if tick.t - since < rules.longest_visit:
            gap = np.subtract(pointer.at, motion.at[guest])
            distance = math.hypot(*gap)
            wish[guest] = gap / max(distance, stock.length[guest])
            effort[guest] = _CREEP + min(distance / max(rules.slow_within, 1e-9), 1.0) ** 2
    return visits
