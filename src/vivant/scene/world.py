"""Everything that a run remembers, and a bounded set of copies to seek back to."""

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from vivant.errors import VivantError
from vivant.geometry.box import Box
from vivant.scene.params import Value
from vivant.scene.pointers import Tracker


@dataclass(slots=True)
class World:
    """A run at one step. It pickles, so another process can carry on from it."""

    seed: int
    values: dict[str, Value]
    box: Box
    tracker: Tracker
    step: int = 0  # of the run, which restarts do not reset
    origin: int = 0  # the step of the last restart
    restarts: int = 0
    keys: frozenset[str] = frozenset()
    state: Any = None
    start_reads: frozenset[str] = frozenset()  # the parameters that `start` read


class Checkpoints:
    """Evenly spaced copies of the world. When they grow too many, every other one goes."""

    _MOST = 32
    _MOST_BYTES = 64 * 2**20

    def __init__(self, spacing: int) -> None:
        self._spacing = spacing
        self._kept: dict[int, tuple[World, int]] = {}

    def __len__(self) -> int:
        return len(self._kept)

    def offer(self, world: World) -> None:
        if world.step % self._spacing or world.step in self._kept:
            return
        parts: dict[int, Any] = {}
        try:
            kept = copy.deepcopy(world, parts)
        except TypeError as error:
            raise VivantError(f"A simulation's state must pickle, but: {error}.") from None
        size = sum(part.nbytes if isinstance(part, np.ndarray) else 100 for part in parts.values())
        self._kept[world.step] = kept, size
        while self._kept and (
            len(self._kept) > self._MOST
            or sum(size for _, size in self._kept.values()) > self._MOST_BYTES
        ):
            self._spacing *= 2
            self._kept = {n: each for n, each in self._kept.items() if n % self._spacing == 0}

    def latest(self, after: int, until: int) -> World | None:
        """A copy of the last checkpoint in (`after`, `until`]."""
        steps = [step for step in self._kept if after < step <= until]
        return copy.deepcopy(self._kept[max(steps)][0]) if steps else None
