"""A bounded set of copies to seek back to."""

from typing import Generic, TypeVar

from vivant.scene.snapshot import Snapshot

_T = TypeVar("_T")

_MOST = 32
_FIRST_SPACING = 2.0  # seconds


class Checkpoints(Generic[_T]):
    """Evenly spaced copies, by step. When they grow too many or too large, every other one goes.

    `rate` is in steps a second.
    """

    def __init__(self, rate: float, most_bytes: int) -> None:
        self._spacing = max(1, round(_FIRST_SPACING * rate))
        self._most_bytes = most_bytes
        self._kept: dict[int, Snapshot[_T]] = {}

    def __len__(self) -> int:
        return len(self._kept)

    def offer(self, step: int, original: _T) -> None:
        # No spacing would ever thin out step 0.
        if not step or step % self._spacing or step in self._kept:
            return
        self._kept[step] = Snapshot.of(original)
        while len(self) > _MOST or sum(s.nbytes for s in self._kept.values()) > self._most_bytes:
            self._spacing *= 2
            self._kept = {n: each for n, each in self._kept.items() if n % self._spacing == 0}

    def latest(self, after: int, until: int) -> _T | None:
        """A copy of the last checkpoint in (`after`, `until`]."""
        steps = [step for step in self._kept if after < step <= until]
        return self._kept[max(steps)].restore() if steps else None

    def forget_from(self, step: int) -> None:
        self._kept = {n: each for n, each in self._kept.items() if n < step}
