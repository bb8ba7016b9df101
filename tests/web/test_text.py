"""Text on a page: shaped from baked tables as HarfBuzz shapes it, and drawn as it is natively."""

import random

import numpy as np
import pytest
from browsing import canvas_pixels, serving
from fonts import colored_font, stem, variable_font

import vivant as v
from scripts.pyodide import fill_cache
from vivant.export.web.site.contents.fonts import characters
from vivant.export.web.site.contents.fonts.axes import axis_values
from vivant.export.web.site.contents.fonts.baking import FontBaker, ShapedLine, is_alike
from vivant.export.web.site.playing.fonts.shaper import PageCache
from vivant.media.fonts.glyphs import TYPESETTER
from vivant.picture.nodes import Text
from vivant.picture.operations.walk import walk
from vivant.picture.text.typesetter import Typesetter
from vivant.picture.text.wrapping import wrapped

WORDS = {
    "latin": "AVATAR To office ffl Été e\u0301 naïve Łódź “Wave” (1/2) Ærø Ty.,",
    "vietnamese": "Việt tiếng Đường",
    "greek": "ΑΥΤΟ θάλασσα",
    "cyrillic": "ГАД Жук ґанок",
    "hebrew": "שָׁלוֹם עוֹלָם (abc) בְּרֵאשִׁית 12% כל",
    "arabic": "السَّلام لا بأس (2027) الله مُحَمَّد لَا پژوهش می\u200cخواهم abc كتابٌ بـــ ١٢٣، شيء؟",
    "devanagari": "हिन्दी में क्षत्रिय धर्म स्त्री कर्मियों राष्ट्र विद्यार्थी श्रृंखला ट्रक बुद्धि पढ़ाई फ़िल्म हूँ "
    "रूप स्थिति अंतर्राष्ट्रीय ब्रह्मा दुःख सर्दियाँ छुट्टियाँ जगत् क्\u200dष क्\u200cष पूर्ति १२३।",
}


def baked(font=None, scripts=("latin",), axes=None, lines=()):
    showing = characters.with_variants(each.line for each in lines)
    possible = characters.with_variants(
        [*characters.PLAIN, *characters.of_scripts(scripts), "\u0301"]
    )
    baker = FontBaker(showing, possible, axes or {}, lambda colors: colors)
    data, shaper = baker.bake({font: font}, lines)
    shaper.load(data)
    return shaper, baker


@pytest.mark.parametrize("font", [None, "DejaVu Sans"])
@pytest.mark.parametrize("script", WORDS)
def test_lines_that_the_export_never_saw_are_shaped_as_harfbuzz_does(script, font):
    shaper, _ = baked(font, ["latin", script])
    words, rng = WORDS[script].split(), random.Random(1)
    letters = sorted(filter(str.isalpha, characters.of_scripts([script]) & set(WORDS[script])))
    lines = [" ".join(rng.choices(words, k=3)) for _ in range(30)]
    lines += ["".join(rng.choices(letters, k=5)) for _ in range(60)]
    for line in [*words, *lines]:
        for ligatures in (True, False):
            ours, true = (it.shape(line, font, (), ligatures) for it in (shaper, TYPESETTER.shaper))
            assert is_alike(ours, true), ascii(line)


def test_the_comparison_sees_a_missing_kern():
    a, v_ = TYPESETTER.shaper.shape("AV", None, (), True)
    assert not is_alike([a, v_._replace(x=v_.x + 0.01)], [a, v_])


def test_a_line_beyond_the_tables_is_kept_as_it_was_shaped():
    line = ShapedLine("1\u20442 \u202eabc\u202c", None, (), True)
    assert not is_alike(baked()[0].shape(*line), TYPESETTER.shaper.shape(*line))
    assert is_alike(baked(lines=[line])[0].shape(*line), TYPESETTER.shaper.shape(*line))


@pytest.mark.parametrize(("weight", "width"), [(100, 50), (250, 100), (400, 170), (777, 80)])
def test_a_variable_font_is_blended_between_its_masters(tmp_path, weight, width):
    font = v.text("", font=variable_font(tmp_path / "bars.ttf")).font
    shaper, _ = baked(font, axes={"wght": None, "wdth": None})
    a, b = shaper.shape("ab", font, (("wdth", width), ("wght", weight)), True)
    assert a.outline.bounds.width == pytest.approx(stem(weight, width))
    assert b.x == pytest.approx(stem(weight, width) + 0.1)


@pytest.mark.parametrize(
    ("source", "seen", "wanted"),
    [
        ("v.text('a', weight=700); flee(weight=w)", [700], {"wght": {None, 700}}),
        ("v.text('a', weight=700 + f.t)", [700], {"wght": None}),
        ("v.text('a', weight=700); v.text('b', **style)", [700], {"wght": None}),
        ("label('a', 300)", [300], {"wght": None}),
        ("text('a', axes={'wdth': w, 'slnt': 5})", [], {"wdth": None, "slnt": {None, 5}}),
    ],
)
def test_an_axis_is_baked_whole_unless_its_values_are_spelt_out(tmp_path, source, seen, wanted):
    (file := tmp_path / "scene.py").write_text(source)
    assert axis_values([file], [(("wght", each),) for each in seen]) == wanted


def test_a_font_that_may_not_be_passed_on_gives_only_what_shows(monkeypatch):
    monkeypatch.setattr("vivant.export.web.site.contents.fonts.baking.is_open", lambda _: False)
    shaper, baker = baked("DejaVu Serif", lines=[ShapedLine("cod", "DejaVu Serif", (), True)])
    own, other = (shaper.shape(each, "DejaVu Serif", (), True) for each in ("doc", "eel"))
    assert [it.colors for it in own] == [None] * 3 and baker.withheld == ["DejaVu Serif"]
    assert [(it.colors.string, it.colors.font.family) for it in other] == [("eel", "DejaVu Serif")]


def test_a_withheld_fallback_is_named_only_if_a_script_that_was_asked_for_needs_it(monkeypatch):
    monkeypatch.setattr(
        "vivant.export.web.site.contents.fonts.baking.is_open",
        lambda font: font.family == "Source Sans Pro",
    )
    assert baked()[1].withheld == []
    assert baked(scripts=["latin", "hebrew"])[1].withheld


def test_what_a_page_lacks_is_left_to_the_browser_in_its_place():
    text = v.text("A 魚魚 שלום עולם!", (5, 9), 20, "red")
    drawn = Typesetter(baked()[0], wrapped, PageCache()).outlined(text)
    left = [it for it in walk(drawn) if isinstance(it, Text)]
    assert [it.string for it in left] == ["魚", "魚", "שלום עולם"]
    assert left[1].at == pytest.approx((left[0].at[0] + 20, 9)) and left[0].fill == text.fill


def test_colour_glyphs_go_to_a_page(tmp_path):
    font = v.text("", font=colored_font(tmp_path / "blocks.ttf")).font
    text = v.text("abc", (0, 50), 40, "red", font.file.path)
    drawn = Typesetter(baked(font)[0], wrapped, PageCache()).outlined(text)
    pixels = v.rasterize(drawn, (120, 60))
    assert pixels[40, [10, 50, 90], :3].tolist() == [[255, 0, 0], [0, 255, 0], [0, 0, 255]]


def test_an_unknown_script_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(v.VivantError, match="Did you mean 'arabic'"):
        v.web("lagoon", tmp_path / "site", scripts=["arabik"])
    assert not (tmp_path / "site").exists()


SIZE = (480, 300)
PATIENCE = 120_000
SCENE = """
import vivant as v

RING = v.Path.circle((380, 210), 55)
FIXED = v.text("ba", (20, 290), 40, font="bars.ttf", weight=900).path

@v.animation(size=(480, 300), background="white")
def sign(f, word="Sea", bold: float = v.param(400.0, 100, 900)):
    yield v.text(word, (20, 50), 40, "navy")
    yield v.text(word, (20, 110), 50, stroke="teal", width=2, tracking=3, weight=bold)
    yield v.text(f"{word} {word}", (20, 150), 24, wrap=220)
    for n, letter in enumerate(v.text(word, (250, 130), 30, "white").letters):
        yield letter.rotate(v.Turn.degrees(5 * n), about=letter.bounds.center).tint(v.hsl(40 * n))
    yield v.text(word, (250, 50), 30).as_crowd(angle=0.2, color="purple")
    yield v.text(word, size=22).along(RING)
    yield v.shape(FIXED, fill="red"), v.text("ab", (100, 290), 40, font="bars.ttf", weight=bold)
"""


@pytest.fixture(scope="module", params=["light", "python"])
def sign(request, chromium, tmp_path_factory):
    root = tmp_path_factory.mktemp("text")
    variable_font(root / "bars.ttf")
    (root / "sign.py").write_text(SCENE)
    fill_cache()
    v.web(
        root / "sign.py",
        root / "site",
        runtime=request.param,
        scripts="arabic,devanagari",
        offline=True,
    )
    (root / "page.html").write_text(
        '<!doctype html><script src="site/vivant.js"></script><vivant-scene id="it" paused '
        'src="site/sign.json" style="width: 480px; height: 300px"></vivant-scene>'
    )
    with serving(root) as address, chromium.new_page() as page:
        page.set_default_timeout(PATIENCE)
        page.goto(f"{address}page.html")
        page.wait_for_selector("#it[state=live]")
        yield page, root / "sign.py"


def shown(page, **values):
    page.evaluate(
        "(all) => { for (const [k, v] of all) it.setAttribute(k, v) }", [*map(list, values.items())]
    )
    page.wait_for_function(
        "(all) => all.every(([k, v]) => it.status.values[k] === v)",
        arg=[*map(list, values.items())],
    )
    page.evaluate("() => new Promise(requestAnimationFrame)")
    return canvas_pixels(page.locator("#it canvas")).astype(int)


@pytest.mark.parametrize(
    ("word", "bold"), [("AVoffę Ty", 640), ("لا بأس (12)", 400), ("कर्मियों स्त्री", 150)]
)
def test_a_page_draws_typed_text_as_the_cpu_does(sign, word, bold):
    page, file = sign
    true = v.rasterize(v.Run(v.load(file), params={"word": word, "bold": bold}).picture(0), SIZE)
    apart = np.abs(shown(page, word=word, bold=bold) - true).max(axis=2)
    assert (apart > 90).sum() == 0 and apart.mean() < 1


def test_a_page_still_shows_a_script_that_it_was_not_given(sign):
    page, _ = sign
    first, second = (shown(page, word=word)[10:60, 20:60, 0] < 128 for word in ("魚", "一"))
    assert first.sum() > 2 * second.sum() > 100
