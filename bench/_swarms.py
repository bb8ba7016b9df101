"""The members of a crowd, as the arrays that every rival starts from."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bench.harness import FULL_HD


class Swarm(NamedTuple):
    at: np.ndarray
    angle: np.ndarray
    scale: np.ndarray
    pose: np.ndarray
    color: np.ndarray

    @property
    def ends(self):
        """The far ends of lines that are `scale` long."""
        return self.at + self.scale[:, None] * np.c_[np.cos(self.angle), np.sin(self.angle)]


def swarms(count, scales, poses=1, size=FULL_HD) -> Callable[[int], Swarm]:
    """Translucent members, scattered anew for each of a few frames."""
    rng = np.random.default_rng(count)
    frames = [
        Swarm(
            rng.uniform((0, 0), size, (count, 2)),
            rng.uniform(0, math.tau, count),
            rng.uniform(*scales, count),
            rng.integers(0, poses, count),
            rng.uniform((0, 0, 0, 0.3), (1, 1, 1, 0.8), (count, 4)),
        )
        for _ in range(3)
    ]
    return lambda frame: frames[frame % len(frames)]
