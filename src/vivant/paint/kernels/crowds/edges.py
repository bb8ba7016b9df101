"""A member's edges, moved onto the tile and added to the group's list. Lengths are in 1/ONE px."""

from typing import NamedTuple

import numpy as np

from vivant.paint.kernels import lanes
from vivant.paint.kernels.arrays import Doubles, Matrix, Singles
from vivant.paint.kernels.crowds.layout import GROUP_EDGES, WEIGHT, X0, X1, Y0, Y1, Scratch
from vivant.paint.kernels.jit import stage
from vivant.paint.kernels.lanes import (
    Lanes,
    at_least,
    at_most,
    convert,
    load,
    multiply_add,
    store,
)
from vivant.paint.kernels.paths.layout import PACK

# As good as infinitely far to the side, yet safe to subtract as float32.
_FAR = 1e30


class Cursor(NamedTuple):
    """How far a member has got. One with many edges takes several groups."""

    done: int
    # Where the trimmed outline last crossed the tile's top and bottom, and how many times over it
    # has still to come back.
    top_x: float
    top_open: int
    bottom_x: float
    bottom_open: int
    # The range of x so far.
    low: float
    high: float


START = Cursor(0, 0.0, 0, 0.0, 0, _FAR, -_FAR)


@stage
def add_untrimmed(
    edges: Singles, used: int, packs: Doubles, outline: tuple[int, int], matrix: Matrix, done: int
) -> tuple[int, Cursor]:
    """Add edges as they are. Those above or below the tile will slide along its top or bottom."""
    first, count = outline
    weight = lanes.repeat(np.float32(_handedness(matrix)), PACK)
    while done < count and used < GROUP_EDGES:
        x0, y0, x1, y1 = _transformed(packs, first * PACK + done, matrix)
        store(edges, X0 + used, convert(x0, np.float32))
        store(edges, Y0 + used, convert(y0, np.float32))
        store(edges, X1 + used, convert(x1, np.float32))
        store(edges, Y1 + used, convert(y1, np.float32))
        store(edges, WEIGHT + used, weight)
        used += min(PACK, count - done)
        done += PACK
    return used, Cursor(done, 0.0, 0, 0.0, 0, -_FAR, _FAR)


@stage
def add_trimmed(
    scratch: Scratch,
    used: int,
    packs: Doubles,
    outline: tuple[int, int],
    matrix: Matrix,
    bottom: float,
    cursor: Cursor,
) -> tuple[int, Cursor]:
    """Add only what lies level with the tile.

    Level edges join the places where the outline leaves and comes back, so it stays closed.
    """
    first, count = outline
    done, top_x, top_open, bottom_x, bottom_open, low, high = cursor
    edges, corners, weight = scratch.edges, scratch.corners, _handedness(matrix)
    while done < count and used < GROUP_EDGES:
        ends = _transformed(packs, first * PACK + done, matrix)
        level = lanes.bits((at_least(ends[1], ends[3]) > 0) & (at_most(ends[1], ends[3]) < bottom))
        level &= np.uint64((1 << min(PACK, count - done)) - 1)
        done += PACK
        for row in range(4):
            store(corners, row * PACK, ends[row])
        while level:
            lane = lanes.lowest_bit(level)
            level &= level - np.uint64(1)
            x0, y0 = float(corners[lane]), float(corners[PACK + lane])
            x1, y1 = float(corners[2 * PACK + lane]), float(corners[3 * PACK + lane])
            way = weight
            if y0 > y1:
                x0, y0, x1, y1, way = x1, y1, x0, y0, -weight
            run = (x1 - x0) / (y1 - y0)
            if y0 <= 0:
                x0, y0 = x0 - y0 * run, 0.0
                used = _add(edges, used, (top_x, y0, x0, y0), top_open)
                top_x, top_open = x0, top_open - way
            if y1 >= bottom:
                x1, y1 = x1 - (y1 - bottom) * run, bottom
                used = _add(edges, used, (bottom_x, y1, x1, y1), bottom_open)
                bottom_x, bottom_open = x1, bottom_open + way
            used = _add(edges, used, (x0, y0, x1, y1), way)
            low, high = min(low, x0, x1), max(high, x0, x1)
    return used, Cursor(done, top_x, top_open, bottom_x, bottom_open, low, high)


@stage
def _handedness(matrix: Matrix) -> int:
    return 1 if matrix[0] * matrix[3] > matrix[1] * matrix[2] else -1


@stage
def _transformed(packs: Doubles, edge: int, matrix: Matrix) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """The ends of the pack that starts at this edge."""
    a, b, c, d, e, f = matrix
    x0, y0 = load(packs, 4 * edge, PACK), load(packs, 4 * edge + PACK, PACK)
    x1, y1 = load(packs, 4 * edge + 2 * PACK, PACK), load(packs, 4 * edge + 3 * PACK, PACK)
    return (
        multiply_add(x0, a, multiply_add(y0, c, e)),
        multiply_add(x0, b, multiply_add(y0, d, f)),
        multiply_add(x1, a, multiply_add(y1, c, e)),
        multiply_add(x1, b, multiply_add(y1, d, f)),
    )


@stage
def _add(edges: Singles, used: int, ends: tuple[float, float, float, float], weight: int) -> int:
    edge = np.uint32(used)
    edges[X0 + edge], edges[Y0 + edge] = min(max(ends[0], -_FAR), _FAR), ends[1]
    edges[X1 + edge], edges[Y1 + edge] = min(max(ends[2], -_FAR), _FAR), ends[3]
    edges[WEIGHT + edge] = weight
    return used + (weight != 0)
