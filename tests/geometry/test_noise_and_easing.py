import numpy as np
import pytest

import vivant as v


@pytest.mark.parametrize("dimensions", [1, 2, 3])
@pytest.mark.parametrize("origin", [0, -50, 30 * 86_400])
def test_noise_is_smooth_centred_and_lively(dimensions, origin):
    at = origin + np.random.default_rng(1).uniform(0, 500, (dimensions, 20_000))
    level = v.noise(*at)
    assert abs(level).max() <= 1
    assert abs(level.mean()) < 0.03
    assert 0.2 < level.std() < 0.45
    assert abs(v.noise(*(at + 1e-3)) - level).max() < 1e-2


def test_noise_takes_numbers_and_broadcasts():
    grid = v.noise(np.arange(3.0)[:, None], np.arange(4.0), octaves=3, seed=2)
    assert grid.shape == (3, 4)
    assert grid[2, 1] == v.noise(2, 1, octaves=3, seed=2) != v.noise(2, 1, octaves=3, seed=3)
    assert grid.std() > 0.05


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_noise_is_the_same_on_numbers_and_arrays(dimensions):
    at = np.random.default_rng(2).uniform(-1e4, 1e4, (dimensions, 50))
    singly = [v.noise(*point, seed=-3, octaves=2) for point in at.T.tolist()]
    assert singly == v.noise(*at, seed=-3, octaves=2).tolist()


def test_easing_follows_its_formulas():
    x = np.array([-1, 0, 0.25, 0.5, 1, 2])
    assert v.ramp(x).tolist() == [0, 0, 0.25, 0.5, 1, 1]
    assert v.ease(x).tolist() == [0, 0, 0.15625, 0.5, 1, 1]
    assert v.ease_in(x).tolist() == [0, 0, 1 / 64, 1 / 8, 1, 1]
    assert v.ease_out(x).tolist() == [0, 0, 37 / 64, 7 / 8, 1, 1]
    assert v.ramp(x, 0.3, 0.3).tolist() == [0, 0, 0, 1, 1, 1]
    assert v.ramp(30, 40, 0) == 0.25
    assert v.wave(x) == pytest.approx([0, 0, 0.5, 1, 0, 0])
    assert isinstance(v.wave(0.5), float)


def test_two_curves_of_noise_do_not_meet_at_0_once_a_unit():
    t = np.arange(0, 200, 0.01).reshape(200, 100)
    wandering = np.hypot(v.noise(t), v.noise(t + 1000))
    assert wandering.mean(axis=0).min() > 0.25


@pytest.mark.parametrize("dimensions", [1, 2, 3])
@pytest.mark.parametrize("reach", [3.0, 1e12, 1e17])
def test_noise_on_large_arrays_has_the_very_same_values(dimensions, reach):
    axes = np.random.default_rng(0).uniform(-reach, reach, (dimensions, 70_001))
    options = {"seed": -7, "octaves": 3}
    in_parts = [v.noise(*part, **options) for part in np.array_split(axes, 20, axis=1)]
    assert v.noise(*axes, **options).tobytes() == np.concatenate(in_parts).tobytes()


def test_noise_on_large_arrays_broadcasts_and_refuses_nan():
    y, x = np.ogrid[:300, :301]
    levels = v.noise(x / 9, y / 7, 0.5)
    assert levels.shape == (300, 301) and levels[299, 300] == v.noise(300 / 9, 299 / 7, 0.5)
    with pytest.raises(v.VivantError, match="NaN"):
        v.noise(np.where(x == 7, np.nan, x), y)
