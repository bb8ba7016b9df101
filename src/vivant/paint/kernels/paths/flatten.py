"""Curves to polygons of the same area."""

import math

from vivant.geometry.verbs import CLOSE, CUBIC, LINE, MOVE
from vivant.paint.kernels.arrays import Bytes, Doubles
from vivant.paint.kernels.jit import stage

# Enough for a curve as large as the last level of detail.
MOST_STEPS = 4096

_Extent = tuple[float, float, float, float]  # Left, top, right and bottom.
EVERYWHERE = -math.inf, -math.inf, math.inf, math.inf


@stage
def flatten(
    verbs: Bytes, points: Doubles, tolerance: float, seen: _Extent, corners: Doubles
) -> int:
    """Write a path's corners as rows of (x, y, the row of the next corner), and count them.

    Rows that `corners` has no room for are counted but not written. A curve that lies wholly
    outside `seen` becomes one edge.
    """
    count = first = taken = 0
    start_x = start_y = x = y = 0.0
    for index in range(len(verbs)):
        verb = verbs[index]
        if verb in (MOVE, CLOSE):
            if verb == MOVE:
                start_x, start_y = points[taken, 0], points[taken, 1]
                taken += 1
            _close(corners, first, count)
            first, x, y = count, start_x, start_y
            continue
        if count == first:
            count = _add(corners, count, x, y)
        if verb == LINE:
            taken += 1
        else:
            x1, y1 = points[taken, 0], points[taken, 1]
            x2, y2 = points[taken + 1, 0], points[taken + 1, 1]
            if verb == CUBIC:
                across, down = (x, x1, x2, points[taken + 2, 0]), (y, y1, y2, points[taken + 2, 1])
                taken += 3
            else:
                across, down = as_cubic(x, x1, x2), as_cubic(y, y1, y2)
                taken += 2
            if meets(across, seen[0], seen[2]) and meets(down, seen[1], seen[3]):
                count = _add_curve(corners, count, across, down, tolerance)
        x, y = points[taken - 1, 0], points[taken - 1, 1]
        count = _add(corners, count, x, y)
    _close(corners, first, count)
    return count


Controls = tuple[float, float, float, float]


@stage
def meets(p: Controls, low: float, high: float) -> bool:
    return max(p[0], p[1], p[2], p[3]) >= low and min(p[0], p[1], p[2], p[3]) <= high


@stage
def as_cubic(start: float, control: float, end: float) -> Controls:
    return start, start + (control - start) * 2 / 3, end + (control - end) * 2 / 3, end


@stage
def bend_of(xs: Controls, ys: Controls) -> float:
    """A sixth of a cubic's greatest second derivative."""
    return max(
        math.hypot(xs[0] - 2 * xs[1] + xs[2], ys[0] - 2 * ys[1] + ys[2]),
        math.hypot(xs[1] - 2 * xs[2] + xs[3], ys[1] - 2 * ys[2] + ys[3]),
    )


@stage
def _add_curve(corners: Doubles, count: int, xs: Controls, ys: Controls, tolerance: float) -> int:
    """Add the corners between a cubic's ends."""
    # A chord over 1/n of the curve strays from it by 3/4 bend / n² at most.
    needed = math.sqrt(0.75 * bend_of(xs, ys) / tolerance)
    if needed < 0.5:
        return count
    steps = max(2, math.ceil(needed)) if needed < MOST_STEPS else MOST_STEPS
    # Chords lose area on the inside of a bend. Moving their corners outwards gives it back.
    outwards = 1 / (2 * steps * (steps - 1))
    for step in range(1, steps):
        t = step / steps
        count = _add(corners, count, _along(xs, t, outwards), _along(ys, t, outwards))
    return count


@stage
def _along(p: Controls, t: float, outwards: float) -> float:
    s = 1 - t
    on_curve = s * s * (s * p[0] + 3 * t * p[1]) + t * t * (3 * s * p[2] + t * p[3])
    bend = s * (p[0] - 2 * p[1] + p[2]) + t * (p[1] - 2 * p[2] + p[3])
    return on_curve - outwards * bend


@stage
def _add(corners: Doubles, count: int, x: float, y: float) -> int:
    if count < len(corners):
        corners[count, 0], corners[count, 1], corners[count, 2] = x, y, count + 1
    return count + 1


@stage
def _close(corners: Doubles, first: int, count: int) -> None:
    if first < count <= len(corners):
        corners[count - 1, 2] = first
