"""The lagoon, after *Aequilibrium* by Urbani and Zamarato."""

import math
from dataclasses import dataclass

import numpy as np

import vivant as v
from vivant.kit import pool, steering
from vivant.kit.surface import Surface
from vivant.kit.trails import Trails

WOBBLE_SPEED, WOBBLE_PERIOD = 30.0, 0.36
WHIMS_A_SECOND, WIDEST_WHIM = 5.0, math.radians(40)
SIGHT, SIGHT_CONE, DEGREES_A_SECOND = 350.0, v.Turn.degrees(220), 330.0
# Each visitor sends this share of the fish into hiding, which takes this many seconds.
SHYNESS, HIDING_TIME = 0.15, 1.5
# Followers try to keep this far apart. Past this many fish, each makes do with less.
ELBOW_ROOM, ROOMY_COUNT = 90.0, 90


@dataclass
class Fish:
    trails: Trails
    heading: v.Floats
    speed: v.Floats
    wobble: v.Floats
    shown: v.Floats  # from 0, in hiding, to 1
    surface: Surface


class Lagoon(v.Simulation[Fish], size=(1280, 720), fit="adapt"):
    """Fish seen from above, to project on a floor. Every pointer is a visitor who wades in."""

    count: int = v.param(70, 1, 5000, help="How many fish, when nobody is there.")
    mode: str = v.param("avoid", choices=["avoid", "follow"], help="How fish take to visitors.")
    noise: float = v.param(0.0, 0, 1, help="How loud the room is. It makes the water tremble.")
    length: int = v.param(28, 2, 120, help="How many discs make a fish.")
    lilies: int = v.param(16, 0, 60, help="How many pads float in the corners.")
    ink: str = v.param("#50649614", help="The colour of each disc.")
    shallows: str = v.param("#b4ecd9")
    deep: str = v.param("#2aa9c2")
    light: str = v.param("#ffffff")
    murk: str = v.param("#075a94", help="What moving visitors stir up.")

    def start(self, box: v.Box, rng: np.random.Generator) -> Fish:
        heading, wobble = rng.uniform(0, math.tau, (2, self.count))
        trails = Trails(rng.random((self.count, 2)) * box, self.length)
        speed = rng.uniform(130, 190, self.count)
        fish = Fish(trails, heading, speed, wobble, np.ones(self.count), Surface())
        for _ in range(self.length):
            self.swim(fish, box, rng, 1 / self.stage.rate)
        return fish

    def step(self, fish: Fish, tick: v.Tick) -> Fish:
        at, interest = fish.trails.heads, np.zeros((self.count, 2))
        for visitor in tick.pointers:
            seen = steering.sees(at, fish.heading, visitor.at, SIGHT, SIGHT_CONE)
            # Nearer visitors count for more.
            away = steering.flee(at, visitor.at, 1.5 * SIGHT) * (2 * visitor.presence)
            interest += away * seen[:, None] * (1 if self.mode == "avoid" else -1)
        if self.mode == "follow" and tick.pointers:
            room = ELBOW_ROOM * min(math.sqrt(ROOMY_COUNT / self.count), 1)
            ways = steering.directions(fish.heading)
            interest += steering.school(at, ways, room, apart=2, align=0, gather=0, step=tick.step)
        turn = v.Turn.degrees(DEGREES_A_SECOND * tick.dt)
        fish.heading = steering.steer(fish.heading, interest, turn)
        self.swim(fish, tick.box, tick.rng, tick.dt)

        bold = np.arange(self.count) < self.count * (1 - SHYNESS) ** len(tick.pointers)
        fish.shown = np.clip(fish.shown + np.where(bold, 1, -1) * tick.dt / HIDING_TIME, 0, 1)
        fish.surface.step(tick)
        return fish

    def swim(self, fish: Fish, box: v.Box, rng: np.random.Generator, dt: float) -> None:
        has_whim = rng.random(self.count) < WHIMS_A_SECOND * dt
        fish.heading += has_whim * rng.uniform(-WIDEST_WHIM, WIDEST_WHIM, self.count)
        fish.wobble += math.tau * dt / WOBBLE_PERIOD
        velocity = steering.directions(fish.heading) * fish.speed[:, None]
        velocity += steering.directions(fish.wobble) * WOBBLE_SPEED
        fish.trails.record(steering.wrap(fish.trails.heads + velocity * dt, box, self.length))

    def view(self, fish: Fish, f: v.Frame) -> v.Pictures:
        if not f.transparent:
            yield pool.bed(f, self.shallows, self.deep)
            yield pool.caustics(f, v.color(self.light).fade(0.3), noise=self.noise)
        yield fish.surface.murk(self.murk)
        yield fish.trails.picture(
            self.ink,
            width=(self.length - 1) * v.ease(fish.shown),
            ahead=f.since_step * self.stage.rate,
            warp=lambda at: pool.tremble(f, at, self.noise),
        )
        yield fish.surface.boiling(f, self.light)
        yield pool.lilies(f, count=self.lilies)
