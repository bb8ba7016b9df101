"""Writing a first scene for someone."""

import sys
from importlib.resources import files
from pathlib import Path

from vivant import gallery
from vivant.errors import VivantError, unknown
from vivant.picture.assets import FileName, as_path


def new(name: FileName, source: str | None = None) -> Path:
    """Write `name`.py: a copy of the gallery scene `source` or `name`, or else a starter scene."""
    file = as_path(name)
    if not file.stem.strip(". "):
        raise VivantError(f"Give the new scene a name, such as my_scene, not {str(name)!r}.")
    if file.suffix.lower() != ".py":
        file = file.with_name(f"{file.name}.py")
    if file.stem in sys.modules:
        raise VivantError(f"{file.name} would hide Python's module {file.stem}. Pick another name.")
    if module := gallery.module_of(source or file.stem):
        original = files(gallery) / f"{module}.py"
    elif source:
        raise unknown("gallery scene", source, gallery.NAMES)
    else:
        original = files(__package__) / "starter_scene.py"
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        with file.open("xb") as created:
            created.write(original.read_bytes())
    except FileExistsError:
        raise VivantError(f"{file} exists already. Pick another name.") from None
    return file
