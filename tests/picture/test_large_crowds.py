"""Large arrays are copied by a kernel. It must give what NumPy gives, and the same errors."""

import numpy as np
import pytest

import vivant as v
from vivant.geometry.arrays import as_array, quick_copy

COUNT = 600_001
POSES = [v.Path.circle(), v.Path.rect(0, 0, 1, 1), v.Path.circle(r=2)]


def columns(floats=np.float64, whole=np.int64):
    rng = np.random.default_rng(0)
    shapes = {"at": (COUNT, 2), "angle": COUNT, "scale": COUNT, "color": (COUNT, 4)}
    made = {name: rng.random(shape, floats) for name, shape in shapes.items()}
    return made | {"pose": rng.integers(0, 3, COUNT, whole)}


@pytest.mark.parametrize("types", [(np.float64, np.int64), (np.float32, np.int32)])
def test_a_large_crowd_holds_its_own_copy_of_each_column(types):
    given, wanted = columns(*types), columns(*types)
    assert quick_copy(given["angle"], np.float64) is not None
    crowd = v.crowd(POSES, **given)
    for each in given.values():
        each[:] = 0
    for held, column, dtype in [
        (crowd.at, wanted["at"], np.float64),
        (crowd.angle, wanted["angle"], np.float64),
        (crowd.scale_by, np.c_[wanted["scale"], wanted["scale"]], np.float32),
        (crowd.pose, wanted["pose"], np.int32),
        (crowd.color, wanted["color"], np.float32),
    ]:
        np.testing.assert_array_equal(held, column.astype(dtype), strict=True)
        assert not held.flags.writeable


@pytest.mark.parametrize("index", [0, COUNT - 1])
@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("at", np.nan, "`at` is NaN at index {}"),
        ("angle", -np.inf, "`angle` is infinite at index {}"),
        ("scale", 1e39, "`scale` is infinite at index {}"),
        ("pose", 3, "from 0 to 2, not 3"),
        ("pose", -1, "from 0 to 2, not -1"),
        ("pose", 2**32, "from 0 to 2, not 4294967296"),
        ("color", 255, "Divide by 255"),
    ],
)
def test_one_bad_member_is_named(name, value, message, index):
    given = columns()
    given[name][index] = value
    with pytest.raises(v.VivantError, match=message.format(index)):
        v.crowd(POSES, **given)


def test_a_colour_that_overshoots_is_still_clipped():
    given = columns()
    given["color"][-1] = 1.2, -0.1, 0.5, 1
    assert v.crowd(POSES, **given).color[-1].tolist() == [1, 0, 0.5, 1]


@pytest.mark.parametrize(
    "laid_out",
    [np.asfortranarray, lambda it: it[::-1], lambda it: it.astype(">f8"), np.float16, np.int64],
)
def test_any_layout_gives_the_same_numbers(laid_out):
    given = laid_out(np.random.default_rng(1).integers(0, 99, (COUNT, 2)).astype(float))
    np.testing.assert_array_equal(as_array("at", given, np.float64), given)
