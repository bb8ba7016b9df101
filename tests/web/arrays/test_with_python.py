"""Arrays and NumPy's scalars, handed to the rest of Python and back."""

import bisect
import cmath
import collections
import colorsys
import enum
import functools
import heapq
import itertools
import json
import numbers
import operator
import random
import statistics
import struct

import numpy as np
from array_checks import check

import vivant as v


class Kind(enum.IntEnum):
    SMALL = 1
    LARGE = 2


MODULES = bisect, cmath, collections, colorsys, functools, heapq, itertools, json, numbers, operator
SCOPE = {
    **{module.__name__: module for module in (*MODULES, random, statistics, struct)},
    "v": v,
    "Kind": Kind,
    "x": np.array([0.25, -1.5, 3.0, 0.75]),
    "i": np.array([2, 0, 3, 1]),
    "p": np.arange(8.0).reshape(4, 2),
    "z": np.array([3 + 4j, -1j]),
}


def test_built_ins_and_the_standard_library_take_them():
    check(
        [
            "[a * b for a, b in p], list(zip(x, i)), list(reversed(x)), tuple(p[0]), "
            "list(enumerate(p))",
            "min(x[0], 3), max(i[1], 0.5), min(x), max(range(4), key=x.__getitem__), "
            "any(x > 2), all(i)",
            "sum(p), sum(x), sum(x > 0), abs(x[1]), pow(i[0], 3), divmod(7, i[0]), "
            "sorted(zip(i, x))",
            "[5, 6, 7][i[0]], [5, 6, 7][: i[0]], (1, 2) * i[0], list(range(i[0], 9, i[2])), "
            "chr(i[0] + 65)",
            "{(2, 0): 'a'}[tuple(i[:2])], (2, 0) in set(map(tuple, i.reshape(2, 2))), "
            "{2.0: 1}[i[0]]",
            "x[2] in [1, 3], [0, 2].index(i[0]), collections.Counter(i % 2)[1], "
            "{True: 1}[x[0] > 0]",
            "math.hypot(*p[1]), math.dist(p[0], p[1]) > 2, math.ceil(x[1]), "
            "math.isclose(x[0], 0.25)",
            "math.gcd(i[0], 6), math.copysign(1, x[1]), math.fsum(x), math.prod(i + 1), "
            "math.isnan(x[0])",
            "complex(*p[1]), 1j * x[0], z[0] * 2j, (1 + 1j) - z, cmath.polar(z[1]), "
            "complex(z[0]).real",
            "colorsys.hsv_to_rgb(x[0], x[3], 1), statistics.median(x), "
            "bisect.bisect(np.sort(x), 0.5)",
            "list(itertools.pairwise(p)), list(itertools.product(i[:2], x[:1])), "
            "heapq.nsmallest(2, x)",
            "functools.reduce(np.minimum, p), list(map(np.sqrt, [4, 9])), operator.mul(x, 2)",
            "functools.partial(np.clip, a_min=0, a_max=1)(x), "
            "sorted(p.tolist(), key=np.sum, reverse=True)",
            "r = random.Random(1)\nr.choice(x), r.choice(p), r.uniform(x[0], x[2]), "
            "r.randrange(i[2])",
            "json.dumps([x[0], x.tolist()]), struct.pack('<di', x[0], i[0]), bytes(i.astype('u1'))",
            "isinstance(x[0], numbers.Real), isinstance(i[0], numbers.Integral), "
            "type(x[0]).__name__",
            "bin(i[2]), hex(i[0]), f'{i[0]:02x} {x[0]:.0%} {x[0] > 0}', "
            "'{:5.1f}'.format(x[1]), str(i[0])",
            "x[0].as_integer_ratio(), i[2].bit_count(), x[0].real, int(x[0] > 0)",
            "match i[0]:\n    case 2:\n        found = True\nfound",
            "1 if x[0] > 0 and not x[1] > 0 else 2, 0 < x[0] < 1, x[0] or 5, -(x > 0).sum()",
        ],
        SCOPE,
    )


def test_numpy_takes_python_s_containers():
    check(
        [
            "np.array(collections.deque(p, 3)), np.concatenate(collections.deque(p)), "
            "np.mean(list(p), 0)",
            "np.array([Kind.SMALL, Kind.LARGE]), i == Kind.LARGE, x[Kind.SMALL], "
            "np.full(2, Kind.LARGE)",
            "g = np.zeros((2, 2), 'u1')\ng[Kind.SMALL, 0] = Kind.LARGE\ng, g * Kind.LARGE, "
            "g[1, 0] == Kind.LARGE",
            "np.zeros(i[2:]), np.array(range(3)) + range(3), x[range(2)]",
            "np.array(v.Box(3, 4)), p * v.Box(3, 4), v.Box(3, 4) - p, "
            "np.full((2, 4), v.color('teal'))",
            "np.array([v.color('red'), v.color('#0008')])[i % 2], np.clip(p, 0, v.Box(3, 4))",
            "(x[0] * v.Turn.degrees(90)).rad, (v.Turn.degrees(90) * x[0]).rad, v.noise(x), "
            "v.noise(x[0])",
            "np.random.default_rng(0).choice(list(Kind)), "
            "np.random.default_rng(0).choice(range(5), 2)",
            "np.random.default_rng(0).choice((np.sin, np.cos))(0), "
            "np.random.default_rng(0).choice([True, False])",
            "np.roll(x, i[3]), np.tile(x, i[0]), np.eye(i[0]), x.reshape(i[0], -1), "
            "np.round(x, i[3])",
            "np.fromiter({1: 2, 3: 4}.values(), int), np.sum([True, True]), "
            "np.max([x, -x], axis=0)",
            "np.array([(1, 2.5), [True, x[0]]]), np.array([np.array(1), 2]), np.linspace(*p[1], 3)",
            "np.array([[1, 2], [3, 4]], dtype=np.bool_), np.array([1, 2], dtype='complex'), "
            "np.zeros(1, np.longlong)",
        ],
        SCOPE,
    )


def test_statements_that_change_an_array():
    changes = [
        "a[0], a[1] = a[1], a[0]",
        "a[[0, 1]] = a[[1, 0]]",
        "a.T[0] += 1",
        "a[a > 3] *= -1",
        "a[a[:, 0] > 3, 1] = [9, 8]",
        "a[1:] += a[:-1]",
        "a[:, 0], a[:, 1] = a[:, 1] * 2, 0",
        "a @= [[0, 1], [1, 0]]",
        "a.flat[::3] = [-1, -2]",
        "a.shape = 2, -1",
        "a[::-1].sort(0)",
        "a.fill(2)",
        "a.put([0, 5], -1)",
        "np.fill_diagonal(a, 9)",
        "np.copyto(a, 0, where=a > 4)",
        "np.putmask(a, a > 2, [-1, -2, -3])",
        "np.place(a, a > 2, [-1, -2, -3])",
        "np.put_along_axis(a, i[:, None] % 2, 9, 1)",
        "np.clip(a, 1, 5, out=a)",
        "np.cumsum(a, 0, out=a)",
        "np.negative.at(a, [0, 0, 1])",
        "np.nan_to_num(a, False)",
        "a = a + 0j\na.imag += 1\na.real = 2",
        "a.setflags(write=False)\na[0] = 1",
        "for row in a:\n    row *= 2",
        "with np.errstate(all='ignore'):\n    a /= 0",
    ]
    check([f"a = p.copy()\n{each}\na" for each in changes], SCOPE)


class Symbol:
    def __array_ufunc__(self, ufunc, method, *inputs):
        return ufunc.__name__, len(inputs)

    def __array_function__(self, function, types, args, kwargs):
        return function.__name__, len(args), kwargs

    def __len__(self):
        return 1

    def __getitem__(self, key):
        return [0.5][key]

    def __rmul__(self, other):
        return "multiply", 2


def test_a_class_can_take_over_numpys_calls():
    calls = "np.sin(s)", "np.abs(s)", "np.less(1, s)", "np.hypot(x, s)", "x * s", "x[0] * s"
    calls += "np.where(x, s, 1)", "np.stack([x, s])", "np.clip(s, a_max=2)", "np.around(s, 1)"
    calls += "list(map(np.sinc, [s]))", "np.stack([x, x], axis=1)", "np.clip(x, 0, 1)"
    check(calls, {**SCOPE, "s": Symbol()})


def test_arrays_of_records():
    fields = np.dtype([("at", float, 2), ("size", "f4"), ("age", int)])
    drops = np.zeros(4, fields)
    drops["at"], drops["size"], drops["age"] = SCOPE["p"], SCOPE["x"], SCOPE["i"]
    changes = [
        "r['age'] += 1",
        "r['at'][1] = 9, 8",
        "r[2]['size'] = 0.1",
        "r[0] = (1, 2), 3, 4",
        "r[1:3]['age'] = 7",
        "r[r['age'] > 1]['age'] = 7",
        "r[r['age'] > 1] = 0",
        "r[[0, 1]] = r[[3, 2]]",
        "r = r[np.argsort(r['size'])][::-1]",
        "r = np.concatenate([r, np.zeros(2, r.dtype)])",
        "r = np.append(np.delete(r, [0, 2]), r[0])",
        "r = np.zeros((2, 3), [('at', int, (2,)), ('size', '?'), ('age', 'u1')])[:, 1]",
        "for each in r: each['at'] += each[2]",
        "r['tail']",
    ]
    result = "r['at'], r['size'], r['age'], len(r), r.shape, list(r[-1])"
    cases = [f"r = drops.copy()\n{each}\n{result}" for each in changes]
    check([*cases, "np.zeros(2, fields)['at']"], {"drops": drops, "fields": fields})


class Stock:
    def __init__(self):
        self.kept = np.arange(2000.0)

    def __mul__(self, _):
        return self.kept


def test_memory_is_used_again_only_if_an_assignment_has_copied_it():
    stores = [
        "a = np.zeros((1, 2000)); a[0] = b * 2",
        "a = [0]; a[0] = b * 2",
        "a = {}; a[0] = b * 2",
    ]
    stores += ["s = Stock(); np.zeros(2000)[:] = s * 2; a = [s.kept]"]
    cases = [f"b = np.ones(2000); {each}; c = b + 5\na[0][:3], c[:3]" for each in stores]
    check(cases, {"Stock": Stock})
