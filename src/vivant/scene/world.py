"""Everything that a run remembers."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from vivant.geometry.box import Box
from vivant.scene.input.pointers import Tracker
from vivant.scene.params import Value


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
    senses: dict[str, Any] = field(default_factory=dict)  # as their last events left them
    state: Any = None
    start_reads: frozenset[str] = frozenset()  # the parameters that `start` read
    # By name, if they have been followed from the start. One that is None is to start again.
    insets: dict[str, InsetState | None] | None = None


@dataclass(slots=True)
class InsetState:
    """What a run remembers of another scene that it shows."""

    world: World
    pixels: tuple[int, int]
    paint: Any = None  # its keeper's state
    seen: int = -2  # the host's step at which it was last shown
    presses: frozenset[int] = frozenset()  # the pointers that went down since its last step
