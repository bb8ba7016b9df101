"""The studio and the notebook's widget in Chromium: their frame rates and their memory.

Set VIVANT_SOAK to the seconds that the memory rows should run for: 600 for the full ten minutes.
"""

import math
import shutil
import statistics
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from bench.browser import FISH, PEERS_RATE, SOAK_SECONDS, UNCAPPED, _same_fish
from bench.harness import FULL_HD, Row
from tests.hosting import NO_SOCKET, Lab, studio

SIZE = (960, 540)
# The windows in which each host's canvas has that size.
STUDIO_WINDOW, LAB_WINDOW = {"width": 1348, "height": 860}, {"width": 1240, "height": 860}
CELL = f"import vivant as v\nv.widget('aquarium', size={SIZE}, params={FISH})"

# The timeline's state is set at every frame. Each is read back, so all its painting counts.
OUR_RATE = """async (seconds) => {
    const canvas = document.querySelector(".vv-stage canvas");
    const play = document.querySelector(".vv-play");
    let frames = -3, began = Infinity, watch;
    play.click();
    await new Promise((done) => {
        watch = new MutationObserver(() => {
            canvas.getContext("2d").getImageData(0, 0, 1, 1);
            if (++frames === 0) began = performance.now();
            if (performance.now() - began > 1000 * seconds) done();
        });
        watch.observe(document.querySelector(".vv-timeline"), { attributeFilter: ["aria-busy"] });
    });
    play.click();
    watch.disconnect();
    return 1000 * frames / (performance.now() - began);
}"""
# The most requests for frames that have been with the kernel at once. It must hear each answer
# before the widget does, and Chromium calls a socket's listeners in the order that they were added.
WATCH_BACKLOG = """
    window.mostAsked = 0;
    window.WebSocket = class extends WebSocket {
        #asked = 0;
        constructor(...address) {
            super(...address);
            this.addEventListener("message", ({ data }) => {
                this.#asked -= typeof data != "string";
            });
        }
        send(message) {
            if (this.url.endsWith("/socket") && JSON.parse(message).type === "frame") {
                mostAsked = Math.max(mostAsked, ++this.#asked);
            }
            super.send(message);
        }
    };
"""


def rows() -> Iterator[Row]:
    program = shutil.which("chromium") or shutil.which("google-chrome")
    settings = [f"--set={name}={value}" for name, value in FISH.items()]
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:

        def launch(*flags: str) -> Browser:
            args = ["--enable-unsafe-swiftshader", *flags]
            return playwright.chromium.launch(executable_path=program, args=args)

        with launch(*UNCAPPED) as browser, closing(Lab(Path(scratch))) as lab:

            def paused(window: Any) -> Page:
                return browser.new_page(viewport=window, reduced_motion="reduce")

            with studio(scratch, "aquarium", *settings) as process, paused(STUDIO_WINDOW) as page:
                page.goto(process.url)
                yield _speed("the studio", page, browser)
            with paused(LAB_WINDOW) as page:
                page.add_init_script(WATCH_BACKLOG)
                lab.open(page, "fish.ipynb", [CELL])
                lab.do(page, "notebook:run-cell")
                yield _speed("JupyterLab", page, browser)
                yield from _soak(page, lab)
            with paused(LAB_WINDOW) as page:
                page.add_init_script(NO_SOCKET)
                lab.open(page, "remote.ipynb", [CELL])
                lab.do(page, "notebook:run-cell")
                yield _speed("JupyterLab with no direct socket", page, browser, target=None)


def _speed(host: str, page: Page, browser: Browser, target: float | None = 0.8) -> Row:
    page.locator(f'.vv-stage canvas[width="{SIZE[0]}"]').wait_for(timeout=120_000)
    with browser.new_page(viewport={"width": SIZE[0], "height": SIZE[1]}) as peer:
        peer.add_script_tag(path=Path(__file__).with_name("plain_fish.js"))
        peer.evaluate("(shoal) => swim(shoal)", _fish_at_size())
        rates = [(page.evaluate(OUR_RATE, 0.8), peer.evaluate(PEERS_RATE, 0.8)) for _ in range(4)]
    own, theirs = (statistics.median(each) for each in zip(*rates[1:], strict=True))
    return Row(
        f"1,000 fish at {SIZE[0]} x {SIZE[1]} in {host}, simulation included",
        "JavaScript with a Canvas 2D fill per fish, alone on its page",
        own / theirs,
        target,
        detail=f"{own:.0f} fps, {theirs:.0f} fps",
    )


def _fish_at_size() -> dict[str, Any]:
    shoal: dict[str, Any] = _same_fish()
    k = SIZE[0] / FULL_HD[0]
    fish = [each | {key: k * each[key] for key in ("x", "y", "scale")} for each in shoal["fish"]]
    return shoal | {"fish": fish, "size": SIZE, "reach": k * shoal["reach"]}


def _soak(page: Page, lab: Lab) -> Iterator[Row]:
    """The widget, playing under a moving pointer."""
    tools, box = page.context.new_cdp_session(page), page.locator(".vv-stage").bounding_box()
    kernel = psutil.Process(lab.value(page, "__import__('os').getpid()"))
    assert box

    def after(seconds: float) -> list[float]:
        stop = time.perf_counter() + seconds
        while (left := stop - time.perf_counter()) > 0:
            page.mouse.move(box["x"] + 480 + 400 * math.sin(left), box["y"] + left * 90 % 500)
            page.wait_for_timeout(100)
        tools.send("HeapProfiler.collectGarbage")
        heap = tools.send("Runtime.getHeapUsage")
        python = kernel.memory_info().rss + psutil.Process(lab.process.pid).memory_info().rss
        return [(heap["usedSize"] + heap["backingStorageSize"]) / 1e6, python / 1e6]

    page.get_by_role("button", name="Play", exact=True).click()
    warm_up = max(5, SOAK_SECONDS / 5)
    sizes = zip(after(warm_up), after(SOAK_SECONDS), strict=True)
    for part, (before, later) in zip(("page", "kernel and server"), sizes, strict=True):
        work = f"Memory growth in {SOAK_SECONDS:g} s of the widget, after {warm_up:g} s: {part}"
        detail = f"{before:.1f} MB, then {later:.1f} MB"
        yield Row(work, "", 100 * (later / before - 1), 5, "%", at_most=True, detail=detail)
    backlog = page.evaluate("mostAsked")
    assert backlog, "No request was seen."
    yield Row("Most frames asked for and not yet answered", "", backlog, 1, "frame", at_most=True)
