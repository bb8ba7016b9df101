"""Which things need a new place in the file when their paint order changes.

Neither SMIL nor Lottie can reorder things. A thing that must pass behind or in front of another is
hidden, and carries on as a new one. That costs bytes, so it is done only where the two overlap.
"""

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.arrays import Floats
from vivant.paint.kernels.jit import kernel

Indices = NDArray[np.int64]
NEW = -1
# Along each side of the grid that finds overlaps. Things that share a cell count as overlapping.
_CELLS = 128


def is_in_order(ranks: Indices) -> bool:
    known = ranks[ranks != NEW]
    return bool((known[1:] > known[:-1]).all())


def restack(ranks: Indices, boxes: Floats, before: Floats) -> tuple[Indices, NDArray[np.bool_]]:
    """The order that things should have in the file, and which of them keep their places.

    They are given in paint order. `ranks` orders their present places, and is `NEW` for those
    with none. `boxes` and `before` are their (n, 4) bounds in this frame and in the last.
    """
    # The order holds until the next frame, so each box takes in where it is heading.
    with np.errstate(invalid="ignore"):
        next_boxes = np.where(np.isfinite(before), 2 * boxes - before, boxes)
    low = np.fmin(boxes[:, :2], next_boxes[:, :2])
    high = np.fmax(boxes[:, 2:], next_boxes[:, 2:])
    spans = [_cells(np.stack([low[:, axis], high[:, axis]], axis=1)) for axis in (0, 1)]
    places = _places(np.array(ranks), np.hstack(spans))
    return np.argsort(places, kind="stable"), (places == ranks) & (ranks != NEW)


def _cells(spans: Floats) -> Indices:
    """The first and last cell of each span. The grid is finest where most edges lie."""
    edges = np.unique(spans)
    return np.searchsorted(edges[:: len(edges) // _CELLS + 1], spans, side="right")


@kernel
def _longest_rise(ranks: Indices) -> NDArray[np.bool_]:
    """A longest increasing subsequence: the most things that can keep their places."""
    tails, earlier, length = np.empty(len(ranks), np.int64), np.empty(len(ranks), np.int64), 0
    for n in range(len(ranks)):
        if ranks[n] == NEW:
            continue
        low, high = 0, length
        while low < high:
            middle = (low + high) // 2
            if ranks[tails[middle]] < ranks[n]:
                low = middle + 1
            else:
                high = middle
        earlier[n] = tails[low - 1] if low else -1
        tails[low], length = n, max(length, low + 1)
    rises, n = np.zeros(len(ranks), np.bool_), tails[length - 1] if length else -1
    while n >= 0:
        rises[n], n = True, earlier[n]
    return rises


@kernel
def _places(ranks: Indices, cells: Indices) -> Floats:
    """Each thing's rank if it stays, and otherwise half-way between two ranks."""
    count, rises = len(ranks), _longest_rise(ranks)
    grid = np.full((_CELLS + 1, _CELLS + 1), np.inf)
    ceilings = np.full(count, np.inf)  # the lowest of what should stay, and must lie over it
    for n in range(count - 1, -1, -1):
        for x in range(cells[n, 0], cells[n, 1] + 1):
            for y in range(cells[n, 2], cells[n, 3] + 1):
                ceilings[n] = min(ceilings[n], grid[x, y])
                if rises[n]:
                    grid[x, y] = ranks[n]
    grid[:] = usual = -0.5
    places = np.empty(count)
    for n in range(count):
        floor = -0.5  # the highest of what it must lie over
        for x in range(cells[n, 0], cells[n, 1] + 1):
            for y in range(cells[n, 2], cells[n, 3] + 1):
                floor = max(floor, grid[x, y])
        if rises[n]:
            usual = ranks[n] + 0.5
        if floor < ranks[n] < ceilings[n]:
            places[n] = ranks[n]
        else:
            places[n] = max(np.floor(floor) + 0.5, usual)
        for x in range(cells[n, 0], cells[n, 1] + 1):
            for y in range(cells[n, 2], cells[n, 3] + 1):
                grid[x, y] = places[n]
    return places
