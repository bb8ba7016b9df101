"""How a sense, such as sound or the page's scroll, reaches a scene.

A sense has a name and a value. The value is the stage's, which the settings override; then that of
the last `Sense` event, which a take holds; then what a host feeds in, which nothing stores.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

# What `--sound` takes in place of a file.
MICROPHONE, NO_SOUND = "mic", "none"


@dataclass(frozen=True)
class Sweep:
    """A stand-in for the scroll that moves evenly. A render fits it to its frames."""

    first: float
    last: float
    start: float = 0.0
    seconds: float = 5.0

    def at(self, t: float) -> float:
        share = min(max((t - self.start) / self.seconds, 0), 1) if self.seconds else 0
        return self.first + share * (self.last - self.first)


class Senses:
    """Their values at `t`, by the run's clock, which no restart resets. `loop` is the stage's."""

    def __init__(
        self, t: float, loop: float | None, values: Mapping[str, Any], asked: set[str]
    ) -> None:
        self.t, self.loop, self._values, self._asked = t, loop, values, asked

    def value_of(self, name: str) -> Any:
        self._asked.add(name)
        return self._values.get(name)


NO_SENSES = Senses(0.0, None, {}, set())
