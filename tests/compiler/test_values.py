"""Seeded, generated expressions on Python's own values, against CPython."""

import random

from compiling import same, same_expressions

INTS = [0, 1, -1, 2, 3, -7, 10, 255, 2**31 - 1, -(2**31), 2**32, 2**53 - 1, 2**53, -(2**53), 3**40]
FLOATS = [0.0, -0.0, 1.0, -2.0, 0.5, -2.5, 0.1, 1e-7, 123456.789, 2.0**53, 1e22, 1e300, 5e-324]
NUMBERS = [*map(repr, [*INTS, *FLOATS, True, False]), "float('inf')", "float('nan')"]
TEXTS = ["", "a", "abcab", " Hello,  wide\tworld \n", "it's", "é😀z😀", "ß Σ", "12", "a\r\nb\n\nc"]
SEQUENCES = ["[]", "[5, 6.0, 7, 5]", "(1, 2, 3, 4, 5)", "'a😀cde'", "b'abcd'", "range(2, 20, 3)"]


def generated(count, make):
    rng = random.Random(1)
    return sorted({make(rng.choice) for _ in range(count)})


def test_arithmetic_is_exact():
    operators = ["+", "-", "*", "/", "//", "%", "&", "|", "^", "<", "<=", "==", "!=", ">", ">="]

    def term(pick, depth):
        if not depth:
            return f"({pick(NUMBERS)})"
        a, b = term(pick, depth - 1), term(pick, pick([0, depth - 1]))
        forms = [f"({a} {pick(operators)} {b})"] * 8 + [
            f"({pick(['-', '+', 'not '])}{a})",
            f"({a} {pick(['<<', '>>'])} {pick([0, 1, 5, 31, 32, 70, -1])})",
            f"({a} * {b} & {pick([255, 2**32 - 1, 2**40 - 1])})",
            f"({a} {pick(['and', 'or'])} {b})",
            f"{pick(['abs', 'int', 'float', 'bool', 'round', 'repr'])}({a})" if depth > 1 else a,
            f"{pick(['min', 'max', 'divmod'])}({a}, {b})" if depth > 1 else f"(~int({a}))",
            f"round({a}, {pick([-2, 0, 1, 3, 20])})",
        ]
        return pick(forms)

    same_expressions(generated(1500, lambda pick: term(pick, pick([1, 1, 2]))))


def test_powers():
    bases = [0, 1, -1, 2, -3, 10, 0.0, 0.5, -2.5, 7.0, 1e200, True, 1.5j, 2 - 1j]
    powers = [0, 1, 2, 3, -1, -2, 53, 64, 0.5, 2.0, -1.5, 1j]
    same_expressions([f"({a}) ** ({b})" for a in bases[:10] for b in powers], tolerance=1e-13)
    same_expressions([f"({a}) ** ({b})" for a in bases[11:] for b in powers], tolerance=1e-13)


def test_complex_numbers():
    values = ["1j", "(2-3.5j)", "complex(-1, 0.25)", "0j", "2", "0.5", "True"]
    same_expressions(
        [f"{a} {o} {b}" for a in values[:4] for o in [*"+-*/<", "=="] for b in values]
        + [f"{b} {o} 1.5j" for o in "+-*/" for b in values]
        + [f"{f}({a})" for f in ("abs", "repr", "bool", "hash", "float", "-") for a in values]
        + ["(1+2j).conjugate().imag", "complex(1j, 2)", "f'{1.5-2j:.2f}'", "{1+0j: 5}[1]"]
    )


def test_hashes_of_numbers_and_tuples():
    values = [*NUMBERS[:-1], "-0.1", "2**61 - 1", "-2**62", "()", "frozenset([1, 2.5])"]
    same_expressions([f"hash({a}), hash(({a},)), hash((7, {a}, (1, -1)))" for a in values])


def test_format_specifications():
    values = [*NUMBERS, "2.5", "0.125", "999.9996", "-0.0004", "1234567", "65", "'é😀z'", "None"]

    def spec(pick):
        parts = [
            ["", "", "<", ">", "^", "*^", "0=", "😀>"],
            ["", "", "+", " "],
            ["", "", "", "z", "#"],
            ["", "", "0"],
            ["", "1", "9", "14"],
            ["", "", "", ",", "_"],
            ["", "", ".0", ".1", ".3", ".17"],
            ["", "", *"dffegEG%xXbos"],
        ]
        return "".join(map(pick, parts))

    same_expressions(generated(1500, lambda pick: f"format({pick(values)}, {spec(pick)!r})"))


def test_string_formatting():
    def percent(pick):
        flags, width = pick(["", "-", "+", "0", " ", "+0"]), pick(["", "2", "8"])
        code = pick(["d", "s", "r", "x", "f", ".2f", ".0f", "g", ".3e", ".2s", "i"])
        return (
            f"'<%{flags}{width}{code}>' % {pick(['7', '-255', '2.5', '-1e-5', 'True', repr('ab')])}"
        )

    same_expressions(
        [
            *generated(300, percent),
            "'%s and %%%c%*d' % ('a', 66, 4, 1)",
            "'%(a)s%(b)03d' % {'a': 1, 'b': 2}",
            "'%s %s' % (1,)",
            "'%s' % (1, 2)",
            "'{} {:>{}} {{}} {x!r:^7}'.format(1, 2.5, 6, x='a')",
            "'{1[0]}{0.real}{k[a]}'.format(3, [4], k={'a': 5})",
            "'{.imag}{[1]}'.format(1j, 'ab')",
            "'{'.format()",
            "f'{1 + 1=} {\"é\"!a} {3.14159:{8}.{2}f} {[1.0, (2,), {3: None}, set()]}'",
            "repr('\\0\\x7f\\xa0\\u2028\"\\'\\\\ $a </script>'), repr(b'a\\xff\\n')",
        ]
    )


def test_parsing_numbers():
    words = [
        "12",
        " -7 ",
        "1_000",
        "+0x1f",
        "0b11",
        "1.5",
        "1e3",
        ".5",
        "5.",
        "",
        "-inf",
        "z",
        "9" * 30,
    ]
    forms = "int({!r})", "int({!r}, 16)", "int({!r}, 0)", "float({!r})"
    same_expressions(form.format(word) for form in forms for word in words)


def test_string_methods():
    bare = """upper lower title capitalize swapcase casefold strip lstrip rstrip split rsplit
        splitlines isdigit isalpha isalnum isspace isupper islower isascii isprintable encode
        expandtabs"""
    one = """split rsplit strip rstrip partition rpartition find rfind index count startswith
        endswith removeprefix removesuffix join"""
    calls = [f"{name}()" for name in bare.split()]
    calls += [f"{name}({part!r})" for name in one.split() for part in ("a", "ab", "😀", " ")]
    calls += [f"{name}({width})" for name in ("center", "ljust", "zfill") for width in (0, 6, 7)]
    calls += ["split(None, 1)", "rsplit(maxsplit=1)", "split('a', 1)", "find('a', 1)", "count('')"]
    calls += ["replace('a', '$&')", "replace('', '-', 2)", "startswith(('x', 'b'), 1)"]
    calls += ["splitlines(True)", "translate(str.maketrans('ab', 'xy', 'c'))", "encode().decode()"]
    same_expressions(
        [f"{text!r}.{call}" for text in TEXTS for call in calls]
        + [f"{a!r} < {b!r}, {a!r} in {b!r}" for a in TEXTS for b in [*TEXTS, "é\uffff"]]
    )


def test_indexing():
    bounds = ["", "", "0", "1", "3", "-1", "-2", "9", "-9", "True", "2**70"]

    def index(pick):
        if pick([0, 0, 0, 1]):
            return pick([*bounds[2:-1], "1.0", "'a'", "None"])
        return f"{pick(bounds)}:{pick(bounds)}:{pick(['', '', '2', '-1', '-2', '0'])}"

    def changed(items, key, value):
        if value is None:
            del items[key]
        else:
            items[key] = value
        return items

    class Keys:
        def __getitem__(self, key):
            return key

    values = ["None", "None", "[]", "[8, 9]", "'xyz'"]
    same_expressions(
        generated(900, lambda pick: f"{pick(SEQUENCES)}[{index(pick)}]")
        + generated(600, lambda p: f"changed([0, 1, 2, 3], at[{index(p)}], {p(values)})"),
        {"changed": changed, "at": Keys()},
    )


def test_sequences():
    forms = """len({0}); list(reversed({0})); {0} + {1}; {0} * 2; -1 * {0}; {0} == {1}; 5 in {0};
        sorted({0}, reverse=True); max({0}); min({0}, default=1); list(zip({0}, {1}));
        list(zip({0}, {1}, strict=True)); list(enumerate({0}, start=2)); sum({0}); tuple({0});
        dict.fromkeys({0}); any({0}), all({0}); {0}.index(5); bool({0}); repr({0});
        list(map(max, {0}, {0})); list(filter(None, {0})); [*{0}] < [*{1}]"""
    made = {f.strip().format(a, b) for f in forms.split(";") for a in SEQUENCES for b in SEQUENCES}
    same_expressions(sorted(made))


def _apply(container, calls):
    seen = []
    for name, arguments in calls:
        try:
            result = getattr(container, name)(*arguments)
        except (LookupError, ValueError) as error:
            result = type(error).__name__
        seen.append(repr((result, container)))
    return seen


def _calls(count, /, **makers):
    rng = random.Random(2)
    names = rng.choices(list(makers), k=count)
    return [(name, makers[name](rng)) for name in names]


def _key(rng):
    n = rng.randrange(-20, 40)
    return rng.choice([n, n, float(n), n / 4, n > 0, (n % 5, n % 3), (float(n % 5), 1), n << 60])


def _one(rng):
    return (_key(rng),)


def _two(rng):
    return _key(rng), _key(rng)


def _many(rng):
    return ([_key(rng) for _ in range(rng.randrange(30))],)


def _none(rng):
    return ()


def test_a_list_through_many_changes():
    def place(rng):
        return (rng.randrange(-9, 9),)

    calls = _calls(
        300,
        **dict.fromkeys(["append", "remove", "count", "index"], _one),
        insert=lambda rng: (*place(rng), _key(rng)),
        pop=place,
        reverse=_none,
        copy=_none,
    )
    same(_apply, [], calls)


def test_a_dict_keeps_its_order_and_its_first_keys():
    calls = _calls(
        400,
        **dict.fromkeys(["__setitem__", "setdefault", "get"], _two),
        **dict.fromkeys(["pop", "__contains__", "__getitem__"], _one),
        update=lambda rng: ([_two(rng), _two(rng)],),
        **dict.fromkeys(["popitem", "items", "copy"], _none),
    )
    same(_apply, {}, calls)


def test_a_set_has_the_order_that_it_has_natively():
    others = "update union intersection difference symmetric_difference difference_update issubset"
    calls = _calls(
        500,
        **dict.fromkeys(["add", "discard", "remove", "__contains__"], _one),
        **dict.fromkeys(others.split(), _many),
        **dict.fromkeys(["pop", "copy"], _none),
    )
    same(_apply, set(), calls)
    operands = generated(
        12, lambda p: f"set({[(p(range(9)), p(range(9))) for _ in range(p([2, 9, 60]))]})"
    )
    same_expressions(f"{a} {o} {b}" for a in operands[:6] for b in operands[6:] for o in "&|-^<")
    same_expressions(["{3, 11, 19, 8, 0, 27}", "{*range(50, 0, -7)}", "{1: 0}.keys() & {1, 2}"])


def test_bytes():
    same_expressions(
        [
            "bytes(3) + bytes([1, 255]) * 2",
            "b'-'.join([b'a', bytearray(b'bc')]).hex()",
            "bytes([256])",
            "bytes.fromhex('00 ff'), int.from_bytes(b'\\xff\\1', 'little', signed=True)",
            "(-2).to_bytes(2, 'big', signed=True), (255).bit_length(), (2.5).as_integer_ratio()",
            "(256).to_bytes(1, 'big')",
            "{b'ab': 1}[b'a' + b'b'], b'b' in b'abc', 97 in b'a'",
        ]
    )
