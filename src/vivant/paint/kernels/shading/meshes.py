"""Textured triangles. Most are small or thin, so they go by square blocks and not by runs."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vivant.paint.kernels.arrays import Doubles, Ints, Matrix, Singles
from vivant.paint.kernels.jit import kernel, stage
from vivant.paint.kernels.lanes import (
    Lanes,
    at_most,
    bits,
    clamp,
    convert,
    counting,
    floor,
    load,
    load_runs,
    load_some,
    store,
    store_runs,
    store_some,
    view,
    where,
)
from vivant.paint.kernels.shading import rgba
from vivant.paint.kernels.shading.coverage import (
    area_right_of,
    cut_rows,
    for_blocks,
    side_of,
    span_of_rows,
    within,
)
from vivant.paint.kernels.shading.rgba import BAND, BLOCK, FULL, RUN
from vivant.paint.kernels.shading.sampling import SMALLEST_AREA, Texture, along, axis_of, sample
from vivant.paint.plan.boxes import PixelBox

# Triangles that cover more of a pixel than this between them must overlap.
_MOST_COVERAGE = 1.01
_HALVES = 2 * RUN


class _Pending(NamedTuple):
    """What a band has not blended yet, by row of blocks, block and pixel."""

    sums: NDArray[np.uint16]  # half of the summed ink
    covered: Singles
    spans: Ints  # for each row of blocks
    box: PixelBox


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
    blocks = BAND // BLOCK, (box[2] - box[0]) // BLOCK + 1
    sums = np.zeros((blocks[0], blocks[1], 2 * _HALVES), dtype=np.uint16)
    covered = np.zeros((blocks[0], blocks[1], RUN), dtype=np.float32)
    spans = np.empty((blocks[0], 2), dtype=np.int32)
    tops, bottoms = np.empty(len(triangles), np.int32), np.empty(len(triangles), np.int32)
    for n in range(len(triangles)):
        _, b, _, d, _, f = frame_of(corners, triangles, n)
        tops[n], bottoms[n] = within(f + min(b, d, 0), f + max(b, d, 0), box[1], box[3])
    while True:
        band = rgba.next_band(tickets, box)
        if band[0] >= box[3]:
            return
        for row in range(len(spans)):
            spans[row, 0], spans[row, 1] = box[2], box[0]
        pending = _Pending(sums, covered, spans, (box[0], band[0], box[2], band[1]))
        for n in range(len(triangles)):
            top, bottom = max(tops[n], band[0]), min(bottoms[n], band[1])
            if top < bottom:
                frames = frame_of(corners, triangles, n), frame_of(uv, triangles, n)
                texture = int(textures[n, 0]), int(textures[n, 1]), int(textures[n, 2])
                _add_triangle(target, texels, texture, frames, wraps, pending, (top, bottom))
        for row in range(len(spans)):
            for x in range(spans[row, 0], spans[row, 1], BLOCK):
                _flush(target, pending, x, band[0] + row * BLOCK, counting(RUN) >= 0)


@stage
def frame_of(points: Doubles, triangles: Ints, n: int) -> Matrix:
    """The matrix that takes (0, 0), (1, 0) and (0, 1) to a triangle's corners."""
    i, j, k = triangles[n, 0], triangles[n, 1], triangles[n, 2]
    x, y = points[i, 0], points[i, 1]
    return points[j, 0] - x, points[j, 1] - y, points[k, 0] - x, points[k, 1] - y, x, y


@stage
def _add_triangle(
    target: Ints,
    texels: Ints,
    texture: Texture,
    frames: tuple[Matrix, Matrix],
    wraps: bool,
    pending: _Pending,
    rows: tuple[int, int],
) -> None:
    (a, b, c, d, e, f), uv = frames
    p, q, r, area = (e, f), (e + a, f + b), (e + c, f + d), a * d - b * c
    if not SMALLEST_AREA < abs(area) < math.inf:
        return
    sides = side_of(p, q, area), side_of(q, r, area), side_of(r, p, area)
    width, height = texture[1] - wraps, texture[2]
    across = axis_of((uv[4] % 1 if wraps else uv[4], uv[0], uv[2]), frames[0], width, True)
    down = axis_of((uv[5], uv[1], uv[3]), frames[0], height, True)
    (sums, covered, spans, box), (columns, lines) = pending, _block()
    for y in range(_aligned(rows[0], box[1]), rows[1], BLOCK):
        cuts = cut_rows(sides[0], y), cut_rows(sides[1], y), cut_rows(sides[2], y)
        left, right = span_of_rows(cuts[0], cuts[1], cuts[2], box)
        if left >= right:
            continue
        left, row = _aligned(left, box[0]), (y - box[1]) // BLOCK
        spans[row, 0], spans[row, 1] = min(spans[row, 0], left), max(spans[row, 1], right)
        own = for_blocks(cuts[0], left), for_blocks(cuts[1], left), for_blocks(cuts[2], left)
        for x in range(left, right, BLOCK):
            place = columns + (x - left)
            share = area_right_of(own[0], place) + area_right_of(own[1], place)
            share = clamp(share + area_right_of(own[2], place), 0, 1)
            u = along(across, x, y, columns, lines)
            if wraps:
                u = u - floor(u * (1 / width)) * width
            ink = sample(texels, texture, u, along(down, x, y, columns, lines))
            ink = rgba.scaled(ink, rgba.spread(convert(share * (FULL / 2), np.int32)))
            block = _block_at(pending, x, y)
            overlaps = load(covered, block * RUN, RUN) + share > _MOST_COVERAGE
            if bits(overlaps):
                _flush(target, pending, x, y, overlaps)
            store(covered, block * RUN, load(covered, block * RUN, RUN) + share)
            for half in range(2):
                start = (2 * block + half) * _HALVES
                store(sums, start, load(sums, start, _HALVES) + ink[half])


@stage
def _block() -> tuple[Lanes, Lanes]:
    """The column and the row of each of its pixels."""
    return counting(RUN) & BLOCK - 1, counting(RUN) >> 2


@stage
def _aligned(place: int, origin: int) -> int:
    return place - (place - origin) % BLOCK


@stage
def _block_at(pending: _Pending, x: int, y: int) -> int:
    number: int = ((y - pending.box[1]) * pending.covered.shape[1] + x - pending.box[0]) // BLOCK
    return number


@stage
def _flush(target: Ints, pending: _Pending, x: int, y: int, chosen: Lanes) -> None:
    """Blend the ink that waits in the chosen pixels of a block, and forget it."""
    (sums, covered, _, box), block = pending, _block_at(pending, x, y)
    shares, width = load(covered, block * RUN, RUN), target.shape[1]
    if not bits(shares > 0):
        return
    store(covered, block * RUN, where(chosen, 0, shares))
    ink = _take(sums, 2 * block * _HALVES, chosen), _take(sums, (2 * block + 1) * _HALVES, chosen)
    if x + BLOCK <= box[2] and y + BLOCK <= box[3]:
        first, rows = y * width + x, counting(BLOCK) * width
        store_runs(target, first, rows, rgba.over(load_runs(target, first, rows, BLOCK), ink))
        return
    columns, lines = _block()
    for row in range(min(BLOCK, box[3] - y)):
        first = (y + row) * width + x - row * BLOCK
        ours = (lines >= row) & (lines <= row) & (columns < box[2] - x)
        store_some(target, first, rgba.over(load_some(target, first, ours), ink), ours)


@stage
def _take(sums: NDArray[np.uint16], start: int, chosen: Lanes) -> Lanes:
    pixels = view(load(sums, start, _HALVES), np.int32)
    store(sums, start, view(where(chosen, 0, pixels), np.uint16))
    return at_most(view(where(chosen, pixels, 0), np.uint16), 0x7F80) << 1
