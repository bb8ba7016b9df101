"""A raster that Skia and our kernels both paint on."""

from vivant.geometry.transform import Transform
from vivant.paint.raster import Raster, Window, full_window
from vivant.paint.skia.drawing import surface_over
from vivant.paint.skia.library import skia
from vivant.paint.skia.values import to_skia_matrix


class Sheet:
    """`frame` is where the whole output lies in the sheet's pixels. Echoes stay within it."""

    def __init__(self, raster: Raster, frame: Window | None = None) -> None:
        self.raster = raster
        self.frame = frame or full_window(raster)
        self._surface: skia.Surface = None
        self._canvas: skia.Canvas = None
        self._window = full_window(raster)
        self._transform: Transform | None = None

    def canvas(self, transform: Transform, window: Window) -> skia.Canvas:
        """Skia's canvas, with this transform and clip. Most marks share those of the last."""
        if self._surface is None:
            self._surface = surface_over(self.raster)
            self._canvas = self._surface.getCanvas()
        if window != self._window:
            self._canvas.restore()
            self._canvas.save()
            self._canvas.resetMatrix()
            self._canvas.clipRect(skia.Rect(*window))
            self._window, self._transform = window, None
        if transform != self._transform:
            self._canvas.setMatrix(to_skia_matrix(transform))
            self._transform = transform
        return self._canvas


def seen_from(corner: Window, transform: Transform) -> Transform:
    """A transform to a sheet's pixels, as one to those of a box on that sheet."""
    a, b, c, d, e, f = transform
    return Transform(a, b, c, d, e - corner[0], f - corner[1])
