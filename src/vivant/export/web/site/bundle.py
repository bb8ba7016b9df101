"""All that one scene needs on a page."""

import json
import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any

from vivant import gallery
from vivant.errors import VivantError
from vivant.export.web.site.baking import ART, DATA, Baker, named_files
from vivant.export.web.site.host import INDEX
from vivant.export.web.site.modules import scene_modules
from vivant.export.web.site.poster import Posters, make_posters
from vivant.export.web.site.reading import Reading
from vivant.export.web.site.rehearsal import rehearse
from vivant.export.web.site.watching import watching
from vivant.loading import SCENE_MODULE, SceneRef, load, open_run
from vivant.picture.assets import Assets
from vivant.scene.params import Value
from vivant.scene.run import Run
from vivant.scene.scenes import Scene
from vivant.scene.settings import Settings

# Deep, so that a scene can name a file some folders above its own.
_HOME = PurePosixPath("/scenes/a/b/c/d")
_GALLERY = Path(gallery.__file__).parent


@dataclass(frozen=True)
class Bundle:
    slug: str  # its name in addresses
    run: Run
    values: dict[str, Value]  # as the page has them
    files: dict[str, bytes]  # by their names in the scene's folder on the page
    needs: set[str]  # the modules that it imports
    posters: Posters
    is_gallery: bool
    needs_own_process: bool
    notes: list[str]

    @property
    def home(self) -> str:
        return str(_HOME / self.slug)

    @property
    def listing(self) -> list[str]:
        return [name for name in self.files if name != INDEX]


def make_bundle(
    reference: SceneRef, settings: Mapping[str, Any], slug_for: Callable[[str], str]
) -> Bundle:
    """Rehearse a scene with the `settings` of `open_run`, and collect what it uses."""
    with watching() as seen:
        scene = load(reference)
        file, name = _origin(scene)
        readings = {} if file is None else scene_modules(file, scene.modules)
        # The scene may have run before, with other images.
        scene = replace(scene, assets=Assets(scene.assets.folder, _used_at_load(scene, reference)))
        run = open_run(scene, Settings(**settings))
        posters = make_posters(run)
        shown = rehearse(open_run(scene, Settings(**settings)))
    folder, notes = file.parent if file else _GALLERY, []
    if file is not None:
        readings = scene_modules(file, scene.modules)
        if name not in readings[file].bound:
            raise VivantError(
                f"A page runs {file.name} to find its scene. Define {name} at the top level of "
                'that file, outside any function and `if __name__ == "__main__"`.'
            )
    baker, slug = Baker(folder), slug_for(name)
    baker.files |= {each.relative_to(folder).as_posix(): each.read_bytes() for each in readings}

    def moved(parameter: str, value: Value, start: Path = Path()) -> Value:
        """A value as the page has it, where an image lies elsewhere."""
        declared = scene.parameters.get(parameter)
        if not declared or declared.kind != "image" or value in (None, "", declared.default):
            return value
        return str(_HOME / slug / baker.bake(str(value), (start / str(value)).absolute()))

    values = {key: moved(key, value) for key, value in run.scene.values.items()}
    take = settings.get("input") and _take(Path(settings["input"]), moved)
    for key, path in scene.assets.used.items():
        if path.is_file():
            baker.bake(key, path)
    baker.bake_needs(shown | _families_named(readings))
    named = named_files(folder, readings.values(), ART)
    baker.bake_possible(named | set(map(str, seen.listed | seen.opened)))
    if not isinstance(reference, str | os.PathLike):  # Its file has run already, unwatched.
        seen.opened |= {folder / each for each in named_files(folder, readings.values(), DATA)}
    data = _data(folder, seen.opened)
    baker.files = data | baker.files
    for each in sorted(filter(os.path.isabs, named)):
        notes.append(f"The scene's source is public, and it spells out the path {each}.")
    for family in baker.bake_fonts():
        notes.append(
            f"The font {family!r} is installed here, and shows only for visitors who have it too. "
            "To publish it, give `font=` its file."
        )
    index = {
        "file": file and file.name,
        "name": name,
        "images": baker.images,
        "aliases": baker.aliases,
        "fonts": baker.fonts,
        "settings": {
            "seed": run.seed,
            "params": values,
            "pointer": run.script,
            "input": take and str(_HOME / slug / "_take.jsonl"),
        },
    }
    files = {**baker.files, **({"_take.jsonl": take} if take else {}), INDEX: _json(index)}
    needs = {each.name for reading in readings.values() for each in reading.imports}
    if file is None:
        needs.add(scene.code.__module__)
    return Bundle(
        slug, run, values, files, needs, posters, not file, len(readings) > 1 or bool(data), notes
    )


def _origin(scene: Scene) -> tuple[Path | None, str]:
    """The file to run and the name to take from it, or None and a gallery name."""
    home = scene.code.__module__
    is_gallery = home.startswith(f"{gallery.__name__}.")
    if scene.file and scene.file.parent != _GALLERY and scene.file.suffix == ".py":
        if is_gallery or home == SCENE_MODULE or home in scene.modules:
            return scene.file, scene.name
    elif is_gallery:
        return None, home.rpartition(".")[2].replace("_", "-")
    file = Path(getattr(sys.modules.get(home), "__file__", None) or "")
    if file.suffix != ".py" or not file.is_file() or home.partition(".")[0] == "vivant":
        raise VivantError("A page runs a scene's source, so the scene must be saved in a .py file.")
    return file.resolve(), scene.name


def _used_at_load(scene: Scene, reference: SceneRef) -> dict[str, Path]:
    """The files that the scene's module asked for, but none that a user gave an earlier run."""
    if isinstance(reference, str | os.PathLike) and scene.assets.folder != _GALLERY:
        return dict(scene.assets.used)
    return {key: path for key, path in scene.assets.used.items() if not Path(key).is_absolute()}


def _families_named(readings: Mapping[Path, Reading]) -> set[str | None]:
    """The default font, if the source draws text at any time."""
    return {None for reading in readings.values() if "text" in reading.of_vivant}


def _data(folder: Path, opened: set[Path]) -> dict[str, bytes]:
    files = {}
    for path in sorted(Path(os.path.normpath(each)) for each in opened):
        if not path.is_file():
            continue
        parts = path.relative_to(folder).parts if path.is_relative_to(folder) else None
        if parts is None or any(part.startswith(".") for part in parts):
            raise VivantError(
                f"The scene reads {path}, which would become public. "
                "A page gets only data files in the scene's folder that are not hidden."
            )
        files["/".join(parts)] = path.read_bytes()
    return files


def _take(path: Path, moved: Callable[[str, Value, Path], Value]) -> bytes:
    """A take that has been checked, with its images where the page has them."""
    lines: list[bytes] = []
    for line in filter(str.strip, path.read_text("utf-8-sig", errors="replace").split("\n")):
        try:
            fields = json.loads(line)
        except ValueError:
            break  # It was cut short.
        if not lines:
            fields["params"] = {k: moved(k, v, path.parent) for k, v in fields["params"].items()}
        elif fields["type"] == "set":
            fields["value"] = moved(fields["name"], fields["value"], path.parent)
        lines.append(_json(fields) + b"\n")
    return b"".join(lines)


def _json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()
