"""Six fields of different kinds, for a time in seconds. The emitter was not tuned on them."""

from collections.abc import Callable
from typing import Any

import numpy as np

import vivant as v

Function = Callable[[Any, Any], Any]
_HILLS = v.noise(*np.meshgrid(np.arange(96) / 14, np.arange(54) / 14), octaves=3) / 1.4 + 0.5


def aurora(t: float) -> Function:
    def color(x: Any, y: Any) -> Any:
        hem = 620 + 240 * v.noise(x / 700, t / 5, octaves=2)
        rays = 0.65 + 0.5 * v.noise(x / 35 + y / 400, y / 900, t / 2)
        glow = v.ease(y - hem, 50, -20) * np.exp(np.minimum(y - hem, 0) / 260) * rays
        return v.mix("#040818", v.hsl(140 + (hem - y) / 4, 0.9, 0.6), glow)

    return color


def marble(t: float) -> Function:
    def color(x: Any, y: Any) -> Any:
        grain = v.noise(x / 420, y / 420, t / 10, octaves=5)
        vein = abs(np.sin((x + 0.6 * y) / 190 + 9 * grain))
        return v.colormap(vein**0.6, ["#1d2b33", "#7d8f94", "#e8e4da", "#fbfaf5"])

    return color


def metaballs(t: float) -> Function:
    def color(x: Any, y: Any) -> Any:
        pull = 0
        for n in range(10):
            cx, cy = 960 + 700 * np.sin(0.3 * t + 2.1 * n), 540 + 380 * np.cos(0.4 * t + 1.3 * n)
            pull = pull + (70 + 6 * n) ** 2 / ((x - cx) ** 2 + (y - cy) ** 2 + 900)
        return v.mix("#180b2e", v.hsl(330 + 18 * np.minimum(pull, 5)), v.ease(pull, 0.9, 1.1))

    return color


def tunnel(t: float) -> Function:
    def color(x: Any, y: Any) -> Any:
        r, angle = np.hypot(x - 960, y - 540) + 20, np.arctan2(y - 540, x - 960)
        tiles = np.sin(6 * angle + np.log(r) * 2) * np.sin(2400 / r + 3 * t)
        light = (0.5 + 0.5 * np.tanh(5 * tiles)) * v.ease(r, 30, 600)
        return light, light * (0.6 + 0.3 * np.cos(angle + t)), 0.25 + 0.5 * light * light

    return color


def truchet(t: float) -> Function:
    def color(x: Any, y: Any) -> Any:
        x, y = (x + 40 * t) / 64, y / 64
        u, w = x % 1, y % 1
        u = np.where(v.noise(np.floor(x) * 3.7, np.floor(y) * 5.1) > 0, u, 1 - u)
        gap = np.minimum(abs(np.hypot(u, w) - 0.5), abs(np.hypot(1 - u, 1 - w) - 0.5))
        return v.mix("#f4ecd8", v.mix("teal", "crimson", y / 17), v.ease(gap, 0.13, 0.1))

    return color


def contours(t: float) -> Function:
    def color(x: Any, y: Any) -> Any:
        height = v.sample(_HILLS, x / 1920, y / 1080) + 0.05 * np.sin(t)
        land = v.colormap(height, ["#0b3a66", "#58a7c9", "#d9cf9a", "#4c8a3f", "#ffffff"])
        return v.mix(land, "#2b2118", 0.6 * v.ease(abs(height * 24 % 1 - 0.5), 0.1, 0.02))

    return color


SIX = aurora, marble, metaballs, tunnel, truchet, contours
