import pytest
from conformance.cases import CASES, check
from viewers import draw_pdf

from vivant.paint.pdf.document import to_pdf


@pytest.mark.parametrize("case", CASES, ids=repr)
def test_pdf_in_poppler(case):
    check(case, draw_pdf(to_pdf(case.picture, case.size), case.size))
