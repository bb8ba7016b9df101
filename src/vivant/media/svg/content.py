"""The images and text inside an SVG file."""

import base64
import binascii
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from urllib.parse import unquote_to_bytes
from xml.etree.ElementTree import Element

from vivant import limits
from vivant.errors import VivantError
from vivant.geometry.box import Box
from vivant.geometry.path import Path
from vivant.media.fonts.matching import Match, match_font
from vivant.media.images import decode_bytes
from vivant.media.svg import css, paints, values
from vivant.media.svg.css import Style
from vivant.media.svg.document import Document, Unsupported, applies
from vivant.picture.assets import Bitmap
from vivant.picture.color import Color
from vivant.picture.nodes import Image, Picture, Text
from vivant.picture.text.glyphs import Align

_ALIGNS: dict[str, Align] = {"middle": "center", "end": "right"}
_SHARES = {"left": 0, "center": 0.5, "right": 1}
_SQUARE_PIXELS = ("pixelated", "crisp-edges", "optimizeSpeed")
# Any other property of text must be neutral, or resvg draws it.
_UNDERSTOOD = {"font-family", "font-size", "font-weight", "font-style", "text-anchor"}
_UNDERSTOOD |= {"letter-spacing", "white-space", css.XML_SPACE}
_OTHERS = {*css.TEXT_STYLE, *css.SPAN_STYLE, "rotate"} - _UNDERSTOOD
NEUTRAL_IN_TEXT = css.NEUTRAL | {"0px", "0em", "ltr", "lr-tb", "horizontal-tb", "baseline"}
_EFFECTS = ("opacity", "filter", "mask", "clip-path")


def embedded(document: Document, element: Element) -> Bitmap | Document | None:
    """What an image's `data:` address holds. Any other is noted, and never followed."""
    if element not in document.images:
        document.images[element] = None
        address = element.get("href", "").strip()
        if address[:5].lower() != "data:":
            document.target(address.lstrip("#"), element)
            return None
        try:
            document.images[element] = _decoded(address, document)
        except VivantError as error:
            if "Too many" in str(error):
                raise
            document.note(f"an image ({str(error).rstrip('.')})", element)
    return document.images[element]


def _decoded(address: str, document: Document) -> Bitmap | Document:
    kind, _, data = address.partition(",")
    content = unquote_to_bytes(data)
    try:
        content = base64.b64decode(content + b"==") if "base64" in kind.lower() else content
    except binascii.Error:
        raise VivantError("Its data is damaged") from None
    if "svg" in kind.lower() or content.lstrip().startswith(b"<"):
        return Document(content, document.reading, document.depth + 1)
    charge = partial(document.reading.charge, limits.IMAGE_PIXELS)
    return Bitmap(decode_bytes(content, kind[:30], charge))


def image_box(own: Box, style: Style, view: Box) -> tuple[float, float, Box]:
    width = values.length(style, "width", view, "-1")
    height = values.length(style, "height", view, "-1")
    if width < 0:
        width = own.width if height < 0 else height * own.width / own.height
    box = Box(width, width * own.height / own.width if height < 0 else height)
    return values.length(style, "x", view), values.length(style, "y", view), box


def image(pixels: Bitmap, style: Style, view: Box) -> Picture:
    own, aspect = pixels.size, style.get("preserveAspectRatio", "")
    x, y, box = image_box(own, style, view)
    fit = values.fit((0, 0, *own), box, aspect)
    size = Box(own.width * fit.a, own.height * fit.d)
    is_smooth = style.get("image-rendering") not in _SQUARE_PIXELS
    shown = Image(pixels, (x + fit.e, y + fit.f), size, is_smooth)
    return shown.clip(Path.rect(x, y, *box)) if "slice" in aspect else shown


def font_of(document: Document, element: Element, style: Style) -> Match:
    """The font that a style names. If another stands in for it, that is noted."""
    found = match_font(
        style.get("font-family", "sans-serif"),
        values.number(style.get("font-weight", "400")),
        style.get("font-style", "normal") != "normal",
        style.get("font-stretch", "normal"),
        document.reading.fonts_beside,
    )
    document.reading.fonts_used.add(found.font.file)
    if found.missing:
        document.note(f"the font {found.missing!r}: install it, or put it beside the file", element)
    return found


def text_lines(document: Document, element: Element, style: Style, view: Box) -> list[Text]:
    """A <text> that is made of positioned lines, each in one style."""
    lines, gaps = list[Text](), list[float]()
    x = y = 0.0
    is_new_line, unsupported = True, False
    for own, words, opens in _spans(document, element, style):
        if opens and own.keys() & {"x", "y", "dx", "dy"}:
            x = values.length(own, "x", view, repr(x)) + values.length(own, "dx", view)
            y = values.length(own, "y", view, repr(y)) + values.length(own, "dy", view)
            unsupported |= bool(lines) and "x" not in own
            is_new_line = True
        words = re.sub(r"[\t\r\n]", " ", words)
        if not keeps_spaces(own):
            words = re.sub(" +", " ", words)
            words = words.lstrip(" ") if is_new_line or lines[-1].string.endswith(" ") else words
        if not words:
            continue
        line = _line(words, (x, y), own, found := font_of(document, element, own), view)
        if is_new_line:
            lines.append(line)
            gaps.append(line.size * found.font.space + line.tracking)
        else:
            last = lines[-1]
            unsupported |= bool(words.strip()) and replace(line, string=last.string) != last
            lines[-1] = replace(last, string=last.string + words)
        is_new_line = False
    limits.TEXT_LENGTH.check(sum(len(line.string) for line in lines))
    if not keeps_spaces(style):
        for n, line in enumerate(lines):
            # A space between two lines is unseen, but counts when the first is aligned.
            shift = gaps[n] if line.string.endswith(" ") and n + 1 < len(lines) else 0
            at = line.at[0] - shift * _SHARES[line.align], line.at[1]
            lines[n] = replace(line, string=line.string.rstrip(" "), at=at)
    for line in lines:  # Ours orders a line by its first letter, and centres it without its spaces.
        unsupported |= any(unicodedata.bidirectional(each) in ("R", "AL") for each in line.string)
        unsupported |= line.align != "left" and line.string != line.string.strip(" ")
    if unsupported:
        raise Unsupported
    return lines


def keeps_spaces(style: Style) -> bool:
    if "white-space" in style:
        return style["white-space"] in ("pre", "pre-wrap", "break-spaces")
    return style.get(css.XML_SPACE) == "preserve"


def _spans(document: Document, element: Element, style: Style) -> Iterator[tuple[Style, str, bool]]:
    """Stretches of characters, each with its style, and whether it opens an element."""
    if any(style[name] not in NEUTRAL_IN_TEXT for name in _OTHERS & style.keys()):
        raise Unsupported
    if style.get("font-kerning") == "none" or "textLength" in style:
        raise Unsupported
    if any(len(values.numbers(style.get(name, ""))) > 1 for name in ("x", "y", "dx", "dy")):
        raise Unsupported
    yield style, element.text or "", True
    for child in element:
        own = css.inherited(style) | document.own_style(child, style)
        if child.tag in ("textPath", "tref") or own.keys() & _EFFECTS:
            raise Unsupported
        if child.tag in ("tspan", "a") and own.get("display") != "none" and applies(child):
            yield from _spans(document, child, own)
        yield style, child.tail or "", False


def _line(words: str, at: tuple[float, float], style: Style, font: Match, view: Box) -> Text:
    fill, ink = _color("fill", style), _color("stroke", style)
    stroke = paints.pen(ink, style, view) if ink else None
    if style.get("visibility", "visible") != "visible":
        raise Unsupported
    if stroke and ("stroke" in style.get("paint-order", "") or "vector-effect" in style):
        raise Unsupported
    size = values.number(style.get("font-size", "1em"))
    tracking = values.number(style.get("letter-spacing", "0"), size, size)
    align = _ALIGNS.get(style.get("text-anchor", ""), "left")
    # SVG also puts the spacing after the last letter.
    x = at[0] - tracking * _SHARES[align]
    return Text(words, (x, at[1]), size, fill, font.name, align, stroke, tracking, None, font.axes)


def _color(which: str, style: Style) -> Color | None:
    text = style.get(which, "black" if which == "fill" else "none")
    if text.startswith(("url", "context")):
        raise Unsupported
    opacity = values.share(style.get(f"{which}-opacity", "1"))
    return None if text == "none" else paints.color(text, style, opacity)
