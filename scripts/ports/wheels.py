"""Whether each system that docs/install.md names can install Vivant with no compiler."""

import os
import subprocess
from collections.abc import Iterator

from scripts.ports.systems import ROOT, UV

_PYTHONS = ("3.11", "3.14")
# uv's name for the system, and the extras that have no wheels there.
_SYSTEMS = {
    "Linux on x86-64": ("x86_64-manylinux_2_28", []),
    "Linux on aarch64": ("aarch64-manylinux_2_28", ["gpu"]),
    "Windows on x86-64": ("x86_64-pc-windows-msvc", []),
    "macOS 14 on Apple's chips": ("aarch64-apple-darwin", []),
}


def check_wheels(extras: list[str]) -> Iterator[tuple[str, str]]:
    """Each system and Python, with what is missing there."""
    for name, (platform, lacking) in _SYSTEMS.items():
        for python in _PYTHONS:
            command = [
                *UV,
                "pip",
                "compile",
                str(ROOT / "pyproject.toml"),
                "--only-binary",
                ":all:",
            ]
            command += ["--python-platform", platform, "--python-version", python]
            command += [f"--extra={each}" for each in extras if each not in lacking]
            environment = {**os.environ, "MACOSX_DEPLOYMENT_TARGET": "14.0"}
            done = subprocess.run(command, capture_output=True, text=True, env=environment)
            yield f"Wheels for {name}, Python {python}", done.stderr if done.returncode else ""
