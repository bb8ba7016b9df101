"""Sound: how closely it keeps to the picture, and how fast it is analysed."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

from bench._processes import RENDER, run, weigh
from bench.harness import Row
from tests.sounds import click_times, clicks, write_sound

_RATE, _FPS = 44_100, 10
_FLASH = """
import vivant as v

@v.animation(size=(16, 16), background="black")
def flash(f):
    yield v.rect(0, 0, 16, 16, fill="white" if f.sound.beat == 1 else "black")
"""
_ANALYSE = """
import sys, time
from pathlib import Path
from vivant.media.sound.levels import SoundFile

started = time.perf_counter()
SoundFile(Path(sys.argv[1])).row(10**9)
Path("seconds").write_text(str(time.perf_counter() - started))
"""


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from _sync(folder)
        yield from _analysis(folder)


def _sync(folder: Path) -> Iterator[Row]:
    """Clicks in the decoded sound, against the frames that `f.sound.beat` has lit."""
    times = [*range(1, 600, 46), 600]
    write_sound(folder / "clicks.mp3", clicks(times, 601, _RATE), _RATE)
    (folder / "flash.py").write_text(_FLASH)
    for suffix, workers in (".mp4", 1), (".webm", 2), (".mov", 3):
        flags = "--sound", "clicks.mp3", "--fps", _FPS, "--workers", workers
        run([*RENDER, "flash.py", "-o", video := folder / f"out{suffix}", *flags], folder)
        with av.open(str(video)) as container:
            frames = container.decode(video=0)
            lit = [each.time for each in frames if each.to_ndarray(format="gray").mean() > 128]
        assert len(lit) == len(times)
        error = 1e3 * np.abs(click_times(video) - lit).max()
        work = f"Sound against picture over ten minutes: {suffix}, --workers {workers}"
        yield Row(work, "", error, 10, "ms", at_most=True)


def _analysis(folder: Path) -> Iterator[Row]:
    noise = np.random.default_rng(0).normal(0, 0.2, (2, 60 * _RATE))
    minute = write_sound(folder / "minute.mp3", noise, _RATE)
    with av.open(str(minute)) as container:
        packets = b"".join(map(bytes, container.demux()))
    costs = []
    for minutes in 6, 60:
        (folder / "long.mp3").write_bytes(packets * minutes)
        costs.append(weigh([sys.executable, "-c", _ANALYSE, "long.mp3"], folder).megabytes)
    seconds = float((folder / "seconds").read_text())
    work = "Decoding and analysing an hour of stereo MP3"
    yield Row(work, "real time", 3600 / seconds, 200, detail=f"{seconds:.1f} s")
    detail = f"{costs[1]:.0f} MB, {costs[0]:.0f} MB"
    yield Row("Its memory", "six minutes", costs[1] / costs[0], 1.1, at_most=True, detail=detail)
