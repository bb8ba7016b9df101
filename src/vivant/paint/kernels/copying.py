"""Large arrays of users' numbers, converted and checked in one pass, on every core."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.arrays import read_only
from vivant.paint.kernels.jit import kernel
from vivant.paint.kernels.threads import run_bands

# Copying fewer numbers than this takes less time than waking another thread.
_COPIED_AT_ONCE = 1 << 18


def copy_within(source: NDArray[Any], copy: NDArray[Any], low: float, high: float) -> bool:
    """Fill `copy`, with each number twice if it has the room. False if any is out of bounds."""
    numbers, room = read_only(source.reshape(-1)), copy.reshape(source.size, -1)
    for each in source.dtype, copy.dtype:
        largest = float(np.finfo(each).max) if each.kind == "f" else np.iinfo(each).max
        low, high = max(low, -largest), min(high, largest)
    bounds = source.dtype.type(low), source.dtype.type(high)
    are_within: list[bool] = []

    def band(start: int, stop: int) -> None:
        are_within.append(_copy(numbers[start:stop], room[start:stop].reshape(-1), *bounds))

    run_bands(band, 0, len(numbers), _COPIED_AT_ONCE)
    return all(are_within)


@kernel
def _copy(numbers: NDArray[Any], copy: NDArray[Any], low: Any, high: Any) -> bool:
    within = 0
    if len(copy) == len(numbers):
        for n in range(len(numbers)):
            copy[n] = number = numbers[n]
            within += (number >= low) & (number <= high)
    else:
        for n in range(len(numbers)):
            copy[2 * n] = copy[2 * n + 1] = number = numbers[n]
            within += (number >= low) & (number <= high)
    return within == len(numbers)
