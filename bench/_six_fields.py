"""Six fields of different kinds, for a time in seconds. All were written after the tuning."""

from collections.abc import Callable
from typing import Any

import numpy as np

import vivant as v

Function = Callable[[Any, Any], Any]
_TILES = np.random.default_rng(8).random((27, 48, 3))


def fire(t: float) -> Function:
    def color(x: Any, y: Any) -> Any:
        lick = v.noise(x / 170, y / 260 + 1.5 * t, t / 2, octaves=3)
        heat = (y / 1080) ** 1.5 * (1 + 1.2 * lick) * np.exp(-(((x - 960) / 800) ** 2))
        return v.colormap(heat, ["black", "#7a0c02", "#f25c05", "#ffd23f", "white"])

    return color


def wood(t: float) -> Function:
    def color(x: Any, y: Any) -> Any:
        rings = np.hypot((x - 700) / 5, y - 400) / 45 + 2 * v.noise(x / 900, y / 220, t / 8)
        fibre = v.noise(x / 260, y / 6)
        return v.mix("#d9a866", "#6b3a17", v.wave(rings) ** 2 * 0.7 + 0.2 * fibre + 0.1)

    return color


def kaleidoscope(t: float) -> Function:
    def color(x: Any, y: Any) -> Any:
        r = np.hypot(x - 960, y - 540)
        angle = abs((np.arctan2(y - 540, x - 960) + t / 5) % (np.pi / 4) - np.pi / 8)
        u, w = r * np.cos(angle), r * np.sin(angle)
        return v.hsl(120 * np.sin(u / 70 - t) + 90 * np.cos(w / 40 + t), 0.7, 0.55)

    return color


def cells(t: float) -> Function:
    def color(x: Any, y: Any) -> Any:
        nearest = second = 3000
        for n in range(12):
            cx, cy = 960 + 900 * np.sin(1.7 * n + t / 4), 540 + 500 * np.sin(2.9 * n * n + t / 3)
            far = np.sqrt((x - cx) ** 2 + (y - cy) ** 2)
            nearest, second = np.minimum(nearest, far), np.minimum(second, np.maximum(nearest, far))
        inside = v.mix("#ffe08a", "#c2185b", nearest / 500)
        return v.mix("#1a1020", inside, v.ease(second - nearest, 4, 14))

    return color


def sunset(t: float) -> Function:
    def color(x: Any, y: Any) -> Any:
        sky = v.colormap(y / 620, ["#14083a", "#b5179e", "#ffb347"])
        sky = v.mix(sky, "#fff1b8", v.ease(np.hypot(x - 960, y - 430), 172, 168))
        depth = 600 / np.maximum(y - 600, 20)
        across, along = abs((x - 960) * depth / 240 % 1 - 0.5), abs((3 * depth + t) % 1 - 0.5)
        floor = v.mix("#0b0420", "#2de2e6", v.ease(np.minimum(across, along), 0.06, 0) / depth)
        return v.mix(sky, floor, v.ease(y, 618, 622))

    return color


def lens(t: float) -> Function:
    def color(x: Any, y: Any) -> Any:
        dx, dy = x - 960 - 400 * np.sin(t), y - 540
        zoom = 1 - 0.7 * np.exp(-(dx * dx + dy * dy) / 300**2)
        seen = v.sample(_TILES, 0.5 + dx * zoom / 1920, 0.5 + dy * zoom / 1080)
        return seen * (1.3 - 0.5 * zoom)[..., None]

    return color


SIX = fire, wood, kaleidoscope, cells, sunset, lens
