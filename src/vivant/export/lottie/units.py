"""Strokes and gradients in units small enough for every player.

ThorVG, and so dotLottie's players, round a stroke's width down to a 32nd of its own unit, and
lose a radial gradient that is a small part of one.
"""

import math
from collections.abc import Sequence
from typing import Any

from vivant.export.lottie.layers import group
from vivant.export.lottie.properties import Json, still

# In pixels. A stroke then loses at most an eighth of one.
_LARGEST_UNIT = 4
# For each type of element, its properties that are lengths.
_LENGTHS = {
    "sh": ("ks",),
    "el": ("p", "s"),
    "rc": ("p", "s"),
    "gf": ("s", "e"),
    "gs": ("s", "e", "w", "d"),
    "st": ("w", "d"),
}


def painted(elements: Sequence[Json], scale: float) -> Json:
    """A group of outlines and their paints, whose unit covers at most `scale` pixels."""
    if scale <= _LARGEST_UNIT or not any(it["ty"] in ("st", "gs", "gf") for it in elements):
        return group(elements)
    factor = 10 ** math.ceil(math.log10(scale / _LARGEST_UNIT))
    enlarged = [
        it | {name: _times(it[name], factor) for name in _LENGTHS.get(it["ty"], ()) if name in it}
        for it in elements
    ]
    return group(enlarged, {"s": still([100 / factor] * 2)})


def _times(value: Any, factor: int) -> Any:
    """A property, or any part of one, with its lengths multiplied."""
    if isinstance(value, list):
        return [_times(it, factor) for it in value]
    if not isinstance(value, dict):
        return float(f"{value * factor:.12g}")
    # A key's "i" and "o" are its ease, and a Bézier's are its handles.
    names = "s" if "t" in value else "kvio"
    return value | {name: _times(value[name], factor) for name in names if name in value}
