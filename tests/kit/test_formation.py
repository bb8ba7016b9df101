"""Fish that are sent to places."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from compiling import same

import vivant as v
from vivant.kit.shoal import Reactions, Shoal
from vivant.kit.species import CRUISER, REEF
from vivant.kit.steering import lengths
from vivant.scene.input.pointers import scripted

BOX = v.Box(960, 540)
SMALL = replace(CRUISER, size=0.4, pace=1.7, depth=(0.9, 1))
RING = v.Path.circle(BOX.center, 180).point_at(np.arange(60) / 60)
BAR = np.linspace((100, 480), (860, 480), 60)
# The swell moves a place by this much.
NEAR = 4


def shoal_of(count=60, kinds=SMALL, **options):
    shy = Reactions(repel_within=130, bolt_within=60)
    return Shoal(count, BOX, np.random.default_rng(3), kinds, reactions=shy, **options)


def swim(shoal, start, end, pointers=lambda t: (), box=BOX):
    """Where the fish were, after each step."""
    track = [shoal.motion.at.copy()]
    for n in range(round(60 * start) + 1, round(60 * end) + 1):
        shoal.step(v.Tick(t=n / 60, dt=1 / 60, step=n, box=box, pointers=tuple(pointers(n / 60))))
        track.append(shoal.motion.at.copy())
    return np.array(track)


def drawn(shoal, since_step=0.0):
    return shoal.picture(v.Frame(t=0, box=BOX, since_step=since_step))


def test_fish_swim_to_their_places_and_hover_there_with_beating_tails():
    shoal = shoal_of()
    who = shoal.send_to(RING)
    track = swim(shoal, 0, 6)
    assert lengths(track[-1][who] - RING).max() < NEAR
    assert np.abs(np.diff(track, axis=0)).max() * 60 < 330, "None leaps."
    before, nearly = drawn(shoal), drawn(shoal, 1 / 60)
    swim(shoal, 6, 6 + 1 / 60)
    assert np.abs(nearly.at - drawn(shoal).at).max() < 0.03
    swim(shoal, 6 + 1 / 60, 6.2)
    assert (drawn(shoal).pose != before.pose).all()
    assert (drawn(shoal).scale_by[:, 0] > 0.99 * drawn(shoal).scale_by[:, 1]).all()


def test_each_goes_to_a_place_on_its_own_side():
    shoal, rng = shoal_of(), np.random.default_rng(0)
    shoal.send_to(RING, at_once=True)
    places = rng.permutation(RING + 5)
    assert lengths(shoal.motion.at[shoal.send_to(places)] - places).mean() < 30


def test_the_front_fish_go_and_the_rest_school_on():
    shoal = shoal_of(100, REEF)
    who = shoal.send_to(RING)
    track, rest = swim(shoal, 0, 7), np.setdiff1d(np.arange(100), who)
    assert shoal.stock.depth[who].min() >= shoal.stock.depth[rest].max()
    assert lengths(track[-1][who] - RING).max() < 15
    assert np.median(lengths(track[-1][rest] - track[-60][rest])) > 15


def test_they_scatter_from_a_pointer_and_come_back():
    shoal = shoal_of()
    who = shoal.send_to(RING, at_once=True)
    at = swim(shoal, 0, 0.7, lambda t: [v.Pointer(0, (660, 270), velocity=(90, 0))])[-1][who]
    distance = lengths(RING - (660, 270))
    assert lengths(at - (660, 270))[distance < 60].mean() > 80 > distance[distance < 60].max()
    assert lengths(at - RING)[distance > 135].max() < NEAR
    assert lengths(swim(shoal, 0.7, 5)[-1][who] - RING).max() < NEAR


def test_places_may_move_and_stretch_with_the_box():
    shoal, who = shoal_of(), np.arange(60)
    shoal.send_to(RING, who, at_once=True)
    assert shoal.send_to(BAR, who).tolist() == who.tolist()
    swim(shoal, 0, 5)
    assert lengths(swim(shoal, 5, 7, box=v.Box(480, 540))[-1] - BAR * (0.5, 1)).max() < NEAR


def test_released_fish_go_back_to_their_schools():
    shoal = shoal_of()
    shoal.send_to(BAR, at_once=True)
    swim(shoal, 0, 1)
    shoal.send_to(None)
    track = swim(shoal, 1, 25)
    assert np.abs(np.diff(track, axis=0)).max() * 60 < 2 * shoal.stock.cruise.max()
    assert np.median(lengths(track[-1] - shoal.stock.routes.at(25))) < 40


@pytest.mark.parametrize("opens_formed", [False, True])
@pytest.mark.parametrize("loop", [3, 14])
def test_a_loop_closes_on_its_opening(opens_formed, loop):
    shoal = shoal_of(70, loop=loop)
    shoal.send_to(RING, at_once=opens_formed)
    first = drawn(shoal)
    swim(shoal, 0, 1)
    shoal.send_to(BAR)
    swim(shoal, 1, loop - 1 / 60, lambda t: [scripted("wander", t, BOX, loop)])
    nearly = drawn(shoal)
    track = swim(shoal, loop - 1 / 60, loop)
    last = drawn(shoal)
    order = np.argsort(last.keys)
    assert last.at[order] == pytest.approx(first.at, abs=0.01)
    assert last.scale_by[order] == pytest.approx(first.scale_by, abs=0.01)
    assert last.angle[order] == pytest.approx(first.angle, abs=0.01)
    assert (last.pose[order] == first.pose).all()
    assert np.abs(track[-1] - track[-2]).max() < 2
    # In the short loop they have a second and a half to get home, and are still pulling up.
    last_turn = np.abs(nearly.angle[np.argsort(nearly.keys)] - first.angle)
    assert np.median(last_turn) < (0.06 if loop == 3 else 0.03)


def test_a_formation_pickles_and_compiles():
    def formed():
        shoal = shoal_of(8)
        shoal.send_to(RING[:4], [0, 2, 4, 6], at_once=True)
        shoal.send_to(RING[:6])
        swim(shoal, 0, 0.1)
        return shoal

    same(lambda: drawn(formed(), 0.01).at, tolerance=1e-4)
    copy = pickle.loads(pickle.dumps(formed()))
    assert np.array_equal(swim(copy, 0.1, 0.2), swim(formed(), 0.1, 0.2))


@pytest.mark.parametrize(
    ("places", "who", "cause"),
    [
        (np.zeros((61, 2)), None, "61 places for 60 fish"),
        ([(1, np.nan)], None, "finite"),
        ((1, 2), None, r"shape \(m, 2\)"),
        ("Hello", None, "path.scatter"),
        (v.Path.circle(), None, "path.scatter"),
        (RING[:2], [3, 3], "2 different fish"),
        (RING[:2], [0, 60], "from 0 to 59"),
        (RING[:2], [0.5, 1], "`who`"),
    ],
)
def test_mistakes_are_named(places, who, cause):
    with pytest.raises(v.VivantError, match=cause):
        shoal_of().send_to(places, who)
