import math
from dataclasses import replace

import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pixels import psnr

import vivant as v
from vivant.kit.meteors import Ember, Meteor

# It climbs at 100 a second, so it peaks at 2 s. Its tail falls at 84 a second at 6.68 s.
METEOR = Meteor((10, 400), 200, v.Turn.degrees(30), gravity=50, reach=100)
STREAMER = np.full((10, 40, 4), 255, dtype=np.uint8)


def flight(age, angle=math.pi / 6):
    ages = np.maximum(age - np.arange(10) / 3, 0)
    height = 200 * math.sin(angle) * ages - 25 * ages**2
    return np.stack([10 + 200 * math.cos(angle) * ages, 400 - height], axis=1)


def pointer(at, presence=1.0):
    return [v.Pointer(0, tuple(at), presence=presence)]


def frame(t, **rest):
    return v.Frame(t=t, box=v.Box(960, 540), **rest)


@pytest.mark.parametrize("age", [0, 1, 2.5, 7])
def test_points_follow_the_head_and_wait_their_turn(age):
    assert METEOR.points(age) == pytest.approx(flight(age))
    leftwards = replace(METEOR, leftwards=True).points(age)
    assert leftwards == pytest.approx(flight(age) * (-1, 1) + (20, 0))


def test_even_points_come_to_a_pointer_and_odd_ones_shy_away():
    calm = flight(4)
    at = calm[6] + (0, 36)
    moved = METEOR.points(4, pointer(at)) - calm
    assert moved[6] == pytest.approx((0, math.sqrt(100 - 36) / 5))
    away = calm[5] - at
    distance = np.linalg.norm(away)
    assert moved[5] == pytest.approx(away / distance * math.sqrt(100 - distance) / 5)
    assert np.abs(moved[:4]).max() < 1e-9
    assert METEOR.points(4, pointer(at, 0.5)) - calm == pytest.approx(moved / 2)


@pytest.mark.parametrize(("dy", "factor"), [(-36, 1 + 8 / 500), (36, 1 - 8 / 500)])
def test_a_pointer_by_the_head_steers_the_whole_flight(dy, factor):
    points = METEOR.points(4, pointer(flight(4)[0] + (0, dy)))
    steered = flight(4, factor * math.pi / 6)
    assert points[3:] == pytest.approx(steered[3:])
    assert points[0] == pytest.approx(steered[0] + (0, math.copysign(8 / 5, dy)))


def test_a_pointer_on_a_point_does_no_harm():
    assert np.abs(METEOR.points(4, pointer(METEOR.points(4)[0])) - flight(4)).max() < 2


def test_an_ember_grows_and_is_brightest_at_half_its_life():
    ember = Ember(life=2)
    assert [ember.scale(age) for age in (0, 1)] == pytest.approx([0.25, 0.45])
    alphas = [ember.alpha(age) for age in np.linspace(-1, 3, 41)]
    assert max(alphas) == alphas[20] == pytest.approx(0.85)
    assert not any(alphas[:11] + alphas[30:])


@pytest.mark.parametrize("fps", [7, 30, 144])
@pytest.mark.parametrize("pointers", [(), tuple(pointer((350, 250)))])
def test_the_ember_lights_once_at_the_peak_and_rides_the_head(fps, pointers):
    lit = []
    for n in range(8 * fps):
        drawn = METEOR.draw(frame(n / fps, pointers=pointers), STREAMER, ember=v.circle((0, 0), 1))
        if len(drawn.children) == 2:
            lit.append(n)
            assert drawn.children[1].transform[4:] == tuple(METEOR.points(n / fps, pointers)[0])
    assert lit == list(range(lit[0], lit[-1] + 1))
    assert (lit[0], lit[-1]) == pytest.approx((2 * fps, 4.8 * fps), abs=1)


def test_it_fades_once_the_tail_falls_fast_and_then_launches_again():
    tail = [METEOR.points(6.68 + dt)[-1, 1] for dt in (-0.01, 0.01)]
    assert np.diff(tail)[0] / 0.02 == pytest.approx(84)
    assert [METEOR.alpha(age) for age in (0, 6.68, 7.68, 9)] == pytest.approx([1, 1, 0.4, 0])
    assert METEOR.age(6.68 + 1 / 0.6 + 0.25) == pytest.approx(0.25)
    drawn = v.rasterize(METEOR.draw(frame(7.68), STREAMER, 60).scale(0.1), (150, 120))
    assert drawn[..., 3].max() == pytest.approx(0.4 * 255, abs=1)


@given(st.floats(8.4, 99), st.floats(0, 8), st.floats(-20, 20))
def test_whole_flights_fill_any_loop(loop, t, delay):
    meteor = replace(METEOR, delay=delay)
    ages = np.array([meteor.age(each, loop) for each in np.linspace(t, t + loop, 500)])
    assert meteor.age(loop, loop) == meteor.age(0, loop)
    assert (ages[:-1][np.diff(ages) < 0] > meteor.life - loop / 499 - 1e-6).all()


def test_bad_input_is_named():
    with pytest.raises(v.VivantError, match=r"8\.35 s does not fit a loop of 4 s"):
        METEOR.age(0, 4)
    with pytest.raises(v.VivantError, match="gravity"):
        replace(METEOR, gravity=0)


def picture(t, **options):
    run = v.Run(v.load("meteors"), size=(480, 270), **options)
    return v.rasterize(run.picture(t), run.size)


@pytest.mark.parametrize("script", [None, "wander"])
def test_the_scene_loops_exactly_and_seeks_at_once(script):
    start = picture(0, pointer=script)
    assert psnr(picture(10 - 1e-5, pointer=script), start) > 55
    assert psnr(picture(30 * 86400, pointer=script), start) > 55
    assert psnr(picture(1, pointer=script), start) < 30


@pytest.mark.parametrize("name", ["sky", "moon", "streamer", "ember", "land"])
@pytest.mark.parametrize("size", [(30, 30), (300, 12), (12, 200)])
def test_the_scene_takes_images_of_any_shape(tmp_path, name, size):
    PIL.Image.new("RGB", size, "lime").save(tmp_path / "own.png")
    drawn = picture(0, params={name: tmp_path / "own.png"}).astype(int)
    assert (drawn[..., 1] - np.maximum(drawn[..., 0], drawn[..., 2]) > 120).sum() > 15
