"""SVG's colours, gradients and pens as ours."""

import math
from itertools import accumulate
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from vivant.geometry.box import Box
from vivant.geometry.path import Path
from vivant.geometry.paths.silhouette import tight_bounds
from vivant.geometry.transform import IDENTITY, Transform
from vivant.media.svg import values
from vivant.media.svg.document import Document, Style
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
    if text.lower() == "currentcolor":
        text = style.get("color", "black")
    # Inkscape's print colours follow the sRGB one.
    return as_color(text.partition("icc-color")[0]).fade(opacity)


def pen(fill: Fill, style: Style, view: Box) -> Stroke | None:
    dash = values.numbers(style.get("stroke-dasharray", "").replace("none", ""))
    cap: Any = style.get("stroke-linecap", "butt").lower()
    join: Any = style.get("stroke-linejoin", "miter").lower()
    return as_stroke(
        fill,
        values.length(style, "stroke-width", view, "1"),
        cap,
        join,
        values.number(style.get("stroke-miterlimit", "4")),
        dash if any(dash) else (),
        values.length(style, "stroke-dashoffset", view),
    )


def unit_square_to(path: Path) -> Transform:
    """The space of `objectBoundingBox` units."""
    box = tight_bounds(path)
    return Transform(box.width, 0, 0, box.height, box.left, box.top)


def inherited(document: Document, server: Element) -> tuple[Style, Element]:
    """A gradient's or pattern's attributes through its `href`s, and the first with children."""
    chain = [server]
    while len(chain) < _LONGEST_CHAIN and (address := chain[-1].get("href")):
        if (following := document.target(address, server)) is None:
            break
        chain.append(following)
    attributes = {key: value for each in reversed(chain) for key, value in each.items()}
    return attributes, next((each for each in chain if len(each)), server)


def gradient(
    document: Document, server: Element, path: Path, view: Box, opacity: float
) -> Ink | None:
    """None where SVG paints nothing: with no stops, or over a box with no area."""
    attributes, holder = inherited(document, server)
    document.charge(holder)
    stops = [document.styles[stop] for stop in holder.findall("stop")]
    space = values.transform(attributes.get("gradientTransform", ""))
    if attributes.get("gradientUnits") != "userSpaceOnUse":
        space, view = unit_square_to(path) @ space, Box(1, 1)
    if not stops or not space.determinant:
        return None
    colors = tuple(
        color(s.get("stop-color", "black"), s, opacity * values.share(s.get("stop-opacity", "1")))
        for s in stops
    )
    places = tuple(accumulate((values.share(stop.get("offset", "0")) for stop in stops), max))
    if attributes.get("spreadMethod", "pad") != "pad":
        document.note("a gradient's repeats", server)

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
            document.note("a gradient's focal point", server)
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


def rounded(ink: Ink) -> Fill:
    """The nearest fill that needs no space of its own: a circle of the ellipse's area."""
    if ink.space == IDENTITY or not isinstance(ink.fill, RadialGradient):
        return ink.fill
    center = ink.space.e, ink.space.f
    return RadialGradient(center, ink.fill.radius, ink.fill.colors, ink.fill.stops)


def _far_end(space: Transform) -> tuple[float, float]:
    """A skewed linear gradient is still linear, at right angles to its lines of equal colour."""
    a, b, c, d, e, f = space
    across = math.hypot(c, d)
    reach = (a * d - b * c) / across / across
    return e + d * reach, f - c * reach
