"""A Pyodide folder from the package registries, for tests and benchmarks with no other network."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from vivant.export.web.site.python import pyodide

PACKAGE = Path(__file__).parent.parent / "node_modules" / "pyodide"


def fill_cache() -> dict[str, bytes]:
    """Put the runtime in the user's cache, where `--offline` finds it. Returns its files."""
    with TemporaryDirectory() as folder, patch.dict(os.environ, VIVANT_PYODIDE=folder):
        try:
            return pyodide.offline_runtime()
        except ValueError:
            _assemble(Path(folder))
        return pyodide.offline_runtime()


def _assemble(folder: Path) -> None:
    for name in pyodide.CORE:
        shutil.copy(PACKAGE / name, folder)
    (wheel,) = pyodide.NUMPYS_WHEEL
    _, version, python, _, platform = wheel.removesuffix(".whl").split("-")
    target = ["--platform", platform, "--python-version", python[2:], "--only-binary=:all:"]
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", str(folder)]
    subprocess.run([*pip, *target, f"numpy=={version}"], check=True)


if __name__ == "__main__":
    fill_cache()
