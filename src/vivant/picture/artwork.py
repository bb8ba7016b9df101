"""The shapes and layers of an SVG, PSD or OpenRaster file, by name."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from unicodedata import normalize

from vivant.errors import VivantError, unknown
from vivant.geometry.box import Box
from vivant.geometry.path import Path
from vivant.geometry.paths.silhouette import union
from vivant.geometry.transform import IDENTITY, Transform
from vivant.picture.assets import FileName
from vivant.picture.media import media
from vivant.picture.nodes import Group, Picture

NOTHING = Group(())


@dataclass(frozen=True, eq=False)
class Part:
    """What an element or a layer comes to: a picture, and the outlines of the shapes in it."""

    picture: Picture = NOTHING
    outlines: tuple[tuple[Path, Transform], ...] = ()

    @cached_property
    def path(self) -> Path:
        return union([path.transformed(transform) for path, transform in self.outlines])

    @property
    def is_outlined(self) -> bool:
        """Whether anything has asked for `path`."""
        return "path" in vars(self)

    def placed(self, transform: Transform) -> "Part":
        if transform == IDENTITY or self.picture is NOTHING:
            return self
        outlines = tuple((path, transform @ inner) for path, inner in self.outlines)
        return Part(self.picture.transformed(transform), outlines)


def together(parts: Iterable[Part]) -> Part:
    shown = [part for part in parts if part.picture is not NOTHING]
    if len(shown) < 2:
        return shown[0] if shown else Part()
    outlines = tuple(outline for part in shown for outline in part.outlines)
    return Part(Group(tuple(part.picture for part in shown)), outlines)


@dataclass(frozen=True, repr=False, eq=False)
class Artwork:
    """A file's parts, each in its place on the page: in pixels, which for SVG are 96 an inch.

    `left_out` names whatever could not be drawn as the file asks.
    """

    size: Box
    root: Part
    parts: Mapping[str, Part]
    left_out: tuple[str, ...]

    @property
    def picture(self) -> Picture:
        """All that is visible on the page."""
        return self.root.picture

    @property
    def names(self) -> tuple[str, ...]:
        """Every id and layer name, in the file's order."""
        return tuple(self.parts)

    def __getitem__(self, name: str) -> Picture:
        """A shape, group or layer, even a hidden one. A name used twice means both."""
        return self._part(name).picture

    def __contains__(self, name: object) -> bool:
        return normalize("NFC", str(name)) in self.parts

    def path(self, name: str | None = None) -> Path:
        """The outline of a part or of the whole: what its shapes cover if filled, unclipped."""
        path = (self.root if name is None else self._part(name)).path
        if not len(path.verbs):
            raise VivantError(f"{'The file' if name is None else repr(name)} holds no shapes.")
        return path

    def _part(self, name: str) -> Part:
        if name not in self:
            raise unknown("shape or layer", name, self.parts)
        return self.parts[normalize("NFC", name)]

    def __repr__(self) -> str:
        return f"<artwork of {self.size.width:g} x {self.size.height:g}, {len(self.parts)} names>"


def load_svg(name: FileName) -> Artwork:
    """Read an SVG file, relative to the scene's own. It is parsed once, and again when saved.

    `art["fin"]` is a Picture and `art.path("fin")` a Path, by id or layer name.
    """
    return media().artwork(media().find(name, "SVG file"))


def load_layers(name: FileName) -> Artwork:
    """Read a Photoshop or OpenRaster file, as `load_svg` reads SVG.

    `art["head"]` is a layer or a group, in its place and with its opacity, mask and blend mode.
    """
    return media().artwork(media().find(name, "layered file"))
