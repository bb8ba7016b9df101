"""Web fonts, painted glyphs, and the fonts that an SVG file names."""

import struct
import zlib

import brotli
import numpy as np
import pytest
from artwork import by_resvg
from fonts import colored_font, drawn_font, stem, variable_font
from fontTools.colorLib.builder import buildCOLR, buildCPAL
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._f_v_a_r import NamedInstance

import vivant as v
from vivant import limits
from vivant.media.fonts import lookup
from vivant.reads import Reads

pytestmark = pytest.mark.filterwarnings("error")


def web_font(folder, flavor):
    font = TTFont(variable_font(folder / "bars.tmp"))
    font.flavor = flavor
    font.save(file := folder / f"anything.{flavor or 'ttf'}")
    return file


@pytest.mark.parametrize("flavor", ["woff", "woff2"])
def test_a_web_font_is_the_font_that_it_wraps(tmp_path, flavor):
    file = web_font(tmp_path, flavor)
    box = v.text("ab", size=100, font=file, weight=900).bounds
    assert box == pytest.approx((0, -70, 100 * (2 * stem(900) + 0.1), 0))
    (cut := file.with_stem("cut")).write_bytes(file.read_bytes()[:200])
    with pytest.raises(v.VivantError, match=r"cut\.woff.*damaged"):
        v.text("a", font=cut)


def test_a_web_font_that_unpacks_without_end_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FONT_BYTES", limits.FONT_BYTES._replace(most=10**6))
    zeros = bytes(20 * 10**6)
    deflated, packed = zlib.compress(zeros, 1), brotli.compress(zeros, quality=1)
    # Each header claims a small table.
    woff = struct.pack(">4s8xH30x4sIII4x", b"wOFF", 1, b"glyf", 64, len(deflated), 9) + deflated
    woff2 = struct.pack(">4s8xH6xI24x2B", b"wOF2", 1, len(packed), 0, 9) + packed
    for name, content in {"bomb.woff": woff, "bomb.woff2": woff2}.items():
        (tmp_path / name).write_bytes(content)
        with pytest.raises(v.VivantError, match=f"{name}.*Too many bytes in a font"):
            v.text("a", font=tmp_path / name)


def test_a_glyph_of_colr_version_1_has_its_gradient(tmp_path):
    font = TTFont(colored_font(tmp_path / "flat.ttf"))
    del font["sbix"]
    ramp = {"Format": 4, "x0": 0, "y0": 0, "x1": 0, "y1": 500, "x2": 500, "y2": 0}
    ramp["ColorLine"] = {"ColorStop": [(0, 0), (1, 1)]}
    moved = {
        "Format": 14,
        "dx": 200,
        "dy": 100,
        "Paint": {"Format": 10, "Glyph": "a", "Paint": ramp},
    }
    font["COLR"] = buildCOLR({"b": moved}, 1, glyphMap=font.getReverseGlyphMap())
    font["CPAL"] = buildCPAL([[(1, 0, 0, 1), (0, 0, 1, 1)]])
    font.save(file := tmp_path / "painted.ttf")
    pixels = v.rasterize(v.text("b", (0, 100), 100, font=file), (100, 100))
    rows, columns = (pixels[..., 3] > 127).nonzero()
    assert (columns.min(), columns.max(), rows.min(), rows.max()) == (20, 69, 40, 89)
    for y in (45, 65, 85):
        blue = 255 * (89.5 - y) / 50
        assert pixels[y, 40] == pytest.approx((255 - blue, 0, blue, 255), abs=6)


@pytest.mark.parametrize(
    "drawing",
    [
        '<svg><rect id="glyph2" x="200" y="-600" width="500" height="500" fill="teal"/></svg>',
        '<svg id="glyph2" viewBox="0 10 10 10"><path d="M2 4h5v5H2" fill="teal"/></svg>',
        '<svg viewBox="0 10 10 10"><path id="glyph2" d="M2 4h5v5H2" fill="teal"/></svg>',
    ],
)
def test_a_glyph_that_is_svg_is_drawn(tmp_path, drawing):
    file = drawn_font(tmp_path / "drawn.ttf", drawing)
    pixels = v.rasterize(v.text("a", (0, 100), 100, font=file), (100, 100))
    rows, columns = (pixels[..., 3] > 127).nonzero()
    assert (columns.min(), columns.max(), rows.min(), rows.max()) == (20, 69, 40, 89)
    assert pixels[60, 40].tolist() == [0, 128, 128, 255]


@pytest.mark.parametrize("tag", [b"GPOS", b"wdth"])
def test_a_font_with_a_damaged_tag_is_refused(tmp_path, tag):
    file = variable_font(tmp_path / "bars.ttf")
    file.write_bytes(file.read_bytes().replace(tag, b"\xa1" + tag[1:]))
    with pytest.raises(v.VivantError, match=r"bars\.ttf.*damaged"):
        v.text("a", font=file, weight=700)


def test_a_named_instance_of_a_variable_font_is_found(tmp_path, monkeypatch):
    font, instance = TTFont(variable_font(tmp_path / "bars.ttf")), NamedInstance()
    instance.subfamilyNameID = font["name"].addName("Bold")
    instance.coordinates = {"wght": 700, "wdth": 100}
    font["fvar"].instances.append(instance)
    font.save(tmp_path / "bars.ttf")
    monkeypatch.setattr(lookup, "_installed", lambda: tuple(lookup._mapped(tmp_path / "bars.ttf")))
    assert v.text("a", size=1, font="Bars Bold").bounds.width == pytest.approx(stem(700), 1e-3)
    wide = v.text("a", size=1, font="Bars Bold", axes={"wdth": 150})
    assert wide.bounds.width == pytest.approx(stem(700, 150), 1e-3)


LABELS = """<svg width="300" height="100" font-size="100" font-family="'Bars', serif">
<text id="plain" y="90" font-weight="900">a</text>
<text id="mixed" x="100" y="90" font-weight="900">a<tspan fill="red">a</tspan></text></svg>"""


@pytest.mark.parametrize("flavor", [None, "woff2"])
def test_svg_text_takes_a_font_once_it_lies_beside_the_file(tmp_path, flavor):
    (file := tmp_path / "labels.svg").write_text(LABELS)
    with pytest.warns(UserWarning, match="the font 'Bars': install it, or put it beside the file"):
        v.load_svg(file)
    font = web_font(tmp_path, flavor)
    v.load_svg(file)
    with (reads := Reads()).recording():
        art = v.load_svg(file)
    assert set(reads.files) == {file, font} and not reads.folders
    assert not by_resvg(art["plain"]) and by_resvg(art["mixed"])
    inked = v.rasterize(art.picture, (300, 100))[60, :, 3] > 127
    assert np.flatnonzero(np.diff(inked)).tolist() == [49, 99, 149, 169, 219]


def test_svg_text_takes_the_face_of_its_width(tmp_path):
    font = TTFont(variable_font(tmp_path / "bars.ttf"))
    font["fvar"].axes[1].defaultValue = 75
    font.save(narrow := tmp_path / "narrow.ttf")
    label = '<svg><text y="9" font-family="Bars" font-stretch="condensed">a</text></svg>'
    (file := tmp_path / "label.svg").write_text(label)
    (source,) = by_resvg(v.load_svg(file).picture)
    assert [each.path for each in source.fonts] == [narrow]
