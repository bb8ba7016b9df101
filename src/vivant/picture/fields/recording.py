"""Fields and shades, made by calling the user's function once with stand-ins."""

from collections.abc import Callable
from typing import Any

import numpy as np

from vivant import limits
from vivant.errors import VivantError
from vivant.geometry.arrays import Point, PointLike, as_point
from vivant.geometry.box import Box
from vivant.picture.color import as_color
from vivant.picture.fields.linking import link
from vivant.picture.fields.ranges import greatest_shift, is_clear_alone
from vivant.picture.fields.tape import ONE, TOO_LONG, Tape, X, Y
from vivant.picture.fields.values import Channels, Value, as_operand, step_of
from vivant.picture.nodes import EVERYWHERE, Drawing, Field, Picture

# Further out than this, 32 bits cannot place a point to 1/500 of a unit.
_NEAR = 2.0**15
# Less than any alpha that a sample has, so that a clear colour is black and not NaN.
_LEAST_ALPHA = 1e-9
# A whole number past this was surely meant as a level out of 255.
_MOST_OVERSHOOT = 16


def field(
    fn: Callable[[Any, Any], Any], at: PointLike = (0, 0), size: PointLike | None = None
) -> Field:
    """A colour for every point of a rectangle, or of the whole plane if it has no `size`.

    `fn(x, y)` gives a colour, three or four channels in 0..1, or one number for a grey. Write it
    as you would for NumPy arrays. A field also serves as `fill=`, as `stroke=` and as a mask.
    """
    corner = as_point("at", at)
    if size is None:
        corner, size = (EVERYWHERE.x, EVERYWHERE.y), (EVERYWHERE.w, EVERYWHERE.h)
    return _recorded(fn, corner, size, None, False)


def shade(
    picture: Picture, fn: Callable[..., Any], at: PointLike | None, size: PointLike | None
) -> Field:
    if at is not None and size is None:
        raise VivantError("Give `shade` a `size` with its `at`.")
    if size is not None:
        return _recorded(fn, as_point("at", (0, 0) if at is None else at), size, picture, False)
    box = picture.bounds
    return _recorded(fn, (box.left, box.top), (box.width, box.height), picture, True)


def _recorded(
    fn: Any, at: Point, size: PointLike, under: Picture | None, may_spread: bool
) -> Field:
    box, tape = Box(*as_point("size", size)), Tape()
    if min(box) < 0:
        raise VivantError("A field's `size` cannot be negative. Mirror it with .scale(-1, 1).")
    if not callable(fn):
        raise VivantError(f"A field takes a function of x and y, not {type(fn).__name__}.")
    dx, dy = (
        start if start > _NEAR or start + side < -_NEAR else 0.0
        for start, side in zip(at, box, strict=True)
    )
    x, y = Value(tape, X, dx or None), Value(tape, Y, dy or None)

    def color_at(x: Any, y: Any) -> Channels:
        places = [as_operand(x - dx if dx else x), as_operand(y - dy if dy else y)]
        if list in map(type, places):
            raise VivantError("`under` takes one x and one y, not channels.")
        tap = tape.record(("under", *[step_of(tape, each) for each in places]))
        r, g, b, a = [Value(tape, tape.record(("channel", tap, n))) for n in range(4)]
        weight = 1 / a.op("max", _LEAST_ALPHA)
        return Channels(tape, [r * weight, g * weight, b * weight, a])

    outputs = _outputs(tape, fn(x, y) if under is None else fn(x, y, color_at))
    limits.FIELD_NUMBERS.check(len(tape.inputs), TOO_LONG)
    program = link(tuple(tape.steps), outputs, len(tape.inputs), len(tape.arrays))
    with np.errstate(over="ignore"):
        inputs = np.array(tape.inputs, dtype=np.float64).astype(np.float32).tobytes()
    parts = program, inputs, tuple(tape.arrays), at, box, (dx, dy)
    if under is None:
        return Field(*parts)
    margin = EVERYWHERE.w / 2 if may_spread and is_clear_alone(tape, outputs[3]) else 0.0
    return Field(*parts, margin, Drawing(under, box), greatest_shift(tape))


def _outputs(tape: Tape, result: Any) -> tuple[int, ...]:
    if result is None:
        raise VivantError("A field's function must return a colour, such as (r, g, b).")
    parts = as_operand(as_color(result) if isinstance(result, str) else result)
    parts = parts if type(parts) is list else [parts]
    if len(parts) not in (1, 3, 4) or list in map(type, parts):
        raise VivantError(
            "A field's function gives a colour, three or four channels, or one number. "
            "For a colour with another alpha, write (c.r, c.g, c.b, alpha)."
        )
    if any(type(part) is int and _MOST_OVERSHOOT < part < 256 for part in parts):
        raise VivantError("A field's channels are in 0..1. Divide by 255?")
    steps = [step_of(tape, part) for part in parts]
    return (*(steps * 3 if len(steps) == 1 else steps), ONE)[:4]
