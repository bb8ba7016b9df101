"""Files that scenes use, as handles, and pixels that they hold."""

from __future__ import annotations

import inspect
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from vivant import limits
from vivant.errors import VivantError, did_you_mean, is_users_file
from vivant.geometry.arrays import ComparedByContent
from vivant.geometry.box import Box
from vivant.reads import Reads, note

FileName: TypeAlias = str | os.PathLike[str]

IMAGE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".webp", ".gif"),
    *(".tif", ".tiff", ".bmp", ".avif", ".heic", ".heif"),
    *(".svg", ".svgz", ".psd", ".psb", ".ora"),
)


@dataclass(frozen=True, slots=True)
class File:
    """A file as it was when found. Saving it again gives a new handle, so no cache is stale."""

    path: Path
    stamp: tuple[int, int]


@dataclass(frozen=True, slots=True, eq=False)
class Bitmap(ComparedByContent):
    """Read-only (height, width, 4) sRGB pixels with straight alpha."""

    pixels: NDArray[np.uint8]

    @property
    def size(self) -> Box:
        shape = self.pixels.shape
        return tuple.__new__(Box, (shape[1], shape[0]))


@dataclass(frozen=True, slots=True)
class ImageFile:
    """A picture file, with its size once turned upright. Painters decode it."""

    file: File
    size: Box


@dataclass(frozen=True, slots=True)
class SvgImage:
    """SVG that refers to nothing outside itself. Painters have resvg draw it at the size shown.

    `markup` is the content of an <svg> whose view box is `view`, which is stretched to `size`. It
    is in pieces, so that images which use one definition share its text.
    """

    markup: tuple[str, ...] = field(repr=False)
    view: Box
    size: Box
    fonts: tuple[File, ...] = ()
    # Past this many pixels a unit, a pattern's tile would not fit in memory.
    most_scale: float = 1e9


@dataclass(frozen=True, slots=True)
class FontFile:
    file: File


@dataclass(slots=True)
class Assets:
    """Where a scene's files are, and which it has asked for, by the names that it gave.

    A name already in `used` keeps its path. That is how files are found after they have
    travelled to a page or to another machine.
    """

    folder: Path
    used: dict[str, Path] = field(default_factory=dict)
    reads: Reads = field(default_factory=Reads)

    @contextmanager
    def active(self) -> Iterator[None]:
        token = _active.set(self)
        try:
            with self.reads.recording():
                yield
        finally:
            _active.reset(token)


_active: ContextVar[Assets | None] = ContextVar("assets", default=None)


def as_path(name: FileName) -> Path:
    """A path as a user gave it, with `~` for a home folder. One that cannot exist is refused."""
    path = Path(name)
    if "\0" in str(path):
        raise VivantError(f"{str(path)!r:.60} is no file name: it holds a null character.")
    for part in path.parts:
        limits.FILE_NAME_BYTES.check(len(os.fsencode(part)), f" Shorten {part[:24]}…")
    limits.PATH_BYTES.check(len(os.fsencode(path)))
    try:
        return path.expanduser()
    except RuntimeError:
        first = Path(path.parts[0])
        if first.suffix or first.exists():
            return path
        raise VivantError(
            f"{first} means the home of a user called {str(first)[1:]!r}, and there is none. "
            f"For a name in your own, write ~/{str(first)[1:]}."
        ) from None


def is_in_scene() -> bool:
    """Whether a scene's file is being loaded, or a scene is being run."""
    return _active.get() is not None


def active_assets() -> Assets:
    """Those of the scene being loaded or run, or else the folder of the calling script."""
    if assets := _active.get():
        return assets
    frame = inspect.currentframe()
    while frame and not is_users_file(frame.f_code.co_filename):
        frame = frame.f_back
    script = Path(frame.f_code.co_filename) if frame else None
    # A notebook's cells have file names, but no files.
    return Assets(script.parent if script and script.exists() else Path.cwd())


def find(name: FileName, kind: str) -> File:
    """The file that a scene means by `name`. `kind` says what it is for, in an error."""
    assets, key = active_assets(), os.fspath(name)
    path = assets.used.get(key) or assets.used.setdefault(key, assets.folder / as_path(key))
    note(path.absolute())
    if not path.is_file():
        if key.startswith(("http://", "https://")):
            raise VivantError(f"Vivant fetches nothing. Save the {kind} beside the scene.")
        if path.is_dir():
            raise VivantError(f"{str(path)!r} is a folder. Name the {kind} in it.")
        hint = did_you_mean(path.name, (each.name for each in path.parent.glob("*.*")))
        raise VivantError(f"There is no {kind} {str(path)!r}.{hint}")
    status = path.stat()
    return File(path, (status.st_mtime_ns, status.st_size))
