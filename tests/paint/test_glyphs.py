import io
import subprocess
import sys
import unicodedata
import warnings

import numpy as np
import PIL.Image
import pytest
from fonts import colored_font
from fontTools.colorLib.builder import buildCOLR, buildCPAL
from fontTools.ttLib import TTFont
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pixels import psnr

import vivant as v
from vivant import caching
from vivant.media.fonts.glyphs import TYPESETTER, outline_text
from vivant.media.fonts.lookup import font_for
from vivant.media.fonts.shaping import shaped_runs
from vivant.picture.text import bidi
from vivant.picture.text.runs import visual_order

pytestmark = pytest.mark.filterwarnings("error")
SIZE = (400, 100)


def ink(*arguments, **options):
    return v.rasterize(v.text(*arguments, **options), SIZE)


def extent(rgba):
    rows, columns = np.nonzero(rgba[..., 3] > 127)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def shaped(line):
    glyphs = TYPESETTER.shaper.shape(line, None, (), True)
    return glyphs, sum(glyph.advance for glyph in glyphs)


@pytest.fixture
def blocks(tmp_path):
    return colored_font(tmp_path / "Blocks.TTF")


@pytest.mark.parametrize(("align", "left"), [("left", 200), ("center", 160), ("right", 120)])
def test_alignment(blocks, align, left):
    drawn = ink("aa", (200, 50), 40, font=blocks, align=align)
    assert extent(drawn) == (left, 30, left + 60, 50)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_lines_are_aligned_each_on_its_own(blocks, end):
    drawn = ink(f"aa{end}a", (200, 40), 40, font=blocks, align="right")
    assert extent(drawn[50:]) == (160, 20, 180, 40)


def test_colour_glyphs(blocks):
    drawn = ink("abc", (0, 50), 40, "red", blocks)
    assert drawn[40, [10, 50, 90], :3].tolist() == [[255, 0, 0], [0, 255, 0], [0, 0, 255]]
    assert extent(drawn) == (0, 30, 100, 50)


@pytest.mark.parametrize("count", [127, 128, 300])
def test_a_large_palette_and_many_layers(blocks, count):
    font = TTFont(blocks)
    del font["sbix"]
    font["COLR"] = buildCOLR({"b": [("a", n) for n in range(count)], "c": [("a", count)]}, 0)
    font["CPAL"] = buildCPAL([[(1, 0, 1, 1)] * (count - 1) + [(0, 1, 0, 1)]])
    font.save(file := blocks.with_name("many.ttf"))
    # In a process of its own, since a loop inside a library could not be stopped.
    code = (
        "import sys, vivant as v;"
        "label = v.text('bc', (0, 50), 40, 'red', sys.argv[1]);"
        "print(v.rasterize(label, (80, 60))[40, [10, 50]].tolist())"
    )
    done = subprocess.run([sys.executable, "-c", code, file], capture_output=True, timeout=120)
    assert done.stdout.decode().strip() == "[[0, 255, 0, 255], [255, 0, 0, 255]]", done.stderr


@pytest.mark.parametrize("string", ["HH   ", "   HH", "HH\t", "HH\u00a0\u3000", "HH  \n"])
def test_spaces_do_not_push_centred_text_aside(string):
    left, _, right, _ = extent(ink(string, (200, 50), 40, align="center"))
    assert (left + right) / 2 == pytest.approx(200, abs=0.5)


def test_a_gradient_runs_across_the_whole_text(blocks):
    fill = v.linear_gradient((0, 0), (200, 0), ["black", "white"])
    assert ink("aaaaa", (0, 50), 40, fill, blocks)[40, [10, 170], 0] == pytest.approx(
        [13, 217], abs=2
    )


def test_kerning_and_ligatures():
    assert shaped("AV")[1] < shaped("A")[1] + shaped("V")[1]
    assert len(shaped("ff")[0]) == 1


def test_an_accent_typed_apart_is_the_same_letter():
    assert shaped("e\u0301") == shaped("é")


def test_joined_translucent_letters_are_evenly_inked():
    assert ink("مرحبا", (20, 70), 80, (0, 0, 0, 0.5))[..., 3].max() == pytest.approx(128, abs=1)


@pytest.fixture(scope="module")
def tab(chromium):
    tab = chromium.new_page(viewport=dict(zip(["width", "height"], SIZE, strict=True)))
    yield tab
    tab.close()


@pytest.mark.parametrize(
    "line",
    ["AVATAR To office", "مرحبا بالعالم 123", "ab שלום 12% (עם) c", "שלום, (ab) 3.5!", "Жук αβ"],
)
def test_shaped_as_in_chromium(tab, line):
    tab.set_content("<body style='margin:0'><canvas width=1600 height=400 style='width:400px'>")
    tab.evaluate(
        """([line, direction]) => {
            const pen = document.querySelector("canvas").getContext("2d");
            Object.assign(pen, {font: "144px 'DejaVu Sans'", direction, textAlign: "left"});
            pen.textRendering = "geometricPrecision";
            pen.fillText(line, 40, 240);
        }""",
        [line, "rtl" if line[0] in "مש" else "ltr"],
    )
    theirs = np.array(PIL.Image.open(io.BytesIO(tab.screenshot(omit_background=True))))
    assert psnr(ink(line, (10, 60), 36, font="DejaVu Sans"), theirs) > 33


# Isolates, embeddings, overrides and marks.
CONTROLS = "\u2066\u2067\u2068\u2069\u202a\u202b\u202c\u202d\u202e\u200e\u200f"
LETTERS = st.sampled_from([*"ab", *"אב", *"مر", *"12", "٣", *" .,%-()!（）", *CONTROLS])


@settings(max_examples=200)
@example("שלום abc!")
@example("a \u2067b! אב\u2069 12 \u2068אב c\u2069!")
@example("אב \u2066c (1)\u2069 - 2")
@example("a\u202ebc\u202c1")
@given(st.lists(LETTERS, min_size=1, max_size=12).map("".join))
def test_characters_are_ordered_as_in_chromium(tab, line):
    theirs = tab.evaluate(
        """line => {
            document.body.innerHTML = "<p dir=auto style='white-space:pre;font:40px monospace'>";
            const p = document.querySelector("p"), range = new Range();
            p.textContent = line;
            const middle = n => {
                range.setStart(p.firstChild, n);
                range.setEnd(p.firstChild, n + 1);
                const [box] = [...range.getClientRects()].sort((a, b) => b.width - a.width);
                return box.left + box.width / 2;
            };
            const inked = [...line].map((_, n) => n).filter(n => !/\\p{Cf}/u.test(line[n]));
            return inked.sort((a, b) => middle(a) - middle(b));
        }""",
        line,
    )
    assert [
        n for n in visual_order(bidi.levels(line, unicodedata)) if line[n] not in CONTROLS
    ] == theirs


def test_an_isolate_orders_the_ink_and_has_none():
    """Within the isolate the mark goes to the left of the word, and the number stays after it."""
    isolated = ink("a \u2067שלום!\u2069 1", (10, 60), 36, font="DejaVu Sans")
    assert psnr(isolated, ink("a !\u200eשלום\u200e 1", (10, 60), 36, font="DejaVu Sans")) > 60


def test_other_fonts_supply_what_the_default_lacks():
    fonts = [font for font, _, _ in shaped_runs("fish שלום", None)]
    assert [font.covers("ש") for font in fonts] == [False, True]
    assert fonts[0].family == "Source Sans Pro"
    assert fonts[0].content()[:4] == b"\0\1\0\0"


def test_fish_has_a_fallback_or_one_warning():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        last = list(shaped_runs("fish 魚", None))[-1][2].glyph_infos[-1]
    assert [("魚" in str(each.message)) for each in caught] == ([] if last.codepoint else [True])


def test_a_character_in_no_font_is_named_once():
    with pytest.warns(UserWarning, match=r"U\+10FF01") as caught:
        for frame in range(3):
            outline_text(v.text(f"{frame} \U0010ff01\U0010ff01", (0, 0)))
    assert len(caught) == 1


def test_names_ignore_case_and_spaces():
    assert font_for("source sans pro") == font_for("sans-serif") == font_for(None)
    assert font_for("SourceSansPro-Bold").file.path.name == "SourceSansPro-Bold.ttf"
    assert font_for(" dejavu sans ").file.path.name == "DejaVuSans.ttf"


def test_bad_fonts_are_named(tmp_path):
    with pytest.raises(v.VivantError, match="Did you mean 'Source Sans Pro'"):
        ink("a", (0, 0), font="Sorce Sans Pro")
    (tmp_path / "broken.ttf").write_bytes(font_for(None).content()[:40])
    with pytest.raises(v.VivantError, match=r"broken\.ttf"):
        ink("a", (0, 0), font=tmp_path / "broken.ttf")


@given(st.text(st.characters(), max_size=20) | st.sampled_from(["", "\n", " ", "\ud800", "\u200d"]))
def test_any_string_is_drawn_within_its_lines(string):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "No installed font")
        assert not ink(string, (10, 60), 8)[:20].any()


def test_a_changing_label_does_not_fill_memory():
    before = caching.bytes_in_use()
    for frame in range(1000):
        outline_text(v.text(f"frame number {frame}", (0, 0)))
    assert caching.bytes_in_use() - before <= 8 * 2**20


def test_nothing_is_printed():
    code = (
        "import vivant as v; from vivant.media.fonts.glyphs import outline_text;"
        "outline_text(v.text('a ש', (0, 0), font='DejaVu Sans'))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert done.stderr == b""
