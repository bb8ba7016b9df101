"""The one pool of threads that all painting shares.

The calling thread always takes part and never waits for a helper that has not started.
So any thread may call, work may nest, and a busy core slows a frame down only a little.
"""

import math
import os
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Lock, Thread

# Where Linux shows a container its quota: microseconds of CPU time, or "max", and in how many.
_CPU_MAX = Path("/sys/fs/cgroup/cpu.max")

_chosen_threads: int | None = None


def set_threads(count: int | None) -> None:
    """Paint on `count` threads from now on. None means one for each core we may use."""
    global _chosen_threads
    _chosen_threads = None if count is None else max(1, count)


def thread_count() -> int:
    """How many threads paint at once, the caller included."""
    return _chosen_threads or usable_cores()


def usable_cores() -> int:
    """How many cores this process may run on, within its container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _quota(_CPU_MAX) or cores or 1)


@lru_cache(maxsize=1)
def _quota(file: Path) -> int | None:
    """In cores, rounded up."""
    try:
        allowed, period = map(int, file.read_bytes().split())
    except (OSError, ValueError):
        return None
    return math.ceil(allowed / period)


def run_bands(work: Callable[[int, int], object], top: int, bottom: int, rows: int = 64) -> None:
    """Call ``work(start, stop)`` once for each band of `rows` rows from `top` up to `bottom`.

    The bands do not depend on the number of threads. `work` should release the GIL.
    """
    starts = range(top, bottom, rows)
    if len(starts) == 1:
        work(top, bottom)
        return
    waiting: SimpleQueue[int] = SimpleQueue()
    for start in starts:
        waiting.put(start)

    def take_bands() -> None:
        while True:
            try:
                start = waiting.get_nowait()
            except Empty:
                return
            work(start, min(start + rows, bottom))

    run_together(take_bands, len(starts))


def run_together(work: Callable[[], object], most: int) -> None:
    """Call `work` on this thread and on free helpers, `most` threads at most.

    Each call must take jobs from a shared list until none is left. An error in any of
    them is raised here, once all have stopped.
    """
    if most < 2:
        work()
        return
    offers = [_Offer(work) for _ in range(min(thread_count(), most) - 1)]
    _pool().post(offers)
    try:
        work()
    finally:
        errors = [offer.withdraw() for offer in offers]
    for error in errors:
        if error is not None:
            raise error


class _Offer:
    """Work for one helper. A Future would cost a small frame a tenth of its time."""

    def __init__(self, work: Callable[[], object]) -> None:
        self._work, self._lock = [work], Lock()
        self._error: BaseException | None = None

    def take(self) -> None:
        if self._lock.acquire(blocking=False):
            try:
                self._work.pop()()
            except BaseException as error:
                self._error = error
            self._lock.release()

    def withdraw(self) -> BaseException | None:
        """Wait for the helper that took it, if one has. None can take it afterwards."""
        self._lock.acquire()
        self._work.clear()
        return self._error


class _Pool:
    def __init__(self) -> None:
        self._offers: SimpleQueue[_Offer] = SimpleQueue()
        self._helpers = 0

    def post(self, offers: list[_Offer]) -> None:
        with suppress(RuntimeError):  # No thread can start, as at exit: the caller does it all.
            for count, offer in enumerate(offers):
                if count >= self._helpers:
                    Thread(target=self._serve, name="vivant-paint", daemon=True).start()
                    self._helpers += 1
                self._offers.put(offer)

    def _serve(self) -> None:
        while True:
            self._offers.get().take()


_pool = lru_cache(maxsize=1)(_Pool)

if hasattr(os, "register_at_fork"):  # A forked child has none of its parent's threads.
    os.register_at_fork(after_in_child=_pool.cache_clear)
