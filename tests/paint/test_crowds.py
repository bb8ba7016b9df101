"""The crowd kernel against Skia at eight times the size, and against formulas."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import skia
from hypothesis import given
from hypothesis import strategies as st
from pixels import shrink

import vivant as v
from vivant import caching
from vivant.geometry.transform import IDENTITY, Transform
from vivant.geometry.verbs import CLOSE, CUBIC, LINE, MOVE, POINTS_OF_VERB, QUAD
from vivant.paint.kernels import threads
from vivant.paint.kernels.crowds import fill_crowd, layout
from vivant.paint.kernels.paths import outlines
from vivant.paint.skia.values import to_skia_matrix, to_skia_paint

SIZE = (90, 150)  # Taller than a tile, and no whole number of strips wide.
SQUARE = v.Path.rect(-1, -1, 2, 2)
SEEDS = st.integers(0, 2**32)


def sheet(size=SIZE, fill=0):
    return np.full((size[1], size[0], 4), fill, dtype=np.uint8)


def painted(crowd, transform=IDENTITY, size=SIZE, fill=0, **options):
    target = sheet(size, fill)
    fill_crowd(target, crowd, transform, **options)
    scratch = layout.per_thread.scratch
    assert not scratch.cells.any(), "Cells left behind would spoil the next member."
    assert not scratch.touched.any()
    return target


def coverage(pose, size=SIZE, at=(0, 0), **placing):
    return painted(v.crowd(pose, [at], color="white", **placing), size=size)[..., 3] / 255


def traced(path):
    traced = skia.Path()
    pens = traced.moveTo, traced.lineTo, traced.quadTo, traced.cubicTo, traced.close
    for verb, values in path.segments():
        pens[verb](*values)
    traced.setFillType(skia.PathFillType.kEvenOdd if path.even_odd else skia.PathFillType.kWinding)
    return traced


def in_skia(crowd, transform=IDENTITY, size=SIZE, fine=8):
    """Each member's coverage from Skia, blended in floats."""
    blended = np.zeros((size[1], size[0], 4))
    paint = to_skia_paint(crowd.stroke) if crowd.stroke else skia.Paint(AntiAlias=False)
    for n, (x, y) in enumerate(crowd.at):
        turn = Transform.rotate(v.Turn.radians(crowd.angle[n]))
        own = Transform.move(x, y) @ turn @ Transform.scale(*crowd.scale_by[n])
        large = np.zeros((size[1] * fine, size[0] * fine), dtype=np.uint8)
        canvas = skia.Canvas(large, skia.kAlpha_8_ColorType, skia.kPremul_AlphaType)
        canvas.setMatrix(to_skia_matrix(Transform.scale(fine) @ transform @ own))
        canvas.drawPath(traced(crowd.poses[crowd.pose[n]]), paint)
        share = shrink(large[..., None], fine) / 255 * crowd.color[n, 3]
        blended += (np.append(crowd.color[n, :3], 1) * 255 - blended) * share
    return blended


def assert_alike(ours, exact, decibels=40, most=56):
    error = ours - exact
    assert np.mean(error**2) <= 255**2 / 10 ** (decibels / 10)
    assert np.abs(error).max() <= most


def scribble(rng):
    """Contours that cross themselves and each other, open and closed."""
    verbs = [MOVE, *rng.choice([MOVE, CLOSE, LINE, LINE, LINE, QUAD, QUAD, CUBIC], 12)]
    points = rng.uniform(-1, 1, (POINTS_OF_VERB[verbs].sum(), 2))
    return v.Path(verbs, points, even_odd=rng.random() < 0.5)


def scattered(rng, poses, count, size=SIZE, largest=300):
    scale = np.exp(rng.uniform(0, math.log(largest), (count, 1))) * rng.uniform(-1, 1, (count, 2))
    at, angle = rng.uniform(-0.2, 1.2, (count, 2)) * size, rng.uniform(-20, 20, count)
    pose = rng.integers(0, len(poses), count)
    return v.crowd(poses, at, angle, scale, pose, rng.random((count, 4)))


def mixed_crowd(seed, count, size, largest=300):
    rng = np.random.default_rng(seed)
    return scattered(rng, [scribble(rng), SQUARE, v.Path.circle()], count, size, largest)


@given(SEEDS)
def test_random_paths_and_transforms_match_skia(seed):
    rng = np.random.default_rng(seed)
    crowd = scattered(rng, [scribble(rng), scribble(rng), SQUARE], 4)
    transform = Transform(*np.add((1, 0, 0, 1), rng.uniform(-0.4, 0.4, 4)), *rng.uniform(-9, 9, 2))
    assert_alike(painted(crowd, transform), in_skia(crowd, transform))


@given(SEEDS, st.booleans())
def test_corners_and_edges_that_coincide(seed, even_odd):
    rng = np.random.default_rng(seed)
    contours = [v.Path.polygon(rng.integers(0, 4, (rng.integers(2, 9), 2))) for _ in range(3)]
    pose = v.Path.join(*contours, contours[0], even_odd=even_odd)
    crowd = v.crowd(pose, [(25, 70)], rng.choice([0, 0.3]), 29, color="white")
    assert_alike(painted(crowd), in_skia(crowd))


@given(SEEDS)
def test_lines_match_skia(seed):
    rng = np.random.default_rng(seed)
    start, reach = rng.uniform(-10, 160, (5, 2)), rng.choice([0, 0.5, 8, 200], (5, 2))
    end = start + rng.uniform(-1, 1, (5, 2)) * reach
    crowd = v.lines(start, end, rng.random((5, 4)), rng.choice([0.3, 1, 2.5, 7.9, 20], 5))
    assert_alike(painted(crowd), in_skia(crowd, fine=20), 45, 40)


@pytest.mark.parametrize("degrees", [0, 1e-7, 3, 30, 45, 80, 90, 135, 180])
@pytest.mark.parametrize("width", [0.25, 1, 5])
def test_a_line_has_the_same_ink_at_every_step(degrees, width):
    angle = math.radians(degrees)
    ink = coverage(SQUARE, (200, 200), (100.3, 99.6), angle=angle, scale=(1e6, width / 2))
    sums = ink.sum(axis=0 if abs(math.cos(angle)) > 0.7 else 1)[10:-10]
    assert sums == pytest.approx(width / max(abs(math.cos(angle)), abs(math.sin(angle))), abs=0.01)


def test_a_scribble_with_thousands_of_crossings():
    points = np.random.default_rng(1).uniform(-1, 1, (400, 2))
    for even_odd in (False, True):
        pose = v.Path.join(v.Path.polygon(points), even_odd=even_odd)
        close, whole = (v.crowd(pose, [(45, 100)], 0.2, k, color="white") for k in (2500, 40))
        # Enlarged, so that a wrong sliver is not lost among so many antialiased edges.
        enlarged = painted(close, Transform.scale(4), (4 * SIZE[0], 4 * SIZE[1]))
        assert_alike(shrink(enlarged, 4), in_skia(close, fine=32), 50, 8)
        assert shrink(painted(whole), 10) == pytest.approx(
            shrink(in_skia(whole, fine=32), 10), abs=2
        )


@pytest.mark.parametrize("radius", [0.3, 0.5, 1, 1.9, 2, 7, 30, 400])
def test_a_disc_has_its_area(radius):
    side = 2 * math.ceil(radius) + 4
    ink = coverage(v.Path.circle(), (side, side), (side / 2 + 0.3, side / 2), scale=radius)
    assert ink.sum() == pytest.approx(math.pi * radius**2, rel=0.002, abs=0.03)


def test_whole_pixels_are_exact_across_tiles():
    size = (2 * layout.TILE_WIDTH + 9, 2 * layout.TILE_HEIGHT + 9)
    expected = np.zeros(size[::-1])
    expected[3:-2, 5:-1] = 1
    assert (coverage(v.Path.rect(5, 3, size[0] - 6, size[1] - 5), size) == expected).all()


@pytest.mark.parametrize(("alpha", "adds"), [(1, False), (0.6, False), (1, True), (0.3, True)])
def test_rows_that_no_edge_crosses_keep_their_coverage(alpha, adds):
    """A tall frame has strips that are full, partly covered and, in its hole, empty."""

    def inside(left, top, right, bottom):
        y, x = np.mgrid[: SIZE[1], : SIZE[0]]
        across = np.minimum(x + 1, right) - np.maximum(x, left)
        return across.clip(0) * (np.minimum(y + 1, bottom) - np.maximum(y, top)).clip(0)

    boxes = v.Path.rect(2.25, 1.5, 86, 147), v.Path.rect(40.5, 5.75, 40, 60)
    ink = np.array([51, 102, 204, 255])
    crowd = v.crowd(v.Path.join(*boxes, even_odd=True), [(0, 0)], color=(*ink[:3] / 255, alpha))
    share = alpha * (inside(*boxes[0].bounds) - inside(*boxes[1].bounds))[..., None]
    wanted = np.minimum(90 + (ink if adds else ink - 90) * share, 255)
    assert np.abs(painted(crowd, fill=90, adds=adds) - wanted).max() < 0.6


def test_shapes_across_a_tile_corner_match_skia():
    crowd, (left, top) = mixed_crowd(3, 12, SIZE), (layout.TILE_WIDTH - 45, 60)
    wide = painted(crowd, Transform.move(left, top), (2 * layout.TILE_WIDTH, top + SIZE[1]))
    assert_alike(wide[top:, left : left + SIZE[0]], in_skia(crowd))


@pytest.mark.parametrize("radius", [1e4, 1e6])
def test_the_rim_of_a_vast_disc_is_where_it_should_be(radius):
    ink = coverage(v.Path.circle(), at=(45, 60.5 + radius), scale=radius)
    assert ink.sum(axis=0) == pytest.approx(SIZE[1] - 60.5, abs=0.25)


@pytest.mark.parametrize("far", [1e6, 1e12])
def test_a_vast_triangle_keeps_its_edge(far):
    ink = coverage(v.Path.polygon([(-far, -far), (far, far), (-far, far)]), (64, 64))
    assert ink == pytest.approx(np.tri(64) - np.eye(64) / 2, abs=0.01)


@given(SEEDS)
def test_wild_numbers_write_nothing_outside_the_clip(seed):
    rng = np.random.default_rng(seed)

    def wild(most, *shape):
        return rng.choice([-1, 0, 1, 1], shape) * 10.0 ** rng.choice(
            [-most, 0, 1, 2, 9, most], shape
        )

    poses = [
        scribble(rng),
        SQUARE,
        v.Path.polygon(wild(300, 5, 2)),
        v.Path(),
        v.Path.rect(0, 0, 0, 5),
    ]
    crowd = v.crowd(poses, wild(300, 99, 2), wild(300, 99), wild(38, 99, 2), rng.integers(0, 5, 99))
    for transform in (IDENTITY, Transform(*wild(150, 6))):
        guarded = sheet((SIZE[0], SIZE[1] + 20), 7)
        fill_crowd(guarded[10:-10], crowd, transform, clip=(3, -50, 81, 999))
        guarded[10:-10, 3:81] = 7
        assert (guarded == 7).all()
        painted(crowd, transform)


@given(SEEDS)
def test_clip_and_mask(seed):
    rng, crowd = np.random.default_rng(seed), mixed_crowd(seed, 1, SIZE)
    left, right = np.sort(rng.integers(0, SIZE[0] + 9, 2))
    top, bottom = np.sort(rng.integers(0, SIZE[1] + 9, 2))
    mask = rng.choice(np.uint8([0, 90, 255]), SIZE[::-1])
    inside = np.zeros((*mask.shape, 1))
    inside[top:bottom, left:right] = 1
    exact = in_skia(crowd) * inside
    clipped = painted(crowd, clip=(left, top, right, bottom))
    masked = painted(crowd, clip=(left, top, right, bottom), mask=mask)
    assert_alike(clipped, exact)
    assert np.abs(masked - clipped * (mask[..., None] / 255)).max() <= 1
    assert not (clipped * (1 - inside)).any()
    assert not masked[mask == 0].any()


def test_stroked_poses_match_skia():
    poses = [v.Path.circle(r=9), v.Path.polyline([(-9, 0), (0, 8), (9, -5), (-4, 6)])]
    at, scale = [(30, 30), (50, 110)], [(2, 1), (-3, 3)]
    crowd = v.crowd(poses, at, 0.4, scale, [0, 1], (1, 0, 0, 0.6), width=2, cap="round")
    assert_alike(painted(crowd), in_skia(crowd))


def test_white_stays_white_and_colour_never_exceeds_alpha():
    crowd = mixed_crowd(5, 300, SIZE, largest=20)
    colored = painted(crowd)
    assert (colored[..., :3] <= colored[..., 3:]).all()
    pale = np.c_[np.ones((300, 3)), crowd.color[:, 3]]
    white = painted(v.crowd(crowd.poses, crowd.at, crowd.angle, crowd.scale_by, crowd.pose, pale))
    assert (white == white[..., 3:]).all()
    assert len(np.unique(white)) > 200
    assert (painted(crowd, fill=255)[..., 3] == 255).all()


@pytest.mark.parametrize("alpha", [3 / 255, 20 / 255, 0.1, 0.5, 1])
def test_each_blend_rounds_to_the_nearest_level(alpha):
    before = np.broadcast_to(np.arange(256, dtype=np.uint8)[:, None, None], (256, 40, 4))
    after, ink = before.copy(), np.array([80, 100, 150, 255])
    fill_crowd(after, v.crowd(SQUARE, [(0, 0)], scale=999, color=(*ink[:3] / 255, alpha)), IDENTITY)
    error = after - (before + (ink - before) * alpha)
    assert np.abs(error).max() <= 0.53
    assert abs(error.mean()) < (0.26 if alpha in (0.1, 0.5) else 0.03)  # Those two make ties.


def test_members_stay_in_order_past_one_batch():
    count = layout.BATCH + 500
    number = np.arange(count)
    color = np.c_[number & 255, number >> 8 & 255, number >> 16] / 255
    pixels = painted(
        v.crowd(v.Path.rect(0, 0, 9, 9), np.c_[number % 1000 * 9, 0 * number], color=color),
        size=(9000, 9),
    )
    last = pixels[4, 4::9, :3] @ np.array([1, 256, 65536])
    assert sorted(last) == list(range(count - 1000, count))


def test_pixels_depend_on_neither_threads_nor_address_nor_cache(monkeypatch):
    size = (1100, 300)
    crowd = mixed_crowd(7, 9000, size, largest=40)
    monkeypatch.setattr(outlines, "cache", outlines.Cache())
    monkeypatch.setattr(threads, "_chosen_threads", 1)
    alone = painted(crowd, size=size)
    monkeypatch.setattr(outlines, "cache", outlines.Cache())
    painted(crowd, Transform.scale(37))
    for count in (2, 5):
        threads.set_threads(count)
        shifted = np.zeros(alone.size + 64, np.uint8)[4 * count :][: alone.size]
        fill_crowd(shifted.reshape(alone.shape), crowd, IDENTITY)
        assert (shifted == alone.reshape(-1)).all()
    with ThreadPoolExecutor(3) as callers:
        for each in callers.map(lambda _: painted(crowd, size=size), range(6)):
            assert (each == alone).all()


def test_a_member_depends_on_the_rest_of_its_crowd_only_through_the_residuals():
    crowd, one_by_one = mixed_crowd(11, 200, SIZE), sheet()
    residuals = np.zeros(SIZE[::-1], np.int64)
    for n, pose in enumerate(crowd.pose):
        own = crowd.at[[n]], crowd.angle[[n]], crowd.scale_by[[n]], 0, crowd.color[[n]]
        fill_crowd(
            one_by_one, v.crowd(crowd.poses[pose], *own), IDENTITY, residuals=lambda: residuals
        )
    assert (one_by_one == painted(crowd, residuals=lambda: 0 * residuals)).all()


def test_the_cache_of_outlines_is_bounded(monkeypatch):
    monkeypatch.setattr(outlines, "cache", outlines.Cache())
    monkeypatch.setattr(caching, "BUDGET", 200_000)
    for radius in range(1, 60):
        fill_crowd(sheet(), v.crowd(v.Path.circle(r=radius), [(9, 9)]), IDENTITY)
        assert 0 < outlines.cache.size_in_bytes <= 200_000


def test_arrays_that_the_kernel_would_overrun_are_refused():
    crowd = v.circles([(9, 9)], 5)
    for target in (sheet()[:, ::2], sheet()[..., :3].copy(), sheet().astype(np.uint16)):
        with pytest.raises(ValueError, match="contiguous"):
            fill_crowd(target, crowd, IDENTITY)
    with pytest.raises(ValueError, match="mask"):
        fill_crowd(sheet(), crowd, IDENTITY, mask=np.zeros((3, 3), np.uint8))


@given(SEEDS, st.sampled_from([0, 1, 40]), st.booleans(), st.integers(0, 30))
def test_a_backdrop_is_as_good_as_pixels_copied_first(seed, count, is_one_row, inset):
    rng, (width, height) = np.random.default_rng(seed), (1100, 150)
    backdrop = rng.integers(0, 256, (1 if is_one_row else height, width, 4), dtype=np.uint8)
    crowd = v.circles(rng.random((count, 2)) * (width, height), 30, (0.2, 0.4, 0.6, 0.5))
    clip, wanted = (inset, inset, width - inset, height), sheet((width, height), 77)
    inside = np.s_[inset:, inset : width - inset]
    wanted[inside] = np.broadcast_to(backdrop, wanted.shape)[inside]
    fill_crowd(wanted, crowd, IDENTITY, clip=clip)
    found = painted(crowd, size=(width, height), fill=77, clip=clip, backdrop=backdrop)
    assert np.array_equal(found, wanted)


@pytest.mark.parametrize("count", [1, 2, 3, 16])
@pytest.mark.parametrize("size", [(1100, 700), (2100, 400), (90, 20)])
def test_threads_share_out_all_of_a_backdrop(count, size, monkeypatch):
    monkeypatch.setattr(threads, "_chosen_threads", count)
    wanted = np.random.default_rng(0).integers(0, 256, (size[1], size[0], 4), dtype=np.uint8)
    bar = v.crowd(SQUARE, [(0, 0)], scale=(3000, 10), color="white")
    found = painted(bar, size=size, backdrop=wanted)
    wanted[:10] = 255
    assert np.array_equal(found, wanted)


@pytest.mark.parametrize("coats", [1, 2, 5])
@pytest.mark.parametrize("scale", [(30, 30), (30, 3)], ids=["area", "bar"])
def test_added_members_sum_their_light_up_to_white(coats, scale):
    crowd = v.crowd(SQUARE, [(45, 70)] * coats, scale=scale, color=(1, 0.5, 0, 0.4))
    wanted = np.minimum(40 + coats * np.array([102, 51, 0, 102]), 255)
    assert np.array_equal(painted(crowd, fill=40, adds=True)[70, 45], wanted)


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("scale", [2, 9, 30])
def test_a_small_pose_sheds_edges_but_keeps_its_area_and_shape(scale, way):
    turns = way * np.linspace(0, math.tau, 400, endpoint=False)
    ring = (1 + 0.3 * np.sin(3 * turns))[:, None] * np.c_[np.cos(turns), 0.6 * np.sin(turns)]
    pose = v.Path.smooth(ring, closed=True)
    crowd = v.crowd(pose, [(45.2, 70.6)], angle=0.4, scale=scale, color="white")
    ours = painted(crowd)
    with outlines.borrow_outlines(crowd) as made:
        assert 0 < made.slots[made.slots[:, 0] >= 0, 1].min() < 100
    area = math.pi * (1 + 0.3**2 / 2) * 0.6 * scale**2
    assert ours[..., 3].sum() / 255 == pytest.approx(area, rel=0.002, abs=0.03)
    assert_alike(ours, in_skia(crowd, fine=24), 48, 24)


def test_a_crowd_leaves_its_arguments_as_they_were():
    pose, keys, color = np.zeros(3, np.int64), np.arange(3), np.ones((3, 4), np.float32)
    crowd = v.crowd(SQUARE, np.zeros((3, 2)), pose=pose, color=color, keys=keys)
    pose[:], keys[:], color[:] = 7, 7, np.nan
    assert (crowd.pose.sum(), crowd.keys.sum(), crowd.color.sum()) == (0, 3, 12)
    with pytest.raises(v.VivantError, match="`color` is NaN"):
        v.crowd(SQUARE, np.zeros((3, 2)), color=color)
