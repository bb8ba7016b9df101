"""Each node as an SVG element whose values are not yet written, for stills and animations alike."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from vivant.geometry.box import Bounds
from vivant.geometry.extent import Extent, intersection, padded
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.paint.plan.lowering import Compositing, compositing
from vivant.paint.plan.reach import children_reach
from vivant.paint.vector.blending import blends
from vivant.paint.vector.lines import JOIN
from vivant.paint.vector.rounding import WIDEST_REGION
from vivant.paint.vector.text import EM, in_standard_units, labels_in, lettering_of
from vivant.picture.color import Color
from vivant.picture.effects import BLUR_REACH, Blur, Tint
from vivant.picture.nodes import Crowd, Group, Image, Picture, Shape, Source, Text
from vivant.picture.operations.walk import holds_effect
from vivant.picture.outlines import Oval, Rect, Segment
from vivant.picture.style import Fill, LinearGradient, Stroke
from vivant.picture.text.glyphs import Lettering

# A string is fixed for as long as its element lasts. An element is referred to by url(). A
# number is a length, unless its attribute is among SHARES. A colour's alpha is ignored.
Value: TypeAlias = "str | float | Color | Bounds | Transform | tuple[float, ...] | Figure | Element"
# What is defined once, and referred to by `href`.
Figure: TypeAlias = "Path | Source | Outlines"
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
# WebKit shows nothing of a filter whose region or content is under a unit across, at any scale.
_NARROWEST_FILTERED = 1.001
ISOLATED = "isolation:isolate"
IN_SRGB = {"color-interpolation-filters": "sRGB"}
# Editors know the attribute, and browsers the style.
_SQUARE = {"image-rendering": "optimizeSpeed", "style": "image-rendering:pixelated"}


@dataclass(frozen=True, slots=True)
class Element:
    tag: str
    values: dict[str, Value]
    children: tuple[Part, ...] = ()
    markup: str = ""  # content that is already written
    label: Lettering | None = None  # content that is written as far as it can ever be read


@dataclass(frozen=True, slots=True)
class Outlines:
    """Those glyphs of a text that ever show, in the fill of the element that refers to them."""

    lettering: Lettering
    # Translucent letters would be darker where they touch, and joined scripts would show seams.
    is_one_path: bool


class Content(NamedTuple):
    """What a filter or a mask must know of the pictures that it applies to."""

    extent: Extent
    holds_blur: bool


def describe(part: Shape | Text | Image | Crowd | Group | Element) -> Element:
    """A crowd's element holds what its members share, and not the members."""
    match part:
        case Shape():
            return _shape(part)
        case Group():
            layer = compositing(part)
            mask = () if layer.mask is None else (layer.mask,)
            return layer_element(layer, part.transform, layer.children, mask)
        case Text():
            return _text(part)
        case Image(source, (x, y), (width, height), smooth):
            fit = Transform(width / source.size.width, 0, 0, height / source.size.height, x, y)
            return Element("use", {"href": source, "transform": fit, **({} if smooth else _SQUARE)})
        case Crowd() if part.segments:
            return Element("g", {"fill": "none", "stroke-linejoin": JOIN})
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


def layer_element(
    layer: Compositing,
    transform: Transform,
    children: tuple[Part, ...],
    mask: tuple[Part, ...],
    content: Content | None = None,
) -> Element:
    """`children` and `mask` stand for the layer's own, in the same units. An animation gives the
    `content` of all its frames.
    """
    values: dict[str, Value] = {"transform": transform, "opacity": layer.opacity}
    has_filter = layer.sigma or layer.recolor
    if has_filter or layer.mask is not None:
        extent, holds_blur = content or _content_of(layer)
        region = _region(extent, layer.sigma)
    if has_filter:
        values["filter"] = Element(
            "filter",
            {"filterUnits": "userSpaceOnUse", "region": region, **IN_SRGB},
            tuple(_filter_steps(layer)),
        )
        # Chromium would cut an inner blur off where its shapes end.
        if holds_blur or _is_narrow(extent):
            children = *children, unpainted(region)
    if layer.clip is not None:
        rule: dict[str, Value] = {"clip-rule": "evenodd"} if layer.clip.even_odd else {}
        values["clip-path"] = Element("clipPath", rule, (Element("path", {"d": layer.clip}),))
    if layer.mask is not None:
        values["mask"] = Element(
            "mask",
            {"maskUnits": "userSpaceOnUse", "region": region, "mask-type": "alpha"},
            mask,
        )
    if layer.mode != "normal":
        values["style"] = f"mix-blend-mode:{'plus-lighter' if layer.mode == 'add' else layer.mode}"
    elif layer.isolated and any(map(blends, layer.children)):
        values["style"] = ISOLATED
    return Element("g", values, children)


def unpainted(area: Bounds) -> Element:
    """It widens the box of its group, from which viewers work out how far a filter acts."""
    return Element("rect", {"region": area, "fill": "none"})


def as_one_layer(markup: str) -> str:
    """For what a mask applies to. WebKit would mask each part alone, and show them through."""
    return markup and f'<g style="{ISOLATED}">{markup}</g>'


def _filter_steps(layer: Compositing) -> Iterator[Element]:
    if layer.sigma:
        yield Element("feGaussianBlur", {"stdDeviation": layer.sigma, "result": "a"})
    if layer.recolor:
        # A flood's colour can be tweened like any other, which a colour matrix cannot.
        yield Element("feFlood", {"flood-color": layer.recolor.color})
        product = {"operator": "arithmetic", "k1": "1"}
        how = product if isinstance(layer.recolor, Tint) else {"operator": "in"}
        yield Element("feComposite", {"in2": "a" if layer.sigma else "SourceGraphic", **how})


def _content_of(layer: Compositing) -> Content:
    return Content(
        children_reach(layer.children, IDENTITY), holds_effect(Group(layer.children), Blur)
    )


def _region(extent: Extent, sigma: float) -> Bounds:
    """Round all that a layer's children paint, once they are blurred."""
    ink = Bounds(*padded(extent, BLUR_REACH * sigma))
    region = Bounds(*intersection(ink.padded(max(ink.width, ink.height, 0) / 20), WIDEST_REGION))
    if not (region.width > 0 and region.height > 0):
        return Bounds(0, 0, 0, 0)
    if _is_narrow(extent):
        return Bounds(*map(math.floor, region[:2]), *map(math.ceil, region[2:]))
    return region


def _is_narrow(extent: Extent) -> bool:
    return 0 <= min(extent[2] - extent[0], extent[3] - extent[1]) < _NARROWEST_FILTERED


def label_elements(picture: Picture) -> Iterator[Element]:
    """Each text's string, to lie unseen over the picture, and be selected and read out."""
    return (label_element(lettering, place) for lettering, place in labels_in(picture))


def label_element(lettering: Lettering, place: Transform) -> Element:
    unseen = {"font-size": f"{EM:g}", "fill-opacity": "0", "xml:space": "preserve"}
    return Element("text", {"transform": place, **unseen}, label=lettering)


def _text(text: Text) -> Element:
    lettering, place = lettering_of(text)
    is_opaque = isinstance(text.fill, Color) and text.fill.a == 1
    outlines = Outlines(lettering, not (is_opaque and text.string.isascii() and not text.stroke))
    fill, pen = in_standard_units(text)
    values: dict[str, Value] = {"href": outlines, "transform": place}
    values |= {"fill": "none"} if fill is None else _ink("fill", fill)
    if pen:
        values |= _ink("stroke", pen.fill) | _pen(pen)
    return Element("use", values)
