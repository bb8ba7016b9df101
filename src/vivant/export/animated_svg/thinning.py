"""The fewest keys that keep a track, and the fewest corners that keep a line, near the truth."""

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.arrays import Floats
from vivant.paint.jit import kernel

# A key lies within this share of the tolerance from its sample. More would make tracks zigzag.
_KEY_SLACK = 0.6
# A value that holds is seen for longer, and costs little, so it is kept this much finer.
_HELD_FINER = 10
# It keeps the search along a straight line linear in time.
_LONGEST_SKIP = 64


@kernel
def thin(
    frames: NDArray[np.int64],
    values: Floats,
    jumps: NDArray[np.bool_],
    end: int,
    tolerance: float,
    step: float,
) -> tuple[NDArray[np.int64], Floats, NDArray[np.bool_]]:
    """Keys for (n, d) `values`: their frames, their values rounded to `step`, and which are cuts.

    Straight lines between keys stay within `tolerance` in each column. Where `jumps[i]`, nothing
    leads from row i to the next: the track carries on as it was going for one more frame, short
    of `end`, and is then cut.
    """
    count, width = values.shape
    times = np.empty(2 * count, np.int64)
    keys = np.empty((2 * count, width))
    cuts = np.zeros(2 * count, np.bool_)
    run, trial = np.empty((count + 1, width)), np.empty(width)
    low, high = np.empty(width), np.empty(width)
    made, first = 0, 0
    while first < count:
        last = first
        while last < count - 1 and not jumps[last]:
            last += 1
        length, grain = last - first + 1, step / _HELD_FINER
        for row in range(length):
            for n in range(width):
                run[row, n] = values[first + row, n]
                if run[row, n] != run[0, n]:
                    grain = step
        if frames[last] < end:
            for n in range(width):
                run[length, n] = 2 * run[length - 1, n] - run[max(length - 2, 0), n]
            length += 1

        for n in range(width):
            keys[made, n] = np.rint(run[0, n] / grain) * grain
        times[made], cuts[made] = frames[first], True
        made += 1
        anchor = 0
        while anchor < length - 1:
            # The slopes from the last key that pass every sample so far.
            for n in range(width):
                low[n], high[n] = -np.inf, np.inf
            reached = anchor
            for row in range(anchor + 1, length):
                span, fits, is_open = row - anchor, True, True
                slack = 0.0 if row == length - 1 else _KEY_SLACK * tolerance
                for n in range(width):
                    start, true = keys[made - 1, n], run[row, n]
                    least, most = start + low[n] * span, start + high[n] * span
                    trial[n] = np.rint(true / grain) * grain
                    if trial[n] < least:
                        trial[n] = np.ceil(least / grain) * grain
                        fits &= trial[n] <= min(most, true + slack)
                    elif trial[n] > most:
                        trial[n] = np.floor(most / grain) * grain
                        fits &= trial[n] >= max(least, true - slack)
                    low[n] = max(low[n], (true - tolerance - start) / span)
                    high[n] = min(high[n], (true + tolerance - start) / span)
                    is_open &= low[n] <= high[n]
                if fits:
                    reached = row
                    for n in range(width):
                        keys[made, n] = trial[n]
                if not is_open:
                    break
            times[made] = frames[first] + reached
            made += 1
            anchor = reached
        cuts[made - 1] = True
        first = last + 1
    return times[:made], keys[:made], cuts[:made]


@kernel
def corners(samples: Floats, fixed: NDArray[np.bool_], tolerance: float) -> NDArray[np.bool_]:
    """Which points of (lines, points, 2) polylines to keep, so that none strays by `tolerance`.

    All `fixed` points are kept, and the first and last must be among them.
    """
    kept = fixed.copy()
    anchor = 0
    for end in range(2, len(fixed)):
        strays = fixed[end - 1] or end - anchor > _LONGEST_SKIP
        for line in range(len(samples)):
            if strays:
                break
            x, y = samples[line, anchor, 0], samples[line, anchor, 1]
            dx, dy = samples[line, end, 0] - x, samples[line, end, 1] - y
            squared = max(dx * dx + dy * dy, 1e-300)
            for point in range(anchor + 1, end):
                px, py = samples[line, point, 0] - x, samples[line, point, 1] - y
                along = min(max((px * dx + py * dy) / squared, 0.0), 1.0)
                strays |= (px - along * dx) ** 2 + (py - along * dy) ** 2 > tolerance**2
        if strays:
            anchor = end - 1
            kept[anchor] = True
    return kept
