"""Exported pages in Chromium, with a real pointer. Few pages serve many tests."""

import gzip
import io
import json
import mimetypes
import re
import shutil
from html import escape
from unittest.mock import patch

import numpy as np
import pytest
from browsing import canvas_pixels, serving
from PIL import Image
from pixels import psnr
from publishing import swatch, write

import vivant as v
from scripts.pyodide import fill_cache
from vivant import gallery
from vivant.export.web.site.light import building
from vivant.export.web.site.python import pyodide
from vivant.loading import open_run
from vivant.media.fonts.lookup import font_for
from vivant.scene.settings import Settings

LABEL = """cod & <eel> "x" </script>"""
PATIENCE = 120_000
# 150 kB, less the lines that list posters on a page with no size of its own.
MOST_GZIPPED = 149_700

PROBE = f"""
import vivant as v

@v.animation(size=(400, 200), background="#204060")
def probe(f, size=v.param(20.0, 1, 90), title="a", fails=False, scroll=0, focus=0, caption=""):
    \'\'\'{LABEL}\'\'\'
    if fails:
        yield 1 / 0
    yield v.rect(0, 0, size, size, fill="red" if f.keys & {{"left", "1"}} else "white")
    yield v.text(caption, (100, 120), 60, "gold")
    for pointer in f.pointers:
        yield v.circle(pointer.at, 8, fill="lime" if pointer.down else "yellow")

if __name__ == "__scene__" and __file__.startswith("/scenes"):
    v.play(probe)
"""
COLLAGE = f"""
import json
from pathlib import Path
import numpy as np
import vivant as v
from parts import fin

PLACE = json.loads((Path(__file__).parent / "place.json").read_text())
SLIDES = sorted((Path(__file__).parent.parent / "slides").glob("*.png"))

@v.animation(size=(240, 160), background="white")
def collage(f, art=v.param(None, kind="image")):
    yield v.image("phone.jpg", (4, 4))
    yield v.image(SLIDES[1], (4, 50))
    for n, height in enumerate((np.arange(10) * 374761393 + 668265263) % 251):
        yield v.rect(4 + 8 * n, 125, 6, height // 8, fill="black")
    yield v.image(Path(__file__).parent.parent / "above.png", (30, 4))
    yield v.image(art, PLACE)
    yield v.image("fish.svg", (100, 4))
    yield fin().move(150, 4)
    yield v.rope("phone.jpg", [(190, 20), (210, 40), (230, 20)], width=10)
    yield v.text({LABEL!r}, (4, 80), size=20)
    yield v.text("Own", (4, 112), size=26, font="own.ttf")
    yield v.text("Bold", (100, 112), size=26, font="Source Sans Pro Bold")
    for pointer in f.pointers:
        yield v.circle(pointer.at, 9, fill="purple")
"""
SVG = """<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40">
<circle cx="20" cy="20" r="18" fill="teal"/><path id="fin" d="M0 0H30V30Z" fill="gold"/></svg>"""


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """The folder, the site in it, and each program that was compiled."""
    programs, compile_program = [], building.compile_program

    def noting(*arguments):
        programs.append(compile_program(*arguments))
        return programs[-1]

    root = tmp_path_factory.mktemp("web")
    fill_cache()
    (root / "probe.py").write_text(PROBE, "utf-8")
    with patch.object(building, "compile_program", noting):
        site = v.web(
            [root / "probe.py", *gallery.NAMES],
            root / "sub path/site",
            runtime="light",
            scripts="cyrillic",
            size=(320, 200),
        )
    return root, site, dict(zip(site.weights, programs, strict=True))


@pytest.fixture(scope="module")
def root(exported):
    return exported[0]


@pytest.fixture(scope="module")
def host(root):
    with serving(root) as address:
        yield address


@pytest.fixture(scope="module")
def article(chromium, root, host):
    """Someone's own page, at pixel ratio 2."""
    (root / "article.html").write_text(
        """<!doctype html><body style="margin: 0; height: 3000px">
        <script src="sub path/site/vivant.js" defer></script>
        <vivant-scene src="sub path/site/probe.json" paused style="width: 20px"></vivant-scene>
        <main></main>"""
    )
    options = {"viewport": {"width": 420, "height": 320}, "device_scale_factor": 2}
    with chromium.new_page(**options, has_touch=True) as page:
        page.set_default_timeout(PATIENCE)
        page.fetched = []
        page.context.on("request", lambda request: page.fetched.append(request.url))
        page.goto(f"{host}article.html")
        page.wait_for_selector("vivant-scene[state=live]")
        yield page


@pytest.fixture
def page(article):
    yield article
    article.evaluate("document.querySelector('main').replaceChildren(); scrollTo(0, 0)")
    article.emulate_media(reduced_motion="no-preference")
    article.mouse.move(419, 319)


def element(attributes="", scene="probe", size=(400, 200), id="it"):
    style = f"width: {size[0]}px; height: {size[1]}px" if size else ""
    source = f"sub path/site/{scene}.json"
    return f'<vivant-scene id="{id}" src="{source}" style="{style}" {attributes}></vivant-scene>'


def embed(page, markup, scroll=0):
    page.evaluate(
        "([markup, y]) => { document.querySelector('main').innerHTML = markup; scrollTo(0, y) }",
        [markup, scroll],
    )
    page.wait_for_selector("#it[state=live]")


def pixels_when(page, condition, id="it"):
    """The canvas's pixels, once they meet the condition."""
    for _ in range(300):
        if condition(pixels := canvas_pixels(page.locator(f"#{id} canvas"))):
            return pixels
        page.wait_for_timeout(50)
    raise AssertionError("The canvas never showed it.")


def spot(pixels, rgb):
    """The centre of what has this colour, in pixels, or None."""
    rows, columns = np.nonzero((pixels == (*rgb, 255)).all(axis=2))
    return (columns.mean() + 0.5, rows.mean() + 0.5) if len(rows) else None


def frames(page, count):
    page.evaluate("async (n) => { while (n--) await new Promise(requestAnimationFrame) }", count)


def time_of(page):
    return page.evaluate("it.status.t")


def assert_rests(page):
    """Its time stands still once the frame on its way has come."""
    for _ in range(20):
        before = time_of(page)
        frames(page, 15)
        if time_of(page) == before:
            return
    raise AssertionError("The scene never came to rest.")


def test_the_pointer_is_found_at_ratio_2_in_a_half_scale_parent_on_a_scrolled_page(page):
    half = "margin: 500px 0 0 30px; transform: scale(0.5); transform-origin: 0 0"
    embed(page, f'<div style="{half}">{element()}</div>', scroll=430)
    box = page.locator("#it").bounding_box()
    page.mouse.move(box["x"] + 100, box["y"] + 50)
    pixels = pixels_when(page, lambda it: spot(it, (255, 255, 0)))
    assert pixels.shape[:2] == (400, 800)
    assert np.divide(spot(pixels, (255, 255, 0)), 2) == pytest.approx((200, 100), abs=0.5)
    page.mouse.down()
    pixels_when(page, lambda it: spot(it, (0, 255, 0)))
    page.mouse.up()
    page.keyboard.down("ArrowLeft")
    pixels_when(page, lambda it: spot(it, (255, 0, 0)))
    page.keyboard.up("ArrowLeft")
    page.mouse.move(410, 310)
    pixels_when(page, lambda it: not spot(it, (255, 255, 0)) and not spot(it, (255, 0, 0)))


def test_a_key_pressed_under_shift_keeps_its_name_and_is_let_go(page):
    embed(page, element("everywhere"))
    page.keyboard.down("Shift")
    page.keyboard.down("Digit1")
    pixels_when(page, lambda it: spot(it, (255, 0, 0)))
    page.keyboard.up("Shift")
    page.keyboard.up("Digit1")
    pixels_when(page, lambda it: not spot(it, (255, 0, 0)))


def test_each_finger_is_a_pointer(page):
    embed(page, element())
    top = page.locator("#it").bounding_box()["y"]
    tools = page.context.new_cdp_session(page)
    fingers = [{"x": 100, "y": top + 50, "id": 0}, {"x": 300, "y": top + 150, "id": 1}]
    tools.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": fingers})
    pixels_when(page, lambda it: (it[[100, 300], [200, 600]] == (0, 255, 0, 255)).all())
    tools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    pixels_when(page, lambda it: not spot(it, (0, 255, 0)) and not spot(it, (255, 255, 0)))


def test_an_overlay_is_clear_and_steals_neither_clicks_nor_scrolling(page):
    button = '<button style="width: 400px; height: 200px" onclick="this.name = 1"></button>'
    box = "position: relative; width: 400px; height: 200px"
    embed(page, f'<div style="{box}">{button}{element("overlay", size=None)}</div>')
    page.mouse.click(200, 110)
    pixels = pixels_when(page, lambda it: spot(it, (255, 255, 0)))
    assert pixels[-1, -1, 3] == 0
    assert page.locator("button").get_attribute("name") == "1"
    page.mouse.wheel(0, 60)
    page.wait_for_function("scrollY > 0")


def test_attributes_set_each_elements_own_parameters_and_text_stays_text(page):
    small = (200, 100)
    first = element(f'size="60" title="tip" set-title="{escape(LABEL)}" seed="4"', size=small)
    embed(page, first + element('alt="Other"', size=small, id="other"))
    pixels_when(page, lambda it: spot(it, (255, 255, 255)) == (30, 30))
    pixels_when(page, lambda it: spot(it, (255, 255, 255)) == (10, 10), "other")
    assert page.evaluate("[it.status.values.title, it.status.seed]") == [LABEL, 4]
    assert page.get_by_role("img", name="Other").count() == 1
    assert page.locator("#it").get_by_role("img", name=LABEL, exact=True).count() == 1
    page.evaluate("it.removeAttribute('size'); other.setAttribute('size', 40)")
    pixels_when(page, lambda it: spot(it, (255, 255, 255)) == (10, 10))
    pixels_when(page, lambda it: spot(it, (255, 255, 255)) == (20, 20), "other")


def test_a_parameter_may_share_its_name_with_a_method_of_elements(page):
    embed(page, element('scroll="3" focus="4"'))
    assert page.evaluate("[it.status.values.scroll, it.status.values.focus]") == [3, 4]


def test_a_finger_leaves_though_the_button_that_it_touched_is_replaced(page):
    button = '<button style="width: 400px; height: 200px"></button>'
    box = "position: relative; width: 400px; height: 200px"
    embed(page, f'<div style="{box}">{button}{element("overlay", size=None)}</div>')
    tools, finger = page.context.new_cdp_session(page), {"x": 200, "y": 120, "id": 0}
    tools.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [finger]})
    pixels_when(page, lambda it: spot(it, (0, 255, 0)))
    page.evaluate("const old = document.querySelector('button'); old.replaceWith(old.cloneNode())")
    tools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    pixels_when(page, lambda it: not spot(it, (0, 255, 0)))


def test_paused_and_reduced_motion_each_hold_the_scene(page):
    page.emulate_media(reduced_motion="reduce")
    embed(page, element("paused", size=(80, 40)))
    page.evaluate("it.removeAttribute('paused')")
    assert_rests(page)
    page.evaluate("it.setAttribute('paused', '')")
    page.emulate_media(reduced_motion="no-preference")
    assert_rests(page)
    page.evaluate("it.removeAttribute('paused')")
    page.wait_for_function("it.status.t > 0.1")


def test_an_element_that_moves_carries_on(page):
    embed(page, f"{element(size=(80, 40))}<p></p>")
    page.wait_for_function("it.status.t > 0.5")
    assert page.evaluate("""async () => {
        const before = it.status.t;
        document.querySelector("p").append(it);
        while (it.status?.t === before) await new Promise(requestAnimationFrame);
        return it.status?.t > before;
    }""")


@pytest.mark.parametrize(
    ("change", "state"),
    [("removeAttribute('src')", None), ("setAttribute('src', 'gone.json')", "failed")],
)
def test_an_element_with_no_scene_shows_nothing_of_its_last(page, change, state):
    embed(page, element(size=(80, 40)))
    page.evaluate(f"it.{change}")
    page.wait_for_function("(state) => it.getAttribute('state') === state", arg=state)
    assert page.evaluate("it.status") is None
    assert (screenshot(page.locator("#it"))[4:] == 255).all()


def test_it_rests_off_screen_and_when_hidden_and_does_not_catch_up(page):
    embed(page, element(size=(80, 40)))
    hide = """(hidden) => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    for toggle in ("(away) => scrollTo(0, away ? 2000 : 0)", hide):
        page.evaluate(toggle, True)
        assert_rests(page)
        rested = time_of(page)
        page.evaluate(toggle, False)
        resumed = page.evaluate(
            """async (t) => {
                while (it.status.t === t) await new Promise(requestAnimationFrame);
                return it.status.t;
            }""",
            rested,
        )
        assert 0 < resumed - rested < 0.21


def test_reduced_motion_shows_a_still_until_it_is_lifted(page):
    page.emulate_media(reduced_motion="reduce")
    embed(page, element(size=(200, 100)))
    page.mouse.move(100, 60)
    frames(page, 15)
    assert time_of(page) == 0
    assert spot(canvas_pixels(page.locator("#it canvas")), (255, 255, 255)) == (10, 10)
    page.emulate_media(reduced_motion="no-preference")
    page.wait_for_function("it.status.t > 0")


def test_the_texts_of_errors_are_fetched_only_when_one_is_raised(page, root):
    page.fetched.clear()
    embed(page, element(size=(80, 40)))
    assert not any("errors.json" in url for url in page.fetched)
    with page.expect_console_message(lambda message: "<vivant-scene>" in message.text) as logged:
        page.evaluate("it.setAttribute('size', 'large')")
    with pytest.raises(v.VivantError) as native:
        v.load(root / "probe.py")(size="large")
    assert str(native.value) in logged.value.text


def test_an_error_leaves_the_last_frame_and_names_its_line(page):
    embed(page, element(size=(200, 100)))
    message = page.evaluate("""() => new Promise((resolve) => {
        it.addEventListener("failed", (event) => resolve(event.detail));
        it.setAttribute("fails", "");
    })""")
    assert "probe.py, line 8: ZeroDivisionError" in message
    assert spot(canvas_pixels(page.locator("#it canvas")), (255, 255, 255)) == (10, 10)
    page.evaluate("it.style.width = '400px'")
    white = (screenshot(page.locator("#it"))[2:100, 200:600] == 255).all(axis=2)
    assert white.sum() == pytest.approx(20 * 20, abs=45)  # The square is still one.
    page.evaluate("it.removeAttribute('fails')")
    page.wait_for_selector("#it[state=live]")


@pytest.mark.parametrize("name", gallery.NAMES)
def test_each_gallery_scene_compiles_whole_and_is_within_its_weight(exported, name):
    _, site, programs = exported
    assert not programs[name].gaps, "\n".join(map(str, programs[name].gaps))
    page = re.sub(rb'base64,[^"]*', b"", (site.path.parent / f"{name}.html").read_bytes())
    assert site.weights[name].code + len(gzip.compress(page)) <= MOST_GZIPPED
    # One other character would make the engine keep two bytes for each.
    assert programs[name].code.isascii()


@pytest.mark.parametrize("name", gallery.NAMES)
def test_each_gallery_scene_opens_as_the_cpu_paints_it_and_then_moves(page, name):
    embed(page, element("paused", name, size=(400, 250)))
    shown, size = canvas_pixels(page.locator("#it canvas")), (800, 500)
    assert psnr(shown, v.rasterize(v.Run(v.load(name), size=size).picture(0), size)) > 32
    page.evaluate("it.removeAttribute('paused')")
    page.mouse.move(200, 100, steps=3)
    page.wait_for_function("it.status.t > 0.3 || it.status.error")
    assert page.evaluate("it.status.error") is None
    assert (canvas_pixels(page.locator("#it canvas")) != shown).any()


@pytest.mark.parametrize("name", gallery.NAMES)
def test_each_gallery_scene_leaves_the_page_in_view_when_transparent(page, name):
    embed(page, element("paused transparent", name, size=(200, 125)))
    assert 0.5 < (canvas_pixels(page.locator("#it canvas"))[..., 3] < 128).mean() < 1


def test_a_light_page_asks_nothing_of_other_hosts(page, host):
    embed(page, element("paused", size=(40, 20)))
    assert any("probe.scene.js" in url for url in page.fetched)
    assert all(url.startswith(host) and "pyodide" not in url for url in page.fetched)


def test_letters_that_a_parameter_brings_are_drawn_in_the_scenes_font(page, root):
    words, size = "Жизнь ñ", (800, 400)
    embed(page, element("paused caption=Hi"))
    page.evaluate("(words) => it.setAttribute('caption', words)", words)
    run = v.Run(v.load(root / "probe.py"), size=size, params={"caption": words})
    true = v.rasterize(run.picture(0), size)
    pixels_when(page, lambda it: psnr(it, true) > 32)


def screenshot(page):
    return np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))


@pytest.fixture(scope="module")
def collage(root):
    """Both kinds of page, of a scene with files of every kind and a take."""
    home = root / "l'été 魚"
    home.mkdir()
    photo, exif = Image.new("RGB", (40, 20), "blue"), Image.Exif()
    photo.paste("red", (0, 0, 20, 20))
    exif[0x0112] = 6
    photo.save(home / "phone.jpg", exif=exif)
    Image.new("RGBA", (20, 20), (0, 160, 0, 128)).save(root / "above.png")
    write(root / "slides", {"a.png": swatch("red", (9, 9)), "b.png": swatch("navy", (9, 9))})
    Image.new("RGB", (20, 30), "orange").save(root / "chosen.png")
    shutil.copy(font_for("Source Sans Pro Black Italic").file.path, home / "own.ttf")
    header = {"format": "vivant-take", "version": 1, "rate": 60, "seed": 0, "box": [240, 160]}
    lines = [
        {**header, "params": {"art": str(root / "chosen.png")}},
        {"step": 0, "type": "pointer", "id": 0, "at": [200, 130], "down": False},
    ]
    texts = {
        "random.py": COLLAGE,
        "parts.py": "import vivant as v\ndef fin(): return v.load_svg('fish.svg')['fin']",
        "fish.svg": SVG,
        "place.json": "[60, 4]",
        "take.jsonl": "".join(json.dumps(line) + "\n" for line in lines),
    }
    for name, text in texts.items():
        (home / name).write_text(text, "utf-8")
    for runtime in ("light", "python"):
        v.web(home / "random.py", root / runtime, runtime=runtime, input=home / "take.jsonl")
    run = open_run(home / "random.py", Settings(size=(480, 320), input=home / "take.jsonl"))
    return v.rasterize(run.picture(0), run.size)


@pytest.mark.parametrize("runtime", ["light", "python"])
def test_a_page_draws_every_kind_of_file_and_wide_integers(chromium, host, collage, runtime):
    files, served = fill_cache(), set()

    def cdn(route):
        served.add(name := route.request.url.removeprefix(pyodide.CDN))
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
        headers = {"Access-Control-Allow-Origin": "*"}
        route.fulfill(body=files[name], content_type=kind, headers=headers)

    with chromium.new_page(viewport={"width": 480, "height": 320}, reduced_motion="reduce") as page:
        page.context.route(f"{pyodide.CDN}*", cdn)
        page.on("console", lambda message: print(message.text))
        page.goto(f"{host}{runtime}/")
        page.wait_for_selector("[state=live], [state=failed]", timeout=PATIENCE)
        assert page.locator("vivant-scene").get_attribute("state") == "live"
        assert not page.locator("vivant-scene img[alt]:not([alt=''])").is_visible()
        assert psnr(screenshot(page), collage) > 32
    assert served == (files.keys() if runtime == "python" else set())


@pytest.mark.parametrize("fault", ["no CDN", "no scripts", "from a disk"])
def test_the_poster_stays_if_the_runtime_cannot_start(chromium, root, host, collage, fault):
    options = {"viewport": {"width": 480, "height": 320}}
    with chromium.new_page(**options, java_script_enabled=fault != "no scripts") as page:
        page.context.route(f"{pyodide.CDN}*", lambda route: route.abort())
        on_disk = (root / "python/index.html").as_uri()
        page.goto(on_disk if fault == "from a disk" else f"{host}python/")
        if fault != "no scripts":
            page.wait_for_selector("[state=failed]", timeout=PATIENCE)
        # A note lies along the bottom.
        assert psnr(screenshot(page)[:240], collage[:240]) > 28


@pytest.fixture(scope="module")
def disc(root):
    scene = """import vivant as v
@v.animation(size=(960, 540), fit="adapt", background="white")
def disc(f):
    return v.circle(f.box.center, 100, fill="red")
"""
    (root / "disc.py").write_text(scene)
    v.web(root / "disc.py", root / "disc")


def test_a_scene_that_adapts_goes_live_at_the_scale_of_its_poster(chromium, disc, host):
    widths = []
    for scripts in (False, True):
        phone = {"viewport": {"width": 390, "height": 750}, "reduced_motion": "reduce"}
        with chromium.new_page(**phone, java_script_enabled=scripts) as page:
            page.goto(f"{host}disc/")
            page.wait_for_selector("[state=live]" if scripts else "img", timeout=PATIENCE)
            widths.append((screenshot(page)[375, :, 1] < 128).sum())
    assert widths == pytest.approx([200 * 390 / 960] * 2, abs=2)


@pytest.mark.parametrize(("size", "requests"), [((960, 540), 0), ((390, 750), 1)])
def test_a_page_holds_the_poster_of_its_own_shape(chromium, disc, host, size, requests):
    viewport, posters = {"width": size[0], "height": size[1]}, []
    with chromium.new_page(viewport=viewport, java_script_enabled=False) as page:
        page.on("request", lambda each: ".webp" in each.url and posters.append(each.url))
        page.goto(f"{host}disc/")
        middle = screenshot(page)[size[1] // 2, size[0] // 2, :3].tolist()
    assert middle == pytest.approx([255, 0, 0], abs=4)
    assert len(posters) == requests


def test_a_gallery_shows_users_text_unchanged(chromium, host):
    with chromium.new_page(java_script_enabled=False) as page:
        page.goto(f"{host}sub path/site/")
        assert page.locator("figcaption p").first.text_content() == LABEL
        assert page.locator("img").first.get_attribute("alt") == LABEL
        page.get_by_role("link", name="Probe").click()
        assert page.locator("meta[name=description]").get_attribute("content") == LABEL


def test_another_origin_embeds_scenes_whose_modules_share_a_name(chromium, root, host):
    scene = """import vivant as v

@v.animation(size=(20, 20))
def NAME(f):
    import palette
    yield v.rect(0, 0, 20, 20, fill=palette.INK)
"""
    for name in ("red", "blue"):
        (root / name).mkdir()
        (root / name / "scene.py").write_text(scene.replace("NAME", name))
        (root / name / "palette.py").write_text(f"INK = {name!r}")
    v.web(
        [root / "red/scene.py", root / "blue/scene.py"],
        root / "inks",
        runtime="python",
        offline=True,
    )
    fetched = []
    (root / "guest.html").write_text(
        f"""<script src="{host}inks/vivant.js" defer></script><style>* {{ width: 20px }}</style>
        <vivant-scene id="red" src="{host}inks/red.json" paused></vivant-scene>
        <vivant-scene id="blue" src="{host}inks/blue.json" paused></vivant-scene>
        <vivant-scene src="{host}inks/blue.json" paused></vivant-scene>
        <vivant-scene id="light" src="{host}sub path/site/probe.json" paused></vivant-scene>"""
    )
    with serving(root) as elsewhere, chromium.new_page() as page:
        page.context.on("request", lambda request: fetched.append(request.url))
        page.goto(f"{elsewhere}guest.html")
        for name, rgb in [("red", (255, 0, 0)), ("blue", (0, 0, 255))]:
            page.wait_for_selector(f"#{name}:not([state=loading])[state]", timeout=PATIENCE)
            assert spot(canvas_pixels(page.locator(f"#{name} canvas")), rgb) == (10, 10)
        page.wait_for_function("document.querySelectorAll('[state=live]').length === 4")
        assert len(page.workers) == 3
    assert all(url.removeprefix("blob:").startswith((host, elsewhere)) for url in fetched)
