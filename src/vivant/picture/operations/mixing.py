"""What lies between two values, and between keyframes of them."""

from collections.abc import Callable, Mapping
from typing import Any, overload

import numpy as np

from vivant.errors import VivantError
from vivant.geometry import easing
from vivant.geometry.arrays import Floats, Symbolic, as_array, as_floats, as_number
from vivant.geometry.path import Path
from vivant.geometry.paths.morph import morph
from vivant.picture.color import Color, ColorLike, as_color, as_colors
from vivant.picture.nodes import Node

# Made once, since scenes mix thousands of values a frame.
_NUMBERS, _COLORS, _FIGURES = (float, int, np.number), (str, Color), (Path, Node)
_AMOUNTS = *_NUMBERS, Symbolic


@overload
def mix(start: float, end: float, amount: float = 0.5) -> float: ...
@overload
def mix(start: str | Color, end: str | Color, amount: float = 0.5) -> Color: ...
@overload
def mix(start: Path, end: Path, amount: float = 0.5) -> Path: ...
@overload
def mix(
    start: float | ColorLike, end: float | ColorLike, amount: float | Floats = 0.5
) -> Floats: ...
def mix(
    start: float | ColorLike | Path, end: float | ColorLike | Path, amount: float | Floats = 0.5
) -> float | Color | Floats | Path:
    """Go from `start` at 0 to `end` at 1, for numbers, points, arrays, colours and paths.

    If either end is a CSS string or a `Color`, both are colours, and `amount` stops at 0 and 1.
    For colours and points, an array of n amounts gives n rows. Any two paths morph.
    """
    if isinstance(amount, float) and amount != amount:
        raise VivantError("`amount` is NaN.")
    if isinstance(start, (float, int)) and isinstance(end, (float, int)):
        is_plain = isinstance(amount, _AMOUNTS) or not np.ndim(amount)
        return start + (end - start) * (amount if is_plain else np.asarray(amount))
    if isinstance(start, _COLORS) and isinstance(end, _COLORS) and isinstance(amount, _NUMBERS):
        (r, g, b, a), (R, G, B, A) = as_color(start), as_color(end)
        k = 0.0 if amount < 0.0 else 1.0 if amount > 1.0 else float(amount)
        return as_color((r + (R - r) * k, g + (G - g) * k, b + (B - b) * k, a + (A - a) * k))
    if isinstance(start, Path) and isinstance(end, Path):
        return morph(start, end, as_number("amount", amount))
    ends: list[Any] = [start, end]
    if isinstance(start, _FIGURES) or isinstance(end, _FIGURES):
        kinds = " and ".join(type(each).__name__ for each in ends)
        hint = " Shapes and text have a `.path`." * any(isinstance(each, Node) for each in ends)
        raise VivantError(f"A morph is between two paths, not {kinds}.{hint}")
    if isinstance(start, _COLORS) or isinstance(end, _COLORS):
        first, last = (as_colors("mix", each) for each in ends)
        rgba = first + (last - first) * np.clip(amount, 0, 1)[..., None]
        return as_color(rgba) if rgba.ndim == 1 else rgba
    first, last = map(as_floats, ends)
    share, change = as_floats(amount), last - first
    has_tuple = any(isinstance(each, tuple) for each in ends)
    if share.ndim == 1:
        are_rows = change.ndim == 2 or has_tuple
    else:  # A grid of amounts, with a colour or a grid of them at each end.
        are_rows = share.ndim > 1 and change.shape[:-1] == share.shape
        are_rows |= has_tuple and share.shape[-1:] not in ((), (1,), change.shape[-1:])
    mixed: Floats = first + change * (share[..., None] if are_rows else share)
    return mixed


def tween(
    t: float | Floats, keyframes: Mapping[float, Any], ease: Callable[[Any], Any] = easing.ease
) -> Any:
    """The value at `t` of `{time: value, ...}`, with values that `mix` takes. It holds at its ends.

    `ease` shapes each move from one keyframe to the next. An array of n times gives n values.
    """
    if not hasattr(keyframes, "items") or not keyframes:
        raise VivantError("`keyframes` must map times to values, as in {0: 10, 1.5: 200}.")
    if not callable(ease):
        raise VivantError(f"`ease` is a function, such as v.easing.back_out, not {ease!r:.40}.")
    now: Any = t if isinstance(t, Symbolic) else as_array("t", t, np.float64)
    keys = sorted(keyframes, key=_as_time)
    moves = list(zip(keys, keys[1:] or keys, strict=False))
    if not now.ndim:
        start, end = moves[sum(float(now) >= key for key in keys[1:-1])]
        share = easing.ramp(float(now), start, end)
        return mix(keyframes[start], keyframes[end], ease(share) if 0 < share < 1 else share)
    values = None
    for start, end in moves:
        shares = easing.ramp(now, start, end)
        shares = np.where((shares > 0) & (shares < 1), ease(shares), shares)
        moved = mix(keyframes[start], keyframes[end], shares)
        is_begun = (now >= start)[(..., *[None] * (moved.ndim - now.ndim))]
        values = moved if values is None else np.where(is_begun, moved, values)
    return values


def _as_time(key: float) -> float:
    return as_number("a keyframe's time", key)
