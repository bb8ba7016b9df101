"""The light page beside p5.js and beside Pyodide: its weight, its start, its speed, its memory.

Set VIVANT_SOAK to the seconds that the last row should run for: 600 for the full ten minutes.
"""

import gzip
import math
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from playwright.sync_api import Browser, Page, Playwright, sync_playwright

import vivant as v
from bench._network import gzipped, hosting
from bench.browser import P5, PEERS, PIXI, SCENE, SOAK_SECONDS, launch
from bench.harness import Row
from scripts.pyodide import fill_cache
from vivant import gallery
from vivant.export.web.site.page import PAGE
from vivant.paint.canvas import joined

RUNTIMES = ("light", "python")
PATIENCE = 120_000
EMPTY_SKETCH = """<!doctype html><meta charset="utf-8"><script src="p5.min.js"></script><script>
function setup() { createCanvas(windowWidth, windowHeight); }
function draw() { window.liveAt ??= performance.now(); }
</script>"""
NOTE_LIVE = "addEventListener('live', () => window.liveAt ??= performance.now(), true)"
# Gives a function that times one scene's frames, with no painter: a step, a view and its packing.
OPEN_PLAYER = """async ([code, address]) => {
    const script = URL.createObjectURL(new Blob([code], {type: "text/javascript"}));
    const { connect } = await import(script), { signal } = new AbortController();
    const manifest = await (await fetch(address)).json();
    const ask = connect(manifest, new URL(address, location).href, false, signal);
    const request = {now: 0, size: [1280, 720], events: [{type: "step"}]};
    return async (frames) => {
        const began = performance.now();
        let frame;
        for (let n = 0; n < frames; n++) frame = await ask(request);
        const ms = (performance.now() - began) / frames, [, length] = new Uint32Array(frame, 0, 2);
        const { t, error } = JSON.parse(new TextDecoder().decode(frame.slice(16, 16 + length)));
        return [ms, t, error];
    };
}"""
EAGER_MEASURING = "--enable-blink-features=ForceEagerMeasureMemory"
# In all, and in workers.
MEMORY = """async () => {
    const { bytes, breakdown } = await performance.measureUserAgentSpecificMemory();
    const workers = breakdown.filter((each) => /Worker/.test(each.attribution[0]?.scope));
    return [bytes / 1e6, workers.reduce((sum, each) => sum + each.bytes / 1e6, 0)];
}"""


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder, scenes = Path(scratch), [*gallery.NAMES, PEERS / "objects.py"]
        fill_cache()
        command = [sys.executable, "-m", "vivant", "web", *scenes, "-o", folder / "python"]
        command += ["--runtime", "python", "--offline"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as other:
            site = v.web(scenes, folder / "light", runtime="light")
        assert other.returncode == 0
        shutil.copy(P5, folder)
        (folder / "p5.html").write_text(EMPTY_SKETCH)
        (folder / "blank.html").write_text("<!doctype html>")
        peers = f"p5.js, {len(gzipped(P5)) / 1e3:.0f} kB; PixiJS, {len(gzipped(PIXI)) / 1e3:.0f} kB"
        for name in gallery.NAMES:
            weight = site.weights[name]
            page = re.sub(rb'base64,[^"]*', b"", (folder / f"light/{name}.html").read_bytes())
            code = weight.code + len(gzip.compress(page, 6))
            detail = f"{(code + weight.media + weight.poster) / 1e3:.0f} kB with everything"
            work = f"Gzipped until live, without poster, images and fonts: {name}"
            yield Row(work, peers, code / 1e3, 150, "kB", at_most=True, detail=detail)
        with hosting(folder, is_slow=True) as host, launch(playwright) as browser:
            yield from _time_to_live(browser, host)
        with hosting(folder, is_slow=False) as host:
            yield from _memory(playwright, host)
            with launch(playwright, EAGER_MEASURING) as browser:
                yield from _frames(browser, host)
                yield _growth(browser, host)


def _open(browser: Browser, address: str, size: tuple[int, int] = (1280, 720)) -> Page:
    """A new window keeps two cores busy for most of a second, as a visitor's open one does not."""
    page = browser.new_page(viewport={"width": size[0], "height": size[1]})
    page.set_default_timeout(PATIENCE)
    page.add_init_script(NOTE_LIVE)
    page.wait_for_timeout(1000)
    page.goto(address, wait_until="commit")
    return page


def _time_to_live(browser: Browser, host: str) -> Iterator[Row]:
    """Each visit has an empty cache. The first round only warms the server's."""

    def seconds(address: str) -> float:
        with _open(browser, host + address) as page:
            return page.wait_for_function("window.liveAt", polling=200).json_value() / 1e3

    pages = ["p5.html", *(f"light/{name}.html" for name in gallery.NAMES)]
    rounds = [[seconds(each) for each in pages] for _ in range(6)][1:]
    theirs, *ours = map(statistics.median, zip(*rounds, strict=True))
    for name, own in zip(gallery.NAMES, ours, strict=True):
        work = f"Time to live at 9 Mbit/s and 40 ms, with everything: {name}"
        yield Row(
            work, "an empty p5.js sketch", theirs / own, 1, detail=f"{own:.2f} s, {theirs:.2f} s"
        )


def _frames(browser: Browser, host: str) -> Iterator[Row]:
    code = joined(PAGE / "connection.js")
    with _open(browser, f"{host}blank.html") as page:
        for name in [*gallery.NAMES, "objects"]:
            players = [
                page.evaluate_handle(OPEN_PLAYER, [code, f"{e}/{name}.json"]) for e in RUNTIMES
            ]
            # Two seconds of the scene, for V8 to optimise either runtime's code.
            rounds = [[p.evaluate("(play) => play(30)") for p in players] for _ in range(9)][4:]
            (_, *reached), (_, *in_python) = rounds[-1]
            assert reached == in_python and reached[0] > 0 and not reached[1], rounds[-1]
            own, theirs = (statistics.median(ms for ms, *_ in e) for e in zip(*rounds, strict=True))
            work, target = f"Making a frame: {name}", 1
            if name == "objects":
                work, target = "A loop over 5,000 plain Python objects", 3
            yield Row(
                work, "Pyodide", theirs / own, target, detail=f"{own:.2g} ms, {theirs:.2g} ms"
            )


def _memory(playwright: Playwright, host: str) -> Iterator[Row]:
    """A page's own count leaves out most pixels, which its process's does not.

    The canvases and the painter are the same in both runtimes. Only the worker differs.
    """

    def megabytes(address: str) -> tuple[float, float, float]:
        with launch(playwright, EAGER_MEASURING) as browser, _open(browser, host + address) as page:
            if "blank" not in address:
                page.wait_for_function(f"window.liveAt && {SCENE}.status.t > 2")
            counted, worker = page.evaluate(MEMORY)
            found = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
            pids = [each["id"] for each in found["processInfo"] if each["type"] == "renderer"]
            process = max(psutil.Process(n).memory_full_info().uss for n in pids)
            return counted, worker, process / 1e6

    pages = ["blank.html", *(f"{runtime}/aquarium.html" for runtime in RUNTIMES)]
    kinds = (
        "as the page counts it",
        "in its worker alone, without the canvases",
        "in its process, beyond a blank page's",
    )
    for kind, blank, own, theirs in zip(kinds, *map(megabytes, pages), strict=True):
        share, detail = (
            (own - blank) / (theirs - blank),
            f"{own - blank:.1f} MB, {theirs - blank:.1f} MB",
        )
        yield Row(f"The aquarium's memory, {kind}", "Pyodide", 100 * share, 25, "%", True, detail)


def _growth(browser: Browser, host: str) -> Row:
    """All the scenes at once, with a moving pointer."""
    with _open(browser, f"{host}light/index.html", (240, 2600)) as page:
        everyone = "[...document.querySelectorAll('vivant-scene')]"
        page.wait_for_function(f"{everyone}.length && {everyone}.every((each) => each.status)")

        def after(seconds: float) -> float:
            page.evaluate(f"{everyone}.forEach((each) => each.removeAttribute('paused'))")
            stop = time.perf_counter() + seconds
            while (left := stop - time.perf_counter()) > 0:
                page.mouse.move(120 + 90 * math.sin(3 * left), left * 200 % 1800)
                page.wait_for_timeout(100)
            page.evaluate(f"{everyone}.forEach((each) => each.setAttribute('paused', ''))")
            page.wait_for_function(f"{everyone}.every((each) => each.status.idle)")
            return page.evaluate(MEMORY)[0]

        warm_up = max(20, SOAK_SECONDS / 5)
        before, later = after(warm_up), after(SOAK_SECONDS)
    work = f"Memory growth in {SOAK_SECONDS:g} s of the gallery page, after {warm_up:g} s"
    detail = f"{before:.1f} MB, then {later:.1f} MB"
    return Row(work, "", 100 * (later / before - 1), 5, "%", at_most=True, detail=detail)
