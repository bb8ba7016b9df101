"""This machine's files and fonts. Each reader loads on first use, as its libraries are large."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vivant.geometry.extent import NOWHERE, Extent, union
from vivant.geometry.transform import IDENTITY
from vivant.picture.assets import File, FileName, ImageFile, find
from vivant.picture.nodes import Drawing, Group, Picture, Shape, Text
from vivant.picture.walk import walk

if TYPE_CHECKING:
    from vivant.picture.artwork import Artwork


class LocalMedia:
    """The `Media` of every host but a page."""

    def find(self, name: FileName, kind: str) -> File:
        return find(name, kind)

    def image(self, file: File) -> ImageFile | Drawing:
        from vivant.media.images import open_image

        return open_image(file)

    def artwork(self, file: File) -> Artwork:
        from vivant.media.svg.reader import read_svg

        return read_svg(file)

    def text_outline(self, text: Text) -> Picture:
        from vivant.media.fonts.glyphs import outline_text

        return outline_text(text)

    def text_reach(self, text: Text) -> Extent:
        extent = NOWHERE
        for part in walk(self.text_outline(text)):
            if isinstance(part, Shape):
                extent = union(extent, part.path.bounds)
            elif isinstance(part, Group) and part.transform is not IDENTITY:
                extent = union(extent, part.bounds)  # An emoji that the font holds as pixels.
        return extent
