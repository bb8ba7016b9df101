"""A scene that keeps its paint and fades it, for the browser to play."""

import math

import vivant as v


@v.animation(size=(1280, 720), background="#101018", clear=False, fade=1.5)
def fading(f: v.Frame) -> v.Pictures:
    for k in range(30):
        x, y = math.sin(f.t * (1 + 0.07 * k) + k), math.cos(f.t * (1.3 + 0.05 * k) + 2 * k)
        yield v.circle((640 + 570 * x, 360 + 320 * y), 14, fill=v.hsl(12 * k, 0.9, 0.6))
