"""The browser's painter, through WebGL2 and through Canvas 2D alone."""

import pytest
from browsing import Easel
from conformance.cases import CASES, check
from conformance.effect_cases import EFFECT_CASES
from conformance.field_cases import FIELD_CASES
from conformance.fine_cases import FINE_CASES, check_finely


@pytest.fixture(scope="module")
def easel(chromium):
    with chromium.new_page() as page:
        yield Easel(page)


@pytest.mark.parametrize("gpu", ["always", "never"])
@pytest.mark.parametrize("case", CASES + EFFECT_CASES + FIELD_CASES, ids=repr)
def test_conforms(easel, case, gpu):
    check(case, easel.paint(case.picture, case.size, gpu))


@pytest.mark.parametrize("name", FINE_CASES)
def test_edges_and_blurs_are_in_place(easel, name):
    check_finely(easel, name)


@pytest.fixture(scope="module")
def plain_easel(chromium):
    """A browser with no canvas filters, such as Safari, and no WebGL2."""
    with chromium.new_page() as page:
        page.evaluate("""() => {
            delete OffscreenCanvasRenderingContext2D.prototype.filter;
            const getContext = OffscreenCanvas.prototype.getContext;
            OffscreenCanvas.prototype.getContext = function (kind, options) {
                return kind === "2d" ? getContext.call(this, kind, options) : null;
            };
        }""")
        yield Easel(page)


@pytest.mark.parametrize(
    "case",
    [
        case
        for case in CASES + EFFECT_CASES + FIELD_CASES
        if case.name.startswith(("blur", "crowd", "mesh", "shadow", "glow"))
    ],
    ids=repr,
)
def test_conforms_without_filters_or_webgl(plain_easel, case):
    check(case, plain_easel.paint(case.picture, case.size, "always"))
