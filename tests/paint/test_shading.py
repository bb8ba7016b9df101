"""The shading kernels against formulas, more strictly than the conformance suite can be."""

import numpy as np
import pytest
from conformance import reference
from hypothesis import given
from hypothesis import strategies as st
from pixels import shrink
from scipy.ndimage import gaussian_filter

import vivant as v
from vivant.paint import sources
from vivant.paint.cpu import CpuPainter
from vivant.paint.kernels.shading.composite import composite
from vivant.paint.raster import blank, box_of, premultiply, straighten

SEEDS = st.integers(0, 2**32 - 1)
WHITE = np.full((8, 8, 4), 255, dtype=np.uint8)
SPRITE = np.pad(WHITE, ((3, 3), (3, 3), (0, 0)))


def noise(rng, width, height):
    return rng.integers(0, 256, (height, width, 4), dtype=np.uint8)


@pytest.mark.parametrize("size", [(64, 64), (1000, 600)])
@pytest.mark.parametrize(
    "picture",
    [
        v.circle((30, 30), 20.3, fill="white"),
        v.image(SPRITE, (10, 0), (45, 45)).rotate(v.Turn.degrees(23)),
        v.image(SPRITE.repeat(20, 0).repeat(20, 1), (10.5, 9.5), (21, 33)),
        v.crowd(SPRITE, [(20, 20), (26, 30)], [0.4, 1], 2.2),
        v.rope(SPRITE, [(5, 5), (30, 40), (60, 20)], width=20),
        v.circle((30, 30), 12, fill="white").blur(5),
    ],
)
def test_white_things_have_no_dark_fringes(picture, size):
    pixels = v.rasterize(picture, size)
    partly = (pixels[..., 3] > 0) & (pixels[..., 3] < 255)
    assert partly.sum() > 30
    assert (pixels[partly][:, :3] == 255).all()


@pytest.mark.parametrize("rows", [256, 4096])
def test_alpha_is_converted_to_the_nearest_level(rows):
    level, alpha = np.meshgrid(np.arange(256), np.arange(rows) % 256)
    straight = np.dstack([level, level, level, alpha]).astype(np.uint8)
    raster = premultiply(straight)
    assert abs(raster[..., 0] - level * alpha / 255).max() < 0.501
    wanted = raster[..., 1] * 255.0 / np.maximum(alpha, 1)
    assert abs(straighten(raster.copy())[..., 1] - wanted).max() < 0.501


@given(SEEDS, st.sampled_from(["add", *reference.MIXES]), st.floats(0, 1))
def test_compositing_follows_the_formulas(seed, mode, alpha):
    rng = np.random.default_rng(seed)
    below, above = premultiply(noise(rng, 41, 9)), premultiply(noise(rng, 41, 9))
    mask = noise(rng, 41, 9)[..., 0].copy()
    wanted = reference.blended(mode, below / 255, above / 255 * alpha * mask[..., None] / 255)
    composite(below, above, (0, 0), box_of(below), alpha, mode, mask)
    assert abs(below - 255 * wanted).max() < 0.6


@given(SEEDS)
def test_an_image_under_any_transform_is_bilinear_with_exact_edges(seed):
    rng = np.random.default_rng(seed)
    pixels = noise(rng, *rng.integers(1, 9, 2))
    angle, scale = rng.choice([0, rng.uniform(0, 7)]), rng.uniform(1, 3, 2) * rng.choice([-1, 1], 2)
    at = rng.uniform(0, 64, 2)
    picture = v.image(pixels, (-8, -8), (16, 16)).scale(*scale).rotate(v.Turn.radians(angle))
    painted = CpuPainter((64, 64)).paint(picture.move(*at))
    x, y = reference.local(at, angle, scale)
    cover = shrink(reference.box(-8, -8, 16, 16, x, y)[..., None], reference.FINE)
    u, w = (shrink(each[..., None], reference.FINE)[..., 0] / 16 + 0.5 for each in (x, y))
    error = abs(painted - 255 * cover * reference.textured(pixels, u, w)).max(axis=2)
    is_deep = np.maximum(abs(u - 0.5), abs(w - 0.5)) < 0.45
    assert error[is_deep].max(initial=0) < 1.05  # Texels and pixels are each rounded once.
    # The reference itself has only four samples across a pixel.
    assert error.max() < 255 / 4


@given(SEEDS)
def test_a_translucent_mesh_has_no_seams_and_its_exact_area(seed):
    rng = np.random.default_rng(seed)
    grid = np.stack(np.meshgrid(np.arange(7), np.arange(7)), axis=-1).astype(float)
    grid[1:-1, 1:-1] += rng.uniform(-0.24, 0.24, (5, 5, 2))
    cells = (np.arange(6)[:, None] * 7 + np.arange(6)).reshape(-1, 1)
    triangles = np.vstack([np.add(cells, (0, 1, 8)), np.add(cells, (0, 7, 8))])
    points, k = grid.reshape(-1, 2) - 3, rng.uniform(0.3, 10, 2)

    def alpha_of(picture):
        placed = picture.scale(*k).rotate(v.Turn.radians(seed % 7)).move(50.3, 49.8)
        return v.rasterize(placed, (100, 100))[..., 3].astype(int)

    veil = WHITE // 2
    mesh = alpha_of(v.mesh(veil, points, points / 6 + 0.5, rng.permutation(triangles)))
    assert abs(mesh - alpha_of(v.image(veil, (-3, -3), (6, 6)))).max() <= 1
    assert mesh.sum() / 127 == pytest.approx(36 * k.prod(), rel=0.01, abs=0.2)


@pytest.mark.parametrize("far", [50, 1e9])
@pytest.mark.parametrize("size", [(13, 10), (10, 15)])
def test_a_vast_triangle_has_its_exact_edge_up_to_the_last_row_and_column(far, size):
    corners = [(2 - far, -far), (2 + far, far), (2 - far, far)]  # It lies left of x = y + 2.
    mesh = v.mesh(np.ones((2, 2)), corners, [(0, 0), (1, 1), (0, 1)], [(0, 1, 2)])
    y, x = np.mgrid[: size[1], : size[0]]
    assert np.abs(v.rasterize(mesh, size)[..., 3] - 255 * (y + 2.5 - x).clip(0, 1)).max() < 1


def test_triangles_that_overlap_are_painted_in_order():
    colors = np.uint8([[(255, 0, 0, 255), (0, 0, 255, 128)]]).repeat(4, axis=1)
    corners, uv = [(0, 0), (40, 0), (0, 40)] * 2, [(0.1, 0.5)] * 3 + [(0.9, 0.5)] * 3
    pixels = v.rasterize(v.mesh(colors, corners, uv, [(0, 1, 2), (3, 4, 5)]), (40, 40))
    assert pixels[9, 9].tolist() == [127, 0, 128, 255]


@pytest.mark.parametrize("scale", [0.06, 0.3, 0.45, 0.6])
def test_shrunk_stripes_are_averaged_along_the_axis_that_shrinks(scale):
    stripes = np.zeros((8, 400), dtype=np.uint8)
    stripes[:4, ::2] = 255
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    for picture in (
        v.image(stripes),
        v.crowd(stripes, (200, 4)),
        v.mesh(stripes, corners * (400, 8), corners, [(0, 1, 2), (0, 2, 3)]),
    ):
        red = v.rasterize(picture.scale(scale, 1), (round(400 * scale), 8))[:, 2:-2, 0]
        assert abs(red[3] - 127.5).max() < 32
        assert (red[4] == 0).all()


def test_a_drawing_is_rasterised_once_at_the_size_needed():
    source = v.image((v.circle((5, 5), 5), (10, 10))).source
    assert sources.pixels_of(source, 7).shape == (80, 80, 4)
    assert sources.pixels_for(source, 60, 75) is sources.pixels_of(source, 8)
    assert max(sources.pixels_for(source, 1e9, 1).shape) == 4096


@pytest.mark.parametrize("sigma", [0.6, 2, 3.9, 4.1, 7, 23])
def test_blur_is_gaussian(sigma):
    picture = v.group(v.circle((70, 80), 40, fill="red"), v.rect(90.5, 20, 70, 31, fill="#0ff8"))
    picture, painter = v.image(v.rasterize(picture, (200, 150))), CpuPainter((200, 150))
    wanted = gaussian_filter(painter.paint(picture) * 1.0, (sigma, sigma, 0), mode="constant")
    assert abs(painter.paint(picture.blur(sigma)) - wanted).max() < 3.5


def test_blur_is_stretched_and_turned_with_its_picture():
    dot = v.circle((0, 0), 4, fill="white").blur(3).scale(4, 1).rotate(v.Turn.radians(0.6))
    alpha = v.rasterize(dot.move(100, 100), (200, 200))[..., 3]
    y, x = np.mgrid[:200, :200] - 99.5
    along, across = x * np.cos(0.6) + y * np.sin(0.6), y * np.cos(0.6) - x * np.sin(0.6)
    variance = 4**2 / 4 + 3**2
    assert np.average(along**2, weights=alpha) == pytest.approx(16 * variance, rel=0.06)
    assert np.average(across**2, weights=alpha) == pytest.approx(variance, rel=0.06)


def test_a_wide_dark_gradient_does_not_band_and_is_flat_past_its_ends():
    glow = v.linear_gradient((100, 0), (900, 0), ["#101010", "#181818"])
    red = v.rasterize(v.rect(0, 0, 1000, 16, fill=glow), (1000, 16))[..., :1]
    wanted = np.interp(np.arange(2, 1000, 4), (100, 900), (16, 24))
    assert abs(shrink(red, 4)[..., 0] - wanted).max() < 0.1
    assert (red[:, :100] == 16).all() and (red[:, 900:] == 24).all()


@given(SEEDS)
def test_a_gradient_with_many_stops_some_of_them_hard(seed):
    rng = np.random.default_rng(seed)
    stops = np.sort(rng.choice(np.linspace(0, 1, 14), 12))
    colors = rng.integers(1, 256, (12, 4)) / 255
    start, end = rng.uniform(0, 150, (2, 2))
    y, x = np.mgrid[:150, :150] + 0.5
    if seed % 2:
        fill = v.linear_gradient(start, end, colors, stops)
        place = (np.dstack([x, y]) - start) @ (end - start) / ((end - start) ** 2).sum()
    else:
        fill = v.radial_gradient(start, 90, colors, stops)
        place = np.hypot(x - start[0], y - start[1]) / 90
    wanted = 255 * reference.ink(x > 0, reference.ramp(place, colors, stops))
    painted = CpuPainter((150, 150)).paint(v.rect(0, 0, 150, 150, fill=fill), blank((150, 150)))
    is_clear_of_stops = abs(place[..., None] - stops).min(axis=2) > 1e-4
    assert abs(painted - wanted)[is_clear_of_stops].max() < 1.1


@given(SEEDS, st.booleans(), st.sampled_from([0, 0.5]), st.floats(0, 1))
def test_compositing_on_a_backdrop_is_as_on_a_copy_of_it(seed, is_one_row, slide, alpha):
    rng = np.random.default_rng(seed)
    backdrop = premultiply(noise(rng, 90, 1 if is_one_row else 70))
    above = premultiply(noise(rng, *rng.integers(1, 110, 2)))
    above[:, 10:40] = 0
    at = (rng.integers(-60, 110, 2) + slide).tolist()
    scissor = (*rng.integers(0, 20, 2).tolist(), *rng.integers(50, 100, 2).tolist())
    wanted, found = np.broadcast_to(backdrop, (70, 90, 4)).copy(), noise(rng, 90, 70)
    composite(wanted, above, at, scissor, alpha)
    composite(found, above, at, scissor, alpha, backdrop=backdrop)
    assert np.array_equal(found, wanted)


def test_each_image_of_a_run_has_its_own_source_and_size():
    rng = np.random.default_rng(0)
    colors = [(255, 0, 0), (0, 0, 255)]
    stripes = [np.zeros((32, 32, 3), np.uint8) for _ in colors]
    for pixels, color in zip(stripes, colors, strict=True):
        pixels[:, ::2] = color
    sources = [v.image(pixels).source for pixels in stripes]
    chosen = list(zip(rng.integers(0, 2, 20), rng.choice([4, 32], 20), strict=True))
    run = [v.image(sources[k], (40 * n, 0), (side, side)) for n, (k, side) in enumerate(chosen)]
    found = v.rasterize(run, (800, 32))
    for n, (k, side) in enumerate(chosen):
        wanted = np.array(colors[k]) / (1 if side == 32 else 2)  # Shrunk stripes are averaged.
        assert abs(found[2, 40 * n + 2, :3] - wanted).max() <= 2
