"""What an element says and shows when its files, or its scene, let it down."""

import json
from contextlib import contextmanager

import pytest
from browsing import serving
from publishing import DOT, swatch, write

import vivant as v
from scripts.pyodide import fill_cache

PATIENCE = 120_000
SCENE = (
    "import random\n"
    + DOT.replace("(f, ", "(f, empty=False, ")
    + "    yield v.image('art.png')\n    if empty:\n        random.choice([])\n"
)
FILES = {"manifest": "light/dot.json", "code": "light/dot.scene.js", "media": "light/dot.media.zip"}
# Resolves with the element's next state but `loading`, and its message.
ADD = """(attributes) => new Promise((resolve) => {
    const scene = document.createElement("vivant-scene");
    for (const [name, value] of Object.entries(attributes)) scene.setAttribute(name, value);
    scene.addEventListener("live", () => resolve("live"));
    scene.addEventListener("failed", (event) => resolve(event.detail));
    document.body.replaceChildren(scene);
})"""


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("failures")
    write(root, {"dot.py": SCENE, "art.png": swatch(), "spot.py": DOT.replace("dot", "spot")})
    write(root, {"index.html": '<script src="light/vivant.js"></script><body>'})
    fill_cache()
    v.web([root / "dot.py", root / "spot.py"], root / "light", runtime="light")
    v.web(root / "dot.py", root / "python", runtime="python", offline=True)
    return root


@pytest.fixture(scope="module")
def host(root):
    with serving(root) as address:
        yield address


@pytest.fixture
def visit(chromium, root, host):
    @contextmanager
    def visit(routes=(), policy=None):
        with chromium.new_page(viewport={"width": 200, "height": 100}) as page:
            page.set_default_timeout(PATIENCE)
            if policy:
                headers = {"Content-Security-Policy": policy}
                page.route(host, lambda r: r.fulfill(path=root / "index.html", headers=headers))
            for name, answer in dict(routes).items():
                page.context.route(f"**/{name}*", answer)
            page.goto(host)
            yield page

    return visit


@pytest.mark.parametrize("file", FILES.values(), ids=FILES)
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("missing", "answered 404"),
        ("short", "is cut short"),
        ("html", "is an HTML page"),
        ("unreachable", "cannot be reached"),
    ],
)
def test_a_failure_names_the_address_and_the_cause(visit, root, host, file, fault, cause):
    def answer(route):
        if fault == "unreachable":
            return route.abort()
        if fault == "html":
            return route.fulfill(body="<!doctype html>Welcome", content_type="text/html")
        half = (root / file).read_bytes()[:100]
        return route.fulfill(status=404 if fault == "missing" else 200, body=half)

    with visit({file: answer}) as page:
        assert page.evaluate(ADD, {"src": "light/dot.json"}).startswith(f"{host}{file} {cause}")


@pytest.mark.parametrize(
    "file", ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "numpy"]
)
def test_so_does_a_failure_of_pyodide(visit, host, file):
    with visit({f"runtime/{file}": lambda route: route.fulfill(body="\0asm")}) as page:
        message = page.evaluate(ADD, {"src": "python/dot.json"})
    assert message.startswith(f"{host}python/vivant/runtime/{file}") and "cut short" in message


@pytest.mark.parametrize("file", FILES.values(), ids=FILES)
def test_a_file_that_never_arrives_is_given_up(visit, host, file):
    held = []
    with visit({file: lambda route: held.append(route)}) as page:
        page.clock.install()
        page.evaluate(f"void ({ADD})({{src: 'light/dot.json'}}).then((it) => window.said = it)")
        while not held:
            page.wait_for_timeout(50)
        while not page.evaluate("window.said"):
            page.wait_for_timeout(500)
            page.clock.fast_forward(9000)
        assert page.evaluate("said").startswith(f"{host}{file} did not arrive")
        for route in held:
            route.abort()


@pytest.mark.parametrize(
    ("rule", "file"), [("connect-src", FILES["manifest"]), ("worker-src", FILES["code"])]
)
def test_a_policy_that_blocks_a_file_is_named(visit, host, rule, file):
    with visit(policy=f"{rule} 'none'") as page:
        message = page.evaluate(ADD, {"src": "light/dot.json"})
    assert message == f"{host}{file} is blocked by {rule} in the page's Content Security Policy."


def test_a_light_page_runs_under_a_strict_policy(visit):
    with visit(policy="default-src 'self'") as page:
        assert page.evaluate(ADD, {"src": "light/dot.json"}) == "live"


def test_another_origin_without_cors_is_named(visit, root):
    with serving(root, cors=False) as other, visit() as page:
        message = page.evaluate(ADD, {"src": f"{other}light/dot.json"})
    assert message == f"{other}light/dot.json is on another origin, and is not served with CORS."


@pytest.mark.parametrize("file", FILES.values(), ids=FILES)
def test_a_download_that_fails_once_is_tried_again(visit, file):
    statuses = [503]

    def answer(route):
        route.fulfill(status=statuses.pop()) if statuses else route.continue_()

    with visit({file: answer}) as page:
        assert page.evaluate(ADD, {"src": "light/dot.json"}) == "live"
    assert not statuses


def test_a_later_element_tries_again_and_pyodide_names_the_scenes_own_line(visit):
    is_down = [True]

    def answer(route):
        route.fulfill(status=503) if is_down else route.continue_()

    with visit({"engine.zip": answer}) as page:
        assert page.evaluate(ADD, {"src": "python/dot.json"}).endswith("engine.zip answered 503.")
        is_down.clear()
        assert page.evaluate(ADD, {"src": "python/dot.json"}) == "live"
        message = page.evaluate(ADD, {"src": "python/dot.json", "empty": ""})
    assert "dot.py, line 10: IndexError" in message


def test_an_error_in_pythons_library_names_the_scenes_own_line(visit):
    with visit() as page:
        message = page.evaluate(ADD, {"src": "light/dot.json", "empty": ""})
    assert message.startswith("dot.py, line 10: IndexError")


def test_the_gallery_does_not_claim_to_run_when_it_cannot(chromium, host):
    with chromium.new_page() as page:
        page.context.route("**/*.scene.js*", lambda route: route.fulfill(status=404))
        page.goto(f"{host}light/")
        page.wait_for_selector("[state=failed]", timeout=PATIENCE)
        note = page.evaluate(
            "getComputedStyle(document.querySelector('[state]'), '::after').content"
        )
        assert "cannot run" in json.loads(note)
        assert not any(word in page.inner_text("body") for word in ("running", "pointer"))
