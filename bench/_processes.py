"""Whole commands, timed and weighed from outside."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

RENDER = [sys.executable, "-m", "vivant", "render"]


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
