"""A winding road, and a rider on it. Lengths are metres.

A place on the ground is a complex number, north + i · east, so that its angle is its bearing.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

import vivant as v
from vivant.kit.landscape.lens import RESTING_FOCAL, Lens
from vivant.kit.landscape.light import Light
from vivant.kit.landscape.ranges import polygons

Places: TypeAlias = NDArray[np.complex128]

# How far along the road, each way, anything is drawn.
REACH = 420.0
_SHORTEST, _LONGEST = 100.0, 100_000.0
# Straight lines between samples this close stray under a millimetre from a bend.
_SURVEY_STEP = 0.5
# The wavelength of each kind of bend, and how far it swings the heading in radians.
_BENDS = ((260.0, 0.2), (150.0, 0.2))
# The curvature at which the rider leans most of the way over, and how far that is.
_SHARP_BEND, _FULL_LEAN = 1 / 55, math.radians(9)
_WIDENING = 0.22  # the share by which a full lean widens the lens
_FULL_GLANCE, _FULL_RISE = v.Turn.degrees(60), 0.2
# Where the road's edges are sampled, from the rider: closely nearby, and sparsely far off.
_STATIONS = REACH * np.sinh(np.linspace(-4.5, 4.5, 181)) / math.sinh(4.5)
_DASH_SPACING, _DASH_REACH = 9.0, 130.0
_LINE_WIDTH = 0.09
_DUE_NORTH = (v.Bearing.degrees(0),)


@dataclass(frozen=True)
class Road:
    """It heads along each bearing of `course` in turn, evenly over `length`, and then repeats.

    `winding` scales the bends that `seed` adds to that course; 0 adds none.
    """

    course: Sequence[v.Bearing] = _DUE_NORTH
    length: float = 1500.0
    winding: float = 1.0
    seed: int = 0
    width: float = 4.0
    color: str | v.Color = "#34353C"

    def __post_init__(self) -> None:
        object.__setattr__(self, "course", tuple(map(v.require_bearing, self.course)))
        if not self.course:
            raise v.VivantError("A road's `course` needs at least one bearing.")
        if not _SHORTEST <= self.length <= _LONGEST:
            raise v.VivantError(
                f"`length` must be from {_SHORTEST:g} to {_LONGEST:g} m, not {self.length:g}."
            )
        if not self.width > 0:
            raise v.VivantError(f"`width` must be above 0, not {self.width:g}.")

    def heading(self, distance: float) -> v.Bearing:
        along, headings, _, _ = self._survey
        return v.Bearing.radians(float(np.interp(distance % self.length, along, headings)))

    def curvature(self, distance: float) -> float:
        """Radians a metre, positive to the right."""
        along, _, curvatures, _ = self._survey
        return float(np.interp(distance % self.length, along, curvatures))

    def place(self, distances: v.Floats, across: float | v.Floats = 0.0) -> Places:
        """The places `across` to the right of the centre line. The road starts at 0."""
        along, headings, _, places = self._survey
        laps, within = np.divmod(distances, self.length)
        right = 1j * np.exp(1j * np.interp(within, along, headings))
        found: Places = np.interp(within, along, places) + laps * places[-1] + across * right
        return found

    @cached_property
    def _survey(self) -> tuple[v.Floats, v.Floats, v.Floats, Places]:
        return _survey(tuple(self.course), self.length, self.winding, self.seed)


@lru_cache(maxsize=8)
def _survey(
    course: tuple[v.Bearing, ...], length: float, winding: float, seed: int
) -> tuple[v.Floats, v.Floats, v.Floats, Places]:
    """Distance, heading, curvature and place over one lap."""
    count = 1 << int(length / _SURVEY_STEP).bit_length()  # the quickest for an FFT
    lap, step = np.linspace(0, 1, count + 1), length / count
    turns = [(b - a).rad for a, b in itertools.pairwise([*course, course[0]])]
    marks = np.linspace(0, 1, len(course) + 1)
    ripple = np.interp(lap[:-1], marks, np.cumsum([0, *turns]) - sum(turns) * marks)
    # A Gaussian blur round the lap eases each corner of the course into a bend.
    spectrum = np.fft.rfft(ripple)
    spectrum *= np.exp(-((1.4 * np.arange(len(spectrum)) / len(course)) ** 2))
    headings = course[0].rad + sum(turns) * lap + _closed(np.fft.irfft(spectrum, count))
    rng = np.random.default_rng(seed)
    for wavelength, swing in _BENDS:
        waves = max(1, round(length / wavelength))
        headings += winding * swing * np.sin(math.tau * (waves * lap + rng.random()))
    rates = np.diff(headings) / step
    curvatures = _closed((rates + np.roll(rates, 1)) / 2)
    strides = step * np.exp(0.5j * (headings[1:] + headings[:-1]))
    return length * lap, headings, curvatures, np.concatenate([[0], np.cumsum(strides)])


def _closed(lap: v.Floats) -> v.Floats:
    return np.concatenate([lap, lap[:1]])


@dataclass(frozen=True)
class Rider:
    """Someone `distance` along a road and `lane` right of its middle, with eyes `eye` up."""

    road: Road
    distance: float
    eye: float = 1.2
    lane: float = 0.8

    def lens(self, box: v.Box, pointer: v.Pointer | None = None, *, lean: float = 1.0) -> Lens:
        """Leaning into the bend, the wider for it, with the head turned towards `pointer`."""
        tip = lean * math.tanh(self.road.curvature(self.distance + 8) / _SHARP_BEND)
        across = down = 0.0
        if pointer:
            aside = np.clip(np.divide(pointer.at, box.center) - 1, -1, 1)
            across, down = (pointer.presence * aside).tolist()
        # An upright screen would otherwise be mostly tarmac and empty sky.
        closer = max(box.height / box.width, 1) ** 0.75
        glance = _FULL_GLANCE * across
        return Lens(
            # Riders look a little way into a bend.
            heading=self.road.heading(self.distance + 8) + glance,
            focal=RESTING_FOCAL * closer / (1 + _WIDENING * tip * tip),
            lean=v.Turn.radians(_FULL_LEAN * tip * math.cos(glance.rad)),
            box=box,
            rise=-_FULL_RISE * box.height * down,
        )

    def relative(self, lens: Lens, ahead: v.Floats, across: float | v.Floats = 0.0) -> Places:
        """Depth + i · rightwards in the lens's view, of places `ahead` along the road."""
        places = self.road.place(self.distance % self.road.length + ahead, across)
        facing = complex(math.cos(lens.heading.rad), -math.sin(lens.heading.rad))
        return (places - self._place) * facing

    def project(self, lens: Lens, relative: Places) -> v.Floats:
        """Where places on the ground land, with (x, y) as a last axis. Depths must be above 0."""
        scale = lens.focal / relative.real
        x, y = lens.box.width / 2 + relative.imag * scale, lens.horizon + self.eye * scale
        return np.stack([x, y], axis=-1)

    def draw_road(self, lens: Lens, light: Light) -> v.Picture:
        """Verges, tarmac and markings, and the rider's lamp after dark."""
        half, lamp = self.road.width / 2, v.ease(light.darkness, 0.62, 0.8)
        paint = v.mix(light.dim("#E9E6DA"), "#E9E6DA", 0.5 * lamp)
        line = half - 0.16
        strips = {
            "verge": (-half - 0.25, half + 0.25, light.dim("#8E8868")),
            "tarmac": (-half, half, v.color(self.road.color)),
            "left": (-line, _LINE_WIDTH - line, paint),
            "right": (line - _LINE_WIDTH, line, paint),
        }
        # It narrows to nothing in the distance, so it has no end to be seen.
        taper = v.ease(np.abs(_STATIONS), REACH, REACH / 2)
        middle = self.relative(lens, _STATIONS)
        right = self.relative(lens, _STATIONS, taper) - middle
        far, near = (0, lens.horizon), (0, lens.y(-220))
        sheen, parts = light.haze * (1 + 0.9 * light.glow * light.facing(lens.heading)), []
        for name, (start, end, color) in strips.items():
            ring = np.concatenate([middle + start * right, (middle + end * right)[::-1]])
            hazy = [v.mix(color, light.mist, share * sheen) for share in (0.42, 0.2, 0.08, 0)]
            fill = v.linear_gradient(far, near, hazy, [0, 0.1, 0.4, 1])
            parts.append(v.polygon(self._clipped(lens, ring), fill=fill).key(name))
        gold = v.mix(light.dim("#F0C850"), "#F0C850", 0.7 * lamp)
        fill = v.linear_gradient(far, (0, lens.y(-30)), [gold.fade(0), gold], [0.22, 1])
        parts.append(v.shape(self._dashes(lens), fill=fill).key("dashes"))
        return v.group(parts, self._lamp(lens, lamp) if lamp else None).key("road")

    @cached_property
    def _place(self) -> complex:
        return complex(self.road.place(np.array([self.distance % self.road.length]), self.lane)[0])

    def _nearest(self, lens: Lens) -> float:
        """A depth at which the ground is well below the screen."""
        return 0.6 * lens.focal * self.eye / max(lens.bounds.bottom - lens.horizon, 1)

    def _clipped(self, lens: Lens, ring: Places) -> v.Floats:
        """What the lens sees of a polygon on the ground, by Sutherland and Hodgman's method."""
        slope = lens.bounds.width / 2 / lens.focal
        for normal, offset in ((1, self._nearest(lens)), (slope + 1j, 0), (slope - 1j, 0)):
            closed = np.concatenate([ring, ring[:1]])
            inside = (closed * normal).real - offset
            kept = inside >= 0
            crosses = kept[:-1] != kept[1:]
            share = inside[:-1] / np.where(crosses, inside[:-1] - inside[1:], 1)
            both = np.column_stack([ring, ring + (closed[1:] - ring) * share])
            ring = both[np.column_stack([kept[:-1], crosses])]
        return self.project(lens, ring)

    def _dashes(self, lens: Lens) -> v.Path:
        spacing = self.road.length / round(self.road.length / _DASH_SPACING)
        starts = np.arange(-_DASH_REACH, _DASH_REACH, spacing) - self.distance % spacing
        ahead = starts[:, None] + spacing * np.array([0, 0.4, 0.4, 0])
        corners = self.relative(lens, ahead, 0.06 * np.array([-1.0, -1.0, 1.0, 1.0]))
        # A corner that is too near slides along its own edge of the dash, to where it is not.
        others, nearest = corners[:, [1, 0, 3, 2]], self._nearest(lens)
        seen = (np.maximum(corners.real, others.real) > nearest).all(axis=1)
        corners, others = corners[seen], others[seen]
        short = np.maximum(nearest - corners.real, 0)
        corners += (others - corners) * short / np.where(short, (others - corners).real, 1)
        quads = self.project(lens, corners)
        x = quads[..., 0]
        return polygons(quads[(x.max(1) > lens.bounds.left) & (x.min(1) < lens.bounds.right)])

    def _lamp(self, lens: Lens, strength: float) -> v.Picture | None:
        """A pool of light on the road ahead, which stays there as the head turns."""
        ahead = self.relative(lens, np.array([6.5]), self.lane / 2)
        if ahead[0].real < 1:
            return None
        x, y = self.project(lens, ahead)[0]
        warm = v.color("#FFE9B0").fade(0.34 * strength * v.ease(float(ahead[0].real), 1, 4))
        colors = [warm.fade(alpha) for alpha in (1, 0.75, 0.25, 0)]
        pool = v.circle((0, 0), 1, fill=v.radial_gradient((0, 0), 1, colors))
        return pool.scale(2.7 * (y - lens.horizon), 0.9 * (y - lens.horizon)).move(x, y).key("lamp")
