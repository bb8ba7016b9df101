"""Carrying a run and its settings across to code that has been loaded again."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, Self

from vivant.errors import VivantError
from vivant.geometry.box import Box
from vivant.loading import SCENE_MODULE
from vivant.scene.input.events import Event, SetParam, Timeline
from vivant.scene.input.pointers import Tracker
from vivant.scene.params import Value
from vivant.scene.run import Run
from vivant.scene.scenes import Scene
from vivant.scene.simulation import parse_values
from vivant.scene.snapshot import Snapshot
from vivant.scene.world import World


@dataclass(frozen=True)
class Start:
    """What a simulation's `start` was given, and a digest of what it gave."""

    seed: int
    box: Box
    digest: bytes | None  # None for a state that cannot be copied, and so never carries on

    @classmethod
    def of(cls, world: World) -> Self:
        """Of a world that has just started."""
        try:
            return cls(world.seed, world.box, Snapshot.of(world.state).digest())
        except VivantError:
            return cls(world.seed, world.box, None)


def sort_values(
    values: Mapping[str, object], scene: Scene
) -> tuple[dict[str, Value], dict[str, str]]:
    """Those that fit the scene, and why each of the others does not."""
    fitting: dict[str, Value] = {}
    causes: dict[str, str] = {}
    for name, value in values.items():
        try:
            fitting |= parse_values(scene.parameters, {name: value})
        except VivantError as error:
            causes[name] = str(error)
    return fitting, causes


def fitted_timeline(timeline: Timeline, scene: Scene) -> Timeline:
    """Without the changes of value that no longer fit."""

    def fitted(event: Event) -> Iterator[Event]:
        if isinstance(event, SetParam):
            fitting, _ = sort_values({event.name: event.value}, scene)
            yield from (SetParam(*each) for each in fitting.items())
        else:
            yield event

    return Timeline(((n, each) for n, event in timeline for each in fitted(event)), timeline.end)


def values_at(run: Run, step: int) -> dict[str, Value]:
    """What the run's opening values and its timeline make them by that step."""
    changes = (event for n, event in run.timeline if n <= step and isinstance(event, SetParam))
    return {**run.scene.values, **{each.name: each.value for each in changes}}


def carry(old: Run, start: Start, new: Run, values: dict[str, Value], box: Box) -> Start:
    """Give `new` the time and input of `old`. A mistake raises, and leaves `old` as it was.

    A simulation's state carries on if the new `start` gives what the old one gave. That takes in
    everything that `start` depends on: helpers, constants, files and the state's fields.
    """
    was, scene = old.world, new.scene
    world = replace(was, values=values, box=box, state=None)
    if was.insets is not None:
        world.insets = dict.fromkeys(was.insets)
    if (pace := new.stage.rate / old.stage.rate) != 1:
        world.step, world.origin = round(was.step * pace), round(was.origin * pace)
        world.tracker = Tracker(1 / new.stage.rate)
    if scene.remembers and old.scene.remembers and start.digest is not None:
        # State that the new code cannot use, or that a bug has spoiled, is no reason to stop.
        with suppress(Exception):
            again = Run(scene, seed=start.seed, params=values, box=start.box).world
            if Start.of(again) == start:
                world.state, world.start_reads = _recast(was.state, old.scene), again.start_reads
                _try_out(new, world)
                return start
    fresh = Run(scene, seed=world.seed, params=values, box=box).world
    world.state, world.start_reads = fresh.state, fresh.start_reads
    world.restarts += scene.remembers
    _try_out(new, world)
    return Start.of(world)


def _try_out(run: Run, world: World) -> None:
    """Step and draw a spare copy first, so that most mistakes show before the world is taken on."""
    run.world = Snapshot.of(world).restore()
    run.advance()
    run.view(run.world.step / run.stage.rate)
    run.world = world
    run.step_insets()


def _recast(state: object, scene: Scene) -> object:
    """A copy of the state, made of the classes and functions that were loaded last."""
    own = {SCENE_MODULE, *scene.modules}

    def reloaded(part: Any) -> object:
        if getattr(part, "__module__", None) not in own:
            return part
        return reduce(getattr, part.__qualname__.split("."), sys.modules[part.__module__])

    return Snapshot.of(state).restore(reloaded)
