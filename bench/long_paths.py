"""Long, jagged paths at 1080p: against Skia, and against themselves at ten times the points."""

from collections.abc import Iterator

import numpy as np
import skia

import vivant as v
from bench.harness import FULL_HD, Row, race, seconds_each
from vivant.paint.skia.values import to_skia_paint, to_skia_path

WIDTH, HEIGHT = FULL_HD
# Ten times the points may take this many times as long.
MOST_GROWTH = 12


def noise(count: int, frame: int) -> np.ndarray:
    heights = np.random.default_rng(frame).normal(HEIGHT / 2, 100, count)
    return np.c_[np.linspace(0, WIDTH, count), heights]


def scribble(count: int, frame: int) -> v.Path:
    return v.Path.polygon(np.random.default_rng(frame).uniform(0, 500, (count, 2)))


PICTURES = {
    "A noisy 2 px polyline": lambda *it: v.polyline(noise(*it), stroke="navy", width=2),
    "A noisy fill": lambda *it: v.polygon(noise(*it), fill="navy"),
    "A fill that crosses itself": lambda *it: v.shape(scribble(*it), fill="navy"),
    "A pose that crosses itself": lambda *it: v.crowd(scribble(*it), [(9, 9)], color="navy"),
}


def painter(make, count: int):
    return lambda frame: v.rasterize(make(count, frame), FULL_HD, "white")


def against_skia(work: str, count: int) -> Row:
    make, surface = PICTURES[work], skia.Surface(*FULL_HD)

    def theirs(frame):
        shape, canvas = make(count, frame), surface.getCanvas()
        canvas.clear(skia.ColorWHITE)
        canvas.drawPath(to_skia_path(shape.path), to_skia_paint(shape.stroke or shape.fill))

    peers = {"skia-python": theirs}
    return race(f"{work} of {count:,} points", painter(make, count), peers, 2, 3, 1)


def growth(work: str, count: int) -> Row:
    rivals = (painter(PICTURES[work], points) for points in (count, 10 * count))
    few, many = seconds_each(*rivals, rounds=3, warm_up=1)
    detail = f"{many:.2f} s, {few:.2f} s"
    work = f"{work} of {10 * count:,} points"
    return Row(work, "its time at a tenth of them", many / few, MOST_GROWTH, "x", True, detail)


def rows() -> Iterator[Row]:
    yield against_skia("A noisy 2 px polyline", 20_000)
    yield against_skia("A fill that crosses itself", 10_000)
    for work in PICTURES:
        yield growth(work, 20_000)
