"""Telling whoever waits how a render goes, and hearing them cancel it."""

import sys
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Self, TypeAlias

from vivant.errors import VivantError

if TYPE_CHECKING:
    from rich.progress import Progress

# Called with the frames done and the frames in all.
OnProgress: TypeAlias = Callable[[int, int], object]

# Work shorter than this many seconds needs no bar.
_PATIENCE = 0.7


class Cancelled(VivantError):
    """The render's `cancel` event was set."""


class Reporter:
    """With `progress=True` it prints notes, and draws a bar if there is a terminal to draw on."""

    def __init__(
        self, name: str, progress: bool | OnProgress, cancel: threading.Event | None
    ) -> None:
        self.notes: list[str] = []
        self.done = self.total = 0
        self._name, self._progress, self._cancel = name, progress, cancel
        self._draws = progress is True and sys.stderr is not None and sys.stderr.isatty()
        self._began = time.monotonic()
        self._bar: Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def say(self, note: str) -> None:
        self.notes.append(note)
        if self._progress is True:
            print(note, file=sys.stderr, flush=True)

    def pulse(self) -> None:
        """Call this often. It raises once the render is cancelled."""
        if self._cancel and self._cancel.is_set():
            raise Cancelled("The render was cancelled.")
        if self._draws and not self._bar and time.monotonic() - self._began > _PATIENCE:
            self._bar = _bar(self._name, self.done, self.total)

    def advance(self) -> None:
        self.reach(self.done + 1)

    def reach(self, done: int) -> None:
        if done != self.done:
            self.done = done
            if callable(self._progress):
                self._progress(done, self.total)
            if self._bar:
                self._bar.update(self._bar.task_ids[0], completed=done, total=self.total)
        self.pulse()


def _bar(name: str, done: int, total: int) -> "Progress":
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        "left",
        console=Console(file=sys.stderr),
        transient=True,
        refresh_per_second=4,
        # A cluster reports a chunk at a time, and those may be minutes apart.
        speed_estimate_period=600,
        redirect_stdout=sys.stdout.isatty(),
    )
    bar.add_task(name, total=total, completed=done)
    bar.start()
    return bar
