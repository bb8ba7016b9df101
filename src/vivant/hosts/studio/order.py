"""An export as the page's form asks for it, and the command that makes the same file."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import oslex

from vivant.errors import VivantError
from vivant.export.formats import format_of
from vivant.geometry.arrays import as_number
from vivant.hosts.panel.settings import Settings
from vivant.scene.scenes import Scene
from vivant.scene.stage import Size, as_size


@dataclass(frozen=True)
class Order:
    file: str
    size: Size
    still: bool
    duration: float | None = None
    fps: float | None = None
    loop: bool = False

    @classmethod
    def read(cls, form: Mapping[str, Any]) -> Self:
        name, suffix = str(form["name"]).strip(), str(form["format"])
        file = name if name.lower().endswith(suffix) else name + suffix
        if not name or "\\" in file or Path(file).name != file or not file.isprintable():
            raise VivantError("Give the file a name, with no folder in it.")
        if format_of(Path(file)).name != format_of(Path(f"x{suffix}")).name:
            raise VivantError("A name cannot hold a frame number. Use `vivant render` for that.")
        if None in form["size"]:
            raise VivantError("Give a width and a height.")
        if form["still"]:
            return cls(file, as_size(form["size"]), still=True)
        for field, label in ("duration", "length"), ("fps", "frame rate"):
            if form[field] is None or as_number(label, form[field]) <= 0:
                raise VivantError(f"The {label} must be above 0.")
        return cls(file, as_size(form["size"]), False, form["duration"], form["fps"], form["loop"])

    def framing(self, settings: Settings) -> Settings:
        """The settings under which the live scene is the one that this would export."""
        return replace(settings, size=self.size, loop=self.duration if self.loop else None)

    def timing(self, t: float) -> dict[str, Any]:
        """The arguments of `render` that say when, given the time that shows."""
        if self.still:
            # Upwards, since a hair less than a step's time is the step before.
            return {"at": math.ceil(round(t * 1000, 3)) / 1000}
        return {"duration": self.duration, "fps": self.fps} | ({"loop": True} if self.loop else {})


def changes(scene: Scene, settings: Settings) -> dict[str, Any]:
    """The shared arguments, less those that the scene or its take would have anyway."""
    run, usual = settings.open(scene), Settings(input=settings.input).open(scene)
    params = {
        # No image is spelled as nothing.
        name: value or "" if scene.parameters[name].kind == "image" else value
        for name, value in run.scene.values.items()
        if value != usual.scene.values[name]
    }
    arguments = {
        "size": run.size if run.size != usual.size else None,
        "seed": run.seed if run.seed != usual.seed else None,
        "params": params or None,
        "pointer": run.script if run.script != usual.script else None,
        "input": settings.input and os.fspath(settings.input),
    }
    return {name: value for name, value in arguments.items() if value is not None}


def command(verb: str, reference: str, arguments: Mapping[str, Any]) -> str:
    """A line for this system's shell, from the arguments of the public function."""
    words = ["vivant", verb, f"./{reference}" if reference.startswith("-") else reference]
    for name, value in arguments.items():
        match name, value:
            case "output", _:
                words += "-o", value
            case "size", (width, height):
                words += "--size", f"{width}x{height}"
            case "pointer", (x, y):
                words += "--pointer", f"{_spelled(x)},{_spelled(y)}"
            case "params", _:
                for key, each in value.items():
                    words += "--set", f"{key}={_spelled(each)}"
            case _, True:
                words.append(f"--{name}")
            case _:
                words += f"--{name}", _spelled(value)
    return oslex.join(words)


def call(verb: str, name: str, arguments: Mapping[str, Any]) -> str:
    """The same in Python, for a scene that no command can name."""
    return f"v.{verb}({', '.join([name, *(f'{k}={value!r}' for k, value in arguments.items())])})"


def _spelled(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case float():
            return repr(value).removesuffix(".0")
    return str(value)
