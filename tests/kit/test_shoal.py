import math
import pickle
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import vivant as v
from vivant.kit import fish, species
from vivant.kit.shoal import Shoal
from vivant.kit.species import CRUISER, DARTER, DRIFTER, REEF, SWORDFISH
from vivant.scene.input.pointers import scripted

BOX, RATE = v.Box(960, 540), 60


class Tracks(NamedTuple):
    """What was drawn, as (steps, fish) arrays."""

    at: np.ndarray
    angle: np.ndarray
    facing: np.ndarray
    length: np.ndarray
    pose: np.ndarray
    alpha: np.ndarray

    @property
    def moves(self):
        return np.diff(self.at, axis=0)

    @property
    def speed(self):
        return np.linalg.norm(self.moves, axis=2) * RATE

    @property
    def beats(self):
        return ((np.diff(self.pose, axis=0) + 24) % 48 - 24) / 48


def shoal_of(count, kinds=REEF, seed=0, **options):
    return Shoal(count, BOX, np.random.default_rng(seed), kinds, **options)


def tick(step, pointers=(), box=BOX):
    return v.Tick(t=step / RATE, dt=1 / RATE, step=step, box=box, pointers=tuple(pointers))


def drawn(shoal, since_step=0.0, **options):
    return shoal.picture(v.Frame(t=0, box=BOX, since_step=since_step), **options)


def swim(shoal, seconds, pointers=lambda t: ()):
    frames = []
    for step in range(round(seconds * RATE) + 1):
        if step:
            shoal.step(tick(step, pointers(step / RATE)))
        crowd = drawn(shoal)
        assert sorted(crowd.keys) == list(range(len(shoal)))
        (across, down), order = crowd.scale_by.T, np.argsort(crowd.keys)
        columns = crowd.at, crowd.angle, across / down, 38 * down, crowd.pose, crowd.color[:, 3]
        frames.append([each[order] for each in columns])
    return Tracks(*map(np.array, zip(*frames, strict=True)))


def moving(x, y):
    return [v.Pointer(0, (x, y), velocity=(100, 0))]


def circling(t):
    return moving(480 + 300 * math.cos(t), 270 + 150 * math.sin(1.3 * t))


def resting(x, y):
    return lambda t: [v.Pointer(0, (x, y), still_for=t + 0.3)]


@cache
def reef(chased):
    shoal = shoal_of(120)
    return shoal, swim(shoal, 30, circling if chased else lambda t: ())


def test_the_census_follows_the_shares():
    assert species.census(REEF, 121).tolist() == [50, 40, 20, 10, 1]
    assert species.census(REEF, 1).tolist() == [1, 0, 0, 0, 0]


@pytest.mark.parametrize("chased", [False, True])
def test_every_species_stays_in_the_strouhal_band(chased):
    shoal, tracks = reef(chased)
    swept = (tracks.beats * 0.2 * tracks.length[1:]).sum(axis=0)
    strouhal = swept / (tracks.speed / RATE).sum(axis=0)
    assert 0.2 < strouhal.min() <= strouhal.max() < 0.4
    for kind, stride in enumerate([0.7, 0.52, 0.6, 0.95, 0.9]):
        assert strouhal[shoal.stock.kind == kind] == pytest.approx(0.2 / stride, rel=0.02)


def test_sizes_and_cruising_speeds_are_those_of_the_species():
    shoal, tracks = reef(False)
    full_length = tracks.length[0] / (0.4 + 0.6 * shoal.stock.depth)
    lengths_a_second = tracks.speed.mean(axis=0) / tracks.length[0]
    for kind, (size, pace) in {0: (1, 1), 1: (0.42, 1.5), 3: (2.1, 0.6), 4: (1.85, 1.55)}.items():
        chosen = shoal.stock.kind == kind
        # A box of this size holds 160 at full size.
        assert 34 * size <= full_length[chosen].min() <= full_length[chosen].max() <= 58 * size
        assert lengths_a_second[chosen].mean() == pytest.approx(1.05 * pace, rel=0.1)


def test_speed_pulses_twice_a_beat():
    tracks = swim(shoal_of(1), 8)
    phase = (tracks.pose[:-1, 0] / 48 + tracks.beats[:, 0] / 2) * math.tau
    speed = tracks.speed[:, 0] / np.convolve(tracks.speed[:, 0], np.ones(40) / 40, "same")
    steady = slice(40, -40)
    assert np.polyfit(np.cos(2 * phase)[steady], speed[steady], 1)[0] == pytest.approx(
        0.26, abs=0.02
    )


@pytest.mark.parametrize("chased", [False, True])
def test_fish_stay_upright_in_the_tank_and_never_jump_or_swim_backwards(chased):
    shoal, tracks = reef(chased)
    assert np.abs(tracks.angle).max() <= 0.6
    assert tracks.length.min() > 0
    assert 0 < tracks.at[..., 1].min() <= tracks.at[..., 1].max() < BOX.height
    assert (tracks.speed / shoal.stock.cruise).max() < 3.4 * 1.3
    assert np.abs(np.diff(tracks.alpha, axis=0)).max() < 0.02
    assert np.abs(tracks.facing).min() > 0.1
    broadside = np.abs(tracks.facing[1:] + tracks.facing[:-1]) > 1.2
    assert (tracks.moves[..., 0] * tracks.facing[1:])[broadside].min() > 0


def test_a_fish_turns_round_by_narrowing_and_seldom():
    _, tracks = reef(False)
    flips = np.sign(tracks.facing[1:]) != np.sign(tracks.facing[:-1])
    assert 0.5 < flips.sum(axis=0).mean() < 3
    assert np.abs(tracks.facing[1:][flips]).max() < 0.3
    assert (np.abs(tracks.facing) < 0.5).mean() < 0.03


def test_schools_keep_apart_align_and_stay_together_from_the_first_frame():
    shoal = shoal_of(14, CRUISER)
    tracks = swim(shoal, 12)
    gaps = np.linalg.norm(tracks.at[::30, :, None] - tracks.at[::30, None], axis=3)
    nearest = np.sort(gaps, axis=2)[..., 1]
    assert 45 < np.median(nearest[0]) < 85
    assert 45 < np.median(nearest) < 85
    assert nearest.max() < 150
    assert np.median(np.abs(tracks.facing.mean(axis=1))) > 0.95


def test_darters_school_more_tightly_and_burst():
    def spread_and_unevenness(kind):
        tracks = swim(shoal_of(20, replace(kind, stride=0.1)), 4)
        spread = tracks.at.std(axis=1).prod(axis=1).mean() / tracks.length.mean() ** 2
        steps = np.linalg.norm(tracks.at[20:] - tracks.at[:-20], axis=2)
        return spread, np.median(steps.std(axis=0) / steps.mean(axis=0))

    darters, cruisers = spread_and_unevenness(DARTER), spread_and_unevenness(CRUISER)
    assert darters[0] < 0.8 * cruisers[0]
    assert darters[1] > 1.5 * cruisers[1]


def test_escorts_keep_station_behind_their_partners():
    shoal, tracks = reef(False)
    escorts, partners = shoal.stock.escorts, shoal.stock.partners
    assert set(shoal.stock.kind[escorts]) == {2}
    assert set(shoal.stock.kind[partners]) == {0}
    gap = (tracks.at[:, partners] - tracks.at[:, escorts]) / tracks.length[:, partners, None]
    assert np.median(np.linalg.norm(gap, axis=2)) == pytest.approx(1.3, abs=0.12)
    assert (gap[..., 0] * tracks.facing[:, partners] > 0).mean() > 0.9


def test_small_fish_make_way_for_the_swordfish():
    def close_passes(feared):
        shoal = shoal_of(600, [CRUISER, replace(SWORDFISH, feared=feared)])
        tracks, sword = swim(shoal, 15), np.argmax(shoal.stock.kind)
        distance = np.linalg.norm(tracks.at - tracks.at[:, [sword]], axis=2)[RATE:]
        return (np.delete(distance, sword, axis=1) < 0.4 * tracks.length[0, sword]).sum()

    assert close_passes(True) < 0.5 * close_passes(False)


def test_depth_sets_size_ink_and_paint_order():
    shoal = shoal_of(60, replace(CRUISER, school=1))
    for _ in range(2):
        crowd = drawn(shoal)
        depth = shoal.motion.depth[crowd.keys]
        assert (np.diff(depth) > -1e-4).all()
        assert (np.diff(crowd.color[:, 3]) > -0.01).all()
        assert crowd.color[0, 3] < 0.5 < crowd.color[-1, 3]
        sizes = shoal.stock.length[crowd.keys] * (0.4 + 0.6 * depth) / 38
        assert crowd.scale_by[:, 1] == pytest.approx(sizes)
        swim(shoal, 1, circling)


def follow_at(shoal, distance):
    """A moving pointer that keeps this far above or below the only fish."""
    side = 1 if shoal.motion.at[0, 1] > 270 else -1
    return lambda t: moving(*shoal.motion.at[0] + (0, side * distance))


@pytest.mark.parametrize(
    ("kind", "distance", "reaction"),
    [
        (CRUISER, 345, "none"),
        (CRUISER, 300, "avoids"),
        (CRUISER, 215, "avoids"),
        (CRUISER, 205, "bolts"),
        (DARTER, 240, "bolts"),
        (DRIFTER, 20, "none"),
    ],
)
def test_a_moving_pointer_repels_and_then_startles(kind, distance, reaction):
    shoal, calm = shoal_of(1, kind), swim(shoal_of(1, kind), 1)
    away = np.sign(270 - calm.at[0, 0, 1])
    tracks = swim(shoal, 1, follow_at(shoal, distance))
    if reaction == "none":
        assert np.array_equal(tracks.at, calm.at)
        return
    assert (tracks.at - calm.at)[-1, 0, 1] * away > 2
    pace = np.linalg.norm(shoal.motion.velocity) / shoal.stock.cruise[0]
    assert pace == pytest.approx(3.4, abs=0.1) if reaction == "bolts" else pace < 1.8
    assert (tracks.length[-1] < 0.97 * calm.length[-1]) == (reaction == "bolts")


@pytest.mark.parametrize("seed", [0, 2])
def test_a_wandering_pointer_leaves_no_row_at_the_surface_and_no_pile_on_the_floor(seed):
    tracks = swim(shoal_of(160, seed=seed), 20, lambda t: [scripted("wander", t, BOX, None)])
    x, y = np.moveaxis(tracks.at[3 * RATE :] / BOX, 2, 0)
    # With one limit for all, 15% were at the surface, 4% on the floor and 9% out of view.
    assert (y < 0.13).mean() < 0.03
    assert (y > 0.84).mean() < 0.01
    assert (np.abs(x - 0.5) > 0.5).mean() < 0.04
    turns = np.sign(tracks.facing[1:]) != np.sign(tracks.facing[:-1])
    assert turns.mean() * RATE < 0.6, "Nor do they dither at their limits."


def test_a_resting_pointer_draws_the_nearest_fish_which_slows_and_then_leaves():
    shoal, spot = shoal_of(8, CRUISER), (480, 140)
    tracks = swim(shoal, 18, resting(*spot))
    distance = np.linalg.norm(tracks.at - spot, axis=2)
    noticed = round(0.8 * RATE)
    assert np.array_equal(tracks.at[:noticed], swim(shoal_of(8, CRUISER), 1).at[:noticed])
    guest = distance[noticed].argmin()
    lingering = slice(9 * RATE, 13 * RATE)
    assert distance[lingering, guest].max() < 40
    assert tracks.speed[lingering, guest].mean() < 0.45 * shoal.stock.cruise[guest]
    assert distance[-1, guest] > 100
    assert shoal.visits[0].fish != guest


@pytest.mark.parametrize("pressed", [False, True])
def test_a_pointer_that_merely_arrives_startles_nobody_but_a_tap_does(pressed):
    shoal = shoal_of(1)
    shoal.step(tick(1, [v.Pointer(0, tuple(shoal.motion.at[0]), pressed=pressed)]))
    assert shoal.motion.fright[0] == pressed


def test_a_resting_pointer_out_of_reach_draws_nobody():
    shoal = shoal_of(1)
    for step in range(1, 10):
        shoal.step(tick(step, [v.Pointer(0, tuple(shoal.motion.at[0] + (0, 325)), still_for=9)]))
    assert not shoal.visits


@pytest.mark.parametrize("speed", [0, 100])
def test_two_still_fish_and_the_pointer_on_one_point_part(speed):
    shoal = shoal_of(2, replace(CRUISER, depth=(1, 1)))
    shoal.motion.at[:], shoal.motion.velocity[:] = (300, 300), 0
    tracks = swim(
        shoal, 2, lambda t: [v.Pointer(0, (300, 300), (speed, 0), still_for=0 if speed else 5)]
    )
    assert math.dist(*tracks.at[-1]) > 20


def test_the_view_carries_motion_on_between_steps():
    shoal = shoal_of(50)
    swim(shoal, 1)
    now, nearly = drawn(shoal), drawn(shoal, 1 / RATE)
    then = drawn(shoal.step(tick(RATE + 1)))
    assert np.abs(nearly.at - then.at).max() < 0.03 < np.abs(now.at - then.at).mean()


@pytest.mark.parametrize(
    ("loop", "pointers"),
    [
        (2, None),
        (2, circling),
        (3.5, resting(480, 270)),
        (10, None),
        (12, circling),
        (60, circling),
    ],
)
def test_a_loop_closes_on_itself(loop, pointers):
    shoal = shoal_of(40, loop=loop)
    opening = shoal.motion.velocity.copy()
    tracks = swim(shoal, loop, pointers or (lambda t: ()))
    for column in tracks:
        assert column[-1] == pytest.approx(column[0], abs=1e-3)
    assert shoal.motion.velocity == pytest.approx(opening, abs=0.02)
    assert tracks.speed[-1].mean() <= tracks.speed[:-1].mean(axis=1).max()
    assert (tracks.speed / shoal.stock.cruise).max() < 3.4 * 1.5
    assert tracks.beats.min() >= 0
    broadside = np.abs(tracks.facing[1:] + tracks.facing[:-1]) > 1.2
    assert (tracks.moves[..., 0] * tracks.facing[1:])[broadside].min() > 0
    assert np.abs(np.diff(tracks.facing, axis=0)).max() < 0.6


def test_a_new_box_keeps_the_fish_in_view_and_at_their_pace():
    shoal, box = shoal_of(60), v.Box(2880, 540)
    share = shoal.motion.at / BOX
    shoal.step(tick(1, box=box))
    assert shoal.motion.at / box == pytest.approx(share, abs=0.01)
    for step in range(2, 300):
        shoal.step(tick(step, box=box))
    pace = np.linalg.norm(shoal.motion.velocity, axis=1) / shoal.stock.cruise
    assert np.median(pace) == pytest.approx(1, abs=0.2)


@settings(max_examples=25)
@given(
    st.integers(1, 400),
    st.integers(0, 99),
    st.lists(st.sampled_from([*REEF, species.EEL]), min_size=1, max_size=4).filter(
        lambda kinds: any(each.share for each in kinds)
    ),
    st.tuples(st.floats(20, 4000), st.floats(20, 4000)),
    st.none() | st.floats(0.05, 100),
)
def test_any_stock_in_any_box_swims(count, seed, kinds, size, loop):
    box = v.Box(*size)
    shoal = Shoal(count, box, np.random.default_rng(seed), kinds, loop=loop)
    for step in range(1, 8):
        shoal.step(tick(step, moving(*box.center), box))
    crowd = drawn(pickle.loads(pickle.dumps(shoal)))
    assert len(crowd.at) == count
    assert crowd == drawn(shoal)


def test_a_silhouette_swims_in_chosen_colours_and_heeds_an_added_force():
    arrow = v.Path.from_svg("M0 0L60 10L0 20z")
    shoal, left = (shoal_of(9, species.Species("arrow", body=arrow)) for _ in range(2))
    for step in range(1, 60):
        shoal.step(tick(step), force=np.array([0, -0.5]))
        left.step(tick(step))
    assert (shoal.motion.at - left.motion.at)[:, 1].max() < -3
    for colors in ("red", {"arrow": "red"}):
        crowd = drawn(shoal, colors=colors)
        assert crowd.poses == fish.poses(arrow)
        assert (crowd.color[:, :3] == (1, 0, 0)).all()


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: shoal_of(0), "from 1 to"),
        (lambda: shoal_of(5, []), "at least one species"),
        (lambda: shoal_of(5, scale=-1), "scale"),
        (lambda: replace(CRUISER, stride=0), "stride"),
        (lambda: replace(CRUISER, depth=(0.9, 0.1)), "depth"),
        (lambda: drawn(shoal_of(5), colors={"cod": "red"}), "no 'cod'.*cruiser"),
        (lambda: shoal_of(5).step(tick(1), np.zeros((4, 2))), r"\(5, 2\)"),
    ],
)
def test_mistakes_are_named(mistake, cause):
    with pytest.raises(v.VivantError, match=cause):
        mistake()


def test_looping_schools_do_not_all_meet_half_way():
    pairs = [replace(CRUISER, school=2)]
    routes = [shoal_of(30, pairs, seed, loop=16).stock.routes for seed in range(8)]
    opening, half_way = (np.mean([each.at(t)[:, 0].std() for each in routes]) for t in (0, 8))
    assert half_way > 0.7 * opening
