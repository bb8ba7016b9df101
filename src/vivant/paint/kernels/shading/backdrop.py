"""A target's first pixels, copied by the kernel that paints on it first, while they are cached."""

import numpy as np

from vivant.geometry.arrays import read_only
from vivant.paint.kernels.arrays import Ints
from vivant.paint.kernels.jit import stage
from vivant.paint.kernels.lanes import load, store
from vivant.paint.kernels.shading.rgba import RUN, next_band, source_words
from vivant.paint.plan.boxes import PixelBox
from vivant.paint.raster import Raster

NO_BACKDROP = read_only(np.zeros((0, 0, 1), dtype=np.int32))


def backdrop_words(target: Raster, backdrop: Raster | None) -> Ints:
    """A backdrop has as many rows as its target, or one for all."""
    if backdrop is None:
        return NO_BACKDROP
    if backdrop.shape not in (target.shape, (1, *target.shape[1:])):
        raise ValueError(
            f"The backdrop must be {target.shape} or one such row, not {backdrop.shape}."
        )
    return source_words(backdrop)


@stage
def next_band_on(target: Ints, backdrop: Ints, tickets: Ints, box: PixelBox) -> tuple[int, int]:
    """As `next_band`. With a backdrop, every row of the target first starts as that."""
    if not len(backdrop):
        return next_band(tickets, box)
    while True:
        top, bottom = next_band(tickets, (0, 0, target.shape[1], len(target)))
        if top >= bottom:
            return box[3], box[3]
        for y in range(top, bottom):
            copy_span(target, backdrop, y, 0, target.shape[1])
        if max(top, box[1]) < min(bottom, box[3]):
            return max(top, box[1]), min(bottom, box[3])


@stage
def copy_span(target: Ints, backdrop: Ints, y: int, left: int, right: int) -> None:
    width, source, rest = target.shape[1], min(y, len(backdrop) - 1), right - (right - left) % RUN
    for x in range(left, rest, RUN):
        store(target, y * width + x, load(backdrop, source * width + x, RUN))
    for x in range(rest, right):
        target[y, x, 0] = backdrop[source, x, 0]
