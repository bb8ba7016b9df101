"""Any vector picture as paths filled in flat colours, which is what a crowd can hold."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from vivant.errors import VivantError
from vivant.geometry.path import Path
from vivant.geometry.paths.boolean import difference, intersection
from vivant.geometry.paths.polylines import from_polygons, to_polylines
from vivant.geometry.paths.stroke import Stroker, dashes
from vivant.geometry.transform import Transform
from vivant.picture.color import Color
from vivant.picture.effects import Blur, Clip, Effect, Isolate, Mask, Opacity, Silhouette, Tint
from vivant.picture.media import media
from vivant.picture.nodes import Crowd, Drawing, Group, Image, Picture, Shape, Text
from vivant.picture.operations.warping import member_picture, unfolded
from vivant.picture.style import Fill, Gradient, RadialGradient, Stroke

_Fills: TypeAlias = list[tuple[Path, Color]]

# How far a chord may stray from its curve, as a share of the picture's size.
_TOLERANCE = 4e-4
# A gradient's bands differ by this much in a channel, unless that would take too many of them.
_BAND_STEP, _MOST_BANDS = 4 / 255, 32


def fills_of(picture: Picture) -> tuple[Shape, ...]:
    bounds = picture.bounds
    joined: _Fills = []
    for path, color in _fills(picture, _TOLERANCE * (max(bounds.width, bounds.height) or 1.0)):
        last, its_color = joined[-1] if joined else (path, None)
        if color == its_color and path.even_odd == last.even_odd and _are_apart(path, last):
            joined[-1] = Path.join(last, path, even_odd=path.even_odd), color
        else:
            joined.append((path, color))
    return tuple([Shape(path, color, None) for path, color in joined])


def _are_apart(one: Path, other: Path) -> bool:
    a, b = one.bounds, other.bounds
    return a.left > b.right or b.left > a.right or a.top > b.bottom or b.top > a.bottom


def _fills(picture: Picture, tolerance: float) -> _Fills:
    found: _Fills = []
    if isinstance(picture, Group):
        if not picture.transform.determinant:
            return found
        inner = tolerance / picture.transform.stretch
        found = [each for child in picture.children for each in _fills(child, inner)]
        found = _changed(found, picture.effects, picture.transform, inner)
    elif isinstance(picture, Shape):
        if picture.fill is not None:
            found += _inked(picture.path, picture.fill, tolerance)
        if (pen := picture.stroke) is not None:
            found += _inked(_stroked(picture.path, pen, tolerance), pen.fill, tolerance)
    elif isinstance(picture, Text):
        found = _fills(media().typesetter.outlined(picture), tolerance)
    elif isinstance(picture, Crowd):
        members = tuple([member_picture(picture, n) for n in range(len(picture.at))])
        found = _fills(Group(members), tolerance)
    elif isinstance(picture, Image) and isinstance(picture.source, Drawing):
        if picture.source.external is not None:
            raise _refusal("Image")
        found = _fills(unfolded(picture), tolerance)
    else:
        raise _refusal(type(picture).__name__)
    return [(path, color) for path, color in found if len(path.verbs) and color.a > 0]


def _refusal(what: str) -> VivantError:
    return VivantError(f"Only vector art can become flat fills. Take out its {what.lower()}.")


def _changed(
    fills: _Fills, effects: tuple[Effect, ...], transform: Transform, tolerance: float
) -> _Fills:
    for effect in effects:
        if effect.copies:
            copies = [_changed(fills, own, moved, tolerance) for moved, own in effect.copies]
            fills = [each for copy in copies for each in copy]
        elif isinstance(effect, Clip | Mask):
            windows = _windows(effect, tolerance)
            fills = [(intersection(path, windows, tolerance), color) for path, color in fills]
        elif isinstance(effect, Opacity):
            fills = _faded(fills, effect.alpha, tolerance)
        elif isinstance(effect, Tint | Silhouette):
            r, g, b, alpha = effect.color
            fills = [
                (path, Color(c.r * r, c.g * g, c.b * b, c.a))
                if isinstance(effect, Tint)
                else (path, Color(r, g, b, c.a))
                for path, c in _faded(fills, alpha, tolerance)
            ]
        elif not (isinstance(effect, Isolate) or effect == Blur(0.0)):
            raise _refusal("blur" if isinstance(effect, Blur) else "blend mode")
    return [(path.transformed(transform), color) for path, color in fills]


def _windows(effect: Clip | Mask, tolerance: float) -> list[Path]:
    if isinstance(effect, Clip):
        return [effect.path]
    stencil = _fills(effect.picture, tolerance)
    if any(color.a < 1 for _, color in stencil):
        raise _refusal("soft mask")
    return [path for path, _ in stencil]


def _faded(fills: _Fills, alpha: float, tolerance: float) -> _Fills:
    """What opaque fills hid is cut away first, so that it does not show through them."""
    if alpha == 1:
        return fills
    faded: _Fills = []
    for n, (path, color) in enumerate(fills):
        above = [it for it, ink in fills[n + 1 :] if ink.a == 1 and not _are_apart(it, path)]
        faded.append((difference(path, above, tolerance), color.fade(alpha)))
    return faded


def _stroked(path: Path, pen: Stroke, tolerance: float) -> Path:
    lines = to_polylines(path, tolerance)
    if pen.dash:
        lines = [dash for line in lines for dash in dashes(line, pen.dash, pen.dash_offset)]
    stroker = Stroker(pen.width, pen.cap, pen.join, pen.miter_limit, tolerance)
    return from_polygons(polygon for line in lines for polygon in stroker.polygons(line))


def _inked(path: Path, fill: Fill, tolerance: float) -> _Fills:
    if isinstance(fill, Color):
        return [(path, fill)]
    if isinstance(fill, RadialGradient):
        (x, y), dx, dy = fill.center, fill.radius, 0.0
    else:
        (x, y), dx, dy = fill.start, fill.end[0] - fill.start[0], fill.end[1] - fill.start[1]
    # In this frame the gradient runs from the origin to 1, and the path lies within `far` of that.
    frame = Transform(dx, dy, -dy, dx, x, y)
    far = 2.0 + float(np.abs(frame.inverse().apply(path.points)).sum(axis=1).max(initial=0))
    bands = list(_bands(fill))
    # Opaque bands overlap, and lie on a coat of one colour, so that no seam shows between them.
    is_opaque = all(color.a == 1 for _, color in bands)
    found = [(path, bands[len(bands) // 2][1])] if is_opaque and len(bands) > 1 else []
    starts = [-far, *[start for start, _ in bands[1:]], far, far]
    for n, (_, color) in enumerate(bands):
        start, end = starts[n], starts[n + 1 + is_opaque]
        if isinstance(fill, RadialGradient):
            window = Path.join(Path.circle(r=end), Path.circle(r=max(start, 0.0)), even_odd=True)
        else:
            window = Path.rect(start, -far, end - start, 2 * far)
        found.append((intersection(path, [window.transformed(frame)], tolerance), color))
    return found


def _bands(gradient: Gradient) -> Iterator[tuple[float, Color]]:
    """Where each flat colour starts. The first reaches back for ever, and the last on."""
    colors = np.array(gradient.colors)
    changes = np.abs(colors[1:] - colors[:-1]).max(axis=1).tolist()
    step = max(_BAND_STEP, sum(changes) / _MOST_BANDS)
    yield 0.0, gradient.colors[0]
    for n, (start, end) in enumerate(pairwise(gradient.stops)):
        count = math.ceil(changes[n] / step)
        for k in range(1, count + 1):
            color = Color(*(colors[n] + (colors[n + 1] - colors[n]) * k / count).tolist())
            if end > start or k == count:
                yield start + (end - start) * (k - 0.5) / count, color
