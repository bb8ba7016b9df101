"""A live scene that outlasts its own mistakes: it reloads, records and, in a kiosk, restarts."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path

from vivant.errors import Problem, VivantError, explain
from vivant.hosts.reloading import Reloader
from vivant.loading import SceneRef
from vivant.paint.renderer import SceneRenderer
from vivant.picture.nodes import Picture
from vivant.scene.events import Event, Restart, SetParam
from vivant.scene.live import Live
from vivant.scene.run import Run
from vivant.scene.takes import Recorder, take_of

# Seconds that a kiosk waits after a failure, so that one that repeats does not spin.
_KIOSK_PAUSE = 1.0
_CODE_STAYS = "Reloaded images and fonts only. For code to follow too, use `vivant play FILE`."


class Show:
    def __init__(
        self, reference: SceneRef, run: Run, say: Callable[[str], None], *, kiosk: bool = False
    ) -> None:
        self.run, self._say, self._kiosk = run, say, kiosk
        self.camera = SceneRenderer(run)
        self.live = Live(run, self._record, self._stepped)
        self.problem: Problem | None = None
        self._reloader = Reloader(reference, run)
        self._reloaded = "Reloaded." if isinstance(reference, str | PathLike) else _CODE_STAYS
        self._recorder: Recorder | None = None
        self._retry_at = 0.0
        self._steps_due = 0

    def record_to(self, take: Path) -> None:
        self._recorder = Recorder(take, self.run.scene, take_of(self.run, 0))

    def close(self) -> None:
        recorder, self._recorder = self._recorder, None
        if recorder:
            # If the take can hold no more, it is whole up to its last line all the same.
            with suppress(OSError, VivantError):
                recorder.close()

    def step(self) -> None:
        """Pause, and take one step."""
        self.live.paused, self._steps_due = True, self._steps_due + 1

    def restart(self, seed: int) -> None:
        self.live.send(Restart(seed))
        self.problem, self._steps_due = None, 1

    def frame(self, now: float) -> Picture | None:
        """The picture for wall time `now`, or None while there is a problem."""
        try:
            self._reload()
            if self.problem and self._kiosk and now >= self._retry_at:
                self._start_afresh()
            if self.problem:
                return None
            due, self._steps_due = self._steps_due, 0
            for _ in range(due):
                self.live.step()
            self.live.update(now)
            return self.camera.picture(self.live.t)
        except (Exception, SystemExit) as error:
            self.fail(error, now)
            return None

    def fail(self, error: BaseException, now: float) -> None:
        problem = explain(error)
        if problem != self.problem:
            self._say(f"Error: {problem}")
        self.problem, self._retry_at = problem, now + _KIOSK_PAUSE

    def _reload(self) -> None:
        stage, restarts = self.run.stage, self.run.world.restarts
        if self._reloader.poll():
            self.problem = None
            if self._recorder:
                self._recorder.scene = self.run.scene
            if (self.run.stage, self.run.world.restarts) != (stage, restarts):
                # Kept paint belongs to the stage and the state that it was painted from.
                self.camera = SceneRenderer(self.run)
            if self._recorder and self.run.stage.rate != stage.rate:
                self._say("Recording stopped, since a take has one rate. The take so far is kept.")
                self.close()
            self.camera.catch_up()
            caveat = " The take holds input only, so it replays on the code as last saved."
            self._say(self._reloaded + (caveat if self._recorder else ""))

    def _start_afresh(self) -> None:
        """With the opening parameters and another seed, since either may have been the cause."""
        for name, value in self.run.scene.values.items():
            self.live.send(SetParam(name, value))
        self.restart(self.run.world.seed + 1)

    def _stepped(self) -> None:
        self._reloader.stepped()
        self.camera.catch_up()

    def _record(self, step: int, events: Sequence[Event]) -> None:
        try:
            if self._recorder:
                self._recorder.record(step, events)
        except (OSError, VivantError) as error:
            self._say(f"Recording stopped, and the take so far is kept: {error}")
            self.close()
