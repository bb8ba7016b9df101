"""The images and text inside an SVG file."""

import base64
import binascii
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from urllib.parse import unquote_to_bytes
from xml.etree.ElementTree import Element

from vivant.errors import VivantError
from vivant.geometry.box import Box
from vivant.geometry.path import Path
from vivant.media.images import decode_bytes
from vivant.media.svg import paints, values
from vivant.media.svg.document import XML_SPACE, Document, Style
from vivant.picture.assets import Bitmap
from vivant.picture.constructors.text import text
from vivant.picture.nodes import Image, Picture, Text
from vivant.picture.text.glyphs import Align

_ALIGNS: dict[str, Align] = {"middle": "center", "end": "right"}
_DEFAULT_FAMILY = "Source Sans Pro"
_BOLD = re.compile("bold|bolder|[6-9]00")


def embedded(address: str) -> Bitmap:
    """The pixels in a `data:` address."""
    kind, _, data = address.strip().partition(",")
    if not kind.lower().startswith("data:"):
        raise VivantError(f"{address[:60]!r} is linked, not embedded")
    if "svg" in kind.lower():
        raise VivantError("it holds another SVG file")
    content = unquote_to_bytes(data)
    try:
        content = base64.b64decode(content + b"==") if "base64" in kind.lower() else content
    except binascii.Error:
        raise VivantError("its data is damaged") from None
    return Bitmap(decode_bytes(content, kind[:30]))


def image(pixels: Bitmap, style: Style, view: Box) -> Picture:
    own = pixels.size
    width = values.length(style, "width", view, "-1")
    height = values.length(style, "height", view, "-1")
    if width < 0:
        width = own.width if height < 0 else height * own.width / own.height
    box = Box(width, width * own.height / own.width if height < 0 else height)
    aspect = style.get("preserveAspectRatio", "")
    fit = values.fit((0, 0, *own), box, aspect)
    x, y = values.length(style, "x", view), values.length(style, "y", view)
    shown = Image(pixels, (x + fit.e, y + fit.f), Box(own.width * fit.a, own.height * fit.d))
    return shown.clip(Path.rect(x, y, *box)) if "slice" in aspect else shown


def text_lines(
    document: Document,
    element: Element,
    style: Style,
    view: Box,
    cascade: Callable[[Element, Style], Style],
) -> list[Text]:
    """Each positioned line of a <text>, in the default font and in the style that it starts in."""
    lines: list[Text] = []
    x = y = 0.0
    is_new_line = True
    for span, own, words, opens in _spans(element, style, cascade):
        if opens and own.keys() & {"x", "y", "dx", "dy"}:
            x = values.length(own, "x", view, repr(x)) + values.length(own, "dx", view)
            y = values.length(own, "y", view, repr(y)) + values.length(own, "dy", view)
            is_new_line = True
            if lines and "x" not in own:
                document.note("shifts within a line of text", element)
        words = re.sub(r"[\t\r\n]", " ", words)
        if not _keeps_spaces(own):
            words = re.sub(" +", " ", words)
            words = words.lstrip(" ") if is_new_line or lines[-1].string.endswith(" ") else words
        if is_new_line and not words:
            continue
        for what in _unmet(span, own):
            document.note(what, element)
        line = _line(words, (x, y), own)
        if is_new_line:
            lines.append(line)
        else:
            if words.strip() and replace(line, string=lines[-1].string) != lines[-1]:
                document.note("changes of style within a line of text", element)
            lines[-1] = replace(lines[-1], string=lines[-1].string + line.string)
        is_new_line = False
    if _keeps_spaces(style):
        return lines
    return [replace(line, string=line.string.rstrip(" ")) for line in lines]


def _keeps_spaces(style: Style) -> bool:
    if "white-space" in style:
        return style["white-space"].lower() in ("pre", "pre-wrap", "break-spaces")
    return style.get(XML_SPACE) == "preserve"


def _spans(
    element: Element, style: Style, cascade: Callable[[Element, Style], Style]
) -> Iterator[tuple[Element, Style, str, bool]]:
    """Stretches of characters, each with its element and style, and whether it opens that."""
    yield element, style, element.text or "", True
    for child in element:
        own = cascade(child, style)
        if child.tag in ("tspan", "a", "textPath") and own.get("display") != "none":
            yield from _spans(child, own, cascade)
        yield element, style, child.tail or "", False


def _line(words: str, at: tuple[float, float], style: Style) -> Text:
    paint, opacity = style.get("fill", "black"), values.share(style.get("fill-opacity", "1"))
    paint = "black" if values.link(paint) else "transparent" if paint == "none" else paint
    bold = " Bold" if _BOLD.fullmatch(style.get("font-weight", "")) else ""
    italic = " Italic" if style.get("font-style") in ("italic", "oblique") else ""
    return text(
        words,
        at,
        values.number(style.get("font-size", "1em")),
        paints.color(paint, style, opacity),
        _DEFAULT_FAMILY + bold + italic if bold or italic else None,
        _ALIGNS.get(style.get("text-anchor", ""), "left"),
    )


def _unmet(span: Element, style: Style) -> Iterator[str]:
    family = style.get("font-family", style.get("font", "")).partition(",")[0].strip(" '\"")
    if family not in ("", "sans-serif", _DEFAULT_FAMILY):
        yield f"the font {family!r}: convert text to outlines to keep it"
    if span.tag == "textPath":
        yield "the path that text follows"
    if values.link(style.get("fill", "")):
        yield "a gradient or pattern on text"
    if any(len(values.numbers(style.get(name, ""))) > 1 for name in ("x", "y", "dx", "dy")):
        yield "the places of single letters"
    for name in (
        *("stroke", "rotate", "textLength", "letter-spacing", "word-spacing", "writing-mode"),
        *("text-decoration", "dominant-baseline", "baseline-shift"),
    ):
        if not re.fullmatch("none|normal|auto|baseline|lr-tb|0[a-z]*", style.get(name, "none")):
            yield f"{name} on text"
