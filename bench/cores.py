"""How painting and long renders gain from more cores. With fewer than four there are no rows."""

import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import vivant as v
from bench._processes import RENDER, SLOW_SCENE, run
from bench._six_fields import fire
from bench._workloads import ROUNDS, SHOALS, WARM_UP, ScatteredFish, gallery
from bench.harness import FULL_HD, Row, seconds_each
from vivant.paint.cpu import CpuPainter
from vivant.paint.kernels.threads import set_threads, usable_cores
from vivant.paint.raster import blank


def rows() -> Iterator[Row]:
    if (cores := usable_cores()) < 4:
        print(f"Not measured: there are {cores} cores here.")
        return
    counts = sorted({1, 2, 4, min(8, cores), cores})
    for work, pictures in works():
        yield painting(work, pictures, counts)
    set_threads(None)
    with TemporaryDirectory() as made:
        yield from rendering(Path(made), cores)


def works():
    for each in SHOALS:
        shoal = ScatteredFish(*each)
        yield shoal.work, shoal.crowd
    yield "The field `fire`", lambda n: v.field(fire(3 + n / 60), size=FULL_HD)
    yield from gallery()


def painting(work, pictures, counts) -> Row:
    times = []
    for count in counts:
        set_threads(count)
        painter, raster = CpuPainter(FULL_HD), blank(FULL_HD)
        times += seconds_each(
            lambda n, painter=painter, raster=raster: painter.paint(pictures(n), raster),
            rounds=ROUNDS,
            warm_up=WARM_UP,
        )
    detail = ", ".join(f"{1e3 * it:.3g} ms on {n}" for n, it in zip(counts, times, strict=True))
    return Row(
        f"{work}, on {counts[-1]} threads", "one thread", times[0] / times[-1], detail=detail
    )


def rendering(folder: Path, cores: int) -> Iterator[Row]:
    """Whole commands, with their defaults. The lone core is a process held to one."""
    (folder / "slow.py").write_text(SLOW_SCENE)
    allowed = os.sched_getaffinity(0)
    for work, words in [
        ("A scene bound by Python, 16 s as MP4", ["slow.py", "--duration", 16]),
        ("The aquarium, 16 s as 1080p MP4", ["aquarium", "--size", "1080p", "--duration", 16]),
    ]:
        run([*RENDER, *words, "-o", "a.mp4", "--duration", 0.1], folder)  # Compiles its kernels.
        many = run([*RENDER, *words, "-o", "a.mp4"], folder)
        os.sched_setaffinity(0, [min(allowed)])
        one = run([*RENDER, *words, "-o", "a.mp4"], folder)
        os.sched_setaffinity(0, allowed)
        detail = f"{many:.1f} s, {one:.1f} s"
        yield Row(f"{work}, on {cores} cores", "one core", one / many, detail=detail)
