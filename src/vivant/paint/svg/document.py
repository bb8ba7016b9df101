"""Writes pictures as SVG markup, and collects what they refer to."""

import base64
import hashlib
import math
import re
import string
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import count, product

from vivant.geometry.box import Bounds
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.paint.svg.crowds import crowd_markup
from vivant.paint.svg.elements import (
    DEFAULTS,
    IN_SRGB,
    SHARES,
    Element,
    Figure,
    Outlines,
    Part,
    Value,
    as_one_layer,
    describe,
    unpainted,
)
from vivant.paint.svg.notation import (
    EXACT,
    SHARE_STEP,
    characters,
    hex_color,
    number,
    path_data,
    spell,
    tagged,
    transform_text,
)
from vivant.paint.vector.images import MOVING_BLEED, STILL_BLEED, encode, in_its_box
from vivant.paint.vector.lowering import Features, is_symbol
from vivant.paint.vector.rounding import ROUND_STEPS, rounded, step_within
from vivant.paint.vector.text import (
    EM,
    has_colors,
    inked_glyphs,
    shown_glyphs,
    spans_of,
    standard_text,
)
from vivant.paint.vector.visibility import HIDDEN, Visibility
from vivant.picture.color import Color
from vivant.picture.nodes import Crowd, Drawing, Echo, Field, Group, Mesh, Shape, Source
from vivant.picture.text.glyphs import Lettering
from vivant.picture.text.typesetter import drawn
from vivant.scene.sizes import Paper
from vivant.scene.stage import Size

# Until the document is finished, each id is a number between two of these. No user's text has any.
_MARK = "\0"
_DIGITS = string.ascii_letters + string.digits
# Ids start with a digest of the document, so that documents in one page keep their own. Where
# they are much of the file it is short: two such files clash once in 200,000 times.
_PREFIX_LENGTH, _SHORT_PREFIX_LENGTH, _MANY_MENTIONS = 6, 3, 5000
# Markup shorter than this costs less to repeat than to refer to.
_WORTH_SHARING = 160
_SMALLEST_SCALE = 1e-12
_GLYPHS_KEPT = 512
_INKSCAPE = "http://www.inkscape.org/namespaces/inkscape"


class Document:
    """One document. Outlines are rounded to `precision` pixels.

    Each `scale` is the most pixels that one of the part's own units ever covers. `simplify`
    takes a crowd's pose that is only filled, and the precision in its units, and may shorten it.
    """

    def __init__(
        self,
        size: Size,
        features: Features,
        visibility: Visibility,
        precision: float = EXACT,
        simplify: Callable[[Path, float], Path] | None = None,
    ) -> None:
        self.size = size
        # Editors know the older spelling best, and browsers animate the newer.
        self.href = "href" if features.motion else "xlink:href"
        self._features, self._visibility = features, visibility
        self.precision, self._simplify = precision, simplify
        # For a crowd that is written whole: poses to show in place of others.
        self.stand_ins: dict[Path | Source, Path | Source] = {}
        self._count = 0
        self._layers = Counter[str]()
        self._defined: dict[str, str] = {}
        self._figures: dict[Figure, tuple[str, float]] = {}
        self._exact: set[Figure] = set()  # those that are not just filled poses
        self._written_figures: dict[Figure, str] = {}
        self._shared: dict[Part, list[tuple[Sequence[Part], str, float]]] = {}

    def write(self, part: Part, scale: float) -> str:
        assert not isinstance(part, Mesh | Field | Echo), "These have been lowered."
        element = describe(part)
        tag, values, inside = element.tag, element.values, scale
        label = self.label(element.label) if element.label else ""
        if self._is_hidden(values.get("href")) or (element.label and not label):
            return ""
        if isinstance(transform := values.get("transform"), Transform):
            inside *= transform.stretch
        if isinstance(outline := values.get("d"), Path) and outline in self._figures:
            tag, values = "use", {"href" if name == "d" else name: values[name] for name in values}
        attributes = "".join(
            self.attribute(name, value, scale if name == "transform" else inside, tag)
            for name, value in values.items()
        )
        if isinstance(part, Crowd):
            return crowd_markup(self, part, attributes, scale)
        content = self._children(element.children, inside) + element.markup + label
        if "mask" in values:
            content = as_one_layer(content)
        return (
            content
            if tag == "g" and not (attributes and content)
            else tagged(tag, attributes, content)
        )

    def attribute(self, name: str, value: Value, scale: float, tag: str = "") -> str:
        """` name="value"`, or nothing where that is the default."""
        scale = max(scale, _SMALLEST_SCALE)
        match value:
            case str():
                text = value
            case float() | int():
                text = number(value, SHARE_STEP if name in SHARES else step_within(EXACT / scale))
            case Color():
                text = hex_color(*(round(255 * channel) for channel in value[:3]))
            case Transform():
                text = transform_text(value, step_within(EXACT / scale))
            case Bounds():
                sides = value.left, value.top, value.width, value.height
                step = step_within(EXACT / scale)
                return spell(' x="%" y="%" width="%" height="%"', rounded(sides, step))
            case tuple():
                text = " ".join(number(each, step_within(EXACT**2 / scale)) for each in value)
            case Element():
                text = self.define(self.write(value, scale))
            case Path() if name == "d":
                text = path_data(value, step_within(self.precision / scale, ROUND_STEPS))
            case _:
                name, text = self.href, self.figure(value, scale)
        is_default = DEFAULTS.get(name) == text and tag != "radialGradient"
        return "" if is_default else f' {name}="{text}"'

    def address(self, markup: str) -> str:
        """The address of an element, which is written once however often it is asked for."""
        if markup not in self._defined:
            self._defined[markup] = self.new_id()
        return f"#{self._defined[markup]}"

    def define(self, markup: str) -> str:
        """The same as a url()."""
        return f"url({self.address(markup)})"

    def mentions(self, name: str) -> bool:
        """Whether any definition, such as a mask, refers to this id."""
        return any(name in markup for markup in self._defined)

    def figure(self, figure: Figure, scale: float, is_exact: bool = True) -> str:
        """The address of a figure, which is written once, for its largest showing."""
        if is_exact:
            self._exact.add(figure)
        name, largest = self._figures.get(figure) or (self.new_id(), 0.0)
        self._figures[figure] = name, max(largest, scale, _SMALLEST_SCALE)
        if scale > largest or not largest:
            # These refer to other figures, so they cannot wait. The room saves writing them again.
            roomy = 2.0 ** math.ceil(math.log2(max(scale, _SMALLEST_SCALE)))
            if isinstance(figure, Outlines):
                self._written_figures[figure] = self._outlines(figure, roomy)
            elif isinstance(figure, Drawing) and is_symbol(figure, self._features):
                # A tint's filter acts only near the box of what it tints.
                parts = unpainted(Bounds(0, 0, *figure.size)), in_its_box(figure)
                self._written_figures[figure] = "".join(self.write(it, roomy) for it in parts)
            if figure in self._written_figures:
                self._figures[figure] = name, roomy
        return f"#{name}"

    def label(self, lettering: Lettering) -> str:
        """The content of a `<text>`."""
        return "".join(
            f'{characters(span.before)}<tspan x="{span.left:.5g}" y="{span.baseline:g}"'
            f' textLength="{span.width:.5g}" lengthAdjust="spacingAndGlyphs">'
            f"{characters(span.text)}</tspan>{characters(span.after)}"
            for span in spans_of(lettering, self._visibility.of_glyphs(lettering) == 0)
        )

    def pose(self, pose: Path | Source, scale: float, is_filled: bool) -> str:
        """The same for a crowd's pose: an image is centred on the origin."""
        address = self.figure(pose, scale, not is_filled)
        if isinstance(pose, Path):
            return address
        corner = spell('transform="translate(% %)"', [-side / 2 for side in pose.size])
        return self.address(f'<use {self.href}="{address}" {corner}/>')

    def outline(self, path: Path, scale: float, is_filled_pose: bool, down: float = 0.0) -> str:
        """A `<path>` with no paint of its own, whose points are moved `down`."""
        if self._simplify and is_filled_pose:
            path = self._simplify(path, self.precision / scale)
        if down:
            path = path.transformed(Transform.move(0, down))
        rule = ' fill-rule="evenodd" clip-rule="evenodd"' * path.even_odd
        return f"<path{self.attribute('d', path, scale)}{rule}/>"

    def tint(self, attributes: str, content: str = "") -> str:
        """The `filter` attribute for a colour matrix with these attributes and content."""
        matrix = tagged("feColorMatrix", attributes, content)
        return f' filter="{self.define(self.write(Element("filter", {**IN_SRGB}, (), matrix), 1))}"'

    def share(self, parts: Sequence[Part], scale: float) -> str:
        """Write these siblings, so that the same ones later on can refer to them."""
        if isinstance(parts[0], Element):
            return self._children(parts, scale)
        if found := self._written(parts, 0, scale):
            return self._children(parts, scale) if found[0] < len(parts) else found[1]
        markup = self._children(parts, scale)
        if len(markup) < _WORTH_SHARING:
            return markup
        name = self.new_id()
        self._shared.setdefault(parts[0], []).append((parts, name, scale))
        return f'<g id="{name}">{markup}</g>'

    def layer(self, name: str, markup: str) -> str:
        """Inkscape and plotters' tools read its label, Illustrator its data, and others its id."""
        stem = re.sub(r"^(?![A-Za-z])|[^A-Za-z0-9-]", "_", name)
        self._layers[stem] += 1
        number = self._layers[stem]
        label = characters(name).replace('"', "&quot;")
        return (
            f'<g id="{stem}{f".{number}" * (number > 1)}" data-name="{label}"'
            f' inkscape:groupmode="layer" inkscape:label="{label}">{markup}</g>'
        )

    def finish(self, body: str, metadata: str | None, paper: Paper | None = None) -> str:
        defined = [_with_id(markup, name) for markup, name in self._defined.items()]
        figures = [_with_id(self._figure(it, k), name) for it, (name, k) in self._figures.items()]
        shown = paper.within(self.size) if paper else Bounds(0, 0, *self.size)
        view = " ".join(
            f"{it:.9g}" for it in rounded((*shown[:2], shown.width, shown.height), 1e-4)
        )
        width, height = (f"{paper.width:g}mm", f"{paper.height:g}mm") if paper else self.size
        content = tagged("defs", "", "".join(defined + figures)) * bool(defined or figures) + body
        links = ' xmlns:xlink="http://www.w3.org/1999/xlink"' * self.href.startswith("xlink")
        links += f' xmlns:inkscape="{_INKSCAPE}"' * bool(self._layers)
        recipe = (
            f'<metadata id="vivant-recipe">{characters(metadata)}</metadata>' if metadata else ""
        )
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg"{links} width="{width}" height="{height}"'
            f' viewBox="{view}" style="isolation:isolate">'
            f"{recipe}{_with_final_ids(content)}</svg>\n"
        )

    def new_id(self) -> str:
        self._count += 1
        return f"{_MARK}{self._count}{_MARK}"

    def _children(self, parts: Sequence[Part], scale: float) -> str:
        markup, index = [], 0
        while index < len(parts):
            found = self._written(parts, index, scale) if self._shared else None
            taken, text = found or (1, self.write(parts[index], scale))
            markup.append(text)
            index += taken
        return "".join(markup)

    def _written(self, parts: Sequence[Part], start: int, scale: float) -> tuple[int, str] | None:
        """How many parts from `start` on are already in the document, and how to refer to them."""
        if isinstance(parts[start], Element):
            return None
        for run, name, finest in self._shared.get(parts[start], ()):
            if scale <= 2 * finest and list(run) == list(parts[start : start + len(run)]):
                return len(run), f'<use {self.href}="#{name}"/>'
        return None

    def _is_hidden(self, value: object) -> bool:
        if isinstance(value, Outlines):
            levels = self._visibility.of_glyphs(value.lettering)
            return bool((levels[inked_glyphs(value.lettering)] == HIDDEN).all())
        return isinstance(value, Source) and self._visibility.of_source(value) is None

    def _figure(self, figure: Figure, scale: float) -> str:
        if isinstance(figure, Path):
            return self.outline(figure, scale, figure not in self._exact)
        if isinstance(figure, Outlines) or figure in self._written_figures:
            return tagged("g", "", self._written_figures[figure] * (not self._is_hidden(figure)))
        if (levels := self._visibility.of_source(figure)) is None:
            return "<g/>"
        bleed = MOVING_BLEED if self._features.motion else STILL_BLEED
        data, kind, area = encode(figure, scale, levels, bleed=bleed)
        return (
            f'<image{self.attribute("region", area, 100 * scale)} preserveAspectRatio="none"'
            f' {self.href}="data:{kind};base64,{base64.b64encode(data).decode()}"/>'
        )

    def _outlines(self, outlines: Outlines, scale: float) -> str:
        lettering, text = outlines.lettering, standard_text(outlines.lettering)
        lines = shown_glyphs(lettering, self._visibility.of_glyphs(lettering) < HIDDEN)
        if outlines.is_one_path or has_colors(text):
            shapes = drawn(lines, text)
            return "".join(
                f"<path{self.attribute('d', part.path, scale)}/>"
                if isinstance(part, Shape) and part.fill is text.fill
                else tagged("g", ' fill-opacity="1" stroke="none"', self.write(part, scale))
                for part in (
                    shapes.children
                    if isinstance(shapes, Group) and shapes.transform is IDENTITY
                    else [shapes]
                )
            )
        # Not in ems, since Firefox rounds the `x` and `y` of a `<use>` to sixtieths.
        step = step_within(self.precision / scale)
        letters = (
            f'<use {self.href}="{self.figure(_in_standard_units(glyph.outline), scale)}"'
            f' x="{number(x, step)}"' + f' y="{number(y, step)}"' * bool(y) + "/>"
            for line in lines
            for glyph in line.glyphs
            for x, y in [(EM * (line.left + glyph.x), EM * (line.baseline + glyph.y))]
        )
        return "".join(letters)


@lru_cache(maxsize=_GLYPHS_KEPT)
def _in_standard_units(glyph: Path) -> Path:
    return glyph.transformed(Transform.scale(EM))


def _with_final_ids(content: str) -> str:
    """The most mentioned get the shortest names."""
    pieces = content.split(_MARK)
    mentions = Counter(pieces[1::2])
    digest = hashlib.sha256(content.encode()).digest()
    length = _SHORT_PREFIX_LENGTH if mentions.total() > _MANY_MENTIONS else _PREFIX_LENGTH
    prefix = string.ascii_letters[digest[0] % len(string.ascii_letters)]
    prefix += "".join(_DIGITS[byte % len(_DIGITS)] for byte in digest[1:length])
    endings = (each for size in count(1) for each in product(_DIGITS, repeat=size))
    names = {number: prefix + "".join(next(endings)) for number, _ in mentions.most_common()}
    pieces[1::2] = [names[number] for number in pieces[1::2]]
    return "".join(pieces)


def _with_id(markup: str, name: str) -> str:
    end = len(markup) - len(markup[1:].lstrip(string.ascii_letters))
    return f'{markup[:end]} id="{name}"{markup[end:]}'
