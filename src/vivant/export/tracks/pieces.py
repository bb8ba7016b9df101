"""The contours of a changing outline as things of their own, which need keys at different times."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vivant.export.tracks.channels import Flags, Presence, Span
from vivant.geometry.arrays import Floats
from vivant.geometry.path import Path
from vivant.geometry.verbs import MOVE, POINTS_OF_VERB

# Each is compared with every other, and becomes an element that a player must move.
_MOST_CONTOURS = 64


class Piece(NamedTuple):
    presence: Presence
    paths: list[Path]  # for each of its own frames


def pieces(span: Span, paths: Sequence[Path], leaps: Flags) -> list[Piece]:
    """For a filled path at each frame, which jumps at `leaps`. There are none if it is one contour,
    or if any two might overlap, since they would then fill otherwise when apart.
    """
    if not 1 < max(int((it.verbs == MOVE).sum()) for it in paths) <= _MOST_CONTOURS:
        return []
    tracks: list[dict[int, Path]] = []
    current: list[dict[int, Path]] = []
    before, gaps = np.zeros((0, 4)), span.gaps
    for step, path in enumerate(paths):
        contours = _contours(path)
        boxes = np.reshape([(it.points.min(0), it.points.max(0)) for it in contours], (-1, 4))
        reaches = (boxes[:, None, :2] < boxes[None, :, 2:]).all(axis=2)
        if np.triu(reaches & reaches.T, 1).any():
            return []
        if not step or leaps[step - 1] or len(boxes) != len(before):
            earlier = _mutual_nearest(boxes, before[:0] if not step or gaps[step - 1] else before)
            current = [{} if n is None else current[n] for n in earlier]
            tracks += [it for it in current if not it]
        for track, contour in zip(current, contours, strict=True):
            track[step] = contour
        before = boxes
    made = []
    for track in tracks:
        if presence := span.presence(np.isin(np.arange(len(paths)), list(track))):
            made.append(Piece(presence, list(track.values())[: len(presence.span.frames)]))
    return made


def _contours(path: Path) -> list[Path]:
    starts = np.flatnonzero(path.verbs == MOVE)
    points = np.split(path.points, np.cumsum(POINTS_OF_VERB[path.verbs])[starts] - 1)
    return [Path(*it) for it in zip(np.split(path.verbs, starts)[1:], points[1:], strict=True)]


def _mutual_nearest(boxes: Floats, before: Floats) -> list[int | None]:
    """For each of the boxes: which of those before it carries on."""
    if not (len(boxes) and len(before)):
        return [None] * len(boxes)
    apart = np.abs(boxes[:, None] - before).sum(axis=2)
    nearest, back = apart.argmin(axis=1).tolist(), apart.argmin(axis=0).tolist()
    return [other if back[other] == n else None for n, other in enumerate(nearest)]
