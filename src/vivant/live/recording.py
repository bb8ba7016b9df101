"""A session on this machine that keeps its performance, and can write it down or replay one."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from vivant import limits
from vivant.errors import VivantError
from vivant.live.session import Session
from vivant.loading import take_for
from vivant.picture.assets import FileName
from vivant.scene.checkpoints import Checkpoints
from vivant.scene.input.events import Event, Restart
from vivant.scene.input.senses import MICROPHONE
from vivant.scene.input.takes import Recorder, Take, take_of
from vivant.scene.run import as_seed
from vivant.scene.scenes import Scene
from vivant.scene.settings import Settings
from vivant.scene.snapshot import Snapshot
from vivant.scene.world import World

_CHECKPOINT_BYTES = 64 * 2**20


def numbered_file(folder: Path, name: str, suffix: str) -> Path:
    """The first of NAME-001, NAME-002 and so on that no file has."""
    files = (folder / f"{name}-{number:03}{suffix}" for number in count(1))
    return next(each for each in files if not each.exists())


class RecordingSession(Session):
    """Adds takes as files, and copies of the world, which make going back quick.

    `say` hears of whatever the user should know that is no error in the scene.
    """

    def __init__(
        self, scene: Scene, settings: Settings, say: Callable[[str], None], *, is_preview: bool
    ) -> None:
        self.say = say
        self._recorder: Recorder | None = None
        self._left: Take | None = None  # the performance that a seek left behind
        self._own_settings = Settings()  # as they were before a replay
        super().__init__(scene, settings, take_for(scene, settings), is_preview=is_preview)
        for note in self.take.notes:
            say(note)

    @property
    def is_recording(self) -> bool:
        return self._recorder is not None

    @property
    def has_performance(self) -> bool:
        """Whether there has been live input since the last restart."""
        return self.is_performed or self._left is not None

    @property
    def shows_only_values(self) -> bool:
        """Whether the frame is the one that the settings give, whatever input there has been."""
        world, run = self._world, self.run
        if world is None or self.scene.remembers or not run.stage.clear or self.take.timeline.end:
            return False
        is_touched = world.origin or world.keys or world.tracker.pointers(self.t)
        is_heard = "sound" in world.senses or bool(self.feeds)
        return (
            not (is_touched or is_heard)
            and world.box == run.opening_box
            and not self._inputs.values()
        )

    @property
    def performance_steps(self) -> int:
        if self._left and not self.is_performed:
            return self._left.timeline.end
        is_full = self._live_events > limits.SESSION_EVENTS.most
        return self.run.timeline.end if is_full else self.run.step_at(self.t)

    def performance(self) -> Take:
        """What has happened since the last restart. It outlasts a seek, until new input."""
        if self._left and not self.is_performed:
            return self._left
        return take_of(self.run, self.performance_steps)

    def save_take(self, path: Path, take: Take | None = None) -> None:
        """Write a take of this scene, by default the performance, to a new file."""
        Recorder(path, self.scene, take or self.performance()).close()

    def record(self, path: Path) -> None:
        """Write the run so far to a new take, and then each event as it happens."""
        self._recorder = Recorder(path, self.scene, take_of(self.run, self.step))

    def stop_recording(self, cause: str | None = None) -> None:
        recorder, self._recorder = self._recorder, None
        if recorder:
            # If the take can hold no more, it is whole up to its last line all the same.
            with suppress(OSError, VivantError):
                recorder.close()
            if cause:
                self.say(f"Recording stopped, and the take so far is kept. {cause}")

    def replay(self, file: FileName | None) -> None:
        """Start again with a take. With None, go back to the settings from before any."""
        own = self.settings if self.settings.input is None else self._own_settings
        chosen = own if file is None else Settings()
        # A take has its own senses, but for the devices, which stay open.
        devices = {
            k: v for k, v in self.settings.senses.items() if k == "camera" or v == MICROPHONE
        }
        settings = replace(
            self.settings,
            input=file,
            seed=chosen.seed,
            params=chosen.params,
            pointer=chosen.pointer,
            senses={**devices, **chosen.senses},
        )
        self.take = take_for(self.scene, settings)
        self.settings, self._own_settings = settings, own
        self._open(0)
        for note in self.take.notes:
            self.say(note)

    def restart(self, seed: int) -> None:
        if self._recorder and self._world:
            # One file holds the whole show, so here a restart is an event of the same run.
            self.settings = replace(self.settings, seed=as_seed(seed))
            self._inputs.add(Restart(as_seed(seed)))
            self._steps_due, self.problem = 1, None
        else:
            super().restart(seed)
        self._left = None

    def _follows_settings(self) -> bool:
        return super()._follows_settings() and not self._recorder

    def _open(self, goal: int) -> None:
        left = self.performance() if self.is_performed else self._left
        super()._open(goal)
        self.stop_recording("A take only runs forwards.")
        self._left = left
        self._forget_copies()

    def _forget_copies(self) -> None:
        self._checkpoints = Checkpoints[World](self.run.stage.rate, _CHECKPOINT_BYTES)
        self._step_before: tuple[int, Snapshot[World]] | None = None

    def _jump_towards(self, step: int) -> None:
        after = self.step if self.step <= step else -1
        nearest = self._checkpoints.latest(after, step) if self._follows_settings() else None
        if nearest is None:
            super()._jump_towards(step)
        else:
            self.run.world = nearest
            self._arrive()

    def _undo_step(self) -> None:
        if self._step_before and self._step_before[0] == self.step - 1:
            self._world = self.run.world = self._step_before[1].restore()
        else:
            super()._undo_step()

    def _take_step(self, events: list[Event], live: list[Event]) -> None:
        run, step = self.run, self.step + 1
        self._step_before = None
        if self.paused and self._goal in (None, step) and run.stage.clear:
            with suppress(VivantError):  # Without a copy, a change just takes one more step.
                self._step_before = self.step, Snapshot.of(run.world)
        if self._recorder and step >= self._recorder.step:
            try:
                self._recorder.record(step, events if step > self._recorder.step else live)
            except (OSError, VivantError) as error:
                self.stop_recording(str(error))
        super()._take_step(events, live)
        if self._goal is not None and self.scene.remembers and self._follows_settings():
            self._checkpoints.offer(step, run.world)
