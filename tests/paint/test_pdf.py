import re
import subprocess
import sys

import numpy as np
import pytest
from pixels import over, psnr
from viewers import LABEL, draw_pdf, phone_photo, streams_in

import vivant as v
from vivant.paint.pdf.document import to_pdf

SIZE = (200, 100)
NOISE = np.random.default_rng(0).integers(0, 256, (64, 64, 3), dtype=np.uint8)


def poppler(pdf, *command):
    return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.decode()


def images(pdf):
    """The width, height and object number of each one that is drawn."""
    rows = [line.split() for line in poppler(pdf, "pdfimages", "-list", "-").splitlines()[2:]]
    return [(int(row[3]), int(row[4]), row[10]) for row in rows if row[2] == "image"]


def likeness(picture):
    return psnr(draw_pdf(to_pdf(picture, SIZE), SIZE), over(v.rasterize(picture, SIZE), 255))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("label", [LABEL, "(fish) \\ 魚 🐟", "two\nlines"])
def test_text_stays_text(label):
    picture = v.text(label, (5, 40), size=16)
    assert poppler(to_pdf(picture, SIZE), "pdftotext", "-raw", "-", "-").strip() == label
    assert likeness(picture) > 27


def test_a_blurred_label_is_still_text():
    pdf = to_pdf(v.text("e\x00el", (5, 40)).blur(1), SIZE)
    assert poppler(pdf, "pdftotext", "-", "-").strip() == "eel"


def test_shapes_stay_vector():
    picture = v.Run(v.load("aquarium"), params={"count": 9}).picture(0)
    assert not images(to_pdf(picture, (960, 540)))


def test_an_image_is_written_once():
    sprites = v.crowd(NOISE, [(40, 40), (90, 50)], angle=[0, 1], color=(1, 1, 1, 0.5))
    found = images(to_pdf(v.group(sprites, v.image(NOISE.copy(), (130, 20))), SIZE))
    assert len(found) == 3 and len(set(found)) == 1


@pytest.mark.parametrize("ground", ["navy", (0, 0, 0.5, 0.5)])
def test_added_light(ground):
    glow = v.group(v.circle((50, 50), 20, fill="red").blend("add")).move(10, 0)
    picture = v.group(v.rect(0, 0, *SIZE, fill=ground), glow, v.rect(0, 45, 200, 10, fill="lime"))
    assert likeness(picture) > 36
    if ground == "navy":
        assert [image[:2] for image in images(to_pdf(picture, SIZE))] == [(84, 84)]


def test_a_phone_photo_is_turned_once_and_tells_nothing(tmp_path):
    file, upright = phone_photo(tmp_path)
    pdf = to_pdf(v.image(file), (20, 40))
    assert psnr(draw_pdf(pdf, (20, 40)), upright) > 25
    assert not any(each.encode() in pdf for each in ("Secret", "Exif", file.stem, tmp_path.name))


def test_the_recipe_is_in_the_keywords_and_the_file_repeats():
    pdf = to_pdf(v.text("eel", (5, 40)), SIZE, metadata='{"seed": 3}')
    assert '{"seed": 3}' in poppler(pdf, "pdfinfo", "-")
    assert pdf == to_pdf(v.text("eel", (5, 40)), SIZE, metadata='{"seed": 3}')


_INTERRUPTED = """
import vivant as v
from vivant.paint.pdf import document as pdf

def interrupt(*_):
    raise KeyboardInterrupt

pdf.write_labels = interrupt
for _ in range(5):
    try:
        pdf.to_pdf(v.circle((4, 4), 3), (8, 8))
    except KeyboardInterrupt:
        print("stopped")
"""


def test_a_page_that_is_interrupted_does_not_crash_the_process():
    done = subprocess.run([sys.executable, "-c", _INTERRUPTED], capture_output=True, check=False)
    assert (done.returncode, done.stdout.split()) == (0, [b"stopped"] * 5)


def test_plot_lines_are_one_stroked_path_each():
    walks = np.random.default_rng(2).uniform((10, 10), (190, 90), (3, 6, 2))
    picture = v.group(v.polylines(walks, "red", [1, 2, 0]), v.lines((5, 5), walks[0, :2]))
    content = b"\n".join(streams_in(to_pdf(picture, SIZE))[:-1]).decode()
    # Each path's operators: a move, its lines, and one stroke.
    operators = "".join(re.findall(r"(?m)(?:^| )([mlcSfB]|re)\*?$", content))
    assert operators == "mlllllS" * 2 + "mlS" * 2
    assert likeness(picture) > 30


def test_masks_tints_and_sharp_shadows_stay_vector():
    title = v.text("eel", (20, 70), 60, "white").mask(
        v.linear_gradient((0, 0), (99, 0), ["red", "#0000"])
    )
    picture = v.group(
        v.rect(0, 0, *SIZE, fill="teal"), title.tint("gold").shadow((2, 2), 0).blend("hue")
    )
    assert not images(pdf := to_pdf(picture, SIZE))
    assert poppler(pdf, "pdftotext", "-", "-").split() == ["eel"]


def test_only_a_soft_shadow_is_pixels():
    pdf = to_pdf(v.rect(20, 20, 40, 40, fill="red").shadow((4, 4), 2), SIZE)
    assert len(images(pdf)) == 1
    assert b"20 20 40 40 re" in b"".join(streams_in(pdf))


@pytest.mark.parametrize(
    "mask", [v.circles([(-50, 50), (250, 50)], 9), v.text("a", (9, 40), fill="#0000")]
)
def test_a_mask_with_nothing_in_view_hides_all(mask):
    assert draw_pdf(to_pdf(v.rect(0, 0, *SIZE).mask(mask), SIZE), SIZE).min() >= 254


def test_words_lie_in_the_order_that_they_show_in():
    pdf = to_pdf(v.text("שלום abc \u2066de 12\u2069", (5, 40), font="DejaVu Sans"), SIZE)
    found = re.findall(
        r'xMin="([\d.]+)".*>(.+)</word>', poppler(pdf, "pdftotext", "-bbox", "-", "-")
    )
    words = [word for _, word in sorted((float(x), word) for x, word in found)]
    assert words[:3] == ["de", "12", "abc"] and set(words[3]) == set("שלום")
