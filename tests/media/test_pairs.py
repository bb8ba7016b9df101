"""The table of pairs, against HarfBuzz on each whole string."""

import numpy as np
import pytest

import vivant as v
from vivant.media.fonts.glyphs import TYPESETTER
from vivant.media.fonts.pairs import paired_line
from vivant.paint.kernels.crowds.from_draws import crowd_of
from vivant.paint.plan.display_list import Draw

PRINTABLE = [chr(code) for code in range(32, 127)]


def test_plain_strings_are_laid_out_as_harfbuzz_does():
    rng = np.random.default_rng(0)
    strings = ["".join(rng.choice(PRINTABLE, rng.integers(40))) for _ in range(1500)]
    strings += [f"f{a}{b}" for a in PRINTABLE for b in "fijlt"] + [" 1/2 ", "", "  ", "AV.T,y"]
    aligns = "left", "center", "right"
    texts = [v.text(it, (0, n), 1, align=aligns[n % 3]) for n, it in enumerate(strings)]
    crowd = crowd_of([Draw(text, v.Transform(), (0, 0, 9, 9)) for text in texts])
    wanted = [
        (glyph.outline, (line.left + glyph.x, n + glyph.y))
        for n, text in enumerate(texts)
        for line in TYPESETTER.lines(text.lettering)
        for glyph in line.glyphs
    ]
    outlines, places = zip(*wanted, strict=True)
    assert 10 < [paired_line(text) for text in texts].count(None) < 100
    assert [crowd.poses[number] for number in crowd.pose] == list(outlines)
    assert abs(crowd.at - places).max() < 1e-9


@pytest.mark.parametrize(
    "options",
    [
        {"string": "soft"},
        {"string": "off"},
        {"string": "a\tb\x7f"},
        {"string": "two\nlines"},
        {"string": "café"},
        {"string": "bold", "weight": 700},
        {"string": "wide", "tracking": 1},
        {"string": "in a box", "wrap": 9},
    ],
)
def test_any_other_text_is_shaped(options):
    assert paired_line(v.text(**options)) is None
