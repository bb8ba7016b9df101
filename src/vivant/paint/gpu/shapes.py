"""Shapes, by Skia's OpenGL back end."""

from collections.abc import Iterable
from itertools import groupby
from typing import cast

from vivant.geometry.extent import mapped
from vivant.paint.gpu.device import Device
from vivant.paint.gpu.images import paint_by_fallback
from vivant.paint.gpu.targets import RenderTarget
from vivant.paint.plan.display_list import Draw
from vivant.paint.plan.reach import extent_of
from vivant.paint.skia.drawing import draw_outline, is_long
from vivant.paint.skia.library import skia
from vivant.paint.skia.trimming import brought_near, is_near
from vivant.paint.skia.values import BLEND_MODES, to_skia_matrix, to_skia_paint
from vivant.picture.color import Color
from vivant.picture.nodes import Shape


def paint_shapes(device: Device, target: RenderTarget, draws: Iterable[Draw]) -> None:
    """A run of draws that are all shapes, which Skia merges into few draws."""
    for are_long, alike in groupby(draws, lambda draw: is_long(cast(Shape, draw.node).outline)):
        if are_long:
            for draw in alike:
                paint_by_fallback(device, target, draw)
        else:
            _paint_by_skia(device, target, alike)


def _paint_by_skia(device: Device, target: RenderTarget, draws: Iterable[Draw]) -> None:
    with device.canvas(target) as canvas:
        for draw in draws:
            assert isinstance(draw.node, Shape)
            with skia.AutoCanvasRestore(canvas):
                canvas.clipRect(skia.Rect(*draw.scissor))
                if draw.node.fill is not None:
                    _paint_ink(canvas, Shape(draw.node.outline, draw.node.fill, None), draw)
                if draw.node.stroke is not None:
                    _paint_ink(canvas, Shape(draw.node.outline, None, draw.node.stroke), draw)


def _paint_ink(canvas: skia.Canvas, shape: Shape, draw: Draw) -> None:
    transform = draw.transform
    if not is_near(mapped(extent_of(shape.outline), transform), transform):
        shape, transform = brought_near(shape, transform, draw.scissor)
    ink = shape.stroke or shape.fill
    assert ink is not None
    paint = to_skia_paint(ink, draw.alpha)
    paint.setBlendMode(BLEND_MODES[draw.mode])
    # Or a gentle gradient shows bands.
    paint.setDither(not isinstance(shape.stroke.fill if shape.stroke else ink, Color))
    canvas.setMatrix(to_skia_matrix(transform))
    draw_outline(canvas, shape.outline, ink, paint)
