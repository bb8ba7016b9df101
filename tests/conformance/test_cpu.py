import numpy as np
import pytest
from conformance.cases import CASES, check
from conformance.effect_cases import EFFECT_CASES
from conformance.field_cases import FIELD_CASES
from skia_reference import draw

import vivant as v
from vivant.paint.cpu import shapes
from vivant.paint.plan import draw_batches
from vivant.paint.raster import blank, straighten
from vivant.paint.skia.drawing import surface_over


@pytest.mark.parametrize("case", CASES + EFFECT_CASES + FIELD_CASES, ids=repr)
def test_cpu_painter(case):
    check(case, v.rasterize(case.picture, case.size))


@pytest.mark.parametrize("case", CASES + EFFECT_CASES, ids=repr)
def test_the_kernels_that_large_pictures_get(case, monkeypatch):
    monkeypatch.setattr(shapes, "LARGE_GRADIENT", 0)
    monkeypatch.setattr(shapes, "LARGE_TRANSLUCENT", 0)
    monkeypatch.setattr(shapes, "SMALL_LAYER", 0)
    check(case, v.rasterize(case.picture, case.size))


@pytest.mark.parametrize("case", CASES + EFFECT_CASES, ids=repr)
def test_the_kernels_that_long_runs_get(case, monkeypatch):
    monkeypatch.setattr(draw_batches, "SHORTEST_RUN", 1)
    monkeypatch.setattr(draw_batches, "SHORTEST_IMAGE_RUN", 1)
    check(case, v.rasterize(case.picture, case.size))


@pytest.mark.parametrize("case", CASES, ids=repr)
def test_straight_through_skia(case):
    surface = surface_over(raster := blank(case.size))
    draw(surface.getCanvas(), case.picture)
    check(case, straighten(raster))


@pytest.mark.parametrize("name", ["circle", "dash", "image-array", "crowd", "mesh-seams", "echo"])
def test_the_check_refuses_a_shifted_or_faded_picture(name):
    case = next(each for each in CASES if each.name == name)
    pixels = v.rasterize(case.picture, case.size)
    for wrong in (np.roll(pixels, (1, 1), axis=(0, 1)), pixels * (1, 1, 1, 0.85)):
        with pytest.raises(AssertionError):
            check(case, wrong)


@pytest.mark.parametrize("case", CASES + EFFECT_CASES + FIELD_CASES, ids=repr)
def test_an_opaque_background_stays_opaque(case):
    assert v.rasterize(case.picture, case.size, "teal")[..., 3].min() == 255
