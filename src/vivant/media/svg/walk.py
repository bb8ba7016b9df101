"""From an SVG document's elements to pictures.

Whatever is not understood raises `Unsupported`, and resvg then draws the element that uses it.
"""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple
from xml.etree.ElementTree import Element

from vivant import limits
from vivant.errors import VivantError
from vivant.geometry.box import Bounds, Box
from vivant.geometry.extent import NOWHERE, Extent, mapped
from vivant.geometry.path import Path, unchecked_path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.media.parts import NamedParts
from vivant.media.svg import content, css, filters, paints, pictures, regions, values
from vivant.media.svg.css import Style
from vivant.media.svg.document import Document, Unsupported, chosen, names
from vivant.media.svg.resvg.drawing import placed_image
from vivant.media.svg.resvg.markup import Writer, sides
from vivant.picture.artwork import NOTHING, Part, together
from vivant.picture.assets import Bitmap
from vivant.picture.nodes import Group, Picture, Shape

_DRAWN = {"g", "a", "defs", "switch", "svg", "symbol", "use", "image", "text", *values.SHAPES}
# Browsers or editors draw these, and resvg does not.
_NEVER_DRAWN = {"foreignObject", "script", "flowRoot", "mesh", "meshgradient", "hatch"}
_MARKERS = ("marker-start", "marker-mid", "marker-end")
_EFFECTS = frozenset(["filter", "clip-path", "mask"])
_COMPOSITING = frozenset(["opacity", "mix-blend-mode", "isolation"])
# What an element is given by the reader, also where resvg draws it.
_OUTSIDE_RESVG = {*_COMPOSITING, "display", "transform-origin", "transform-box"}
_AS_CLIP = {"fill": "white", "fill-opacity": "1", "stroke": "none", "opacity": "1"}
_AS_CLIP |= dict.fromkeys((*_MARKERS, "mask", "filter"), "none") | {"mix-blend-mode": "normal"}
_INVISIBLE = Part(Group((NOTHING,)))
# Rounding leaves a uniform scale a little uneven.
_ROUNDING = 1e-2


class _Context(NamedTuple):
    style: Style  # of the element itself, once `_draw` has made it
    view: Box  # the viewport, for percentages
    to_page: Transform = IDENTITY
    is_copy: bool = False  # reached through a reference, so it is not the one that a name means
    within: tuple[Element, ...] = ()  # the clips, masks and patterns that it is a part of


class Walk:
    def __init__(self, document: Document) -> None:
        self._document, self._writer = document, Writer(document)
        self.parts = NamedParts()
        self.size = values.page_size(document.own_style(document.root, {}))

    def page(self) -> Part:
        """Everything visible. What lies off the page is clipped away."""
        root = self._document.root
        part, style = (
            self._draw(root, _Context({}, self.size), {}),
            self._document.style_in_place(root),
        )
        if color := style.get("background-color", style.get("background")):
            paper = Shape(Path.rect(0, 0, *self.size), paints.color(color, style, 1.0), None)
            part = together([Part(paper), part])
        has_no_area = any(style.get(side) in ("0", "0px") for side in ("width", "height"))
        return Part() if has_no_area else _within(part, self.size)

    def _draw(self, element: Element, outer: _Context, inherited: Style) -> Part:
        """The element in its parent's units."""
        tag = element.tag
        if tag not in _DRAWN:
            if tag in _NEVER_DRAWN:
                self._document.note(f"<{tag}>", element)
            return Part()
        named = None if outer.is_copy else names(element)
        begun = named and self.parts.begin(named)
        style = inherited | self._document.own_style(element, outer.style)
        if outer.within and outer.within[-1].tag == "clipPath":
            if tag not in (*values.SHAPES, "text", "use"):
                return Part()
            style |= _AS_CLIP | {"fill-rule": style.get("clip-rule", "nonzero")}
        try:
            part = self._styled(element, style, outer)
        except VivantError as error:
            if "Too many" in str(error):  # A limit refuses the whole file.
                raise
            self._document.note(f"a <{tag}>, as {str(error).rstrip('.')}", element)
            return Part()
        if begun:
            self.parts.end(begun, part.placed(outer.to_page))
        return Part() if style.get("display") == "none" or tag in ("defs", "symbol") else part

    def _styled(self, element: Element, style: Style, outer: _Context) -> Part:
        own = self._transform(element, style, outer) if "transform" in style else IDENTITY
        to_page = outer.to_page
        if own is not IDENTITY:
            values.in_range(to_page := to_page @ own)
            if not to_page.determinant:
                return Part()
        context, part = _Context(style, outer.view, to_page, outer.is_copy, outer.within), None
        try:
            part = self._inside(element, context)
            if not _EFFECTS.isdisjoint(style):
                part = replace(part, picture=self._effects(element, part, context))
        except (Unsupported, VivantError) as error:
            if outer.within or "Too many" in str(error):
                raise
            part = self._by_resvg(element, part, context, outer.style)
        if not _COMPOSITING.isdisjoint(style) and part.picture is not NOTHING:
            part = Part(_composited(part.picture, style), part.outlines)
        return part if own is IDENTITY else part.placed(own)

    def _transform(self, element: Element, style: Style, outer: _Context) -> Transform:
        own, box = values.transform(style["transform"]), Bounds(0, 0, *outer.view)
        if style.get("transform-box") == "fill-box":
            self._document.charge_again(element)
            plain = {name: value for name, value in style.items() if name != "transform"}
            box = regions.box_of(self._styled(element, plain, outer._replace(is_copy=True)))
        elif "transform-origin" not in style and element is not self._document.root:
            return own
        default = "center" if element is self._document.root else "0 0"
        x, y = values.origin(style.get("transform-origin", default), box)
        return Transform.move(x, y) @ own @ Transform.move(-x, -y)

    def _inside(self, element: Element, context: _Context) -> Part:
        tag, style = element.tag, context.style
        if tag in ("g", "a", "defs", "switch"):
            return self._children(element, context)
        if tag in ("svg", "symbol"):
            return self._viewport(element, context)
        if tag == "use":
            return self._use(element, context)
        if style.get("visibility", "visible") != "visible" and not (tag == "text" and len(element)):
            return _INVISIBLE
        if tag == "text":
            lines = content.text_lines(self._document, element, style, context.view)
            return Part(Group(tuple(lines))) if lines else Part()
        if tag != "image":
            return self._shape(element, context)
        if isinstance(found := content.embedded(self._document, element), Document):
            raise Unsupported
        return (
            Part(content.image(found, style, context.view)) if isinstance(found, Bitmap) else Part()
        )

    def _children(self, element: Element, context: _Context) -> Part:
        inherited = css.inherited(context.style)
        return together([self._draw(child, context, inherited) for child in chosen(element)])

    def _viewport(self, element: Element, context: _Context) -> Part:
        style, view, is_root = context.style, context.view, element is self._document.root
        box = Box(*(values.length(style, side, view, "100%") for side in ("width", "height")))
        if min(box := self.size if is_root else box) <= 0:
            return Part()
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
        document, style, offset = self._document, context.style, _offset(context)
        target = document.target(style.get("href", ""), element)
        if target is None:
            return Part()
        if document.takes_context_paint(target):
            raise Unsupported
        copy = context._replace(is_copy=True, to_page=context.to_page @ offset)
        inherited = css.inherited(style)
        if target.tag not in ("svg", "symbol") or (
            copy.within and copy.within[-1].tag == "clipPath"
        ):
            return self._draw(target, copy, inherited).placed(offset)
        size = {side: style[side] for side in ("width", "height") if side in style}
        own = inherited | document.own_style(target, style) | size
        if not _EFFECTS.isdisjoint(own):
            raise Unsupported
        return self._styled(target, own, copy).placed(offset)

    def _shape(self, element: Element, context: _Context) -> Part:
        style = context.style
        path = self._document.outline(element, style, context.view)
        if not len(path.verbs):
            return Part()
        if element.tag not in ("rect", "circle", "ellipse") and _has_markers(style):
            raise Unsupported
        if style.get("fill-rule") == "evenodd":
            path = unchecked_path(path.verbs, path.points, True)
        fill = self._paint("fill", element, path, context)
        stroke = self._paint("stroke", element, path, context) if "stroke" in style else None
        picture = fill or stroke or Group(())
        if fill and stroke:
            order = [*style.get("paint-order", "").split(), "fill", "stroke"]
            if order.index("stroke") < order.index("fill"):
                picture = Group((stroke, fill))
            elif isinstance(fill, Shape) and isinstance(stroke, Shape):
                picture = Shape(path, fill.fill, stroke.stroke)
            else:
                picture = Group((fill, stroke))
        return Part(picture, ((path, IDENTITY),))

    def _paint(self, which: str, element: Element, path: Path, context: _Context) -> Picture | None:
        """The shape's fill alone, or its stroke alone."""
        style, document = context.style, self._document
        text, server = style.get(which, "black"), None
        if text.startswith("url") and (link := values.link(text)):
            server, text = document.target(link[0], element), link[1] or "none"
        if server is None and text == "none":
            return None
        opacity = values.number(style.get(f"{which}-opacity", "1"))
        if server is None and not text.startswith("context"):
            ink = paints.Ink(paints.color(text, style, opacity))
        elif server is not None and server.tag in ("linearGradient", "radialGradient"):
            if (found := paints.gradient(document, server, path, context.view, opacity)) is None:
                raise Unsupported
            ink = found
        elif server is not None and server.tag == "pattern" and which == "fill":
            holder, place = paints.single_tile(document, server, path, context.view)
            tile = pictures.isolated(self._definition(holder, place, context)).clip(path)
            return tile.fade(opacity) if opacity < 1 else tile
        else:
            raise Unsupported
        if which == "fill":
            if ink.space is IDENTITY:
                return Shape(path, ink.fill, None)
            return Shape(path.transformed(ink.space.inverse()), ink.fill, None).transformed(
                ink.space
            )
        is_fixed = style.get("vector-effect") == "non-scaling-stroke"
        if ink.space is not IDENTITY or (is_fixed and server is not None):
            raise Unsupported
        if (pen := paints.pen(ink.fill, style, context.view, path)) is None:
            return None
        if is_fixed:
            on_page = Shape(path.transformed(context.to_page), None, pen)
            return on_page.transformed(context.to_page.inverse())
        return Shape(path, None, pen)

    def _definition(self, holder: Element, place: Transform, context: _Context) -> Picture:
        """The children of a clip, mask or pattern."""
        if holder in context.within or not place.determinant:
            raise Unsupported
        style, within = self._document.style_in_place(holder), (*context.within, holder)
        inner = _Context(style, context.view, context.to_page @ place, True, within)
        return self._children(holder, inner).placed(place).picture

    def _effects(self, element: Element, part: Part, context: _Context) -> Picture:
        """With its filter, clip and mask."""
        # The x and y of a <use> move those too.
        offset = _offset(context) if element.tag == "use" else IDENTITY
        style, part = context.style, part.placed(offset.inverse())
        picture = part.picture
        if (text := style.get("filter", "none")) != "none":
            scale = context.to_page.stretch
            if scale * scale > (1 + _ROUNDING) * abs(context.to_page.determinant):
                raise Unsupported  # Our blur is round on the page.
            if not (link := values.link(text)) or link[1]:
                picture = filters.by_functions(pictures.isolated(picture), text, style)
            elif (
                server := regions.server_of(self._document, "filter", "filter", element, style)
            ) is not None:
                region = regions.region_of(self._document, server, part, context.view)
                picture = filters.by_element(
                    pictures.isolated(picture), self._document, server, region
                )
        if picture is NOTHING:
            return picture
        picture = self._clipped(picture, element, part, context)
        if (
            server := regions.server_of(self._document, "mask", "mask", element, style)
        ) is not None:
            own = self._document.style_in_place(server)
            if own.get("mask", "none") != "none" or own.get("color-interpolation") == "linearRGB":
                raise Unsupported
            stencil = self._definition(
                server, regions.units(own.get("maskContentUnits"), part), context
            )
            if own.get("mask-type") != "alpha":
                stencil = pictures.by_luminance(stencil)
            if not pictures.lies_within(
                stencil, box := regions.region_of(self._document, server, part, context.view)
            ):
                picture = pictures.isolated(picture).clip(
                    Path.rect(*box[:2], box.width, box.height)
                )
            picture = pictures.masked(picture, stencil)
        return picture if offset == IDENTITY else picture.transformed(offset)

    def _clipped(
        self, picture: Picture, element: Element, part: Part, context: _Context
    ) -> Picture:
        if (
            server := regions.server_of(
                self._document, "clip-path", "clipPath", element, context.style
            )
        ) is None:
            return picture
        own = self._document.style_in_place(server)
        if "transform-origin" in own:
            raise Unsupported
        place = values.transform(own.get("transform", "")) @ regions.units(
            own.get("clipPathUnits"), part
        )
        picture = pictures.masked(picture, self._definition(server, place, context))
        inner = context._replace(style=own, within=(*context.within, server))
        return self._clipped(picture, server, part, inner)

    def _by_resvg(
        self, element: Element, read: Part | None, context: _Context, parent: Style
    ) -> Part:
        """`read` is the element without its effects, if that much is understood."""
        style, view, to_page = context.style, context.view, context.to_page
        self._document.reading.charge(limits.SVG_RESVG_PARTS, 1)
        own = self._document.own_style(element, parent)
        own = {name: own[name] for name in own if name not in {*_OUTSIDE_RESVG, "transform"}}
        own |= sides(self.size) if element is self._document.root else {}
        if element.tag in values.SHAPES:
            path = self._document.outline(element, style, view)
            path = unchecked_path(path.verbs, path.points, style.get("fill-rule") == "evenodd")
            read = Part(Shape(path, None, None), ((path, IDENTITY),))
        geometry = NOWHERE if read is None or read.picture is NOTHING else regions.box_of(read)
        reach = self._reach(element, read, geometry, context)
        # resvg cannot turn or skew a filter, so such an element is drawn upright and then placed.
        is_filtered = style.get("filter", "none") != "none" and (to_page.b or to_page.c)
        frame = Transform.scale(to_page.stretch) if is_filtered else to_page
        page = Bounds(*mapped((0, 0, *self.size), frame @ to_page.inverse()))
        image = placed_image(
            self._writer.write(element, own, parent),
            view,
            frame,
            page if is_filtered else Bounds(0, 0, *self.size),
            mapped(geometry, frame),
            reach and mapped(reach, frame),
        )
        if image is None and element.tag == "text" and "".join(element.itertext()).strip():
            self._document.note("text that is clear, far off the page, or in an odd font", element)
        picture = Group(()) if image is None else image.transformed(frame.inverse())
        return Part(picture, read.outlines if read else ())

    def _reach(
        self, element: Element, read: Part | None, geometry: Extent, context: _Context
    ) -> Extent | None:
        """A box round its ink, where that is known without drawing it."""
        style = context.style
        name = "filter" if style.get("filter", "none") != "none" else "mask"
        link = values.link(style.get(name, ""))
        if link and not link[1] and element.tag not in ("use", "svg", "symbol"):
            with suppress(Unsupported):
                if (
                    server := regions.server_of(self._document, name, name, element, style)
                ) is not None:
                    return regions.region_of(self._document, server, read, context.view)
        if element.tag not in values.SHAPES or name == "filter" or _has_markers(style):
            return None
        width = (
            values.length(style, "stroke-width", context.view, "1")
            if style.get("stroke", "none") != "none"
            else 0
        )
        spike = max(values.number(style.get("stroke-miterlimit", "4")), 1.5)
        return mapped(geometry, IDENTITY, width * spike / 2)


def _composited(picture: Picture, style: Style) -> Picture:
    if (opacity := values.number(style.get("opacity", "1"))) < 1:
        picture = pictures.isolated(picture).fade(opacity)
    if (mode := style.get("mix-blend-mode", "normal")) != "normal":
        return Group((picture,)).blend(css.BLENDS[mode])
    return pictures.isolated(picture) if style.get("isolation") == "isolate" else picture


def _has_markers(style: Style) -> bool:
    return not style.keys().isdisjoint(_MARKERS) and any(
        style.get(n, "none") != "none" for n in _MARKERS
    )


def _offset(context: _Context) -> Transform:
    return Transform.move(*(values.length(context.style, name, context.view) for name in "xy"))


def _within(part: Part, box: Box) -> Part:
    if part.picture is NOTHING:
        return part
    return replace(
        part, picture=Group((pictures.isolated(part.picture),)).clip(Path.rect(0, 0, *box))
    )
