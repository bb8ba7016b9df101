"""Parameter values and files in a recipe, which names no folder and knows each file by digest."""

import os
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from vivant.errors import VivantError
from vivant.privacy import bare_name, without_folders
from vivant.reads import digest_of
from vivant.scene.input.senses import MICROPHONE, NO_SOUND
from vivant.scene.params import Param, Value
from vivant.scene.scenes import Scene
from vivant.scene.settings import as_option, as_sense


def store_file(path: Path) -> dict[str, str]:
    return {"file": path.name, "sha256": digest_of(path)}


def store_sense(name: str, value: object) -> object:
    """A device is left out, since no recipe may open one."""
    if name not in ("sound", "camera") or value == NO_SOUND:
        return as_option(value)
    return store_file(Path(value)) if isinstance(value, str) and value != MICROPHONE else None


def store_value(scene: Scene, parameter: Param, value: Value) -> object:
    if not isinstance(value, str) or not value:
        return value
    folder = scene.assets.folder
    if parameter.kind == "image":
        return store_file(scene.assets.used.get(value, folder / os.path.expanduser(value)))  # noqa: PTH111
    if (shown := without_folders(value, folder)) == value:
        return value
    if parameter.kind == "choice":
        return {"withheld": shown, "choice": parameter.choices.index(value)}
    file = next(filter(os.path.isfile, (Path(value), folder / value)), None)
    return {"withheld": shown} if file is None else store_file(file)


class RecipeFiles:
    """Finds what the recipe in `source` refers to."""

    def __init__(self, source: Path, scene: Scene) -> None:
        self._source, self._scene = source, scene
        self._folders = [source.parent, Path.cwd(), scene.assets.folder]

    def value(self, parameter: Param, stored: object) -> object:
        flag = f"--set {parameter.name}="
        match stored:
            case {"file": _}:
                return str(self.file(stored, f"{flag}FILE"))
            case {"withheld": shown, **rest}:
                choices = dict(enumerate(parameter.choices))
                choice = (
                    choices.get(index) if isinstance(index := rest.get("choice"), int) else None
                )
                if choice and without_folders(str(choice), self._scene.assets.folder) == shown:
                    return choice
                raise VivantError(
                    f"{self._source.name} was made with {parameter.name}={shown!r:.80}, whose "
                    f"folders it does not hold. Give the value with {flag}VALUE."
                )
            # Version 1 knew an image by its name alone.
            case str() if parameter.kind == "image":
                return str(self.file(stored, f"{flag}FILE"))
        return stored

    def sense(self, name: str, stored: object) -> object:
        is_file = isinstance(stored, dict | str) and stored != NO_SOUND
        return as_sense(name, self.file(stored, f"--{name} FILE") if is_file else stored)

    def file(self, stored: object, flag: str) -> Path:
        """The file of that name and digest. With no digest, the only one of that name."""
        known = stored if isinstance(stored, dict) else {"file": stored}
        name, wanted = bare_name(known.get("file")), known.get("sha256")
        beside = [path for folder in self._folders if os.path.isfile(path := folder / name)]  # noqa: PTH113
        if wanted:
            for path in chain(beside, self._one_folder_down(name)):
                if digest_of(path) == wanted:
                    return path.absolute()
            problem = f"and {beside[0]} is another file" if beside else "which is not beside it"
        elif len(set(map(digest_of, beside))) == 1:
            return beside[0].absolute()
        else:
            problem = "and several files have that name" if beside else "which is not beside it"
        raise VivantError(
            f"{self._source.name} was made with {name!r:.80}, {problem}. "
            f"Say where it is with {flag}."
        )

    def _one_folder_down(self, name: str) -> Iterator[Path]:
        for folder in self._folders:
            yield from filter(os.path.isfile, sorted(each / name for each in folder.glob("*/")))
