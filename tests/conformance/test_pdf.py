import pytest
from conformance.cases import CASES, check
from conformance.effect_cases import EFFECT_CASES
from conformance.field_cases import FIELD_CASES
from viewers import draw_pdf

from vivant.paint.pdf.document import to_pdf


@pytest.mark.parametrize("case", CASES + EFFECT_CASES + FIELD_CASES, ids=repr)
def test_pdf_in_poppler(case):
    # Poppler's own rasteriser strays from the formulas of these modes. Its other one does not.
    cairo = case.name.startswith(("blend-hue", "blend-saturation", "blend-color-dodge"))
    check(case, draw_pdf(to_pdf(case.picture, case.size), case.size, cairo=cairo))
