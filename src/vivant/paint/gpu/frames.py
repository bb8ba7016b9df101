"""Frames, each painted from the first thing that has changed since the last."""

from collections.abc import Iterator
from contextlib import contextmanager

from vivant.geometry.transform import IDENTITY
from vivant.paint.cpu.marks import Mark, count_unchanged
from vivant.paint.cpu.runs import plan
from vivant.paint.gpu.device import Device
from vivant.paint.gpu.images import frame_of, lay
from vivant.paint.gpu.layers import paint_marks
from vivant.paint.gpu.sheets import COLOR, Sheet
from vivant.picture.nodes import Picture
from vivant.scene.stage import Size


class Frames:
    """Use it on the device's thread. It holds nothing of Skia's, so any thread may drop it."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self._last: list[Mark] = []
        # The frame as it was after its first few marks, which have not changed lately.
        self._settled = 0
        self._ground: Sheet | None = None

    @contextmanager
    def painted(self, picture: Picture, size: Size) -> Iterator[Sheet]:
        """A frame, on a sheet. The GPU may still be working on it."""
        device, ground = self.device, self._ground
        device.next_frame()
        with device.sheets.borrow(size) as sheet:
            marks = plan([picture], IDENTITY, sheet.whole)
            last, self._last = self._last, marks
            same = count_unchanged(marks, last)
            if ground is None or ground.size != size:
                ground = self._ground = Sheet(device.gl, size, COLOR)
                same = 0
            if self._settled > same:
                self._settled = 0
            if self._settled:
                lay(device, sheet, ground, frame_of(size), sheet.whole)
            if same > self._settled:
                paint_marks(device, sheet, marks[self._settled : same], sheet.whole)
                ground.clear()
                lay(device, ground, sheet, frame_of(size), sheet.whole)
                self._settled = same
            paint_marks(device, sheet, marks[same:], sheet.whole)
            yield sheet
