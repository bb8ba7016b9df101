"""Eases, on numbers and arrays. Each is called as `ramp` is, and holds still beyond its ends.

There are `linear`, and `quad`, `cubic`, `quart`, `quint`, `sine`, `circ`, `expo`, `back`, `elastic`
and `bounce`, each with `_in`, `_out` or `_in_out`, as in `v.easing.back_out(t, 1, 2)`.
`steps(n)` and `bezier(x1, y1, x2, y2)` make the eases of CSS.
"""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

import numpy as np

from vivant.errors import VivantError
from vivant.geometry.arrays import Floats, as_count, as_floats, as_point
from vivant.limits import FRAMES

Amount = TypeVar("Amount", float, Floats)


class Ease(Protocol):
    def __call__(self, x: Amount, start: float = 0.0, end: float = 1.0) -> Amount: ...


def _numbers(x: float | Floats) -> Any:
    return x if isinstance(x, float) else as_floats(x)


def _held(share: Any) -> Any:
    return min(max(share, 0.0), 1.0) if isinstance(share, float) else share.clip(0, 1)


def wave(phase: Amount) -> Amount:
    """Rises from 0 to 1 and falls back to 0, once as `phase` grows by 1."""
    level: Amount = 0.5 - 0.5 * np.cos(2 * np.pi * _numbers(phase))
    return level


def ramp(x: Amount, start: float = 0.0, end: float = 1.0) -> Amount:
    """0 up to `start`, 1 from `end` on, and a straight line between. `end` may be the smaller."""
    past = _numbers(x) - start
    span = end - start
    is_step = isinstance(span, float | int | np.number) and not span
    level: Amount = _held(np.sign(past) if is_step else past / span)
    return level


def ease(x: Amount, start: float = 0.0, end: float = 1.0) -> Amount:
    """`ramp` with a gentle start and end: the smoothstep."""
    u = ramp(x, start, end)
    return u * u * (3 - 2 * u)


def ease_in(x: Amount, start: float = 0.0, end: float = 1.0) -> Amount:
    """`ramp` with a gentle start: a cube."""
    u = ramp(x, start, end)
    return u * u * u


def ease_out(x: Amount, start: float = 0.0, end: float = 1.0) -> Amount:
    """`ramp` with a gentle end."""
    return 1 - ease_in(x, end, start)


def _family(curve: Callable[[Any], Any]) -> tuple[Ease, Ease, Ease]:
    """The three eases of a curve that starts gently at 0 and ends at 1."""

    def exact(u: Any) -> Any:
        return curve(u) * ((u > 0) & (u < 1)) + (u >= 1)

    def inward(x: Any, start: float = 0.0, end: float = 1.0) -> Any:
        return exact(ramp(x, start, end))

    def outward(x: Any, start: float = 0.0, end: float = 1.0) -> Any:
        return 1 - exact(1 - ramp(x, start, end))

    def both(x: Any, start: float = 0.0, end: float = 1.0) -> Any:
        past = 2 * ramp(x, start, end) - 1
        return 0.5 + 0.5 * np.sign(past) * (1 - exact(1 - abs(past)))

    return inward, outward, both


def _bounce(u: Any) -> Any:
    """A ball that is dropped, and rebounds three times at half the speed. Time runs backwards."""
    t = 2.75 * (1 - u)
    falls = [t * t, 0.75 + (t - 1.5) ** 2, 0.9375 + (t - 2.25) ** 2, 0.984375 + (t - 2.625) ** 2]
    return 1 - np.minimum(np.minimum(falls[0], falls[1]), np.minimum(falls[2], falls[3]))


def _expo(u: Any) -> Any:
    """Ten doublings, lowered so that it starts from 0 with no jump."""
    return (2.0 ** (10 * u) - 1) / 1023


# With this, `back` overshoots by a tenth.
_BACK = 1.70158

linear = ramp
quad_in, quad_out, quad_in_out = _family(lambda u: u * u)
cubic_in, cubic_out, cubic_in_out = _family(lambda u: u**3)
quart_in, quart_out, quart_in_out = _family(lambda u: u**4)
quint_in, quint_out, quint_in_out = _family(lambda u: u**5)
sine_in, sine_out, sine_in_out = _family(lambda u: 1 - np.cos(np.pi / 2 * u))
circ_in, circ_out, circ_in_out = _family(lambda u: 1 - np.sqrt(1 - u * u))
expo_in, expo_out, expo_in_out = _family(_expo)
back_in, back_out, back_in_out = _family(lambda u: u * u * ((_BACK + 1) * u - _BACK))
elastic_in, elastic_out, elastic_in_out = _family(
    lambda u: _expo(u) * np.cos(2 * np.pi * (1 - u) / 0.3)
)
bounce_in, bounce_out, bounce_in_out = _family(_bounce)


def steps(n: int) -> Ease:
    """An ease that jumps at the end of each of `n` equal steps, as in CSS."""
    count = as_count("n", n, FRAMES)
    if not count:
        raise VivantError("`n` must be 1 or more.")

    def stepped(x: Any, start: float = 0.0, end: float = 1.0) -> Any:
        # Times such as 0.29 * 100 fall a hair short of the step that they mean.
        return np.floor(ramp(x, start, end) * count + 1e-9) / count

    return stepped


def bezier(x1: float, y1: float, x2: float, y2: float) -> Ease:
    """The ease that CSS calls `cubic-bezier`."""
    (x1, y1), (x2, y2) = as_point("x1, y1", (x1, y1)), as_point("x2, y2", (x2, y2))
    if not (0 <= x1 <= 1 and 0 <= x2 <= 1):
        raise VivantError(f"`x1` and `x2` must be within 0..1, not {x1:g} and {x2:g}.")

    def cubic(t: Any, first: float, second: float) -> Any:
        return t * (3 * (1 - t) * ((1 - t) * first + t * second) + t * t)

    def curved(x: Any, start: float = 0.0, end: float = 1.0) -> Any:
        u, t = ramp(x, start, end), 0.5
        # By bisection, since Newton's method fails where the curve stands upright.
        for level in range(2, 42):
            t = t + 0.5**level * (2 * (cubic(t, x1, x2) < u) - 1)
        return cubic(t, y1, y2) * ((u > 0) & (u < 1)) + (u >= 1) + 0 * u

    return curved
