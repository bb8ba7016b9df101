"""The page of figures has a place for every benchmark."""

import pytest

from bench.harness import Row, module_names
from scripts.performance import SCALING_TITLES, TITLES, tables


def test_every_module_has_a_title():
    assert sorted(TITLES | SCALING_TITLES) == module_names()


@pytest.mark.parametrize(("value", "title"), [(0.9, "Where a peer still wins"), (1.1, "Fields")])
def test_a_row_stands_once_and_first_if_it_loses(value, title):
    results = {name: [] for name in TITLES} | {"fields": [Row("Plasma", "NumPy", value, 2)]}
    _, section = tables(results, TITLES).split("\n## ")
    assert section.startswith(title)
    assert section.count(f"| Plasma | NumPy | {value}x | 2x **missed** |") == 1
