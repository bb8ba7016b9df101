"""Circular arcs as cubic Béziers."""

import math

import numpy as np

from vivant.geometry.arrays import Floats

# A cubic over 45° strays 4 millionths of the radius, so even a huge circle stays round.
_WIDEST_PIECE = math.pi / 4


def arc_cubics(start: float, sweep: float) -> Floats:
    """Control, control and end of each cubic along the unit circle. Radians, clockwise from +x."""
    pieces = max(1, math.ceil(abs(sweep) / _WIDEST_PIECE - 1e-9))
    handle, points = 4 / 3 * math.tan(sweep / pieces / 4), list[float]()
    for piece in range(pieces + 1):
        angle = start + sweep * piece / pieces
        x, y = math.cos(angle), math.sin(angle)
        points += x + handle * y, y - handle * x, x, y, x - handle * y, y + handle * x
    return np.array(points[4:-2]).reshape(-1, 2)
