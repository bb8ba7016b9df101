"""Linear and radial gradients, and flat colours, through a mask."""

import struct
from functools import lru_cache
from itertools import pairwise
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
    clamp,
    convert,
    counting,
    load,
    load_some,
    multiply_add,
    repeat,
    root,
    store,
    store_some,
    view,
)
from vivant.paint.kernels.shading import rgba
from vivant.paint.kernels.shading.composite import NO_MASK
from vivant.paint.kernels.shading.rgba import FULL, RUN, Ink
from vivant.paint.plan.boxes import PixelBox, area_of, overlap
from vivant.paint.raster import BAYER, Raster, box_of
from vivant.picture.color import Color
from vivant.picture.style import Fill, Gradient, RadialGradient

# Columns of a ramp, which has a row from each stop to the next. The colours at its two ends are
# opaque inks, and each of their two halves lies in the bits of a column.
_START, _RATE, _ALPHA, _ALPHA_CHANGE, _FROM, _TO = 0, 1, 2, 3, 4, 6
_pack_row = struct.Struct("4f8H").pack
NO_RAMP = read_only(np.zeros((0, _TO + 2), np.float32))
_SHORTEST_SPAN = 1e-9
_ALL_LANES = (1 << RUN) - 1
_DITHER = read_only(np.tile(256 * BAYER, RUN // 4 + 1).astype(np.int32))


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
        ink = opaque, round(fill.a * alpha * FULL)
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
    rows = [
        _pack_row(
            start,
            1 / max(end - start, _SHORTEST_SPAN),
            old.a * alpha,
            (new.a - old.a) * alpha,
            *_halves(old),
            *_halves(new),
        )
        for (start, end), (old, new) in zip(pairwise(stops), pairwise(colors), strict=True)
    ]
    return np.frombuffer(b"".join(rows), np.float32).reshape(len(rows), -1)


def _halves(color: Color) -> list[int]:
    """On whole levels, which leaves no dither where the colour is flat."""
    return [round(255 * part) << 8 for part in (color.r, color.b, color.g, 1)]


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
        opaque &= ramp[row, _ALPHA] == 1 and ramp[row, _ALPHA_CHANGE] == 0
    return opaque


@stage
def shade_span(
    pixels: Ints, start: int, span: tuple[int, int, int], shading: Shading, row: int, cover: Lanes
) -> int:
    """Blend from left to right at `y`, where x = 0 is `pixels[start]`. Each run has this `cover`.

    `row` is where to start looking in the ramp. The result is that for the next span.
    """
    (left, y, right), (ramp, (a, b, c, d, e, f), is_radial, opaque, adds) = span, shading
    bias = rgba.spread(load(_DITHER, (y & 3) * _DITHER.shape[1] + (left & 3), RUN))
    u, v = a / 2 + c * (y + 0.5) + e, b / 2 + d * (y + 0.5) + f
    hides, lane = opaque and not (adds or bits(cover < 1)), convert(counting(RUN), np.float32)
    # Where the colour changes only down the page, one run serves for the whole span.
    step = right - left if hides and a == 0 and not is_radial else RUN
    for x in range(left, right, max(step, RUN)):
        place, end = lane * a + (u + a * x), min(x + step, right)
        if is_radial:
            down = lane * b + (v + b * x)
            place = root(place * place + down * down)
        row, ink, alpha = _look_up(ramp, row, place)
        if not hides:
            if x + RUN <= right:
                old = load(pixels, start + x, RUN)
            else:
                old = load_some(pixels, start + x, counting(RUN) < right - x)
            ink = _over(rgba.split(old), ink, _factor(alpha * cover), adds)
        run = rgba.rounded_by(ink, bias)
        while x + RUN <= end:
            store(pixels, start + x, run)
            x += RUN
        if x < end:
            store_some(pixels, start + x, run, counting(RUN) < end - x)
    return row


@stage
def _look_up(ramp: Singles, row: int, place: Lanes) -> tuple[int, Ink, Lanes]:
    """An opaque ink and its alpha. The search starts from the row that the last run began in."""
    place = at_least(at_most(place, 2), -1)
    while row > 0 and bits(place < ramp[row, _START]):
        row -= 1
    while row + 1 < len(ramp) and bits(place >= ramp[row + 1, _START]) == _ALL_LANES:
        row += 1
    (even, odd), alpha, step = _ink_at(ramp, row, _FROM), repeat(ramp[row, _ALPHA], RUN), row
    while True:
        part = clamp((place - ramp[step, _START]) * ramp[step, _RATE], 0, 1)
        less = rgba.scaled(_ink_at(ramp, step, _FROM), _factor(part))
        more = rgba.scaled(_ink_at(ramp, step, _TO), _factor(part))
        even, odd = even - less[0] + more[0], odd - less[1] + more[1]
        alpha = multiply_add(part, ramp[step, _ALPHA_CHANGE], alpha)
        step += 1
        if step == len(ramp) or not bits(place >= ramp[step, _START]):
            return row, (even, odd), alpha


@stage
def _ink_at(ramp: Singles, row: int, column: int) -> Ink:
    even, odd = repeat(ramp[row, column], RUN), repeat(ramp[row, column + 1], RUN)
    return view(even, np.uint16), view(odd, np.uint16)


@stage
def _factor(shares: Lanes) -> Lanes:
    return rgba.spread(convert(shares * FULL, np.int32))


@stage
def _over(old: Ink, opaque: Ink, factor: Lanes, adds: bool) -> Ink:
    even, odd = rgba.scaled(opaque, factor)
    if adds:
        return old[0] + at_most(even, 0xFF00 - old[0]), old[1] + at_most(odd, 0xFF00 - old[1])
    hidden = rgba.scaled(old, factor)
    return old[0] - hidden[0] + even, old[1] - hidden[1] + odd
