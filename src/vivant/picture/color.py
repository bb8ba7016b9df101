"""Colours: sRGB with straight alpha, each channel in 0..1."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat
from typing import Any, NamedTuple, TypeAlias, cast, overload

import numpy as np

from vivant.errors import VivantError, did_you_mean
from vivant.geometry.arrays import Floats, Symbolic, as_array, stand_in_of
from vivant.picture.css_color import NAMES, read_css_color

# Arithmetic may overshoot 0..1 a little. Far past it, the numbers were meant as 0..255.
_MOST_OVERSHOOT = 0.5
# Made once, since scenes ask for thousands of colours a frame.
_NUMBERS = float, int, np.number
_PLAIN = frozenset([float, int])
_EACH_A_NUMBER = repeat(_NUMBERS)
_new = tuple.__new__
_EXAMPLES = "Write it as in CSS: 'gold', '#fa0' or 'rgb(255 170 0)'."


class Color(NamedTuple):
    r: float
    g: float
    b: float
    a: float = 1.0

    def fade(self, alpha: float) -> Color:
        """This colour with its alpha multiplied."""
        return as_color((self.r, self.g, self.b, self.a * alpha))

    @property
    def hex(self) -> str:
        """`#rrggbb`, without the alpha."""
        return "#" + "".join(f"{round(255 * channel):02x}" for channel in self[:3])


ColorLike: TypeAlias = str | Sequence[float] | Floats
ColorsLike: TypeAlias = ColorLike | Sequence[ColorLike]

BLACK = Color(0.0, 0.0, 0.0)
WHITE = Color(1.0, 1.0, 1.0)


def as_color(value: ColorLike) -> Color:
    """One colour, from a CSS string or from RGB(A) floats in 0..1."""
    channels: Any = value
    if type(value) is not tuple and type(value) is not Color:
        if isinstance(value, str):
            return parse_color(value)
        channels = value.tolist() if isinstance(value, np.ndarray) else value
    # Scenes make thousands of colours a frame, so the usual ones go round NumPy.
    try:
        r, g, b, a = channels if len(channels) == 4 else (*channels, 1.0)
        if 0.0 <= r <= 1.0 and 0.0 <= g <= 1.0 and 0.0 <= b <= 1.0 and 0.0 <= a <= 1.0:
            if type(r) is float and type(g) is float and type(b) is float and type(a) is float:
                return value if type(value) is Color else _new(Color, (r, g, b, a))
            return _new(Color, (float(r), float(g), float(b), float(a)))
    except (TypeError, ValueError):
        pass
    if callable(value):
        raise VivantError("A function is not a colour. As a fill, write `v.field(fn)`.")
    rgba = as_colors("color", value)
    if isinstance(rgba, Symbolic):
        return cast(Color, rgba)
    if rgba.ndim != 1:
        raise VivantError(f"Expected one colour, not {len(rgba)}. For many, use v.crowd.")
    return Color(*rgba.tolist())


def as_colors(name: str, value: ColorsLike) -> Floats:
    """RGBA on the last axis, from one colour, a list of colours or an array of RGB(A)."""
    items: Any = value
    if isinstance(items, np.ndarray) and items.dtype.kind == "U":
        items = items.tolist()
    if isinstance(items, str):
        return np.array(parse_color(items))
    if (stand_in := stand_in_of(items)) is not None:
        return cast(Floats, stand_in.rgba())
    if (
        isinstance(items, list | tuple)
        and items
        and not isinstance(items[0], int | float | np.number)
    ):
        return np.array([as_color(item) for item in items])
    rgba = as_array(name, items, np.float64)
    if rgba.shape == (0,):
        return rgba.reshape(0, 4)
    if not rgba.ndim:
        raise VivantError(f"A colour is not one number, such as {rgba:g}. {_EXAMPLES}")
    if rgba.shape[-1:] not in ((3,), (4,)):
        raise VivantError(
            f"`{name}` must be a CSS colour, or RGB(A) with shape (4,) or (n, 4), not {rgba.shape}."
        )
    if rgba.shape[-1] == 3:
        rgba = np.concatenate([rgba, np.ones_like(rgba[..., :1])], axis=-1)
    highest, lowest = rgba.max(initial=0), rgba.min(initial=0)
    if highest > 1 + _MOST_OVERSHOOT:
        raise VivantError(f"`{name}` has channels in 0..1, not up to {highest:g}. Divide by 255?")
    return rgba if lowest >= 0 and highest <= 1 else np.clip(rgba, 0, 1)


@lru_cache(maxsize=4096)
def parse_color(text: str) -> Color:
    if (rgba := read_css_color(text)) is not None:
        return Color(*rgba)
    word = text.strip()
    if "(" in word:
        raise VivantError(f"Give the colour {text!r} as hex, rgb(), hsl(), hwb() or oklch().")
    hint = did_you_mean(word, [f"#{word}"] if read_css_color(f"#{word}") else NAMES)
    raise VivantError(f"Unknown colour {text!r}.{hint or f' {_EXAMPLES}'}")


@overload
def hsl(hue: float, saturation: float = 1, lightness: float = 0.5, alpha: float = 1) -> Color: ...
@overload
def hsl(
    hue: float | Floats,
    saturation: float | Floats = 1,
    lightness: float | Floats = 0.5,
    alpha: float | Floats = 1,
) -> Floats: ...
def hsl(
    hue: float | Floats,
    saturation: float | Floats = 1,
    lightness: float | Floats = 0.5,
    alpha: float | Floats = 1,
) -> Color | Floats:
    """A colour from hue in degrees, as in CSS, and the rest in 0..1. Arrays give (n, 4)."""
    is_plain = type(hue) in _PLAIN and type(saturation) in _PLAIN and type(alpha) in _PLAIN
    if is_plain and type(lightness) is float:
        return _one_hsl(hue, saturation, lightness, float(alpha))  # type: ignore[arg-type]
    parts = hue, saturation, lightness, alpha
    if all(map(isinstance, parts, _EACH_A_NUMBER)):
        return _one_hsl(float(hue), float(saturation), float(lightness), float(alpha))
    hues, sats, lights, alphas = (part[..., None] for part in np.broadcast_arrays(*parts))
    known = [part for part in parts[1:] if not isinstance(part, Symbolic)]
    _check_shares(max([0.0, *[np.asarray(part).max(initial=0) for part in known]]))
    sector = (hues / 30 + np.array([0, 8, 4])) % 12
    swing = np.clip(np.minimum(sector - 3, 9 - sector), -1, 1)
    rgb = lights - sats * np.minimum(lights, 1 - lights) * swing
    return as_colors("hsl", np.concatenate([rgb, alphas], axis=-1))


def _one_hsl(hue: float, saturation: float, light: float, alpha: float) -> Color:
    """As for arrays. In each sixth of the circle, one channel moves between the other two."""
    sixth, span = hue / 60.0 % 6.0, saturation * (light if light < 0.5 else 1.0 - light)
    low, high = light - span, light + span
    between = light + span * (1.0 - 2.0 * abs(sixth % 2.0 - 1.0))
    if sixth < 2.0:
        rgba = (high, between, low, alpha) if sixth < 1.0 else (between, high, low, alpha)
    elif sixth < 4.0:
        rgba = (low, high, between, alpha) if sixth < 3.0 else (low, between, high, alpha)
    else:
        rgba = (between, low, high, alpha) if sixth < 5.0 else (high, low, between, alpha)
    if 0.0 <= low <= between <= high <= 1.0 and 0.0 <= alpha <= 1.0 and saturation <= 1.0:
        return _new(Color, rgba)
    _check_shares(max(saturation, light))
    return as_color(rgba)


def _check_shares(highest: float) -> None:
    if highest > 1 + _MOST_OVERSHOOT:
        raise VivantError(
            f"`hsl` takes saturation, lightness and alpha in 0..1, not {highest:g}. Divide by 100?"
        )
