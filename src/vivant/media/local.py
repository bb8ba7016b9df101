"""This machine's files and fonts. Each reader loads on first use, as its libraries are large."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from vivant.picture.assets import File, FileName, ImageFile, find
from vivant.picture.nodes import Drawing

if TYPE_CHECKING:
    from vivant.media.sound.levels import SoundFile
    from vivant.picture.artwork import Artwork
    from vivant.picture.text.typesetter import Typesetter
    from vivant.picture.video import Video
    from vivant.scene.camera.recorded import RecordedVisitors


class LocalMedia:
    """The `Media` of every host but a page."""

    def find(self, name: FileName, kind: str) -> File:
        return find(name, kind)

    def image(self, file: File) -> ImageFile | Drawing:
        from vivant.media.images import open_image

        return open_image(file)

    def artwork(self, file: File) -> Artwork:
        from vivant.media.artwork import read_artwork

        return read_artwork(file)

    def video(self, file: File) -> Video:
        from vivant.media.video.frames import open_video

        return open_video(file)

    def sound(self, file: File) -> SoundFile:
        from vivant.media.sound.levels import sound_file

        return sound_file(file)

    def visitors(self, file: File) -> RecordedVisitors:
        from vivant.media.video.sightings import visitors_in

        return visitors_in(file)

    @property
    def typesetter(self) -> Typesetter:
        return _typesetter()


@cache
def _typesetter() -> Typesetter:
    from vivant.media.fonts.glyphs import TYPESETTER

    return TYPESETTER
