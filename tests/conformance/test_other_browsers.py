"""Firefox, and WebKit as Safari has it: the painter, a light page, and still and animated SVG.

In Firefox a group that moves keeps its children from blending. WebKit has no canvas filters.
"""

from dataclasses import replace

import numpy as np
import pytest
from browsing import Easel, pixels_of, serving
from conformance.cases import CASES, check
from conformance.effect_cases import EFFECT_CASES
from conformance.field_cases import FIELD_CASES
from conformance.fine_cases import FINE_CASES, check_finely
from motions import BEATING_FRAMES, FPS, FRAMES, REGIONS, SIZE, beating, budding
from other_browsers import running_firefox, running_webkit
from pixels import over, psnr
from viewers import tweened_to
from waiting import until

import vivant as v
from vivant.export.animated_svg import animated_svg
from vivant.live.session import Session
from vivant.paint.canvas.stream import FrameStream
from vivant.paint.renderer import SceneRenderer
from vivant.paint.svg import to_svg

BLENDING = [case for case in CASES if case.picture.blends]
SHOAL = """
import vivant as v
from vivant.kit import fish

POSES = fish.poses()

@v.animation(size=(160, 90), duration=0.5)
def shoal(f):
    yield v.field(lambda x, y: v.mix("navy", "teal", 0.5 + v.noise(x / 30, y / 30, f.t)))
    yield v.crowd(POSES, f.rng.random((120, 2)) * f.box, f.t, 0.2, color="gold")
    yield v.text("Vivant", (30, 55), 30, "white").shadow((1, 1), 1)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("site")


@pytest.fixture(scope="module")
def site(folder):
    (folder / "shoal.py").write_text(SHOAL)
    v.web(folder / "shoal.py", folder, runtime="light")
    (folder / "blank.html").write_text("<!doctype html><body>")
    with serving(folder) as address:
        yield address


@pytest.fixture(scope="module", params=[running_firefox, running_webkit], ids=["firefox", "webkit"])
def browser(request, tmp_path_factory, site):
    with request.param(tmp_path_factory.mktemp("browser")) as browser:
        browser.goto(f"{site}blank.html")
        yield browser


@pytest.fixture(scope="module")
def easel(browser):
    return Easel(browser)


@pytest.mark.parametrize("case", CASES + EFFECT_CASES + FIELD_CASES, ids=repr)
def test_the_painter_conforms(easel, case):
    check(case, easel.paint(case.picture, case.size, "always"))


@pytest.mark.parametrize("name", FINE_CASES)
def test_edges_and_blurs_are_in_place(easel, name):
    check_finely(easel, name)


@v.animation(size=(48, 24), background="#5a96c8", clear=False)
def eddy(f):
    yield f.previous.move(0.5, 0)
    yield f.previous.shade(lambda x, y, under: under(x - 1, y + 0.3 * np.sin(x / 5)), size=(48, 12))
    yield v.rect(2, 4, 3, 16, fill="gold")


@pytest.mark.parametrize("gpu", ["never", "always"])
def test_feedback(browser, gpu):
    easel, asked = Easel(browser), {"now": 0, "size": (48, 24), "events": [{"type": "step"}] * 30}
    shown = easel.show(FrameStream(Session(eddy), easel.packer).answer(asked), (48, 24), gpu)
    assert psnr(shown, SceneRenderer(v.Run(eddy)).frame(0.5)) > 32


@pytest.mark.parametrize("case", BLENDING + EFFECT_CASES, ids=repr)
def test_still_and_animated(browser, case):
    # Each child in a moved group of its own.
    moved = v.group(v.group(child.move(-3, 0)).move(3, 0) for child in case.picture.children)
    check(
        replace(case, name=f"{case.name}, still"),
        browser.draw_svg(to_svg(moved, case.size), case.size),
    )
    svg, t = tweened_to(case.picture, case.size)
    check(case, browser.draw_svg(svg, case.size, t))


def test_filters_on_what_is_under_a_unit_across(browser):
    def draw(t):
        square = v.rect(0.2 + 0.1 * t, 0.2, 0.3, 0.3, fill="teal")
        return v.group(square.blur(0.03), square.tint("#f84").move(0.7, 0)).scale(100)

    moving = animated_svg([draw(0), draw(1)], SIZE, 1)
    for svg, t in (to_svg(draw(0), SIZE), None), (moving, 0.0):
        assert psnr(browser.draw_svg(svg, SIZE, t), over(v.rasterize(draw(0), SIZE), 255)) > 38


def test_letters_are_in_place(browser):
    word, size = v.text("IlIlIlI", (3, 50), 150, "black"), (260, 50)
    errors = browser.draw_svg(to_svg(word, size), size) - over(v.rasterize(word, size), 255)
    assert np.abs(errors[:45]).max() < 255 / 4  # A quarter of a pixel


@v.animation(size=(100, 50), loop=1, background="#4080c0")
def lamps(f):
    disc = v.circle((10, 0), 12, fill="#806020").blend("screen")
    yield v.group(disc, v.rect(0, -2, 30, 4)).rotate(v.Turn.degrees(360 * f.phase)).move(30, 25)
    yield v.group(disc).move(60 + 10 * f.phase, 25)
    yield v.group(v.group(disc).move(0, 40), disc.move(80, 0))


@pytest.mark.parametrize("size", [(100, 50), (250, 125)])
def test_a_scene_at_any_size(browser, size):
    run = v.Run(lamps, size=size)
    moving = animated_svg((run.picture(n / 20) for n in range(20)), size, 20)
    for svg, t in [(to_svg(run.picture(0), size), None), (moving, 0.0), (moving, 0.425)]:
        shown = browser.draw_svg(svg, size, t)
        # 1 - (1 - backdrop) (1 - source)
        assert shown[size[1] // 2, size[0] * 72 // 100] == pytest.approx([160, 176, 200], abs=1)
        assert psnr(shown, over(v.rasterize(run.picture(t or 0), size))) > 33


@pytest.mark.parametrize("draw", [budding, *REGIONS.values()], ids=["budding", *REGIONS])
def test_tracks_with_no_attribute_beneath_them(browser, draw):
    svg = animated_svg((v.group(draw(n / FPS)) for n in range(FRAMES)), SIZE, FPS)
    for frame in 0, 3, 7.5, 12, 17:
        expected = over(v.rasterize(draw(frame / FPS), SIZE), 255)
        assert psnr(browser.draw_svg(svg, SIZE, frame / FPS), expected) > 34, f"frame {frame}"


def test_a_sprite_sheet(browser):
    for frame in 0, 33, 61, 99, 121:
        # WebKit cannot seek to a later play of what has a begin of its own. The pose on the right
        # is then wrong, and a member that comes late may lie anywhere.
        is_first_play = frame < BEATING_FRAMES
        pictures = [beating(n / FPS, late=is_first_play) for n in range(BEATING_FRAMES)]
        svg = animated_svg(pictures, SIZE, FPS)
        assert "<mpath" in svg
        expected = over(v.rasterize(pictures[frame % BEATING_FRAMES], SIZE), 255)
        part = np.s_[:, : SIZE[0] if is_first_play else 115]
        shown = browser.draw_svg(svg, SIZE, frame / FPS)
        assert psnr(shown[part], expected[part]) > 34, f"frame {frame}"


def test_a_light_page_plays(browser, site, folder):
    """It leaves the page that the other tests share, and so comes last."""
    browser.goto(site)
    scene = "document.querySelector('vivant-scene')"
    until(lambda: browser.evaluate(f"() => {scene}.status?.t > 0.2"))
    browser.evaluate(f"() => {scene}.setAttribute('paused', '')")
    until(lambda: browser.evaluate(f"() => {scene}.status.idle"))
    shown = pixels_of(browser, f"{scene}.shadowRoot.querySelector('canvas')")
    run = v.Run(v.load(folder / "shoal.py"), size=shown.shape[1::-1])
    t = browser.evaluate(f"() => {scene}.status.t")
    assert psnr(shown, v.rasterize(run.picture(t), run.size)) > 30
