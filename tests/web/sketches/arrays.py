"""Sketches as NumPy's users write them."""

import numpy as np

import vivant as v

STAGE = {"size": (400, 300), "background": "#080818"}


@v.animation(loop=6, **STAGE)
def lissajous(f, a=v.param(3, 1, 9), b=v.param(2, 1, 9)):
    t = np.linspace(0, 2 * np.pi, 300)
    points = np.c_[np.sin(a * t + 2 * np.pi * f.phase), np.sin(b * t)] * [180, 130] + f.box.center
    yield v.polyline(points, stroke="cyan", width=2)


@v.animation(**STAGE)
def plasma(f):
    y, x = np.mgrid[0:30, 0:40] / 6
    z = np.sin(x + f.t) + np.cos(y - f.t) + np.sin(np.hypot(x - 3, y - 2))
    z = (z - z.min()) / np.ptp(z)
    yield v.image((255 * np.dstack([z, z**2, 1 - z])).astype(np.uint8), size=f.box)


@v.animation(**STAGE)
def julia(f):
    z = np.linspace(-1.6, 1.6, 64) + 1j * np.linspace(-1.2, 1.2, 48)[:, np.newaxis]
    escaped = np.zeros(z.shape, dtype=int)
    for _ in range(20):
        inside = np.abs(z) < 2
        z[inside] = z[inside] ** 2 + 0.7885 * np.exp(1j * f.t)
        escaped += inside
    palette = np.array([[12 * n, 6 * n, 255 - 12 * n] for n in range(21)], dtype="uint8")
    yield v.image(palette[escaped], size=f.box)


class Gravity(v.Simulation, **STAGE):
    def start(self, box, rng):
        at = rng.normal(box.center, 50, (30, 2))
        return {
            "at": at,
            "v": (at - box.center)[:, ::-1] * (-0.4, 0.4),
            "m": rng.lognormal(size=30),
        }

    def step(self, s, tick):
        d = s["at"][None] - s["at"][:, None]
        r = np.linalg.norm(d, axis=-1, keepdims=True) + 10
        s["v"] += 3000 * np.einsum("j,ijk->ik", s["m"], d / r**3) * tick.dt
        s["at"] += s["v"] * tick.dt
        return s

    def view(self, s, f):
        yield v.circles(s["at"], 2 * np.cbrt(s["m"]), color="wheat")


class Coral(v.Simulation, **STAGE):
    def start(self, box, rng):
        a, b = np.ones((30, 40), np.float32), np.zeros((30, 40), np.float32)
        b[12:18, 17:23] = 1
        return a, b

    def step(self, state, tick):
        def laplacian(z):
            return sum(np.roll(z, shift, axis) for shift in (1, -1) for axis in (0, 1)) - 4 * z

        a, b = state
        react = a * b * b
        return a + 0.2 * laplacian(a) - react + 0.055 * (1 - a), b + 0.1 * laplacian(
            b
        ) + react - 0.117 * b

    def view(self, state, f):
        yield v.image(np.uint8(np.clip(state[1] * 600, 0, 255)), size=f.box)


CUBE = np.array(np.meshgrid(*[[-1, 1]] * 3)).T.reshape(-1, 3)


@v.animation(loop=8, **STAGE)
def cube(f):
    c, s = np.cos(f.t), np.sin(f.t)
    turn = np.array([[c, 0, s], [0, 1, 0], [-s, 0, c]]) @ np.array(
        [[1, 0, 0], [0, c, -s], [0, s, c]]
    )
    p = CUBE @ turn.T
    flat = 300 * p[:, :2] / (p[:, 2:] + 5) + (200, 150)
    i, j = np.nonzero(np.triu((CUBE[:, None] != CUBE).sum(2) == 1))
    yield v.lines(flat[i], flat[j], color="white", width=2)


@v.animation(**STAGE)
def constellation(f):
    home = f.rng.random((40, 2)) * f.box
    at = home + 20 * np.sin(f.t + f.rng.uniform(0, 6, (40, 2)))
    distance = np.sqrt(((at[:, None, :] - at[None, :, :]) ** 2).sum(axis=2))
    np.fill_diagonal(distance, np.inf)
    for i, j in np.argwhere(distance < 60):
        if i < j:
            yield v.line(at[i], at[j], stroke=(1, 1, 1, 1 - distance[i, j] / 60))
    yield v.circles(at, 2, "white")


@v.animation(**STAGE)
def histogram(f):
    samples = np.random.default_rng(3).standard_normal(200 + int(300 * f.t))
    counts, edges = np.histogram(samples, bins=24, range=(-3, 3))
    smooth = np.convolve(counts, np.ones(3) / 3, mode="same")
    for left, height in zip(edges[:-1], 250 * smooth / smooth.max(), strict=True):
        yield v.rect(200 + 60 * left, 290 - height, 14, height, fill="orchid")
    yield v.text(
        f"σ = {samples.std():.3f}  median = {np.median(samples):.2f}", (10, 20), fill="white"
    )


@v.animation(**STAGE)
def spectrum(f):
    t = np.arange(256) / 256
    signal = np.sign(np.sin(2 * np.pi * (5 + f.t) * t + 0.1)) * np.hanning(256)
    power = 20 * np.log10(np.abs(np.fft.rfft(signal)) + 1)
    x = np.linspace(0, 400, len(power))
    yield v.polyline(np.column_stack((x, 290 - 5 * power)), stroke="lime")
    yield v.polyline(np.vstack([400 * t, 60 + 40 * signal]).T, stroke="white")


class Clusters(v.Simulation, rate=4, **STAGE):
    def start(self, box, rng):
        points = np.concatenate(
            [rng.normal(c, 25, (40, 2)) for c in [(90, 90), (300, 110), (200, 220)]]
        )
        return points, points[rng.choice(len(points), 3, replace=False)]

    def step(self, state, tick):
        points, means = state
        nearest = np.argmin(np.square(points[:, None] - means).sum(-1), axis=1)
        totals = np.zeros_like(means)
        np.add.at(totals, nearest, points)
        return points, totals / np.maximum(np.bincount(nearest, minlength=3), 1)[:, None]

    def view(self, state, f):
        points, means = state
        nearest = np.square(points[:, None] - means).sum(-1).argmin(1)
        yield v.circles(points, 3, np.take(np.eye(3) * 0.6 + 0.4, nearest, axis=0))
        yield v.circles(means, 7, "white")


@v.animation(**STAGE)
def ridges(f):
    np.random.seed(1)
    x = np.arange(40, 361, 4)
    for y in range(60, 280, 14):
        bumps = np.interp(x, np.linspace(40, 360, 20), np.random.rand(20))
        lift = 50 * bumps * np.exp(-(((x - 200) / 60) ** 2)) * (1 + 0.3 * np.sin(f.t + y))
        yield v.polyline(list(zip(x, y - lift, strict=True)), stroke="white")


@v.animation(**STAGE)
def trend(f):
    x = np.sort(f.rng.uniform(0, 400, 40))
    y = 150 + 80 * np.sin(x / 90 + f.t) + f.rng.normal(scale=12, size=x.size)
    curve = np.polyval(np.polyfit(x, y, 3), x)
    slope = np.gradient(curve, x)
    yield v.circles(
        np.stack([x, y], -1), 3, np.where(slope[:, None] > 0, (1, 0.4, 0.4), (0.4, 1, 0.4))
    )
    yield v.polyline(np.transpose([x, curve]), stroke="white")
