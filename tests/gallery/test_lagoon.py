import math

import numpy as np
import pytest

import vivant as v
from vivant.gallery.lagoon import Lagoon
from vivant.scene.input.events import PointerAt, PointerGone, Resize

# So large that nobody wraps round its edge.
OPEN_SEA = v.Box(1e6, 1e6)


def tick(step, pointers=(), box=OPEN_SEA):
    return v.Tick(t=step / 60, dt=1 / 60, step=step, box=box, pointers=tuple(pointers))


def discs(run, t):
    return run.view(t).children[3]


def light(run, t):
    return v.rasterize(run.picture(t), run.size)[..., :3].mean(axis=2)


def visited(places, stay=180, **params):
    """Visitors at `places(step)`, who all leave after `stay` steps."""
    events = [
        (step, PointerAt(n, at)) for step in range(1, stay) for n, at in enumerate(places(step))
    ]
    events += [(stay, PointerGone(n)) for n in range(len(places(0)))]
    return v.Run(Lagoon(**params), size=(320, 180), events=events)


def test_a_fish_is_its_last_places_as_growing_discs_in_one_crowd():
    run = v.Run(Lagoon(count=3, length=20))
    heads = [discs(run, step / 60).at[19::20] for step in range(20)]
    crowd = discs(run, 19 / 60)
    assert np.array_equal(crowd.at.reshape(3, 20, 2), np.stack(heads, axis=1))
    assert 2 * crowd.scale_by[:, 0] == pytest.approx(np.tile(np.arange(20), 3))
    assert crowd.color * 255 == pytest.approx(np.tile((80, 100, 150, 20), (60, 1)))


def test_it_opens_with_whole_fish():
    bodies = discs(v.Run(Lagoon(count=20)), 0).at.reshape(20, -1, 2)
    assert np.linalg.norm(np.diff(bodies, axis=1), axis=2).min() > 1.5


def test_it_moves_along_its_heading_with_a_circular_wobble_and_whims():
    scene = Lagoon(count=200)
    fish = scene.start(OPEN_SEA, np.random.default_rng(0))
    wobbles, whims = [], []
    for step in range(1, 181):
        at, heading = fish.trails.heads @ (1, 1j), fish.heading.copy()
        scene.step(fish, tick(step))
        velocity = (fish.trails.heads @ (1, 1j) - at) * 60
        wobbles.append(velocity - fish.speed * np.exp(1j * fish.heading))
        whims.append(np.degrees(fish.heading - heading))
    wobbles, whims = np.array(wobbles), np.array(whims)
    assert np.allclose(np.abs(wobbles), 30)
    assert np.allclose(np.angle(wobbles[1:] / wobbles[:-1]), math.tau / 0.36 / 60)
    assert (whims != 0).mean() * 60 == pytest.approx(5, abs=0.3)
    assert -40 <= whims.min() < -39 < 39 < whims.max() <= 40


def turn_caused(mode, heading, aside, distance):
    """Degrees that one step with a visitor differs by from the same step with none."""
    scene, ends = Lagoon(count=1, mode=mode), []
    for is_visited in (True, False):
        fish = scene.start(OPEN_SEA, np.random.default_rng(0))
        fish.heading[:] = math.radians(heading)
        towards = math.radians(heading + aside)
        x, y = fish.trails.heads[0] + distance * np.array([math.cos(towards), math.sin(towards)])
        ends.append(scene.step(fish, tick(1, [v.Pointer(0, (x, y))] * is_visited)).heading[0])
    return math.degrees(ends[0] - ends[1])


@pytest.mark.parametrize("heading", [0, 5, 355, 360, 180, -5, 725])
@pytest.mark.parametrize(("mode", "way"), [("avoid", -1), ("follow", 1)])
def test_it_turns_from_or_to_a_visitor_in_sight_on_both_sides_of_zero(mode, way, heading):
    for aside in (-30, 30):
        assert turn_caused(mode, heading, aside, 100) == pytest.approx(way * np.sign(aside) * 5.5)
        assert 0 < turn_caused(mode, heading, aside, 345) * way * np.sign(aside) <= 5.5
        assert turn_caused(mode, heading, aside, 355) == 0
        assert turn_caused(mode, heading, 5 * aside, 100) == 0
    assert abs(turn_caused(mode, heading, 0, 0)) <= 5.5 + 1e-9


def test_followers_gather_and_avoiders_clear_a_space():
    def near(mode):
        run = v.Run(Lagoon(mode=mode, count=100), pointer=(640, 360))
        return (np.linalg.norm(discs(run, 6).at - (640, 360), axis=1) < 200).mean()

    by_chance = math.pi * 200**2 / (1280 * 720)
    assert near("avoid") < by_chance / 4
    assert near("follow") > by_chance * 2


def test_followers_do_not_pile_on_one_another():
    run = v.Run(Lagoon(mode="follow", count=90), pointer=(640, 360))
    covered = []
    for t in np.arange(4, 10, 0.5):
        heads = discs(run, t).at[27::28] @ (1, 1j)
        second_nearest = np.sort(np.abs(heads[:, None] - heads))[:, 2]
        covered.append(second_nearest < 20)
    # Heads are 27 wide, so these lie three deep.
    assert np.mean(covered) < 0.015


def test_more_visitors_mean_fewer_fish_which_shrink_away_and_come_back():
    counts = []
    for visitors in (1, 4, 30):
        run = visited(lambda step, n=visitors: [(40.0 * i, 300.0) for i in range(n)])
        assert len(discs(run, 0.5).at) == 70 * 28
        counts.append(len(discs(run, 2.9).at) / 28)
        assert len(discs(run, 4).at) == 70 * 28
    assert 70 > counts[0] > counts[1] > counts[2] > 0


@pytest.mark.parametrize(("apart", "boils"), [(60, True), (400, False)])
def test_visitors_who_bunch_make_the_water_boil(apart, boils):
    run = visited(lambda step: [(400, 300), (400 + apart, 300)])
    rings = run.view(2).children[4].children
    assert bool(rings) == boils
    for ring in rings:
        assert np.abs(ring.children[0].at - (430, 300)).max() < 170


@pytest.mark.parametrize(("speed", "darkens"), [(4, True), (0, False)])
def test_moving_visitors_darken_the_water_round_them_and_it_recovers(speed, darkens):
    clear = {"ink": "#0000"}
    run = visited(lambda step: [(640 + speed * (step - 120), 360)], **clear)
    alone = v.Run(Lagoon(**clear), size=run.size)
    change = light(run, 2) - light(alone, 2)
    assert (change[80:100, 140:160].mean() < -20) == darkens
    assert np.abs(change[:, 240:]).max() <= 1
    assert np.abs(light(run, 15) - light(alone, 15)).max() <= 1
    assert not run.world.state.surface.stirs


@pytest.mark.parametrize("params", [{"count": 1, "length": 2, "lilies": 0}, {"lilies": 60}])
def test_the_floor_is_covered_at_the_ends_of_the_parameters(params):
    run = v.Run(Lagoon(**params), size=(100, 220), pointer="wander")
    assert v.rasterize(run.picture(0.2), run.size)[..., 3].min() == 255


def test_noise_makes_the_water_tremble():
    def shaking(noise):
        run = v.Run(Lagoon(noise=noise))
        net = np.array([run.view(step / 60).children[1].at for step in range(8)])
        return np.abs(np.diff(net, 2, axis=0)).mean()

    assert shaking(0) < 0.01 < 0.5 < shaking(0.5) < shaking(1)


def test_fish_wrap_out_of_sight_and_fill_a_box_that_changes():
    box = v.Box(2000, 720)
    run = v.Run(Lagoon(count=100), events=[(1, Resize(box))])
    tracks = np.array([discs(run, step / 60).at[27::28] for step in range(1, 300)])
    leaps = np.linalg.norm(np.diff(tracks, axis=0), axis=2) > 10
    assert leaps.any()
    for ends in (tracks[:-1][leaps], tracks[1:][leaps]):
        assert ((ends < -13.5) | (ends > np.add(box, 13.5))).any(axis=1).all()
    assert tracks[-1, :, 0].max() > 1500
