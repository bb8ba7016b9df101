"""Modules, iterators and descriptions of functions, as values that a scene holds."""

import itertools
import math
import random
import sys
from collections import ChainMap, UserDict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Protocol, runtime_checkable

import numpy as np
import pytest
from compiling import compiled, same

from vivant.export.web.compiler import CompileError, ScriptError, compile_program


def advanced(iterator, count):
    for _ in range(count):
        next(iterator)
    return iterator


def swaps(items, /, start=0, *more, step=1, **named):
    for n in range(start, len(items) - 1, step):
        items[n], items[n + 1] = items[n + 1], items[n]
        yield list(items), more, named


class Sorter:
    def __init__(self):
        self.items = [3, 1, 2, 0]
        self.steps = self.run()

    def run(self):
        yield from swaps(self.items)


def firsts(iterators):
    return [list(itertools.islice(each, 5)) for each in iterators]


def test_an_iterator_goes_on_from_where_loading_left_it():
    table = {"a": 1, "b": 2}
    sources = [[1, 2, 3], "añb", range(2, 9, 2), table, table.items(), {4, 5}]
    iterators = [advanced(iter(each), 1) for each in sources]
    iterators += [advanced(reversed(each), n) for each in ([1, 2], "abc") for n in (0, 1, 2)]
    iterators += [advanced(enumerate("abc", 5), 1), zip("ab", [1, 2], strict=True), map(abs, [-1])]
    iterators += [advanced(itertools.count(), 3), itertools.count(0.5, -2), table.values()]
    iterators += [itertools.repeat("a"), advanced(itertools.repeat(None, 3), 1)]
    iterators += [swaps([1, 2, 3]), swaps([1, 2, 3, 4], 1, "x", step=2, y=0)]
    if sys.version_info < (3, 14):
        iterators += [advanced(itertools.cycle("abc"), n) for n in (0, 2, 3, 4)]
        iterators += [advanced(itertools.chain("ab", [1, 2]), n) for n in (0, 1, 4)]
        iterators += [advanced(itertools.islice(range(9), 1, 8, 2), n) for n in (0, 2)]
        iterators += [itertools.product("ab", repeat=2), itertools.permutations("abc", 2)]
    same(firsts, iterators)


def test_a_generator_that_its_own_argument_holds_is_frozen_once():
    sorter = Sorter()
    same(lambda steps: [next(steps), next(sorter.steps), sorter.items], sorter.steps)


def test_a_running_generator_is_refused():
    running = advanced(swaps([1, 2, 3]), 1)
    with pytest.raises(CompileError, match="running generator"):
        compile_program({"run": lambda: next(running)})


def test_a_module_is_a_value():
    def wave(x, library=math):
        return library.floor(x * library.pi)

    def jitter(rng=random):
        rng.seed(4)
        return rng.random()

    def run():
        named = [getattr(math, name)(4) for name in ("sqrt", "factorial")]
        return wave(1), wave(np.arange(3), np), jitter(), jitter(np.random), named

    same(run)


def test_a_member_of_a_module_that_nothing_spells_raises():
    with pytest.raises(ScriptError, match="a module's cos"):
        compiled(lambda: getattr(math, "soc"[::-1]))


def test_functions_describe_themselves_if_code_asks():
    def ease(t):
        """Gently."""

    functions = [math.sin, math.erf, np.cos, np.mean, abs, ease, lambda: 0]
    same(lambda: ([each.__name__ for each in functions], ease.__doc__))
    assert "Gently" not in compile_program({"run": lambda: ease.__name__}).code


@dataclass
class Options:
    size: float = 0.5
    count: int = field(default=2, metadata={"most": 3})


def test_classes_describe_themselves_if_code_asks():
    def run():
        found = [(e.name, e.default, e.type.__name__, dict(e.metadata)) for e in fields(Options())]
        return found, Options.__qualname__, [each.__name__ for each in Options.__mro__]

    same(run)


def test_a_method_of_a_generator_is_a_value():
    uniform = np.random.default_rng(1).uniform
    same(lambda: uniform(0, high=2))


@runtime_checkable
class Drawn(Protocol):
    def draw(self): ...


class Steps(Sequence):
    def __len__(self):
        return 3

    def __getitem__(self, n):
        return [4, 5, 6][n]


class Stairs(Steps):
    def draw(self):
        return 1


class Squares(Mapping):
    def __len__(self):
        return 2

    def __iter__(self):
        return iter((2, 3))

    def __getitem__(self, key):
        return {2: 4, 3: 9}[key]


class Ones(Iterator):
    def __next__(self):
        return 1


def test_abstract_classes_give_their_methods_and_their_tests():
    theme = ChainMap({"ink": 1}, {"ink": 2, "paper": 3})

    def run():
        steps, squares = Steps(), Squares()
        return [
            ([*steps], [*reversed(steps)], steps.index(5), 7 in steps, isinstance(steps, Sequence)),
            ([*squares.items()], squares.get(4), dict(squares), isinstance(squares, Mapping)),
            (firsts([Ones()]), dict(theme.new_child({"a": 0})), dict(UserDict(a=1))),
            [isinstance(each, Drawn) for each in (steps, Stairs(), 1)],
            [each().draw() for each in Steps.__subclasses__()],
        ]

    same(run)
