"""Fields and `f.previous` on exported pages."""

import numpy as np
import pytest
from browsing import paused_after, serving
from pixels import psnr
from publishing import DOT, holders
from waiting import PATIENCE

import vivant as v
from vivant.paint.raster import straighten
from vivant.paint.renderer import SceneRenderer

POOL = """
import numpy as np
import vivant as v

@v.animation(size=(60, 40), background="black", clear=False, duration=0.3)
def pool(f):
    grid = np.sin(np.arange(12).reshape(3, 4) + f.t)
    yield f.previous.shade(lambda x, y, under: under(x - 1, y + 0.5 * np.sin(x / 9)))
    sky = v.field(lambda x, y: v.mix("teal", "gold", 0.5 + v.noise(x / 20, y / 20, f.t)))
    yield v.rect(0, 0, 10, 40, fill=sky)
    veil = v.field(lambda x, y: (0, 0, 0, v.sample(grid, x / 60, y / 40)))
    yield v.rect(0, 30, 60, 10, fill="red").mask(veil)
"""
NO_WEBGL = """{
    const getContext = OffscreenCanvas.prototype.getContext;
    OffscreenCanvas.prototype.getContext = function (kind, options) {
        return kind === "2d" ? getContext.call(this, kind, options) : null;
    };
}"""
# The driver's name is all that tells a GPU from software.
HARDWARE = """{
    const gl = WebGL2RenderingContext.prototype, getParameter = gl.getParameter;
    gl.getParameter = function (name) {
        return name === 0x9246 ? "GPU" : getParameter.call(this, name);
    };
    delete window.WebAssembly;
}"""
COUNT_CONTEXTS = """{
    const getContext = OffscreenCanvas.prototype.getContext;
    WebGL2RenderingContext.prototype.getParameter = () => "software";
    window.contexts = 0;
    OffscreenCanvas.prototype.getContext = function (kind, options) {
        contexts += kind === "webgl2";
        return getContext.call(this, kind, options);
    };
}"""


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("fields")
    (root / "pool.py").write_text(POOL)
    (root / "dot.py").write_text(DOT)
    v.web([root / "pool.py", root / "dot.py"], root / "light", runtime="light")
    v.web(root / "pool.py", root / "python", runtime="python", offline=True)
    (root / "light/strict.html").write_text(
        """<!doctype html><meta http-equiv="Content-Security-Policy" content="default-src 'self'">
        <script src="vivant.js" defer></script><vivant-scene src="pool.json"></vivant-scene>"""
    )
    return root


@pytest.mark.parametrize(
    ("address", "script"),
    [
        ("light/pool.html", ""),
        ("light/pool.html", HARDWARE),
        ("light/strict.html", ""),
        ("light/strict.html", NO_WEBGL),
        ("python/index.html", ""),
    ],
    ids=["no GPU", "GPU", "strict", "strict with no WebGL2", "Pyodide"],
)
def test_a_page_shows_what_a_render_does(root, chromium, address, script):
    with serving(root) as host, chromium.new_page(viewport={"width": 136, "height": 96}) as page:
        page.set_default_timeout(1000 * PATIENCE)
        page.add_init_script(script)
        page.goto(host + address)
        t, shown = paused_after(page, 0.3)
    run = v.Run(v.load(root / "pool.py"), size=shown.shape[1::-1])
    assert np.ptp(shown[..., 1]) > 100
    assert psnr(shown, straighten(SceneRenderer(run).frame(t))) > 36


@pytest.mark.parametrize(("scene", "contexts"), [("pool", 1), ("dot", 0)])
def test_a_page_looks_for_a_gpu_once_and_only_if_it_has_use_for_one(
    root, chromium, scene, contexts
):
    with serving(root) as host, chromium.new_page(viewport={"width": 136, "height": 96}) as page:
        page.set_default_timeout(1000 * PATIENCE)
        page.add_init_script(COUNT_CONTEXTS)
        page.goto(f"{host}light/{scene}.html")
        paused_after(page, 0.1)
        assert page.evaluate("contexts") == contexts


def test_a_page_without_them_carries_none_of_it(root):
    site = root / "light"
    assert sorted(holders(site, "floatBitsToUint", "WebAssembly", "fields.js", "previous.js")) == [
        ".vivant-web.json",
        "pool.json",
        "pool.scene.js",
        "vivant/fields.js",
        "vivant/previous.js",
    ]
