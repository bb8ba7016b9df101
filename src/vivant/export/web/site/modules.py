"""The modules that go to a page: the scene's own, and as much of Vivant as they use."""

import sys
from collections.abc import Iterable, Mapping
from importlib import metadata
from importlib.machinery import PathFinder
from pathlib import Path

import vivant
from vivant.errors import VivantError
from vivant.export.web.site import host
from vivant.export.web.site.reading import Import, Reading, read_module

_OURS = Path(vivant.__file__).parent
# Pure Python, and needed by paths and colours: each import name with its distribution.
_CARRIED = {"svg": "svg.path", "tinycss2": "tinycss2", "webencodings": "webencodings"}
# Python's own modules that Pyodide lacks, or that need what a browser does not have.
_NOT_IN_BROWSERS = {
    *("audioop", "cgi", "chunk", "curses", "dbm", "distutils", "fcntl", "grp", "imghdr", "imp"),
    *("msvcrt", "multiprocessing", "pwd", "readline", "resource", "socket", "socketserver"),
    *("subprocess", "termios", "tkinter", "turtle", "venv", "winreg", "winsound"),
}
_PORTABLE = ("errors", "gallery", "geometry", "kit", "limits", "loading", "picture", "scene")
# Public names that need a painter, or the user's disk.
_NATIVE_NAMES = ("new", "rasterize")
# `import vivant` loads the last two on first use.
_ALWAYS = (host.__name__, "vivant.picture.rope", "vivant.picture.artwork")
# The page gets files ready read.
_LEFT_OUT = ("vivant.media.fonts", "vivant.media.images", "vivant.media.svg")
# Packages whose own code is not for the page, but which hold `host`.
_HOLLOW = ("vivant.export", "vivant.export.web", "vivant.export.web.site")


def scene_modules(file: Path, seen: Mapping[str, Path]) -> dict[Path, Reading]:
    """The scene's file and all that it imports from beside it, even inside functions.

    `seen` are those that it imported as it ran. An import that a page cannot make is refused.
    """
    found: dict[Path, Reading] = {}

    def add(source: Path, package: str) -> None:
        if source in found:
            return
        reading = found[source] = read_module(source, package)
        for name in reading.of_vivant.keys() & _NATIVE_NAMES:
            raise _refusal(source, reading.of_vivant[name], f"vivant.{name}")
        for wanted in reading.imports:
            if not follow(wanted.name) and not wanted.is_optional and not _is_on_page(wanted):
                raise _refusal(source, wanted.line, wanted.name)

    def follow(name: str) -> bool:
        top = name.partition(".")[0]
        if not top or top in sys.stdlib_module_names or top in {"vivant", "numpy", *_CARRIED}:
            return False
        # An installed package comes before a folder of the same name.
        spec = PathFinder.find_spec(top)
        if spec and spec.origin and file.parent not in Path(spec.origin).parents[:2]:
            return False
        for source, package in _sources(file.parent, name):
            add(source, package)
        path = file.parent.joinpath(*name.split("."))
        return path.is_dir() or path.with_suffix(".py").is_file()

    add(file, "")
    for name in list(seen):
        follow(name)
    return found


def _is_on_page(wanted: Import) -> bool:
    top, _, rest = wanted.name.partition(".")
    if top == "vivant":
        return not rest or rest.partition(".")[0] in _PORTABLE
    return top in {"numpy", *_CARRIED} or top in sys.stdlib_module_names - _NOT_IN_BROWSERS


def _refusal(file: Path, line: int, name: str) -> VivantError:
    return VivantError(
        f"{file.name}, line {line}: {name} cannot run in a browser. A page has NumPy, most of "
        "Python's own library, and the modules beside the scene."
    )


def _sources(folder: Path, name: str) -> Iterable[tuple[Path, str]]:
    """The files that importing `name` from `folder` runs, each with its package."""
    parts = name.split(".")
    for depth in range(1, len(parts) + 1):
        path = folder.joinpath(*parts[:depth])
        if (path / "__init__.py").is_file():
            yield path / "__init__.py", ".".join(parts[:depth])
        elif path.with_suffix(".py").is_file():
            yield path.with_suffix(".py"), ".".join(parts[: depth - 1])


def engine_files(wanted: Iterable[str]) -> dict[str, bytes]:
    """The player and the `wanted` modules of Vivant with all they import, by path on the page."""
    files = {f"{name.replace('.', '/')}/__init__.py": b"" for name in _HOLLOW}
    for command in host.COMMANDS:
        home = f"vivant/{vivant._LAZY[command].replace('.', '/')}/__init__.py"
        files[home] = f"from {host.__name__} import ignore as {command}\n".encode()

    def add(name: str) -> None:
        if name.partition(".")[0] != "vivant" or name.startswith(_LEFT_OUT):
            return
        for source, package in _sources(_OURS.parent, name):
            if (path := source.relative_to(_OURS.parent).as_posix()) not in files:
                files[path] = source.read_bytes()
                for each in read_module(source, package).imports:
                    add(each.name)

    for name in _ALWAYS:
        add(name)
    for name in wanted:
        if _is_on_page(Import(name, 0, False)):
            add(name)
    for package, distribution in _CARRIED.items():
        for file in metadata.files(distribution) or ():
            if file.suffix == ".py" and file.parts[0] == package:
                files[file.as_posix()] = Path(file.locate()).read_bytes()
            elif file.name.upper().startswith("LICEN"):
                files[f"{package}/{file.name}"] = Path(file.locate()).read_bytes()
    return files
