"""Poses' edges, cut and sorted into upright strips, so that a pixel reads only those above it.

A shader sums the exact area under these edges. That needs no picture of a pose, and so it is as
sharp at any size.
"""

from typing import NamedTuple

import numpy as np

from vivant.paint.kernels.arrays import Ints, Singles
from vivant.paint.kernels.paths.layout import PACK
from vivant.paint.kernels.paths.outlines import Outlines

# An outline with no more edges than this is left whole.
_FEW_EDGES = 8


class Strips(NamedTuple):
    """All in a pose's box, which spans -1..1 both ways."""

    outlines: Ints  # For each outline's number: its first strip, and how many it has.
    starts: Ints  # For each strip, and one past the last: its first piece.
    pieces: Singles  # Rows of x0, y0, x1, y1.


def cut_into_strips(outlines: Outlines) -> Strips:
    """Every outline made so far. Cutting about doubles the edges at most."""
    made = np.flatnonzero(outlines.slots[:, 0] >= 0)
    first_packs, sizes = outlines.slots[made].T
    owner, nth = _each_of(sizes)
    edges = outlines.packs[first_packs[owner] + nth // PACK, :, nth % PACK]
    crossings = np.bincount(owner, abs(edges[:, 2] - edges[:, 0]), len(made)) / 2
    counts = np.where(sizes > _FEW_EDGES, sizes / np.maximum(crossings, 2), 1).astype(np.int32)
    counts = np.maximum(counts, 1)
    firsts = np.cumsum(counts) - counts

    across = counts[owner, None]
    ends = np.clip(((edges[:, ::2] + 1) / 2 * across).astype(np.int32), 0, across - 1)
    edge, nth = _each_of(abs(ends[:, 1] - ends[:, 0]) + 1)
    strip, width = np.minimum(*ends.T)[edge] + nth, 2 / across[edge, 0]
    x0, y0, x1, y1 = edges[edge].T
    left, right = strip * width - 1, (strip + 1) * width - 1
    slope = (y1 - y0) / np.where(x1 == x0, 1, x1 - x0)
    cut0, cut1 = x0.clip(left, right), x1.clip(left, right)
    pieces = np.stack([cut0, y0 + (cut0 - x0) * slope, cut1, y1 + (cut1 - x1) * slope], axis=1)

    strip = strip + firsts[owner[edge]]
    starts = np.cumsum(np.bincount(strip + 1, minlength=counts.sum() + 1), dtype=np.int32)
    table = np.zeros((len(outlines.slots), 2), dtype=np.int32)
    table[made, 0], table[made, 1] = firsts, counts
    return Strips(table, starts[:, None], pieces[strip.argsort(kind="stable")].astype(np.float32))


def _each_of(counts: Ints) -> tuple[Ints, Ints]:
    """For runs of these lengths, end to end: each item's run, and its place in that run."""
    run = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
    starts = np.cumsum(counts, dtype=np.int32) - counts
    return run, np.arange(len(run), dtype=np.int32) - starts[run]
