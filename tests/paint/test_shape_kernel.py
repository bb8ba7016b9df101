"""The shape kernel, against Skia at eight times the size."""

import numpy as np
import pytest
from pixels import shrink
from skia_reference import draw

import vivant as v
from vivant.geometry.transform import IDENTITY
from vivant.paint.cpu import CpuPainter
from vivant.paint.cpu.batches import CPU_PROFILE
from vivant.paint.kernels.shapes import commands
from vivant.paint.plan import draw_batches
from vivant.paint.plan.display_list import Draw, compile_pictures
from vivant.paint.raster import blank
from vivant.paint.skia.drawing import surface_over
from vivant.picture.effects import BLEND_MODES

SIZE, FINE = (70, 60), 8
GLASS = (0.2, 0.5, 0.9, 0.6)


def by_kernel(*shapes):
    raster, box = blank(SIZE), (0, 0, *SIZE)
    commands.paint_shapes(raster, None, [Draw(shape, place, box) for shape, place in shapes])
    return raster


def by_skia(shape, place):
    surface = surface_over(raster := blank((SIZE[0] * FINE, SIZE[1] * FINE)))
    draw(surface.getCanvas(), shape.transformed(place).scale(FINE))
    return shrink(raster.astype(float), FINE)


def random_path(rng, verbs):
    chosen = [0, *rng.choice(verbs, rng.integers(1, 7)), *[4] * rng.integers(2)]
    count = sum((1, 1, 2, 3, 0)[verb] for verb in chosen)
    return v.Path(chosen, rng.uniform(-5, 70, (count, 2)), even_odd=rng.random() < 0.5)


def random_place(rng):
    return v.Transform(*(np.array([1, 0, 0, 1, 0, 0]) + rng.uniform(-0.3, 0.3, 6)).tolist())


def test_fills_of_any_path_under_any_transform():
    for seed in range(60):
        rng = np.random.default_rng(seed)
        given = v.shape(random_path(rng, [0, 1, 1, 2, 3]), fill="white"), random_place(rng)
        assert abs(by_kernel(given) - by_skia(*given)).max() < 36, seed


@pytest.mark.parametrize("join", ["miter", "round", "bevel"])
@pytest.mark.parametrize("cap", ["butt", "round", "square"])
def test_strokes_of_lines(cap, join):
    for seed in range(25):
        rng = np.random.default_rng(seed)
        pen = {"width": 30 ** rng.random(), "cap": cap, "join": join, "miter_limit": 4}
        given = v.shape(random_path(rng, [0, 1, 1, 1]), stroke="white", **pen), random_place(rng)
        assert abs(by_kernel(given) - by_skia(*given)).max() < 30, seed


def test_a_round_stroke_of_curves_covers_what_lies_within_half_its_width():
    """Also at cusps and in tight bends, where offset curves fold over."""
    from scipy.spatial import cKDTree

    y, x = np.mgrid[: SIZE[1], : SIZE[0]] + 0.5
    for seed in range(40):
        rng = np.random.default_rng(seed)
        path, width = random_path(rng, [1, 2, 3, 3]), rng.uniform(4, 30)
        shape = v.shape(path, stroke="white", width=width, cap="round", join="round")
        away = cKDTree(path.point_at(np.linspace(0, 1, 3000))).query(np.dstack([x, y]))[0]
        alpha = by_kernel((shape, IDENTITY))[..., 3]
        assert (alpha[away < width / 2 - 0.8] == 255).all(), seed
        assert not alpha[away > width / 2 + 0.8].any(), seed


def test_a_wide_arc_ends_square_to_its_curve():
    arc = v.arc((35, 50), 30, v.Bearing.degrees(-70), v.Turn.degrees(130), stroke="red", width=24)
    assert abs(by_kernel((arc, IDENTITY)) - by_skia(arc, IDENTITY)).max() < 24


@pytest.mark.parametrize("sides", [3, 12, 200])
def test_a_stroke_that_is_wider_than_its_loop_leaves_no_hole(sides):
    turns = np.arange(sides) * 2 * np.pi / sides
    loop = v.polygon(30 + 3 * np.c_[np.cos(turns), np.sin(turns)], stroke="red", width=30)
    assert (by_kernel((loop, IDENTITY))[22:38, 22:38, 3] == 255).all()


@pytest.mark.parametrize("width", [0.02, 0.3, 1, 2.5])
def test_a_thin_line_has_the_ink_of_its_area(width):
    for y in np.linspace(20, 21, 9):
        line = v.line((10, y), (60, y), stroke="white", width=width)
        assert by_kernel((line, IDENTITY))[..., 3].sum() / 255 == pytest.approx(
            50 * width, 0.05, 0.2
        )


def test_an_upright_rectangle_has_exact_edges():
    alpha = by_kernel((v.rect(10.1, 5.3, 20.2, 9.95), IDENTITY))[..., 3]
    wanted = 255 * np.array([0.9, 0.3, 0.7, 0.25, 0.63])
    assert abs(alpha[[9, 9, 5, 15, 5], [10, 30, 20, 20, 10]] - wanted).max() < 1


def pairs(effect):
    places = np.random.default_rng(0).integers(-10, 70, (20, 2)).tolist()
    boxes = [
        (v.rect(x, y, 20, 16, fill="gold"), v.rect(x + 5, y + 5, 9, 30, fill=GLASS))
        for x, y in places
    ]
    return [effect(v.group(pair), *at) for pair, at in zip(boxes, places, strict=True)]


def items_of(pictures):
    return compile_pictures(pictures, IDENTITY, (0, 0, *SIZE), CPU_PROFILE)


EFFECTS = [
    lambda it, x, y: it.fade(0.6),
    lambda it, x, y: it.tint("#f80c"),
    lambda it, x, y: it.clip(
        v.Path.rect(x + 2, y + 2, 10, 20).transformed(v.Transform.move(0.5, 0))
    ),
    lambda it, x, y: it.shadow((3, 3), 0),
    lambda it, x, y: it.shadow((3, 3), 2.5),
    lambda it, x, y: it.glow(8, "teal"),
    lambda it, x, y: it.blur(x % 5).fade(0.9),
    lambda it, x, y: it.blur(3).clip(v.circle((x + 9, y + 9), 16)),
    *(lambda it, x, y, mode=mode: it.blend(mode).fade(0.8) for mode in BLEND_MODES),
]


@pytest.mark.parametrize("effect", EFFECTS)
def test_many_small_layers_look_as_each_does_alone(effect, monkeypatch):
    pictures = pairs(effect)
    assert {item.batch for item in items_of(pictures)} == {"shapes"}
    together = v.rasterize(pictures, SIZE, "#368")
    monkeypatch.setattr(draw_batches, "SHORTEST_RUN", 999)
    assert {item.batch for item in items_of(pictures)} == {None}
    assert abs(together - v.rasterize(pictures, SIZE, "#368").astype(int)).mean() < 0.6


def test_tiles_in_one_of_many_layers_still_show_no_seam():
    tiles = v.group(v.rect(0, 0, 10.5, 20), v.rect(10.5, 0, 10, 20)).fade(0.5)
    alpha = v.rasterize([tiles.move(0, 30 * n) for n in range(20)], SIZE)[5, :20, 3]
    assert len(set(alpha)) == 1


def test_a_run_with_more_edges_than_there_is_room_for(monkeypatch):
    rings = [v.ellipse((35, 30), n, 20, stroke=GLASS) for n in range(1, 50)]
    picture = v.group(rings, pairs(EFFECTS[0]))
    whole = CpuPainter(SIZE).paint(picture)
    monkeypatch.setattr(commands._per_thread, "room", commands._room_for(2))
    assert np.array_equal(CpuPainter(SIZE).paint(picture), whole)


@pytest.mark.parametrize("sigma", [0.4, 2, 8])
def test_small_blurs_are_gaussian_also_of_what_lies_out_of_sight(sigma):
    from scipy.ndimage import gaussian_filter

    for x, y in [(-12, -12), (66, 20), (20, 62), (30, 25)]:
        far = [v.circle((999, 0), 1).blur(1)] * 20
        alpha = v.rasterize([v.rect(x, y, 11, 11).blur(sigma), far], SIZE)[..., 3]
        sharp = np.zeros((160, 170))
        sharp[50 + y : 61 + y, 50 + x : 61 + x] = 255
        assert abs(alpha - gaussian_filter(sharp, sigma)[50:-50, 50:-50]).max() < 1.5


@pytest.mark.parametrize("radius", [2.9, 3, 4.3, 11, 27, 300, 4096])
def test_a_disc_covers_each_pixel_by_its_area(radius):
    rng, fine = np.random.default_rng(0), 64
    for turn in rng.uniform(0, 7, 4):
        centre = 30 + rng.random(2) + max(radius - 20, 0) * np.array([np.cos(turn), np.sin(turn)])
        place = v.Transform.move(*centre) @ v.Transform.rotate(v.Turn.radians(turn))
        alpha = by_kernel((v.circle((0, 0), radius / 2), place @ v.Transform.scale(2)))[..., 3]
        down = (np.arange(SIZE[1] * fine)[:, None] + 0.5) / fine - centre[1]
        half, x = np.sqrt((radius**2 - down**2).clip(0)), np.arange(SIZE[0]) - centre[0]
        widths = (np.minimum(x + 1, half) - np.maximum(x, -half)).clip(0)
        exact = 255 * widths.reshape(SIZE[1], fine, -1).mean(axis=1)
        assert abs(alpha - exact).max() < (4 if radius >= 3 else 20)


def test_gradients_of_fills_and_strokes_under_any_transform():
    for seed in range(30):
        rng = np.random.default_rng(seed)
        colors = rng.random((4, 4)) ** (1, 1, 1, seed % 2)
        inks = [
            v.linear_gradient((20, 0), (20 + seed % 3 * 30, 60), colors),
            v.radial_gradient((30, 30), 40, colors[::-1]),
        ][:: rng.choice([-1, 1])]
        outline = v.Path.circle((35, 30), 24) if seed % 5 else v.Path.rect(-9, -9, 99, 50)
        shape = v.shape(outline, fill=inks[0], stroke=inks[1], width=6)
        given = shape, random_place(rng) if seed % 4 else IDENTITY
        assert abs(by_kernel(given) - by_skia(*given)).mean() < 0.8, seed


GLOW = v.radial_gradient((30, 30), 40, ["gold", "#f008", "teal"])


@pytest.mark.parametrize("effect", [EFFECTS[0], EFFECTS[5], EFFECTS[7], EFFECTS[10]])
def test_gradients_in_layers_and_with_a_blend_mode_look_as_each_does_alone(effect, monkeypatch):
    shapes = [v.rect(3 * n, 3 * n - 9, 20, 16, fill=GLOW) for n in range(20)]
    layers = [effect(v.group(it, it), 3 * n, 3 * n) for n, it in enumerate(shapes)]
    light = v.circle((40, 20), 25, fill=GLOW).blend("add").fade(0.7)
    pictures = [*layers, light, shapes[9].blend("screen")]
    assert {item.batch for item in items_of(pictures)} == {"shapes", None}
    together = v.rasterize(pictures, SIZE, "#368")
    monkeypatch.setattr(draw_batches, "SHORTEST_RUN", 999)
    assert abs(together - v.rasterize(pictures, SIZE, "#368").astype(int)).mean() < 0.8


def test_a_few_shapes_take_the_kernel_only_beside_a_crowd():
    rings = [v.ellipse((35, 30), n, 20, stroke=GLOW) for n in range(1, 9)]
    assert {item.batch for item in items_of(rings)} == {None}
    assert {item.batch for item in items_of([v.circles([(5, 5)], 2), *rings])[1:]} == {"shapes"}


@pytest.mark.parametrize(("side", "batch"), [(30, None), (500, "shapes")])
def test_one_shape_beside_a_crowd_takes_the_kernel_if_it_is_large(side, batch):
    pictures = [v.circles([(5, 5)], 2), v.circle((0, 0), 1).scale(side)]
    assert compile_pictures(pictures, IDENTITY, (0, 0, 600, 400), CPU_PROFILE)[1].batch == batch
