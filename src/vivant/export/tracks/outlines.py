"""A changing outline: tweened while its verbs stay the same, and stepped where they change."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from vivant.export.tracks.channels import Channel, Flags, Span
from vivant.export.tracks.kernels.corners import corners
from vivant.geometry.arrays import Floats
from vivant.geometry.path import Path
from vivant.geometry.paths.cubics import Verbs
from vivant.geometry.verbs import CLOSE, LINE, MOVE, POINTS_OF_VERB

# The share of the tolerance that leaving out the corners of a finely sampled line may use.
_CORNER_SHARE = 0.5
# An outline of no more points than this is left as it is.
FEW_POINTS = 24


class Morph(NamedTuple):
    """Outlines that have the same verbs. Each row of `points` is x, y, x, y and so on."""

    verbs: Verbs
    points: Channel


def morphs(span: Span, paths: Sequence[Path], scale: float) -> tuple[list[Morph], Flags]:
    """For a path at each of the frames: its morphs, one after another, and where it jumps."""
    made, leaps, start = [], np.ones(len(paths), dtype=np.bool_), 0
    for _, alike in groupby(paths, key=lambda path: path.verbs.tobytes()):
        run = list(alike)
        own = span.part(slice(start, start + len(run)))
        if own.frames[0] == span.count:  # The repeat itself makes this step.
            break
        made.append(morph(own, run[0].verbs, np.stack([path.points for path in run]), scale))
        leaps[start : start + len(run) - 1] = made[-1].points.jumps
        start += len(run)
    return made, leaps[:-1]


def morph(span: Span, verbs: Verbs, samples: Floats, scale: float) -> Morph:
    """For (frames, points, 2) outlines that all have these verbs."""
    verbs, samples = fewer_corners(verbs, samples, span.tolerance / scale)
    values = samples.reshape(len(samples), -1)
    return Morph(verbs, span.place(values, span.leaps(values, scale), scale))


def morph_of_line(span: Span, points: Floats, scale: float) -> Morph:
    """For a polyline's (frames, points, 2)."""
    verbs = np.array([MOVE] + [LINE] * (points.shape[1] - 1), dtype=np.uint8)
    return morph(span, verbs, points, scale)


def fewer_corners(verbs: Verbs, samples: Floats, tolerance: float) -> tuple[Verbs, Floats]:
    """(outlines, points, 2) without those that hardly bend. `tolerance` is in their units."""
    if samples.shape[1] <= FEW_POINTS:
        return verbs, samples
    # A point may go only if a line leads to it and another from it.
    is_inner = (verbs == LINE) & (np.append(verbs[1:], CLOSE) == LINE)
    counts = POINTS_OF_VERB[verbs]
    kept = corners(samples, ~np.repeat(is_inner, counts), _CORNER_SHARE * tolerance)
    return verbs[~is_inner | kept[np.cumsum(counts) - 1]], samples[:, kept]
