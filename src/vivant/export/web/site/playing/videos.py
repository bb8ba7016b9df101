"""A video as a page has it: only the browser decodes it. This runs in a page."""

from dataclasses import dataclass
from typing import Any

from vivant.errors import VivantError
from vivant.picture.assets import ImageFile
from vivant.picture.nodes import Drawing, Group, Source
from vivant.picture.video import Video

# Frames in each file that a page fetches. Each file starts with a key frame.
SEGMENT_FRAMES = 30
LEFT_OUT = -1
# What a page calls the file that stands in for its camera.
CAMERA_FILE = "<camera>"


@dataclass(frozen=True)
class PublishedFrame:
    image: ImageFile  # stands for the whole video
    number: int  # among the frames that are published
    segment: str
    following: str
    pixels: tuple[int, int]

    def pack(self, packer: Any) -> None:
        if self.number == LEFT_OUT:
            raise VivantError(
                f"This page has only a part of {self.image.file.path.name!r}, and the scene now "
                "shows another. Export it with --include."
            )
        names = self.segment.encode(), self.following.encode()
        packer.extension("video.js", [self.number % SEGMENT_FRAMES, *self.pixels], names)


@dataclass(frozen=True, kw_only=True)
class PublishedVideo(Video):
    numbers: tuple[int, ...]  # for each of `starts`
    segments: tuple[str, ...]  # the names of their files
    pixels: tuple[int, int]  # the width and height of their frames

    def _frame(self, index: int) -> Source:
        number, names = self.numbers[index], self.segments
        nth, image = number // SEGMENT_FRAMES, ImageFile(self.file, self.size)
        frame = PublishedFrame(
            image, number, names[nth], names[(nth + 1) % len(names)], self.pixels
        )
        return Drawing(Group(()), self.size, frame)
