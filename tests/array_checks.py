"""Runs NumPy code natively and compiled, and compares all that a scene could tell apart."""

import copy
import importlib.util
import math
import tempfile
import warnings
from pathlib import Path

import numpy as np

from vivant.export.web.compiler import Engine, compile_program

_ERRORS = (IndexError, OverflowError, TypeError, ValueError, ZeroDivisionError)


def describe(value):
    if isinstance(value, np.ndarray | np.generic) and not isinstance(value, str):
        return isinstance(value, np.ndarray), value.dtype.str, value.shape, value.tolist()
    if isinstance(value, list):
        return [describe(each) for each in value]
    if isinstance(value, tuple):
        return tuple([describe(each) for each in value])
    if isinstance(value, np.dtype):
        return value.str
    return str(value) if isinstance(value, str) else value


def _outcome(case):
    try:
        return describe(case())
    except _ERRORS as error:
        # NumPy's AxisError is both a ValueError and an IndexError.
        return [kind.__name__ for kind in _ERRORS if isinstance(error, kind)][-1]


def _load(cases, scope, folder):
    """A function for each case: lines of statements, and last the expression to compare."""
    lines = []
    for n, case in enumerate(cases):
        *statements, result = case.strip().splitlines()
        lines += [
            f"def case_{n}():",
            *(f"    {each}" for each in statements),
            f"    return {result}",
        ]
    path = Path(folder, "array_cases.py")
    path.write_text("\n".join(lines))
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    vars(module).update(scope, np=np, math=math, copy=copy)
    spec.loader.exec_module(module)
    return [getattr(module, f"case_{n}") for n in range(len(cases))]


def _agree(got, wanted, tolerance):
    if type(got) is not type(wanted):
        return False
    if isinstance(wanted, list | tuple):
        if tolerance and len(wanted) == 4 and wanted[1] in ("<f2", "<f4", "<c8"):
            tolerance = 2e-3 if wanted[1] == "<f2" else 5e-6
        return len(got) == len(wanted) and all(map(_agree, got, wanted, [tolerance] * len(got)))
    if isinstance(wanted, float | complex):
        # Adding 0 hides the sign of a zero, which NumPy's own loops disagree on.
        is_near = abs(got - wanted) <= tolerance * max(abs(wanted), 0.1) < math.inf
        return repr(got + 0) == repr(wanted + 0) or is_near
    return got == wanted


def expressions(text):
    return [each.strip() for line in text.splitlines() for each in line.split(";") if each.strip()]


def check(cases, scope=None, *, is_exact=True):
    """Every case gives the same value or kind of error. It may change what is in `scope`."""
    with tempfile.TemporaryDirectory() as folder:
        functions = _load(cases, scope or {}, folder)
        program = compile_program({"run": lambda n: _outcome(functions[n])})
    faults = []
    with Engine(program) as engine, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for n, case in enumerate(cases):
            wanted = _outcome(functions[n])
            try:
                got = engine.call("run", n)
            except Exception as error:
                got = error
            if not _agree(got, wanted, 0 if is_exact else 1e-12):
                faults.append(f"{case}\n    page:  {got!r:.300}\n    NumPy: {wanted!r:.300}")
    assert not faults, f"{len(faults)} of {len(cases)} differ:\n" + "\n".join(faults[:40])
