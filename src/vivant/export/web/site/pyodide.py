"""Pyodide and NumPy: where a page gets them, and a checked copy for pages that work offline."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import urllib.request
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs

from vivant.errors import VivantError
from vivant.export.atomic import atomic_file
from vivant.export.web.site.folder import digest, zipped

PYODIDE = "314.0.8"
CDN = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE}/full/"
LOCK = "pyodide-lock.json"
_CORE = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    LOCK: "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
}
# The first NumPy that pip can fetch for Pyodide. The CDN has an older one, which its lock names.
_NUMPY, _PLATFORM = "2.6.0", "pyemscripten_2026_0_wasm32"
_PIPS_WHEEL = {
    f"numpy-{_NUMPY}-cp314-cp314-{_PLATFORM}.whl": (
        "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"
    )
}
# Half of NumPy's wheel, and no use on a page.
_SPARE = re.compile(r"/(tests|include|f2py|_examples|_pyinstaller)/|\.(pyi|pxd|a|h)$|_tests\.")
_PATIENCE = 300  # seconds

_Pinned = Mapping[str, str]
_Route = Callable[[_Pinned], dict[str, bytes]]


def offline_runtime() -> dict[str, bytes]:
    """The files that `CDN` would serve, by name. They are fetched once, into the user's cache."""
    cache = platformdirs.user_cache_path("vivant", appauthor=False) / f"pyodide-{PYODIDE}"
    try:
        return _from_folder(cache, json.loads((cache / "digests.json").read_bytes()))
    except (OSError, ValueError):
        files = _fetch()
    digests = json.dumps({name: digest(content) for name, content in files.items()})
    for name, content in {**files, "digests.json": digests.encode()}.items():
        with atomic_file(cache / name) as draft:
            draft.write_bytes(content)
    return files


def _fetch() -> dict[str, bytes]:
    files = _first_of("Pyodide", (_from_given, _CORE), (_from_npm, _CORE), (_from_cdn, _CORE))
    lock = json.loads(files[LOCK])
    numpy = lock["packages"]["numpy"]
    cdns_wheel = {numpy["file_name"]: numpy["sha256"]}
    name, wheel = _first_of(
        "NumPy for Pyodide",
        (_from_given, cdns_wheel),
        (_from_given, _PIPS_WHEEL),
        (_from_pip, _PIPS_WHEEL),
        (_from_cdn, cdns_wheel),
    ).popitem()
    with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
        kept = [each for each in archive.namelist() if not _SPARE.search(each) and each[-1] != "/"]
        files[name] = zipped({each: archive.read(each) for each in kept})
    numpy |= {"file_name": name, "version": name.split("-")[1], "sha256": digest(files[name])}
    files[LOCK] = json.dumps({**lock, "packages": {"numpy": numpy}}).encode()
    return files


def _first_of(what: str, *routes: tuple[_Route, _Pinned]) -> dict[str, bytes]:
    cause: object = None
    for route, pinned in routes:
        try:
            return route(pinned)
        except (OSError, ValueError, KeyError, subprocess.SubprocessError, tarfile.TarError) as e:
            cause = e
    raise VivantError(
        f"Cannot fetch {what} ({cause}). With no network, set VIVANT_PYODIDE to a folder "
        f"that holds the Pyodide {PYODIDE} release."
    )


def _checked(pinned: _Pinned, read: Callable[[str], bytes]) -> dict[str, bytes]:
    files = {name: read(name) for name in pinned}
    for name, content in files.items():
        if digest(content) != pinned[name]:
            raise ValueError(f"{name} is not the file that was released")
    return files


def _from_folder(folder: Path, pinned: _Pinned) -> dict[str, bytes]:
    return _checked(pinned, lambda name: (folder / name).read_bytes())


def _from_given(pinned: _Pinned) -> dict[str, bytes]:
    return _from_folder(Path(os.environ["VIVANT_PYODIDE"]).expanduser(), pinned)


def _from_cdn(pinned: _Pinned) -> dict[str, bytes]:
    def download(name: str) -> bytes:
        with urllib.request.urlopen(CDN + name, timeout=_PATIENCE) as response:
            return bytes(response.read())

    return _checked(pinned, download)


def _from_npm(pinned: _Pinned) -> dict[str, bytes]:
    """Where it is installed, npm knows the user's mirror and proxy."""
    with TemporaryDirectory() as scratch:
        _run([shutil.which("npm") or "npm", "pack", f"pyodide@{PYODIDE}"], scratch)
        with tarfile.open(Path(scratch, f"pyodide-{PYODIDE}.tgz")) as archive:
            return _checked(
                pinned, lambda name: (archive.extractfile(f"package/{name}") or io.BytesIO()).read()
            )


def _from_pip(pinned: _Pinned) -> dict[str, bytes]:
    target = ["--platform", _PLATFORM, "--python-version", "3.14", "--only-binary=:all:"]
    with TemporaryDirectory() as scratch:
        pip = [sys.executable, "-m", "pip", "download", "--no-deps"]
        _run([*pip, *target, f"numpy=={_NUMPY}"], scratch)
        return _from_folder(Path(scratch), pinned)


def _run(command: list[str], folder: str) -> None:
    subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=_PATIENCE)
