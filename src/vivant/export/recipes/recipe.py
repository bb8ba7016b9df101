"""Recipes: how an output was made, kept in its metadata. docs/render.md gives the format.

A recipe is data. Reading one runs nothing, and opens no file that it names by a path.
"""

import html
import json
import mmap
import re
import zipfile
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import vivant
from vivant.errors import VivantError, did_you_mean
from vivant.export.encoders.lottie import ANIMATION
from vivant.export.files.atomic import atomic_file
from vivant.export.formats import Format, Holds
from vivant.export.recipes.references import RecipeFiles, store_file, store_sense, store_value
from vivant.export.spec import RenderSpec, varied_by
from vivant.picture.assets import as_path
from vivant.scene.params import Param, Value
from vivant.scene.scenes import Scene
from vivant.scene.settings import SENSES, Settings
from vivant.scene.stage import as_size

KEY, VERSION = "vivant-recipe", 2
_NUMBER = (int, float)
_TYPES: dict[str, type | tuple[type, ...]] = {
    "at": _NUMBER,
    "start": _NUMBER,
    "duration": _NUMBER,
    "fps": _NUMBER,
    "size": list,
    "seed": int,
    "params": dict,
    "pointer": (list, str),
    "input": (dict, str),
    "background": (list, str),
    "loop": bool,
    "plays": int,
    "poster": _NUMBER,
    "paper": str,
    "dpi": _NUMBER,
    "blur": int,
    "quality": int,
    "sheet": str,
    "cells": list,
    "sound": (dict, str),
    "camera": dict,
    "scroll": (*_NUMBER, list),
    "dark": bool,
}
# Every format holds the recipe as plain text that starts so, which one search finds in them all.
_OPENING = re.compile(rb'\{(?:"|&quot;)format(?:"|&quot;):(?:"|&quot;)' + KEY.encode())
# Characters that XML or PDF would escape. As JSON escapes they pass through both unchanged.
_DELICATE = re.compile(r"[<>&()']")
_MOST_BYTES = 2**20


def write_recipe(
    scene: Scene, asked: Settings, spec: RenderSpec, cells: Sequence[Value] = ()
) -> str:
    """`cells` are the values on a contact sheet."""
    timing, encoding = spec.timing, spec.encoding
    timed = timing.blur > 1 or not spec.is_still
    recipe = {
        "params": _stored_values(scene, spec.values),
        "seed": spec.seed,
        "size": None if asked.sheet and asked.size is None else spec.size,
        "at": timing.start if spec.is_still and (asked.at is not None or not asked.sheet) else None,
        "start": None if spec.is_still else timing.start or None,
        "duration": encoding.seconds or None,
        "fps": float(encoding.fps) if timed else None,
        "pointer": spec.pointer,
        "input": asked.input and store_file(as_path(asked.input)),
        "background": None if asked.background is None else spec.stage.background or "none",
        "loop": asked.loop or None,
        "plays": encoding.plays,
        "poster": None if asked.poster is None else float(asked.poster),
        "paper": asked.paper and str(asked.paper),
        "dpi": None if asked.dpi is None else float(asked.dpi),
        "blur": timing.blur if timing.blur > 1 else None,
        "quality": encoding.quality if spec.format.takes_quality(spec.is_still) else None,
        "sheet": asked.sheet,
        **{name: store_sense(name, value) for name, value in sorted(asked.senses.items())},
    }
    if varied := _varied_parameter(scene, asked.sheet):
        stored = [store_value(scene, varied, each) for each in cells]
        if stored != list(cells):
            recipe |= {"sheet": varied.name, "cells": stored}
    return _as_text(scene, recipe)


def save_recipe(scene: Scene, settings: Settings, path: Path) -> None:
    """Write a recipe that holds a seed, a size and parameters, and no output."""
    values = _stored_values(scene, scene(**settings.params).values)
    size = None if settings.size is None else as_size(settings.size)
    with atomic_file(path) as draft:
        text = _as_text(scene, {"params": values, "seed": settings.seed, "size": size})
        draft.write_text(f"{text}\n", encoding="ascii")


def _stored_values(scene: Scene, values: Mapping[str, Value]) -> dict[str, object]:
    """A file that the scene itself names is part of the scene."""
    stored = {name: store_value(scene, scene.parameters[name], values[name]) for name in values}
    return {
        name: stored[name]
        for name, each in scene.parameters.items()
        if values[name] != each.default or (each.kind != "image" and stored[name] == values[name])
    }


def _varied_parameter(scene: Scene, sheet: str | None) -> Param | None:
    return {name.casefold(): each for name, each in scene.parameters.items()}.get(varied_by(sheet))


def _as_text(scene: Scene, settings: Mapping[str, object]) -> str:
    """JSON in plain ASCII."""
    recipe = {"format": KEY, "version": VERSION, "vivant": vivant.__version__, "scene": scene.name}
    recipe |= {name: value for name, value in settings.items() if value is not None}
    text = json.dumps(recipe, separators=(",", ":"))
    return _DELICATE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def has_recipe(file: Path) -> bool:
    """Whether Vivant made this file."""
    with suppress(VivantError, OSError):
        return bool(read_recipe(file))
    return False


def read_recipe(file: Path) -> dict[str, Any]:
    """The checked recipe of a file that Vivant made, or of a JSON file that holds only that."""
    if not file.is_file():
        hint = did_you_mean(file.name, (each.name for each in file.parent.glob("*.*")))
        raise VivantError(f"There is no file {str(file)!r}.{hint}")
    try:
        recipe = _parse(file)
    except json.JSONDecodeError as error:
        raise VivantError(_json_mistake(file, error)) from None
    except (ValueError, RuntimeError, SyntaxError, EOFError, zipfile.BadZipFile, zlib.error):
        raise VivantError(f"The recipe in {file.name} is damaged.") from None
    if not isinstance(recipe, dict) or recipe.get("format") != KEY:
        raise VivantError(
            f"{file.name} has no recipe. Vivant did not make it, or another program stripped it."
        )
    if recipe.get("version") not in range(1, VERSION + 1):
        raise VivantError(
            f"The recipe in {file.name} has version {recipe.get('version')!r:.20}. "
            "Upgrade Vivant to read it."
        )
    for name, kind in _TYPES.items():
        if name in recipe and not isinstance(recipe[name], kind):
            raise VivantError(f"The recipe in {file.name} has a bad {name}: {recipe[name]!r:.40}.")
    return recipe


def _json_mistake(file: Path, error: json.JSONDecodeError) -> str:
    if file.suffix.lower() != ".json":
        return f"The recipe in {file.name} is damaged."
    # Pythons differ in whether they point at such a comma or past it.
    comma = re.compile(r",\s*[]}]").search(error.doc, len(error.doc[: error.pos].rstrip()) - 1)
    if comma and comma.start() <= error.pos:
        line = error.doc.count("\n", 0, comma.start()) + 1
        return f"{file.name}, line {line}: JSON takes no comma after the last item."
    return f"{file.name}, line {error.lineno}, column {error.colno}: {error.msg}."


def _parse(file: Path) -> object:
    if file.suffix.lower() == ".json" and file.stat().st_size <= _MOST_BYTES:
        whole = json.loads(file.read_bytes())
        about = whole.get("meta") if isinstance(whole, dict) and "layers" in whole else None
        return about.get("recipe") if isinstance(about, dict) else whole
    if not file.stat().st_size:
        return None
    with file.open("rb") as opened, mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if data[:3] == b"GIF":
            return _parse_gif(file)
        if data[:4] == b"PK\3\4":
            return _parse_archive(file)
        found = _OPENING.search(data)
        if found is None:
            return None
        start = found.start()
        del found  # It holds the map open.
        text = data[start : start + _MOST_BYTES].decode("latin-1")
        if data[:4] == b"%PDF":
            text = text.replace("\\\\", "\\")
    return json.JSONDecoder().raw_decode(html.unescape(text))[0]


def _parse_gif(file: Path) -> object:
    """The one format that cuts its text into pieces."""
    from PIL.GifImagePlugin import GifImageFile
    from PIL.Image import DecompressionBombError

    try:
        with GifImageFile(file) as image:
            text = image.info.get("comment", b"")
    except (DecompressionBombError, OSError) as error:
        raise ValueError from error
    return json.loads(text) if _OPENING.match(text) else None


def _parse_archive(file: Path) -> object:
    """A dotLottie has the recipe near the start of its animation."""
    try:
        with zipfile.ZipFile(file) as archive:
            if ANIMATION not in archive.namelist():
                return None
            with archive.open(ANIMATION) as animation:
                data = animation.read(_MOST_BYTES)
    except OSError as error:  # The file has opened already, so an offset in it is wrong.
        raise ValueError from error
    found = _OPENING.search(data)
    return found and json.JSONDecoder().raw_decode(data.decode("latin-1"), found.start())[0]


def open_recipe(file: Path, scene: Scene, say: Callable[[str], None]) -> Settings:
    """The seed, size and parameters of a recipe, but for those that the scene has lost."""
    recipe, files = read_recipe(file), RecipeFiles(file, scene)
    values = {}
    for name, stored in recipe.get("params", {}).items():
        if name in scene.parameters:
            values[name] = files.value(scene.parameters[name], stored)
        else:
            say(f"{scene.name} no longer has the parameter {name!r:.60}, so it is left out.")
    return Settings(seed=recipe.get("seed"), size=recipe.get("size"), params=values)


def follow(
    file: Path, scene: Scene, asked: Settings, format: Format, say: Callable[[str], None]
) -> Settings:
    """Settings for what `file` shows. What was asked wins, and what no longer fits is dropped."""
    recipe, files = read_recipe(file), RecipeFiles(file, scene)
    stored = {name: recipe[name] for name in _TYPES if name in recipe}
    values, cells = stored.pop("params", {}), stored.pop("cells", None)
    if strays := values.keys() - scene.parameters.keys():
        raise VivantError(
            f"{file.name} shows the scene {recipe.get('scene')!r:.60} with the parameter "
            f"{min(strays)!r:.60}, which {scene.name} does not have."
        )
    if recipe.get("scene") != scene.name:
        say(f"{file.name} shows the scene {recipe.get('scene')!r:.60}, not {scene.name!r}.")
    if recipe.get("vivant") != vivant.__version__:
        say(f"{file.name} was made by Vivant {recipe.get('vivant')!r:.20}, so it may differ.")

    chosen = {name.casefold().replace("-", "_") for name in asked.params}
    values = {
        name: files.value(scene.parameters[name], value)
        for name, value in values.items()
        if name.casefold() not in chosen
    }
    try:
        scene(**values)
    except VivantError as error:
        raise VivantError(f"{file.name}{_line_of(file, str(error))}: {error}") from None
    if "input" in stored and asked.input is None:
        stored["input"] = files.file(stored["input"], "--input FILE")

    senses = {name: stored.pop(name) for name in SENSES if name in stored}
    senses = {name: files.sense(name, senses[name]) for name in senses.keys() - asked.senses}

    _drop_misfits(stored, asked, format, chosen)
    if "paper" in stored:
        sized = Settings.of({"size": stored["paper"]})
        stored |= {"paper": sized.paper, "size": sized.size}
    varied = _varied_parameter(scene, stored.get("sheet"))
    if varied and asked.sheet is None and (cells or varied.kind == "image"):
        cells = cells or stored["sheet"].partition("=")[2].split(",")
        stored["sheet"] = f"{varied.name}={','.join(str(files.value(varied, c)) for c in cells)}"
    flags = {each.name: getattr(asked, each.name) for each in fields(asked)}
    flags["params"] = {**values, **asked.params}
    flags["senses"] = {**senses, **asked.senses}
    return replace(Settings(**stored), **{k: v for k, v in flags.items() if v is not None})


def _line_of(file: Path, message: str) -> str:
    """Where a typed recipe sets the parameter that `message` begins with."""
    key = f'"{message.split()[0]}"'.encode()
    lines = file.read_bytes().splitlines() if file.suffix.lower() == ".json" else []
    return next((f", line {n}" for n, line in enumerate(lines, 1) if key in line), "")


def _drop_misfits(
    stored: dict[str, Any], asked: Settings, format: Format, chosen: set[str]
) -> None:
    wants_motion = asked.duration is not None or asked.start is not None or bool(asked.loop)
    wants_motion |= asked.plays is not None or asked.poster is not None
    # To name one value of what a sheet varies is to pick that cell.
    varied = varied_by(stored.get("sheet"))
    picked = {"seed": asked.seed is not None, "time": asked.at is not None}.get(varied)
    if picked or varied in chosen or wants_motion or Holds.CONTACT_SHEET not in format.holds:
        stored.pop("sheet", None)
    if asked.at is not None or asked.sheet is not None or Holds.MOTION not in format.holds:
        stored.setdefault("at", stored.get("start"))
        if varied_by(asked.sheet) == "time":
            del stored["at"]
        for name in "start", "duration", "loop", "plays", "poster":
            stored.pop(name, None)
    elif wants_motion or Holds.STILL not in format.holds:
        stored.pop("at", None)
    if asked.size is not None:
        stored.pop("paper", None)
    is_recut = asked.start is not None or asked.duration is not None
    for name, fits in [
        ("blur", Holds.MOTION_BLUR in format.holds),
        ("plays", Holds.PLAYS in format.holds),
        ("poster", Holds.POSTER in format.holds and not is_recut),
        ("dpi", Holds.TRUE_SIZE in format.holds and (asked.size is None or asked.paper)),
    ]:
        if not fits:
            stored.pop(name, None)
    if not format.takes_quality(still=asked.at is not None or "at" in stored):
        stored.pop("quality", None)
    if "duration" not in stored and (asked.blur or stored.get("blur", 1)) == 1:
        stored.pop("fps", None)
