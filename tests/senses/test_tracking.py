"""Walkers on known tracks, through noise, changes of light, crossings and long rests."""

import math

import numpy as np
import pytest
from clips import floor, line, walkers
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from vivant.scene.camera.blobs import find_blobs
from vivant.scene.camera.tracking import VisitorTracker

GRID = 128, 72


def watch(frames, rate=30):
    tracker = VisitorTracker()
    return [tracker.update(frame, 1 / rate) for frame in frames]


def ids_of(track, seen, since, until, within=0.02, rate=30):
    """Of the nearest visitor in each frame, which must be near."""
    ids = set()
    for n in range(round(since * rate), round(until * rate)):
        gap, id = min((math.dist(each[1:3], track(n / rate)), each.id) for each in seen[n])
        assert gap < within, f"{gap:.3f} away at {n / rate:.2f} s"
        ids.add(id)
    return ids


def everyone(seen):
    return {each.id for frame in seen for each in frame}


@pytest.mark.parametrize("noise", [0, 3, 12])
def test_each_walker_is_one_visitor_who_comes_and_goes(noise):
    tracks = line((-0.1, 0.3), (1.1, 0.2), 0.5, 4), line((1.1, 0.6), (-0.1, 0.8), 1, 3)
    seen = watch(walkers(tracks, 5, GRID, noise=noise))
    assert ids_of(tracks[0], seen, 1.3, 3.4) == {0}
    assert ids_of(tracks[1], seen, 1.6, 2.6) == {1}
    assert everyone(seen) == {0, 1} and not seen[10] and not seen[-1]


@pytest.mark.parametrize("seconds", [3, 8])
@pytest.mark.parametrize(
    "other", [((0.9, 0.5), (0.1, 0.5)), ((0.1, 0.1), (0.9, 0.9)), ((0.5, 0.9), (0.5, 0.1))]
)
def test_those_who_cross_keep_their_ids(other, seconds):
    tracks = line((0.1, 0.5), (0.9, 0.5), 0.2, seconds), line(*other, 0.2, seconds)
    seen = watch(walkers(tracks, seconds, GRID))
    for track in tracks:
        early, late = ids_of(track, seen, 0.6, 1), ids_of(track, seen, 0.85 * seconds, seconds)
        assert len(early) == 1 and early == late
        ids_of(track, seen, 0.6, seconds, within=0.06)
    assert len(everyone(seen)) == 2


@pytest.mark.parametrize(
    "light",
    [
        lambda t: 1 - 0.1 * t,
        lambda t: 0.6 if t < 3 else 1.3,  # as when a camera sets its exposure
        lambda t: 1 + 0.012 * t * np.linspace(-1, 1, GRID[0])[:, None],  # dusk from one side
    ],
)
def test_light_is_no_visitor(light):
    track = line((0.1, 0.5), (0.9, 0.5), 1, 6)
    seen = watch(walkers([track], 6, GRID, light=light))
    assert ids_of(track, seen, 1.5, 6) == everyone(seen) == {0}


def test_one_who_stands_still_stays_and_leaves_no_ghost():
    def track(t):
        return None if t < 1 else (min(0.2 * t, 0.5) + 0.2 * max(t - 90, 0), 0.5)

    seen = watch(walkers([track], 95, GRID, rate=5, light=lambda t: 1 - t / 300), 5)
    assert ids_of(track, seen, 2, 92, within=0.03, rate=5) == everyone(seen) == {0}
    assert not seen[-1]


def test_what_is_left_behind_becomes_background():
    seen = watch(walkers([lambda t: (0.5, 0.5) if 1 < t < 170 else None], 180, GRID, rate=2), 2)
    assert seen[200] and not any(seen[290:])


def test_one_who_is_there_from_the_first_frame_leaves_no_ghost():
    track = line((0.2, 0.5), (0.9, 0.5), 0, 4)
    seen = watch(walkers([track], 4, GRID))
    assert len(ids_of(track, seen, 1.2, 4)) == 1 == max(map(len, seen[36:]))


def test_a_camera_that_is_turned_learns_its_new_view():
    track = line((0.1, 0.5), (0.9, 0.5), 2, 4)
    before = [(floor(GRID, 5) - 120).clip(0, 20).astype(np.uint8) * 12] * 10
    seen = watch([*before, *walkers([track], 4, GRID)])[10:]
    assert len(ids_of(track, seen, 2.5, 4)) == 1 == len(everyone(seen))


@given(st.integers(0, 999), st.floats(0.2, 0.6), st.integers(1, 40))
def test_blobs_are_the_components_that_scipy_finds(seed, density, width):
    mask = np.random.default_rng(seed).random((30, width)) < density
    solid = ndimage.convolve(mask.astype(int), np.ones((3, 3)), mode="constant") >= 5
    labels, count = ndimage.label(ndimage.binary_dilation(solid, np.ones((3, 3))))
    true = [np.flatnonzero(labels == n + 1).tolist() for n in range(count)]
    found = sorted(each.cells.tolist() for each in find_blobs(mask))
    assert found == sorted(each for each in true if len(each) >= 20)
