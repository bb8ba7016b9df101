"""Generative patterns with Python's own library."""

import bisect
import cmath
import colorsys
import heapq
import itertools
import math
import operator
import random
import statistics
from collections import Counter, defaultdict
from functools import lru_cache, partial, reduce
from math import cos, pi, sin, sqrt, tau

import vivant as v

stage = v.animation(size=(400, 300), background="#fdf6e3", loop=4)


def branch(at, angle, length, spread):
    if length < 6:
        return
    end = at[0] + length * sin(angle), at[1] - length * cos(angle)
    yield v.line(at, end, stroke="sienna", width=length / 10)
    for side in -1, 1:
        yield from branch(end, angle + side * spread, length * 0.68, spread)


@stage
def tree(f):
    yield from branch((200, 300), 0, 80, 0.3 + 0.3 * v.wave(f.phase))


@lru_cache(maxsize=8)
def grow(word, depth):
    rules = str.maketrans({"X": "F+[[X]-X]-F[-FX]+X", "F": "FF"})
    return word if depth == 0 else grow(word.translate(rules), depth - 1)


@stage
def lsystem(f, depth=v.param(3, 1, 5)):
    x, y, heading, stack = 200, 300, -90, []
    for letter in grow("X", depth):
        match letter:
            case "F":
                nx, ny = x + 12 * cos(math.radians(heading)), y + 12 * sin(math.radians(heading))
                yield v.line((x, y), (nx, ny), stroke="green")
                x, y = nx, ny
            case "+" | "-":
                heading += (22 + sin(tau * f.phase)) * (1 if letter == "+" else -1)
            case "[":
                stack.append((x, y, heading))
            case "]":
                x, y, heading = stack.pop()


@stage
def truchet(f):
    random.seed(int(f.t))
    for x, y in itertools.product(range(0, 400, 25), range(0, 300, 25)):
        a, b = random.choice([(0, 25), (25, 0)])
        yield v.line((x + a, y), (x + b, y + 25), stroke="navy", width=3)


@stage
def sunflower(f, seeds=v.param(300, 10, 2000)):
    for n in range(seeds):
        z = cmath.rect(8 * sqrt(n), n * pi * (3 - 5**0.5) + tau * f.phase) + (200 + 150j)
        r, g, b = colorsys.hsv_to_rgb(n / seeds, 0.7, 0.9)
        color = "#{:02x}{:02x}{:02x}".format(*(int(255 * c) for c in (r, g, b)))
        yield v.circle((z.real, z.imag), 3, fill=color)


HEART = [
    complex(16 * sin(t) ** 3, -13 * cos(t) + 5 * cos(2 * t))
    for t in (tau * k / 32 for k in range(32))
]


@stage
def epicycles(f):
    terms = {
        k: sum(z * cmath.exp(-1j * k * tau * n / 32) for n, z in enumerate(HEART)) * 7 / 32
        for k in range(-4, 5)
    }
    ranked = sorted(terms.items(), key=lambda item: (-round(abs(item[1]), 6), item[0]))
    arms = [c * cmath.exp(1j * k * tau * f.phase) for k, c in ranked]
    for a, b in itertools.pairwise(itertools.accumulate(arms, initial=200 + 150j)):
        yield v.circle((a.real, a.imag), abs(b - a), stroke="#0004")
        yield v.line((a.real, a.imag), (b.real, b.imag), stroke="crimson")


class Life(v.Simulation, size=(400, 300), background="black", rate=8):
    def start(self, box, rng):
        return {(20, 15), (21, 15), (19, 16), (20, 16), (20, 17)}

    def step(self, alive, tick):
        around = Counter(
            (x + dx, y + dy) for x, y in alive for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy
        )
        return {cell for cell, n in around.items() if n == 3 or (n == 2 and cell in alive)}

    def view(self, alive, f):
        for x, y in alive:
            yield v.rect(10 * x, 10 * y, 9, 9, fill="white")


class Ant(v.Simulation, size=(400, 300), background="white"):
    def start(self, box, rng):
        return defaultdict(bool), 40 + 30j, -1j

    def step(self, state, tick):
        grid, at, way = state
        for _ in range(5):
            way *= -1j if grid[at] else 1j
            grid[at] ^= True
            at += way
        return grid, at, way

    def view(self, state, f):
        return [v.rect(5 * z.real, 5 * z.imag, 5, 5) for z, on in state[0].items() if on]


@stage
def shortest_path(f):
    dice = random.Random("maze")
    cost = [[dice.randint(1, 9) for _ in range(16)] for _ in range(12)]
    goal = (int(f.t * 4) % 16, 11)
    heap, came = [(0, (0, 0), None)], {}
    while heap and goal not in came:
        so_far, (x, y), parent = heapq.heappop(heap)
        if (x, y) in came:
            continue
        came[x, y] = parent
        for nx, ny in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
            try:
                if nx < 0 or ny < 0:
                    raise IndexError(f"{nx}, {ny}")
                heapq.heappush(heap, (so_far + cost[ny][nx], (nx, ny), (x, y)))
            except IndexError:
                pass
    while goal is not None:
        yield v.circle((25 * goal[0] + 12, 25 * goal[1] + 12), 8, fill="teal")
        goal = came.get(goal)


@stage
def rule_30(f):
    row, width = 1 << 40, 81
    for y in range(int(10 + 30 * f.phase)):
        for x, bit in enumerate(format(row, f"0{width}b")):
            if bit == "1":
                yield v.rect(5 * x, 5 * y, 5, 5)
        row = ((row >> 1) ^ (row | row << 1)) & (2**width - 1)


def primes():
    found = []
    for n in itertools.count(2):
        if all(n % p for p in itertools.takewhile(lambda p, n=n: p * p <= n, found)):
            found.append(n)
            yield n


@stage
def prime_spiral(f):
    dot = partial(v.circle, r=1.5, fill="purple")
    for p in itertools.islice(primes(), 150):
        yield dot((200 + p / 6 * cos(p + f.t), 150 + p / 6 * sin(p + f.t)))


@stage
def galton(f):
    dice = random.Random(f.seed)
    drops = [reduce(operator.add, dice.choices([-1, 1], k=12)) for _ in range(20 + int(f.t * 30))]
    for place, run in itertools.groupby(sorted(drops)):
        height = 6 * len(list(run))
        yield v.rect(195 + 12 * place, 280 - height, 20, height, fill="steelblue")
    edges = [-4, 0, 4]
    label = ["far left", "left", "right", "far right"][bisect.bisect(edges, drops[-1])]
    yield v.text(f"mean {statistics.mean(drops):+.2f}, last {label!r}", (10, 20))


def bubble_sort(values):
    for end in reversed(range(len(values))):
        for i in range(end):
            if values[i] > values[i + 1]:
                values[i], values[i + 1] = values[i + 1], values[i]
                yield list(values), i


@stage
def sorting(f):
    values = random.Random(7).sample(range(1, 21), 20)
    steps = list(bubble_sort(values))
    shown, moved = steps[min(math.floor(f.phase * len(steps)), len(steps) - 1)]
    colors = itertools.cycle(["#268bd2", "#2aa198"])
    for i, (value, color) in enumerate(zip(shown, colors, strict=False)):
        yield v.rect(20 * i, 300 - 14 * value, 18, 14 * value, fill="red" if i == moved else color)
