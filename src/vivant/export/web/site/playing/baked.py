"""A scene's images, artwork and fonts as the export prepared them. This runs in a page."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field

from vivant.errors import VivantError
from vivant.export.web.site.playing.fonts.shaper import BakedShaper, PageCache
from vivant.geometry.box import Box
from vivant.picture.artwork import Artwork
from vivant.picture.assets import File, FileName, ImageFile, SvgImage
from vivant.picture.media import SoundLevels
from vivant.picture.nodes import Drawing, Picture
from vivant.picture.text.layout import Part, Wrapper
from vivant.picture.text.typesetter import Typesetter
from vivant.picture.video import Video
from vivant.scene.camera.recorded import RecordedVisitors


@dataclass
class Baked:
    """The `Media` of a page. Each path is an absolute one of the page's own."""

    home: str  # the scene's folder
    files: dict[str, File] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)  # paths, by names that do not lead there
    sizes: dict[File, Box] = field(default_factory=dict)
    artworks: dict[File, Artwork] = field(default_factory=dict)
    drawings: dict[File, Drawing] = field(default_factory=dict)
    spans: dict[File, tuple[int, int]] = field(default_factory=dict)  # in the archive of media
    videos: dict[File, Video] = field(default_factory=dict)
    recorded: dict[File, RecordedVisitors] = field(default_factory=dict)
    check_crops: Callable[[Picture], None] | None = None  # if any image is cropped
    # Without these, a light page has none of the code for text.
    _shaper: BakedShaper | None = None
    _typesetter: Typesetter | None = None

    def find(self, name: FileName, kind: str) -> File:
        text = os.fspath(name)
        file = self.files.get(self.aliases.get(text) or resolved(self.home, text))
        if file is None:
            raise VivantError(f"This page has no {kind} {text!r}. Export it with --include.")
        return file

    def image(self, file: File) -> ImageFile | Drawing:
        if file in self.sizes:
            return ImageFile(file, self.sizes[file])
        if file not in self.drawings:
            raise VivantError(
                f"This page has no image {file.path.name!r}. Export it with --include."
            )
        return self.drawings[file]

    def artwork(self, file: File) -> Artwork:
        if file not in self.artworks:
            raise VivantError(f"{file.path.name} is not an SVG file.")
        return self.artworks[file]

    def video(self, file: File) -> Video:
        if file not in self.videos:
            raise VivantError(
                f"This page has no video {file.path.name!r}. Export it with --include."
            )
        return self.videos[file]

    def sound(self, file: File) -> SoundLevels:
        """A page's one sound comes with its settings."""
        raise VivantError(f"This page has no sound {file.path.name!r}. Export it with --sound.")

    def visitors(self, file: File) -> RecordedVisitors:
        return self.recorded[file]

    @property
    def typesetter(self) -> Typesetter:
        if self._typesetter is None:
            raise VivantError("This page has no fonts, since its scene seemed to have no text.")
        return self._typesetter

    def use_shaper(self, shaper: BakedShaper, wrapper: Wrapper) -> None:
        self._shaper, self._typesetter = shaper, Typesetter(shaper, wrapper, PageCache())

    def load_fonts(self, data: bytes) -> None:
        if self._shaper is not None:
            self._shaper.load(data)


def cannot_wrap(
    whole: Part, most: float, tracking: float, shape: Callable[[str], Part]
) -> list[Part]:
    raise VivantError("This page cannot wrap text, since its scene has no `wrap`.")


class BakedFiles:
    """The `Files` of a page's packer."""

    def __init__(self, baked: Baked, media: bytes) -> None:
        self._baked, self._media = baked, media

    def image(self, source: ImageFile | SvgImage, size: tuple[int, int]) -> bytes:
        if isinstance(source, SvgImage):
            raise VivantError("This page lacks a part of an SVG file. Export it with --include.")
        start, end = self._baked.spans[source.file]
        return self._media[start:end]


def resolved(folder: str, name: str) -> str:
    """The absolute path of a name, with either kind of slash."""
    parts: list[str] = []
    text = name.replace("\\", "/")
    for part in (text if text.startswith("/") else f"{folder}/{text}").split("/"):
        if part == "..":
            parts = parts[:-1]
        elif part not in ("", "."):
            parts.append(part)
    return "/" + "/".join(parts)
