"""What every painter of pixels offers, and `rasterize`."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.arrays import PointLike
from vivant.paint.choice import painter_named
from vivant.paint.cpu import CpuPainter
from vivant.paint.raster import Raster, straighten
from vivant.picture.collector import uncollected
from vivant.picture.color import Color, ColorLike
from vivant.picture.constructors.shapes import rect
from vivant.picture.nodes import Picture, Pictures, group
from vivant.scene.stage import Size, as_size


class Painter(Protocol):
    """Paints frames of one size. What it keeps between them never changes a pixel."""

    size: Size

    def paint(self, picture: Picture, out: Raster | None = None) -> Raster:
        """Paint a picture whose units are pixels on a clear raster: `out`, or a new raster."""
        ...


def make_painter(name: str, size: Size) -> Painter:
    if painter_named(name) == "gpu":
        from vivant.paint.gpu import GpuPainter

        return GpuPainter(size)
    return CpuPainter(size)


@uncollected
def rasterize(
    picture: Pictures, size: PointLike, background: ColorLike | None = None
) -> NDArray[np.uint8]:
    """A (height, width, 4) array of straight RGBA. `size` is (width, height)."""
    pixels = as_size(size)
    backdrop = None if background is None else rect(0, 0, *pixels, fill=background)
    raster = CpuPainter(pixels).paint(group(backdrop, group(picture)))
    is_opaque = backdrop and isinstance(backdrop.fill, Color) and backdrop.fill.a == 1
    return raster if is_opaque else straighten(raster)
