"""What holds back a row of the CPU painter that misses its target."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

import vivant as v
from bench.harness import FULL_HD, Row, race
from vivant.picture.collector import uncollected


def with_limit(row: Row, make: Callable[[int], object], peers, rounds: int, warm_up: int) -> Row:
    """Add the ratio for a painter that took no time: a race of its own, against the same peers.

    The picture must still be built, and each pixel of a new frame written once.
    """
    if row.met:
        return row

    @uncollected
    def unpainted(frame):
        v.group(make(frame))
        np.empty(FULL_HD[::-1], np.uint32).fill(frame + 1)

    limit = race(row.work, unpainted, peers, None, rounds, warm_up)
    alone = f"building the picture and writing a blank frame would give {limit.value:.3g}x"
    return replace(row, detail=f"{row.detail}; {alone}")
