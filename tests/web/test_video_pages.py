"""Videos on a page: the right frame, and nothing published that cannot show."""

import struct

import av
import numpy as np
import pytest
from browsing import canvas_pixels, paused_after, serving
from clips import number_of, numbered, write_clip, write_numbered
from PIL import Image
from publishing import holders

import vivant as v

SCENE = """
import vivant as v

clip = v.video("clip.mp4", loop=True)

@v.animation(size=(160, 192), background="black")
def scene(f, shift: float = v.param(0.0, 0, 4)):
    yield v.image(clip.at(f.t + shift), size=(160, 96))
    yield v.video("sticker.gif").at(shift).move(0, 96)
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


def test_a_page_shows_the_right_frame_in_any_order(chromium, tmp_path):
    odd = [numbered(n, (161, 97)) for n in range(100)]
    write_clip(tmp_path / "clip.mp4", odd, pix_fmt="yuv444p", metadata={"title": "Ana's home"})
    stills = [Image.fromarray(numbered(n)).convert("RGBA") for n in range(5)]
    for each in stills:
        each.paste((0, 0, 0, 0), (0, 80, 160, 96))
    stills[0].save(tmp_path / "sticker.gif", save_all=True, append_images=stills[1:], duration=1000)
    (tmp_path / "scene.py").write_text(SCENE)
    v.web(str(tmp_path / "scene.py"), tmp_path / "site", runtime="light", size=(160, 192))
    assert not holders(tmp_path / "site", "Ana's home", str(tmp_path))
    with serving(tmp_path / "site") as address, chromium.new_page() as page:
        page.goto(address)
        t, pixels = paused_after(page, 1.2)
        assert number_of(pixels[:96]) == int(30 * t + 1e-4) % 100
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
            assert number_of(pixels[:96]) == int(30 * (t + shift)) % 100
            assert number_of(pixels[96:]) == int(shift)


@pytest.mark.parametrize(
    ("drawn", "numbers"),
    [
        ("clip.at(1.5)", [45]),
        ("clip.at(f.t)", range(150)),  # A page plays on past the scene's loop.
        ("clip.at(f.phase), clip.at(3 + f.phase / 2)", [*range(30), *range(90, 105)]),
        ("clip.at(2 + (f.pointer.at[0] / 160 if f.pointer else 0))", range(60, 91)),
        ("clip.at(f.t / 1000)", range(150)),
        ("clip.at(4 if 'x' in f.keys else 0)", range(150)),
    ],
)
def test_only_frames_that_can_show_are_published(tmp_path, drawn, numbers):
    write_numbered(tmp_path / "clip.mp4", 150)
    (tmp_path / "scene.py").write_text(
        "import vivant as v\nclip = v.video('clip.mp4')\n"
        f"@v.animation(size=(160, 96), loop=1)\ndef scene(f):\n    yield {drawn}\n"
    )
    site = v.web(str(tmp_path / "scene.py"), tmp_path / "site", runtime="python")
    assert sorted(map(number_of, published(tmp_path / "site"))) == list(numbers)
    part = f" ({len(numbers)} of 150 frames)" * (len(numbers) < 150)
    assert site.bundled["scene"] == ["scene.py", f"clip.mp4{part}"]


def test_what_a_fixed_clip_hides_is_not_published(tmp_path):
    write_numbered(tmp_path / "clip.mp4", 40)
    (tmp_path / "scene.py").write_text(
        "import vivant as v\n@v.animation(size=(160, 96))\ndef scene(f):\n"
        "    yield v.video('clip.mp4').at(f.t).clip(v.rect(0, 60, 160, 36))\n"
    )
    v.web(str(tmp_path / "scene.py"), tmp_path / "site", runtime="light")
    frames = published(tmp_path / "site")
    assert len(frames) == 40 and max(np.ptp(each[:48, :, 1]) for each in frames) < 8
    v.web(str(tmp_path / "scene.py"), tmp_path / "site", runtime="python", include="clip.mp4")
    assert sorted(map(number_of, published(tmp_path / "site"))) == list(range(40))
