"""Where each fish of a shoal would be if nothing disturbed it.

A school swims laps of the tank along a winding line, and each member has a slot in it. Routes are
functions of time, so a shoal opens already formed, regroups after a fright, and can loop.
"""

import math
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import vivant as v

# Schools share a band of water. Its middle and its thickness, as shares of the box's height.
_MIDDLE, _BAND = 0.47, 0.7
# However they wind, routes stay within this share of the height from that middle.
_HEADROOM = 0.42
# Seconds that a route takes to turn round.
_TURN_TIME = 0.9
# A school holds one fish in this many squares of their spacing.
_AREA_EACH = 0.75
# A follower trails by at most this share of a lap.
_LONGEST_WAIT = 0.13
# More fish than this make a stream.
_STREAM = 80
# A burst and its coast take about this many seconds, and change speed by this share.
_BURST_TIME, _BURST = 1.7, 0.5
# Multiples of these two ratios spread evenly over 0..1, and never fall in step.
_GOLDEN, _PLASTIC = 0.6180339887, 0.5698402910
# Such a sequence, times this, is still even, and has little to do with the first.
_SHUFFLE = 4
# The rows of the waves that make up a route.
_LAP, _SURGE, _BOB, _SWELL, _SNAKE, _PINCH, _WAVES = range(7)


@dataclass
class Routes:
    """Each array has one column for each fish."""

    tank_height: float
    center: v.Floats  # (2, n)
    reach: v.Floats  # half the length of a lap's leg
    corner: v.Floats  # the share of a leg at each end that is spent turning
    rate: v.Floats  # (6, n) cycles a second of each wave
    start: v.Floats  # (6, n) cycles at time 0
    height: NDArray[np.float32]  # (6, n) how far each wave carries a fish
    ripple: NDArray[np.float32]  # (2, n) radians for each unit of x, of the last two waves

    def at(self, t: float) -> v.Floats:
        """The (n, 2) places at `t` seconds."""
        cycles = self.rate * t
        cycles += self.start
        cycles -= np.rint(cycles)
        leg = 2 * np.abs(cycles[_LAP])
        near, far = np.maximum(self.corner - leg, 0), np.maximum(leg + self.corner - 1, 0)
        leg += (near * near - far * far) / (2 * self.corner)
        places = self.center.copy()
        places[0] += self.reach * (2 * leg - 1)
        angles = cycles.astype(np.float32)
        angles *= math.tau
        angles[_SNAKE:] += self.ripple * places[0].astype(np.float32)
        waves = np.sin(angles, out=angles)
        waves *= self.height
        places[0] += waves[_SURGE]
        # Lines flatten out as they near the top or the bottom, and never cross either.
        middle, half = self.tank_height * _MIDDLE, self.tank_height * _HEADROOM
        sunk = places[1] + (waves[_LAP] + waves[_BOB:].sum(axis=0) - middle)
        places[1] = middle + sunk / np.sqrt(np.sqrt(1 + np.square(np.square(sunk / half))))
        return places.T

    def of(self, who: NDArray[np.intp], behind: float | v.Floats = 0.0) -> "Routes":
        """The routes of these fish, each followed `behind` seconds later."""
        chosen = Routes(
            self.tank_height,
            *(getattr(self, each.name).take(who, axis=-1) for each in fields(self)[1:]),
        )
        laps = chosen.rate[_LAP]
        # A long wait on a short lap would meet the leader coming back, so the rest is distance.
        wait = np.minimum(behind, _LONGEST_WAIT / laps)
        distance = (behind - wait) * 4 * chosen.reach * laps
        chosen.center[0] -= np.copysign(distance, chosen.start[_LAP])
        chosen.start -= chosen.rate * wait
        return chosen

    def stretch(self, across: float, down: float, t: float) -> None:
        """Fit a box that has grown by these factors at time `t`, at the same speeds."""
        self.tank_height *= down
        self.center *= [[across], [down]]
        self.reach *= across
        self.corner = np.minimum(self.corner / across, 0.5)
        self.ripple /= across
        self.height[_SURGE] *= across
        self.height[[_LAP, _BOB, _SWELL, _SNAKE, _PINCH]] *= down
        slower = self.rate / [[across], [across], [down], [down], [down], [down]]
        self.start += (self.rate - slower) * t
        self.rate = slower


class Schools(NamedTuple):
    """Each field has one entry for each school. A loner is a school of one."""

    size: NDArray[np.intp]
    depth: v.Floats
    speed: v.Floats
    spacing: v.Floats
    bursts: NDArray[np.bool_]


def plan(schools: Schools, box: v.Box, rng: np.random.Generator, loop: float | None) -> Routes:
    """Routes for all the members, listed school by school."""
    size, speed = schools.size, schools.speed
    school = np.repeat(np.arange(len(size)), size)
    band = _BAND * box.height
    area = (size - 1) * _AREA_EACH * schools.spacing**2
    thickness = np.minimum(np.sqrt(area / np.minimum(2.8 + 0.25 * np.sqrt(size), 8)), 0.32 * band)
    length = np.minimum(area / np.maximum(thickness, 1e-9), 1.1 * box.width)
    sway = np.minimum(0.17 * box.height, 0.12 * box.width) * np.where(size > 1, 1.0, 0.4)
    lane, side, heading = _composition(schools, rng)

    widest = box.width * rng.uniform(0.42, 0.5, len(size))
    # A long stream of small fish follows its leader round a turn. Others turn in one quick wave.
    streams = (size > _STREAM) & (length < 1.3 * widest)
    laps = speed / (4 * (widest - np.where(streams, 0, 0.22 * length)))
    if loop:
        laps = np.ceil(laps * loop) / loop
    reach = speed / (4 * laps)
    in_file = streams & (length < 1.3 * reach)
    lag = np.where(in_file, length, 0.17 * np.minimum(length, 2 * reach))
    abreast = np.where(in_file, 0, length)
    play = np.maximum(widest - reach - abreast / 2, 0)
    middle_x = box.width / 2 + play * (2 * side - 1)
    middle_y = _MIDDLE * box.height + (lane - 0.5) * (0.9 * band - 0.7 * (thickness + sway))

    rank = np.arange(len(school), dtype=np.float64) - (np.cumsum(size) - size)[school]
    along, across = _slots(rank, size[school], rng)
    # The flanks turn before the middle, and no two fish quite together, so a fold is rounded.
    early = (2 * across * across + 0.5 * rng.random(len(school)) ** 3) * thickness[school]
    across *= thickness[school]
    center = np.array([middle_x[school] + along * abreast[school], middle_y[school] + across])
    rate, start, height = _waves(schools, school, sway, rng, loop)
    rate[_LAP] = laps[school]
    # A loop's laps are short and in step. Opened at their outer ends, they would all meet half-way.
    onward = (_SHUFFLE * side) % 1 if loop else side
    opening, trailing = heading * (0.07 + 0.36 * onward), heading * lag / (4 * reach)
    start[_LAP] = opening[school] + along * trailing[school]
    # Out along one level and back along another, so that a school does not swim through itself.
    rise = np.minimum(0.3 * sway, 0.14 * reach) * rng.choice([-1, 1], len(size))
    height[_LAP], height[_PINCH] = rise[school], 0.3 * across
    wavelength = box.width * rng.uniform(0.75, 1.05, len(size))
    ripple = (math.tau / wavelength * [[1.0], [1.4]])[:, school].astype(np.float32)
    corner = np.minimum(_TURN_TIME * laps, 0.3)
    own_reach = np.maximum(
        reach[school] - early, np.where(streams, 0.85, 0.97)[school] * reach[school]
    )
    return Routes(box.height, center, own_reach, corner[school], rate, start, height, ripple)


def _composition(schools: Schools, rng: np.random.Generator) -> tuple[v.Floats, v.Floats, v.Floats]:
    """How low and how far right each school opens, in 0..1, and which way it heads.

    Those that catch the eye together get places far apart. The nearest school swims low, against
    dark water, and far ones keep to the light, where they show as shadows.
    """
    by_prominence = np.argsort((schools.size == 1) - schools.depth / 2, kind="stable")
    rank = np.argsort(by_prominence, kind="stable").astype(np.float64)
    lane = (rng.uniform(0.68, 0.8) + rank * _GOLDEN) % 1
    lane *= np.where(schools.size > 1, np.minimum(0.3 + schools.depth, 1), 1 - 0.7 * schools.depth)
    side = (rng.random() + rank * _PLASTIC) % 1
    heading = 1 - 2 * (((rank + 1) // 2 + rng.integers(2)) % 2)
    return lane, side, heading


def _waves(
    schools: Schools,
    school: NDArray[np.intp],
    sway: v.Floats,
    rng: np.random.Generator,
    loop: float | None,
) -> tuple[v.Floats, v.Floats, NDArray[np.float32]]:
    """Waves of unrelated periods, which add up to smooth noise. A school shares the slow ones."""
    count, speed, bursts = len(school), schools.speed[school], schools.bursts[school]
    rate = (1 / rng.uniform(25, 45, (_WAVES, len(sway)))).take(school, axis=1)
    start = rng.random((_WAVES, len(sway))).take(school, axis=1)
    start[[_SURGE, _BOB]] = rng.random((2, count))
    rate[_SURGE] = np.where(bursts, 1 / _BURST_TIME, 1 / 8) * rng.uniform(0.8, 1.25, count)
    rate[_BOB] = 1 / rng.uniform(5, 9, count)
    # The winding line itself shifts, though never fast enough to carry a slow fish sideways.
    rate[_SNAKE:] *= np.minimum(speed / sway[school], 1)
    height = np.zeros((_WAVES, count), dtype=np.float32)
    height[_SURGE] = speed * np.where(bursts, _BURST, 0.14) / (math.tau * rate[_SURGE])
    height[_BOB] = 0.08 * speed / (math.tau * rate[_BOB])
    height[_SWELL] = np.minimum(0.35 * sway[school], 0.6 * speed)
    height[_SNAKE] = 0.5 * sway[school]
    if loop:
        whole = np.rint(rate * loop) / loop
        height[_SURGE:_SNAKE] *= (rate / np.maximum(whole, rate))[_SURGE:_SNAKE]
        rate = whole
    return rate, start, height


def _slots(
    rank: v.Floats, size: NDArray[np.intp], rng: np.random.Generator
) -> tuple[v.Floats, v.Floats]:
    """Evenly spread places in a lens about 1 long and 1 thick, with stragglers at its edges."""
    jitter = rng.uniform(-0.5, 0.5, (2, len(rank)))
    along = (2 * rank + 1 + 0.8 * jitter[0]) / size - 1
    across = 2 * ((rank * _GOLDEN + 0.5) % 1) - 1 + jitter[1] * 0.6 / np.sqrt(size)
    narrowing = np.sqrt(1 - 0.9 * along * along)
    along *= 0.42 + 0.14 * np.square(along * along)
    across *= narrowing * (0.5 + 0.2 * np.square(across * across))
    # Only a large school frays: in a small one the same scatter would put fish on each other.
    fray = rng.standard_normal((2, len(rank))) * np.minimum(size / 8000, 0.13)
    fray *= rng.random(len(rank)) < 0.2
    return along + 0.4 * fray[0], across + fray[1]
