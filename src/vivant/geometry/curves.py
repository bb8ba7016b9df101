"""Circular arcs as cubic Béziers."""

import math

import numpy as np

from vivant.geometry.arrays import Floats

# A cubic over 45° strays 4 millionths of the radius, so even a huge circle stays round.
_WIDEST_PIECE = math.pi / 4


def arc_cubics(start: float, sweep: float) -> Floats:
    """Control, control and end of each cubic along the unit circle. Radians, clockwise from +x."""
    pieces = max(1, math.ceil(abs(sweep) / _WIDEST_PIECE - 1e-9))
    angles = start + sweep * np.arange(pieces + 1) / pieces
    cos, sin = np.cos(angles), np.sin(angles)
    on_circle = np.stack([cos, sin], axis=1)
    handle = 4 / 3 * math.tan(sweep / pieces / 4) * np.stack([-sin, cos], axis=1)
    triples = [(on_circle + handle)[:-1], (on_circle - handle)[1:], on_circle[1:]]
    return np.stack(triples, axis=1).reshape(-1, 2)
