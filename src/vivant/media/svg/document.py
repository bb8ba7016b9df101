"""An SVG file's elements, with the style that each declares. Nothing outside it is ever read."""

import codecs
from collections.abc import Iterator
from functools import cache
from typing import Any, TypeAlias
from unicodedata import normalize
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import cssselect2
import tinycss2

from vivant import limits
from vivant.errors import VivantError

# Path data of this many characters takes about as long as an element.
_CHARACTERS_PER_ELEMENT = 200

_SVG = "http://www.w3.org/2000/svg"
_XLINK = "http://www.w3.org/1999/xlink"
XML_SPACE = "http://www.w3.org/XML/1998/namespace space"
# Where Inkscape, Illustrator and Affinity keep the name that the artist typed.
_LABELS = (
    "http://www.inkscape.org/namespaces/inkscape label",
    "data-name",
    "http://www.serif.com/ id",
)

Style: TypeAlias = dict[str, str]


class Document:
    """Tags and attributes of other namespaces are spelled "namespace name"."""

    def __init__(self, content: bytes) -> None:
        self.root = _parse(content)
        if self.root.tag != "svg":
            raise VivantError(f"It starts with <{self.root.tag.split()[-1]}>, not <svg>.")
        self.left_out: dict[str, str] = {}
        self._ids = {each.get("id"): each for each in reversed(list(self.root.iter()))}
        self._weights: dict[Element, float] = {}
        self._spent = 0.0
        self.charge(self.root)
        self.styles = dict(self._cascade())

    def note(self, what: str, element: Element) -> None:
        """Record something that is not drawn, with the first place where it is."""
        name = next(iter(names(element)), None)
        self.left_out.setdefault(what, f"in {name!r}" if name else f"in a <{element.tag}>")

    def target(self, address: str, element: Element) -> Element | None:
        """The element at "#id". Any other address is noted, and never followed."""
        address = address.strip(" '\"")
        found = self._local(address)
        if found is None:
            kind = "missing element" if address.startswith("#") else "linked file"
            self.note(f"the {kind} {address[:60]!r}", element)
        return found

    def charge(self, element: Element) -> None:
        """Count an element that is about to be drawn, before doing the work."""
        self._spent += self._weigh(element, ())
        limits.SVG_ELEMENTS.check(self._spent)

    def _local(self, address: str) -> Element | None:
        return self._ids.get(address[1:]) if address.startswith("#") else None

    def _weigh(self, element: Element, within: tuple[Element, ...]) -> float:
        if element in within:
            raise VivantError(f"The element {element.get('id')!r} is used inside itself.")
        if element not in self._weights:
            limits.GROUP_DEPTH.check(len(within))
            used = self._local(element.get("href", "").strip(" '\""))
            inner = [*element, used] if element.tag == "use" and used is not None else element
            data = len(element.get("d", element.get("points", element.text or "")))
            weights = (self._weigh(each, (*within, element)) for each in inner)
            self._weights[element] = 1 + data / _CHARACTERS_PER_ELEMENT + sum(weights)
        return self._weights[element]

    def _cascade(self) -> Iterator[tuple[Element, Style]]:
        """Attributes, then style sheets, then `style=`, then whatever is !important."""
        # Editors write the same long `style` on element after element.
        matcher, inline = self._style_sheets(), cache(_declarations)
        for wrapped in cssselect2.ElementWrapper.from_xml_root(self.root).iter_subtree():
            element = wrapped.etree_element
            declared = [each for *_, rule in matcher.match(wrapped) for each in rule]
            declared += inline(element.get("style", ""))
            declared.sort(key=lambda each: each[2])
            yield element, {**element.attrib, **{name: value for name, value, _ in declared}}

    def _style_sheets(self) -> cssselect2.Matcher:
        matcher = cssselect2.Matcher()
        for sheet in self.root.iter("style"):
            for rule in tinycss2.parse_stylesheet(sheet.text or "", True, True):
                if rule.type != "qualified-rule":
                    self.note(f"the CSS rule @{getattr(rule, 'at_keyword', '?')}", sheet)
                    continue
                try:
                    for selector in cssselect2.compile_selector_list(rule.prelude):
                        if selector.pseudo_element is None:
                            matcher.add_selector(selector, _declarations(rule.content))
                except cssselect2.SelectorError:
                    self.note(f"the CSS rule {tinycss2.serialize(rule.prelude)[:40]!r}", sheet)
        return matcher


def names(element: Element) -> list[str]:
    """What users may call an element: its label, then its id."""
    found = [element.get(key, "").strip() for key in (*_LABELS, "id")]
    try:  # Figma writes each UTF-8 byte of a layer's name as a character.
        found[-1] = found[-1].encode("latin-1").decode()
    except UnicodeError:
        found[-1] = element.get("id", "").strip()
    return list(dict.fromkeys(normalize("NFC", name) for name in found if name))


def _declarations(css: Any) -> list[tuple[str, str, bool]]:
    return [
        (each.lower_name, tinycss2.serialize(each.value).strip(), each.important)
        for each in tinycss2.parse_blocks_contents(css, True, True)
        if each.type == "declaration"
    ]


def _parse(content: bytes) -> Element:
    # An editor that saves as UTF-16 leaves the declaration saying UTF-8.
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    parser = expat.ParserCreate("UTF-16" if is_wide else None, " ")
    builder, references, count = TreeBuilder(), content.count(b"&"), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal count
        limits.SVG_ELEMENTS.check(count := count + 1)
        if link := attributes.get(f"{_XLINK} href"):
            attributes.setdefault("href", link)
        builder.start(tag.removeprefix(f"{_SVG} "), attributes)

    def entity(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        # Illustrator names its namespaces and styles with plain entities.
        if value is None or is_parameter or "&" in value:
            raise VivantError(f"Its entity {name!r} refers to other entities or files.")
        limits.SVG_BYTES.check(len(value) * references)

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, builder.end
    parser.CharacterDataHandler, parser.EntityDeclHandler = builder.data, entity
    try:
        parser.Parse(content if is_wide else content.lstrip(), True)
    except VivantError:
        raise
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise VivantError(f"It is not valid XML: {error}.") from None
    return builder.close()
