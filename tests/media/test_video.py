"""The right frame for any time, in any order, upright and in its true colours."""

import base64
import io
import re
import struct
import warnings
from fractions import Fraction

import av
import numpy as np
import pytest
from clips import number_of, numbered, write_clip, write_numbered
from PIL import Image
from pixels import psnr

import vivant as v
from vivant.paint.canvas.files import LocalFiles

OPEN_GOPS = {"x264-params": "keyint=12:min-keyint=12:bframes=3:b-adapt=0:open-gop=1:scenecut=0"}


def shown(clip, t):
    return v.rasterize(clip.at(t), tuple(map(int, clip.size)))


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("a.mp4", "libx264", OPEN_GOPS),
        ("a.mkv", "libx264", OPEN_GOPS),
        ("a.ts", "libx264", OPEN_GOPS),
        ("a.h264", "libx264", OPEN_GOPS),
        ("a.avi", "mpeg4", {"bf": "2", "g": "12"}),
        ("a.mpg", "mpeg2video", {"bf": "2", "g": "12"}),
        ("a.m2v", "mpeg2video", {"bf": "2", "g": "12"}),
        ("a.webm", "libvpx-vp9", {"g": "12", "deadline": "realtime"}),
    ],
)
def test_any_order_gives_the_right_frames(tmp_path, name, codec, options):
    content = write_numbered(tmp_path / name, 60, codec, options=options).read_bytes()
    orders = range(60), range(59, -1, -1), np.random.default_rng(0).permutation(60).tolist()
    for k, order in enumerate(orders):
        (copy := tmp_path / f"{k}{name}").write_bytes(content)  # So no cache knows it.
        clip = v.video(copy)
        assert (clip.duration, clip.size) == (pytest.approx(2, abs=2e-3), (160, 96))
        assert [number_of(shown(clip, n / 30)) for n in order] == list(order)
    assert number_of(shown(clip, 10.9 / 30)) == 10


def test_it_holds_its_ends_or_loops(tmp_path):
    file = write_numbered(tmp_path / "a.mp4")
    assert [number_of(shown(v.video(file), t)) for t in (-1, 2, 99)] == [0, 59, 59]
    assert [number_of(shown(v.video(file, loop=True), t)) for t in (-1, 2, 98.5)] == [30, 0, 15]
    with pytest.raises(v.VivantError, match="`t`"):
        v.video(file).at(float("nan"))


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_variable_rate(tmp_path, name):
    times = [500, 510, 600, 1400, 1433, 1500, 3000, 3040]
    clip = v.video(write_numbered(tmp_path / name, len(times), times=times))
    for n, time in enumerate(times):
        assert number_of(shown(clip, (time - 500) / 1000)) == n
        assert number_of(shown(clip, (time - 502) / 1000)) == max(n - 1, 0)


@pytest.mark.parametrize(
    ("matrix", "upright"),
    [
        ((0, 1, -1, 0), lambda it: np.rot90(it, -1)),  # as a phone that is held upright writes
        ((0, -1, 1, 0), np.rot90),
        ((-1, 0, 0, -1), lambda it: it[::-1, ::-1]),
        ((-1, 0, 0, 1), lambda it: it[:, ::-1]),
        ((0, 1, 1, 0), lambda it: it.swapaxes(0, 1)),
    ],
)
def test_a_rotation_tag(tmp_path, matrix, upright):
    file = write_clip(tmp_path / "a.mp4", [numbered(3)] * 2)
    plain, content = shown(v.video(file), 0), bytearray(file.read_bytes())
    a, b, c, d = (each << 16 for each in matrix)
    struct.pack_into(">5i", content, content.index(b"tkhd") + 44, a, b, 0, c, d)
    (tmp_path / "b.mp4").write_bytes(content)
    assert np.array_equal(shown(v.video(tmp_path / "b.mp4"), 0.04), upright(plain))


def test_pixels_that_are_not_square(tmp_path):
    clip = v.video(write_numbered(tmp_path / "a.mp4", 9, sample_aspect_ratio=Fraction(3, 2)))
    assert (clip.size, number_of(shown(clip, 5 / 30))) == ((240, 96), 5)


def flat_clip(path, levels, height=64, layout="yuv420p", **tags):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", 30, {"qp": "0", "preset": "ultrafast"})
        stream.width, stream.height, stream.pix_fmt = 64, height, layout
        frame = av.VideoFrame(64, height, layout)
        for name, value in tags.items():
            setattr(stream.codec_context, name, value)
            setattr(frame, name, value)
        for plane, level in zip(frame.planes, levels, strict=True):
            np.frombuffer(plane, np.uint16 if "10" in layout else np.uint8)[:] = round(level)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return shown(v.video(path), 0)[9, 9, :3].astype(int)


@pytest.mark.parametrize(
    ("tag", "height", "red", "blue", "is_full"),
    [
        (1, 64, 0.2126, 0.0722, False),
        (1, 64, 0.2126, 0.0722, True),
        (6, 720, 0.299, 0.114, False),
        (9, 64, 0.2627, 0.0593, False),
        (2, 64, 0.299, 0.114, False),
        (2, 720, 0.2126, 0.0722, False),
    ],
)
def test_the_files_own_matrix(tmp_path, tag, height, red, blue, is_full):
    r, g, b = color = np.array([30, 200, 90])
    luma = red * r + (1 - red - blue) * g + blue * b
    chroma = np.array([(b - luma) / (2 - 2 * blue), (r - luma) / (2 - 2 * red)])
    levels = (
        (luma, *128 + chroma) if is_full else (16 + luma * 219 / 255, *128 + chroma * 224 / 255)
    )
    found = flat_clip(tmp_path / "a.mp4", levels, height, colorspace=tag, color_range=1 + is_full)
    assert np.abs(found - color).max() <= 3


def test_high_dynamic_range_is_brought_into_srgb(tmp_path):
    """By BT.2408, paper is at 58% of PQ's signal, which would be a middling grey as it stands."""
    tags = {"colorspace": 9, "color_primaries": 9, "color_trc": 16, "color_range": 1}
    paper = flat_clip(tmp_path / "a.mp4", (64 + 0.58 * 876, 512, 512), 64, "yuv420p10le", **tags)
    assert paper.min() > 180 and np.ptp(paper) <= 2


@pytest.mark.parametrize("name", ["a.webm", "a.mov"])
def test_our_own_transparent_videos_keep_their_alpha(tmp_path, name):
    @v.animation(size=(64, 32), duration=1, background=None)
    def dot(f):
        yield v.rect(32 * f.t, 0, 32, 32, fill="#ff000080")

    v.render(dot, tmp_path / name, fps=10, progress=False)
    pixels = shown(v.video(tmp_path / name), 0.5).astype(int)
    assert pixels[16, 8, 3] <= 2 and np.abs(pixels[16, 32] - (255, 0, 0, 128)).max() <= 6


@pytest.mark.parametrize("name", ["a.gif", "a.webp", "a.png"])
def test_animated_images(tmp_path, name):
    frames = [np.dstack([numbered(n), np.full((96, 160), 255, np.uint8)]) for n in range(5)]
    for n, frame in enumerate(frames):
        frame[80:, 20 * n : 20 * n + 20] = 0
    first, *rest = map(Image.fromarray, frames)
    options = {"disposal": 2} if name == "a.gif" else {"lossless": True}
    delays = [50, 300, 10, 20, 130]  # Browsers give the third 100 ms.
    first.save(tmp_path / name, save_all=True, append_images=rest, duration=delays, **options)
    clip = v.video(tmp_path / name)
    assert (clip.duration, clip.size) == (pytest.approx(0.6), (160, 96))
    for t, n in [(0.47, 4), (0.46, 3), (0.44, 2), (0.0, 0), (0.35, 2), (0.05, 1), (9, 4)]:
        assert np.array_equal(shown(clip, t), frames[n])


def test_an_animated_avif_is_its_frames_and_not_its_still(tmp_path):
    first, *rest = (Image.fromarray(numbered(n)) for n in range(4))
    first.save(tmp_path / "a.avif", save_all=True, append_images=rest, duration=250, speed=10)
    clip = v.video(tmp_path / "a.avif")
    assert [number_of(shown(clip, t)) for t in (0.8, 0.3, 0.6, 0)] == [3, 1, 2, 0]


def test_an_animated_avif_keeps_its_alpha(tmp_path):
    frames = [np.dstack([numbered(n), np.full((96, 160), 255, np.uint8)]) for n in range(4)]
    for n, frame in enumerate(frames):
        frame[80:, :32, 3] = 60 * n
    first, *rest = map(Image.fromarray, frames)
    first.save(tmp_path / "a.avif", save_all=True, append_images=rest, duration=250, quality=100)
    clip = v.video(tmp_path / "a.avif")
    assert (clip.duration, clip.size) == (pytest.approx(1), (160, 96))
    for t, n in [(0.8, 3), (0.25, 1), (0.6, 2), (0, 0)]:
        pixels = shown(clip, t)
        assert number_of(pixels) == n and np.array_equal(pixels[..., 3], frames[n][..., 3])
    (tmp_path / "cut.avif").write_bytes((tmp_path / "a.avif").read_bytes()[:-20])
    with pytest.raises(v.VivantError, match=r"cut\.avif"):
        v.video(tmp_path / "cut.avif")


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi", "a.gif"])
def test_a_cut_short_file_gives_what_it_holds_and_says_so(tmp_path, name):
    rng, whole = np.random.default_rng(0), tmp_path / name
    frames = [numbered(n) for n in range(60)]
    for frame in frames:
        frame[64:] = rng.integers(256, size=(32, 160, 1))
    if name == "a.gif":
        first, *rest = map(Image.fromarray, frames)
        first.save(whole, save_all=True, append_images=rest, duration=30)
    else:
        write_clip(whole, frames, "mpeg4", options={"b": "8M"})
    with warnings.catch_warnings(action="error"):
        duration = v.video(whole).duration
    (cut := tmp_path / f"cut{name}").write_bytes(whole.read_bytes()[: whole.stat().st_size // 2])
    with pytest.warns(UserWarning, match=f"cut{name} is cut short: it holds"):
        clip = v.video(cut)
    held = round(60 * clip.duration / duration)
    assert 10 < held < 40
    assert [number_of(shown(clip, t)) for t in (duration * 9.5 / 60, 99)] == [9, held - 1]


def test_files_that_are_no_video(tmp_path):
    with av.open(str(tmp_path / "song.m4a"), "w") as container:
        stream = container.add_stream("aac", 8000)
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.float32), "fltp", "mono")
        silence.sample_rate = 8000
        container.mux([*stream.encode(silence), *stream.encode(None)])
    write_numbered(tmp_path / "clip.mp4", 2)
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile clip.mp4\n")
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "head.gif").write_bytes(b"GIF89a")
    (tmp_path / "frames").mkdir()
    for name, message in [
        ("frames", "is a folder"),
        ("song.m4a", r"^song.m4a has no picture\.$"),
        ("list.mp4", "is no video"),
        ("empty.mp4", "is no video"),
        ("head.gif", "damaged"),
        ("clap.mp4", "There is no video .* Did you mean 'clip.mp4'"),
    ]:
        with pytest.raises(v.VivantError, match=message):
            v.video(tmp_path / name)
    with pytest.raises(v.VivantError, match=r"v\.video\('clip.mp4'\)\.at\(f\.t\)"):
        v.image(tmp_path / "clip.mp4")
    with pytest.raises(v.VivantError, match=r"Draw one of its frames, with \.at"):
        v.group(v.video(tmp_path / "clip.mp4"))


def test_a_frame_serves_as_any_image_does(tmp_path):
    frame = v.video(write_numbered(tmp_path / "a.mp4")).at(0.7)
    still = v.image(v.rasterize(frame, (160, 96)))

    def uses(image):
        yield v.image(image, (5, 5), (40, 24))
        yield v.rope(image, [(10, 60), (80, 40), (150, 70)], 20)
        yield v.circle((100, 30), 25, fill="red").mask(image.scale(0.6))
        yield v.crowd(image, [(30, 80), (120, 80)], scale=0.1)
        yield v.image(image, (110, 60)).shade(lambda x, y, under: under(x, 150 - y / 2))

    assert psnr(*(v.rasterize(list(uses(each)), (160, 96)) for each in (frame, still))) > 40


def test_a_frame_that_fills_the_picture_is_still_faded_clipped_and_drawn_over(tmp_path):
    frame = v.video(write_numbered(tmp_path / "a.mp4", 2)).at(0.04)
    still = v.image(v.rasterize(frame, (160, 96)))
    for use in (
        lambda it: [it, v.circle((80, 48), 20, fill="#ff000080")],
        lambda it: it.fade(0.5),
        lambda it: it.clip(v.rect(0, 0, 80, 96)),
        lambda it: it.scale(-1, 1).move(160, 0),
    ):
        under = v.rect(0, 0, 160, 96, fill="lime")
        assert np.array_equal(*(v.rasterize([under, use(it)], (160, 96)) for it in (frame, still)))


def test_every_output_shows_the_frames(tmp_path):
    clip = v.video(write_numbered(tmp_path / "clip.mp4"))

    @v.animation(size=(160, 96), duration=1)
    def scene(f):
        yield clip.at(2 * f.t)

    for name, options in [("a.mp4", {"workers": 2}), ("a.gif", {}), ("a.webp", {})]:
        v.render(scene, tmp_path / name, fps=10, progress=False, **options)
        again = v.video(tmp_path / name)
        assert [number_of(shown(again, n / 10)) for n in range(10)] == list(range(0, 60, 6))
    v.render(scene, tmp_path / "a.svg", fps=10, progress=False)
    images = re.findall(r"image/jpeg;base64,([^\"]+)", (tmp_path / "a.svg").read_text())
    stills = (np.asarray(Image.open(io.BytesIO(base64.b64decode(each)))) for each in images)
    assert sorted(map(number_of, stills)) == list(range(0, 60, 6))
    for_browser = LocalFiles().image(clip.at(1).source, (0, 0))
    assert number_of(np.asarray(Image.open(io.BytesIO(for_browser)))) == 30
