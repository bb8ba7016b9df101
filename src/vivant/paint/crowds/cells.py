"""Edges to cells: what each pixel adds to the coverage of itself and of the pixels below it.

An edge is cut into pieces that lie in one column and span at most one row. A piece adds its signed
width to the low half of a cell, and to the high half the part of that which misses the cell's own
pixel. Whole numbers make the sums exact in any order.
"""

import numpy as np

from vivant.paint.crowds.lanes import (
    Lanes,
    at_least,
    at_most,
    ceil,
    convert,
    counting,
    floor,
    load,
    magnitude,
    multiply_add,
    store,
    view,
    where,
)
from vivant.paint.crowds.layout import (
    EDGE_ROOM,
    LEFT,
    LEVEL,
    MOST_PIECES,
    OFFSET,
    ONE,
    ONE_BITS,
    PACK,
    PIECE_ROOM,
    SLOPE,
    SPAN,
    STEP,
    STRIP,
    STRIP_BITS,
    STRIP_ROWS,
    Scratch,
)
from vivant.paint.jit import stage

# Pieces cut at a time. Few edges of a small shape have more, so that loop seldom repeats.
_CUTS = 16


@stage
def plan_cuts(
    scratch: Scratch,
    first: int,
    ends: tuple[Lanes, Lanes, Lanes, Lanes],
    weight: Lanes,
    width: int,
    height: int,
) -> None:
    """Work out how to cut a pack of edges. Their ends are in 1/ONE px from the box's corner."""
    x0, y0, x1, y1 = ends
    rightwards = x0 < x1
    start, end, start_y = at_most(x0, x1), at_least(x0, x1), where(rightwards, y0, y1)
    slope = (y1 - y0) / (x1 - x0)
    left = floor(at_most(at_least(start + 0.5, 0), width * ONE))
    right = floor(at_most(at_least(end + 0.5, 0), width * ONE))
    in_sight = (at_least(y0, y1) > 0) & (at_most(y0, y1) < height * ONE)
    per_column = where(in_sight, at_most(at_least(ceil(magnitude(slope)), 1), ONE), 1)
    step, per_unit = ONE / per_column, per_column * (1 / ONE)
    first_cut = floor(left * per_unit)
    count = where(left < right, at_most(ceil(right * per_unit) - first_cut, MOST_PIECES), 0)

    edges = scratch.edges
    store(edges, LEFT * EDGE_ROOM + first, left)
    store(edges, SPAN * EDGE_ROOM + first, right - left)
    store(edges, OFFSET * EDGE_ROOM + first, multiply_add(first_cut, step, 0 - left))
    store(edges, STEP * EDGE_ROOM + first, step)
    store(edges, LEVEL * EDGE_ROOM + first, multiply_add(left - start, slope, start_y))
    store(edges, SLOPE * EDGE_ROOM + first, slope * 0.5)
    store(scratch.weights, first, where(rightwards, weight, 0 - weight))
    store(scratch.piece_counts, first, convert(count, np.int32))


@stage
def add_edges(scratch: Scratch, count: int, width: int, height: int, shift: int) -> None:
    """Cut the planned edges and add their pieces to the cells, `shift` columns to the right."""
    edges, pieces = scratch.edges, 0
    last_x, last_y = np.float32(width * ONE - 1), np.float32(height * ONE - 1)
    for edge in range(count):
        offset, step, wanted = edges[OFFSET, edge], edges[STEP, edge], scratch.piece_counts[edge]
        cut, done = convert(counting(_CUTS), np.float32), 0
        while True:
            start = at_least(multiply_add(cut, step, offset), 0)
            end = at_most(multiply_add(cut + 1, step, offset), edges[SPAN, edge])
            signed = (convert(end, np.int32) - convert(start, np.int32)) * scratch.weights[edge]
            x = at_most(multiply_add(start + end, 0.5, edges[LEFT, edge]), last_x)
            y = multiply_add(start + end, edges[SLOPE, edge], edges[LEVEL, edge])
            y = convert(at_most(at_least(y, 0), last_y), np.int32)
            column = (convert(x, np.int32) >> ONE_BITS) + shift
            line = (column >> STRIP_BITS) * STRIP_ROWS + (y >> ONE_BITS)
            cell = (line << STRIP_BITS) | (column & STRIP - 1)
            missed = (signed * (y & ONE - 1)) << 16 - ONE_BITS
            store(scratch.piece_cells, pieces + done, view(cell, np.uint32))
            store(scratch.piece_values, pieces + done, (missed & -0x10000) + signed)
            cut, done = cut + _CUTS, done + _CUTS
            if done >= wanted:
                break
        pieces += wanted
        if pieces > PIECE_ROOM:
            _add_pieces(scratch, pieces)
            pieces = 0
    _add_pieces(scratch, pieces)


@stage
def _add_pieces(scratch: Scratch, count: int) -> None:
    for piece in range(count):
        cell = scratch.piece_cells[piece]
        scratch.cells[cell] += scratch.piece_values[piece]
        scratch.touched[cell >> np.uint32(STRIP_BITS)] = 1
