"""A title masked by a photo, with a shadow, looks the same in every output."""

import numpy as np
import pytest
from browsing import Easel, canvas_pixels, serving
from PIL import Image
from pixels import over, psnr
from viewers import draw_pdf, draw_svg, screenshot, seek, show_inline

import vivant as v
from scripts.pyodide import fill_cache

pytestmark = pytest.mark.filterwarnings("ignore:No GPU was found")

SIZE, PAPER, AT = (480, 200), (246, 244, 239), 1.0
SCENE = """
import vivant as v


@v.animation(size=(480, 200), background="#f6f4ef", loop=2)
def title(f):
    word = v.text("Vivant", (240, 140), size=150, align="center")
    photo = v.image("photo.jpg", (-20 * v.wave(f.phase), 0), (500, 200))
    yield photo.mask(word).shadow((4, 2 + 6 * v.wave(f.phase)), 5)
"""


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    folder = tmp_path_factory.mktemp("title")
    y, x = np.mgrid[:400, :1000]
    dusk = v.mix("teal", "orangered", (x / 1000 + v.noise(x / 120, y / 80, octaves=4)).clip(0, 1))
    Image.fromarray(np.uint8(255 * dusk[..., :3])).save(folder / "photo.jpg", quality=95)
    (folder / "title.py").write_text(SCENE, "utf-8")
    return folder / "title.py"


def rendered(scene, name, **options):
    v.render(str(scene), scene.with_name(name), **options)
    return scene.with_name(name)


@pytest.fixture(scope="module")
def png(scene):
    return np.asarray(Image.open(rendered(scene, "cpu.png", at=AT)).convert("RGB"))


@pytest.fixture
def page(chromium):
    with chromium.new_page(viewport={"width": SIZE[0], "height": SIZE[1]}) as page:
        yield page


def assert_alike(png, pixels):
    """Closer by far than the same title would be with no shadow, or one pixel aside."""
    assert psnr(png, pixels) > 36 > psnr(png, np.roll(png, 1, axis=1)) + 8
    blocks = (over(pixels) - png).reshape(25, 8, 60, 8, 3).mean(axis=(1, 3))
    assert abs(blocks).max() < 8


def test_the_png_shows_the_photo_in_the_letters_and_a_shadow_beneath(scene, png):
    photo = np.asarray(Image.open(scene.with_name("photo.jpg")).reduce(2))[:, 20:]
    letters = v.rasterize(v.text("Vivant", (240, 140), size=150, align="center"), SIZE)[..., 3]
    assert abs(png - 1.0 * photo)[letters == 255].mean() < 1.5
    cast = (np.roll(letters, (8, 4), axis=(0, 1)) == 255) & (letters == 0)
    assert 0.55 < (png[cast] / PAPER).mean() < 0.8 and (png[:10] == PAPER).all()


def test_on_the_gpu(scene, png):
    assert_alike(png, np.asarray(Image.open(rendered(scene, "gpu.png", at=AT, painter="gpu"))))


def test_as_svg_whose_shadow_is_a_filter(scene, png, page):
    svg = rendered(scene, "still.svg", at=AT).read_text("utf-8")
    assert svg.count("<image") == 1 and "<mask" in svg and "<filter" in svg
    assert_alike(png, draw_svg(page, svg, SIZE))


def test_as_animated_svg(scene, png, page):
    show_inline(page, rendered(scene, "moving.svg", duration=2).read_text("utf-8"))
    seek(page, AT)
    assert_alike(png, screenshot(page, SIZE))


def test_as_pdf(scene, png):
    assert_alike(png, draw_pdf(rendered(scene, "still.pdf", at=AT).read_bytes(), SIZE))


@pytest.mark.parametrize("gpu", ["always", "never"])
def test_by_the_painter_of_pages(scene, png, page, gpu):
    assert_alike(png, Easel(page).paint(v.Run(v.load(scene)).picture(AT), SIZE, gpu))


@pytest.mark.parametrize("runtime", ["light", "python"])
def test_in_an_exported_page(scene, png, page, runtime):
    still = scene.with_name("still.py")
    still.write_text(SCENE.replace("f.phase", str(AT / 2)), "utf-8")
    fill_cache()
    v.web(still, scene.with_name("site"), runtime=runtime, offline=runtime == "python")
    scene.with_name("article.html").write_text(
        '<!doctype html><body style="margin: 0"><script src="site/vivant.js" defer></script>'
        '<vivant-scene src="site/title.json" style="width: 480px; height: 200px"></vivant-scene>'
    )
    with serving(scene.parent) as address:
        page.goto(f"{address}article.html")
        page.wait_for_selector("vivant-scene[state=live]", timeout=120_000)
        pixels = canvas_pixels(page.locator("vivant-scene canvas"))
    assert_alike(png, pixels)
