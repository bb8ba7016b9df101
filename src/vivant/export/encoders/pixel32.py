"""Rasters as one number a pixel, which compares and sorts four times as fast."""

import numpy as np
from numpy.typing import NDArray

from vivant.paint.raster import Raster

Words = NDArray[np.uint32]
OPAQUE = 0xFF000000


def words(raster: Raster) -> Words:
    """A (height, width) view. Red is the lowest byte and alpha the highest."""
    return raster.view("<u4")[..., 0]


def is_opaque(raster: Raster) -> bool:
    return bool(words(raster).min() >= OPAQUE)


def bounds(marked: NDArray[np.bool_]) -> tuple[int, int, int, int] | None:
    """The left, top, right and bottom of the marked pixels, if there are any."""
    rows = np.flatnonzero(marked.any(axis=1))
    if not len(rows):
        return None
    top, bottom = int(rows[0]), int(rows[-1]) + 1
    columns = np.flatnonzero(marked[top:bottom].any(axis=0))
    return int(columns[0]), top, int(columns[-1]) + 1, bottom
