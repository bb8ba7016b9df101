"""The land: mountains, a lake, two towers on their hills, and a hare and a fox who look up."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

import vivant as v
from vivant.gallery.meteors_art import paper
from vivant.gallery.meteors_art.paper import (
    AMBER,
    CARD,
    CREAM,
    GOLD,
    INK,
    MINT,
    MOON,
    PLUM,
    RED,
    ROSE,
    SAND,
    TEAL,
    cut,
    pen,
)

_AREA = v.Bounds(0, 270, *CARD)
_SHORE = 420
# Each peak's summit and half its width at the shore.
_PEAKS = [(30, 338, 130), (930, 330, 130), (222, 346, 120), (752, 340, 125), (330, 376, 90)]
_PEAKS += [(640, 372, 95), (420, 398, 70), (548, 400, 70)]
_X = np.linspace(0, CARD.width, 241)


@lru_cache(maxsize=4)
def landscape(seed: int) -> v.Picture:
    rng = np.random.default_rng(seed)
    far = _ridge([388, 372, 396, 424, 452, 470, 456, 426, 398, 376, 392], seed)
    middle = _ridge([428, 446, 436, 452, 486, 500, 484, 448, 440, 450, 424], seed + 1)
    near = _ridge([470, 484, 488, 480, 496, 506, 496, 482, 488, 482, 466], seed + 2)
    picture = v.group(
        [_mountain(*peak) for peak in _PEAKS],
        v.rect(
            0,
            _SHORE,
            CARD.width,
            120,
            fill=v.linear_gradient((0, _SHORE), (0, 490), ["#4f9fa8", "#24507e"]),
        ),
        _stand(_tower(), far, 104, 0.95),
        _stand(_tower(), far, 856, 0.95),
        [
            _stand(_cypress("#14484f"), far, x, k)
            for x, k in ((52, 0.8), (148, 0.7), (166, 0.5), (800, 0.55), (816, 0.75), (906, 0.8))
        ],
        _hill(far, TEAL, MINT),
        [_stand(_house(n), far + 14, x, 1) for n, x in enumerate((180, 206, 232, 736, 762, 788))],
        _hill(middle, "#17565f", "#3fa596"),
        [
            _stand(_tree(color), middle, x, k)
            for x, k, color in (
                (62, 1, RED),
                (128, 0.75, GOLD),
                (832, 0.8, ROSE),
                (896, 1.05, AMBER),
            )
        ],
        _hill(near, "#1d1c42", "#4a4a86"),
        _stand(_hare(), near, 304, 0.86),
        _stand(_fox().scale(-1, 1), near, 658, 0.92),
        _flowers(near, rng),
    )
    return paper.pasted(picture, _AREA)


def glitter(f: v.Frame) -> v.Picture:
    """The moon's path on the lake."""
    row = np.arange(9, dtype=np.float64)
    sway = np.sin(2 * np.pi * (3 * f.phase + 0.37 * row))
    at = np.stack([MOON[0] + (2 + row) * sway, _SHORE + 4 + 4.6 * row], axis=1)
    lengths = (46 - 3 * row) * (0.6 + 0.4 * v.wave(2 * f.phase + 0.43 * row))
    sizes = np.stack([lengths, np.full_like(row, 1.4)], axis=1)
    return v.crowd(v.Path.circle(), at, scale=sizes, color=v.mix(CREAM, GOLD, row / 8))


def _ridge(heights: list[float], seed: int) -> v.Floats:
    """The y of a smooth skyline at each of `_X`."""
    corners = np.interp(_X, np.linspace(0, CARD.width, len(heights)), heights)
    smooth = np.convolve(np.pad(corners, 12, "edge"), np.hanning(25) / 12, "valid")
    return smooth + 1.2 * v.noise(_X / 26, seed=seed, octaves=2)


def _stand(thing: v.Picture, ridge: v.Floats, x: float, size: float) -> v.Picture:
    return thing.scale(size).move(x, float(np.interp(x, _X, ridge)) + 4)


def _hill(ridge: v.Floats, color: str, thread: str) -> v.Picture:
    edge = np.stack([_X, ridge], axis=1)
    outline = v.Path.polygon(np.vstack([edge, CARD, (0, CARD.height)]))
    rows = [v.Path.polyline(edge + np.array((0, 7 + 9 * n))) for n in range(6)]
    return v.group(
        cut(outline, thread, -1.6),
        v.shape(outline, fill=color).move(0, 1.6),
        [
            paper.stitches(row, v.color(thread).fade(0.6 - 0.08 * n), 1)
            for n, row in enumerate(rows)
        ],
    )


def _mountain(x: float, y: float, half: float) -> v.Picture:
    """Drawn in units of its own size, with the side that faces the moon lit."""
    body = v.Path.from_svg("M0 0 .3.34.42.4 1 1H-1L-.5.44-.36.4Z")
    shade = v.shape("M0 0 .06.3-.08.5.1.74-.02 1H-1V0Z", fill="#2a174559")
    snow = v.shape("M-.4 0H.4V.36L.2.29.14.42.02.3-.08.4-.16.28-.4.38Z", fill="#f6d7c8")
    place = v.Transform(half if x < MOON[0] else -half, 0, 0, _SHORE + 2 - y, x, y)
    return v.group(
        cut(body.transformed(place), "#8a4a7c", -1.2),
        v.group(snow, shade).clip(body).transformed(place),
    )


def _tower() -> v.Picture:
    window = v.shape("M-3 0V-7A3 3 0 0 1 3-7V0Z", fill=INK)
    bricks = "".join(f"M{-11 + 7 * (n * 2 % 3)} {-8 - 7 * n}h6" for n in range(7))
    return v.group(
        pen("M0-98V-112", GOLD, 1.2),
        v.shape("M0-112C6-114 9-107 17-109C10-103 6-108 0-105Z", fill=GOLD),
        cut("M-15-72Q-4-84 0-100Q4-84 15-72Z", RED),
        cut(
            "M-16 4-13-58-18-63V-76H-12V-71H-8V-76H-2V-71H2V-76H8V-71H12V-76H18V-63L13-58 16 4Z",
            CREAM,
        ),
        v.shape("M6 4 5-58H13L16 4Z", fill=SAND),
        pen(bricks, "#c9a670", 1),
        v.rect(-18, -66, 36, 3, fill=RED),
        window.move(0, -40),
        v.rect(-1.6, -47, 3.2, 6, fill=GOLD),
        window.scale(1.7).move(0, 0),
    )


def _house(n: int) -> v.Picture:
    return v.group(
        cut("M-9 2V-13L0-21 9-13V2Z", (CREAM, ROSE, SAND)[n % 3], 0.7),
        pen("M-11-12 0-22 11-12", (RED, PLUM)[n % 2], 3),
        v.rect(-3, -11, 6, 7, fill=INK),
        v.rect(-2, -10, 4, 5, fill=GOLD),
    )


def _cypress(color: str) -> v.Picture:
    veins = "M0 0V-52" + "".join(f"M-5 {y - 5}l5 5 5-5" for y in range(-10, -44, -8))
    return v.group(cut("M0 2C-17-8-10-42 0-66C10-42 17-8 0 2Z", color), pen(veins, "#5fb8a2", 1))


def _tree(color: str) -> v.Picture:
    return v.group(
        cut(paper.scallops(paper.around(17, 11)), color).move(0, -34),
        v.circles(paper.around(14, 11, 0.5), 1.5, CREAM).move(0, -34),
        pen("M0 0V-42M0-22l-8-8M0-22l8-8M0-32l-6-7M0-32l6-7", INK, 1.8),
    )


def _hare() -> v.Picture:
    body = (
        "M-22 0C-34-4-33-26-18-35C-11-39-4-41 0-48C-10-50-26-58-31-70C-18-70-6-62 0-56"
        "C-6-63-13-73-13-84C-3-78 4-68 7-60C13-64 22-66 26-63C28-58 22-49 16-45"
        "C18-36 16-27 13-20L14-5C19-5 21-2 20 0H7L4-14C3-10 1-7-1-5C4-5 6-2 4 0Z"
    )
    return v.group(
        cut(paper.scallops(paper.around(4, 7)), paper.WHITE).move(-31, -7),
        cut(body, CREAM),
        pen("M-24-66Q-12-62-4-54M-10-77Q-2-70 2-60", ROSE, 2.2),
        pen("M-18-24C-6-28 1-16-3-7", "#c9a670", 1.3),
        v.circles([(14, -56), (26, -62.5)], [1.8, 1.6], [INK, RED]),
    )


def _fox() -> v.Picture:
    body = v.Path.from_svg(
        "M-16 0C-26-10-22-32-8-46C-5-50-5-54-6-58L-19-69-5-69-8-83 5-72C10-73 15-74 29-79"
        "C29-72 22-63 16-57C20-46 18-34 13-24L14-4 19 0H6L4-16 0-4 3 0Z"
    )
    tail = v.Path.from_svg("M-12 0C-40 4-58-12-52-48C-44-34-34-34-27-25C-22-18-18-12-12-10Z")
    bib = v.shape("M32-78C20-70 8-66 5-58C3-48 8-34 13-24H30Z", fill=CREAM)
    return v.group(
        cut(tail, AMBER),
        v.shape("M-60-22-49-28-47-21-42-29-36-26-30-50H-60Z", fill=CREAM).clip(tail),
        cut(body, "#e0622f"),
        v.group(bib, v.rect(4, -11, 16, 12, fill=PLUM)).clip(body),
        pen("M-13-22C-4-24 1-15-2-6M-13-66l6 3M-5-77l3 6", "#9c3327", 1.4),
        v.circles([(9, -68), (28.5, -78.5)], [1.6, 2], INK),
    )


def _flowers(ridge: v.Floats, rng: np.random.Generator) -> Iterator[v.Picture]:
    leaves = v.shape("M0-4Q-9-6-10-15Q-2-13 0-4M0-9Q9-11 10-20Q2-18 0-9Z", fill="#3fa596")
    tulip = "M0-24C-8-25-8-33-7-38L-3-34 0-39 3-34 7-38C8-33 8-25 0-24Z"
    daisy = paper.scallops(paper.around(4, 7) - np.array((0, 30)), 1.0)
    for n, x in enumerate([*range(44, 250, 25), *range(742, 930, 25)]):
        color = (ROSE, CREAM, RED, GOLD, MINT)[n * 2 % 5]
        head = (
            [cut(daisy, color), v.circle((0, -30), 2.4, fill=PLUM)] if n % 2 else cut(tulip, color)
        )
        flower = v.group(pen("M0 4V-26", "#3fa596", 1.4), leaves, head)
        leaning = flower.rotate(v.Turn.degrees(rng.normal(0, 7)))
        yield _stand(leaning, ridge + rng.uniform(8, 22), x + rng.normal(0, 3), rng.uniform(0.7, 1))
