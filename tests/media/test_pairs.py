"""The table of pairs, against HarfBuzz on each whole string."""

import numpy as np
import pytest

import vivant as v
from vivant.media.fonts.glyphs import TYPESETTER
from vivant.media.fonts.pairs import is_paired, paired_letters, paired_outlines

PRINTABLE = [chr(code) for code in range(32, 127)]


def test_plain_strings_are_laid_out_as_harfbuzz_does():
    rng = np.random.default_rng(0)
    strings = ["".join(rng.choice(PRINTABLE, rng.integers(40))) for _ in range(1500)]
    strings += [f"f{a}{b}" for a in PRINTABLE for b in "fijlt"] + [" 1/2 ", "", "  ", "AV.T,y"]
    aligns = "left", "center", "right"
    texts = [v.text(string, align=aligns[n % 3]) for n, string in enumerate(strings)]
    texts = list(filter(is_paired, texts))
    owners, codes, places = paired_letters(texts)
    wanted = [
        (n, glyph.outline, line.left + glyph.x, glyph.y)
        for n, text in enumerate(texts)
        for line in TYPESETTER.lines(text.lettering)
        for glyph in line.glyphs
    ]
    rows, outlines, x, y = zip(*wanted, strict=True)
    assert len(texts) > 1900 and owners.tolist() == list(rows) and not any(y)
    assert [paired_outlines()[code] for code in codes.tolist()] == list(outlines)
    assert abs(places - x).max() < 1e-9


@pytest.mark.parametrize(
    "options",
    [
        {"string": "soft"},
        {"string": "two\nlines"},
        {"string": "café"},
        {"string": "bold", "weight": 700},
        {"string": "wide", "tracking": 1},
        {"string": "in a box", "wrap": 9},
    ],
)
def test_any_other_text_is_shaped(options):
    assert not is_paired(v.text(**options))
