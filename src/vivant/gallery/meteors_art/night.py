"""The sky: rings of torn paper round the moon, stars and clouds."""

import math
from functools import cache, lru_cache

import numpy as np

import vivant as v
from vivant.gallery.meteors_art import paper
from vivant.gallery.meteors_art.paper import CARD, CREAM, GOLD, MINT, MOON, ROSE, cut, pen

_RINGS = {500: "#171c45", 418: "#1b2556", 340: "#203268", 268: "#254579", 204: "#2b5f8a"}
_STARS = (paper.star(4, 1, 0.26), paper.star(5, 0.85, 0.38), paper.star(8, 1, 0.36))
_CONSTELLATIONS = (
    [(62, 150), (92, 104), (140, 112), (172, 72), (226, 84), (214, 128), (140, 112)],
    [(742, 70), (778, 108), (818, 82), (856, 128), (900, 104)],
)


@lru_cache(maxsize=4)
def backdrop(seed: int) -> v.Picture:
    whole, rng = v.Bounds(0, 0, *CARD), np.random.default_rng(seed)
    rings = []
    for n, (radius, color) in enumerate(_RINGS.items()):
        circle = paper.around(radius, 420)
        x, y = circle[:, 0], circle[:, 1]
        edge = circle * (1 + 0.018 * v.noise(x / 90, y / 90, seed=seed + n, octaves=4))[:, None]
        # Torn paper shows its pale core, here and there along the tear.
        core = 1.2 + 2.2 * v.noise(x / 30, y / 30, seed=seed + n + 9, octaves=3)
        rings += [
            cut(v.Path.polygon(edge * (1 + core / radius)[:, None]), v.mix(color, MINT, 0.3), 2),
            v.polygon(edge, fill=color),
            v.circles(paper.around(radius - 16, radius // 2), 1, v.color(MINT).fade(0.4)),
        ]
    halo = cut(paper.scallops(paper.around(146, 48, 0.5)), "#35779a", 2)
    dust = rng.uniform((0, 0), CARD, (260, 2))
    picture = v.group(
        v.rect(0, 0, *CARD, fill="#121536"),
        v.group(rings, halo).move(*MOON),
        paper.flecks(whole, 5000, v.color(MINT).fade(0.09), seed),
        v.circles(dust, 0.5 + rng.random(len(dust)) ** 3, v.color(CREAM).fade(0.7)),
        [paper.stitches(v.Path.polyline(each), "#f2b63f99", 0.8) for each in _CONSTELLATIONS],
        v.crowd(_STARS[2], np.vstack(_CONSTELLATIONS), scale=6, color=GOLD),
    )
    return paper.pasted(picture, whole)


def stars(f: v.Frame) -> v.Picture:
    """One to each cell of a loose grid, twinkling in step with the loop."""
    rng, cells = f.rng, np.mgrid[40:940:74, 40:380:68].reshape(2, -1).T
    at = cells + rng.uniform(0, 50, cells.shape)
    at = at[np.hypot(*(at - MOON).T) > 190]
    n = len(at)
    twinkle = v.wave(f.phase * rng.integers(2, 5, n, dtype=np.int64) + rng.random(n))
    sizes = (3 + 6 * rng.random(n) ** 2) * (0.7 + 0.4 * twinkle)
    colors = np.array([v.color(each) for each in (CREAM, GOLD, CREAM, ROSE)])[np.arange(n) % 4]
    return v.crowd(_STARS, at, rng.normal(0, 0.15, n), sizes, np.arange(n) % 5 // 2, colors)


def clouds(f: v.Frame) -> v.Picture:
    sway = 9 * math.sin(math.tau * f.phase)
    return v.group(
        _cloud().scale(-0.9, 0.9).move(346 + sway, 330), _cloud().scale(0.8).move(640 - sway, 318)
    )


@cache
def _cloud() -> v.Picture:
    body = (
        "M-72 8C-92 8-92-18-70-17C-70-38-42-42-32-28C-26-54 18-54 22-26C34-36 54-28 54-13"
        "C70-16 84-6 116-5C96 7 72 4 58 8C40 20 16 16 6 11C-10 22-34 20-44 10C-52 14-64 13-72 8Z"
    )
    curls = (
        "M22-26C24-8 2 0-8-11C-15-21-4-31 4-25C9-21 5-15 1-17"
        "M-70-17C-68-4-52-1-46-10C-42-18-52-23-55-16M54-13C53-2 42 2 35-3M-32-28C-28-22-27-16-29-10"
    )
    under = "M-100 24C-80 20-70 6-50 4H50C66 6 70 20 52 24C30 32 10 26 0 25C-30 34-60 24-100 24Z"
    picture = v.group(
        cut(under, "#b9799a", 1.5),
        cut(body, v.linear_gradient((0, -44), (0, 18), ["#fbe3d0", "#f0b0a8"]), 1.5),
        pen(curls, "#b9628a", 1.6),
    )
    return paper.pasted(picture, v.Bounds(-104, -52, 122, 38))
