"""Fields at 1080p, against NumPy and software OpenGL, and how soon an edit shows."""

import inspect
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from PIL import ImageGrab

import vivant as v
from bench import _six_fields
from bench._glsl import device, glsl_rival
from bench._six_fields import SIX, Function
from bench.harness import FULL_HD, Row, race, seconds_each
from tests.desktop import virtual_display
from vivant.geometry.noise import noise_of_arrays
from vivant.paint.cpu import CpuPainter
from vivant.paint.kernels.fields.emitter import kernel_for
from vivant.paint.raster import blank

# Each save gives the function one more step, so that its program is new.
SCENE = """
{six}

@v.animation(size=(1920, 1080))
def edited(f):
    def color(x, y):
        made = {name}(f.t)(x, y)
        for _ in range({edits}):
            x = abs(x)
        return tuple(np.where(x < 200, ink / 255, c) for ink, c in zip(({red}, 0, 9), made))

    yield v.field(color, size=f.box)
"""


def rows() -> Iterator[Row]:
    yield from painting()
    yield from noise()
    with (
        virtual_display(FULL_HD) as display,
        patch.dict(os.environ, display),
        tempfile.TemporaryDirectory() as folder,
    ):
        yield save_to_picture(Path(folder) / "scene.py")


def painting() -> Iterator[Row]:
    """Our times include recording the function. NumPy's leave out making `x` and `y`."""
    y, x = np.mgrid[: FULL_HD[1], : FULL_HD[0]] + 0.5
    painter, out = CpuPainter(FULL_HD), blank(FULL_HD)
    over_numpy, over_plain, over_glsl, errors, compiles = [], [], [], [], 0
    for scene in SIX:

        def field_at(frame: int, scene: Callable[[float], Function] = scene) -> Any:
            return v.field(scene(3 + frame / 60), size=FULL_HD)

        def on_arrays(frame: int, scene: Callable[[float], Function] = scene) -> Any:
            color = scene(3 + frame / 60)(x, y)
            rgb = np.stack(color, axis=-1) if isinstance(color, tuple) else color[..., :3]
            return (rgb.clip(0, 1) * 255 + 0.5).astype(np.uint8)

        wanted = on_arrays(0).astype(int)
        errors.append(int(abs(painter.paint(field_at(0), out)[..., :3] - wanted).max()))
        before = kernel_for.cache_info().misses
        # Each runs frame after frame, as it would in use, and so finds its own data in the cache.
        (ours,) = seconds_each(lambda n: painter.paint(field_at(n + 1), out), rounds=31)
        (glsl,) = seconds_each(glsl_rival(field_at, FULL_HD), rounds=9)
        compiles += kernel_for.cache_info().misses - before
        (arrays,) = seconds_each(on_arrays, rounds=3, warm_up=0)
        with patch("vivant.geometry.noise._compiled", []):
            (plain,) = seconds_each(on_arrays, rounds=1, warm_up=0)
        over_numpy.append(arrays / ours)
        over_plain.append(plain / ours)
        over_glsl.append(glsl / ours)
        detail = f"{ours * 1e3:.1f} ms, {arrays * 1e3:.0f} ms; GLSL {glsl * 1e3:.0f} ms"
        yield Row(f"The field `{scene.__name__}`", "NumPy arrays", arrays / ours, detail=detail)
    mean, six = statistics.geometric_mean, "Six fields, on the geometric mean"
    yield Row(six, "the same functions on NumPy arrays", mean(over_numpy), 100)
    yield Row(six, "the same, with `v.noise` in NumPy alone", mean(over_plain))
    yield Row(six, f"their GLSL on {device().renderer}", mean(over_glsl), 2)
    yield Row("Their greatest difference from arrays", "", max(errors), 2, "levels", at_most=True)
    yield Row("Compiles when only numbers change", "", compiles, 0, "compiles", at_most=True)


def noise() -> Iterator[Row]:
    points = np.random.default_rng(0).uniform(-100, 100, (3, 1_000_000))
    for count in (1, 2, 3):
        axes = list(points[:count])
        yield race(
            f"`v.noise` on a million points in {count}D",
            lambda _, axes=axes: v.noise(*axes),  # type: ignore[misc]
            {"its formula in NumPy": lambda _, axes=axes: noise_of_arrays(axes, 0, 1)},  # type: ignore[misc]
            target=4,
            rounds=5,
        )


def save_to_picture(file: Path) -> Row:
    def seconds_to_show(name: str, edits: int) -> float:
        red, started = 10 + 10 * edits, time.perf_counter()
        six = inspect.getsource(_six_fields)
        file.write_text(SCENE.format(six=six, name=name, edits=edits, red=red))
        while edits and ImageGrab.grab((150, 500, 151, 501)).getpixel((0, 0)) != (red, 0, 9):
            if time.perf_counter() > started + 60:
                raise TimeoutError(f"The window never showed {name}.")
            time.sleep(0.01)
        return time.perf_counter() - started

    seconds_to_show(SIX[-1].__name__, 0)
    command = [sys.executable, "-m", "vivant", "play", str(file), "--painter", "cpu"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as window:
        try:
            seconds_to_show(SIX[-1].__name__, 1)
            saves = [seconds_to_show(scene.__name__, n) for n, scene in enumerate(SIX, 2)]
        finally:
            window.terminate()
    work, detail = "A changed function, from save to picture", f"at most {max(saves):.2f} s"
    return Row(work, "", statistics.median(saves), 0.3, "s", at_most=True, detail=detail)
