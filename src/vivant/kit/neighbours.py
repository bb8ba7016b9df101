"""Who is near whom, in time that grows with the number of agents however they bunch."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

import vivant as v

# A small flock can afford to look further along the order, and the smallest see everyone.
_PAIRS_TO_SPEND = 8192
_FEWEST_EACH_SIDE = 3
# Differences are worked out this many pairs at a time, so that they stay in the cache.
_PAIRS_AT_ONCE = 32_768
# Cells are numbered in 16 bits, which NumPy sorts by radix.
_CELLS, _MOST_STRIPS = 65_535, 255
# Agents on one point are taken to be this far apart, in their order, so that they part.
_NUDGE = (1e-3, 0.7e-3)
_NOWHERE = 1e15


def strip_order(at: v.Floats, height: float, stagger: float = 0.0) -> NDArray[np.intp]:
    """Indices that run from left to right along each horizontal strip in turn.

    `stagger`, in 0..1, shifts the strips by that share of their height.
    """
    x, y = at.T
    left, top = x.min(), y.min()
    height = max(height, (y.max() - top) / (_MOST_STRIPS - 2), 1e-9)
    strip = np.floor((y - top) / height + stagger)
    columns = _CELLS // (strip.max() + 1)
    cell: v.Floats = strip * columns + (x - left) * ((columns - 1) / max(x.max() - left, 1e-9))
    return cell.astype(np.uint16).argsort(kind="stable")


def differences(
    order: NDArray[np.intp], values: Sequence[ArrayLike]
) -> Iterator[tuple[NDArray[np.intp], NDArray[np.float32]]]:
    """Runs of agents, each with its neighbours' values less its own: (values, neighbours, agents).

    The neighbours are those just before and after in `order`. `values` starts with x and y.
    Where an agent has too few neighbours, the rest are very far away.
    """
    count = len(order)
    side = max(1, min(max(_PAIRS_TO_SPEND // count, _FEWEST_EACH_SIDE), count - 1))
    rows = np.zeros((len(values), count + 2 * side), dtype=np.float32)
    rows[0] = _NOWHERE
    rows[:, side:-side] = np.array(values, dtype=np.float32).take(order, axis=1)
    across, along = rows.strides
    shifted: NDArray[np.float32] = np.ndarray(
        (len(values), 2 * side + 1, count), np.float32, rows, 0, (across, along, along)
    )
    run = _PAIRS_AT_ONCE // (2 * side)
    for start in range(0, count, run):
        window = shifted[:, :, start : start + run]
        gaps = np.empty((len(values), 2 * side, window.shape[2]), dtype=np.float32)
        np.subtract(window[:, :side], window[:, side, None], out=gaps[:, :side])
        np.subtract(window[:, side + 1 :], window[:, side, None], out=gaps[:, side:])
        for axis, nudge in enumerate(_NUDGE):
            gaps[axis, :side] -= nudge
            gaps[axis, side:] += nudge
        yield order[start : start + run], gaps
