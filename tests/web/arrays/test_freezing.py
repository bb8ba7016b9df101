"""Arrays that a scene made while it loaded, and what a page refuses."""

import base64

import numpy as np
import pytest
from array_checks import check

from vivant.export.web import library
from vivant.export.web.compiler import CompileError, Engine, ScriptError, compile_program


def test_arrays_keep_their_values_layout_and_flags():
    locked = np.arange(6.0)
    locked.flags.writeable = False
    scope = {
        "columns": np.asfortranarray(np.arange(6.0).reshape(2, 3) / 7),
        "locked": locked,
        "part": locked[::-2],
        "repeated": np.broadcast_to(np.arange(3), (2, 3)),
        "windows": np.lib.stride_tricks.sliding_window_view(np.arange(5.0), 3),
        "raw": np.frombuffer(b"abcd", np.uint8).view(np.uint16),
        "single": np.array(2.5, np.float32),
        "nothing": np.zeros((0, 2)),
        "special": np.array([-0.0, np.nan, np.inf, 1]),
        "wide": np.array([2**64 - 1, 3], np.uint64),
        "half": np.array([0.1, 2], np.float16),
        "words": np.array([["é", "🐟s"]]).T,
    }
    cases = [f"{name}, {name}.flags.writeable, {name}.flags.f_contiguous" for name in scope]
    check([*cases, "np.signbit(special)", "locked[0] = 1\nlocked", "part[:] += 1\npart"], scope)


def test_other_values_in_memory():
    scope = {
        "numbers": (np.float32(0.1), np.int64(2**60 + 1), np.True_, np.complex64(1j), np.str_("a")),
        "types": (np.dtype("u2"), np.float32),
        "limits": (np.finfo("f4"), np.iinfo("i2")),
        "larger": np.vectorize(lambda x, y: max(x, y), otypes=[float]),
        "curve": np.poly1d([1, -2, 3]),
        "table": {"wave": np.sin, "join": np.c_},
    }
    cases = [
        "numbers",
        "types[0], types[1](2)",
        "limits[0].eps, limits[1].max",
        "larger([1, 5], 3)",
    ]
    check([*cases, "curve(2.5)", "table['wave'](0), table['join'][[1], [2]]"], scope)


def test_views_in_memory_still_share_it():
    places, points = np.arange(8.0).reshape(4, 2), np.arange(3) * (1 + 2j)
    scope = {"places": places, "x": places[:, 0], "back": places[::-1], "points": points}
    cases = ["x[1] = -1\nplaces, back", "back[0] += 9\nx", "heights[:] = 7\npoints"]
    check(cases, scope | {"heights": points.imag})


def test_a_view_does_not_publish_the_rest_of_its_array():
    secret = np.frombuffer(b"public" + b"SECRET" * 500, np.uint8).copy()
    shown = secret[:6]
    program = compile_program({"run": lambda: shown.tobytes()})
    assert base64.b64encode(b"SECRET").decode() not in program.code
    with Engine(program) as engine:
        assert engine.call("run") == b"public"


_RECORDS = np.zeros(2, [("x", float)])[:1]  # A view, which cannot share its memory on a page.
_OBJECTS = np.array([None, {}])[:1]
_MASKED = np.ma.array([1, 2], hard_mask=True)
_PHILOX = np.random.Generator(np.random.Philox(1))


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda a: np.linalg.tensorinv(a), "tensorinv"),
        (lambda a: np.random.logseries(a), "logseries"),
        (lambda a: np.longdouble(a), "longdouble"),
        (lambda a: np.unique(a, equal_nan=False), "equal_nan"),
        (lambda a: _RECORDS, "dtype"),
        (lambda a: _OBJECTS, "dtype object"),
        (lambda a: _MASKED, "hard mask"),
        (lambda a: _PHILOX, "Philox"),
    ],
)
def test_what_is_missing_is_refused_when_compiling(function, cause):
    with pytest.raises(CompileError, match=cause) as refusal:
        compile_program({"run": function})
    assert refusal.value.line == function.__code__.co_firstlineno


def _despite_except():
    try:
        return np.array([{}, None])
    except Exception:
        return 0


def test_what_only_values_decide_raises_on_the_page():
    cases = {
        "objects": _despite_except,
        "dtype": lambda: np.zeros(2, "M8[D]"),
        "text": lambda: np.array(["a"]) + "b",
        "mixed": lambda: np.array([1, "a"]),
        "view": lambda: np.ones(2).view(np.uint8),
        "mode": lambda: np.pad([1.0], 2, "reflect", reflect_type="odd"),
        "errors": lambda: np.errstate(divide="raise"),
        "unset": lambda: np.sqrt([1, 2], where=[True, False]),
        "empty": lambda: np.linalg.svd(np.ones((3, 0))),
    }
    with Engine(compile_program(cases)) as engine:
        for name in cases:
            with pytest.raises(ScriptError) as refusal:
                engine.call(name)
            assert refusal.value.kind == "Unsupported", name


@pytest.mark.parametrize("name", ["", ".linalg", ".fft", ".ma", ".polynomial", ".random"])
def test_every_stand_in_compiles_whole(name):
    module = __import__(f"{library.__name__}.numpy{name}", fromlist=["__all__"])
    everything = [getattr(module, each) for each in module.__all__]
    assert not compile_program({"all": lambda: everything}).gaps
