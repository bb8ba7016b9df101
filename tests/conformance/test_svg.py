import pytest
from conformance.cases import CASES, check
from conformance.effect_cases import EFFECT_CASES
from conformance.field_cases import FIELD_CASES
from viewers import draw_svg

from vivant.paint.svg import to_svg


@pytest.fixture(scope="module")
def page(chromium):
    with chromium.new_page(viewport={"width": 64, "height": 64}) as page:
        yield page


@pytest.mark.parametrize("case", CASES + EFFECT_CASES + FIELD_CASES, ids=repr)
def test_svg_in_chromium(page, case):
    check(case, draw_svg(page, to_svg(case.picture, case.size), case.size))
