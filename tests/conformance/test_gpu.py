import pytest
from conformance.cases import CASES, check
from conformance.effect_cases import EFFECT_CASES
from conformance.field_cases import FIELD_CASES

from vivant.paint.painters import make_painter
from vivant.paint.raster import straighten

pytestmark = pytest.mark.filterwarnings("ignore:No GPU was found")


@pytest.mark.parametrize("case", CASES + EFFECT_CASES + FIELD_CASES, ids=repr)
def test_gpu_painter(case):
    check(case, straighten(make_painter("gpu", case.size).paint(case.picture)))
