"""What a user has chosen for a scene, apart from its code."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypedDict

from vivant.errors import VivantError, did_you_mean
from vivant.geometry.arrays import PointLike, as_number
from vivant.picture.assets import FileName, as_path
from vivant.picture.color import ColorLike
from vivant.scene.input.senses import MICROPHONE, NO_SOUND, Sweep
from vivant.scene.sizes import Paper, read_size

SENSES = ("sound", "camera", "scroll", "dark")


class RunOptions(TypedDict, total=False):
    """The settings that every command and host takes, as keyword arguments."""

    size: PointLike | str | None
    seed: int | None
    params: Mapping[str, object] | None
    pointer: PointLike | str | None
    input: FileName | None
    sound: FileName | None
    camera: int | FileName | None
    scroll: float | tuple[float, float] | None
    dark: bool | None


@dataclass(frozen=True, kw_only=True)
class Settings:
    """All that decides what a run or an output shows. None leaves one to the scene or the take."""

    size: PointLike | None = None
    paper: Paper | None = None  # with it, `size` is what a screen shows it at
    dpi: float | None = None
    seed: int | None = None
    params: Mapping[str, object] = field(default_factory=dict)
    pointer: PointLike | str | None = None
    input: FileName | None = None
    senses: Mapping[str, Any] = field(default_factory=dict)  # each as `as_sense` gives it
    background: ColorLike | None = None
    at: float | None = None
    start: float | None = None
    duration: float | None = None
    loop: bool | None = None
    plays: int | None = None
    poster: float | None = None
    fps: float | Fraction | None = None
    blur: int | None = None
    quality: int | None = None
    sheet: str | None = None

    @staticmethod
    def of(options: RunOptions) -> "Settings":
        for name in options.keys() - RunOptions.__annotations__.keys():
            hint = did_you_mean(name, RunOptions.__annotations__)
            raise TypeError(f"Unexpected keyword argument {name!r}.{hint}")
        given: dict[str, Any] = {k: v for k, v in options.items() if v is not None}
        senses = {name: as_sense(name, given.pop(name)) for name in SENSES if name in given}
        if isinstance(size := given.get("size"), str):
            given["size"] = size = read_size(size)
            if isinstance(size, Paper):
                given |= {"paper": size, "size": size.pixels(size.screen_dpi)}
        return Settings(**given, senses=senses)


def as_option(value: object) -> object:
    """The inverse of `as_sense`."""
    return (value.first, value.last) if isinstance(value, Sweep) else value


def as_sense(name: str, value: Any) -> str | float | Sweep:
    """The checked value of one of `SENSES`. A file is named by its absolute path."""
    if name == "dark":
        if value not in (True, False):
            raise VivantError(f"dark is True or False, not {value!r:.40}.")
        return bool(value)
    if name == "scroll":
        if isinstance(value, tuple | list) and len(value) == 2:
            return Sweep(_scroll(value[0]), _scroll(value[1]))
        return _scroll(value)
    word = str(value).strip().lower() if isinstance(value, str | int) else ""
    if name == "sound" and word in (MICROPHONE, "microphone", NO_SOUND):
        return NO_SOUND if word == NO_SOUND else MICROPHONE
    if name == "camera" and (number := word.removeprefix("/dev/video")).isdecimal():
        return int(number)
    if not isinstance(value, str | os.PathLike) or not os.fspath(value):
        device = repr(MICROPHONE) if name == "sound" else "a device's number"
        raise VivantError(f"{name} is a file or {device}, not {value!r:.40}.")
    if word.startswith(("http://", "https://")):
        raise VivantError(f"Vivant fetches nothing. Save the file, and give its name to --{name}.")
    return str(as_path(value).absolute())


def _scroll(value: object) -> float:
    if not 0 <= (number := as_number("scroll", value)) <= 1:
        raise VivantError(f"scroll is from 0 to 1, not {number:g}.")
    return number
