"""The CPU painter.

    marks    a picture as a flat list, with transforms composed in 64 bits
    runs     long runs of paths, letters and small images, for one kernel call each
    painter  paints the list, from the first mark that changed since the last frame
    layers   groups with a sheet of their own: opacity, clip, blend mode, blur and echo
    blurring the grid that a blur is worked on
    shapes   Skia for outlines, and our kernels for what lies inside large ones
    images   images, sprites and meshes

How a mark is painted depends on that mark alone, so nothing that is kept changes a pixel.
"""

from vivant.paint.cpu.painter import CpuPainter

__all__ = ["CpuPainter"]
