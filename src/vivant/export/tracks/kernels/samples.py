"""A track's true values, between its frames and just after the last."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.arrays import Floats
from vivant.paint.kernels.jit import kernel, stage

# The least and the most that a value can be. A key beyond them would be cut back as it is written,
# and bend the whole step that leads to it.
ValueRange: TypeAlias = tuple[float, float]

# A key lies within this share of the tolerance from its sample. More would make tracks zigzag.
KEY_SLACK = 0.6


@stage
def _carried_on(run: Floats, length: int, n: int) -> float:
    """Where a column would be one frame after its last: on its curve, if it has a steady one."""
    last = run[length - 1, n] - run[max(length - 2, 0), n]
    if length >= 4:
        before = run[length - 2, n] - run[length - 3, n]
        bend, earlier = last - before, before - (run[length - 3, n] - run[length - 4, n])
        if bend * earlier > 0 and abs(bend) < 2 * abs(earlier):
            last += bend * bend / earlier
    ahead: float = run[length - 1, n] + last
    return ahead


@stage
def between(run: Floats, length: int, time: float, n: int) -> float:
    """A column between two frames. It bends only as much as it does at both."""
    row = int(time)
    share, step, bend = time - row, run[row + 1, n] - run[row, n], 0.0
    if 0 < row < length - 2:
        before = step - (run[row, n] - run[row - 1, n])
        after = run[row + 2, n] - run[row + 1, n] - step
        if before * after > 0:
            bend = 2 * before * after / (before + after)
    value: float = run[row, n] + share * step - share * (1 - share) * bend / 2
    return value


@kernel
def run_of(
    frames: NDArray[np.int64], values: Floats, allowed: Floats, value_range: ValueRange, end: int
) -> tuple[Floats, Floats]:
    """Values and tolerances with no jump, carried on for one more frame, short of `end`."""
    length, width = values.shape
    size = length + (frames[length - 1] < end)
    run, tolerances = np.empty((size, width)), np.empty((size, width))
    for row in range(size):
        for n in range(width):
            if row < length:
                run[row, n] = values[row, n]
            else:
                run[row, n] = min(max(_carried_on(run, length, n), value_range[0]), value_range[1])
            tolerances[row, n] = allowed[min(row, length - 1), n]
    return run, tolerances
