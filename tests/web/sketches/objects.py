"""Sketches in the manner of p5.js: classes, lists and loops."""

import copy
import math
import random
from collections import deque
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

import vivant as v

STAGE = {"size": (400, 300), "background": "#123"}


class Vec:
    def __init__(self, x=0, y=0):
        self.x, self.y = x, y

    def __add__(self, other):
        return Vec(self.x + other.x, self.y + other.y)

    def __sub__(self, other):
        return Vec(self.x - other.x, self.y - other.y)

    def __mul__(self, k):
        return Vec(self.x * k, self.y * k)

    __rmul__ = __mul__

    def __truediv__(self, k):
        return Vec(self.x / k, self.y / k)

    def __abs__(self):
        return math.hypot(self.x, self.y)

    def __iter__(self):
        yield self.x
        yield self.y

    def limit(self, most):
        return self * (most / abs(self)) if abs(self) > most else self


class Ball:
    gravity = 400

    def __init__(self, x, y, r):
        self.pos, self.vel, self.r = Vec(x, y), Vec(90, 0), r

    def update(self, dt, box):
        self.vel.y += Ball.gravity * dt
        self.pos += self.vel * dt
        if not self.r < self.pos.x < box.width - self.r:
            self.vel.x *= -1
        if self.pos.y > box.height - self.r:
            self.pos.y = box.height - self.r
            self.vel.y *= -0.9


class Bounce(v.Simulation, **STAGE):
    def start(self, box, rng):
        return [Ball(rng.uniform(30, 370), rng.uniform(20, 150), 6 + i) for i in range(12)]

    def step(self, balls, tick):
        for ball in balls:
            ball.update(tick.dt, tick.box)
        return balls

    def view(self, balls, f):
        for i, ball in enumerate(balls):
            yield v.circle(tuple(ball.pos), ball.r, fill=f"hsl({i * 30}, 80%, 60%)")


class Boids(v.Simulation, **STAGE):
    def start(self, box, rng):
        r = random.Random(4)
        place = lambda: Vec(r.uniform(0, 400), r.uniform(0, 300))  # noqa: E731
        return [{"p": place(), "v": Vec(r.gauss(0, 40), r.gauss(0, 40))} for _ in range(24)]

    def step(self, flock, tick):
        for boid in flock:
            near = [o for o in flock if o is not boid and abs(o["p"] - boid["p"]) < 50]
            if near:
                center = sum((o["p"] for o in near), Vec()) / len(near)
                boid["v"] = (boid["v"] + 0.02 * (center - boid["p"])).limit(80)
            boid["p"] += boid["v"] * tick.dt
            boid["p"].x %= 400
            boid["p"].y %= 300
        return flock

    def view(self, flock, f):
        for boid in flock:
            heading = v.Turn.degrees(math.degrees(math.atan2(boid["v"].y, boid["v"].x)))
            yield (
                v.polygon([(6, 0), (-4, 3), (-4, -3)], fill="white")
                .rotate(heading)
                .move(*boid["p"])
            )


@dataclass
class Spark:
    x: float
    y: float
    vx: float = 0.0
    vy: float = 0.0
    life: float = 1.0
    trail: deque = field(default_factory=lambda: deque(maxlen=6))

    @property
    def alive(self):
        return self.life > 0


class Fireworks(v.Simulation, **STAGE):
    def start(self, box, rng):
        return []

    def step(self, sparks, tick):
        if tick.step % 40 == 1 or (tick.pointer and tick.pointer.pressed):
            x, y = tick.pointer.at if tick.pointer else tick.rng.uniform(80, 220, 2)
            for a in range(0, 360, 20):
                speed = tick.rng.uniform(40, 90)
                angle = math.radians(a)
                sparks.append(Spark(x, y, speed * math.cos(angle), speed * math.sin(angle)))
        for s in sparks:
            s.trail.append((s.x, s.y))
            s.x, s.y, s.vy = s.x + s.vx * tick.dt, s.y + s.vy * tick.dt, s.vy + 1
            s.life -= tick.dt
        sparks[:] = filter(lambda s: s.alive, sparks)
        return sparks

    def view(self, sparks, f):
        for s in sparks:
            if len(s.trail) > 1:
                yield v.polyline(list(s.trail), stroke=(1, 0.8, 0.3, s.life), width=2)


class Direction(Enum):
    LEFT = (-1, 0)
    RIGHT = (1, 0)
    UP = (0, -1)
    DOWN = (0, 1)


class Snake(v.Simulation, rate=10, **STAGE):
    def start(self, box, rng):
        return {"body": deque([(5, 5), (4, 5)]), "way": Direction.RIGHT, "food": (9, 5), "score": 0}

    def step(self, game, tick):
        for way in Direction:
            if way.name.lower() in tick.keys:
                game["way"] = way
        dx, dy = game["way"].value
        x, y = game["body"][0]
        game["body"].appendleft(head := ((x + dx) % 20, (y + dy) % 15))
        if head == game["food"]:
            free = sorted({(i, j) for i in range(20) for j in range(15)} - set(game["body"]))
            game.update(food=free[tick.rng.integers(len(free))], score=game["score"] + 1)
        else:
            game["body"].pop()
        return game

    def view(self, game, f):
        yield [v.rect(20 * x, 20 * y, 18, 18, fill="lime") for x, y in game["body"]]
        yield v.circle([20 * c + 9 for c in game["food"]], 8, fill="red")
        yield v.text("Score: %03d" % game["score"], (8, 20), fill="white")  # noqa: UP031


class Light(Enum):
    RED = auto()
    GREEN = auto()
    AMBER = auto()


class Traffic(v.Simulation, **STAGE):
    def start(self, box, rng):
        return Light.RED, 0.0

    def step(self, state, tick):
        match state:
            case (Light.RED, waited) if waited > 0.5:
                return Light.GREEN, 0
            case (Light.GREEN | Light.AMBER as light, waited) if waited > 0.4:
                return Light(light.value % 3 + 1), 0
            case (light, waited):
                return light, waited + tick.dt

    def view(self, state, f):
        inks = dict(zip(Light, ["red", "lime", "orange"], strict=True))
        for n, light in enumerate(Light, 1):
            yield v.circle((200, 70 * n), 30, fill=inks[light] if light is state[0] else "#333")


class Point(NamedTuple):
    x: float
    y: float


class Rope(v.Simulation, **STAGE):
    def start(self, box, rng):
        points = [Point(200 + 8 * i, 40) for i in range(20)]
        return points, copy.copy(points)

    def step(self, state, tick):
        now, before = state
        new = [Point(2 * p.x - q.x, 2 * p.y - q.y + 0.15) for p, q in zip(now, before, strict=True)]
        for _ in range(4):
            new[0] = Point(*tick.pointer.at) if tick.pointer else Point(200, 40)
            for i in range(1, len(new)):
                a, b = new[i - 1 : i + 1]
                k = 8 / (math.dist(a, b) or 1)
                new[i] = b._replace(x=a.x + (b.x - a.x) * k, y=a.y + (b.y - a.y) * k)
        return new, now

    def view(self, state, f):
        return v.polyline(state[0], stroke="tan", width=4)


class Body:
    def __init__(self, radius, distance=0, *moons, color="white"):
        self.radius, self.distance, self.moons, self.color = radius, distance, moons, color

    def draw(self, t):
        orbits = [moon.draw(t * 2.5) for moon in self.moons]
        me = v.group(self.look(), *orbits)
        return me.move(self.distance, 0).rotate(v.Turn.degrees(t * 3000 / (self.distance + 50)))

    def look(self):
        return v.circle((0, 0), self.radius, fill=self.color)


class Ringed(Body):
    def look(self):
        return [super().look(), v.ellipse((0, 0), 2 * self.radius, 3, stroke="gold")]


@v.animation(**STAGE)
def orrery(f):
    sun = Body(24, 0, Body(8, 70, Body(2, 16), color="cyan"), Ringed(10, 120), color="yellow")
    yield sun.draw(f.t).move(*f.box.center)


@dataclass(frozen=True, order=True)
class Star:
    z: float
    x: float = field(compare=False)
    y: float = field(compare=False)


class Starfield(v.Simulation, **STAGE):
    speed = v.param(0.5, 0, 2)

    def start(self, box, rng):
        return [Star(rng.random() + 0.01, *rng.uniform(-1, 1, 2)) for _ in range(80)]

    def step(self, stars, tick):
        return [replace(s, z=(s.z - self.speed * tick.dt) % 1 or 1) for s in stars]

    def view(self, stars, f):
        for s in sorted(stars, reverse=True):
            yield v.circle((200 + 60 * s.x / s.z, 150 + 60 * s.y / s.z), 3 - 3 * s.z, fill="white")


class Quadtree:
    __slots__ = ("box", "children", "points")

    def __init__(self, *box):
        self.box, self.points, self.children = box, [], None

    def __contains__(self, point):
        x, y, w, h = self.box
        return x <= point[0] < x + w and y <= point[1] < y + h

    def insert(self, point):
        if point not in self:
            return False
        if len(self.points) < 2:
            self.points.append(point)
            return True
        x, y, w, h = self.box
        self.children = self.children or [
            Quadtree(x + i * w / 2, y + j * h / 2, w / 2, h / 2) for i in (0, 1) for j in (0, 1)
        ]
        return any(child.insert(point) for child in self.children)

    def __iter__(self):
        yield self
        for child in self.children or ():
            yield from child


@v.animation(**STAGE)
def quadtree(f):
    tree = Quadtree(0, 0, *f.box)
    for i in range(50):
        tree.insert((400 * v.noise(i * 3.1, f.t / 5), 300 * v.noise(i * 1.7 + 99, f.t / 5)))
    for node in tree:
        yield v.rect(*node.box, stroke="gray")
        yield (v.circle(p, 2, fill="white") for p in node.points)


class Pong(v.Simulation, **STAGE):
    class Game:
        pass

    def start(self, box, rng):
        game = self.Game()
        game.ball, game.velocity = complex(*box.center), 260 + 130j
        game.bat, game.hits = 150, 0
        return game

    def step(self, g, tick):
        g.bat += 4 * (("down" in tick.keys) - ("up" in tick.keys))
        g.ball += g.velocity * tick.dt
        if not 0 < g.ball.imag < 300:
            g.velocity = g.velocity.conjugate()
        if not 10 < g.ball.real < 400:
            g.velocity, g.hits = -g.velocity.conjugate(), g.hits + 1
        return g

    def view(self, g, f):
        yield v.rect(2, g.bat - 25, 8, 50, fill="white")
        yield v.circle((g.ball.real, g.ball.imag), 5, fill="white")
        yield v.text(str(g.hits), (200, 40), 32, "white", align="center")


class Painter(v.Simulation, clear=False, fade=2, **STAGE):
    def start(self, box, rng):
        return [[200.0, 150.0, hue] for hue in range(0, 360, 45)]

    def step(self, walkers, tick):
        for w in walkers:
            axis = tick.rng.choice([0, 1])
            w[axis] = max(0, min(tick.box[axis], w[axis] + tick.rng.choice((-4, 4))))
        return walkers

    def view(self, walkers, f):
        return [v.circle((x, y), 3, fill=v.hsl(hue, 0.8, 0.6)) for x, y, hue in walkers]


class Packing(v.Simulation, **STAGE):
    def start(self, box, rng):
        return []

    def step(self, circles, tick):
        for _ in range(10):
            x, y = tick.rng.random(2) * tick.box
            room = min((math.hypot(x - a, y - b) - r for a, b, r in circles), default=40)
            if room > 3:
                circles.append((x, y, min(room, 40)))
                break
        else:
            del circles[:1]
        return circles

    def view(self, circles, f):
        for n, (x, y, r) in enumerate(circles):
            yield v.circle((x, y), r, fill=("#e63946", "#f1faee", "#a8dadc")[n % 3])
