"""Shallow water seen from above: its bed, the light that plays there, and what floats on it.

Like the parts in `water`, each is a function of the frame alone.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

import vivant as v
from vivant.kit import steering
from vivant.kit.water import cycles, lots, sway, tinted

_SHELVES = 11
# A thread of light from (0, 0) to (1, 0). Where three meet, their flared ends round off the cells.
_THREADS = tuple(
    v.Path.from_svg(
        f"M0 0L.055-1C.24 {bow - 0.1} .3 {bow - 0.1} .5 {bow - 0.1}S.76 {bow - 0.1} .945-1L1 0"
        f"L.945 1C.76 {bow + 0.1} .7 {bow + 0.1} .5 {bow + 0.1}S.24 {bow + 0.1} .055 1z"
    )
    for bow in (-0.4, -0.15, 0.15, 0.4)
)
_PAD = v.Path.from_svg(
    "M.12 0L.97-.2C.86-.7 .48-1 0-1C-.58-1-1-.56-1 0S-.56 1 0 1C.52 1 .92.64.99.12z"
)
_VEINS = v.Path.join(
    *(
        v.Path.from_svg("M.04 0Q.4-.04 .86 0Q.4 .012 .04 0z").transformed(
            v.Transform.rotate(v.Turn.degrees(degrees))
        )
        for degrees in range(27, 340, 27)
    )
)
_PETAL = v.Path.from_svg("M0 0Q.55-.42 1 0Q.55.42 0 0z")


def bed(f: v.Frame, shallow: v.ColorLike = "#b4ecd9", deep: v.ColorLike = "#2aa9c2") -> v.Picture:
    """A pale sandbank that winds across the floor, and shelves away on both sides."""
    return _bed(f.box, f.seed, v.color(shallow), v.color(deep))


@lru_cache(maxsize=8)
def _bed(box: v.Box, seed: int, shallow: v.Color, deep: v.Color) -> v.Picture:
    # A doubled point makes a sharp corner, so each shelf meets the box's sides squarely.
    x = np.r_[0, np.linspace(0, 1, 40), 1]
    crest = 0.5 - 0.5 * (x - 0.5) + 0.1 * np.sin(math.tau * x)
    layers = [v.rect(0, 0, *box, fill=deep)]
    for level in np.linspace(0, 1, _SHELVES + 1)[1:].tolist():
        north, south = (
            (0.78 - 0.68 * level) * (1 + 0.4 * v.noise(3 * x, 1.1 * level, seed=shore, octaves=2))
            for shore in (seed - 1, seed + 1)
        )
        edge = np.vstack([np.c_[x, crest - north], np.c_[x, crest + south][::-1]]) * box
        layers.append(v.shape(v.Path.smooth(edge, closed=True), fill=v.mix(deep, shallow, level)))
    return v.group(layers)


def lilies(
    f: v.Frame, leaf: v.ColorLike = "#0f7f74", petal: v.ColorLike = "#ffd9e2", count: int = 16
) -> v.Picture:
    """Pads that ride in two corners, over their own shadows. Every seventh is in flower."""
    size, turn, start, tint = lots(f.seed, 12, count, 4)
    rank, corner = np.divmod(np.arange(count, dtype=np.float64), 2)
    k = math.sqrt(f.box.width * f.box.height) / 960
    # Each raft winds outwards like the seeds of a sunflower, so that no pad covers another.
    spiral = steering.directions(2.4 * rank + 2 * corner) * np.sqrt(rank + 0.5)[:, None]
    at = v.mix((0.075, 0.1), (0.925, 0.9), corner) * f.box + k * spiral * (78, 62)
    at += 4 * k * np.c_[sway(f, 7.0, start), sway(f, 9.0, turn)]
    radius = k * (32 + 10 * size) * np.maximum(1.15 - 0.07 * rank, 0.4)
    angle, green = math.tau * turn + 0.12 * sway(f, 12.0, start), v.color(leaf)
    shade = v.mix(green, "#001a40", 0.8).fade(0.28)
    blade = v.mix(green, "#c8f58a", 0.12 + 0.4 * tint)
    return v.group(
        v.crowd(_PAD, at + k * np.array([13, 20]), angle, radius, color=shade),
        v.crowd(_PAD, at, angle, radius, color=v.mix(blade, "#e6fcb0", 0.4)),
        v.crowd(_PAD, at + 0.6 * k, angle, radius - 1.8 * k, color=blade),
        v.crowd(_VEINS, at, angle, radius, color="#e6fcb066"),
        _flowers(at[::7], angle[::7], radius[::7], v.color(petal)),
    )


def _flowers(at: v.Floats, angle: v.Floats, radius: v.Floats, petal: v.Color) -> v.Picture:
    """Three rings of eight petals, paler towards a golden heart."""
    flower, number = np.divmod(np.arange(24 * len(at), dtype=np.intp), 24)
    ring = number // 8
    turn = angle[flower] + (number + ring / 2) * math.tau / 8
    ink = v.mix(v.mix(petal, "#e0508a", 0.3), v.mix(petal, "white"), ring / 2)
    petals = v.crowd(_PETAL, at[flower], turn, radius[flower] * (0.72 - 0.17 * ring), color=ink)
    return v.group(petals, v.circles(at, 0.12 * radius, "#ffc94d"))


def tremble(f: v.Frame, at: v.Floats, noise: float) -> v.Floats:
    """Places as they look through water that trembles, by up to 5 units when `noise` is 1."""
    if not noise:
        return at
    distance = steering.lengths((at - f.box.center).reshape(-1, 2))
    shift = steering.directions(math.tau * cycles(f, 0.11) - distance / 14)
    return at + 5 * noise * shift.reshape(at.shape)


def caustics(
    f: v.Frame, color: v.ColorLike = "#ffffff4d", *, cell: float = 56.0, noise: float = 0.0
) -> v.Picture:
    """The net of light that ripples cast on the bed. `cell` is the length of a thread."""
    knots, first, second, pose = _net(f.box, f.seed, cell)
    x, y = knots.T / cell
    across = sway(f, 5.3, 0.13 * y + 0.05 * x) + 0.6 * sway(f, 3.1, 0.19 * x - 0.23 * y)
    down = sway(f, 6.1, 0.11 * x - 0.06 * y) + 0.6 * sway(f, 3.7, 0.21 * y + 0.17 * x)
    at = tremble(f, knots + 0.15 * cell * np.array([across, down]).T, noise)
    dx, dy = (at[second] - at[first]).T
    length = np.sqrt(dx * dx + dy * dy)
    # Brighter patches come and go.
    x, y = (knots[first] + knots[second]).T / (2 * cell)
    ink = tinted(color, 0.62 + 0.38 * sway(f, 11.0, 0.05 * x + 0.25 * np.sin(0.4 * y)))
    scale = np.c_[length, np.full(len(first), 0.095 * cell)]
    # A thread keeps its first direction to within half a turn, so its angle never wraps.
    rest = np.arctan2(*(knots[second] - knots[first]).T[::-1])
    angle = rest + steering.turn_to(rest, np.c_[dx, dy])
    return v.crowd(_THREADS, at[first], angle, scale, pose, ink, np.arange(len(first)))


@lru_cache(maxsize=8)
def _net(
    box: v.Box, seed: int, cell: float
) -> tuple[v.Floats, NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """A crooked honeycomb: its knots, the two ends of each thread, and how each bows."""
    if not cell >= max(box) / 500:
        raise v.VivantError(f"A `cell` of {cell:g} is too fine for a box this large.")
    columns, rows = int(box.width / (0.866 * cell)) + 5, int(box.height / (1.5 * cell)) + 4
    number = np.arange(rows * columns, dtype=np.intp).reshape(rows, columns)
    row, column = np.divmod(number, columns)
    hangs = (row + column) % 2 == 0
    knots = np.stack([0.866 * (column - 2), 1.5 * (row - 1) + 0.5 * hangs], axis=2).reshape(-1, 2)
    warp = [v.noise(*(knots.T / 3.2), seed=seed + axis) for axis in (0, 1)]
    knots += 0.7 * np.array(warp).T + 0.14 * (lots(seed, 10, len(knots), 2).T - 0.5)
    first = np.concatenate([number[:, :-1].reshape(-1), number[:-1][hangs[:-1]]])
    second = np.concatenate([number[:, 1:].reshape(-1), number[1:][hangs[:-1]]])
    pose = (lots(seed, 11, len(first), 1)[0] * len(_THREADS)).astype(np.intp)
    return knots * cell, first, second, pose
