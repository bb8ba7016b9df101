"""How far scenery lands on the screen. It depends on heading and lens, never on position."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

import vivant as v

# 70° across 960 units. Far heights are given in screen units at this focal length.
RESTING_FOCAL = 480 / math.tan(math.radians(35))
# Outlines are sampled this many units apart.
COLUMN_STEP = 2.0
# Layers that meet at the horizon overlap, as edges that only touch leave a seam in a thumbnail.
OVERLAP = 16.0
# Things further round than this are pinned here, far off the screen, short of tan's pole.
_WIDEST_TURN = 1.55
_NORTH, _UPRIGHT, _SCREEN = v.Bearing.degrees(0), v.Turn.degrees(0), v.Box(960, 600)


@dataclass(frozen=True)
class Lens:
    """A view along `heading`. Scenery is drawn upright, and `leaned` then tips it all at once.

    A smaller `focal` is a wider view. `lean` is to the right. The horizon lies `rise` units below
    the middle of `box`, as it does when one looks up.
    """

    heading: v.Bearing = _NORTH
    focal: float = RESTING_FOCAL
    lean: v.Turn = _UPRIGHT
    box: v.Box = _SCREEN
    rise: float = 0.0

    def __post_init__(self) -> None:
        v.require_bearing(self.heading)
        v.require_turn(self.lean)
        if not 0 < self.focal < math.inf:
            raise v.VivantError(f"`focal` must be above 0, not {self.focal:g}.")

    @property
    def horizon(self) -> float:
        return self.box.height / 2 + self.rise

    @property
    def zoom(self) -> float:
        return self.focal / RESTING_FOCAL

    def bearing(self, x: float) -> v.Bearing:
        """The way that column `x` looks."""
        return self.heading + v.Turn.radians(math.atan((x - self.box.width / 2) / self.focal))

    def x(self, bearing: v.Bearing) -> float:
        """The column that looks along a bearing. One behind the viewer is far off the screen."""
        return float(self.xs(np.array([(v.require_bearing(bearing) - self.heading).rad]))[0])

    def y(self, height: float) -> float:
        """Where a far height lands."""
        return self.horizon - height * self.zoom

    def xs(self, turns: v.Floats) -> v.Floats:
        """The columns at these turns from the heading, in radians."""
        slopes: v.Floats = np.tan(turns.clip(-_WIDEST_TURN, _WIDEST_TURN))
        return self.box.width / 2 + self.focal * slopes

    def place(self, bearings: v.Floats, heights: v.Floats) -> v.Floats:
        """Where far things land, as (n, 2), from bearings in radians."""
        turns = wrapped(bearings - self.heading.rad)
        return np.column_stack([self.xs(turns), self.horizon - heights * self.zoom])

    def sees(self, at: v.Floats, margin: float | v.Floats = 0.0) -> NDArray[np.bool_]:
        """Which of (n, 2) points come within `margin` of the screen, once it leans."""
        x, y = np.abs(self._tip.apply(at) - self.box.center).T
        seen: NDArray[np.bool_] = x <= self.box.width / 2 + margin
        seen &= y <= self.box.height / 2 + margin
        return seen

    def leaned(self, *pictures: "v.Pictures | None") -> v.Picture:
        return v.group(*pictures).transformed(self._tip)

    @cached_property
    def bounds(self) -> v.Bounds:
        """What must be drawn so that the screen shows no gap once it leans."""
        cos, sin = abs(math.cos(self.lean.rad)), abs(math.sin(self.lean.rad))
        x, y = self.box.center
        across, down = x * cos + y * sin, x * sin + y * cos
        return v.Bounds(x - across, y - down, x + across, y + down).padded(COLUMN_STEP)

    @cached_property
    def columns(self) -> v.Floats:
        """Where outlines are sampled, from past the left edge to past the right."""
        reach = math.ceil(self.bounds.width / 2 / COLUMN_STEP)
        return self.box.width / 2 + COLUMN_STEP * np.arange(-reach, reach + 1, dtype=np.float64)

    @cached_property
    def bearings(self) -> v.Floats:
        """The way that each of `columns` looks, in radians."""
        turns: v.Floats = np.arctan((self.columns - self.box.width / 2) / self.focal)
        return self.heading.rad + turns

    def outline(self, heights: v.Floats) -> v.Path | None:
        """The shape under far heights, one for each of `columns`. None if none is above 0."""
        raised = np.flatnonzero(heights > 0)
        if not len(raised):
            return None
        span = slice(max(raised[0] - 1, 0), raised[-1] + 2)
        x, y = self.columns[span], self.horizon - np.maximum(heights[span], 0) * self.zoom
        base = [(x[-1], self.horizon), (x[0], self.horizon)]
        return v.Path.polygon(np.vstack([np.column_stack([x, y]), base]))

    @cached_property
    def _tip(self) -> v.Transform:
        return v.Transform.rotate(-self.lean, self.box.center)


def wrapped(radians: v.Floats) -> v.Floats:
    """The shortest turns, in [-π, π)."""
    return (radians + math.pi) % math.tau - math.pi
