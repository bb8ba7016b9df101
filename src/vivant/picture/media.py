"""The one way from pictures to the readers of files and fonts. A page fills it with baked data."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from vivant.picture.artwork import Artwork
    from vivant.picture.assets import File, FileName, ImageFile
    from vivant.picture.nodes import Drawing
    from vivant.picture.text.typesetter import Typesetter
    from vivant.picture.video import Video
    from vivant.scene.camera.recorded import RecordedVisitors


class SoundLevels(Protocol):
    @property
    def seconds(self) -> float: ...

    def row(self, number: int) -> bytes:
        """As `scene/input/sound.py` describes it. Past the end it is silent."""
        ...


class Media(Protocol):
    def find(self, name: FileName, kind: str) -> File:
        """The file that a scene means by `name`. `kind` says what it is for, in an error."""
        ...

    def image(self, file: File) -> ImageFile | Drawing:
        """A handle on the file, with its upright size. SVG gives a drawing."""
        ...

    def artwork(self, file: File) -> Artwork:
        """The shapes and layers of an SVG file."""
        ...

    def video(self, file: File) -> Video:
        """A video or an animated image, with the times of its frames."""
        ...

    def visitors(self, file: File) -> RecordedVisitors:
        """Those whom the tracker finds in a video."""
        ...

    def sound(self, file: File) -> SoundLevels: ...

    @property
    def typesetter(self) -> Typesetter:
        """Lays out text in the fonts at hand."""
        ...


_installed: Media
_used: ContextVar[Media | None] = ContextVar("media", default=None)


def install(usual: Media) -> None:
    """`import vivant` installs this machine's readers, which lie in a layer above this one."""
    global _installed
    _installed = usual


@contextmanager
def using(chosen: Media) -> Iterator[None]:
    token = _used.set(chosen)
    try:
        yield
    finally:
        _used.reset(token)


def media() -> Media:
    return _used.get() or _installed
