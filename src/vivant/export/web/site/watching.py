"""Seeing which files a scene's own code opens or lists, apart from those it asks Vivant for."""

import glob
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from vivant.errors import is_users_file

# Libraries that open a file for their caller.
_GO_BETWEENS = {
    "bz2",
    "codecs",
    "configparser",
    "glob",
    "gzip",
    "lzma",
    "numpy",
    "pathlib",
    "zipfile",
}
_EVENTS = {"open", "os.listdir", "glob.glob", "pathlib.Path.glob", "pathlib.Path.rglob"}


@dataclass
class Seen:
    opened: set[Path] = field(default_factory=set)
    patterns: set[str] = field(default_factory=set)

    @property
    def listed(self) -> set[Path]:
        return {Path(name) for each in self.patterns for name in glob.glob(each, recursive=True)}  # noqa: PTH207


_seen: ContextVar[Seen | None] = ContextVar("seen", default=None)


@contextmanager
def watching() -> Iterator[Seen]:
    _listen()
    token = _seen.set(seen := Seen())
    try:
        yield seen
    finally:
        _seen.reset(token)


@cache
def _listen() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, details: tuple[Any, ...]) -> None:
    if event not in _EVENTS or (seen := _seen.get()) is None or isinstance(details[0], int):
        return
    frame: Any = sys._getframe(1)
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in _GO_BETWEENS:
        frame = frame.f_back
    if not frame or not is_users_file(frame.f_code.co_filename):
        return
    path = Path(os.fsdecode(details[0] or ".")).absolute()
    if event == "open":
        if not details[2] & (os.O_WRONLY | os.O_RDWR):
            seen.opened.add(path)
    elif event == "glob.glob":
        seen.patterns.add(str(path))
    else:
        pattern = "*" if event == "os.listdir" else str(details[1])
        depth = "**" if event.endswith("rglob") else ""
        seen.patterns.add(str(Path(glob.escape(str(path)), depth, pattern)))
