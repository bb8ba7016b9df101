"""Six fields of different kinds, for a time in seconds. All were written after the tuning."""

from collections.abc import Callable
from typing import Any

import numpy as np

import vivant as v

Function = Callable[[Any, Any], Any]
_WARMTH = np.random.default_rng(5).random((18, 32))


def clouds(t: float) -> Function:
    def color(x: Any, y: Any) -> Any:
        gust = v.noise(x / 600 + t / 9, y / 500, seed=1)
        vapour = v.noise(x / 380 + 0.6 * gust + t / 6, y / 240, t / 12, octaves=4)
        sky = v.mix("#2a6fc9", "#f7d9b5", y / 1080)
        return v.mix(sky, "white", v.ease(vapour, -0.05, 0.45))

    return color


def rose(t: float) -> Function:
    def color(x: Any, y: Any) -> Any:
        r, angle = np.hypot(x - 960, y - 540), np.arctan2(y - 540, x - 960)
        petal = np.cos(7 * angle + 2 * np.sin(r / 90 - t))
        return v.hsl(r / 3 + 40 * petal + 20 * t, 0.8, 0.55 * np.exp(-r / 800) + 0.12 * petal**2)

    return color


def ripple_tank(t: float) -> Function:
    def color(x: Any, y: Any) -> Any:
        height = 0
        for n in range(5):
            r = np.sqrt((x - 360 - 300 * n) ** 2 + (y - 540 - 200 * np.sin(n + t / 3)) ** 2 + 400)
            height = height + np.sin(r / 14 - 5 * t) * 5 / np.sqrt(r)
        return v.colormap(0.5 + height / 3, ["#04203f", "#1f7a99", "#e8fbff"])

    return color


def halftone(t: float) -> Function:
    def color(x: Any, y: Any) -> Any:
        inks = []
        for n, turn in enumerate((0.26, 1.31, 0.0)):
            u = (x * np.cos(turn) + y * np.sin(turn)) / 18 % 1 - 0.5
            w = (y * np.cos(turn) - x * np.sin(turn)) / 18 % 1 - 0.5
            size = 0.3 + 0.25 * np.sin(x / 260 + n + t) * np.cos(y / 190 - 2 * n)
            inks.append(v.ease(np.hypot(u, w) - size, -0.04, 0.04))
        return tuple(inks)

    return color


def planet(t: float) -> Function:
    def color(x: Any, y: Any) -> Any:
        x, y = (x - 960) / 460, (y - 540) / 460
        z = np.sqrt(np.maximum(1 - x * x - y * y, 0.01))
        land = v.noise(2 * x + t / 4, 2 * y, 2 * z, octaves=2)
        ground = v.colormap(0.5 + land, ["#06306b", "#1c6fb0", "#d8c98a", "#2f7a3a"])
        sun = np.clip(x * np.cos(t) - 0.3 * y + z * abs(np.sin(t)) + 0.5 * z, 0.05, 1)
        return v.mix("#02030a", ground, sun * v.ease(np.hypot(x, y), 1, 0.99))

    return color


def heat_map(t: float) -> Function:
    def color(x: Any, y: Any) -> Any:
        shimmer = 12 * np.sin(y / 40 + 3 * t)
        warmth = v.sample(_WARMTH, (x + shimmer) / 1920, y / 1080)
        ink = v.colormap(warmth, ["#000004", "#721f81", "#f1605d", "#fcfdbf"])
        return v.mix(ink, "black", 0.4 * ((x % 60 < 2) | (y % 60 < 2)))

    return color


SIX = clouds, rose, ripple_tank, halftone, planet, heat_map
