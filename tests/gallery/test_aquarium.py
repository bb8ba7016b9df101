import numpy as np
import pytest

import vivant as v
from vivant.gallery.aquarium import Aquarium
from vivant.kit import seabed, water
from vivant.scene.input.events import Resize

SIZE, BOX = (320, 180), v.Box(960, 540)


def pixels(run, t):
    return v.rasterize(run.picture(t), run.size).astype(np.float64)


def test_the_same_time_gives_the_same_picture_at_any_frame_rate():
    pictures = []
    for fps in (30, 60, 144):
        run = v.Run(Aquarium(count=30), pointer="wander")
        pictures.append([run.view(frame / fps) for frame in range(fps + 1)][-1])
    assert pictures[0] == pictures[1] == pictures[2]


@pytest.mark.parametrize(
    ("loop", "pointer"), [(2, "wander"), (3.37, None), (10, (480, 270)), (24, "wander")]
)
def test_a_loop_ends_on_its_first_picture_and_the_seam_is_an_ordinary_step(loop, pointer):
    run = v.Run(Aquarium(count=40), size=SIZE, loop=loop, pointer=pointer)
    first, step = pixels(run, 0), 1 / 30
    others = [
        np.abs(pixels(run, t) - pixels(run, t + step)).mean() for t in np.arange(16) * loop / 16
    ]
    assert np.abs(pixels(run, loop - step) - first).mean() <= 1.05 * max(others)
    assert np.abs(pixels(run, loop) - first).mean() < 0.03 * min(others)


def test_without_water_only_fish_are_drawn_and_with_it_nothing_shows_through():
    assert 0.01 < (pixels(v.Run(Aquarium(water=False), size=SIZE), 0)[..., 3] > 0).mean() < 0.25
    for size in (SIZE, (400, 60), (90, 200)):
        assert pixels(v.Run(Aquarium, size=size), 0)[..., 3].min() == 255


def test_the_water_darkens_with_depth_and_takes_its_colours():
    scene = Aquarium(shallows="#c04000", deep="#300800", light="#ffe0c0", kelp="#402000", count=1)
    top, middle, bottom = pixels(v.Run(scene, size=SIZE), 0).reshape(3, -1, 4).mean(axis=1)
    assert top[0] > middle[0] > bottom[0]
    assert middle[0] > 3 * middle[2]


def test_it_fills_a_box_that_changes():
    run = v.Run(
        Aquarium(count=30), size=(400, 100), box=BOX, events=[(5, Resize(v.Box(2160, 540)))]
    )
    assert pixels(run, 0.5)[..., 3].min() == 255
    assert run.world.state.motion.at[:, 0].max() > 1100


def test_a_crowd_shrinks_so_that_it_leaves_open_water():
    for count in (1000, 100_000):
        run = v.Run(Aquarium(count=count, water=False), size=SIZE)
        assert len(run.view(0).children[0].at) == count
        assert 0.02 < pixels(run, 0)[..., 3].mean() / 255 < 0.4


def test_it_is_as_smooth_after_a_month():
    run = v.Run(Aquarium(count=30))
    routes, month = run.world.state.stock.routes, 30 * 86_400
    tracks = np.array([routes.at(month + step / 60) for step in range(30)])
    assert np.abs(np.diff(tracks, 2, axis=0)).max() < 0.2


@pytest.mark.parametrize("loop", [None, 2, 10])
@pytest.mark.parametrize(("part", "way"), [(water.specks, 1), (water.bubbles, -1)])
def test_specks_sink_and_bubbles_rise_and_neither_pops_into_view(part, way, loop):
    def members(t):
        crowd = part(v.Frame(t=t, box=BOX, loop=loop))
        return dict(zip(crowd.keys.tolist(), np.c_[crowd.at, crowd.scale_by[:, 0]], strict=True))

    before, changes = members(0), 0
    for frame in range(1, 300):
        after = members(frame / 30)
        for key in after.keys() | before.keys():
            ends = [each[key] for each in (before, after) if key in each]
            if len(ends) == 1 or not 0 < (ends[1] - ends[0])[1] * way < 3:
                assert all(r < 0.15 or y + r < 0 or y - r > BOX.height for _, y, r in ends)
                changes += 1
        before = after
    assert 10 < changes < 600


def test_kelp_sways_from_fixed_roots_and_the_rest_of_the_floor_is_shared_between_frames():
    now, later = (v.Frame(t=t, box=BOX) for t in (0.0, 3.0))
    first, second = seabed.kelp(now), seabed.kelp(later)
    roots = first.at[:, 1] == BOX.height
    assert roots.sum() == 6
    assert np.array_equal(first.at[roots], second.at[roots])
    assert np.abs(first.at - second.at).max() > 10
    for part in (water.depths, seabed.rocks, seabed.coral):
        assert part(now) is part(later)
