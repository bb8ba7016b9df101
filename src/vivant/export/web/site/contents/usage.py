"""What a scene asks for, shows and keeps in its rehearsal."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from vivant.errors import VivantError
from vivant.export.web.site.contents.cropping import Crops
from vivant.export.web.site.contents.reachable import Reachable
from vivant.export.web.site.playing.player import Setup
from vivant.export.web.site.rehearsal import Trial
from vivant.geometry.extent import Extent
from vivant.media.local import LocalMedia
from vivant.picture.artwork import Artwork
from vivant.picture.assets import File, FileName, FontFile, ImageFile
from vivant.picture.nodes import Drawing, Group, Picture, Text
from vivant.picture.walk import sources_of, walk
from vivant.reads import Reads
from vivant.scene.scenes import Scene


@dataclass
class Usage(LocalMedia):
    """As `Media` it notes what is asked of it, apart from the scene's own record of reads."""

    asked: dict[str, File] = field(default_factory=dict)  # by the names that the scene gave
    artworks: dict[File, Artwork] = field(default_factory=dict)
    outlined: set[tuple[FontFile | str | None, str, str]] = field(default_factory=set)
    shown: set[File] = field(default_factory=set)  # images and fonts
    fonts: set[FontFile | str | None] = field(default_factory=set)
    letters: set[str] = field(default_factory=set)
    crops: Crops = field(default_factory=Crops)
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
            with Reads().recording():
                self.artworks[file] = artwork = super().artwork(file)
            for part in (artwork.root, *artwork.parts.values()):
                self._leaves.update(_leaves_of(part.picture))
        return self.artworks[file]

    def text_outline(self, text: Text) -> Picture:
        self.outlined.add((text.font, text.string, text.align))
        with Reads().recording():
            return super().text_outline(text)

    def text_reach(self, text: Text) -> Extent:
        return LocalMedia().text_reach(text)  # A page has this without outlines.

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
                picture = picture if scene.stage.clear else session.run.view(session.t)
                self.note(picture)
                self.crops.note(picture)
            else:
                self.kept.add(session.run.world.state)
        self.kept.add(scene.code)
        self.note(Group(tuple(self.kept.pictures)))  # type: ignore[arg-type]  # Each is a picture.

    def note(self, picture: Picture) -> None:
        """Count all that is in the picture as able to show."""
        for node in walk(picture):
            if id(node) in self._leaves:
                self._shown_leaves.add(id(node))
            if isinstance(node, Text):
                self.fonts.add(node.font)
                self.letters.update(node.string)
                if isinstance(node.font, FontFile):
                    self.shown.add(node.font.file)
            self.shown.update(s.file for s in sources_of(node) if isinstance(s, ImageFile))

    def has_shown(self, part: Picture) -> bool:
        """Whether the whole of this part of an artwork was in the scene's pictures."""
        leaves = _leaves_of(part)
        return bool(leaves) and leaves <= self._shown_leaves


def plain(path: Path) -> Path:
    """Absolute and without `..`, but with its links as they are."""
    return Path(os.path.normpath(path.absolute()))


def _leaves_of(picture: Picture) -> set[int]:
    return {id(node) for node in walk(picture) if not isinstance(node, Group)}
