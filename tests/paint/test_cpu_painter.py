"""What the CPU painter keeps, and numbers that are hard on it."""

import gc
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pixels import psnr
from skia_reference import draw

import vivant as v
from vivant import caching
from vivant.paint.cpu import CpuPainter, executor
from vivant.paint.kernels import threads
from vivant.paint.raster import blank, straighten
from vivant.paint.skia.drawing import surface_over

SIZE = 420, 330
ART = v.image(
    np.random.default_rng(0).integers(0, 256, (6, 5, 4), dtype=np.uint8).repeat(8, 0).repeat(8, 1)
).source
GLASS = (0.2, 0.5, 0.9, 0.6)
TRIANGLE = np.array([(0, 0), (60, 10), (20, 50)])
CURL = v.Path.from_svg("M0 0C60 0 60 40 20 40L30 10")


def pair(x):
    return v.group(v.circle((x, 150), 120, fill="gold"), v.rect(x, 100, 150, 150, fill=GLASS))


# Something for each of the painter's routes. Each moves with x.
PARTS = [
    lambda x: v.rect(0, 0, *SIZE, fill=v.linear_gradient((x, 0), SIZE, ["navy", "teal"])),
    lambda x: v.rect(0, 0, *SIZE, fill=v.hsl(x)),
    lambda x: v.circle((x, 150), 170, fill=GLASS, stroke="red", width=5),
    lambda x: v.circle((x, 90), 80, fill=v.radial_gradient((x, 90), 80, ["red", "transparent"])),
    lambda x: [
        v.polygon(np.add(TRIANGLE, (k * 7 + x * (k > 20), k)), fill=GLASS) for k in range(50)
    ],
    lambda x: [v.circle((k * 9 + x, 200), 9, fill=GLASS) for k in range(30)],
    lambda x: [v.circle((k * 9 + x, 200), 29, fill=GLASS).blend("add") for k in range(30)],
    lambda x: [v.circle((k * 9, x), 20, fill="red", stroke="blue").blend("add") for k in range(30)],
    lambda x: [
        v.shape(CURL, stroke=GLASS, width=3 + k % 5, cap="round").move(k * 7 + x * (k > 20), 3 * k)
        for k in range(50)
    ],
    lambda x: [pair(0).fade(0.5).scale(0.2).move(k * 25 + x * (k > 5), k) for k in range(14)],
    lambda x: [pair(0).glow(9).scale(0.2).move(k * 35 + x * (k > 5), k * k) for k in range(14)],
    lambda x: v.text("Large", (x, 250), 700),
    lambda x: [v.image(ART, (k * 30 + x * (k > 2), 40)) for k in range(5)],
    lambda x: [v.text("Twenty letters here " * 2, (x * k, 50 + 30 * k), 22) for k in range(3)],
    lambda x: v.image(ART, (x, 20), (300, 280)).rotate(v.Turn.degrees(10)),
    lambda x: v.crowd(ART, [(x, 90), (200, 250)], [0.3, 2], [1, 2.5], color=GLASS),
    lambda x: pair(x).fade(0.5),
    lambda x: pair(x).clip(v.circle((200, 150), 110)).blend("overlay"),
    lambda x: pair(x).clip(v.rect(30, 40, 200, 200)),
    lambda x: pair(150).blur(x / 30),
    lambda x: v.group(pair(x), v.echo((10.3, 20.6), 0.4)),
]
FILMS = st.lists(st.integers(0, len(PARTS) - 1), max_size=6).flatmap(
    lambda kinds: st.lists(
        st.lists(
            st.sampled_from([90.3, 90.3, 90.3, 210.0]), min_size=len(kinds), max_size=len(kinds)
        ).map(lambda xs: v.group([PARTS[kind](x) for kind, x in zip(kinds, xs, strict=True)])),
        min_size=4,
        max_size=4,
    )
)


@given(FILMS)
def test_what_is_kept_never_changes_a_pixel(film):
    painter, out = CpuPainter(SIZE), blank(SIZE)
    for picture in film:
        out.fill(77)
        assert np.array_equal(painter.paint(picture, out), CpuPainter(SIZE).paint(picture))


@pytest.mark.parametrize("part", PARTS)
def test_each_route_agrees_with_skia_on_any_number_of_threads(part):
    picture, size = v.group(part(130.4)).scale(1.5), (630, 495)
    surface = surface_over(wanted := blank(size))
    draw(surface.getCanvas(), picture)
    try:
        threads.set_threads(1)
        alone = v.rasterize(picture, size)
        threads.set_threads(3)
        assert np.array_equal(v.rasterize(picture, size), alone)
    finally:
        threads.set_threads(None)
    assert psnr(alone, straighten(wanted)) > 38


def test_what_does_not_change_is_painted_once(monkeypatch):
    painted, paint_shape = [], executor.paint_shape
    monkeypatch.setattr(
        executor, "paint_shape", lambda *it: (painted.append(it[1]), paint_shape(*it))
    )
    painter = CpuPainter(SIZE)
    for x in range(4):
        painted.clear()
        moving = v.circle((x, 9), 9)
        faded = v.group(PARTS[3](99), pair(99)).fade(0.5)
        painter.paint(v.group(PARTS[0](0), PARTS[2](0), moving, faded, pair(9).blur(3)))
    assert painted == [moving]


@pytest.mark.parametrize("alpha", [1, 0.6])
def test_a_background_lies_under_the_picture_in_any_kind_of_fill(alpha):
    color, veil = (0, 1, 0, alpha), v.rect(0, 0, 1, 1, fill=(1, 0, 0, 0.5))
    picture = [veil, v.echo((-1, 0), 1)]  # It must not bring the background over the veil.
    under = 0.5 * alpha
    wanted = [np.array([0.5, under, 0, (0.5 + under) ** 2]) / (0.5 + under), color]
    for fill in color, v.linear_gradient((0, 0), (2, 0), [color, color]):
        assert np.abs(v.rasterize(picture, (2, 1), fill)[0] - 255 * np.array(wanted)).max() < 2


def test_a_layer_is_no_larger_than_its_content():
    painter, out = CpuPainter((4000, 4000)), blank((4000, 4000))
    picture = v.group(pair(2000).fade(0.5), pair(900).blur(2), v.group(pair(0), v.echo((9, 9), 1)))
    try:
        # Each thread makes its scratch when it first takes a band, which may be in a later frame.
        threads.set_threads(1)
        painter.paint(picture, out)
        tracemalloc.start()
        CpuPainter((4000, 4000)).paint(picture, out)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
        threads.set_threads(None)
    assert peak < out.nbytes / 20


def test_memory_is_flat_with_changing_shapes_images_and_label(monkeypatch):
    monkeypatch.setattr(caching, "BUDGET", 400_000)
    painter, out = CpuPainter((160, 120)), blank((160, 120))

    def frame(n):
        shapes = [v.polygon(TRIANGLE * (k + n / 99) / 9, stroke=GLASS) for k in range(6)]
        noise = np.full((40, 40, 4), n % 256, dtype=np.uint8)
        noise[0, 0] = n // 256
        # As long as it is, the label soon fills the cache of outlines.
        label = v.text(f"{n:0120}", (0, 20))
        return v.group(v.group(shapes).blur(1), v.image(noise), label.fade(0.5))

    used = []
    tracemalloc.start()
    for start in (0, 100, 200):
        for n in range(start, start + 100):
            painter.paint(frame(n), out)
        gc.collect()
        used.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert used[2] - used[1] < 100_000


@pytest.mark.parametrize("speed", [100.0, 1e5])
def test_motion_at_day_30_is_as_smooth_as_at_day_0(speed):
    def followed(t):
        x = speed * t
        glow = v.linear_gradient((x + 20, 0), (x + 60, 0), ["red", "blue"])
        things = [
            v.circle((x + 20 + 9 * (t % 1), 20), 12, fill=glow, stroke="black", dash=(5, 3)),
            v.polygon(np.add(TRIANGLE, (x + t % 1, 30)), fill=GLASS).clip(
                v.circle((x + 20, 50), 18)
            ),
            v.image(ART, (x + 70 + t % 1, 5)),
            v.circles([(x + 90 + t % 1, 80)], 9),
            v.text("day", (x + 5 + t % 1, 95), 18),
        ]
        return v.rasterize(v.group(things).move(-x, 0), (128, 100))

    for t in (0.25, 0.5):
        assert psnr(followed(t), followed(30 * 86_400 + t)) > 45


@pytest.mark.parametrize("far", [1e6, 1e10, 1e14])
def test_a_line_between_far_points_keeps_its_place_and_width(far):
    def through(reach):
        ends = np.array([(-reach, -reach / 2), (reach, reach / 2)]) + 32
        wedge = v.polygon([*np.add(ends, (0, 16)), (0, reach)], fill=GLASS)
        return v.rasterize([v.line(*ends, width=6), wedge], (64, 64))

    assert psnr(through(far), through(500)) > 38


WILD = st.sampled_from([0, 1, -1, 17.3, 1e-300, 1e-9, 3e4, -1e9, 1e19, -1e39, 1e160, 1e307])


@pytest.mark.parametrize("part", PARTS)
@given(st.tuples(*[WILD] * 6), st.booleans())
def test_no_transform_does_harm(part, numbers, is_upright):
    a, b, c, d, e, f = map(float, numbers)
    transform = v.Transform(a, 0.0, 0.0, a, e, f) if is_upright else v.Transform(a, b, c, d, e, f)
    assert_stays_within_its_raster(v.group(part(40.0)).transformed(transform))


@given(st.lists(st.tuples(WILD, WILD), min_size=3, max_size=3), WILD)
def test_no_coordinates_do_harm(points, k):
    glow = v.linear_gradient(*points[:2], ["red", "blue"])
    # A wider stroke, and more dashes, are refused.
    dash = max(4.0, min(np.abs(points).max() / 1e3, 1e30))
    dashed = v.Path.smooth(np.clip(points, -1e33, 1e33))
    assert_stays_within_its_raster(
        v.group(
            v.polygon(points, fill=glow, stroke=GLASS, width=min(abs(k), 1e30)),
            v.shape(dashed, stroke="red", dash=(dash, dash)).blur(abs(k)),
            v.circle(points[0], k, fill=v.radial_gradient(points[1], k, ["red", GLASS])),
            v.rect(*points[0], *points[1], fill=GLASS),
            v.image(ART, points[0], np.abs(points[1])),
            v.mesh(ART, points, points[::-1], [(0, 1, 2)], repeat=k > 1),
            v.mesh(ART, TRIANGLE, points, [(0, 1, 2)], repeat=k < 1),
            v.crowd(ART, points, k, min(abs(k), 1e30)),
            v.echo(points[2], 0.5),
        )
    )


def assert_stays_within_its_raster(picture):
    guarded = np.full((3, 37, 53, 4), 9, dtype=np.uint8)
    with np.errstate(all="raise", under="ignore"):
        pixels = CpuPainter((53, 37)).paint(picture, guarded[1])
    assert (guarded[::2] == 9).all()
    assert (pixels[..., :3].astype(int) <= pixels[..., 3:].astype(int) + 1).all()


def test_a_path_may_draw_on_after_it_closes():
    path = v.Path([0, 1, 1, 4, 4, 1, 1], [(0, 0), (20, 0), (20, 20), (0, 40), (10, 40)])
    assert v.rasterize(v.shape(path), (50, 50))[..., 3].sum() / 255 == pytest.approx(400, abs=5)


def run_python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)


def test_a_plain_still_needs_no_numba_and_prints_nothing():
    result = run_python(
        "import sys, vivant as v\n"
        "glow = v.linear_gradient((0, 0), (40, 0), ['red', 'blue'])\n"
        "dots = v.group(v.circle((9, 9), 20, fill=glow), v.circle((30, 9), 20)).fade(0.5)\n"
        "v.rasterize([v.circle((300, 200), 150), dots, v.text('Hello', (9, 99))], (960, 540))\n"
        "assert 'numba' not in sys.modules"
    )
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_a_missing_system_library_is_named_with_its_remedy():
    result = run_python(
        "import sys, vivant as v\n"
        "class Broken:\n"
        "    def find_spec(self, name, *_):\n"
        "        if name == 'skia':\n"
        "            raise ImportError('libEGL.so.1: cannot open shared object file')\n"
        "sys.meta_path.insert(0, Broken())\n"
        "v.rasterize"
    )
    assert "VivantError: Painting needs the system library libEGL.so.1" in result.stderr
    assert "apt-get install libegl1" in result.stderr
