"""Outlines as Lottie's Béziers: one for each contour, as vertices with handles."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from vivant.export.lottie.properties import CURVE_COST, Json, keyframes, still, tidy
from vivant.export.tracks.channels import Keys, Span
from vivant.export.tracks.outlines import Morph, fewer_corners
from vivant.geometry.arrays import Floats
from vivant.geometry.path import Path
from vivant.geometry.paths.cubics import Verbs
from vivant.geometry.verbs import CLOSE, MOVE, POINTS_OF_VERB
from vivant.paint.vector.rounding import ROUND_STEPS, rounded, step_within

# Points and handles are rounded to this share of the tolerance.
_GRAIN_SHARE = 0.4
# For each verb: how far a cubic's handle reaches towards the verb's own control point.
_HANDLE = (0.0, 0.0, 2 / 3, 1.0)


@dataclass
class _Contour:
    """For each vertex: its point, and the point and the reach of the handles before and after."""

    vertices: list[int]
    before: list[tuple[int, float]]
    after: list[tuple[int, float]] = field(default_factory=list)
    is_closed: bool = False


def still_path(path: Path, tolerance: float) -> list[Json]:
    """`tolerance` is in the path's units."""
    contours = _beziers(*fewer_corners(path.verbs, np.array([path.points]), tolerance), tolerance)
    return [{"ty": "sh", "ks": still(bezier)} for (bezier,) in contours]


def morphing_path(morph: Morph) -> list[Json]:
    channel = morph.points
    if (held := channel.held()) is not None:
        return still_path(Path(morph.verbs, held.reshape(-1, 2)), channel.tolerance)
    return keyed_path(morph.verbs, channel.keys(CURVE_COST), channel.span, channel.tolerance)


def keyed_path(verbs: Verbs, keys: Keys, span: Span, tolerance: float) -> list[Json]:
    contours = _beziers(verbs, keys.values.reshape(len(keys.values), -1, 2), tolerance)
    return [{"ty": "sh", "ks": keyframes(keys, [[it] for it in each], span)} for each in contours]


def _beziers(verbs: Verbs, samples: Floats, tolerance: float) -> Iterator[list[Json]]:
    """Each contour, as it is in each of (keys, points, 2) outlines."""
    grain = step_within(_GRAIN_SHARE * tolerance, ROUND_STEPS)
    for contour in _contours(verbs):
        vertices, before, after = contour.vertices, contour.before, contour.after
        if len(vertices) < 2:
            continue
        after.append((vertices[-1], 0.0))
        is_met = np.abs(samples[:, vertices[-1]] - samples[:, vertices[0]]).max() < grain / 2
        if contour.is_closed and is_met and len(vertices) > 2:
            vertices, before, after = vertices[:-1], before[-1:] + before[1:-1], after[:-1]
        points = samples[:, vertices]
        handles = [
            (samples[:, list(controls)] - points) * np.array(reaches)[:, None]
            for controls, reaches in (zip(*each, strict=True) for each in (before, after))
        ]
        columns = (tidy(rounded(each, grain)) for each in (points, *handles))
        yield [
            {"c": contour.is_closed, "v": v, "i": i, "o": o}
            for v, i, o in zip(*columns, strict=True)
        ]


def _contours(verbs: Verbs) -> list[_Contour]:
    contours: list[_Contour] = []
    ends = np.cumsum(POINTS_OF_VERB[verbs]).tolist()
    for verb, start, end in zip(verbs.tolist(), [0, *ends], ends, strict=False):
        if verb == MOVE:
            contours.append(_Contour([start], [(start, 0.0)]))
        elif verb == CLOSE:
            contours[-1].is_closed = True
        else:
            if contours[-1].is_closed:  # With no move, it starts where the last one did.
                contours.append(_Contour(contours[-1].vertices[:1], contours[-1].before[:1]))
            contours[-1].after.append((start, _HANDLE[verb]))
            contours[-1].before.append((max(end - 2, start), _HANDLE[verb]))
            contours[-1].vertices.append(end - 1)
    return contours
