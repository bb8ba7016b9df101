import numpy as np
import pytest
from conformance.cases import CASES, check

import vivant as v


@pytest.mark.parametrize("case", CASES, ids=repr)
def test_cpu_painter(case):
    check(case, v.rasterize(case.picture, case.size))


@pytest.mark.parametrize("name", ["circle", "dash", "image-array", "crowd", "mesh-seams", "echo"])
def test_the_check_refuses_a_shifted_or_faded_picture(name):
    case = next(each for each in CASES if each.name == name)
    pixels = v.rasterize(case.picture, case.size)
    for wrong in (np.roll(pixels, (1, 1), axis=(0, 1)), pixels * (1, 1, 1, 0.85)):
        with pytest.raises(AssertionError):
            check(case, wrong)
