"""Video files and animated images, as one image for any time."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, field, replace
from typing import NoReturn

from vivant.errors import VivantError
from vivant.geometry.arrays import as_number
from vivant.geometry.box import Box
from vivant.picture.assets import File, FileName, ImageFile
from vivant.picture.media import media
from vivant.picture.nodes import Image, Source

VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".webm", ".mkv", ".avi", ".mpg", ".mts", ".ogv", ".wmv")
# In seconds. Times such as 0.1 * 3 fall a hair short of the frame that they mean.
_SLACK = 1e-6


@dataclass(frozen=True, slots=True)
class VideoFrame(ImageFile):
    """One frame of a file, counted from 0 in the order shown. Painters decode it."""

    index: int


@dataclass(frozen=True)
class Video:
    """What `video` gives. `size` is upright and in square pixels, and `duration` is in seconds."""

    file: File
    size: Box
    duration: float
    starts: tuple[float, ...] = field(compare=False, repr=False)  # of each frame
    loop: bool = False

    def at(self, t: float) -> Image:
        """The frame that shows at `t` seconds, as an image at the origin and at its own size."""
        return Image(self._frame(frame_at(self, t)[1]), (0.0, 0.0), self.size)

    def __iter__(self) -> NoReturn:
        raise VivantError("A video is no picture. Draw one of its frames, with .at(f.t).")

    def _frame(self, index: int) -> Source:
        return VideoFrame(self.file, self.size, index)


def frame_at(clip: Video, t: float) -> tuple[int, int]:
    """How often it has repeated by time `t`, and the index of the frame that shows."""
    t = as_number("t", t) + _SLACK
    passes, t = divmod(t, clip.duration) if clip.loop else (0, t)
    return int(passes), max(bisect_right(clip.starts, t) - 1, 0)


def video(name: FileName, *, loop: bool = False) -> Video:
    """A video file, or an animated GIF, WebP or PNG. `.at(t)` is its frame at any time.

    It holds its first and last frames beyond its ends, or with `loop` repeats for ever.
    """
    opened = media().video(media().find(name, "video"))
    return replace(opened, loop=True) if loop else opened
