from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pixels import psnr

import vivant as v
from vivant.gallery.ride import COURSE
from vivant.kit import landscape as scenery
from vivant.picture.nodes import Crowd, Group, Shape


def frame(t, size=(320, 200), **options):
    run = v.Run(v.load("ride"), size=size, **options)
    return v.rasterize(run.picture(t), size)


def walk(picture):
    yield picture
    for child in getattr(picture, "children", ()):
        yield from walk(child)


def named(picture):
    return {each.name: each for each in walk(picture) if isinstance(each, Group) and each.name}


def test_the_story_runs_from_day_through_sunset_to_night():
    day, sunset, night = (frame(t)[..., :3].astype(float) for t in (2, 25, 40))
    assert np.median(day[:3], axis=(0, 1)) == pytest.approx([0x8E, 0xCA, 0xE6], abs=4)
    assert np.median(night[:3], axis=(0, 1)) == pytest.approx([0x24, 0x3A, 0x5E], abs=6)
    assert (sunset[60:90, :, 0] > sunset[60:90, :, 2] + 100).mean() > 0.3
    assert day.mean() > sunset.mean() > night.mean()


def test_layers_run_from_back_to_front():
    run = v.Run(v.load("ride"), size=(3000, 600))
    west, north = (
        each.draw(scenery.Lens(each.center), scenery.Light()).name
        for each in (scenery.WEST, scenery.NORTH)
    )
    order = ["sky", "grass", west, north, "snow", "land", "road", "trees"]
    assert [name for name in named(run.view(9)) if name in order] == order
    order = ["sky", "sun", "grass", west]
    assert [name for name in named(run.view(25)) if name in order] == order


def test_it_loops_and_is_the_same_a_month_on():
    assert psnr(frame(60 - 1e-6), frame(0)) > 50
    for t in (7, 7 + 1 / 60):
        assert psnr(frame(30 * 86_400 + t), frame(t)) > 50
    assert psnr(frame(7), frame(7 + 1 / 60)) < 40


@settings(max_examples=25)
@given(
    st.floats(0, 60),
    st.none() | st.tuples(st.floats(-1500, 2500), st.floats(-1000, 2500)),
    st.sampled_from([(320, 200), (480, 135), (135, 240)]),
    st.fixed_dictionaries(
        {
            "speed": st.sampled_from([10, 50]),
            "winding": st.sampled_from([0, 2]),
            "lean": st.sampled_from([1, 2]),
            "mountains": st.sampled_from(["classic", "seeded"]),
        }
    ),
)
def test_every_frame_is_full_and_plain_vector(t, pointer, size, params):
    run = v.Run(v.load("ride"), size=size, pointer=pointer, params=params)
    without_background = run.view(t).transformed(run.viewport)
    assert v.rasterize(without_background, size)[..., 3].min() == 255
    for node in walk(run.view(t)):
        assert isinstance(node, Shape | Crowd) or not node.effects


def test_a_tweened_output_has_as_much_grass_in_far_fewer_members():
    def tufts(tweened):
        run = v.Run(v.load("ride"))
        run.stage = replace(run.stage, tweened=tweened)
        found = (it for t in (1, 9, 20) for it in walk(run.picture(t)))
        crowds = [it.children[0] for it in found if getattr(it, "name", None) == "tufts"]
        return sum(len(it.at) for it in crowds), len(crowds[0].poses[0].points)

    (single, points), (clumps, more_points) = tufts(False), tufts(True)
    assert clumps < single / 4
    assert clumps * more_points == pytest.approx(single * points, rel=0.2)


def test_far_scenery_does_not_depend_on_where_the_rider_is():
    def seen(speed):
        """A faster rider has come further. Each turns their head to face the same way."""
        road = scenery.Road(COURSE, 60 * speed)
        ahead = scenery.Rider(road, 24 * speed).lens(v.Box(960, 600)).heading
        pointer = 480 + 480 * (scenery.WEST.center - ahead).deg / 60, 300
        run = v.Run(v.load("ride"), params={"speed": speed, "lean": 0}, pointer=pointer)
        return named(run.view(24))

    slow, fast = seen(15), seen(45)
    for name in ("sun", "land", *(name for name in slow if name.startswith("range"))):
        assert psnr(*(v.rasterize(each[name], (960, 600)) for each in (slow, fast))) > 70
    assert slow["trees"] != fast["trees"]


@pytest.mark.parametrize("pointer", [None, "wander"])
def test_no_tree_pops_into_view_or_out_of_it(pointer):
    run = v.Run(v.load("ride"), pointer=pointer)
    changes, before = 0, None
    for t in np.arange(30, 35, 1 / 60):
        trees = named(run.view(t))["trees"].children[0]
        for one, other in ((trees, before), (before, trees)) if before else ():
            alone = ~np.isin(one.keys, other.keys)
            height, x = one.scale_by[alone, 1], one.at[alone, 0]
            # It is too small to see, or within one frame's travel of the screen's edge.
            inside = 480 - (np.abs(x - 480) - 0.27 * height)
            assert ((height < 0.1) | (inside < 20)).all()
            changes += alone.sum()
        before = trees
    assert changes > 100
