"""Which moments of a scene make up each frame of an output."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

# The share of a frame's time for which the shutter is open: film's 180 degrees.
SHUTTER = 0.5
# A cross-fade shows two runs of the scene at once, so that neither ever goes back in time.
MAIN, OPENING = 0, 1


class Sample(NamedTuple):
    run: int
    t: float
    weight: float


@dataclass(frozen=True)
class Timing:
    """`count` frames, `step` seconds apart.

    With a cross-fade of `fade` frames, the output begins that far into the scene. The frames
    that it skipped fade in over its last ones, and so lead into its first.
    """

    start: float
    step: float
    count: int = 1
    blur: int = 1
    fade: int = 0
    hold: float = math.inf  # the scene's last moment, which stays up while a cross-fade ends

    def samples(self, frame: int) -> Iterator[Sample]:
        """In order of time for each run. The weights add up to 1."""
        into = frame - (self.count - self.fade)
        x = max(into + 1, 0) / (self.fade + 1)
        mixed = x * x * (3 - 2 * x)
        for run, index, share in (MAIN, frame + self.fade, 1 - mixed), (OPENING, into, mixed):
            for part in range(self.blur if share else 0):
                t = self.start + (index + SHUTTER * part / self.blur) * self.step
                yield Sample(run, min(t, self.hold), share / self.blur)
