"""A display list, drawn on the canvas of a PDF page."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from PIL.Image import Resampling

from vivant.geometry.box import Bounds
from vivant.geometry.path import Path
from vivant.geometry.transform import Transform
from vivant.paint.plan.boxes import PixelBox
from vivant.paint.plan.display_list import Draw, Item, Layer
from vivant.paint.plan.reach import reach
from vivant.paint.skia.drawing import draw_outline
from vivant.paint.skia.library import skia
from vivant.paint.skia.trimming import brought_near, is_near
from vivant.paint.skia.values import BLEND_MODES, to_skia_matrix, to_skia_paint, to_skia_path
from vivant.paint.vector.images import encode
from vivant.paint.vector.lines import JOIN, lines_of
from vivant.paint.vector.lowering import contents
from vivant.paint.vector.recoloring import recolored_color, recolored_fill
from vivant.paint.vector.text import lettering_of, shown_glyphs
from vivant.paint.vector.visibility import HIDDEN, Visibility
from vivant.picture.color import WHITE, Color
from vivant.picture.effects import Silhouette, Tint
from vivant.picture.nodes import Crowd, Group, Image, Picture, Shape, Source, Text
from vivant.picture.operations.walk import sources_of
from vivant.picture.style import Fill, Stroke
from vivant.picture.text.typesetter import drawn

# From the innermost layer outwards. PDF has no filter for them, so they change each colour.
_Recolors: TypeAlias = tuple[Tint | Silhouette, ...]
_SAMPLING = skia.SamplingOptions(skia.FilterMode.kLinear)
# A stroke that becomes a fill is true at this enlargement.
_SMOOTHNESS = 20


class Page:
    """`items` are all that it will paint, so that each image is embedded once."""

    _canvas: skia.Canvas

    def __init__(self, items: list[Item], visibility: Visibility) -> None:
        self._visibility = visibility
        self._largest: dict[Source, float] = defaultdict(float)
        self._images: dict[tuple[Source, bool], tuple[skia.Image, Bounds] | None] = {}
        for draw in _draws_in(items):
            for source in sources_of(draw.node):
                scale = draw.transform.stretch * _enlargement(draw.node)
                self._largest[source] = max(self._largest[source], scale)

    def paint(self, canvas: skia.Canvas, items: list[Item]) -> None:
        self._canvas = canvas
        self._items(items, ())

    def _items(self, items: list[Item], recolors: _Recolors) -> None:
        for item in items:
            depth = self._canvas.save()
            if isinstance(item, Layer):
                self._layer(item, recolors)
            else:
                if item.alpha < 1 or item.mode != "normal":
                    self._begin_group(item.alpha, BLEND_MODES[item.mode])
                self._leaf(item.node, item.transform, item.scissor, recolors)
            self._canvas.restoreToCount(depth)

    def _layer(self, layer: Layer, recolors: _Recolors) -> None:
        items, mask = contents(layer)
        if layer.clip is not None:
            outline = to_skia_path(layer.clip.transformed(layer.transform))
            self._canvas.clipPath(outline, doAntiAlias=True)
        self._begin_group(layer.alpha, BLEND_MODES[layer.mode])
        self._items(items, (layer.recolor, *recolors) if layer.recolor else recolors)
        if layer.effects.mask is not None:
            self._begin_group(1.0, skia.BlendMode.kDstIn)  # Skia writes this as a soft mask.
            self._items(mask, ())
            # Skia would leave out a mask with nothing in it, and so show everything.
            near = self._canvas.getLocalClipBounds()
            speck = skia.Rect.MakeXYWH(near.centerX(), near.centerY(), 0.01, 0.01)
            self._canvas.drawRect(speck, skia.Paint(Alphaf=1 / 255))

    def _begin_group(self, alpha: float, mode: skia.BlendMode) -> None:
        self._canvas.saveLayer(None, skia.Paint(Alphaf=alpha, BlendMode=mode))

    def _leaf(
        self, node: Picture, to_pixels: Transform, near: PixelBox, recolors: _Recolors
    ) -> None:
        match node:
            case Shape():
                self._shape(node, to_pixels, near, recolors)
            case Text():
                lettering, _ = lettering_of(node)
                glyphs = shown_glyphs(lettering, self._visibility.of_glyphs(lettering) < HIDDEN)
                self._leaf(drawn(glyphs, node), to_pixels, near, recolors)
            case Group(children, transform):  # of a text's outlines
                for child in children:
                    with skia.AutoCanvasRestore(self._canvas):
                        self._leaf(child, to_pixels @ transform, near, recolors)
            case Image(source, (x, y), (width, height), smooth):
                fit = Transform(width / source.size[0], 0, 0, height / source.size[1], x, y)
                self._canvas.concat(to_skia_matrix(to_pixels @ fit))
                self._image(source, 1.0, smooth)
            case Crowd():
                self._canvas.concat(to_skia_matrix(to_pixels))
                (self._lines if node.segments else self._members)(node, recolors)

    def _shape(
        self, shape: Shape, to_pixels: Transform, near: PixelBox, recolors: _Recolors
    ) -> None:
        is_huge = not is_near(reach(shape, to_pixels), to_pixels)
        for part in (
            Shape(shape.outline, shape.fill, None),
            Shape(shape.outline, None, shape.stroke),
        ):
            if not (part.fill or part.stroke):
                continue
            # A PDF's numbers have 32 bits.
            part, place = brought_near(part, to_pixels, near) if is_huge else (part, to_pixels)
            if ink := part.fill or part.stroke:
                with skia.AutoCanvasRestore(self._canvas):
                    self._canvas.concat(to_skia_matrix(place))
                    self._outline(part, _recolored_ink(ink, recolors), place.stretch)

    def _outline(self, shape: Shape, ink: Fill | Stroke, scale: float) -> None:
        fill = ink.fill if isinstance(ink, Stroke) else ink
        if isinstance(fill, Color) or all(each.a == 1 for each in fill.colors):
            draw_outline(self._canvas, shape.outline, ink, to_skia_paint(ink))
            return
        # With a translucent gradient, Poppler cuts a stroke's corners off. Outside a group, it
        # also takes on the alpha of the last stroke.
        area = skia.Path()
        to_skia_paint(ink).getFillPath(to_skia_path(shape.path), area, None, _SMOOTHNESS * scale)
        self._begin_group(1.0, skia.BlendMode.kSrcOver)
        self._canvas.drawPath(area, to_skia_paint(fill))

    def _lines(self, crowd: Crowd, recolors: _Recolors) -> None:
        points, widths, colors, _ = lines_of(crowd)
        for line, width, color in zip(points, widths.tolist(), colors.tolist(), strict=True):
            if width > 0:  # PDF would take 0 for the thinnest line that it can draw.
                stroke = Stroke(recolored_color(Color(*color), recolors), width, join=JOIN)
                self._canvas.drawPath(to_skia_path(Path.polyline(line)), to_skia_paint(stroke))

    def _members(self, crowd: Crowd, recolors: _Recolors) -> None:
        canvas, paint = self._canvas, to_skia_paint(crowd.stroke or WHITE)
        paths = [to_skia_path(each) if isinstance(each, Path) else None for each in crowd.poses]
        columns = crowd.at, np.degrees(crowd.angle) % 360, crowd.scale_by, crowd.pose, crowd.color
        for at, angle, scale, pose, color in zip(*(each.tolist() for each in columns), strict=True):
            canvas.save()
            canvas.translate(*at)
            canvas.rotate(angle)
            canvas.scale(*scale)
            if isinstance(figure := crowd.poses[pose], Path):
                paint.setColor4f(skia.Color4f(*recolored_color(Color(*color), recolors)))
                canvas.drawPath(paths[pose], paint)
            else:
                canvas.translate(-figure.size.width / 2, -figure.size.height / 2)
                self._image(figure, color[3], True)
            canvas.restore()

    def _image(self, source: Source, alpha: float, smooth: bool) -> None:
        """In the source's units. Skia writes each of its images once, and a JPEG as it is."""
        if (source, smooth) not in self._images:
            self._images[source, smooth] = self._encoded(source, smooth)
        if found := self._images[source, smooth]:
            image, area = found
            self._canvas.drawImageRect(image, skia.Rect(*area), _SAMPLING, skia.Paint(Alphaf=alpha))

    def _encoded(self, source: Source, smooth: bool) -> tuple[skia.Image, Bounds] | None:
        if (levels := self._visibility.of_source(source)) is None:
            return None
        enlarge = Resampling.BILINEAR if smooth else Resampling.NEAREST
        data, _, area = encode(source, self._largest[source] or 1.0, levels, enlarge=enlarge)
        return skia.Image.MakeFromEncoded(skia.Data.MakeWithCopy(data)), area


def _draws_in(items: list[Item]) -> Iterator[Draw]:
    for item in items:
        if isinstance(item, Draw):
            yield item
        else:
            for inside in contents(item):
                yield from _draws_in(inside)


def _enlargement(node: Picture) -> float:
    """The most units of an image or a crowd that one of its source's covers."""
    if isinstance(node, Image):
        return float(max(np.divide(node.size, node.source.size)))
    return float(np.abs(node.scale_by).max(initial=0)) if isinstance(node, Crowd) else 1.0


def _recolored_ink(ink: Fill | Stroke, recolors: _Recolors) -> Fill | Stroke:
    if not recolors:
        return ink
    if isinstance(ink, Stroke):
        return replace(ink, fill=recolored_fill(ink.fill, recolors))
    return recolored_fill(ink, recolors)
