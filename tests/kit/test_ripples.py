import math

import numpy as np
import pytest
from scipy.special import j0

import vivant as v
from vivant.kit.ripples import Ripples

BOX = v.Box(1000, 1000)


def after(seconds, at, rate=60, box=BOX):
    ripples = Ripples(box)
    ripples.push(np.array(at), 1)
    for step in range(round(seconds * rate)):
        ripples.step(v.Tick(t=step / rate, dt=1 / rate, step=step, box=box))
    return ripples


def test_one_push_spreads_as_the_wave_equation_says():
    """The damped Klein-Gordon equation from a Gaussian kick, by its Hankel transform."""
    heights, t = after(1, (500, 500)).heights, 1
    k = np.linspace(0, 4, 2000)[:, None]
    rate = np.sqrt((18 * k) ** 2 + 7.5**2 - (1 / 1.4) ** 2)
    spectrum = -95 * 1.05**2 * np.exp(-0.5 * (1.05 * k) ** 2) * np.sin(rate * t) / rate
    exact = math.exp(-t / 1.4) * np.trapezoid(spectrum * j0(k * np.arange(40)) * k, k, axis=0)
    # Along a diagonal, where a grid's waves keep their speed best.
    diagonal = np.interp(np.arange(40), math.sqrt(2) * np.arange(70), heights.diagonal()[70:140])
    assert np.corrcoef(diagonal, exact)[0, 1] > 0.9
    assert np.abs(diagonal).max() == pytest.approx(np.abs(exact).max(), rel=0.25)
    assert np.abs(heights - heights.T).max() < 1e-9


@pytest.mark.parametrize("rate", [2, 24, 240])
def test_it_is_stable_and_dies_down_at_any_rate(rate):
    assert 0.05 < np.abs(after(0.5, (300, 600), rate).heights).max() < 2
    assert np.abs(after(9, (300, 600), min(rate, 24)).heights).max() < 1e-3


def test_a_push_outside_does_nothing_and_another_box_starts_calm():
    assert not after(0.1, [(-5, 500), (500, 1e9), (999, 999)]).heights.any()
    ripples = after(0.1, (500, 500))
    ripples.step(v.Tick(t=0, dt=1 / 60, step=0, box=v.Box(2000, 500)))
    assert (ripples.heights.shape, ripples.heights.any()) == ((71, 283), False)
