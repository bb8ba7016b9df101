"""The loop that each thread runs: take a band of rows, and run the commands that reach it."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vivant.paint.kernels import lanes
from vivant.paint.kernels.arrays import Doubles, Ints, aligned_zeros
from vivant.paint.kernels.jit import kernel, stage
from vivant.paint.kernels.lanes import Lanes, bits, convert, counting, load, store, view
from vivant.paint.kernels.paths import windings
from vivant.paint.kernels.shading import rgba
from vivant.paint.kernels.shading.backdrop import next_band_on
from vivant.paint.kernels.shading.blend_modes import MULTIPLY, NORMAL, blended, combined
from vivant.paint.kernels.shading.gradient import Shading, is_opaque, shade_span
from vivant.paint.kernels.shading.rgba import BAND, FULL, RUN
from vivant.paint.kernels.shapes import layout
from vivant.paint.kernels.shapes.blurring import blur_layer
from vivant.paint.kernels.shapes.layout import SCAN, Gradients, Placed
from vivant.paint.plan.boxes import PixelBox

# A wide shape is covered a few rows at a time, so that about this many pixels have steps.
_PIXELS_AT_ONCE = 1 << 13
# A layer's rows may pass the target's by this many pixels, and be this many for one band.
_SPARE, _MOST_ROWS = 2 * layout.WIDEST_MARGIN + RUN, 2 * layout.WIDEST_MARGIN + BAND
_RUN_BITS = RUN.bit_length() - 1


class Scratch(NamedTuple):
    """One thread's working memory. `steps` and `layer` are left all zero."""

    steps: windings.Steps
    spans: Ints  # The left, y and right of each row of runs that have the same coverage,
    covers: NDArray[np.uint16]  # and that coverage, out of FULL.
    # The band's part of a layer, with its margin and a spare run at the end of each row. The second
    # half takes it blurred, and is not cleared.
    layer: Ints
    sums: NDArray[np.uint16]  # for a blur


def scratch_for(width: int) -> Scratch:
    width += _SPARE
    pixels = max(_PIXELS_AT_ONCE, width + 1)
    runs = pixels // RUN + _MOST_ROWS + 1
    spans, covers = aligned_zeros(np.int32, runs, 4), aligned_zeros(np.uint16, runs, RUN)
    layer = aligned_zeros(np.int32, 2 * _MOST_ROWS, width + RUN, 1)
    sums = aligned_zeros(np.uint16, 3, 2 * (width + 2 * RUN))
    return Scratch(windings.steps_for(pixels), spans, covers, layer, sums)


@kernel
def paint_bands(
    target: Ints,
    backdrop: Ints,
    commands: Doubles,
    placed: Placed,
    gradients: Gradients,
    scratch: Scratch,
    tickets: Ints,
) -> None:
    boxes, (height, width, _) = placed.boxes, target.shape
    while True:
        band = next_band_on(target, backdrop, tickets, (0, 0, width, height))
        if band[0] >= height:
            return
        for n in range(len(commands)):
            owner = boxes[n, layout.LAYER]
            first, last = max(boxes[owner, 1], band[0]), min(boxes[owner, 3], band[1])
            if first >= last:
                continue
            left, right, margin = int(boxes[n, 0]), int(boxes[n, 2]), boxes[owner, layout.MARGIN]
            top, bottom = max(boxes[n, 1], first - margin), min(boxes[n, 3], last + margin)
            # Where the target's pixel (0, 0) would lie in the layer, and the length of its rows.
            stride = boxes[owner, 2] - boxes[owner, 0] + 2 * margin + RUN
            layer = (margin - first) * stride + margin - boxes[owner, 0], stride
            if n == owner:
                top, bottom = first, last
                if margin:
                    sigma, start = commands[n, layout.SIGMA], scratch.layer.size // 2
                    blur_layer(
                        scratch.layer, scratch.sums, (stride, last - first), margin, sigma, start
                    )
                    layer = start - first * stride - left, stride
            even_odd = (commands[n, layout.EVEN_ODD] > 0) & (commands[n, layout.WIDTH] == 0)
            rows = max(_PIXELS_AT_ONCE // (right - left + 1), 1)
            for y in range(top, bottom, rows):
                box = left, y, right, min(y + rows, bottom)
                if boxes[n, layout.FORM] == layout.UPRIGHT:
                    spans = _cover_upright(scratch, placed.edges[boxes[n, layout.FIRST_EDGE]], box)
                elif boxes[n, layout.FORM] == layout.DISC:
                    spans = _cover_disc(scratch, placed.edges[boxes[n, layout.FIRST_EDGE]], box)
                else:
                    spans = _cover(scratch, placed, n, even_odd, box)
                if commands[n, layout.MODE] <= layout.GRADIENT:
                    _shade(target, scratch, spans, commands[n], placed.alphas[n], layer, gradients)
                else:
                    _blend(target, scratch, spans, commands[n], placed.alphas[n], layer)
            if commands[n, layout.ROLE] > layout.ON_LAYER:
                for at in range(0, (last - first + 2 * margin) * stride, RUN):
                    store(scratch.layer, at, lanes.repeat(np.int32(0), RUN))


@stage
def _add_span(scratch: Scratch, spans: int, x: int, y: int, runs: int, cover: Lanes) -> int:
    at = np.uint64(spans)
    scratch.spans[at, 0], scratch.spans[at, 1], scratch.spans[at, 2] = x, y, x + runs * RUN
    store(scratch.covers, spans * RUN, cover)
    return spans + 1


@stage
def _cover_upright(scratch: Scratch, sides: Doubles, box: PixelBox) -> int:
    """List the spans of a box with their exact coverage by a rectangle, and count them."""
    spans, column = 0, convert(counting(RUN), np.float32)
    left, right = max(sides[0], box[0]), min(sides[2], box[2])
    for y in range(box[1], box[3]):
        x, height = box[0], (min(sides[3], y + 1) - max(sides[1], y)) * FULL
        while x < box[2]:
            widths = lanes.at_most(column + 1, right - x) - lanes.at_least(column, left - x)
            cover = convert(convert(lanes.at_least(widths, 0) * height, np.int32), np.uint16)
            runs = max(int(right - x) >> _RUN_BITS, 1) if x >= left else 1
            x, spans = x + runs * RUN, _add_span(scratch, spans, x, y, runs, cover)
    return spans


@stage
def _cover_disc(scratch: Scratch, disc: Doubles, box: PixelBox) -> int:
    """The same by a disc, whose edge is taken to be straight within each pixel."""
    spans, column, radius = 0, convert(counting(RUN), np.float32), disc[2]
    for y in range(box[1], box[3]):
        down = abs(y + 0.5 - disc[1])
        outer = math.sqrt(max(radius**2 - max(down - 0.5, 0.0) ** 2, 0.0))
        inner = math.sqrt(max(radius**2 - (down + 0.5) ** 2, 0.0))
        x, right = max(int(disc[0] - outer), box[0]), min(math.ceil(disc[0] + outer), box[2])
        while x < right:
            runs = int(min(disc[0] + inner, right) - x) >> _RUN_BITS if x >= disc[0] - inner else 0
            cover = lanes.repeat(np.uint16(FULL), RUN)
            if runs < 1:
                runs, across = 1, lanes.magnitude(column + (x + 0.5 - disc[0]))
                share = _inside_circle(across, lanes.repeat(np.float32(down), RUN), radius)
                share = lanes.where(column < right - x, share * FULL + 0.5, 0)
                cover = convert(convert(share, np.int32), np.uint16)
            x, spans = x + runs * RUN, _add_span(scratch, spans, x, y, runs, cover)
    return spans


@stage
def _inside_circle(across: Lanes, down: Lanes, radius: float) -> Lanes:
    """The share of each pixel, this far from the centre, that lies inside the nearest tangent."""
    away = lanes.root(across * across + down * down + 1e-6)
    inverse = 1 / away
    # A pixel seen along the radius is as wide as these two together.
    wide = lanes.at_least(lanes.at_least(across, down) * inverse, 0.7)
    narrow = lanes.at_least(lanes.at_most(across, down) * inverse, 1e-3)
    # The last term is the mean gap between the circle and its tangent.
    depth = (radius - 1 / (24 * radius)) - away
    rest = lanes.at_least((wide + narrow) * 0.5 - lanes.magnitude(depth), 0)
    corner = lanes.at_most(rest, narrow)
    smaller = corner * (rest - corner * 0.5) / (wide * narrow)
    return lanes.where(depth < 0, smaller, 1 - smaller)


@stage
def _cover(scratch: Scratch, placed: Placed, n: int, even_odd: bool, box: PixelBox) -> int:
    """List the spans of a box that a command's edges enclose any of, and count them."""
    boxes, _, edges, rows = placed
    steps, (left, top, right, bottom), last = scratch.steps, box, boxes[n, layout.LAST_EDGE]
    width = right - left
    for first in range(boxes[n, layout.FIRST_EDGE], last, SCAN):
        tops, bottoms = load(rows, first, SCAN), load(rows, rows.shape[1] + first, SCAN)
        near = bits((tops < bottom) & (bottoms > top))
        near &= np.uint64((1 << min(last - first, SCAN)) - 1)
        while near:
            ends = edges[np.uint64(first + lanes.lowest_bit(near))]
            near &= near - np.uint64(1)
            moved = ends[0] - left, ends[1] - top, ends[2] - left, ends[3] - top
            windings.add_edge(steps, moved, width, bottom - top)
    spans = 0
    for row in range(bottom - top):
        x, so_far = 0, windings.start_row()
        while True:
            same = windings.next_edge(steps, row, x, width) - x
            if so_far[1] and same >= RUN:
                cover, runs = _out_of_full(windings.carried(so_far)), same >> _RUN_BITS
                spans = _add_span(scratch, spans, left + x, top + row, runs, cover)
            x += same & -RUN if so_far[1] else same
            if x >= width:
                break
            samples, so_far = windings.sum_run(steps, row, x, width, even_odd, so_far)
            x, spans = (
                x + RUN,
                _add_span(scratch, spans, left + x, top + row, 1, _out_of_full(samples)),
            )
            if x >= width:
                break
        windings.end_row(steps, row, width)
    return spans


@stage
def _out_of_full(samples: Lanes) -> Lanes:
    return (samples << 10) - (samples >> 6)


@stage
def _blend(
    target: Ints,
    scratch: Scratch,
    spans: int,
    command: Doubles,
    alpha: float,
    layer: tuple[int, int],
) -> None:
    """Blend the command's colour, or its layer times that colour, through the listed spans."""
    role, mode, opacity = command[layout.ROLE], int(command[layout.MODE]), int(alpha * FULL + 0.5)
    pixels, (origin, stride), limit = target, (0, target.shape[1]), target.shape[1]
    if role == layout.ON_LAYER:
        pixels, (origin, stride), limit = scratch.layer, layer, limit + _SPARE
    word = -1 << 24
    for channel in range(3):
        word |= int(command[layout.RED + channel] * 255 + 0.5) << 8 * channel
    solid = lanes.repeat(np.int32(word), RUN)
    color, is_solid = rgba.split(solid), role <= layout.ON_LAYER
    tint = color[0] | (color[0] >> 8), color[1] | (color[1] >> 8)
    is_tinted = word != -1 or role == layout.RECOLORED
    for span in range(np.uint64(spans)):
        left, y, right = scratch.spans[span, 0], scratch.spans[span, 1], scratch.spans[span, 2]
        cover, row = load(scratch.covers, span * RUN, RUN), origin + y * stride
        share = convert(lanes.high_product(cover, opacity), np.int32)
        factor, source = rgba.spread(share), layer[0] + y * layer[1]
        # The commonest kinds get loops with nothing left to decide.
        if mode == NORMAL and right <= limit and is_solid:
            if right - left > RUN and opacity == FULL and not bits(cover < FULL):
                for at in range(row + left, row + right, RUN):
                    store(pixels, at, solid)
            else:
                ink = rgba.scaled(color, factor)
                for at in range(row + left, row + right, RUN):
                    store(pixels, at, rgba.over(load(pixels, at, RUN), ink))
            continue
        if mode == NORMAL and right <= limit and not is_tinted:
            for x in range(left, right, RUN):
                ink = rgba.scaled(rgba.split(load(scratch.layer, source + x, RUN)), factor)
                store(pixels, row + x, rgba.over(load(pixels, row + x, RUN), ink))
            continue
        for x in range(left, right, RUN):
            ink, at, ours = color, row + x, counting(RUN) < limit - x
            if not is_solid:
                run = load(scratch.layer, source + x, RUN)
                if not bits(view(run, np.uint32) > 0):
                    continue
                even, odd = rgba.split(run)
                if role == layout.RECOLORED:
                    even = odd = rgba.high_halves(odd)
                ink = lanes.high_product(even, tint[0]), lanes.high_product(odd, tint[1])
            old = load(pixels, at, RUN) if x + RUN <= limit else lanes.load_some(pixels, at, ours)
            if mode <= MULTIPLY:
                new = combined(old, rgba.scaled(ink, factor), mode)
            else:
                new = blended(old, rgba.rounded(ink), convert(share, np.float32) * (1 / FULL), mode)
            if x + RUN <= limit:
                store(pixels, at, new)
            else:
                lanes.store_some(pixels, at, new, ours)


@stage
def _shade(
    target: Ints,
    scratch: Scratch,
    spans: int,
    command: Doubles,
    alpha: float,
    layer: tuple[int, int],
    gradients: Gradients,
) -> None:
    """Blend the command's gradient through the listed spans."""
    pixels, (origin, stride), limit = target, (0, target.shape[1]), target.shape[1]
    if command[layout.ROLE] == layout.ON_LAYER:
        pixels, (origin, stride), limit = scratch.layer, layer, limit + _SPARE
    it = gradients.places[int(command[layout.RED])]
    ramp, row = gradients.ramps[int(it[6]) : int(it[7])], 0
    to_ramp = it[0], it[1], it[2], it[3], it[4], it[5]
    adds = command[layout.MODE] == layout.ADDED_GRADIENT
    shading = Shading(ramp, to_ramp, it[8] > 0, is_opaque(ramp), adds)
    for span in range(np.uint64(spans)):
        left, y, right = scratch.spans[span, 0], scratch.spans[span, 1], scratch.spans[span, 2]
        cover = convert(load(scratch.covers, span * RUN, RUN), np.float32) / FULL * alpha
        row = shade_span(
            pixels, origin + y * stride, (left, y, min(right, limit)), shading, row, cover
        )
