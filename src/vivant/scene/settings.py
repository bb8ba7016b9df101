"""What a user has chosen for a scene, apart from its code."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypedDict

from vivant.errors import did_you_mean
from vivant.geometry.arrays import PointLike
from vivant.picture.assets import FileName
from vivant.picture.color import ColorLike


class RunOptions(TypedDict, total=False):
    """The settings that every command and host takes, as keyword arguments."""

    size: PointLike | None
    seed: int | None
    params: Mapping[str, object] | None
    pointer: PointLike | str | None
    input: FileName | None


@dataclass(frozen=True, kw_only=True)
class Settings:
    """All that decides what a run or an output shows. None leaves one to the scene or the take."""

    size: PointLike | None = None
    seed: int | None = None
    params: Mapping[str, object] = field(default_factory=dict)
    pointer: PointLike | str | None = None
    input: FileName | None = None
    background: ColorLike | None = None
    at: float | None = None
    start: float | None = None
    duration: float | None = None
    loop: bool | None = None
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
        return Settings(**given)
