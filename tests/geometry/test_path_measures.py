"""Lengths, points, trims and insides of paths, against formulas."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_paths import RING, paths

import vivant as v
from vivant.geometry.verbs import CLOSE, CUBIC, MOVE

PARABOLA = v.Path.from_svg("M0 0Q.5 0 1 1")


def along_parabola(x):
    return x * np.sqrt(1 + 4 * x * x) / 2 + np.arcsinh(2 * x) / 4


shares = st.floats(0, 1)


@pytest.mark.parametrize(
    ("path", "length"),
    [
        (v.Path(), 0),
        (v.Path.from_svg("M3 4"), 0),
        (v.Path.rect(1, 2, 30, 40), 140),
        (v.Path.from_svg("M0 0H3V4Z M9 9H11"), 14),
        (v.Path.from_svg("M0 0H3V4ZV-5Z"), 22),
        (v.Path.circle((5, 5), 100), math.tau * 100),
        (RING, math.tau * 16),
        (PARABOLA, along_parabola(1)),
        # The semicubical parabola (t², t³), which starts at a standstill.
        (v.Path([MOVE, CUBIC], [(0, 0), (0, 0), (1 / 3, 0), (1, 1)]), (13**1.5 - 8) / 27),
        # Ramanujan's second formula.
        (v.Path.ellipse((0, 0), 3, 1), 4 * math.pi * (1 + 0.75 / (10 + math.sqrt(3.25)))),
    ],
)
def test_length(path, length):
    assert path.length == pytest.approx(length, rel=1e-5)


def test_points_and_angles_go_by_arc_length():
    x = np.linspace(0, 1, 101)
    u = along_parabola(x) / along_parabola(1)
    assert PARABOLA.point_at(u) == pytest.approx(np.c_[x, x * x], abs=1e-5)
    assert PARABOLA.angle_at(u) == pytest.approx(np.arctan(2 * x), abs=1e-4)


def test_a_straight_cubic_that_stands_still_at_its_ends_is_walked_evenly():
    path, u = v.Path.from_svg("M9 9C9 9 9 109 9 109"), np.linspace(0, 1, 201)
    assert path.point_at(u)[:, 1] == pytest.approx(9 + 100 * u, abs=0.01)
    assert path.angle_at([0, 1]) == pytest.approx(math.pi / 2)


def test_a_loop_goes_round_again_and_other_paths_hold_their_ends():
    square, open_ = v.Path.rect(0, 0, 4, 4), v.Path.from_svg("M0 0H0H4V4V4")
    assert square.point_at([1.125, -0.125, 1]) == pytest.approx(np.array([(2, 0), (0, 2), (0, 0)]))
    assert open_.point_at([-1, 2]) == pytest.approx(np.array([(0, 0), (4, 4)]))
    assert open_.angle_at([0, 1]) == pytest.approx([0, math.pi / 2])
    assert square.point_at(0.5).shape == (2,)
    assert square.point_at(np.zeros((3, 5))).shape == (3, 5, 2)
    assert type(square.angle_at(0.3)) is float
    assert v.Path.from_svg("M3 4").point_at(0.5).tolist() == [3, 4]


def test_trim():
    square = v.Path.rect(0, 0, 4, 4)
    assert square.trim(0.125, 0.5).to_svg() == v.Path.from_svg("M2 0H4V4").to_svg()
    assert square.trim(0.875, 1.125).to_svg() == v.Path.from_svg("M0 2V0H2").to_svg()
    assert square.trim(0, 1.2) == square == square.trim(0.5, 1.5)
    assert square.trim(0, -0.1) == v.Path() == square.trim(0.3, 0.3)
    two = v.Path.join(square, v.Path.rect(10, 0, 4, 4))
    assert two.trim(0, 0.5).verbs[-1] == CLOSE
    assert two.trim(0, 0.75).verbs.tolist().count(CLOSE) == 1
    assert two.trim(0.25, 1).to_svg() == v.Path.from_svg("M4 4H0V0M10 0h4v4h-4V0Z").to_svg()


@given(paths, shares, shares)
def test_a_trimmed_part_has_its_share_of_the_length(path, a, b):
    part = path.trim(a, b)
    assert v.Path(part.verbs, part.points, part.even_odd) == part
    assert part.length == pytest.approx(max(b - a, 0) * path.length, abs=2e-3 * path.length)


def test_contains_follows_the_fill_rule():
    points = np.random.default_rng(1).uniform(-11, 11, (5000, 2))
    r = np.hypot(*points.T)
    assert (RING.contains(points) == ((r > 6) & (r < 10))).all()
    assert (v.Path(RING.verbs, RING.points).contains(points) == (r < 10)).all()
    # A fill closes an open contour.
    assert PARABOLA.contains((0.5, 0.4)) is True
    assert PARABOLA.contains([(0.5, 0.2), (0.5, 0.6)]).tolist() == [False, False]
    assert v.Path().contains((0, 0)) is False
    assert RING.contains([]).shape == (0,)


def test_the_area_between_a_parabola_and_its_chord_is_a_sixth():
    grid = np.stack(np.meshgrid(*[np.linspace(0, 1, 600) + n * 4e-4 for n in (0, 1)]), axis=-1)
    assert PARABOLA.contains(grid).mean() == pytest.approx(1 / 6, abs=2e-3)


@pytest.mark.parametrize("n", [0, 1, 7, 2000])
def test_scatter_fills_the_inside_evenly(n):
    points = RING.scatter(n, np.random.default_rng(n))
    assert points.shape == (n, 2)
    assert RING.contains(points).all()
    assert (points == RING.scatter(n, np.random.default_rng(n))).all()
    if n > 100:
        assert (np.hypot(*points.T) < 8).mean() == pytest.approx(28 / 64, abs=0.015)
        gaps = np.linalg.norm(points[:, None] - points, axis=2) + 99 * np.eye(n)
        assert gaps.min() > 0.3 * math.sqrt(64 * math.pi / n)


def test_scatter_finds_slivers_and_specks():
    sliver = v.Path.polygon([(0, 0), (1000, 1000), (1000, 1000.001)])
    specks = v.Path.join(v.Path.rect(0, 0, 1, 1), v.Path.rect(9000, 9000, 1, 3))
    assert sliver.contains(sliver.scatter(500, np.random.default_rng(0))).all()
    points = specks.scatter(400, np.random.default_rng(0))
    assert (points[:, 0] < 5).mean() == pytest.approx(0.25, abs=0.02)


def ripple(points):
    return points + np.sin(points[:, :1] * 1.7) * (0, 5)


def test_warp_bends_straight_sides_as_finely_as_it_must():
    bent = v.Path.polyline([(0, 0), (100, 0)]).warp(ripple)
    x, y = bent.point_at(np.linspace(0, 1, 999)).T
    assert y == pytest.approx(5 * np.sin(1.7 * x), abs=0.03)
    rolled = v.Path.rect(0, 6, math.pi, 4).warp(
        lambda p: p[:, 1:] * np.c_[np.cos(p[:, 0]), np.sin(p[:, 0])]
    )
    assert rolled.length == pytest.approx(16 * math.pi + 8, rel=1e-4)


@given(paths)
def test_an_even_warp_scales_the_length(path):
    assert path.warp(lambda p: 3 * p + 7).length == pytest.approx(
        3 * path.length, rel=2e-3, abs=1e-9
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: RING.point_at(math.nan), "`u` is NaN"),
        (lambda: RING.angle_at([0, math.inf]), "`u` is infinite at index 1"),
        (lambda: RING.trim(0, math.nan), "`end` is NaN"),
        (lambda: RING.trim("a", 1), "`start` must be a number"),
        (lambda: v.Path().point_at(0), "path is empty"),
        (lambda: RING.contains([1, 2, 3]), r"shape \(n, 2\)"),
        (lambda: RING.scatter(2.5, np.random.default_rng(0)), "whole number"),
        (lambda: RING.scatter(10**9, np.random.default_rng(0)), "Too many"),
        (lambda: RING.scatter(5, 1), "f.rng"),
        (lambda: v.Path.from_svg("M0 0L5 7").scatter(5, np.random.default_rng(0)), "no area"),
        (lambda: v.Path().scatter(5, np.random.default_rng(0)), "no area"),
        (lambda: RING.warp(3), "takes a function"),
        (lambda: RING.warp(lambda p: None), "return points"),
        (lambda: RING.warp(lambda p: p.T), "must give shape"),
        (lambda: RING.warp(lambda p: p * math.nan), "is NaN"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(v.VivantError, match=message):
        call()
