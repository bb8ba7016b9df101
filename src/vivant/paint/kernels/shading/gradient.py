"""Linear and radial gradients, and flat colours, through a mask."""

from functools import lru_cache
from itertools import pairwise
from operator import sub

import numpy as np

from vivant.geometry.arrays import read_only
from vivant.geometry.transform import Transform
from vivant.paint.kernels.arrays import Bytes, Ints, Singles
from vivant.paint.kernels.jit import kernel, stage
from vivant.paint.kernels.lanes import (
    Lanes,
    at_least,
    at_most,
    bits,
    convert,
    counting,
    load,
    repeat,
    root,
)
from vivant.paint.kernels.shading import rgba
from vivant.paint.kernels.shading.composite import NO_MASK
from vivant.paint.kernels.shading.rgba import RUN
from vivant.paint.plan.boxes import PixelBox, area_of, overlap
from vivant.paint.raster import Raster, box_of
from vivant.picture.color import Color
from vivant.picture.style import Fill, LinearGradient, RadialGradient

# Columns of a ramp, which has a row from each stop to the next.
_START, _RATE, _COLOR, _CHANGE = 0, 1, 2, 6
_SHORTEST_SPAN = 1e-9
_ALL_LANES = (1 << RUN) - 1
# Bayer's ordered dither. It holds still from frame to frame, so it costs a video little.
_BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])
_DITHER = read_only(np.tile((_BAYER + 0.5) / 16, RUN // 4 + 1).astype(np.float32))


def shade(
    target: Raster,
    fill: Fill,
    transform: Transform,
    box: PixelBox,
    alpha: float = 1.0,
    mask: Bytes | None = None,
) -> None:
    """Blend a fill over a box of `target`. `mask` is coverage out of 255, as large as the box."""
    if overlap(box, box_of(target)) != box:
        raise ValueError("The box must lie within the target.")
    pixels, cover = rgba.words(target), NO_MASK if mask is None else read_only(mask)
    if isinstance(fill, Color):
        opaque = int.from_bytes(bytes(round(255 * part) for part in (*fill[:3], 1)), "little")
        ink = opaque, round(fill.a * alpha * rgba.FULL)
        rgba.run_in_bands(_fill_solid, area_of(box), pixels, *ink, cover, box)
        return
    to_ramp = tuple(map(float, _to_unit(fill) @ transform.inverse()))
    ramp, is_radial = _ramp(fill.colors, fill.stops, alpha), isinstance(fill, RadialGradient)
    rgba.run_in_bands(_shade, area_of(box), pixels, ramp, to_ramp, is_radial, _DITHER, cover, box)


@kernel
def _fill_solid(
    target: Ints, color: int, alpha: int, mask: Bytes, box: PixelBox, tickets: Ints
) -> None:
    solid = rgba.scaled(rgba.split(repeat(np.int32(color), RUN)), rgba.everywhere(alpha))
    while True:
        band = rgba.next_band(tickets, box)
        if band[0] >= box[3]:
            return
        for y in range(band[0], band[1]):
            for x in range(box[0], box[2], RUN):
                ink = solid
                if len(mask):
                    cover = rgba.read(mask, x - box[0], y - box[1])
                    if not bits(cover > 0):
                        continue
                    ink = rgba.masked(ink, cover)
                rgba.write(target, x, y, box[2], rgba.over(rgba.read(target, x, y), ink))


def _to_unit(gradient: LinearGradient | RadialGradient) -> Transform:
    """To where the gradient runs from 0 to 1: along x, or out from the origin."""
    if isinstance(gradient, RadialGradient):
        k, (x, y) = 1 / gradient.radius, gradient.center
        return Transform(k, 0.0, 0.0, k, -k * x, -k * y)
    start = complex(*gradient.start)
    along = 1 / (complex(*gradient.end) - start)
    return Transform(along.real, 0.0, -along.imag, 0.0, -(start * along).real, 0.0)


@lru_cache(maxsize=64)
def _ramp(colors: tuple[Color, ...], stops: tuple[float, ...], alpha: float) -> Singles:
    # Stops on whole levels leave no dither where the colour is flat.
    levels = [(*(round(255 * part) for part in color[:3]), color.a * alpha) for color in colors]
    rows = [
        (start, 1 / max(end - start, _SHORTEST_SPAN), *old, *map(sub, new, old))
        for (start, end), (old, new) in zip(pairwise(stops), pairwise(levels), strict=True)
    ]
    return read_only(np.array(rows, dtype=np.float32))


@kernel
def _shade(
    target: Ints,
    ramp: Singles,
    to_ramp: tuple[float, float, float, float, float, float],
    is_radial: bool,
    dither: Singles,
    mask: Bytes,
    box: PixelBox,
    tickets: Ints,
) -> None:
    a, b, c, d, e, f = to_ramp
    is_opaque = not len(mask)
    for row in range(len(ramp)):
        is_opaque &= ramp[row, _COLOR + 3] == 1 and ramp[row, _CHANGE + 3] == 0
    # Where the colour changes only down the page, one run serves for a whole row.
    is_level = a == 0 and not is_radial
    lane = convert(counting(RUN), np.float32)
    while True:
        band = rgba.next_band(tickets, box)
        if band[0] >= box[3]:
            return
        for y in range(band[0], band[1]):
            bias = load(dither, (y & 3) * dither.shape[1] + (box[0] & 3), RUN)
            u, v = a / 2 + c * (y + 0.5) + e, b / 2 + d * (y + 0.5) + f
            row, color = _look_up(ramp, 0, repeat(np.float32(u), RUN))
            if is_level and is_opaque:
                run = _packed((color[0], color[1], color[2], color[3] * 255), bias)
                for x in range(box[0], box[2], RUN):
                    rgba.write(target, x, y, box[2], run)
                continue
            for x in range(box[0], box[2], RUN):
                cover = repeat(np.uint8(255), RUN)
                if len(mask):
                    cover = rgba.read(mask, x - box[0], y - box[1])
                    if not bits(cover > 0):
                        continue
                if not is_level:
                    place = lane * a + (u + a * x)
                    if is_radial:
                        down = lane * b + (v + b * x)
                        place = root(place * place + down * down)
                    row, color = _look_up(ramp, row, place)
                if is_opaque:
                    run = _packed((color[0], color[1], color[2], color[3] * 255), bias)
                else:
                    share = color[3] * convert(cover, np.float32) * (1 / 255)
                    run = _packed(_over(rgba.read(target, x, y), color, share), bias)
                rgba.write(target, x, y, box[2], run)


_Channels = tuple[Lanes, Lanes, Lanes, Lanes]


@stage
def _look_up(ramp: Singles, row: int, place: Lanes) -> tuple[int, _Channels]:
    """Straight colours. The search starts from the row that the last run began in."""
    place = at_least(at_most(place, 2), -1)
    while row > 0 and bits(place < ramp[row, _START]):
        row -= 1
    while row + 1 < len(ramp) and bits(place >= ramp[row + 1, _START]) == _ALL_LANES:
        row += 1
    red, green = repeat(ramp[row, _COLOR], RUN), repeat(ramp[row, _COLOR + 1], RUN)
    blue, alpha = repeat(ramp[row, _COLOR + 2], RUN), repeat(ramp[row, _COLOR + 3], RUN)
    step = row
    while True:
        part = at_least(at_most((place - ramp[step, _START]) * ramp[step, _RATE], 1), 0)
        red, green = red + part * ramp[step, _CHANGE], green + part * ramp[step, _CHANGE + 1]
        blue, alpha = blue + part * ramp[step, _CHANGE + 2], alpha + part * ramp[step, _CHANGE + 3]
        step += 1
        if step == len(ramp) or not bits(place >= ramp[step, _START]):
            return row, (red, green, blue, alpha)


@stage
def _over(run: Lanes, color: _Channels, share: Lanes) -> _Channels:
    rest = 1 - share
    return (
        rgba.channel(run, 0) * rest + color[0] * share,
        rgba.channel(run, 1) * rest + color[1] * share,
        rgba.channel(run, 2) * rest + color[2] * share,
        rgba.channel(run, 3) * rest + 255 * share,
    )


@stage
def _packed(color: _Channels, bias: Lanes) -> Lanes:
    low = rgba.level(color[0] + bias, 0) | rgba.level(color[1] + bias, 1)
    return low | rgba.level(color[2] + bias, 2) | rgba.level(color[3] + bias, 3)
