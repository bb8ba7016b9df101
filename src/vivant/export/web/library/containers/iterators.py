"""Iterators and views that were made while the scene loaded. Freezing one does not advance it."""

import ast
import gc
import inspect
import itertools
import warnings
from collections.abc import Iterator
from operator import length_hint
from types import FunctionType, GeneratorType
from typing import Any, TypeAlias

from vivant.export.web.compiler.errors import Unsupported
from vivant.export.web.library import js

_Call: TypeAlias = tuple[object, tuple[object, ...]]
_SAMPLES: list[Any] = [[], (), "", "é", b"", range(0), set(), {}, {}.values(), {}.items()]


def _state(iterator: Any) -> tuple[Any, Any, Any]:
    """What `pickle` would get. Python 3.14 no longer gives it for those of `itertools`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            function, arguments, state = (*iterator.__reduce__(), None)[:3]
    except TypeError:
        raise Unsupported(f"this {type(iterator).__name__}, which was made while loading") from None
    return function, arguments, state


def _skipped(iterator: Iterator[Any], count: int) -> Iterator[Any]:
    for _ in range(count):
        next(iterator, None)
    return iterator


def _resumed(items: Any, place: int) -> Iterator[Any]:
    return _skipped(iter(items), place)


@js.freezes(*(type(iter(each)) for each in _SAMPLES))
def _freeze_plain(iterator: Any) -> _Call:
    _, (items,), place = _state(iterator)
    return _resumed, (items, place or 0)


def _reversed_from(items: Any, place: int) -> Iterator[Any]:
    return _skipped(reversed(items), len(items) - 1 - place)


@js.freezes(reversed, type(reversed([])))
def _freeze_reversed(iterator: Any) -> _Call:
    _, (items,), place = _state(iterator)
    return _reversed_from, (items, place or 0)


@js.freezes(enumerate, filter, map, zip)
def _freeze_adapter(iterator: Any) -> _Call:
    function, arguments, is_strict = _state(iterator)
    return _called, (function, arguments, {"strict": True} if is_strict else {})


def _called(function: Any, arguments: tuple[object, ...], keywords: dict[str, object]) -> Any:
    return function(*arguments, **keywords)


@js.freezes(GeneratorType)
def _freeze_generator(generator: Any) -> _Call:
    """One that has not started is only a call of its function."""
    code = generator.gi_code
    held = [each for each in gc.get_referents(generator) if isinstance(each, FunctionType)]
    function = next((each for each in held if each.__code__ is code), None)
    is_new = inspect.getgeneratorstate(generator) == inspect.GEN_CREATED
    if function is None or not is_new or code.co_name == "<genexpr>":
        raise Unsupported("a generator expression, or a running generator, from loading the scene")
    signature, given = (
        inspect.signature(function, follow_wrapped=False),
        generator.gi_frame.f_locals,
    )
    bound = inspect.BoundArguments(signature, {name: given[name] for name in signature.parameters})
    return _called, (function, bound.args, bound.kwargs)


@js.freezes(itertools.count)
def _freeze_count(counter: Any) -> _Call:
    try:
        return itertools.count, ast.literal_eval(f"{repr(counter)[5:-1]},)")
    except ValueError:
        return itertools.count, _state(counter)[1]


def _cycle_from(source: Iterator[Any], seen: list[Any], is_whole: bool) -> Iterator[Any]:
    for item in source:
        if not is_whole:
            seen.append(item)
        yield item
    while seen:
        yield from seen


@js.freezes(itertools.cycle)
def _freeze_cycle(cycle: Any) -> _Call:
    _, (source,), (seen, is_whole) = _state(cycle)
    return _cycle_from, (source, seen, is_whole)


@js.freezes(itertools.repeat)
def _freeze_repeat(repeat: Any) -> _Call:
    times = length_hint(repeat, -1)
    item = next(each for each in gc.get_referents(repeat) if each is not itertools.repeat)
    return itertools.repeat, (item, None if times < 0 else times)


def _chain_from(sources: Iterator[Any], current: Any = ()) -> Iterator[Any]:
    return itertools.chain(current, itertools.chain.from_iterable(sources))


@js.freezes(itertools.chain)
def _freeze_chain(chain: Any) -> _Call:
    return _chain_from, _state(chain)[2] or ((),)


@js.freezes(itertools.islice)
def _freeze_slice(part: Any) -> _Call:
    _, (source, *bounds), done = _state(part)
    start, stop, step = bounds if len(bounds) == 3 else (0, 0, 1)
    return itertools.islice, (source, start - done, stop and stop - done, step)


@js.freezes(itertools.combinations, itertools.permutations, itertools.product)
def _freeze_arrangements(arrangements: Any) -> _Call:
    function, arguments, state = _state(arrangements)
    if state is not None:
        raise Unsupported(f"{function.__name__} that were begun while the scene loaded")
    return function, arguments


def _view(source: Any, kind: str) -> Any:
    return (
        source.keys() if kind == "keys" else source.values() if kind == "values" else source.items()
    )


@js.freezes(type({}.keys()), type({}.values()), type({}.items()))
def _freeze_view(view: Any) -> _Call:
    (source,) = gc.get_referents(view)
    return _view, (source, type(view).__name__.rpartition("_")[2])
