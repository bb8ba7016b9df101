"""Whether more processes would finish a job sooner, judged from how it goes in one."""

import time
from contextlib import suppress
from pathlib import Path

from vivant.export.film import Film
from vivant.paint.bands import thread_count

# Seconds to watch, and frames, before judging. An encoder takes a moment to fill its threads.
_WATCH_SECONDS, _WATCH_FRAMES = 0.4, 2
# Seconds until a new worker paints its first frame.
_START_UP = 1.0
# Splitting must promise to be this much faster, as it has costs that are not counted here.
_MARGIN = 1.15
# The share of free memory that workers may take.
_MEMORY_SHARE = 0.7
# Bytes that an encoder comes to hold for each pixel, once it looks ahead in full.
_ENCODER_BYTES = 100


class Gauge:
    def __init__(self, film: Film) -> None:
        self._film = film
        self._frames = -1
        self._since = (0.0, 0.0, 0.0)
        self._affordable: int | None = None

    def best_workers(self, left: int, unfinished: list[range]) -> int:
        """Call after each frame. `left` frames remain, of chunks that workers would start anew."""
        self._frames += 1
        now = time.perf_counter(), time.process_time(), self._film.stepping
        if not self._frames:
            # The first frame fills caches, and says little about the rest.
            self._since = now
        wall, busy, stepping = (a - b for a, b in zip(now, self._since, strict=True))
        if wall < _WATCH_SECONDS or self._frames < _WATCH_FRAMES or len(unfinished) < 2:
            return 1
        cores = thread_count()
        workers = min(cores, len(unfinished))
        for _ in range(2):
            frames, rounds = len(unfinished) * len(unfinished[0]), -(-len(unfinished) // workers)
            # The coordinator takes every step too, to hand out checkpoints.
            split = max(
                rounds * len(unfinished[0]) * min(busy, wall * workers),
                frames * (busy + stepping) / cores,
                (frames - len(unfinished[0])) * stepping + len(unfinished[0]) * wall,
            )
            if _MARGIN * (_START_UP + split / self._frames) >= left * wall / self._frames:
                return 1
            self._affordable = self._affordable or _affordable(self._film)
            workers = min(workers, self._affordable)
        return workers


def _affordable(film: Film) -> int:
    """How many processes like this one fit in free memory."""
    import psutil

    width, height = film.plan.size
    each = psutil.Process().memory_info().rss + _ENCODER_BYTES * width * height
    free = psutil.virtual_memory().available
    # A container's own limit, which the system's figure ignores. It reads "max" if there is none.
    with suppress(OSError, ValueError):
        most, used = (
            int(Path(f"/sys/fs/cgroup/memory.{n}").read_text()) for n in ("max", "current")
        )
        free = min(free, most - used)
    return max(1, int(_MEMORY_SHARE * free / each))
