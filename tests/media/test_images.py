import io
import struct
import zlib
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import ImageOps

import vivant as v
from vivant.media.images import decode
from vivant.picture.assets import find

pytestmark = pytest.mark.filterwarnings("error")

FORMATS = ["PNG", "JPEG", "WEBP", "GIF", "TIFF", "BMP", "AVIF"]
QUARTERS = np.uint8([[(250, 0, 0), (0, 250, 0)], [(0, 0, 250), (250, 250, 0)]])
PHOTO = PIL.Image.fromarray(QUARTERS.repeat(10, axis=0).repeat(20, axis=1))


@pytest.fixture
def save(tmp_path):
    def save(image, format="PNG", **options):
        file = tmp_path / "l'été 魚.png"  # whatever the format
        image.save(file, format, quality=95, **options)
        return file

    return save


def pixels(file):
    return decode(find(file, "image")).astype(int)


def quarters(rgba):
    height, width = rgba.shape[:2]
    return rgba[height // 4 :: height // 2, width // 4 :: width // 2, :3]


@pytest.mark.parametrize("format", FORMATS)
def test_each_format_is_known_by_its_content(save, format):
    file = save(PHOTO, format)
    assert v.image(file).size == (40, 20)
    assert quarters(pixels(file)) == pytest.approx(QUARTERS, abs=16)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_turned_exactly_once(save, format, orientation):
    tagged = PHOTO.copy()
    tagged.getexif()[0x0112] = orientation
    upright = ImageOps.exif_transpose(tagged)
    file = save(PHOTO, format, exif=tagged.getexif().tobytes())
    assert v.image(file).size == upright.size == ((20, 40) if orientation > 4 else (40, 20))
    drawn = v.rasterize(v.image(file), upright.size).astype(int)
    assert quarters(drawn) == pytest.approx(quarters(np.array(upright)), abs=16)


@pytest.mark.parametrize("mode", ["RGBA", "L", "CMYK"])
def test_an_uncompressed_tiff_is_turned_like_any_other(tmp_path, mode):
    PHOTO.convert(mode).save(tmp_path / "scan.tif", tiffinfo={0x0112: 6})
    upright = np.rot90(PHOTO.convert(mode).convert("RGBA"), -1)
    assert np.array_equal(pixels(tmp_path / "scan.tif"), upright)


@pytest.mark.parametrize("format", ["JPEG", "TIFF"])
def test_cmyk(save, format):
    file = save(PIL.Image.new("CMYK", (8, 8), (0, 255, 128, 0)), format)
    assert pixels(file)[4, 4] == pytest.approx((255, 0, 127, 255), abs=2)


@pytest.mark.parametrize(
    ("format", "levels"),
    [
        ("PNG", np.uint16([[0, 32768, 65535]])),
        ("TIFF", np.uint16([[0, 32768, 65535]])),
        ("TIFF", np.array([[0, 32768, 65535]], dtype=">u2")),
        ("TIFF", np.float32([[-1, 0.5, 2]])),
    ],
)
def test_deep_grey_is_scaled(save, format, levels):
    assert pixels(save(PIL.Image.fromarray(levels), format))[0, :, 1].tolist() == [0, 128, 255]


def test_a_palette_keeps_its_alpha(save):
    image = PIL.Image.fromarray(np.uint8([[0, 1]]))
    image.putpalette([10, 20, 30, 200, 100, 50])
    rgba = pixels(save(image, transparency=bytes([255, 128])))
    assert rgba[0].tolist() == [[10, 20, 30, 255], [200, 100, 50, 128]]


def profile(space, tags, connection=b"XYZ "):
    """A version 2 ICC profile."""
    table, data, start = b"", b"", 132 + 12 * len(tags)
    for name, body in tags.items():
        table += name.encode() + struct.pack(">II", start + len(data), len(body))
        data += body + bytes(-len(body) % 4)
    head = struct.pack(">I4xI", start + len(data), 0x02100000) + b"mntr" + space + connection
    head = (head + bytes(12) + b"acsp").ljust(68, b"\0") + xyz(0.9642, 1, 0.8249)[8:]
    return head.ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + data


def xyz(*values):
    return b"XYZ " + struct.pack(">4x3i", *(round(each * 65536) for each in values))


LINEAR = b"curv" + struct.pack(">4xIH", 1, 256)
# Linear light with sRGB's primaries, red and green swapped.
SWAPPED = profile(
    b"RGB ",
    {
        "gXYZ": xyz(0.4361, 0.2225, 0.0139),
        "rXYZ": xyz(0.3851, 0.7169, 0.0971),
        "bXYZ": xyz(0.1431, 0.0606, 0.7141),
        **dict.fromkeys(["rTRC", "gTRC", "bTRC"], LINEAR),
    },
)
GREY = profile(b"GRAY", {"kTRC": LINEAR})


@pytest.mark.parametrize(
    ("mode", "color", "icc", "shown"),
    [  # Half the light is level 188.
        ("RGB", (128, 0, 255), SWAPPED, (0, 188, 255, 255)),
        ("RGBA", (128, 0, 255, 99), SWAPPED, (0, 188, 255, 99)),
        ("P", (128, 0, 255), SWAPPED, (0, 188, 255, 255)),
        ("L", 128, GREY, (188, 188, 188, 255)),
        ("LA", (128, 99), GREY, (188, 188, 188, 99)),
        ("I;16", 32768, GREY, (188, 188, 188, 255)),
        ("RGB", (128, 0, 255), b"damaged", (128, 0, 255, 255)),
        ("RGB", (128, 0, 255), GREY, (128, 0, 255, 255)),
    ],
    ids=range(8),
)
def test_profiles_are_applied(save, mode, color, icc, shown):
    file = save(PIL.Image.new(mode, (4, 4), color), icc_profile=icc)
    assert pixels(file)[0, 0] == pytest.approx(shown, abs=3)


def test_a_cmyk_profile_is_applied(save):
    # A press whose every ink mix prints as the grey of L* = 50, which is level 119.
    identity = struct.pack(">9i", *(np.eye(3, dtype=int).ravel() * 65536))
    table = b"mft1" + bytes([0, 0, 0, 0, 4, 3, 2, 0]) + identity + bytes(range(256)) * 4
    table += bytes([128, 128, 128]) * 16 + bytes(range(256)) * 3
    icc = profile(b"CMYK", {"A2B0": table}, b"Lab ")
    file = save(PIL.Image.new("CMYK", (8, 8), (0, 255, 128, 0)), "JPEG", icc_profile=icc)
    red, green, blue, _ = pixels(file)[4, 4]
    assert (red, green) == pytest.approx((blue, blue), abs=2)


def test_lab(save):
    file = save(PIL.Image.new("RGB", (4, 4), (200, 60, 90)).convert("LAB"), "TIFF")
    assert pixels(file)[0, 0] == pytest.approx((200, 60, 90, 255), abs=3)


def test_a_missing_file_is_named_with_its_nearest(save, tmp_path):
    save(PHOTO)
    with pytest.raises(v.VivantError, match=r"no image.*ete.*Did you mean"):
        v.image(tmp_path / "l'ete 魚.png")


@pytest.mark.parametrize("content", [b"", b"not a picture"])
def test_a_file_that_is_no_image_is_named(tmp_path, content):
    (tmp_path / "moon.png").write_bytes(content)
    with pytest.raises(v.VivantError, match=r"moon\.png.*is not PNG"):
        v.image(tmp_path / "moon.png")


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
def test_a_cut_file_gives_its_size_but_is_named_when_drawn(save, format):
    file = save(PIL.Image.effect_noise((90, 60), 50), format)
    file.write_bytes(file.read_bytes()[:1500])
    image = v.image(file)
    assert image.size == (90, 60)
    with pytest.raises(v.VivantError, match=r"魚.*truncated"):
        v.rasterize(image, (9, 9))


def claiming(file, side):
    """The PNG, with a header that claims another size."""
    content = file.read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + content[24:29]
    file.write_bytes(content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:])
    return file


@pytest.mark.parametrize("side", [15_000, 1_000_000])
def test_too_many_pixels_are_refused_from_the_header(save, side):
    with pytest.raises(v.VivantError, match=r"魚.*Too many pixels.*200,000,000"):
        v.image(claiming(save(PHOTO), side))


def test_a_photo_just_within_the_limit_opens(save):
    assert v.image(claiming(save(PHOTO), 14_000)).size == (14_000, 14_000)


@settings(max_examples=200)
@given(
    st.sampled_from(FORMATS),
    st.lists(st.tuples(st.integers(0, 400), st.integers(0, 255)), min_size=1, max_size=4),
)
@example("AVIF", [(312, 0)])
def test_damage_gives_pixels_or_our_error(tmp_path, format, changes):
    stream, exif = io.BytesIO(), PIL.Image.Exif()
    exif[0x0112] = 6
    PHOTO.save(stream, format, exif=exif.tobytes())
    content = bytearray(stream.getvalue())
    for at, byte in changes:
        content[at % len(content)] = byte
    file = tmp_path / f"{zlib.crc32(content)}.img"
    file.write_bytes(content)
    try:
        width, height = v.image(file).size
        if width * height < 1e6:
            assert pixels(file).shape == (height, width, 4)
    except v.VivantError as error:
        assert file.name in str(error)


def test_heic_is_upright():
    """The file holds red, green, blue and white quarters, to be shown turned clockwise."""
    file = Path(__file__).with_name("turned.heic")
    assert v.image(file).size == (64, 96)
    expected = [[(0, 0, 255), (255, 0, 0)], [(255, 255, 255), (0, 255, 0)]]
    assert abs(quarters(pixels(file)) - expected).max() < 8


def test_heic_that_claims_too_much_or_is_cut_short_is_refused(tmp_path):
    content = Path(__file__).with_name("turned.heic").read_bytes()
    at = content.index(b"ispe") + 8
    claim = content[:at] + struct.pack(">II", 20_000, 20_000) + content[at + 8 :]
    for name, bad in {"huge.heic": claim, "cut.heic": content[:-100]}.items():
        (tmp_path / name).write_bytes(bad)
        with pytest.raises(v.VivantError, match=name):
            pixels(tmp_path / name)


def test_heic_with_damaged_metadata_is_drawn(tmp_path):
    content = Path(__file__).with_name("turned.heic").read_bytes()
    (file := tmp_path / "odd.heic").write_bytes(content.replace(b"Exif", b"Exi\xa1", 1))
    assert pixels(file).shape == (96, 64, 4)


def raw_png(file, depth, row, *chunks):
    """One row of two grey pixels."""
    header = struct.pack(">IIB4x", 2, 1, depth)
    parts = (b"IHDR", header), *chunks, (b"IDAT", zlib.compress(b"\0" + row)), (b"IEND", b"")
    packed = (
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        for kind, data in parts
    )
    file.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(packed))
    return file


@pytest.mark.parametrize(
    ("gamma", "others", "level"), [(1, [], 137), (0.45455, [], 64), (1, [(b"sRGB", b"\0")], 64)]
)
def test_a_pngs_gamma_applies_unless_it_says_that_it_is_srgb(tmp_path, gamma, others, level):
    chunk = b"gAMA", struct.pack(">I", round(gamma * 100_000))
    file = raw_png(tmp_path / "a.png", 8, b"\x40\xff", chunk, *others)
    assert pixels(file).tolist() == [[[level, level, level, 255], [255] * 4]]


@pytest.mark.parametrize("depth", [1, 2, 4, 8, 16])
def test_the_clear_grey_of_a_png_is_clear_at_any_depth(tmp_path, depth):
    row = (1 << max(8, 2 * depth) - depth).to_bytes(max(1, depth // 4))
    file = raw_png(tmp_path / "a.png", depth, row, (b"tRNS", b"\0\1"))
    assert pixels(file)[0, :, 3].tolist() == [0, 255]
