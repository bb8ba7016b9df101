"""Everything that a run remembers."""

from dataclasses import dataclass
from typing import Any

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
