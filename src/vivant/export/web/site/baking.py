"""A scene's files in the forms that a page reads, with nothing in them but what shows."""

import io
import os
import pickle
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath

from vivant.errors import VivantError
from vivant.export.web.site.host import alias_of
from vivant.export.web.site.reading import Reading
from vivant.export.web.site.rehearsal import Need, needs_of
from vivant.media.fonts.lookup import font_for
from vivant.media.images import decode, open_image
from vivant.media.svg.reader import read_svg
from vivant.paint.canvas.files import fit_for_browser
from vivant.picture.assets import IMAGE_SUFFIXES, File, find
from vivant.picture.nodes import Drawing

_FONTS = (".ttf", ".otf", ".ttc", ".woff", ".woff2")
ART = IMAGE_SUFFIXES + _FONTS
DATA = (".csv", ".json", ".npy", ".npz", ".obj", ".toml", ".tsv", ".txt")
# A larger image is kept as a photo would be.
_MOST_LOSSLESS_PIXELS, _PHOTO_QUALITY = 600_000, 92
# Older NumPy releases read this one, and a page may have one.
_PICKLE_PROTOCOL = 4
_LONGEST_NAME = 255


def named_files(folder: Path, readings: Iterable[Reading], suffixes: tuple[str, ...]) -> set[str]:
    """Files that the source names. An f-string's values may be numbers, or its other strings."""
    strings: set[str] = set()
    templates: list[list[str]] = []
    for reading in readings:
        strings |= {s for s in reading.strings if len(s) < _LONGEST_NAME and s.isprintable()}
        templates += [parts for parts in reading.templates if parts[-1].lower().endswith(suffixes)]
    names = {text for text in strings if text.lower().endswith(suffixes)}
    # As in `HERE / "art" / "moon.png"`.
    folders = [text for text in strings if text.strip("./~") and _is_under(folder, text)]
    names |= {f"{each.rstrip('/')}/{name}" for each in folders for name in names}
    value = "|".join([r"\d+", *map(re.escape, strings)])
    for parts in templates:
        pattern = re.compile(f"(?:{value})".join(map(re.escape, parts)))
        wildcard = "*".join(re.sub(r"[*?[]", "?", part) for part in parts)
        if not Path(wildcard).anchor:
            found = folder.glob(re.sub(r"\*+", "*", wildcard))
            names |= set(filter(pattern.fullmatch, (_relative(each, folder) for each in found)))
    return {name for name in names if (folder / name).is_file()}


def _is_under(folder: Path, name: str) -> bool:
    return not Path(name).anchor and (folder / name).is_dir()


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # It is on another drive.
        return path.as_posix()


class Baker:
    """Collects one scene's files. Those in its folder keep their names, and others get aliases."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._names: dict[Path, str] = {}
        self.files: dict[str, bytes] = {}
        self.images: dict[str, tuple[float, float]] = {}
        self.aliases: dict[str, str] = {}
        self.fonts: dict[str, str] = {}
        self.families: set[str | None] = set()

    def bake(self, key: str, path: Path) -> str:
        """Take the file that the scene calls `key`. Returns its name in the bundle."""
        path = Path(os.path.normpath(path))
        relative = _relative(path, self._folder)
        is_inside = path.is_relative_to(self._folder)
        name = self._names.get(path) or (
            relative if is_inside else f"_elsewhere/{len(self._names)}/{path.name}"
        )
        if name not in self.files:
            self.files[name] = self._baked(name, find(path, "file"))
        self._names[path] = name
        if PurePosixPath(key) != PurePosixPath(name):
            self.aliases |= {alias_of(key): name, alias_of(relative): name}
        return name

    def bake_needs(self, needs: Iterable[Need]) -> None:
        for need in sorted(needs, key=str):
            if isinstance(need, File):
                self.bake(str(need.path), need.path)
            else:
                self.families.add(need)

    def bake_possible(self, names: Iterable[str]) -> None:
        """Of files that the scene names or lists, and may use only later, take the pictures."""
        for name in sorted(names):
            if name.lower().endswith(ART):
                with suppress(VivantError):  # It is no picture, whatever its name says.
                    self.bake(name, self._folder / name)

    def _baked(self, name: str, file: File) -> bytes:
        if file.path.suffix.lower() in _FONTS:
            return file.path.read_bytes()
        source = open_image(file)
        if isinstance(source, Drawing):
            artwork = read_svg(file)
            for part in (artwork.root, *artwork.parts.values()):
                self.bake_needs(needs_of(part.picture))
            return pickle.dumps(artwork, _PICKLE_PROTOCOL)
        image, stream = fit_for_browser(decode(file)), io.BytesIO()
        if image.width * image.height <= _MOST_LOSSLESS_PIXELS:
            image.save(stream, "WEBP", lossless=True)
        else:
            image.save(stream, "WEBP", quality=_PHOTO_QUALITY)
        self.images[name] = source.size
        return stream.getvalue()

    def bake_fonts(self) -> list[str]:
        """Take the faces of Vivant's own font. Returns the families that are not ours to give."""
        folder, installed = font_for(None).file.path.parent, []
        for family in sorted(self.families, key=str):
            path = font_for(family).file.path
            if path.parent == folder:
                self.fonts[family or ""] = name = f"_fonts/{path.name}"
                self.files[name] = path.read_bytes()
                self.files["_fonts/LICENSE.txt"] = (folder / "LICENSE.txt").read_bytes()
            elif family not in ("serif", "monospace"):
                installed.append(str(family))
        return installed
