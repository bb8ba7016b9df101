"""The time of day, and the colours that follow from it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import vivant as v

_DAY_HAZE, _NIGHT_HAZE = "#DDEFF2", "#42608C"
_SUNSET = v.Bearing.radians(-1.93)  # over a saddle of the west range
_SUNRISE = v.Bearing.degrees(72)


@dataclass(frozen=True)
class Light:
    """`darkness` runs from day at 0 to night at 1, and `glow` from none to a full sunset at 1.

    The sun is a far height above the horizon. `haze` pales what is far; 0 gives flat colours.
    """

    darkness: float = 0.0
    glow: float = 0.0
    sun: v.Bearing = _SUNSET
    sun_height: float = 260.0
    haze: float = 1.0
    day_sky: str | v.Color = "#8ECAE6"
    night_sky: str | v.Color = "#243A5E"
    sunset: str | v.Color = "#DE5834"
    day_snow: str | v.Color = "#EEF3F8"
    night_snow: str | v.Color = "#465468"

    def __post_init__(self) -> None:
        v.require_bearing(self.sun)
        for name in ("darkness", "glow", "haze"):
            if not 0 <= getattr(self, name) <= 1:
                raise v.VivantError(f"`{name}` must be from 0 to 1, not {getattr(self, name):g}.")

    def dim(self, color: v.ColorLike) -> v.Color:
        """Rock, land or grass in this light."""
        r, g, b, a = v.color(color)
        level = 1 - self.darkness / 2
        return v.Color(r * level, g * level, b * level, a)

    def facing(self, heading: v.Bearing) -> float:
        """1 when looking towards the sun, and 0 with one's back to it."""
        return 0.5 + 0.5 * math.cos((self.sun - heading).rad)

    @cached_property
    def sky(self) -> v.Color:
        return v.mix(self.day_sky, self.night_sky, self.darkness)

    @cached_property
    def snow(self) -> v.Color:
        return v.mix(self.day_snow, self.night_snow, self.darkness)

    @cached_property
    def horizon(self) -> v.Color:
        """The sky at its lowest."""
        pale = v.mix(self.sky, v.mix(_DAY_HAZE, _NIGHT_HAZE, self.darkness), self.haze)
        return v.mix(pale, self.sunset, self.glow)

    @cached_property
    def mist(self) -> v.Color:
        """What far things fade towards."""
        return v.mix(self.horizon, self.sky, 0.3)


def daylight(phase: float, *, haze: float = 1.0) -> Light:
    """One day as `phase` grows by 1: afternoon at 0, sunset at 0.4, night at 0.65, dawn at 0.85."""
    phase = float(phase) % 1
    dusk = 0.55 * v.ease(phase, 0.2, 0.44) + 0.45 * v.ease(phase, 0.4, 0.6)
    darkness = dusk * v.ease(phase, 0.95, 0.74)
    sunset = v.ease(phase, 0.2, 0.39) * v.ease(phase, 0.61, 0.44)
    sunrise = 0.6 * v.ease(phase, 0.72, 0.83) * v.ease(phase, 0.96, 0.84)
    # The sun changes sides while it is far above or below the screen.
    since_noon = (phase - 0.05) % 1
    bearing = _SUNSET if since_noon < 0.6 else _SUNRISE
    times = [0, 0.08, 0.2, 0.38, 0.5, 0.6, 0.7, 0.77, 0.88, 0.94, 1]
    heights = [4000, 500, 255, 70, -60, -400, -90, 20, 190, 400, 4000]
    height = float(np.interp(since_noon, times, heights))
    return Light(float(darkness), float(sunset + sunrise), bearing, height, haze)
