"""The cheapest keys that keep a track near the truth."""

import numpy as np
from numpy.typing import NDArray

from vivant.export.tracks.kernels.eases import fit_ease, parameter_at
from vivant.export.tracks.kernels.samples import KEY_SLACK, ValueRange, between, run_of
from vivant.geometry.arrays import Floats
from vivant.paint.kernels.jit import kernel, stage

# A value that holds is seen for longer, and costs little, so it is kept this much finer.
_HELD_FINER = 10
# A curve over fewer frames would pass every sample and be free to do anything between them.
_SHORTEST_CURVE = 4
# Longer and longer curves are tried, each this much longer, until so many in a row have failed.
_GROWTH, _MOST_FAILURES = 1.06, 6
# No key is tried at a moment if one this many moments later costs at most so much more. It keeps
# the search linear in time.
_BEAM, _NEARLY = 8, 0.15
# In keys: the price of a mean square error of one tolerance. Of equal keys the truer ones win.
_ERROR_PRICE = 0.5
# How many decimals a key saves on a mark, and how many the shortest ease has.
_MARK_SAVES, _FEWEST_DECIMALS = 2.5, 4
# The columns of a moment: a time at which a key may lie.
_TIME, _PRICE, _IS_FRAME = 0, 1, 2


@kernel
def _moments(
    run: Floats, allowed: Floats, since: int, spacing: float, decimal: float
) -> tuple[Floats, Floats, Floats]:
    """The frames of a run and the marks among them, with the values and tolerances at each.

    The run starts `since` frames after the first mark.
    """
    length, width = run.shape
    room = length + int(length / spacing) + 2
    moments, true, tolerances = (
        np.empty((room, 3)),
        np.empty((room, width)),
        np.empty((room, width)),
    )
    made, row, mark = 0, 0, int(np.ceil(since / spacing))
    while row < length:
        time = mark * spacing - since if spacing < np.inf else np.inf
        is_frame, is_mark = time > row - 1e-6, time < row + 1e-6
        moments[made, _TIME], moments[made, _IS_FRAME] = row if is_frame else time, is_frame
        moments[made, _PRICE] = 1 - is_mark * decimal * (_MARK_SAVES + (mark % 10 == 0))
        for n in range(width):
            true[made, n] = run[row, n] if is_frame else between(run, length, time, n)
            tolerances[made, n] = min(allowed[row, n], allowed[row - (not is_frame), n])
        made, row, mark = made + 1, row + is_frame, mark + is_mark
    return moments[:made], true[:made], tolerances[:made]


@stage
def _fit_curve(
    moments: Floats,
    true: Floats,
    tolerances: Floats,
    start: Floats,
    end: Floats,
    samples: Floats,
    ease: Floats,
) -> int:
    """As `fit_ease`, for one eased step from `start` to `end` over these moments."""
    squared, longest, count = 0.0, 0.0, 0
    for n in range(len(start)):
        squared += (end[n] - start[n]) ** 2
    begins, lasts = moments[0, _TIME], moments[-1, _TIME] - moments[0, _TIME]
    for row in range(1, len(moments) - 1):
        if not moments[row, _IS_FRAME]:
            continue
        along, least, most = 0.0, 0.0, 1.0
        for n in range(len(start)):
            change, gone, allowed = end[n] - start[n], true[row, n] - start[n], tolerances[row, n]
            if change == 0:
                if abs(gone) > allowed:
                    return 0
            else:
                along, longest = (
                    along + change * gone / squared,
                    max(longest, abs(change) / allowed),
                )
                least = max(least, gone / change - allowed / abs(change))
                most = min(most, gone / change + allowed / abs(change))
        if least > most:
            return 0
        samples[count, 0], samples[count, 1] = (moments[row, _TIME] - begins) / lasts, along
        samples[count, 2], samples[count, 3] = least, most
        count += 1
    return fit_ease(samples[:count], 1 + int(np.log10(longest)), ease) if longest > 1 else 0


@stage
def _curve_end(
    true: Floats, allowed: Floats, grains: Floats, start: Floats, slack: float, end: Floats
) -> None:
    """Set `end` near the last of `true`. An eased step is a chord too, and cuts a bend short."""
    last, squared = len(true) - 1, 1e-300
    for n in range(len(start)):
        end[n], squared = 0.0, squared + (true[last, n] - start[n]) ** 2
    for row in range(1, last):
        along = 0.0
        for n in range(len(start)):
            along += (true[row, n] - start[n]) * (true[last, n] - start[n]) / squared
        for n in range(len(start)):
            end[n] += (true[row, n] - start[n] - along * (true[last, n] - start[n])) / last
    for n in range(len(start)):
        room = max(slack * allowed[n] - grains[n] / 2, 0.0)
        end[n] = np.rint((true[last, n] + min(max(end[n], -room), room)) / grains[n]) * grains[n]


@kernel
def _cheapest(
    moments: Floats,
    true: Floats,
    tolerances: Floats,
    grains: Floats,
    curve_cost: float,
    decimal: float,
) -> tuple[NDArray[np.int64], Floats, Floats]:
    """The cheapest way found to each moment: the key before, its own value, and the ease to it."""
    count, width = true.shape
    # Until a cheaper way is found, each moment is a straight step from the one before.
    costs, earlier = np.full(count, np.inf), np.maximum(np.arange(count) - 1, 0)
    keys, eases, samples = true.copy(), np.zeros((count, 4)), np.empty((count, 5))
    for row in range(count):
        eases[row, 2], eases[row, 3] = 1, 1
    trial, ease, sums = np.empty(width), np.empty(4), np.empty((5, width))
    low, high, tt, ty, yy = sums[0], sums[1], sums[2], sums[3], sums[4]
    costs[0], furthest = 0.0, 0
    for n in range(width):
        keys[0, n] = np.rint(true[0, n] / grains[n]) * grains[n]
    for anchor in range(count - 1):
        rival = -1  # the furthest moment that costs about the same, or less
        for row in range(furthest, anchor, -1):
            if costs[row] <= costs[anchor] + _NEARLY:
                rival = row
                break
        if costs[anchor] == np.inf or rival > anchor + _BEAM or rival == count - 1:
            continue
        # The slopes from this key that pass every frame so far, and sums for least squares.
        for n in range(width):
            low[n], high[n], tt[n], ty[n], yy[n] = -np.inf, np.inf, 0.0, 0.0, 0.0
        reached = anchor
        for row in range(anchor + 1, count):
            span, fits, is_open, error = (
                moments[row, _TIME] - moments[anchor, _TIME],
                True,
                True,
                0.0,
            )
            for n in range(width):
                start, allowed, grain = keys[anchor, n], tolerances[row, n], grains[n]
                gone, slack = true[row, n] - start, KEY_SLACK * allowed * (row < count - 1)
                if moments[row, _IS_FRAME]:
                    weight = 1 / (allowed * allowed)
                    tt[n], ty[n] = tt[n] + weight * span * span, ty[n] + weight * span * gone
                    yy[n] += weight * gone * gone
                    low[n] = max(low[n], (gone - allowed) / span)
                    high[n] = min(high[n], (gone + allowed) / span)
                    is_open &= low[n] <= high[n]
                # Chords cut every bend short, so a key goes half-way to where its chord fits best.
                aside = (span * ty[n] / tt[n] - gone) / 2 if tt[n] else 0.0
                value = np.rint((true[row, n] + min(max(aside, -slack), slack)) / grain) * grain
                if slack and value < start + low[n] * span:
                    value = np.ceil((start + low[n] * span) / grain) * grain
                elif slack and value > start + high[n] * span:
                    value = np.floor((start + high[n] * span) / grain) * grain
                if abs(value - true[row, n]) > slack:
                    value = np.rint(true[row, n] / grain) * grain
                slope = (value - start) / span
                # With no frame passed, a key on its own sample is always as near as can be.
                fits &= row == anchor + 1 or low[n] <= slope <= high[n]
                trial[n], error = value, error + yy[n] - slope * (2 * ty[n] - slope * tt[n])
            if fits:
                reached = row
                cost = moments[row, _PRICE] + _ERROR_PRICE * error / (max(width, 1) * max(span, 1))
                if costs[anchor] + cost < costs[row]:
                    costs[row], earlier[row] = costs[anchor] + cost, anchor
                    eases[row, 0], eases[row, 1], eases[row, 2], eases[row, 3] = 0, 0, 1, 1
                    for n in range(width):
                        keys[row, n] = trial[n]
            if not is_open:
                break
        furthest = max(furthest, reached)
        if rival >= 0 or reached == count - 1 or curve_cost == np.inf:
            continue
        begins, row, failures = moments[anchor, _TIME], anchor, 0
        length = max(curve_cost * (moments[reached, _TIME] - begins), _SHORTEST_CURVE)
        while row < count - 1 and failures < _MOST_FAILURES:
            row += 1
            while row < count - 1 and moments[row, _TIME] < begins + length:
                row += 1
            for later in range(row + 1, min(row + 4, count)):  # A mark nearby is cheaper.
                is_near = moments[later, _TIME] < begins + length * _GROWTH
                if is_near and moments[later, _PRICE] < moments[row, _PRICE]:
                    row = later
            length = moments[row, _TIME] - begins
            if length < _SHORTEST_CURVE:
                break
            part = slice(anchor, row + 1)
            slack = KEY_SLACK * (row < count - 1)
            _curve_end(true[part], tolerances[row], grains, keys[anchor], slack, trial)
            decimals = _fit_curve(
                moments[part], true[part], tolerances[part], keys[anchor], trial, samples, ease
            )
            length, failures = length * _GROWTH, 0 if decimals else failures + 1
            cost = moments[row, _PRICE] + curve_cost - 1 + _ERROR_PRICE / 4
            cost += decimal * (decimals - _FEWEST_DECIMALS)
            if decimals and costs[anchor] + cost < costs[row]:
                costs[row], earlier[row], furthest = (
                    costs[anchor] + cost,
                    anchor,
                    max(furthest, row),
                )
                for n in range(4):
                    eases[row, n] = ease[n]
                for n in range(width):
                    keys[row, n] = trial[n]
    return earlier, keys, eases


@stage
def _settle(
    moments: Floats,
    true: Floats,
    tolerances: Floats,
    grains: Floats,
    keys: Floats,
    eases: Floats,
    before: int,
    own: int,
    after: int,
    shares: Floats,
) -> None:
    """Move the key at `own` to where the steps to and from it have the least square error."""
    for first, last in ((before, own), (own, after)):
        x1, y1, x2, y2 = eases[last, 0], eases[last, 1], eases[last, 2], eases[last, 3]
        s, begins = 0.0, moments[first, _TIME]
        for row in range(first + 1, last + 1):
            share = (moments[row, _TIME] - begins) / (moments[last, _TIME] - begins)
            if x1 > 0:
                s = parameter_at(share, x1, x2, s)
                share = 3 * s * (1 - s) * ((1 - s) * y1 + s * y2) + s**3
            shares[row] = share if last == own else 1 - share
    for n in range(len(grains)):
        slack = KEY_SLACK * tolerances[own, n]
        least, most, pull, weight = true[own, n] - slack, true[own, n] + slack, 0.0, 0.0
        for row in range(before + 1, after):
            share = shares[row]
            if moments[row, _IS_FRAME] and share > 1e-9:
                rest = true[row, n] - (1 - share) * keys[before if row < own else after, n]
                least = max(least, (rest - tolerances[row, n]) / share)
                most = min(most, (rest + tolerances[row, n]) / share)
                pull += share * rest / tolerances[row, n] ** 2
                weight += (share / tolerances[row, n]) ** 2
        least, most = np.ceil(least / grains[n]), np.floor(most / grains[n])
        if weight and least <= most:
            keys[own, n] = min(max(np.rint(pull / weight / grains[n]), least), most) * grains[n]


@kernel
def thin(
    frames: NDArray[np.int64],
    values: Floats,
    allowed: Floats,
    steps: Floats,
    value_range: ValueRange,
    jumps: NDArray[np.bool_],
    start: int,
    end: int,
    curve_cost: float,
    spacing: float,
    decimal: float,
) -> tuple[Floats, Floats, NDArray[np.bool_], Floats, Floats]:
    """Keys for (n, d) `values`: their times, their values in multiples of `steps`, which of them
    are cuts, the most tolerances a frame that it moves on either side of each, and their eases.

    The track stays as near each value as is `allowed`. Where `jumps[i]`, nothing leads from row i
    to the next: it carries on as it was going for one more frame, short of `end`, and is then cut.

    A straight key costs 1, a Bézier `curve_cost`, and each further decimal `decimal`. A key may
    also lie on a mark, where its time is short to write. Marks are `spacing` apart from `start`.
    """
    count, width = values.shape
    room = 2 * count + int((end - start) / spacing) + 2
    times, made_keys, cuts = np.empty(room), np.empty((room, width)), np.zeros(room, np.bool_)
    speeds, made_eases, grains = np.zeros(room), np.zeros((room, 4)), np.empty(width)
    made, first = 0, 0
    while first < count:
        last = first + 1
        while last < count and not jumps[last - 1]:
            last += 1
        part = slice(first, last)
        run, own = run_of(frames[part], values[part], allowed[part], value_range, end)
        is_held = last - first > 1
        for row in range(len(run)):
            for n in range(width):
                is_held &= run[row, n] == run[0, n]
        for n in range(width):
            grains[n] = steps[n] / _HELD_FINER if is_held else steps[n]
        moments, true, tolerances = _moments(run, own, frames[first] - start, spacing, decimal)
        earlier, keys, eases = _cheapest(moments, true, tolerances, grains, curve_cost, decimal)
        chosen, shares = np.empty(len(moments), np.int64), np.empty(len(moments))
        begin = len(moments) - 1
        chosen[begin] = begin
        while chosen[begin]:
            chosen[begin - 1], begin = earlier[chosen[begin]], begin - 1
        for _ in range(2):
            for key in range(begin + 1, len(chosen) - 1):
                a, b, c = chosen[key - 1], chosen[key], chosen[key + 1]
                _settle(moments, true, tolerances, grains, keys, eases, a, b, c, shares)
        cuts[made] = True
        for key in range(begin, len(chosen)):
            row = chosen[key]
            times[made], made_eases[made, 2], made_eases[made, 3] = moments[row, _TIME], 1, 1
            for n in range(width):
                made_keys[made, n] = keys[row, n]
            if key > begin:
                for n in range(4):
                    made_eases[made - 1, n] = eases[row, n]
                for frame in range(int(moments[chosen[key - 1], _TIME]), int(np.ceil(times[made]))):
                    for n in range(width):
                        pace = abs(run[frame + 1, n] - run[frame, n]) / own[frame, n]
                        speeds[made] = max(speeds[made], pace)
                speeds[made - 1] = max(speeds[made - 1], speeds[made])
            times[made] += frames[first]
            made += 1
        cuts[made - 1], first = True, last
    return times[:made], made_keys[:made], cuts[:made], speeds[:made], made_eases[:made]
