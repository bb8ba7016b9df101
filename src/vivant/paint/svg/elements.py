"""Each node as an SVG element whose values are not yet written, for stills and animations alike."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TypeAlias

from vivant.geometry.box import Bounds
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.paint.plan.lowering import compositing, distributed
from vivant.paint.svg.notation import characters
from vivant.paint.vector.images import bounds_within
from vivant.paint.vector.text import EM, letters, lines_of
from vivant.picture.color import Color
from vivant.picture.nodes import Crowd, Group, Image, Picture, Shape, Source, Text
from vivant.picture.outlines import Oval, Rect, Segment
from vivant.picture.style import Fill, LinearGradient, RadialGradient, Stroke

# A string is fixed for as long as its element lasts. An element is referred to by url(). A
# number is a length, unless its attribute is among SHARES. A colour's alpha is ignored.
Value: TypeAlias = (
    "str | float | Color | Bounds | Transform | tuple[float, ...] | Path | Source | Element"
)
Part: TypeAlias = "Picture | Element"

SHARES = frozenset({"opacity", "fill-opacity", "stroke-opacity", "stop-opacity", "offset"})
# What need not be written.
DEFAULTS: dict[str, str] = {
    **dict.fromkeys(SHARES - {"offset"}, "1"),
    **dict.fromkeys(("x", "y", "cx", "cy", "stroke-dashoffset"), "0"),
    "stroke-width": "1",
    "stroke-linecap": "butt",
    "stroke-linejoin": "miter",
    "transform": "",
}
# The viewer would draw nothing of a filter whose region has lost all precision.
_WIDEST_FILTER = Bounds(-1e6, -1e6, 1e6, 1e6)
IN_SRGB = {"color-interpolation-filters": "sRGB"}


@dataclass(frozen=True, slots=True)
class Element:
    tag: str
    values: dict[str, Value]
    children: tuple[Part, ...] = ()
    markup: str = ""  # content that is already written


def describe(part: Shape | Text | Image | Crowd | Group | Element) -> Element:
    """A crowd's element holds what its members share, and not the members."""
    match part:
        case Shape():
            return _shape(part)
        case Group():
            return _group(part)
        case Text():
            return _text(part)
        case Image(source, (x, y), (width, height)):
            fit = Transform(width / source.size.width, 0, 0, height / source.size.height, x, y)
            return Element("use", {"href": source, "transform": fit})
        case Crowd():
            return Element("g", {"fill": "none", **_pen(part.stroke)} if part.stroke else {})
    return part


def _shape(shape: Shape) -> Element:
    values: dict[str, Value]
    match shape.outline:
        case Oval(x, y, rx, ry) if rx == ry:
            tag, values = "circle", {"cx": x, "cy": y, "r": rx}
        # SVG draws nothing of a flat ellipse or rectangle, not even its stroke.
        case Oval(x, y, rx, ry) if rx * ry or not shape.stroke:
            tag, values = "ellipse", {"cx": x, "cy": y, "rx": rx, "ry": ry}
        case Rect(x, y, w, h) if w * h or not shape.stroke:
            tag, values = "rect", {"x": x, "y": y, "width": w, "height": h}
        case Segment(x0, y0, x1, y1):
            tag, values = "line", {"x1": x0, "y1": y0, "x2": x1, "y2": y1}
        case _:
            tag, values = "path", {"d": shape.path}
            if shape.path.even_odd:
                values["fill-rule"] = "evenodd"
    values |= {"fill": "none"} if shape.fill is None else _ink("fill", shape.fill)
    if shape.stroke:
        values |= _ink("stroke", shape.stroke.fill) | _pen(shape.stroke)
    return Element(tag, values)


def _ink(name: str, fill: Fill) -> dict[str, Value]:
    if isinstance(fill, Color):
        return {name: fill, f"{name}-opacity": fill.a}
    stops = tuple(
        Element("stop", {"offset": offset, "stop-color": color, "stop-opacity": color.a})
        for color, offset in zip(fill.colors, fill.stops, strict=True)
    )
    values: dict[str, Value] = {"gradientUnits": "userSpaceOnUse"}
    if isinstance(fill, LinearGradient):
        values.update(zip(("x1", "y1", "x2", "y2"), (*fill.start, *fill.end), strict=True))
        return {name: Element("linearGradient", values, stops)}
    values.update(zip(("cx", "cy", "r"), (*fill.center, fill.radius), strict=True))
    return {name: Element("radialGradient", values, stops)}


def _pen(stroke: Stroke) -> dict[str, Value]:
    values: dict[str, Value] = {
        "stroke-width": stroke.width,
        "stroke-linecap": stroke.cap,
        "stroke-linejoin": stroke.join,
    }
    if stroke.join == "miter":
        values["stroke-miterlimit"] = f"{stroke.miter_limit:g}"
    if stroke.dash:
        values |= {"stroke-dasharray": stroke.dash, "stroke-dashoffset": stroke.dash_offset}
    return values


def _group(group: Group) -> Element:
    layer = compositing(group)
    if layer.pass_through:
        return Element("g", {"transform": group.transform, "opacity": 1.0}, distributed(layer))
    values: dict[str, Value] = {"transform": group.transform, "opacity": layer.opacity}
    if layer.clip is not None:
        rule: dict[str, Value] = {"clip-rule": "evenodd"} if layer.clip.even_odd else {}
        values["clip-path"] = Element("clipPath", rule, (Element("path", {"d": layer.clip}),))
    if layer.sigma:
        blurred = Group(layer.children).blur(layer.sigma)
        region = bounds_within(blurred, IDENTITY, _WIDEST_FILTER)
        values["filter"] = Element(
            "filter",
            {"filterUnits": "userSpaceOnUse", "region": region, **IN_SRGB},
            (Element("feGaussianBlur", {"stdDeviation": layer.sigma}),),
        )
    if layer.mode != "normal":
        values["style"] = f"mix-blend-mode:{'plus-lighter' if layer.mode == 'add' else layer.mode}"
    elif layer.isolated and not layer.sigma:
        values["style"] = "isolation:isolate"
    return Element("g", values, layer.children)


def _text(text: Text) -> Element:
    """Outlines that show, and over them the string itself, unseen, to select and to read out."""
    k, (x, y) = text.size / EM, text.at
    if k == 0:
        return Element("g", {"transform": Transform(0, 0, 0, 0, x, y)})
    place = Transform(k, 0, 0, k, x, y)
    plain = replace(text, at=(0, 0), size=EM, fill=_carried(text.fill, place.inverse()))
    spans = "".join(
        f'<tspan x="{line.left:.5g}" y="{line.baseline:g}" textLength="{line.width:.5g}"'
        f' lengthAdjust="spacingAndGlyphs">{characters(line.text)}</tspan>{characters(line.end)}'
        for line in lines_of(plain)
    )
    unseen: dict[str, Value] = {
        "font-size": f"{EM:g}",
        "fill-opacity": "0",
        "xml:space": "preserve",
    }
    # The name keeps one label's letters from being tweened into the next one's.
    shown = Group((letters(plain),), name=text.string)
    return Element("g", {"transform": place}, (shown, Element("text", unseen, markup=spans)))


def _carried(fill: Fill, to: Transform) -> Fill:
    """The fill after a transform that only scales evenly and moves."""

    def point(x: float, y: float) -> tuple[float, float]:
        return to.a * x + to.e, to.a * y + to.f

    match fill:
        case LinearGradient():
            return replace(fill, start=point(*fill.start), end=point(*fill.end))
        case RadialGradient():
            return replace(fill, center=point(*fill.center), radius=fill.radius * to.a)
    return fill
