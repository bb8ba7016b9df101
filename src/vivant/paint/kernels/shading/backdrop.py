"""A target's first pixels, copied by the kernel that paints on it first, while they are cached."""

import numpy as np

from vivant.geometry.arrays import read_only
from vivant.paint.kernels.arrays import Ints
from vivant.paint.kernels.jit import stage
from vivant.paint.kernels.lanes import load, store
from vivant.paint.kernels.shading.rgba import RUN, source_words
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
def copy_backdrop(target: Ints, backdrop: Ints, top: int, bottom: int) -> None:
    width = target.shape[1]
    for y in range(top, bottom if len(backdrop) else top):
        source = min(y, len(backdrop) - 1)
        for x in range(0, width - RUN + 1, RUN):
            store(target, y * width + x, load(backdrop, source * width + x, RUN))
        for x in range(width - width % RUN, width):
            target[y, x, 0] = backdrop[source, x, 0]
