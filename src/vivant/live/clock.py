"""Wall time into steps."""

# A longer gap between frames is a stall or a sleep. The scene skips it and does not catch up.
_LONGEST_GAP = 0.1
# A step this nearly due is taken, or `Run.picture` would round up and take it without its input.
_NEARLY = 1 - 1e-4


class Clock:
    """Several views may wind it, each by its own wall clock. It follows whichever is ahead."""

    def __init__(self) -> None:
        self.lead = 0.0  # seconds since the last step
        self._elapsed = 0.0
        self._last: dict[int, tuple[float, float]] = {}  # each view's time, and `_elapsed` then

    def reset(self) -> None:
        """Stand exactly on a step, and count none of the time until the next reading."""
        self.lead, self._last = 0.0, {}

    def read(self, now: float, view: int) -> None:
        then, elapsed = self._last.get(view, (now, self._elapsed))
        gap = elapsed - self._elapsed + min(now - then, _LONGEST_GAP)
        if gap > 0:
            self.lead += gap
            self._elapsed += gap
        self._last[view] = now, self._elapsed

    def take_step(self, dt: float) -> bool:
        """Whether a step is due. If so, it counts as taken."""
        if self.lead < dt * _NEARLY:
            return False
        self.lead = max(self.lead - dt, 0.0)
        return True

    def drop_due(self, dt: float) -> None:
        """Forget the steps that there was no time for."""
        if self.lead >= dt * _NEARLY:
            self.lead = 0.0
