"""Shapes. Skia finds the edges, and a kernel shades what lies inside where Skia would be slow."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.transform import Transform
from vivant.paint.cpu.marks import Mark, whole_pixels
from vivant.paint.cpu.sheet import Sheet, seen_from
from vivant.paint.plan.reach import extent_of, mapped, overhang, padded
from vivant.paint.raster import Window, area_of, blank, flood, moved, touched
from vivant.paint.skia.drawing import draw_outline
from vivant.paint.skia.library import skia
from vivant.paint.skia.trimming import brought_near, is_near
from vivant.paint.skia.values import BLEND_MODES, to_skia_matrix, to_skia_paint
from vivant.picture.color import BLACK, Color
from vivant.picture.nodes import Shape
from vivant.picture.outlines import Outline, Rect
from vivant.picture.style import Fill, Stroke

# The pixels in a shape's box from which a kernel is quicker than Skia, counting its set-up.
LARGE_GRADIENT = 1 << 13
LARGE_VEIL = 1 << 16


def paint_shape(sheet: Sheet, shape: Shape, mark: Mark) -> None:
    if shape.fill is not None:
        _coat(sheet, shape.outline, shape.fill, mark)
    if shape.stroke is not None:
        _coat(sheet, shape.outline, shape.stroke, mark)


def hides_all(mark: Mark, window: Window) -> bool:
    """Whether a mark is an opaque rectangle over all of a window."""
    shape = mark.node
    if not isinstance(shape, Shape) or shape.fill is None or mark.window != window:
        return False
    colors = (shape.fill,) if isinstance(shape.fill, Color) else shape.fill.colors
    is_opaque = mark.alpha == 1 and mark.mode == "normal" and all(each.a == 1 for each in colors)
    return is_opaque and _block(shape.outline, mark.transform, window) == window


def coverage(
    outline: Outline, stroke: Stroke | None, transform: Transform, box: Window
) -> NDArray[np.uint8]:
    """How much of each pixel in a box is covered by an outline or its stroke, out of 255."""
    mask = np.zeros((box[3] - box[1], box[2] - box[0]), dtype=np.uint8)
    surface = skia.Surface(mask, skia.kAlpha_8_ColorType, skia.kPremul_AlphaType)
    shape, transform = Shape(outline, None, stroke), seen_from(box, transform)
    if not is_near(mapped(extent_of(outline), transform), transform):
        shape, transform = brought_near(shape, transform, moved(box, -box[0], -box[1]))
    ink = BLACK if shape.stroke is None else replace(shape.stroke, fill=BLACK)
    canvas = surface.getCanvas()
    canvas.setMatrix(to_skia_matrix(transform))
    draw_outline(canvas, shape.outline, ink, to_skia_paint(ink))
    return mask


def _block(outline: Outline, transform: Transform, window: Window) -> Window | None:
    """The pixels that an outline covers, if it is a rectangle that covers none in part."""
    if isinstance(outline, Rect) and transform.b == transform.c == 0:
        return whole_pixels(mapped(extent_of(outline), transform), window)
    return None


def _coat(sheet: Sheet, outline: Outline, ink: Fill | Stroke, mark: Mark) -> None:
    _, transform, window, alpha, mode, _ = mark
    fill, stroke = (ink.fill, ink) if isinstance(ink, Stroke) else (ink, None)
    extent = mapped(extent_of(outline), transform)
    if (extent[2] - extent[0]) * (extent[3] - extent[1]) >= LARGE_GRADIENT:
        margin = overhang(outline, stroke) * transform.stretch + 1
        box = touched(window, padded(extent, margin))
        block = None if stroke else _block(outline, transform, window)
        if not isinstance(fill, Color):
            is_slow = area_of(box) >= LARGE_GRADIENT
        elif fill.a * alpha < 1 or mode != "normal":
            is_slow = stroke is None and area_of(box) >= LARGE_VEIL
        elif block:
            flood(sheet.raster[block[1] : block[3], block[0] : block[2]], fill)
            return
        else:
            is_slow = False
        if is_slow and area_of(block or box):
            mask = None if block else coverage(outline, stroke, transform, box)
            _shade(sheet, fill, mark, block or box, mask)
            return
    if not is_near(extent, transform):
        shape = Shape(outline, None if stroke else fill, stroke)
        shape, transform = brought_near(shape, transform, window)
        outline, ink = shape.outline, shape.stroke or shape.fill or ink
    paint = to_skia_paint(ink, alpha)
    if mode != "normal":
        paint.setBlendMode(BLEND_MODES[mode])
    draw_outline(sheet.canvas(transform, window), outline, ink, paint)


def _shade(
    sheet: Sheet, fill: Fill, mark: Mark, box: Window, mask: NDArray[np.uint8] | None
) -> None:
    from vivant.paint.kernels.shading.composite import composite
    from vivant.paint.kernels.shading.gradient import shade

    if mark.mode == "normal":
        shade(sheet.raster, fill, mark.transform, box, mark.alpha, mask)
    else:
        coat = blank((box[2] - box[0], box[3] - box[1]))
        inside = moved(box, -box[0], -box[1])
        shade(coat, fill, seen_from(box, mark.transform), inside, mark.alpha, mask)
        composite(sheet.raster, coat, box[:2], box, mode=mark.mode)
