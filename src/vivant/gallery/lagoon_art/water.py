"""The water: a sandy bed under moving light, seen through the ripples. It is one field."""

import math
from typing import Any, NamedTuple

import numpy as np

import vivant as v
from vivant.kit.ripples import Ripples
from vivant.kit.surface import Surface

# How far a slope of one height to a cell moves what is seen through it.
_REFRACTION = 14.0
_CLOUD_SIGMA = 105.0


class Palette(NamedTuple):
    shallows: str
    deep: str
    light: str
    murk: str


def surface_grid(f: v.Frame, ripples: Ripples, surface: Surface) -> v.Floats:
    """For each cell: the shift across and down of what lies under it, its height, and its murk."""
    heights = ripples.ahead(f.since_step)
    # The rim is left out, since it has no slope.
    rows, columns = heights.shape[0] - 2, heights.shape[1] - 2
    x = (np.arange(columns) + 0.5) * (f.box.width / columns)
    y = (np.arange(rows) + 0.5) * (f.box.height / rows)
    grid = np.zeros((rows, columns, 4))
    grid[..., 0] = (heights[1:-1, 2:] - heights[1:-1, :-2]) * (_REFRACTION / 2)
    grid[..., 1] = (heights[2:, 1:-1] - heights[:-2, 1:-1]) * (_REFRACTION / 2)
    grid[..., 2] = heights[1:-1, 1:-1]
    for stir in surface.stirs.values():
        if stir.murk:
            grid[..., 3] += _bell(y - stir.at[1])[:, None] * (stir.murk * _bell(x - stir.at[0]))
    return grid


def _bell(distance: v.Floats) -> v.Floats:
    return np.exp(-0.5 * (distance / _CLOUD_SIGMA) ** 2)


def refracted(f: v.Frame, grid: v.Floats, at: v.Floats) -> v.Floats:
    """Where places a little under the surface seem to be."""
    seen: v.Floats = v.sample(grid, at[..., 0] / f.box.width, at[..., 1] / f.box.height)
    return at - 0.3 * seen[..., :2]


def bed(f: v.Frame, grid: v.Floats, palette: Palette, noise: float) -> v.Picture:
    """`noise` makes it tremble."""
    (width, height), t = f.box, f.t
    shallows, deep, light, murk = (v.color(each)[:3] for each in palette)

    def color(x: Any, y: Any) -> Any:
        seen = v.sample(grid, x / width, y / height)
        shift_x, shift_y, crest, silt = (seen[..., n] for n in range(4))
        # A sandbank winds from corner to corner.
        bank = y / height - (0.75 - 0.5 * x / width + 0.1 * np.sin(x * (math.tau / width)))
        depth = v.ease(1.25 * abs(bank) + 0.16 + 0.4 * v.noise(x / 330, y / 260, seed=f.seed))
        x, y = x + shift_x + _swell(y, t, noise), y + shift_y + _swell(x, 2 - 0.9 * t, noise)
        shallow, clear = 1 - depth, 1 - 0.75 * np.minimum(silt, 1)
        dunes = 0.045 * np.sin((y + 0.45 * x) / 3.4 + 14 * depth) * shallow * shallow
        lit = _caustics(x, y, t) * (0.3 + 0.85 * shallow) * clear + _glints(shift_x, shift_y, crest)
        depth, lit = depth + dunes, np.minimum(lit, 1)
        water = (a + (b - a) * depth for a, b in zip(shallows, deep, strict=True))
        water = (a + (b - a) * clear for a, b in zip(murk, water, strict=True))
        return tuple(a + (b - a) * lit for a, b in zip(water, light, strict=True))

    return v.field(color, size=f.box)


def _swell(along: Any, t: float, noise: float) -> Any:
    tremor = 4 * noise * np.sin(along / 7 + 57 * t)
    return 9 * np.sin(along / 43 + 0.9 * t) + 5 * np.sin(along / 18 - 1.3 * t) + tremor


def _caustics(x: Any, y: Any, t: float) -> Any:
    """Two nets of light, which are brightest where they cross."""
    bend = 8 * np.sin((x - 0.6 * y) / 27 + 1.2 * t)
    x, y = x + 0.6 * bend, y + bend
    coarse = _net(0.0095 * x + 0.006 * y, 0.0113 * y - 0.0024 * x, 0.9 * t)
    fine = _net(0.009 * x - 0.015 * y, 0.0107 * y + 0.0143 * x, 1.1 * t)
    return (1.55 * coarse) ** 4 * (0.35 + 1.5 * fine) + 0.7 * fine**3


def _net(x: Any, y: Any, t: float) -> Any:
    """0 at the points of a lattice, 1/2 where two pull alike, and up to 3/4 among four.

    Each point's pull swells and fades in its own time, so the cells keep changing shape.
    """
    column, row = np.floor(x), np.floor(y)
    x, y = x - column, y - row
    a, b, c, d = (
        (across * down * (1.45 + np.sin(i * (2.4 + 0.71 * j) + (1.7 * j + t)))) ** 3
        for i, across in ((column, 1 - x), (column + 1, x))
        for j, down in ((row, 1 - y), (row + 1, y))
    )
    return 1 - np.maximum(np.maximum(a, b), np.maximum(c, d)) / (a + b + c + d)


def _glints(shift_x: Any, shift_y: Any, crest: Any) -> Any:
    """A thin line shines where a ripple passes the water's level, most on the side of the sun."""
    steepness = shift_x * shift_x + shift_y * shift_y
    line = steepness * steepness / ((steepness + 480 * crest * crest + 0.02) * (steepness + 1.8))
    facing = (shift_x + shift_y) / np.sqrt(steepness + 9)
    return line * (0.42 - 0.24 * facing) - 0.05 * facing + np.clip(0.16 * crest, -0.1, 0.14)
