"""Coverage from the winding number at 64 samples in each pixel.

Each edge adds its direction at the first sample to its right, and a running sum along the row
gives the winding numbers. Nothing is sorted and no crossing is looked for, so time is linear in
the length of the edges. The 16 lanes of a vector are the 16 scanlines of one row of pixels.
"""

import math
from typing import NamedTuple

import numpy as np

from vivant.geometry.arrays import read_only
from vivant.paint.kernels.arrays import Bytes, Shorts, aligned_zeros
from vivant.paint.kernels.jit import stage
from vivant.paint.kernels.lanes import (
    Lanes,
    bit_count,
    bits,
    convert,
    counting,
    load,
    lowest_bit,
    repeat,
    store,
    view,
    where,
)

# Scanlines in a row of pixels, and samples on each within one pixel.
_LINES, _SAMPLES = 16, 4
# Pixels that are summed at a time, and that are searched for an edge at a time.
RUN, _SEARCHED = 16, 64
# The spacing of samples, in fixed point, and the bits of it that a lane leaves out.
_UNIT_BITS, _COARSE = 32, 16
_UNIT = 1 << _UNIT_BITS
# Each scanline's samples are shifted by a different part of their spacing, so that an upright
# edge has 64 levels too.
_ORDER = np.arange(_LINES, dtype=np.int32) * 7 % _LINES
_SHIFTS = read_only((2 * (_LINES - _ORDER) - 1) * (_UNIT >> _COARSE) // (2 * _LINES))
# An edge that passes more samples than this on each scanline is quicker a scanline at a time.
_SHALLOW = 1.5


class Steps(NamedTuple):
    """Rows of pixels, end to end, and left all zero.

    Each row has one more pixel than its width, which takes what lies to the right.
    """

    changes: Shorts  # of the winding number, by pixel, sample and scanline
    touched: Bytes  # by pixel


def steps_for(pixels: int) -> Steps:
    changes = aligned_zeros(np.int16, pixels * _SAMPLES * _LINES)
    return Steps(changes, aligned_zeros(np.uint8, pixels + _SEARCHED))


@stage
def add_edge(steps: Steps, ends: tuple[float, float, float, float], width: int, rows: int) -> None:
    """`ends` are finite, in pixels from the top left of the rows."""
    y0, y1 = ends[1] * _LINES - 0.5, ends[3] * _LINES - 0.5
    x0, x1, way = ends[0] * _SAMPLES, ends[2] * _SAMPLES, 1
    if y0 > y1:
        x0, y0, x1, y1, way = x1, y1, x0, y0, -1
    lines, last_column = float(rows * _LINES), float(width * _SAMPLES)
    line, stop = math.ceil(min(max(0.0, y0), lines)), math.ceil(min(max(0.0, y1), lines))
    if line >= stop:
        return
    slope = (x1 - x0) / (y1 - y0)
    start, end = x0 + (line - y0) * slope, x0 + (stop - 1 - y0) * slope
    if (min(start, end) >= 0) & (max(start, end) <= last_column) & (abs(slope) < _SHALLOW):
        x, step = int(start * _UNIT), int(slope * _UNIT)
        while line < stop:
            count = min(_LINES - (line & _LINES - 1), stop - line)
            _add_row(steps, (line >> 4) * (width + 1), line & _LINES - 1, count, x, step, way)
            line, x = line + count, x + count * step
        return
    for nth in range(line, stop):
        place, lane = x0 + (nth - y0) * slope, np.uint64(nth & _LINES - 1)
        x = int(min(place if place > 0 else 0.0, last_column) * (_UNIT >> _COARSE)) + _SHIFTS[lane]
        sample = np.uint64((nth >> 4) * (width + 1) * _SAMPLES + (x >> _UNIT_BITS - _COARSE))
        steps.changes[sample * np.uint64(_LINES) + lane] += way
        steps.touched[sample >> np.uint64(2)] = 1


@stage
def _add_row(steps: Steps, row: int, first: int, count: int, x: int, step: int, way: int) -> None:
    """All of an edge's scanlines in one row at once, a pixel at a time."""
    end, lane = x + (count - 1) * step, convert(counting(_LINES), np.int16) - first
    low, high = min(x, end) >> _UNIT_BITS + 2, max(x, end) + _UNIT - 1 >> _UNIT_BITS + 2
    origin = x - first * step - (low << _UNIT_BITS + 2) >> _COARSE
    places = counting(_LINES) * (step >> _COARSE) + origin + load(_SHIFTS, 0, _LINES)
    columns = convert(places >> _UNIT_BITS - _COARSE, np.int16)
    ways = where(view(lane, np.uint16) < count, repeat(np.int16(way), _LINES), 0)
    for pixel in range(row + low, row + high + 1):
        for sample in range(_SAMPLES):
            at = (pixel * _SAMPLES + sample) * _LINES
            added = where((columns >= sample) & (columns <= sample), ways, 0)
            store(steps.changes, at, load(steps.changes, at, _LINES) + added)
        steps.touched[np.uint64(pixel)], columns = 1, columns - _SAMPLES


# The winding number on each scanline, and how many of them are inside.
Sum = tuple[Lanes, int]


@stage
def start_row() -> Sum:
    return repeat(np.uint16(0), _LINES), 0


@stage
def next_edge(steps: Steps, row: int, x: int, width: int) -> int:
    """The first column from `x` on that has a step, or else the width."""
    while x < width:
        skipped = lowest_bit(bits(load(steps.touched, row * (width + 1) + x, _SEARCHED) > 0))
        x += skipped
        if skipped < _SEARCHED:
            break
    return min(x, width)


@stage
def carried(so_far: Sum) -> Lanes:
    """How many samples are inside in each of RUN pixels that have no step."""
    return repeat(np.uint16(_SAMPLES * so_far[1]), RUN)


@stage
def sum_run(
    steps: Steps, row: int, x: int, width: int, even_odd: bool, so_far: Sum
) -> tuple[Lanes, Sum]:
    """How many samples are inside in each of RUN pixels, whose steps it clears."""
    (changes, touched), (windings, inside) = steps, so_far
    first, counted = row * (width + 1) + x, 1 if even_odd else 0xFFFF
    column, count = convert(counting(RUN), np.int16), min(width - x, RUN)
    covered = carried(so_far)
    pixels = bits(load(touched, first, RUN) > 0) & np.uint64((1 << count) - 1)
    while pixels:
        pixel, samples = lowest_bit(pixels), 0
        pixels &= pixels - np.uint64(1)
        touched[np.uint64(first + pixel)] = 0
        for sample in range(_SAMPLES):
            at = ((first + pixel) * _SAMPLES + sample) * _LINES
            windings = windings + view(load(changes, at, _LINES), np.uint16)
            store(changes, at, repeat(np.int16(0), _LINES))
            inside = bit_count(bits((windings & counted) > 0))
            samples += inside
        covered = where(column > pixel, _SAMPLES * inside, where(column < pixel, covered, samples))
    return where(column < count, covered, 0), (windings, inside)


@stage
def end_row(steps: Steps, row: int, width: int) -> None:
    last = row * (width + 1) + width
    steps.touched[np.uint64(last)] = 0
    store(steps.changes, last * _SAMPLES * _LINES, repeat(np.int16(0), _LINES))
