"""A new scene. Run `vivant play` on this file, then edit it and save: the window follows."""

import numpy as np

import vivant as v


@v.animation(size=(960, 540), loop=12, background="#0b1026")
def blossom(
    f: v.Frame,
    count: int = v.param(900, 1, 20_000, help="Seeds in the flower."),
    hue: float = v.param(190.0, 0, 360, help="The colour at its heart."),
) -> v.Pictures:
    """A breathing sunflower of light that shies away from the pointer."""
    n = np.arange(count, dtype=float)
    out = np.sqrt((n + 0.5) / count)  # 0 at the heart, 1 at the rim
    ripple = v.wave(3 * f.phase - 1.5 * out)
    angle = n * np.radians(137.508) + 2 * np.pi * f.phase
    radius = out * (225 + 15 * ripple)
    at = f.box.center + radius[:, None] * np.stack([np.cos(angle), np.sin(angle)], axis=1)

    for pointer in f.pointers:
        away = at - pointer.at
        distance = np.linalg.norm(away, axis=1, keepdims=True) + 1
        at += away / distance * 60 * v.ease(distance, 160, 0) * pointer.presence

    size = (1 + 2 * out + 3 * ripple) * np.sqrt(900 / count)
    yield v.circles(at, size, color=v.hsl(hue + 150 * out, 0.85, 0.5 + 0.25 * ripple))
