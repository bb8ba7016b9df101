"""Which files a page gets: those that a scene shows, keeps or names in code that can still run."""

import glob
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from vivant.errors import VivantError, did_you_mean
from vivant.export.web.site.contents.reachable import Reachable
from vivant.export.web.site.contents.source import Source, Template
from vivant.export.web.site.contents.usage import Usage, plain
from vivant.picture.assets import IMAGE_SUFFIXES
from vivant.picture.video import VIDEO_SUFFIXES
from vivant.reads import Reads

FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".woff", ".woff2")
_MEDIA_SUFFIXES = IMAGE_SUFFIXES + FONT_SUFFIXES + VIDEO_SUFFIXES
_DATA_SUFFIXES = (".csv", ".json", ".npy", ".npz", ".obj", ".toml", ".tsv", ".txt")
_LONGEST_PATH = 1024
_NAMED_KEYS = {
    *("space", "left", "right", "up", "down", "enter", "escape", "tab", "backspace"),
    *("delete", "shift", "ctrl", "alt", "home", "end", "pageup", "pagedown"),
}


@dataclass(frozen=True)
class Names:
    """The strings from which a running scene may make the name of a file or a layer."""

    kept: frozenset[str]
    written: frozenset[str]
    templates: tuple[Template, ...]

    @classmethod
    def of(cls, kept: Reachable, sources: Mapping[Path, Source]) -> "Names":
        """All of a module that has yet to be imported can still run."""
        imported = {getattr(each, "__file__", None) for each in list(sys.modules.values())}
        written, templates = set[str](), list[Template]()
        for path, source in sources.items():
            live = source.strings & kept.constants if str(path) in imported else source.strings
            written |= live
            templates += [each for each in source.templates if each.constants & live]
        return cls(frozenset(kept.strings), frozenset(written), tuple(templates))

    @property
    def strings(self) -> set[str]:
        return {s for s in self.kept | self.written if len(s) < _LONGEST_PATH and s.isprintable()}

    def among(self, names: Iterable[str]) -> set[str]:
        """Those that it has, or can make with a template."""
        strings, candidates = self.strings, set(names)
        found = candidates & strings
        for template in self.templates:
            fitting = [n for n in candidates if all(part in n for part in template.parts)]
            found.update(n for n in fitting if _fits(template, n, strings))
        return found


@dataclass(frozen=True)
class Selection:
    """Absolute paths, through links as the scene reaches them."""

    media: set[Path]
    whole: set[Path]  # of those, what `--include` names, from which nothing is left out
    data: set[Path]
    running_data: set[Path]  # of that, what the scene may still read once it has loaded


def keys_named(scene_code: object, sources: Mapping[Path, Source]) -> set[str]:
    """The keys that the scene may be waiting for."""
    if not any("keys" in source.properties for source in sources.values()):
        return set()
    kept = Reachable()
    kept.add(scene_code)
    words = kept.strings | kept.constants
    keys = {each for each in words if each in _NAMED_KEYS or (len(each) == 1 and each.isalnum())}
    # As in `for key in "wasd"`. A scene that takes any key gets at least one.
    for source in sources.values():
        keys.update(
            *(each for each in source.compared & words if each.isalnum() and len(each) < 11)
        )
    return {each for each in keys if each.isascii() and each == each.lower()} | {"space"}


def select(
    folder: Path,
    loading: Reads,
    running: Reads,
    usage: Usage,
    names: Names,
    sources: Mapping[Path, Source],
    whole: set[Path],
) -> Selection:
    """A file that the scene only came across in a listing, even if it opened it, is left out."""
    reads = Reads()
    reads.update(loading)
    reads.update(running)
    named = set(_named_files(folder, reads, names))
    spelt = {Path(each).name for source in sources.values() for each in source.strings}
    asked = {file.path for file in usage.asked.values()}
    media = {e for e in asked if e.name in spelt or e.parent.resolve() not in reads.folders}
    media |= {file.path for file in usage.shown | usage.kept.files}
    media |= asked & {file.path for file in usage.frames}
    media |= {
        file.path
        for file, artwork in usage.artworks.items()
        if artwork in usage.kept.artworks
        or any(usage.has_shown(part.picture) for part in (artwork.root, *artwork.parts.values()))
    }
    media |= {each for each in named | whole if each.suffix.lower() in _MEDIA_SUFFIXES}
    code = {each.resolve() for each in sources}
    read = {plain(each) for each, real in reads.spellings.items() if real not in code}
    data = set(filter(Path.is_file, read))
    for path in sorted(data - whole):
        if not _is_public(path, folder):
            link = f", a link to {path.resolve()}" if path.resolve() != path else ""
            raise VivantError(
                f"The scene reads {path}{link}, which would become public. A page gets only data "
                "files in the scene's folder that are not hidden, and those that --include names."
            )
    later = {e for e in named if e.suffix.lower() in _DATA_SUFFIXES and _is_public(e, folder)}
    later |= (whole - media) | (data & set(map(plain, running.spellings)))
    return Selection(media, whole & media, data | later, later)


def included(pattern: str, folder: Path) -> set[Path]:
    """Unlike pathlib's, this glob takes absolute patterns, and its `*` passes over hidden names."""
    names = glob.glob(os.path.expanduser(pattern), root_dir=folder, recursive=True)  # noqa: PTH111, PTH207
    return {plain(folder / name) for name in names if (folder / name).is_file()}


def no_match(pattern: str, folder: Path) -> VivantError:
    advice = did_you_mean(pattern, (each.name for each in folder.iterdir()))
    if os.path.isdir(folder / pattern):  # noqa: PTH112
        advice = f" For a folder's files, write {pattern.rstrip('/') + '/*'!r}."
    return VivantError(f"--include {pattern!r} matches no file in {folder}.{advice}")


def _is_public(path: Path, folder: Path) -> bool:
    return all(
        each.is_relative_to(folder) and not any(n[0] == "." for n in each.relative_to(folder).parts)
        for each in (path, path.resolve())
    )


def _named_files(folder: Path, reads: Reads, names: Names) -> Iterator[Path]:
    """A name may lie in a folder that is named too, as in `HERE / "art" / "moon.png"`."""
    strings = names.strings
    strings |= {each.replace("\\", "/") for each in strings}
    suffixes = _MEDIA_SUFFIXES + _DATA_SUFFIXES
    folders = {folder, *reads.folders}
    strings |= {os.path.expanduser(each) for each in strings if each.startswith("~/")}  # noqa: PTH111
    # Unlike pathlib's, these tests take names of any length.
    folders |= {folder / e for e in strings if e.strip("./") and os.path.isdir(folder / e)}  # noqa: PTH112
    for base in folders:
        for name in strings:
            # Data is found by its reading. In a kept listing, its names are there by chance.
            wanted = suffixes if name in names.written or not reads.folders else _MEDIA_SUFFIXES
            if name.lower().endswith(wanted) and os.path.isfile(base / name):  # noqa: PTH113
                yield plain(base / name)
        for template in names.templates:
            if template.parts[-1].lower().endswith(suffixes):
                yield from _matches(base, template, strings)


def _matches(base: Path, template: Template, values: set[str]) -> Iterator[Path]:
    parts = tuple(part.replace("\\", "/") for part in template.parts)
    if not parts[0] and parts[1].startswith("/"):  # It starts with a folder, as `base` stands for.
        parts = parts[1][1:], *parts[2:]
    wildcard = re.sub(r"\*+", "*", "*".join(map(glob.escape, parts)))
    for name in glob.glob(wildcard, root_dir=base):  # noqa: PTH207
        fits = _fits(Template(parts, template.constants), name.replace(os.sep, "/"), values)
        if fits and (base / name).is_file():
            yield plain(base / name)


def _fits(template: Template, name: str, values: set[str]) -> bool:
    return bool(template.pattern(each for each in values if each and each in name).fullmatch(name))
