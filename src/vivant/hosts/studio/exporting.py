"""One export, on a thread of its own, so that the scene plays on."""

import os
import threading
import time
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

from vivant.errors import VivantError, explain
from vivant.export.progress import Cancelled
from vivant.hosts.panel.desk import Notice
from vivant.scene.scenes import Scene


class Export:
    """Starts at once. `state` is replaced whole as it goes, so any thread may read it."""

    def __init__(
        self, scene: Scene, output: Path, arguments: Mapping[str, Any], *, replace: bool
    ) -> None:
        self._output, self._replace = output, replace
        self._cancel = threading.Event()
        self._first: tuple[int, float] | None = None
        self._report("running", done=0, total=0, left=None)
        self._thread = threading.Thread(
            target=self._render, args=[scene, arguments], name="vivant-export", daemon=True
        )
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return bool(self.state["phase"] == "running")

    def cancel(self) -> None:
        self._cancel.set()

    def wait(self) -> None:
        self._thread.join()

    def _report(self, phase: str, **fields: object) -> None:
        self.state: Notice = {"type": "export", "phase": phase, "file": self._output.name, **fields}

    def _render(self, scene: Scene, arguments: Mapping[str, Any]) -> None:
        from vivant.export.render import render

        try:
            made = render(
                scene, self._output, **arguments, progress=self._progress, cancel=self._cancel
            )
            size = self._output.stat().st_size
            self._report("done", path=str(self._output), bytes=size, notes=made.notes)
        except Cancelled:
            self._report("cancelled")
        except (Exception, SystemExit) as error:
            self._report("failed", message=str(explain(error)))

    def _progress(self, done: int, total: int) -> None:
        if not self._replace and self._output.exists():
            raise VivantError(f"Something else has made {self._output.name}, so it was left alone.")
        # The first frame also pays for starting up, so the pace is taken from there on.
        first, since = self._first = self._first or (done, time.monotonic())
        pace = (time.monotonic() - since) / (done - first) if done > first else None
        self._report("running", done=done, total=total, left=pace and pace * (total - done))


def free_name(output: Path) -> str:
    """The first of name-2, name-3 and so on that no file has."""
    stem, _, number = output.stem.rpartition("-")
    stem, first = (stem, int(number)) if stem and number.isdecimal() else (output.stem, 2)
    names = (output.with_stem(f"{stem}-{each}") for each in count(first))
    return next(each.stem for each in names if not os.path.lexists(each))
