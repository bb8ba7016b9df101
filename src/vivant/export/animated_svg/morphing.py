"""A changing outline: tweened while its verbs stay the same, and stepped where they change."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from vivant.export.animated_svg.tracks import Flags, Frames, Keys, Timing
from vivant.export.animated_svg.transforms import SMALL_MOVE
from vivant.export.tracks.kernels.keyframes import corners
from vivant.geometry.arrays import Floats
from vivant.geometry.path import Path
from vivant.geometry.verbs import CLOSE, LINE, POINTS_OF_VERB
from vivant.paint.svg.notation import PathForm
from vivant.paint.vector.rounding import ROUND_STEPS, step_within

# The share of the tolerance that leaving out the corners of a finely sampled line may use.
_CORNER_SHARE = 0.5
_FEW_POINTS = 24
_Verbs = NDArray[np.uint8]


def morph(
    timing: Timing, frames: Frames, paths: Sequence[Path], scale: float
) -> tuple[Keys, Flags]:
    """The keys for a path at each of the frames, and where it jumps."""
    tracks, leaps, start = [], np.ones(len(frames), dtype=np.bool_), 0
    for _, alike in groupby(paths, key=lambda path: path.verbs.tobytes()):
        run = list(alike)
        own = frames[start : start + len(run)]
        if own[0] == timing.count:  # The repeat itself makes this step.
            break
        samples = np.stack([path.points for path in run])
        track, jumps = tween(timing, own, run[0].verbs, samples, scale)
        leaps[start : start + len(jumps)] = jumps
        tracks.append(track)
        start += len(run)
    if len(tracks) == 1:
        return tracks[0], leaps[:-1]
    keys = Keys(
        np.concatenate([track.frames for track in tracks]),
        [text for track in tracks for text in track.texts],
        np.concatenate([track.cuts for track in tracks]),
        np.concatenate([track.speeds for track in tracks]),
    )
    return keys, leaps[:-1]


def tween(
    timing: Timing, frames: Frames, verbs: _Verbs, samples: Floats, scale: float
) -> tuple[Keys, Flags]:
    """The same for (frames, points, 2) outlines that all have these verbs."""
    tolerance = timing.tolerance / scale
    step = step_within(tolerance, ROUND_STEPS)
    verbs, samples = _fewer_corners(verbs, samples, _CORNER_SHARE * tolerance)
    form, values = PathForm(verbs, samples, step / 10), samples.reshape(len(samples), -1)
    jumps = timing.jumps(frames, values, SMALL_MOVE / scale, tolerance)

    def spelling(rows: Floats) -> list[str]:
        return [form.data(row.reshape(-1, 2)) or "M0 0" for row in rows]

    return timing.keys(frames, values, jumps, tolerance, step, spelling), jumps


def _fewer_corners(verbs: _Verbs, samples: Floats, tolerance: float) -> tuple[_Verbs, Floats]:
    if samples.shape[1] <= _FEW_POINTS:
        return verbs, samples
    # A point may go only if a line leads to it and another from it.
    is_inner = (verbs == LINE) & (np.append(verbs[1:], CLOSE) == LINE)
    counts = POINTS_OF_VERB[verbs]
    kept = corners(samples, ~np.repeat(is_inner, counts), tolerance)
    return verbs[~is_inner | kept[np.cumsum(counts) - 1]], samples[:, kept]
