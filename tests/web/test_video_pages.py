"""Videos on a page: the right frame, and nothing published that cannot show."""

import struct

import av
import numpy as np
import pytest
from browsing import canvas_pixels, paused_after, serving
from clips import number_of, numbered, write_clip, write_numbered
from PIL import Image
from pixels import psnr
from publishing import holders

import vivant as v
from vivant.loading import open_run
from vivant.scene.settings import Settings

SCENE = """
import vivant as v

clip = v.video("clip.mp4", loop=True)

@v.animation(size=(320, 288), background="black")
def scene(f, shift: float = v.param(0.0, 0, 4)):
    yield v.image(clip.at(f.t + shift), size=(160, 96))
    yield v.video("sticker.gif").at(shift).move(0, 96)
    yield v.video("hidden.mp4").at(f.t).clip(v.rect(0, 60, 160, 36)).move(0, 192)
    frame = v.image(clip.at(f.t), size=(160, 96))
    yield v.rope(frame, [(160, 48), (240, 48), (320, 48)], 96)
    yield frame.mask(frame.scale(1, 0.7)).move(160, 96)
    yield frame.shade(lambda x, y, under: under(x, 0.6 * y)).move(160, 192)
"""


def published(folder):
    """The pixels of every frame of video in it."""
    frames = []
    for file in folder.rglob("*.h264"):
        content, decoder = file.read_bytes(), av.CodecContext.create("h264", "r")
        while content:
            (length,) = struct.unpack_from("<I", content)
            frames += decoder.decode(av.Packet(content[4 : 4 + length]))
            content = content[4 + length :]
        frames += decoder.decode(None)
    return [each.to_ndarray(format="rgb24") for each in frames]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("videos")
    write_numbered(folder / "hidden.mp4", 40)
    odd = [numbered(n, (161, 97)) for n in range(100)]
    write_clip(folder / "clip.mp4", odd, pix_fmt="yuv444p", metadata={"title": "Ana's home"})
    stills = [Image.fromarray(numbered(n)).convert("RGBA") for n in range(5)]
    for each in stills:
        each.paste((0, 0, 0, 0), (0, 80, 160, 96))
    stills[0].save(folder / "sticker.gif", save_all=True, append_images=stills[1:], duration=1000)
    (folder / "scene.py").write_text(SCENE)
    v.web(str(folder / "scene.py"), folder / "site", runtime="light", size=(320, 288))
    return folder


def test_a_page_shows_the_right_frame_in_any_order(chromium, folder):
    assert not holders(folder / "site", "Ana's home", str(folder))
    with serving(folder / "site") as address, chromium.new_page() as page:
        page.goto(address)
        t, pixels = paused_after(page, 1.2)
        assert number_of(pixels[:96, :160]) == int(30 * t + 1e-4) % 100
        assert np.abs(pixels[70, 80].astype(int) - (40, 90, 160, 255)).max() <= 5
        assert pixels[185, 80].tolist() == [0, 0, 0, 255]
        scene = page.locator("vivant-scene")
        for n in (95, 94, 93, 31, 29, 30, 59, 3, 110, 64):
            shift = (n + 0.1) / 30
            scene.evaluate("(it, shift) => it.setAttribute('shift', shift)", shift)
            page.wait_for_function(
                "([it, to]) => it.status.values.shift === to", arg=[scene.element_handle(), shift]
            )
            t = scene.evaluate("(it) => it.status.t")
            pixels = canvas_pixels(page.locator("vivant-scene canvas"))
            assert number_of(pixels[:96, :160]) == int(30 * (t + shift)) % 100
            assert number_of(pixels[96:192, :160]) == int(shift)


def test_a_frame_on_a_page_serves_as_any_image_does(chromium, folder):
    with serving(folder / "site") as address, chromium.new_page() as page:
        page.goto(address)
        t, pixels = paused_after(page, 0.3)
    native = v.rasterize(open_run(folder / "scene.py", Settings()).picture(t), (320, 288))
    for top in 0, 96, 192:
        part = np.s_[top : top + 96, 160:]
        assert number_of(pixels[part]) == number_of(native[part]) == int(30 * t + 1e-4) % 100
        assert psnr(pixels[part], native[part]) > 28


def test_what_a_fixed_clip_hides_is_not_published(folder):
    frames = [each for each in published(folder / "site") if each.shape[1] == 160]
    assert len(frames) == 40 and max(np.ptp(each[:48, :, 1]) for each in frames) < 8


# What is drawn of a clip of 150 frames, and those of them that can show.
SHOWABLE = [
    ("{0}.at(1.5)", [45]),
    ("{0}.at(f.t)", range(150)),  # A page plays on past the scene's loop.
    ("{0}.at(f.phase), {0}.at(3 + f.phase / 2)", [*range(30), *range(90, 105)]),
    ("{0}.at(2 + (f.pointer.at[0] / 160 if f.pointer else 0))", range(60, 91)),
    ("{0}.at(f.t / 1000)", range(150)),
    ("{0}.at(4 if 'x' in f.keys else 0)", range(150)),
]


def test_only_frames_that_can_show_are_published_unless_all_are_included(tmp_path):
    source = "import vivant as v\n@v.animation(size=(160, 96), loop=1)\ndef scene(f):\n"
    listed, wanted = ["scene.py", "whole.mp4"], list(range(1000, 1020))
    for k, (drawn, numbers) in enumerate(SHOWABLE):
        write_clip(tmp_path / f"{k}.mp4", (numbered(150 * k + n, (40, 24)) for n in range(150)))
        source += "    yield " + drawn.format(f"v.video('{k}.mp4')") + "\n"
        listed.append(f"{k}.mp4" + f" ({len(numbers)} of 150 frames)" * (len(numbers) < 150))
        wanted += [150 * k + n for n in numbers]
    write_clip(tmp_path / "whole.mp4", map(numbered, wanted[:20]))
    source += "    yield v.video('whole.mp4').at(0).clip(v.rect(0, 60, 160, 36))\n"
    (tmp_path / "scene.py").write_text(source)
    site = v.web(tmp_path / "scene.py", tmp_path / "site", runtime="python", include="whole.mp4")
    assert sorted(map(number_of, published(tmp_path / "site"))) == sorted(wanted)
    assert sorted(site.bundled["scene"]) == sorted(listed)
