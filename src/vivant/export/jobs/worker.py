"""What a worker does, local or on a cluster: paint and encode one chunk."""

import pickle
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from vivant.errors import explain
from vivant.export.frames.pipeline import feed
from vivant.export.frames.source import FrameSource
from vivant.export.jobs.chunks import ChunkReport, digest, write_chunk
from vivant.export.jobs.package import ScenePackage, UnpackedScene
from vivant.paint.kernels.threads import set_threads
from vivant.paint.raster import Raster
from vivant.reads import Reads


@dataclass(frozen=True)
class ChunkTask:
    package: str  # names the package, so that a worker unpacks it only once
    frames: range
    # The checkpoints to start from. With none, one worker makes every chunk, in order.
    worlds: bytes | None


@dataclass(frozen=True)
class Chunk:
    data: bytes
    report: ChunkReport
    reads: Reads | None  # if the worker shares the coordinator's disk
    warnings: list[str]


@dataclass(frozen=True)
class Failure:
    """An error as text, since an exception from a scene's own class might not unpickle."""

    message: str


@dataclass
class _LoadedJob:
    """The job that this process last worked on. Its painter's caches stay warm."""

    package: str = ""
    opened: tuple[UnpackedScene, FrameSource] | None = None
    folder: Path | None = None
    cleanup: ExitStack = field(default_factory=ExitStack)


_loaded = _LoadedJob()
# Loading a scene changes the process, and a second thread would only fight for the GIL.
_one_at_a_time = threading.RLock()


def make_chunk(
    package: bytes, task: ChunkTask, threads: int, painted: Callable[[], None] = lambda: None
) -> Chunk | Failure:
    with _one_at_a_time, warnings.catch_warnings(record=True) as warned:
        set_threads(threads)
        try:
            unpacked, source = _open(task.package, package)
            if task.worlds is not None:
                source.restore(unpacked.worlds(task.worlds))
            file, reports, after = BytesIO(), [], [""]
            encoding = replace(source.spec.encoding, threads=threads)

            def write(frames: Iterator[Raster]) -> None:
                reports.append(write_chunk(frames, file, source.spec.format, encoding))

            def numbers() -> Iterator[int]:
                yield from task.frames
                # Here, the encoder is still at work on the last frames.
                if task.worlds is not None and task.frames.stop < encoding.count:
                    after[0] = digest(source.frame(task.frames.stop))

            feed(source, numbers(), write, painted)
            unpacked.check_reads()
        except Exception as error:
            failure = Failure(str(explain(error)))
            forget(task.package)
            return failure
        return Chunk(
            file.getvalue(),
            reports[0]._replace(after=after[0]),
            None if _loaded.folder else source.scene.reads,
            [str(each.message) for each in warned],
        )


def forget(package: str) -> None:
    """Remove what a job left here."""
    with _one_at_a_time:
        if _loaded.package == package:
            _loaded.cleanup.close()
            _loaded.package, _loaded.opened, _loaded.folder = "", None, None


def _open(name: str, data: bytes) -> tuple[UnpackedScene, FrameSource]:
    if _loaded.package != name or _loaded.opened is None:
        forget(_loaded.package)
        package: ScenePackage = pickle.loads(data)
        _loaded.package = name
        if package.copy is not None:
            made = _loaded.cleanup.enter_context(TemporaryDirectory(prefix="vivant-scene-"))
            _loaded.folder = Path(made).resolve()
        unpacked = UnpackedScene(package, _loaded.folder)
        _loaded.opened = unpacked, FrameSource(unpacked.scene, package.spec)
    return _loaded.opened
