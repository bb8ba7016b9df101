"""Motion as pure functions of time, so that a scene that uses them still seeks at once."""

import math
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from vivant.errors import VivantError
from vivant.geometry.arrays import Floats, Symbolic, as_array, as_count, as_number
from vivant.geometry.easing import Amount
from vivant.limits import CROWD_MEMBERS

# After this many time constants a spring is within a millionth, and is put at rest.
_AT_REST = 17.0


def spring(t: Amount, duration: float = 0.6, bounce: float = 0.3) -> Amount:
    """0 until `t` is 0, and then a damped spring that settles at 1.

    `duration` is the period that it would have with no damping: about how long it takes to arrive.
    `bounce` runs from 0, which never overshoots, to 1, which never settles.
    """
    times: Any = t if isinstance(t, Symbolic) else as_array("t", t, np.float64)
    if as_number("duration", duration) <= 0:
        raise VivantError(f"`duration` must be above 0, not {duration:g}.")
    if not 0 <= as_number("bounce", bounce) <= 1:
        raise VivantError(f"`bounce` must be within 0..1, not {bounce:g}.")
    damping, angle = 1 - bounce, np.maximum(times, 0.0) * (math.tau / duration)
    pace, decay = math.sqrt(1 - damping * damping), damping * angle
    swing = np.sin(pace * angle) / pace if pace else angle
    level = 1 - (decay < _AT_REST) * np.exp(-decay) * (np.cos(pace * angle) + damping * swing)
    return cast(Amount, level if times.ndim else float(level))


def stagger(t: ArrayLike, n: int, gap: float) -> Floats:
    """`n` local times, each `gap` seconds behind the last. Each is negative until its turn."""
    delays = np.arange(as_count("n", n, CROWD_MEMBERS)) * as_number("gap", gap)
    return as_array("t", t, np.float64)[..., None] - delays
