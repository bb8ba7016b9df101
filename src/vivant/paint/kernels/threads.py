"""The one pool of threads that all painting shares.

The calling thread always takes part and never waits for a helper that has not started.
So any thread may call, work may nest, and a busy core slows a frame down only a little.
"""

import math
import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from queue import Empty, SimpleQueue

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
    threads = thread_count()
    helpers: list[Future[object]] = []
    with suppress(RuntimeError):  # No thread can start, as at exit: this one does it all.
        for _ in range(min(threads, most) - 1):
            helpers.append(_pool(threads - 1).submit(work))
    try:
        work()
    finally:
        errors = [helper.exception() for helper in helpers if not helper.cancel()]
    for error in errors:
        if error is not None:
            raise error


@lru_cache(maxsize=1)
def _pool(helpers: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(helpers, thread_name_prefix="vivant-paint")


if hasattr(os, "register_at_fork"):  # A forked child has none of its parent's threads.
    os.register_at_fork(after_in_child=_pool.cache_clear)
