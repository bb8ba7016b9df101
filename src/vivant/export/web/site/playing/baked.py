"""A scene's images, artwork and fonts as the export prepared them. This runs in a page."""

import os
from dataclasses import dataclass, field

from vivant.errors import VivantError
from vivant.export.web.site.playing.outlines import GlyphTable
from vivant.geometry.box import Box
from vivant.geometry.extent import Extent
from vivant.picture.artwork import Artwork
from vivant.picture.assets import File, FileName, FontFile, ImageFile
from vivant.picture.nodes import Drawing, Picture, Text
from vivant.picture.text.layout import LINE_HEIGHT
from vivant.picture.text.typesetter import Typesetter

# In ems: wider than any letter, and taller than any stack of accents.
_WIDEST_LETTER, _TALLEST_LETTER = 2.0, 2.0


@dataclass
class Baked:
    """The `Media` of a page. Each path is an absolute one of the page's own."""

    home: str  # the scene's folder
    files: dict[str, File] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)  # paths, by names that do not lead there
    sizes: dict[File, Box] = field(default_factory=dict)
    artworks: dict[File, Artwork] = field(default_factory=dict)
    drawings: dict[File, Drawing] = field(default_factory=dict)
    families: dict[str | None, File] = field(default_factory=dict)
    glyphs: dict[FontFile | str | None, GlyphTable] = field(default_factory=dict)
    # Where each file lies in the page's archive of media, and in that of whole fonts.
    spans: dict[File, tuple[int, int]] = field(default_factory=dict)
    font_spans: dict[File, tuple[int, int]] = field(default_factory=dict)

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

    @property
    def typesetter(self) -> Typesetter:
        raise VivantError("A page cannot lay out text.")

    def text_outline(self, text: Text) -> Picture:
        if text.font not in self.glyphs:
            raise VivantError("This page has no outlines of text: its rehearsal asked for none.")
        return self.glyphs[text.font].outline(text)

    def text_reach(self, text: Text) -> Extent:
        lines = text.string.expandtabs(4).splitlines()
        (x, y), size = text.at, text.size
        across = _WIDEST_LETTER * size * (1 + max([0, *map(len, lines)]))
        above = _TALLEST_LETTER * size
        return x - across, y - above, x + across, y + above + len(lines) * LINE_HEIGHT * size


class BakedFiles:
    """The `Files` of a page's packer."""

    def __init__(self, baked: Baked, media: bytes) -> None:
        self._baked, self._media = baked, media
        self.whole_fonts = b""  # that archive, once a parameter's text has needed it

    def image(self, file: File) -> bytes:
        start, end = self._baked.spans[file]
        return self._media[start:end]

    def font(self, font: FontFile | str | None) -> bytes:
        file = font.file if isinstance(font, FontFile) else self._baked.families.get(font)
        if file is None:
            return b""
        if not self.whole_fonts:
            return self.image(file)
        start, end = self._baked.font_spans[file]
        return self.whole_fonts[start:end]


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
