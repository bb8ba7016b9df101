"""The CPU painter. It executes the display list of `paint/plan`.

    painter   frames, on the backdrop that has not changed
    executor  draws in order, and layers: blur, recolouring, clip, mask, opacity and blend mode
    shapes    Skia for outlines, and our kernels for what lies inside large ones
    images    images, sprites and meshes
    target    a raster that both Skia and our kernels paint on

How an item is painted depends on that item alone, so nothing that is kept changes a pixel.
"""

from vivant.paint.cpu.painter import CpuPainter

__all__ = ["CpuPainter"]
