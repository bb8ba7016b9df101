"""The sizes and buffers that the stages of the crowd kernel agree on."""

import threading
from typing import NamedTuple

import numpy as np

from vivant.paint.kernels.arrays import Bytes, Doubles, Ints, Shorts, Singles, aligned_zeros
from vivant.paint.kernels.paths.layout import PACK

# A thread paints one tile at a time, which stays in its second-level cache.
TILE_WIDTH, TILE_HEIGHT = 1024, 128
# Pixels are blended in strips one cache line wide.
STRIP_BITS = 4
STRIP = 1 << STRIP_BITS
# Rows kept for each strip. More than a tile has, so that strips fall in different cache sets.
STRIP_ROWS = TILE_HEIGHT + 8
# A power of two, so that a mask keeps every cell's number in bounds.
CELLS = 1 << ((TILE_WIDTH + 2 * STRIP) * STRIP_ROWS).bit_length()
# Full coverage, and the width of a pixel. Twice this fits 16 bits, and a tile of it a float32.
ONE_BITS = 14
ONE = 1 << ONE_BITS

# Members placed and painted at a time, which bounds memory.
BATCH = 1 << 18
# Members whose boxes are tested at a time.
SCAN = 64
# Edges that go through the stages together. Enough to hide the start and end of each loop, and few
# enough to stay in the first-level cache.
GROUP_EDGES = 192
# A trimmed pack can overshoot by three edges for each of its own, and vectors read further still.
EDGE_ROOM = GROUP_EDGES + 6 * PACK
# Up to this many pixels outside the tile, cutting all of a member is cheaper than trimming it.
SMALL_OVERHANG = 64
MOST_PIECES_OF_EDGE = TILE_WIDTH + TILE_HEIGHT + SMALL_OVERHANG + 4

# Columns of `Members.words`, after the six doubles of the matrix.
COLOR, ALPHA, OUTLINE, FLAGS = range(12, 16)
IS_BAR, IS_FAINT = 1, 2
# Where each row of `Scratch.edges` starts. An edge's ends give way to the plan for cutting it.
X0, Y0, X1, Y1, WEIGHT, SPACING, FIRST_CUT = range(0, 7 * EDGE_ROOM, EDGE_ROOM)
LEFT, LEFT_Y, SPAN, SLOPE = X0, Y0, X1, Y1


class Members(NamedTuple):
    """A batch of members, placed on the target. Each has a cache line, seen two ways."""

    matrices: Doubles  # From the pose's box, which spans -1..1 both ways, to pixels.
    words: Ints
    boxes: Shorts  # Rows of left, top, right and bottom. Empty for a member out of sight.


class Scratch(NamedTuple):
    """One thread's working memory. `cells` and the two lists of flags are left all zero."""

    queue: Ints  # The members that reach the tile.
    group: Ints  # For each member in the group: its last edge + 1, and its range of columns.
    corners: Doubles
    edges: Singles
    piece_stops: Ints  # For each edge, its last piece + 1.
    is_last: Bytes  # For each piece, whether it is the last of its edge.
    piece_middles: Singles  # A vector of x and then one of y, in turn.
    piece_cells: Ints
    piece_values: Ints
    cells: Ints  # By strip, row and column.
    touched: Bytes  # By strip and row.


class _PerThread(threading.local):
    def __init__(self) -> None:
        matrices = aligned_zeros(np.float64, BATCH, 8)
        boxes = aligned_zeros(np.int16, 4, BATCH + SCAN)
        self.members = Members(matrices, matrices.view(np.int32), boxes)
        pieces = EDGE_ROOM * MOST_PIECES_OF_EDGE
        self.scratch = Scratch(
            queue=aligned_zeros(np.int32, BATCH + SCAN),
            group=aligned_zeros(np.int32, EDGE_ROOM, 3),
            corners=aligned_zeros(np.float64, 4 * PACK),
            edges=aligned_zeros(np.float32, FIRST_CUT + EDGE_ROOM),
            piece_stops=aligned_zeros(np.int32, EDGE_ROOM),
            is_last=aligned_zeros(np.uint8, pieces),
            piece_middles=aligned_zeros(np.float32, 2 * pieces),
            piece_cells=aligned_zeros(np.int32, pieces),
            piece_values=aligned_zeros(np.int32, pieces),
            cells=aligned_zeros(np.int32, CELLS),
            touched=aligned_zeros(np.uint8, CELLS // STRIP),
        )


per_thread = _PerThread()
