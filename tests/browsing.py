"""Driving the browser's painter from tests."""

import base64
import re
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np

from vivant.export.web.site.page import extension_scripts, minified
from vivant.paint.canvas import FOLDER, joined
from vivant.paint.canvas.files import LocalFiles
from vivant.paint.canvas.packed import Packer

_READ_PIXELS = """(canvas) => {
    const ctx = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    ctx.drawImage(canvas, 0, 0);
    const { data } = ctx.getImageData(0, 0, canvas.width, canvas.height);
    return [canvas.width, new Uint8Array(data.buffer).toBase64()];
}"""


def canvas_pixels(canvas):
    """Straight RGBA of a canvas, given its locator or handle."""
    return _decoded(*canvas.evaluate(_READ_PIXELS))


def pixels_of(page, expression):
    """The same in any browser, given JavaScript for the canvas."""
    return _decoded(*page.evaluate(f"() => ({_READ_PIXELS})({expression})"))


def _decoded(width, data):
    return np.frombuffer(base64.b64decode(data), dtype=np.uint8).reshape(-1, width, 4)


def paused_after(page, t):
    """Plays a page's scene until `t` seconds or a little later. Gives that time and its pixels."""
    scene = page.wait_for_selector("vivant-scene[state=live]")
    scene.evaluate("(it) => it.removeAttribute('paused')")
    page.wait_for_function("([it, t]) => it.status.t >= t", arg=[scene, t])
    scene.evaluate("(it) => it.setAttribute('paused', '')")
    page.wait_for_function("(it) => it.status.paused && it.status.idle", arg=scene)
    page.evaluate("() => new Promise(requestAnimationFrame)")
    return scene.evaluate("(it) => it.status.t"), canvas_pixels(page.locator("vivant-scene canvas"))


def load_module(page, name):
    """Make `window.lib` the exports of one of the browser's modules, and its painter.

    The code is minified, as on an exported page.
    """
    exports = {
        "Painter",
        "Unpacker",
        *re.findall(r"^export \w+ (\w+)", joined(FOLDER / name), re.M),
    }
    page.evaluate(
        """async (text) => {
            const blob = new Blob([text], { type: "text/javascript" });
            window.lib = await import(URL.createObjectURL(blob));
        }""",
        minified(FOLDER / name, exports) + f";export {{ {', '.join(exports)} }};",
    )
    page.evaluate(
        """(scripts) => {
            window.extensions = async (file) => {
                const blob = new Blob([scripts[file]], { type: "text/javascript" });
                return (await import(URL.createObjectURL(blob))).default;
            };
        }""",
        {file: text.decode() for file, text in extension_scripts(None).items()},
    )


class Easel:
    """A page with a painter on it."""

    def __init__(self, page):
        self.page, self._gpu = page, "auto"
        load_module(page, "view.js")
        self.packer = Packer(LocalFiles())
        page.evaluate("""() => {
            Object.assign(window, { unpacker: new lib.Unpacker(extensions), painters: {} });
            window.canvas = document.createElement("canvas");
        }""")

    def paint(self, picture, size, gpu="auto"):
        if gpu != self._gpu:  # Each setting has a painter of its own.
            self.packer.forget()
        self._gpu = gpu
        return self.show(self.packer.pack(picture, size, {}), size, gpu)

    def show(self, message, size, gpu="auto"):
        self.page.evaluate(
            """async ([message, size, gpu]) => {
                if (`${size}` !== `${[canvas.width, canvas.height]}`) {
                    [canvas.width, canvas.height] = size;
                }
                painters[gpu] ??= new lib.Painter(canvas, gpu);
                painters[gpu].paint(await unpacker.read(Uint8Array.fromBase64(message)));
            }""",
            [base64.b64encode(message).decode(), list(size), gpu],
        )
        return pixels_of(self.page, "canvas")


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class _Shared(_Quiet):
    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()


@contextmanager
def serving(folder, cors=True):
    """A static host on loopback. Gives its address."""
    handler = partial(_Shared if cors else _Quiet, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
