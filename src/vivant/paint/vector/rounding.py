"""Rounding to as few digits as a tolerance allows."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from vivant.geometry.arrays import Floats

# Past this, viewers' single precision overflows. Nothing that far away shows.
LARGEST = 1e18
# A viewer would draw nothing of a filter or mask whose region has lost all precision.
WIDEST_REGION = -1e6, -1e6, 1e6, 1e6
ROUND_STEPS = (1, 2, 5)


def step_within(tolerance: float, multiples: Sequence[float] = (1,)) -> float:
    """The largest power of ten, times one of `multiples`, that is no more than `tolerance`."""
    tolerance = min(max(tolerance, 1e-12), 1e12) * (1 + 1e-9)
    power = 10.0 ** math.floor(math.log10(tolerance))
    return power * max(each for each in multiples if power * each <= tolerance or each == 1)


def rounded(values: ArrayLike, step: float) -> Floats:
    steps: Floats = np.rint(np.clip(values, -LARGEST, LARGEST) / step)
    return steps * step
