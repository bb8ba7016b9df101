"""Painting on this thread while another encodes, with a few frames in flight."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import TypeVar

from vivant.export.frames.source import FrameSource
from vivant.paint.raster import Raster, blank

_Result = TypeVar("_Result")

# Enough to smooth over frames of uneven cost. More bytes would only fall out of the CPU's cache.
_MOST_IN_FLIGHT, _MOST_BYTES = 6, 24 * 2**20


class _Abandoned(Exception):
    """Raised in the writer when painting has failed, so that it finishes nothing."""


def feed(
    source: FrameSource,
    numbers: Iterable[int],
    write: Callable[[Iterator[Raster]], None],
    painted: Callable[[], None],
) -> None:
    """Paint frames for `write`, calling `painted` after each. An error on either side stops both.

    The scene's code stays on the caller's thread, where Ctrl-C and debuggers reach it.
    """
    # Loads the exporter on this thread. Numba fails if two threads import it at once.
    _ = source.spec.format.write
    width, height = source.spec.size
    empty: SimpleQueue[Raster | None] = SimpleQueue()
    full: SimpleQueue[Raster | None] = SimpleQueue()
    for _ in range(max(2, min(_MOST_IN_FLIGHT, _MOST_BYTES // (4 * width * height)))):
        empty.put(blank(source.spec.size))
    abandoned = False

    def frames() -> Iterator[Raster]:
        while (raster := full.get()) is not None and not abandoned:
            yield raster
            empty.put(raster)
        if abandoned:
            raise _Abandoned

    with ThreadPoolExecutor(1, thread_name_prefix="vivant-encode") as thread:
        try:
            writing = thread.submit(write, frames())
            writing.add_done_callback(lambda _: empty.put(None))
            for number in numbers:
                if (raster := empty.get()) is None or writing.done():
                    break
                full.put(source.frame(number, raster))
                painted()
            full.put(None)
            writing.result()
        except BaseException:
            abandoned = True
            full.put(None)
            raise


def in_order(jobs: Iterable[Callable[[], _Result]], threads: int) -> Iterator[_Result]:
    """The results of `jobs`, run on threads. It takes jobs only as fast as they finish."""
    running: deque[Future[_Result]] = deque()
    with ThreadPoolExecutor(threads, thread_name_prefix="vivant-compress") as pool:
        for job in jobs:
            running.append(pool.submit(job))
            if len(running) > threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
