"""Simulations that mix arrays and objects."""

import math
from abc import ABC, abstractmethod
from collections import OrderedDict, namedtuple
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import vivant as v

STAGE = {"size": (400, 300), "background": "#101418"}


class FlowField(v.Simulation, clear=False, fade=1, **STAGE):
    def start(self, box, rng):
        return rng.uniform((0, 0), box, (300, 2))

    def step(self, at, tick):
        angle = 4 * np.pi * v.noise(*(at.T / 120), tick.t / 5)
        return np.mod(at + np.stack((np.cos(angle), np.sin(angle)), axis=1), tick.box)

    def view(self, at, f):
        yield v.circles(at, 1, v.hsl(at[:, 0], 0.7, 0.6))


class Lorenz(v.Simulation, **STAGE):
    @staticmethod
    def slope(p):
        x, y, z = p
        return np.array([10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z])

    def start(self, box, rng):
        return np.array([[1.0, 1, 20], [1.1, 1, 20]])

    def step(self, path, tick):
        p, h = path[-1], 0.01
        return np.append(path, [p + h * self.slope(p + h / 2 * self.slope(p))], axis=0)[-400:]

    def view(self, path, f):
        yield v.polyline(path[:, [0, 2]] * (7, -5) + (200, 280), stroke="orange")


class Sand(v.Simulation, rate=30, **STAGE):
    def start(self, box, rng):
        return np.zeros((30, 40), bool)

    def step(self, grid, tick):
        grid[0, 18:22] |= tick.rng.random(4) < 0.5
        for shift in 0, *tick.rng.permutation([-1, 1]):
            falls = grid[:-1] & ~np.roll(grid[1:], -shift, axis=1)
            grid[:-1][falls] = False
            grid[1:] |= np.roll(falls, shift, axis=1)
        return grid

    def view(self, grid, f):
        rows, columns = np.where(grid)
        yield v.crowd(v.rect(0, 0, 9, 9), 10 * np.c_[columns, rows], color="khaki")


class Ripples(v.Simulation, **STAGE):
    def start(self, box, rng):
        return np.zeros((2, 30, 40))

    def step(self, water, tick):
        now, before = water
        if tick.step % 30 == 1:
            now[tuple(tick.rng.integers(5, 25, size=2))] = 8
        p = np.pad(now, 1, mode="edge")
        after = (p[2:, 1:-1] + p[:-2, 1:-1] + p[1:-1, 2:] + p[1:-1, :-2]) / 2 - before
        return np.array([after * 0.97, now])

    def view(self, water, f):
        shade = np.tanh(water[0])[..., None] * [60, 90, 70] + [70, 130, 180]
        yield v.image(shade.round().astype(np.uint8), size=f.box)


Joint = namedtuple("Joint", "angle speed")


class Pendulums(v.Simulation, rate=120, **STAGE):
    def start(self, box, rng):
        return Joint(np.radians([120.0, 60.0]), np.zeros(2))

    def step(self, s, tick):
        (a, b), d = s.angle, s.angle[0] - s.angle[1]
        mass = [[2, math.cos(d)], [math.cos(d), 1]]
        force = [
            -(s.speed[1] ** 2) * math.sin(d) - 20 * math.sin(a),
            s.speed[0] ** 2 * math.sin(d) - 10 * math.sin(b),
        ]
        speed = s.speed + np.linalg.solve(mass, force) * tick.dt
        return Joint(s.angle + speed * tick.dt, speed)

    def view(self, s, f):
        ends = np.cumsum(65 * np.c_[np.sin(s.angle), np.cos(s.angle)], axis=0) + f.box.center
        yield v.polyline([f.box.center, *ends], stroke="white", width=3)


class Epidemic(v.Simulation, **STAGE):
    def start(self, box, rng):
        people = np.zeros(80, dtype=[("at", float, 2), ("sick", int)])
        people["at"], people["sick"][0] = rng.random((80, 2)) * box, 1
        return people

    def step(self, people, tick):
        people["at"] += tick.rng.normal(0, 2, (80, 2))
        gaps = np.abs(people["at"][:, None] - people["at"][people["sick"] > 0]).max(-1)
        people["sick"] += np.any(gaps < 20, axis=1)
        return people

    def view(self, people, f):
        yield v.circles(people["at"], 4, ["red" if n else "gray" for n in people["sick"]])


class Force(ABC):
    @abstractmethod
    def __call__(self, at): ...


@dataclass
class Pull(Force):
    target: tuple
    strength: float = 2

    def __post_init__(self):
        self.target = np.asarray(self.target, dtype=float)

    def __call__(self, at):
        return self.strength * (self.target - at)


class Swirl(Force):
    @cached_property
    def quarter_turn(self):
        return np.array([[0, 1], [-1, 0]])

    def __call__(self, at):
        return np.dot(at - at.mean(axis=0), self.quarter_turn)


class Forces(v.Simulation, **STAGE):
    def start(self, box, rng):
        return rng.triangular(0, 150, 300, (60, 2)), [Swirl()]

    def step(self, state, tick):
        at, forces = state
        pulls = [Pull(p.at) for p in tick.pointers] or [Pull((200, 150), strength=0.1)]
        at += tick.dt * np.sum(
            [force(at) for force in forces + pulls if isinstance(force, Force)], axis=0
        )
        return state

    def view(self, state, f):
        yield v.circles(state[0], 3, "skyblue")


class Graph(v.Simulation, **STAGE):
    def start(self, box, rng):
        edges = np.array([(n, int(rng.integers(n))) for n in range(1, 20)])
        return rng.random((20, 2)) * 100 + 120, edges

    def step(self, state, tick):
        at, edges = state
        d = at[:, None] - at
        with np.errstate(divide="ignore", invalid="ignore"):
            push = np.nansum(40 * d / (d**2).sum(-1)[..., None], axis=1)
        pull = np.diff(at[edges], axis=1).squeeze(1) * 0.3
        np.add.at(push, edges[:, 0], pull)
        np.subtract.at(push, edges[:, 1], pull)
        return at + 0.1 * push.clip(-20, 20), edges

    def view(self, state, f):
        at, edges = state
        yield v.lines(*at[edges.T], color="gray")
        yield v.circles(at, 2 + np.unique(edges, return_counts=True)[1], "coral")


class Rain(v.Simulation, **STAGE):
    def start(self, box, rng):
        return OrderedDict()

    def step(self, drops, tick):
        for n in range(tick.rng.poisson(0.4)):
            drops[tick.step, n] = (tick.rng.integers(0, 40), chr(tick.rng.integers(65, 91)))
        while len(drops) > 30:
            drops.popitem(last=False)
        return drops

    def view(self, drops, f):
        for (born, _), (column, letter) in drops.items():
            yield v.text(letter, (10 * column, 4 * (60 * f.t - born)), 14, "#3f6")


@v.animation(**STAGE)
def voronoi(f):
    seeds = f.rng.random((9, 2)) + 0.1 * np.cos(f.t + np.arange(18).reshape(9, 2))
    grid = np.indices((30, 40)).transpose(1, 2, 0) / (30, 40)
    owner = np.linalg.norm(grid[:, :, None] - seeds, ord=1, axis=3).argmin(axis=2)
    yield v.image(f.rng.integers(40, 256, (9, 3), dtype=np.uint8)[owner], size=f.box)


@v.animation(**STAGE)
def terrain(f):
    x, z = np.meshgrid(np.linspace(-1, 1, 12), np.linspace(1, 3, 10))
    p = np.stack([x, 0.9 - 0.6 * v.noise(2 * x + 9, 2 * z + f.t), z], axis=-1)
    quads = np.stack([p[:-1, :-1], p[:-1, 1:], p[1:, 1:], p[1:, :-1]], axis=2).reshape(-1, 4, 3)
    normals = np.cross(quads[:, 1] - quads[:, 0], quads[:, 3] - quads[:, 0])
    light = np.abs(normals @ [0.5, 0.8, 0.3]) / np.linalg.norm(normals, axis=1)
    for n in np.argsort(-quads[..., 2].mean(1), kind="stable"):
        yield v.polygon(
            quads[n, :, :2] / quads[n, :, 2:] * 220 + (200, 60),
            fill=v.hsl(130, 0.4, 0.6 * light[n]),
        )


class Fern(v.Simulation, clear=False, **STAGE):
    MAPS = np.array(
        [
            [0, 0, 0, 0.16, 0],
            [0.85, 0.04, -0.04, 0.85, 1.6],
            [0.2, -0.26, 0.23, 0.22, 1.6],
            [-0.15, 0.28, 0.26, 0.24, 0.44],
        ]
    )

    def start(self, box, rng):
        return np.zeros((200, 2))

    def step(self, at, tick):
        picked = self.MAPS[tick.rng.choice(4, size=len(at), p=[0.01, 0.85, 0.07, 0.07])]
        moved = np.matmul(picked[:, :4].reshape(-1, 2, 2), at[..., None])[..., 0]
        moved[:, 1] += picked[:, -1]
        return moved

    def view(self, at, f):
        yield v.circles(at * (40, -28) + (200, 295), 0.5, "lightgreen")
