import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

import vivant as v
from vivant.kit import fish

A = 1.63075
PHASES = np.arange(48) * math.tau / 48


def spine(x, phase):
    u = 1 - x / 29
    return A * (0.2 - 0.8 * u + 1.6 * u * u) * math.sin(math.tau * 0.85 * u - phase)


def carried(x, phase, ahead=0.0, lift=0.0):
    slope = math.atan2(spine(x + 0.6, phase) - spine(x - 0.6, phase), 1.2)
    cos, sin = math.cos(slope), math.sin(slope)
    return x + ahead * cos + lift * sin, spine(x, phase) + ahead * sin - lift * cos


def profile(s):
    x = 21 * s * (1 - s) ** 2 + 63 * s * s * (1 - s) + 29 * s**3
    return x, 24 * s * (1 - s) + 1.4 * (1 - s)


def alpha_of(path, zoom=8):
    picture = v.shape(path, fill=(0, 0, 0, 0.5)).move(26, 15).scale(zoom)
    return v.rasterize(picture, (74 * zoom, 30 * zoom))[..., 3]


def test_the_amplitude_is_solved_to_the_published_value():
    assert fish.FISH.amplitude == pytest.approx(A, abs=1e-4)


@pytest.mark.parametrize("body", [fish.FISH, fish.EEL, replace(fish.FISH, sweep=0.3, wavelength=2)])
def test_the_point_behind_the_joint_sweeps_its_share_of_the_span(body):
    tip = [body.bend(np.array([[-9.0, 0]]), phase)[0, 1] for phase in np.linspace(0, math.tau, 400)]
    assert np.ptp(tip) / 38 == pytest.approx(body.sweep, rel=2e-3)


@pytest.mark.parametrize("phase", PHASES[::5])
def test_every_piece_is_where_its_formula_puts_it(phase):
    flanks = [
        [carried(x, phase, lift=side * h) for x, h in map(profile, np.linspace(0, 1, 21))]
        for side in (1, -1)
    ]
    ring = np.array(flanks[0] + flanks[1][::-1])
    tail = [carried(0, phase, x, -y) for x, y in [(2.5, 0), (-9, 7), (-7, 0), (-9, -7)]]
    fin = [
        carried(profile(s)[0], phase, lift=profile(s)[1] + lift)
        for s, lift in [(0.38, -0.8), (0.52, 5), (0.66, -0.8)]
    ]
    bill = [carried(29, phase, x, -y) for x, y in [(-3, -1.1), (15, 0), (-3, 1.1)]]
    eye = [carried(22, phase, x, 2 + y) for x, y in [(1.5, 0), (0, 1.5), (-1.5, 0), (0, -1.5)]]
    expected = np.vstack([ring, (ring + np.roll(ring, 1, axis=0)) / 2, tail, fin, eye, bill])
    points = fish.outline(phase, bill=True).points
    assert np.linalg.norm(expected[:, None] - points, axis=2).min(axis=1).max() < 1e-3
    assert fish.outline(phase).bounds.right < 29.1


@pytest.mark.parametrize(
    ("body", "bill"),
    [(fish.FISH, False), (fish.FISH, True), (fish.EEL, False), (fish.SLENDER, True)],
)
def test_a_translucent_fish_has_no_darker_patch_and_no_gap(body, bill):
    for phase in PHASES:
        alpha = alpha_of(fish.outline(phase, bill, body=body))
        assert 126 <= alpha.max() <= 129
        assert ndimage.label(alpha > 8, np.ones((3, 3)))[1] == 1, "it is in one piece"
        assert ndimage.label(alpha < 100, np.ones((3, 3)))[1] == 2, "the eye is its only hole"


@given(st.integers(0, 47), st.integers(-1000, 1000))
def test_any_phase_wraps_to_a_shared_pose(pose, beats):
    assert fish.outline(PHASES[pose] + beats * math.tau) is fish.outline(PHASES[pose])


def test_a_beat_is_48_different_poses_that_tween():
    beat = fish.poses()
    assert beat is fish.poses()
    assert len(set(beat)) == 48
    assert len({pose.verbs.tobytes() for pose in beat}) == 1


def test_the_eel_sways_by_its_own_envelope_and_wavelength():
    x = np.array([0, 14.5, 29])
    sway = np.max([fish.EEL.spine(x, p)[0] for p in np.linspace(0, math.tau, 500)], axis=0)
    assert sway / sway[0] == pytest.approx(np.exp(-2.18 * x / 29), rel=1e-3)
    y = fish.EEL.spine(np.array([0, 0.65 * 29]), 1.0)[0]
    assert y[1] / y[0] == pytest.approx(math.exp(-2.18 * 0.65))


@pytest.mark.parametrize("closing", ["z", ""])
def test_any_silhouette_is_fitted_and_its_straight_edges_bend(closing):
    plank = v.Path.from_svg(f"M500 100v40h380v-40{closing}")
    for phase, pose in zip(PHASES[::6], fish.poses(plank)[::6], strict=True):
        alpha = alpha_of(pose.transformed(v.Transform.move(fish.PIVOT, 0)))
        assert alpha.sum() / 128 / 64 == pytest.approx(38 * 4, rel=0.03)
        for x in (3, 10, 20):
            column = alpha[:, (26 + x) * 8].astype(float)
            middle = np.average(np.arange(len(column)) + 0.5, weights=column) / 8 - 15
            assert middle == pytest.approx(spine(x, phase), abs=0.15)


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: fish.outline(math.nan), "finite"),
        (lambda: fish.poses(v.Path()), "width"),
        (lambda: fish.poses("M0 0h9v9z"), "a Path or a picture, not str.*load_svg"),
        (lambda: fish.poses(replace(fish.FISH, wavelength=0)), "wavelength"),
    ],
)
def test_mistakes_are_named(mistake, cause):
    with pytest.raises(v.VivantError, match=cause):
        mistake()
