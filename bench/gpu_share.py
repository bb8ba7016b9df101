"""The CPU's share of a GPU frame at 1080p, timed with the drawing left out. It needs no GPU."""

import statistics
import time
from collections.abc import Iterator

from bench._workloads import MILLION, ROUNDS, SHOALS, TARGET_RATE, WARM_UP, ScatteredFish, gallery
from bench.harness import FULL_HD, Row
from vivant.paint.gpu.device import Device
from vivant.paint.gpu.frames import Frames
from vivant.paint.gpu.headless import open_device


class Idle(Device):
    """It packs, uploads and sets up every draw of ours, and then asks for no instances."""

    def draw(self, *where, **how):
        super().draw(*where, **{**how, "count": 0})


def rows() -> Iterator[Row]:
    frames = Frames(Idle(open_device().gl))

    def milliseconds(pictures, clock) -> float:
        times = []
        for frame in range(WARM_UP + ROUNDS):
            started = clock()
            with frames.painted(pictures(frame), FULL_HD):
                pass
            times.append(clock() - started)
            frames.device.gl.finish()
        return 1e3 * statistics.median(times[WARM_UP:])

    for count, lengths in SHOALS:
        shoal, peer, target = ScatteredFish(count, lengths), "", None
        if count == MILLION:
            peer, target = f"a frame at {TARGET_RATE} a second", round(1e3 / TARGET_RATE, 1)
        taken = milliseconds(shoal.crowd, time.perf_counter)
        yield Row(shoal.work, peer, taken, target, "ms", at_most=True)
    # Skia's draws cannot be left out. A software driver shades them on threads of its own.
    for work, pictures in gallery():
        yield Row(work, "", milliseconds(pictures, time.thread_time), unit="ms")
