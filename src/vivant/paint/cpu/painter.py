"""Frames, each painted on the backdrop that the plan says is unchanged."""

from functools import lru_cache

import numpy as np

from vivant.geometry.arrays import read_only
from vivant.geometry.transform import IDENTITY
from vivant.paint.cpu.batches import CPU_PROFILE, MEASURING_PROFILE
from vivant.paint.cpu.executor import Executor
from vivant.paint.cpu.faint import Residuals, paint_with_residuals
from vivant.paint.cpu.target import RenderTarget
from vivant.paint.plan.boxes import PixelBox
from vivant.paint.plan.display_list import Item, compile_pictures
from vivant.paint.plan.planner import Planner
from vivant.paint.raster import Raster, blank, box_of, flood, frame_to_fill
from vivant.picture.collector import uncollected
from vivant.picture.color import Color
from vivant.picture.nodes import Picture
from vivant.scene.stage import Size


class CpuPainter:
    """Paints frames of one size, on one thread at a time. They start clear, or as `background`."""

    def __init__(self, size: Size, background: Color | None = None) -> None:
        self.size, self._background = size, background
        self._executor = Executor()
        self._planner = Planner(CPU_PROFILE, clears_to_color=True)
        self._backdrop: Raster | None = None

    @uncollected
    def paint(self, picture: Picture, out: Raster | None = None) -> Raster:
        """Paint a picture whose units are pixels on `out`, or on a new raster."""
        raster, plan = frame_to_fill(self.size, out), self._planner.plan(picture, self.size)
        self._executor.next_frame()
        start = self._backdrop if plan.reuses_backdrop else None
        if not (plan.reuses_backdrop or plan.starts_opaque):
            start = _row_of(plan.clear_color or self._background, self.size[0])
        target = RenderTarget(raster, start)
        if plan.backdrop:
            try:
                self._executor.paint(target, plan.backdrop)
                self._backdrop = np.empty_like(raster) if self._backdrop is None else self._backdrop
                np.copyto(self._backdrop, target.raster)
            except BaseException:
                self._planner.forget()
                raise
        self._executor.paint(target, plan.items)
        return target.raster

    def paint_items(self, items: list[Item]) -> Raster:
        """Execute a display list on a new, clear raster."""
        self._executor.paint(target := RenderTarget(blank(self.size)), items)
        return target.raster

    def paint_over(
        self, picture: Picture, raster: Raster, scissor: PixelBox, residuals: Residuals, step: int
    ) -> None:
        """Paint on what a raster already holds, within a box of it."""
        self._executor.next_frame(step)
        items = compile_pictures([picture], IDENTITY, scissor, MEASURING_PROFILE, box_of(raster))
        paint_with_residuals(self._executor, raster, items, residuals)


@lru_cache(maxsize=4)
def _row_of(color: Color | None, width: int) -> Raster:
    flood(row := blank((width, 1)), color)
    return read_only(row)
