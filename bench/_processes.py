"""Whole commands, timed and weighed from outside."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

RENDER = [sys.executable, "-m", "vivant", "render"]
# Its time goes on plain Python, which no thread can share.
SLOW_SCENE = """\
import math
import vivant as v

@v.animation(size=(640, 360), background="#012")
def attractor(f):
    x = y = 0.1
    for i in range(250_000):
        x, y = math.sin((1.4 + f.t / 99) * y) - math.cos(2.3 * x), math.sin(2.4 * x) - math.cos(2.1 * y)
        if i % 1000 == 0:
            yield v.circle((320 + 150 * x, 180 + 85 * y), 3, fill="gold")
"""  # noqa: E501


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # at its peak, with any workers
    own_megabytes: float


def run(words: list[object], folder: Path) -> float:
    """Seconds from start to exit."""
    started = time.perf_counter()
    subprocess.run(list(map(str, words)), cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - started


def weigh(words: list[object], folder: Path) -> Cost:
    started, most, own = time.perf_counter(), 0, 0
    with psutil.Popen(list(map(str, words)), cwd=folder, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                sizes = [each.memory_info().rss for each in (process, *process.children())]
                most, own = max(most, sum(sizes)), max(own, sizes[0])
            time.sleep(0.03)
    assert process.returncode == 0
    return Cost(time.perf_counter() - started, most / 1e6, own / 1e6)
