"""Evenly spaced keys, which need no times."""

import numpy as np
from numpy.typing import NDArray

from vivant.export.tracks.kernels.samples import KEY_SLACK, ValueRange, between, run_of
from vivant.geometry.arrays import Floats
from vivant.paint.kernels.jit import kernel, stage


@kernel
def space_evenly(
    frames: NDArray[np.int64],
    values: Floats,
    allowed: Floats,
    steps: Floats,
    value_range: ValueRange,
    end: int,
    least: int,
    most: int,
) -> Floats:
    """The fewest evenly spaced keys, from `least` to `most`, for values as in `thin` that have no
    jump. There are none if that takes more. The first and last are on their values.
    """
    run, tolerances = run_of(frames, values, allowed, value_range, end)
    last, width = len(run) - 1, run.shape[1]
    for count in range(least, min(most, last + 1) + 1):
        keys, spacing, fits = np.empty((count, width)), last / (count - 1), True
        for n in range(width):
            if fits:
                fits = _fit_evenly(run, tolerances, n, steps[n], spacing, keys)
        if fits:
            return keys
    return np.empty((0, width))


@stage
def _fit_evenly(
    run: Floats, tolerances: Floats, n: int, step: float, spacing: float, keys: Floats
) -> bool:
    """Set column `n` of keys that are `spacing` frames apart, and say if it keeps near enough."""
    last, count = len(run) - 1, len(keys)
    for key in range(count):
        value = between(run, len(run), min(key * spacing, last - 1e-9), n) if key else run[0, n]
        keys[key, n] = np.rint((value if key < count - 1 else run[last, n]) / step) * step
    # Each in turn goes to its least square error, as far as the tolerance lets it.
    for _ in range(2):
        for key in range(1, count - 1):
            true = between(run, len(run), key * spacing, n)
            least, most, pull, weight = -np.inf, np.inf, 0.0, 0.0
            for row in range(int((key - 1) * spacing) + 1, min(int((key + 1) * spacing), last) + 1):
                share = 1 - abs(row / spacing - key)
                if share > 1e-9:
                    other = key - 1 if row < key * spacing else key + 1
                    rest = run[row, n] - (1 - share) * keys[other, n]
                    least = max(least, (rest - tolerances[row, n]) / share)
                    most = min(most, (rest + tolerances[row, n]) / share)
                    pull, weight = pull + share * rest, weight + share * share
            slack = KEY_SLACK * tolerances[int(key * spacing), n]
            if least > most + 4 * slack:
                return False
            value = np.rint(min(max(pull / weight, true - slack), true + slack) / step)
            least, most = np.ceil(least / step), np.floor(most / step)
            keys[key, n] = (min(max(value, least), most) if least <= most else value) * step
    for row in range(last + 1):
        key = min(int(row / spacing), count - 2)
        shown = keys[key, n] + (row / spacing - key) * (keys[key + 1, n] - keys[key, n])
        if abs(shown - run[row, n]) > tolerances[row, n]:
            return False
    return True
