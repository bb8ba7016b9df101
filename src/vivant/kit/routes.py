"""Where each fish of a shoal would be if nothing disturbed it.

A school swims laps of the tank along a winding line, and each member has a slot in it. Routes are
functions of time, so a shoal opens already formed, regroups after a fright, and can loop.
"""

import math
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

import vivant as v

# Schools keep between these shares of the box's height.
_HIGHEST, _LOWEST = 0.1, 0.8
# Seconds that a route takes to turn round.
_TURN_TIME = 0.9
# A school holds one fish in this many squares of their spacing.
_AREA_EACH = 0.62
# A burst and its coast take about this many seconds, and change speed by this share.
_BURST_TIME, _BURST = 1.7, 0.5
_GOLDEN = (math.sqrt(5) - 1) / 2
# The rows of the waves that make up a route.
_LAP, _SURGE, _BOB, _SWELL, _SNAKE, _PINCH = range(6)


@dataclass
class Routes:
    """Each field has one column for each fish."""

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
        places[1] += waves[_LAP] + waves[_BOB:].sum(axis=0)
        return places.T

    def of(self, who: NDArray[np.intp], behind: float | v.Floats = 0.0) -> "Routes":
        """The routes of these fish, each followed `behind` seconds later."""
        chosen = Routes(*(getattr(self, each.name).take(who, axis=-1) for each in fields(self)))
        chosen.start -= chosen.rate * behind
        return chosen

    def stretch(self, across: float, down: float, t: float) -> None:
        """Fit a box that has grown by these factors at time `t`, at the same speeds."""
        self.center *= [[across], [down]]
        self.reach *= across
        self.corner = np.minimum(self.corner / across, 0.5)
        self.ripple /= across
        self.height[_SURGE] *= across
        self.height[[_LAP, _BOB, _SWELL, _SNAKE, _PINCH]] *= down
        slower = self.rate / [[across], [across], [down], [down], [down], [down]]
        self.start += (self.rate - slower) * t
        self.rate = slower


def plan(
    school: NDArray[np.intp],
    speed: v.Floats,
    spacing: v.Floats,
    bursts: NDArray[np.bool_],
    box: v.Box,
    rng: np.random.Generator,
    loop: float | None,
) -> Routes:
    """Routes for fish that are listed school by school. The other arrays are for each school."""
    sizes = np.bincount(school)
    schools, count = len(sizes), len(school)
    area = (sizes - 1) * _AREA_EACH * spacing * spacing
    band = (_LOWEST - _HIGHEST) * box.height
    thickness = np.minimum(np.sqrt(area / np.minimum(2.5 + 0.25 * np.sqrt(sizes), 8)), 0.4 * band)
    length = np.minimum(area / np.maximum(thickness, 1e-9), 1.1 * box.width)
    lane, side = _scattered(schools, rng)

    widest = box.width * rng.uniform(0.42, 0.54, schools)
    laps = speed / (4 * widest)
    if loop:
        laps = np.ceil(laps * loop) / loop
    reach = speed / (4 * laps)
    # On a long lap the school follows its leader round the turn. On a short one all turn at once.
    lag = np.where(length < 1.9 * reach, length, 0.3 * np.minimum(length, reach))
    play = np.maximum(widest - reach - (length - lag) / 2, 0)
    sway = np.minimum((band - thickness) / 2, 0.16 * box.height)
    wavelength = np.maximum(box.width * rng.uniform(0.6, 0.9, schools), 14 * sway * 0.55)

    rank = np.arange(count, dtype=np.float64) - (np.cumsum(sizes) - sizes)[school]
    along, across = _slots(rank, sizes[school], rng)
    across *= thickness[school]
    center = np.array(
        [
            (box.width / 2 + play * (2 * side - 1))[school] + along * (length - lag)[school],
            (_HIGHEST * box.height + v.mix(0.0, 1.0, lane) * (band - thickness - sway))[school]
            + (thickness / 2 + sway / 2)[school]
            + across,
        ]
    )

    # Waves of unrelated periods add up to smooth noise: some shared by the school, some not.
    rate = (1 / rng.uniform(25, 45, (6, schools)))[:, school]
    start = rng.random((6, schools))[:, school]
    rate[_LAP] = laps[school]
    heads_right = np.arange(schools) % 2 == 0
    opening = 0.06 + 0.38 * side
    start[_LAP] = np.where(heads_right, opening, -opening)[school]
    start[_LAP] += along * (lag / (4 * reach))[school]
    rate[_SURGE] = np.where(bursts[school], 1 / _BURST_TIME, 1 / 8) * rng.uniform(0.8, 1.25, count)
    rate[_BOB] = 1 / rng.uniform(5, 9, count)
    start[_SURGE : _BOB + 1] = rng.random((2, count))
    height = np.empty((6, count), dtype=np.float32)
    height[_LAP] = (np.minimum(0.3 * sway, 0.16 * reach) * rng.choice([-1, 1], schools))[school]
    height[_SURGE] = (speed * np.where(bursts, _BURST, 0.14))[school] / (math.tau * rate[_SURGE])
    height[_BOB] = 0.08 * speed[school] / (math.tau * rate[_BOB])
    height[_SWELL] = np.minimum(0.4 * sway, 0.7 * speed)[school]
    height[_SNAKE] = 0.55 * sway[school]
    height[_PINCH] = 0.35 * across
    # The winding line itself shifts, though never fast enough to carry a slow fish sideways.
    rate[_SNAKE:] *= np.minimum(speed / (1.2 * sway + 1e-9), 1)[school]
    if loop:
        whole = np.rint(rate * loop) / loop
        height[_SURGE:_SNAKE] *= (rate / np.maximum(whole, rate))[_SURGE:_SNAKE]
        rate = whole
    ripple = (math.tau / wavelength * [[1.0], [1.4]])[:, school].astype(np.float32)
    corner = np.minimum(_TURN_TIME * laps, 0.3)
    return Routes(center, reach[school], corner[school], rate, start, height, ripple)


def _scattered(count: int, rng: np.random.Generator) -> v.Floats:
    """Two numbers in 0..1 for each, spread so that neighbours in the list lie far apart."""
    return (rng.random((2, 1)) + np.arange(count, dtype=np.float64) * [[0.7549], [0.5698]]) % 1


def _slots(
    rank: v.Floats, size: NDArray[np.intp], rng: np.random.Generator
) -> tuple[v.Floats, v.Floats]:
    """Evenly spread places in a lens about 1 long and 1 thick, with stragglers at its edges."""
    jitter = rng.uniform(-0.5, 0.5, (2, len(rank)))
    along = (2 * rank + 1 + 0.8 * jitter[0]) / size - 1
    across = 2 * ((rank * _GOLDEN + 0.5) % 1) - 1 + jitter[1] * 0.6 / np.sqrt(size)
    narrowing = np.sqrt(1 - 0.85 * along * along)
    along *= 0.42 + 0.16 * along * along * along * along
    squared = across * across
    return along, across * narrowing * (0.5 + 0.22 * squared * squared * squared)
