"""Which moment stands for a moving picture, where nothing may move."""

from collections.abc import Mapping, Sequence

import numpy as np

from vivant.geometry.transform import Transform
from vivant.paint.raster import Raster
from vivant.picture.nodes import Group, Picture
from vivant.scene.stage import Size

_CANDIDATES = 13
_THUMBNAIL_SIDE = 192
# A moment is worth showing if it has this share of the detail of the fullest.
_ENOUGH = 0.5


def candidate_frames(count: int, *, ends: bool) -> tuple[int, ...]:
    """Frames to choose from. The one to prefer comes first: the last, of something that `ends`."""
    frames = dict.fromkeys(np.linspace(0, count - 1, _CANDIDATES).round().astype(int).tolist())
    return tuple(reversed(frames) if ends else frames)


def thumbnail_size(size: Size) -> Size:
    k = min(1, _THUMBNAIL_SIDE / max(size))
    return max(1, round(k * size[0])), max(1, round(k * size[1]))


def best_frame(pictures: Mapping[int, Picture], preferred: Sequence[int], size: Size) -> int:
    """Of the `preferred` frames, for pictures in the pixels of an output of `size`."""
    if len(preferred) == 1:
        return preferred[0]
    from vivant.paint.painters import make_painter

    small = thumbnail_size(size)
    painter, fit = make_painter("cpu", small), Transform.scale(*np.divide(small, size).tolist())
    return preferred[best_of([painter.paint(Group((pictures[n],), fit)) for n in preferred])]


def best_of(thumbnails: Sequence[Raster]) -> int:
    """The first, unless it is nearly blank. Then the calmest of the full: where a reveal holds.

    They are evenly spaced in time, forwards or backwards.
    """
    levels = np.array(thumbnails, dtype=np.int16)
    detail = sum(np.abs(np.diff(levels, axis=axis)).sum(axis=(1, 2, 3)) for axis in (1, 2))
    full = np.flatnonzero(detail >= _ENOUGH * np.max(detail))
    if full[0] == 0:
        return 0
    changes = np.abs(np.diff(levels, axis=0)).sum(axis=(1, 2, 3))
    unrest = np.minimum(np.append(changes, np.inf), np.append(np.inf, changes))
    return int(full[unrest[full].argmin()])
