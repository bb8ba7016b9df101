"""Sixty sketches, written with no regard for the compiler, are light."""

import re
from pathlib import Path

import pytest

from vivant.export.web.site.bundle import why_not_light

FOLDER = Path(__file__).with_name("sketches")
_SCENE = re.compile(r"^(?:@(?:stage|v\.animation).*\ndef (\w+)|class (\w+)\(v\.Simulation)", re.M)
SKETCHES = [
    f"{file.name}:{function or simulation}"
    for file in sorted(FOLDER.glob("*.py"))
    for function, simulation in _SCENE.findall(file.read_text("utf-8"))
]


def test_there_are_sixty():
    assert len(SKETCHES) == 60


@pytest.mark.parametrize("sketch", SKETCHES)
def test_a_sketch_is_light_and_draws_what_python_draws(sketch):
    assert why_not_light(str(FOLDER / sketch)) is None
