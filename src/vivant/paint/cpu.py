"""The CPU painter."""

from vivant.paint.raster import Raster, blank
from vivant.paint.skia_draw import draw, surface_over
from vivant.picture.nodes import Picture
from vivant.scene.stage import Size


class CpuPainter:
    def __init__(self, size: Size) -> None:
        self.size = size

    def paint(self, picture: Picture, out: Raster | None = None) -> Raster:
        raster = blank(self.size) if out is None else out
        surface = surface_over(raster)
        surface.getCanvas().clear(0)
        draw(surface.getCanvas(), picture)
        return raster
