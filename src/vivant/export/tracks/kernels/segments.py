"""The few lines and cubics that follow a polyline."""

import numpy as np
from numpy.typing import NDArray

from vivant.export.tracks.kernels.projection import project
from vivant.geometry.arrays import Floats
from vivant.paint.kernels.jit import kernel, stage

# The cosine of a turn that is a corner, which no segment goes round.
_CORNER = 0.6
# A cubic has three points to a line's one, so it must reach about this much further.
_CUBIC_COST = 2.5
_ROUNDS = 8


@stage
def _is_near(points: Floats, first: int, last: int, x: float, y: float, allowed: float) -> bool:
    """To the line between two of the points."""
    dx, dy = points[last, 0] - points[first, 0], points[last, 1] - points[first, 1]
    x, y = x - points[first, 0], y - points[first, 1]
    return bool(project(x, y, dx, dy)[1] <= allowed**2)


@stage
def _fits_line(points: Floats, allowed: Floats, first: int, last: int) -> bool:
    n = first + 1
    while n < last and _is_near(points, first, last, points[n, 0], points[n, 1], allowed[n]):
        n += 1
    return n == last


@stage
def _keeps_to_edges(
    points: Floats, allowed: Floats, first: int, last: int, us: Floats, own: Floats
) -> bool:
    """Whether a cubic that passes each point at its parameter is near between them too."""
    us[last] = 1.0
    for n in range(first, last):
        u = (us[n] + us[n + 1]) / 2
        a, b, c, d = (1 - u) ** 3, 3 * u * (1 - u) ** 2, 3 * u * u * (1 - u), u**3
        x = a * points[first, 0] + b * own[0, 0] + c * own[1, 0] + d * points[last, 0]
        y = a * points[first, 1] + b * own[0, 1] + c * own[1, 1] + d * points[last, 1]
        if not _is_near(points, n, n + 1, x, y, allowed[n]):
            return False
    return True


@stage
def _fits_cubic(
    points: Floats, allowed: Floats, lengths: Floats, first: int, last: int, us: Floats, own: Floats
) -> bool:
    """It sets the handles `own` by least squares, and slides each point's parameter, in turns."""
    if last - first < 4:
        return False
    for n in range(first, last):
        us[n] = (lengths[n] - lengths[first]) / (lengths[last] - lengths[first])
    for _ in range(_ROUNDS):
        for axis in range(2):
            aa = ab = bb = ap = bp = 0.0
            for n in range(first + 1, last):
                u, r = us[n], 1 - us[n]
                a, b = 3 * u * r * r, 3 * u * u * r
                p = points[n, axis] - r**3 * points[first, axis] - u**3 * points[last, axis]
                aa, ab, bb, ap, bp = aa + a * a, ab + a * b, bb + b * b, ap + a * p, bp + b * p
            own[0, axis] = (ap * bb - bp * ab) / (aa * bb - ab * ab)
            own[1, axis] = (bp * aa - ap * ab) / (aa * bb - ab * ab)
        fits = True
        for n in range(first + 1, last):
            u, r, miss, pull, speed = us[n], 1 - us[n], 0.0, 0.0, 1e-300
            for axis in range(2):
                a, b, c, d = points[first, axis], own[0, axis], own[1, axis], points[last, axis]
                off = points[n, axis] - (r**3 * a + 3 * u * r * (r * b + u * c) + u**3 * d)
                slope = 3 * (r * r * (b - a) + 2 * u * r * (c - b) + u * u * (d - c))
                miss, pull, speed = miss + off * off, pull + off * slope, speed + slope * slope
            fits &= miss <= allowed[n] ** 2
            us[n] = min(max(u + pull / speed, 0.0), 1.0)
        if fits:
            return _keeps_to_edges(points, allowed, first, last, us, own)
    return False


@kernel
def fit_segments(points: Floats, allowed: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """For a closely sampled (n, 2) polyline with no point twice in a row, and how far it may stray
    at each: the first point and the handles of each segment, and which of all those are handles.
    """
    count = len(points)
    lengths, us, handles = np.zeros(count), np.empty(count), np.empty((2, 2))
    is_corner = np.ones(count, np.bool_)
    for n in range(1, count):
        dx, dy = points[n, 0] - points[n - 1, 0], points[n, 1] - points[n - 1, 1]
        lengths[n] = lengths[n - 1] + np.hypot(dx, dy)
        if n < count - 1:
            ex, ey = points[n + 1, 0] - points[n, 0], points[n + 1, 1] - points[n, 1]
            is_corner[n] = dx * ex + dy * ey < _CORNER * np.hypot(dx, dy) * np.hypot(ex, ey)
    controls, is_handle = np.empty((count, 2)), np.zeros(count, np.bool_)
    made, first = 0, 0
    while first < count - 1:
        corner = first + 1
        while not is_corner[corner]:
            corner += 1
        line = first + 1
        while line < corner and _fits_line(points, allowed, first, line + 1):
            line += 1
        # By bisection, though a longer one may fit where a shorter one does not.
        cubic, beyond, trial = line, corner + 1, corner
        while trial > cubic:
            if _fits_cubic(points, allowed, lengths, first, trial, us, handles):
                cubic = trial
                for n in range(4):
                    controls[made + 1 + n // 2, n % 2] = handles[n // 2, n % 2]
            else:
                beyond = trial
            trial = (cubic + beyond) // 2
        controls[made, 0], controls[made, 1] = points[first, 0], points[first, 1]
        reach, straight = lengths[cubic] - lengths[first], lengths[line] - lengths[first]
        if reach > _CUBIC_COST * straight:
            is_handle[made + 1] = is_handle[made + 2] = True
            made, first = made + 3, cubic
        else:
            made, first = made + 1, line
    return controls[:made], is_handle[:made]
