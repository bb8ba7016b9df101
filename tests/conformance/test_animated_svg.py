import pytest
from conformance.cases import CASES, check
from conformance.effect_cases import EFFECT_CASES
from conformance.field_cases import FIELD_CASES
from viewers import screenshot, seek, show_inline, tweened_to


@pytest.fixture(scope="module")
def page(chromium):
    with chromium.new_page(viewport={"width": 64, "height": 64}) as page:
        yield page


@pytest.mark.parametrize("case", CASES + EFFECT_CASES + FIELD_CASES, ids=repr)
def test_animated_svg_in_chromium(page, case):
    svg, t = tweened_to(case.picture, case.size)
    show_inline(page, svg)
    seek(page, t)
    check(case, screenshot(page, case.size))
