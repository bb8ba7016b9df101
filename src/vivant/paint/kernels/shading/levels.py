"""Changes to every pixel on its own: straight and premultiplied alpha, and fading."""

import numpy as np

from vivant.paint.kernels.arrays import Bytes, Ints, Shorts
from vivant.paint.kernels.jit import kernel
from vivant.paint.kernels.lanes import (
    at_least,
    bits,
    convert,
    load,
    repeat,
    shuffle,
    store,
    view,
)
from vivant.paint.kernels.shading import rgba
from vivant.paint.kernels.shading.rgba import RUN
from vivant.paint.plan.boxes import PixelBox, area_of
from vivant.paint.raster import Raster, box_of

_CHANNELS = 4 * RUN
_in_every_pixel = shuffle([lane % 4 for lane in range(_CHANNELS)])
# The parts of a level that a remainder counts.
_PARTS = 1 << 15


def weigh_by_alpha(source: Raster, target: Raster, *, divide: bool) -> None:
    """Multiply or divide colours by their alpha. The two rasters may be one."""
    box = box_of(target)
    rgba.run_in_bands(
        _weigh, area_of(box), rgba.words(target), rgba.source_words(source), divide, box
    )


@kernel
def _weigh(target: Ints, source: Ints, divide: bool, box: PixelBox, tickets: Ints) -> None:
    while True:
        band = rgba.next_band(tickets, box)
        if band[0] >= box[3]:
            return
        for y in range(band[0], band[1]):
            for x in range(0, box[2], RUN):
                run = rgba.read(source, x, y)
                alpha = rgba.channel(run, 3)
                factor = 255 / at_least(alpha, 1) if divide else alpha * (1 / 255)
                weighed = run & -0x1000000
                for index in range(3):
                    weighed = weighed | rgba.level(rgba.channel(run, index) * factor + 0.5, index)
                rgba.write(target, x, y, box[2], weighed)


def no_remainders(raster: Raster) -> Shorts:
    """Room for the parts of a level that `fade` carries from one call to the next."""
    return np.zeros((raster.shape[0], raster.shape[1] + RUN, 4), dtype=np.int16)


def fade(raster: Raster, remainders: Shorts, goal: Bytes, factor: float) -> None:
    """Multiply each channel's distance from the pixel `goal` by `factor`, which is below 1.

    Rounding to whole levels would stop short of the goal, or hurry there. So what is left over
    is kept in `remainders`, and is itself rounded towards the goal.
    """
    box = box_of(raster)
    fading = remainders, goal, np.float32(min(factor, 1 - 2**-23))
    rgba.run_in_bands(_fade, area_of(box), rgba.words(raster), *fading, box)


@kernel
def _fade(
    pixels: Ints, remainders: Shorts, goal: Bytes, factor: np.float32, box: PixelBox, tickets: Ints
) -> None:
    background = convert(_in_every_pixel(load(goal, 0, 4)), np.int32)
    flat = repeat(goal.view(np.int32)[0], RUN)
    while True:
        band = rgba.next_band(tickets, box)
        if band[0] >= box[3]:
            return
        for y in range(band[0], band[1]):
            for x in range(0, box[2], RUN):
                run, place = rgba.read(pixels, x, y), 4 * (y * remainders.shape[1] + x)
                if not bits((run < flat) | (run > flat)):
                    continue
                levels = convert(view(run, np.uint8), np.int32) - background
                parts = levels * _PARTS + convert(load(remainders, place, _CHANNELS), np.int32)
                parts = convert(convert(parts, np.float32) * factor, np.int32)
                levels = (parts + _PARTS // 2) >> 15
                store(remainders, place, convert(parts - levels * _PARTS, np.int16))
                rgba.write(
                    pixels, x, y, box[2], view(convert(levels + background, np.uint8), np.int32)
                )
