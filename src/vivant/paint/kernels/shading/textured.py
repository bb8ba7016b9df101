"""Images, sprites and meshes under any affine transform, sampled bilinearly."""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.extent import Extent
from vivant.paint.kernels.arrays import Doubles, Ints, Longs, Singles
from vivant.paint.kernels.jit import kernel, stage
from vivant.paint.kernels.lanes import (
    Lanes,
    at_least,
    at_most,
    bits,
    convert,
    counting,
    floor,
    high_product,
    lane,
    load,
    load_runs,
    prefetch,
    repeat,
    shuffle,
    store,
    view,
    where,
)
from vivant.paint.kernels.shading import rgba
from vivant.paint.kernels.shading.backdrop import next_band_on
from vivant.paint.kernels.shading.coverage import coverage, cut_row, sides_of, span_of, within
from vivant.paint.kernels.shading.residuals import OVER, blend_faint
from vivant.paint.kernels.shading.rgba import BAND, FULL, RUN, Ink
from vivant.paint.plan.boxes import PixelBox

# A texel coordinate at the target's origin, its change with x and with y, and its range.
_Axis: TypeAlias = tuple[float, float, float, float, float]
# Where a texture starts among the texels, and its width and height, which are 2 or more.
_Texture: TypeAlias = tuple[int, int, int]

_firsts, _seconds = shuffle(range(0, 2 * RUN, 2)), shuffle(range(1, 2 * RUN, 2))
# Triangles that cover more of a pixel than this between them must overlap.
_MOST_COVERAGE = 1.01
_HALVES = 2 * RUN
_SMALLEST_AREA = 1e-9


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
    if not _SMALLEST_AREA < abs(area) < math.inf:
        return
    sides = sides_of((e, f), (e + a, f + b), (e + a + c, f + b + d), (e + c, f + d), area)
    texture = _, width, height = int(sprites[n, 10]), int(sprites[n, 11]), int(sprites[n, 12])
    across = _axis((0.0, 1.0, 0.0), (a, b, c, d, e, f), width, False)
    down = _axis((0.0, 0.0, 1.0), (a, b, c, d, e, f), height, False)
    alpha = 1.0 if len(residuals) else sprites[n, 9]
    even = _pair(sprites[n, 6] * alpha, sprites[n, 8] * alpha)
    odd = _pair(sprites[n, 7] * alpha, alpha)
    if b == c == 0 and not len(residuals):
        extent = min(e, e + a), min(f, f + d), max(e, e + a), max(f, f + d)
        _paint_upright(target, texels, texture, (across, down), (even, odd), extent, box)
        return
    for y in range(box[1], box[3]):
        cuts = cut_row(sides, y)
        left, right = span_of(cuts, box)
        for x in range(left, right, RUN):
            ink = _sample(texels, texture, _along(across, x, y), _along(down, x, y))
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
    texture: _Texture,
    axes: tuple[_Axis, _Axis],
    tint: Ink,
    extent: Extent,
    box: PixelBox,
) -> None:
    """Down one run at a time. Each row of texels is mixed across once, for all that show it."""
    (start, width, height), (origin, _, by_y, _, _) = texture, axes[1]
    left, right = within(extent[0], extent[2], box[0], box[2])
    pixel = convert(counting(RUN), np.float32)
    for x in range(left, right, RUN):
        columns, share = _between(_along(axes[0], x, 0), width)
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
                    ends = _firsts(pairs), _seconds(pairs)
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


@kernel
def measure_triangles(
    corners: Doubles, uv: Doubles, triangles: Ints, shown: Doubles
) -> tuple[tuple[float, float], float, float]:
    """Fill `shown` with how many pixels wide and high each triangle shows the whole texture.

    It is NaN for one that shows no area. Give the mean, and the least and most times the mean.
    """
    total = across = down = 0.0
    for n in range(len(triangles)):
        a, b, c, d, _, _ = _frame(corners, triangles, n)
        p, q, r, s, _, _ = _frame(uv, triangles, n)
        area = abs(p * s - q * r)
        wide, high = (
            math.hypot(a * s - c * q, b * s - d * q),
            math.hypot(c * p - a * r, d * p - b * r),
        )
        shown[n, 0] = shown[n, 1] = math.nan
        if area > 0 and _SMALLEST_AREA < abs(a * d - b * c) < math.inf:
            shown[n, 0], shown[n, 1] = wide / area, high / area
            total, across, down = total + area, across + wide, down + high
    mean = (across / total, down / total) if total > 0 else (math.inf, math.inf)
    least = most = 1.0
    for n in range(len(triangles)):
        for axis in range(2):
            scale = shown[n, axis] / mean[axis]
            least, most = scale if scale < least else least, scale if scale > most else most
    return mean, least, most


@kernel
def paint_mesh(
    target: Ints,
    texels: Ints,
    textures: Ints,
    corners: Doubles,
    uv: Doubles,
    triangles: Ints,
    wraps: bool,
    box: PixelBox,
    tickets: Ints,
) -> None:
    """`textures` has a row for each triangle. With `wraps`, each ends with its first column again.

    The triangles that share a pixel are added up and blended as one, unless they overlap.
    """
    stride = box[2] - box[0] + RUN
    sums = np.zeros((2, BAND, 2 * stride), dtype=np.uint16)
    covered = np.zeros((BAND, stride), dtype=np.float32)
    spans = np.empty((BAND, 2), dtype=np.int32)
    tops, bottoms = np.empty(len(triangles), np.int32), np.empty(len(triangles), np.int32)
    for n in range(len(triangles)):
        _, b, _, d, _, f = _frame(corners, triangles, n)
        tops[n], bottoms[n] = within(f + min(b, d, 0), f + max(b, d, 0), box[1], box[3])
    while True:
        band = rgba.next_band(tickets, box)
        if band[0] >= box[3]:
            return
        for row in range(BAND):
            spans[row, 0], spans[row, 1] = box[2], box[0]
        pending = sums, covered, spans, (box[0], band[0])
        for n in range(len(triangles)):
            top, bottom = max(tops[n], band[0]), min(bottoms[n], band[1])
            if top < bottom:
                frames = _frame(corners, triangles, n), _frame(uv, triangles, n)
                texture = int(textures[n, 0]), int(textures[n, 1]), int(textures[n, 2])
                rows = box[0], top, box[2], bottom
                _add_triangle(target, texels, texture, frames, wraps, pending, rows)
        for y in range(band[0], band[1]):
            for x in range(spans[y - band[0], 0], spans[y - band[0], 1], RUN):
                _flush(target, pending, x, y, box[2], counting(RUN) >= 0)


_Frame: TypeAlias = tuple[float, float, float, float, float, float]
# For a band: half of each pixel's summed ink, its coverage, each row's span, and the top left.
_Pending: TypeAlias = tuple[NDArray[np.uint16], Singles, Ints, tuple[int, int]]


@stage
def _frame(points: Doubles, triangles: Ints, n: int) -> _Frame:
    """The matrix that takes (0, 0), (1, 0) and (0, 1) to a triangle's corners."""
    i, j, k = triangles[n, 0], triangles[n, 1], triangles[n, 2]
    x, y = points[i, 0], points[i, 1]
    return points[j, 0] - x, points[j, 1] - y, points[k, 0] - x, points[k, 1] - y, x, y


@stage
def _add_triangle(
    target: Ints,
    texels: Ints,
    texture: _Texture,
    frames: tuple[_Frame, _Frame],
    wraps: bool,
    pending: _Pending,
    box: PixelBox,
) -> None:
    (a, b, c, d, e, f), uv = frames
    if not _SMALLEST_AREA < abs(a * d - b * c) < math.inf:
        return
    sides = sides_of((e, f), (e + a, f + b), (e + c, f + d), (e + c, f + d), a * d - b * c)
    width, height = texture[1] - wraps, texture[2]
    across = _axis((uv[4] % 1 if wraps else uv[4], uv[0], uv[2]), frames[0], width, True)
    down = _axis((uv[5], uv[1], uv[3]), frames[0], height, True)
    sums, covered, spans, corner = pending
    for y in range(box[1], box[3]):
        cuts, row = cut_row(sides, y), y - corner[1]
        left, right = span_of(cuts, box)
        if left < right:
            spans[row, 0], spans[row, 1] = min(spans[row, 0], left), max(spans[row, 1], right)
        for x in range(left, right, RUN):
            u, share = _along(across, x, y), where(counting(RUN) < right - x, coverage(cuts, x), 0)
            if wraps:
                u = u - floor(u * (1 / width)) * width
            ink = _sample(texels, texture, u, _along(down, x, y))
            ink = rgba.scaled(ink, rgba.spread(convert(share * (FULL / 2), np.int32)))
            place = row * covered.shape[1] + x - corner[0]
            overlaps = load(covered, place, RUN) + share > _MOST_COVERAGE
            if bits(overlaps):
                _flush(target, pending, x, y, box[2], overlaps)
            store(covered, place, load(covered, place, RUN) + share)
            for half in range(2):
                start = 2 * (half * covered.size + place)
                store(sums, start, load(sums, start, _HALVES) + ink[half])


@stage
def _flush(target: Ints, pending: _Pending, x: int, y: int, right: int, chosen: Lanes) -> None:
    """Blend the ink that waits in the chosen pixels of a run, and forget it."""
    sums, covered, _, corner = pending
    place = (y - corner[1]) * covered.shape[1] + x - corner[0]
    shares = load(covered, place, RUN)
    if bits(shares > 0):
        store(covered, place, where(chosen, 0, shares))
        ink = _take(sums, 2 * place, chosen), _take(sums, 2 * (covered.size + place), chosen)
        rgba.write(target, x, y, right, rgba.over(rgba.read(target, x, y), ink))


@stage
def _take(sums: NDArray[np.uint16], start: int, chosen: Lanes) -> Lanes:
    pixels = view(load(sums, start, _HALVES), np.int32)
    store(sums, start, view(where(chosen, 0, pixels), np.uint16))
    return at_most(view(where(chosen, pixels, 0), np.uint16), 0x7F80) << 1


@stage
def _axis(given: tuple[float, float, float], frame: _Frame, size: int, is_held: bool) -> _Axis:
    """From u or v at a frame's origin, and its change along each of the frame's two sides.

    A pixel's centre may lie far outside a thin triangle, so a triangle holds it to its own range.
    """
    start, first, second = given[0] * size - 0.5, given[1] * size, given[2] * size
    a, b, c, d, e, f = frame
    per_area = 1 / (a * d - b * c)
    by_x, by_y = (first * d - second * b) * per_area, (second * a - first * c) * per_area
    low, high = start + min(first, second, 0), start + max(first, second, 0)
    origin = start + by_x * (0.5 - e) + by_y * (0.5 - f)
    return origin, by_x, by_y, low if is_held else -math.inf, high if is_held else math.inf


@stage
def _along(axis: _Axis, x: int, y: int) -> Lanes:
    origin, by_x, by_y, low, high = axis
    places = convert(counting(RUN), np.float32) * by_x + (origin + by_x * x + by_y * y)
    return at_most(at_least(places, low), high)


@stage
def _sample(texels: Ints, texture: _Texture, u: Lanes, v: Lanes) -> Ink:
    start, width, height = texture
    (column, across), (row, down) = _between(u, width), _between(v, height)
    places = row * width + column
    upper, lower = load_runs(texels, start, places, 2), load_runs(texels, start + width, places, 2)
    left, right = (_firsts(upper), _firsts(lower)), (_seconds(upper), _seconds(lower))
    return rgba.mixed(_down(left, down), _down(right, down), across)


@stage
def _down(rows: tuple[Lanes, Lanes], share: Lanes) -> Ink:
    return rgba.mixed(rgba.split(rows[0]), rgba.split(rows[1]), share)


@stage
def _between(place: Lanes, size: int) -> tuple[Lanes, Lanes]:
    """The texel before each place, and the share of the one after. Edges are clamped."""
    place = at_most(at_least(place, 0), size - 1)
    before = at_most(convert(place, np.int32), size - 2)
    return before, rgba.spread(convert((place - convert(before, np.float32)) * FULL, np.int32))
