"""How the control points of a closed curve should move, for it to lie on a polygon."""

import numpy as np
from numpy.typing import NDArray

from vivant.export.tracks.kernels.projection import project
from vivant.geometry.arrays import Floats
from vivant.paint.kernels.jit import kernel, stage

# In tolerances, squared: an edge that runs the other way counts as this much further off. It is
# the far side of something thin.
_OTHER_WAY = 16.0
# The search passes over this many edges at once, if their box is too far off.
_BLOCK = 12
# What is out by a whole tolerance pulls this much harder, since the worst miss is what counts.
_WORST_PULL = 3.0
# It holds back controls that the polygon hardly determines.
_DAMPING = 0.02


@kernel
def _nearest(points: Floats, ring: Floats) -> tuple[NDArray[np.int64], Floats]:
    """For each corner of one polygon: the nearest edge of another, and how far along that it is."""
    count, size = len(points), len(ring)
    boxes = np.empty(((size + _BLOCK - 1) // _BLOCK, 4))
    for block in range(len(boxes)):
        for axis in range(2):
            low, high = np.inf, -np.inf
            for n in range(block * _BLOCK, min((block + 1) * _BLOCK, size) + 1):
                low, high = min(low, ring[n % size, axis]), max(high, ring[n % size, axis])
            boxes[block, axis], boxes[block, axis + 2] = low, high
    edges, shares, start = np.zeros(count, np.int64), np.zeros(count), 0
    for n in range(count):
        x, y, least = points[n, 0], points[n, 1], np.inf
        ax, ay = x - points[n - 1, 0], y - points[n - 1, 1]
        bx, by = points[(n + 1) % count, 0] - x, points[(n + 1) % count, 1] - y
        for turn in range(start - len(boxes), start):
            block = turn + len(boxes) * (turn < 0)
            across = max(boxes[block, 0] - x, x - boxes[block, 2], 0.0)
            down = max(boxes[block, 1] - y, y - boxes[block, 3], 0.0)
            if across * across + down * down >= least:
                continue
            for edge in range(block * _BLOCK, min((block + 1) * _BLOCK, size)):
                after = edge + 1 if edge + 1 < size else 0
                px, py = x - ring[edge, 0], y - ring[edge, 1]
                dx, dy = ring[after, 0] - ring[edge, 0], ring[after, 1] - ring[edge, 1]
                along, miss = project(px, py, dx, dy)
                miss += _OTHER_WAY * (ax * dx + ay * dy < 0 and bx * dx + by * dy < 0)
                if miss < least:
                    least, edges[n], shares[n] = miss, edge, along
        start = edges[n] // _BLOCK
    return edges, shares


@stage
def _pull(
    own: NDArray[np.int64], mix: Floats, x: float, y: float, allowed: float, sums: Floats
) -> float:
    """Add the equation that moves a `mix` of the controls `own` by (x, y), and leaves it free to
    slide across that. Returns how many times `allowed` it is out.
    """
    miss = np.hypot(x, y)
    if miss > 1e-9:
        weight = (1 + _WORST_PULL * min(miss / allowed, 1.0) ** 2) / (allowed * miss) ** 2
        for a in range(4):
            px, py, row = weight * mix[a] * x, weight * mix[a] * y, 2 * own[a]
            sums[row, -1] += px * miss * miss
            sums[row + 1, -1] += py * miss * miss
            for b in range(4):
                qx, qy, column = mix[b] * x, mix[b] * y, 2 * own[b]
                sums[row, column] += px * qx
                sums[row, column + 1] += px * qy
                sums[row + 1, column] += py * qx
                sums[row + 1, column + 1] += py * qy
    share: float = miss / allowed
    return share


@kernel
def add_equations(
    controls: Floats,
    indices: NDArray[np.int64],
    weights: Floats,
    polygon: Floats,
    allowed: Floats,
    blend: Floats,
    equations: Floats,
) -> float:
    """Add the normal equations of a Gauss-Newton step to an augmented matrix. Each coordinate of
    the (n, 2) `controls` has an unknown for each of `blend`, and moves by that blend of them.
    Returns the worst miss, as a share of what is `allowed` at the polygon's corners.

    Each sample of the curve is four controls' `indices`, and their `weights` at it and at the next.
    Both curve and polygon are drawn to the other, so that neither has a part that the other lacks.
    """
    count, size = len(indices), len(polygon)
    curve, mix = np.zeros((count, 2)), np.empty(4)
    for n in range(count):
        for k in range(4):
            for axis in range(2):
                curve[n, axis] += weights[n, 0, k] * controls[indices[n, k], axis]
    sums, worst = np.zeros((controls.size, controls.size + 1)), 0.0
    edges, shares = _nearest(curve, polygon)
    for n in range(count):
        a, b, u = edges[n], (edges[n] + 1) % size, shares[n]
        x = (1 - u) * polygon[a, 0] + u * polygon[b, 0] - curve[n, 0]
        y = (1 - u) * polygon[a, 1] + u * polygon[b, 1] - curve[n, 1]
        room = allowed[a] if u == 0 else allowed[b] if u == 1 else min(allowed[a], allowed[b])
        worst = max(worst, _pull(indices[n], weights[n, 0], x, y, room, sums))
    edges, shares = _nearest(polygon, curve)
    for n in range(size):
        a, b, u = edges[n], (edges[n] + 1) % count, shares[n]
        x = polygon[n, 0] - (1 - u) * curve[a, 0] - u * curve[b, 0]
        y = polygon[n, 1] - (1 - u) * curve[a, 1] - u * curve[b, 1]
        for k in range(4):
            mix[k] = (1 - u) * weights[a, 0, k] + u * weights[a, 1, k]
        worst = max(worst, _pull(indices[a], mix, x, y, allowed[n], sums))
    ends = len(blend)
    for row in range(controls.size):
        for a in range(ends):
            equations[ends * row + a, -1] += blend[a] * sums[row, -1]
        for column in range(controls.size):
            for a in range(ends * (sums[row, column] != 0)):
                for b in range(ends):
                    share = blend[a] * blend[b]
                    equations[ends * row + a, ends * column + b] += share * sums[row, column]
    return worst


@kernel
def solve(equations: Floats) -> Floats:
    """By elimination, which uses up the matrix. Only neighbours share an equation, so it is quick
    where LAPACK would not be, and no count of threads changes the result.
    """
    size = len(equations)
    for pivot in range(size):
        equations[pivot, pivot] += _DAMPING
        for row in range(pivot + 1, size):
            if equations[pivot, row] != 0:
                factor = equations[pivot, row] / equations[pivot, pivot]
                for column in range(row, size + 1):
                    equations[row, column] -= factor * equations[pivot, column]
    found = np.empty(size)
    for row in range(size - 1, -1, -1):
        rest = equations[row, size]
        for column in range(row + 1, size):
            rest -= equations[row, column] * found[column]
        found[row] = rest / equations[row, row]
    return found
