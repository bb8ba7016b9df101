"""What the reader must know of a picture that it has made, before it gives that an effect."""

from collections.abc import Iterator
from dataclasses import replace

from vivant.geometry.box import Bounds
from vivant.geometry.extent import intersection
from vivant.geometry.transform import IDENTITY
from vivant.media.svg.document import Unsupported
from vivant.picture.assets import Bitmap
from vivant.picture.color import WHITE, Color
from vivant.picture.effects import Blend, Clip, Isolate, Mask, Opacity, Shadow, Silhouette
from vivant.picture.nodes import Group, Image, Picture, Shape, Text
from vivant.picture.operations.walk import walk
from vivant.picture.style import Fill

_LUMINANCE = 0.2125, 0.7154, 0.0721


def isolated(picture: Picture) -> Picture:
    """In SVG an opacity, a clip or a mask isolates, which ours do not."""
    if isinstance(picture, Group) and picture.blends:
        return Group((picture,)).isolate()
    return picture


def masked(picture: Picture, stencil: Picture) -> Picture:
    """By a clip where the stencil is one solid shape, since that is quicker in every output."""
    inner, transform = stencil, IDENTITY
    while isinstance(inner, Group) and len(inner.children) == 1 and not inner.effects:
        transform, inner = transform @ inner.transform, inner.children[0]
    if isinstance(inner, Shape) and inner.fill and not inner.stroke and is_opaque(inner):
        return isolated(picture).clip(inner.path.transformed(transform))
    return isolated(picture).mask(stencil)


def lies_within(picture: Picture, region: Bounds) -> bool:
    """Whether that is certain. A stroke or a blur reaches past the bounds."""
    for node in walk(picture):
        if isinstance(node, Shape | Text) and node.stroke:
            return False
        for effect in node.effects if isinstance(node, Group) else ():
            if not isinstance(effect, Clip | Mask | Opacity | Isolate | Blend):
                return False
    return intersection(box := picture.bounds, region) == box


def is_opaque(picture: Picture) -> bool:
    """Whether each point of it is certainly either opaque or clear."""
    for node in walk(picture):
        if isinstance(node, Group):
            if not all(isinstance(effect, Clip | Isolate | Blend) for effect in node.effects):
                return False
        elif isinstance(node, Image):
            if not isinstance(node.source, Bitmap) or node.source.pixels[..., 3].min() < 255:
                return False
        elif any(color.a < 1 for color in _colors(node)):
            return False
    return True


def hues(picture: Picture) -> set[tuple[float, ...]]:
    """Its colours, whatever their alpha."""
    found = set[tuple[float, ...]]()
    for node in walk(picture):
        if isinstance(node, Image) or (isinstance(node, Group) and node.blends):
            raise Unsupported
        found.update(color[:3] for color in _colors(node))
    return found


def by_luminance(picture: Picture) -> Picture:
    """A picture whose alpha is this one's luminance, where that is so paint by paint."""
    if hues(picture) <= {WHITE[:3]}:
        return picture
    if isinstance(picture, Group) and len(picture.children) == 1:
        if not any(isinstance(effect, Shadow | Silhouette) for effect in picture.effects):
            return picture.with_children((by_luminance(picture.children[0]),))
    elif isinstance(picture, Shape) and picture.fill and not picture.stroke:
        return replace(picture, fill=_luminance(picture.fill))
    raise Unsupported


def _luminance(fill: Fill) -> Fill:
    def white(color: Color) -> Color:
        return WHITE.fade(color.a * sum(k * c for k, c in zip(_LUMINANCE, color, strict=False)))

    if isinstance(fill, Color):
        return white(fill)
    if len({it.a for it in fill.colors}) > 1 and len({it[:3] for it in fill.colors}) > 1:
        raise Unsupported  # The product of two ramps is no ramp.
    return replace(fill, colors=tuple(map(white, fill.colors)))


def _colors(node: Picture) -> Iterator[Color]:
    if isinstance(node, Shape | Text):
        for fill in (node.fill, node.stroke and node.stroke.fill):
            if fill:
                yield from (fill,) if isinstance(fill, Color) else fill.colors
    elif isinstance(node, Group):
        yield from (it.color for it in node.effects if isinstance(it, Shadow | Silhouette))
