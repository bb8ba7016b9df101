"""The box round an outline itself, where `Path.bounds` takes in the controls."""

import numpy as np

from vivant.geometry.arrays import Floats
from vivant.geometry.box import Bounds
from vivant.geometry.extent import NOWHERE, Extent, around
from vivant.geometry.path import Path
from vivant.geometry.verbs import CUBIC, POINTS_OF_VERB, QUAD


def tight_bounds(path: Path) -> Bounds:
    return Bounds(*curves_extent(path, path.points[None])) if len(path.points) else path.bounds


def curves_extent(path: Path, copies: Floats) -> Extent:
    """Round (n, k, 2) copies of a path's points: the ends of segments, and where curves turn."""
    if not copies.size:
        return NOWHERE
    ends = np.cumsum(POINTS_OF_VERB[path.verbs]) - 1
    found = [copies[:, ends]]
    for verb, order in ((QUAD, 2), (CUBIC, 3)):
        last = ends[path.verbs == verb]
        p0, p1 = copies[:, last - order], copies[:, last - order + 1]
        p2, p3 = copies[:, last - 1], copies[:, last]
        if verb == QUAD:
            p1, p2 = (p0 + 2 * p1) / 3, (p3 + 2 * p2) / 3
        # A third of the derivative is a t² + 2 b t + c. Any t in 0..1 is on the curve, so a root
        # that does not exist may be any number.
        a, b, c = p3 - p0 + 3 * (p1 - p2), p0 - 2 * p1 + p2, p1 - p0
        q = -(b + np.copysign(np.sqrt(np.maximum(b * b - a * c, 0.0)), b))
        for above, below in ((q, a), (c, q)):
            t = np.clip(above / np.where(below == 0, 1.0, below), 0.0, 1.0)
            found.append(p0 + t * (3 * c + t * (3 * b + t * a)))
    return around(np.concatenate(found, axis=1).reshape(-1, 2))
