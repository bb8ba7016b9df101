"""Frames, each painted on the backdrop that the plan says is unchanged."""

import numpy as np

from vivant.geometry.transform import IDENTITY
from vivant.paint.cpu.executor import Executor, is_path_crowd, paint_path_crowd
from vivant.paint.cpu.faint import Residuals, paint_with_residuals
from vivant.paint.cpu.target import RenderTarget
from vivant.paint.plan.boxes import PixelBox
from vivant.paint.plan.display_list import Draw, Item, compile_pictures
from vivant.paint.plan.draw_batches import RASTER_PROFILE
from vivant.paint.plan.planner import Planner
from vivant.paint.raster import Raster, blank, box_of, flood, frame_to_fill
from vivant.picture.collector import uncollected
from vivant.picture.nodes import Picture
from vivant.scene.stage import Size


class CpuPainter:
    """Paints frames of one size, on one thread at a time."""

    def __init__(self, size: Size) -> None:
        self.size = size
        self._executor = Executor()
        self._planner = Planner(RASTER_PROFILE, clears_to_color=True)
        self._backdrop: Raster | None = None

    @uncollected
    def paint(self, picture: Picture, out: Raster | None = None) -> Raster:
        """Paint a picture whose units are pixels on a clear raster: `out`, or a new one."""
        raster = frame_to_fill(self.size, out)
        target, plan = RenderTarget(raster), self._planner.plan(picture, self.size)
        self._executor.next_frame()
        start = self._backdrop if plan.reuses_backdrop else None
        if not (plan.reuses_backdrop or plan.starts_opaque):
            flood(start := blank((self.size[0], 1)), plan.clear_color)
        if plan.backdrop:
            try:
                self._paint_from(start, target, plan.backdrop)
                self._backdrop = np.empty_like(raster) if self._backdrop is None else self._backdrop
                np.copyto(self._backdrop, raster)
            except BaseException:
                self._planner.forget()
                raise
            start = None
        self._paint_from(start, target, plan.items)
        return raster

    def _paint_from(self, start: Raster | None, target: RenderTarget, items: list[Item]) -> None:
        """The target starts as `start`, if there is one. One row of it may serve for all."""
        first, raster = items[0] if items else None, target.raster
        if isinstance(first, Draw) and first.scissor == box_of(raster) and is_path_crowd(first):
            paint_path_crowd(raster, first, start)
            items = items[1:]
        elif start is not None:
            np.copyto(raster, start)
        self._executor.paint(target, items)

    def paint_items(self, items: list[Item]) -> Raster:
        """Execute a display list on a new, clear raster."""
        self._executor.paint(target := RenderTarget(blank(self.size)), items)
        return target.raster

    def paint_over(
        self, picture: Picture, raster: Raster, scissor: PixelBox, residuals: Residuals
    ) -> None:
        """Paint on what a raster already holds, within a box of it."""
        self._executor.next_frame()
        items = compile_pictures([picture], IDENTITY, scissor, RASTER_PROFILE, box_of(raster))
        paint_with_residuals(self._executor, raster, items, residuals)
