"""The coverage of any path, from its winding number at 64 samples in each pixel.

Each edge adds its direction at the first sample to its right, and a running sum along the row
gives the winding numbers. Nothing is sorted and no crossing is looked for, so time is linear in
the length of the edges. The 16 lanes of a vector are the 16 scanlines of one row of pixels.
"""

import math

import numpy as np

from vivant.geometry.arrays import read_only
from vivant.geometry.path import Path
from vivant.geometry.transform import Transform
from vivant.paint.kernels.arrays import Bytes, Doubles, Ints, Shorts, Singles
from vivant.paint.kernels.jit import kernel, stage
from vivant.paint.kernels.lanes import (
    bit_count,
    bits,
    ceil,
    clamp,
    convert,
    counting,
    load,
    repeat,
    store,
    take_ticket,
    view,
    where,
)
from vivant.paint.kernels.paths.flatten import flatten
from vivant.paint.kernels.threads import run_together
from vivant.paint.plan.boxes import PixelBox

# Scanlines in a row of pixels, and samples on each within one pixel.
_LINES, _SAMPLES = 16, 4
# Each scanline's samples are shifted by a different part of their spacing, so that an upright
# edge has 64 levels too.
_SHIFTS = read_only(((np.arange(_LINES) * 7 % _LINES + 0.5) / _LINES).astype(np.float32))
# Rows that a thread takes at a time.
_BAND = 8
# Edges that are passed over together when none of them reaches a band.
_CHUNK = 64
# An edge that passes more samples than this in a row is quicker a scanline at a time.
_MOST_COLUMNS = 6
# Pixels that a chord may stray from its curve.
_TOLERANCE = 0.05
# Beyond any canvas, and small enough that no product overflows.
_FAR = 1e100
# Corners and pixels that take about as long as waking a thread.
_EFFORT_OF_THREAD = 1 << 16


def path_coverage(path: Path, transform: Transform, box: PixelBox) -> Bytes:
    """How much of each pixel in a box a filled path covers, out of 255."""
    width, height = box[2] - box[0], box[3] - box[1]
    with np.errstate(all="ignore"):
        points = np.nan_to_num(transform.apply(path.points) - box[:2]).clip(-_FAR, _FAR)
    seen = 0.0, 0.0, float(width), float(height)
    corners = np.empty((len(points), 3))
    while (count := _flatten(path.verbs, points, seen, corners)) > len(corners):
        corners = np.empty((count, 3))
    corners = corners[:count]
    coverage, tickets = np.zeros((height, width), np.uint8), np.zeros(1, np.int32)
    shared = corners, _spans_of_chunks(corners), path.even_odd, _SHIFTS, coverage, tickets
    run_together(lambda: _cover(*shared), 1 + (count + coverage.size // 16) // _EFFORT_OF_THREAD)
    return coverage


@kernel
def _flatten(
    verbs: Bytes, points: Doubles, seen: tuple[float, float, float, float], corners: Doubles
) -> int:
    return flatten(verbs, points, _TOLERANCE, seen, corners)


@kernel
def _spans_of_chunks(corners: Doubles) -> Doubles:
    """The least and greatest y of each chunk of edges."""
    spans = np.empty(((len(corners) + _CHUNK - 1) // _CHUNK, 2))
    for chunk in range(len(spans)):
        low, high = math.inf, -math.inf
        for edge in range(chunk * _CHUNK, min((chunk + 1) * _CHUNK, len(corners))):
            y0, y1 = corners[edge, 1], corners[int(corners[edge, 2]), 1]
            low, high = min(low, y0, y1), max(high, y0, y1)
        spans[chunk, 0], spans[chunk, 1] = low, high
    return spans


@kernel
def _cover(
    corners: Doubles,
    spans: Doubles,
    even_odd: bool,
    shifts: Singles,
    coverage: Bytes,
    tickets: Ints,
) -> None:
    height, width = coverage.shape
    # The last pixel of each row takes what lies to the right of the box, and is never read.
    steps = np.zeros((_BAND, (width + 1) * _SAMPLES, _LINES), np.int16)
    touched = np.zeros((_BAND, width + 1), np.uint8)
    while True:
        top = _BAND * take_ticket(tickets, 0)
        if top >= height:
            return
        rows = min(_BAND, height - top)
        for chunk in range(len(spans)):
            if spans[chunk, 0] < top + rows and spans[chunk, 1] > top:
                for edge in range(chunk * _CHUNK, min((chunk + 1) * _CHUNK, len(corners))):
                    _add_edge(steps, touched, shifts, corners, edge, top, rows)
        for row in range(rows):
            _sum_row(steps, touched, row, even_odd, coverage, top + row)


@stage
def _add_edge(
    steps: Shorts, touched: Bytes, shifts: Singles, corners: Doubles, edge: int, top: int, rows: int
) -> None:
    other = int(corners[edge, 2])
    y0, y1 = (corners[edge, 1] - top) * _LINES - 0.5, (corners[other, 1] - top) * _LINES - 0.5
    if (max(y0, y1) <= 0) | (min(y0, y1) >= rows * _LINES):
        return
    x0, x1, way = corners[edge, 0] * _SAMPLES, corners[other, 0] * _SAMPLES, 1
    if y0 > y1:
        x0, y0, x1, y1, way = x1, y1, x0, y0, -1
    line, stop = math.ceil(max(y0, 0.0)), math.ceil(min(y1, float(rows * _LINES)))
    slope, last_column = (x1 - x0) / (y1 - y0), float(steps.shape[1] - _SAMPLES)
    while line < stop:
        row, first = line >> 4, line & _LINES - 1
        count = min(_LINES - first, stop - line)
        start = x0 + (line - y0) * slope
        end = start + (count - 1) * slope
        if abs(end - start) < _MOST_COLUMNS:
            low = int(min(max(0.0, min(start, end)), last_column))
            high = int(min(max(0.0, max(start, end) + 1), last_column))
            lane = counting(_LINES) - first
            xs = convert(lane, np.float32) * slope + (start - low) - load(shifts, 0, _LINES)
            columns = convert(convert(clamp(ceil(xs), 0, high - low), np.int32), np.int16)
            ways = where(view(lane, np.uint32) < count, repeat(np.int16(way), _LINES), 0)
            for column in range(high - low + 1):
                at = (row * steps.shape[1] + low + column) * _LINES
                added = where((columns >= column) & (columns <= column), ways, 0)
                store(steps, at, load(steps, at, _LINES) + added)
                touched[np.uint64(row), np.uint64(low + column >> 2)] = 1
        else:
            for nth in range(count):
                x = min(max(0.0, start + nth * slope - shifts[first + nth]), last_column)
                sample = np.uint64(math.ceil(x))
                steps[np.uint64(row), sample, np.uint64(first + nth)] += way
                touched[np.uint64(row), sample >> np.uint64(2)] = 1
        line += count


@stage
def _sum_row(
    steps: Shorts, touched: Bytes, row: int, even_odd: bool, coverage: Bytes, y: int
) -> None:
    """Write a row of coverage, and clear its steps."""
    windings = nothing = repeat(np.uint16(0), _LINES)
    counted, inside = 1 if even_odd else 0xFFFF, 0
    for x in range(np.uint64(coverage.shape[1])):
        samples = _SAMPLES * inside
        if touched[np.uint64(row), x]:
            touched[np.uint64(row), x] = samples = 0
            for sample in range(_SAMPLES):
                at = (row * steps.shape[1] + np.int64(x) * _SAMPLES + sample) * _LINES
                windings = windings + view(load(steps, at, _LINES), np.uint16)
                store(steps, at, view(nothing, np.int16))
                inside = bit_count(bits((windings & counted) > 0))
                samples += inside
        coverage[np.uint64(y), x] = (samples * 255 + 32) >> 6
