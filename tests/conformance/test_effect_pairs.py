"""Each effect over each other one, as the CPU paints it: in SVG, on the move too, and in Lottie."""

import numpy as np
import pytest
from lottie_players import running_players
from pixels import over, shrink
from viewers import draw_svg, screenshot, seek, show_inline

import vivant as v
from vivant.export.animated_svg import animated_svg
from vivant.export.lottie import lottie
from vivant.paint.svg import to_svg

# Each takes a picture round the origin, and a time from 0 to 1.
EFFECTS = {
    "turn": lambda p, t: p.rotate(v.Turn.degrees(90 * t)),
    "fade": lambda p, t: p.fade(0.2 + 0.8 * t),
    "clip": lambda p, t: p.clip(v.circle((8 * t, 0), 16)),
    "mask": lambda p, t: p.mask(v.circle((0, 8 * t), 18, fill="#000c")),
    "blur": lambda p, t: p.blur(3 + 3 * t),
    "shadow": lambda p, t: p.shadow((8 * t, 6), 0, "blue"),
    "glow": lambda p, t: p.glow(3 + 2 * t),
    "tint": lambda p, t: p.tint(v.mix("#fffc", "#8f8c", t)),
    "multiply": lambda p, t: p.blend("multiply"),
    "isolate": lambda p, t: p.isolate(),
}
CELL, FRAMES, AT = 64, 5, 2.5
SIZE = (CELL * len(EFFECTS),) * 2
BAR = v.line((-12, 0), (12, 0), stroke="#c84", width=20, cap="butt")


def table(t):
    def cell(inner, outer):
        ground = v.rect(-CELL / 2, -CELL / 2, CELL, CELL, fill="#345")
        return v.group(ground, outer(v.group(inner(BAR, t)), t)).isolate()

    return v.group(
        cell(inner, outer).move(CELL * (x + 0.5), CELL * (y + 0.5))
        for y, inner in enumerate(EFFECTS.values())
        for x, outer in enumerate(EFFECTS.values())
    )


def assert_alike(pixels, picture, levels):
    errors = abs(shrink(over(pixels) - over(v.rasterize(picture, SIZE)), 4)).max(axis=2)
    worst = errors.reshape(len(EFFECTS), CELL // 4, len(EFFECTS), -1).max(axis=(1, 3))
    names = list(EFFECTS)
    assert not [f"{names[y]}, then {names[x]}" for y, x in np.argwhere(worst > levels)]


@pytest.fixture
def page(chromium):
    with chromium.new_page(viewport={"width": SIZE[0], "height": SIZE[1]}) as page:
        yield page


def test_svg(page):
    assert_alike(draw_svg(page, to_svg(table(0.6), SIZE), SIZE), table(0.6), 8)


def test_animated_svg(page):
    frames = [table(n / (FRAMES - 1)) for n in range(FRAMES)]
    show_inline(page, animated_svg(frames, SIZE, 1, quality=100))
    seek(page, AT)
    assert_alike(screenshot(page, SIZE), table(AT / (FRAMES - 1)), 12)


def test_lottie(chromium, monkeypatch):
    # Lottie has "screen" in place of a glow's "add". Here that is too dim, so this is one image.
    embedded = lottie([table(0.6)], SIZE, 1)
    monkeypatch.setattr("vivant.export.lottie.likeness._WORST_SPOT", np.inf)
    screened = lottie([table(0.6)], SIZE, 1)
    assert '"bm"' in screened and '"bm"' not in embedded
    glows = np.array(list(EFFECTS)) == "glow"
    with running_players(chromium, SIZE) as players:
        for text, levels in (embedded, 9), (screened, np.where(glows | glows[:, None], 56, 8)):
            assert_alike(*players.frames("lottie-web", text, [0], SIZE), table(0.6), levels)
