"""Lottie files as two independent players draw them, and against the specification's schema."""

import json
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import lottie_specs
from browsing import canvas_pixels, serving
from jsonschema import Draft202012Validator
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
            canvas.add(animation.picture);
            const seek = (frame) => {
                if (Math.abs(frame - animation.frame()) > 0.001) animation.frame(frame);
                canvas.update().render();
            };
            return { seek, close: () => { canvas.destroy(); animation.dispose(); } };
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

    def frames(self, player, text, frames):
        """Straight RGBA at each of these frames, which need not be whole."""
        animation = json.loads(text)
        size = animation["w"], animation["h"]
        self.page.evaluate("(given) => show(...given)", [player, text, *size])
        for frame in frames:
            self.page.evaluate("(frame) => player.seek(frame)", frame)
            if player == "ThorVG":
                yield canvas_pixels(self.page.query_selector("canvas"))
            else:
                yield screenshot(self.page, size)


@cache
def _validator():
    return Draft202012Validator(lottie_specs.load_specs())


def assert_valid(text):
    _validator().validate(json.loads(text))
