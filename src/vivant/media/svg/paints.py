"""SVG's colours, gradients and pens as ours."""

import math
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from vivant.geometry.box import Bounds, Box
from vivant.geometry.path import Path
from vivant.geometry.paths.extrema import tight_bounds
from vivant.geometry.transform import IDENTITY, Transform
from vivant.media.svg import css, values
from vivant.media.svg.css import Style
from vivant.media.svg.document import Document, Unsupported
from vivant.picture.color import Color, as_color
from vivant.picture.style import Fill, LinearGradient, RadialGradient, Stroke, as_stroke

# Editors chain two gradients: one with the colours and one with the place.
_LONGEST_CHAIN = 16
# Editors round their numbers, so a circle may be saved a little off round, or off centre.
_ROUNDING = 1e-3


class Ink(NamedTuple):
    """A fill and the space that it lies in. Only an elliptical gradient needs its own."""

    fill: Fill
    space: Transform = IDENTITY


def color(text: str, style: Style, opacity: float) -> Color:
    return _faded(style.get("color", "black") if text == "currentColor" else text, opacity)


@lru_cache(maxsize=8192)
def _faded(text: str, opacity: float) -> Color:
    return as_color(text).fade(opacity)


def pen(fill: Fill, style: Style, view: Box, path: Path | None = None) -> Stroke | None:
    dashes, k = style.get("stroke-dasharray", "none"), 1.0
    dash = []
    if dashes != "none":
        em = values.number(style.get("font-size", "1em"))
        dash = values.numbers(dashes, math.hypot(*view) / math.sqrt(2), em)
        if path is not None and (claimed := values.number(style.get("pathLength", ""))) > 0:
            k = path.length / claimed
    cap: Any = style.get("stroke-linecap", "butt")
    join: Any = style.get("stroke-linejoin", "miter")
    return as_stroke(
        fill,
        values.length(style, "stroke-width", view, "1"),
        cap,
        join,
        values.number(style.get("stroke-miterlimit", "4")),
        [k * each for each in dash] if k * sum(dash) else (),
        k * values.length(style, "stroke-dashoffset", view) if dash else 0.0,
    )


def unit_square_to(box: Bounds) -> Transform:
    """The space of `objectBoundingBox` units."""
    return Transform(box.width, 0, 0, box.height, box.left, box.top)


def inherited(document: Document, server: Element) -> tuple[Style, Element]:
    """A gradient's or pattern's attributes through its `href`s, and the first with children."""
    chain = [server]
    while len(chain) < _LONGEST_CHAIN and (address := document.declared[chain[-1]].get("href")):
        if (following := document.target(address, server)) is None:
            break
        if following.tag[-8:] != server.tag[-8:]:  # Either gradient may take from the other.
            raise Unsupported
        chain.append(following)
    attributes: Style = {}
    for each in reversed(chain):
        attributes |= document.style_in_place(each)
    return attributes, next((each for each in chain if len(each)), server)


def gradient(
    document: Document, server: Element, path: Path, view: Box, opacity: float
) -> Ink | None:
    """None where SVG paints nothing: with no stops, or over a box with no area."""
    attributes, holder = inherited(document, server)
    stops = [document.style_in_place(stop) for stop in holder.findall("stop")]
    if attributes.get("spreadMethod", "pad") != "pad" or "transform-origin" in attributes:
        raise Unsupported
    if attributes.get("color-interpolation") == "linearRGB":
        document.note("color-interpolation: linearRGB", server)
    space = _transform(attributes, "gradientTransform")
    if attributes.get("gradientUnits") != "userSpaceOnUse":
        space, view = unit_square_to(tight_bounds(path)) @ space, Box(1, 1)
    if not stops or not space.determinant:
        return None
    colors = tuple(
        color(s.get("stop-color", "black"), s, opacity * values.share(s.get("stop-opacity", "1")))
        for s in stops
    )
    places = tuple(
        accumulate((float(css.share(it.get("offset") or "0") or 0) for it in stops), max)
    )

    def get(name: str, default: str) -> float:
        return values.length(attributes, name, view, default)

    if server.tag == "linearGradient":
        x, y = get("x1", "0"), get("y1", "0")
        dx, dy = get("x2", "100%") - x, get("y2", "0") - y
        space @= Transform(dx, dy, -dy, dx, x, y)
    else:
        x, y, r = get("cx", "50%"), get("cy", "50%"), max(get("r", "50%"), 0)
        focus = get("fx", repr(x)), get("fy", repr(y))
        if math.dist(focus, (x, y)) + get("fr", "0") > _ROUNDING * r:
            raise Unsupported
        space @= Transform(r, 0, 0, r, x, y)
    if len(colors) == 1 or not 0 < abs(space.determinant) < math.inf:
        return Ink(colors[-1])
    if server.tag == "linearGradient":
        return Ink(LinearGradient((space.e, space.f), _far_end(space), colors, places))
    radius = math.sqrt(abs(space.determinant))
    if space.stretch < radius * (1 + _ROUNDING):
        return Ink(RadialGradient((space.e, space.f), radius, colors, places))
    return Ink(
        RadialGradient((0.0, 0.0), radius, colors, places), space @ Transform.scale(1 / radius)
    )


def single_tile(
    document: Document, server: Element, path: Path, view: Box
) -> tuple[Element, Transform]:
    """The content and its place, for a pattern of which one tile covers the shape.

    That is how Figma saves an image.
    """
    attributes, holder = inherited(document, server)
    box = unit_square_to(tight_bounds(path))
    space = _transform(attributes, "patternTransform")
    is_relative = attributes.get("patternUnits") != "userSpaceOnUse"
    view = Box(1, 1) if is_relative else view
    x, y, w, h = (values.length(attributes, n, view) for n in ("x", "y", "width", "height"))
    tile = (box if is_relative else IDENTITY) @ Transform(w, 0, 0, h, x, y)
    if min(w, h) <= 0 or not (space @ tile).determinant or "transform-origin" in attributes:
        raise Unsupported
    left, top, right, bottom = tight_bounds(path.transformed((space @ tile).inverse()))
    if max(-left, -top, right - 1, bottom - 1) > _ROUNDING:
        raise Unsupported
    units = IDENTITY
    if inner := values.view_box(attributes):
        units = values.fit(inner, Box(tile.a, tile.d), attributes.get("preserveAspectRatio", ""))
    elif attributes.get("patternContentUnits") == "objectBoundingBox":
        units = Transform.scale(box.a, box.d)
    return holder, space @ Transform.move(tile.e, tile.f) @ units


def _transform(attributes: Style, name: str) -> Transform:
    return values.transform(css.checked("transform", attributes.get(name, ""))[0] or "")


def _far_end(space: Transform) -> tuple[float, float]:
    """A skewed linear gradient is still linear, at right angles to its lines of equal colour."""
    a, b, c, d, e, f = space
    across = math.hypot(c, d)
    reach = (a * d - b * c) / across / across
    return e + d * reach, f - c * reach
