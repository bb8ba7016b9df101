"""The files that go to Pyodide: the scene's own, and as much of Vivant as they use."""

import pickle
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

import vivant
from vivant.errors import Problem, VivantError
from vivant.export.web.site.contents.origin import Origin
from vivant.export.web.site.contents.places import Places
from vivant.export.web.site.contents.source import (
    COMMANDS,
    Source,
    files_of,
    is_beside,
    read_source,
)
from vivant.export.web.site.playing import crops, sensing
from vivant.export.web.site.playing.fonts import scripts, variations
from vivant.export.web.site.playing.player import Setup
from vivant.export.web.site.python import host
from vivant.live.senses import sound, visitors
from vivant.picture.text import bidi, wrapping

_OURS = Path(vivant.__file__).parent
# Pure Python, and needed by colours: each import name with its distribution.
_CARRIED = {"tinycss2": "tinycss2", "webencodings": "webencodings"}
# Python's own modules that Pyodide lacks, or that need what a browser does not have.
_NOT_IN_BROWSERS = {
    *("audioop", "cgi", "chunk", "curses", "dbm", "distutils", "fcntl", "grp", "imghdr", "imp"),
    *("msvcrt", "multiprocessing", "pwd", "readline", "resource", "socket", "socketserver"),
    *("subprocess", "termios", "tkinter", "turtle", "venv", "winreg", "winsound"),
}
_PORTABLE = ("errors", "gallery", "geometry", "kit", "limits", "loading", "picture", "scene")
# Public names that need a painter, or the user's disk.
_NATIVE_NAMES = ("new", "rasterize")
# The baked media and the senses may name what is in these.
_PICKLED = tuple(
    each.__name__ for each in (bidi, crops, scripts, sensing, sound, variations, visitors, wrapping)
)
# `import vivant` loads the last two on first use.
_ALWAYS = (*_PICKLED, host.__name__, "vivant.picture.constructors.rope", "vivant.picture.artwork")
# The page gets files ready read, and the browser keeps the paint of its insets.
_LEFT_OUT = (
    *("vivant.media.fonts", "vivant.media.images", "vivant.media.sound", "vivant.media.svg"),
    *("vivant.media.artwork", "vivant.media.layers", "vivant.media.pixels", "vivant.media.video"),
    *("vivant.hosts", "vivant.paint.kept", "vivant.paint.kernels.fields"),
)
# Packages whose own code is not for the page, but which hold modules that are.
_HOLLOW = ("vivant.export", "vivant.export.web", "vivant.export.web.site")
# Older NumPy releases read this one, and a page may have one.
_PICKLE_PROTOCOL = 4


@dataclass(frozen=True)
class PythonScene:
    root: str  # where its files go
    home: str
    files: dict[str, bytes]
    imports: set[str]
    # A process has one list of modules, and one working directory.
    needs_own_process: bool


def pack_scene(
    origin: Origin,
    setup: Setup,
    places: Places,
    sources: Mapping[Path, Source],
    data: set[Path],
    fallback: Problem | None,
) -> PythonScene:
    """An import that a page cannot make is refused. `fallback` is why the scene is not light."""
    for path, source in sources.items():
        for line, name in _impossible(source, origin.folder):
            also = (
                f"\nNor can the scene be compiled for a light page: {fallback}" if fallback else ""
            )
            raise VivantError(
                f"{path.name}, line {line}: {name} cannot run in a browser. A page has NumPy, most "
                f"of Python's own library, and the modules beside the scene.{also}"
            )
    imports = {each.name for source in sources.values() for each in source.imports}
    if origin.file is None:
        imports.add(origin.load().code.__module__)
    # Images and fonts come apart from the code. These stand for them in listings.
    files = dict.fromkeys(setup.baked.files, b"")
    files |= {places.on_page(each): places.read(each) for each in [*sources, *sorted(data)]}
    has_backslash = any("\\" in each for source in sources.values() for each in source.strings)
    nested = (places.listed(each) for each in sorted(data) if origin.folder in each.parent.parents)
    index = host.Index(
        origin.file.name if origin.file else None,
        origin.name,
        setup,
        uses_numpy="numpy" in imports,
        links=tuple(nested) if has_backslash else (),
    )
    packed = {name.removeprefix(f"{places.root}/"): content for name, content in files.items()}
    packed[host.INDEX] = pickle.dumps(index, _PICKLE_PROTOCOL)
    return PythonScene(places.root, places.home, packed, imports, len(sources) > 1 or bool(data))


def _impossible(source: Source, folder: Path) -> Iterable[tuple[int, str]]:
    for name in source.of_vivant.keys() & _NATIVE_NAMES:
        yield source.of_vivant[name], f"vivant.{name}"
    for each in source.imports:
        if not (each.is_optional or _is_on_page(each.name) or is_beside(folder, each.name)):
            yield each.line, each.name


def _is_on_page(name: str) -> bool:
    top, _, rest = name.partition(".")
    if top == "vivant":
        return not rest or rest.partition(".")[0] in _PORTABLE
    return top in {"numpy", *_CARRIED} or top in sys.stdlib_module_names - _NOT_IN_BROWSERS


def engine_files(wanted: Iterable[str]) -> dict[str, bytes]:
    """The player and the `wanted` modules of Vivant with all they import, by path on the page."""
    files = {f"{name.replace('.', '/')}/__init__.py": b"" for name in _HOLLOW}
    for command in COMMANDS:
        home = f"vivant/{vivant._LAZY[command].replace('.', '/')}/__init__.py"
        files[home] = f"from {host.__name__} import ignore as {command}\n".encode()

    def add(name: str) -> None:
        if name.partition(".")[0] != "vivant" or name.startswith(_LEFT_OUT):
            return
        for source, package in files_of(_OURS.parent, name):
            if (path := source.relative_to(_OURS.parent).as_posix()) not in files:
                files[path] = source.read_bytes()
                for each in read_source(source, package).imports:
                    add(each.name)

    for name in [*_ALWAYS, *filter(_is_on_page, wanted)]:
        add(name)
    for package, distribution in _CARRIED.items():
        for file in metadata.files(distribution) or ():
            if file.suffix == ".py" and file.parts[0] == package:
                files[file.as_posix()] = Path(file.locate()).read_bytes()
            elif file.name.upper().startswith("LICEN"):
                files[f"{package}/{file.name}"] = Path(file.locate()).read_bytes()
    return files
