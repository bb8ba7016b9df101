"""Linear and radial gradients, and flat colours, through a mask."""

from functools import lru_cache
from itertools import pairwise
from operator import sub
from typing import NamedTuple

import numpy as np

from vivant.geometry.arrays import read_only
from vivant.geometry.transform import Transform
from vivant.paint.kernels.arrays import Bytes, Ints, Matrix, Singles
from vivant.paint.kernels.jit import kernel, stage
from vivant.paint.kernels.lanes import (
    Lanes,
    at_least,
    at_most,
    bits,
    convert,
    counting,
    load,
    load_some,
    repeat,
    root,
    store,
    store_some,
)
from vivant.paint.kernels.shading import rgba
from vivant.paint.kernels.shading.composite import NO_MASK
from vivant.paint.kernels.shading.rgba import RUN
from vivant.paint.plan.boxes import PixelBox, area_of, overlap
from vivant.paint.raster import BAYER, Raster, box_of
from vivant.picture.color import Color
from vivant.picture.style import Fill, Gradient, RadialGradient

# Columns of a ramp, which has a row from each stop to the next.
_START, _RATE, _COLOR, _CHANGE = 0, 1, 2, 6
NO_RAMP = read_only(np.zeros((0, _CHANGE + 4), np.float32))
_SHORTEST_SPAN = 1e-9
_ALL_LANES = (1 << RUN) - 1
_DITHER = read_only(np.tile(BAYER, RUN // 4 + 1).astype(np.float32))


class Shading(NamedTuple):
    ramp: Singles
    to_ramp: Matrix
    is_radial: bool
    is_opaque: bool
    adds: bool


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
    rgba.run_in_bands(_shade, area_of(box), pixels, *ramp_of(fill, transform, alpha), cover, box)


def ramp_of(gradient: Gradient, transform: Transform, alpha: float) -> tuple[Singles, Matrix, bool]:
    """Its ramp, the way from pixels to that, and whether it is radial."""
    a, b, c, d, e, f = map(float, _to_unit(gradient) @ transform.inverse())
    ramp = _ramp(gradient.colors, gradient.stops, alpha)
    return ramp, (a, b, c, d, e, f), type(gradient) is RadialGradient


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


def _to_unit(gradient: Gradient) -> Transform:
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
    to_ramp: Matrix,
    is_radial: bool,
    mask: Bytes,
    box: PixelBox,
    tickets: Ints,
) -> None:
    shading = Shading(ramp, to_ramp, is_radial, is_opaque(ramp), False)
    while True:
        band = rgba.next_band(tickets, box)
        if band[0] >= box[3]:
            return
        for y in range(band[0], band[1]):
            row, start, full = 0, y * target.shape[1], repeat(np.float32(1), RUN)
            if not len(mask):
                shade_span(target, start, (box[0], y, box[2]), shading, row, full)
                continue
            for x in range(box[0], box[2], RUN):
                levels = rgba.read(mask, x - box[0], y - box[1])
                if bits(levels > 0):
                    span, cover = (x, y, min(x + RUN, box[2])), convert(levels, np.float32)
                    row = shade_span(target, start, span, shading, row, cover * (1 / 255))


@stage
def is_opaque(ramp: Singles) -> bool:
    opaque = True
    for row in range(len(ramp)):
        opaque &= ramp[row, _COLOR + 3] == 1 and ramp[row, _CHANGE + 3] == 0
    return opaque


@stage
def shade_span(
    pixels: Ints, start: int, span: tuple[int, int, int], shading: Shading, row: int, cover: Lanes
) -> int:
    """Blend from left to right at `y`, where x = 0 is `pixels[start]`. Each run has this `cover`.

    `row` is where to start looking in the ramp. The result is that for the next span.
    """
    (left, y, right), (ramp, (a, b, c, d, e, f), is_radial, opaque, adds) = span, shading
    bias = load(_DITHER, (y & 3) * _DITHER.shape[1] + (left & 3), RUN)
    u, v = a / 2 + c * (y + 0.5) + e, b / 2 + d * (y + 0.5) + f
    hides, lane = opaque and not (adds or bits(cover < 1)), convert(counting(RUN), np.float32)
    # Where the colour changes only down the page, one run serves for the whole span.
    step = right - left if hides and a == 0 and not is_radial else RUN
    for x in range(left, right, max(step, RUN)):
        place, end = lane * a + (u + a * x), min(x + step, right)
        if is_radial:
            down = lane * b + (v + b * x)
            place = root(place * place + down * down)
        row, color = _look_up(ramp, row, place)
        if hides:
            run = _packed((color[0], color[1], color[2], color[3] * 255), bias)
        elif x + RUN <= right:
            run = _packed(_over(load(pixels, start + x, RUN), color, color[3] * cover, adds), bias)
        else:
            old = load_some(pixels, start + x, counting(RUN) < right - x)
            run = _packed(_over(old, color, color[3] * cover, adds), bias)
        while x + RUN <= end:
            store(pixels, start + x, run)
            x += RUN
        if x < end:
            store_some(pixels, start + x, run, counting(RUN) < end - x)
    return row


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
def _over(run: Lanes, color: _Channels, share: Lanes, adds: bool) -> _Channels:
    rest = 1 - share * (0.0 if adds else 1.0)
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
