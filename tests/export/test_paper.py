"""True sizes and named layers, as poppler, Chromium and Pillow read them."""

import re
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pixels import over, psnr
from viewers import draw_pdf, draw_svg

import vivant as v
from vivant.export.recipes.recipe import read_recipe
from vivant.paint.pdf.document import to_pdf
from vivant.paint.svg import to_svg
from vivant.scene.sizes import Paper, read_size

SIZE = (200, 100)
INKSCAPE = "{http://www.inkscape.org/namespaces/inkscape}"


@v.animation(size=(420, 297), background="white")
def plot(f):
    yield v.group(v.rect(100, 50, 200, 100, fill="red")).key("1 red")
    yield v.circle((30, 30), 10, fill="blue").key("2 blue")


def render(output, scene=plot, **options):
    return v.render(scene, output, progress=False, **options)


def poppler(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, check=True)
    assert not done.stderr
    return done.stdout.decode()


def layers_of(svg):
    groups = ElementTree.fromstring(svg).findall(f"*[@{INKSCAPE}groupmode='layer']")
    return [each.get(f"{INKSCAPE}label") for each in groups]


def layers_in(pdf):
    return [bytes.fromhex(it.decode()).decode("utf-16") for it in re.findall(rb"Name <(\w+)>", pdf)]


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("A0", (841, 1189)),
        (" a3 ", (297, 420)),
        ("A3-landscape", (420, 297)),
        ("A4 Portrait", (210, 297)),
        ("a5_landscape", (210, 148)),
        ("A10", (26, 37)),
        ("B1", (707, 1000)),
        ("B6", (125, 176)),
        ("Letter-landscape", (279.4, 215.9)),
        ("420x297mm", (420, 297)),
        ("420 mm × 297 mm", (420, 297)),
        ("42x29,7cm", (420, 297)),
        ('8.5"x11"', (215.9, 279.4)),
        ("24x36in", (609.6, 914.4)),
    ],
)
def test_paper_as_people_type_it(text, sides):
    assert read_size(text) == Paper(*sides)


@pytest.mark.parametrize("text", ["A11", "A3-sideways", "420mm", "841x1,189mm", "0x9mm", "9x600cm"])
def test_unclear_paper_is_refused(text):
    with pytest.raises(v.VivantError, match=r"A size is|at least 1 mm|The limit is 5,080"):
        read_size(text)


@given(st.floats(1, 1300), st.floats(1, 1300), st.floats(30, 300))
def test_the_part_on_the_paper_has_its_exact_shape(width, height, dpi):
    paper = Paper(width, height)
    size = paper.pixels(dpi)
    part = paper.within(size)
    assert part.width / part.height == pytest.approx(width / height)
    assert min(part.left, part.top) == pytest.approx(0, abs=1e-9)


def test_a_unit_is_a_millimetre_in_svg(tmp_path, chromium):
    made = render(tmp_path / "a.svg", size="A3-landscape", at=0)
    assert made.paper == "420x297mm"
    with chromium.new_page() as page:
        page.set_content(f'<body style="margin:0">{made.path.read_text()}')
        boxes = [
            page.evaluate(f"document.querySelector(`{it}`).getBoundingClientRect().toJSON()")
            for it in ("svg", "[data-name='1 red']")
        ]
    found = [[box[it] * 25.4 / 96 for it in ("x", "y", "width", "height")] for box in boxes]
    assert np.array(found) == pytest.approx(
        np.array([[0, 0, 420, 297], [100, 50, 200, 100]]), abs=0.01
    )


def test_a_unit_is_a_millimetre_in_pdf(tmp_path):
    made = render(tmp_path / "a.pdf", size="420x297mm")
    about = poppler("pdfinfo", made.path)
    assert re.search(r"Pages: +1\n", about) and "1190.55 x 841.89 pts (A3)" in about
    poppler("pdftoppm", "-r", 101.6, "-singlefile", made.path, tmp_path / "a")
    red = np.argwhere((np.array(Image.open(tmp_path / "a.ppm")) == (255, 0, 0)).all(axis=2))
    corners = np.array([red.min(axis=0), red.max(axis=0) + 1])[:, ::-1] / 4
    assert corners == pytest.approx(np.array([[100, 50], [300, 150]]), abs=0.26)
    assert read_recipe(made.path)["paper"] == "420x297mm"


def test_pixels_follow_the_dpi(tmp_path):
    assert render(tmp_path / "a.png", size="A7").size == (874, 1240)
    assert Image.open(tmp_path / "a.png").info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert render(tmp_path / "b.png", size="2x1in", dpi=50).size == (100, 50)
    assert render(tmp_path / "b.gif", size="2x1in", duration=0.1).size == (192, 96)
    assert render(tmp_path / "b.svg", size=(300, 600), dpi=300, at=0).paper == "25.4x50.8mm"
    render(tmp_path / "c.png", size=(30, 20))
    assert "dpi" not in Image.open(tmp_path / "c.png").info
    with pytest.raises(v.VivantError, match="MP4 has no true size"):
        render(tmp_path / "a.mp4", dpi=300)
    with pytest.raises(v.VivantError, match="Give a lower --dpi"):
        render(tmp_path / "a.png", size="A0", dpi=600)


def test_like_keeps_the_paper_until_a_size_replaces_it(tmp_path):
    first = render(tmp_path / "a.pdf", size="2x1in", dpi=40)
    assert render(tmp_path / "b.png", like=first).size == (80, 40)
    assert render(tmp_path / "b.png", like=first, dpi=100).size == (200, 100)
    assert render(tmp_path / "b.svg", like=first).paper == "50.8x25.4mm"
    assert render(tmp_path / "b.svg", like=first, size=(30, 20)).paper is None


def test_a_scene_that_adapts_has_one_box_at_any_dpi(tmp_path):
    @v.animation(size=(100, 100), fit="adapt")
    def measured(f):
        assert tuple(f.box) == pytest.approx((100, 100 * 297 / 210))
        yield v.circle((0, 0), 5)

    assert render(tmp_path / "a.png", measured, size="A4", dpi=7).size == (58, 82)


def test_outermost_keys_name_layers_even_behind_bars(tmp_path):
    svg = render(tmp_path / "a.svg", size=(300, 100), at=0).path.read_text()
    assert layers_of(svg) == ["1 red", "2 blue"]
    pdf = render(tmp_path / "a.pdf", size=(300, 100)).path.read_bytes()
    assert layers_in(pdf) == ["1 red", "2 blue"]


def test_layers_change_no_paint(chromium):
    noise = np.random.default_rng(0).integers(100, 256, (2, 2, 3), dtype=np.uint8)
    photo = v.image(noise, (20, 20), (60, 60))
    name = '<b a="&">魚'
    picture = v.group(
        v.rect(0, 0, *SIZE, fill="wheat"),
        v.group(photo.key("inner"), v.circle((30, 30), 20, fill="teal")).fade(0.7).key(name),
        v.group(photo.move(50, 0).key("pen"), v.circle((120, 60), 9).key("pen")).move(5, 5),
        v.circle((90, 50), 40, fill="orange").blend("multiply").key("wash"),
        v.circle((170, 50), 20, fill=v.linear_gradient((150, 0), (190, 0), ["red", "blue"])).key(
            "pen"
        ),
    ).clip(v.rect(10, 10, 180, 80))
    svg, pdf, wanted = to_svg(picture, SIZE), to_pdf(picture, SIZE), v.rasterize(picture, SIZE)
    assert layers_of(svg) == [name, "pen", "wash", "pen"]
    ids = [each.get("id") for each in ElementTree.fromstring(svg).iterfind(".//*[@id]")]
    assert len(set(ids)) == len(ids)
    assert layers_in(pdf) == [name, "pen", "wash"]
    with chromium.new_page() as page:
        assert psnr(draw_svg(page, svg, SIZE), wanted) > 34
    assert psnr(draw_pdf(pdf, SIZE), over(wanted, 255)) > 30


def test_a_key_tells_nothing_that_does_not_show(tmp_path):
    picture = v.group(
        v.group(v.text("secret", (10, 50)), v.circle((9, 9), 3)).key("secret"),
        v.rect(0, 0, *SIZE, fill="black"),
        v.circle((9, 9), 3, fill="red").key(str(tmp_path / "dot.png")),
    )
    assert layers_of(to_svg(picture, SIZE)) == layers_in(to_pdf(picture, SIZE)) == ["…/dot.png"]


def test_hundreds_of_keys_are_no_layers():
    dots = v.group(v.circle((n % 200, 50), 1).key(n) for n in range(300))
    assert layers_of(to_svg(dots, SIZE)) == []
