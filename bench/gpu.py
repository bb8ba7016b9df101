"""The GPU painter at 1080p.

With a GPU, the rows are frame rates. A software driver says nothing about those, so without one
the rows are only the CPU's share of a frame, timed with the drawing left out.
"""

import math
import statistics
import time
from collections.abc import Iterator

import numpy as np

import vivant as v
from bench.harness import FULL_HD, NOT_MEASURED, Row, seconds_each
from vivant.kit import fish
from vivant.paint.cpu import CpuPainter
from vivant.paint.gpu.device import Device, is_software
from vivant.paint.gpu.frames import Frames
from vivant.paint.gpu.headless import open_device
from vivant.paint.raster import blank

MILLION, TARGET_RATE = 1_000_000, 120
# How many, and how long in pixels. A million cover the frame about ten times over.
SHOALS = (10_000, (20, 56)), (100_000, (20, 56)), (MILLION, (6, 16))
SCENES = "aquarium", "lagoon", "meteors", "ride", "white_room"
ROUNDS, WARM_UP = 9, 3


def shoals(count, lengths):
    """The arguments of two crowds, which take turns so that each frame differs from the last."""
    rng = np.random.default_rng(count)
    return [
        (
            fish.poses(),
            rng.uniform((0, 0), FULL_HD, (count, 2)),
            rng.uniform(0, math.tau, count),
            rng.uniform(*lengths, count) / fish.SPAN,
            rng.integers(0, fish.POSES, count),
            rng.uniform((0, 0, 0, 0.3), (1, 1, 1, 0.8), (count, 4)),
        )
        for _ in range(2)
    ]


def works():
    """Each has a name, the picture of a frame, and whether it has the target."""
    for count, (shortest, longest) in SHOALS:
        name = f"{count:,} fish of {shortest} to {longest} px, built and painted"
        given = shoals(count, (shortest, longest))
        yield name, lambda n, given=given: v.crowd(*given[n % 2]), count == MILLION
    for name in SCENES:
        run = v.Run(v.load(name), size=FULL_HD)
        pictures = [run.picture(1 + n / 60) for n in range(WARM_UP + ROUNDS)]
        yield f"{name}, painting only", pictures.__getitem__, False


def paint(frames, pictures, frame):
    """As a window does, with nothing read back."""
    with frames.painted(pictures(frame), FULL_HD):
        pass


def on_hardware(device) -> Iterator[Row]:
    frames, cpu, raster = Frames(device), CpuPainter(FULL_HD), blank(FULL_HD)
    for name, pictures, is_goal in works():
        ours, theirs = seconds_each(
            lambda n, shown=pictures: (paint(frames, shown, n), device.gl.finish()),
            lambda n, shown=pictures: cpu.paint(shown(n), raster),
            rounds=ROUNDS,
            warm_up=WARM_UP,
        )
        detail = f"{ours * 1e3:.3g} ms, {theirs * 1e3:.3g} ms"
        work, target = f"{name}, on {device.renderer}", TARGET_RATE if is_goal else None
        yield Row(work, "the CPU painter", 1 / ours, target, "frames a second", detail=detail)


class Idle(Device):
    """It packs, uploads and sets up every draw of ours, and then asks for no instances."""

    def draw(self, *where, **how):
        super().draw(*where, **{**how, "count": 0})


def cpu_share(device) -> Iterator[Row]:
    frames = Frames(device)
    for name, pictures, is_goal in works():
        # Skia's draws cannot be left out. The driver shades them on threads of its own.
        clock, times = time.thread_time if name.startswith(SCENES) else time.perf_counter, []
        for frame in range(WARM_UP + ROUNDS):
            started = clock()
            paint(frames, pictures, frame)
            times.append(clock() - started)
            device.gl.finish()
        yield Row(
            f"{name}: the CPU's share of a GPU frame",
            f"a frame at {TARGET_RATE} a second" if is_goal else "",
            1e3 * statistics.median(times[WARM_UP:]),
            round(1e3 / TARGET_RATE, 1) if is_goal else None,
            "ms",
            at_most=True,
            detail=NOT_MEASURED,
        )


def building() -> Row:
    """What a scene spends before any painter starts, besides its own arithmetic."""
    columns = shoals(*SHOALS[-1])[0]
    (seconds,) = seconds_each(lambda _: v.crowd(*columns))
    return Row(f"`v.crowd` of {MILLION:,}, checked and copied", "", 1e3 * seconds, unit="ms")


def rows() -> Iterator[Row]:
    device = open_device()
    yield from cpu_share(Idle(device.gl)) if is_software(device.renderer) else on_hardware(device)
    yield building()
