"""One run of a scene: the same seed, parameters and input give the same pictures."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from vivant import limits
from vivant.errors import VivantError, did_you_mean
from vivant.geometry.arrays import PointLike, as_number, as_point
from vivant.geometry.box import Box
from vivant.geometry.path import Path
from vivant.geometry.transform import Transform
from vivant.picture.collector import uncollected
from vivant.picture.constructors.shapes import rect
from vivant.picture.media import media
from vivant.picture.nodes import Group, Picture, Source, flatten
from vivant.scene.checkpoints import Checkpoints
from vivant.scene.input.events import (
    Event,
    Key,
    PointerAt,
    PointerGone,
    Resize,
    Restart,
    Sense,
    SetParam,
    Timeline,
)
from vivant.scene.input.pointers import Pointer, Script, Tracker, scripted
from vivant.scene.input.senses import Senses
from vivant.scene.keepers import Keepers
from vivant.scene.moments import START_STREAM, Frame, Tick, random_stream
from vivant.scene.scenes import Scene, SceneLike, as_scene
from vivant.scene.simulation import Simulation
from vivant.scene.stage import as_size
from vivant.scene.world import World

if TYPE_CHECKING:
    from vivant.scene.camera.recorded import RecordedVisitors

_CHECKPOINT_BYTES = 64 * 2**20
# In steps. Times such as 0.1 * 3 fall a hair short of the step that they mean.
_STEP_SLACK = 1e-6
# In pixels. A thinner bar rounds to nothing, and so needs no clip.
_THINNEST_BAR = 0.5


class Run:
    """Gives the picture of a scene at any time, stepping and seeking as needed.

    `size` is the output's, in pixels. `pointer` is a point in scene units or "wander". `events`
    and `box` replay recorded input. `loop` tells the scene that its output repeats after that long.
    """

    def __init__(
        self,
        scene: SceneLike,
        *,
        size: PointLike | None = None,
        seed: int = 0,
        params: Mapping[str, object] | None = None,
        pointer: PointLike | str | None = None,
        events: Iterable[tuple[int, Event]] = (),
        box: Box | None = None,
        loop: float | None = None,
    ) -> None:
        self._asked_loop = loop
        self.keepers: Keepers | None = None  # of insets' paint, if not the usual ones
        self.feeds: dict[str, Any] = {}  # senses' values that no take or world may hold
        self.is_stepping = False  # whether the view is being called only to step its insets
        self.inset_counts: dict[str, int] = {}  # in the view under way, by name
        self.has_feedback = False  # whether a view has read `f.previous`
        # Set by a painter that keeps the paint, while it calls the view. It takes a box of pixels.
        self.read_paint: Callable[[tuple[int, int, int, int]], Source] | None = None
        self.recast(as_scene(scene)(**params or {}))
        self.size = as_size(self.stage.pixels if size is None else size)
        self.seed = as_seed(seed)
        self.script = as_script(pointer)
        self.timeline = events if isinstance(events, Timeline) else Timeline(events)
        self.opening_box = box or self.stage.box_for(self.size)

    def recast(self, scene: Scene, world: World | None = None) -> None:
        """Carry on from `world` with other code, as after a reload."""
        self.scene, self.stage, self._world = scene, scene.stage, world
        self.loop = self.stage.loop or self._asked_loop
        self._checkpoints = Checkpoints[World](self.stage.rate, _CHECKPOINT_BYTES)
        self.inset_runs: dict[str, Run] = {}
        self._recorded: RecordedVisitors | None = None
        self._draw: Callable[..., Any] = scene.code
        self._simulation = scene.code() if isinstance(scene.code, type) else None
        if self._simulation is not None:
            self._simulation._is_running = True

    @property
    def world(self) -> World:
        """What the run remembers now. Set it to carry on from another run's."""
        if self._world is None:
            tracker = Tracker(1 / self.stage.rate)
            world = World(self.seed, dict(self.scene.values), self.opening_box, tracker)
            self._apply(world, self.events_at(0, world.box))
            self._start(world)
            self._world = world
            if self.scene.code in self.scene.inset_hosts:
                world.insets = {}
                try:
                    self.step_insets()
                except BaseException:
                    self._world = None
                    raise
            return world
        return self._world

    @world.setter
    def world(self, world: World) -> None:
        self._world = world

    @property
    def viewport(self) -> Transform:
        """From scene units to the output's pixels."""
        return self.stage.viewport(self.world.box, self.size)

    @property
    def steps_shown(self) -> float:
        """How many steps kept paint lasts. What is fed back may last for ever."""
        return math.inf if self.has_feedback else self.stage.steps_shown

    def picture(self, t: float) -> Group:
        """All that the output shows at `t` seconds, in pixels, background included."""
        return self.present(self.view(t))

    @uncollected
    def view(self, t: float) -> Group:
        """What the scene itself draws at `t` seconds, in its own units."""
        self.seek(self.step_at(t))
        world, frame = self.world, self._frame(t)
        self.inset_counts = {}
        with self.scene.assets.active():
            if self._simulation is None:
                declared = self.scene.parameters
                given = {name: declared[name].for_scene(x) for name, x in world.values.items()}
                drawn = self._draw(frame, **given)
            else:
                drawn = self._tuned(self._simulation, world).view(world.state, frame)
            if drawn is None:
                raise VivantError(
                    f"{self.scene.name} drew nothing. Put `yield` before each picture, "
                    "as in `yield v.circle(...)`."
                )
            return Group(flatten(drawn))

    def present(self, view: Picture) -> Group:
        """Fit something in scene units to the output, over the background."""
        color, viewport = self.stage.background, self.viewport
        backdrop = (rect(0, 0, *self.size, fill=color),) if color else ()
        if max(viewport.e, viewport.f) < _THINNEST_BAR:
            return Group((*backdrop, Group((view,), viewport)))
        window = Path.rect(*_whole_pixels(viewport, self.world.box))
        return Group((*backdrop, Group((view,), viewport).clip(window)))

    def step_at(self, t: float) -> int:
        """The last step that ends by time `t`."""
        if as_number("time", t) < 0:
            raise VivantError(f"Time starts at 0, so there is no picture at {t:g} s.")
        return math.floor(t * self.stage.rate + _STEP_SLACK)

    def seek(self, step: int) -> None:
        """Bring the world to `step`, from the nearest checkpoint if that is closer."""
        now = self._world.step if self._world and self._world.step <= step else -1
        if now == step:
            return
        self._world = self._checkpoints.latest(now, step) or (self._world if now >= 0 else None)
        world = self.world
        remembers = self._simulation is not None or world.insets is not None
        is_stepped = remembers or self.recorded_visitors() is not None
        if is_stepped:
            limits.SEEK_STEPS.check(step - world.step)
        while world.step < step:
            if not is_stepped:
                world.step = min(step, self.timeline.next_from(world.step + 1) or step) - 1
            try:
                self.advance(self.events_at(world.step + 1, world.box))
            except BaseException:
                # The step may have left its state half changed.
                self._world = None
                raise
            if is_stepped:
                self._checkpoints.offer(world.step, world)

    def events_at(self, step: int, box: Box) -> Sequence[Event]:
        """The timeline's, and those of the visitors in a file that stands in for a camera."""
        events, recorded = self.timeline.at(step), self.recorded_visitors()
        return [*events, *recorded.events(step, self.stage.rate, box)] if recorded else events

    def recorded_visitors(self) -> RecordedVisitors | None:
        if self._recorded is None and isinstance(name := self.stage.senses.get("camera"), str):
            with self.scene.assets.active():
                self._recorded = media().visitors(media().find(name, "video"))
        return self._recorded

    def advance(self, events: Iterable[Event] = ()) -> None:
        """Take one step, after `events`. Live hosts call this, and nothing is kept of them."""
        world = self.world
        world.step += 1
        if self._apply(world, events):
            world.origin, world.restarts = world.step, world.restarts + 1
            world.insets = None if world.insets is None else {}
            self._start(world)
        elif self._simulation is not None:
            with self.scene.assets.active():
                state = self._tuned(self._simulation, world).step(world.state, self._tick(world))
            if state is None and world.state is not None:
                raise VivantError(f"{self.scene.name}.step must end with `return state`.")
            world.state = state
        self.step_insets()

    def step_insets(self) -> None:
        """Insets that remember take their steps in the view, which alone knows where they lie."""
        if self.world.insets is not None:
            self.is_stepping = True
            try:
                self.view(self.world.step / self.stage.rate)
            finally:
                self.is_stepping = False

    def _apply(self, world: World, events: Iterable[Event]) -> bool:
        """Returns whether the scene must start again."""
        t, restart = world.step / self.stage.rate, False
        for event in events:
            match event:
                case PointerAt():
                    world.tracker.move(event, t)
                case PointerGone(id):
                    world.tracker.leave(id, t)
                case Key(name, down):
                    world.keys = world.keys | {name} if down else world.keys - {name}
                case SetParam(name, value):
                    restart |= name in world.start_reads and world.values[name] != value
                    world.values[name] = value
                case Resize(box):
                    world.box = box
                case Restart(seed):
                    world.seed, restart = seed, True
                case Sense(name, reading):
                    world.senses = {**world.senses, name: reading}
        return restart

    def _start(self, world: World) -> None:
        if self._simulation is None:
            return
        simulation, reads = self._tuned(self._simulation, world), set[str]()
        simulation._reads = reads
        try:
            with self.scene.assets.active():
                world.state = simulation.start(world.box, random_stream(world.seed, START_STREAM))
        finally:
            simulation._reads, world.start_reads = None, frozenset(reads)

    def _tuned(self, simulation: Simulation[Any], world: World) -> Simulation[Any]:
        simulation._values, simulation._loop = world.values, self.loop
        return simulation

    def _pointers(self, world: World, t: float) -> tuple[Pointer, ...]:
        tracked = world.tracker.pointers(t)
        if self.script is None:
            return tracked
        return (*tracked, scripted(self.script, t, world.box, self.loop))

    def _senses_at(self, world: World, t: float) -> Senses:
        values = {**self.stage.senses, **world.senses, **self.feeds}
        return Senses(t, self.stage.loop, values, self.scene.senses_asked)

    def _tick(self, world: World) -> Tick:
        rate, step = self.stage.rate, world.step - world.origin
        return Tick(
            t=step / rate,
            box=world.box,
            seed=world.seed,
            pointers=self._pointers(world, world.step / rate),
            keys=world.keys,
            loop=self.loop,
            _senses=self._senses_at(world, world.step / rate),
            dt=1 / rate,
            step=step,
        )

    def _frame(self, t: float) -> Frame:
        world, stage = self.world, self.stage
        stepped = world.step / stage.rate
        own = max(t - world.origin / stage.rate, 0.0)
        period = stage.loop or stage.duration or (stage.closes_loop and self.loop) or 1.0
        return Frame(
            t=own,
            box=world.box,
            seed=world.seed,
            pointers=self._pointers(world, max(t, stepped)),
            keys=world.keys,
            loop=self.loop,
            _senses=self._senses_at(world, t),
            phase=own % period / period,
            since_step=max(t - stepped, 0.0),
            transparent=stage.transparent,
            tweened=stage.tweened,
            _run=self,
        )


def as_seed(seed: object) -> int:
    if not isinstance(seed, numbers.Integral) or int(seed) < 0:
        raise VivantError(f"A seed is a whole number, 0 or more, not {seed!r}.")
    return int(seed)


def as_script(pointer: PointLike | str | None) -> Script | None:
    if not isinstance(pointer, str):
        return None if pointer is None else as_point("pointer", pointer)
    if pointer.strip().lower() != "wander":
        hint = did_you_mean(pointer, ["wander"])
        raise VivantError(f"A pointer is X,Y or 'wander', not {pointer!r}.{hint}")
    return "wander"


def _whole_pixels(viewport: Transform, box: Box) -> tuple[int, int, int, int]:
    """The box on the output as x, y, w, h. Bars that end on whole pixels have crisp edges."""
    left, top = round(viewport.e), round(viewport.f)
    right, bottom = (round(edge) for edge in viewport.apply(box).tolist())
    return left, top, max(right - left, 1), max(bottom - top, 1)
