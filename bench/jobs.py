"""Long renders: local workers, Dask on loopback, and the share that cannot be spread."""

import filecmp
import pickle
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import Client, LocalCluster

import vivant as v
from bench._processes import RENDER, SLOW_SCENE, run, weigh
from bench.harness import FULL_HD, Row
from vivant.export.formats import FORMATS
from vivant.export.frames.source import FrameSource
from vivant.export.jobs.chunks import cut
from vivant.export.jobs.package import ScenePacker
from vivant.export.jobs.worker import Chunk, ChunkTask, make_chunk
from vivant.export.spec import make_spec
from vivant.paint.kernels.threads import set_threads
from vivant.scene.settings import Settings

_MANY = 100
# Bytes a second that a coordinator takes in over gigabit Ethernet.
_NETWORK = 110e6


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as made:
        folder = Path(made)
        (folder / "slow.py").write_text(SLOW_SCENE)
        with LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            local_directory=made,
            silence_logs=50,
        ) as cluster:
            with Client(cluster) as client:
                client.wait_for_workers(2)
            yield identical(folder, cluster.scheduler_address)
            yield from speed(folder, cluster.scheduler_address)
        yield memory(folder)
        yield from serial_share(folder)


def identical(folder: Path, address: str) -> Row:
    ways = {"one": {"workers": 1}, "two": {"workers": 2}, "dask": {"cluster": address}}
    for name, way in ways.items():
        v.render("aquarium", folder / name / "%03d.png", size=(480, 270), duration=3, blur=2, **way)
    frames = [each.name for each in (folder / "one").iterdir()]
    same = sum(
        len(filecmp.cmpfiles(folder / "one", folder / name, frames, shallow=False)[0])
        for name in ("two", "dask")
    )
    work = "Identical frames from two workers and from Dask"
    return Row(work, "one process", 100 * same / (2 * len(frames)), 100, "%")


def speed(folder: Path, address: str) -> Iterator[Row]:
    def seconds(length: float, *flags: object) -> float:
        return run([*RENDER, "slow.py", "-o", "a.mp4", "--duration", length, *flags], folder)

    one, two, default = seconds(20, "--workers", 1), seconds(20, "--workers", 2), seconds(20)
    for how, taken in ("two workers", two), ("by default", default):
        work, detail = f"A scene bound by Python, {how}", f"{taken:.1f} s, {one:.1f} s"
        yield Row(work, "one worker", one / taken, 1.7, detail=detail)
    # A job that takes one worker a minute.
    length = round(20 * 60 / one)
    local, dask = seconds(length, "--workers", 2), seconds(length, "--cluster", address)
    work, detail = "Two Dask workers on loopback", f"{dask:.1f} s, {local:.1f} s"
    yield Row(work, "two local workers", dask / local, 1.2, at_most=True, detail=detail)


def memory(folder: Path) -> Row:
    words = [*RENDER, "aquarium", "-o", "a.mp4", "--size", "480x270", "--workers", 2]
    usual, long = (weigh([*words, "--duration", each], folder).own_megabytes for each in (6, 60))
    work, detail = "The coordinator's memory at ten times the length", f"{long:.0f}, {usual:.0f} MB"
    return Row(work, "the usual length", long / usual, 1.2, at_most=True, detail=detail)


def serial_share(folder: Path) -> Iterator[Row]:
    """Each stage of a real job in turn, on one thread, so that each can be timed alone."""
    for title, size, blur, length in [
        ("1,000 fish at 1080p", FULL_HD, 1, 10),
        ("1,000 fish at 4K with --blur 8", (3840, 2160), 8, 1),
    ]:
        scene, format = v.load("aquarium"), FORMATS[".mp4"]
        asked = Settings(duration=length, size=size, params={"count": 1000}, blur=blur)
        spec = make_spec(scene, asked, format, "cpu", print)
        source, packer = FrameSource(scene, spec), ScenePacker(scene, spec)
        package = pickle.dumps(packer.pack(with_files=False))
        make_chunk(
            package, ChunkTask(title, range(1), packer.pickle_worlds(source.worlds(range(1)))), 1
        )
        stepping = spread = transfer = 0.0
        chunks = []
        for frames in cut(spec):
            started = time.process_time()
            task = ChunkTask(title, frames, packer.pickle_worlds(source.worlds(frames)))
            handed_out = time.process_time()
            chunk = make_chunk(package, task, 1)
            assert isinstance(chunk, Chunk)
            made = time.process_time()
            chunks.append((frames, folder / f"{frames.start}.chunk"))
            chunks[-1][1].write_bytes(pickle.loads(pickle.dumps(chunk)).data)
            transfer += time.process_time() - made + (len(chunk.data) + len(task.worlds)) / _NETWORK
            stepping, spread = stepping + handed_out - started, spread + made - handed_out
        # The coordinator never steps through the last chunk, which counts for little in a long job.
        stepping *= len(chunks) / (len(chunks) - 1)
        started = time.perf_counter()
        format.join(chunks, folder / "joined.mp4", spec.encoding)
        joining = time.perf_counter() - started
        serial = stepping + transfer + joining
        parts = {"stepping": stepping, "transfer": transfer, "joining": joining}
        detail = ", ".join(f"{name} {100 * each / spread:.2g}%" for name, each in parts.items())
        yield Row(
            f"The serial share, {title}",
            "one core",
            100 * serial / spread,
            None,
            "%",
            detail=detail,
        )
        work = f"{_MANY} one-core workers, {title} (a projection, by Amdahl's law)"
        yield Row(work, "one core", spread / (serial + spread / _MANY))
    set_threads(None)
