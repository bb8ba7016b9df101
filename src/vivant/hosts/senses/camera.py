"""A camera on this machine. A thread reads and tracks it, so the picture never waits for it."""

import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property

import av
import numpy as np
from numpy.typing import NDArray

from vivant.errors import VivantError
from vivant.geometry.arrays import read_only
from vivant.geometry.box import Box
from vivant.hosts.senses.inspection import camera_panel
from vivant.live.local import LocalSession
from vivant.live.senses.visitors import LiveVisitors
from vivant.media.video.conversion import Converter, Orientation
from vivant.media.video.devices import CameraDevice
from vivant.picture.assets import Bitmap
from vivant.picture.nodes import Picture
from vivant.scene.camera.tracking import Visitor, VisitorTracker, grid_for

# Seconds: between tries at a camera that has gone, and of silence until it counts as gone.
_RETRY_TIME, _SILENCE = 1.0, 2.0
# Seconds to wait for the first frame, before the scene starts without it.
_OPENING_TIME = 5.0
_MIRROR = Orientation(across=-1)


@dataclass
class _Shot:
    frame: av.VideoFrame
    visitors: list[Visitor]
    covered: NDArray[np.bool_]
    converter: Converter
    taken: float

    @property
    def size(self) -> Box:
        return Box(self.frame.width, self.frame.height)

    @cached_property
    def bitmap(self) -> Bitmap:
        return Bitmap(read_only(self.converter.pixels(self.frame, self.size)))


class Camera:
    """One that cannot open is an error, unless it `waits`. One that goes later is waited for."""

    def __init__(
        self,
        session: LocalSession,
        number: int,
        say: Callable[[str], None],
        *,
        waits: bool = False,
        frames: Callable[[], Generator[av.VideoFrame]] | None = None,
    ) -> None:
        self._session, self._say, self._name = session, say, f"Camera {number}"
        self._frames = frames or CameraDevice(number).frames
        self._visitors, self._is_missed = LiveVisitors(), False
        self._shown: _Shot | None = None
        # The thread sets these two.
        self._latest: _Shot | None = None
        self._failure: VivantError | None = None
        self._has_tried, self._closing = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._watch, name="vivant camera", daemon=True)
        self._thread.start()
        self._has_tried.wait(_OPENING_TIME)
        if self._failure is not None and not waits:
            self.close()
            raise self._failure

    def poll(self, now: float) -> None:
        shot, session = self._latest, self._session
        if shot is None or time.monotonic() - shot.taken > _SILENCE:
            if not self._is_missed:
                unopened = self._failure or f"{self._name} gives no picture."
                cause = f"{self._name} has stopped." if self._shown else unopened
                self._say(f"{cause} The scene plays on, and waits for it.")
                self._visitors.clear(session)
            self._shown, self._is_missed = None, True
        elif shot is not self._shown and not session.paused:
            if self._is_missed:
                self._say(f"{self._name} is on.")
            self._visitors.show(session, lambda: shot.bitmap, shot.size, shot.visitors)
            self._shown, self._is_missed = shot, False

    def inspect(self, width: float, height: float) -> Picture:
        shot, box = self._latest, self._session.box
        if shot is None or self._is_missed:
            return camera_panel(f"{self._name}: no picture", None, [], None, box, (width, height))
        title = f"{self._name}, mirrored"
        return camera_panel(title, shot.bitmap, shot.visitors, shot.covered, box, (width, height))

    def close(self) -> None:
        self._closing.set()
        self._thread.join(_SILENCE)

    def _watch(self) -> None:
        tracker = VisitorTracker()
        while not self._closing.is_set():
            try:
                self._track(tracker)
            except VivantError as error:
                self._failure = error
            except av.FFmpegError as error:
                self._failure = VivantError(f"{self._name} cannot be read: {error.strerror}.")
            self._latest = None
            self._has_tried.set()
            tracker.reset()
            self._closing.wait(_RETRY_TIME)

    def _track(self, tracker: VisitorTracker) -> None:
        small, whole, last = Converter(_MIRROR), Converter(_MIRROR), 0.0
        with closing(self._frames()) as frames:
            for frame in frames:
                cells = small.small(frame, grid_for(frame.width, frame.height))
                # Frames that waited in the driver arrive together, so go by when they were taken.
                stamp = time.monotonic() if frame.time is None else frame.time
                visitors, last = tracker.update(cells, stamp - last), stamp
                self._latest = _Shot(frame, visitors, tracker.covered, whole, time.monotonic())
                self._has_tried.set()
                if self._closing.is_set():
                    return
