"""The grass, and the rolling land that stands on the horizon."""

import math
from functools import cache

import numpy as np

import vivant as v
from vivant.kit.landscape import conifer
from vivant.kit.landscape.lens import Lens, wrapped
from vivant.kit.landscape.light import Light

GRASS = "#4A8F43"
# The land's formula does not meet itself due south. It is blended over this many radians each side.
_SEAM = 0.3
# The haze lies from the highest land down to this far below the horizon.
_HAZE_TOP, _HAZE_BOTTOM = 30.0, -70.0
_FAR_TREES = 1100


def land_height(bearing: v.Bearing) -> float:
    """18 + 12 sin(0.9 b + 1.9) at bearing b, from -π to π, but with no step due south."""
    return float(_land_heights(np.array([v.require_bearing(bearing).rad]))[0])


def grass(lens: Lens, light: Light, color: v.ColorLike = GRASS) -> v.Picture:
    """All that lies below the horizon."""
    left, _, right, bottom = lens.bounds
    depth = max(bottom - lens.horizon, 0)
    return v.rect(left, lens.horizon, right - left, depth, fill=_fill(lens, light, color)).key(
        "grass"
    )


def land(lens: Lens, light: Light, color: v.ColorLike = GRASS, *, wooded: bool = True) -> v.Picture:
    """Rolling land in the grass's colour, with far woods along its top."""
    crest = np.column_stack([lens.columns, lens.horizon - _land_heights(lens.bearings) * lens.zoom])
    # It overlaps the grass, as two edges that only touch let the sky through.
    base = [(x, lens.horizon + 3) for x in lens.columns[[-1, 0]]]
    hills = v.polygon(np.vstack([crest, base]), fill=_fill(lens, light, color)).key("hills")
    return v.group(_woods(lens, light, color) if wooded else None, hills).key("land")


def _land_heights(bearings: v.Floats) -> v.Floats:
    from_south = wrapped(bearings - math.pi)
    east, west = (np.sin(0.9 * (from_south + south) + 1.9) for south in (math.pi, -math.pi))
    heights: v.Floats = 18 + 12 * (east + (west - east) * v.ease(from_south, -_SEAM, _SEAM))
    return heights


def _fill(lens: Lens, light: Light, color: v.ColorLike) -> v.FillLike:
    near = light.dim(color)
    if not light.haze:
        return near
    sunlit = v.mix(light.mist, light.dim("#E8E07A"), 0.5 * (1 - light.darkness))
    colors = [v.mix(near, sunlit, share * light.haze) for share in (0.42, 0.2, 0)]
    ends = (0, lens.y(_HAZE_TOP)), (0, lens.y(_HAZE_BOTTOM))
    return v.linear_gradient(*ends, colors, [0, 0.4, 1])


@cache
def _far_trees() -> tuple[v.Floats, v.Floats, v.Floats]:
    """Bearing, foot and size. They stand in clumps, which are tallest in the middle."""
    rng = np.random.default_rng(0)
    bearings = rng.uniform(0, math.tau, _FAR_TREES)
    clump = np.sin(7 * bearings) + 0.7 * np.sin(17 * bearings + 1) + 0.5
    sizes = (5 + 4.5 * clump) * rng.uniform(0.7, 1.2, _FAR_TREES)
    return bearings[clump > 0], _land_heights(bearings[clump > 0]) - 1, sizes[clump > 0]


def _woods(lens: Lens, light: Light, color: v.ColorLike) -> v.Picture:
    bearings, feet, sizes = _far_trees()
    at = lens.place(bearings, feet)
    seen = np.flatnonzero(lens.sees(at, sizes * lens.zoom))
    ink = v.mix(light.dim(v.mix(v.color(color), "#0C3038", 0.6)), light.mist, 0.3 * light.haze)
    scale = sizes[seen] * lens.zoom
    return v.crowd(conifer.silhouette(), at[seen], scale=scale, color=ink, keys=seen).key("woods")
