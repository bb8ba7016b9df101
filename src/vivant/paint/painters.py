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
from vivant.picture.style import as_fill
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
    fill, whole = None if background is None else as_fill(background), group(picture)
    if fill is None or type(fill) is Color:
        raster = CpuPainter(pixels, fill).paint(whole)
        return raster if fill and fill.a == 1 else straighten(raster)
    return straighten(CpuPainter(pixels).paint(group(rect(0, 0, *pixels, fill=fill), whole)))
