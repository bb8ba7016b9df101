"""Artwork without the layers and texts that a scene cannot show."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TypeAlias

from vivant.export.web.site.contents.selection import Names
from vivant.export.web.site.contents.source import Source
from vivant.export.web.site.contents.usage import Usage
from vivant.geometry.extent import Extent, intersection
from vivant.geometry.transform import IDENTITY, Transform
from vivant.paint.plan.reach import reach
from vivant.picture.artwork import NOTHING, Artwork, Part
from vivant.picture.color import Color
from vivant.picture.effects import Blur, Clip, Mask, Opacity
from vivant.picture.nodes import Group, Image, Picture, Shape, Text
from vivant.picture.outlines import Rect

_Bake: TypeAlias = Callable[[Image | Text], Image | Text]
_EVERYWHERE: Extent = (-1e30, -1e30, 1e30, 1e30)


def showable(
    artwork: Artwork, usage: Usage, names: Names, sources: Collection[Source]
) -> tuple[bool, set[str]]:
    """Whether the scene can show the file as a whole, and which parts it can show by name."""
    is_an_image = not any({"load_svg", "load_layers"} & {*each.of_vivant} for each in sources)
    as_whole = is_an_image or any("picture" in each.properties for each in sources)
    shown = {name for name, part in artwork.parts.items() if usage.has_shown(part.picture)}
    return as_whole or usage.has_shown(artwork.picture), shown | names.among(artwork.parts)


def pruned(
    artwork: Artwork,
    has_root: bool,
    shown: set[str],
    sources: Collection[Source],
    bake: _Bake,
) -> Artwork:
    """Of any other part that the source can name, only the box stays, and the outline if used."""
    spelt = {each for source in sources for each in source.strings | source.compared}
    lists_names = any("names" in source.properties for source in sources)
    baked: dict[int, Image | Text] = {}

    def once(leaf: Image | Text) -> Image | Text:
        return baked.get(id(leaf)) or baked.setdefault(id(leaf), bake(leaf))

    def kept(part: Part, is_shown: bool) -> Part:
        if is_shown:
            return Part(_visible(part.picture, IDENTITY, _EVERYWHERE, once), part.outlines)
        return Part(_blank(part.picture), part.outlines if part.is_outlined else ())

    parts = {
        name: kept(part, name in shown)
        for name, part in artwork.parts.items()
        if name in shown or name in spelt or lists_names or part.is_outlined
    }
    return Artwork(artwork.size, kept(artwork.root, has_root), parts, ())


def _is_clear(fill: object) -> bool:
    return fill is None or (isinstance(fill, Color) and not fill.a)


def _blank(picture: Picture) -> Picture:
    """Nothing, with the same bounds."""
    if picture == NOTHING:
        return NOTHING
    box = picture.bounds
    return Shape(Rect(box.left, box.top, box.width, box.height), None, None)


def _visible(picture: Picture, transform: Transform, window: Extent, bake: _Bake) -> Picture:
    """With a blank for each text and image that the part's own clips or opacity hide."""
    if isinstance(picture, Group):
        transform @= picture.transform
        for effect in reversed(picture.effects):
            if isinstance(effect, Opacity) and not effect.alpha:
                return _blank(picture)
            if isinstance(effect, Clip):
                window = effect.reach(window, transform)
            elif isinstance(effect, Mask):
                window = intersection(window, reach(effect.picture, transform))
            elif isinstance(effect, Blur) or effect.copies:
                window = _EVERYWHERE
        effects = tuple(
            Mask(_visible(e.picture, transform, _EVERYWHERE, bake)) if isinstance(e, Mask) else e
            for e in picture.effects
        )
        children = tuple(_visible(each, transform, window, bake) for each in picture.children)
        return replace(picture, children=children, effects=effects)
    if not isinstance(picture, Text | Image):
        return picture
    left, top, right, bottom = intersection(reach(picture, transform), window)
    is_clear = isinstance(picture, Text) and not picture.stroke and _is_clear(picture.fill)
    if is_clear or left >= right or top >= bottom:
        return _blank(picture)
    return bake(picture)
