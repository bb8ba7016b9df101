"""Writing a first scene for someone."""

import os
import re
import sys
from importlib.resources import files
from pathlib import Path

from vivant import gallery
from vivant.errors import VivantError, unknown
from vivant.picture.assets import FileName, as_path


def new(name: FileName, source: str | None = None) -> Path:
    """Write `name`.py: a copy of the gallery scene `source` or `name`, or else a starter scene.

    A scene's own artwork is copied too, into a folder beside it.
    """
    file = as_path(name)
    if not file.stem.strip(". "):
        raise VivantError(f"Give the new scene a name, such as my_scene, not {str(name)!r}.")
    if file.suffix.lower() != ".py":
        file = file.with_name(f"{file.name}.py")
    if file.stem in sys.modules:
        raise VivantError(f"{file.name} would hide Python's module {file.stem}. Pick another name.")
    if module := gallery.module_of(source or file.stem):
        texts = _gallery_copy(module, file)
    elif source:
        raise unknown("gallery scene", source, gallery.NAMES)
    else:
        texts = {file: (files(__package__) / "starter_scene.py").read_text("utf-8")}
    for taken in {file, *(each.parent for each in texts if each != file)}:
        if os.path.lexists(taken):
            raise VivantError(f"{taken} exists already. Pick another name.")
    for path, text in texts.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as created:
            created.write(text)
    return file


def _gallery_copy(module: str, file: Path) -> dict[Path, str]:
    """The scene, and any artwork of its own in a folder beside it, which it imports instead."""
    ours, art = f"{module}_art", re.sub(r"\W|^(?=\d)", "_", f"{file.stem}_art")
    originals = {file: files(gallery) / f"{module}.py"}
    if (folder := files(gallery) / ours).is_dir():
        parts = (each for each in folder.iterdir() if each.is_file())
        originals |= {file.with_name(art) / each.name: each for each in parts}
    return {
        path: original.read_text("utf-8")
        .replace(f"from {gallery.__name__} import {ours}", f"import {art}")
        .replace(f"{gallery.__name__}.{ours}", art)
        for path, original in originals.items()
    }
