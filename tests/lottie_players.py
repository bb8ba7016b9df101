"""Lottie files as two independent players draw them, and against the specification's schema."""

import base64
import json
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import lottie_specs
from browsing import canvas_pixels, serving
from jsonschema_rs import Draft202012Validator
from viewers import screenshot

PLAYERS = ["lottie-web", "ThorVG"]
_MODULES = Path(__file__).parent.parent / "node_modules"
_PLAYERS = """async () => {
    const locateFile = (name) => `/@thorvg/webcanvas/dist/${name}`;
    const tvg = await ThorVG.init({ locateFile, renderer: "sw" });
    const stage = document.querySelector("div");
    window.players = {
        "lottie-web": async (text) => {
            // It reports errors only as events, so it must have a listener before it has the file.
            const player = lottie.loadAnimation({ container: stage, autoplay: false });
            const errors = [];
            player.addEventListener("error", (it) => errors.push(it.nativeError));
            player.setupAnimation(JSON.parse(text));
            await Promise.all(player.imagePreloader.images.map((it) => it.img.decode()));
            const seek = (frame) => {
                player.goToAndStop(frame, true);
                if (errors.length) throw errors[0];
            };
            return { seek, close: () => player.destroy() };
        },
        ThorVG: (text, width, height) => {
            stage.innerHTML = "<canvas></canvas>";
            const options = { width, height, enableDevicePixelRatio: false };
            const canvas = new tvg.Canvas("canvas", options);
            const animation = new tvg.Animation().load(text);
            animation.picture.size(width, height);
            canvas.add(animation.picture);
            const seek = (frame) => {
                if (Math.abs(frame - animation.frame()) > 0.001) animation.frame(frame);
                canvas.update().render();
            };
            return { seek, close: () => { canvas.destroy(); animation.dispose(); } };
        },
        dotLottie: async (archive, width, height) => {
            const folder = "/@lottiefiles/dotlottie-web/dist";
            const { DotLottie } = await import(`${folder}/index.js`);
            DotLottie.setWasmUrl(`${folder}/dotlottie-player.wasm`);
            stage.innerHTML = '<canvas style="width: 100%; height: 100%"></canvas>';
            const data = archive[0] === "{" ? archive : Uint8Array.fromBase64(archive).buffer;
            const renderConfig = { devicePixelRatio: 1, freezeOnOffscreen: false };
            const player = new DotLottie({ canvas: stage.firstChild, data, renderConfig });
            await new Promise((resolve, reject) => {
                player.addEventListener("load", resolve);
                player.addEventListener("loadError", (it) => reject(it.error));
            });
            return { seek: (frame) => player.setFrame(frame), close: () => player.destroy() };
        },
    };
    window.show = async (name, text, width, height) => {
        window.player?.close();
        window.player = null;
        stage.replaceChildren();
        stage.style.cssText = `width: ${width}px; height: ${height}px`;
        window.player = await players[name](text, width, height);
    };
}"""


@contextmanager
def running_players(browser, size):
    """Both players in one page, for animations up to this size."""
    viewport = {"width": size[0], "height": size[1]}
    with serving(_MODULES) as address, browser.new_page(viewport=viewport) as page:
        page.goto(address)
        page.set_content('<!doctype html><body style="margin:0"><div></div>')
        page.add_script_tag(url="/lottie-web/build/player/lottie.min.js")
        page.add_script_tag(url="/@thorvg/webcanvas/dist/webcanvas.js")
        page.evaluate(_PLAYERS)
        yield Players(page)


class Players:
    def __init__(self, page):
        self.page = page

    def frames(self, player, file, frames, size):
        """Straight RGBA at each of these frames, which need not be whole.

        The player "dotLottie" is ThorVG as the makers of that format wrap it. It takes an archive.
        """
        text = base64.b64encode(file).decode() if isinstance(file, bytes) else file
        self.page.evaluate("(given) => show(...given)", [player, text, *size])
        for frame in frames:
            self.page.evaluate("(frame) => player.seek(frame)", frame)
            if player == "lottie-web":
                yield screenshot(self.page, size)
            else:
                yield canvas_pixels(self.page.query_selector("canvas"))


@cache
def _validator():
    return Draft202012Validator(lottie_specs.load_specs())


def assert_valid(text):
    _validator().validate(json.loads(text))
