"""Faint paint, tiles that abut, stretched meshes and long paths, in every painter of pixels."""

import numpy as np
import pytest
from browsing import Easel
from hypothesis import given
from hypothesis import strategies as st
from pixels import psnr, shrink

import vivant as v
from vivant.limits import PATH_POINTS
from vivant.paint.canvas.packed import KeptSteps
from vivant.paint.kernels.paths.outlines import borrow_outlines
from vivant.paint.kernels.paths.scanlines import path_coverage
from vivant.paint.painters import make_painter
from vivant.paint.raster import straighten
from vivant.paint.renderer import SceneRenderer

pytestmark = pytest.mark.filterwarnings("ignore:No GPU was found")

ORANGE = np.array([255, 153, 51])
WHITE = np.full((4, 4, 4), 255, np.uint8)
SQUARE = v.Path.rect(-5, -5, 10, 10)


@pytest.fixture(scope="module", params=["cpu", "gpu", "webgl", "canvas"])
def paint(request):
    """From pictures on black to their RGB."""

    def on_black(pictures, size):
        return v.group(v.rect(0, 0, *size, fill="black"), pictures)

    if request.param in ("cpu", "gpu"):
        yield lambda pictures, size: straighten(
            make_painter(request.param, size).paint(on_black(pictures, size))
        )[..., :3].astype(int)
        return
    with request.getfixturevalue("chromium").new_page() as page:
        easel, gpu = Easel(page), "always" if request.param == "webgl" else "never"
        yield lambda pictures, size: easel.paint(on_black(pictures, size), size, gpu)[
            ..., :3
        ].astype(int)


def orange(alpha):
    return *ORANGE / 255, alpha


FAINT_CROWDS = {
    "discs": lambda at, alpha: v.circles(at, 6, orange(alpha)),
    "lines": lambda at, alpha: v.lines(at - (8, 0), at + np.array([8, 0]), orange(alpha), 4),
    "thin lines": lambda at, alpha: v.lines(at - (8, 0), at + np.array([8, 0]), orange(1), alpha),
    "poses": lambda at, alpha: v.crowd(
        v.Path.polygon([(-9, -9), (9, -9), (0, 9)]), at, color=orange(alpha)
    ),
    "sprites": lambda at, alpha: v.crowd(v.image(WHITE), at, scale=3, color=orange(alpha)),
    "a loop": lambda at, alpha: [v.circle(each, 6, fill=orange(alpha)) for each in at],
}


@pytest.mark.parametrize("kind", FAINT_CROWDS)
@pytest.mark.parametrize(
    ("count", "alpha"),
    [(5000, 0.02), (5000, 0.005), (5000, 0.0019), (300, 0.0019), (300, 0.07), (60, 0.02)],
)
def test_a_faint_crowd_blends_exactly(paint, kind, count, alpha):
    pixels = paint(FAINT_CROWDS[kind](np.full((count, 2), 10.5), alpha), (21, 21))
    assert np.abs(pixels[10, 10] - ORANGE * (1 - (1 - alpha) ** count)).max() <= 3


def test_faint_members_of_many_colours_blend_in_order(paint):
    rng, wanted = np.random.default_rng(1), np.zeros((8, 40, 3))
    lefts, colors = rng.integers(0, 30, 3000), rng.uniform(0, (1, 1, 1, 0.01), (3000, 4))
    colors[1500, 3] = 1
    for left, color in zip(lefts, colors, strict=True):
        wanted[:, left : left + 10] += (255 * color[:3] - wanted[:, left : left + 10]) * color[3]
    crowd = v.crowd(SQUARE, np.c_[lefts + 5, 0 * lefts + 4], color=colors)
    assert np.abs(paint(crowd, (40, 8)) - wanted).max() <= 3


def test_faint_light_adds_up(paint):
    pictures = [v.circle((10, 10), 6, fill=orange(0.0019)).blend("add") for _ in range(400)]
    assert np.abs(paint(pictures, (20, 20))[10, 10] - ORANGE * 400 * 0.0019).max() <= 3


def test_faint_paint_carries_on_past_one_batch():
    count, alpha = 200_000, 0.0019
    at = np.where(np.arange(count)[:, None] % 2000 == 0, 4.0, -99.0).repeat(2, axis=1)
    pixel = v.rasterize(v.circles(at, 3, orange(alpha)), (8, 8), "black")[4, 4, :3]
    assert np.abs(pixel - ORANGE * (1 - (1 - alpha) ** 100)).max() <= 1


FAINT_STEPS = {
    "a disc": lambda a: v.circle((10, 10), 6, fill=orange(a)),
    "a veil": lambda a: v.rect(0, 0, 20, 20, fill=orange(a)),
    "a stroke": lambda a: v.polyline([(0, 10), (20, 10), (20, 20)], stroke=orange(a), width=4),
    "a gradient": lambda a: v.rect(
        0, 0, 20, 20, fill=v.radial_gradient((0, 0), 9, [orange(0), orange(a)])
    ),
    "an image": lambda a: v.image(np.full((20, 20, 3), ORANGE, np.uint8)).fade(a),
    "a group": lambda a: v.group(v.circle((10, 10), r, fill=orange(1)) for r in (4, 6)).fade(a),
    "a crowd": lambda a: v.circles([(10, 10)], 6, orange(a)),
    "sprites": lambda a: v.crowd(v.image(WHITE), [(10, 10)], scale=3, color=orange(a)),
    "lighten": lambda a: v.circle((10, 10), 6, fill=orange(a)).blend("lighten"),
}


@pytest.mark.parametrize("kind", FAINT_STEPS)
@pytest.mark.parametrize("alpha", [0.02, 0.0019])
def test_faint_kept_paint_builds_up_exactly(kind, alpha):
    @v.animation(size=(20, 20), background="black", clear=False)
    def scene(f):
        yield FAINT_STEPS[kind](alpha)

    renderer = SceneRenderer(v.Run(scene))
    for seconds in (6, 2):
        wanted = ORANGE * (1 - (1 - alpha) ** (1 + 60 * seconds))
        assert np.abs(renderer.frame(seconds)[10, 10, :3] - wanted).max() <= 3


@pytest.fixture(scope="module")
def easel(chromium):
    with chromium.new_page() as page:
        yield Easel(page)


@pytest.mark.parametrize("kind", FAINT_STEPS)
@pytest.mark.parametrize("background", ["black", None])
def test_faint_kept_paint_builds_up_exactly_in_a_browser(easel, kind, background):
    alpha, size, color = 0.0019, (20, 20), background and v.Color(0, 0, 0, 1)
    for wipe in (True, False):
        kept = KeptSteps([FAINT_STEPS[kind](alpha)] * 150, color, 1.0, (0, 0, *size), wipe)
        pixel = easel.show(easel.packer.pack(v.group(), size, {}, kept), size)[10, 10]
    assert np.abs(pixel[:3] * (pixel[3] / 255) - ORANGE * (1 - (1 - alpha) ** 300)).max() <= 3


def grid(side):
    return np.mgrid[0:side, 0:side].reshape(2, -1).T * 10.0


TILES = {
    "a few": lambda: [v.rect(x, y, 20, 20, fill="white") for x in (0, 20, 40) for y in (0, 20, 40)],
    "a loop": lambda: [v.rect(x, y, 10, 10, fill="white") for x, y in grid(6)],
    "bricks": lambda: [v.rect(x - y % 20 / 2, y, 10, 10, fill="white") for x, y in grid(7)],
    "paths": lambda: [v.shape(SQUARE, fill="white").move(x + 5, y + 5) for x, y in grid(6)],
    "images": lambda: [v.image(WHITE, (x, y), (10, 10)) for x, y in grid(6)],
    "square pixels": lambda: [v.image(WHITE, (x, y), (10, 10), smooth=False) for x, y in grid(6)],
    "a crowd": lambda: v.crowd(SQUARE, grid(6) + 5, color="white"),
    "turned sprites": lambda: v.crowd(v.image(WHITE), grid(6) + 5, np.arange(36) * np.pi / 2, 2.5),
    "a quarter turn": lambda: (
        v.crowd(SQUARE, grid(6) * (1, 2) + 5, scale=(1, 2), color="white")
        .rotate(v.Turn.degrees(90))
        .move(60, 0)
    ),
    "thousands, shuffled": lambda: v.crowd(
        SQUARE, np.random.default_rng(0).permutation(grid(70)) / 9, scale=1 / 9, color="white"
    ),
    "among particles": lambda: [
        [v.rect(x, 0, 30, 60, fill="white") for x in (0, 30)],
        [
            v.rect(x, y, 1, 1, fill="white")
            for x, y in np.random.default_rng(0).uniform(0, 60, (600, 2))
        ],
    ],
    "slivers": lambda: [v.rect(x / 2, 0, 0.5, 60, fill="white") for x in range(120)],
}


@pytest.mark.parametrize("kind", TILES)
@pytest.mark.parametrize("shift", [0, 0.3])
def test_tiles_that_abut_show_no_seams(paint, kind, shift):
    pixels = paint(v.group(TILES[kind]()).scale(1.35).move(shift, shift), (90, 90))
    assert pixels[1:80, 1:80].min() == 255


def test_translucent_tiles_neither_part_nor_overlap(paint):
    tiles = v.group(v.rect(x, y, 10, 10, fill=(1, 1, 1, 0.4)) for x, y in grid(6))
    assert np.abs(paint(tiles.scale(1.35), (90, 90))[1:80, 1:80] - 102).max() <= 1


def test_edges_that_abut_nothing_stay_between_pixels(paint):
    apart = [v.rect(2.25, 2, 8.25, 4, fill="white"), v.rect(10.5, 12, 5, 4, fill="white")]
    pixels = paint(apart, (20, 20))[..., 0]
    assert np.abs(pixels[[3, 3, 13], [2, 10, 10]] - (191, 128, 128)).max() <= 2


def turned_mesh(source, far):
    uv = np.mgrid[0:21, 0:21].reshape(2, -1).T / 20
    first = (21 * np.arange(20)[:, None] + np.arange(20)).reshape(-1, 1)
    vertices = uv * 100
    vertices[-1] += far
    triangles = np.vstack([first + np.array([0, 1, 21]), first + np.array([1, 22, 21])])
    return v.mesh(source, vertices, uv, triangles).rotate(v.Turn.radians(0.3)).move(35, 5)


@pytest.mark.parametrize("is_drawn", [False, True])
def test_one_far_vertex_leaves_the_rest_of_a_mesh_as_smooth(paint, is_drawn):
    lines = [v.text("Hamburgefonts" * 2, (0, y), size=60, fill="white") for y in range(60, 800, 70)]
    source = (v.group(lines), (800, 800)) if is_drawn else v.rasterize(lines, (800, 800))
    before, after = (paint(turned_mesh(source, far), (140, 140))[:100, :100] for far in (0, 9000))
    assert before.std() > 20
    assert psnr(before, after) > 40


def test_each_part_of_a_mesh_is_as_sharp_as_its_own_scale_allows(paint):
    stripes = np.repeat(np.arange(256) // 2 % 2 * 255, 3).reshape(1, -1, 3).repeat(8, 0)
    corners = [(x, y) for x in (0, 128, 137) for y in (0, 8)]
    uv = [(u, w) for u in (0, 0.5, 1) for w in (0, 1)]
    mesh = v.mesh(
        stripes.astype(np.uint8), corners, uv, [(0, 1, 2), (1, 2, 3), (2, 3, 4), (3, 4, 5)]
    )
    row = paint(mesh, (137, 8))[4, :, 0]
    assert np.abs(row[:124] - stripes[0, :124, 0]).max() <= 40
    assert np.abs(row[129:136] - 128).max() <= 20


def winding_numbers(points, size, fine):
    y, x = (np.mgrid[0 : size * fine, 0 : size * fine] + 0.5) / fine
    windings = np.zeros(x.shape, int)
    for (x0, y0), (x1, y1) in zip(points, np.roll(points, -1, axis=0), strict=True):
        side = (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)
        windings += ((y0 <= y) & (y < y1) & (side > 0)).astype(int)
        windings -= (y1 <= y) & (y < y0) & (side < 0)
    return windings[..., None]


@given(st.integers(0, 2**32), st.booleans(), st.sampled_from([1, 5, 1e9]))
def test_scanlines_cover_what_the_winding_numbers_say(seed, even_odd, spread):
    points = 10 + np.random.default_rng(seed).normal(0, 8 * spread, (9, 2))
    windings = winding_numbers(points, 20, 16)
    wanted = shrink(windings % 2 if even_odd else windings != 0, 16)[..., 0] * 255
    path = v.Path(v.Path.polygon(points).verbs, points, even_odd)
    assert np.abs(path_coverage(path, v.Transform.move(3, 4), (3, 4, 23, 24)) - wanted).max() < 24


def ring(count, laps=1):
    turns = np.linspace(0, 2 * np.pi * laps, count)
    return 32 + 20 * np.c_[np.cos(turns), np.sin(turns)]


FROM_MIDDLE = np.hypot(*(np.mgrid[0:512, 0:512] + 0.5) / 8 - 32)[..., None]


def test_a_long_stroke_that_overlaps_itself_is_one_coat(paint):
    line = v.polyline(ring(9000, laps=7), stroke=(1, 1, 1, 0.5), width=6, join="round")
    assert np.abs(paint(line, (64, 64)) - shrink(abs(FROM_MIDDLE - 20) < 3, 8) * 127.5).max() < 16


def test_a_long_path_fills_and_clips(paint):
    path, wanted = v.Path.polygon(ring(5000)), shrink(FROM_MIDDLE < 20, 8) * 255
    for picture in v.shape(path, fill="white"), v.rect(0, 0, 64, 64, fill="white").clip(path):
        assert np.abs(paint(picture, (64, 64)) - wanted).mean() < 1


def test_a_pose_that_crosses_itself_millions_of_times_keeps_its_place_in_the_crowd(paint):
    # A star polygon whose every edge passes near the middle, and which winds round it 2,000 times.
    turns = np.arange(4001) * 2 * np.pi * 2000 / 4001
    star = v.Path.polygon(30 * np.c_[np.cos(turns), np.sin(turns)])
    colors = [(1, 0, 0, 1), (0, 1, 0, 0.5), (0, 0, 1, 1)]
    crowd = v.crowd([SQUARE, star], [(27, 32), (32, 32), (39, 32)], pose=[0, 1, 0], color=colors)
    pixels = paint(crowd, (64, 64))
    assert np.abs(pixels[32, [30, 33, 36]] - [(127, 128, 0), (0, 128, 0), (0, 0, 255)]).max() <= 3
    assert not pixels[0, 0].any()


def test_the_search_for_crossings_gives_up_on_such_a_pose():
    crowd = v.crowd(v.Path.polygon(np.random.default_rng(0).random((20_000, 2))), [(0, 0)], scale=9)
    v.rasterize(crowd, (9, 9))
    with borrow_outlines(crowd) as outlines:
        assert outlines.has_tangled
        assert not len(outlines.packs)


@pytest.mark.parametrize("join", ["miter", "round", "bevel"])
@pytest.mark.parametrize("cap", ["butt", "round", "square"])
def test_a_stroke_that_retraces_itself_a_thousand_times_looks_like_one_pass(paint, join, cap):
    there = [(12, 50), (20, 14), (34, 44), (50, 30)]
    pen = {"stroke": "white", "width": 8, "join": join, "cap": cap}
    once = v.Path.polyline(there)
    wanted = shrink(v.rasterize(v.shape(once, **pen).scale(8), (512, 512), "black"), 8)[..., :3]
    assert np.abs(paint(v.shape(v.Path.join(*[once] * 1000), **pen), (64, 64)) - wanted).max() < 32


def test_a_stroke_may_have_more_points_in_its_outline_than_a_path_can():
    count = PATH_POINTS.most // 3
    line = v.polyline(
        np.c_[np.linspace(0, 8, count), 4 + np.arange(count) % 2], stroke="white", width=2
    )
    assert v.rasterize(line, (8, 8))[4, 4, 3] == 255
