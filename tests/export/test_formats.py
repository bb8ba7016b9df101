"""Each format, decoded and compared with the painter."""

import base64
import stat
import subprocess

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from outputs import decode, delays, painted, stamps
from PIL import Image
from pixels import psnr

import vivant as v
from vivant.export.encoders.yuv import to_yuv


@v.animation(size=(128, 96), loop=1, background="#135")
def orbit(f):
    yield v.rect(0, 60, 128, 36, fill=v.linear_gradient((0, 0), (128, 0), ["#246", "#68a"]))
    turn = 2 * np.pi * f.phase
    yield v.circle((64 + 40 * np.cos(turn), 48 + 30 * np.sin(turn)), 12, fill="#eca")


@v.animation(size=(64, 64), loop=1)
def disc(f, fill=v.param("#ff000080")):
    yield v.circle((28 + 8 * f.phase, 32), 20, fill=fill)


@v.animation(size=(64, 64), duration=0.2, background=(40 / 255, 200 / 255, 90 / 255))
def flat(f):
    return ()


@pytest.mark.parametrize(
    ("name", "least"),
    [("a.mp4", 34), ("a.webm", 34), ("a.mov", 42), ("a.gif", 45), ("a.webp", 34), ("%03d.png", 99)],
)
def test_each_frame_is_the_painters_at_its_time(tmp_path, name, least):
    made = v.render(orbit, tmp_path / "new" / "folders" / name, fps=20)
    frames = decode(made)
    assert len(frames) == made.frames == 20
    for number, frame in enumerate(frames):
        assert psnr(frame, painted(orbit, number / 20)) > least


@pytest.mark.parametrize(("name", "least"), [("a.PNG", 99), ("a.webp", 34), ("a.gif", 45)])
def test_stills(tmp_path, name, least):
    with Image.open(v.render(orbit, tmp_path / name, at=0.3)) as image:
        assert getattr(image, "n_frames", 1) == 1
        assert psnr(image.convert("RGBA"), painted(orbit, 0.3)) > least


def test_png_keeps_straight_alpha_exactly(tmp_path):
    assert np.array_equal(decode(v.render(disc, tmp_path / "a.png"))[0], painted(disc, 0))


def test_pdf(tmp_path):
    v.render(orbit, tmp_path / "a.pdf", at=0.3)
    words = ["pdftoppm", "-png", "-singlefile", "-scale-to", "128", "a.pdf", "page"]
    subprocess.run(words, cwd=tmp_path, check=True)
    assert psnr(decode(tmp_path / "page.png")[0], painted(orbit, 0.3)) > 28


@pytest.mark.parametrize("timing", [{"at": 0.3}, {"fps": 20}])
def test_svg_in_chromium(tmp_path, chromium, timing):
    made = v.render(orbit, tmp_path / "a.svg", **timing)
    with chromium.new_page(viewport={"width": 128, "height": 96}) as page:
        page.goto(made.path.as_uri())
        page.evaluate("s = document.documentElement; s.pauseAnimations(); s.setCurrentTime(0.3)")
        page.screenshot(path=tmp_path / "shot.png")
    assert psnr(decode(tmp_path / "shot.png")[0], painted(orbit, 0.3)) > 32


def in_chromium(chromium, path, at, time=0.0):
    """The pixel that a browser shows."""
    source = f"data:video/{path.suffix[1:]};base64,{base64.b64encode(path.read_bytes()).decode()}"
    script = """async ([source, x, y, time]) => {
        const video = Object.assign(document.createElement("video"), {src: source, muted: true});
        await new Promise((go, fail) => { video.onloadeddata = go; video.onerror = fail; });
        video.currentTime = time + 0.01;
        await new Promise((go) => { video.onseeked = go; });
        const context = new OffscreenCanvas(video.videoWidth, video.videoHeight).getContext("2d");
        // A busy browser can report the seek before it has the frame. Every test fills the centre.
        for (let tries = 0; tries < 2000 && !context.getImageData(32, 32, 1, 1).data[3]; tries++) {
            await new Promise((go) => setTimeout(go, 10));
            context.drawImage(video, 0, 0);
        }
        return [...context.getImageData(x, y, 1, 1).data];
    }"""
    with chromium.new_page() as page:
        return np.array(page.evaluate(script, [source, *at, time]))


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_video_color_is_true_in_chromium(tmp_path, chromium, name):
    made = v.render(flat, tmp_path / name)
    assert np.abs(in_chromium(chromium, made.path, (32, 32))[:3] - (40, 200, 90)).max() <= 3
    with av.open(str(made.path)) as container:
        frame = next(container.decode(video=0))
    assert frame.colorspace == frame.color_primaries == frame.color_range == 1


@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.mov"])
def test_video_is_tagged_with_the_curve_that_its_pixels_have(tmp_path, name):
    ask = ["ffprobe", "-show_entries", "stream=color_transfer", v.render(flat, tmp_path / name)]
    assert b"color_transfer=iec61966-2-1" in subprocess.run(ask, capture_output=True).stdout


@given(color=st.tuples(*[st.integers(0, 255)] * 3))
def test_any_flat_color_is_true_to_bt709(color):
    raster = np.full((2, 2, 4), (*color, 255), dtype=np.uint8)
    luma, blue, red = (bytes(plane)[0] for plane in to_yuv(raster, "yuv420p").planes)
    y, cb, cr = (luma - 16) / 219, (blue - 128) / 224, (red - 128) / 224
    decoded = np.array([y + 1.5748 * cr, y - 0.1873 * cb - 0.4681 * cr, y + 1.8556 * cb])
    assert np.abs(255 * decoded - color).max() < 2.5


def test_webm_is_clear_in_chromium_in_its_last_chunk_too(tmp_path, chromium):
    made = v.render(disc, tmp_path / "a.webm")
    assert abs(in_chromium(chromium, made.path, (32, 32), 0.9)[3] - 128) <= 3
    assert in_chromium(chromium, made.path, (1, 1), 0.9)[3] <= 1


@pytest.mark.parametrize("name", ["a.webm", "a.mov", "a.webp"])
def test_alpha(tmp_path, name):
    for frame in decode(v.render(disc, tmp_path / name))[::7]:
        assert np.abs(frame[32, 32] - np.array([255, 0, 0, 128])).max() <= 4
        assert frame[:4, :, 3].max() <= 1


@pytest.mark.parametrize("name", ["a.webm", "a.mov", "a.webp", "a.gif"])
def test_a_white_disc_has_no_dark_fringe(tmp_path, name):
    for frame in decode(v.render(disc(fill="white"), tmp_path / name, duration=0.2)):
        assert frame[frame[..., 3] > 16][:, :3].min() > 240


@pytest.mark.parametrize(
    ("fill", "behind", "level"), [("black", "white", 255), ("white", "black", 0)]
)
def test_mp4_says_what_is_behind_and_keeps_the_picture_visible(tmp_path, fill, behind, level):
    made = v.render(disc(fill=fill), tmp_path / "a.mp4")
    assert [note for note in made.notes if f"{behind} is behind" in note]
    frame = decode(made)[0].astype(int)
    assert abs(frame[1, 1, 1] - level) <= 2 and abs(frame[32, 32, 1] - (255 - level)) <= 2


def test_background_replaces_the_scenes(tmp_path):
    assert decode(v.render(orbit, tmp_path / "a.png", background="none"))[0][0, 0, 3] == 0
    assert v.render(disc, tmp_path / "a.mp4", background="navy").notes == ()


@pytest.mark.parametrize("height", [8, 7])
def test_mp4_speaks_of_transparency_only_if_some_frame_has_any(tmp_path, height):
    @v.animation(size=(8, 8), duration=2)
    def curtain(f):
        yield v.rect(0, 0, 8, height if f.t > 1.9 else 8, fill="red")

    assert len(v.render(curtain, tmp_path / "a.mp4").notes) == (height < 8)


def test_odd_mp4_is_padded_with_one_line(tmp_path):
    made = v.render(flat, tmp_path / "a.mp4", size=(641, 361))
    assert len(made.notes) == 1 and "642x362" in made.notes[0]
    frame = decode(made)[0]
    assert frame.shape == (362, 642, 4)
    assert np.abs(frame[-1, -1, :3] - np.array([40, 200, 90])).max() <= 3


@pytest.mark.parametrize("name", ["a.webm", "a.mov", "a.gif", "a.webp"])
@pytest.mark.parametrize("size", [(33, 17), (1, 1)])
def test_other_formats_keep_odd_sizes(tmp_path, name, size):
    made = v.render(disc, tmp_path / name, size=size, duration=0.2)
    assert decode(made)[0].shape == (size[1], size[0], 4)


def test_mp4_has_its_index_in_front(tmp_path):
    data = v.render(orbit, tmp_path / "a.mp4").path.read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.mov"])
@pytest.mark.parametrize(("fps", "exact"), [(10, 10), (29.97, 30000 / 1001), (144, 144)])
def test_timestamps_are_exact_across_chunks(tmp_path, name, fps, exact):
    made = v.render(orbit, tmp_path / name, duration=3, fps=fps, size=(32, 24))
    count, tick = round(3 * exact), 0.00051 if name == "a.webm" else 1e-9
    assert stamps(made.path) == pytest.approx(np.arange(count) / exact, abs=tick)
    with av.open(str(made.path)) as container:
        assert container.duration / 1e6 == pytest.approx(count / exact, abs=0.002)


@pytest.mark.parametrize("fps", [30, 60])
def test_gif_timing(tmp_path, fps):
    made = v.render(orbit, tmp_path / "a.gif", duration=3, fps=fps, size=(32, 24))
    assert sum(delays(made)) == 3000 and min(delays(made)) >= 20
    assert bool(made.notes) == (fps > 50)


@given(hundredths=st.integers(2, 150), fps=st.floats(1, 120), kind=st.sampled_from(["gif", "webp"]))
def test_any_length_is_exact(tmp_path, hundredths, fps, kind):
    made = v.render(flat, tmp_path / f"a.{kind}", duration=hundredths / 100, fps=fps, size=(2, 2))
    lasts = delays(made)
    assert len(lasts) == made.frames and sum(lasts) == 10 * hundredths and min(lasts) > 10


@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.mov", "a.gif", "a.webp"])
def test_quality_buys_fidelity_with_size(tmp_path, name):
    sizes, scores = [], []
    for quality in 10, 50, 90:
        made = v.render("aquarium", tmp_path / name, size=(160, 90), duration=0.2, quality=quality)
        sizes.append(made.path.stat().st_size)
        scores.append(psnr(decode(made)[0], painted("aquarium", 0, size=(160, 90))))
    assert sizes == sorted(set(sizes)) and scores == sorted(set(scores))


def test_quality_trims_an_animated_svg(tmp_path):
    low, high = (v.render(orbit, tmp_path / f"{q}.svg", quality=q, fps=60).path for q in (10, 100))
    assert low.stat().st_size < high.stat().st_size


def test_permissions_are_ordinary_or_the_earlier_files(tmp_path):
    (tmp_path / "plain").touch()
    made = v.render(flat, tmp_path / "a.mp4").path
    assert made.stat().st_mode == (tmp_path / "plain").stat().st_mode
    made.chmod(0o640)
    assert stat.S_IMODE(v.render(flat, made).path.stat().st_mode) == 0o640


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link.png").symlink_to(tmp_path / "real.png")
    v.render(flat, tmp_path / "link.png")
    assert (tmp_path / "link.png").is_symlink() and (tmp_path / "real.png").is_file()


def test_a_per_cent_sign_is_not_always_a_number(tmp_path):
    assert v.render(flat, tmp_path / "50%done.png").path.is_file()
