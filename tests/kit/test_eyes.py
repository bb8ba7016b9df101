import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vivant as v
from vivant.kit.eyes import Eye, blink

EYE = Eye((50, 30), 40, 20, pupil=12)
RIM = np.stack([np.cos(np.arange(720) / 100), np.sin(np.arange(720) / 100)], axis=1)
place = st.floats(-1e5, 1e5)


def frame(t=0.0, at=None, presence=1.0, loop=None):
    pointers = (v.Pointer(0, at, presence=presence),) if at else ()
    return v.Frame(t=t, box=v.Box(100, 60), pointers=pointers, loop=loop)


@given(place, place, st.floats(0, 1), st.floats(0, 99), st.floats(1, 60), st.floats(0, 1))
def test_the_pupil_stays_in_its_socket(x, y, presence, t, rx, share):
    eye = Eye((0, 0), rx, 20, share * min(rx, 20))
    rim = eye.look(frame(t, (x, y), presence)) + eye.pupil * RIM
    assert np.linalg.norm(rim / (rx, 20), axis=1).max() < 1.002


@pytest.mark.parametrize("offset", [(300, 0), (-30, 40), (0, -9)])
def test_it_leans_straight_towards_the_pointer(offset):
    dx, dy = np.subtract(EYE.look(frame(at=tuple(np.add(EYE.at, offset)))), EYE.at)
    assert math.atan2(dy, dx) == pytest.approx(math.atan2(offset[1], offset[0]))


def test_it_looks_straight_out_at_a_pointer_on_it_and_to_the_rim_at_a_far_one():
    assert EYE.look(frame(at=EYE.at)) == EYE.at
    assert EYE.look(frame(at=(50, 1e6))) == pytest.approx((50, 38))


@pytest.mark.parametrize("loop", [3, 10, 37])
def test_it_idles_smoothly_round_a_loop(loop):
    frames = [frame(t, loop=loop) for t in np.linspace(0, loop, 1001)]
    track = np.array([EYE.look(each) for each in frames])
    assert np.ptp(track[:, 0]) > 20
    assert np.abs(np.diff(track, axis=0)).max() < 6
    assert track[-1] == pytest.approx(track[0])
    assert blink(frames[0]) == blink(frames[-1]) == 0
    assert max(map(blink, frames)) > 0.9


def test_an_arriving_pointer_takes_over_without_a_jump():
    assert EYE.look(frame(2, (900, 0), presence=0)) == EYE.look(frame(2))


def test_it_is_drawn_where_it_looks_and_shuts():
    def color(t):
        f = frame(t, (900, 30))
        return v.rasterize(EYE.draw(f, lid="red"), (100, 60))[32, round(EYE.look(f)[0]), :3]

    assert color(0).tolist() == [0, 0, 0]
    assert color(2.66).tolist() == [255, 0, 0]


def test_a_pupil_too_large_is_refused():
    with pytest.raises(v.VivantError, match="pupil"):
        Eye((0, 0), 9, 4, pupil=5)
