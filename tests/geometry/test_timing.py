"""Eases, springs, tweens and staggers, against formulas."""

import math

import numpy as np
import pytest

import vivant as v

CURVES = ["quad", "cubic", "quart", "quint", "sine", "circ", "expo", "back", "elastic", "bounce"]
EASES = {
    f"{curve}_{way}": getattr(v.easing, f"{curve}_{way}")
    for curve in CURVES
    for way in ("in", "out", "in_out")
} | {"linear": v.easing.linear, "bezier": v.easing.bezier(0.3, -0.5, 0.6, 1.5)}
X = np.linspace(0, 1, 2001)


@pytest.mark.parametrize("name", EASES)
def test_an_ease_goes_from_exactly_0_to_exactly_1_with_no_jump(name):
    ease = EASES[name]
    assert [ease(x) for x in (-3, 0, 1, 1.5)] == [0, 0, 1, 1]
    assert np.abs(np.diff(ease(X))).max() < 0.04
    assert ease(X)[::250] == pytest.approx([ease(x) for x in X[::250].tolist()])
    assert ease(2 + 4 * X, 2, 6) == pytest.approx(ease(X), abs=1e-6)
    assert isinstance(ease(0.3), float)


@pytest.mark.parametrize("curve", CURVES)
def test_the_three_ways_are_one_curve(curve):
    inward, outward, both = (EASES[f"{curve}_{way}"] for way in ("in", "out", "in_out"))
    assert outward(X) == pytest.approx(1 - inward(1 - X))
    assert both(X / 2) == pytest.approx(inward(X) / 2)
    assert both(0.5 + X / 2) == pytest.approx(0.5 + outward(X) / 2)


def test_known_values():
    easing = v.easing
    assert [EASES[f"{name}_in"](0.5) for name in CURVES[:7]] == pytest.approx(
        [1 / 4, 1 / 8, 1 / 16, 1 / 32, 1 - math.sqrt(0.5), 1 - math.sqrt(0.75), 1 / 33]
    )
    assert easing.back_out(X).max() == pytest.approx(1.1, abs=1e-4)
    assert easing.elastic_out(0.15) == pytest.approx(1 + 2**-1.5, abs=1e-3)
    # The ball lands three times before the end, and rebounds to a quarter of each height.
    assert easing.bounce_out(np.array([1, 1.5, 2, 2.25, 2.5]) / 2.75) == pytest.approx(
        [1, 3 / 4, 1, 15 / 16, 1]
    )
    assert easing.steps(4)(np.array([0.24, 0.25, 0.99, 1])).tolist() == [0, 0.25, 0.75, 1]
    assert easing.bezier(1 / 3, 0, 2 / 3, 1)(X) == pytest.approx(v.ease(X))
    assert easing.bezier(0, 1 / 3, 0, 2 / 3)(X**3) == pytest.approx(X)


@pytest.mark.parametrize("bounce", [0, 1e-12, 0.3, 0.8, 1])
def test_a_spring_obeys_its_equation(bounce):
    t, dt, pace = np.linspace(0.001, 1, 500), 1e-4, math.tau / 0.6
    before, now, after = (v.spring(t + k * dt, 0.6, bounce) for k in (-1, 0, 1))
    speed, acceleration = (after - before) / (2 * dt), (after - 2 * now + before) / dt**2
    assert acceleration == pytest.approx(
        pace**2 * (1 - now) - 2 * (1 - bounce) * pace * speed, abs=1e-3
    )
    assert v.spring(1e-4, 0.6, bounce) < 1e-6


def test_a_spring_waits_overshoots_by_the_formula_and_comes_to_rest():
    t = np.linspace(0, 5, 50001)
    assert [v.spring(-1), v.spring(0), v.spring(9), v.spring(1e300)] == [0, 0, 1, 1]
    assert v.spring(t).max() == pytest.approx(1 + math.exp(-math.pi * 0.7 / math.sqrt(0.51)))
    assert v.spring(t, bounce=0).max() == 1
    assert (np.diff(v.spring(t, bounce=0)) >= 0).all()


def test_stagger():
    assert v.stagger(1, 3, 0.75).tolist() == [1, 0.25, -0.5]
    assert v.stagger([1, 2], 2, 1).tolist() == [[1, 0], [2, 1]]
    assert v.stagger(1, 0, 1).shape == (0,)


def test_a_tween_holds_at_its_ends_and_eases_each_move():
    keys = {3: 0, 1: 10, 2: 30}
    times = [-5, 1, 1.25, 2, 2.5, 3, 9]
    assert [v.tween(t, keys) for t in times] == [10, 10, 13.125, 30, 15, 0, 0]
    assert v.tween(np.array(times), keys).tolist() == [10, 10, 13.125, 30, 15, 0, 0]
    assert v.tween(1.25, keys, v.easing.linear) == 15
    assert v.tween(9, keys, v.spring) == 0
    assert [v.tween(t, {1: 7}) for t in (0, 1, 2)] == [7, 7, 7]


def test_a_tween_takes_all_that_mix_takes():
    t = np.array([0.5, 1.5])
    assert v.tween(t, {0: (0, 0), 1: (2, 4), 2: (0, 8)}).tolist() == [[1, 2], [1, 6]]
    colors = {0: "black", 1: "red", 2: "blue"}
    assert v.tween(t, colors).tolist() == [[0.5, 0, 0, 1], [0.5, 0, 0.5, 1]]
    assert v.tween(1, colors) == v.color("red")
    a, b = v.Path.circle(), v.Path.rect(0, 0, 1, 1)
    assert [v.tween(t, {0: a, 2: b}) for t in (-1, 1, 3)] == [a, v.mix(a, b, 0.5), b]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: v.spring(math.nan), "`t` is NaN"),
        (lambda: v.spring(1, 0), "`duration` must be above 0"),
        (lambda: v.spring(1, bounce=30), "`bounce` must be within 0..1"),
        (lambda: v.stagger(1, -1, 1), "whole number"),
        (lambda: v.stagger(1, "word", 1), "`n` must be a number"),
        (lambda: v.stagger(1, 2, math.nan), "`gap` is NaN"),
        (lambda: v.tween(math.nan, {0: 1}), "`t` is NaN"),
        (lambda: v.tween(0, [1, 2]), "map times to values"),
        (lambda: v.tween(0, {}), "map times to values"),
        (lambda: v.tween(0, {"a": 1}), "must be a number"),
        (lambda: v.tween(0, {0: 1}, "back"), "v.easing.back_out"),
        (lambda: v.tween(0, {0: 1, 1: v.Path()}), "between two paths"),
        (lambda: v.easing.steps(0), "1 or more"),
        (lambda: v.easing.bezier(2, 0, 1, 1), "within 0..1"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(v.VivantError, match=message):
        call()
