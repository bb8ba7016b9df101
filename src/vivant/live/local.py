"""The session of the window, the studio and the notebook. It reloads, and outlasts its scene."""

import os
from collections.abc import Callable, Mapping
from concurrent import futures
from dataclasses import replace
from functools import partial
from pathlib import Path

from vivant import gallery, limits
from vivant.errors import Problem, explain
from vivant.live.recording import RecordingSession
from vivant.live.reload import Start, carry, fitted_timeline, sort_values, values_at
from vivant.live.watchdog import Watchdog
from vivant.live.watcher import Watcher
from vivant.loading import SceneRef, load, load_file, locate, take_for
from vivant.picture.assets import Assets, FileName
from vivant.picture.nodes import Group
from vivant.reads import Reads
from vivant.scene.input.events import Event, Resize, SetParam
from vivant.scene.input.takes import Take
from vivant.scene.params import Value
from vivant.scene.run import Run
from vivant.scene.scenes import Scene
from vivant.scene.settings import Settings
from vivant.scene.stage import Size, as_size

# Seconds in one frame after which a scene counts as stuck, and after which it is stopped.
PATIENCE, LONGEST_FRAME = 3.0, 60.0
# Seconds that each frame then waits for it.
_STUCK_WAIT = 0.05
# Seconds that a kiosk waits after a failure, so that one that repeats does not spin.
_KIOSK_PAUSE = 1.0
_CODE_STAYS = "Reloaded images and fonts only. For code to follow too, give the scene's file name."


class LocalSession(RecordingSession):
    """Adds reload on save, and a watchdog. Call it from one thread at a time, and `close` it.

    A scene given by its file's name reloads. With `is_kiosk`, one that fails starts again.
    """

    def __init__(
        self,
        reference: SceneRef,
        settings: Settings = Settings(),
        say: Callable[[str], None] = lambda _: None,
        *,
        is_preview: bool = False,
        is_kiosk: bool = False,
    ) -> None:
        self.reference = os.fspath(reference) if isinstance(reference, str | os.PathLike) else None
        self.unfit: dict[str, str] = {}  # why each of the values set aside does not fit just now
        self.is_edited = False  # the run began under other code, so its take may not repeat it
        self.may_reload = True
        self._set_aside: dict[str, object] = {}
        self._watcher, self._watchdog = Watcher(), Watchdog()
        self._job: futures.Future[Group | None] | None = None
        self._stuck: Problem | None = None
        self._load_problem: Problem | None = None  # why the files as last saved do not load
        self._is_reload_due = self._is_loading = False
        self._patience = PATIENCE
        self._retry_at: float | None = None
        self._start: Start | None = None
        is_file = self.reference is not None and not gallery.module_of(self.reference.strip())
        self._source = locate(self.reference.strip()) if self.reference and is_file else None
        try:
            # On the scene's own thread, since some things may only be used where they were made.
            loading = self._watchdog.start(partial(load, reference))
            while not futures.wait([loading], _STUCK_WAIT).done:
                pass  # On Windows, Ctrl-C does not end a wait that has no limit.
            scene = loading.result()
            super().__init__(scene, settings, say, is_preview=is_preview)
        except BaseException:
            self._watchdog.close()
            raise
        self._kiosk_params = self.settings.params if is_kiosk else None
        self._watcher.follow(scene.reads)

    @property
    def is_idle(self) -> bool:
        return super().is_idle and self._job is None and not self._is_reload_due

    @property
    def is_repeatable(self) -> bool:
        return super().is_repeatable and not self.is_edited

    @property
    def output_size(self) -> Size:
        size = self.settings.size
        return self.take.size_for(self.scene) if size is None else as_size(size)

    def close(self) -> None:
        self._stop_job()
        self._watchdog.close()
        self.stop_recording()

    def poll(self) -> bool:
        """Whether a file has been saved, which the next frame loads. `frame` looks by itself."""
        self._is_reload_due |= self.may_reload and self._watcher.changed()
        return self._is_reload_due

    def frame(self, now: float, view: int = 0) -> Group | None:
        if self.poll() or self._watchdog.seconds > LONGEST_FRAME:
            self._stop_job()
        if self._job is not None and self._job.done():
            # It was only slow. Its picture may be for another view, so make the next.
            self._patience = min(2 * self._watchdog.seconds, LONGEST_FRAME)
            self._job, self.problem = None, None if self.problem is self._stuck else self.problem
        if self._job is not None:
            futures.wait([self._job], _STUCK_WAIT)
            return None
        self._restart_kiosk(now)
        if self.problem is not None and not self._is_reload_due:
            return None
        job = self._job = self._watchdog.start(partial(self._work, now, view))
        while not futures.wait([job], self._patience).done:
            if stuck := self._watchdog.where():
                self.problem = self._stuck = stuck
                return None
        self._job, self._patience = None, max(2 * self._watchdog.seconds, PATIENCE)
        return job.result()

    def view_at(self, t: float) -> Group:
        """What the scene draws at `t`, which must lie within the step that shows."""
        return self._watchdog.start(partial(self.run.view, t)).result()

    def set(self, values: Mapping[str, object]) -> None:
        self._stop_job()
        super().set(values)
        for name in values:
            self._set_aside.pop(name, None)
            self.unfit.pop(name, None)

    def restart(self, seed: int) -> None:
        self._stop_job()
        super().restart(seed)
        self.problem = self._load_problem

    def seek(self, t: float) -> None:
        self._stop_job()
        super().seek(t)

    def replay(self, file: FileName | None) -> None:
        self._stop_job()
        super().replay(file)
        self._sort_choices(self.scene)
        self._open(0)

    def resize(self, size: Size) -> None:
        if self._job is None:
            super().resize(size)

    def rewind(self) -> None:
        if self._job is None and self.problem is None:
            super().rewind()
            self.run.loop = self.run.stage.loop or self._loop
            self._live_events = min(self._live_events, limits.SESSION_EVENTS.most)
            self.is_edited = False

    def preview(self, size: Size | None, loop: float | None) -> None:
        """Show the scene as it is in an output of this size, which repeats after `loop` seconds."""
        if (size, loop) == (self.settings.size, self._loop):
            return
        self._stop_job()
        is_new_loop = loop != self._loop
        self.settings = replace(self.settings, size=size, loop=bool(loop) or None, duration=loop)
        run, fresh = self.run, self._new_run(self.scene, self.take, self.settings)
        is_alike = fresh.opening_box == self.box
        is_alike &= fresh.loop == run.loop
        if not self._world or (
            not is_alike and (self._follows_settings() or (is_new_loop and loop))
        ):
            self._open(run.step_at(self.t) if self._is_quick() or self.paused else 0)
            return
        self.is_edited |= fresh.loop != run.loop
        run.scene, run.stage = replace(run.scene, stage=fresh.stage), fresh.stage
        if fresh.opening_box != self._world.box:
            self._change([Resize(fresh.opening_box)])

    @property
    def _loop(self) -> float | None:
        return self.settings.duration if self.settings.loop else None

    def _follows_settings(self) -> bool:
        return super()._follows_settings() and not self.is_edited

    def _may_reopen(self) -> bool:
        # The run must wait for the fix, which carries it on.
        return self._load_problem is None and super()._may_reopen()

    def _open(self, goal: int) -> None:
        super()._open(goal)
        self.problem, self.is_edited = self._load_problem, False
        self._opening = self.settings

    def _arrive(self) -> None:
        if self.run.world.step == 0:
            self._start = Start.of(self.run.world)
        super()._arrive()

    def _take_step(self, events: list[Event], live: list[Event]) -> None:
        restarts = self.run.world.restarts
        super()._take_step(events, live)
        if self.run.world.restarts != restarts:
            self._start = Start.of(self.run.world)

    def _stop_job(self) -> None:
        """End a frame that is stuck. The scene then stands as after any other error."""
        job, self._job = self._job, None
        if job is not None and not job.done():
            self._watchdog.close()
            self.problem = self._stuck and replace(self._stuck, message="The scene was stuck here.")
            if self._is_loading:
                self._load_problem = self.problem
        elif job is not None and self.problem is self._stuck:
            self.problem = None

    def _restart_kiosk(self, now: float) -> None:
        """With the opening parameters and another seed, since either may have been the cause."""
        if self._kiosk_params is None or self.problem is None:
            self._retry_at = None
        elif self._retry_at is None:
            self._retry_at = now + _KIOSK_PAUSE
        elif now >= self._retry_at:
            self._load_problem = self._retry_at = None  # The last good code plays on.
            self.restart(self.seed + 1)
            fitting, _ = sort_values(self._kiosk_params, self.scene)
            self.set({**self.scene.values, **self.take.values, **fitting})

    def _work(self, now: float, view: int) -> Group | None:
        self._is_loading, self._is_reload_due = self._is_reload_due, False
        if self._is_loading:
            self._reload()
            self._is_loading = False
        return super().frame(now, view)

    def _reload(self) -> None:
        reads = Reads()
        # A module that is missing now may arrive. Should this load stick, its fix must be seen.
        reads.add_folder(self.scene.assets.folder)
        assets = Assets(self.scene.assets.folder)
        self._watcher.follow(self.scene.reads, assets.reads, reads)
        try:
            self._take_on(load_file(*self._source, assets) if self._source else self.scene)
        except (Exception, SystemExit) as error:
            self.problem = self._load_problem = explain(error)
            return
        for name, value in self._set_aside.items():
            if name in self.scene.parameters and self.scene.parameters[name].kind == "image":
                self.scene.reads.add(Path(str(value)))
        self._watcher.follow(self.scene.reads)
        self.say("Reloaded." if self.reference else _CODE_STAYS)

    def _sort_choices(self, scene: Scene) -> None:
        """Set aside the chosen values that do not fit the scene, and bring back those that do."""
        choices = {**self._set_aside, **self.settings.params}
        fitting, self.unfit = sort_values(choices, scene)
        self._set_aside = {name: choices[name] for name in self.unfit}
        self.settings = replace(self.settings, params=fitting)

    def _take_on(self, scene: Scene) -> None:
        """Carry on with other code. A mistake raises, and changes nothing."""
        take, old = take_for(scene, self._opening), self.run
        carried = self._carried(scene, take) if self._world and self._goal is None else None
        was, lost = self._world, [note for note in take.notes if note not in self.take.notes]
        if carried is None and self.is_performed:
            self._left, self._live_events = self.performance(), 0
        self.scene, self.take = scene, take
        self.problem = self._load_problem = None
        self._sort_choices(scene)
        for note in lost:
            self.say(note)
        if self._left and old.stage.rate == scene.stage.rate:
            values = {**scene.values, **sort_values(self._left.values, scene)[0]}
            timeline = fitted_timeline(self._left.timeline, scene)
            self._left = replace(self._left, values=values, timeline=timeline)
        else:
            self._left = None
        if carried is None or was is None:
            self._open(round(self.t * scene.stage.rate))
            return
        new, self._start = carried
        self._world, stage = new.world, old.stage
        # The run itself stays, since the window's kept paint follows it.
        old.recast(new.scene, new.world)
        old.timeline, old.opening_box = new.timeline, new.opening_box
        self._inputs.take_values()
        self._forget_copies()
        self._note_values()
        is_new_rate = new.stage.rate != stage.rate
        self.is_edited |= scene.remembers or not scene.stage.clear or is_new_rate
        if is_new_rate:
            self._clock.reset()
            self.stop_recording("A take has one rate.")
        elif self._recorder:
            self._recorder.scene = scene
            self.say("The take holds input only, so it replays on the code as last saved.")
        if (new.stage, new.world.restarts) != (stage, was.restarts):
            # Kept paint belongs to the stage and the state that it was painted from.
            self._arrive()

    def _carried(self, scene: Scene, take: Take) -> tuple[Run, Start]:
        """A run of the new code at the same time, with the input so far."""
        old, before = self.run, self.scene.stage
        opening, _ = sort_values(self._opening.params, scene)
        settings = replace(
            self.settings, seed=old.seed, params=opening, senses=self._opening.senses
        )
        run = self._new_run(scene, take, settings)
        box = run.opening_box
        if (before.size, before.fit) == (scene.stage.size, scene.stage.fit):
            run.opening_box, box = old.opening_box, old.world.box
        if run.stage.rate == old.stage.rate:
            run.timeline = fitted_timeline(old.timeline, scene)
        chosen, _ = sort_values({**self._set_aside, **self.settings.params}, scene)
        replayed = {event.name for _, event in take.timeline if isinstance(event, SetParam)}
        values: dict[str, Value] = {**scene.values, **take.values, **chosen}
        values |= {k: each for k, each in values_at(run, self.step).items() if k in replayed}
        assert self._start is not None
        return run, carry(old, self._start, run, values, box)

    def _note_values(self) -> None:
        """Put the values that a reload has changed in the take."""
        noted = values_at(self.run, self.step)
        for name, value in self.values.items():
            if value != noted[name]:
                self.run.timeline.add(self.step, SetParam(name, value))
                self._live_events += 1
