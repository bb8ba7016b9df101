"""Finding a scene by name: in the gallery, or in a user's file with the modules beside it."""

import ast
import importlib
import inspect
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import replace
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import TypeAlias

from vivant import gallery
from vivant.errors import VivantError, did_you_mean, unknown
from vivant.picture.assets import Assets, as_path
from vivant.reads import note
from vivant.scene.input.senses import MICROPHONE
from vivant.scene.input.takes import Take, read_take
from vivant.scene.lint import warn_of_mistakes
from vivant.scene.run import Run
from vivant.scene.scenes import Scene, SceneLike, as_scene
from vivant.scene.settings import Settings
from vivant.scene.simulation import Simulation

SceneRef: TypeAlias = SceneLike | str | os.PathLike[str]
Rewrite: TypeAlias = Callable[[ast.Module], ast.Module]

# Not the file's own name, which may be that of another module, such as `random`.
SCENE_MODULE = "__scene__"

_loading: ContextVar[Path | None] = ContextVar("loading", default=None)


class _ScriptEnds(BaseException):
    """The file being loaded has defined its scene, and now asks to show it."""


def end_script_if_loading() -> None:
    """A script may end with `v.play(...)`. When a command loads it, it has a host already."""
    if _loading.get():
        raise _ScriptEnds


def skip_if_loading(*scenes: SceneRef) -> bool:
    """Whether to skip an export of `scenes`, because it stands in a file that is being loaded.

    The file carries on, as it may define more scenes. One that exports itself by name ends here.
    """
    file = _loading.get()
    for scene in scenes:
        if file and isinstance(scene, str | os.PathLike):
            with suppress(VivantError):
                if locate(os.fspath(scene).strip())[0] == file:
                    raise _ScriptEnds
    return file is not None


def load(scene: SceneRef) -> Scene:
    """A scene from a gallery name, `file.py`, `file.py:name`, or the scene itself.

    A file is run afresh each time, and so are the modules beside it that it imports.
    """
    if not isinstance(scene, str | os.PathLike):
        return as_scene(scene)
    text = os.fspath(scene).strip()
    if known := gallery.module_of(text):
        module = importlib.import_module(f"{gallery.__name__}.{known}")
        return replace(_pick(module, text, None), name=known.replace("_", "-"))
    file, name = locate(text)
    return load_file(file, name)


def open_run(scene: SceneRef, settings: Settings = Settings()) -> Run:
    """A run with these settings, which override their take's."""
    loaded = load(scene)
    return take_for(loaded, settings).run(loaded, settings)


def take_for(scene: Scene, settings: Settings) -> Take:
    """The take that the settings replay, or an empty one."""
    if settings.input is None:
        return Take()
    take = read_take(as_path(settings.input), scene)
    # A sense that is given takes the place of the take's, unless it is for after the take.
    return take.without({name for name, each in settings.senses.items() if each != MICROPHONE})


def locate(reference: str) -> tuple[Path, str | None]:
    """The file of `file.py` or `file.py:name`, and the name."""
    head, _, tail = reference.rpartition(":")
    file, name = (head, tail) if head.lower().endswith(".py") else (reference, None)
    path = as_path(file)
    for meant in (path, Path(f"{path}.py")):
        if meant.suffix.lower() == ".py" and meant.is_file():
            return meant.resolve(), name
    beside = [str(each) for each in path.parent.glob("*.py")]
    if path.suffix.lower() == ".py":
        hint = did_you_mean(path, [*beside, *gallery.NAMES])
        raise VivantError(f"There is no file {file!r}.{hint}")
    if path.is_file():
        raise VivantError(f"A scene is a .py file or a gallery name, and {file!r} is neither.")
    raise unknown("scene", reference, [*gallery.NAMES, *beside])


def load_file(
    file: Path,
    name: str | None = None,
    assets: Assets | None = None,
    rewrite: Rewrite | None = None,
) -> Scene:
    """Run a scene's file. `assets` says where its files are, if not beside it.

    `rewrite` changes its code, and that of the modules beside it, before they run.
    """
    if _loading.get() == file:
        # It names itself, as in `v.load(__file__)`, and would never stop loading.
        raise _ScriptEnds
    assets = assets or Assets(file.parent)
    modules = _beside.start_over(file.parent, rewrite)
    loader = _Fresh(SCENE_MODULE, str(file), rewrite)
    spec = spec_from_file_location(SCENE_MODULE, file, loader=loader)
    assert spec is not None and spec.loader is not None
    module = sys.modules[SCENE_MODULE] = module_from_spec(spec)
    token = _loading.set(file)
    try:
        with assets.active(), suppress(_ScriptEnds):
            spec.loader.exec_module(module)
    finally:
        _loading.reset(token)
    return replace(_pick(module, file.name, name), file=file, assets=assets, modules=modules)


def _pick(module: ModuleType, where: str, name: str | None) -> Scene:
    found = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, Scene | Simulation)
        or (inspect.isclass(value) and issubclass(value, Simulation) and value is not Simulation)
    }
    if not found:
        raise VivantError(
            f"{where} has no scene. Put @v.animation(...) above a function, "
            "or subclass v.Simulation."
        )
    if name is None:
        # A scene that the file only imports, or builds another on, is not the one it means.
        own = {key: each for key, each in found.items() if _home(each) == module.__name__}
        tuned = {key: each for key, each in found.items() if isinstance(each, Simulation)}
        names = list(tuned or own or found)
        if len(names) > 1:
            raise VivantError(
                f"{where} has several scenes: {', '.join(names)}. Pick one, as {where}:{names[0]}"
            )
        name = names[0]
    if name not in found:
        raise unknown(f"scene in {where}:", name, found)
    scene = as_scene(found[name])
    # What the file sets, as in `Pond(count=5)`, is its default: no user has chosen it.
    parameters = {
        key: replace(each, default=scene.values[key]) for key, each in scene.parameters.items()
    }
    return replace(scene, name=name, parameters=parameters)


def _home(scene: object) -> str:
    return (scene.code if isinstance(scene, Scene) else scene).__module__


class _Fresh(SourceFileLoader):
    """Always compiles the source. Cached bytecode misses an edit made within the same second."""

    def __init__(self, fullname: str, path: str, rewrite: Rewrite | None) -> None:
        super().__init__(fullname, path)
        self._rewrite = rewrite

    def get_code(self, fullname: str) -> CodeType:
        note(Path(self.path))
        source = self.get_data(self.path)
        if b"\0" in source:
            # Python's own complaint names no file. PowerShell's `>` writes such UTF-16.
            raise VivantError(f"{self.path} is not UTF-8 text. Save it again as UTF-8.")
        tree = ast.parse(source, self.path)
        warn_of_mistakes(tree, self.path)
        return self.source_to_code(self._rewrite(tree) if self._rewrite else tree, self.path)


class _Beside:
    """Finds the modules beside the scene last loaded, after Python's own and installed ones."""

    def __init__(self) -> None:
        self._folder = Path()
        self._found: dict[str, Path] = {}
        self._rewrite: Rewrite | None = None

    def start_over(self, folder: Path, rewrite: Rewrite | None) -> dict[str, Path]:
        """Forget the last scene's modules. Returns the record of this one's, which fills up."""
        for name in self._found:
            sys.modules.pop(name, None)
        self._folder, self._found, self._rewrite = folder, {}, rewrite
        importlib.invalidate_caches()
        if self not in sys.meta_path:
            sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        return self._found

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path or [*sys.path, str(self._folder)])
        top = name.partition(".")[0]
        if spec is None or top == __package__:
            return spec
        origin = Path(spec.origin or next(iter(spec.submodule_search_locations or ()), ""))
        if origin == self._folder / f"{top}.py" or origin.is_relative_to(self._folder / top):
            self._found[name] = origin
            if origin.suffix == ".py":
                spec.loader = _Fresh(name, str(origin), self._rewrite)
        return spec


_beside = _Beside()
