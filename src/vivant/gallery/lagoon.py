"""The lagoon, after *Aequilibrium* by Urbani and Zamarato."""

import math
from dataclasses import dataclass

import numpy as np

import vivant as v
from vivant.gallery.lagoon_art import koi, water
from vivant.kit import pool, steering
from vivant.kit.ripples import Ripples
from vivant.kit.surface import Surface
from vivant.kit.trails import Trails

WOBBLE_SPEED, WOBBLE_PERIOD = 30.0, 0.36
WHIMS_A_SECOND, WIDEST_WHIM = 5.0, math.radians(40)
SIGHT, SIGHT_CONE, DEGREES_A_SECOND = 350.0, v.Turn.degrees(220), 330.0
# Each visitor sends this share of the fish into hiding, which takes this many seconds.
SHYNESS, HIDING_TIME = 0.15, 1.5
# Followers try to keep this far apart. Past this many fish, each makes do with less.
ELBOW_ROOM, ROOMY_COUNT = 90.0, 90
SLOWEST, FASTEST = 120.0, 190.0
# Rings a second from each visitor, and from all the fish that come up for air.
WADING_RATE, RISING_RATE = 2.4, 2.0
# Only so many fish swim near enough to the surface to leave a wake.
SURFACE_FISH = 70
# From a fish to its shadow on the bed.
SHADOW = (13.0, 22.0)


@dataclass
class Fish:
    trails: Trails
    heading: v.Floats
    speed: v.Floats
    wobble: v.Floats
    shown: v.Floats  # from 0, in hiding, to 1
    surface: Surface
    ripples: Ripples


class Lagoon(v.Simulation[Fish], size=(1280, 720), fit="adapt"):
    """Koi seen from above, to project on a floor. Every pointer is a visitor who wades in."""

    count: int = v.param(70, 1, 5000, help="How many fish, when nobody is there.")
    mode: str = v.param("avoid", choices=["avoid", "follow"], help="How fish take to visitors.")
    noise: float = v.param(0.0, 0, 1, help="How loud the room is. It makes the water tremble.")
    length: int = v.param(28, 2, 120, help="How many discs long a fish is.")
    lilies: int = v.param(16, 0, 60, help="How many pads float in the corners.")
    ink: str = v.param("#50649614", help="Each disc of a fish's shadow.")
    shallows: str = v.param("#5fd3bd")
    deep: str = v.param("#056a8c")
    light: str = v.param("#f4ffe9")
    murk: str = v.param("#00508a", help="What moving visitors stir up.")

    def start(self, box: v.Box, rng: np.random.Generator) -> Fish:
        heading, wobble = rng.uniform(0, math.tau, (2, self.count))
        at = rng.random((self.count, 2)) * np.add(box, 2 * self.margin) - self.margin
        trails = Trails(at, self.length)
        speed = rng.uniform(SLOWEST, FASTEST, self.count)
        fish = Fish(trails, heading, speed, wobble, np.ones(self.count), Surface(), Ripples(box))
        for _ in range(self.length):
            self.swim(fish, box, rng, 1 / self.stage.rate)
        fish.ripples.push(rng.uniform(0.25, 0.75, (2, 2)) * box, 1.6)
        fish.ripples.step(v.Tick(t=0.0, dt=0.8, step=0, box=box))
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
        self.stir(fish, tick)
        return fish

    def stir(self, fish: Fish, tick: v.Tick) -> None:
        heads, shown = fish.trails.heads[:SURFACE_FISH], fish.shown[:SURFACE_FISH]
        rises = tick.rng.random(len(heads)) < RISING_RATE * tick.dt / len(heads)
        fish.ripples.push(heads, shown * (0.7 * tick.dt + 1.6 * rises))
        is_footfall = int(tick.t * WADING_RATE) != int((tick.t - tick.dt) * WADING_RATE)
        for visitor in tick.pointers:
            haste = min(math.hypot(*visitor.velocity) / FASTEST, 1)
            # One who stands sways, and one who walks makes a ring with each step.
            swaying = 14 * math.sin(math.tau * WADING_RATE * tick.t) * tick.dt
            strength = v.mix(swaying, 2.3 * is_footfall, haste) + 2.5 * visitor.pressed
            fish.ripples.push(np.array(visitor.at), strength * visitor.presence)
        fish.ripples.step(tick)

    def swim(self, fish: Fish, box: v.Box, rng: np.random.Generator, dt: float) -> None:
        has_whim = rng.random(self.count) < WHIMS_A_SECOND * dt
        fish.heading += has_whim * rng.uniform(-WIDEST_WHIM, WIDEST_WHIM, self.count)
        fish.wobble += math.tau * dt / WOBBLE_PERIOD
        velocity = steering.directions(fish.heading) * fish.speed[:, None]
        velocity += steering.directions(fish.wobble) * WOBBLE_SPEED
        fish.trails.record(steering.wrap(fish.trails.heads + velocity * dt, box, self.margin))

    @property
    def margin(self) -> float:
        """How far past the edge a fish swims before it wraps round: all of it is out of sight."""
        return 1.3 * FASTEST * self.length / self.stage.rate

    def view(self, fish: Fish, f: v.Frame) -> v.Pictures:
        ahead, size = f.since_step * self.stage.rate, v.ease(fish.shown)
        who = np.flatnonzero(size)
        beat = fish.wobble[who] + math.tau * f.since_step / WOBBLE_PERIOD
        length = (fish.speed * size)[who] * self.length / self.stage.rate
        places, angles = koi.spines(fish.trails.unbroken(ahead)[who], beat, length)
        if f.tweened:  # Shapes in place of pixels, and few that move.
            if not f.transparent:
                yield pool.bed(f, self.shallows, self.deep)
                yield pool.caustics(f, v.color(self.light).fade(0.3), cell=84, noise=self.noise)
                yield fish.surface.murk(self.murk)
            places = pool.tremble(f, places, 0.5 * self.noise)
            yield koi.shadows(who, places, length, self.ink).move(*SHADOW).blend("multiply")
            yield koi.draw_jointed(f.seed, who, places, angles, length)
        else:
            grid = water.surface_grid(f, fish.ripples, fish.surface)
            if not f.transparent:
                palette = water.Palette(self.shallows, self.deep, self.light, self.murk)
                yield water.bed(f, grid, palette, self.noise)
            discs = fish.trails.picture(self.ink, width=(self.length - 1) * size, ahead=ahead)
            yield discs.move(*SHADOW).blend("multiply")
            places = pool.tremble(f, water.refracted(f, grid, places), 0.5 * self.noise)
            yield koi.draw(f.seed, who, places, angles, beat, length)
        yield fish.surface.boiling(f, self.light)
        yield pool.lilies(f, "#1c8a55", count=self.lilies)
