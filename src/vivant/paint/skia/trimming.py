"""Shapes that are huge or far away, restated in numbers that suit Skia's 32-bit floats."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from vivant.geometry.arrays import Point
from vivant.geometry.extent import Extent, mapped
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.geometry.verbs import CLOSE, LINE, MOVE
from vivant.paint.plan.boxes import NEAR, PixelBox
from vivant.paint.plan.reach import overhang
from vivant.picture.nodes import Shape
from vivant.picture.style import Fill, LinearGradient, RadialGradient

# Skia takes lengths under 1/4096 of a unit for none.
_MOST_ZOOM = 2.0**10
# A transform that is this many times narrower than it is long leaves nothing to see.
_THINNEST = 1e9
_FURTHEST = 1e300


def is_near(ink: Extent, transform: Transform) -> bool:
    """Whether Skia can draw something as it stands. `ink` is in pixels."""
    is_small = ink[0] > -NEAR and ink[1] > -NEAR and ink[2] < NEAR and ink[3] < NEAR
    a, b, c, d, e, f = transform
    return is_small and math.hypot(a, b, c, d) < _MOST_ZOOM and math.hypot(e, f) < NEAR


def brought_near(shape: Shape, transform: Transform, scissor: PixelBox) -> tuple[Shape, Transform]:
    """What looks the same within the scissor, in units of about a pixel from its middle.

    The shape has a fill or a stroke but not both, and the transform has an inverse.
    """
    k, middle = transform.stretch, ((scissor[0] + scissor[2]) / 2, (scissor[1] + scissor[3]) / 2)
    a, b, c, d = (part / k for part in transform[:4])
    back, path, stroke = Transform(a, b, c, d, *middle), shape.path, shape.stroke
    inverse = transform.inverse() @ Transform(e=middle[0], f=middle[1])
    x, y = inverse.e, inverse.f
    if not (abs(back.determinant) * _THINNEST > 1 and k * math.hypot(x, y) < _FURTHEST):
        return Shape(Path(), None, None), IDENTITY
    into = Transform(k, 0.0, 0.0, k, -k * x, -k * y)
    if stroke is not None:
        dash, offset = tuple(k * length for length in stroke.dash), k * stroke.dash_offset
        ink = _moved(stroke.fill, into)
        stroke = replace(stroke, fill=ink, width=k * stroke.width, dash=dash, dash_offset=offset)
    with np.errstate(over="ignore"):
        points = ((path.points - (x, y)) * k).clip(-_FURTHEST, _FURTHEST)
    path = Path(path.verbs, points, path.even_odd)
    seen = max(map(abs, mapped(scissor, back.inverse()))) + 2
    if stroke is None:
        path = _trimmed(_closed(path), seen)
    elif not stroke.dash:  # Trimming would change the lengths that dashes are counted along.
        path = _trimmed(path, min(seen + overhang(path, stroke), _FURTHEST))
    return Shape(path, shape.fill and _moved(shape.fill, into), stroke), back


def _closed(path: Path) -> Path:
    """With the lines that a fill would add, since they may need trimming too."""
    ends = [*np.flatnonzero(path.verbs == MOVE)[1:], len(path.verbs)] if len(path.verbs) else []
    return Path(np.insert(path.verbs, ends, CLOSE), path.points, path.even_odd)


def _moved(fill: Fill, into: Transform) -> Fill:
    def place(point: Point) -> Point:
        return into.a * point[0] + into.e, into.d * point[1] + into.f

    if isinstance(fill, LinearGradient):
        return replace(fill, start=place(fill.start), end=place(fill.end))
    if isinstance(fill, RadialGradient):
        return replace(fill, center=place(fill.center), radius=into.a * fill.radius)
    return fill


def _trimmed(path: Path, seen: float) -> Path:
    """The same within `seen` of the origin each way, and nowhere more than twice as far out."""
    if max(map(abs, path.bounds)) < NEAR:
        return path
    verbs: list[int] = []
    points: list[complex] = []
    start = pen = 0j
    for verb, values in path.segments():
        given = [complex(x, y) for x, y in zip(values[::2], values[1::2], strict=True)]
        if verb == MOVE:
            start = given[0]
            pieces = [(MOVE, [_held(start, 2 * seen)])]
        elif verb == CLOSE:
            pieces = [*_pieces(LINE, [pen, start], seen), (CLOSE, [])]
        else:
            pieces = _pieces(verb, [pen, *given], seen)
        pen = given[-1] if given else start
        verbs += [each for each, _ in pieces]
        points += [point for _, piece in pieces for point in piece]
    return Path(verbs, [(point.real, point.imag) for point in points], path.even_odd)


def _pieces(verb: int, controls: list[complex], seen: float) -> list[tuple[int, list[complex]]]:
    """Halve a segment until each piece is near or out of sight. One out of sight is a line."""
    pieces, waiting = [], [controls]
    while waiting:
        piece = waiting.pop()
        xs, ys = [point.real for point in piece], [point.imag for point in piece]
        if max(map(abs, xs + ys)) <= 2 * seen:
            pieces.append((verb, piece[1:]))
        elif max(min(xs), min(ys), -max(xs), -max(ys)) > seen:
            pieces.append((LINE, [_held(piece[-1], 2 * seen)]))
        else:
            waiting += reversed(_halves(piece))
    return pieces


def _halves(controls: list[complex]) -> tuple[list[complex], list[complex]]:
    rows = [controls]
    while len(rows[-1]) > 1:
        rows.append([(a + b) / 2 for a, b in pairwise(rows[-1])])
    return [row[0] for row in rows], [row[-1] for row in reversed(rows)]


def _held(point: complex, limit: float) -> complex:
    return complex(min(max(point.real, -limit), limit), min(max(point.imag, -limit), limit))
