"""Random nests of every node and effect look the same in vector files as in pixels."""

import numpy as np
import pytest
from PIL import Image
from pixels import over, psnr
from viewers import draw_pdf, draw_svg, screenshot, seek, show_inline, tweened_to

import vivant as v
from vivant.paint.pdf.document import to_pdf
from vivant.paint.svg import to_svg

SIZE = (120, 80)
NOISE = np.random.default_rng(0).integers(0, 255, (4, 4, 4), np.uint8)
PIXELS = np.asarray(Image.fromarray(NOISE).resize((40, 30)))
CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


@pytest.fixture(scope="module")
def page(chromium):
    with chromium.new_page(viewport={"width": 120, "height": 80}) as page:
        yield page


def leaf(rng):
    kind, at = rng.integers(10), rng.uniform((0, 0), (100, 60))
    color = (*rng.random(3), rng.choice([1, 0.6]))
    badge = v.group(v.circle((9, 9), 12, fill=color), v.text("ab", (0, 15)))
    return [
        lambda: v.circle(at, 25, fill=color),
        lambda: v.rect(*at, 50, 30, fill=color),
        lambda: v.text("Hamb ur", at, 28, color),
        lambda: v.image(PIXELS, at),
        lambda: v.crowd(PIXELS, rng.uniform(0, 90, (3, 2)), rng.random(3)),
        lambda: v.mesh(PIXELS, CORNERS * 50 + at, CORNERS, [(0, 1, 2)]),
        lambda: v.image((badge, (20, 20)), at, (50, 50)),
        lambda: v.lines(rng.uniform(0, 90, (3, 2)), rng.uniform(0, 90, (3, 2)), color, 3),
        lambda: v.image(PIXELS[::8, ::8], at, (50, 40), smooth=False),
        lambda: v.rect(0, 0, *SIZE, fill=color),
    ][kind]()


def changed(picture, rng):
    return [
        lambda: picture.fade(0.6),
        lambda: picture.clip(v.circle((60, 40), 38)),
        lambda: picture.mask(leaf(rng)),
        lambda: picture.blur(2.5),
        lambda: picture.tint("#fa8"),
        lambda: picture.shadow((3, 3), rng.choice([0, 2.5])),
        lambda: picture.glow(3),
        lambda: picture.isolate(),
        lambda: picture.blend(str(rng.choice(["add", "multiply", "screen", "difference"]))),
        lambda: picture.rotate(v.Turn.degrees(25), (60, 40)),
        lambda: picture.scale(1.3, 0.8).move(-5, 7),
        lambda: picture.key("k"),
    ][rng.integers(12)]()


def nest(rng, depth):
    if not depth:
        return leaf(rng)
    picture = v.group([nest(rng, depth - 1) for _ in range(rng.integers(1, 4))])
    for _ in range(rng.integers(3)):
        picture = changed(picture, rng)
    return picture


@pytest.mark.parametrize("seed", [*range(12), 25, 85, 234, 486])
def test_in_svg_pdf_and_animated_svg(page, seed):
    backdrop = v.rect(-9, -9, 200, 200, fill="#468") if seed % 3 else None
    picture = v.group(backdrop, nest(np.random.default_rng(seed), 3))
    expected = over(v.rasterize(picture, SIZE), 255)
    assert psnr(over(draw_svg(page, to_svg(picture, SIZE), SIZE), 255), expected) > 32
    assert psnr(draw_pdf(to_pdf(picture, SIZE), SIZE), expected) > 32
    svg, t = tweened_to(picture, SIZE)
    show_inline(page, svg)
    seek(page, t)
    assert psnr(over(screenshot(page, SIZE), 255), expected) > 32
