"""An output's lock, and the private folder where its finished chunks wait."""

import hashlib
import json
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, Self

import filelock
import platformdirs

from vivant.errors import VivantError
from vivant.export.files.atomic import naming_full_disk

# Chunks that nobody has come back for in this many seconds are removed: two weeks.
_MAX_AGE = 14 * 86_400


class Scratch:
    """A chunk counts as finished once its manifest is there, and that is written last."""

    def __init__(self, output: Path) -> None:
        self._output = output
        name = hashlib.sha256(os.fsencode(os.path.normcase(output))).hexdigest()[:16]
        self.folder = _root() / name
        self._lock = _lock_of(self.folder)

    def __enter__(self) -> Self:
        try:
            self._lock.acquire()
        except filelock.Timeout:
            raise VivantError(
                f"Another render is writing {self._output.name}. Wait for it, or pick another name."
            ) from None
        _remove_abandoned(self.folder.parent)
        return self

    def __exit__(self, *_: object) -> None:
        _release(self._lock)

    def path(self, frames: range) -> Path:
        return self.folder / f"{frames.start}-{frames.stop}.chunk"

    @contextmanager
    def writing(self, frames: range) -> Iterator[BinaryIO]:
        # Named, since this may not be the output's disk.
        with naming_full_disk(f"chunks in {self.folder.parent}, which VIVANT_SCRATCH can move"):
            self.folder.mkdir(mode=0o700, exist_ok=True)
            self._manifest(frames).unlink(missing_ok=True)
            with self.path(frames).open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())

    def commit(self, frames: range, manifest: dict[str, Any]) -> None:
        stored = {**manifest, "bytes": self.path(frames).stat().st_size}
        self._manifest(frames).write_text(json.dumps(stored), encoding="ascii")

    def manifest(self, frames: range) -> dict[str, Any] | None:
        """What a finished chunk was committed with. None if it or its manifest is not all there."""
        with suppress(OSError, ValueError):
            stored: dict[str, Any] = json.loads(self._manifest(frames).read_bytes())
            if stored["bytes"] == self.path(frames).stat().st_size:
                return stored
        return None

    def keep_only(self, chunks: list[range]) -> None:
        """Remove all else, and the folder too if that leaves nothing."""
        wanted = {name(frames) for frames in chunks for name in (self.path, self._manifest)}
        for file in self.folder.glob("*"):
            if file not in wanted:
                file.unlink()
        with suppress(OSError):
            self.folder.rmdir()

    def _manifest(self, frames: range) -> Path:
        return self.path(frames).with_suffix(".json")


def _root() -> Path:
    chosen = os.environ.get("VIVANT_SCRATCH")
    root = Path(chosen or platformdirs.user_cache_path("vivant", appauthor=False)) / "renders"
    try:
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        if os.access(root, os.W_OK):
            return root
    except OSError:
        if chosen:
            raise
    # No home to write in, as in many containers. This folder is new, so nothing resumes from it.
    return Path(_private_temporary().name)


@cache
def _private_temporary() -> "TemporaryDirectory[str]":
    return TemporaryDirectory(prefix="vivant-")


def _lock_of(folder: Path) -> filelock.BaseFileLock:
    """The system's own kind of lock, which ends with its process however that ends."""
    return filelock.FileLock(folder.with_suffix(".lock"), blocking=False, mode=0o600)


def _release(lock: filelock.BaseFileLock) -> None:
    with suppress(OSError):
        Path(lock.lock_file).unlink()
    lock.release()


def _remove_abandoned(root: Path) -> None:
    for folder in root.glob("[0-9a-f]" * 16):
        with suppress(OSError):  # Which includes finding it locked.
            if time.time() - folder.stat().st_mtime > _MAX_AGE:
                lock = _lock_of(folder)
                lock.acquire()
                shutil.rmtree(folder, ignore_errors=True)
                _release(lock)
