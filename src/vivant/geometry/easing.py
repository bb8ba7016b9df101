"""Shaping functions, on numbers and arrays alike. Each ease holds still outside 0..1."""

from typing import Any, TypeVar

import numpy as np

from vivant.geometry.arrays import Floats

Amount = TypeVar("Amount", float, Floats)


def _numbers(x: float | Floats) -> Any:
    return x if isinstance(x, float) else np.asarray(x, dtype=np.float64)


def _held(share: Any) -> Any:
    return min(max(share, 0.0), 1.0) if isinstance(share, float) else share.clip(0, 1)


def wave(phase: Amount) -> Amount:
    """Rises from 0 to 1 and falls back to 0, once as `phase` grows by 1."""
    level: Amount = 0.5 - 0.5 * np.cos(2 * np.pi * _numbers(phase))
    return level


def ramp(x: Amount, start: float = 0.0, end: float = 1.0) -> Amount:
    """0 up to `start`, 1 from `end` on, and a straight line between. `end` may be the smaller."""
    past = _numbers(x) - start
    level: Amount = _held(np.sign(past) if start == end else past / (end - start))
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
