"""Arrays of objects, masked arrays and arrays as text, against NumPy's."""

from fractions import Fraction

import numpy as np
import pytest
from array_checks import check, expressions


class Cell:
    def __init__(self, n):
        self.n = n


def shown(a):
    """What can be told of an array of objects, or of a masked one."""
    if isinstance(a, np.ma.MaskedArray):
        return ("masked",) if a is np.ma.masked else (a.mask, a.filled(), a.tolist())
    return a


def numbers(a):
    return a.shape, [getattr(each, "n", each) for each in a.flat]


_rng = np.random.default_rng(0)
SCOPE = {
    "Cell": Cell,
    "Fraction": Fraction,
    "numbers": numbers,
    "shown": shown,
    "ma": np.ma,
    "cells": [Cell(n) for n in range(6)],
    "loaded": np.array([[Cell(1), None], ["a", 2**70]]),
    "v": _rng.normal(size=6),
    "m": _rng.normal(size=(3, 4)),
    "k": _rng.integers(-9, 99, (3, 4)),
    "gappy": np.ma.masked_less(_rng.normal(size=(3, 4)), 0),
    "names": np.array(["teal", "Gold ", "crimson"]),
}
OBJECTS = """
    np.empty((2, 1), dtype=object); np.zeros(2, object); np.ones(1, object); np.full((1, 2), None)
    np.array(cells, object).reshape(2, 3).T; np.array([[1, 2], [3]], dtype=object); loaded[::-1, 0]
    np.array(k, object) ** 30 % 1000 - k; 2 * np.array([Fraction(1, 2)], object) // 1
    np.roll(loaded, 1, axis=0); np.concatenate([loaded, loaded[:1]]); np.append(loaded, [5])
    np.array(cells, object)[v > 0]; np.delete(loaded, 0); np.array(loaded); copy.deepcopy(loaded)
    np.random.default_rng(1).choice(cells, 3); np.random.default_rng(1).permutation(cells)
    np.frompyfunc(Cell, 1, 1)(k); np.vectorize(Cell, otypes=[object])(k)
"""
MASKED = """
    gappy; gappy[1]; gappy[0, 0]; gappy[0, 1]; gappy.T[::2]; gappy.ravel()[v[:4].argsort()]
    ma.array(v); ma.array(v, mask=v > 0, fill_value=7); ma.masked_array(k, k > 50); gappy + m
    ma.masked_where(v > 9, v); ma.masked_invalid([1, np.nan]); ma.masked_equal(k, k[0, 0])
    2 - gappy; np.column_stack([gappy[0], m[0]]); gappy.cumsum()
    ma.masked_inside(v, 0.5, -0.5); ma.masked_outside(v, -0.5, 0.5); ma.masked_values(v, v[1])
    m * gappy; gappy / (k % 2); gappy**2; -gappy; abs(gappy); (gappy > 0.5).filled(False)
    gappy.mean(); gappy.mean(0); gappy.sum(axis=1); gappy.std(); gappy.max(0); gappy.min()
    gappy.argmax(); gappy.count(); gappy.count(0); gappy.compressed(); gappy.filled(0)
    np.mean(gappy, axis=1); np.clip(gappy, 0, 0.5); np.sin(gappy); np.sqrt(ma.array(v)); ma.log(v)
    ma.masked_all(2).sum(); ma.median(gappy); ma.median(gappy, 1); ma.average(gappy, 1, v[:4] ** 2)
    ma.where(m > 0, gappy, 1); ma.concatenate([gappy, m]); ma.column_stack([gappy[0], m[0]])
    ma.getmaskarray(gappy); ma.is_masked(gappy); np.asarray(gappy * 2); np.where(gappy > 1, 1, 0)
    [(int(s.start), int(s.stop)) for s in ma.clump_unmasked(gappy.ravel())]; f"{ma.masked}"
"""
TEXT = """
    np.array2string(m, precision=2); np.array2string(m * 1e-5, precision=3, suppress_small=True)
    np.array2string(k, separator=", "); np.array2string(v, 30, separator="", prefix="v = ")
    np.array2string(m, precision=1, floatmode="fixed", sign="+"); np.array2string(v, precision=0)
    np.array2string(v, formatter={"float_kind": lambda x: f"{x:5.1f}"}); np.array_str(m, 20, 2)
    np.array2string(k, threshold=5, edgeitems=1); np.array_repr(v * 1e9, precision=2)
    np.array2string(abs(v), sign=" "); np.array2string(v + 1j, precision=2); np.base_repr(-255, 16)
    np.base_repr(0, 3, 2); np.char.upper(names).tolist(); np.char.mod("%.1f", v).tolist()
    np.strings.str_len(names); np.strings.startswith(names, "t"); np.char.zfill(names, 6).tolist()
"""


def test_arrays_of_objects():
    changes = [
        "a = np.empty((2, 3), object)\na[0] = cells[:3]\nb = a[1]\nb[:] = 7\na[0, 0] = (1,)\na",
        "a = np.array([1, 2], object)\nb = a[[0]]\nb[0] = 5\na[1:] += a[:-1]\na",
    ]
    cases = [f"numbers({each})" for each in expressions(OBJECTS)]
    cases += [f"{each[:-1]}numbers(a)" for each in changes]
    cases += ["loaded == None", "np.vectorize(lambda c: c.n)(np.array(cells, object))"]
    cases += ["np.array([2**70, 1], object).sum()", "np.array([1, 2.5], object).astype(float)"]
    cases += ["[(n, c is None) for n, c in np.ndenumerate(loaded)]"]
    check(cases, SCOPE)


def test_masked_arrays():
    change = "a = gappy.copy()\na[0] = 1\na[1][2:] = ma.masked\na += 1\nshown(a)"
    check([*(f"shown({each})" for each in expressions(MASKED)), change], SCOPE, is_exact=False)


@pytest.mark.parametrize("loaded", [{}, {"precision": 3, "suppress": True}])
def test_arrays_as_text(loaded):
    within = (
        "with np.printoptions(precision=2):\n    inside = str(m)\ninside, str(m), repr(v / 1e5)"
    )
    with np.printoptions(**loaded):
        check([within, *([] if loaded else expressions(TEXT))], SCOPE)


def test_an_array_of_objects_that_does_not_name_their_type():
    check(["numbers(np.array([[Cell(n) for n in range(3)]])[:, 1:])"], SCOPE)


def test_records_from_tuples_and_in_order():
    made = 'r = np.array([(2, 1.5), (1, 2.5), (2, 0.5)], [("n", int), ("x", float)])\n'
    cases = ['np.sort(r, order="n")["x"]', 'np.argsort(r, order=["x"])', 'np.zeros_like(r)["n"]']
    check([made + each for each in [*cases, 'r.sort()\nr["x"], r.dtype.names']])
