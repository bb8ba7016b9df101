"""What does not show cannot be recovered from an SVG, an animated SVG or a PDF."""

import base64
import io
import re
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lottie_players import assert_valid, running_players
from PIL import Image
from pixels import over, psnr
from viewers import draw_pdf, draw_svg, screenshot, seek, show_inline, streams_in

import vivant as v
from vivant.export.animated_svg import animated_svg
from vivant.export.lottie import lottie
from vivant.media.fonts.lookup import font_for
from vivant.paint.pdf.document import to_pdf
from vivant.paint.svg import to_svg

SIZE = (200, 100)
FORMATS = ["svg", "animated", "pdf", "lottie"]
# Blue, with a red secret in its top right corner.
PHOTO = np.full((100, 100, 3), (0, 0, 255), dtype=np.uint8)
PHOTO[:15, 85:] = 255, 0, 0
ROUND = v.circle((50, 50), 45)
SQUARE, QUAD = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]), [(0, 1, 2), (0, 2, 3)]


@pytest.fixture(scope="module")
def page(chromium):
    """A page for SVG, with the players for Lottie beside it."""
    with (
        chromium.new_page(viewport={"width": 200, "height": 100}) as page,
        running_players(chromium, SIZE) as page.players,
    ):
        yield page


def write(kind, picture):
    picture = v.group(picture)
    if kind in ("animated", "lottie"):
        frames = [v.group(picture, v.circle((190 + n, 95), 2)) for n in range(3)]
        writer = lottie if kind == "lottie" else animated_svg
        return writer([frames[0], frames[1].move(0.5, 0), frames[2]], SIZE, 10)
    return (to_svg if kind == "svg" else to_pdf)(picture, SIZE)


def assert_looks_right(page, file, picture, least=30):
    shown = draw_pdf(file, SIZE) if isinstance(file, bytes) else None
    if shown is None and file.startswith("{"):
        assert_valid(file)
        shown = over(*page.players.frames("lottie-web", file, [0], SIZE), 255)
    elif shown is None:
        show_inline(page, file)
        seek(page, 0)
        shown = over(screenshot(page, SIZE), 255)
    assert psnr(shown[:90], over(v.rasterize(picture, SIZE), 255)[:90]) > least


def images_in(file, folder):
    """The stored RGB of each, whatever its alpha."""
    if isinstance(file, bytes):
        subprocess.run(["pdfimages", "-png", "-", folder / "image"], input=file, check=True)
        stored = sorted(folder.glob("image-*"))
    else:
        stored = [io.BytesIO(base64.b64decode(it)) for it in re.findall(r';base64,([^"]*)', file)]
    return [np.asarray(Image.open(it).convert("RGB"), dtype=int) for it in stored]


def red_pixels(file, folder):
    return sum((it[..., 0] > it[..., 2] + 60).sum() for it in images_in(file, folder))


def words_in(file):
    if isinstance(file, bytes):
        command = ["pdftotext", "-raw", "-x", "-9999", "-y", "-9999", "-W", "99999", "-H", "99999"]
        done = subprocess.run([*command, "-", "-"], input=file, capture_output=True, check=True)
        return set(done.stdout.decode().split())
    texts = ElementTree.fromstring(file).findall(".//{*}text")
    return {word for text in texts for word in "".join(text.itertext()).split()}


HIDING_PIXELS = {
    "clip": v.image(PHOTO).clip(ROUND),
    "turned clip": v.image(PHOTO).clip(ROUND).rotate(v.Turn.degrees(30), (50, 50)).move(40, 0),
    "off the canvas": v.image(PHOTO, (120, 0)),
    "faded out": v.group(v.image(PHOTO), v.rect(0, 0, 9, 9)).fade(0),
    "too faint": v.group(v.group(v.image(PHOTO)).fade(0.04), v.rect(0, 0, 9, 9)).fade(0.04),
    "no size": v.image(PHOTO).scale(0),
    "masked": v.image(PHOTO).mask(v.radial_gradient((50, 50), 45, ["black", "transparent"])),
    "clipped by text": v.image(PHOTO).clip(v.text("o", (20, 80), 110)),
    "as a mask": v.rect(0, 0, 200, 100, fill="blue").mask(v.image(PHOTO)),
    "only its shadow": v.image(PHOTO, (-120, 0)).shadow((140, 0), 0, "blue"),
    "covered": v.group(v.image(PHOTO), v.rect(80, 0, 30, 20, fill="black")),
    "covered later": v.group(v.group(v.image(PHOTO)).fade(0.8), v.circles([(95, 5)], 20)),
    "mesh": v.mesh(PHOTO, 100 * SQUARE, SQUARE, QUAD).clip(ROUND),
    "part of a texture": v.mesh(PHOTO, 100 * SQUARE, SQUARE * 0.8, QUAD),
    "sprites": v.crowd(PHOTO, [(170, 50), (50, 20), (500, 50)], color=[(1, 1, 1, 1)] * 3),
    "clear sprite": v.crowd(PHOTO, [(170, 50), (50, 50)], color=[(1, 1, 1, 1), (1, 1, 1, 0)]),
    "unused pose": v.crowd([PHOTO[50:], PHOTO], [(50, 50)]),
    "clipped sprite": v.crowd(PHOTO, [(50, 50)], angle=1).clip(ROUND),
    "in a drawing": v.image((v.image(PHOTO), (80, 100))),
    "in a clipped drawing": v.image((v.image(PHOTO), (100, 100))).clip(ROUND),
    "blurred": v.image(PHOTO).blur(1).clip(v.circle((50, 50), 40)),
    "echoed": v.group(v.image(PHOTO), v.echo((2, 2), 0.5)).clip(ROUND),
    "added": v.group(v.rect(0, 0, 200, 100), v.image(PHOTO).blend("add")).clip(ROUND),
    "squares": v.image(PHOTO[::5, ::5], size=(100, 100), smooth=False).clip(ROUND),
}


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("name", HIDING_PIXELS)
def test_hidden_pixels_are_left_out(page, tmp_path, kind, name):
    file = write(kind, HIDING_PIXELS[name])
    assert red_pixels(file, tmp_path) == 0
    assert_looks_right(page, file, HIDING_PIXELS[name])


@pytest.mark.parametrize("kind", FORMATS)
def test_what_shows_anywhere_is_kept(page, tmp_path, kind):
    picture = v.group(v.image(PHOTO).clip(ROUND), v.image(PHOTO, (100, 0)))
    file = write(kind, picture)
    assert red_pixels(file, tmp_path) >= 15 * 15
    assert_looks_right(page, file, picture)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_cropped_jpeg_stays_a_jpeg(page, tmp_path, kind):
    Image.fromarray(PHOTO).save(photo := tmp_path / "photo.jpg", quality=95)
    file = write(kind, picture := v.image(photo).clip(ROUND))
    assert (b"DCTDecode" if kind == "pdf" else "image/jpeg") in file
    assert red_pixels(file, tmp_path) == 0
    assert_looks_right(page, file, picture)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_blurred_patch_hides_its_detail(page, tmp_path, kind):
    photo = np.full((100, 200, 3), 128, dtype=np.uint8)
    photo[35:65, 85:115] = np.random.default_rng(0).choice([0, 255], (30, 30, 1))
    picture = v.group(v.image(photo), v.image(photo).blur(8).clip(v.circle((100, 50), 26)))
    file = write(kind, picture)
    middles = [
        it[len(it) // 2 - 8 : len(it) // 2 + 8, it.shape[1] // 2 - 8 : it.shape[1] // 2 + 8]
        for it in images_in(file, tmp_path)
    ]
    assert middles and all(np.abs(np.diff(it, axis=0)).mean() < 5 for it in middles)
    assert_looks_right(page, file, picture, 38)


def test_an_animation_keeps_all_that_any_frame_shows(page, tmp_path):
    photo = PHOTO.copy()
    photo[..., 1] = np.linspace(0, 255, 100)

    def draw(n):
        return v.image(photo).clip(v.circle((15 + 10 * n, 60), 14))

    svg = animated_svg(map(draw, range(8)), SIZE, 1)
    assert red_pixels(svg, tmp_path) == 0
    show_inline(page, svg)
    for t in (0, 2.5, 7):
        seek(page, t)
        assert psnr(screenshot(page, SIZE), v.rasterize(draw(t), SIZE)) > 40


@settings(max_examples=12)
@given(st.integers(0, 2**32))
def test_cropping_changes_no_pixel_that_shows(page, seed):
    rng = np.random.default_rng(seed)
    pixels = np.asarray(
        Image.fromarray(rng.integers(0, 256, (5, 5, 4), np.uint8)).resize(
            rng.integers(5, 300, 2).tolist()
        )
    )
    picture = v.image(pixels, rng.uniform(-40, 20, 2), rng.uniform(60, 260, 2))
    for step in rng.integers(5, size=4):
        disc = v.circle(rng.uniform((40, 20), (120, 80)), rng.uniform(20, 70))
        picture = [
            picture.clip(disc),
            picture.mask(disc.blur(3)),
            picture.rotate(v.Turn.degrees(rng.uniform(0, 360)), (80, 50)),
            picture.blur(rng.uniform(2, 5)),
            v.group(picture, disc.scale(0.6)),
        ][step]
    assert psnr(draw_svg(page, to_svg(picture, SIZE), SIZE), v.rasterize(picture, SIZE)) > 36


def label(string, at=(5, 40), **options):
    return v.text(string, at, 20, **options)


# Each shows "cod", and hides a word.
HIDING_WORDS = {
    "off the canvas": lambda word: [label("cod"), label(word, (5, 140))],
    "past the edge": lambda word: label(f"cod  {word}", (165, 40)),
    "faded out": lambda word: [label("cod"), v.group(label(word, (5, 70))).fade(0)],
    "clear": lambda word: [label("cod"), label(word, (5, 70), fill="transparent")],
    "no size": lambda word: [label("cod"), v.text(word, (5, 70), 0)],
    "clipped": lambda word: label(f"cod {word}").clip(v.rect(0, 0, 38, 100)),
    "clipped line": lambda word: label(f"{word}\ncod").clip(v.rect(0, 45, 200, 100)),
    "clipped and turned": lambda word: (
        label(f"cod {word}").clip(v.rect(0, 0, 38, 100)).rotate(v.Turn.degrees(20)).move(20, 0)
    ),
    "translucent": lambda word: label(f"cod {word}", fill="#0008").clip(v.rect(0, 0, 38, 100)),
    "masked": lambda word: label(f"cod {word}").mask(v.rect(0, 0, 38, 100)),
    "as a clip": lambda word: v.rect(0, 0, 38, 100).clip(label(f"cod {word}")),
    "with a shadow": lambda word: label(f"cod {word}").clip(v.rect(0, 0, 38, 99)).shadow((1, 1), 0),
    "covered": lambda word: [label(f"cod {word}"), v.rect(38, 20, 70, 25)],
    "in a drawing": lambda word: v.image((label(f"cod {word}"), (38, 100))),
    "stroked": lambda word: label(f"cod {word}", stroke="red").clip(v.rect(0, 0, 38, 100)),
    "tracked and bold": lambda word: label(f"cod  {word}", (160, 40), tracking=1, weight=700),
    "wrapped": lambda word: label(f"cod {word}", wrap=50).clip(v.rect(0, 0, 200, 45)),
    "as letters": lambda word: [label("cod"), label(word, (5, 140)).letters],
    "along a path": lambda word: [
        label("cod"),
        label(word * 20).along(v.Path.polyline([(0, 140), (900, 200)])),
    ],
    "echoed": lambda word: v.group(label(f"cod {word}"), v.echo((0, 1), 0.5)).clip(
        v.rect(0, 0, 38, 99)
    ),
}


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("name", HIDING_WORDS)
def test_hidden_letters_are_left_out(page, kind, name):
    draw = HIDING_WORDS[name]
    file = write(kind, draw("1234"))
    assert "1234" not in file if kind == "lottie" else words_in(file) == {"cod"}
    assert_looks_right(page, file, draw("1234"), 27)
    # An echo is pixels.
    assert outlines_in(file) or name == "echoed"
    assert outlines_in(file) == outlines_in(write(kind, draw("9876")))


def outlines_in(file):
    if isinstance(file, bytes):
        return re.findall(rb"(?m)^[-\d. ]+ [mlc]$", b"\n".join(streams_in(file)))
    return re.findall(r' d="[^"]*"|"v":\[\[.*?\]\]', file)


@pytest.mark.parametrize("kind", FORMATS[:3])
def test_hidden_letters_from_right_to_left(kind):
    picture = label("שלום עולם", (-45, 40), font="DejaVu Sans")
    assert {word.strip("\u202b\u202c") for word in words_in(write(kind, picture))} == {"שלום"}


@pytest.mark.parametrize("kind", ["svg", "pdf"])
def test_text_that_is_blurred_out_is_only_its_blur(page, kind):
    file = write(kind, picture := label("1234").blur(5))
    assert not words_in(file) and (kind == "pdf" or not outlines_in(file))
    assert_looks_right(page, file, picture, 40)


def test_an_animation_keeps_the_letters_that_scroll_into_view():
    frames = (label("cod eel ray 1234", (170 - 6 * n, 40)) for n in range(11))
    assert words_in(animated_svg(frames, SIZE, 10)) == {"cod", "eel", "ray"}


@pytest.mark.parametrize("kind", FORMATS)
def test_no_file_is_named(tmp_path, kind):
    (folder := tmp_path / "clients").mkdir()
    Image.fromarray(PHOTO).save(folder / "portrait.png")
    (folder / "private.ttf").write_bytes(font_for(None).content())
    pictures = v.image(folder / "portrait.png"), label("cod", font=folder / "private.ttf")
    file = write(kind, v.group(pictures).key(str(folder)))
    data = file.encode() if isinstance(file, str) else b"".join(streams_in(file))
    assert not re.search(rb"clients|portrait|private", data)
