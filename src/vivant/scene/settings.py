"""What a user has chosen for a scene, apart from its code."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from vivant.geometry.arrays import PointLike
from vivant.picture.assets import FileName
from vivant.picture.color import ColorLike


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
