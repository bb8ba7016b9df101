"""`plays` and `poster`."""

import base64
import json

import pytest
from pixels import psnr
from viewers import screenshot, seek, show_inline

import vivant as v

SIZE = (160, 80)


@v.animation(size=SIZE, background="navy", duration=2)
def reveal(f):
    yield v.rect(10, 10, 140 * f.t / 2, 20, fill="gold")
    if f.t > 0.5:
        yield v.circle((20 + 60 * f.t, 55), 15, fill="white")


@v.animation(size=SIZE, background="navy", loop=4)
def comes_and_goes(f):
    shown = v.ease(f.t, 0.3, 1.5) * v.ease(f.t, 4, 3)
    yield v.circle((80, 40), 30 * shown, fill="white")


def render(scene, output, **options):
    return v.render(scene, output, progress=False, fps=10, **options).path


def shows(page, scene, t):
    return psnr(screenshot(page, SIZE), v.rasterize(v.Run(scene).picture(t), SIZE)) > 36


@pytest.fixture(scope="module")
def page(chromium):
    with chromium.new_page(viewport={"width": 200, "height": 100}) as page:
        yield page


@pytest.mark.parametrize("plays", [1, 3])
def test_svg_plays_that_often_and_then_holds(tmp_path, page, plays):
    page.emulate_media(reduced_motion="no-preference")
    show_inline(page, render(reveal, tmp_path / "a.svg", plays=plays).read_text())
    for t in (0.2, 1.25, 2.2, 3.05, 4.0, 5.85, 5.95, 6.2, 1000.3):
        seek(page, t)
        assert shows(page, reveal, t % 2 if t < 2 * plays - 0.1 else 1.9), t


@pytest.mark.parametrize("suffix", ["gif", "webp"])
def test_a_browser_counts_the_plays(tmp_path, page, suffix):
    page.route("http://localhost/", lambda route: route.fulfill(body="", content_type="text/html"))
    page.goto("http://localhost/")
    count = """async ([text, type]) => {
        const data = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
        const decoder = new ImageDecoder({ data, type });
        await decoder.tracks.ready;
        await decoder.decode({ frameIndex: 1 });
        return String(decoder.tracks.selectedTrack.repetitionCount + 1);
    }"""
    for plays in (1, 2, 7, None):
        data = render(reveal, tmp_path / f"a.{suffix}", plays=plays, duration=0.3).read_bytes()
        found = page.evaluate(count, [base64.b64encode(data).decode(), f"image/{suffix}"])
        assert found == str(plays or "Infinity")


@pytest.mark.parametrize(
    ("scene", "options", "t"),
    [
        (reveal, {}, 1.9),
        (reveal, {"poster": 1.2, "plays": 1}, 1.2),
        (reveal, {"poster": 1.2, "start": 1}, 1.2),
        (reveal, {"poster": 2}, 1.9),
        (reveal, {"poster": 1, "loop": True}, 1),
        (comes_and_goes, {}, 2),
        (comes_and_goes, {"plays": 1}, 2),
        (comes_and_goes, {"start": 1.2}, 1.2),
    ],
)
def test_the_poster_under_reduced_motion(tmp_path, page, scene, options, t):
    page.emulate_media(reduced_motion="reduce")
    show_inline(page, render(scene, tmp_path / "a.svg", **options).read_text())
    assert shows(page, scene, t)


def test_lottie_marks_its_poster(tmp_path):
    made = json.loads(render(reveal, tmp_path / "a.json", poster=0.7).read_text())
    assert made["markers"] == [{"cm": "reduced motion", "tm": 7, "dr": 0}]


@pytest.mark.parametrize(("poster", "low", "high"), [(None, 1.5, 3), (0.8, 0.8, 0.8)])
def test_a_pages_poster(poster, low, high):
    from vivant.export.web.site.poster import make_posters

    assert low <= make_posters(v.Run(comes_and_goes), poster).t <= high


def test_like_repeats_them_where_they_fit(tmp_path):
    first = render(reveal, tmp_path / "a.svg", plays=2, poster=1)
    assert render(reveal, tmp_path / "b.svg", like=first).read_bytes() == first.read_bytes()
    assert render(reveal, tmp_path / "b.mp4", like=first).exists()


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.mp4", {"plays": 1}, r"--plays is for \.gif, \.webp or \.svg"),
        ("a.svg", {"plays": 0}, "plays must be a whole number, 1 or more"),
        ("a.gif", {"plays": 70_000}, "The limit is 65,535"),
        ("a.svg", {"plays": 1, "at": 1}, "makes a still"),
        ("a.gif", {"poster": 1}, "GIF holds no poster"),
        ("a.svg", {"poster": 3}, "outside the output, which shows 0 to 2 s"),
    ],
)
def test_misfits_are_refused(tmp_path, name, options, message):
    with pytest.raises(v.VivantError, match=message):
        v.render(reveal, tmp_path / name, progress=False, **options)
