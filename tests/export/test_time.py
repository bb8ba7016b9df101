"""Which moments an output shows: lengths, loops and motion blur."""

import json
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from outputs import decode, painted

import vivant as v
from vivant.export.frames.timing import MAIN, OPENING, Timing


def times_seen(tmp_path, options, **settings):
    seen = []

    @v.animation(size=(2, 2), background="black", **options)
    def clock(f):
        seen.append(f.t)
        return ()

    return seen, v.render(clock, tmp_path / "a.gif", **settings)


class Drift(v.Simulation, size=(96, 48), background="#012"):
    def start(self, box, rng):
        return rng.random((6, 2)) * (40, 48)

    def step(self, state, tick):
        return state + tick.dt * (np.array([20, 0]) + tick.rng.normal(0, 5, state.shape))

    def view(self, state, f):
        yield v.circles(state + np.array([20 * f.since_step, 0]), 4, color="gold")


def test_a_second_at_ten_is_ten_frames_from_zero(tmp_path):
    seen, made = times_seen(tmp_path, {"loop": 1}, fps=10)
    assert seen == pytest.approx(np.arange(10) / 10) and made.notes == ()


def test_default_lengths(tmp_path):
    assert times_seen(tmp_path, {"duration": 2})[1].seconds == 2
    assert times_seen(tmp_path, {"duration": 2}, start=1.5, fps=4)[0] == [1.5, 1.75]
    endless = times_seen(tmp_path, {})[1]
    assert endless.seconds == 5 and "5 s" in endless.notes[0]


def test_a_take_sets_the_length_and_the_input(tmp_path):
    @v.animation(size=(20, 20), loop=9, background="black")
    def follower(f):
        return [v.circle(each.at, 3, fill="white") for each in f.pointers]

    header = {"format": "vivant-take", "version": 1, "rate": 60, "seed": 0, "box": [20, 20]}
    lines = [
        {**header, "params": {}},
        {"step": 30, "type": "pointer", "id": 0, "at": [5, 5], "down": False},
        {"step": 90, "type": "mark"},
    ]
    (tmp_path / "take.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    made = v.render(follower, tmp_path / "a.gif", input=tmp_path / "take.jsonl", fps=4)
    assert [frame[5, 5, 0] for frame in decode(made)] == [0, 0, 255, 255, 255, 255]
    again = v.render(follower, tmp_path / "b.gif", like=made)
    assert again.path.read_bytes() == made.path.read_bytes()


def test_any_frame_rate_shows_the_same_picture_at_the_same_time(tmp_path):
    for fps in 30, 60, 144:
        frames = decode(v.render(Drift, tmp_path / str(fps) / "%03d.png", duration=0.6, fps=fps))
        assert np.array_equal(frames[fps // 2], painted(Drift, 0.5))


def test_a_periodic_scene_loops_on_whole_periods(tmp_path):
    seen, made = times_seen(tmp_path, {"loop": 0.7}, loop=True, duration=1.5, fps=4)
    assert made.seconds == pytest.approx(1.4) and "1.4 s" in made.notes[0]
    assert np.diff([*seen, 1.4]) == pytest.approx(1.4 / 6)


def test_a_scene_that_closes_its_own_loop_is_told_the_length_and_not_faded(tmp_path):
    loops = []

    @v.animation(size=(2, 2), closes_loop=True)
    def polite(f):
        loops.append(f.loop)
        return ()

    assert v.render(polite, tmp_path / "a.gif", loop=True, duration=2, fps=5).notes == ()
    assert loops == [2] * 10


@pytest.mark.parametrize("scene", [Drift, "aquarium"])
def test_the_seam_is_no_larger_than_the_other_steps(tmp_path, scene):
    made = v.render(scene, tmp_path / "%03d.png", loop=True, duration=3, fps=20, size=(192, 96))
    frames = np.array(decode(made), dtype=float)
    steps = np.abs(np.roll(frames, -1, axis=0) - frames).mean(axis=(1, 2, 3))
    assert len(frames) == 60 and 0 < steps[-1] <= steps[:-1].max()
    assert ["cross-fade" in note for note in made.notes] == [True] * (scene is Drift)


def test_a_story_holds_its_end_while_it_fades(tmp_path):
    seen, _ = times_seen(tmp_path, {"duration": 2}, loop=True, fps=10)
    assert 1.9 <= max(seen) < 2


def test_an_animated_svg_can_cross_fade(tmp_path):
    made = v.render(Drift, tmp_path / "a.svg", loop=True, duration=2, fps=10)
    assert "cross-fade" in made.notes[0] and 'attributeName="opacity"' in made.path.read_text()


@given(count=st.integers(2, 60), share=st.floats(0, 0.5), blur=st.integers(1, 5))
def test_time_never_runs_backwards_and_light_is_kept(count, share, blur):
    timing = Timing(1.0, 0.1, count, blur, max(1, int(share * count)))
    frames = [list(timing.samples(number)) for number in range(count)]
    assert [sum(each.weight for each in frame) for frame in frames] == pytest.approx([1] * count)
    opening, main = ([s.t for f in frames for s in f if s.run == run] for run in (OPENING, MAIN))
    assert all(0 < later - earlier < 0.1001 for earlier, later in pairwise(opening + main))


def light(level):
    return np.where(level <= 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)


def test_blur_is_the_mean_in_linear_light(tmp_path):
    made = decode(v.render(Drift, tmp_path / "a.png", at=1, fps=1, blur=4))[0]
    mean = np.mean([light(painted(Drift, 1 + part / 8) / 255) for part in range(4)], axis=0)
    wanted = 255 * np.where(mean <= 0.0031308, 12.92 * mean, 1.055 * mean ** (1 / 2.4) - 0.055)
    assert np.abs(made - wanted).max() < 0.7


@pytest.mark.parametrize(
    ("background", "wanted"), [("black", (188, 188, 188, 255)), (None, (255, 255, 255, 128))]
)
def test_white_for_half_of_the_shutter(tmp_path, background, wanted):
    @v.animation(size=(4, 4), background=background)
    def flash(f):
        return [v.rect(0, 0, 4, 4, fill="white")] * (f.t < 0.25)

    assert tuple(decode(v.render(flash, tmp_path / "a.png", fps=1, blur=8))[0][1, 1]) == wanted
