"""Fields on the CPU, against the same functions on NumPy's arrays."""

import field_expressions as expressions
import numpy as np
import pytest

import vivant as v
from vivant.paint.cpu import CpuPainter
from vivant.paint.kernels import threads
from vivant.paint.kernels.fields.emitter import kernel_for
from vivant.paint.kernels.fields.schedule import COLUMN, PIXEL, ROW, UNIFORM, Memo, schedule
from vivant.picture.fields.evaluation import evaluate

MONTH = 30 * 86_400.0


def error_of(fn, size=(150, 70), place=None):
    """The most levels by which a painted field differs from its function on arrays."""
    pixels = v.rasterize(place or v.field(fn, size=size), size).astype(float)
    pixels[..., :3] *= pixels[..., 3:] / 255
    return abs(pixels - expressions.on_arrays(fn, size)).max()


@pytest.mark.parametrize("seed", expressions.SEEDS)
def test_random_expressions_give_the_colours_of_arrays(seed):
    field = expressions.field_of(seed)
    expressions.check(seed, v.rasterize(field, expressions.SIZE))
    y, x = np.mgrid[: expressions.SIZE[1], : expressions.SIZE[0]] + 0.5
    rgba = evaluate(field, x, y)
    rgba = np.where(np.isnan(rgba).any(axis=-1, keepdims=True), 0, rgba.clip(0, 1))
    expressions.check(seed, 255 * rgba, levels=0.5)


@pytest.mark.parametrize("seed", expressions.SEEDS[::4])
def test_a_turned_field_has_the_same_colours(seed):
    swapped = expressions.field_of(seed).transformed(v.Transform(0, 1, 1, 0))
    expressions.check(seed, v.rasterize(swapped, expressions.SIZE[::-1]).transpose(1, 0, 2))


def scrolling(t):
    def fn(x, y):
        across = x / 40 + t
        return (
            0.5 + 0.4 * np.sin(3 * across - y / 9) + v.noise(across, y / 30 - t, t, octaves=3) / 5,
            abs((x + 70 * t) % 90 - 45) / 90 + abs(across - np.floor(across) - 0.5),
            v.hsl(x + 50 * t)[..., 0] * v.wave(np.hypot(x, y) / 50 - t),
        )

    return fn


def twinkling(t):
    def fn(x, y):
        pace = 1 + np.floor(x / 16) / 8
        return (
            0.5 + 0.5 * np.sin(pace * t * 3 + y / 9),
            abs(((t + y / 99) * pace + 0.3) % 2 - 1),
            0.5,
        )

    return fn


@pytest.mark.parametrize("t", [0.0, 0.37, 3600.013, MONTH + 1 / 60, 12 * MONTH + 0.7])
@pytest.mark.parametrize("scene", [scrolling, twinkling])
def test_an_old_scene_is_as_exact_as_a_new_one(scene, t):
    assert error_of(scene(t)) < 1.2


def test_a_field_far_from_the_origin_is_exact():
    far = 3e8 + 0.25
    field = v.field(lambda x, y: v.wave(x / 7 + y / 9), (far, -far), (150, 70)).move(-far, far)
    assert error_of(lambda x, y: v.wave((x + far) / 7 + (y - far) / 9), place=field) < 1.2


def test_new_numbers_and_arrays_need_no_compile():
    def field_at(t):
        grid = np.full((2 + int(t % 5), 3), t % 1)
        return v.field(lambda x, y: np.add(scrolling(t)(x, y)[0], v.sample(grid, x, t)), (t, 0))

    v.rasterize(field_at(0.0), (20, 20))
    compiles = kernel_for.cache_info().misses
    for t in (0.5, 1.0, 2.0, 3.0, 40.0, 256.0, 700.0, MONTH):
        v.rasterize(field_at(t).scale(1 + t % 3), (20 + int(t % 7), 20))
    assert kernel_for.cache_info().misses == compiles


def test_each_step_runs_only_as_often_as_it_can_change():
    def fn(x, y):
        return np.sin(x / 9) * np.sqrt(y) + v.noise(x / 50, y / 50, 0.3, octaves=3)

    program = v.field(fn).program
    plan = schedule(program, True)
    rates = {step[0]: rate for step, rate in zip(program.steps, plan.rates, strict=True)}
    assert (rates["input"], rates["sin"], rates["sqrt"]) == (UNIFORM, COLUMN, ROW)
    memos = [part for part in plan.body if isinstance(part, Memo)]
    assert len(memos) == 3 and len({memo.routine for memo in memos}) == 1
    each_pixel = {program.steps[part][0] for part in plan.body if isinstance(part, int)}
    assert each_pixel <= {"add", "sub", "mul", "min", "max"} and PIXEL in plan.rates


@pytest.mark.parametrize("size", [(1, 1), (17, 33), (1100, 70)])
def test_any_size_is_painted_to_its_edges_and_no_further(size):
    width, height = size
    field = v.field(lambda x, y: (1, 0, 0), (3, 2), size)
    for picture, alpha in ((field, 255), (field.fade(0.4), 102)):
        wanted = np.pad(np.full((height, width), alpha), ((2, 2), (3, 20)))
        assert (v.rasterize(picture, wanted.shape[::-1])[..., 3] == wanted).all()


def test_a_field_covers_a_backdrop_that_is_kept_from_the_last_frame():
    painter, size = CpuPainter((70, 9)), (70, 9)
    for t in (0.2, 0.4, 0.6, 0.8):
        veil = v.field(lambda x, y, t=t: (t, 0, 1, x / 20 - 1))
        picture = v.group(v.rect(0, 0, *size, fill="gold"), v.circle((9, 4), 3), veil)
        pixels = painter.paint(picture, np.full((9, 70, 4), 77, dtype=np.uint8))
        assert pixels[4, [0, 9]].tolist() == [[255, 215, 0, 255], [0, 0, 0, 255]]
        assert pixels[4, 69].tolist() == [round(255 * t), 0, 255, 255]


def test_a_program_of_hundreds_of_series_has_the_colours_of_arrays():
    def fn(x, y):
        total = sum(np.sin(x / (9 + n) + y / 7) for n in range(140)) / 280 + 0.5
        return total, np.exp(-x * y / 400), np.arctan2(y, x) * np.log(x + y) / 7

    y, x = np.mgrid[:20, :40] + 0.5
    assert np.abs(v.rasterize(v.field(fn), (40, 20))[..., :3] - 255 * np.dstack(fn(x, y))).max() < 1


def test_threads_change_no_pixel():
    field, frames = v.field(scrolling(5.0)), []
    for count in (1, 3):
        threads.set_threads(count)
        frames.append(v.rasterize(field, (700, 200)))
    threads.set_threads(None)
    assert (frames[0] == frames[1]).all()


def test_a_slow_ramp_is_dithered_and_a_whole_level_is_flat():
    ramp = v.rasterize(v.field(lambda x, y: (100 + x / 256) / 255), (256, 4))[..., 0]
    means = ramp.reshape(4, 64, 4).mean(axis=(0, 2))
    assert abs(means - 100 - (np.arange(64) * 4 + 2) / 256).max() < 0.06
    assert (v.rasterize(v.field(lambda x, y: "#3a7bd5"), (8, 8)) == (58, 123, 213, 255)).all()


@pytest.mark.parametrize("channel", range(4))
def test_nan_in_any_channel_is_clear(channel):
    def fn(x, y):
        color = [1, 1, 1, 1]
        color[channel] = np.minimum(np.maximum(np.sin(np.sqrt(x - 4)) ** 2, 2), 1)
        return color

    row = v.rasterize(v.field(fn), (8, 1), "navy")[0, :, :3]
    assert row.tolist() == [[0, 0, 128]] * 4 + [[255, 255, 255]] * 4


def test_wild_coordinates_read_nothing_outside_an_array_or_a_picture():
    def wild(x):
        return np.select([x < 1, x < 2, x < 3, x < 4], [np.nan, np.inf, -np.inf, 1e30], -1e30)

    sampled = v.field(lambda x, y: v.sample([[0.2, 0.6], [0.2, 0.6]], wild(x), wild(x)))
    assert v.rasterize(sampled, (5, 1))[0, :, 0].tolist() == [0, 153, 51, 153, 51]
    shaded = v.rect(0, 0, 5, 1).shade(lambda x, y, under: (under(wild(x), y).a, 1, 0))
    assert v.rasterize(shaded, (5, 1))[0, :, :2].tolist() == [[0, 0]] + [[0, 255]] * 4


def test_a_shade_that_changes_nothing_changes_no_pixel():
    rng = np.random.default_rng(0)
    picture = v.image(rng.integers(0, 256, (30, 40, 4), dtype=np.uint8), (5, 5)).glow(2).isolate()
    same = picture.shade(lambda x, y, under: under(x, y))
    for k in (1, 2.5):
        plain, shaded = (v.rasterize(it.scale(k), (130, 100), "black") for it in (picture, same))
        assert abs(plain.astype(int) - shaded).max() <= 1


@pytest.mark.parametrize(
    ("fn", "low", "high"),
    [(np.sin, -300, 300), (np.exp, -9, 9), (np.log, 1e-3, 900), (np.arctan, -30, 30)],
)
def test_elementary_functions_have_six_digits(fn, low, high):
    places = np.linspace(low, high, 512).astype(np.float32).astype(float)
    exact = fn(places)

    def error(x, y):
        wanted = v.sample(exact, x / 512)
        return abs(fn(v.sample(places, x / 512)) - wanted) / (1 + abs(wanted)) * 1e6

    assert v.rasterize(v.field(error), (512, 1))[..., 0].max() < 255
