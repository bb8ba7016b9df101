"""Frames, each painted from the first thing that has changed since the last."""

import numpy as np

from vivant.geometry.transform import IDENTITY
from vivant.paint.cpu.layers import Layers
from vivant.paint.cpu.marks import Mark, count_unchanged
from vivant.paint.cpu.runs import is_path_crowd, paint_crowd, plan
from vivant.paint.cpu.shapes import hides_all
from vivant.paint.cpu.sheet import Sheet
from vivant.paint.raster import Raster, Window, blank, flood, frame_to_fill, full_window
from vivant.picture.collector import uncollected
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

    @uncollected
    def paint(self, picture: Picture, out: Raster | None = None) -> Raster:
        """Paint a picture whose units are pixels on a clear sheet: `out`, or a new raster."""
        raster = frame_to_fill(self.size, out)
        sheet, marks = Sheet(raster), plan([picture], IDENTITY, full_window(raster))
        hiding = [n for n, it in enumerate(marks[:_BACKDROP_DEPTH]) if hides_all(it, sheet.frame)]
        del marks[: max(hiding, default=0)]
        last, self._last = self._last, marks
        same = count_unchanged(marks, last)
        self._layers.next_frame()

        if self._ground is not None and 0 < self._settled <= same:
            ground, done = self._ground, self._settled
        else:
            # One row of one colour is quicker to repeat than a frame is to copy.
            ground, self._settled = blank((self.size[0], 1)), 0
            color = _plain_color(marks[0].node) if hiding else None
            flood(ground, color)
            done = 1 if color else 0
        start = None if hiding and not done else ground
        if same > done:
            self._paint_from(start, sheet, marks[done:same])
            self._ground = np.empty_like(raster) if self._ground is None else self._ground
            np.copyto(self._ground, raster)
            self._settled, done, start = same, same, None
        self._paint_from(start, sheet, marks[done:])
        return raster

    def _paint_from(self, ground: Raster | None, sheet: Sheet, marks: list[Mark]) -> None:
        """The sheet starts as `ground`, if there is one. One row of it may serve for all."""
        if marks and marks[0].window == sheet.frame and is_path_crowd(marks[0].node):
            paint_crowd(sheet.raster, marks.pop(0), ground)
        elif ground is not None:
            np.copyto(sheet.raster, ground)
        self._layers.paint(sheet, marks)

    def paint_over(self, picture: Picture, raster: Raster, window: Window) -> None:
        """Paint on what a raster already holds, within a window of it."""
        self._layers.next_frame()
        self._layers.paint(Sheet(raster), plan([picture], IDENTITY, window))


def _plain_color(node: Picture) -> Color | None:
    if isinstance(node, Shape) and isinstance(node.fill, Color) and node.stroke is None:
        return node.fill
    return None
