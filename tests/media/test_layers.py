"""PSD and OpenRaster files. Colours follow from the formulas of compositing."""

import pickle
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from artwork import patch, png, save_openraster, save_psd
from psd_tools import PSDImage
from psd_tools.constants import BlendMode

import vivant as v
from vivant.media import images

pytestmark = pytest.mark.filterwarnings("error")

PAPER = 200, 160, 120
STACK = """
<layer name="sketch" src="magenta" x="40" y="20" visibility="hidden"/>
<stack name="base"><layer name="stripe" src="lime" x="20" y="30" composite-op="svg:src-atop"/>
  <layer src="blue" x="20" y="20"/></stack>
<stack name="face" opacity="0.502">
  <layer name="eye" src="black" x="6" y="25"/><layer name="eye" src="black" x="2" y="25"/></stack>
<stack name="cut"><layer src="blue" x="50" composite-op="svg:dst-out"/>
  <layer src="red" x="40"/></stack>
<layer name="veil" src="white" x="20" opacity="0.502"/>
<layer name="ink" src="ink" composite-op="svg:multiply"/>
<layer name="paper" src="paper"/>"""
IMAGES = {name: patch(name) for name in ("magenta", "red", "white")}
IMAGES |= {"lime": patch("lime", (20, 10)), "blue": patch("blue", (10, 20))}
IMAGES |= {"black": patch("black", (8, 8)), "ink": patch((0, 128, 255))}
IMAGES |= {"paper": patch(PAPER, (60, 40))}


@pytest.fixture(scope="module", params=["psd", "ora"])
def file(request, tmp_path_factory):
    file = tmp_path_factory.mktemp("layers") / f"art.{request.param}"
    return save_psd(file) if request.param == "psd" else save_openraster(file, STACK, IMAGES)


def at(picture, x, y):
    return v.rasterize(picture, (60, 40))[y, x].tolist()


def test_the_whole_has_opacity_blend_modes_masks_groups_and_clipping(file):
    art = v.load_layers(file)
    assert (art.size, art.left_out) == ((60, 40), ())
    expected = {
        (10, 10): (0, 80, 120),
        (30, 10): (228, 208, 188),
        (45, 10): (255, 0, 0),
        (55, 10): PAPER,
        (3, 28): (100, 80, 60),
        (8, 28): (100, 80, 60),  # where the eyes overlap, as their group fades as one
        (25, 25): (0, 0, 255),
        (25, 35): (0, 255, 0),
        (35, 35): PAPER,
        (50, 30): PAPER,
    }
    for picture in (art.picture, v.image(file), pickle.loads(pickle.dumps(art)).picture):
        for point, color in expected.items():
            assert at(picture, *point) == pytest.approx([*color, 255], abs=2), point


def test_each_layer_is_named_and_lies_in_its_place(file):
    art = v.load_layers(file)
    assert art.names == ("paper", "ink", "veil", "cut", "face", "eye", "base", "stripe", "sketch")
    assert art["veil"].bounds == (20, 0, 40, 20) and art["eye"].bounds == (2, 25, 14, 33)
    assert at(art["eye"], 3, 28)[3] == 255 and at(art["face"], 3, 28)[3] == 128
    assert at(art["sketch"], 50, 30) == [255, 0, 255, 255]
    assert [at(art["stripe"], x, 35)[3] for x in (25, 35)] == [255, 0]
    beneath = v.rect(0, 0, 60, 40, fill="#808080")
    assert at(v.group(beneath, art["ink"]), 5, 5) == pytest.approx([0, 64, 128, 255], abs=1)
    with pytest.raises(v.VivantError, match="Did you mean 'veil'"):
        art["vail"]


def test_meteors_takes_its_parts_from_layers(file, tmp_path):
    def card(**params):
        run = v.Run(v.load("meteors"), params=params)
        return v.rasterize(run.picture(0), run.size).astype(int)

    stack = '<layer name="Moon" src="lime" x="7" y="9"/><layer name="notes" src="red"/>'
    layered = save_openraster(tmp_path / "card.ora", stack, IMAGES)
    IMAGES["lime"].save(tmp_path / "moon.png")
    assert abs(card(layers=layered) - card(moon=tmp_path / "moon.png")).mean() < 0.2
    with pytest.raises(v.VivantError, match="needs a layer that is named one of: sky, moon"):
        card(layers=file)


def test_a_blend_mode_that_only_photoshop_has_is_right_in_the_whole(tmp_path):
    document = PSDImage.new("RGB", (60, 40))
    document.create_pixel_layer(patch(PAPER, (60, 40)), "paper")
    document.create_pixel_layer(patch((155, 155, 155)), "burn", blend_mode=BlendMode.LINEAR_BURN)
    document.create_pixel_layer(patch("blue"), "top", left=30)
    document.save(tmp_path / "art.psd")
    with pytest.warns(UserWarning, match="linear_burn.*by name.*'burn'"):
        art = v.load_layers(tmp_path / "art.psd")
    assert at(art.picture, 5, 5) == pytest.approx([100, 60, 20, 255], abs=2)
    assert at(art.picture, 35, 5) == [0, 0, 255, 255] and at(art["paper"], 5, 5)[:3] == [*PAPER]


def test_erased_pixels_lose_their_colours(tmp_path):
    pixels = np.full((9, 9, 4), 255, np.uint8)
    pixels[3:6, 3:6] = 1, 2, 3, 0
    layer = {"a": PIL.Image.fromarray(pixels)}
    art = v.load_layers(save_openraster(tmp_path / "a.ora", '<layer name="a" src="a"/>', layer))
    assert not art["a"].source.pixels[3:6, 3:6].any()


def test_an_eraser_far_off_the_canvas_erases_nothing(tmp_path):
    stack = '<layer src="blue" x="1e14" composite-op="svg:dst-out"/><layer src="red"/>'
    art = v.load_layers(save_openraster(tmp_path / "a.ora", stack, IMAGES))
    assert at(art.picture, 5, 5) == [255, 0, 0, 255]


def claiming(width, height):
    """A PNG whose header says this size."""
    content = bytearray(png(patch("red")))
    content[16:24] = struct.pack(">II", width, height)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    return bytes(content)


@pytest.mark.parametrize(
    ("stack", "layer", "cause"),
    [
        ('<layer src="a"/>', claiming(20_000, 20_000), "Too many pixels in an image"),
        ('<layer src="a"/>' * 20, claiming(10_000, 10_000), "Too many pixels in the layers"),
        ('<layer src="a"/>' * 9000, claiming(20, 20), "Too many layers"),
        ("<stack>" * 200 + "</stack>" * 200, b"", "Too many levels"),
        (" " * 50_000_001, b"", "Too many bytes"),
        ('<layer src="../beside.png"/>', b"", "holds no '../beside.png'"),
        ('<layer src="a"/>', b"junk", "damaged"),
        ("<layer", b"", "not valid XML"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_bad_openraster_is_refused_before_any_pixel_is_read(
    tmp_path, monkeypatch, stack, layer, cause
):
    monkeypatch.setattr(images, "upright_pixels", pytest.fail)
    with pytest.raises(v.VivantError, match=f"bad.ora.*{cause}"):
        v.load_layers(save_openraster(tmp_path / "bad.ora", stack, {"a": layer}))


def test_a_psd_that_claims_too_much_is_refused(tmp_path):
    content = save_psd(tmp_path / "art.psd").read_bytes()
    canvas = content[:14] + struct.pack(">II", 30_000, 30_000) + content[22:]
    box = struct.pack(">4i", 0, 0, 40, 60)
    layer = content.replace(box, struct.pack(">4i", 0, 0, 30_000, 30_000), 1)
    for n, claim in enumerate((canvas, layer)):
        (tmp_path / f"{n}.psd").write_bytes(claim)
        with pytest.raises(v.VivantError, match=f"{n}.psd.*Too many pixels in an image"):
            v.load_layers(tmp_path / f"{n}.psd")


def test_a_file_that_is_cut_short_or_flat_is_refused_by_name(file, tmp_path):
    content = file.read_bytes()
    for n, bad in enumerate((content[:20], content[:300], b"", png(patch("red")))):
        (cut := tmp_path / f"cut{n}{file.suffix}").write_bytes(bad)
        with pytest.raises(v.VivantError, match=cut.name):
            v.load_layers(cut)


def test_the_error_names_the_extra(tmp_path):
    program = (
        "import sys; sys.modules['psd_tools'] = sys.modules['pillow_heif'] = None\n"
        "import vivant as v\n"
        "for name in sys.argv[1:]:\n  try: v.image(name)\n  except v.VivantError as e: print(e)"
    )
    files = save_psd(tmp_path / "art.psd"), Path(__file__).with_name("turned.heic")
    said = subprocess.run([sys.executable, "-c", program, *files], capture_output=True, text=True)
    assert '".[psd]"' in said.stdout and '".[heic]"' in said.stdout
