"""Mountain ranges, as heights by bearing."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

import vivant as v
from vivant.kit.landscape.lens import COLUMN_STEP, Lens, wrapped
from vivant.kit.landscape.light import Light

# Samples across a range when its peaks are sought, and down each side of a shaded face.
_SURVEY, _FACE_SAMPLES, _RIDGE_BENDS = 2001, 24, 8
_MOST_RANGES = 100
_SHADE = v.color("#14246A")


@dataclass(frozen=True)
class Range:
    """With d the turn from `center` and w the `half_width`, it stands this high where |d| < w:

        ceiling · cos(π d / 2w) · (0.6 + 0.24 cos(broad · d) + 0.16 cos(fine · d + 1))

    Snow lies above `snow_line`, which dips by up to `snow_dip` under the peak. `distance` from 0
    to 1 sinks the whole range into the haze.
    """

    center: v.Bearing
    half_width: v.Turn
    ceiling: float = 120.0
    broad: float = 9.0
    fine: float = 23.0
    rock: str | v.Color = "#5B6A8F"
    snow_line: float | None = None
    snow_dip: float = 10.0
    distance: float = 0.0

    def __post_init__(self) -> None:
        v.require_bearing(self.center)
        if not 0 < v.require_turn(self.half_width).rad <= math.pi:
            raise v.VivantError(
                f"`half_width` must be above 0° and at most 180°, not {self.half_width.deg:g}°."
            )
        if not 0 < self.ceiling < math.inf:
            raise v.VivantError(f"`ceiling` must be above 0, not {self.ceiling:g}.")

    def height(self, bearing: v.Bearing) -> float:
        """In screen units at the resting focal length."""
        return float(self._profile(np.array([(v.require_bearing(bearing) - self.center).rad]))[0])

    def outline(self, lens: Lens) -> v.Path | None:
        """None where the range is out of view."""
        half_view = lens.bearings[-1] - lens.heading.rad
        if abs(self.center - lens.heading).rad >= self.half_width.rad + half_view:
            return None
        return lens.outline(self._profile(wrapped(lens.bearings - self.center.rad)))

    def snow(self, lens: Lens) -> v.Path | None:
        """A contour for each cap. None where no snow is in view."""
        if self.snow_line is None or self._peak[1] <= self.snow_line:
            return None
        turns = wrapped(lens.bearings - self.center.rad)
        heights = self._profile(turns)
        aside, summit = turns - self._peak[0], self._peak[1]
        # Tongues of snow reach down the gullies, the longest from the peak itself.
        tongues = 1 - 0.9 * np.abs(wrapped(150 * aside + 1.5 * np.sin(61 * aside))) / math.pi
        depth = np.sqrt(v.ramp(heights, self.snow_line, summit))
        edge = np.clip(self.snow_line - self.snow_dip * depth * tongues, 0, heights)
        top, bottom = (
            np.column_stack([lens.columns, lens.horizon - each * lens.zoom])
            for each in (heights, edge)
        )
        white = heights > self.snow_line
        caps = []
        for start, end in np.flatnonzero(np.diff(white, prepend=False, append=False)).reshape(
            -1, 2
        ):
            span = slice(max(start - 1, 0), end + 1)
            cap = np.vstack([top[span], bottom[span][::-1]])
            if lens.sees(cap, COLUMN_STEP).any():
                caps.append(v.Path.polygon(cap))
        return v.Path.join(*caps) if caps else None

    def draw(self, lens: Lens, light: Light) -> v.Picture:
        """Rock, snow, and the shade on each face that is turned from the sun."""
        outline = self.outline(lens)
        if outline is None:
            return v.group()
        rock = v.mix(light.dim(self.rock), light.mist, self.distance * light.haze)
        foot = v.mix(rock, light.mist, 0.5 * light.haze)
        top, base = (0, lens.y(0.62 * self.ceiling)), (0, lens.horizon)
        parts = [v.shape(outline, fill=v.linear_gradient(top, base, [rock, foot])).key("rock")]
        if snow := self.snow(lens):
            blush = v.mix(light.snow, light.sunset, 0.3 * light.glow)
            parts.append(v.shape(snow, fill=blush).key("snow"))
        if light.haze and (faces := self._shaded(lens)):
            shade = light.dim(_SHADE).fade(0.24 * light.haze * (1 - self.distance))
            fill = v.linear_gradient(top, base, [shade, shade.fade(0.1)])
            parts.append(v.shape(faces, fill=fill).key("shade"))
        return v.group(parts).key(f"range {self.center.deg:.2f} {self.ceiling:.2f}")

    def _profile(self, turns: v.Floats) -> v.Floats:
        width = self.half_width.rad
        rough = 0.6 + 0.24 * np.cos(self.broad * turns) + 0.16 * np.cos(self.fine * turns + 1)
        heights = self.ceiling * np.cos(math.pi * turns / (2 * width)) * rough
        return np.where(np.abs(turns) < width, heights, 0.0)

    @cached_property
    def _survey(self) -> tuple[v.Floats, v.Floats]:
        turns = np.linspace(-self.half_width.rad, self.half_width.rad, _SURVEY)
        return turns, self._profile(turns)

    @cached_property
    def _peak(self) -> tuple[float, float]:
        turns, heights = self._survey
        return float(turns[heights.argmax()]), float(heights.max())

    @cached_property
    def _faces(self) -> v.Floats:
        """(turn, height) round each peak's right face: down the skyline and up a crooked ridge."""
        turns, heights = self._survey
        slope = np.diff(np.sign(np.diff(heights, append=1)))
        peaks, valleys = np.flatnonzero(slope < 0) + 1, np.flatnonzero(slope > 0) + 1
        rng, faces = np.random.default_rng(len(peaks)), []
        drop = np.linspace(0, 1, _RIDGE_BENDS + 1)[1:]
        zigzag = (-1.0) ** np.arange(_RIDGE_BENDS)
        for peak in peaks:
            valley = valleys[valleys > peak][0]
            crest = np.linspace(turns[peak], turns[valley], _FACE_SAMPLES)
            # Ridge and gully run down and to the right, to meet at the foot.
            # A narrow face keeps them narrow, or they would stray over the next valley.
            room = turns[valley] - turns[peak]
            foot = turns[valley] + min(0.0004 * heights[valley], 0.4 * room)
            sides = []
            for start, sway in ((valley, 0.00007), (peak, 0.00016)):
                bends = zigzag * rng.uniform(0.2, 1, _RIDGE_BENDS)
                bends *= min(sway * heights[start], 0.2 * room)
                way = turns[start] + (foot - turns[start]) * drop**2.2 - bends * (1 - drop)
                level = np.minimum(heights[start] * (1 - drop), self._profile(way))
                sides.append(np.column_stack([way, level]))
            skyline = np.column_stack([crest, self._profile(crest)])
            faces.append(np.vstack([skyline, sides[0], sides[1][::-1]]))
        return np.array(faces).reshape(-1, _FACE_SAMPLES + 2 * _RIDGE_BENDS, 2)

    def _shaded(self, lens: Lens) -> v.Path | None:
        turns, heights = self._faces[..., 0], self._faces[..., 1]
        peaks = wrapped(turns[:, :1] + self.center.rad - lens.heading.rad)
        x = lens.xs(peaks + turns - turns[:, :1])
        seen = (x.max(axis=1) > lens.bounds.left) & (x.min(axis=1) < lens.bounds.right)
        faces = np.stack([x, lens.horizon - heights * lens.zoom], axis=2)[seen]
        return polygons(faces) if len(faces) else None


def polygons(corners: v.Floats) -> v.Path:
    """One path from (n, k, 2): n contours of k corners each."""
    verbs = v.Path.polygon(np.zeros(corners.shape[1:])).verbs
    return v.Path(np.tile(verbs, len(corners)), corners.reshape(-1, 2))


NORTH = Range(v.Bearing.radians(0), v.Turn.radians(0.95), 150, 8, 21, "#5B6A8F", snow_line=124)
WEST = Range(v.Bearing.radians(-2.0416), v.Turn.radians(0.72), 120, 11, 27, "#39435F")


@lru_cache(maxsize=16)
def skyline(
    seed: int, count: int = 6, *, ceiling: float = 190.0, distance: float = 0.0
) -> tuple[Range, ...]:
    """`count` ranges all round the compass, from back to front. None is above `ceiling`."""
    if seed < 0 or not 1 <= count <= _MOST_RANGES:
        raise v.VivantError(
            f"A skyline takes a `seed` from 0 and a `count` of 1 to {_MOST_RANGES}."
        )
    rng = np.random.default_rng(seed)
    ranges = []
    for rank, place in enumerate(rng.permutation(count).tolist()):
        nearness = rank / max(count - 1, 1)
        height = ceiling * (1 - 0.35 * nearness) * rng.uniform(0.85, 1)
        ranges.append(
            Range(
                center=v.Bearing.radians(math.tau * (place + rng.uniform(-0.2, 0.2)) / count),
                half_width=v.Turn.radians(min(math.tau / count * rng.uniform(0.9, 1.15), math.pi)),
                ceiling=height,
                broad=rng.uniform(7, 12),
                fine=rng.uniform(19, 29),
                rock=v.mix(NORTH.rock, WEST.rock, nearness),
                snow_line=NORTH.snow_line,
                distance=distance,
            )
        )
    return tuple(ranges)
