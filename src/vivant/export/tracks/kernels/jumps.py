"""Where a track jumps."""

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.arrays import Floats
from vivant.paint.kernels.jit import kernel

# A step is part of a motion if it differs by less than this share from a step beside it. A
# circle of nine frames passes, and so does a bounce.
STEADY = 0.7
# At the seam, where a thing in an open loop may be near its start by chance, it must be more alike.
_STEADY_AT_SEAM = 0.3


@kernel
def find_jumps(
    frames: NDArray[np.int64],
    values: Floats,
    seam: int,
    small: float,
    small_at_seam: float,
    comes_round: bool,
) -> NDArray[np.bool_]:
    """Which steps between (n, d) values are neither small nor like a step beside them.

    The step that ends on frame `seam` lies beside the one that starts on frame 0. It is judged
    more strictly than the rest, unless the thing `comes_round`.
    """
    count = len(frames) - 1
    jumps = np.zeros(count, np.bool_)
    is_round = frames[0] == 0 and frames[count] == seam
    for step in range(count):
        before, after = step - 1, step + 1
        if is_round and count > 2:
            before, after = before % count, after % count
        has_before = before >= 0 and frames[before + 1] - frames[before] == 1
        has_after = after < count and frames[after + 1] - frames[after] == 1
        own = earlier = later = off_earlier = off_later = off_both = 0.0
        for n in range(values.shape[1]):
            change = values[step + 1, n] - values[step, n]
            last = values[before + 1, n] - values[before, n] if has_before else 0.0
            coming = values[after + 1, n] - values[after, n] if has_after else 0.0
            own, earlier, later = (
                max(own, abs(change)),
                max(earlier, abs(last)),
                max(later, abs(coming)),
            )
            off_earlier = max(off_earlier, abs(change - last))
            off_later = max(off_later, abs(change - coming))
            off_both = max(off_both, abs(change - (last + coming) / 2))
        if frames[step + 1] == seam and not comes_round:
            is_steady = min(off_earlier, off_both) <= max(small_at_seam, _STEADY_AT_SEAM * own)
        else:
            is_steady = (
                own <= small
                or off_earlier < STEADY * max(own, earlier)
                or off_later < STEADY * max(own, later)
                or off_both < STEADY * max(own, min(earlier, later))
            )
        jumps[step] = not is_steady or frames[step + 1] - frames[step] > 1
    return jumps
