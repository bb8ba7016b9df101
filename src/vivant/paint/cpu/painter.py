"""Frames, each painted from the first thing that has changed since the last."""

from itertools import compress, count
from operator import ne

import numpy as np

from vivant.geometry.transform import IDENTITY
from vivant.paint.cpu.layers import Layers
from vivant.paint.cpu.marks import Mark
from vivant.paint.cpu.runs import plan
from vivant.paint.cpu.shapes import hides_all
from vivant.paint.cpu.sheet import Sheet
from vivant.paint.raster import Raster, Window, whole
from vivant.picture.color import Color
from vivant.picture.nodes import Picture, Shape
from vivant.scene.stage import Size

# A backdrop that hides all beneath it is looked for among this many marks.
_BACKDROP_DEPTH = 8


class CpuPainter:
    """Paints frames of one size, on one thread at a time."""

    def __init__(self, size: Size) -> None:
        self.size = size
        self._layers = Layers()
        self._last: list[Mark] = []
        # The frame as it was after its first few marks, which have not changed lately.
        self._settled = 0
        self._ground: Raster | None = None

    def paint(self, picture: Picture, out: Raster | None = None) -> Raster:
        """Paint a picture whose units are pixels on a clear sheet: `out`, or a new raster."""
        shape = self.size[1], self.size[0], 4
        raster = np.empty(shape, dtype=np.uint8) if out is None else out
        if raster.shape != shape or raster.dtype != np.uint8 or not raster.flags.carray:
            raise ValueError(f"`out` must be a writable, contiguous {shape} array of uint8.")
        sheet, marks = Sheet(raster), plan([picture], IDENTITY, whole(raster))
        hiding = [n for n, it in enumerate(marks[:_BACKDROP_DEPTH]) if hides_all(it, sheet.frame)]
        del marks[: max(hiding, default=0)]
        last, self._last = self._last, marks
        same = next(compress(count(), map(ne, marks, last)), min(len(marks), len(last)))
        self._layers.next_frame()

        if self._ground is not None and 0 < self._settled <= same:
            np.copyto(raster, self._ground)
        else:
            self._settled = 0
            if not hiding:
                raster.fill(0)
        done = self._settled
        if same > done and not (same == 1 and hiding and _is_flat(marks[0])):
            self._layers.paint(sheet, marks[done:same])
            self._ground = np.empty_like(raster) if self._ground is None else self._ground
            np.copyto(self._ground, raster)
            done = self._settled = same
        self._layers.paint(sheet, marks[done:])
        return raster

    def paint_over(self, picture: Picture, raster: Raster, window: Window) -> None:
        """Paint on what a raster already holds, within a window of it."""
        self._layers.next_frame()
        self._layers.paint(Sheet(raster), plan([picture], IDENTITY, window))


def _is_flat(mark: Mark) -> bool:
    """One colour is quicker to paint again than to copy."""
    return isinstance(mark.node, Shape) and isinstance(mark.node.fill, Color)
