"""Every case as a Lottie on the move, between two frames, in lottie-web and in ThorVG."""

import numpy as np
import pytest
from conformance.cases import CASES, check
from conformance.effect_cases import EFFECT_CASES
from conformance.field_cases import FIELD_CASES
from lottie_players import assert_valid, running_players
from pixels import over, psnr, shrink

import vivant as v
from vivant.export.lottie import lottie

# ThorVG 1.0 has other formulas than the specification's for these modes, and for any mode where the
# layer that blends is translucent. lottie-web must pass the same files in full.
_OTHER_BLENDING = {
    *(f"blend-{mode}" for mode in ("soft-light", "hue", "color", "luminosity")),
    *(
        f"blend-{it}-of-a-layer"
        for it in ("soft-light", "hue", "saturation", "color", "luminosity")
    ),
    "isolate",
    "isolated-by-clip-then-isolate",
    "mask-does-not-isolate",
    "upright-clip-does-not-isolate",
}


@pytest.fixture(scope="module")
def players(chromium):
    with running_players(chromium, (64, 64)) as players:
        yield players


@pytest.mark.parametrize("case", CASES + EFFECT_CASES + FIELD_CASES, ids=repr)
def test_in_both_players(players, case):
    text = lottie([case.picture.move(2 * n - 3, 0) for n in range(4)], case.size, 1, quality=100)
    assert_valid(text)
    check(case, *players.frames("lottie-web", text, [1.5], case.size))
    (pixels,) = players.frames("ThorVG", text, [1.5], case.size)
    painted = v.rasterize(case.picture, case.size)
    if case.name in _OTHER_BLENDING:
        assert (
            psnr(pixels, painted) > 22 and np.abs(pixels[..., 3] - 1.0 * painted[..., 3]).max() < 9
        )
    elif "base64" in text or case.name == "mask-by-crowd":
        # It samples images up to a pixel aside, and gives a matte's sharp tips harder edges.
        assert np.abs(shrink(over(pixels) - over(painted), 8)).max() < 255 / 8
        assert psnr(pixels, painted) > 22
    else:
        check(case, pixels)
