"""Pyodide's 32-bit arrays give the products of 64-bit ones."""

import ast

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vivant.export.web.site.python.integers import with_wide_integers

PROGRAMS = [
    "out = (n * 374761393 + 668265263) % 251",
    "n = (n << 13) ^ n\nout = (n * (n * n * 15731 + 789221) + 1376312589) & 0x7FFFFFFF",
    "MASK = 2**32 - 1\nout = ((n & MASK) * 2654435761 % 2**32) >> 7",
    "n *= 1103515245\nn += 12345\nout = n",
    "out = (n / 3 * 1e9).astype(int) // 7",
    "out = n**4 - 4_000_000_000",
    '"""Doc."""\nfrom __future__ import annotations\nclass C:\n    k = n * 10**9\nout = C.k',
]


def run(program, n, rewrite):
    scope = {"n": n}
    exec(compile(rewrite(ast.parse(program)), "scene.py", "exec"), scope)
    return scope["out"]


@pytest.mark.parametrize("program", PROGRAMS)
@given(st.lists(st.integers(-5000, 5000), min_size=1, max_size=9))
def test_a_narrow_array_gives_what_a_wide_one_does(program, values):
    wide = run(program, np.array(values, np.int64), lambda tree: tree)
    assert run(program, np.array(values, np.int32), with_wide_integers).tolist() == wide.tolist()


def test_small_results_stay_narrow_and_changes_in_place_reach_views():
    n = np.arange(4, dtype=np.int32)
    out = run("m = n\nm *= 3\nout = n * 2", n, with_wide_integers)
    assert (n.tolist(), out.tolist(), out.dtype) == ([0, 3, 6, 9], [0, 6, 12, 18], np.int32)
