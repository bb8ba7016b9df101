"""The sizes and buffers that the stages of the crowd kernel agree on.

Nothing here depends on the machine or on the number of threads, so neither does any pixel.
"""

import math
import threading
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Bytes: TypeAlias = NDArray[np.uint8]
Shorts: TypeAlias = NDArray[np.int16]
Ints: TypeAlias = NDArray[np.int32]
Singles: TypeAlias = NDArray[np.float32]
Doubles: TypeAlias = NDArray[np.float64]
_Scalar = TypeVar("_Scalar", bound=np.generic)

# A thread paints one tile at a time, which stays in its second-level cache.
TILE_WIDTH, TILE_HEIGHT = 1024, 128
# Pixels are blended in strips one cache line wide.
STRIP_BITS = 4
STRIP = 1 << STRIP_BITS
# Rows kept for each strip. More than a tile has, so that strips fall in different cache sets.
STRIP_ROWS = TILE_HEIGHT + 8
_STRIPS = TILE_WIDTH // STRIP + 2
# Full coverage, and the width of a pixel. Twice this still fits 16 bits.
ONE_BITS = 14
ONE = 1 << ONE_BITS

# A pose's edges are stored in packs: all the x0 of a pack, then y0, x1 and y1.
PACK = 8
# A pose is flattened anew each time its size on screen doubles, up to millions of pixels.
LEVELS = 24
# Members placed and painted at a time, which bounds memory.
BATCH = 1 << 16
# Members whose boxes are tested at a time.
SCAN = 64
# Edges and pieces waiting for their next stage. Both lists stay in the first-level cache.
EDGE_ROOM, PIECE_ROOM = 128, 512
# No edge that reaches the cutter is longer than this many pieces.
MOST_PIECES = 2 * TILE_WIDTH

# Rows of `Scratch.edges`: an edge's ends, and then how to cut it.
X0, Y0, X1, Y1, WEIGHT, LEFT, SPAN, OFFSET, STEP, LEVEL, SLOPE = range(11)
# Columns of `Members.words`, after the six doubles of the matrix.
COLOR, ALPHA, OUTLINE = 12, 13, 14


class Members(NamedTuple):
    """A batch of members, placed on the target. Each has a cache line, seen two ways."""

    matrices: Doubles  # From the pose's box, which spans -1..1 both ways, to pixels.
    words: Ints
    boxes: Shorts  # Rows of left, top, right and bottom. Empty for a member out of sight.


class Scratch(NamedTuple):
    """One thread's working memory. `cells` and `touched` are all zero between members."""

    cells: Ints  # By strip, row and column.
    touched: Bytes  # By strip and row.
    queue: Ints
    corners: Doubles
    edges: Singles
    piece_counts: Ints
    weights: Ints
    piece_cells: NDArray[np.uint32]
    piece_values: Ints


class _PerThread(threading.local):
    def __init__(self) -> None:
        matrices = _aligned_zeros(np.float64, BATCH, 8)
        boxes = _aligned_zeros(np.int16, 4, BATCH + SCAN)
        self.members = Members(matrices, matrices.view(np.int32), boxes)
        pieces = PIECE_ROOM + MOST_PIECES + 64
        self.scratch = Scratch(
            cells=_aligned_zeros(np.int32, _STRIPS * STRIP_ROWS * STRIP),
            touched=_aligned_zeros(np.uint8, _STRIPS * STRIP_ROWS),
            queue=_aligned_zeros(np.int32, BATCH + SCAN),
            corners=_aligned_zeros(np.float64, 4, PACK),
            edges=_aligned_zeros(np.float32, SLOPE + 1, EDGE_ROOM),
            piece_counts=_aligned_zeros(np.int32, EDGE_ROOM),
            weights=_aligned_zeros(np.int32, EDGE_ROOM),
            piece_cells=_aligned_zeros(np.uint32, pieces),
            piece_values=_aligned_zeros(np.int32, pieces),
        )


def _aligned_zeros(dtype: type[_Scalar], *shape: int) -> NDArray[_Scalar]:
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw: NDArray[Any] = np.zeros(size + 64, dtype=np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(dtype).reshape(shape)


per_thread = _PerThread()
