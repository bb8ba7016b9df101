"""The shapes and layers of an SVG file, by name."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from unicodedata import normalize

from vivant import limits
from vivant.errors import VivantError, unknown
from vivant.geometry.box import Box
from vivant.geometry.path import Path
from vivant.picture.assets import File, FileName, find
from vivant.picture.nodes import Picture
from vivant.picture.svg.parts import Part

# A warning stays short, however much is wrong.
_MOST_NAMED = 8


@dataclass(frozen=True, repr=False, eq=False)
class Artwork:
    """An SVG file. Everything is in its place on the page, in CSS pixels (96 an inch).

    `left_out` names whatever could not be drawn as the file asks.
    """

    size: Box
    whole: Part
    parts: Mapping[str, Part]
    left_out: tuple[str, ...]

    @property
    def picture(self) -> Picture:
        """All that is visible on the page."""
        return self.whole.picture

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
        path = (self.whole if name is None else self._part(name)).path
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
    return read(find(name, "SVG file"))


@lru_cache(maxsize=64)
def read(file: File) -> Artwork:
    """Parse the file, and open nothing else. One warning names all that cannot be drawn."""
    from vivant.picture.svg.document import Document
    from vivant.picture.svg.walk import Walk

    try:
        limits.SVG_BYTES.check(file.path.stat().st_size)
        document = Document(file.path.read_bytes())
        walk = Walk(document)
        whole = walk.page()
    except (VivantError, OSError) as error:
        raise VivantError(f"Cannot read the SVG file {str(file.path)!r}. {error}") from None
    if notes := tuple(f"{what} ({where})" for what, where in document.left_out.items()):
        more = f"; and {len(notes) - _MOST_NAMED} more" if len(notes) > _MOST_NAMED else ""
        listed = "; ".join(notes[:_MOST_NAMED]) + more
        warnings.warn(f"{file.path.name} is drawn without: {listed}.", stacklevel=1)
    return Artwork(walk.size, whole, walk.named(), notes)
