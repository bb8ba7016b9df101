"""What a shape is filled and stroked with."""

from collections.abc import Sequence
from typing import Literal, TypeAlias, get_args

import numpy as np

from vivant import limits
from vivant.errors import VivantError, unknown
from vivant.geometry.arrays import Point, PointLike, as_number, as_point
from vivant.geometry.immutable import immutable
from vivant.picture.color import Color, ColorLike, as_color, parse_color

Cap: TypeAlias = Literal["butt", "round", "square"]
Join: TypeAlias = Literal["miter", "round", "bevel"]
_CAPS, _JOINS = get_args(Cap), get_args(Join)
# Painters and vector formats hold lengths in 32 bits, and must have room to add and scale them.
LONGEST = 1e30
# A longer miter needs a corner that is sharper than 32 bits can tell from a line.
_LONGEST_MITER = 1e9


@immutable
class LinearGradient:
    """Colours along a line, mixed in sRGB with straight alpha. The end colours carry on."""

    start: Point
    end: Point
    colors: tuple[Color, ...]
    stops: tuple[float, ...]


@immutable
class RadialGradient:
    """Colours from a centre outwards, mixed as in `LinearGradient`."""

    center: Point
    radius: float
    colors: tuple[Color, ...]
    stops: tuple[float, ...]


class Pattern:
    """A picture that is accepted as a fill: a field. No `Shape` that a painter meets has one."""

    __slots__ = ()


Gradient: TypeAlias = LinearGradient | RadialGradient
Fill: TypeAlias = Color | Gradient
FillLike: TypeAlias = ColorLike | Gradient | Pattern
_READY = LinearGradient, RadialGradient, Pattern


@immutable
class Stroke:
    """A pen centred on the outline. `width` is above 0, and `dash` has an even length."""

    fill: Fill
    width: float = 1.0
    cap: Cap = "butt"
    join: Join = "miter"
    miter_limit: float = 10.0
    dash: tuple[float, ...] = ()
    dash_offset: float = 0.0


def linear_gradient(
    start: PointLike,
    end: PointLike,
    colors: Sequence[ColorLike],
    stops: Sequence[float] | None = None,
) -> Fill:
    """Colours from `start` to `end`: evenly spaced, or at `stops` in 0..1."""
    ramp = color_stops(colors, stops)
    ends = as_point("start", start), as_point("end", end)
    return LinearGradient(*ends, *ramp) if ends[0] != ends[1] else ramp[0][-1]


def radial_gradient(
    center: PointLike,
    radius: float,
    colors: Sequence[ColorLike],
    stops: Sequence[float] | None = None,
) -> Fill:
    """Colours from `center` out to `radius`: evenly spaced, or at `stops` in 0..1."""
    ramp = color_stops(colors, stops)
    center, radius = as_point("center", center), as_number("radius", radius)
    return RadialGradient(center, radius, *ramp) if radius > 0 else ramp[0][-1]


def color_stops(
    colors: Sequence[ColorLike], stops: Sequence[float] | None
) -> tuple[tuple[Color, ...], tuple[float, ...]]:
    if isinstance(colors, str) or len(colors) < 2:
        raise VivantError("A gradient needs a list of at least two colours.")
    limits.GRADIENT_COLORS.check(len(colors))
    rgba = [as_color(color) for color in colors]
    if stops is None:
        stops = [n / (len(rgba) - 1) for n in range(len(rgba))]
    places = [as_number("stops", stop) for stop in stops]
    if len(places) != len(rgba) or sorted([0, *places, 1]) != [0, *places, 1]:
        raise VivantError(f"`stops` must be {len(rgba)} rising numbers in 0..1, one a colour.")
    # "transparent" is clear black. Giving it its neighbours' hues avoids a grey band, as in CSS.
    ramp: list[tuple[Color, float]] = []
    for i, (color, place) in enumerate(zip(rgba, places, strict=True)):
        neighbours = [rgba[j] for j in (i - 1, i + 1) if 0 <= j < len(rgba)]
        hues = [color] if color.a > 0 else [each._replace(a=0.0) for each in neighbours]
        ramp += [(hue, place) for hue in dict.fromkeys(hues)]
    return tuple(color for color, _ in ramp), tuple(place for _, place in ramp)


def as_length(name: str, value: float) -> float:
    length = as_number(name, value)
    if length > LONGEST:
        raise VivantError(f"`{name}` is too large: {length:g}. The limit is {LONGEST:g}.")
    return length


def as_share(name: str, value: float) -> float:
    """A number, clamped to 0..1."""
    share = as_number(name, value)
    return 0.0 if share < 0.0 else 1.0 if share > 1.0 else share


def as_fill(value: FillLike) -> Fill:
    if type(value) is tuple or type(value) is Color:
        return as_color(value)
    if type(value) is str:
        return parse_color(value)
    return value if isinstance(value, _READY) else as_color(value)  # type: ignore[return-value]


def as_stroke(
    fill: FillLike,
    width: float = 1.0,
    cap: Cap = "butt",
    join: Join = "miter",
    miter_limit: float = 10.0,
    dash: Sequence[float] = (),
    dash_offset: float = 0.0,
) -> Stroke | None:
    """A checked stroke, or None where its width leaves nothing to draw."""
    if cap not in _CAPS:
        raise unknown("cap", cap, _CAPS)
    if join not in _JOINS:
        raise unknown("join", join, _JOINS)
    lengths: tuple[float, ...] = ()
    if type(dash) is not tuple and (isinstance(dash, str) or np.ndim(dash) != 1):
        raise VivantError(f"`dash` takes lengths on and off, such as (6, 3), not {dash!r:.40}.")
    if len(dash):
        limits.DASH_LENGTHS.check(len(dash))
        lengths = tuple(as_length("dash", length) for length in dash)
        if min(lengths) < 0 or sum(lengths) < 1 / LONGEST:
            raise VivantError(
                f"`dash` takes lengths on and off, such as (6, 3), not {lengths!r:.40}."
            )
        lengths *= 1 + len(lengths) % 2
        dash_offset = as_number("dash_offset", dash_offset) % sum(lengths)
    width, miter_limit = as_number("width", width), as_number("miter_limit", miter_limit)
    if width <= 0.0:
        return None
    if width > LONGEST or not 1.0 <= miter_limit <= _LONGEST_MITER:
        width, miter_limit = as_length("width", width), min(max(miter_limit, 1.0), _LONGEST_MITER)
    return Stroke(as_fill(fill), width, cap, join, miter_limit, lengths, dash_offset)
