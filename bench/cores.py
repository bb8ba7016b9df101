"""How painting and long renders gain from more cores. With fewer than four there are no rows."""

import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import vivant as v
from bench._processes import RENDER, SLOW_SCENE, run
from bench._six_fields import fire
from bench._swarms import swarms
from bench.harness import FULL_HD, Row, seconds_each
from vivant.kit import fish
from vivant.paint.cpu import CpuPainter
from vivant.paint.kernels.threads import set_threads, usable_cores
from vivant.paint.raster import blank

ROUNDS, WARM_UP = 15, 3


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
    for count, lengths in (1_000, (20, 56)), (10_000, (20, 56)), (100_000, (20, 56)):
        swarm = swarms(count, [each / fish.SPAN for each in lengths], fish.POSES)
        yield f"{count:,} fish", lambda n, swarm=swarm: v.crowd(fish.poses(), *swarm(n))
    yield "The field `fire`", lambda n: v.field(fire(3 + n / 60), size=FULL_HD)
    for name in "aquarium", "lagoon", "meteors", "ride", "white_room":
        scene = v.Run(v.load(name), size=FULL_HD)
        pictures = [scene.picture(1 + n / 60) for n in range(WARM_UP + ROUNDS)]
        yield f"`{name}`, painting only", pictures.__getitem__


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
