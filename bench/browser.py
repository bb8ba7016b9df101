"""The exported page in Chromium: its weight, its speed, its pixels and its memory.

Set VIVANT_SOAK to the seconds that the memory row should run for: 600 for the full ten minutes.
"""

import gzip
import io
import math
import os
import shutil
import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import numpy as np
from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

import vivant as v
from bench.harness import FULL_HD, Row
from tests.browsing import serving
from tests.pixels import psnr
from vivant import gallery
from vivant.picture.nodes import Crowd, Group

FISH = {"count": 1000, "water": False}
SOAK_SECONDS = float(os.environ.get("VIVANT_SOAK", 15))
# Frames are not held to the display's rate, so that each rival shows all that it can do.
UNCAPPED = ["--disable-frame-rate-limit", "--disable-gpu-vsync"]
SCENE = "document.querySelector('vivant-scene')"
IS_LIVE = f"{SCENE}.getAttribute('state') === 'live'"

# Each frame is read back, so that all its painting is done before it counts.
OUR_RATE = f"""async (seconds) => {{
    const scene = {SCENE}, ctx = scene.shadowRoot.querySelector("canvas").getContext("2d");
    scene.removeAttribute("paused");
    let frames = -3, shown = scene.status, began = Infinity;
    while (performance.now() - began < 1000 * seconds) {{
        await new Promise(requestAnimationFrame);
        if (scene.status === shown) continue;
        shown = scene.status;
        ctx.getImageData(0, 0, 1, 1);
        if (++frames === 0) began = performance.now();
    }}
    scene.setAttribute("paused", "");
    return 1000 * frames / (performance.now() - began);
}}"""
PEERS_RATE = """async (seconds) => {
    const ctx = document.querySelector("canvas").getContext("2d");
    let frames = -3, began = Infinity;
    while (performance.now() - began < 1000 * seconds) {
        await new Promise(requestAnimationFrame);
        frame();
        ctx.getImageData(0, 0, 1, 1);
        if (++frames === 0) began = performance.now();
    }
    return 1000 * frames / (performance.now() - began);
}"""
# Added to the worker: the bytes that Python has from malloc, which is the eighth field of mallinfo.
HEAP_BYTES = """globalThis.heapBytes = async () => {
    const pyodide = await starting, wasm = pyodide._module, info = wasm._malloc(40);
    pyodide.runPython("import gc; gc.collect()");
    wasm._mallinfo(info);
    return wasm.HEAPU32[info / 4 + 7];
};"""


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as scratch, serving(scratch) as host, sync_playwright() as playwright:
        folder = Path(scratch)
        v.web("gallery", folder / "gallery", offline=True)
        v.web(str(Path(__file__).with_name("_fading.py")), folder / "fading", offline=True)
        v.web("aquarium", folder / "fish", offline=True, params=FISH)
        with (folder / "gallery/vivant/worker.js").open("a") as worker:
            worker.write(HEAP_BYTES)

        def launch(*flags: str) -> Browser:
            program = shutil.which("chromium") or shutil.which("google-chrome")
            args = ["--enable-unsafe-swiftshader", *flags]
            return playwright.chromium.launch(executable_path=program, args=args)

        with launch() as browser:
            yield from _weight_and_pixels(browser, host, folder)
            yield _memory(browser, host)
        with launch(*UNCAPPED) as browser:
            yield _speed(browser, host)
            yield from _frame_rates(browser, host)


def _open(browser: Browser, size: tuple[int, int], **options: str) -> Page:
    return browser.new_page(viewport={"width": size[0], "height": size[1]}, **options)


def _weight_and_pixels(browser: Browser, host: str, folder: Path) -> Iterator[Row]:
    size, fetched = (960, 540), set[str]()

    def weight(paths: set[str]) -> int:
        return sum(len(gzip.compress((folder / path[1:]).read_bytes(), 6)) for path in paths)

    with _open(browser, size, reduced_motion="reduce") as page:
        page.context.on("request", lambda request: fetched.add(urlsplit(request.url).path))
        started = time.perf_counter()
        page.goto(f"{host}gallery/{gallery.NAMES[0]}.html")
        page.wait_for_function(IS_LIVE, timeout=120_000)
        waited = time.perf_counter() - started
        shared = {path for path in fetched if f"/{gallery.NAMES[0]}." not in path}
        own = [
            {f"/gallery/{name}.{kind}" for kind in ("html", "webp", "json", "zip")}
            for name in gallery.NAMES
        ]
        # A scene's bundle is fetched with the runtime, once the poster is in.
        early = [{path for path in each if not path.endswith(".zip")} for each in own]
        first = max(weight(each | {"/gallery/vivant.js"}) for each in early)
        work, peer = "Bytes before the first picture, gzipped", "the heaviest gallery scene"
        yield Row(work, peer, first / 1e3, 150, "kB", at_most=True)
        live = (weight(shared) + max(map(weight, own))) / 1e6
        detail = f"live after {waited:.1f} s on loopback"
        yield Row("Bytes until live, gzipped", peer, live, 10.5, "MB", True, detail)

        for name in gallery.NAMES:
            page.evaluate(
                f"""(name) => {{
                    {SCENE}.replaceChildren();
                    {SCENE}.setAttribute("state", "");
                    {SCENE}.setAttribute("src", `${{name}}.json?again`);
                    document.querySelector("a")?.remove();
                    document.documentElement.style.background = "white";
                }}""",
                name,
            )
            # Once live, the element shows its canvas alone.
            page.wait_for_function(f"{IS_LIVE} && {SCENE}.status.idle", timeout=120_000)
            shown = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
            picture = v.Run(v.load(name), size=size).picture(page.evaluate(f"{SCENE}.status.t"))
            score = psnr(shown, v.rasterize(picture, size, "white"))
            yield Row(f"Opening frame of {name} on the live canvas", "CPU painter", score, 32, "dB")


def _speed(browser: Browser, host: str) -> Row:
    with _open(browser, FULL_HD) as ours, _open(browser, FULL_HD) as peer:
        peer.add_script_tag(path=Path(__file__).with_name("plain_fish.js"))
        peer.evaluate("(shoal) => swim(shoal)", _same_fish())
        ours.goto(f"{host}fish/")
        ours.wait_for_function(IS_LIVE, timeout=120_000)
        rates = []
        for _ in range(6):
            own = ours.evaluate(OUR_RATE, 1)
            ours.wait_for_function(f"{SCENE}.status.idle")
            rates.append((own, peer.evaluate(PEERS_RATE, 1)))
    own, theirs = (statistics.median(each) for each in zip(*rates[1:], strict=True))
    return Row(
        "1,000 fish at 1080p in a page, simulation included",
        "JavaScript with a Canvas 2D fill per fish",
        own / theirs,
        0.8,
        detail=f"{own:.0f} fps, {theirs:.0f} fps",
    )


def _frame_rates(browser: Browser, host: str) -> Iterator[Row]:
    pages = {name: f"gallery/{name}.html" for name in gallery.NAMES} | {"fading paint": "fading/"}
    with _open(browser, (1280, 720)) as page:
        for name, address in pages.items():
            page.goto(host + address)
            page.wait_for_function(IS_LIVE, timeout=120_000)
            _warm_up, rate = (page.evaluate(OUR_RATE, 1) for _ in range(2))
            yield Row(f"A page at 720p with no GPU: {name}", "", rate, unit="fps")


def _same_fish() -> dict[str, object]:
    """The aquarium's outlines, places, sizes and colours, in pixels."""
    run = v.Run(v.load("aquarium"), size=FULL_HD, params=FISH)
    zoom, poses, fish = run.viewport.a, [], []
    waiting = [run.view(0)]
    while waiting:
        node = waiting.pop()
        waiting += node.children if isinstance(node, Group) else []
        if isinstance(node, Crowd):
            poses = poses or [pose.to_svg(3) for pose in node.poses[:48]]
            members = node.at * zoom % FULL_HD, node.angle, node.scale_by * zoom, node.color
            for (x, y), angle, scale, color in zip(*(m.tolist() for m in members), strict=True):
                heading = math.copysign(1, scale[0])
                fish.append(
                    {
                        "x": x,
                        "y": y,
                        "vx": heading * math.cos(angle),
                        "vy": math.sin(angle),
                        "scale": abs(scale[1]),
                        "beat": x % 1,
                        "color": f"{v.Color(*color).hex}{round(255 * color[3]):02x}",
                    }
                )
    return {"poses": poses, "fish": fish, "size": FULL_HD, "reach": 70}


def _memory(browser: Browser, host: str) -> Row:
    """All five scenes at once, with a moving pointer: the page's heap and Python's."""
    with _open(browser, (240, 2200)) as page:
        page.goto(f"{host}gallery/")
        everyone = "[...document.querySelectorAll('vivant-scene')]"
        page.wait_for_function(f"{everyone}.every((each) => each.status)", timeout=120_000)
        tools = page.context.new_cdp_session(page)

        def after(seconds: float) -> float:
            page.evaluate(f"{everyone}.forEach((each) => each.removeAttribute('paused'))")
            stop = time.perf_counter() + seconds
            while (left := stop - time.perf_counter()) > 0:
                page.mouse.move(120 + 90 * math.sin(3 * left), left * 200 % 1800)
                page.wait_for_timeout(100)
            page.evaluate(f"{everyone}.forEach((each) => each.setAttribute('paused', ''))")
            page.wait_for_function(f"{everyone}.every((each) => each.status.idle)")
            tools.send("HeapProfiler.collectGarbage")
            heap = tools.send("Runtime.getHeapUsage")
            python = page.workers[0].evaluate("heapBytes()")
            return (heap["usedSize"] + heap["backingStorageSize"] + python) / 1e6

        warm_up = max(10, SOAK_SECONDS / 5)
        before, later = after(warm_up), after(SOAK_SECONDS)
    work = f"Memory growth in {SOAK_SECONDS:g} s of the gallery page, after {warm_up:g} s"
    detail = f"{before:.1f} MB, then {later:.1f} MB"
    return Row(work, "", 100 * (later / before - 1), 5, "%", at_most=True, detail=detail)
