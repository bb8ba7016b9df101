import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vivant as v
from vivant.kit import steering
from vivant.kit.trails import Trails

BOX = v.Box(400, 200)
ORIGIN = np.zeros((1, 2))


def points(*rows):
    return np.array(rows, dtype=np.float64)


def test_seek_slows_as_it_arrives():
    force = steering.seek(points((0, 0), (90, 0), (100, 0)), (100, 0), slow_within=40)
    assert force == pytest.approx(points((1, 0), (0.25, 0), (0, 0)))


def test_flee_weakens_to_its_reach_and_has_a_way_out_from_on_top():
    force = steering.flee(points((0, 25), (200, 0), (0, 0)), (0, 0), 100)
    assert force == pytest.approx(points((0, 0.75), (0, 0), (1, 0)), abs=1e-6)


def test_edges_push_inwards_or_wrap():
    at = points((200, 100), (10, 100), (200, 220))
    assert steering.keep_inside(at, BOX, 20) == pytest.approx(points((0, 0), (0.5, 0), (0, -2)))
    assert steering.wrap(at, BOX, 15) == pytest.approx(points((200, 100), (10, 100), (200, -10)))


def test_wander_is_smooth_and_differs_between_agents():
    now, soon = steering.wander(50, 3.0), steering.wander(50, 3.02)
    assert 0 < np.abs(soon - now).max() < 0.03
    assert now.std() > 0.2


@given(st.integers(0, 99), st.integers(2, 60))
def test_a_small_school_obeys_the_three_rules_over_all_pairs(seed, count):
    rng = np.random.default_rng(seed)
    at, velocity = rng.random((count, 2)) * BOX, rng.normal(0, 30, (count, 2))
    kind, depth, room = (
        rng.integers(0, 2, count),
        rng.random(count) * 20,
        rng.uniform(30, 50, count),
    )
    expected = np.zeros((count, 2))
    for i in range(count):
        gap = at - at[i]
        distance = np.hypot(np.hypot(*gap.T), depth - depth[i])
        distance[i] = np.inf
        expected[i] -= 2 * (np.maximum(1 - distance / room[i], 0) / distance) @ gap
        if (kin := (distance < 2 * room[i]) & (kind == kind[i])).any():
            expected[i] += 0.7 * gap[kin].mean(axis=0) / room[i]
            expected[i] += (
                3 * (velocity[kin].mean(axis=0) - velocity[i]) / np.hypot(*velocity.T).mean()
            )
    force = steering.school(
        at, velocity, room, apart=2, align=3, gather=0.7, kind=kind, depth=depth
    )
    assert force == pytest.approx(expected, abs=5e-3)


def test_a_large_crowd_spreads_out_without_lining_up_in_strips():
    from scipy.spatial import cKDTree

    at = np.random.default_rng(0).random((12_000, 2)) * (1000, 600)
    for step in range(40):
        at += steering.school(at, at, 6.0, align=0, gather=0, step=step)
    nearest = cKDTree(at).query(at, 2)[0][:, 1]
    assert np.percentile(nearest, 2) > 3.5  # it is 0.6 at the start
    for start in (0, at[:, 1].min()):
        rows = np.histogram((at[:, 1] - start) % 6, 6)[0]
        assert rows.min() > 0.8 * rows.max()


@pytest.mark.parametrize("count", [2, 3, 50, 20_000])
def test_coincident_agents_get_finite_forces_and_part(count):
    at = np.full((count, 2), 77.0)
    force = steering.school(at, np.zeros_like(at), 10.0)
    assert np.isfinite(force).all()
    assert steering.lengths(force[:1] - force[-1:]) > 1


@pytest.mark.parametrize("count", [0, 1])
def test_too_few_to_school_feel_nothing(count):
    at = np.ones((count, 2))
    assert np.array_equal(steering.school(at, at, 10.0), np.zeros((count, 2)))


@given(st.integers(-720, 720), st.integers(-179, 179))
def test_sight_and_steering_are_the_same_at_every_heading(degrees, aside):
    heading = np.radians([degrees])
    target = 50 * steering.directions(np.radians([degrees + aside]))
    assert steering.sees(ORIGIN, heading, target, 60, v.Turn.degrees(101)) == (abs(aside) <= 50)
    assert not steering.sees(ORIGIN, heading, target, 49, v.Turn.degrees(360))
    turned = steering.steer(heading, target, v.Turn.degrees(10)) - heading
    assert math.degrees(turned[0]) == pytest.approx(np.clip(aside, -10, 10), abs=1e-6)


def test_trails_slide_between_steps_but_not_across_a_leap():
    trails = Trails(points((390, 5)), 4)
    for x in (394, 398, 2, 6):
        trails.record(points((x, 5)))
    discs = trails.picture("red", ahead=0.5)
    assert discs.at[:, 0].tolist() == [396, 398, 4, 8]
    assert (2 * discs.scale_by[:, 0]).tolist() == [0, 1, 2, 3]


def test_trails_take_a_width_and_a_colour_each():
    trails = Trails(points((0, 0), (1, 1), (2, 2)), 2)
    discs = trails.picture(np.eye(3), width=np.array([4.0, 0, 8]))
    assert discs.keys.tolist() == [0, 1, 4, 5]
    assert discs.scale_by[:, 0].tolist() == [0, 2, 0, 4]
    assert discs.color[-1].tolist() == [0, 0, 1, 1]
    with pytest.raises(v.VivantError, match="shape"):
        trails.record(ORIGIN)
