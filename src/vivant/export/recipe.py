"""Recipes: how an output was made, kept in its metadata. docs/render.md gives the format.

A recipe is data. Reading one runs nothing, and opens no file that it names by a path.
"""

import html
import json
import mmap
import re
from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path, PureWindowsPath
from typing import Any

import vivant
from vivant.errors import VivantError, did_you_mean
from vivant.export.formats import Format
from vivant.export.spec import RenderSpec, varied_by
from vivant.scene.scenes import Scene
from vivant.scene.settings import Settings

KEY, VERSION = "vivant-recipe", 1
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
    "input": str,
    "background": (list, str),
    "loop": bool,
    "blur": int,
    "quality": int,
    "sheet": str,
}
# Every format holds the recipe as plain text that starts so, which one search finds in them all.
_OPENING = re.compile(rb'\{(?:"|&quot;)format(?:"|&quot;):(?:"|&quot;)' + KEY.encode())
# Characters that XML or PDF would escape. As JSON escapes they pass through both unchanged.
_DELICATE = re.compile(r"[<>&()']")
_MOST_BYTES = 2**20


def write_recipe(scene: Scene, asked: Settings, spec: RenderSpec) -> str:
    """JSON in plain ASCII. Files are in it by their bare names."""
    timing, encoding, values = spec.timing, spec.encoding, dict(spec.values)
    for name, each in scene.parameters.items():
        if each.kind == "image" and values[name] == each.default:
            del values[name]
        elif each.kind == "image":
            values[name] = _bare(values[name])
    timed = timing.blur > 1 or not spec.is_still
    recipe = {
        "format": KEY,
        "version": VERSION,
        "vivant": vivant.__version__,
        "scene": scene.name,
        "params": values,
        "seed": spec.seed,
        "size": None if asked.sheet and asked.size is None else spec.size,
        "at": timing.start if spec.is_still and (asked.at is not None or not asked.sheet) else None,
        "start": None if spec.is_still else timing.start or None,
        "duration": encoding.seconds or None,
        "fps": float(encoding.fps) if timed else None,
        "pointer": spec.pointer,
        "input": asked.input and _bare(asked.input),
        "background": None if asked.background is None else spec.stage.background or "none",
        "loop": asked.loop or None,
        "blur": timing.blur if timing.blur > 1 else None,
        "quality": encoding.quality if spec.format.takes_quality(spec.is_still) else None,
        "sheet": asked.sheet,
    }
    text = json.dumps({k: v for k, v in recipe.items() if v is not None}, separators=(",", ":"))
    return _DELICATE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def read_recipe(file: Path) -> dict[str, Any]:
    """The checked recipe of a file that Vivant made, or of a JSON file that holds only that."""
    if not file.is_file():
        hint = did_you_mean(file.name, (each.name for each in file.parent.glob("*.*")))
        raise VivantError(f"There is no file {str(file)!r}.{hint}")
    try:
        recipe = _parse(file)
    except (ValueError, RecursionError, SyntaxError):
        raise VivantError(f"The recipe in {file.name} is damaged.") from None
    if not isinstance(recipe, dict) or recipe.get("format") != KEY:
        raise VivantError(
            f"{file.name} has no recipe. Vivant did not make it, or another program stripped it."
        )
    if recipe.get("version") != VERSION:
        raise VivantError(
            f"The recipe in {file.name} has version {recipe.get('version')!r:.20}. "
            "Upgrade Vivant to read it."
        )
    for name, kind in _TYPES.items():
        if name in recipe and not isinstance(recipe[name], kind):
            raise VivantError(f"The recipe in {file.name} has a bad {name}: {recipe[name]!r:.40}.")
    return recipe


def _parse(file: Path) -> object:
    if file.suffix.lower() == ".json" and file.stat().st_size <= _MOST_BYTES:
        return json.loads(file.read_bytes())
    if not file.stat().st_size:
        return None
    with file.open("rb") as opened, mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if data[:3] == b"GIF":
            from PIL.GifImagePlugin import GifImageFile

            # The one format that cuts its text into pieces.
            with GifImageFile(file) as image:
                text = image.info.get("comment", b"")
            return json.loads(text) if _OPENING.match(text) else None
        found = _OPENING.search(data)
        if found is None:
            return None
        start = found.start()
        del found  # It holds the map open.
        text = data[start : start + _MOST_BYTES].decode("latin-1")
        if data[:4] == b"%PDF":
            text = text.replace("\\\\", "\\")
    return json.JSONDecoder().raw_decode(html.unescape(text))[0]


def follow(
    file: Path, scene: Scene, asked: Settings, format: Format, say: Callable[[str], None]
) -> Settings:
    """A request for what `file` shows. What was asked wins, and what no longer fits is dropped."""
    recipe = read_recipe(file)
    stored = {name: recipe[name] for name in _TYPES if name in recipe}
    values = stored.pop("params", {})
    if strays := values.keys() - scene.parameters.keys():
        raise VivantError(
            f"{file.name} shows the scene {recipe.get('scene')!r:.60} with the parameter "
            f"{min(strays)!r:.60}, which {scene.name} does not have."
        )
    if recipe.get("scene") != scene.name:
        say(f"{file.name} shows the scene {recipe.get('scene')!r:.60}, not {scene.name!r}.")
    if recipe.get("vivant") != vivant.__version__:
        say(f"{file.name} was made by Vivant {recipe.get('vivant')!r:.20}, so it may differ.")

    folders = [file.parent, Path.cwd(), scene.assets.folder]
    given = scene(**asked.params).values if asked.params else {}
    chosen = {name.casefold().replace("-", "_") for name in asked.params}
    for name, value in values.items():
        if name.casefold() in chosen:
            values[name] = given[name]
        elif scene.parameters[name].kind == "image" and value is not None:
            values[name] = _find(value, folders, file, f"--set {name}=FILE")
    if "input" in stored and asked.input is None:
        stored["input"] = _find(stored["input"], folders, file, "--input FILE")

    _drop_misfits(stored, asked, format, chosen)
    flags = {each.name: getattr(asked, each.name) for each in fields(asked)}
    flags["params"] = {**values, **asked.params}
    return replace(Settings(**stored), **{k: v for k, v in flags.items() if v is not None})


def _drop_misfits(
    stored: dict[str, Any], asked: Settings, format: Format, chosen: set[str]
) -> None:
    wants_motion = asked.duration is not None or asked.start is not None or bool(asked.loop)
    # To name one value of what a sheet varies is to pick that cell.
    varied = varied_by(stored.get("sheet"))
    picked = {"seed": asked.seed is not None, "time": asked.at is not None}.get(varied)
    if picked or varied in chosen or wants_motion or format.vector or not format.still:
        stored.pop("sheet", None)
    if asked.at is not None or asked.sheet is not None or not format.moves:
        stored.setdefault("at", stored.get("start"))
        if varied_by(asked.sheet) == "time":
            del stored["at"]
        for name in "start", "duration", "loop":
            stored.pop(name, None)
    elif wants_motion or not format.still:
        stored.pop("at", None)
    if format.vector:
        stored.pop("blur", None)
    if not format.takes_quality(still=asked.at is not None or "at" in stored):
        stored.pop("quality", None)
    if "duration" not in stored and (asked.blur or stored.get("blur", 1)) == 1:
        stored.pop("fps", None)


def _find(name: object, folders: list[Path], source: Path, flag: str) -> Path:
    for folder in folders:
        if (path := folder / _bare(name)).is_file():
            return path
    raise VivantError(
        f"{source.name} was made with {_bare(name)!r}, which is not beside it. "
        f"Say where it is with {flag}."
    )


def _bare(path: object) -> str:
    # Windows paths split at either slash, so this holds for a recipe from any system.
    return PureWindowsPath(str(path)).name
