"""`python -m scripts.ports [wheels] [windows] [aarch64]`. What it fetches stays in out/ports."""

import json
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

import vivant as v
from scripts.ports import jobs, systems
from scripts.ports.wheels import check_wheels

FOLDER = systems.ROOT / "out" / "ports"
SYSTEMS = {"windows": systems.windows, "aarch64": systems.aarch64}
# Levels. Sines and fused multiplications differ in their last bit from one system to the next.
_MOST_MEAN_DIFFERENCE = 0.1


def check(name: str) -> Iterator[tuple[str, str]]:
    """Each thing that was tried, with what went wrong."""
    if name == "wheels":
        project = tomllib.loads((systems.ROOT / "pyproject.toml").read_text("utf-8"))["project"]
        yield from check_wheels(list(project["optional-dependencies"]))
        return
    work = FOLDER / name / "work"
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    subprocess.run([*systems.UV, "build", "--wheel", "--out-dir", work, systems.ROOT], check=True)
    python = SYSTEMS[name](FOLDER / name, next(work.glob("*.whl")))
    shutil.copy(jobs.__file__, work)
    # Python under Wine wants no input, and pipes for its output.
    command = systems.isolated([*python, "jobs.py"])
    done = subprocess.run(command, cwd=work, input="", capture_output=True, text=True)
    if done.returncode:
        yield name, done.stderr or f"It ended with {done.returncode}."
        return
    for job, failure in json.loads(done.stdout.splitlines()[-1]).items():
        yield f"{name}: {job}", failure
    for scene, settings in jobs.STILLS.items():
        if (theirs := work / f"{scene}.png").exists():
            ours = v.render(scene, work / "ours.png", **settings).path
            levels = np.abs(_pixels(theirs) - _pixels(ours)).mean()
            failure = "It is another picture." if levels > _MOST_MEAN_DIFFERENCE else ""
            yield f"{name}: {scene} is {levels:.3f} levels from this machine's", failure


def _pixels(file: Path) -> np.ndarray:
    return np.asarray(Image.open(file).convert("RGBA"), dtype=float)


if __name__ == "__main__":
    has_failed = False
    for name in sys.argv[1:] or ["wheels", *SYSTEMS]:
        for what, failure in check(name):
            print(f"FAILED  {what}\n{failure}" if failure else f"ok      {what}", flush=True)
            has_failed |= bool(failure)
    sys.exit(has_failed)
