"""What the page's worker calls. This runs in Pyodide, on the files that `bundle.py` wrote."""

import hashlib
import json
import os
import pickle
import posixpath
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from vivant.errors import VivantError, explain
from vivant.geometry.box import Box
from vivant.geometry.extent import Extent
from vivant.live.session import Session
from vivant.loading import load, load_file, take_for
from vivant.paint.canvas.stream import FrameStream
from vivant.picture.artwork import Artwork
from vivant.picture.assets import Assets, File, FileName, FontFile, ImageFile, find
from vivant.picture.media import install
from vivant.picture.nodes import Drawing, Picture, Text
from vivant.scene.scenes import Scene
from vivant.scene.settings import Settings

INDEX = "__bundle__.json"
# A script may end by calling one of these, which means nothing on a page.
COMMANDS = ("play", "render", "studio", "web", "widget")

_image_sizes: dict[Path, Box] = {}


def alias_of(name: str) -> str:
    """Stands for the name of a file outside the scene's folder, which may be private."""
    return hashlib.sha256(posixpath.normpath(name.replace("\\", "/")).encode()).hexdigest()[:24]


class _Aliases(dict[str, Path]):
    """An `Assets.used` that knows where the files from outside the scene's folder went."""

    def __init__(self, folder: Path, aliases: dict[str, str]) -> None:
        self._folder, self._aliases = folder, aliases

    def get(self, key: str, default: Any = None, /) -> Any:
        for name in (key, os.path.relpath(self._folder / key, self._folder)):
            if baked := self._aliases.get(alias_of(name)):
                return self._folder / baked
        return super().get(key, self._folder / key.replace("\\", "/"))


class _BakedFiles:
    def __init__(self, fonts: dict[str, Path]) -> None:
        self._fonts = fonts

    def image(self, file: File) -> bytes:
        return file.path.read_bytes()

    def font(self, font: FontFile | str | None) -> bytes:
        path = font.file.path if isinstance(font, FontFile) else self._fonts.get(font or "")
        return path.read_bytes() if path else b""


class _BakedMedia:
    """The `Media` of a page, where images are ready encoded and SVG files ready parsed."""

    def find(self, name: FileName, kind: str) -> File:
        return find(name, kind)

    def image(self, file: File) -> ImageFile | Drawing:
        if size := _image_sizes.get(Path(os.path.normpath(file.path))):
            return ImageFile(file, size)
        if not file.path.read_bytes().startswith(pickle.PROTO):
            raise VivantError(f"{file.path.name} is not an image.")
        artwork = _read_artwork(file)
        return Drawing(artwork.picture, artwork.size)

    def artwork(self, file: File) -> Artwork:
        return _read_artwork(file)

    def text_outline(self, text: Text) -> Picture:
        raise VivantError("This page has no outlines of text.")

    def text_reach(self, text: Text) -> Extent:
        lines, (x, y), em = text.string.expandtabs(4).splitlines(), text.at, text.size
        width = 2 * em * (1 + max(map(len, lines), default=0))
        return x - width, y - 2 * em, x + width, y + 2 * em * len(lines)


@cache
def _read_artwork(file: File) -> Artwork:
    artwork: Artwork = pickle.loads(file.path.read_bytes())
    return artwork


def ignore(*_: object, **__: object) -> None:
    """What each of `COMMANDS` is on a page."""


@cache
def _load(folder: Path) -> tuple[Scene, dict[str, Any]]:
    install(_BakedMedia())
    index = json.loads((folder / INDEX).read_bytes())
    _image_sizes.update({folder / name: Box(*size) for name, size in index["images"].items()})
    if index["file"] is None:
        return load(index["name"]), index
    assets = Assets(folder, _Aliases(folder, index["aliases"]))
    return load_file(folder / index["file"], index["name"], assets), index


def open_scene(folder: str, is_transparent: bool) -> Callable[[str], bytes]:
    """A player for one element, as a function from JSON requests to packed frames."""
    home = Path(folder)
    try:
        scene, index = _load(home)
    except Exception as error:
        raise VivantError(str(explain(error))) from None
    if is_transparent:
        scene = replace(scene, stage=replace(scene.stage, background=None))
    fonts = {family: home / name for family, name in index["fonts"].items()}
    settings = Settings(**index["settings"])
    stream = FrameStream(Session(scene, settings, take_for(scene, settings)), _BakedFiles(fonts))
    return lambda request: stream.answer(json.loads(request))
