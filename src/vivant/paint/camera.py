"""A run's frames as pixels."""

from vivant.paint.painters import make_painter
from vivant.paint.raster import Raster
from vivant.picture.nodes import Picture
from vivant.scene.run import Run


class Camera:
    """Paints a run at any time. It follows `run.size`, and keeps the paint of `clear=False`."""

    def __init__(self, run: Run, painter: str = "cpu") -> None:
        self.run = run
        self._kind = painter
        self._painter = make_painter(painter, run.size)

    def picture(self, t: float) -> Picture:
        """All that shows at `t` seconds, in pixels. Kept paint is an image in it."""
        return self.run.picture(t)

    def frame(self, t: float, out: Raster | None = None) -> Raster:
        """The pixels at `t` seconds, premultiplied."""
        if self._painter.size != self.run.size:
            self._painter = make_painter(self._kind, self.run.size)
        return self._painter.paint(self.picture(t), out)

    def catch_up(self) -> None:
        """For `Live.on_step`: keep the paint of the step just taken, if the scene keeps any."""
