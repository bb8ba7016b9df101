"""`p.fills` against the painter's own strokes, clips and gradients, and against formulas."""

import math

import numpy as np
import pytest
from compiling import same
from pixels import psnr

import vivant as v
from vivant.geometry.paths.boolean import difference, intersection
from vivant.picture.color import Color

ZIGZAG = v.Path.polyline([(20, 150), (60, 40), (100, 150), (120, 60), (180, 70), (150, 170)])
WAVE = v.Path.from_svg("M20 100C60-40 140 240 180 100")
DISC, RAINBOW = v.Path.circle((100, 100), 70), ["crimson", "gold", "navy"]
STRIPES = v.group(
    v.shape(DISC, fill="darkorange"),
    [v.rect(x, 0, 20, 200, fill="white", stroke="black", width=4) for x in (40, 90, 140)],
)
PICTURES = {
    **{
        f"{cap} caps, {join} joins": v.shape(ZIGZAG, stroke="navy", width=14, cap=cap, join=join)
        for cap, join in [("butt", "miter"), ("round", "round"), ("square", "bevel")]
    },
    "a translucent curve": v.shape(WAVE, stroke="#f008", width=30),
    "a ring": v.shape(DISC, fill="gold", stroke="#00f8", width=20),
    "a pen wider than its curve": v.circle((100, 100), 20, stroke="teal", width=30),
    "dashes": v.shape(WAVE, stroke="navy", width=8, dash=(20, 9), dash_offset=5),
    "dots": v.line((20, 90), (180, 90), stroke="navy", width=9, dash=(0, 15), cap="round"),
    "a stretched pen": v.shape(DISC, stroke="navy", width=12).scale(1.2, 0.5),
    "clipped stripes": STRIPES.isolate().clip(DISC),
    "a clip of several shapes": STRIPES.clip([v.circle((x, 100), 45) for x in (70, 130)]),
    "a fade as one": STRIPES.fade(0.5),
    "a tint and a hard shadow": STRIPES.tint("cyan").shadow((9, 9), 0),
    "a linear gradient": v.shape(DISC, fill=v.linear_gradient((60, 40), (150, 140), RAINBOW)),
    "a radial gradient": v.shape(DISC, fill=v.radial_gradient((80, 80), 90, ["gold", "red"])),
    "a fading gradient": v.shape(DISC, fill=v.linear_gradient((30, 0), (170, 0), ["red", "#f000"])),
    "a hard stop": v.shape(DISC, fill=v.linear_gradient((0, 0), (200, 0), RAINBOW, [0.5, 0.5, 1])),
    "text": v.text("Koi", (10, 130), 110, "navy"),
    "a crowd": v.circles([(60, 60), (90, 90), (150, 150)], 30, ["red", "#00f8", "gold"]),
    "a drawing": v.image((STRIPES, (150, 200))),
}


@pytest.mark.parametrize("name", PICTURES)
def test_fills_are_flat_and_look_like_the_picture(name):
    fills = PICTURES[name].fills
    assert all(type(each.fill) is Color and each.stroke is None for each in fills)
    wanted, got = (
        v.rasterize(v.group(each).scale(2), (400, 400), "silver")[..., :3]
        for each in (PICTURES[name], fills)
    )
    assert wanted.std() > 5
    assert psnr(got, wanted) > 36


def test_what_needs_no_cutting_keeps_its_curves_and_neighbours_of_one_colour_join():
    eyes = [v.circle((x, 100), 5, fill="black") for x in (80, 120)]
    body, pair = v.group(v.shape(DISC, fill="red"), eyes).clip(v.rect(0, 0, 200, 200)).fills
    assert body.path == DISC
    assert pair.path == v.Path.join(*(each.path for each in eyes))
    assert v.group().fills == v.shape(DISC, fill="red").clip(v.rect(500, 0, 9, 9)).fills == ()


def area(path):
    total = 0.0
    for ring in np.split(path.points, np.cumsum(path.verbs != 4)[path.verbs == 4]):
        total += ring[:, 0] @ np.roll(ring[:, 1], -1) - ring[:, 1] @ np.roll(ring[:, 0], -1)
    return total / 2


def test_two_discs_meet_in_a_lens():
    one, other = v.Path.circle(), v.Path.circle((1, 0))
    lens = 2 * math.pi / 3 - math.sqrt(3) / 2
    assert area(intersection(one, [other], 1e-4)) == pytest.approx(lens, rel=2e-3)
    assert area(difference(one, [other], 1e-4)) == pytest.approx(math.pi - lens, rel=2e-3)


@pytest.mark.parametrize("seed", range(20))
def test_tangled_polygons_with_shared_corners_and_edges_are_cut_point_for_point(seed):
    rng = np.random.default_rng(seed)
    a, b, c = (
        v.Path.join(v.Path.polygon(rng.integers(0, 6, (9, 2)) * 0.7), even_odd=rng.random() < 0.5)
        for _ in range(3)
    )
    points = rng.uniform(0, 3.5, (2000, 2))
    inside, covered = a.contains(points), b.contains(points) | c.contains(points)
    assert (intersection(a, [b, c], 0.01).contains(points) == (inside & covered)).all()
    assert (difference(a, [b, c], 0.01).contains(points) == (inside & ~covered)).all()
    assert intersection(a, [a], 0.01) is a


@pytest.mark.parametrize(
    ("picture", "part"),
    [
        (STRIPES.blur(2), "blur"),
        (STRIPES.blend("multiply"), "blend mode"),
        (STRIPES.mask(STRIPES.fade(0.5)), "soft mask"),
        (v.image(np.zeros((2, 2))), "image"),
    ],
)
def test_what_has_no_outline_is_named(picture, part):
    with pytest.raises(v.VivantError, match=f"Take out its {part}"):
        _ = picture.fills


def test_a_page_makes_the_same_fills():
    names = "clipped stripes", "dashes", "a radial gradient", "round caps, round joins"
    pictures = [PICTURES[name] for name in names]

    def summary():
        return [[(each.path.length, tuple(each.fill)) for each in it.fills] for it in pictures]

    same(summary, tolerance=1e-6)
