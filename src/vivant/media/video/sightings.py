"""A video file through the tracker: once, in order, and only as far as it is asked for."""

import threading
from dataclasses import replace
from functools import lru_cache

import numpy as np

from vivant.media.video.frames import Decoder, contents_of
from vivant.picture.assets import File
from vivant.scene.camera.recorded import RecordedVisitors
from vivant.scene.camera.tracking import Visitor, VisitorTracker, grid_for

# The background starts as the median of so many seconds, so the file need not open on an empty one.
_PRIMING_TIME = 3.0
_MOST_PRIMING_FRAMES = 180


class TrackedFile:
    """The `Sightings` of a file. Every process that reads it finds the same."""

    def __init__(self, file: File) -> None:
        self._contents = contents_of(file)
        self._starts = self._contents.video.starts
        self._grid = grid_for(*self._contents.video.size)
        self._tracker, self._lock = VisitorTracker(), threading.Lock()
        self._decoder: Decoder | None = None
        self._found: list[list[Visitor]] = []

    def __getitem__(self, index: int) -> list[Visitor]:
        with self._lock:
            try:
                while len(self._found) <= index:
                    self._track(len(self._found))
            except BaseException:  # Ctrl-C or a watchdog may have stopped it within a frame.
                self._tracker, self._decoder, self._found = VisitorTracker(), None, []
                raise
            return self._found[index]

    def _track(self, index: int) -> None:
        starts = self._starts
        if self._decoder is None:
            self._decoder = self._contents.decoder()
            count = sum(each < _PRIMING_TIME for each in starts[:_MOST_PRIMING_FRAMES])
            opening = [self._decoder.read_small(n, self._grid) for n in range(count)]
            self._tracker.update(np.median(opening, axis=0).astype(np.uint8), 0.0)
        dt = starts[index] - starts[index - 1] if index else 0.0
        self._found.append(self._tracker.update(self._decoder.read_small(index, self._grid), dt))
        if index == len(starts) - 1:
            self._decoder.close()


@lru_cache(maxsize=8)
def visitors_in(file: File) -> RecordedVisitors:
    return RecordedVisitors(replace(contents_of(file).video, loop=True), TrackedFile(file))
