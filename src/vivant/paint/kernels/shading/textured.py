"""Images and sprites under any affine transform, sampled bilinearly."""

import math

import numpy as np

from vivant.geometry.extent import Extent
from vivant.paint.kernels.arrays import Doubles, Ints, Longs
from vivant.paint.kernels.jit import kernel, stage
from vivant.paint.kernels.lanes import (
    Lanes,
    at_least,
    at_most,
    bits,
    convert,
    counting,
    high_product,
    lane,
    load,
    load_runs,
    prefetch,
    repeat,
    view,
)
from vivant.paint.kernels.shading import rgba
from vivant.paint.kernels.shading.backdrop import next_band_on
from vivant.paint.kernels.shading.coverage import (
    coverage,
    cut_in,
    cut_rows,
    sides_of,
    span_of,
    within,
)
from vivant.paint.kernels.shading.residuals import OVER, blend_faint
from vivant.paint.kernels.shading.rgba import BLOCK, FULL, RUN, Ink
from vivant.paint.kernels.shading.sampling import (
    SMALLEST_AREA,
    Axis,
    Texture,
    along,
    axis_of,
    between,
    firsts,
    sample,
    seconds,
)
from vivant.paint.plan.boxes import PixelBox


@kernel
def paint_sprites(
    target: Ints,
    backdrop: Ints,
    texels: Ints,
    residuals: Longs,
    sprites: Doubles,
    box: PixelBox,
    tickets: Ints,
) -> None:
    """Each row of `sprites` is a matrix from the unit square, a straight tint and a texture.

    `residuals` has no rows unless some are faint.
    """
    while True:
        band = next_band_on(target, backdrop, tickets, box)
        if band[0] >= box[3]:
            return
        for n in range(len(sprites)):
            b, d, f = sprites[n, 1], sprites[n, 3], sprites[n, 5]
            low, high = f + min(b, 0) + min(d, 0), f + max(b, 0) + max(d, 0)
            top, bottom = within(low, high, band[0], band[1])
            if top < bottom:
                _paint_sprite(target, texels, residuals, sprites, n, (box[0], top, box[2], bottom))


@stage
def _paint_sprite(
    target: Ints, texels: Ints, residuals: Longs, sprites: Doubles, n: int, box: PixelBox
) -> None:
    a, b, c, d = sprites[n, 0], sprites[n, 1], sprites[n, 2], sprites[n, 3]
    e, f, area = sprites[n, 4], sprites[n, 5], a * d - b * c
    if not SMALLEST_AREA < abs(area) < math.inf:
        return
    sides = sides_of((e, f), (e + a, f + b), (e + a + c, f + b + d), (e + c, f + d), area)
    texture = _, width, height = int(sprites[n, 10]), int(sprites[n, 11]), int(sprites[n, 12])
    across = axis_of((0.0, 1.0, 0.0), (a, b, c, d, e, f), width, False)
    down = axis_of((0.0, 0.0, 1.0), (a, b, c, d, e, f), height, False)
    alpha = 1.0 if len(residuals) else sprites[n, 9]
    even = _pair(sprites[n, 6] * alpha, sprites[n, 8] * alpha)
    odd = _pair(sprites[n, 7] * alpha, alpha)
    if b == c == 0 and not len(residuals):
        extent = min(e, e + a), min(f, f + d), max(e, e + a), max(f, f + d)
        _paint_upright(target, texels, texture, (across, down), (even, odd), extent, box)
        return
    columns, rows = counting(RUN), counting(RUN) & 0
    for y in range(box[1], box[3]):
        row = (y - box[1]) % BLOCK
        if not row:
            p, q = cut_rows(sides[0], y), cut_rows(sides[1], y)
            r, s = cut_rows(sides[2], y), cut_rows(sides[3], y)
        cuts = cut_in(p, row), cut_in(q, row), cut_in(r, row), cut_in(s, row)
        left, right = span_of(cuts, box)
        for x in range(left, right, RUN):
            u, v = along(across, x, y, columns, rows), along(down, x, y, columns, rows)
            ink = sample(texels, texture, u, v)
            ink = high_product(ink[0], even), high_product(ink[1], odd)
            share = coverage(cuts, x)
            if len(residuals):
                run = rgba.rounded(ink)
                blend_faint(target, residuals, (x, y, box[2]), run, share * sprites[n, 9], OVER)
            else:
                ink = rgba.scaled(ink, rgba.spread(convert(share * FULL, np.int32)))
                rgba.write(target, x, y, box[2], rgba.over(rgba.read(target, x, y), ink))


@stage
def _paint_upright(
    target: Ints,
    texels: Ints,
    texture: Texture,
    axes: tuple[Axis, Axis],
    tint: Ink,
    extent: Extent,
    box: PixelBox,
) -> None:
    """Down one run at a time. Each row of texels is mixed across once, for all that show it."""
    (start, width, height), (origin, _, by_y, _, _) = texture, axes[1]
    left, right = within(extent[0], extent[2], box[0], box[2])
    pixel = convert(counting(RUN), np.float32)
    for x in range(left, right, RUN):
        columns, share = between(along(axes[0], x, 0, counting(RUN), counting(RUN) & 0), width)
        covered = at_most(pixel + 1, extent[2] - x) - at_least(pixel, extent[0] - x)
        inks = rgba.scaled(tint, rgba.spread(convert(at_least(covered, 0) * FULL, np.int32)))
        weights = rgba.scaled(inks, FULL - share), rgba.scaled(inks, share)
        first = lane(columns, 0)
        is_unscaled = not bits(view(columns - first - counting(RUN), np.uint32) > 0)
        upper = lower = tint
        lower_row = -2
        for y in range(box[1], box[3]):
            place = origin + by_y * y
            place = min(place if place > 0 else 0.0, height - 1.0)
            row = min(int(place), height - 2)
            if not row <= lower_row <= row + 1:
                lower_row = row - 1
            while lower_row <= row:
                lower_row += 1
                at = start + lower_row * width
                prefetch(texels, at + first + 2 * RUN)
                if is_unscaled:
                    ends = load(texels, at + first, RUN), load(texels, at + first + 1, RUN)
                else:
                    pairs = load_runs(texels, at, columns, 2)
                    ends = firsts(pairs), seconds(pairs)
                upper, lower = lower, _weighed((rgba.split(ends[0]), rgba.split(ends[1])), weights)
            tall = (min(extent[3], y + 1) - max(extent[1], y)) * FULL
            above = rgba.everywhere(int(tall * (row + 1 - place)))
            below = rgba.everywhere(int(tall * (place - row)))
            ink = _weighed((upper, lower), ((above, above), (below, below)))
            rgba.write(target, x, y, box[2], rgba.over(rgba.read(target, x, y), ink))


@stage
def _weighed(inks: tuple[Ink, Ink], weights: tuple[Ink, Ink]) -> Ink:
    even = high_product(inks[0][0], weights[0][0]) + high_product(inks[1][0], weights[1][0])
    return even, high_product(inks[0][1], weights[0][1]) + high_product(inks[1][1], weights[1][1])


@stage
def _pair(low: float, high: float) -> Lanes:
    return view(repeat(np.int32(int(low * FULL) | int(high * FULL) << 16), RUN), np.uint16)
