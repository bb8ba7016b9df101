"""Frames, each painted on the backdrop that the plan says is unchanged."""

from collections.abc import Iterator
from contextlib import contextmanager

from vivant.paint.gpu.device import Device
from vivant.paint.gpu.executor import paint_items
from vivant.paint.gpu.images import composite, frame_of
from vivant.paint.gpu.targets import COLOR, RenderTarget
from vivant.paint.plan.draw_batches import RASTER_PROFILE
from vivant.paint.plan.planner import Planner
from vivant.picture.nodes import Picture
from vivant.scene.stage import Size


class Frames:
    """Use it on the device's thread. It holds nothing of Skia's, so any thread may drop it."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self._planner = Planner(RASTER_PROFILE)
        self._backdrop: RenderTarget | None = None

    @contextmanager
    def painted(self, picture: Picture, size: Size) -> Iterator[RenderTarget]:
        """A frame, on a target. The GPU may still be working on it."""
        device, backdrop = self.device, self._backdrop
        device.next_frame()
        with device.targets.borrow(size) as target:
            if backdrop is None or backdrop.size != size:
                backdrop = self._backdrop = RenderTarget(device.gl, size, COLOR)
            plan = self._planner.plan(picture, size)
            if plan.reuses_backdrop:
                composite(device, target, backdrop, frame_of(size), target.box)
            if plan.backdrop:
                try:
                    paint_items(device, target, plan.backdrop)
                    backdrop.clear()
                    composite(device, backdrop, target, frame_of(size), target.box)
                except BaseException:
                    self._planner.forget()
                    raise
            paint_items(device, target, plan.items)
            yield target
