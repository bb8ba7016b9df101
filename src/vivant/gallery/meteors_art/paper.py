"""The card's papers, and the scissors."""

import math

import numpy as np
from numpy.typing import ArrayLike

import vivant as v

CARD = v.Box(960, 540)
MOON = (480.0, 204.0)

INK, WHITE, CREAM, SAND = "#191631", "#fffaf0", "#f7e9c8", "#e6cb98"
GOLD, AMBER, RED, ROSE = "#f2b63f", "#e8873a", "#d9482f", "#f09c8c"
TEAL, MINT, PLUM, BLUE = "#238c86", "#9ad3bc", "#6b2d5e", "#27407c"
_SHADOW = v.color("#0b0820")
_LOBE = v.Path.from_svg("M0 0C0 1 1 1 1 0Z")


def cut(outline: v.Path | str, fill: v.FillLike, lift: float = 1.0) -> v.Picture:
    """A piece of paper, with the shadow that it casts from `lift` above the last."""
    path = v.Path.from_svg(outline) if isinstance(outline, str) else outline
    shadow = v.shape(path, fill=_SHADOW.fade(0.14))
    steps = [shadow.move(0.5 * k * lift, k * lift) for k in (0.8, 1.6, 2.6)]
    return v.group(steps, v.shape(path, fill=fill))


def pen(outline: v.Path | str, color: v.ColorLike = INK, width: float = 1.5) -> v.Picture:
    return v.shape(outline, stroke=color, width=width, cap="round", join="round")


def stitches(outline: v.Path, color: v.ColorLike, width: float = 1.2) -> v.Picture:
    return v.shape(outline, stroke=color, width=width, cap="round", dash=(3 * width, 4 * width))


def around(radii: ArrayLike, count: int, phase: float = 0.0) -> v.Floats:
    """`count` points round the origin, clockwise from the top, at `radii` in turn."""
    angles = (np.arange(count) + phase) * math.tau / count
    lengths = np.resize(np.asarray(radii, dtype=np.float64), count)
    return np.stack([lengths * np.sin(angles), -lengths * np.cos(angles)], axis=1)


def star(points: int, outer: float, inner: float) -> v.Path:
    return v.Path.polygon(around((outer, inner), 2 * points))


def crescent(outer: float, inner: float, shift: float) -> v.Path:
    """A disc round the origin, less a disc of radius `inner` that lies `shift` to its right."""
    x = (outer**2 - inner**2 + shift**2) / (2 * shift)
    y = math.sqrt(outer**2 - x**2)
    back, hollow = f"{outer} {outer} 0 {x > 0:d} 0", f"{inner} {inner} 0 {x > shift:d} 1"
    return v.Path.from_svg(f"M{x} {-y}A{back} {x} {y}A{hollow} {x} {-y}Z")


def scallops(points: v.Floats, bulge: float = 0.55) -> v.Path:
    """A closed outline with a round lobe from each point to the next."""
    following = np.roll(points, -1, axis=0)
    out = (following - points)[:, ::-1] * (bulge, -bulge)
    lobes = np.hstack([points + out, following + out, following]).reshape(-1, 2)
    move, cubic, close = _LOBE.verbs.tolist()
    return v.Path([move, *[cubic] * len(points), close], np.vstack([points[0], lobes]))


def mirrored(picture: v.Picture, x: float = 0.0) -> v.Picture:
    """The picture and its reflection in the upright line at `x`."""
    return v.group(picture, picture.scale(-1, 1, about=(x, 0)))


def flecks(area: v.Bounds, count: int, color: v.ColorLike, seed: int = 0) -> v.Picture:
    """The fibres in rag paper."""
    rng = np.random.default_rng(seed)
    starts = rng.uniform(area[:2], area[2:], (count, 2))
    return v.lines(starts, starts + rng.normal(0, 1.3, (count, 2)), color, width=0.6)


def pasted(picture: v.Picture, area: v.Bounds) -> v.Picture:
    """What lies in `area`, as one image in the same place, which is then painted only once."""
    return v.image((picture.move(-area.left, -area.top), (area.width, area.height)), area[:2])
