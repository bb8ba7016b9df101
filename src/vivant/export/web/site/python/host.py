"""What the page's worker calls in Pyodide, on the files that `packing.py` wrote."""

import json
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from vivant.errors import VivantError, explain
from vivant.export.web.site.playing.player import Player, Setup
from vivant.export.web.site.python.integers import with_wide_integers
from vivant.loading import load, load_file
from vivant.picture.media import using
from vivant.scene.scenes import Scene

INDEX = "__index__.pickle"


@dataclass(frozen=True)
class Index:
    file: str | None  # None in the gallery
    name: str
    setup: Setup
    uses_numpy: bool
    links: tuple[str, ...]  # data files that the scene may name with Windows' slashes


def ignore(*_: object, **__: object) -> None:
    """What `vivant.play` and its like are on a page."""


@cache
def _load(root: Path, fonts: bytes) -> tuple[Scene, Setup]:
    index: Index = pickle.loads((root / INDEX).read_bytes())
    index.setup.baked.load_fonts(fonts)
    home = Path(index.setup.baked.home)
    for name in index.links:
        if not (link := home / name.replace("/", "\\")).exists():
            link.symlink_to(home / name)
    with using(index.setup.baked):
        if index.file is None:
            return load(index.name), index.setup
        rewrite = with_wide_integers if index.uses_numpy else None
        return load_file(home / index.file, index.name, rewrite=rewrite), index.setup


def open_player(root: str, media: Any, fonts: Any, is_transparent: bool) -> Callable[[str], bytes]:
    """A function from a JSON request to a packed frame. Bytes come as JavaScript's buffers."""
    try:
        scene, setup = _load(Path(root), fonts.to_bytes())
    except Exception as error:
        raise VivantError(str(explain(error))) from None
    with using(setup.baked):
        player = Player(scene, setup, media.to_bytes(), is_transparent)

    def answer(request: str) -> bytes:
        with using(setup.baked):
            return player.answer(json.loads(request))

    return answer
