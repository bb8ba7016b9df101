"""Outlines with their fills and strokes. Each argument has an entry for each frame of the span."""

from collections.abc import Sequence
from dataclasses import astuple, replace
from typing import Any

import numpy as np

from vivant.export.lottie.layers import Item, between, group
from vivant.export.lottie.paths import morphing_path
from vivant.export.lottie.properties import LENGTH, PERCENT, Json, animated, colors, numbers, still
from vivant.export.lottie.units import painted
from vivant.export.tracks.channels import RADIUS, WIDTH, Flags, Span
from vivant.export.tracks.outlines import morphs
from vivant.geometry.arrays import Floats
from vivant.geometry.extent import Extent, intersection, padded
from vivant.paint.vector.rounding import WIDEST_REGION
from vivant.picture.color import Color
from vivant.picture.outlines import Outline, Oval, Rect, to_path
from vivant.picture.style import Fill, LinearGradient, Stroke

_CAPS = {"butt": 1, "round": 2, "square": 3}
_JOINS = {"miter": 1, "round": 2, "bevel": 3}
_NONZERO, _EVEN_ODD = 1, 2
_LINEAR, _RADIAL = 1, 2
# For a gradient's colours and stops, as shares.
_STOP_TOLERANCE, _STOP_STEP = 0.005, 0.002


def shape(
    span: Span,
    outlines: Sequence[Outline],
    fills: Sequence[Fill | None],
    strokes: Sequence[Stroke | None],
    scale: float,
) -> list[Item]:
    first, pen = outlines[0], strokes[0]
    if isinstance(first, Oval | Rect):
        rows = np.array([astuple(it) for it in outlines], dtype=np.float64)
        # Lottie starts a dash elsewhere on these, and players differ on stroking a flat one.
        if not (pen and (pen.dash or not rows[:, 2:].all())):
            leaps = span.leaps(rows[:, :2], scale)
            form = _primitive(span, isinstance(first, Oval), rows, leaps, scale)
            return [painted([form, *paints(span, fills, strokes, leaps, scale)], scale)]
    paths = [to_path(it) for it in outlines]
    runs, _ = morphs(span, paths, scale)
    items: list[Item] = []
    start = 0
    for run in runs:
        own, steps = run.points.span, slice(start, start := start + len(run.points.values))
        inks = paints(own, fills[steps], strokes[steps], run.points.jumps, scale, paths[0].even_odd)
        made: Sequence[Item] = [painted([*it, *inks], scale) for it in [morphing_path(run)] if it]
        if len(runs) > 1:  # A path cannot gain or lose a vertex.
            made = between(made, int(own.frames[0]), min(int(own.frames[-1]) + 1, span.end))
        items += made
    return items


def unpainted(extent: Extent) -> Json:
    """A box that shows nothing."""
    left, top, right, bottom = map(round, intersection(padded(extent, 1), WIDEST_REGION))
    middle, size = [(left + right) / 2, (top + bottom) / 2], [right - left, bottom - top]
    box = {"ty": "rc", "p": still(middle), "s": still(size), "r": still(0)}
    return group([box, fill({"c": still([0, 0, 0]), "o": still(0)}, False)])


def _primitive(span: Span, is_oval: bool, rows: Floats, leaps: Flags, scale: float) -> Json:
    at, size = rows[:, :2], rows[:, 2:]
    middle, size = (at, 2 * size) if is_oval else (at + size / 2, size)
    return {
        "ty": "el" if is_oval else "rc",
        "p": animated(span.length(middle, leaps, scale)),
        "s": animated(span.length(size, leaps, scale, 2 * RADIUS), LENGTH),
    } | ({} if is_oval else {"r": still(0)})


def paints(
    span: Span,
    fills: Sequence[Any],
    strokes: Sequence[Any],
    leaps: Flags,
    scale: float,
    even_odd: bool = False,
) -> list[Json]:
    """The stroke and the fill, where there is one."""
    made = []
    if strokes[0]:
        made.append(
            stroke(
                span, _ink(span, [it.fill for it in strokes], leaps, scale), strokes, leaps, scale
            )
        )
    if fills[0]:
        made.append(fill(_ink(span, fills, leaps, scale), even_odd))
    return made


def fill(ink: Json, even_odd: bool) -> Json:
    return {"ty": "gf" if "g" in ink else "fl", **ink, "r": _EVEN_ODD if even_odd else _NONZERO}


def stroke(span: Span, ink: Json, pens: Sequence[Stroke], leaps: Flags, scale: float) -> Json:
    def length(values: Sequence[float], share: float = 1.0, low: float = 0) -> Json:
        rows = np.array(values, dtype=np.float64)[:, None]
        return animated(span.length(rows, leaps, scale, share), numbers(low=low))

    pen = pens[0]
    made = {
        "ty": "gs" if "g" in ink else "st",
        **ink,
        "w": length([it.width for it in pens], WIDTH),
    }
    made |= {"lc": _CAPS[pen.cap], "lj": _JOINS[pen.join], "ml": pen.miter_limit}
    if pen.dash:
        # Errors add up along the line. One player needs a name for each length.
        made["d"] = [
            {"n": "dg"[n % 2], "nm": str(n), "v": length([it.dash[n] for it in pens], WIDTH / 10)}
            for n in range(len(pen.dash))
        ]
        offset = length([it.dash_offset for it in pens], low=-np.inf)
        made["d"].append({"n": "o", "nm": "offset", "v": offset})
    return made


def solid(span: Span, rgba: Floats, leaps: Flags) -> Json:
    """The colour and opacity of a fill or a stroke."""
    color, alpha = span.color(rgba[:, :3], leaps), span.share(rgba[:, 3:], leaps)
    return {"c": animated(color, colors), "o": animated(alpha, PERCENT)}


def _ink(span: Span, fills: Sequence[Any], leaps: Flags, scale: float) -> Json:
    if isinstance(first := fills[0], Color):
        return solid(span, np.array(fills, dtype=np.float64), leaps)
    if is_linear := isinstance(first, LinearGradient):
        ends = np.array([(it.start, it.end) for it in fills], dtype=np.float64)
    else:
        ends = np.array([(it.center, np.add(it.center, (it.radius, 0))) for it in fills])
    start, end = (animated(span.length(ends[:, n], leaps, scale, RADIUS)) for n in (0, 1))
    rgba = np.array([it.colors for it in fills], dtype=np.float64)
    places = np.array([it.stops for it in fills], dtype=np.float64)[..., None]
    parts = [rgba[..., :3], rgba[..., 3:]][: 1 + int(rgba[..., 3].min() < 1)]
    rows = np.hstack([np.dstack([places, it]).reshape(len(fills), -1) for it in parts])
    stops = replace(span.share(rows, leaps), tolerance=_STOP_TOLERANCE, step=_STOP_STEP)
    return {
        "t": _LINEAR if is_linear else _RADIAL,
        "s": start,
        "e": end,
        "g": {"p": len(first.stops), "k": animated(stops, numbers(1, 0, 1))},
        "o": still(100),
    }
