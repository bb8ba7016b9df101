import math
from dataclasses import replace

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
    return run.view(t).children[1].children[0]


def koi(run, t):
    return run.view(t).children[2]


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
    rings = run.view(2).children[3].children
    assert bool(rings) == boils
    for ring in rings:
        assert np.abs(ring.children[0].at - (430, 300)).max() < 170


@pytest.mark.parametrize(("speed", "darkens"), [(4, True), (0, False)])
def test_moving_visitors_darken_the_water_round_them_and_it_recovers(speed, darkens):
    def pond(murk):
        return visited(lambda step: [(640 + speed * (step - 120), 360)], murk=murk)

    # The same ripples and fish, with silt that is dark and silt that is as pale as the sand.
    run, alone = pond("#00508a"), pond("#5fd3bd")
    change = light(run, 2) - light(alone, 2)
    assert (change[80:100, 140:160].mean() < -20) == darkens
    assert np.abs(change[:, 240:]).max() <= 1
    assert np.abs(light(run, 15) - light(alone, 15)).max() <= 1
    assert not run.world.state.surface.stirs


@pytest.mark.parametrize("params", [{"count": 1, "length": 2, "lilies": 0}, {"lilies": 60}])
def test_the_floor_is_covered_at_the_ends_of_the_parameters(params):
    run = v.Run(Lagoon(**params), size=(100, 220), pointer="wander")
    assert v.rasterize(run.picture(0.2), run.size)[..., 3].min() == 255


def test_noise_makes_the_water_tremble_and_not_flash():
    def frames(noise):
        run = v.Run(Lagoon(noise=noise, count=1, lilies=0), size=(640, 360))
        return np.array([light(run, step / 60) for step in range(5)])

    calm, some, loud = (np.abs(np.diff(frames(n), 2, axis=0)).mean() for n in (0, 0.5, 1))
    assert 3 * calm < some < loud
    assert np.ptp(frames(1).reshape(5, 4, 90, 4, 160).mean(axis=(2, 4)), axis=0).max() < 2


def test_each_koi_lies_along_its_trail_head_first_and_is_whole_when_it_wraps():
    run = v.Run(Lagoon(count=40))
    for t in np.arange(0, 6, 0.25):
        parts = koi(run, t).at.reshape(40, -1, 2) @ (1, 1j)
        fish = run.world.state
        eyes, tails = parts[:, -2:].mean(axis=1), parts[:, 4]
        trails = fish.trails.unbroken() @ (1, 1j)
        assert np.abs(eyes - trails[:, -1]).max() < 20
        assert np.abs(eyes - tails) == pytest.approx(fish.speed * 28 / 60 * 0.88, rel=0.12)
        assert np.abs(np.angle((eyes - tails) / (trails[:, -1] - trails[:, 0]))).max() < 0.9


def test_rings_spread_from_a_visitor():
    run = visited(lambda step: [(640, 360)], count=1)

    def height(t, radius):
        run.view(t)
        heights, turn = run.world.state.ripples.heights, np.linspace(0, math.tau, 40)
        x, y = 640 + radius * np.cos(turn), 360 + radius * np.sin(turn)
        return v.sample(heights, x / 1280, y / 720)

    rings = np.array([height(2.5 + step / 60, 100) for step in range(25)])
    # All round the visitor, the water rises and falls together.
    assert np.ptp(rings.mean(axis=1)) > 0.3


def test_it_goes_to_svg_as_shapes_when_it_moves_and_with_its_real_water_when_still(tmp_path):
    settings = {"params": {"count": 3}, "size": (160, 90)}
    moving = v.render(Lagoon, tmp_path / "moving.svg", duration=0.3, **settings).path
    still = v.render(Lagoon, tmp_path / "still.svg", at=0.3, **settings).path
    assert "<image" not in moving.read_text()
    assert still.read_text().count("<image") == 1


def test_as_it_comes_it_is_a_light_svg_whose_koi_are_where_the_real_ones_are(tmp_path):
    short, long = (
        v.render(Lagoon, tmp_path / "a.svg", duration=seconds).path.stat().st_size
        for seconds in (0.25, 0.75)
    )
    assert 2 * (long - short) < 250_000  # bytes a second

    def koi_pixels(tweened):
        run = v.Run(Lagoon(count=20, lilies=0, ink="#0000"), size=(640, 360))
        run.stage = replace(run.stage, transparent=True, background=None, tweened=tweened)
        return v.rasterize(run.picture(0.2), run.size)[..., 3] > 127

    real, jointed = koi_pixels(False), koi_pixels(True)
    assert (real & jointed).sum() > 0.75 * (real | jointed).sum()


def test_fish_wrap_out_of_sight_and_fill_a_box_that_changes():
    box = v.Box(2000, 720)
    run = v.Run(Lagoon(count=100), events=[(1, Resize(box))])
    tracks = np.array([discs(run, step / 60).at[27::28] for step in range(1, 300)])
    leaps = np.linalg.norm(np.diff(tracks, axis=0), axis=2) > 10
    assert leaps.any()
    for ends in (tracks[:-1][leaps], tracks[1:][leaps]):
        assert ((ends < -13.5) | (ends > np.add(box, 13.5))).any(axis=1).all()
    assert tracks[-1, :, 0].max() > 1500
