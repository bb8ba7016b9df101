"""One element as SVG for resvg, with the definitions that it uses and nothing else.

resvg opens any file that an `href` names. So none of a file's own text is passed on as markup:
it is written anew from listed elements, every reference is to an id made here, and every image is
encoded here. Style sheets and variables, which resvg knows in part or not at all, are resolved.
"""

import base64
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from xml.etree.ElementTree import Element
from xml.sax.saxutils import escape, quoteattr

import PIL.Image

from vivant import limits
from vivant.geometry.box import Box
from vivant.media.fonts.lookup import font_with
from vivant.media.svg import content, css, values
from vivant.media.svg.css import Style
from vivant.media.svg.document import Document, chosen
from vivant.picture.assets import Bitmap, File

_PRIMITIVES = """
feBlend feColorMatrix feComponentTransfer feComposite feConvolveMatrix feDiffuseLighting
feDisplacementMap feDistantLight feDropShadow feFlood feFuncA feFuncB feFuncG feFuncR feGaussianBlur
feImage feMerge feMergeNode feMorphology feOffset fePointLight feSpecularLighting feSpotLight feTile
feTurbulence
"""
# They draw only where something refers to them.
_DEFINITIONS = {
    "linearGradient",
    "radialGradient",
    "pattern",
    "clipPath",
    "mask",
    "marker",
    "filter",
}
_SPANS = {"text", "tspan", "textPath", "a"}
_ELEMENTS = {"svg", "g", "switch", "use", "symbol", "image", "stop", *_SPANS, *_PRIMITIVES.split()}
_ELEMENTS |= values.SHAPES
_PLAIN_NAME = re.compile("[a-zA-Z][a-zA-Z0-9-]*")
_NEVER_COPIED = {"id", "class", "style", "href", "xmlns", "background", "background-color"}
_IN_STYLE_ONLY = ("mix-blend-mode", "isolation", "font-kerning", "image-rendering")
_NOT_IN_RESVG = (
    *("vector-effect", "pathLength", "text-transform", "text-shadow", "font-size-adjust"),
    *("font-feature-settings", "font-variant-ligatures", "font-variant-caps", "direction"),
)
_UNKNOWN_INPUTS = {"BackgroundImage", "BackgroundAlpha", "FillPaint", "StrokePaint"}
# Browsers stop here too: a further octave is under one level.
_MOST_OCTAVES = 9
# As a share of the page. resvg takes the square of a radius in time, so a larger one is done an
# axis at a time, which adds a pixel on one side.
_LARGEST_SQUARE_RADIUS = 0.004


class Length(NamedTuple):
    """The longest of several: in their user's units, and as a share of their user's box."""

    units: float = 0.0
    share: float = 0.0

    def longest(self, other: "Length", scale: float) -> "Length":
        return Length(max(self.units, scale * other.units), max(self.share, other.share))

    def on_page(self, scale: float, side: float) -> float:
        return max(self.units * scale, self.share * side, 1e-6)


@dataclass(eq=False)
class Piece:
    """Markup, with what it needs."""

    text: list[str] = field(default_factory=list)
    definitions: dict[str, "Piece"] = field(default_factory=dict)
    fonts: dict[File, None] = field(default_factory=dict)
    # The side of a pattern's tile and the radius of a morphology, which set resvg's work.
    tile: Length = field(default_factory=Length)
    radius: Length = field(default_factory=Length)
    scale: float = 1.0  # of the element that is being written

    def take_lengths(self, other: "Piece") -> None:
        self.tile = self.tile.longest(other.tile, self.scale)
        self.radius = self.radius.longest(other.radius, self.scale)

    def with_definitions(self) -> "Piece":
        whole, seen = Piece(tile=self.tile, radius=self.radius), set[str]()
        pending = [self]
        while pending:
            piece = pending.pop()
            whole.text += piece.text if piece is self else ["<defs>", *piece.text, "</defs>"]
            whole.fonts |= piece.fonts
            pending += [each for name, each in piece.definitions.items() if name not in seen]
            seen.update(piece.definitions)
        return whole


class Writer:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._defined: dict[object, tuple[str, Piece]] = {}
        self._addresses: dict[Element, tuple[str, Piece]] = {}

    def write(self, element: Element, own: Style, parent: Style) -> Piece:
        """`own` stands in for what the element declares."""
        piece, tag = Piece(), "svg" if element.tag == "symbol" else element.tag
        self._open(piece, "g", css.inherited(parent), element)
        self._element(piece, element, tag, own, parent)
        piece.text.append("</g>")
        return piece.with_definitions()

    def _element(
        self, piece: Piece, element: Element, tag: str, own: Style, parent: Style, name: str = ""
    ) -> None:
        style, document = css.inherited(parent) | own, self._document
        own, link, outer_scale = dict(own), None, piece.scale
        piece.scale *= _stretch(own.get("patternTransform", own.get("transform", "")))
        if tag in _SPANS:
            own |= self._font(piece, element, style)
        elif tag == "pattern":
            side = max(values.number(own.get(name, "0")) for name in ("width", "height"))
            is_relative = own.get("patternUnits") != "userSpaceOnUse" and "href" not in own
            tile = Length(share=piece.scale * side) if is_relative else Length(side)
            piece.take_lengths(Piece(tile=tile))
        elif tag == "feTurbulence" and values.number(own.get("numOctaves", "1")) > _MOST_OCTAVES:
            own["numOctaves"] = str(_MOST_OCTAVES)
        elif tag == "feConvolveMatrix":
            limits.SVG_KERNEL.check(len(values.leading_numbers(own.get("kernelMatrix", ""))))
        elif tag == "filter":
            limits.SVG_FILTER_STEPS.check(len(element))
        elif tag == "feMorphology":
            self._split_morphology(piece, element, own)
        for what in _unmet(element, style):
            document.note(what, element)
        address = own.get("href", "").strip()
        if tag == "image" or (tag == "feImage" and not address.startswith("#")):
            link = self._image(piece, element)
        elif tag != "a" and (target := document.target(address, element)) is not None:
            link = "#" + self._define(piece, target, style if tag == "use" else None)
        self._open(piece, tag, own, element, name, link)
        has_text = tag in _SPANS
        piece.scale *= 1 if tag == "marker" else _magnification(own)
        piece.text.append(escape(element.text or "") if has_text else "")
        shown = set(chosen(element))
        for child in element:
            if child in shown and child.tag in _ELEMENTS and child.tag != "symbol":
                self._element(piece, child, child.tag, document.own_style(child, style), style)
            elif child in shown and child.tag in ("foreignObject", "tref", "flowRoot"):
                document.note(f"<{child.tag}>", child)
            piece.text.append(escape(child.tail or "") if has_text else "")
        piece.text.append(f"</{tag}>")
        piece.scale = outer_scale

    def _open(
        self,
        piece: Piece,
        tag: str,
        style: Style,
        element: Element,
        name: str = "",
        link: str | None = None,
    ) -> None:
        def refer(match: re.Match[str]) -> str:
            target = self._document.target(match[2], element)
            return f"url(#{'missing' if target is None else self._define(piece, target, None)})"

        attributes, properties = {"id": name} if name else {}, []
        for key, value in style.items():
            if (key in _NOT_IN_RESVG and value not in content.NEUTRAL_IN_TEXT) or (
                key == "transform-box" and value == "fill-box" and "transform" in style
            ):
                self._document.note(key, element)
            elif key in _IN_STYLE_ONLY:
                properties += [f"{key}:{value}"] * bool(_PLAIN_NAME.fullmatch(value))
            elif key in css.PROPERTIES and key not in _NEVER_COPIED:
                attributes[key] = values.LINK.sub(refer, value).strip()
            elif _PLAIN_NAME.fullmatch(key) and key not in _NEVER_COPIED and key[:5] != "data-":
                attributes[key] = value
        if properties:
            attributes["style"] = ";".join(properties)
        text = f"<{tag}" + "".join(f" {key}={quoteattr(it)}" for key, it in attributes.items())
        self._document.reading.charge(limits.SVG_REWRITTEN_BYTES, len(text))
        piece.text += [text, ">"] if link is None else [text, ' href="', link, '">']

    def _define(self, piece: Piece, target: Element, user: Style | None) -> str:
        """The id of a copy. That for a <use> inherits from it, and any other from its own place."""
        document = self._document
        parent = document.style_in_place(document.parents.get(target)) if user is None else user
        key = target, user is None, *css.inherited(parent).items()
        if key not in self._defined:
            name, made = self._defined[key] = f"d{len(self._defined)}", Piece()
            if target.tag in _ELEMENTS or target.tag in _DEFINITIONS:
                own = document.own_style(target, parent)
                own = css.inherited(parent) | own if user is None else own
                self._element(made, target, target.tag, own, parent, name)
        name, made = self._defined[key]
        piece.definitions[name] = made
        piece.take_lengths(made)
        return name

    def _image(self, piece: Piece, element: Element) -> str | None:
        if element not in self._addresses:
            found, inner = content.embedded(self._document, element), Piece()
            if found is None:
                return None
            if isinstance(found, Bitmap):
                PIL.Image.fromarray(found.pixels).save(
                    file := io.BytesIO(), "PNG", compress_level=1
                )
                kind, data = "png", file.getvalue()
            else:
                style = found.own_style(found.root, {})
                size = values.page_size(style)
                inner = Writer(found).write(found.root, style | sides(size), {})
                kind, data = "svg+xml", whole_file(inner.text, size, size).encode()
            address = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
            self._addresses[element] = address, inner
        address, inner = self._addresses[element]
        piece.fonts |= inner.fonts
        piece.take_lengths(inner)
        return address

    def _font(self, piece: Piece, element: Element, style: Style) -> Style:
        """resvg is given only the fonts that our own look-up finds, by their exact names."""
        words = "".join([element.text or "", *(child.tail or "" for child in element)])
        own = {css.XML_SPACE: "preserve" if content.keeps_spaces(style) else "default"}
        if not words:
            return own
        limits.TEXT_LENGTH.check(len(words))
        font = content.font_of(self._document, element, style).font
        fonts = [font, *filter(None, (font_with(each, font) for each in sorted(set(words))))]
        piece.fonts |= dict.fromkeys(each.file for each in fonts)
        for each in fonts:
            if each.shaper.face.has_color_svg:
                self._document.note(f"the SVG glyphs of the font {each.family!r}", element)
        weight = str(min(max(round(font.weight / 100), 1), 9) * 100)
        family = "'" + font.family.replace("'", "") + "'"
        slant = "italic" if font.is_italic else "normal"
        return own | {"font-family": family, "font-weight": weight, "font-style": slant}

    @cached_property
    def _largest_unit(self) -> float:
        """The most of the page's side that a unit takes, anywhere in the file."""
        document, most = self._document, 0.0
        pending = [
            (document.root, 1 / max(values.page_size(document.style_in_place(document.root))))
        ]
        while pending:
            element, unit = pending.pop()
            style = document.declared[element]
            unit *= _stretch(style.get("transform", "")) * _magnification(style)
            most = max(most, unit)
            pending += [(child, unit) for child in element]
        return most

    def _split_morphology(self, piece: Piece, element: Element, style: Style) -> None:
        """Writes the step across, and leaves the step down in `style`."""
        radii = values.leading_numbers(style.get("radius", ""))
        server = self._document.parents.get(element, element)
        is_relative = server.get("primitiveUnits") == "objectBoundingBox"
        unit, most = 1.0 if is_relative else self._largest_unit, max(radii, default=0.0)
        piece.take_lengths(Piece(radius=Length(share=most) if is_relative else Length(most)))
        if 0 < len(radii) < 3 and min(radii) * unit > _LARGEST_SQUARE_RADIUS:
            across = style | {"radius": f"{radii[0]} 1e-4", "result": "across"}
            self._open(piece, "feMorphology", across, element)
            piece.text.append("</feMorphology>")
            style |= {"in": "across", "radius": f"1e-4 {radii[-1]}"}


def _unmet(element: Element, style: Style) -> Iterator[str]:
    """What resvg takes, and then draws otherwise than browsers or the standard do."""
    for source in sorted(_UNKNOWN_INPUTS & {style.get("in", ""), style.get("in2", "")}):
        yield f"the filter input {source}"
    if element.tag in ("tspan", "textPath"):
        for name in ("filter", "mask", "clip-path"):
            if style.get(name, "none") != "none":
                yield f"the {name} of a <{element.tag}>"
        if style.get("side") == "right":
            yield "the side of a <textPath>"
    if element.tag == "mask" and style.get("color-interpolation") == "linearRGB":
        yield "color-interpolation: linearRGB"
    if style.get("primitiveUnits") == "objectBoundingBox":
        for light in element.iter():
            if light.tag in ("fePointLight", "feSpotLight"):
                yield f"the exact place of a <{light.tag}>"


def _stretch(transform: str) -> float:
    return values.transform(css.checked("transform", transform)[0] or "").stretch


def _magnification(style: Style) -> float:
    inner = values.view_box(style)
    return (inner and values.number(style.get("width", ""), inner[2]) / inner[2]) or 1


def sides(size: Box) -> Style:
    return {"x": "0", "y": "0", "width": repr(size.width), "height": repr(size.height)}


def whole_file(markup: list[str] | tuple[str, ...], view: Box, size: Box) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size.width}" height="{size.height}" '
        f'viewBox="0 0 {view.width} {view.height}" preserveAspectRatio="none">'
        f"{''.join(markup)}</svg>"
    )
