"""How few corners keep a polyline near the truth."""

import numpy as np
from numpy.typing import NDArray

from vivant.export.tracks.kernels.projection import project
from vivant.geometry.arrays import Floats
from vivant.paint.kernels.jit import kernel

# It keeps the search along a straight line linear in time.
_LONGEST_SKIP = 64


@kernel
def corners(samples: Floats, fixed: NDArray[np.bool_], tolerance: float) -> NDArray[np.bool_]:
    """Which points of (lines, points, 2) polylines to keep, so that none strays by `tolerance`.

    All `fixed` points are kept, and the first and last must be among them.
    """
    kept = fixed.copy()
    anchor = 0
    for end in range(2, len(fixed)):
        strays = fixed[end - 1] or end - anchor > _LONGEST_SKIP
        for line in range(len(samples)):
            if strays:
                break
            x, y = samples[line, anchor, 0], samples[line, anchor, 1]
            dx, dy = samples[line, end, 0] - x, samples[line, end, 1] - y
            for point in range(anchor + 1, end):
                px, py = samples[line, point, 0] - x, samples[line, point, 1] - y
                strays |= project(px, py, dx, dy)[1] > tolerance**2
        if strays:
            anchor = end - 1
            kept[anchor] = True
    return kept
