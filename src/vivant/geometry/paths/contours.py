"""A path's contours one by one, with each hole under the outline that it lies in."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from vivant.geometry.arrays import Floats
from vivant.geometry.paths.cubics import Cubics
from vivant.geometry.paths.inside import Region
from vivant.geometry.paths.measure import Measure
from vivant.geometry.verbs import CLOSE, MOVE

# Contours are compared by this many points, evenly spaced.
SAMPLES = 96


class Contour:
    """One that has a length. Its `area` is positive if it is closed and runs clockwise."""

    def __init__(self, measure: Measure) -> None:
        self.measure, self.is_closed = measure, measure.is_loop
        verbs, controls = measure.cubics
        is_drawn = measure.counts > 0
        self.verbs, self.controls = verbs[is_drawn], controls[is_drawn]
        # The share of the length at which each segment starts, and then 1.
        self.knots = np.concatenate([np.zeros(1), measure.row_shares()[is_drawn]])
        self.samples = measure.points_at((np.arange(SAMPLES) + 0.5) / SAMPLES)
        self.low, self.high = self.samples.min(axis=0), self.samples.max(axis=0)
        self.center: Floats = self.samples.mean(axis=0)
        x, y = (self.samples - self.center).T
        self.area = float((np.roll(x, 1) * y - np.roll(y, 1) * x).sum()) / 2 * self.is_closed
        self.holes: list[Contour] = []

    def reversed(self) -> Contour:
        controls = self.controls[::-1, ::-1]
        start = np.repeat(controls[:1, :1], 4, axis=1)
        verbs = [MOVE, *self.verbs[::-1].tolist(), *[CLOSE] * self.is_closed]
        rows = np.concatenate([start, controls, *[start] * self.is_closed])
        return Contour(Measure(Cubics(np.array(verbs, dtype=np.uint8), rows)))

    def wound(self, sign: float) -> Contour:
        return self.reversed() if self.area * sign < 0 else self


def contours_of(cubics: Cubics) -> list[Contour]:
    verbs, controls = cubics
    edges = [*np.flatnonzero(verbs == MOVE).tolist(), len(verbs)]
    measures = [Measure(Cubics(verbs[a:b], controls[a:b])) for a, b in pairwise(edges)]
    return [Contour(each) for each in measures if each.length]


def nested(contours: list[Contour], even_odd: bool, sign: float) -> list[Contour]:
    """Those that are not holes, wound by `sign`. Each lists its `holes`, wound the other way."""
    boxes = np.array([[*each.low, *-each.high] for each in contours])
    areas = np.array([abs(each.area) for each in contours])
    outlines: dict[int, Contour] = {}
    regions: dict[int, Region] = {}
    for n in np.argsort(-areas, kind="stable").tolist():
        contour, holder = contours[n], -1
        slack = float((contour.high - contour.low).max()) / 4
        around = np.flatnonzero((boxes <= boxes[n] + slack).all(axis=1) & (areas > areas[n]))
        for other in around[np.argsort(areas[around], kind="stable")].tolist():
            if other not in regions:
                regions[other] = Region(contours[other].measure.cubics, False)
            if regions[other].holds(contour.samples).mean() > 0.5:
                holder = other
                break
        is_opposed = even_odd or contour.area * contours[holder].area < 0
        if holder in outlines and is_opposed and contour.area:
            outlines[holder].holes.append(contour.wound(-sign))
        else:
            outlines[n] = contour.wound(sign)
    return [outlines[n] for n in sorted(outlines)]
