"""The exported page in Chromium: its pixels, and its frame rate beside other libraries'."""

import io
import math
import os
import shutil
import statistics
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from playwright.sync_api import Browser, Page, Playwright, sync_playwright

import vivant as v
from bench.harness import FULL_HD, Row
from tests.browsing import serving
from tests.pixels import psnr
from vivant import gallery
from vivant.picture.nodes import Crowd, Group

PEERS = Path(__file__).parent / "pages"
P5, PIXI = PEERS / "node_modules/p5/lib/p5.min.js", PEERS / "node_modules/pixi.js/dist/pixi.min.js"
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
        await frame();
        ctx?.getImageData(0, 0, 1, 1);
        if (++frames === 0) began = performance.now();
    }
    return 1000 * frames / (performance.now() - began);
}"""


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as scratch, serving(scratch) as host, sync_playwright() as playwright:
        folder = Path(scratch)
        v.web("gallery", folder / "gallery", runtime="light")
        v.web(str(Path(__file__).with_name("_fading.py")), folder / "fading", runtime="light")
        v.web("aquarium", folder / "fish", runtime="light", params=FISH)
        with launch(playwright) as browser:
            yield from _pixels(browser, host)
        with launch(playwright, *UNCAPPED) as browser:
            yield from _speeds(browser, host)
            yield from _frame_rates(browser, host)


def launch(playwright: Playwright, *flags: str) -> Browser:
    program = shutil.which("chromium") or shutil.which("google-chrome")
    # p5.js asks a CDN for translations. No peer waits on a network other than the one measured.
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    args = ["--enable-unsafe-swiftshader", offline, *flags]
    return playwright.chromium.launch(executable_path=program, args=args)


def _open(browser: Browser, size: tuple[int, int], **options: str) -> Page:
    return browser.new_page(viewport={"width": size[0], "height": size[1]}, **options)


def _pixels(browser: Browser, host: str) -> Iterator[Row]:
    size = 960, 540
    with _open(browser, size, reduced_motion="reduce") as page:
        for name in gallery.NAMES:
            page.goto(f"{host}gallery/{name}.html")
            page.wait_for_function(f"{IS_LIVE} && {SCENE}.status.idle", timeout=120_000)
            page.add_style_tag(content="a { display: none } html { background: white }")
            shown = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
            picture = v.Run(v.load(name), size=size).picture(page.evaluate(f"{SCENE}.status.t"))
            score = psnr(shown, v.rasterize(picture, size, "white"))
            yield Row(f"Opening frame of {name} on the live canvas", "CPU painter", score, 32, "dB")


def _speeds(browser: Browser, host: str) -> Iterator[Row]:
    peers = {
        "JavaScript with a Canvas 2D fill per fish": ("undefined", [], 0.8),
        "p5.js 2.4, with a shape per fish": ("drawWithP5", [P5, PEERS / "drawers.js"], None),
        "PixiJS 8.23, with a sprite per fish": ("drawWithPixi", [PIXI, PEERS / "drawers.js"], None),
    }
    work = "1,000 fish at 1080p in a page, simulation included"
    with _open(browser, FULL_HD) as ours:
        ours.goto(f"{host}fish/")
        ours.wait_for_function(IS_LIVE, timeout=120_000)
        for name, (drawer, scripts, target) in peers.items():
            with _open(browser, FULL_HD) as peer:
                for script in [*scripts, Path(__file__).with_name("plain_fish.js")]:
                    peer.add_script_tag(path=script)
                peer.evaluate(f"(shoal) => swim(shoal, {drawer})", _same_fish())
                rates = []
                for _ in range(4):
                    own = ours.evaluate(OUR_RATE, 1)
                    ours.wait_for_function(f"{SCENE}.status.idle")
                    rates.append((own, peer.evaluate(PEERS_RATE, 1)))
            own, theirs = (statistics.median(each) for each in zip(*rates[1:], strict=True))
            yield Row(work, name, own / theirs, target, detail=f"{own:.0f} fps, {theirs:.0f} fps")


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
