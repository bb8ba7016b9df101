"""A run's frames as pixels."""

import numpy as np

from vivant.geometry.arrays import read_only
from vivant.geometry.box import Box
from vivant.paint.kept import KeptPaint
from vivant.paint.painters import make_painter
from vivant.paint.raster import Raster, straighten
from vivant.picture.assets import Bitmap
from vivant.picture.nodes import Group, Image, Picture
from vivant.scene.run import Run


class SceneRenderer:
    """Paints a run at any time. It follows `run.size`, and keeps the paint of `clear=False`."""

    def __init__(self, run: Run, painter: str = "cpu") -> None:
        self.run = run
        self._kind = painter
        self._painter = make_painter(painter, run.size)
        self._kept = None if run.stage.clear else KeptPaint(run)

    def picture(self, t: float) -> Picture:
        """All that shows at `t` seconds, in pixels. Kept paint is an image in it."""
        if self._kept is None:
            return self.run.picture(t)
        pixels = Bitmap(read_only(straighten(self.frame(t))))
        return Group((Image(pixels, (0.0, 0.0), Box(*self.run.size)),))

    def frame(self, t: float, out: Raster | None = None) -> Raster:
        """The pixels at `t` seconds, premultiplied."""
        if self._kept is not None:
            kept = self._kept.at(self.run.step_at(t))
            out = np.empty_like(kept) if out is None else out
            np.copyto(out, kept)
            return out
        if self._painter.size != self.run.size:
            self._painter = make_painter(self._kind, self.run.size)
        return self._painter.paint(self.picture(t), out)

    def catch_up(self) -> None:
        """For `Live.on_step`: keep the paint of the step just taken, if the scene keeps any."""
        if self._kept is not None:
            self._kept.catch_up()
