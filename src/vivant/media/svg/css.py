"""The properties that an SVG file may set, and how they cascade.

A value is checked where it is declared. As in browsers, a bad one is ignored, so that an earlier
declaration or the parent's value holds.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, TypeAlias

import tinycss2

from vivant import limits
from vivant.errors import VivantError
from vivant.media.svg import values
from vivant.picture.css_color import read_css_color
from vivant.picture.effects import BLEND_MODES, BlendMode

Style: TypeAlias = dict[str, str]
# A name, a value, and whether it is !important.
Declaration: TypeAlias = tuple[str, str, bool]
# Gives a value's plain spelling, or None if it is bad.
_Check: TypeAlias = Callable[[str], str | None]

XML_SPACE = "xml:space"
BLENDS: dict[str, BlendMode] = {m.replace("add", "plus-lighter"): m for m in BLEND_MODES}
_FONT_SIZES = {"xx-small": 9, "x-small": 10, "small": 13, "medium": 16, "large": 18, "x-large": 24}
_FONT_SIZES |= {"xx-large": 32, "smaller": 0, "larger": 0}
_FONT = re.compile(
    r"((?:[a-z-]+\s+|[1-9]00\s+)*?)([\d.]+[a-z%]+)\s*(?:/\s*\S+\s+)?(\S.*)", re.I | re.S
)
_NEEDS_RESOLVING = re.compile(r"(var|light-dark)\(", re.I)
_MOST_NESTED_VARIABLES = 16


def _one_of(*words: str) -> _Check:
    """resvg knows them only in this case."""
    spellings = {word.lower(): word for word in " ".join(words).split()}
    return lambda text: spellings.get(text.lower())


def _color(text: str) -> str | None:
    if text.lower() == "currentcolor":
        return "currentColor"
    if text.lower().startswith("rgb") and "," in text:  # It has percentages alone, or none.
        if len({"%" in each for each in text.split(",")[:3]}) > 1:
            return None
    elif text.lower().startswith("hsl"):
        text = re.sub(r"(?<![\d.])[1-9]\d\d+(\.\d*)?%", "100%", text)
    # Inkscape's print colours follow the sRGB one.
    rgba = None if text.lower() == "none" else read_css_color(text.partition("icc-color")[0])
    if rgba is None:
        return None
    return "rgba({},{},{},{:g})".format(*(round(255 * each) for each in rgba[:3]), rgba[3])


def _paint(text: str) -> str | None:
    if link := values.link(text):
        fallback = link[1] and (_one_of("none")(link[1]) or _color(link[1]))
        return None if fallback is None else f'url("{link[0]}") {fallback}'
    return _one_of("none context-fill context-stroke")(text) or _color(text)


def _link(text: str) -> str | None:
    return text if (link := values.link(text)) and not link[1] else _one_of("none")(text)


def _filters(text: str) -> str | None:
    return text if text.endswith(")") else _one_of("none")(text)


def _lengths(words: str = "", *, least: float = -values.LARGEST, most: int = 1) -> _Check:
    def check(text: str) -> str | None:
        try:
            found = values.numbers(text)
        except VivantError:
            return _one_of(words)(text)
        return text if 0 < len(found) <= most and min(found) >= least else None

    return check


def share(text: str) -> str | None:
    return repr(values.share(text)) if _lengths()(text) and not text[-1].isalpha() else None


def _transform(text: str) -> str | None:
    try:
        return values.write_transform(values.transform(text))
    except VivantError:
        return None


def _paint_order(text: str) -> str | None:
    words = text.lower().split()
    is_valid = words == ["normal"] or len(words) == len({"fill", "stroke", "markers"} & {*words})
    return text.lower() if is_valid else None


_RULE, _SPACE = _one_of("nonzero evenodd"), _one_of("auto sRGB linearRGB")
_SHAPE_STYLE: dict[str, _Check] = {
    "fill": _paint,
    "stroke": _paint,
    "color": _color,
    "fill-rule": _RULE,
    "clip-rule": _RULE,
    "fill-opacity": share,
    "stroke-opacity": share,
    "paint-order": _paint_order,
    "stroke-width": _lengths(least=0),
    "stroke-linecap": _one_of("butt round square"),
    "stroke-linejoin": _one_of("miter round bevel"),
    "stroke-miterlimit": lambda text: _lengths(least=1)(text) if text[-1].isdigit() else None,
    "stroke-dasharray": _lengths("none", least=0, most=limits.SVG_BYTES.most),
    "stroke-dashoffset": _lengths(),
    **dict.fromkeys(("marker-start", "marker-mid", "marker-end"), _link),
    "visibility": _one_of("visible hidden collapse"),
    **dict.fromkeys(("color-interpolation", "color-interpolation-filters"), _SPACE),
    "shape-rendering": _one_of("auto optimizeSpeed crispEdges geometricPrecision"),
    "image-rendering": _one_of("auto optimizeSpeed optimizeQuality pixelated crisp-edges smooth"),
}
TEXT_STYLE: dict[str, _Check] = {
    "font-family": str,
    "font-size": _lengths(" ".join(_FONT_SIZES), least=0),
    "font-weight": _lengths("normal bold bolder lighter", least=1),
    "font-style": _one_of("normal italic oblique"),
    "text-anchor": _one_of("start middle end"),
    **dict.fromkeys(("letter-spacing", "word-spacing"), _lengths("normal")),
    **dict.fromkeys((XML_SPACE, "white-space", "direction", "writing-mode"), str.lower),
    **dict.fromkeys(("font-variant", "font-stretch", "font-kerning", "text-transform"), str.lower),
    **dict.fromkeys(("font-variation-settings", "font-feature-settings", "text-shadow"), str),
    **dict.fromkeys(("dominant-baseline", "font-size-adjust", "font-variant-caps"), str.lower),
    "font-variant-ligatures": str.lower,
    "text-decoration": str.lower,  # CSS hands it down, though not by inheritance.
}
INHERITED = _SHAPE_STYLE | TEXT_STYLE
SPAN_STYLE = ("baseline-shift", "alignment-baseline", "unicode-bidi")
# Attributes, which CSS may set too.
GEOMETRY: dict[str, _Check] = {
    **dict.fromkeys(("x", "y"), _lengths(most=limits.TEXT_LENGTH.most)),
    **dict.fromkeys(("cx", "cy", "r"), _lengths()),
    **dict.fromkeys(("rx", "ry"), _lengths("auto", least=0)),
    **dict.fromkeys(("width", "height"), _lengths("auto")),
}
# These have no attribute.
CSS_ONLY: dict[str, _Check] = {
    "mix-blend-mode": _one_of(*BLENDS),
    "isolation": _one_of("auto isolate"),
    "transform-box": _one_of("view-box fill-box"),
    **dict.fromkeys(("background", "background-color"), _color),
}
PROPERTIES: dict[str, _Check] = {
    **INHERITED,
    **GEOMETRY,
    **CSS_ONLY,
    **dict.fromkeys(SPAN_STYLE, str.lower),
    **dict.fromkeys(("opacity", "stop-opacity", "flood-opacity"), share),
    **dict.fromkeys(("stop-color", "flood-color", "lighting-color"), _color),
    "clip-path": _link,
    "mask": _link,
    "filter": _filters,
    "transform": _transform,
    "display": str.lower,
    "transform-origin": str.lower,
    "mask-type": _one_of("luminance alpha"),
    "overflow": _one_of("visible hidden scroll auto clip"),
    "vector-effect": _one_of("none non-scaling-stroke"),
}
# Properties that change nothing in a still picture.
_INERT = re.compile(
    "-.*|(enable-background|cursor|pointer-events|user-select|line-height|color-rendering"
    "|text-(rendering|align|indent|orientation|decoration-.*)|shape-(inside|padding|margin|subtract)"
    "|solid-.*|block-progression|inline-size|color-(scheme|profile)|will-change|transition.*"
    "|(min|max)-.*|(margin|padding|flex|outline|animation-).*|position|top|left|z-index|float"
    "|vertical-align|box-sizing|font-(variant-.*|optical-sizing)|kerning|touch-action)"
)
# What a property is when it is not set, for those that are only ever named in a note.
NEUTRAL = frozenset(["none", "normal", "auto", "initial", "unset", "inherit", "0"])
_CSS_WIDE = frozenset(["inherit", "initial", "unset", "revert"])
_INITIAL = {"fill": "rgba(0,0,0,1)", "color": "rgba(0,0,0,1)", "stroke": "none"}
_INITIAL |= {"fill-opacity": "1", "stroke-opacity": "1", "stroke-width": "1", "overflow": "visible"}
# Functions, units and words of CSS that browsers have, and no check here knows.
_MAY_BE_VALID = re.compile(r"^(?!rgb|hsl|url).*\(|\d(v[whm]|ch)|-box\b|,\s*url", re.I | re.S)


@lru_cache(maxsize=8192)
def checked(name: str, text: str) -> tuple[str | None, bool]:
    """The plain value, or None if it is ignored. Then, whether a viewer would use more of it."""
    text = text.strip()
    if name.startswith("--") or (name in PROPERTIES and _NEEDS_RESOLVING.search(text)):
        return text, False
    if name not in PROPERTIES:
        return None, not (_INERT.fullmatch(name) or text.lower() in NEUTRAL)
    if text.lower() in _CSS_WIDE and name not in GEOMETRY:
        return text.lower(), False
    value = PROPERTIES[name](text) if text else None
    return value, bool(_MAY_BE_VALID.search(text)) if value is None else "icc-color" in text


def declarations(css: Any) -> list[Declaration]:
    """Of a rule or a `style`, with shorthands spelt out."""
    return [
        (name, value, each.important)
        for each in tinycss2.parse_blocks_contents(css, True, True)
        if each.type == "declaration"
        for name, value in _longhands(
            each.name if each.name.startswith("--") else each.lower_name,
            tinycss2.serialize(t for t in each.value if t.type != "comment").strip(),
        )
    ]


def _longhands(name: str, text: str) -> Iterator[tuple[str, str]]:
    if name == "marker":
        yield from ((f"marker-{where}", text) for where in ("start", "mid", "end"))
    elif name == "font" and (match := _FONT.fullmatch(text[:1000])):
        for word in ("normal", *match[1].split()):  # Each is bad for all but its own property.
            yield from (("font-style", word), ("font-weight", word))
        yield "font-variant", "small-caps" if "small-caps" in match[1] else "normal"
        yield from (("font-size", match[2]), ("font-family", match[3]))
    else:
        yield {"text-decoration-line": "text-decoration"}.get(name, name), text


def is_relative(name: str, value: str) -> bool:
    """Whether a checked value depends on the element's parent."""
    return (
        value in _CSS_WIDE
        or name.startswith(("--", "font-size", "font-weight"))
        or (name == "color" and value == "currentColor")
        or (name in PROPERTIES and bool(_NEEDS_RESOLVING.search(value)))
    )


def inherited(style: Style) -> Style:
    return {name: value for name, value in style.items() if name in INHERITED or name[:2] == "--"}


def resolved(declared: Style, parent: Style) -> Style:
    """An element's own properties, with nothing left that is relative to its parent's."""
    own = dict(declared)
    for name, text in declared.items():
        if name[:2] == "--" and _NEEDS_RESOLVING.search(text):
            own[name] = _substituted(text, parent | declared) or ""
    for name, text in declared.items():
        if name not in PROPERTIES:
            continue
        if _NEEDS_RESOLVING.search(text):
            text = checked(name, _substituted(text, parent | own) or "")[0] or "unset"
        value: str | None = text
        if text == "initial":
            value = _INITIAL.get(name)
        elif text in _CSS_WIDE or (name, text) == ("color", "currentColor"):
            value = parent.get(name, _INITIAL.get(name)) if text == "inherit" else None
        elif name == "font-size":
            em = values.number(parent.get(name, "1em"))
            text = {"smaller": "83.33%", "larger": "120%"}.get(text, text)
            value = repr(float(_FONT_SIZES.get(text) or values.number(text, em, em)))
        elif name == "font-weight":
            was = values.number(parent.get(name, "400"))
            bolder = "400" if was < 350 else "700" if was < 550 else "900"
            lighter = "100" if was < 550 else "400" if was < 750 else "700"
            words = {"normal": "400", "bold": "700", "bolder": bolder, "lighter": lighter}
            value = words.get(text, text)
        if value is None:
            del own[name]
        else:
            own[name] = value
    return own


def _substituted(text: str, variables: Style) -> str | None:
    """Without var() and light-dark(). None if a variable is missing, or is defined by itself."""
    spent = 0

    def write(tokens: list[Any], within: tuple[str, ...]) -> str:
        nonlocal spent
        limits.SVG_VALUE.check(spent := spent + sum(len(t.serialize()) for t in tokens) + 1)
        if len(within) > _MOST_NESTED_VARIABLES:
            raise LookupError
        return "".join(call(t, within) if t.type == "function" else t.serialize() for t in tokens)

    def call(token: Any, within: tuple[str, ...]) -> str:
        given = token.arguments
        comma = next((n for n, each in enumerate(given) if each == ","), len(given))
        if token.lower_name == "light-dark":
            return write(given[:comma], (*within, ""))
        if token.lower_name != "var":
            return f"{token.name}({write(given, (*within, ''))})"
        name = tinycss2.serialize(given[:comma]).strip()
        if variables.get(name) and name not in within:
            return write(tinycss2.parse_component_value_list(variables[name]), (*within, name))
        if comma == len(given):
            raise LookupError
        return write(given[comma + 1 :], (*within, ""))

    try:
        return write(tinycss2.parse_component_value_list(text), ()).strip()
    except LookupError:
        return None
