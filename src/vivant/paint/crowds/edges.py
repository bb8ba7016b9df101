"""A member's edges, moved into its box on the tile and handed on to be cut."""

from typing import TypeAlias

import numpy as np

from vivant.paint.crowds.cells import add_edges, plan_cuts
from vivant.paint.crowds.lanes import (
    Lanes,
    at_least,
    at_most,
    bits,
    convert,
    load,
    lowest_bit,
    multiply_add,
    repeat,
    store,
)
from vivant.paint.crowds.layout import EDGE_ROOM, ONE, PACK, X0, X1, Y0, Y1, Doubles, Scratch
from vivant.paint.crowds.place import Matrix
from vivant.paint.jit import stage

# Width and height in pixels, and how many columns into its first strip the box starts.
Box: TypeAlias = tuple[int, int, int]

# As good as infinitely far to the side, yet safe to subtract as float32.
_FAR = 1e30


@stage
def add_whole(
    scratch: Scratch, packs: Doubles, first: int, count: int, matrix: Matrix, box: Box
) -> None:
    """Add every edge. Those above or below the box slide along its top or bottom."""
    width, height, shift = box
    weight = repeat(np.int32(_handedness(matrix)), PACK)
    for start in range(0, count, EDGE_ROOM):
        edges = min(EDGE_ROOM, count - start)
        for edge in range(0, edges, PACK):
            x0, y0, x1, y1 = _transformed(packs, first + (start + edge) // PACK, matrix)
            across = convert(x0, np.float32), convert(x1, np.float32)
            down = convert(y0, np.float32), convert(y1, np.float32)
            plan_cuts(
                scratch, edge, (across[0], down[0], across[1], down[1]), weight, width, height
            )
        add_edges(scratch, edges, width, height, shift)


@stage
def add_trimmed(
    scratch: Scratch, packs: Doubles, first: int, count: int, matrix: Matrix, box: Box
) -> tuple[int, int]:
    """Add only what lies level with the box, and give the range of columns that this spans.

    Level edges join the places where the outline leaves and comes back, so it stays closed.
    """
    bottom, corners, weight = float(box[1] * ONE), scratch.corners, _handedness(matrix)
    low, high, waiting = _FAR, -_FAR, 0
    top_x = bottom_x = 0.0
    top_open = bottom_open = 0
    for pack in range(first, first + (count + PACK - 1) // PACK):
        ends = _transformed(packs, pack, matrix)
        level = bits((at_least(ends[1], ends[3]) > 0) & (at_most(ends[1], ends[3]) < bottom))
        level &= np.uint64((1 << min(PACK, count - (pack - first) * PACK)) - 1)
        for row in range(4):
            store(corners, row * PACK, ends[row])
        while level:
            lane = np.uint64(lowest_bit(level))
            level &= level - np.uint64(1)
            x0, y0, x1, y1 = corners[0, lane], corners[1, lane], corners[2, lane], corners[3, lane]
            way = weight
            if y0 > y1:
                x0, y0, x1, y1, way = x1, y1, x0, y0, -weight
            run = (x1 - x0) / (y1 - y0)
            if y0 <= 0:
                x0, y0 = x0 - y0 * run, 0.0
                waiting = _queue(scratch, waiting, (top_x, y0, x0, y0), top_open)
                top_x, top_open = x0, top_open - way
            if y1 >= bottom:
                x1, y1 = x1 - (y1 - bottom) * run, bottom
                waiting = _queue(scratch, waiting, (bottom_x, y1, x1, y1), bottom_open)
                bottom_x, bottom_open = x1, bottom_open + way
            waiting = _queue(scratch, waiting, (x0, y0, x1, y1), way)
            low, high = min(low, x0, x1), max(high, x0, x1)
        if waiting > EDGE_ROOM - 3 * PACK or (pack + 1 - first) * PACK >= count:
            _add_waiting(scratch, waiting, box)
            waiting = 0
    return int(min(max(0, low / ONE - 1), box[0])), int(min(max(0, high / ONE + 2), box[0]))


@stage
def _handedness(matrix: Matrix) -> int:
    return 1 if matrix[0] * matrix[3] > matrix[1] * matrix[2] else -1


@stage
def _transformed(packs: Doubles, pack: int, matrix: Matrix) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    a, b, c, d, e, f = matrix
    start = pack * 4 * PACK
    x0, y0 = load(packs, start, PACK), load(packs, start + PACK, PACK)
    x1, y1 = load(packs, start + 2 * PACK, PACK), load(packs, start + 3 * PACK, PACK)
    return (
        multiply_add(x0, a, multiply_add(y0, c, e)),
        multiply_add(x0, b, multiply_add(y0, d, f)),
        multiply_add(x1, a, multiply_add(y1, c, e)),
        multiply_add(x1, b, multiply_add(y1, d, f)),
    )


@stage
def _queue(
    scratch: Scratch, waiting: int, ends: tuple[float, float, float, float], weight: int
) -> int:
    edges, edge = scratch.edges, np.uint64(waiting)
    edges[X0, edge], edges[Y0, edge] = min(max(ends[0], -_FAR), _FAR), ends[1]
    edges[X1, edge], edges[Y1, edge] = min(max(ends[2], -_FAR), _FAR), ends[3]
    scratch.weights[edge] = weight
    return waiting + (weight != 0)


@stage
def _add_waiting(scratch: Scratch, count: int, box: Box) -> None:
    width, height, shift = box
    edges = scratch.edges
    for edge in range(0, count, PACK):
        ends = (
            load(edges, X0 * EDGE_ROOM + edge, PACK),
            load(edges, Y0 * EDGE_ROOM + edge, PACK),
            load(edges, X1 * EDGE_ROOM + edge, PACK),
            load(edges, Y1 * EDGE_ROOM + edge, PACK),
        )
        plan_cuts(scratch, edge, ends, load(scratch.weights, edge, PACK), width, height)
    add_edges(scratch, count, width, height, shift)
