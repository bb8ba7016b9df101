"""The paint of a scene with `clear=False`: each step's view over the last, in order."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.arrays import read_only
from vivant.geometry.box import Box
from vivant.geometry.transform import Transform
from vivant.paint.cpu import CpuPainter
from vivant.paint.plan.boxes import PixelBox, overlap
from vivant.paint.raster import Raster, blank, box_of, flood, straighten
from vivant.picture.assets import Bitmap
from vivant.picture.nodes import Group, Image
from vivant.scene.checkpoints import Checkpoints
from vivant.scene.run import Run

# Copies to seek back to: five of a fading scene at 1080p, or sixteen of one that does not fade.
_CHECKPOINT_BYTES = 128 * 2**20


@dataclass(slots=True)
class _Paint:
    """The output after a step. It includes the background, so that blend modes act on that."""

    raster: Raster
    place: PixelBox  # of the scene's box on the raster
    viewport: Transform
    restarts: int
    step: int = -1
    remainders: NDArray[np.int16] | None = None  # parts of a level, while fading
    residuals: NDArray[np.int64] | None = None  # parts of a level, from faint paint

    def own_residuals(self) -> NDArray[np.int64]:
        if self.residuals is None:
            self.residuals = np.zeros(self.raster.shape[:2], dtype=np.int64)
        return self.residuals


class KeptPaint:
    """Follows a run step by step, so the paint is the same at any frame rate."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._painter = CpuPainter(run.size)
        self.state: _Paint | None = None
        self._checkpoints = Checkpoints[_Paint](run.stage.rate, _CHECKPOINT_BYTES)

    def at(self, step: int) -> Raster:
        """The pixels after `step`, which hold until the next call. The run seeks as needed."""
        now = self.state.step if self.state and self.state.step <= step else -1
        nearest = self._checkpoints.latest(now, step)
        if nearest or now < 0:
            self.state, now = nearest, nearest.step if nearest else -1
        for later in range(now + 1, step + 1):
            self._checkpoints.offer(later, self._add(later))
        self._run.seek(step)
        return self._fitted().raster

    def catch_up(self) -> None:
        """Paint the step that the run has just taken, and never seek."""
        step = self._run.world.step
        if self.state is None or self.state.step != step:
            # Live input may have changed what they lead to.
            self._checkpoints.forget_from(step)
            self._add(step)

    def kept_source(self) -> Bitmap:
        """A copy of the paint so far."""
        raster = self._fitted().raster
        return _copied(raster, box_of(raster))

    def _add(self, step: int) -> _Paint:
        run = self._run
        run.seek(step)
        if self.state and (self.state.restarts != run.world.restarts or self.state.step > step):
            self.state = None
        paint = self._fitted()
        # Should painting fail half way, the next call starts from a checkpoint.
        self.state = None
        if run.stage.fade and paint.step >= 0:
            self._fade(paint, 0.5 ** ((step - paint.step) / run.stage.rate / run.stage.fade))
        scissor = overlap(paint.place, box_of(paint.raster))
        run.read_paint = partial(_copied, paint.raster)
        try:
            picture = Group((run.view(step / run.stage.rate),), run.viewport)
        finally:
            run.read_paint = None
        self._painter.paint_over(picture, paint.raster, scissor, paint.own_residuals, step)
        paint.step, self.state = step, paint
        return paint

    def _fade(self, paint: _Paint, factor: float) -> None:
        from vivant.paint.kernels.shading.levels import fade, no_remainders

        if paint.remainders is None:
            paint.remainders = no_remainders(paint.raster)
        fade(paint.raster, paint.remainders, self._bare((1, 1)).reshape(4), factor)

    def _fitted(self) -> _Paint:
        """The paint so far, moved to where the scene now lies on the output."""
        run, old = self._run, self.state
        corners = run.viewport.apply([(0, 0), run.world.box]).reshape(4).tolist()
        left, top, right, bottom = map(round, corners)
        place = left, top, max(right, left + 1), max(bottom, top + 1)
        paint = old or _Paint(self._bare(run.size), place, run.viewport, run.world.restarts)
        if paint.viewport != run.viewport or paint.raster.shape[1::-1] != run.size:
            paint.raster, paint.remainders, paint.residuals = self._moved(paint), None, None
        paint.place, paint.viewport, self.state = place, run.viewport, paint
        return paint

    def _moved(self, old: _Paint) -> Raster:
        change = self._run.viewport @ old.viewport.inverse()
        corners = change.apply([(0, 0), old.raster.shape[1::-1]]).reshape(4).tolist()
        left, top, right, bottom = map(round, corners)
        image = Image(Bitmap(straighten(old.raster)), (left, top), Box(right - left, bottom - top))
        raster = CpuPainter(self._run.size).paint(image)
        return np.where(raster[..., 3:] > 0, raster, self._bare((1, 1)))

    def _bare(self, size: tuple[int, int]) -> Raster:
        flood(raster := blank(size), self._run.stage.background)
        return raster


def _copied(raster: Raster, box: PixelBox) -> Bitmap:
    return Bitmap(read_only(straighten(raster[box[1] : box[3], box[0] : box[2]].copy())))
