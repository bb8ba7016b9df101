"""A raster that Skia and our kernels both paint on."""

from vivant.geometry.transform import Transform
from vivant.paint.plan.boxes import PixelBox
from vivant.paint.raster import Raster, box_of
from vivant.paint.skia.drawing import surface_over
from vivant.paint.skia.library import skia
from vivant.paint.skia.values import to_skia_matrix


class RenderTarget:
    def __init__(self, raster: Raster) -> None:
        self.raster = raster
        self._surface: skia.Surface = None
        self._canvas: skia.Canvas = None
        self._scissor = box_of(raster)
        self._transform: Transform | None = None

    def canvas(self, transform: Transform, scissor: PixelBox) -> skia.Canvas:
        """Skia's canvas, with this transform and clip. Most draws share those of the last."""
        if self._surface is None:
            self._surface = surface_over(self.raster)
            self._canvas = self._surface.getCanvas()
        if scissor != self._scissor:
            self._canvas.restore()
            self._canvas.save()
            self._canvas.resetMatrix()
            self._canvas.clipRect(skia.Rect(*scissor))
            self._scissor, self._transform = scissor, None
        if transform != self._transform:
            self._canvas.setMatrix(to_skia_matrix(transform))
            self._transform = transform
        return self._canvas
