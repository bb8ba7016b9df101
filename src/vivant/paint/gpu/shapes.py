"""Shapes, by Skia's OpenGL back end."""

from collections.abc import Iterable

from vivant.paint.cpu.marks import Mark
from vivant.paint.gpu.device import Device
from vivant.paint.gpu.sheets import Sheet
from vivant.paint.plan.reach import extent_of, mapped
from vivant.paint.skia.drawing import draw_outline
from vivant.paint.skia.library import skia
from vivant.paint.skia.trimming import brought_near, is_near
from vivant.paint.skia.values import BLEND_MODES, to_skia_matrix, to_skia_paint
from vivant.picture.color import Color
from vivant.picture.nodes import Shape


def paint_shapes(device: Device, sheet: Sheet, marks: Iterable[Mark]) -> None:
    """A run of marks that are all shapes, which Skia merges into few draws."""
    with device.canvas(sheet) as canvas:
        for mark in marks:
            assert isinstance(mark.node, Shape)
            with skia.AutoCanvasRestore(canvas):
                canvas.clipRect(skia.Rect(*mark.window))
                if mark.node.fill is not None:
                    _coat(canvas, Shape(mark.node.outline, mark.node.fill, None), mark)
                if mark.node.stroke is not None:
                    _coat(canvas, Shape(mark.node.outline, None, mark.node.stroke), mark)


def _coat(canvas: skia.Canvas, shape: Shape, mark: Mark) -> None:
    transform = mark.transform
    if not is_near(mapped(extent_of(shape.outline), transform), transform):
        shape, transform = brought_near(shape, transform, mark.window)
    ink = shape.stroke or shape.fill
    assert ink is not None
    paint = to_skia_paint(ink, mark.alpha)
    paint.setBlendMode(BLEND_MODES[mark.mode])
    # Or a gentle gradient shows bands.
    paint.setDither(not isinstance(shape.stroke.fill if shape.stroke else ink, Color))
    canvas.setMatrix(to_skia_matrix(transform))
    draw_outline(canvas, shape.outline, ink, paint)
