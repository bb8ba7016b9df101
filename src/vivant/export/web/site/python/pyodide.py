"""Pyodide and NumPy: where a page gets them, and a checked copy for pages that work offline."""

import io
import json
import os
import re
import urllib.request
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path

import platformdirs

from vivant.errors import VivantError
from vivant.export.files.atomic import atomic_file
from vivant.export.web.site.folder import digest, zipped

PYODIDE = "314.0.8"
CDN = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE}/full/"
LOCK = "pyodide-lock.json"
CORE = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    LOCK: "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
}
# In bytes, so that a page can tell when one is cut short.
LENGTHS = {
    "pyodide.mjs": 17_758,
    "pyodide.asm.mjs": 1_250_259,
    "pyodide.asm.wasm": 9_597_892,
    "python_stdlib.zip": 2_545_550,
}
# The bytes that a visitor downloads of Pyodide and NumPy, gzipped.
WEIGHT = 9_300_000
# NumPy's own build, which a given folder may hold in place of the one that the lock names.
NUMPYS_WHEEL = {
    "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl": (
        "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"
    )
}
# Half of NumPy's wheel, and no use on a page.
_SPARE = re.compile(r"/(tests|include|f2py|_examples|_pyinstaller)/|\.(pyi|pxd|a|h)$|_tests\.")
_PATIENCE = 300  # seconds


def offline_runtime() -> dict[str, bytes]:
    """The files that `CDN` would serve, by name. They are fetched once, into the user's cache."""
    cache = platformdirs.user_cache_path("vivant", appauthor=False) / f"pyodide-{PYODIDE}"
    try:
        digests = json.loads((cache / "digests.json").read_bytes())
        return _checked(digests, lambda name: (cache / name).read_bytes())
    except (OSError, ValueError):
        given = os.environ.get("VIVANT_PYODIDE")
    try:
        files = _fetch(Path(given).expanduser() if given else None)
    except (OSError, ValueError) as error:
        raise VivantError(
            f"Cannot get Pyodide from {given or CDN} ({error}). With no network, set "
            f"VIVANT_PYODIDE to a folder that holds the Pyodide {PYODIDE} release."
        ) from None
    digests = json.dumps({name: digest(content) for name, content in files.items()})
    for name, content in {**files, "digests.json": digests.encode()}.items():
        with atomic_file(cache / name) as draft:
            draft.write_bytes(content)
    return files


def _fetch(folder: Path | None) -> dict[str, bytes]:
    """From the folder, or else the CDN."""

    def read(name: str) -> bytes:
        if folder:
            return (folder / name).read_bytes()
        with urllib.request.urlopen(CDN + name, timeout=_PATIENCE) as response:
            return bytes(response.read())

    files = _checked(CORE, read)
    lock = json.loads(files[LOCK])
    numpy = lock["packages"]["numpy"]
    has_numpys = folder and all((folder / name).exists() for name in NUMPYS_WHEEL)
    pinned = NUMPYS_WHEEL if has_numpys else {numpy["file_name"]: numpy["sha256"]}
    name, wheel = _checked(pinned, read).popitem()
    with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
        kept = [each for each in archive.namelist() if not _SPARE.search(each) and each[-1] != "/"]
        files[name] = zipped({each: archive.read(each) for each in kept})
    numpy |= {"file_name": name, "version": name.split("-")[1], "sha256": digest(files[name])}
    files[LOCK] = json.dumps({**lock, "packages": {"numpy": numpy}}).encode()
    return files


def _checked(pinned: Mapping[str, str], read: Callable[[str], bytes]) -> dict[str, bytes]:
    files = {name: read(name) for name in pinned}
    for name, content in files.items():
        if digest(content) != pinned[name]:
            raise ValueError(f"{name} is not the file that was released")
    return files
