import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vivant as v
from vivant.geometry.verbs import CLOSE, CUBIC, LINE, MOVE, QUAD


def on_curve(path, samples=9):
    """Points along every segment, from the Bernstein polynomials."""
    found, last = [], None
    for verb, values in path.segments():
        controls = np.reshape(values, (-1, 2))
        if verb not in (MOVE, CLOSE):
            hull, t = np.vstack([last, controls]), np.linspace(0, 1, samples)[:, None]
            n = len(hull) - 1
            found.append(
                sum(math.comb(n, i) * t**i * (1 - t) ** (n - i) * hull[i] for i in range(n + 1))
            )
        last = controls[-1] if len(controls) else last
    return np.vstack(found)


def test_a_minified_arc_is_a_half_circle():
    points = on_curve(v.Path.from_svg("M0 0a8 8 0 0116 0"))
    assert points[-1].tolist() == [16, 0]
    assert np.hypot(*(points - (8, 0)).T) == pytest.approx(8, abs=1e-4)
    assert points[:, 1].min() == pytest.approx(-8)


@pytest.mark.parametrize(
    ("short", "plain"),
    [
        ("m1 1 2 0 0 2z", "M1 1L3 1L3 3Z"),
        ("M1,1h2v2H0V0", "M1 1L3 1L3 3L0 3L0 0"),
        ("M.5.5-1e1-2E-1", "M0.5 0.5L-10 -0.2"),
        ("M0 0c1 1 2 1 3 0s2-1 3 0", "M0 0C1 1 2 1 3 0C4 -1 5 -1 6 0"),
        ("M0 0q1 1 2 0t2 0", "M0 0Q1 1 2 0Q3 -1 4 0"),
        ("M1 1L2 2Zl1 0", "M1 1L2 2ZM1 1L2 1"),
        ("M0 0A0 5 0 0 0 4 4", "M0 0L4 4"),
        ("M1 1A5 5 0 0 0 1 1", "M1 1"),
        ("\r\n M 0\t0\u00a0L 1 , 1 ", "M0 0L1 1"),
        ("", ""),
    ],
)
def test_the_grammar(short, plain):
    assert v.Path.from_svg(short).to_svg() == plain


@pytest.mark.parametrize("flags", ["0 0", "0 1", "1 0", "1 1"])
@pytest.mark.parametrize("radii", ["30 20 25", "5 3 -70"])
def test_arcs_follow_chromium(chromium, flags, radii):
    d = f"M10 20A{radii} {flags} 40 35"
    with chromium.new_page() as page:
        page.set_content(f'<svg><path d="{d}"/></svg>')
        theirs = page.evaluate(
            """() => { const p = document.querySelector("path");
            return [.2, .5, .8].map(u => p.getPointAtLength(u * p.getTotalLength()))
                .map(q => [q.x, q.y]) }"""
        )
    ours = on_curve(v.Path.from_svg(d), 400)
    assert max(np.hypot(*(ours - point).T).min() for point in theirs) < 0.1


@pytest.mark.parametrize(
    "d", ["L1 1", "M0 0L1", "M0 0L1 1x2 2", "M0 0a1 1 0 2 2 3 3", "M0 0L", "M1e999 0"]
)
def test_bad_path_data_is_refused(d):
    with pytest.raises(v.VivantError):
        v.Path.from_svg(d)


@given(st.text("MmZzLlHhVvCcSsQqTtAa0123456789.-+e, ", max_size=40))
def test_any_text_is_read_or_refused(d):
    try:
        path = v.Path.from_svg("M0 0" + d)
    except v.VivantError as error:
        assert len(str(error)) < 200
    else:
        assert np.isfinite(path.points).all()


@given(st.lists(st.sampled_from([LINE, QUAD, CUBIC]), max_size=8), st.integers(0, 999))
def test_paths_survive_svg_and_pickling(verbs, seed):
    points = np.random.default_rng(seed).integers(-9999, 9999, (1 + sum(verbs), 2)) / 8
    path = v.Path([MOVE, *verbs, CLOSE], points)
    assert v.Path.from_svg(path.to_svg()) == path == pickle.loads(pickle.dumps(path))
    assert hash(v.Path.from_svg(path.to_svg())) == hash(path)


def test_smooth_runs_through_midpoints():
    square = [(0, 0), (2, 0), (2, 2), (0, 2)]
    assert v.Path.smooth(square).to_svg() == "M0 0Q2 0 2 1Q2 2 0 2"
    closed = "M0 1Q0 0 1 0Q2 0 2 1Q2 2 1 2Q0 2 0 1Z"
    assert v.Path.smooth(square, closed=True).to_svg() == closed


def test_a_path_keeps_its_own_points():
    points = np.zeros((3, 2))
    path = v.Path.polygon(points)
    points += 1
    assert not path.points.any()
    assert not path.points.flags.writeable
