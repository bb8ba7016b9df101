import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tinycss2.color4 import parse_color

import vivant as v
from vivant.picture.css_color import NAMES

CSS = [
    "gold", " RebeccaPurple ", "#012", "#0128", "#A1b2C3", "#a1b2c380", "transparent",
    "rgb(40, 200, 90)", "RGBA(40,200,90,.5)", "rgb(10% 50% 90% / 25%)", "hsl(200, 80%, 40%)",
    "hsl(-0.25turn 50% 50% / .5)", "hwb(120 20% 30%)", "oklch(70% 0.1 200)", "oklab(0.5 0.1 -0.05)",
    "color(srgb 0.2 50% 1 / 0.3)", "hsl(100grad 40 60)", "hwb(2rad 80% 60%)", "rgb(0 1e2 9)",
    "oklab(60% -20% 20%)", "hsla(30deg, 100%, 50%, 20%)", *sorted(NAMES.keys() - {"none"}),
]  # fmt: skip


def test_css_colours_match_chromium(chromium):
    with chromium.new_page() as page:
        theirs = page.evaluate(
            """names => names.map(name => {
                document.body.style.color = `color-mix(in srgb, ${name} 100%, red 0%)`;
                const { color } = getComputedStyle(document.body);
                return color.match(/-?[\\d.]+(e-?\\d+)?/g).map(Number);
            })""",
            CSS,
        )
    for name, channels in zip(CSS, theirs, strict=True):
        assert v.color(name) == pytest.approx([*channels, 1][:4], abs=1 / 255), name


@pytest.mark.parametrize(
    ("given_color", "words"),
    [
        ("goldd", "Did you mean 'gold'"),
        ("light blue", "Did you mean 'lightblue'"),
        ("ff8800", "Did you mean '#ff8800'"),
        ((255, 128, 0), "Divide by 255"),
        ((0, float("nan"), 0), "NaN"),
        ((1, 0), "RGB"),
        ("currentcolor", "Unknown colour"),
        ("#12345", "Unknown colour"),
        ("#12g456", "Unknown colour"),
        ("rgb(1 2)", "as hex, rgb"),
        ("rgb(nan 0 0)", "as hex, rgb"),
        ("oklab(1e300 0 0)", "as hex, rgb"),
        ("lab(50 0 0)", "as hex, rgb"),
    ],
)
def test_a_bad_colour_names_its_cause(given_color, words):
    with pytest.raises(v.VivantError, match=words):
        v.circle((0, 0), 1, fill=given_color)


@given(st.floats(-720, 720), st.floats(0, 1), st.floats(0, 1))
def test_hsl_is_the_same_on_numbers_and_arrays(hue, saturation, lightness):
    many = v.hsl(np.array([hue]), saturation, lightness, 0.5)
    assert many[0] == pytest.approx(v.hsl(hue, saturation, lightness, 0.5), abs=1e-9)


@given(
    st.sampled_from(["rgb", "hsl", "hwb"]),
    st.floats(-400, 400),
    st.floats(0, 100),
    st.floats(0, 100),
)
def test_css_functions_match_a_css_library(name, first, second, third):
    text = f"{name}({first} {second} {third} / 40%)"
    theirs = np.clip(parse_color(text).to("srgb").coordinates, 0, 1)
    assert v.color(text) == pytest.approx([*theirs, 0.4], abs=1e-9)


def test_mix_takes_numbers_points_and_colours():
    amounts = np.array([0, 0.5])
    assert v.mix(2, 4, 0.25) == 2.5
    assert v.mix(2, 4, amounts).tolist() == [2, 3]
    assert v.mix((0, 0), (2, 4), amounts).tolist() == [[0, 0], [1, 2]]
    assert v.mix(np.zeros(2), np.array([2, 4]), amounts).tolist() == [0, 2]
    assert v.mix("red", "blue") == (0.5, 0, 0.5, 1)
    assert v.mix("black", (1, 1, 1), amounts).tolist() == [[0, 0, 0, 1], [0.5, 0.5, 0.5, 1]]


def test_a_gradient_to_transparent_keeps_its_hue():
    fading = v.linear_gradient((0, 0), (100, 0), ["white", "transparent"])
    pixels = v.rasterize(v.rect(0, 0, 100, 1, fill=fading), (100, 1))
    assert pixels[0, 50].tolist() == pytest.approx([255, 255, 255, 126], abs=3)
