"""Shapes. Each takes `fill=`, `stroke=` and `width=`, and is black if given neither colour.

Given only a pen, such as `width=2`, it is outlined in black.
"""

import math
from collections.abc import Sequence
from typing import TypedDict, TypeVar, Unpack, cast

import numpy as np
from numpy.typing import ArrayLike

from vivant import advice, limits
from vivant.errors import VivantError, unknown
from vivant.geometry.angle import Bearing, Turn, require_bearing, require_turn
from vivant.geometry.arrays import PointLike, as_number, as_point
from vivant.geometry.path import Path, with_points
from vivant.geometry.paths.arcs import arc_cubics
from vivant.geometry.verbs import CLOSE, CUBIC, LINE, MOVE, POINTS_OF_VERB
from vivant.picture.color import BLACK, Color, as_color
from vivant.picture.nodes import Field, Shape
from vivant.picture.outlines import Outline, Oval, Rect, Segment
from vivant.picture.style import Cap, Fill, FillLike, Join, Stroke, as_fill, as_stroke

# A line that is longer than this many times its width cannot show whole.
_WIDTHS_IN_VIEW = 1e5
_Figure = TypeVar("_Figure")


class Pen(TypedDict, total=False):
    """The finer points of a stroke."""

    width: float
    cap: Cap
    join: Join
    miter_limit: float
    dash: Sequence[float]
    dash_offset: float


_PEN_KEYS = frozenset(Pen.__annotations__)


def shape(
    path: Path | str,
    *,
    fill: FillLike | None = None,
    stroke: FillLike | None = None,
    **pen: Unpack[Pen],
) -> Shape:
    """Any outline: a `Path`, or SVG path data."""
    if not isinstance(path, Path | str):
        raise VivantError(f"`shape` takes a Path or SVG path data, not {type(path).__name__}.")
    return _area(as_path(path), fill, stroke, pen)


def as_path(path: Path | str) -> Path:
    return Path.from_svg(path) if isinstance(path, str) else path


def rect(
    x: float,
    y: float,
    w: float,
    h: float,
    *,
    radius: float = 0,
    fill: FillLike | None = None,
    stroke: FillLike | None = None,
    **pen: Unpack[Pen],
) -> Shape:
    """A rectangle from its top left corner. `radius` rounds the corners."""
    x, y, w, h = as_number("x", x), as_number("y", y), as_number("w", w), as_number("h", h)
    if w <= 0.0 or h <= 0.0:
        x, y, w, h = x + w if w < 0.0 else x, y + h if h < 0.0 else y, abs(w), abs(h)
    area = Rect(x, y, w, h)
    return _area(_rounded(area, radius) if radius else area, fill, stroke, pen)


def circle(
    at: PointLike,
    r: float,
    *,
    fill: FillLike | None = None,
    stroke: FillLike | None = None,
    **pen: Unpack[Pen],
) -> Shape:
    """A circle round `at`. A radius of 0 or less draws nothing."""
    x, y = as_point("at", at)
    r = as_number("r", r)
    r = r if r > 0.0 else 0.0  # In a quarter of the time of `max`.
    return _area(Oval(x, y, r, r), fill, stroke, pen)


def ellipse(
    at: PointLike,
    rx: float,
    ry: float,
    *,
    fill: FillLike | None = None,
    stroke: FillLike | None = None,
    **pen: Unpack[Pen],
) -> Shape:
    """An upright ellipse round `at`, from its two radii."""
    (x, y), rx, ry = as_point("at", at), as_number("rx", rx), as_number("ry", ry)
    return _area(Oval(x, y, rx if rx > 0.0 else 0.0, ry if ry > 0.0 else 0.0), fill, stroke, pen)


def arc(
    at: PointLike,
    r: float,
    start: Bearing,
    sweep: Turn,
    *,
    fill: FillLike | None = None,
    stroke: FillLike | None = None,
    **pen: Unpack[Pen],
) -> Shape:
    """Part of a circle, clockwise from `start`, where north is up. With a fill it is a wedge."""
    first = require_bearing(start).rad - math.pi / 2
    curve = arc_cubics(first, min(max(require_turn(sweep).rad, -math.tau), math.tau))
    unit, verbs = np.concatenate([[start.vector], curve]), [MOVE, *[CUBIC] * (len(curve) // 3)]
    if fill is not None:
        unit, verbs = np.vstack([unit, (0, 0)]), [*verbs, LINE, CLOSE]
    path = Path(verbs, unit * max(as_number("r", r), 0.0) + as_point("at", at))
    return _line(path, fill, stroke, pen)


def line(
    start: PointLike,
    end: PointLike,
    *,
    fill: FillLike | None = None,
    stroke: FillLike | None = None,
    **pen: Unpack[Pen],
) -> Shape:
    """A straight line. It has no inside, so `fill` serves as its colour if `stroke` does not."""
    segment = Segment(*as_point("start", start), *as_point("end", end))
    return _line(segment, None, fill if stroke is None else stroke, pen)


def polyline(
    points: ArrayLike,
    *,
    fill: FillLike | None = None,
    stroke: FillLike | None = None,
    **pen: Unpack[Pen],
) -> Shape:
    """An open line through (n, 2) points."""
    return _line(Path.polyline(points), fill, stroke, pen)


def polygon(
    points: ArrayLike,
    *,
    fill: FillLike | None = None,
    stroke: FillLike | None = None,
    **pen: Unpack[Pen],
) -> Shape:
    """A closed outline through (n, 2) points."""
    return _area(Path.polygon(points), fill, stroke, pen)


def as_paint(
    fill: FillLike | None, stroke: FillLike | None, pen: Pen, others: Sequence[str] = ()
) -> tuple[Fill | None, Stroke | None]:
    """Black, if neither is given. `others` are the caller's own keywords, for a misspelt one."""
    if pen and not _PEN_KEYS.issuperset(pen):
        stray = min(pen.keys() - _PEN_KEYS)
        if instead := advice.for_keyword(stray):
            raise VivantError(f"Unknown argument {stray!r}.{instead}")
        raise unknown("argument", stray, ["fill", "stroke", *others, *sorted(_PEN_KEYS)])
    if stroke is None and fill is None and pen:
        stroke = BLACK
    if stroke is None:
        return BLACK if fill is None else as_fill(fill), None
    return None if fill is None else as_fill(fill), as_stroke(stroke, **pen)


def _area(outline: Outline, fill: FillLike | None, stroke: FillLike | None, pen: Pen) -> Shape:
    if stroke is None and not pen:
        if type(fill) is tuple or type(fill) is Color:
            return Shape(outline, as_color(fill), None)
        if type(fill) is not Field:
            return Shape(outline, BLACK if fill is None else as_fill(fill), None)
    inside, edge = as_paint(fill, stroke, pen)
    if edge is not None and edge.dash:
        check_dashes(outline, edge)
    return with_fields(Shape(outline, inside, edge), fill, stroke)


def with_fields(figure: _Figure, fill: FillLike | None, stroke: FillLike | None) -> _Figure:
    ink = fill if type(fill) is Field else stroke
    return cast(_Figure, ink.program.figure(figure)) if type(ink) is Field else figure


def check_dashes(outline: Outline, stroke: Stroke) -> None:
    if isinstance(outline, Segment):
        # Only the part of a straight line that is in view gets dashes.
        length = math.hypot(outline.x1 - outline.x0, outline.y1 - outline.y0)
        length = min(length, _WIDTHS_IN_VIEW * stroke.width)
    elif isinstance(outline, Rect):
        length = 2 * (outline.w + outline.h)
    elif isinstance(outline, Oval):
        length = math.pi * (outline.rx + outline.ry)
    else:
        # Along the control points, which is no shorter than the curve, and not across moves.
        steps = np.hypot(*np.diff(outline.points, axis=0).T)
        starts = np.cumsum(POINTS_OF_VERB[outline.verbs])[outline.verbs == MOVE][1:] - 2
        length = float(steps.sum() - steps[starts].sum())
    limits.DASHES.check(length / sum(stroke.dash) * len(stroke.dash) / 2, " Make `dash` longer.")


def _line(outline: Outline, fill: FillLike | None, stroke: FillLike | None, pen: Pen) -> Shape:
    return _area(outline, fill, BLACK if fill is None and stroke is None else stroke, pen)


def _rounded(area: Rect, radius: float) -> Path:
    r = max(0.0, min(as_number("radius", radius), area.w / 2, area.h / 2))
    left, top, right, bottom = area.x + r, area.y + r, area.x + area.w - r, area.y + area.h - r
    centers = np.array([(right, bottom), (left, bottom), (left, top), (right, top)])
    corners = _CORNERS.points.reshape(4, -1, 2) * r + centers[:, None]
    return with_points(_CORNERS, corners.reshape(-1, 2))


def _four_corners() -> Path:
    """The quarters of the unit circle, joined by lines of no length."""
    verbs, points = [], []
    for n in range(4):
        angle = n * math.pi / 2
        curve = arc_cubics(angle, math.pi / 2)
        verbs += [LINE if n else MOVE, *[CUBIC] * (len(curve) // 3)]
        points += [(math.cos(angle), math.sin(angle)), *curve]
    return Path([*verbs, CLOSE], points)


_CORNERS = _four_corners()
