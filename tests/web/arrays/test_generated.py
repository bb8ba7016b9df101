"""Seeded random expressions, compiled and native."""

import os
import random

import numpy as np
import pytest
from array_checks import check

SEED = int(os.environ.get("VIVANT_TEST_SEED", "0"))
INTEGERS = ["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"]
FLOATS = ["float16", "float32", "float64"]
COMPLEX = ["complex64", "complex128"]
REALS = ["bool", *INTEGERS, *FLOATS]


def sample(dtype, shape, rng):
    """Small values among some from the whole range."""
    if dtype == "bool":
        return rng.random(shape) < 0.5
    if dtype in INTEGERS:
        info = np.iinfo(dtype)
        small = rng.integers(max(info.min, -9), 10, shape, dtype)
        large = rng.integers(info.min, info.max, shape, dtype, endpoint=True)
        return np.where(rng.random(shape) < 0.3, large, small)
    values = rng.normal(size=shape) * 4
    if dtype in COMPLEX:
        return (values + 1j * rng.normal(size=shape)).astype(dtype)
    return np.where(rng.random(shape) < 0.3, np.round(values * 2) / 2, values).astype(dtype)


@pytest.fixture
def pick():
    return random.Random(SEED).choice


@pytest.fixture
def operands():
    """By dtype, a matrix and a row. The rows of 64-bit integers are small."""
    rng = np.random.default_rng(SEED)
    scope = {}
    for dtype in REALS + COMPLEX:
        scope[f"m_{dtype}"], scope[f"r_{dtype}"] = sample(dtype, (2, 4), rng), sample(dtype, 4, rng)
    scope["r_int64"], scope["r_uint64"] = (
        scope["r_int32"].astype("i8"),
        scope["r_uint8"].astype("u8"),
    )
    return scope | {"odd": np.array([np.nan, np.inf, -np.inf, -0.0])}


def operand(pick, dtypes):
    dtype = pick(dtypes)
    return pick([f"m_{dtype}", f"r_{dtype}", f"m_{dtype}[:, 1, None]", f"m_{dtype}[1, 2]"])


NUMBERS = ["0", "1", "3", "-2", "200", "70000", "2**40", "2**62 + 1", "True", "0.5", "-2.0", "0.1"]


def test_operators_promote_round_and_wrap(pick, operands):
    symbols = ["+", "-", "*", "/", "//", "%", "&", "|", "^", "<<", ">>", "<", ">=", "==", "!="]
    cases = []
    for _ in range(1500):
        pair = [operand(pick, REALS), pick([operand(pick, REALS), pick([*NUMBERS, "odd"])])]
        left, right = pair[:: pick([1, -1])]
        cases.append(f"({left}) {pick(symbols)} ({right})")
    cases += [f"{sign}{operand(pick, REALS)}" for sign in "-+~" for _ in range(30)]
    cases += [
        f"m_{dtype} ** {n}" for dtype in INTEGERS for n in ("0", "2", "5", "-1", "r_uint8 % 70")
    ]
    cases += [
        f"m_{a}.astype('{b}')"
        for a in REALS[:-3] + FLOATS[1:]
        for b in REALS + COMPLEX
        if a not in FLOATS or b[0] != "u"
    ]
    check(cases, operands)


def test_operators_in_place_keep_the_dtype(pick, operands):
    cases = [
        f"a = m_{pick(REALS)}.copy()\n"
        f"a{pick(['', '[:, ::2]', '[0]', '[[1, 1]]'])} "
        f"{pick(['+', '-', '*', '/', '//', '%', '^', '>>'])}= "
        f"{pick([pick(NUMBERS), f'm_{pick(REALS)}[0, 0]', f'r_{pick(REALS)}', 'a[::-1]'])}\n"
        "a"
        for _ in range(400)
    ]
    check(cases, operands)


def test_exact_ufuncs(pick, operands):
    unary = (
        "absolute sign square floor ceil trunc rint sqrt isnan isinf isfinite signbit "
        "logical_not conjugate fabs"
    )
    binary = "maximum minimum fmax fmin fmod copysign logical_and logical_or logical_xor heaviside"
    cases = [
        f"np.{name}({pick([operand(pick, REALS), 'odd'])})"
        for name in unary.split()
        for _ in range(20)
    ]
    cases += [f"np.{name}({number})" for name in unary.split() for number in ("3", "-2.5")]
    cases += [
        f"np.{name}({operand(pick, REALS)}, {pick([operand(pick, REALS), '2', '0.1', 'odd'])})"
        for name in binary.split()
        for _ in range(30)
    ]
    check(cases, operands)


def test_transcendental_functions_and_complex_numbers(pick, operands):
    both = "sin cos tan sinh cosh tanh exp log sqrt absolute sign square reciprocal rint"
    real = (
        "arcsin arccos arctan arcsinh arccosh arctanh exp2 expm1 log2 log10 log1p cbrt "
        "degrees radians rad2deg deg2rad"
    )
    cases = [f"np.{name}(m_{dtype})" for name in both.split() for dtype in FLOATS + COMPLEX]
    cases += [
        f"np.{name}({x})"
        for name in real.split()
        for x in ("m_float64 / 5", "r_float32", "odd", "1")
    ]
    cases += [
        f"np.{name}(m_float64, {y})"
        for name in ("arctan2", "hypot", "logaddexp", "power")
        for y in ("r_float32", "2", "odd")
    ]
    cases += ["np.sin(r_uint8)", "np.sqrt(r_int16)", "2 ** r_float64", "abs(r_float32) ** 0.5"]
    for _ in range(200):
        other = pick(
            [operand(pick, ["int8", "float32", "float64", *COMPLEX]), "2", "0.5", "(1 - 2j)"]
        )
        left, right = [operand(pick, COMPLEX), other][:: pick([1, -1])]
        cases.append(f"{left} {pick(['+', '-', '*', '/', '==', '!='])} {right}")
    cases += [f"m_complex128 ** {n}" for n in ("2", "3", "-2", "0", "0.5", "1j")] + [
        "r_float32 * 1j"
    ]
    check(cases, operands, is_exact=False)


def test_hashes_use_all_64_bits():
    check(
        [
            "(np.arange(10) * 374761393 + 668265263) % 251",
            "(2**62 + 1) & np.array([True, False]), np.array([2**62 + 1]) + True",
            "h = np.arange(50) * 374761393 + 668265263\nh = (h ^ h >> 13) * 1274126177\n"
            "(h ^ h >> 16) & 0xFFFF",
            "x = np.arange(9, dtype=np.uint64) + 0x9E3779B97F4A7C15\n"
            "x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9\nx, (x >> 11) / 2**53",
            "a = np.zeros(4, int)\nview = a[1:]\nview[0] = 2**63 - 1\na[2] = a[1] - 1\n"
            "view[0] = 3\na, a.sum(), a + 5",
            "np.array([2**51, 2**51, 2**51, 2**51, 1, -2**51, -2**51, -2**51]).cumsum()",
        ]
    )


KEYS = [
    *[
        "0",
        "-1",
        "2",
        "7",
        "np.int64(1)",
        "None",
        "...",
        ":",
        "1:",
        ":-1",
        "::2",
        "::-1",
        "3:0:-2",
        "5:",
    ],
    *["[0, 2]", "[-1, 0]", "[1]", "[]", "np.array([[0], [2]])", "np.array([[1, 0], [1, 1]])"],
    *["[True, False, True]", "np.arange(4) > 1", "np.eye(3, 4) > 0", "np.array(1)", "1.0"],
]


def key(pick):
    return ", ".join(pick(KEYS) for _ in range(pick([1, 2, 2, 3, 3])))


def cubes():
    cube = np.arange(36).reshape(3, 4, 3)
    return {"a": cube * 1.5, "b": (cube + 1j * cube[::-1]).T, "c": (cube + 2**62)[::-1]}


def test_indexing(pick):
    check([f"{pick('abc')}[{key(pick)}]" for _ in range(700)], cubes())


def test_assignment_with_overlap(pick):
    cases = []
    for _ in range(500):
        target = key(pick)
        value = pick(
            ["-7", "-2.5", "[-1, -2, -3]", f"-x[{target}]", f"np.flip(x[{target}])", "x[0, 0]"]
        )
        cases.append(f"x = np.copy({pick('abc')})\nx[{target}] = {value}\nx")
    cases += [
        f"x = {name}.astype('{dtype}')\nnp.{ufunc}.at(x, np.s_[{index}], {value})\nx"
        for name, dtype in [("a", "f8"), ("a", "f4"), ("a", "u1"), ("a", "i8"), ("c", "i8")]
        for ufunc in ("add", "multiply", "maximum")
        for index in ("[0, 0, 2]", "[1, 1], :, [0, 0]", "1:")
        for value in ("9", "np.arange(3, dtype='u1')")
    ]
    check(cases, cubes())


def test_views_share_memory_where_numpy_s_do(pick):
    steps = [
        ".T",
        "[::-1]",
        "[1:]",
        "[..., ::2]",
        ".reshape(-1)",
        ".reshape(-1, 2)",
        ".reshape(3, -1)",
        ".ravel()",
        "[None]",
        ".swapaxes(0, -1)",
        ".copy()",
        ".real",
    ]
    cases = [
        f"x = np.arange(48.0).reshape(3, 4, 4)\ny = x{pick(steps)}{pick(steps)}{pick(steps)}\n"
        "y += 100\nx, y"
        for _ in range(250)
    ]
    check(cases)


def test_sums_add_in_numpy_s_order(pick):
    rng = np.random.default_rng(SEED)
    shapes = [(7,), (100,), (1001,), (300, 2), (2, 300), (20, 9, 11)]
    scope = {f"x{n}": rng.normal(size=shape) for n, shape in enumerate(shapes)}
    forms = [
        "{}",
        "{}.T",
        "{}[::-1]",
        "({}.T * 3)",
        "{}.astype('f4')",
        "({0} + 1j * {0}[::-1])",
        "{}[..., ::2]",
        "{}.copy('F')",
    ]
    cases = []
    for _ in range(300):
        n = pick(range(len(shapes)))
        axis = pick([None, *range(len(shapes[n])), *([(1, 2), (0, 1)] if n == 5 else [])])
        method = pick(["sum", "sum", "mean", "std", "cumsum" if isinstance(axis, int) else "sum"])
        cases.append(f"{pick(forms).format(f'x{n}')}.{method}(axis={axis})")
    check(cases, scope)


def test_reductions_of_every_dtype(pick, operands):
    methods = ["sum", "prod", "max", "min", "any", "all", "argmax", "argmin", "cumsum", "cumprod"]
    cases = [
        f"m_{dtype}.{method}(axis={pick([None, 0, 1, -1])})"
        for dtype in REALS
        for method in methods
        if dtype != "float16"
    ]
    check(cases + [f"np.sort(m_{dtype}, {pick([0, 1])})" for dtype in REALS], operands)


def test_text_of_arrays_and_scalars(pick, operands):
    shapes = [
        "{}",
        "{}[0]",
        "{}[0, 1]",
        "np.tile({}, (2, 2, 6))",
        "np.tile({}, (40, 9))",
        "{}[:0]",
        "np.array({}[0, 0])",
    ]
    scales = ["", " * 1e9", " / 1e5", " * odd", " * [1, 10, 100, 1e4]", " // 1"]
    cases = [
        f"{pick(['str', 'repr'])}({shape.format('m_' + dtype)})"
        for dtype in REALS + COMPLEX
        for shape in shapes
    ]
    cases += [
        f"{pick(['str', 'repr'])}({shape.format(f'(m_{dtype}{scale})')})"
        for dtype in FLOATS[1:]
        for scale in scales
        for shape in shapes
    ]
    cases += [
        f"f'{{m_{dtype}[1, 1]{spec}}}'"
        for dtype in REALS
        for spec in ("", ":.2f", ":>9", "!r", "!s", ":03d")
    ]
    cases += [
        "f'{m_float64:.2f}'",
        "f'{m_int8}'",
        "'%d %.1f' % (r_int8[0], r_float32[0])",
        "str([r_float64[0]])",
        "repr(np.array(['a', 'bcd']))",
    ]
    check(cases, operands)


class _Keeper:
    """Its operators keep both what they are given and what they give."""

    __array_ufunc__ = None

    def __init__(self):
        self.kept = []

    def __mul__(self, other):
        self.kept += [other, other + 1]
        return self.kept[-1]

    __rmul__ = __mul__

    def __imul__(self, other):
        self.kept.append(other)
        return self


def test_only_unnamed_arrays_have_their_memory_reused(pick):
    def expression(depth):
        if not depth:
            return pick(["x", "y", "x[::-1]", "2"])
        a, b = expression(depth - 1), expression(pick(range(depth)))
        forms = [
            "({} + {})",
            "({} - {})",
            "({} * {})",
            "np.maximum({}, {})",
            "np.roll({} + x, 1) - {}",
        ]
        forms += [
            "np.add({}, {}, out=held) * 2",
            "np.add({}, {}, held) * 2",
            "(keeper * ({} + x) + {})",
        ]
        return pick([*forms, "(({} + x) * keeper - {})", "((named := {} * y) + {})"]).format(a, b)

    start = "held, named, keeper = np.zeros(1100), x, Keeper()\n"
    end = "\n[each[::99] for each in [np.atleast_1d(result), x, y, held, named, *keeper.kept]]"
    cases = [
        f"{start}result = {expression(3)}\nheld += {expression(2)}\nkeeper *= x + y\nx * y + y{end}"
        for _ in range(60)
    ]
    check(cases, {"x": np.arange(1100.0) % 7, "y": np.arange(1100.0) % 5, "Keeper": _Keeper})


def test_a_result_takes_over_only_an_operand_that_is_laid_out_like_it(pick, operands):
    def temporary():
        a = operand(pick, REALS + COMPLEX)
        return pick([f"({a} * 1)", f"({a}.T + 0).T", f"({a}.T * True)", f"np.conjugate({a})"])

    forms = ["{} + {}", "{} * 3 - {}", "np.equal({}, {})", "np.add({}, {})"]
    forms += ["np.isfinite({}) + {}", "np.square({} == {})"]
    check([pick(forms).format(temporary(), temporary()) for _ in range(150)], operands)


class _Overrider:
    def __init__(self):
        self.kept = np.arange(4.0)

    def __array_ufunc__(self, *_):
        return self.kept

    def __array_function__(self, *_):
        return self.kept


def test_what_an_override_gives_is_not_reused():
    calls = ["np.sin(each) + 1", "np.sqrt(np.add(1, each))", "np.clip(each, 0, 1) * 2"]
    cases = [f"each = Overrider()\n[{call}, each.kept]" for call in calls]
    check(cases, {"Overrider": _Overrider})


def test_the_bytes_of_an_array_are_like_any_others(pick, operands):
    def data():
        return f"{operand(pick, ['uint8', 'int16', 'float32', 'float64'])}.tobytes()"

    forms = ["b'-'.join([{}, b'abc', {}])", "{} + {}", "{{bytes(bytearray({0})): 1}}[{0}]"]
    forms += ["x = np.arange(5.0)\nkept = x.tobytes()\nx += 1\nb''.join([kept, {}])"]
    forms += ["x = np.arange(3000.0).tobytes()\nlen({{x, x[:], b'' + x, x[:8] + x[8:], {}}})"]
    check([pick(forms).format(data(), data()) for _ in range(40)], operands)
