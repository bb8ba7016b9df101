"""Drawing outlines through Skia."""

from vivant.geometry.path import Path
from vivant.paint.raster import Raster
from vivant.paint.skia.library import skia
from vivant.paint.skia.values import to_skia_path
from vivant.picture.outlines import Outline, Oval, Rect, to_path
from vivant.picture.style import Fill, Stroke

# From here the scanline kernel is as quick on a smooth path, and far quicker on a jagged one.
MOST_POINTS = 2048


def surface_over(raster: Raster) -> skia.Surface:
    return skia.Surface(raster, skia.kRGBA_8888_ColorType, skia.kPremul_AlphaType)


def is_long(outline: Outline) -> bool:
    """Whether Skia could be slow on it: its time grows as the square of a jagged path's points."""
    return isinstance(outline, Path) and len(outline.points) > MOST_POINTS


def draw_outline(
    canvas: skia.Canvas, outline: Outline, ink: Fill | Stroke, paint: skia.Paint
) -> None:
    """By Skia's quickest call for that outline. `paint` was made from `ink`."""
    if isinstance(outline, Path) or (isinstance(ink, Stroke) and ink.dash):
        canvas.drawPath(to_skia_path(to_path(outline)), paint)
    elif isinstance(outline, Oval):
        x, y, rx, ry = outline.x, outline.y, outline.rx, outline.ry
        canvas.drawOval(skia.Rect(x - rx, y - ry, x + rx, y + ry), paint)
    elif isinstance(outline, Rect):
        canvas.drawRect(skia.Rect.MakeXYWH(outline.x, outline.y, outline.w, outline.h), paint)
    elif isinstance(ink, Stroke):
        canvas.drawLine(outline.x0, outline.y0, outline.x1, outline.y1, paint)
