"""Vivant as a stranger gets it: in a new environment, away from the checkout."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from PIL import Image

from vivant import gallery

ROOT = Path(__file__).parent.parent
CLASSIFIERS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["classifiers"]
OLDEST, *_, NEWEST = (each.split()[-1] for each in CLASSIFIERS if "Python :: 3." in each)
UV = [sys.executable, "-m", "uv", "--quiet"]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def python(version):
    """This Python, or conda-forge's, or else a name for uv to find or fetch."""
    if sys.version.startswith(f"{version}."):
        return sys.executable
    if not shutil.which("micromamba"):
        return version
    home = Path(sys.prefix) / f"python-{version}"
    if not (home / "bin" / "python").exists():
        run("micromamba", "create", "-qy", "-p", home, "-c", "conda-forge", f"python={version}")
    return home / "bin" / "python"


def wheel(folder):
    run(*UV, "build", "--wheel", "--python", sys.executable, "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(_):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize(("source", "version"), [(wheel, NEWEST), (git_url, OLDEST)])
def test_a_new_environment_renders_the_gallery_and_builds_a_page(tmp_path, source, version):
    home = tmp_path / "l'été 魚"
    run(*UV, "venv", "--python", python(version), home)
    pins = ROOT / "constraints.txt"
    run(*UV, "pip", "install", "--python", home, "--constraint", pins, source(tmp_path))
    vivant = shutil.which(
        "vivant", path=os.pathsep.join([str(home / "bin"), str(home / "Scripts")])
    )

    for name in gallery.NAMES:
        assert not run(
            vivant, "render", name, "--at", "1", "-o", f"{name}.png", cwd=tmp_path
        ).count("Warning")
        assert len(Image.open(tmp_path / f"{name}.png").getcolors(2**24)) > 50
    run(vivant, "render", "aquarium", "--duration", "0.2", "-o", "fish.mp4", cwd=tmp_path)
    run(vivant, "web", "aquarium", "-o", "site", cwd=tmp_path)
    assert "<vivant-scene" in (tmp_path / "site" / "index.html").read_text("utf-8")

    for flags, extra in [("--painter gpu", "gpu"), ("--cluster 127.0.0.1:1", "cluster")]:
        command = [vivant, "render", "ride", "-o", "ride.mp4", *flags.split()]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert (done.returncode, f'pip install ".[{extra}]"' in done.stderr) == (1, True)

    asking = {
        "_VIVANT_COMPLETE": "complete_bash",
        "COMP_WORDS": "vivant play aq",
        "COMP_CWORD": "2",
    }
    assert run(vivant, env={**os.environ, **asking}, cwd=tmp_path).split() == ["aquarium"]
