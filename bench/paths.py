"""Points along a path, against Skia's PathMeasure."""

from collections.abc import Iterator

import numpy as np
import skia

import vivant as v
from bench.harness import Row, race
from vivant.geometry.verbs import CUBIC, MOVE

CURVES, POINTS = 500, 10_000


def rows() -> Iterator[Row]:
    points = np.cumsum(np.random.default_rng(0).normal(0, 25, (1 + 3 * CURVES, 2)), axis=0)
    verbs, shares = np.array([MOVE, *[CUBIC] * CURVES], dtype=np.uint8), np.linspace(0, 1, POINTS)
    outline = skia.Path()
    outline.moveTo(*points[0])
    for controls in points[1:].reshape(-1, 6).tolist():
        outline.cubicTo(*controls)

    def ours(_: int) -> v.Floats:
        return v.Path(verbs, points).point_at(shares)

    def theirs(_: int) -> v.Floats:
        measure = skia.PathMeasure(outline, False)
        found = [measure.getPosTan(each)[0] for each in (shares * measure.getLength()).tolist()]
        return np.array([(each.fX, each.fY) for each in found])

    # Skia measures by chords, and so drifts a little along the path.
    assert np.abs(ours(0) - theirs(0)).max() < 0.002 * v.Path(verbs, points).length
    work = f"{POINTS:,} points along a path of {CURVES} curves, measured afresh"
    yield race(work, ours, {"Skia's `PathMeasure`": theirs}, target=10, rounds=21)
