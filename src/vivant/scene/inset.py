"""One scene as a picture in another.

An inset that remembers, by a state or by kept paint, is part of its host's `World`. Only the
host's view knows where the inset lies, and so where the pointers are in it. A run that has such
insets therefore calls its view at every step, and `inset` takes its steps then.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from vivant import limits
from vivant.errors import VivantError
from vivant.geometry.arrays import Point, PointLike, as_number, as_point
from vivant.geometry.box import Box
from vivant.geometry.path import Path
from vivant.geometry.transform import Transform
from vivant.picture.assets import Assets
from vivant.picture.constructors.shapes import rect
from vivant.picture.nodes import Group, Image
from vivant.scene.input.events import Event, Resize, SetParam
from vivant.scene.input.pointers import Pointer
from vivant.scene.input.senses import Senses
from vivant.scene.keepers import Keeper, usual_keepers
from vivant.scene.moments import Frame
from vivant.scene.run import Run
from vivant.scene.scenes import Scene, as_scene
from vivant.scene.simulation import Simulation
from vivant.scene.stage import Size
from vivant.scene.world import InsetState, World

# Kept paint that outgrows its pixels gets this many times more, so that it is seldom resampled.
_HEADROOM, _LONGEST_SIDE = 1.5, 4096


class _NotFollowed(BaseException):
    """A run has reached this step without stepping its insets, as it knew of none."""


class _InsetRun(Run):
    """A run that `inset` steps, and gives its pointers."""

    def __init__(self, scene: Scene, f: Frame, box: Box, host: Run | None, name: str) -> None:
        super().__init__(scene, size=(1, 1), seed=f.seed, box=box, loop=f.loop)
        self.depth: int = 1 + (host.depth if isinstance(host, _InsetRun) else 0)
        limits.INSET_DEPTH.check(self.depth, " Does a scene show itself?")
        self.name: str = f"{host.name}/{name}" if isinstance(host, _InsetRun) else name
        self.heard: tuple[Pointer, ...] = ()
        self.host_senses = f._senses
        self.keepers = host.keepers if host else None
        self.keeper: Keeper | None = None
        if not scene.stage.clear:
            self.keeper = (self.keepers or usual_keepers()).keeper_for(self, self.name)

    def seek(self, step: int) -> None:
        """Its host decides which step it is at."""

    def _pointers(self, world: World, t: float) -> tuple[Pointer, ...]:
        return self.heard

    def _senses_at(self, world: World, t: float) -> Senses:
        return self.host_senses

    def resume(self, state: InsetState) -> None:
        self.world, self.size = state.world, state.pixels
        if self.keeper is not None:
            self.keeper.state = state.paint

    def follow(
        self,
        state: InsetState,
        goal: int,
        pointers: tuple[Pointer, ...],
        keys: frozenset[str],
        was_shown: bool,
    ) -> None:
        """Step to `goal`. In the time that it was not shown, it had no input."""
        self.resume(state)
        world, values = state.world, self.scene.values
        limits.SEEK_STEPS.check(goal - world.step)
        changes: list[Event] = [SetParam(n, x) for n, x in values.items() if world.values[n] != x]
        changes += [Resize(self.opening_box)] if self.opening_box != world.box else []
        # A press must reach exactly one of its steps, whatever the two rates.
        state.presses |= {each.id for each in pointers if each.pressed}
        if self.keeper is not None and state.paint is None:
            self.heard = pointers if world.step == goal else ()
            self.keeper.catch_up()
        while world.step < goal:
            self.heard, world.keys = (), frozenset()
            if was_shown or world.step + 1 == goal:
                self.heard = tuple([replace(p, pressed=p.id in state.presses) for p in pointers])
                world.keys, state.presses = keys, frozenset()
            self.advance(changes)
            changes = []
            if self.keeper is not None:
                self.keeper.catch_up()
        if self.keeper is not None:
            state.paint = self.keeper.state


def inset(
    scene: Scene | Simulation[Any] | type[Simulation[Any]],
    f: Frame,
    at: PointLike = (0, 0),
    size: PointLike | None = None,
    *,
    key: str | int | None = None,
) -> Group:
    """Another scene as a picture, clipped to the box of `size` whose top left is `at`.

    It has the time, seed, keys and senses of `f`, and its pointers in the scene's own units.
    `size` is that scene's own unless given. `key` tells insets of one scene apart, where they come
    and go.
    """
    if not isinstance(f, Frame):
        raise VivantError(f"`inset` takes the view's frame, `f`, not {type(f).__name__}.")
    host: Run | None = f._run
    inner = _scene_of(scene, host)
    corner, box = (
        as_point("at", at),
        Box(*as_point("size", inner.stage.size if size is None else size)),
    )
    name = f"{inner.name}:{key}"
    if host is not None:
        host.inset_counts[name] = count = host.inset_counts.get(name, 0) + 1
        name = f"{name}:{count}"
    if min(box) <= 0:
        return Group(())
    while True:
        try:
            return _shown(inner, f, corner, box, host, name).key(name)
        except _NotFollowed:
            if host is None:
                continue
            host.scene.inset_hosts.add(host.scene.code)
            if isinstance(host, _InsetRun):
                raise
            host.world.insets = _replayed(host)


def _scene_of(scene: object, host: Run | None) -> Scene:
    if isinstance(scene, Simulation):
        scene = replace(_scene_of(type(scene), host), values=dict(scene._values))
    elif isinstance(scene, type) and issubclass(scene, Simulation):
        scene = scene_of_class(scene, host.scene.assets if host else None)
    if not isinstance(scene, Scene):
        hint = f" Load it first, with v.load({scene!r})." if isinstance(scene, str) else ""
        raise VivantError(f"`inset` takes a scene, not {type(scene).__name__}.{hint}")
    return replace(scene, inset_hosts=host.scene.inset_hosts) if host else scene


def scene_of_class(simulation: type[Simulation[Any]], hosts_assets: Assets | None) -> Scene:
    """Its files lie beside its own source. A page, which has one folder, uses its host's."""
    return _remembered_scene(simulation)


_remembered_scene: Callable[[Any], Scene] = lru_cache(maxsize=64)(as_scene)


def _replayed(host: Run) -> dict[str, InsetState | None] | None:
    """The insets that the host would have now, had it followed them from the start."""
    again = Run(
        host.scene,
        size=host.size,
        seed=host.seed,
        pointer=host.script,
        events=host.timeline,
        box=host.opening_box,
        loop=host.loop,
    )
    again.keepers, again.feeds = host.keepers, host.feeds
    limits.SEEK_STEPS.check(host.world.step)
    while again.world.step < host.world.step:
        again.advance(host.events_at(again.world.step + 1, again.world.box))
    return again.world.insets


def _shown(scene: Scene, f: Frame, at: Point, size: Box, host: Run | None, name: str) -> Group:
    stage, t = scene.stage, max(as_number("f.t", f.t), 0.0)
    box, states = stage.box_for(size), host.world.insets if host else {}
    remembers = scene.remembers or not stage.clear or name in (states or ())
    now, is_stepping = (host.world.step, host.is_stepping) if host else (0, False)
    run = host.inset_runs.get(name) if host and remembers else None
    if not isinstance(run, _InsetRun) or run.scene.code is not scene.code:
        run = _InsetRun(scene, f, box, host, name)
    run.host_senses = f._senses
    run.size = _pixels(size, host.viewport.a if host else 1.0)
    pointers = _pointers_in(f, Transform.move(*at) @ stage.viewport(box, size))
    if not remembers:
        run.world.step, run.world.keys = run.step_at(t), f.keys
    elif states is None:
        raise _NotFollowed
    else:
        if host is not None:
            host.inset_runs[name] = run
        state = states.get(name)
        if state is None or state.seen != now:
            # It changes only at its host's steps, so that the frame rate changes nothing.
            if host is not None and not is_stepping:
                return Group(())
            run.scene, run.seed, run.opening_box = scene, f.seed, box
            state = _state_for(run, states, name, run.step_at(t))
            run.follow(state, run.step_at(t), pointers, f.keys, was_shown=state.seen == now - 1)
            state.seen = now
        run.resume(state)
    if is_stepping:  # Nobody looks at it, but the view may place other things by its bounds.
        return Group((rect(*at, *size),))
    if run.keeper is not None:
        return Group((Image(run.keeper.kept_source(), at, size),))
    run.heard, viewport = pointers, Transform.move(*at) @ stage.viewport(run.world.box, size)
    left, top = max(viewport.e, at[0]), max(viewport.f, at[1])
    window = Path.rect(left, top, size.width - 2 * (left - at[0]), size.height - 2 * (top - at[1]))
    backdrop = (rect(*at, *size, fill=stage.background),) if stage.background else ()
    picture = Group((*backdrop, Group((run.view(t),), viewport).clip(window)))
    return picture.isolate() if picture.blends else picture


def _state_for(
    run: _InsetRun, states: dict[str, InsetState | None], name: str, goal: int
) -> InsetState:
    """What it remembers, or a new start where that cannot lead to step `goal`."""
    state = states.get(name)
    if state is not None and state.world.step <= goal and state.world.seed == run.seed:
        state.pixels = _grown(state.pixels, run.size) if run.keeper else run.size
        return state
    run.heard = ()
    run.recast(run.scene)
    if state is None and name in states:  # Its code has been reloaded, so it starts from now.
        run.world.step = run.world.origin = goal
    states[name] = state = InsetState(run.world, run.size)
    return state


def _pointers_in(f: Frame, viewport: Transform) -> tuple[Pointer, ...]:
    k, _, _, _, left, top = viewport
    return tuple(
        [
            replace(
                each,
                at=((each.at[0] - left) / k, (each.at[1] - top) / k),
                velocity=(each.velocity[0] / k, each.velocity[1] / k),
            )
            for each in f.pointers
        ]
    )


def _pixels(size: tuple[float, float], zoom: float) -> Size:
    zoom = min(zoom, _LONGEST_SIDE / max(size))
    return max(round(size[0] * zoom), 1), max(round(size[1] * zoom), 1)


def _grown(held: Size, needed: Size) -> Size:
    """The pixels for kept paint. They never get fewer, which would blur it for good."""
    if not math.isclose(held[0] * needed[1], held[1] * needed[0], abs_tol=max(*held, *needed)):
        return _pixels(needed, max(max(held) / max(needed), 1.0))
    return held if needed[0] <= held[0] else _pixels(needed, _HEADROOM)
