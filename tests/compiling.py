"""Runs the same code natively and compiled, and compares what comes out."""

import cmath
import linecache
import warnings
from itertools import count

from vivant.export.web.compiler import Engine, ScriptError, compile_program

_numbers = count()


def module_from(source, scope=None):
    """The globals of some source that has no file."""
    file = f"<generated {next(_numbers)}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    scope = {"__name__": "generated", **(scope or {})}
    with warnings.catch_warnings(action="ignore"):
        exec(compile(source, file, "exec"), scope)
    return scope


def plain(value):
    """As built-in values. An array or a NumPy scalar gives its dtype, shape and items."""
    if hasattr(value, "dtype") and hasattr(value, "tolist"):
        return "array", str(value.dtype), value.shape, value.tolist()
    if isinstance(value, list):
        return [plain(each) for each in value]
    if isinstance(value, tuple):
        return tuple([plain(each) for each in value])
    if isinstance(value, dict):
        return {plain(key): plain(each) for key, each in value.items()}
    if isinstance(value, set | frozenset):
        return "set", [plain(each) for each in value]
    if value is None or type(value) in (bool, int, float, complex, str, bytes):
        return value
    return "object", repr(value)


def outcomes(calls, messages=False):
    """Each call's result, or the kind of error that it raises."""
    found = []
    for call in calls:
        try:
            found.append(plain(call()))
        except Exception as error:
            found.append(("raises", type(error).__name__, str(error) if messages else ""))
    return found


def agree(got, wanted, tolerance=0.0):
    """Equal in value and in type. `tolerance` is relative, and absolute near zero."""
    if type(got) is not type(wanted):
        return False
    if isinstance(wanted, dict):
        return agree(list(got.items()), list(wanted.items()), tolerance)
    if isinstance(wanted, list | tuple):
        pairs = zip(got, wanted, strict=False)
        return len(got) == len(wanted) and all(agree(a, b, tolerance) for a, b in pairs)
    if isinstance(wanted, float | complex) and tolerance and repr(got) != repr(wanted):
        return cmath.isclose(got, wanted, rel_tol=tolerance, abs_tol=tolerance)
    return repr(got) == repr(wanted)


def compiled(function):
    """What `function()` gives when it is compiled."""
    with Engine(compile_program({"run": function}), timeout=120) as engine:
        return engine.call("run")


def same_calls(calls, labels, tolerance=0.0, messages=False):
    # Compiled first, so that it starts from the same state.
    program = compile_program({"run": lambda n: outcomes([calls[n]], messages)[0]})
    with warnings.catch_warnings(action="ignore"):
        wanted = outcomes(calls, messages)
    faults = []
    with Engine(program, timeout=120) as engine:
        for n, label in enumerate(labels):
            try:
                got = engine.call("run", n)
            except ScriptError as error:
                got = str(error)
            if not agree(got, wanted[n], tolerance):
                faults.append(f"{label}\n  page:   {got!r:.600}\n  native: {wanted[n]!r:.600}")
    assert not faults, f"{len(faults)} of {len(calls)} differ:\n" + "\n".join(faults[:25])
    return wanted


def same(function, *arguments, tolerance=0.0):
    """The function must not raise. Its arguments are frozen with it."""
    (wanted,) = same_calls([lambda: function(*arguments)], [function.__name__], tolerance, True)
    assert not (isinstance(wanted, tuple) and wanted[:1] == ("raises",)), wanted
    return wanted


def same_expressions(expressions, scope=None, tolerance=0.0, messages=False):
    """Each gives the same value, or raises the same kind of error. `scope` holds their globals."""
    expressions = list(expressions)
    source = "calls = [\n" + "".join(f"lambda: (\n{each}\n),\n" for each in expressions) + "]"
    return same_calls(module_from(source, scope)["calls"], expressions, tolerance, messages)
