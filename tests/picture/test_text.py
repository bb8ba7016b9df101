"""Text as geometry: outlines, letters, spacing, wrapping, paths and variable fonts."""

import math
import pickle

import numpy as np
import pytest
from fonts import stem, variable_font
from hypothesis import given
from hypothesis import strategies as st

import vivant as v
from vivant.paint.plan.shape_batches import batch
from vivant.picture.media import media

SIZE = (500, 160)
SCRIPTS = {
    "latin": "AVATAR, the office\ncafe\u0301 is off",
    "arabic": "السَّلام عليكم 2027\nلا بأس",
    "devanagari": "हिन्दी में क्षत्रिय\nधर्म और स्त्री",
}


@pytest.fixture(scope="module")
def bars(tmp_path_factory):
    return variable_font(tmp_path_factory.mktemp("fonts") / "bars.ttf")


def pixels(picture):
    return v.rasterize(picture, SIZE).astype(int)


def contours(*paths):
    found = []
    for path in paths:
        for verb, numbers in path.segments():
            if verb == 0:
                found.append([])
            found[-1] += numbers
    return sorted(np.round(each, 6).tolist() for each in found)


def lines_of(text):
    return [line.string for line in media().typesetter.lines(text.lettering)]


@pytest.mark.parametrize("options", [{}, {"tracking": 3, "align": "center"}, {"wrap": 150}])
@pytest.mark.parametrize("script", SCRIPTS)
@pytest.mark.filterwarnings("error")
def test_letters_put_back_together_are_the_text(script, options):
    text = v.text(SCRIPTS[script], (200, 40), 30, "teal", **options)
    letters = text.letters
    assert "".join(each.string for each in letters) == "".join(text.string.split())
    assert contours(*(each.path for each in letters)) == contours(text.path)
    assert v.group(letters).bounds == pytest.approx(text.bounds)
    whole, apart = pixels(text)[..., 3], pixels(v.group(letters))[..., 3]
    # Where two letters touch, each covers a part of a pixel.
    assert whole.sum() > 100_000 and np.abs(whole - apart).sum() < 0.03 * whole.sum()


def test_a_letter_keeps_the_form_that_its_neighbours_gave_it():
    first, middle, last = v.text("ببب").letters
    alone = v.text("ب").bounds.width
    assert middle.bounds.width < alone / 2 and first.at[0] > middle.at[0] > last.at[0]
    assert [each.string for each in v.text("कि की").letters] == ["कि", "की"]


def test_letters_are_values():
    letters = v.text("fig", (3, 4), 20, "red").letters
    assert pickle.loads(pickle.dumps(letters)) == letters
    assert letters[0].at == (3, 4) and letters[0].letters == letters[:1]
    assert v.text(" \n").letters == () and v.text("").path == v.Path()


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_crowd_of_letters_is_each_letter_moved_turned_and_coloured(script):
    text = v.text(SCRIPTS[script] * 2, (20, 40), 24, "white")
    each = np.arange(len(text.letters))
    move, colors = np.stack([each, each % 3], axis=1), [v.hsl(25 * n) for n in each]
    whole = pixels(text.as_crowd(move=move, angle=each / 9, scale=0.8, color=colors))
    for n, letter in enumerate(apart := list(text.letters)):
        center = letter.bounds.center
        turned = letter.scale(0.8, about=center).rotate(v.Turn.radians(n / 9), center)
        apart[n] = turned.move(*move[n]).tint(colors[n])
    # A clip keeps each out of any batch.
    for parts in (apart, [it.clip(v.Path.rect(-9.5, -9.5, 999, 999)) for it in apart]):
        drawn = pixels(v.group(parts))
        solid = (drawn[..., 3] > 250) & (whole[..., 3] > 250)
        assert np.abs(whole - drawn)[..., 3].mean() < 0.5 and solid.sum() > 50
        assert np.abs(whole - drawn)[solid].mean() < 2
    assert not pixels(v.text(" ").as_crowd()).any()


def test_long_runs_of_letters_are_painted_as_one_crowd():
    letters = v.text("abc" * 20, fill="white").letters
    (made,) = batch([it.move(0, n).tint("#ff000080") for n, it in enumerate(letters)])
    assert made.color == pytest.approx(np.tile((1, 0, 0, 128 / 255), (60, 1)))


def test_the_path_is_what_is_drawn():
    text = v.text("Quay 8\n&c", (20, 60), 60, "navy")
    assert np.abs(pixels(text) - pixels(v.shape(text.path, fill="navy")))[..., 3].max() <= 2


def test_a_stroke_is_that_of_the_path():
    pen = {"stroke": "red", "width": 3, "join": "round"}
    for paint in (pen, {"fill": "gold", **pen}, {"dash": (5, 3)}):
        text = v.text("Quay", (20, 90), 90, **paint)
        assert (pixels(text) == pixels(v.shape(text.path, **paint))).all()
        assert (pixels(text.blur(2)) == pixels(v.shape(text.path, **paint).blur(2))).all()


@pytest.mark.parametrize(("align", "left"), [("left", 0), ("center", -65), ("right", -130)])
def test_tracking_goes_between_letters(bars, align, left):
    text = v.text("aab", (0, 0), 100, font=bars, align=align, tracking=10)
    assert [each.at[0] - left for each in text.letters] == pytest.approx([0, 50, 90])


def test_tracking_parts_ligatures_and_leaves_joined_scripts_whole():
    assert [each.string for each in v.text("off").letters] == ["o", "ff"]
    assert [each.string for each in v.text("off", tracking=1).letters] == ["o", "f", "f"]
    assert v.text("مرحبا", tracking=5).path == v.text("مرحبا").path
    accented = v.text("ax\u0301", tracking=5).letters[1]
    assert accented.bounds.width == pytest.approx(v.text("x\u0301").bounds.width)


@pytest.mark.parametrize(
    ("string", "wrap", "lines"),
    [
        ("aa aa aa", 200, ["aa aa", "aa"]),
        ("aa aa aa", 199, ["aa", "aa", "aa"]),
        ("aa   aa\n\naaaaa", 120, ["aa", "aa", "", "aaa", "aa"]),
        ("aa", 0, ["a", "a"]),
    ],
)
def test_wrapping(bars, string, wrap, lines):
    text = v.text(string, (5, 7), 100, font=bars, wrap=wrap)
    assert lines_of(text) == lines
    assert text.path == v.text("\n".join(lines), (5, 7), 100, font=bars).path


def test_lines_break_after_hyphens_and_between_ideographs():
    assert lines_of(v.text("to sea-green", size=10, wrap=40)) == ["to sea-", "green"]
    assert lines_of(v.text("魚魚魚。魚", size=10, wrap=31)) == ["魚魚", "魚。魚"]


def test_a_wrapped_line_keeps_its_paragraphs_direction():
    text = v.text("שלום שלום abc!", size=20, wrap=95, font="DejaVu Sans")
    a, *_, mark = (each for each in text.letters if each.at[1] > 0)
    assert (a.string, mark.string) == ("a", "!") and mark.at[0] < a.at[0]


@given(st.text("AVfil.- \n", max_size=40), st.floats(20, 120), st.floats(-1, 4))
def test_no_line_is_wider_than_wrap_and_no_letter_is_lost(string, wrap, tracking):
    text = v.text(string, size=20, wrap=wrap, tracking=tracking)
    assert all(20 * line.width <= wrap + 1e-6 for line in media().typesetter.lines(text.lettering))
    assert "".join(each.string for each in text.letters) == "".join(string.split())


@pytest.mark.parametrize(("weight", "width"), [(400, 100), (650, 100), (100, 150), (900, 50)])
def test_axes_of_a_variable_font(bars, weight, width):
    a, b = v.text("ab", size=100, font=bars, weight=weight, axes={"wdth": width}).letters
    across = 100 * stem(weight, width)
    assert a.bounds == pytest.approx((0, -50, across, 0), abs=0.01)
    assert b.at[0] == pytest.approx(across + 10, abs=0.1)


def test_an_axis_holds_at_its_ends(bars):
    assert v.text("a", font=bars, weight=1e6).path == v.text("a", font=bars, weight=900).path


@pytest.mark.parametrize(
    ("font", "weight", "face"),
    [
        (None, 700, "Source Sans Pro Bold"),
        (None, 1000, "Source Sans Pro Black"),
        (None, 420, None),
        ("Source Sans Pro Italic", 300, "Source Sans Pro Light Italic"),
        ("DejaVu Sans", 700, "DejaVu Sans Bold"),
    ],
)
def test_weight_chooses_the_nearest_face_of_a_family(font, weight, face):
    assert v.text("Ag", font=font, weight=weight).path == v.text("Ag", font=face).path


def test_a_fallback_font_takes_the_weight():
    assert v.text("ש", weight=700).path == v.text("ש", font="DejaVu Sans Bold").path


@pytest.mark.parametrize(("align", "x"), [("left", 50), ("center", 150), ("right", 250)])
def test_text_along_a_line_is_the_text_moved(align, x):
    line, string = v.Path.polyline([(50, 80), (250, 80)]), "A line that is longer\nthan its path"
    on_it = v.text(string, (7, 9), 30, align=align).along(line)
    beside = v.text(string, (x, 80), 30, align=align)
    assert len(on_it.children) == len(beside.letters)
    for placed, letter in zip(on_it.children, beside.letters, strict=True):
        assert placed.bounds == pytest.approx(letter.bounds, abs=1e-6)


def test_text_along_a_circle_stands_on_it_and_goes_round(bars):
    ring = v.text("aaaaa", size=50, font=bars).along(v.Path.circle((0, 0), 100), u=0.95)
    for n, placed in enumerate(ring.children):
        angle = 0.95 * math.tau + (10 + 20 * n) / 100
        foot, head = placed.transform.apply([(10 + 20 * n, 0), (10 + 20 * n, -25)])
        outwards = np.array([math.cos(angle), math.sin(angle)])
        assert foot == pytest.approx(100 * outwards, abs=0.1)
        assert head == pytest.approx(125 * outwards, abs=0.2)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda _: v.text("a", tracking=math.nan), "`tracking` is NaN"),
        (lambda _: v.text("a", tracking=-1e300), "`tracking` is too large"),
        (lambda _: v.text("a", wrap=-1), "greatest width"),
        (lambda _: v.text("a", wrap="wide"), "`wrap` must be a number"),
        (lambda _: v.text("a", weight="bold"), "700 for bold"),
        (lambda _: v.text("a", wieght=700), "Did you mean 'weight'"),
        (lambda _: v.text("a", font=3), "`font` takes a file"),
        (lambda _: v.text("a", font="Sorce Sans Pro"), "Did you mean"),
        (lambda _: v.text("a", axes=80), "values by tag"),
        (lambda _: v.text("a", axes={"wdth": 80}), "not a variable font"),
        (lambda font: v.text("a", font=font, axes={"width": 80}), "wdth"),
        (lambda _: v.text("a").along(v.circle((0, 0), 9)), r"shape's `\.path`"),
        (lambda _: v.text("ab").as_crowd(move=np.zeros((3, 2))), "each of the 2 letters"),
        (lambda _: v.text("ab").as_crowd(angle=[1, 2, 3]), "angle"),
        (lambda _: v.text("ab", stroke="red").as_crowd(), "plain fills"),
        (lambda _: v.text("a").along(v.Path()), "some length"),
        (lambda _: v.text("a").along(v.Path.circle(), math.nan), "`u` is NaN"),
    ],
)
def test_bad_input_is_refused_where_it_is_given(bars, make, message):
    with pytest.raises(v.VivantError, match=message):
        make(bars)
