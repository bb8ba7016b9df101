"""A scene's size, timing and background, and how it meets an output of another shape."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self, TypeAlias, TypedDict, Unpack, get_args

from vivant import limits
from vivant.errors import VivantError, unknown
from vivant.geometry.arrays import PointLike, as_number, as_point
from vivant.geometry.box import Box
from vivant.geometry.transform import Transform
from vivant.picture.assets import FileName
from vivant.picture.color import Color, ColorLike, as_color
from vivant.scene.input.senses import MICROPHONE

# Show all of the box, fill the output with it, or give the scene a box of the output's shape.
Fit: TypeAlias = Literal["letterbox", "crop", "adapt"]
Size: TypeAlias = tuple[int, int]
_HALF_LIVES_SHOWN = 9


class Options(TypedDict, total=False):
    """What `animation` and a `Simulation` class take. `Stage` says what each means."""

    size: PointLike
    background: ColorLike | None
    fit: Fit
    loop: float | None
    duration: float | None
    closes_loop: bool
    rate: float
    clear: bool
    fade: float | None
    sound: FileName | None


@dataclass(frozen=True, slots=True)
class Stage:
    size: Box = Box(960.0, 540.0)  # noqa: RUF009  (a tuple, so safe to share)
    background: Color | None = None
    fit: Fit = "letterbox"
    loop: float | None = None  # seconds after which the scene repeats exactly
    duration: float | None = None  # seconds that its story lasts
    closes_loop: bool = False  # it comes back to its start after any `f.loop` that it is given
    rate: float = 60.0  # steps a second
    clear: bool = True  # if false, each step paints over the last
    fade: float | None = None  # the half-life of that paint, in seconds
    transparent: bool = False  # the output has asked for no backdrop
    tweened: bool = False  # the output stores shapes and their motion, and not frames
    senses: Mapping[str, Any] = field(default_factory=dict, hash=False)  # see input/senses.py

    @classmethod
    def of(cls, **options: Unpack[Options]) -> Self:
        if strays := options.keys() - Options.__optional_keys__:
            raise unknown("scene option", min(strays), Options.__annotations__)
        usual, background = cls(), options.get("background")
        stage = cls(
            Box(*as_point("size", options.get("size", usual.size))),
            None if background is None else as_color(background),
            options.get("fit", usual.fit),
            _positive("loop", options.get("loop")),
            _positive("duration", options.get("duration")),
            options.get("closes_loop", usual.closes_loop),
            _positive("rate", options.get("rate")) or usual.rate,
            options.get("clear", usual.clear),
            _positive("fade", options.get("fade")),
            senses=_own_senses(options.get("sound")),
        )
        _positive("size", min(stage.size))
        if stage.fit not in get_args(Fit):
            raise unknown("fit", stage.fit, get_args(Fit))
        if stage.loop and stage.duration:
            raise VivantError("A scene has `loop=` or `duration=`, not both.")
        if stage.fade and stage.clear:
            raise VivantError("`fade=` is the half-life of kept paint, so it needs `clear=False`.")
        return stage

    @property
    def pixels(self) -> Size:
        """The output's size where none is asked for: a pixel for each unit."""
        return max(1, round(self.size.width)), max(1, round(self.size.height))

    @property
    def steps_shown(self) -> float:
        """How many steps kept paint lasts, until it is less than half a level."""
        return _HALF_LIVES_SHOWN * self.fade * self.rate if self.fade else math.inf

    def without_backdrop(self) -> "Stage":
        return replace(self, background=None, transparent=True)

    def box_for(self, size: tuple[float, float]) -> Box:
        """The scene's box in an output of `size`. One that adapts grows along one axis."""
        width, height = self.size
        if self.fit != "adapt":
            return self.size
        return Box(max(width, height * size[0] / size[1]), max(height, width * size[1] / size[0]))

    def viewport(self, box: Box, size: tuple[float, float]) -> Transform:
        """From scene units to pixels, with the box centred.

        A take's box may have another shape than the output, which one that adapts still fills.
        """
        scales = size[0] / box.width, size[1] / box.height
        k = min(scales) if self.fit == "letterbox" else max(scales)
        left, top = (size[0] - k * box.width) / 2, (size[1] - k * box.height) / 2
        return Transform(k, 0.0, 0.0, k, round(left, 9), round(top, 9))


def as_size(size: PointLike) -> Size:
    """A checked (width, height) in pixels."""
    width, height = as_point("size", size)
    if min(width, height) < 1 or width % 1 or height % 1:
        raise VivantError(f"A size is whole pixels, at least 1 x 1, not {width:g} x {height:g}.")
    limits.CANVAS_SIDE.check(max(width, height))
    return int(width), int(height)


def _own_senses(sound: object) -> dict[str, str]:
    if sound is None:
        return {}
    if not isinstance(sound, str | os.PathLike):
        raise VivantError(f"`sound` is the name of a file beside the scene, not {sound!r:.40}.")
    if os.fspath(sound) == MICROPHONE:
        raise VivantError("A scene cannot open the microphone by itself. Run it with --sound mic.")
    return {"sound": os.fspath(sound)}


def _positive(name: str, value: float | None) -> float | None:
    if isinstance(value, bool):
        raise VivantError(f"`{name}` is a number, such as {name}=4, not {value}. Or leave it out.")
    if value is not None and as_number(name, value) <= 0:
        raise VivantError(f"`{name}` must be above 0, not {value:g}.")
    return None if value is None else float(value)
