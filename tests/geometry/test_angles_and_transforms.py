import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vivant as v

degrees = st.floats(-2000, 2000)
MISUSES = [
    "north + north",
    "turn - north",
    "north + 1.0",
    "turn + 1.0",
    "turn * turn",
    "v.circle((0, 0), 1).rotate(north)",
    "v.circle((0, 0), 1).rotate(1.0)",
    "v.arc((0, 0), 1, turn, turn)",
]
SETUP = "import vivant as v\nnorth = v.Bearing.degrees(0)\nturn = v.Turn.degrees(5)\n"


@given(degrees, degrees)
def test_a_difference_of_bearings_is_the_shortest_turn(a, b):
    start, end = v.Bearing.degrees(a), v.Bearing.degrees(b)
    assert abs((end - start).deg) <= 180
    assert (start + (end - start)).vector == pytest.approx(end.vector, abs=1e-9)


def test_bearings_wrap_and_turns_do_not():
    assert (v.Bearing.degrees(5) - v.Bearing.degrees(355)).deg == pytest.approx(10)
    assert v.Bearing.degrees(90).vector == pytest.approx((1, 0))
    assert v.Bearing.radians(-1e-20).rad == 0
    assert (2 * v.Turn.degrees(360)).deg == 720


@pytest.mark.parametrize("misuse", MISUSES)
def test_misuse_fails_at_run_time(misuse):
    with pytest.raises(TypeError):
        exec(SETUP + misuse, {})


def test_misuse_fails_in_mypy(tmp_path):
    file = tmp_path / "misuse.py"
    file.write_text(SETUP + "\n".join([*MISUSES, "north + turn - north + turn"]))
    checked = subprocess.run([sys.executable, "-m", "mypy", file], capture_output=True, text=True)
    errors = [
        line for line in checked.stdout.splitlines() if "misuse.py" in line and "error" in line
    ]
    assert {int(line.split(":")[1]) for line in errors} == set(range(4, 4 + len(MISUSES)))


def test_rotation_is_clockwise_with_y_down():
    quarter = v.Transform.rotate(v.Turn.degrees(90), about=(1, 1))
    assert quarter.apply((2, 1)) == pytest.approx((1, 2))


@given(st.integers(0, 999))
def test_transforms_agree_with_matrices(seed):
    first, second = (v.Transform(*row) for row in np.random.default_rng(seed).normal(size=(2, 6)))
    point = (3.0, -2.0)
    assert (second @ first).apply(point) == pytest.approx(second.apply(first.apply(point)))
    assert first.inverse().apply(first.apply(point)) == pytest.approx(point)
    assert first.stretch == pytest.approx(np.linalg.norm(np.reshape(first[:4], (2, 2)), 2))
