"""One export, on a thread of its own, so that the scene plays on."""

import os
import shutil
import threading
import time
from contextlib import ExitStack
from dataclasses import replace
from itertools import count
from pathlib import Path

from vivant.errors import VivantError, explain
from vivant.export.files.atomic import draft_beside
from vivant.export.progress import Cancelled
from vivant.hosts.panel.controller import Notice
from vivant.hosts.studio.commands import arguments_of
from vivant.hosts.studio.form import Form
from vivant.live.watchdog import Interrupted, interrupt
from vivant.scene.input.takes import Recorder, Take
from vivant.scene.scenes import Scene
from vivant.scene.settings import Settings

# Seconds that a render gets to heed a cancel. After that its scene is taken to be stuck.
_GRACE = 5.0


class Export:
    """Starts at once. `state` is replaced whole as it goes, so any thread may read it.

    A `take` is saved beside the output, if and when that is finished. `notes` go in the report.
    """

    def __init__(
        self,
        scene: Scene,
        folder: Path,
        form: Form,
        settings: Settings,
        take: Take | None = None,
        *,
        may_replace: bool = False,
        notes: tuple[str, ...] = (),
    ) -> None:
        self._folder, self._form, self._may_replace = folder, form, may_replace
        self._take, self._notes = take, notes
        self._cancel = threading.Event()
        self._first: tuple[int, float] | None = None
        self._report("running", done=0, total=0, left=None)
        self._thread = threading.Thread(
            target=self._run, args=[scene, settings], name="vivant-export", daemon=True
        )
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return bool(self.state["phase"] == "running")

    def cancel(self) -> None:
        if not self._cancel.is_set():
            self._cancel.set()
            self._stopper = threading.Thread(target=self._stop, daemon=True)
            self._stopper.start()

    def wait(self) -> None:
        (self._stopper if self._cancel.is_set() else self._thread).join()

    def _stop(self) -> None:
        self._thread.join(_GRACE)
        interrupt(self._thread)
        if self.is_running:
            self._report("cancelled")

    def _report(self, phase: str, **fields: object) -> None:
        self.state: Notice = {"type": "export", "phase": phase, "file": self._form.entry, **fields}

    def _run(self, scene: Scene, settings: Settings) -> None:
        try:
            notes = self._render(scene, settings)
            made = self._folder / self._form.entry
            size = sum(
                each.stat().st_size for each in (made.iterdir() if made.is_dir() else [made])
            )
            self._report("done", path=str(made), bytes=size, notes=[*notes, *self._notes])
        except (Cancelled, Interrupted):
            self._report("cancelled")
        except (Exception, SystemExit) as error:
            self._report("failed", message=str(explain(error)))

    def _render(self, scene: Scene, settings: Settings) -> tuple[str, ...]:
        from vivant.export.render import render

        with ExitStack() as stack:
            if self._take is not None:
                # Under its final name, which goes into the output's recipe.
                staged = stack.enter_context(draft_beside(self._folder / self._form.take))
                settings = replace(settings, input=staged / self._form.take)
                Recorder(staged / self._form.take, scene, self._take).close()
            output, arguments = self._folder / self._form.output, arguments_of(settings)
            made = render(scene, output, **arguments, progress=self._progress, cancel=self._cancel)
            if self._take is None:
                return made.notes
            for each in staged.iterdir():
                if each.is_dir():
                    shutil.copytree(each, self._folder / each.name, dirs_exist_ok=True)
                else:
                    each.replace(self._folder / each.name)
            return (*made.notes, f"Its take is beside it, as {self._form.take}.")

    def _progress(self, done: int, total: int) -> None:
        output = self._folder / self._form.output
        if not self._may_replace and output.exists():
            raise VivantError(f"Something else has made {output.name}, so it was left alone.")
        # The first frame also pays for starting up, so the pace is taken from there on.
        first, since = self._first = self._first or (done, time.monotonic())
        pace = (time.monotonic() - since) / (done - first) if done > first else None
        self._report("running", done=done, total=total, left=pace and pace * (total - done))


def taken_by(form: Form, folder: Path) -> str | None:
    """The file in the way of an export, if there is one."""
    return next((each for each in (form.entry, form.take) if os.path.lexists(folder / each)), None)


def free_name(form: Form, folder: Path) -> str:
    """The first of name-2, name-3 and so on that is free.

    The count carries on from such a name only where the name before it shows that it is one.
    """
    stem, _, number = form.name.rpartition("-")
    if not (stem and number.isdecimal() and _is_count(form, folder, stem, int(number))):
        stem = form.name
    names = (f"{stem}-{each}" for each in count(2))
    return next(each for each in names if not taken_by(replace(form, name=each), folder))


def _is_count(form: Form, folder: Path, stem: str, number: int) -> bool:
    earlier = (f"{stem}-{each}" if each > 1 else stem for each in range(1, number))
    return number > 1 and all(taken_by(replace(form, name=each), folder) for each in earlier)
