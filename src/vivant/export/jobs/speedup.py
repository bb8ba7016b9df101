"""Whether more processes would finish a job sooner, judged from how it goes in one."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from vivant.export.frames.source import FrameSource
from vivant.paint.kernels.threads import thread_count

# Seconds to watch, and frames, before judging.
_WATCH_SECONDS, _WATCH_FRAMES = 0.4, 2
# An encoder looks ahead, and is hard at work only after this many frames. Until then it is taken
# to need this many seconds for each pixel.
_LOOKAHEAD, _ENCODER_SECONDS = 24, 12e-9
# Seconds until a new worker paints its first frame.
_START_UP = 1.0
# Splitting must promise to be this much faster, as it has costs that are not counted here.
_MARGIN = 1.2
# The share of free memory that workers may take.
_MEMORY_SHARE = 0.7
# Bytes that an encoder comes to hold for each pixel.
_ENCODER_BYTES = 100


class _Clocks(NamedTuple):
    """In seconds."""

    wall: float
    busy: float  # on all of this process's threads
    painting: float  # on the one thread that runs the scene
    stepping: float
    idle: float  # on the machine's cores


class SpeedupEstimator:
    def __init__(self, source: FrameSource) -> None:
        self._source = source
        self._frames = self._watched = 0
        self._since = self._clocks()
        self._judged = 0.0

    def best_workers(self, left: int, missing: Callable[[], list[range]]) -> int:
        """Call after each frame. `left` remain here, and workers would make `missing` anew."""
        self._frames, self._watched = self._frames + 1, self._watched + 1
        # The first frame fills caches, and the next few the encoder. They say little of the rest.
        if self._frames in (1, _LOOKAHEAD):
            self._since, self._watched = self._clocks(), 0
        waited = time.perf_counter() - max(self._since.wall, self._judged)
        if waited < _WATCH_SECONDS or self._watched < _WATCH_FRAMES:
            return 1
        if len(unfinished := missing()) < 2:
            return 1
        now = self._clocks()
        self._judged = now.wall
        each = _Clocks(*((a - b) / self._watched for a, b in zip(now, self._since, strict=True)))
        if self._frames < _LOOKAHEAD:
            width, height = self._source.spec.size
            each = each._replace(busy=each.busy + _ENCODER_SECONDS * width * height)
        cores = thread_count()
        workers = min(cores, len(unfinished), _affordable(self._source))
        pace = max(each.painting, each.busy / cores)
        # With no core idle, any time beyond that went to other programs, and still would.
        if each.idle > each.wall / 2:
            pace = max(pace, each.wall)
        length, rounds = len(unfinished[0]), -(-len(unfinished) // workers)
        frames = length * len(unfinished)
        # The coordinator takes every step too, to hand out checkpoints.
        split = max(
            rounds * length * max(pace, each.busy * workers / cores),
            frames * (each.busy + each.stepping) / cores,
            (frames - length) * each.stepping + length * pace,
        )
        return workers if _MARGIN * (_START_UP + split) < left * pace else 1

    def _clocks(self) -> _Clocks:
        own = time.perf_counter(), time.process_time(), time.thread_time()
        # Cores that this process may not use are of no help, however idle.
        mine = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
        cores = enumerate(psutil.cpu_times(percpu=True))
        idle = sum(times.idle for core, times in cores if mine is None or core in mine)
        return _Clocks(*own, self._source.stepping, idle)


def _affordable(source: FrameSource) -> int:
    """How many processes like this one fit in free memory."""
    width, height = source.spec.size
    each = psutil.Process().memory_info().rss + _ENCODER_BYTES * width * height
    free = psutil.virtual_memory().available
    # A container's own limit, which the system's figure ignores. It reads "max" if there is none.
    with suppress(OSError, ValueError):
        free = min(free, int(Path("/sys/fs/cgroup/memory.max").read_text()) - each)
    return max(1, int(_MEMORY_SHARE * free / each))
