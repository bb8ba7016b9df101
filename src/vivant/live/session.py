"""A scene played live. Hosts feed it events and show its frames. This runs in a page too."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Protocol

from vivant import limits
from vivant.errors import Problem, explain
from vivant.geometry.arrays import Point, as_number
from vivant.geometry.box import Box
from vivant.live.clock import Clock
from vivant.live.inputs import InputQueue
from vivant.picture.nodes import Group
from vivant.scene.input.events import Event, Resize, Restart, Sense, SetParam, Timeline, event_from
from vivant.scene.input.takes import Take
from vivant.scene.keepers import Keepers
from vivant.scene.params import Value
from vivant.scene.run import Run, as_seed
from vivant.scene.scenes import Scene
from vivant.scene.settings import Settings
from vivant.scene.simulation import parse_values
from vivant.scene.stage import Size
from vivant.scene.world import World

# Seconds of stepping for one frame. Past it a heavy scene slows down, and the host stays lively.
_STEPPING_BUDGET = 0.025
# The same while it keeps to a sound, which cannot slow down.
_FOLLOWING_BUDGET = 0.25
# The same for a seek, so that a long one shows as a fast forward.
_SEEK_BUDGET = 0.1
# The most steps of kept paint that one frame of a seek adds.
MOST_PAINTED_STEPS = 120
# Seconds of a simulation that are run again for a change. Later it just applies from now on.
_LONGEST_REPLAY = 5.0
# Events that are kept where only such a replay reads them.
_EVENTS_TO_REPLAY = 1000


class Sensor(Protocol):
    """Makes something of what a browser has of a sense, such as a microphone's samples."""

    def feed(self, session: "Session", message: Mapping[str, Any]) -> None: ...


class Session:
    """Owns the clock, the settings, the error and the take of one scene.

    `settings` are what the user has chosen, and `take` is the one being replayed, if any. Live
    input is added to `run.timeline`, so the run always knows how to make its own frames again.
    A scene that adapts follows the display, unless `is_preview` keeps the box of `settings.size`.
    Without `saves_takes`, input is kept for long only if kept paint may have to be made again.

    Only `frame` runs the scene's code. Everything else notes what is wanted and returns at once.
    """

    def __init__(
        self,
        scene: Scene,
        settings: Settings = Settings(),
        take: Take | None = None,
        *,
        is_preview: bool = False,
        saves_takes: bool = True,
        keepers: Keepers | None = None,
    ) -> None:
        self.keepers, self._saves_takes = keepers, saves_takes
        self.scene, self.take, self.is_preview = scene, take or Take(), is_preview
        self.settings = replace(settings, params={})
        self.sensors: dict[str, Sensor] = {}
        self.feeds: dict[str, Any] = {}  # senses' values that no take or world may hold
        self.paused = False
        self.problem: Problem | None = None
        # Each is called after a step whose paint a `clear=False` scene keeps.
        self.on_paint: list[Callable[[], None]] = []
        self.paint_epoch = 0  # changes whenever the kept paint so far must be wiped
        self._clock, self._inputs = Clock(), InputQueue()
        self._budget = _STEPPING_BUDGET
        self._display: Size | None = None
        self._world: World | None = None  # as last seen, so that reading it starts no scene
        self._goal: int | None = None  # the step being sought
        self._live_events = self._steps_due = 0
        self._choose(parse_values(scene.parameters, settings.params))
        self._open(0)

    @property
    def step(self) -> int:
        return self._world.step if self._world else 0

    @property
    def t(self) -> float:
        """The time shown, or sought, in seconds."""
        rate = self.run.stage.rate
        return self.step / rate + self._clock.lead if self._goal is None else self._goal / rate

    @property
    def seed(self) -> int:
        return self._world.seed if self._world else self.run.seed

    @property
    def box(self) -> Box:
        return self._world.box if self._world else self.run.opening_box

    @property
    def values(self) -> dict[str, Value]:
        """Every parameter's value, with the changes that wait for the next step."""
        shown = self._world.values if self._world else self.run.scene.values
        return {**shown, **self._inputs.values()}

    @property
    def is_seeking(self) -> bool:
        return self._goal is not None and self.problem is None

    @property
    def is_idle(self) -> bool:
        """Whether nothing changes until the next event."""
        is_due = self._goal is not None or self._steps_due > 0 or self._must_show_change
        return self.problem is not None or (self.paused and not is_due)

    @property
    def is_replaying(self) -> bool:
        return self.step < self.take.timeline.end

    @property
    def is_performed(self) -> bool:
        """Whether live input has made the run differ from what its settings alone give."""
        return self._live_events > 0

    @property
    def is_repeatable(self) -> bool:
        """Whether `run.timeline` gives the frame that shows. Past a limit it takes no more."""
        return self._keeps_events()

    def _keeps_events(self) -> bool:
        is_needed = self._saves_takes or not self.run.stage.clear or self.scene.inset_hosts
        return self._live_events <= (limits.SESSION_EVENTS.most if is_needed else _EVENTS_TO_REPLAY)

    def to_scene(self, across: float, down: float) -> Point:
        """A place on the display, given in shares of its sides, in scene units."""
        width, height = size = self.run.size
        viewport = self.run.stage.viewport(self.box, size)
        return (across * width - viewport.e) / viewport.a, (down * height - viewport.f) / viewport.d

    def handle(self, message: Mapping[str, Any]) -> None:
        """Act on an event or a command in its JSON form, which protocol.d.ts spells out."""
        kind = message.get("type")
        if kind == "pause":
            self.pause(bool(message["paused"]))
        elif kind == "seek":
            self.seek(as_number("t", message["t"]))
        elif kind == "step":
            self.step_once()
        elif kind == "feed":
            self.sensors[message["name"]].feed(self, message)
        else:
            self.send(event_from(message))

    def send(self, event: Event) -> None:
        """A value that does not fit raises, and changes nothing."""
        if isinstance(event, SetParam):
            self.set({event.name: event.value})
        elif isinstance(event, Restart):
            self.restart(event.seed)
        elif isinstance(event, Resize):
            self._change([event])
        elif isinstance(event, Sense) and not isinstance(event.value, tuple):
            # Unlike a microphone's levels it lasts, as a parameter does.
            senses = {**self.settings.senses, event.name: event.value}
            self.settings = replace(self.settings, senses=senses)
            self._change([event])
        elif not self.is_replaying:
            self._inputs.add(event)

    def set(self, values: Mapping[str, object]) -> None:
        parsed = parse_values(self.scene.parameters, values)
        self._choose(parsed)
        self._change([SetParam(name, value) for name, value in parsed.items()])

    def restart(self, seed: int) -> None:
        self.settings = replace(self.settings, seed=as_seed(seed))
        self._open(0)

    def resize(self, size: Size) -> None:
        """The display is now this many pixels."""
        is_new, self._display, self.run.size = size != self._display, size, size
        stage = self.scene.stage
        if is_new and stage.fit == "adapt" and not (self.is_preview or self.is_replaying):
            if self.problem is None:
                self._change([Resize(stage.box_for(size))])
            else:
                self._inputs.add(Resize(stage.box_for(size)))

    def pause(self, paused: bool) -> None:
        """A pause finishes the step under way, so that it rests on a time that `--at` can name."""
        if paused == self.paused:
            return
        if paused and self._goal is None and self.problem is None:
            self._goal = self.step + 1
        self.paused = paused
        self._clock.reset()

    def step_once(self) -> None:
        """Pause, and take one step."""
        self.paused, self._steps_due = True, self._steps_due + 1
        self._clock.reset()

    def seek(self, t: float) -> None:
        """Go to the frame that the settings give at `t` seconds, without the live input so far."""
        goal = self.run.step_at(max(t, 0.0))
        if self.problem or self._inputs.values() or not self._follows_settings():
            self._open(goal)
        self._goal = goal

    def keep_time(self, t: float) -> None:
        """The next frame is for `t` seconds, whatever the wall time, but it never goes back."""
        lead = max(t - self.step / self.run.stage.rate, self._clock.lead)
        self._clock.reset()
        self._clock.lead, self._budget = lead, _FOLLOWING_BUDGET

    def rewind(self) -> None:
        """Play the run again from its start, live input included, up to where it is."""
        self._goal = self.step if self._goal is None else self._goal
        self._world = None
        self.run.recast(self.run.scene)

    def frame(self, now: float, view: int = 0) -> Group | None:
        """Move on to wall time `now`, in seconds by the clock of `view`, and give the picture.

        It is in the display's pixels. Of a `clear=False` scene it holds only the background, and
        `on_paint` tells of the rest. It is None while there is a problem.
        """
        if self.problem is not None:
            return None
        try:
            self._update(now, view)
            if self.run.stage.clear:
                return self.run.picture(self.step / self.run.stage.rate + self._clock.lead)
            return self.run.present(Group(()))
        except (Exception, SystemExit) as error:
            self.fail(error)
            return None

    def fail(self, error: BaseException) -> None:
        """Stop on the last good frame, until a change of settings, a seek or a reload."""
        self.problem = explain(error)

    def _choose(self, values: Mapping[str, Value]) -> None:
        """Only values that differ from the scene's own are choices. The rest follow its file."""
        usual = {**self.scene.values, **self.take.values}
        params = {**self.settings.params, **values}
        chosen = {name: value for name, value in params.items() if value != usual[name]}
        self.settings = replace(self.settings, params=chosen)

    def _open(self, goal: int) -> None:
        """Start a new run of the settings, and seek to step `goal`."""
        self.run = self._new_run(self.scene, self.take, self.settings)
        self.problem = None
        self._world, self._goal = None, goal
        self._live_events = self._steps_due = 0
        self._must_show_change = False
        self._inputs.restart()

    def _new_run(self, scene: Scene, take: Take, settings: Settings) -> Run:
        if self._display is not None and not self.is_preview:
            settings = replace(settings, size=self._display)
        run = take.run(scene, settings)
        run.keepers, run.feeds = self.keepers, self.feeds
        run.timeline = Timeline(run.timeline, run.timeline.end)
        box, (width, height) = run.opening_box, run.size
        fills = abs(box.width / box.height * height - width) < 1
        if self.is_preview and fills and scene.stage.fit == "letterbox":
            # A display has the output's shape only to the nearest pixel, which needs no bars.
            run.recast(replace(run.scene, stage=replace(run.stage, fit="crop")))
        run.size = self._display or run.size
        return run

    def _follows_settings(self) -> bool:
        """Whether a new run of the settings would be this one."""
        return not self.is_performed

    def _is_quick(self) -> bool:
        """Whether running it again up to now takes no time to speak of."""
        return self.t <= _LONGEST_REPLAY or (self.run.stage.clear and not self.scene.remembers)

    def _may_reopen(self) -> bool:
        return self.problem is not None or self._follows_settings()

    def _change(self, events: list[Event]) -> None:
        """Where it is quick and loses nothing, make the frame as if they had always been so."""
        is_quick = self._is_quick()
        is_far_seek = self._goal is not None and self._goal != self.step + 1
        if self._may_reopen() and (self.problem or is_far_seek or (self.paused and is_quick)):
            self._open(self.run.step_at(self.t) if is_quick or not self.problem else 0)
            return
        for event in events:
            self._inputs.add(event)
        self._must_show_change = self.paused

    def _update(self, now: float, view: int) -> None:
        if self._world is None:
            self._arrive()
        if self._goal is not None:
            self._seek_towards(self._goal)
            if self._goal is not None:
                return
        while self._steps_due:
            self._steps_due -= 1
            self._advance(self._inputs.take())
        if self._must_show_change:
            self._must_show_change = False
            self._show_change()
        if not self.paused:
            self._play(now, view)

    def _play(self, now: float, view: int) -> None:
        dt, give_up = 1 / self.run.stage.rate, time.perf_counter() + self._budget
        self._budget = _STEPPING_BUDGET
        self._clock.read(now, view)
        try:
            while self._clock.take_step(dt):
                self._advance(self._inputs.take())
                if time.perf_counter() > give_up:
                    break
        finally:
            self._clock.drop_due(dt)

    def _show_change(self) -> None:
        """A take can only change a value before a step, so a paused scene takes one to show it."""
        world = self.run.world
        if self.run.stage.clear or not world.start_reads.isdisjoint(self._inputs.values()):
            changes = self._inputs.take_changes()
            if changes:
                self._undo_step()
                self._advance(changes)

    def _undo_step(self) -> None:
        """Go back a step where that is quick, so that a change does not move the clock."""
        if self.step and self._is_quick() and self.is_repeatable:
            before = self.step - 1
            self._jump_towards(before)
            while self.step < before:
                self._advance([], is_shown=False)

    def _seek_towards(self, goal: int) -> None:
        stage, give_up = self.run.stage, time.perf_counter() + _SEEK_BUDGET
        self._clock.reset()
        lasts = math.ceil(min(self.run.steps_shown, goal))
        first_shown = goal if stage.clear else max(goal - lasts, 0)
        if goal < self.step or self.step < first_shown - 1:
            self._jump_towards(max(first_shown - 1, 0))
        painted = 0
        while self.step < goal:
            is_shown = self.step + 1 >= first_shown
            self._advance([], is_shown)
            if first_shown and not stage.clear and self.run.has_feedback:
                self.rewind()  # The steps that were left out count after all.
                return
            painted += is_shown
            is_enough = painted == MOST_PAINTED_STEPS or time.perf_counter() > give_up
            if is_enough and self.step < goal:
                return
        self._goal = None

    def _jump_towards(self, step: int) -> None:
        """Get to `step` or before it, as near as takes no stepping."""
        if not self.scene.remembers:
            self.run.seek(step)
            self._arrive()
        elif step < self.step:
            self.run.recast(self.run.scene)
            self._arrive()

    def _arrive(self) -> None:
        """The run has a world that no step led to."""
        self._world = self.run.world
        self.paint_epoch += 1
        self._paint()

    def _advance(self, live: list[Event], is_shown: bool = True) -> None:
        run, step, restarts = self.run, self.step + 1, self.run.world.restarts
        events = [*run.events_at(step, run.world.box), *live]
        self._live_events += len(live)
        if live and self._keeps_events():
            for event in live:
                run.timeline.add(step, event)
        self._take_step(events, live)
        if run.world.restarts != restarts or not is_shown:
            self.paint_epoch += 1
        if is_shown:
            self._paint()

    def _take_step(self, events: list[Event], live: list[Event]) -> None:
        """`live` is the part of `events` that is new."""
        self.run.advance(events)

    def _paint(self) -> None:
        if not self.run.stage.clear:
            for listener in self.on_paint:
                listener()
