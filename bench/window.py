"""The window, on a virtual display: frame rate, reloading, and memory over a long run."""

import gc
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import numpy as np
import psutil
from PIL import ImageGrab

import vivant as v
from bench._fish import Fish
from bench.harness import FULL_HD, Row, race
from tests.desktop import virtual_display
from vivant.hosts.window.screen import open_screen, pygame, start_display
from vivant.hosts.window.window import Window
from vivant.kit.fish import outline
from vivant.live.local import LocalSession
from vivant.scene.scenes import SceneLike
from vivant.scene.settings import Settings

SCENE = """
import vivant as v

@v.animation(size=(320, 180), background="{ink}")
def changing(f):
    for n in range(100):
        yield v.circle((3 * n, 120 + 40 * v.wave(f.t + n / 50)), 2 + f.t % 1, fill="white")
    yield v.text(f"{{f.t:.3f}}", (100, 30), fill="white")
"""


def rows() -> Iterator[Row]:
    with virtual_display(FULL_HD) as display, patch.dict(os.environ, display):
        with tempfile.TemporaryDirectory() as folder:
            yield save_to_picture(Path(folder) / "scene.py")
            start_display()
            yield frame_rate(Fish(count=10_000), "10,000 fish", target=5)
            aquarium = v.load("aquarium")(count=10_000)
            yield frame_rate(aquarium, "The aquarium, with its water and 10,000 fish", target=4)
            yield long_run(Path(folder) / "scene.py", frames=100_000, reloads=200)
        pygame.display.quit()


def frame_rate(scene: SceneLike, work: str, target: float) -> Row:
    """The peer draws as many fish, of the same sizes, on a flat colour. It does not simulate."""
    run = v.Run(scene, size=FULL_HD)
    ours = Window(LocalSession(scene, Settings(size=FULL_HD)), open_screen("ours", FULL_HD, "cpu"))
    window, rng = pygame.Window("peer", FULL_HD), np.random.default_rng(0)
    fish = max((each for each in _crowds(run.view(0))), key=lambda each: len(each.at))
    count, scales = len(fish.at), np.abs(fish.scale_by[:, 1]) * run.viewport.a
    sprites = {}
    for length in np.unique(lengths := np.maximum(np.round(38 * scales), 1).astype(int)).tolist():
        shape = v.shape(outline(0), fill="#9cf9").move(9, 14).scale(length / 38)
        size = length, max(1, length * 28 // 38)
        sprite = pygame.image.frombytes(v.rasterize(shape, size).tobytes(), size, "RGBA")
        sprites[length] = sprite.convert(pygame.Surface(size, pygame.SRCALPHA))
    at, angles = rng.random((count, 2)) * FULL_HD, rng.uniform(0, 360, count)

    def peer(frame: int) -> None:
        surface = window.get_surface()
        surface.fill("navy")
        for place, angle, length in zip(
            (at + frame).tolist(), (angles + frame).tolist(), lengths.tolist(), strict=True
        ):
            surface.blit(pygame.transform.rotozoom(sprites[length], angle, 1), place)
        window.flip()

    try:
        return race(
            f"{work} of {lengths.mean():.0f} px on average, simulated and shown in a window",
            lambda frame: ours.frame(frame / 60),
            {"a pygame-ce loop of smoothly rotated sprites": peer},
            target=target,
            rounds=21,
            warm_up=10,
        )
    finally:
        window.destroy()
        ours.screen.window.destroy()


def _crowds(picture: v.Picture) -> Iterator[v.Picture]:
    if hasattr(picture, "poses"):
        yield picture
    for child in getattr(picture, "children", ()):
        yield from _crowds(child)


def save_to_picture(file: Path) -> Row:
    def seconds_until(red: int) -> float:
        started = time.perf_counter()
        while ImageGrab.grab((960, 500, 961, 501)).getpixel((0, 0)) != (red, 0, 9):
            time.sleep(0.005)
        return time.perf_counter() - started

    starts, saves = [], []
    for red in range(10, 60, 10):
        file.write_text(SCENE.format(ink=f"rgb({red} 0 9)"))
        with subprocess.Popen(
            [sys.executable, "-m", "vivant", "play", file], stderr=subprocess.DEVNULL
        ) as window:
            starts.append(seconds_until(red))
            file.write_text(SCENE.format(ink=f"rgb({red + 1} 0 9)"))
            saves.append(seconds_until(red + 1))
            window.terminate()
    start, save = float(np.median(starts)), float(np.median(saves))
    detail = f"{save * 1e3:.0f} ms, {start * 1e3:.0f} ms"
    return Row("Save to new picture", "starting the command again", start / save, 3, detail=detail)


def long_run(file: Path, frames: int, reloads: int) -> Row:
    session = LocalSession(file)
    ours, sizes = Window(session, open_screen("long", session.run.size, "cpu")), []
    warm_up = frames // 5
    with patch("sys.stderr", None), patch("sys.stdout", None):
        for frame in range(warm_up + frames + 1):
            if frame % (frames // reloads) == 0:
                file.write_text(SCENE.format(ink=f"rgb({frame % 251} 0 9)"))
            ours.frame(frame / 60)
            if frame in (warm_up, warm_up + frames):
                gc.collect()
                sizes.append(psutil.Process().memory_info().rss / 1e6)
    assert session.problem is None
    work = f"Memory after {frames:,} frames and {reloads} reloads"
    detail = f"{sizes[1]:.0f} MB, {sizes[0]:.0f} MB"
    return Row(work, "after warm-up", sizes[1] / sizes[0], 1.05, at_most=True, detail=detail)
