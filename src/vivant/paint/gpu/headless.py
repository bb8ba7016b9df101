"""Painting with no window."""

import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from vivant.paint.gpu.device import GL_VERSION, Device, is_software, no_opengl, warn_if_software
from vivant.paint.gpu.frames import Frames
from vivant.paint.gpu.library import moderngl
from vivant.paint.raster import Raster, frame_to_fill
from vivant.picture.nodes import Picture
from vivant.scene.stage import Size

# EGL lists each card, even one that we may not open, and then Mesa's software driver.
_MOST_DEVICES = 16

# By process, since a forked child has none of its parent's threads.
_started: dict[int, tuple[ThreadPoolExecutor, Device]] = {}
_starting = threading.Lock()


class GpuPainter:
    """Paints frames of one size, from any thread.

    A context belongs to a thread. So all painters in a process share one that has its own, and
    none disturbs a window's context or the caller's.
    """

    def __init__(self, size: Size) -> None:
        self.size = size
        self._thread, self.device = _shared()
        self._frames = Frames(self.device)
        warn_if_software(self.device.renderer)

    def paint(self, picture: Picture, out: Raster | None = None) -> Raster:
        """Paint a picture whose units are pixels on a clear target: `out`, or a new raster."""
        raster = frame_to_fill(self.size, out)
        self._thread.submit(self._read_back, picture, raster).result()
        return raster

    def _read_back(self, picture: Picture, raster: Raster) -> None:
        with self._frames.painted(picture, self.size) as target:
            target.framebuffer.read_into(raster, target.box, components=4)


def _shared() -> tuple[ThreadPoolExecutor, Device]:
    with _starting:
        if os.getpid() not in _started:
            thread = ThreadPoolExecutor(1, thread_name_prefix="vivant-gpu")
            _started[os.getpid()] = thread, thread.submit(open_device).result()
        return _started[os.getpid()]


def open_device() -> Device:
    """A new context, current on this thread. It is a GPU's if there is one."""
    try:
        if sys.platform == "linux":
            gl = _best_of_egl()
        else:
            gl = moderngl.create_context(GL_VERSION, standalone=True)
    except Exception as error:  # moderngl raises nothing narrower.
        raise no_opengl(error) from None
    return Device(gl)


def _best_of_egl() -> moderngl.Context:
    software = None
    for index in range(_MOST_DEVICES):
        with suppress(Exception):
            gl = _egl(index)
            if not is_software(gl.info["GL_RENDERER"]):
                return gl
            software = software or gl
    if software is None:
        return _egl(0)  # For its error.
    software.mglo.__enter__()  # Makes it current again.
    return software


def _egl(index: int) -> moderngl.Context:
    # Named in full, or each try would run ldconfig to find them.
    settings: dict[str, Any] = {"libgl": "libGL.so.1", "libegl": "libEGL.so.1"}
    settings |= {"backend": "egl", "device_index": index}
    return moderngl.create_context(GL_VERSION, standalone=True, **settings)
