"""From an SVG document's elements to pictures."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple
from xml.etree.ElementTree import Element

from vivant import limits
from vivant.errors import VivantError
from vivant.geometry.box import Box
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.media.svg import content, paints, values
from vivant.media.svg.document import XML_SPACE, Document, Style, names
from vivant.picture.artwork import NOTHING, Part, together
from vivant.picture.assets import Bitmap
from vivant.picture.color import WHITE, Color
from vivant.picture.effects import BLEND_MODES, BlendMode
from vivant.picture.nodes import Group, Picture, Shape

_BLENDS: dict[str, BlendMode] = {mode: mode for mode in BLEND_MODES} | {"plus-lighter": "add"}
_INHERITED = (
    *("fill", "stroke", "font", "marker", "color", "clip-rule", "visibility", "paint-order"),
    *("text-anchor", "letter-spacing", "word-spacing", "writing-mode", "dominant-baseline"),
    *("white-space", XML_SPACE),
)
# Elements that draw nothing where they stand.
_DEFINITIONS = {
    *("title", "desc", "metadata", "style", "view", "marker", "filter", "color-profile"),
    *("linearGradient", "radialGradient", "pattern", "clipPath", "mask"),
}
_UNMET_PROPERTIES = (
    *("marker", "marker-start", "marker-mid", "marker-end"),
    *("vector-effect", "transform-origin", "pathLength", "animation"),
)
# What browsers give a file with no size.
_DEFAULT_PAGE = Box(300.0, 150.0)
# A pattern's tile counts as covering a shape if it falls short by less than this share.
_ROUNDING = 1e-3


class _Context(NamedTuple):
    style: Style  # of the element itself, once `_enter` has made it
    view: Box  # the viewport, for percentages
    to_page: Transform = IDENTITY
    is_copy: bool = False  # reached through a reference, so it is not the one that a name means
    is_in_definition: bool = False  # inside a clip, mask or pattern, where no more of those may be


class Walk:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._found: dict[str, list[Part]] = {}
        self._bitmaps: dict[Element, Bitmap] = {}
        self._pixels = 0.0
        self.size = _page_size(document.root.attrib)

    def page(self) -> Part:
        """Everything visible. What lies off the page is clipped away."""
        part = self._draw(self._document.root, _Context({}, self.size))
        return _within(part, self.size)

    def named(self) -> dict[str, Part]:
        return {name: together(found) for name, found in self._found.items() if found}

    def _draw(self, element: Element, outer: _Context) -> Part:
        """The element in its parent's units."""
        if element.tag in _DEFINITIONS or " " in element.tag:
            return Part()
        earlier = {
            name: len(self._found.setdefault(name, []))
            for name in ([] if outer.is_copy else names(element))
        }
        try:
            style = self._cascade(element, outer.style)
            own = values.transform(style.get("transform", ""))
            context = outer._replace(style=style, to_page=outer.to_page @ own)
            values.in_range(context.to_page)
            part = self._effects(element, self._inside(element, context), context).placed(own)
        except VivantError as error:
            if "Too many" in str(error):  # A limit refuses the whole file.
                raise
            self._document.note(f"a <{element.tag}>, as {str(error).rstrip('.')}", element)
            return Part()
        for name, count in earlier.items():  # It takes the place of any namesake within it.
            self._found[name][count:] = [part.placed(outer.to_page)]
        is_hidden = style.get("display") == "none" or element.tag in ("defs", "symbol")
        return Part() if is_hidden else part

    def _cascade(self, element: Element, outer: Style) -> Style:
        style = {name: value for name, value in outer.items() if name.startswith(_INHERITED)}
        for name, value in self._document.styles[element].items():
            word = value.strip().lower() if len(value) < 16 else value
            if word == "inherit":
                style |= {name: outer[name]} if name in outer else {}
            else:
                style[name] = word if word in ("none", "evenodd", "hidden") else value.strip()
        if "font-size" in style and style["font-size"] != outer.get("font-size"):
            em = values.number(outer.get("font-size", "1em"))
            is_keyword = style["font-size"].replace("-", "").isalpha()
            style["font-size"] = repr(
                em if is_keyword else values.number(style["font-size"], em, em)
            )
        return style

    def _inside(self, element: Element, context: _Context) -> Part:
        tag, style = element.tag, context.style
        if tag in ("g", "a", "defs"):
            return self._children(element, context)
        if tag in ("svg", "symbol"):
            return self._viewport(element, context)
        if tag == "use":
            return self._use(element, context)
        if tag == "switch":
            plain = (each for each in element if not each.get("requiredExtensions"))
            return next((self._draw(each, context) for each in plain), Part())
        if tag not in (*values.SHAPES, "image", "text"):
            self._document.note(f"<{tag}>", element)
            return Part()
        if style.get("visibility") in ("hidden", "collapse"):
            return Part()
        if tag == "text":
            lines = content.text_lines(self._document, element, style, context.view, self._cascade)
            return Part(Group(tuple(lines)))
        self._children(element, context)  # They can only be animations, which this names.
        if tag != "image":
            return self._shape(element, context)
        if element not in self._bitmaps:
            bitmap = self._bitmaps[element] = content.embedded(style.get("href", ""))
            self._pixels += math.prod(bitmap.size)
            limits.IMAGE_PIXELS.check(self._pixels)
        return Part(content.image(self._bitmaps[element], style, context.view))

    def _children(self, element: Element, context: _Context) -> Part:
        return together([self._draw(child, context) for child in element])

    def _viewport(self, element: Element, context: _Context) -> Part:
        style, view, is_root = context.style, context.view, element is self._document.root
        sides = (values.length(style, side, view, "100%") for side in ("width", "height"))
        box = self.size if is_root else Box(*sides)
        inner = values.view_box(style)
        fit = values.fit(inner, box, style.get("preserveAspectRatio", "")) if inner else IDENTITY
        corner = IDENTITY if is_root else _offset(context)
        within = context._replace(
            view=Box(*inner[2:]) if inner else box, to_page=context.to_page @ corner @ fit
        )
        part = self._children(element, within).placed(fit)
        is_open = is_root or style.get("overflow") in ("visible", "auto")
        return (part if is_open else _within(part, box)).placed(corner)

    def _use(self, element: Element, context: _Context) -> Part:
        target = self._document.target(context.style.get("href", "#"), element)
        if target is None:
            return Part()
        copy = context._replace(is_copy=True)
        if target.tag not in ("svg", "symbol"):
            return self._draw(target, copy).placed(_offset(context))
        sides = {side: context.style[side] for side in ("width", "height") if side in context.style}
        copy = copy._replace(style=self._cascade(target, context.style) | sides)
        return self._effects(target, self._viewport(target, copy), copy).placed(_offset(context))

    def _shape(self, element: Element, context: _Context) -> Part:
        style = context.style
        path = values.outline(element.tag, style, context.view)
        if not len(path.verbs):
            return Part()
        values.in_range(path.bounds)
        if style.get("fill-rule") == "evenodd":
            path = Path(path.verbs, path.points, even_odd=True)
        fill, stroke = (self._paint(which, element, path, context) for which in ("fill", "stroke"))
        order = [*style.get("paint-order", "").split(), "fill", "stroke"]
        is_usual = order.index("fill") < order.index("stroke")
        layers = [each for each in ((fill, stroke) if is_usual else (stroke, fill)) if each]
        if is_usual and isinstance(fill, Shape) and isinstance(stroke, Shape):
            layers = [Shape(path, fill.fill, stroke.stroke)]
        return Part(layers[0] if len(layers) == 1 else Group(tuple(layers)), ((path, IDENTITY),))

    def _paint(self, which: str, element: Element, path: Path, context: _Context) -> Picture | None:
        """The shape's fill alone, or its stroke alone."""
        style, document = context.style, self._document
        text = style.get(which, "black" if which == "fill" else "none")
        opacity = values.share(style.get(f"{which}-opacity", "1"))
        address, fallback = values.link(text) or ("", text)
        server = document.target(address, element) if address else None
        if server is None:
            is_bare = fallback in ("none", "")
            ink = None if is_bare else paints.Ink(paints.color(fallback, style, opacity))
        elif server.tag in ("linearGradient", "radialGradient"):
            ink = paints.gradient(document, server, path, context.view, opacity)
        elif which == "fill" and (tile := self._pattern(server, path, context)):
            return tile.clip(path).fade(opacity)
        else:
            document.note(f"a <{server.tag}> as {which}", element)
            return None
        if ink is None:
            return None
        if which == "stroke":
            if ink.space != IDENTITY:
                document.note("the stretch of a radial gradient on a stroke", element)
            pen = paints.pen(paints.rounded(ink), style, context.view)
            return Shape(path, None, pen) if pen else None
        if ink.space == IDENTITY:
            return Shape(path, ink.fill, None)
        return Shape(path.transformed(ink.space.inverse()), ink.fill, None).transformed(ink.space)

    def _pattern(self, server: Element, path: Path, context: _Context) -> Picture | None:
        """A pattern of which one tile covers the shape. That is how Figma saves an image."""
        attributes, holder = paints.inherited(self._document, server)
        box = paints.unit_square_to(path)
        space = values.transform(attributes.get("patternTransform", ""))
        is_relative = attributes.get("patternUnits") != "userSpaceOnUse"
        view = Box(1, 1) if is_relative else context.view
        x, y, w, h = (values.length(attributes, n, view) for n in ("x", "y", "width", "height"))
        tile = (box if is_relative else IDENTITY) @ Transform(w, 0, 0, h, x, y)
        if server.tag != "pattern" or context.is_in_definition or not (space @ tile).determinant:
            return None
        covered = paints.unit_square_to(path.transformed((space @ tile).inverse()))
        if (
            max(-covered.e, -covered.f, covered.e + covered.a - 1, covered.f + covered.d - 1)
            > _ROUNDING
        ):
            return None
        units = IDENTITY
        if inner := values.view_box(attributes):
            units = values.fit(
                inner, Box(tile.a, tile.d), attributes.get("preserveAspectRatio", "")
            )
        elif attributes.get("patternContentUnits") == "objectBoundingBox":
            units = Transform.scale(box.a, box.d)
        placing = space @ Transform.move(tile.e, tile.f) @ units
        return self._definition(holder, context).placed(placing).picture

    def _definition(self, holder: Element, context: _Context) -> Part:
        self._document.charge(holder)
        style = self._cascade(holder, {})
        return self._children(
            holder, _Context(style, context.view, is_copy=True, is_in_definition=True)
        )

    def _effects(self, element: Element, part: Part, context: _Context) -> Part:
        picture, style, note = part.picture, context.style, self._document.note
        if picture is NOTHING:
            return part
        for name in _UNMET_PROPERTIES:
            if style.get(name, "none") != "none":
                note(name, element)
        for name in ("filter", "clip-path", "mask"):
            if style.get(name, "none") == "none":
                continue
            link = values.link(style[name])
            server = self._document.target(link[0], element) if link else None
            if server is None or context.is_in_definition:
                note(f"{name}: {style[name][:40]}", element)
            elif name == "filter" and (sigma := _blur(server)) is not None:
                picture = picture.blur(sigma)
            elif name != "filter" and (window := self._window(server, part, context)) is not None:
                # The x and y of a <use> move its clip too.
                moved = window.transformed(_offset(context)) if element.tag == "use" else window
                picture = _isolated(picture).clip(moved)
            else:
                note("a filter other than blur" if name == "filter" else f"a soft {name}", element)
        if (opacity := values.share(style.get("opacity", "1"))) < 1:
            picture = _isolated(picture).fade(opacity)
        if (mode := style.get("mix-blend-mode", "normal")) not in _BLENDS:
            note(f"the blend mode {mode!r}", element)
        elif mode != "normal":
            picture = picture.blend(_BLENDS[mode])
        elif style.get("isolation", "").lower() == "isolate":
            picture = _isolated(picture)
        return replace(part, picture=picture)

    def _window(self, server: Element, part: Part, context: _Context) -> Path | None:
        """What a clip path, or a mask of solid shapes, lets through."""
        contents, style = self._definition(server, context), self._document.styles[server]
        if server.tag == "mask" and not _is_solid(
            contents.picture, style.get("mask-type") == "alpha"
        ):
            return None
        if server.tag == "clipPath":
            if style.get("clip-path", "none") != "none" or server.find("text") is not None:
                self._document.note("text or a clip within a clip", server)
            rules = {self._document.styles[each].get("clip-rule") for each in server.iter()}
            outlines = (
                (Path(p.verbs, p.points, "evenodd" in rules), t) for p, t in contents.outlines
            )
            contents = Part(outlines=tuple(outlines))
        space = values.transform(style.get("transform", ""))
        if "objectBoundingBox" in (style.get("clipPathUnits"), style.get("maskContentUnits")):
            space @= paints.unit_square_to(part.path)
        return contents.path.transformed(space)


def _page_size(root: Style) -> Box:
    """From `width` and `height`. The view box's shape gives any that is missing."""
    inner = values.view_box(root)
    natural = Box(*inner[2:]) if inner else _DEFAULT_PAGE
    width, height = (
        0.0 if "%" in root.get(side, "") else values.length(root, side, natural)
        for side in ("width", "height")
    )
    k = width / natural.width or height / natural.height or 1.0 if inner else 1.0
    size = Box(width or k * natural.width, height or k * natural.height)
    if not 0 < min(size) <= max(size) < math.inf:
        raise VivantError(f"Its size is {size.width:g} x {size.height:g}.")
    return size


def _offset(context: _Context) -> Transform:
    return Transform.move(*(values.length(context.style, name, context.view) for name in "xy"))


def _within(part: Part, box: Box) -> Part:
    if part.picture is NOTHING:
        return part
    return replace(part, picture=Group((_isolated(part.picture),)).clip(Path.rect(0, 0, *box)))


def _blur(server: Element) -> float | None:
    """The deviation of a filter that only blurs. Figma first blends over a clear flood."""
    steps = [each for each in server if each.get("flood-opacity") != "0"]
    match [each.tag for each in steps]:
        case ["feGaussianBlur"] | ["feBlend", "feGaussianBlur"]:
            sigmas = set(values.numbers(steps[-1].get("stdDeviation", "0")))
            if len(sigmas) == 1 and steps[-1].get("in") != "SourceAlpha":
                return sigmas.pop()
    return None


def _is_solid(picture: Picture, by_alpha: bool) -> bool:
    """Whether a mask lets all or nothing through, wherever its shapes are."""
    return all(
        isinstance(leaf, Shape)
        and leaf.stroke is None
        and isinstance(leaf.fill, Color)
        and (leaf.fill.a == 1 if by_alpha else leaf.fill == WHITE)
        for leaf in _leaves(picture)
    )


def _isolated(picture: Picture) -> Picture:
    """In SVG an opacity, a clip or a mask isolates, which ours do not."""
    if isinstance(picture, Group) and picture.blends:
        return Group((picture,)).isolate()
    return picture


def _leaves(picture: Picture) -> Iterator[Picture]:
    if isinstance(picture, Group) and not picture.effects:
        for child in picture.children:
            yield from _leaves(child)
    else:
        yield picture
