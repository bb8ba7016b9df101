"""What every reader of artwork gathers: the named parts, and what it could not draw."""

import warnings
from collections.abc import Iterable, Mapping
from unicodedata import normalize

from vivant.geometry.box import Box
from vivant.picture.artwork import Artwork, Part, together
from vivant.picture.assets import File

# A warning stays short, however much is wrong.
_MOST_NAMED = 8


class NamedParts:
    def __init__(self) -> None:
        self._found: dict[str, list[Part]] = {}

    def begin(self, names: Iterable[str]) -> dict[str, int]:
        """Call it before reading what a part holds, and give the result to `end`."""
        plain = [normalize("NFC", name) for name in names if name]
        return {name: len(self._found.setdefault(name, [])) for name in plain}

    def end(self, begun: dict[str, int], part: Part) -> None:
        """The part takes the place of any namesake within it."""
        for name, count in begun.items():
            self._found[name][count:] = [part]

    def artwork(self, file: File, size: Box, root: Part, left_out: Mapping[str, str]) -> Artwork:
        """`left_out` has the place of each thing that is not drawn. One warning names them all."""
        if notes := tuple(f"{what} ({where})" for what, where in left_out.items()):
            more = f"; and {len(notes) - _MOST_NAMED} more" if len(notes) > _MOST_NAMED else ""
            listed = "; ".join(notes[:_MOST_NAMED]) + more
            warnings.warn(f"{file.path.name} is drawn without: {listed}.", stacklevel=1)
        parts = {
            name: found[0] if len(found) == 1 else together(found)
            for name, found in self._found.items()
            if found
        }
        return Artwork(size, root, parts, notes)
