"""A crowd of segments as the lines that it was made from, which a plotter can follow."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.arrays import Floats
from vivant.picture.nodes import Crowd
from vivant.picture.style import Join

# It adds least to the segments that the raster painters draw.
JOIN: Join = "bevel"


class Lines(NamedTuple):
    points: Floats  # (n, k, 2)
    widths: Floats  # (n,)
    colors: NDArray[np.float32]  # (n, 4)
    keys: NDArray[np.int64] | None


def lines_of(crowd: Crowd) -> Lines:
    """For a crowd whose `segments` is above 0."""
    first, last = slice(None, None, crowd.segments), slice(crowd.segments - 1, None, crowd.segments)
    angle, lengths = crowd.angle[last], crowd.scale_by[last, :1]
    ends = crowd.at[last] + lengths * np.stack([np.cos(angle), np.sin(angle)], axis=1)
    points = np.concatenate([crowd.at.reshape(-1, crowd.segments, 2), ends[:, None]], axis=1)
    keys = None if crowd.keys is None else crowd.keys[first]
    return Lines(points, crowd.scale_by[first, 1].astype(np.float64), crowd.color[first], keys)
