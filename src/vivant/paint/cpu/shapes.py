"""Shapes. Skia finds the edges, and a kernel shades what lies inside where Skia would be slow."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.extent import mapped, padded
from vivant.geometry.transform import Transform
from vivant.paint.cpu.target import RenderTarget
from vivant.paint.plan.boxes import (
    NEAR,
    PixelBox,
    area_of,
    moved,
    relative_to,
    touched,
    whole_pixels,
)
from vivant.paint.plan.display_list import Draw, Layer
from vivant.paint.plan.reach import extent_of, overhang
from vivant.paint.plan.seams import SAME_EDGE, as_rectangle
from vivant.paint.raster import Raster, blank, flood
from vivant.paint.skia.drawing import draw_outline, is_long
from vivant.paint.skia.library import skia
from vivant.paint.skia.trimming import brought_near, is_near
from vivant.paint.skia.values import (
    BLEND_MODES,
    stroke_outline_at,
    to_skia_matrix,
    to_skia_paint,
    to_skia_path,
)
from vivant.picture.color import BLACK, Color
from vivant.picture.effects import Tint
from vivant.picture.nodes import Shape
from vivant.picture.outlines import Outline, Rect
from vivant.picture.style import Fill, Stroke

# The pixels in a shape's box from which a kernel is quicker than Skia, counting its set-up.
LARGE_GRADIENT = 1 << 13
LARGE_TRANSLUCENT = 1 << 16
# Skia is through with a few shapes on fewer pixels than this before a kernel is set up.
SMALL_LAYER = 1 << 14
_FEW_SHAPES = 8


def paint_shape(target: RenderTarget, shape: Shape, draw: Draw) -> None:
    if shape.fill is not None:
        _paint_ink(target, shape.outline, shape.fill, draw)
    if shape.stroke is not None:
        _paint_ink(target, shape.outline, shape.stroke, draw)


def paint_small_layer(target: RenderTarget, layer: Layer) -> bool:
    """Paint a layer of a few shapes through Skia, if it is one. It says whether it was."""
    shapes, sigma, recolor, _, mask, alpha, mode, _, _ = layer.effects
    if area_of(layer.box) >= SMALL_LAYER or len(shapes) > _FEW_SHAPES or sigma or mask:
        return False
    are_short = all(type(each) is Shape and not is_long(each.outline) for each in shapes)
    if not (are_short and is_near(layer.ink, layer.transform)) or may_have_seams(
        shapes, layer.transform
    ):
        return False
    clip = layer.clip
    if clip is not None and (is_long(clip) or max(map(abs, clip.bounds)) > NEAR):
        return False
    canvas, paint = target.canvas(layer.transform, layer.box), skia.Paint()
    depth = canvas.save()
    if clip is not None:
        canvas.clipPath(to_skia_path(clip), skia.ClipOp.kIntersect, True)
    paint.setAlphaf(alpha)
    paint.setBlendMode(BLEND_MODES[mode])
    if recolor is not None:
        how = skia.BlendMode.kModulate if isinstance(recolor, Tint) else skia.BlendMode.kSrcIn
        paint.setColorFilter(skia.ColorFilters.Blend(skia.Color4f(*recolor.color).toColor(), how))
    canvas.saveLayer(None, paint)
    for shape in cast(tuple[Shape, ...], shapes):
        for ink in (shape.fill, shape.stroke):
            if ink is not None:
                draw_outline(canvas, shape.outline, ink, to_skia_paint(ink))
    canvas.restoreToCount(depth)
    return True


def may_have_seams(shapes: Sequence[Any], transform: Transform) -> bool:
    """Then their layer needs a display list of its own, in which the plan closes the seams."""
    tiles = [tile for shape in shapes if shape.stroke is None and (tile := as_rectangle(shape))]
    if len(tiles) < 2:
        return False
    gaps = (abs(a[side] - b[side - 2]) for a, b in combinations(tiles, 2) for side in range(4))
    return min(gaps) * min(transform.stretch, 1) <= SAME_EDGE


def paint_square_pixels(target: RenderTarget, pixels: Raster, frame: Transform, draw: Draw) -> None:
    """Nearest-neighbour sampling. `frame` takes the unit square to where the pixels go."""
    height, width = pixels.shape[:2]
    transform = frame @ Transform(1 / width, 0.0, 0.0, 1 / height)
    if not abs(transform.determinant) > 0:
        return
    # Only the part in view, so that neither a large image nor a deep zoom costs anything.
    seen = touched((0, 0, width, height), padded(mapped(draw.scissor, transform.inverse()), 1))
    if area_of(seen):
        part = np.ascontiguousarray(pixels[seen[1] : seen[3], seen[0] : seen[2]])
        image = skia.Image.fromarray(part, skia.kRGBA_8888_ColorType, skia.kPremul_AlphaType)
        canvas = target.canvas(transform @ Transform(e=seen[0], f=seen[1]), draw.scissor)
        canvas.drawImage(image, 0, 0, skia.SamplingOptions(), to_skia_paint(BLACK, draw.alpha))


def coverage(
    outline: Outline, stroke: Stroke | None, transform: Transform, box: PixelBox
) -> NDArray[np.uint8]:
    """How much of each pixel in a box is covered by an outline or its stroke, out of 255."""
    shape, transform = Shape(outline, None, stroke), relative_to(box, transform)
    inside, by_kernel = moved(box, -box[0], -box[1]), is_long(outline)
    # The kernel has 64 bits, but Skia still makes the outline of a stroke.
    if (stroke or not by_kernel) and not is_near(mapped(extent_of(outline), transform), transform):
        shape, transform = brought_near(shape, transform, inside)
    if by_kernel:
        from vivant.paint.kernels.paths.scanlines import path_coverage

        pen, path = shape.stroke, shape.path
        filled = path if pen is None else stroke_outline_at(path, pen, transform.stretch)
        return path_coverage(filled, transform, inside)
    mask = np.zeros((inside[3], inside[2]), dtype=np.uint8)
    surface = skia.Surface(mask, skia.kAlpha_8_ColorType, skia.kPremul_AlphaType)
    ink = BLACK if shape.stroke is None else replace(shape.stroke, fill=BLACK)
    canvas = surface.getCanvas()
    canvas.setMatrix(to_skia_matrix(transform))
    draw_outline(canvas, shape.outline, ink, to_skia_paint(ink))
    return mask


def _block(outline: Outline, transform: Transform, scissor: PixelBox) -> PixelBox | None:
    """The pixels that an outline covers, if it is a rectangle that covers none in part."""
    if isinstance(outline, Rect) and transform.b == transform.c == 0:
        return whole_pixels(mapped(extent_of(outline), transform), scissor)
    return None


def _paint_ink(target: RenderTarget, outline: Outline, ink: Fill | Stroke, draw: Draw) -> None:
    _, transform, scissor, alpha, mode, _ = draw
    fill, stroke = (ink.fill, ink) if isinstance(ink, Stroke) else (ink, None)
    extent = mapped(extent_of(outline), transform)
    if (extent[2] - extent[0]) * (extent[3] - extent[1]) >= LARGE_GRADIENT or is_long(outline):
        margin = overhang(outline, stroke) * transform.stretch + 1
        box = touched(scissor, padded(extent, margin))
        block = None if stroke else _block(outline, transform, scissor)
        if is_long(outline):
            is_slow = True
        elif not isinstance(fill, Color):
            is_slow = area_of(box) >= LARGE_GRADIENT or bool(
                block and not is_near(extent, transform)
            )
        elif fill.a * alpha < 1 or mode != "normal":
            is_slow = stroke is None and area_of(box) >= LARGE_TRANSLUCENT
        elif block:
            flood(target.raster[block[1] : block[3], block[0] : block[2]], fill)
            return
        else:
            is_slow = False
        if is_slow:
            if area_of(block or box):
                mask = None if block else coverage(outline, stroke, transform, box)
                _shade(target, fill, draw, block or box, mask)
            return
    if not is_near(extent, transform):
        shape = Shape(outline, None if stroke else fill, stroke)
        shape, transform = brought_near(shape, transform, scissor)
        outline, ink = shape.outline, shape.stroke or shape.fill or ink
    paint = to_skia_paint(ink, alpha)
    if mode != "normal":
        paint.setBlendMode(BLEND_MODES[mode])
    draw_outline(target.canvas(transform, scissor), outline, ink, paint)


def _shade(
    target: RenderTarget, fill: Fill, draw: Draw, box: PixelBox, mask: NDArray[np.uint8] | None
) -> None:
    from vivant.paint.kernels.shading.composite import composite
    from vivant.paint.kernels.shading.gradient import shade

    if draw.mode == "normal":
        shade(target.raster, fill, draw.transform, box, draw.alpha, mask)
    else:
        ink = blank((box[2] - box[0], box[3] - box[1]))
        inside = moved(box, -box[0], -box[1])
        shade(ink, fill, relative_to(box, draw.transform), inside, draw.alpha, mask)
        composite(target.raster, ink, box[:2], box, mode=draw.mode)
