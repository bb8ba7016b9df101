import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vivant as v

SIZE = (200, 200)
ARCH = [(30, 150), (60, 60), (140, 50), (170, 150)]
CORNER = [(30, 50), (150, 50), (150, 170)]
PIXELS = np.dstack(np.mgrid[:200, :200][::-1]) + 0.5


def flat(alpha=255, shape=(10, 40)):
    return np.full((*shape, 4), (200, 40, 90, alpha), dtype=np.uint8)


def cover(rope):
    return v.rasterize(rope, SIZE)[..., 3]


def distance(places, line):
    starts, ends = np.array(line[:-1], float), np.array(line[1:], float)
    offsets, spans = places[..., None, :] - starts, ends - starts
    t = np.clip((offsets * spans).sum(-1) / np.maximum((spans**2).sum(-1), 1e-300), 0, 1)
    return np.linalg.norm(offsets - t[..., None] * spans, axis=-1).min(-1)


def test_a_straight_rope_is_the_image_upright():
    pixels = np.random.default_rng(0).integers(0, 256, (20, 60, 3), dtype=np.uint8)
    drawn = v.rasterize(v.rope(pixels, [(10, 30), (20, 30), (70, 30)]), SIZE)
    assert np.abs(drawn[20:40, 10:70, :3].astype(int) - pixels).max() <= 2
    assert drawn[..., 3].sum() == pytest.approx(20 * 60 * 255, rel=0.01)


@pytest.mark.parametrize(("points", "smooth"), [(ARCH, True), (CORNER, True), (CORNER, False)])
def test_it_keeps_its_width_and_shows_no_seam_or_fold(points, smooth):
    rope = v.rope(flat(128), points, 40, smooth=smooth)
    spine = rope.vertices[rope.uv[:, 1] == 0.5]
    away, alpha = distance(PIXELS, spine), cover(rope)
    clear_of_ends = np.linalg.norm(PIXELS[..., None, :] - spine[[0, -1]], axis=-1).min(-1) > 22
    assert np.abs(alpha[(away < 19) & clear_of_ends].astype(int) - 128).max() <= 1
    assert not alpha[away > 21].any()
    assert distance(np.array(points, float), spine).max() < 1e-6


def test_it_is_smoothed_between_its_points():
    angles = np.linspace(0, np.pi, 7)
    rope = v.rope(flat(), 80 * np.stack([np.cos(angles), np.sin(angles)], axis=1), 10)
    inner = (rope.uv[:, 1] == 0.5) & (np.abs(rope.uv[:, 0] - 0.5) < 1 / 3)
    # Straight chords would sag by 2.7.
    assert inner.sum() > 20
    assert np.linalg.norm(rope.vertices[inner], axis=1) == pytest.approx(80, abs=0.2)


def test_the_texture_goes_by_arc_length():
    rope = v.rope(flat(), [(0, 0), (10, 0), (100, 0)], 5)
    assert rope.uv[:, 0] == pytest.approx(rope.vertices[:, 0] / 100)


def test_a_repeated_image_keeps_its_proportions():
    tile = flat()
    tile[:, 20:, 3] = 0
    line = [(0, 50), (200, 50)]
    row = cover(v.rope(tile, line, 20, repeat=True))[50]
    assert row[[20, 60, 100, 140, 180]].tolist() == [255, 0, 255, 0, 255]
    shifted = cover(v.rope(tile, line, 20, repeat=True, shift=1e6 + 0.25))[50]
    assert shifted[[10, 30, 50, 70]].tolist() == [0, 255, 255, 0]


@pytest.mark.parametrize("shape", [{"width": 40, "taper": 0.75}, {"width": [40, 10]}])
def test_it_tapers(shape):
    widths = cover(v.rope(flat(), [(0, 100), (200, 100)], **shape)).sum(axis=0) / 255
    assert widths[[20, 100, 180]] == pytest.approx([37, 25, 13], abs=1.1)


def test_a_rope_that_doubles_back_stays_near_its_points():
    points = [(100, 100), (150, 100), (150, 100), (100, 100.01)]
    alpha = cover(v.rope(flat(), points, width=20))
    assert alpha[92:108, 101:150].all()
    assert not alpha[distance(PIXELS, points) > 11].any()


@pytest.mark.parametrize("points", [[], [(9, 9)], [(100, 100)] * 4])
def test_a_rope_with_no_length_draws_nothing(points):
    assert not cover(v.rope(flat(), points, width=20)).any()


def test_bad_input_is_named():
    with pytest.raises(v.VivantError, match="`width` must be one value or 4"):
        v.rope(flat(), ARCH, [1, 2])
    with pytest.raises(v.VivantError, match="`points` is NaN"):
        v.rope(flat(), [(0, 0), (np.nan, 1)])


place = st.floats(-1e4, 1e4) | st.sampled_from([0.0, 1.0, 1e-9, 1e-300])


@pytest.mark.filterwarnings("error")
@given(st.lists(st.tuples(place, place), min_size=2, max_size=8), st.floats(0.1, 99), st.booleans())
def test_no_points_make_a_spike(points, width, smooth):
    rope = v.rope(flat(), points, width, smooth=smooth)
    # Smoothing swings wide of the straight line, by a small share of the longest stretch.
    swing = smooth * np.linalg.norm(np.diff(points, axis=0), axis=1).max() / 4
    assert (distance(rope.vertices, points) <= 0.51 * width + swing + 0.01).all()
    assert (np.diff(rope.uv[:, 0]) >= 0).all()


def test_a_long_scribble_stays_a_modest_mesh():
    points = np.random.default_rng(0).normal(0, 20, (2000, 2)).cumsum(axis=0)
    assert len(v.rope(flat(), points, 10).vertices) < 25 * len(points)
