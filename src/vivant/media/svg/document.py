"""An SVG file's elements, with the style that each declares. Nothing outside it is ever read."""

import codecs
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from typing import Any
from urllib.parse import unquote
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import cssselect2
import tinycss2

from vivant import limits
from vivant.errors import VivantError
from vivant.geometry.box import Box
from vivant.geometry.path import Path
from vivant.media.svg import css, values
from vivant.media.svg.animation import ANIMATIONS, first_values
from vivant.media.svg.css import Style
from vivant.media.svg.path_data import read_paths
from vivant.picture.assets import Bitmap, File

# Path data of this many characters takes about as long as an element, and of this many is a point.
_CHARACTERS_PER_ELEMENT, _CHARACTERS_PER_POINT = 200, 12

GZIP = b"\x1f\x8b"
_SVG = "http://www.w3.org/2000/svg"
_RENAMED = {
    "http://www.w3.org/1999/xlink href": "href",
    "http://www.w3.org/XML/1998/namespace space": css.XML_SPACE,
}
# Where Inkscape, Illustrator and Affinity keep the name that the artist typed.
_LABELS = (
    "http://www.inkscape.org/namespaces/inkscape label",
    "data-name",
    "http://www.serif.com/ id",
)
_GRAPHICS = {"svg", "g", "a", "switch", "use", "image", "text", *values.SHAPES}
_IN_REMS = re.compile(r"^[\d.\s,+-]*\drem\b")
_LINKS_WITHOUT_WEIGHT = ("a", "linearGradient", "radialGradient")
# Whether each media query holds for a picture on a light page.
_MEDIA = {"all": True, "screen": True, "print": False}
_MEDIA |= {"(prefers-color-scheme:light)": True, "(prefers-color-scheme:dark)": False}


class Unsupported(Exception):
    """The reader does not understand this element, so resvg must draw it."""


@dataclass
class Reading:
    """What a file shares with the SVG files that are embedded in it."""

    fonts_beside: tuple[File, ...] = ()
    fonts_used: set[File] = field(default_factory=set)
    left_out: dict[str, str] = field(default_factory=dict)
    spent: Counter[limits.Limit] = field(default_factory=Counter)

    def charge(self, limit: limits.Limit, amount: float) -> None:
        self.spent[limit] += round(amount)
        limit.check(self.spent[limit])


class Document:
    """Tags and attributes of other namespaces are spelled "namespace name"."""

    def __init__(self, content: bytes, reading: Reading, depth: int = 0) -> None:
        limits.SVG_NESTING.check(depth)
        self.reading, self.depth = reading, depth
        self.root = parse_xml(content, reading)
        if self.root.tag != "svg":
            raise VivantError(f"It starts with <{self.root.tag.split()[-1]}>, not <svg>.")
        self._ids = {each.get("id"): each for each in reversed(list(self.root.iter()))}
        self.images: dict[Element, Bitmap | Document | None] = {}  # as they are decoded
        self._relative: set[Element] = set()
        self._linking: set[Element] = set()
        self._weights: dict[Element, tuple[float, float, float]] = {}
        self._in_place: dict[Element, Style] = {}
        limits.GROUP_DEPTH.check(_depth(self.root))
        self.declared = dict(self._cascade())
        if "font-size" in self.declared[self.root]:
            for element, style in self.declared.items():
                if any(map(_IN_REMS.search, style.values())):
                    self.note("the root's font size in a length in rem", element)
        reading.charge(limits.SVG_ELEMENTS, self._weigh(self.root, ())[0])
        self._paths = read_paths(each.get("d", "") for each in self.root.iter("path"))

    def note(self, what: str, element: Element) -> None:
        """Record something that is not drawn, with the first place where it is."""
        if what not in self.reading.left_out:
            name = next(iter(names(element)), None)
            self.reading.left_out[what] = f"in {name!r}" if name else f"in a <{element.tag}>"

    def target(self, address: str, element: Element) -> Element | None:
        """The element at "#id". Any other address is noted, and never followed."""
        address = address.strip()
        found = self._local(address)
        if found is None and address:
            kind = "missing element" if address.startswith("#") else "linked file"
            self.note(f"the {kind} {address[:60]!r}", element)
        return found

    def own_style(self, element: Element, parent: Style) -> Style:
        """Its attributes and properties, given its parent's style. Do not change the result."""
        declared = self.declared[element]
        return css.resolved(declared, parent) if element in self._relative else declared

    def style_in_place(self, element: Element | None) -> Style:
        """The style of a definition, which inherits from where it stands and not from its user."""
        if element is None:
            return {}
        if element not in self._in_place:
            parent = self.style_in_place(self.parents.get(element))
            self._in_place[element] = css.inherited(parent) | self.own_style(element, parent)
        return self._in_place[element]

    def outline(self, element: Element, style: Style, view: Box) -> Path:
        if element.tag == "path" and (path := self._paths.get(style.get("d", ""))) is not None:
            return path
        path = values.outline(element.tag, style, view)
        values.in_range(path.bounds)
        return path

    def charge_again(self, element: Element) -> None:
        """Count an element that is about to be read once more."""
        self.reading.charge(limits.SVG_ELEMENTS, self._weigh(element, ())[0])

    def takes_context_paint(self, element: Element) -> bool:
        """Whether anything in it is painted as the element that uses it is."""
        styles = (self.declared[each] for each in element.iter())
        return any(it.get(n, "").startswith("context") for it in styles for n in ("fill", "stroke"))

    @cached_property
    def parents(self) -> dict[Element, Element]:
        return {child: parent for parent in self.root.iter() for child in parent}

    def _local(self, address: str) -> Element | None:
        if not address.startswith("#"):
            return None
        return self._ids.get(address[1:], self._ids.get(unquote(address[1:])))

    def _weigh(self, element: Element, within: tuple[Element, ...]) -> tuple[float, float, float]:
        """The elements that drawing it takes, then its shapes, then their points.

        A reference that leads back to itself is taken out, so nothing else need look for one.
        """
        if known := self._weights.get(element):
            return known
        style = self.declared[element]
        data = len(style.get("d") or style.get("points") or element.text or "")
        weight, shapes = 1 + data / _CHARACTERS_PER_ELEMENT, 1.0
        points = 2 + data / _CHARACTERS_PER_POINT
        if not len(element) and element not in self._linking:
            return weight, shapes, points
        limits.GROUP_DEPTH.check(len(within := (*within, element)))
        links = {name: link[0] for name, value in style.items() if (link := values.link(value))}
        links["href"] = style.get("href", "").strip()
        parts: list[tuple[str, Element | None]] = [("", each) for each in element]
        for name, inner in parts + [(name, self._local(it)) for name, it in links.items()]:
            if inner is None or (name == "href" and element.tag in _LINKS_WITHOUT_WEIGHT):
                continue
            try:
                if inner in within:
                    raise _Cycle
                its_weight, its_shapes, its_points = self._weigh(inner, within)
            except _Cycle:
                if not name:  # The reference that led here is the one to take out.
                    raise
                self.note("a reference that leads back to itself", element)
                style[name] = "" if name == "href" else "none"
                continue
            if name in ("", "href"):
                shapes, points = shapes + its_shapes, points + its_points
            elif inner.tag.endswith("Gradient"):
                its_weight /= _CHARACTERS_PER_ELEMENT
            # A group hands its markers and patterns down to each of its shapes.
            uses = points if name == "marker-mid" else shapes if name in css.INHERITED else 1
            weight += uses * its_weight
        self._weights[element] = weight, shapes, points
        return weight, shapes, points

    def _cascade(self) -> Iterator[tuple[Element, Style]]:
        """Attributes, style sheets, `style=`, whatever is !important, and then animations."""
        # Editors write the same long `style` on element after element.
        inline, matched = cache(css.declarations), self._matched()
        for element in self.root.iter():
            style = dict(element.attrib)
            given = [(n, style.pop(n), False) for n in element.attrib if n in css.PROPERTIES]
            given = [each for each in given if each[0] not in css.CSS_ONLY]
            if matched or "style" in style:
                given += matched.get(element, []) + inline(style.pop("style", ""))
                given.sort(key=lambda each: each[2])
            for name, text in first_values(element) if len(element) else ():
                if name in css.PROPERTIES:
                    given.append((name, text, True))
                elif name != "href":
                    style[name] = text
            for name, text, _ in given:
                value, is_missed = css.checked(name, text)
                if value is not None:
                    style[name] = value
                    if _is_relative(name, value):
                        self._relative.add(element)
                    if value[:4].lower() == "url(":
                        self._linking.add(element)
                if is_missed:
                    self.note(f"{name}: {text[:40]}", element)
            if "href" in style:
                self._linking.add(element)
            if element.tag in ANIMATIONS:
                self.note("animation", element)
            yield element, style

    def _matched(self) -> dict[Element, list[css.Declaration]]:
        matcher, sheets = cssselect2.Matcher(), list(self.root.iter("style"))
        for sheet in sheets:
            if sheet.get("type", "text/css") in ("text/css", ""):
                self._add_rules(matcher, sheet.text or "", sheet)
        wrappers = cssselect2.ElementWrapper.from_xml_root(self.root).iter_subtree()
        return {
            wrapped.etree_element: [each for *_, rule in matcher.match(wrapped) for each in rule]
            for wrapped in (wrappers if sheets else ())
        }

    def _add_rules(self, matcher: cssselect2.Matcher, rules: Any, sheet: Element) -> None:
        for rule in tinycss2.parse_stylesheet(rules, True, True):
            prelude = tinycss2.serialize(getattr(rule, "prelude", [])).strip()
            if rule.type == "at-rule":
                holds = _MEDIA.get(prelude.lower().replace(" ", ""))
                if rule.lower_at_keyword == "media" and holds is not None:
                    self._add_rules(matcher, rule.content if holds and rule.content else "", sheet)
                elif rule.lower_at_keyword not in ("keyframes", "font-face", "charset"):
                    self.note(f"the CSS rule @{rule.at_keyword}", sheet)
            elif rule.type == "qualified-rule":
                try:
                    for selector in cssselect2.compile_selector_list(rule.prelude):
                        if selector.pseudo_element is None:
                            matcher.add_selector(selector, css.declarations(rule.content))
                except cssselect2.SelectorError:
                    self.note(f"the CSS rule {prelude[:40]!r}", sheet)


class _Cycle(Exception):
    pass


_is_relative = lru_cache(maxsize=8192)(css.is_relative)


def names(element: Element) -> list[str]:
    """What users may call an element: its label, then its id."""
    found = [name for key in _LABELS if (name := element.get(key, "").strip())]
    if name := element.get("id", "").strip():
        with suppress(UnicodeError):  # Figma writes each UTF-8 byte of a name as a character.
            name = name.encode("latin-1").decode()
        found.append(name)
    return found


def applies(element: Element) -> bool:
    """Whether its conditions hold for a reader of English."""
    is_english = re.search(r"(^|,)\s*en\b", element.get("systemLanguage", "en"))
    return bool(is_english) and "requiredExtensions" not in element.attrib


def chosen(element: Element) -> Iterator[Element]:
    """The children that apply: of a <switch>, the first."""
    for child in filter(applies, element):
        if element.tag != "switch":
            yield child
        elif child.tag in _GRAPHICS or (child.tag == "foreignObject" and child is element[-1]):
            yield child
            return


def _depth(root: Element) -> int:
    depth, level = 0, [root]
    while level := [child for parent in level for child in parent]:
        depth += 1
    return depth


def parse_xml(content: bytes, reading: Reading) -> Element:
    if content.startswith(GZIP):
        try:
            content = zlib.decompressobj(31).decompress(content, limits.SVG_BYTES.most + 1)
        except zlib.error:
            raise VivantError("Its compressed data is damaged.") from None
    reading.charge(limits.SVG_BYTES, len(content))
    # An editor that saves as UTF-16 leaves the declaration saying UTF-8.
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    parser = expat.ParserCreate("UTF-16" if is_wide else None, " ")
    builder, references, count = TreeBuilder(), content.count(b"&"), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal count
        limits.SVG_ELEMENTS.check(count := count + 1)
        for name, short in _RENAMED.items():
            if name in attributes:
                attributes.setdefault(short, attributes.pop(name))
        builder.start(tag.removeprefix(f"{_SVG} "), attributes)

    def entity(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        # Illustrator names its namespaces and styles with plain entities.
        if value is None or is_parameter or "&" in value:
            raise VivantError(f"Its entity {name!r} refers to other entities or files.")
        limits.SVG_BYTES.check(len(value) * references)

    def instruction(name: str, _: str) -> None:
        if name == "xml-stylesheet":
            reading.left_out["a linked style sheet"] = "at the top"

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, builder.end
    parser.CharacterDataHandler, parser.EntityDeclHandler = builder.data, entity
    parser.ProcessingInstructionHandler = instruction
    try:
        parser.Parse(content if is_wide else content.lstrip(), True)
    except VivantError:
        raise
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise VivantError(f"It is not valid XML: {error}.") from None
    return builder.close()
