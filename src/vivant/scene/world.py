"""Everything that a run remembers."""

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from vivant.errors import VivantError
from vivant.geometry.box import Box
from vivant.scene.checkpoints import Checkpoints
from vivant.scene.params import Value
from vivant.scene.pointers import Tracker

_CHECKPOINT_BYTES = 64 * 2**20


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


def world_checkpoints(rate: float) -> Checkpoints[World]:
    return Checkpoints(rate, _CHECKPOINT_BYTES, _weighed_copy)


def _weighed_copy(world: World) -> tuple[World, int]:
    parts: dict[int, Any] = {}
    try:
        kept = copy.deepcopy(world, parts)
    except TypeError as error:
        raise VivantError(f"A simulation's state must pickle, but: {error}.") from None
    return kept, sum(
        each.nbytes if isinstance(each, np.ndarray) else 100 for each in parts.values()
    )
