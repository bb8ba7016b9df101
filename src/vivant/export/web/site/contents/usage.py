"""What a scene asks for, shows and keeps in its rehearsal."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from vivant.errors import VivantError
from vivant.export.web.site.contents.cropping import Crops
from vivant.export.web.site.contents.fonts.baking import ShapedLine
from vivant.export.web.site.contents.reachable import Reachable
from vivant.export.web.site.contents.resolution import Resolutions
from vivant.export.web.site.contents.videos.showing import Frames, showable
from vivant.export.web.site.playing.crops import placings
from vivant.export.web.site.playing.player import Setup
from vivant.export.web.site.rehearsal import Trial
from vivant.media.fonts.glyphs import LocalShaper, typesetter_for
from vivant.media.local import LocalMedia
from vivant.picture.artwork import Artwork
from vivant.picture.assets import File, FileName, FontFile, ImageFile
from vivant.picture.media import using
from vivant.picture.nodes import Crowd, Drawing, Field, Group, Mesh, Picture, Text
from vivant.picture.operations.walk import sources_of, walk
from vivant.picture.text.glyphs import Axes, FontName, Glyph
from vivant.picture.text.typesetter import Typesetter
from vivant.picture.video import Video, VideoFrame
from vivant.reads import Reads
from vivant.scene.camera.recorded import RecordedVisitors
from vivant.scene.scenes import Scene

# Seconds, from the end of a usual rehearsal to two hours. A clip may begin to move late.
_LATE_TIMES = [30 * 1.15**n for n in range(1, 41)]


class _NotingShaper(LocalShaper):
    def __init__(self, lines: dict[ShapedLine, None]) -> None:
        self._lines = lines

    def shape(self, line: str, font: FontName, axes: Axes, ligatures: bool) -> list[Glyph]:
        with Reads().recording():
            glyphs = super().shape(line, font, axes, ligatures)
        self._lines[ShapedLine(line, font, axes, ligatures)] = None
        return glyphs

    def check(self, font: FontName, axes: Axes) -> None:
        with Reads().recording():
            super().check(font, axes)


@dataclass
class Usage(LocalMedia):
    """As `Media` it notes what is asked of it, apart from the scene's own record of reads."""

    asked: dict[str, File] = field(default_factory=dict)  # by the names that the scene gave
    artworks: dict[File, Artwork] = field(default_factory=dict)
    lines: dict[ShapedLine, None] = field(default_factory=dict)  # in the order of first use
    shown: set[File] = field(default_factory=set)  # images and fonts
    videos: dict[File, Video] = field(default_factory=dict)
    frames: Frames = field(default_factory=Frames)  # of videos. One that is missing may show any
    camera: File | None = None  # the video that stands in for one
    has_text: bool = False
    has_wrapped: bool = False
    uses_gpu: bool = False  # where a page has one
    crops: Crops = field(default_factory=Crops)
    resolutions: Resolutions = field(default_factory=Resolutions)
    kept: Reachable = field(default_factory=Reachable)
    # The addresses of the artworks' shapes, texts and images, and of those that were shown.
    _leaves: set[int] = field(default_factory=set)
    _shown_leaves: set[int] = field(default_factory=set)

    def find(self, name: FileName, kind: str) -> File:
        with Reads().recording():
            found = super().find(name, kind)
        # One handle for each file, however it is spelt.
        self.asked[os.fspath(name)] = file = replace(found, path=plain(found.path))
        return file

    def image(self, file: File) -> ImageFile | Drawing:
        with Reads().recording():
            source = super().image(file)
        if isinstance(source, Drawing):
            return Drawing(self.artwork(file).picture, source.size)
        return source

    def artwork(self, file: File) -> Artwork:
        if file not in self.artworks:
            # Reading it may measure text that is hidden.
            with Reads().recording(), using(LocalMedia()):
                self.artworks[file] = artwork = super().artwork(file)
            for part in (artwork.root, *artwork.parts.values()):
                self._leaves.update(_leaves_of(part.picture))
        return self.artworks[file]

    def video(self, file: File) -> Video:
        with Reads().recording():
            return self.videos.setdefault(file, super().video(file))

    def visitors(self, file: File) -> RecordedVisitors:
        self.camera = file
        with Reads().recording():
            return super().visitors(file)

    @cached_property
    def typesetter(self) -> Typesetter:
        return typesetter_for(_NotingShaper(self.lines))

    def rehearse(self, scene: Scene, setup: Setup, trials: Iterable[Trial]) -> None:
        """Only as it is exported must the scene run without an error."""
        for trial in trials:
            session = setup.session(scene, trial.is_transparent)
            for request in trial.requests:
                session.resize(tuple(request["size"]))
                for event in request["events"]:
                    session.handle(event)
                picture = session.frame(request["now"])
                if picture is None:
                    if not trial.label:
                        raise VivantError(str(session.problem))
                    break
                # The clip that makes bars round a picture depends on the page, so it crops nothing.
                if not scene.stage.clear or any(each for _, each in placings(picture)):
                    picture = session.run.view(session.t)
                self.note(picture)
                self.crops.note(picture)
                if self.artworks:
                    self.resolutions.note(picture, session.run.size)
            else:
                self.kept.add(session.run.world.state)
        if self.crops.may_crop and not scene.remembers:
            run = setup.session(scene, False).run
            for t in _LATE_TIMES:
                with suppress(Exception):  # A page that is left open so long will say it.
                    self.crops.note(run.view(t))
        self.kept.add(scene.code)
        self.note(Group(tuple(self.kept.pictures)))  # type: ignore[arg-type]  # Each is a picture.
        if self.videos:
            self.frames = showable(scene, setup, self.videos, self.frames, self.crops.note)
        if self.camera:  # It is published under no name of the user's.
            del self.asked[setup.settings.senses["camera"]]

    def note(self, picture: Picture) -> None:
        """Count all that is in the picture as able to show."""
        for node in walk(picture):
            if id(node) in self._leaves:
                self._shown_leaves.add(id(node))
            self.uses_gpu |= isinstance(node, (Crowd, Field, Mesh))
            if isinstance(node, Text):
                self.has_text = True
                self.has_wrapped |= node.wrap is not None
                self.typesetter.lines(node.lettering)
                if isinstance(node.font, FontFile):
                    self.shown.add(node.font.file)
            for source in sources_of(node):
                if isinstance(source, VideoFrame):
                    self.frames.setdefault(source.file, set()).add(source.index)
                elif isinstance(source, ImageFile):
                    self.shown.add(source.file)

    def has_shown(self, part: Picture) -> bool:
        """Whether the whole of this part of an artwork was in the scene's pictures."""
        leaves = _leaves_of(part)
        return bool(leaves) and leaves <= self._shown_leaves


def plain(path: Path) -> Path:
    """Absolute and without `..`, but with its links as they are."""
    return Path(os.path.normpath(path.absolute()))


def _leaves_of(picture: Picture) -> set[int]:
    return {id(node) for node in walk(picture) if not isinstance(node, Group)}
