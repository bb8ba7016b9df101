"""Morphs: true to both ends, and with no twist between."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_paths import RING, blobs, paths

import vivant as v
from vivant.geometry.paths.matching import assignment
from vivant.geometry.verbs import MOVE

GRID = np.stack(np.meshgrid(*[np.linspace(-60, 60, 121) + 0.137] * 2), axis=-1)
NEARLY = 1e-9


def distance(a, b):
    """The farthest that a point of either outline lies from the other."""
    first, second = (path.point_at((np.arange(500) + 0.5) / 500) for path in (a, b))
    gaps = np.linalg.norm(first[:, None] - second, axis=2)
    return max(gaps.min(axis=0).max(), gaps.min(axis=1).max())


def contours(path):
    return path.verbs.tolist().count(MOVE)


figures = st.integers(0, 10**6).map(blobs)


@settings(derandomize=True, deadline=None)
@given(paths, paths)
def test_any_morph_equals_its_ends_and_leaves_them_with_no_jump(a, b):
    assert v.mix(a, b, 0) == a
    assert v.mix(a, b, 1) == b
    for end, u in (a, NEARLY), (b, 1 - NEARLY):
        near = v.mix(a, b, u)
        assert near.length >= end.length * (1 - 2e-3) - 1e-5
        if end.length:
            assert distance(near, end) <= max(near.length, end.length) / 250 + 1e-5
    assert np.isfinite(v.mix(a, b, 1.3).points).all()


@settings(derandomize=True, deadline=None, max_examples=40)
@given(figures, figures)
def test_next_to_an_end_it_fills_what_that_end_fills(a, b):
    for end, u in (a, NEARLY), (b, 1 - NEARLY):
        assert (v.mix(a, b, u).contains(GRID) != end.contains(GRID)).sum() <= 1


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("start", range(5))
@pytest.mark.parametrize("extra", [False, True])
def test_a_figure_that_starts_elsewhere_or_runs_backwards_only_moves(start, step, extra):
    corners = np.array([(0, 0), (30, 2), (34, 25), (16, 12), (-3, 28)], dtype=float)
    other = np.roll(corners, start, axis=0)[::step] + np.array([20, 10])
    if extra:
        other = np.vstack([other, (other[0] + other[-1]) / 2])
    halfway = v.mix(v.Path.polygon(corners), v.Path.polygon(other), 0.5)
    expected = v.Path.polygon(corners + np.array([10, 5]))
    assert halfway.length == pytest.approx(expected.length)
    assert distance(halfway, expected) < 1e-6


def test_circles_and_rectangles_stay_what_they_are():
    turned = v.Path.circle((0, 0), 30).transformed(v.Transform(0, 1, 1, 0, 0, 0))
    halfway = v.mix(v.Path.circle((0, 0), 10), turned, 0.5)
    assert np.hypot(*halfway.point_at(np.linspace(0, 1, 99)).T) == pytest.approx(20, abs=0.01)
    box = v.mix(v.Path.rect(0, 0, 100, 10), v.Path.rect(0, 0, 10, 100), 0.5)
    assert distance(box, v.Path.rect(0, 0, 55, 55)) < 1e-9


def test_a_wave_flattens_on_the_way_to_its_mirror_image():
    x = np.linspace(0, 1, 50)
    up, down = (v.Path.polyline(np.c_[x, k * np.sin(math.tau * x)]) for k in (3, -3))
    assert v.mix(up, down, 0.5).points == pytest.approx(np.c_[x, 0 * x])
    back = v.Path.polyline(down.points[::-1])
    assert v.mix(up, back, 0.5).points == pytest.approx(np.c_[x, 0 * x])


def test_contours_meet_their_nearest_whatever_their_order():
    discs = [v.Path.circle((x, 0), 5) for x in (0, 30, 60)]
    lower = v.Path.join(*discs[::-1]).transformed(v.Transform.move(0, 20))
    halfway = v.mix(v.Path.join(*discs), lower, 0.5)
    assert halfway.contains([(0, 10), (30, 10), (60, 10)]).all()


def test_a_hole_stays_a_hole_and_closes_with_no_rebound():
    big = v.Path.join(v.Path.circle((0, 0), 16), v.Path.circle((0, 0), 30), even_odd=True)
    probes = [(0, 0), (10.9, 0), (11.1, 0), (19.9, 0), (20.1, 0)]
    assert v.mix(RING, big, 0.5).contains(probes).tolist() == [False, False, True, True, False]
    disc = v.Path.circle((0, 0), 10)
    assert v.mix(RING, disc, 0.5).contains([(2.9, 0), (3.1, 0)]).tolist() == [False, True]
    assert v.mix(RING, disc, 1.3).contains((0.5, 0))


def test_a_morph_keeps_its_verbs_so_that_it_can_be_tweened():
    a, b = blobs(1), blobs(2)
    assert len({v.mix(a, b, u).verbs.tobytes() for u in (0.1, 0.5, 0.9, 1.1)}) == 1
    assert contours(v.mix(v.Path(), b, 0.5)) == contours(b)


@pytest.mark.parametrize("seed", range(20))
def test_the_assignment_is_the_cheapest(seed):
    rng = np.random.default_rng(seed)
    costs = rng.integers(0, 9, (rows := int(rng.integers(6)), rng.integers(rows, 7))).astype(float)
    totals = [
        costs[range(rows), p].sum() for p in itertools.permutations(range(costs.shape[1]), rows)
    ]
    chosen = assignment(costs)
    assert len(set(chosen)) == rows
    assert costs[range(rows), chosen].sum() == min(totals)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((RING, 3, 0.5), "between two paths, not Path and int"),
        (("red", RING), "not str and Path"),
        ((v.circle((0, 0), 1), RING), r"have a `\.path`"),
        ((RING, v.Path(), math.nan), "`amount` is NaN"),
        ((0, 1, math.nan), "`amount` is NaN"),
        (("red", "blue", math.nan), "`amount` is NaN"),
        ((RING, v.Path(), np.zeros(3)), "`amount` must be a number"),
        ((RING, v.Path([MOVE] * 2001, np.zeros((2001, 2)))), "Too many contours"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(v.VivantError, match=message):
        v.mix(*arguments)
