"""Edges to cells: what each pixel adds to the coverage of itself and of the pixels below it.

An edge is cut into pieces that lie in one column and span at most one row. A piece adds its signed
width to the low half of a cell, and to the high half the part of that which misses the cell's own
pixel. Whole numbers make the sums exact in any order. Lengths are in 1/ONE px.
"""

import numpy as np

from vivant.paint.kernels import lanes
from vivant.paint.kernels.arrays import Singles
from vivant.paint.kernels.crowds.layout import (
    CELLS,
    FIRST_CUT,
    LEFT,
    LEFT_Y,
    MOST_PIECES_OF_EDGE,
    ONE,
    ONE_BITS,
    SLOPE,
    SPACING,
    SPAN,
    STRIP,
    STRIP_BITS,
    STRIP_ROWS,
    WEIGHT,
    X0,
    X1,
    Y0,
    Y1,
    Scratch,
)
from vivant.paint.kernels.jit import stage
from vivant.paint.kernels.lanes import (
    WIDTH,
    Lanes,
    at_least,
    at_most,
    clamp,
    convert,
    load,
    multiply_add,
    store,
    where,
)


@stage
def plan_cuts(scratch: Scratch, count: int, width: int, height: int) -> int:
    """Work out how to cut each edge within a tile of this size, and count the pieces."""
    edges, total = scratch.edges, 0
    for first in range(0, count, WIDTH):
        x0 = lanes.rint(load(edges, X0 + first, WIDTH))
        x1 = lanes.rint(load(edges, X1 + first, WIDTH))
        y0, y1 = load(edges, Y0 + first, WIDTH), load(edges, Y1 + first, WIDTH)
        leftmost, top, bottom = at_most(x0, x1), at_most(y0, y1), at_least(y0, y1)
        left, right = clamp(leftmost, 0, width), clamp(at_least(x0, x1), 0, width)
        slope = where(left < right, (y1 - y0) / (x1 - x0), 0)
        left_y = multiply_add(left - leftmost, slope, where(x0 < x1, y0, y1))
        weight = load(edges, WEIGHT + first, WIDTH)

        # A steep edge is cut several times a column, on a grid that includes the columns' sides.
        steepness = clamp(lanes.ceil(lanes.magnitude(slope)), 1, ONE)
        per_unit = where((bottom > 0) & (top < height), steepness, 1) * (1 / ONE)
        first_cut = lanes.floor(left * per_unit)
        pieces = clamp(lanes.ceil(right * per_unit) - first_cut, 1, MOST_PIECES_OF_EDGE)
        stops = lanes.running_total(convert(pieces, np.int32)) + total
        total = lanes.lane(stops, WIDTH - 1)

        store(edges, LEFT + first, left)
        store(edges, LEFT_Y + first, left_y)
        store(edges, SPAN + first, right - left)
        store(edges, SLOPE + first, slope)
        store(edges, WEIGHT + first, where(x0 < x1, weight, 0 - weight))
        store(edges, SPACING + first, 1 / per_unit)
        # Counted from the group's first piece.
        store(edges, FIRST_CUT + first, first_cut - (convert(stops, np.float32) - pieces))
        store(scratch.piece_stops, first, stops)
    for edge in range(count):
        scratch.is_last[np.uint32(scratch.piece_stops[edge] - 1)] = 1
    return int(scratch.piece_stops[count - 1]) if count else 0


@stage
def cut_pieces(scratch: Scratch, count: int, width: int, height: int, shift: int) -> None:
    """Find each piece's cell and value. The tile starts `shift` columns into its first strip."""
    edges, first_edge = scratch.edges, 0
    for first in range(0, count, WIDTH):
        is_last = load(scratch.is_last, first, WIDTH)
        store(scratch.is_last, first, lanes.repeat(np.uint8(0), WIDTH))
        ended = lanes.running_total(is_last)
        owners = first_edge, convert(ended - is_last, np.int32)
        first_edge += lanes.lane(ended, WIDTH - 1)

        cut = convert(lanes.counting(WIDTH) + first, np.float32) + _of(edges, FIRST_CUT, owners)
        spacing, left = _of(edges, SPACING, owners), _of(edges, LEFT, owners)
        span, weight = _of(edges, SPAN, owners), _of(edges, WEIGHT, owners)
        start = clamp(multiply_add(cut, spacing, 0 - left), 0, span)
        end = at_most(multiply_add(cut + 1, spacing, 0 - left), span)
        signed = (convert(end, np.int32) - convert(start, np.int32)) * convert(weight, np.int32)
        middle = (start + end) * 0.5
        y = multiply_add(middle, _of(edges, SLOPE, owners), _of(edges, LEFT_Y, owners))
        store(scratch.piece_middles, 2 * first, left + middle)
        store(scratch.piece_middles, 2 * first + WIDTH, y)
        store(scratch.piece_values, first, signed)

    # As one loop, each pass would be too long a chain for a processor to overlap with the next.
    for first in range(0, count, WIDTH):
        x = load(scratch.piece_middles, 2 * first, WIDTH)
        y = load(scratch.piece_middles, 2 * first + WIDTH, WIDTH)
        x, y = convert(at_most(x, width - 1), np.int32), convert(clamp(y, 0, height - 1), np.int32)
        signed = load(scratch.piece_values, first, WIDTH)
        column = (x >> ONE_BITS) + shift
        line = (column >> STRIP_BITS) * STRIP_ROWS + (y >> ONE_BITS)
        missed = (signed * (y & ONE - 1)) << 16 - ONE_BITS
        store(scratch.piece_cells, first, (line << STRIP_BITS) | (column & STRIP - 1))
        store(scratch.piece_values, first, (missed & -0x10000) + signed)


@stage
def _of(edges: Singles, row: int, owners: tuple[int, Lanes]) -> Lanes:
    """For each piece, its edge's entry in a row. Every edge has a piece, so one load has all."""
    return lanes.take(load(edges, row + owners[0], WIDTH), owners[1])


@stage
def add_pieces(scratch: Scratch, start: int, stop: int, origin: int) -> None:
    """Add pieces to their cells, less `origin`, so that every member uses the same warm ones."""
    for piece in range(np.uint64(start), np.uint64(stop)):
        cell = np.uint64(scratch.piece_cells[piece] - origin & CELLS - 1)
        scratch.cells[cell] += scratch.piece_values[piece]
        scratch.touched[cell >> np.uint64(STRIP_BITS)] = 1
