"""The inner loops: where a track jumps, and how few keys and corners keep it near the truth."""

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.arrays import Floats
from vivant.paint.kernels.jit import kernel, stage

# A key lies within this share of the tolerance from its sample. More would make tracks zigzag.
_KEY_SLACK = 0.6
# A value that holds is seen for longer, and costs little, so it is kept this much finer.
_HELD_FINER = 10
# A step is part of a motion if it differs by less than this share from a step beside it. A
# circle of nine frames passes, and so does a bounce.
_STEADY = 0.7
# At the seam, where a thing in an open loop may be near its start by chance, it must be more alike.
_STEADY_AT_SEAM = 0.3
# It keeps the search along a straight line linear in time.
_LONGEST_SKIP = 64
# A curve over fewer frames would pass every sample and be free to do anything between them.
_SHORTEST_CURVE = 4
# Longer and longer curves are tried, each this much longer, until so many in a row have failed.
_GROWTH, _MOST_FAILURES = 1.15, 3
# The x of the handles that are tried: a cubic, a sine's half wave, and ever later starts, as of
# what comes nearer in perspective. Their mirror images serve for what slows down.
_HANDLES = np.array([(0.3, 0.7), (0.4, 0.6), (0.5, 0.8), (0.6, 0.9), (0.7, 0.9), (0.8, 0.95)])
# Where those are too coarse: a cubic and a sine's half wave, exactly.
_EXACT_HANDLES = np.array([(0.333, 0.667), (0.364, 0.636)])
_NEWTON_STEPS = 6


@kernel
def find_jumps(
    frames: NDArray[np.int64],
    values: Floats,
    seam: int,
    small: float,
    small_at_seam: float,
    comes_round: bool,
) -> NDArray[np.bool_]:
    """Which steps between (n, d) values are neither small nor like a step beside them.

    The step that ends on frame `seam` lies beside the one that starts on frame 0. It is judged
    more strictly than the rest, unless the thing `comes_round`.
    """
    count = len(frames) - 1
    jumps = np.zeros(count, np.bool_)
    is_round = frames[0] == 0 and frames[count] == seam
    for step in range(count):
        before, after = step - 1, step + 1
        if is_round and count > 2:
            before, after = before % count, after % count
        has_before = before >= 0 and frames[before + 1] - frames[before] == 1
        has_after = after < count and frames[after + 1] - frames[after] == 1
        own = earlier = later = off_earlier = off_later = off_both = 0.0
        for n in range(values.shape[1]):
            change = values[step + 1, n] - values[step, n]
            last = values[before + 1, n] - values[before, n] if has_before else 0.0
            coming = values[after + 1, n] - values[after, n] if has_after else 0.0
            own, earlier, later = (
                max(own, abs(change)),
                max(earlier, abs(last)),
                max(later, abs(coming)),
            )
            off_earlier = max(off_earlier, abs(change - last))
            off_later = max(off_later, abs(change - coming))
            off_both = max(off_both, abs(change - (last + coming) / 2))
        if frames[step + 1] == seam and not comes_round:
            is_steady = min(off_earlier, off_both) <= max(small_at_seam, _STEADY_AT_SEAM * own)
        else:
            is_steady = (
                own <= small
                or off_earlier < _STEADY * max(own, earlier)
                or off_later < _STEADY * max(own, later)
                or off_both < _STEADY * max(own, min(earlier, later))
            )
        jumps[step] = not is_steady or frames[step + 1] - frames[step] > 1
    return jumps


@stage
def _handle_heights(
    scratch: Floats, length: int, x1: float, x2: float, grain: float
) -> tuple[float, float, bool]:
    """The y of both handles, by least squares, and whether the curve keeps within its bounds.

    Each row of `scratch` is a frame: its progress, the least and most allowed, and a spare.
    """
    aa = ab = bb = ap = bp = s = 0.0
    for row in range(1, length):
        for _ in range(_NEWTON_STEPS):
            r = 1 - s
            miss = 3 * s * r * (r * x1 + s * x2) + s**3 - row / length
            slope = 3 * (r * r * x1 + 2 * r * s * (x2 - x1) + s * s * (1 - x2))
            s = min(max(s - miss / slope, 0.0), 1.0)
            if abs(miss) < 1e-6:
                break
        scratch[row, 3] = s
        a, b, p = 3 * s * (1 - s) ** 2, 3 * s * s * (1 - s), scratch[row, 0] - s**3
        aa, ab, bb, ap, bp = aa + a * a, ab + a * b, bb + b * b, ap + a * p, bp + b * p
    y1 = min(max((ap * bb - bp * ab) / (aa * bb - ab * ab), 0.0), 1.0)
    y2 = min(max(np.rint((bp - ab * y1) / bb / grain) * grain, 0.0), 1.0)
    y1 = min(max(np.rint((ap - ab * y2) / aa / grain) * grain, 0.0), 1.0)
    for row in range(1, length):
        s = scratch[row, 3]
        if (
            not scratch[row, 1]
            <= 3 * s * (1 - s) * ((1 - s) * y1 + s * y2) + s**3
            <= scratch[row, 2]
        ):
            return y1, y2, False
    return y1, y2, True


@stage
def _fit_curve(
    run: Floats, start: Floats, end: Floats, tolerance: float, scratch: Floats, ease: Floats
) -> bool:
    """Whether one eased step from `start` to `end` passes all the rows of `run`. If so, it sets
    `ease`. Its handles lie in the unit square, as SMIL demands, so no value overshoots.
    """
    length, squared, longest = len(run) - 1, 0.0, 0.0
    for n in range(len(start)):
        squared, longest = squared + (end[n] - start[n]) ** 2, max(longest, abs(end[n] - start[n]))
    if longest <= tolerance:
        return False
    for row in range(1, length):
        along, least, most = 0.0, 0.0, 1.0
        for n in range(len(start)):
            change, gone = end[n] - start[n], run[row, n] - start[n]
            along += change * gone / squared
            if change == 0:
                if abs(gone) > tolerance:
                    return False
            else:
                least = max(least, gone / change - tolerance / abs(change))
                most = min(most, gone / change + tolerance / abs(change))
        if least > most:
            return False
        scratch[row, 0], scratch[row, 1], scratch[row, 2] = along, least, most
    ahead = scratch[length // 2, 0] - (length // 2) / length
    # Few digits are tried first.
    finest = 1 + int(np.log10(longest / tolerance))
    for digits in range(max(finest - 2, 1), finest + 1):
        rough = len(_HANDLES) if abs(ahead) > 0.05 else 2
        for choice in range(rough + len(_EXACT_HANDLES) * (digits == finest > 2)):
            x1, x2 = _HANDLES[choice] if choice < rough else _EXACT_HANDLES[choice - rough]
            if ahead > 0:
                x1, x2 = 1 - x2, 1 - x1
            y1, y2, fits = _handle_heights(scratch, length, x1, x2, 0.1**digits)
            if fits:
                ease[0], ease[1], ease[2], ease[3] = x1, y1, x2, y2
                return True
    return False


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


@kernel
def thin(
    frames: NDArray[np.int64],
    values: Floats,
    jumps: NDArray[np.bool_],
    end: int,
    tolerance: float,
    step: float,
    curve_cost: float,
) -> tuple[NDArray[np.int64], Floats, NDArray[np.bool_], Floats, Floats]:
    """Keys for (n, d) `values`: their frames, their values in multiples of `step`, which of them
    are cuts, the most tolerances a frame that it moves on either side of each, and their eases.

    The track stays within `tolerance` in each column. A Bézier is used where it reaches
    `curve_cost` times as far as a straight line. Where `jumps[i]`, nothing leads from row i to the
    next: the track carries on as it was going for one more frame, short of `end`, and is then cut.
    """
    count, width = values.shape
    times = np.empty(2 * count, np.int64)
    keys = np.empty((2 * count, width))
    cuts = np.zeros(2 * count, np.bool_)
    run, trial = np.empty((count + 1, width)), np.empty(width)
    low, high = np.empty(width), np.empty(width)
    eases, scratch = np.zeros((2 * count, 4)), np.empty((count + 1, 4))
    eases[:, 2:] = 1
    made, first, speeds = 0, 0, np.zeros(2 * count)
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
                run[length, n] = _carried_on(run, length, n)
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
            row = anchor + int(min(max(curve_cost * (reached - anchor), _SHORTEST_CURVE), length))
            failures = 0
            while row < length and failures < _MOST_FAILURES:
                for n in range(width):
                    trial[n] = np.rint(run[row, n] / grain) * grain
                piece = run[anchor : row + 1]
                failures += 1
                if _fit_curve(piece, keys[made - 1], trial, tolerance, scratch, eases[made - 1]):
                    reached, failures = row, 0
                    for n in range(width):
                        keys[made, n] = trial[n]
                further = anchor + int((row - anchor) * _GROWTH) + 1
                row = further if row == length - 1 else min(further, length - 1)
            times[made] = frames[first] + reached
            pace, is_curved = 0.0, eases[made - 1, 0] > 0
            for n in range(width):
                pace = max(pace, abs(keys[made, n] - keys[made - 1, n]) / (reached - anchor))
                for row in range(anchor, reached if is_curved else anchor):
                    pace = max(pace, abs(run[row + 1, n] - run[row, n]))
            speeds[made] = pace / tolerance
            speeds[made - 1] = max(speeds[made - 1], speeds[made])
            made += 1
            anchor = reached
        cuts[made - 1] = True
        first = last + 1
    return times[:made], keys[:made], cuts[:made], speeds[:made], eases[:made]


@kernel
def space_evenly(values: Floats, least: int, most: int, tolerance: float, step: float) -> Floats:
    """The fewest evenly spaced keys, from `least` to `most`, that keep within `tolerance` of
    (n, d) values. There are none if that takes more. The first and last are on their values.
    """
    last, width = len(values) - 1, values.shape[1]
    for count in range(least, min(most, last + 1) + 1):
        keys, spacing = np.empty((count, width)), last / (count - 1)
        for key in range(count):
            row = min(int(key * spacing), last - 1)
            for n in range(width):
                keys[key, n] = values[row, n] + (key * spacing - row) * (
                    values[row + 1, n] - values[row, n]
                )
        for n in range(width):
            # Chords cut every bend short, so keys are moved out by as much as they may be.
            before = keys[0, n]
            for key in range(1, count - 1):
                bend, before = keys[key + 1, n] - 2 * keys[key, n] + before, keys[key, n]
                slack = _KEY_SLACK * tolerance
                keys[key, n] -= min(max(bend / 16, -slack), slack)
            for key in range(count):
                keys[key, n] = np.rint(keys[key, n] / step) * step
        worst = 0.0
        for row in range(last + 1):
            key = min(int(row / spacing), count - 2)
            for n in range(width):
                shown = keys[key, n] + (row / spacing - key) * (keys[key + 1, n] - keys[key, n])
                worst = max(worst, abs(shown - values[row, n]))
            if worst > tolerance:
                break
        if worst <= tolerance:
            return keys
    return np.empty((0, width))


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
