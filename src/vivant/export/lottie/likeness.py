"""Whether one way to blend a frame can stand in for another."""

import math

import numpy as np

from vivant.paint.sources import paint_on_cpu
from vivant.picture.nodes import Picture
from vivant.scene.stage import Size

# They are compared with at most this many pixels, so that a spark still counts.
_TRIAL_PIXELS = 960 * 540
# A glow's faint fringe would hide a wrong core, so no spot may be out by more times the limit.
_WORST_SPOT = 2.2


def looks_alike(a: Picture, b: Picture, size: Size, decibels: float) -> bool:
    """Whether what differs is within `decibels` as a whole, and no part of it is far worse."""
    k = min(math.sqrt(_TRIAL_PIXELS / (size[0] * size[1])), 1.0)
    trial = math.ceil(k * size[0]), math.ceil(k * size[1])
    first, second = (paint_on_cpu(it.scale(k), trial) for it in (a, b))
    differs = first.view(np.uint32) != second.view(np.uint32)
    rows, columns = (np.flatnonzero(differs.any(axis=(axis, 2))) for axis in (1, 0))
    if not len(rows):
        return True
    box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    errors = np.pad(first[box].astype(np.int16) - second[box], [(1, 1), (1, 1), (0, 0)])
    # Summed over squares of four pixels, in which those of a resampled edge cancel.
    errors = errors[1:] + errors[:-1]
    *colors, alpha = np.moveaxis(errors[:, 1:] + errors[:, :-1], 2, 0)
    allowed = 4 * 255 / 10 ** (decibels / 20)
    for page in (0, alpha) if alpha.any() else (0,):  # On a black one, and on a white one.
        channels = np.abs([it - page for it in colors])
        changed = channels[:, channels.max(axis=0) > 4]  # So that a small thing must be right too.
        if changed.size and (
            changed.max() > _WORST_SPOT * allowed
            or np.mean(changed.astype(np.float32) ** 2) > allowed**2
        ):
            return False
    return True
