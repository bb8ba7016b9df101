"""The coverage of any path, in time that is linear in the length of its edges."""

import math

import numpy as np

from vivant.geometry.path import Path
from vivant.geometry.transform import Transform
from vivant.paint.kernels.arrays import Bytes, Doubles, Ints
from vivant.paint.kernels.jit import kernel
from vivant.paint.kernels.lanes import convert, counting, store, store_some, take_ticket
from vivant.paint.kernels.paths import windings
from vivant.paint.kernels.paths.flatten import flatten
from vivant.paint.kernels.paths.windings import RUN, Steps, steps_for
from vivant.paint.kernels.threads import run_together
from vivant.paint.plan.boxes import PixelBox

# Rows that a thread takes at a time.
_BAND = 8
# Edges that are passed over together when none of them reaches a band.
_CHUNK = 64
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
    shared = corners, _spans_of_chunks(corners), path.even_odd, coverage, tickets
    threads = 1 + (count + coverage.size // 16) // _EFFORT_OF_THREAD
    run_together(lambda: _cover(*shared, steps_for(_BAND * (width + 1))), threads)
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
    corners: Doubles, spans: Doubles, even_odd: bool, coverage: Bytes, tickets: Ints, steps: Steps
) -> None:
    height, width = coverage.shape
    while True:
        top = _BAND * take_ticket(tickets, 0)
        if top >= height:
            return
        rows = min(_BAND, height - top)
        for chunk in range(len(spans)):
            if spans[chunk, 0] < top + rows and spans[chunk, 1] > top:
                for edge in range(chunk * _CHUNK, min((chunk + 1) * _CHUNK, len(corners))):
                    other = int(corners[edge, 2])
                    y0, y1 = corners[edge, 1] - top, corners[other, 1] - top
                    if (max(y0, y1) > 0) & (min(y0, y1) < rows):
                        ends = corners[edge, 0], y0, corners[other, 0], y1
                        windings.add_edge(steps, ends, width, rows)
        for row in range(rows):
            x, so_far = 0, windings.start_row()
            while True:
                x = x if so_far[1] else windings.next_edge(steps, row, x, width)
                if x >= width:
                    break
                samples, so_far = windings.sum_run(steps, row, x, width, even_odd, so_far)
                levels, at = convert((samples * 255 + 32) >> 6, np.uint8), (top + row) * width + x
                if x + RUN <= width:
                    store(coverage, at, levels)
                else:
                    store_some(coverage, at, levels, counting(RUN) < width - x)
                x += RUN
            windings.end_row(steps, row, width)
