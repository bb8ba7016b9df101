"""The record of the files that a scene reads, however it opens them.

It guards outputs, validates a resume, and says what reload watches and what travels to a worker
or a page. Python reports each `open` and each listing of a folder to an audit hook.
"""

import hashlib
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from types import FrameType
from typing import Any, TypeAlias

from vivant.errors import is_library_file, is_users_file

# Cheap to take, and changes with the content. None stands for a missing file.
Stamp: TypeAlias = tuple[int, ...] | None

_OPENS = {"open", "sqlite3.connect"}
_LISTINGS = {"os.listdir", "os.scandir"}
_EVENTS = frozenset(_OPENS | _LISTINGS)
_OUR_OWN_WORK = ("vivant.export", "vivant.hosts", "vivant.live", "vivant.paint")
_DEVICES = ("/dev/", "/proc/", "/sys/")
_SHARED_MEMORY = "/dev/shm/"


@dataclass(slots=True, eq=False)
class Reads:
    """By resolved path, each as it was when first read. Missing ones count too."""

    files: dict[Path, Stamp] = field(default_factory=dict)
    folders: dict[Path, Stamp] = field(default_factory=dict)  # those whose names were listed
    # The same files by the absolute paths that the scene used, which may pass through links.
    spellings: dict[Path, Path] = field(default_factory=dict)
    _digests: dict[Path, str | None] = field(default_factory=dict)

    @contextmanager
    def recording(self) -> Iterator[None]:
        token = _recording.set(self)
        _running.append(self)
        try:
            yield
        finally:
            _running.remove(self)
            _recording.reset(token)

    def add(self, path: Path) -> None:
        if path not in self.spellings:
            real = self.spellings[path] = Path(os.path.realpath(path))
            self.files.setdefault(real, stamp_of(real))

    def add_folder(self, path: Path) -> None:
        if (real := Path(os.path.realpath(path))) not in self.folders:
            self.folders[real] = stamp_of(real)

    def update(self, other: "Reads") -> None:
        """Take in what another process read for the same scene."""
        self.files = other.files | self.files
        self.folders = other.folders | self.folders
        self.spellings = other.spellings | self.spellings

    def restore(self, paths: Iterable[Path]) -> None:
        """Take in the files and folders that an earlier process read for the same scene."""
        for path in paths:
            (self.add_folder if path.is_dir() else self.add)(path)

    def stamps(self) -> dict[Path, Stamp]:
        """Of all the files and folders, to compare with `stamp_of`."""
        return self.files | self.folders

    def digests(self) -> dict[Path, str | None]:
        """Of what was read, to compare with `digest_of`. None where that is no longer known."""
        for path, stamp in self.stamps().items():
            if path not in self._digests:
                digest = digest_of(path)
                self._digests[path] = digest if stamp_of(path) == stamp else None
        return dict(self._digests)


def stamp_of(path: Path) -> Stamp:
    try:
        if path.is_dir():
            return (int(digest_of(path) or "0", 16),)
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def digest_of(path: Path) -> str:
    """The SHA-256 of a file's content or of a folder's names. It is empty if there is neither."""
    token = _is_looking.set(True)
    try:
        if path.is_dir():
            return hashlib.sha256(os.fsencode("/".join(listing(path)))).hexdigest()
        if not path.is_file():  # A pipe would block.
            return ""
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""
    finally:
        _is_looking.reset(token)


def listing(folder: Path) -> list[str]:
    """The names in a folder, but for the scratch files of editors, Python and Vivant."""
    names = (each.name for each in folder.iterdir())
    return sorted(n for n in names if n[0] != "." and n[-1] != "~" and n != "__pycache__")


# The record of the scene that is being loaded or run.
_recording: ContextVar[Reads | None] = ContextVar("recording", default=None)
# What scripts and notebooks have read outside any scene. Any of it may be in their scenes'
# globals, so it guards outputs. It may as well be private, so none of it travels.
script_reads = Reads()
_is_looking = ContextVar("is_looking", default=False)  # The record's own reads are no scene's.
# Those that are recording in any thread, for threads that a scene starts, which have no context.
_running: list[Reads] = []


def note(path: Path) -> None:
    """Record a file that Vivant will open later, on a scene's behalf."""
    if (reads := _current(sys._getframe())) is not None:
        reads.add(path)


def listen() -> None:
    """Start recording. Python never removes an audit hook, so call this once."""
    sys.addaudithook(_on_audit)


def _on_audit(event: str, details: tuple[Any, ...]) -> None:
    if event not in _EVENTS or _is_looking.get():
        return
    name, caller = details[0] or ".", sys._getframe().f_back
    is_write = event == "open" and details[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL)
    if is_write or not isinstance(name, str | bytes | os.PathLike) or caller is None:
        return
    if caller.f_code.co_filename.startswith("<frozen importlib"):
        return  # The loader records a scene's own modules.
    if (reads := _current(caller)) is None or "\0" in (text := os.fsdecode(name)):
        return
    try:
        path = Path(text).absolute()
    except OSError:  # The current folder is gone.
        return
    if _is_data(path):
        (reads.add if event in _OPENS else reads.add_folder)(path)


def _current(frame: FrameType | None) -> Reads | None:
    if (reads := _recording.get()) is not None:
        return reads
    while frame:
        if frame.f_code.co_name == "<module>" and _is_script(frame.f_code.co_filename):
            return script_reads
        if frame.f_globals.get("__name__", "").startswith(_OUR_OWN_WORK):
            return None
        frame = frame.f_back
    return next(reversed(_running), None)


_is_script = lru_cache(maxsize=1024)(is_users_file)


@lru_cache(maxsize=4096)
def _is_data(path: Path) -> bool:
    text = path.as_posix()
    is_device = text.startswith(_DEVICES) and not text.startswith(_SHARED_MEMORY)
    return not is_device and not is_library_file(path)
