"""The tests of geometry and of the kit, run compiled wherever a page has what they use."""

import importlib.util
import inspect
import itertools
import re
import sys
from functools import partial
from pathlib import Path

import compiling
import numpy as np
import pytest

import vivant as v
from vivant.export.web.compiler import Engine, ScriptError, compile_program
from vivant.export.web.library import js

TESTS = Path(__file__).parent.parent
# Each folder, with how many of its tests must run. The rest need fixtures, painters or SciPy.
LEAST_RUN = {"geometry": 180, "kit": 100}
# These take minutes. Exporting the gallery compares the same code with Python's.
SLOW = {"test_shoal.py", "test_large_meshes_and_stars"}


class Approximately:
    __array_ufunc__ = None

    def __init__(self, expected, rel=None, abs=None):
        self.expected, self.slack = np.asarray(expected), 1e-12 if abs is None else abs
        self.share = rel if rel is not None else 1e-6 if abs is None else 0

    def __eq__(self, actual):
        actual, wanted = np.asarray(actual), self.expected
        allowed = np.maximum(self.share * np.abs(wanted), self.slack)
        is_near = (actual == wanted) | (np.abs(actual * 1.0 - wanted) <= allowed)
        return (not wanted.ndim or actual.shape == wanted.shape) and bool(is_near.all())


class Raises:
    def __init__(self, kind, match=""):
        self.kind, self.pattern, self.value = kind, match, None

    def __enter__(self):
        return self

    def __exit__(self, kind, error, trace):
        assert error is not None, "nothing was raised"
        self.value = error
        return isinstance(error, self.kind) and bool(re.search(self.pattern, str(error)))


def assert_allclose(actual, desired, rtol=1e-7, atol=0):
    assert np.allclose(actual, desired, rtol, atol)


def assert_array_equal(actual, desired):
    assert np.all(np.asarray(actual) == desired)


def cannot_run(*_, **__):
    js.gap("a test of the compiler itself")


SUBSTITUTES = [
    (pytest.approx, Approximately),
    (pytest.raises, Raises),
    *(
        (each, cannot_run)
        for each in (compiling.same, compiling.same_expressions, compile_program, Engine)
    ),
    (np.testing.assert_allclose, assert_allclose),
    (np.testing.assert_array_equal, assert_array_equal),
]


def cases_in(file, monkeypatch):
    """As a module of Vivant's, so that what cannot compile raises only if it is reached."""
    spec = importlib.util.spec_from_file_location(f"vivant.{file.stem}", file)
    monkeypatch.setitem(sys.modules, spec.name, module := importlib.util.module_from_spec(spec))
    spec.loader.exec_module(module)
    for name, test in vars(module).items():
        if not name.startswith("test_") or name in SLOW or hasattr(test, "hypothesis"):
            continue
        marks = [
            each.args for each in getattr(test, "pytestmark", ()) if each.name == "parametrize"
        ]
        for n, rows in enumerate(itertools.product(*(rows_of(*each) for each in marks))):
            given = {key: value for row in rows for key, value in row.items()}
            if given.keys() == inspect.signature(test).parameters.keys():
                yield f"{file.name}::{name}[{n}]", partial(test, **given)


def rows_of(names, rows):
    if isinstance(names, str) and "," not in names:
        return [{names: row} for row in rows]
    names = names.replace(" ", "").split(",") if isinstance(names, str) else names
    return [dict(zip(names, row, strict=True)) for row in rows]


@pytest.mark.parametrize("folder", LEAST_RUN)
def test_they_pass_compiled(folder, monkeypatch):
    files = sorted(each for each in (TESTS / folder).rglob("test_*.py") if each.name not in SLOW)
    cases = dict(case for file in files for case in cases_in(file, monkeypatch))
    passed, failures = 0, []
    with Engine(
        compile_program(cases | {"on request": lambda: v.mix}, SUBSTITUTES), timeout=120
    ) as engine:
        for name in cases:
            try:
                engine.call(name)
                passed += 1
            except ScriptError as error:
                failures += [] if error.kind == "Unsupported" else [f"{name}: {error}"]
    assert not failures, "\n".join(failures)
    assert passed >= LEAST_RUN[folder]
