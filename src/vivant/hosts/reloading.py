"""Reload on save: noticing that a scene's files changed, and carrying its run across."""

import stat
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path
from typing import Any

from vivant.errors import VivantError
from vivant.geometry.box import Box
from vivant.loading import SCENE_MODULE, SceneRef, load
from vivant.scene.params import Value
from vivant.scene.pointers import Tracker
from vivant.scene.run import Run
from vivant.scene.scenes import Scene
from vivant.scene.simulation import parse_values
from vivant.scene.snapshot import Snapshot
from vivant.scene.world import World

_Stamps = dict[Path, tuple[int, int, int] | None]

# A flip-book's thousand images cost milliseconds a look, so a call is skipped for each so many.
_FILES_A_CALL, _MOST_SKIPPED = 100, 15


class Watcher:
    """Says when a file that a scene uses has been saved.

    It looks at the few files by name, which costs microseconds, and so works as well for editors
    that save by renaming and on network drives.
    """

    def __init__(self, scene: Scene) -> None:
        self._seen: _Stamps = {}
        self._saving: _Stamps | None = None
        self._unfinished, self._to_skip = False, 0
        self.follow(scene)

    def follow(self, scene: Scene) -> None:
        """Watch the files of this scene, as it comes to use them."""
        self._scene, self._unfinished = scene, False
        self._seen = {file: self._seen.get(file, stamp) for file, stamp in self._stamps().items()}

    def widen(self) -> None:
        """A load failed, so its files are unknown: watch the whole folder until one succeeds."""
        self._unfinished = True
        self._seen = self._stamps() | self._seen

    def changed(self) -> bool:
        """True once for each save, when two looks in a row agree that it is complete."""
        if self._to_skip:
            self._to_skip -= 1
            return False
        stamps = self._stamps()
        if not self._unfinished:
            self._seen = stamps | self._seen
        if all(self._seen.get(file) == stamp for file, stamp in stamps.items()):
            self._saving, self._to_skip = None, min(len(stamps) // _FILES_A_CALL, _MOST_SKIPPED)
            return False
        if stamps != self._saving:
            self._saving = stamps
            return False
        self._seen, self._saving = stamps, None
        return True

    def _stamps(self) -> _Stamps:
        scene = self._scene
        files = [*scene.reads.files]
        if scene.file:
            files.append(scene.file)
            if self._unfinished:
                files += [*scene.file.parent.glob("*.*"), *scene.file.parent.glob("*/*.py")]
        return {file: _stamp(file) for file in files if file.suffix != ".jsonl"}


def _stamp(file: Path) -> tuple[int, int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    # A package's folder changes whenever an editor puts a scratch file in it.
    if stat.S_ISDIR(status.st_mode):
        return 0, 0, 0
    return status.st_mtime_ns, status.st_size, status.st_ino


@dataclass(frozen=True)
class _Opening:
    """What `start` was given, and a digest of what it gave."""

    restarts: int
    seed: int
    box: Box
    digest: bytes


class Reloader:
    """Keeps a run up to date with its files. Make it before the run's first step.

    A simulation's state carries on if the new `start` gives what the old one gave. That takes in
    everything that `start` depends on: helpers, constants, files and the state's fields.
    """

    def __init__(self, reference: SceneRef, run: Run) -> None:
        self._reference, self._run = reference, run
        self._watcher = Watcher(run.scene)
        self._opening = _opening(run.world)

    def stepped(self) -> None:
        """Call this after each step, so that restarts are seen."""
        world = self._run.world
        if world.restarts != self._opening.restarts:
            self._opening = _opening(world)

    def poll(self) -> bool:
        """Reload if a file was saved, and say so. A mistake raises and changes nothing."""
        if not self._watcher.changed():
            return False
        try:
            self._reload()
        except BaseException:
            self._watcher.widen()
            raise
        self._watcher.follow(self._run.scene)
        return True

    def _reload(self) -> None:
        run, old, was = self._run, self._run.scene, self._run.world
        loaded = load(self._reference)
        defaults = {name: each.default for name, each in old.parameters.items()}
        scene = loaded(**still_chosen(old.values, defaults, loaded))
        values = loaded(**still_chosen(was.values, defaults, loaded)).values
        world = _moved(was, old, scene, run, dict(values))
        if scene.remembers and old.remembers:
            # State that the new code cannot use, or that a bug has spoiled, is no reason to stop.
            with suppress(Exception):
                if self._starts_alike(scene, world):
                    world.state = _recast(was.state, old)
                    _take_on(run, scene, world)
                    return
        fresh = Run(scene, seed=world.seed, params=world.values, box=world.box).world
        world.state, world.start_reads = fresh.state, fresh.start_reads
        world.restarts += scene.remembers
        opening = _opening(world)
        _take_on(run, scene, world)
        self._opening = opening

    def _starts_alike(self, scene: Scene, world: World) -> bool:
        then = self._opening
        again = Run(scene, seed=then.seed, params=world.values, box=then.box).world
        world.start_reads = again.start_reads
        return _opening(again).digest == then.digest


def still_chosen(
    values: Mapping[str, object], unchosen: Mapping[str, Value], new: Scene
) -> dict[str, Value]:
    """The values that someone changed from `unchosen`, and that fit the reloaded scene.

    The rest follow its file.
    """
    kept: dict[str, Value] = {}
    for name, value in values.items():
        if value != unchosen[name]:
            with suppress(VivantError):
                kept |= parse_values(new.parameters, {name: value})
    return kept


def _moved(was: World, old: Scene, new: Scene, run: Run, values: dict[str, Value]) -> World:
    """The same time and input on the new scene's stage, with no state yet."""
    world = replace(was, values=values, state=None, start_reads=frozenset())
    if (old.stage.size, old.stage.fit) != (new.stage.size, new.stage.fit):
        world.box = new.stage.box_for(run.size)
    if (pace := new.stage.rate / old.stage.rate) != 1:
        world.step, world.origin = round(was.step * pace), round(was.origin * pace)
        world.tracker = Tracker(1 / new.stage.rate)
    return world


def _take_on(run: Run, scene: Scene, world: World) -> None:
    """Step and draw a spare copy first, so that most mistakes show before the run is touched."""
    trial = Run(scene, size=run.size, pointer=run.script)
    trial.world = Snapshot.of(world).restore()
    trial.advance()
    trial.view(trial.world.step / scene.stage.rate)
    run.recast(scene, world)


def _opening(world: World) -> _Opening:
    digest = Snapshot.of(world.state).digest()
    return _Opening(world.restarts, world.seed, world.box, digest)


def _recast(state: object, scene: Scene) -> object:
    """A copy of the state, made of the classes and functions that were loaded last."""
    own = {SCENE_MODULE, *scene.modules}

    def reloaded(part: Any) -> object:
        if getattr(part, "__module__", None) not in own:
            return part
        return reduce(getattr, part.__qualname__.split("."), sys.modules[part.__module__])

    return Snapshot.of(state).restore(reloaded)
