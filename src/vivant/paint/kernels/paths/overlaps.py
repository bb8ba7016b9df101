"""The true boundary of a polygon that may cross itself, with its inside always on one hand.

Summing signed areas is exact only for such a boundary. Every decision is made on a copy whose
corners are nudged at random, so that no two edges ever touch or lie along each other. The edges
that come out join the corners as they were given.
"""

import math
from typing import NamedTuple

import numpy as np

from vivant.paint.kernels.arrays import Doubles, Ints
from vivant.paint.kernels.jit import stage
from vivant.paint.kernels.lanes import lowest_bit
from vivant.paint.kernels.paths.layout import PACK

# Far above rounding error and far below anything visible, in a box that spans -1..1.
_NUDGE = 1e-8
# Edges in each leaf of the tree of boxes.
_RUN = 8
# The search gives up after this many leaves, and so many more for each edge. Crossings can grow
# as the square of the edges, and this keeps the time linear.
_FREE_LEAVES, _LEAVES_OF_EDGE = 1 << 19, 16
TANGLED = -1


class Polygon(NamedTuple):
    """Room to work on one polygon. Edge i runs from corner i to the next corner."""

    corners: Doubles  # Rows of x, y and the row of the next corner.
    nudged: Doubles  # Rows of x0, y0, x1, y1.
    boxes: Doubles  # A binary tree over runs of edges. Box n holds boxes 2n and 2n + 1.
    places: Doubles  # How far along the present edge each crossing is,
    others: Ints  # and the edge that crosses there.


@stage
def trace_boundary(polygon: Polygon, count: int, even_odd: bool, packs: Doubles, used: int) -> int:
    """Add the boundary's edges to `packs` from edge number `used`, and give the next number.

    Edges that `packs` has no room for are counted but not written. Give TANGLED for a polygon
    that would take too long.
    """
    _nudge(polygon, count)
    leaves = _build_tree(polygon, count)
    corners, winding, budget = polygon.corners, 0, _FREE_LEAVES + _LEAVES_OF_EDGE * count
    for edge in range(count):
        if edge == 0 or corners[edge - 1, 2] != edge:
            winding, searched = _winding_beside(polygon, count, leaves, edge)
            budget -= searched
        crossings, searched = _find_crossings(polygon, count, leaves, edge)
        budget -= searched + crossings
        if budget < 0:
            return TANGLED
        x, y = corners[edge, 0], corners[edge, 1]
        for index in range(crossings + 1):
            # `winding` holds on one side of this part of the edge, and one more on the other.
            turn = _is_inside(winding + 1, even_odd) - _is_inside(winding, even_odd)
            if index < crossings:
                other = int(polygon.others[index])
                to_x, to_y = _meeting(polygon, min(edge, other), max(edge, other))
                ends = polygon.nudged
                winding += 1 if _side(ends, other, ends[edge, 2], ends[edge, 3]) > 0 else -1
            else:
                following = int(corners[edge, 2])
                to_x, to_y = corners[following, 0], corners[following, 1]
            if turn != 0 and (x != to_x or y != to_y):
                _write(packs, used, (x, y, to_x, to_y) if turn > 0 else (to_x, to_y, x, y))
                used += 1
            x, y = to_x, to_y
    return used


@stage
def _is_inside(winding: int, even_odd: bool) -> int:
    return winding & 1 if even_odd else int(winding != 0)


@stage
def _write(packs: Doubles, number: int, ends: tuple[float, float, float, float]) -> None:
    if number // PACK < len(packs):
        for row in range(4):
            packs[number // PACK, row, number % PACK] = ends[row]


@stage
def _nudge(polygon: Polygon, count: int) -> None:
    corners, nudged = polygon.corners, polygon.nudged
    for edge in range(count):
        following = int(corners[edge, 2])
        for axis in range(2):
            nudged[edge, axis] = corners[edge, axis] + _NUDGE * _random(2 * edge + axis)
            end = corners[following, axis] + _NUDGE * _random(2 * following + axis)
            nudged[edge, axis + 2] = end


@stage
def _build_tree(polygon: Polygon, count: int) -> int:
    """Give the number of leaves, which is also the number of the first."""
    ends, boxes, leaves = polygon.nudged, polygon.boxes, 1
    while leaves * _RUN < count:
        leaves *= 2
    for box in range(2 * leaves - 1, 0, -1):
        for axis in range(2):
            low, high = math.inf, -math.inf
            if box < leaves:
                low = min(boxes[2 * box, axis], boxes[2 * box + 1, axis])
                high = max(boxes[2 * box, axis + 2], boxes[2 * box + 1, axis + 2])
            else:
                for edge in range((box - leaves) * _RUN, min((box - leaves + 1) * _RUN, count)):
                    low = min(low, ends[edge, axis], ends[edge, axis + 2])
                    high = max(high, ends[edge, axis], ends[edge, axis + 2])
            boxes[box, axis], boxes[box, axis + 2] = low, high
    return leaves


@stage
def _next_leaf(
    boxes: Doubles, leaves: int, after: int, region: tuple[float, float, float, float]
) -> int:
    """The first leaf past `after` that meets the region. 0 is both before all and past all."""
    box, is_passed = max(after, 1), after > 0
    while True:
        if is_passed:  # Go up while it is a second child, then on to the next.
            box = box + 1 >> lowest_bit(np.uint64(box + 1))
            if box == 1:
                return 0
        is_passed = (boxes[box, 0] > region[2]) | (boxes[box, 2] < region[0])
        is_passed |= (boxes[box, 1] > region[3]) | (boxes[box, 3] < region[1])
        if not is_passed:
            if box >= leaves:
                return box
            box *= 2


@stage
def _random(seed: int) -> float:
    """A number in 0..1 that depends on the seed alone."""
    mixed = np.uint64(seed + 1)
    for _ in range(3):
        mixed = (mixed ^ (mixed >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15)
    return float(mixed) * 2.0**-64


@stage
def _side(ends: Doubles, edge: int, x: float, y: float) -> float:
    """Positive where the point is on the edge's right hand, as seen on screen."""
    x0, y0 = ends[edge, 0], ends[edge, 1]
    side: float = (ends[edge, 2] - x0) * (y - y0) - (ends[edge, 3] - y0) * (x - x0)
    return side


@stage
def _winding_beside(polygon: Polygon, count: int, leaves: int, edge: int) -> tuple[int, int]:
    """The winding number to the left of a contour's first edge, and the leaves searched."""
    ends, boxes = polygon.nudged, polygon.boxes
    x, y = ends[edge, 0], ends[edge, 1]
    winding, before, searched = 0, edge, 0
    # Count what crosses a ray going up from the corner, leaving out the two edges that meet there.
    while polygon.corners[before, 2] != edge:
        before += 1
    ray = x, -math.inf, x, y
    leaf = _next_leaf(boxes, leaves, 0, ray)
    while leaf:
        searched += 1
        for other in range((leaf - leaves) * _RUN, min((leaf - leaves + 1) * _RUN, count)):
            spans = (ends[other, 0] <= x) != (ends[other, 2] <= x)
            if spans and other != edge and other != before:
                way = 1 if ends[other, 2] > x else -1
                winding += way if _side(ends, other, x, y) * way > 0 else 0
        leaf = _next_leaf(boxes, leaves, leaf, ray)
    # Then step a little way along the edge, which may bring the one before it over the ray.
    way = 1 if ends[edge, 2] > x else -1
    from_x, from_y = ends[before, 0], ends[before, 1]
    if (from_x - x) * way > 0 and _side(ends, edge, from_x, from_y) * way < 0:
        winding -= way
    return winding if way > 0 else winding - 1, searched


@stage
def _find_crossings(polygon: Polygon, count: int, leaves: int, edge: int) -> tuple[int, int]:
    """List the edges that cross this one, in order along it. Count them and the leaves searched."""
    ends, boxes, found, searched = polygon.nudged, polygon.boxes, 0, 0
    x0, y0, x1, y1 = ends[edge, 0], ends[edge, 1], ends[edge, 2], ends[edge, 3]
    region = min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
    leaf = _next_leaf(boxes, leaves, 0, region)
    while leaf:
        searched += 1
        for other in range((leaf - leaves) * _RUN, min((leaf - leaves + 1) * _RUN, count)):
            before, after = _side(ends, other, x0, y0), _side(ends, other, x1, y1)
            first = _side(ends, edge, ends[other, 0], ends[other, 1])
            second = _side(ends, edge, ends[other, 2], ends[other, 3])
            if (before * after < 0) & (first * second < 0):
                follows = polygon.corners[edge, 2] == other or polygon.corners[other, 2] == edge
                if other != edge and not follows:
                    polygon.places[found], polygon.others[found] = before / (before - after), other
                    found += 1
        leaf = _next_leaf(boxes, leaves, leaf, region)
    _sort(polygon.places, polygon.others, found)
    return found, searched


@stage
def _sort(places: Doubles, others: Ints, count: int) -> None:
    """Shell's sort: in place, and quick on the few crossings that most edges have."""
    gap = count
    while gap > 1:
        gap = gap // 3 + 1 if gap > 2 else 1
        for index in range(gap, count):
            place, other, hole = places[index], others[index], index
            while hole >= gap and places[hole - gap] > place:
                places[hole], others[hole] = places[hole - gap], others[hole - gap]
                hole -= gap
            places[hole], others[hole] = place, other


@stage
def _meeting(polygon: Polygon, edge: int, other: int) -> tuple[float, float]:
    """Where two edges cross, as a point on the first."""
    ends, corners = polygon.nudged, polygon.corners
    before = _side(ends, other, ends[edge, 0], ends[edge, 1])
    t = before / (before - _side(ends, other, ends[edge, 2], ends[edge, 3]))
    x, y, following = corners[edge, 0], corners[edge, 1], int(corners[edge, 2])
    return x + t * (corners[following, 0] - x), y + t * (corners[following, 1] - y)
