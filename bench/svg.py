"""Animated SVG and Lottie: their size, how true they play, their memory and their speed."""

import gzip
import io
import shutil
import sys
import tempfile
import tracemalloc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import PIL.Image
from playwright.sync_api import sync_playwright

import vivant as v
from bench.harness import Row, race
from scripts.gallery import EXHIBITS
from tests.skia_reference import draw
from vivant.export.animated_svg import FEATURES, animated_svg
from vivant.export.lottie import lottie
from vivant.paint.skia.library import skia
from vivant.paint.svg import to_svg
from vivant.paint.svg.document import Document
from vivant.paint.vector.visibility import Visibility

SECONDS, FPS, SIZE = 10, 30, (960, 540)
FISH = "10 s of 60 fish as animated SVG"
# On frames, between them, and in the last one.
TIMES = [0, 0.51, 1.25, 2.5167, 3.333, 4.71, 5, 6.15, 7.03, 8.4833, 9.2, 9.9833]
ROOT = Path(__file__).parent.parent
_PLACES = """() => [...document.querySelector('svg > g').querySelectorAll('use')]
    .filter(use => getComputedStyle(use).display != 'none')
    .map(use => use.querySelector('mpath') ? use.parentNode : use)  // A sheet moves within it.
    .map(it => it.getCTM()).map(m => [m.e, m.f])"""


def fish() -> v.Run:
    return v.Run(v.load("aquarium"), size=SIZE, params={"count": 60, "water": False})


def frames(run: v.Run, seconds: float, fps: int = FPS) -> Iterator[v.Picture]:
    return (run.picture(n / fps) for n in range(round(seconds * fps)))


def group_per_frame(pictures: list[v.Picture]) -> str:
    """The usual way, at its best: poses are shared, and rounded as coarsely as ours."""
    document, count = Document(SIZE, FEATURES, Visibility(SIZE), 0.2), len(pictures)
    groups = (
        f'<g display="none"><animate attributeName="display" values="none;inline;none"'
        f' keyTimes="0;{n / count:.5f};{(n + 1) / count:.5f}" dur="{SECONDS}"'
        f' calcMode="discrete" repeatDur="indefinite"/>{document.write(picture, 1)}</g>'
        for n, picture in enumerate(pictures)
    )
    return document.finish("".join(groups), None)


def zipped(svg: str) -> float:
    return len(gzip.compress(svg.encode())) / 1000


@contextmanager
def chromium() -> Iterator[Any]:
    program = shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as driver, driver.chromium.launch(executable_path=program) as browser:
        yield browser


@contextmanager
def showing(svg: str) -> Iterator[Any]:
    with chromium() as browser:
        page = browser.new_page(viewport={"width": SIZE[0], "height": SIZE[1]})
        page.set_content(f'<body style="margin:0">{svg}')
        yield page


def places_in(picture: v.Picture, transform: v.Transform) -> list[list[float]]:
    if hasattr(picture, "children"):
        inside = transform @ picture.transform
        return [place for child in picture.children for place in places_in(child, inside)]
    return transform.apply(picture.at).tolist()


def decibels(a: Any, b: Any) -> float:
    """The worse of how two straight RGBA pictures compare over black and over white."""
    errors = []
    for ground in (0, 255):
        shown = [ground + (it[..., :3] - float(ground)) * (it[..., 3:] / 255) for it in (a, b)]
        errors.append(np.mean((shown[0] - shown[1]) ** 2))
    return float(10 * np.log10(255**2 / max(*errors, 1e-6)))


def trueness(svg: str) -> tuple[float, float]:
    """The least decibels from the CPU painter, and the furthest that any fish in view strays."""
    run, least, furthest = fish(), np.inf, 0.0
    with showing(svg) as page:
        for t in TIMES:
            page.evaluate(
                "t => { const svg = document.querySelector('svg');"
                " svg.pauseAnimations(); svg.setCurrentTime(t) }",
                t,
            )
            shot = PIL.Image.open(io.BytesIO(page.screenshot(omit_background=True)))
            picture = run.picture(t)
            expected = v.rasterize(picture, SIZE)
            least = min(least, decibels(np.asarray(shot.convert("RGBA")), expected))
            true, shown = np.array(places_in(picture, v.Transform())), page.evaluate(_PLACES)
            true = true[((true >= 0) & (true <= SIZE)).all(axis=1)]
            apart = np.linalg.norm(true[:, None] - np.array(shown), axis=2)
            furthest = max(furthest, apart.min(axis=1).max())
    return least, furthest


def in_players() -> Iterator[Row]:
    """Each scene at moments spread over it, on frames and between them."""
    sys.path.append(str(ROOT / "tests"))  # The tests' helpers import each other by bare names.
    from tests.lottie_players import PLAYERS, assert_valid, running_players

    scenes = {"The aquarium": "aquarium", "The logo reveal": ROOT / "examples/logo/logo.py"}
    seconds = 6
    moments = [round(it, 1) for it in np.linspace(0, seconds * FPS - 1, 16).tolist()]
    with chromium() as browser, running_players(browser, SIZE) as players:
        for name, scene in scenes.items():
            run = v.Run(v.load(scene), size=SIZE)
            assert_valid(text := lottie(frames(run, seconds), SIZE, FPS))
            painted = [v.rasterize(run.picture(it / FPS), SIZE) for it in moments]
            for player in PLAYERS:
                least = min(map(decibels, players.frames(player, text, moments, SIZE), painted))
                yield Row(
                    f"{name} as Lottie, in {player}, at worst", "the CPU painter", least, 32, "dB"
                )


def size_of(work: str, scene: str, most: float | None, **settings: Any) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        made = v.render(scene, Path(folder) / "a.svg", progress=False, **settings)
        svg = made.path.read_text("utf-8")
    return Row(work, "", len(svg) / 1000, most, "kB", True, f"{zipped(svg):.0f} kB gzipped")


def memory_for_each_byte(seconds: float) -> float:
    run = fish()
    tracemalloc.start()
    svg = animated_svg(frames(run, seconds), SIZE, FPS)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / len(svg)


def skia_svg(picture: v.Picture) -> object:
    stream = skia.DynamicMemoryWStream()
    canvas = skia.SVGCanvas.Make(SIZE, stream)
    draw(canvas, picture)
    del canvas
    return stream.detachAsData()


def rows() -> Iterator[Row]:
    pictures = list(frames(fish(), SECONDS))
    svg, plain = animated_svg(pictures, SIZE, FPS), group_per_frame(pictures)
    yield Row(f"{FISH}, gzipped", "", zipped(svg), 25, "kB", at_most=True)
    as_lottie = zipped(lottie(pictures, SIZE, FPS))
    yield Row("10 s of 60 fish as Lottie, gzipped", "", as_lottie, 50, "kB", at_most=True)
    yield size_of("The README's aquarium", "aquarium", 323, **EXHIBITS["aquarium"].settings)
    yield size_of("10 s of `ride` as animated SVG", "ride", 1100, duration=SECONDS)
    yield size_of("10 s of `lagoon` as animated SVG", "lagoon", None, duration=SECONDS)
    yield from in_players()
    detail = f"{zipped(svg):.0f} kB, {zipped(plain):.0f} kB gzipped"
    yield Row(
        f"{FISH}: smaller", "one group per frame", zipped(plain) / zipped(svg), 4, detail=detail
    )
    least, furthest = trueness(svg)
    yield Row(f"{FISH}, in Chromium, at worst", "the CPU painter", least, 34, "dB")
    yield Row(f"{FISH}: furthest fish", "the CPU painter", furthest, 1, "px", at_most=True)
    yield race(
        f"{FISH}: writing it",
        lambda _: animated_svg(pictures, SIZE, FPS),
        {"Skia's SVG canvas, a file per frame": lambda _: [skia_svg(it) for it in pictures]},
        2,
        rounds=3,
        warm_up=0,
    )
    usual, long = memory_for_each_byte(SECONDS), memory_for_each_byte(10 * SECONDS)
    detail = f"{long:.0f} and {usual:.0f} bytes for each byte of the file"
    work = "Memory for each byte of animated SVG, at ten times the length"
    yield Row(work, "the usual length", long / usual, 1.25, at_most=True, detail=detail)

    shoal = v.Run(v.load("aquarium"), size=SIZE, params={"count": 10_000}).picture(0)
    peers = {"Skia's SVG canvas": lambda _: skia_svg(shoal)}
    yield race("10,000 fish as still SVG", lambda _: to_svg(shoal, SIZE), peers, 2, 3, 1)
