"""The outline of a stroke, as edges whose winding number is above 0 just where it has ink.

The order of edges does not matter, so one walk makes both sides: the left runs forwards and the
right backwards. Every edge starts from the very point where another ended, so the outline closes.
"""

import math
from typing import NamedTuple

from vivant.geometry.arrays import Point
from vivant.geometry.extent import Extent
from vivant.geometry.verbs import CLOSE, CUBIC, LINE, MOVE
from vivant.paint.kernels.arrays import Bytes, Doubles
from vivant.paint.kernels.jit import stage
from vivant.paint.kernels.paths.flatten import MOST_STEPS, Controls, as_cubic, bend_of, meets
from vivant.paint.kernels.shapes.layout import MITER, ROUND, SQUARE

# The angle of one step round a bend, at least and at most.
_FINEST_TURN, _COARSEST_TURN = math.pi / 1024, math.pi / 8
_SLIGHT = math.cos(math.radians(10))


class Style(NamedTuple):
    half: float  # of the width
    cap: int
    join: int
    miter_limit: float
    tolerance: float
    # One step round a bend.
    turn: float
    cos: float
    sin: float


class _Pen(NamedTuple):
    used: int  # edges, also those that there was no room for
    at: Point
    left: Point
    right: Point
    way: Point  # of length 1
    straight: float  # how far it has run that way


@stage
def style_of(half: float, cap: int, join: int, miter_limit: float, tolerance: float) -> Style:
    turn = math.sqrt(8 * tolerance / half)
    turn = min(turn, _COARSEST_TURN) if turn > _FINEST_TURN else _FINEST_TURN
    return Style(half, cap, join, miter_limit, tolerance, turn, math.cos(turn), math.sin(turn))


@stage
def add_edge(edges: Doubles, used: int, start: Point, end: Point, side: int) -> int:
    """It runs backwards where `side` is -1. One that has no room is counted but not written."""
    if used < len(edges):
        at = 1 - side
        edges[used, at], edges[used, at + 1] = start
        edges[used, 2 - at], edges[used, 3 - at] = end
    return used + 1


@stage
def add_stroke(
    edges: Doubles, used: int, verbs: Bytes, points: Doubles, style: Style, seen: Extent
) -> int:
    """A curve that lies wholly outside `seen` is taken as straight."""
    taken, has_begun, has_verbs = 0, False, False
    pen = first = _pen_at(used, (0.0, 0.0), (1.0, 0.0), 0.0, style)
    for index in range(len(verbs) + 1):
        verb = verbs[index] if index < len(verbs) else MOVE
        if verb != MOVE:
            (x, y), has_verbs = pen.at, True
            if verb in (LINE, CLOSE):
                end = first.at if verb == CLOSE else (points[taken, 0], points[taken, 1])
                xs, ys = (x, end[0], end[0], end[0]), (y, end[1], end[1], end[1])
                taken += verb == LINE
            elif verb == CUBIC:
                xs = x, points[taken, 0], points[taken + 1, 0], points[taken + 2, 0]
                ys = y, points[taken, 1], points[taken + 1, 1], points[taken + 2, 1]
                taken += 3
            else:
                xs = as_cubic(x, points[taken, 0], points[taken + 1, 0])
                ys = as_cubic(y, points[taken, 1], points[taken + 1, 1])
                taken += 2
            way, length = _heading(xs, ys)
            if length > 0:
                is_line = verb in (LINE, CLOSE)
                if has_begun:
                    pen = _joined(edges, pen, way, length * is_line, style.join, style)
                else:
                    pen = first = _pen_at(pen.used, pen.at, way, length * is_line, style)
                    has_begun = True
                if is_line:
                    pen = _moved(edges, pen, (xs[3], ys[3]), way, length, style)
                else:
                    pen = _curved(edges, pen, xs, ys, style, seen)
        if verb in (MOVE, CLOSE):
            used = pen.used
            if has_begun and verb == CLOSE:
                pen = _joined(edges, pen, first.way, first.straight, style.join, style)
                used = _moved(edges, pen, first.at, first.way, 0.0, style).used
            elif has_verbs:  # With no length, it is a dot.
                used = _capped(edges, used, pen.at, pen.way, pen.left, pen.right, style)
                back = -first.way[0], -first.way[1]
                used = _capped(edges, used, first.at, back, first.right, first.left, style)
            start, has_begun, has_verbs = first.at, False, False
            if verb == MOVE and index < len(verbs):
                start, taken = (points[taken, 0], points[taken, 1]), taken + 1
            pen = first = _pen_at(used, start, (1.0, 0.0), 0.0, style)
    return used


@stage
def _direction(dx: float, dy: float) -> tuple[Point, float]:
    """And the length, which is 0 where there is no direction."""
    length = math.sqrt(dx * dx + dy * dy)
    return ((dx / length, dy / length), length) if 0 < length < math.inf else ((1.0, 0.0), 0.0)


@stage
def _heading(xs: Controls, ys: Controls) -> tuple[Point, float]:
    """Towards the first control point that lies apart from the start."""
    to = 1 if xs[1] != xs[0] or ys[1] != ys[0] else 2 if xs[2] != xs[0] or ys[2] != ys[0] else 3
    return _direction(xs[to] - xs[0], ys[to] - ys[0])


@stage
def _pen_at(used: int, at: Point, way: Point, straight: float, style: Style) -> _Pen:
    (x, y), dx, dy = at, way[1] * style.half, -way[0] * style.half
    return _Pen(used, at, (x + dx, y + dy), (x - dx, y - dy), way, straight)


@stage
def _moved(edges: Doubles, pen: _Pen, to: Point, way: Point, straight: float, style: Style) -> _Pen:
    new = _pen_at(pen.used + 2, to, way, straight, style)
    add_edge(edges, pen.used, pen.left, new.left, 1)
    add_edge(edges, pen.used + 1, pen.right, new.right, -1)
    return new


@stage
def _joined(edges: Doubles, pen: _Pen, way: Point, ahead: float, join: int, style: Style) -> _Pen:
    """Turn on the spot. The stroke then runs straight for `ahead`."""
    (sin, cos), half, used = _turn(pen.way, way), style.half, pen.used
    # At a slight turn, the next part can start from where the sides are, a little narrower.
    is_slight = cos > _SLIGHT and half * (1 - cos) < style.tolerance / 2
    if is_slight and half * abs(sin) < max(ahead / 2, style.tolerance / 64):
        return pen
    new, side = _pen_at(used, pen.at, way, 0.0, style), 1 if sin > 0 else -1
    outer, inner = (pen.left, pen.right) if side > 0 else (pen.right, pen.left)
    outer_end, inner_end = (new.left, new.right) if side > 0 else (new.right, new.left)
    if join == ROUND:
        used, outer = _rounded(edges, used, pen.at, outer, (pen.way, way), side, style)
    elif join == MITER and (1 + cos) * style.miter_limit**2 >= 2:
        run = half * abs(sin) / (1 + cos)
        tip = outer[0] + pen.way[0] * run, outer[1] + pen.way[1] * run
        used, outer = add_edge(edges, used, outer, tip, side), tip
    used = add_edge(edges, used, outer, outer_end, side)
    # The inner side must go by the centre, unless both parts cover the corner that it would cut.
    if not (cos > 0 and min(pen.straight, ahead) > 2 * half * abs(sin)):
        used, inner = add_edge(edges, used, inner, pen.at, -side), pen.at
    used = add_edge(edges, used, inner, inner_end, -side)
    return _Pen(used, pen.at, new.left, new.right, way, 0.0)


@stage
def _turn(start: Point, end: Point) -> Point:
    """The sine and cosine of the clockwise angle between two directions."""
    return start[0] * end[1] - start[1] * end[0], start[0] * end[0] + start[1] * end[1]


@stage
def _rounded(
    edges: Doubles,
    used: int,
    at: Point,
    last: Point,
    ways: tuple[Point, Point],
    side: int,
    style: Style,
) -> tuple[int, Point]:
    """All but the last step of an arc on one side, as the pen turns by up to half a turn."""
    (dx, dy), cos, sin = ways[0], style.cos, side * style.sin
    for _ in range(round(math.pi / _FINEST_TURN)):
        if not _turn((dx, dy), ways[1])[1] < cos:
            break
        dx, dy = dx * cos - dy * sin, dy * cos + dx * sin
        corner = at[0] + side * dy * style.half, at[1] - side * dx * style.half
        used, last = add_edge(edges, used, last, corner, side), corner
    return used, last


@stage
def _capped(
    edges: Doubles, used: int, at: Point, way: Point, left: Point, right: Point, style: Style
) -> int:
    if style.cap == ROUND:
        used, left = _rounded(edges, used, at, left, (way, (-way[0], -way[1])), 1, style)
    elif style.cap == SQUARE:
        dx, dy = way[0] * style.half, way[1] * style.half
        for corner in ((left[0] + dx, left[1] + dy), (right[0] + dx, right[1] + dy)):
            used, left = add_edge(edges, used, left, corner, 1), corner
    return add_edge(edges, used, left, right, 1)


@stage
def _curved(
    edges: Doubles, pen: _Pen, xs: Controls, ys: Controls, style: Style, seen: Extent
) -> _Pen:
    """Along a cubic, with each side offset along the true normal."""
    back, _ = _heading((xs[3], xs[2], xs[1], xs[0]), (ys[3], ys[2], ys[1], ys[0]))
    last_way, steps = (-back[0], -back[1]), 1
    if meets(xs, seen[0], seen[2]) and meets(ys, seen[1], seen[3]):
        middle, length = _direction(xs[2] - xs[1], ys[2] - ys[1])
        middle = middle if length else last_way
        first, second = _turn(pen.way, middle), _turn(middle, last_way)
        turned = abs(math.atan2(first[0], first[1])) + abs(math.atan2(second[0], second[1]))
        needed = max(math.sqrt(0.75 * bend_of(xs, ys) / style.tolerance), turned / style.turn, 1.0)
        steps = math.ceil(needed) if needed < MOST_STEPS else MOST_STEPS
    for step in range(1, steps + 1):
        (x, dx), (y, dy) = _along(xs, step / steps), _along(ys, step / steps)
        chord, length = _direction(x - pen.at[0], y - pen.at[1])
        way, speed = _direction(dx, dy)
        way = last_way if step == steps else way if speed else chord
        chord = chord if length else way
        into, out = _turn(pen.way, chord), _turn(chord, way)
        is_gentle = min(into[1], out[1]) > style.cos
        if is_gentle and style.half * (abs(into[0]) + abs(out[0])) < length:
            pen = _moved(edges, pen, (x, y), way, 0.0, style)
        else:  # The inner side would run backwards.
            pen = _joined(edges, pen, chord, 0.0, ROUND, style)
            pen = _moved(edges, pen, (x, y), chord, 0.0, style)
            pen = _joined(edges, pen, way, 0.0, ROUND, style)
    return pen


@stage
def _along(p: Controls, t: float) -> tuple[float, float]:
    """A cubic's value, and a third of its derivative."""
    s = 1 - t
    value = s * s * (s * p[0] + 3 * t * p[1]) + t * t * (3 * s * p[2] + t * p[3])
    return value, s * s * (p[1] - p[0]) + 2 * s * t * (p[2] - p[1]) + t * t * (p[3] - p[2])
