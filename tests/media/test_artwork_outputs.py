"""A card from Figma and a layered PSD, from file to moving scene to every output."""

import io

import numpy as np
import PIL.Image
import pytest
from artwork import CARD, by_resvg, data_address, patch, png, save_psd
from browsing import Easel, canvas_pixels, serving
from fonts import variable_font
from pixels import over, psnr
from publishing import holders, images
from viewers import draw_pdf, draw_svg, screenshot, seek, show_inline

import vivant as v
from scripts.score_artwork import MOST_WRONG, in_chromium, wrong_share

SIZE = 360, 280
SCENE = """
import vivant as v

CARD, PSD, LABEL = v.load_svg("card.svg"), v.load_layers("art.psd"), v.load_svg("label.svg")


@v.animation(size=(360, 280), background="white", loop=2)
def card(f):
    lift = 8 * v.wave(f.phase)
    yield CARD["Backdrop"], CARD["Card"], CARD["Cover"], CARD["Title"]
    yield CARD["Badge"].move(0, -lift), CARD["Button"].move(-lift, 0)
    yield PSD.picture.move(lift, 240), PSD["face"].move(80, 240), LABEL.picture.move(120, 240)
"""
PHOTO = data_address(png(patch("magenta")))
# Its filter is resvg's, and what it holds is hidden, clipped away or covered.
LABEL = f"""<svg width="200" height="40"><filter id="f"><feComponentTransfer/></filter>
<text y="30" font-size="40" font-family="Bars">ab</text>
<g filter="url(#f)"><image x="100" width="20" height="20" href="{PHOTO}"/>
  <text x="100" y="12" font-size="5">Covered</text>
  <rect x="90" width="60" height="40" fill="teal"/></g>
<g display="none"><rect width="40" height="40" fill="magenta" filter="url(#f)"/></g>
<rect x="500" width="40" height="40" fill="magenta" filter="url(#f)"/></svg>"""


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    folder = tmp_path_factory.mktemp("card")
    save_psd(folder / "art.psd")
    variable_font(folder / "bars.ttf")
    for name, text in {"card.svg": CARD, "label.svg": LABEL, "card.py": SCENE}.items():
        (folder / name).write_text(text, "utf-8")
    return folder / "card.py"


@pytest.fixture(scope="module")
def page(chromium):
    with chromium.new_page(viewport={"width": SIZE[0], "height": SIZE[1]}) as page:
        yield page


def rendered(scene, name, **options):
    v.render(str(scene), scene.with_name(name), progress=False, **options)
    return scene.with_name(name)


@pytest.fixture(scope="module")
def still(scene):
    return np.asarray(PIL.Image.open(rendered(scene, "cpu.png", at=1)).convert("RGBA"))


def assert_alike(still, pixels):
    pixels = np.dstack([over(pixels).round(), still[..., 3]]).astype(np.uint8)
    assert wrong_share(pixels, still) < MOST_WRONG / 5 and psnr(pixels, still) > 34


def test_the_card_looks_as_in_chromium_and_keeps_its_vectors(scene, page):
    art = v.load_svg(scene.with_name("card.svg"))
    theirs = PIL.Image.open(io.BytesIO(in_chromium(page, CARD.encode(), (720, 480))))
    assert psnr(v.rasterize(art.picture.scale(2), (720, 480)), np.asarray(theirs)) > 36
    assert [name for name in art.names if by_resvg(art[name])] == ["Badge", "Button"]


def test_in_vector_files_and_by_the_painter_of_the_studio(scene, still, page):
    svg = rendered(scene, "still.svg", at=1).read_text("utf-8")
    assert "Covered" not in svg
    assert_alike(still, draw_svg(page, svg, SIZE))
    show_inline(page, rendered(scene, "moving.svg", duration=2, fps=4).read_text("utf-8"))
    seek(page, 1)
    assert_alike(still, screenshot(page, SIZE))
    assert_alike(still, draw_pdf(rendered(scene, "still.pdf", at=1).read_bytes(), SIZE))
    assert_alike(still, Easel(page).paint(v.Run(v.load(scene)).picture(1), SIZE, "never"))


def test_on_a_light_page_that_holds_only_what_can_show(scene, still, page):
    (held := scene.with_name("held.py")).write_text(SCENE.replace("f.phase", "0.5"), "utf-8")
    v.web(held, site := scene.with_name("site"), runtime="light")
    scene.with_name("article.html").write_text(
        '<!doctype html><body style="margin: 0"><script src="site/vivant.js" defer></script>'
        '<vivant-scene src="site/card.json" style="width: 360px; height: 280px"></vivant-scene>'
    )
    with serving(scene.parent) as address:
        page.goto(f"{address}article.html")
        page.wait_for_selector("vivant-scene[state=live]", timeout=120_000)
        assert_alike(still, canvas_pixels(page.locator("vivant-scene canvas")))
    published = images(site)
    assert not holders(site, "Covered", "sketch", "feComponentTransfer")
    assert not any((it.astype(int) @ (1, -1, 1) > 400).any() for it in published.values())
    # It has the pixels for a screen that the scene fills.
    widths = [it.shape[1] for name, it in published.items() if "card.svg" in name]
    assert min(widths) >= 56 * 2560 / 360
