"""The flags that commands share, read as people type them."""

import inspect
import math
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from vivant import gallery
from vivant.errors import VivantError
from vivant.geometry.arrays import Point
from vivant.scene.settings import RunOptions

_NUMBER = r"(\d+\.?\d*|\.\d+)"
_SPAN = re.compile(rf"{_NUMBER}\s*([a-z]*)\s*")
_CLOCK = re.compile(rf"(?:(\d+):)?(\d+):{_NUMBER}")
_SECONDS_IN = {
    **dict.fromkeys(["", "s", "sec", "secs", "second", "seconds"], 1.0),
    **dict.fromkeys(["m", "min", "mins", "minute", "minutes"], 60.0),
    **dict.fromkeys(["h", "hr", "hour", "hours"], 3600.0),
    **dict.fromkeys(["d", "day", "days"], 86_400.0),
    "ms": 0.001,
}


def _scenes(incomplete: str) -> list[str]:
    folder = Path(incomplete) if incomplete.endswith("/") else Path(incomplete).parent
    return [*gallery.NAMES, *map(str, folder.glob("*.py"))]


SceneArgument = Annotated[
    str,
    typer.Argument(
        metavar="SCENE", help="A gallery name, file.py or file.py:name.", autocompletion=_scenes
    ),
]
PainterOption = Annotated[
    str | None, typer.Option("--painter", metavar="cpu|gpu", help="What paints the frames.")
]
PosterOption = Annotated[
    str | None,
    typer.Option("--poster", metavar="SECONDS", help="The moment to show where nothing may move."),
]


def shared(
    size: Annotated[
        str | None,
        typer.Option("--size", metavar="WxH", help="Pixels, 1080p, 4k, A3-landscape or 420x297mm."),
    ] = None,
    seed: Annotated[
        int | None, typer.Option("--seed", metavar="N", help="Picks the randomness; 0 by default.")
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Sets a parameter. Repeat it for more."),
    ] = None,
    pointer: Annotated[
        str | None,
        typer.Option("--pointer", metavar="X,Y", help="A pointer in scene units, or 'wander'."),
    ] = None,
    input: Annotated[
        Path | None, typer.Option("--input", metavar="TAKE.jsonl", help="Replays a recorded take.")
    ] = None,
    sound: Annotated[
        str | None, typer.Option("--sound", metavar="FILE", help="A sound file, 'mic' or 'none'.")
    ] = None,
    camera: Annotated[
        str | None,
        typer.Option("--camera", metavar="N", help="A camera's number, or a video file."),
    ] = None,
    scroll: Annotated[
        str | None, typer.Option("--scroll", metavar="0-1", help="A page's scroll. 0..1 sweeps.")
    ] = None,
    dark: Annotated[
        bool | None, typer.Option("--dark/--light", help="Stands in for a visitor's preference.")
    ] = None,
) -> RunOptions:
    """The flags of every command that runs a scene, as the public functions take them."""
    return RunOptions(
        size=size,
        seed=seed,
        params=dict(map(_assignment, assignments or ())),
        pointer=None if pointer is None else _pointer(pointer),
        input=input,
        sound=sound,
        camera=camera,
        scroll=None if scroll is None else _scroll(scroll),
        dark=dark,
    )


def with_shared_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Put the flags of `shared` in the place of a command's argument `run`, which gets them."""
    flags, own = inspect.signature(shared).parameters, inspect.signature(command).parameters

    @wraps(command)
    def with_flags(**given: Any) -> None:
        run = shared(**{name: given.pop(name) for name in flags})
        command(run=run, **given)

    parameters = [
        each.replace(kind=each.KEYWORD_ONLY)
        for name in own
        for each in (flags.values() if name == "run" else [own[name]])
    ]
    vars(with_flags)["__signature__"] = inspect.Signature(parameters)
    with_flags.__annotations__ = {each.name: each.annotation for each in parameters}
    return with_flags


def seconds(text: str) -> float:
    """A time such as 2.5, 500ms, 1m30s or 1:30."""
    word = text.strip().lower()
    total = math.nan
    if found := _CLOCK.fullmatch(word):
        total = 3600 * float(found[1] or 0) + 60 * float(found[2]) + float(found[3])
    elif not _SPAN.sub("", word):
        spans = _SPAN.findall(word)
        # In "1 30" or "1h30" the last number has no clear unit.
        if len(spans) == 1 or (spans and all(unit for _, unit in spans)):
            total = sum(float(number) * _SECONDS_IN.get(unit, math.nan) for number, unit in spans)
    if not math.isfinite(total):
        raise VivantError(f"A time is seconds from 0 up, such as 2.5, 90s or 1:30, not {text!r}.")
    return total


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise VivantError(f"--set takes NAME=VALUE, such as count=200, not {text!r}.")
    return name.strip(), value


def _scroll(text: str) -> float | tuple[float, float]:
    first, is_sweep, last = text.partition("..")
    try:
        return (float(first), float(last)) if is_sweep else float(first)
    except ValueError:
        raise VivantError(f"--scroll is a number such as 0.5, or 0..1, not {text!r}.") from None


def _pointer(text: str) -> Point | str:
    """A point if it reads as one. The run knows the words, and refuses the rest."""
    try:
        x, y = map(float, re.split(r"\s*,\s*|\s+", text.strip("()[] \t\r\n")))
    except ValueError:
        return text
    return x, y
