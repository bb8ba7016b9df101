import base64
import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pixels import psnr
from viewers import LABEL, draw_svg, phone_photo, screenshot, show_inline

import vivant as v
from vivant.paint.svg import to_svg
from vivant.paint.svg.notation import path_data

SIZE = (200, 100)
SVG = "{http://www.w3.org/2000/svg}"
NOISE = np.random.default_rng(0).integers(0, 256, (16, 16, 3), dtype=np.uint8)


@pytest.fixture(scope="module")
def page(chromium):
    with chromium.new_page(viewport={"width": 400, "height": 100}) as page:
        yield page


def strings(svg):
    return ["".join(text.itertext()) for text in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def embedded(svg):
    return [base64.b64decode(data) for data in re.findall(r";base64,([^\"]*)", svg)]


@pytest.mark.parametrize("label", [LABEL, "two  spaces\r\nand a line", "]]> &amp; <!-- é"])
def test_text_stays_text(page, label):
    picture = v.text(label, (5, 40), size=16)
    svg = to_svg(picture, SIZE)
    assert strings(svg) == [label]
    assert psnr(draw_svg(page, svg, SIZE), v.rasterize(picture, SIZE)) > 33
    show_inline(page, svg)
    assert page.evaluate("document.querySelector('text').textContent") == label
    assert page.evaluate("document.scripts.length") == 0


def test_a_label_is_selected_where_it_shows(page):
    show_inline(page, to_svg(v.text("cod and eel", (190, 50), size=30, align="right"), SIZE))
    page.mouse.dblclick(180, 40)
    assert page.evaluate("getSelection().toString()") == "eel"
    assert "cod and eel" in page.locator("svg").aria_snapshot()


def test_control_characters_are_left_out():
    svg = to_svg(v.text("a\x00b\x07\x1bc", (5, 40)), SIZE, metadata="\x00<1>\x00")
    assert strings(svg) == ["abc"]
    assert ElementTree.fromstring(svg).find(f"{SVG}metadata[@id='vivant-recipe']").text == "<1>"


@pytest.mark.filterwarnings("ignore")
@given(st.text(max_size=8))
def test_any_label_gives_a_valid_file(label):
    assert len(strings(to_svg(v.text(label, (50, 20), 5), SIZE).encode())) == bool(label)


def test_a_label_keeps_its_gradient(page):
    fill = v.linear_gradient((40, 0), (160, 0), ["red", "blue"])
    picture = v.text("MMM", (30, 80), size=70, fill=fill)
    assert psnr(draw_svg(page, to_svg(picture, SIZE), SIZE), v.rasterize(picture, SIZE)) > 34


def test_two_files_in_one_page_keep_their_own_gradients(page):
    pictures = [
        v.rect(0, 0, *SIZE, fill=v.linear_gradient((0, 0), (200, 0), colors))
        for colors in (["red", "yellow"], ["blue", "lime"])
    ]
    show_inline(page, "".join(to_svg(picture, SIZE).strip() for picture in pictures))
    expected = np.hstack([v.rasterize(picture, SIZE) for picture in pictures])
    assert psnr(screenshot(page, (400, 100)), expected) > 45


def test_it_does_not_blend_with_the_page(page):
    svg = to_svg(v.rect(0, 0, *SIZE, fill="red").blend("difference"), SIZE)
    show_inline(page, f'<div style="background:white">{svg}</div>')
    assert screenshot(page, SIZE)[50, 50].tolist() == [255, 0, 0, 255]


def test_the_same_picture_gives_the_same_file():
    def make():
        return to_svg(v.Run(v.load("aquarium"), params={"count": 9}).picture(0.5), (960, 540))

    assert make() == make()


def test_poses_and_images_are_written_once():
    at = np.random.default_rng(1).random((50, 2)) * SIZE
    picture = v.group(
        v.crowd(v.Path.circle(r=3), at),
        v.crowd(v.Path.circle(r=3), at + 5, color="red"),
        v.crowd(NOISE, at),
        v.image(NOISE.copy(), (3, 4), (40, 40)),
    )
    svg = to_svg(picture, SIZE)
    assert (svg.count("<path"), len(embedded(svg))) == (1, 1)


def test_only_the_part_that_needs_pixels_becomes_an_image(page):
    rope = v.mesh(NOISE, [(20, 20), (60, 20), (20, 50)], [(0, 0), (1, 0), (0, 1)], [(0, 1, 2)])
    picture = v.group(v.circle((30, 30), 25, fill="gold"), rope.scale(1.5), v.rect(0, 40, 200, 5))
    svg = to_svg(picture, SIZE)
    assert "<circle" in svg and "<rect" in svg
    (image,) = embedded(svg)
    # Twice the 60 x 45 pixels that it covers, and a margin.
    assert Image.open(io.BytesIO(image)).size == (124, 94)
    assert psnr(draw_svg(page, svg, SIZE), v.rasterize(picture, SIZE)) > 33


def test_a_label_under_an_echo_is_still_text():
    svg = to_svg(v.group(v.text("eel", (5, 40)), v.echo((2, 2), 0.5)), SIZE)
    assert strings(svg) == ["eel"] and len(embedded(svg)) == 1


def test_a_drawing_stays_vector():
    svg = to_svg(v.image((v.circle((4, 4), 3), (8, 8)), (0, 0), (80, 80)), SIZE)
    assert "<circle" in svg and not embedded(svg)


def test_a_phone_photo_is_turned_once_and_tells_nothing(page, tmp_path):
    file, upright = phone_photo(tmp_path)
    svg = to_svg(v.image(file), (20, 40))
    assert psnr(draw_svg(page, svg, (20, 40)), upright) > 30
    (data,) = embedded(svg)
    assert not Image.open(io.BytesIO(data)).getexif()
    assert b"Secret" not in data and tmp_path.name not in svg and file.stem not in svg


def test_a_large_photo_is_cut_down_to_what_shows():
    (data,) = embedded(to_svg(v.image(np.zeros((2000, 2000), np.uint8), size=(50, 50)), SIZE))
    assert 100 <= Image.open(io.BytesIO(data)).width < 150


POINTS = st.lists(st.tuples(*[st.floats(-500, 500)] * 2), min_size=1, max_size=9)


@given(st.lists(st.tuples(POINTS, st.booleans(), st.booleans()), min_size=1, max_size=3))
def test_path_data_reads_back(contours):
    path = v.Path.join(
        *(
            (v.Path.smooth if smooth else v.Path.polyline)(points, closed=closed)
            for points, smooth, closed in contours
        )
    )
    read = v.Path.from_svg(path_data(path, 0.01))
    assert read.verbs.tolist() == path.verbs.tolist()
    assert np.abs(read.points - path.points).max() <= 0.0051


WALKS = np.random.default_rng(2).uniform((10, 10), (190, 90), (3, 6, 2))


def test_plot_lines_are_one_stroked_path_each(page):
    picture = v.group(
        v.polylines(WALKS, ["red", "blue", "#0808"], [1, 2, 1.5]), v.lines((5, 5), WALKS[0, :2])
    )
    svg = to_svg(picture, SIZE)
    paths = ElementTree.fromstring(svg).findall(f".//{SVG}g[@fill='none']/{SVG}path")
    assert len(paths) == svg.count("<path") == 5 and "<use" not in svg
    lines = [*WALKS, *([(5, 5), end] for end in WALKS[0, :2])]
    for path, line in zip(paths, lines, strict=True):
        assert v.Path.from_svg(path.get("d")).points == pytest.approx(np.array(line), abs=0.006)
    assert [path.get("stroke") for path in paths[:3]] == ["#f00", "#00f", "#080"]
    assert psnr(draw_svg(page, svg, SIZE), v.rasterize(picture, SIZE)) > 34


def test_effects_stay_vector_and_say_their_text_once():
    title = v.text("eel", (20, 70), 60).mask(v.linear_gradient((0, 0), (99, 0), ["red", "#0000"]))
    picture = v.group(v.rect(0, 0, *SIZE), title.tint("gold").shadow((2, 2), 9).glow(3).fade(0.5))
    svg = to_svg(picture, SIZE)
    assert not embedded(svg) and strings(svg) == ["eel"]


def test_many_fading_glows_are_one_image_and_not_many_backdrops(page):
    lamps = [v.circle((10 + 9 * n, 50), 6, fill="gold").glow(3).fade(0.5) for n in range(20)]
    picture = v.group(v.rect(0, 0, *SIZE, fill="navy"), lamps)
    svg = to_svg(picture, SIZE)
    assert (svg.count("<rect"), len(embedded(svg))) == (1, 1)
    assert psnr(draw_svg(page, svg, SIZE), v.rasterize(picture, SIZE)) > 40
