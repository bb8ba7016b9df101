"""How a slider's travel maps to its range."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vivant.hosts import panel

_ALL_STOPS = """async ([text, ...range]) => {
    window.scales ??= await import(`data:text/javascript,${encodeURIComponent(text)}`);
    const { steps, valueAt, positionOf } = scales.scaleFor(...range);
    const values = Array.from({ length: steps + 1 }, (_, position) => valueAt(position));
    return [values, values.map((value) => valueAt(positionOf(value)))];
}"""


@pytest.fixture(scope="module")
def stops(chromium):
    """The value at each position, and where the slider stands when it is set to each."""
    text = (Path(panel.__file__).with_name("page") / "scales.js").read_text("utf-8")
    with chromium.new_context() as context:
        page = context.new_page()
        yield lambda *arguments: page.evaluate(_ALL_STOPS, [text, *arguments])


def test_usual_ranges_get_round_steps(stops):
    assert stops(1, 40, 12, True)[0] == list(range(1, 41))
    assert stops(0, 360, 0, True)[0] == list(range(361))
    assert stops(0, 1, 0.5, False)[0] == [n / 100 for n in range(101)]
    assert stops(-2, 2, 0, False)[0] == [n / 100 for n in range(-200, 201)]


def test_a_wide_range_gives_each_power_of_ten_the_same_travel(stops):
    values = stops(1, 100_000, 150, True)[0]
    assert values[:: (len(values) - 1) // 5] == [1, 10, 100, 1000, 10_000, 100_000]
    from_zero = stops(0, 50_000, 80, True)[0]
    assert from_zero[len(from_zero) // 2] < 1000


@given(st.integers(-1000, 1000), st.integers(1, 10**7), st.floats(0, 1), st.integers(-6, 3))
def test_any_slider_rises_from_end_to_end(stops, low, span, share, power):
    unit, whole = 10**power, power >= 0
    low, high = low * unit, (low + span) * unit
    values, again = stops(low, high, low + share * (high - low), whole)
    assert (values[0], values[-1]) == (low, high)
    assert (np.diff(values) >= 0).all() and len(values) <= 1002
    assert len(set(values)) >= min(span + 1, 50)
    assert not whole or all(value == int(value) for value in values)
    assert again == pytest.approx(values, rel=0.1, abs=(high - low) / 100)
