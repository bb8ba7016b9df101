"""A raster that Skia and our kernels both paint on."""

import numpy as np

from vivant.geometry.transform import Transform
from vivant.paint.plan.boxes import PixelBox
from vivant.paint.raster import Raster, box_of
from vivant.paint.skia.drawing import surface_over
from vivant.paint.skia.library import skia
from vivant.paint.skia.values import to_skia_matrix


class RenderTarget:
    """It starts as `backdrop`, if there is one. One row of that may serve for all."""

    def __init__(self, raster: Raster, backdrop: Raster | None = None) -> None:
        self._raster, self._backdrop = raster, backdrop
        self._surface: skia.Surface = None
        self._canvas: skia.Canvas = None
        self._scissor = box_of(raster)
        self._transform: Transform | None = None

    @property
    def box(self) -> PixelBox:
        return box_of(self._raster)

    @property
    def raster(self) -> Raster:
        return self.with_backdrop((0, 0, 0, 0))[0]

    def with_backdrop(self, scissor: PixelBox | None = None) -> tuple[Raster, Raster | None]:
        """For a kernel that copies the backdrop as it goes, which saves a pass over the raster.

        The raster must then start as the backdrop, if one is given.
        """
        backdrop, self._backdrop = self._backdrop, None
        if backdrop is not None and scissor not in (None, box_of(self._raster)):
            np.copyto(self._raster, backdrop)
            return self._raster, None
        return self._raster, backdrop

    def replace(self, pixels: Raster) -> None:
        """All of it, with as many pixels."""
        self._backdrop = None
        np.copyto(self._raster, pixels)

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
