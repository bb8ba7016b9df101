"""The grass, and the rolling land that stands on the horizon."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

import vivant as v
from vivant.kit.landscape import conifer
from vivant.kit.landscape.lens import OVERLAP, Lens, wrapped
from vivant.kit.landscape.light import Light

GRASS = "#4A8F43"
# The land's formula does not meet itself due south. It is blended over this many radians each side.
_SEAM = 0.3
# The haze lies from the highest land down to this far below the horizon.
_HAZE_TOP, _HAZE_BOTTOM = 30.0, -170.0
_FAR_TREES = 1100


@dataclass(frozen=True)
class Hills:
    """level + swell · sin(rate · b + shift) high at bearing b in -π..π, with no step due south."""

    level: float = 18.0
    swell: float = 12.0
    rate: float = 0.9
    shift: float = 1.9

    def height(self, bearing: v.Bearing) -> float:
        return float(self.heights(np.array([v.require_bearing(bearing).rad]))[0])

    def heights(self, bearings: v.Floats) -> v.Floats:
        """At bearings in radians. Never below 0."""
        from_south = wrapped(bearings - math.pi)
        east, west = (
            np.sin(self.rate * (from_south + south) + self.shift) for south in (math.pi, -math.pi)
        )
        wave = east + (west - east) * v.ease(from_south, -_SEAM, _SEAM)
        heights: v.Floats = np.maximum(self.level + self.swell * wave, 0)
        return heights


HILLS = Hills()


def grass(lens: Lens, light: Light, color: v.ColorLike = GRASS) -> v.Picture:
    """All that lies below the horizon."""
    left, _, right, bottom = lens.bounds
    depth = max(bottom - lens.horizon, 0)
    return v.rect(left, lens.horizon, right - left, depth, fill=_fill(lens, light, color)).key(
        "grass"
    )


def land(
    lens: Lens,
    light: Light,
    color: v.ColorLike = GRASS,
    *,
    hills: Hills = HILLS,
    wooded: bool = True,
) -> v.Picture:
    """Rolling land in the grass's colour, with far woods along its top."""
    crest = np.column_stack([lens.columns, lens.horizon - hills.heights(lens.bearings) * lens.zoom])
    base = [(x, lens.horizon + OVERLAP) for x in lens.columns[[-1, 0]]]
    slopes = v.polygon(np.vstack([crest, base]), fill=_fill(lens, light, color)).key("hills")
    return v.group(_woods(lens, light, color, hills) if wooded else None, slopes).key("land")


def _fill(lens: Lens, light: Light, color: v.ColorLike) -> v.FillLike:
    near = light.dim(color)
    if not light.haze:
        return near
    sunlit = v.mix(light.mist, light.dim("#E8E07A"), 0.5 * (1 - light.darkness))
    sunlit = v.mix(sunlit, "#E8783C", 0.6 * light.glow)
    shares = 0.42 + 0.1 * light.glow, 0.2 + 0.14 * light.glow, 0.05 + 0.1 * light.glow, 0
    colors = [v.mix(near, sunlit, share * light.haze) for share in shares]
    ends = (0, lens.y(_HAZE_TOP)), (0, lens.y(_HAZE_BOTTOM))
    return v.linear_gradient(*ends, colors, [0, 0.2, 0.5, 1])


@lru_cache(maxsize=4)
def _far_trees(hills: Hills) -> tuple[v.Floats, v.Floats, v.Floats]:
    """Bearing, foot and size. They stand in clumps, which are tallest in the middle."""
    rng = np.random.default_rng(0)
    bearings = rng.uniform(0, math.tau, _FAR_TREES)
    clump = np.sin(7 * bearings) + 0.7 * np.sin(17 * bearings + 1) + 0.5
    sizes = (5 + 4.5 * clump) * rng.uniform(0.7, 1.2, _FAR_TREES)
    return bearings[clump > 0], hills.heights(bearings[clump > 0]) - 1, sizes[clump > 0]


def _woods(lens: Lens, light: Light, color: v.ColorLike, hills: Hills) -> v.Picture:
    bearings, feet, sizes = _far_trees(hills)
    at = lens.place(bearings, feet)
    seen = np.flatnonzero(lens.sees(at, sizes * lens.zoom))
    ink = v.mix(light.dim(v.mix(v.color(color), "#0C3038", 0.6)), light.mist, 0.3 * light.haze)
    scale = sizes[seen] * lens.zoom
    return v.crowd(conifer.silhouette(), at[seen], scale=scale, color=ink, keys=seen).key("woods")
