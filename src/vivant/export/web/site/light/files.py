"""Paths and data files on a light page, in place of `pathlib` and `open`. This is compiled."""

import builtins
import os
import pathlib
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Self

from vivant.errors import VivantError
from vivant.export.web.library import js
from vivant.export.web.site.playing.baked import Baked, resolved
from vivant.picture.assets import Assets, is_in_scene
from vivant.picture.media import media

# Each program gets its own in place of these.
_BAKED = Baked("")
_DATA: dict[str, bytes] = {}


@dataclass(frozen=True, order=True, init=False)
class PagePath:
    text: str

    def __init__(self, *parts: str | os.PathLike[str]) -> None:
        root, names = "", list[str]()
        for part in [os.fspath(each) for each in parts]:
            if part.startswith("/"):
                root, names = "/", []
            names += [each for each in part.split("/") if each not in ("", ".")]
        object.__setattr__(self, "text", root + "/".join(names) or ".")

    @staticmethod
    def cwd() -> "PagePath":
        return PagePath(_BAKED.home)

    def __fspath__(self) -> str:
        return self.text

    def __str__(self) -> str:
        return self.text

    def __truediv__(self, other: str | os.PathLike[str]) -> "PagePath":
        return PagePath(self, other)

    def __rtruediv__(self, other: str) -> "PagePath":
        return PagePath(other, self)

    @property
    def name(self) -> str:
        return "" if self.text == "." else self.text.rpartition("/")[2]

    @property
    def suffix(self) -> str:
        stem, dot, suffix = self.name.rpartition(".")
        return dot + suffix if stem and suffix else ""

    @property
    def stem(self) -> str:
        return self.name.removesuffix(self.suffix)

    @property
    def parent(self) -> "PagePath":
        head, slash, _ = self.text.rpartition("/")
        return PagePath(head + slash)

    def joinpath(self, *parts: str) -> "PagePath":
        return PagePath(self, *parts)

    def with_name(self, name: str) -> "PagePath":
        return self.parent / name

    def with_suffix(self, suffix: str) -> "PagePath":
        return self.parent / (self.stem + suffix)

    def resolve(self) -> "PagePath":
        return PagePath(resolved(_BAKED.home, self.text))

    def exists(self) -> bool:
        return _exists(self)

    def is_file(self) -> bool:
        return _exists(self)

    def read_bytes(self) -> bytes:
        place = resolved(_BAKED.home, self.text)
        if place not in _DATA:
            raise FileNotFoundError(f"This page has no {self.name!r}. Export it with --include.")
        return _DATA[place]

    def read_text(self, encoding: str | None = None) -> str:
        return self.read_bytes().decode(encoding or "utf-8").replace("\r\n", "\n")

    def open(self, mode: str = "r", encoding: str | None = None) -> "_TextFile":
        return _open(self, mode, encoding=encoding)


class _TextFile:
    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def __iter__(self) -> Iterator[str]:
        while line := self.readline():
            yield line

    def close(self) -> None:
        pass

    def read(self) -> str:
        rest, self._at = self._text[self._at :], len(self._text)
        return rest

    def readline(self) -> str:
        start, self._at = self._at, self._text.find("\n", self._at) + 1 or len(self._text)
        return self._text[start : self._at]

    def readlines(self) -> list[str]:
        return list(self)


def _open(
    file: str | os.PathLike[str], mode: str = "r", *, encoding: str | None = None
) -> _TextFile:
    if mode not in ("r", "rt"):
        raise VivantError(f"A light page opens files only to read text, not with mode {mode!r}.")
    return _TextFile(PagePath(file).read_text(encoding))


def _exists(path: str | os.PathLike[str]) -> bool:
    place = resolved(_BAKED.home, os.fspath(path))
    return place in _DATA or place in _BAKED.files


class _NoAssets:
    """The real ones hold the name of every file that the scene ever opened."""

    def __init__(self, *_: object) -> None:
        pass

    def active(self) -> AbstractContextManager[None]:
        return nullcontext()


@js.freezes(Assets)
def _freeze_assets(assets: Assets) -> tuple[object, tuple[object, ...]]:
    return _NoAssets, ()


@js.freezes(pathlib.PurePath)
def _freeze_path(path: pathlib.PurePath) -> tuple[object, tuple[object, ...]]:
    return PagePath, (path.as_posix(),)


def substitutes(baked: Baked, data: Mapping[str, bytes]) -> list[tuple[object, object]]:
    """`data` is by paths on the page."""
    return [
        (_BAKED, baked),
        (_DATA, data),
        (media, lambda: baked),
        (is_in_scene, lambda: True),
        (Assets, _NoAssets),
        (pathlib.Path, PagePath),
        (builtins.open, _open),
        (os.path.exists, _exists),
        (os.path.isfile, _exists),
    ]
