"""The filters that are only blurs and shadows, as effects. resvg draws any other."""

import math
from typing import NamedTuple, TypeAlias
from xml.etree.ElementTree import Element

import tinycss2

from vivant.geometry.box import Bounds
from vivant.geometry.extent import intersection, mapped
from vivant.geometry.path import Path
from vivant.geometry.transform import Transform
from vivant.media.svg import css, paints, pictures, values
from vivant.media.svg.css import Style
from vivant.media.svg.document import Document, Unsupported
from vivant.picture.color import BLACK, Color
from vivant.picture.effects import Silhouette
from vivant.picture.nodes import Group, Picture, with_effect

# A blur that is cut off this many deviations out has lost too little to show.
_VISIBLE_REACH = 1.9


class _Copy(NamedTuple):
    """The filter's source, moved and blurred: in its own colours, or as a silhouette."""

    color: Color | None = None
    x: float = 0.0
    y: float = 0.0
    sigma: float = 0.0


# What a primitive gives: copies from back to front, or a flood.
_Result: TypeAlias = list[_Copy] | Color
_SOURCE, _ALPHA = _Copy(), _Copy(BLACK)


def by_functions(source: Picture, text: str, style: Style) -> Picture:
    """CSS's blur() and drop-shadow()."""
    for call in tinycss2.parse_component_value_list(text):
        if call.type == "whitespace":
            continue
        given = [each for each in getattr(call, "arguments", []) if each.type != "whitespace"]
        lengths = [t.value for t in given if t.serialize() == "0" or getattr(t, "unit", 0) == "px"]
        colors = [css.checked("color", each.serialize())[0] for each in given]
        match getattr(call, "lower_name", None), lengths, [each for each in colors if each]:
            case "blur", [sigma], [] if len(given) == 1 and sigma >= 0:
                source = source.blur(sigma)
            case "drop-shadow", [x, y, *rest], [color] if len(given) == len(lengths) + 1 < 5:
                source = source.shadow((x, y), sum(rest), paints.color(color, style, 1.0))
            case _:
                raise Unsupported
    return source


def by_element(source: Picture, document: Document, server: Element, region: Bounds) -> Picture:
    style = document.style_in_place(server)
    if style.get("href") or style.get("primitiveUnits") == "objectBoundingBox":
        raise Unsupported
    window, box = Path.rect(*region[:2], region.width, region.height), source.bounds
    copies = _Chain(document, source, Bounds(*intersection(box, region)), region).follow(server)
    if not pictures.lies_within(source, region):
        source = source.clip(window)
    match copies:
        case [_Copy(Color() as color, x, y, sigma), top] if top == _SOURCE:
            return source.shadow((x, y), sigma, color).clip(window)
    return Group(tuple(_drawn(source, copy) for copy in copies)).clip(window)


def _drawn(source: Picture, copy: _Copy) -> Picture:
    source = source.blur(copy.sigma) if copy.sigma else source
    source = with_effect(source, Silhouette(copy.color)) if copy.color else source
    return source.move(copy.x, copy.y) if copy.x or copy.y else source


class _Chain:
    def __init__(self, document: Document, source: Picture, box: Bounds, region: Bounds) -> None:
        self._document, self._source, self._box, self._region = document, source, box, region
        self._results: dict[str, _Result] = {"SourceGraphic": [_SOURCE], "SourceAlpha": [_ALPHA]}
        self._last: _Result = [_SOURCE]
        self._is_cut_out = False

    def follow(self, server: Element) -> list[_Copy]:
        steps = [each for each in server if each.tag.startswith("fe")]
        styles = [self._document.style_in_place(each) for each in steps]
        for step, style in zip(steps, styles, strict=True):
            if style.keys() & {"x", "y", "width", "height"}:
                raise Unsupported
            self._last = self._results[style.get("result", "")] = self._apply(step, style)
            _require(len(self._last) <= 16)
        copies = self._last
        if not steps or isinstance(copies, Color):
            raise Unsupported
        _require(not self._is_cut_out or copies[-1:] == [_SOURCE])
        # Painters mix in sRGB, which is the same as in linear light only within one hue.
        if any(map(_is_linear, styles)):
            hues: set[tuple[float, ...]] = {copy.color[:3] for copy in copies if copy.color}
            own = [copy for copy in copies if not copy.color]
            if any(copy.sigma for copy in own) or (hues and own and not self._is_opaque()):
                hues |= pictures.hues(self._source)
            _require(len(hues) <= 1 and len(own) <= 1)
        return copies

    def _apply(self, step: Element, style: Style) -> _Result:
        def get(name: str, default: str = "0") -> float:
            _require("%" not in (text := style.get(name, default)))
            found = set(values.numbers(text))
            _require(len(found) == 1 and (name != "stdDeviation" or min(found) >= 0))
            return found.pop()

        opacity = values.share(style.get("flood-opacity", "1"))
        flood = paints.color(style.get("flood-color", "black"), style, opacity)
        first = style.get("in")
        match step.tag, style.get("operator", "over"), style.get("mode", "normal"):
            case "feFlood", _, _:
                return flood if flood.a else []
            case "feOffset", _, _:
                dx, dy = get("dx"), get("dy")
                return [it._replace(x=it.x + dx, y=it.y + dy) for it in self._copies(first)]
            case "feGaussianBlur", _, _:
                only = self._only(first)
                return [only._replace(sigma=math.hypot(only.sigma, get("stdDeviation")))]
            case "feDropShadow", _, _ if self._only(first) == _SOURCE:
                return [
                    _Copy(flood, get("dx", "2"), get("dy", "2"), get("stdDeviation", "2")),
                    _SOURCE,
                ]
            case "feMerge", _, _:
                return [it for node in step for it in self._copies(node.get("in"), is_read=False)]
            case "feBlend" | "feComposite", "over", "normal":
                layers = style.get("in2"), first
                return [it for name in layers for it in self._copies(name, is_read=False)]
            case "feComposite", "in", _ if isinstance(color := self._input(first), Color):
                only = self._only(style.get("in2"))
                return [only._replace(color=color.fade((only.color or BLACK).a))]
            case "feComposite", "out", _ if self._only(style.get("in2")) == _ALPHA:
                # An opaque source covers what is cut from its shadow, if it ends up on top.
                self._is_cut_out = _require(self._is_opaque() and bool(self._only(first).color))
                return [self._only(first)]
            case "feColorMatrix", _, _ if style.get("type", "matrix") == "matrix":
                return [self._recolored(self._only(first), style)]
        raise Unsupported

    def _recolored(self, copy: _Copy, style: Style) -> _Copy:
        """By a matrix that gives one colour, and multiplies alpha."""
        matrix = values.numbers(style.get("values", ""))
        is_black = copy.color is not None and not any(copy.color[:3])
        unused = [3, 8, 13, 19] + [5 * r + c for r in range(4) for c in range(3) if not is_black]
        _require(len(matrix) == 20 and not any(matrix[n] for n in unused))
        alpha = (copy.color or BLACK).a * matrix[18]
        # Figma multiplies by 127, which changes nothing that is sharp and opaque.
        _require(alpha <= 1 or (not copy.sigma and self._is_opaque()))
        channels = [min(max(each, 0.0), 1.0) for each in (*matrix[4:15:5], alpha)]
        if _is_linear(style):
            channels[:3] = map(_level, channels[:3])
        return copy._replace(color=Color(*channels))

    def _input(self, name: str | None) -> _Result:
        _require(not name or name in self._results)
        return self._results[name] if name else self._last

    def _copies(self, name: str | None, is_read: bool = True) -> list[_Copy]:
        """Each result is cut to the region. That shows if it `is_read` away from its place."""
        copies = self._input(name)
        if isinstance(copies, Color):
            raise Unsupported
        for copy in copies if is_read else ():
            reach = mapped(self._box, Transform.move(copy.x, copy.y), _VISIBLE_REACH * copy.sigma)
            _require(intersection(reach, self._region.padded(1e-3)) == reach)
        return copies

    def _only(self, name: str | None) -> _Copy:
        _require(len(copies := self._copies(name)) == 1)
        return copies[0]

    def _is_opaque(self) -> bool:
        return pictures.is_opaque(self._source)


def _require(condition: bool) -> bool:
    if not condition:
        raise Unsupported
    return True


def _is_linear(style: Style) -> bool:
    return style.get("color-interpolation-filters", "linearRGB") == "linearRGB"


def _level(light: float) -> float:
    return 12.92 * light if light <= 0.0031308 else 1.055 * math.pow(light, 1 / 2.4) - 0.055
