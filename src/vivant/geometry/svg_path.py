"""SVG path data, in and out."""

from __future__ import annotations

import cmath
import math
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from vivant import limits
from vivant.errors import VivantError
from vivant.geometry.curves import arc_cubics
from vivant.geometry.verbs import CLOSE, CUBIC, LINE, MOVE, QUAD

if TYPE_CHECKING:
    from svg.path import Arc

_TOKENS = re.compile(r"(?:[ ,MZLHVCSQTA]|[-+]?(?:\d+\.?\d*|\.\d+)(?:E[-+]?\d+)?)*+", re.I | re.A)
_MOST_CHARACTERS_PER_POINT = 40


def read_path_data(d: str) -> tuple[list[int], list[tuple[float, float]]]:
    """Verbs and points. Arcs become cubics."""
    import svg.path as grammar

    # At least this many, known before the slow part.
    commands = sum(map(d.count, "MLHVCSQTAmlhvcsqta"))
    limits.PATH_POINTS.check(max(commands, len(d) / _MOST_CHARACTERS_PER_POINT))
    d = " ".join(d.split())
    # The library stops without a word at a stray character, and would lose the rest.
    if stray := _TOKENS.sub("", d, count=1):
        raise VivantError(f"SVG path data cannot be read from {stray[:20]!r} on.")
    if d and d[0] not in "Mm":
        raise VivantError(f"SVG path data starts with M, not {d[:20]!r}.")
    verbs: list[int] = []
    points: list[complex] = []
    try:
        for segment in grammar.parse_path(d):
            if isinstance(segment, grammar.Move):
                verbs.append(MOVE)
                points.append(segment.end)
                continue
            if verbs[-1] == CLOSE:
                verbs.append(MOVE)
                points.append(segment.start)
            if isinstance(segment, grammar.Close):
                verbs.append(CLOSE)
            elif isinstance(segment, grammar.QuadraticBezier):
                verbs.append(QUAD)
                points += [segment.control, segment.end]
            elif isinstance(segment, grammar.CubicBezier):
                verbs.append(CUBIC)
                points += [segment.control1, segment.control2, segment.end]
            elif isinstance(segment, grammar.Arc) and segment.radius.real * segment.radius.imag:
                curve = _arc_points(segment)
                verbs += [CUBIC] * (len(curve) // 3)
                points += curve
            else:
                verbs.append(LINE)
                points.append(segment.end)
    except (ValueError, IndexError, AssertionError, ArithmeticError):
        raise VivantError(
            f"A command has the wrong numbers in the SVG path data {d[:60]!r}."
        ) from None
    return verbs, [(point.real, point.imag) for point in points]


def _arc_points(arc: Arc) -> list[complex]:
    if arc.start == arc.end:
        return []
    radii = arc.radius * arc.radius_scale
    tilt = cmath.rect(1, math.radians(arc.rotation))
    unit = arc_cubics(math.radians(arc.theta), math.radians(arc.delta)).tolist()
    curve = [arc.center + tilt * complex(x * radii.real, y * radii.imag) for x, y in unit]
    return [*curve[:-1], arc.end]


def write_number(value: float, decimals: int) -> str:
    """The shortest plain decimal for `value` at this precision."""
    text = f"{value:z.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def write_path_data(segments: Iterable[tuple[int, list[float]]], decimals: int) -> str:
    return "".join(
        "MLQCZ"[verb] + " ".join(write_number(value, decimals) for value in values)
        for verb, values in segments
    )
