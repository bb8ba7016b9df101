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
from vivant.export.frames import FrameSource
from vivant.export.jobs.chunks import Written, write_chunk
from vivant.export.jobs.parcel import Parcel, Unpacked
from vivant.export.pipeline import feed
from vivant.paint.kernels.threads import set_threads
from vivant.paint.raster import Raster


@dataclass(frozen=True)
class Order:
    parcel: str  # names the parcel, so that a worker unpacks it only once
    frames: range
    worlds: bytes  # the checkpoints to start from


@dataclass(frozen=True)
class Chunk:
    data: bytes
    written: Written
    used: list[str]  # files on the worker's disk that the scene read
    warnings: list[str]


@dataclass(frozen=True)
class Failure:
    """An error as text, since an exception from a scene's own class might not unpickle."""

    message: str
    missing: str | None = None  # a file that the scene looked for, relative to its folder


@dataclass
class _Bench:
    """The job that this process last worked on. Its painter's caches stay warm."""

    parcel: str = ""
    opened: tuple[Unpacked, FrameSource] | None = None
    folder: Path | None = None
    cleanup: ExitStack = field(default_factory=ExitStack)


_bench = _Bench()
# Loading a scene changes the process, and a second thread would only fight for the GIL.
_one_at_a_time = threading.RLock()


def make_chunk(
    parcel: bytes, order: Order, threads: int, painted: Callable[[], None] = lambda: None
) -> Chunk | Failure:
    with _one_at_a_time, warnings.catch_warnings(record=True) as warned:
        set_threads(threads)
        try:
            unpacked, source = _open(order.parcel, parcel)
            source.restore(unpacked.loads(order.worlds))
            file, written = BytesIO(), []
            encoding = replace(source.spec.encoding, threads=threads)

            def write(frames: Iterator[Raster]) -> None:
                written.append(write_chunk(frames, file, source.spec.format, encoding))

            feed(source, order.frames, write, painted)
        except Exception as error:
            failure = Failure(str(explain(error)), _missing(error))
            forget(order.parcel)
            return failure
        used = [*source.scene.assets.used.values(), *source.scene.modules.values()]
        return Chunk(
            file.getvalue(),
            written[0],
            [] if _bench.folder else [str(path) for path in used],
            [str(each.message) for each in warned],
        )


def forget(parcel: str) -> None:
    """Remove what a job left here."""
    with _one_at_a_time:
        if _bench.parcel == parcel:
            _bench.cleanup.close()
            _bench.parcel, _bench.opened, _bench.folder = "", None, None


def _open(name: str, data: bytes) -> tuple[Unpacked, FrameSource]:
    if _bench.parcel != name or _bench.opened is None:
        forget(_bench.parcel)
        parcel: Parcel = pickle.loads(data)
        _bench.parcel = name
        if parcel.files is not None:
            made = _bench.cleanup.enter_context(TemporaryDirectory(prefix="vivant-scene-"))
            _bench.folder = Path(made).resolve()
        unpacked = Unpacked(parcel, _bench.folder)
        _bench.opened = unpacked, FrameSource(unpacked.scene, parcel.spec)
    return _bench.opened


def _missing(error: Exception) -> str | None:
    if not isinstance(error, FileNotFoundError) or _bench.folder is None:
        return None
    # NumPy names the file only in its message.
    path = Path(str(error.filename or str(error).removesuffix(" not found.")))
    return (
        path.relative_to(_bench.folder).as_posix() if path.is_relative_to(_bench.folder) else None
    )
