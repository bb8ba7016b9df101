"""`functools`."""

import functools
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from vivant.export.web.library import js

__all__ = ["cache", "cmp_to_key", "lru_cache", "partial", "reduce", "update_wrapper", "wraps"]

_MISSING = object()


def _cached(function: Callable[..., Any], maxsize: int | None, typed: bool) -> Callable[..., Any]:
    results: dict[object, Any] = {}

    def cached(*arguments: object, **keywords: object) -> Any:
        key: Any = (*arguments, _MISSING, *keywords.items()) if keywords else arguments
        if typed:
            key = (key, *map(type, arguments), *map(type, keywords.values()))
        elif len(key) == 1 and type(key[0]) in (int, str):
            key = key[0]
        result = results.get(key, _MISSING)
        if result is _MISSING:
            result = function(*arguments, **keywords)
        elif maxsize is None or 2 * len(results) < maxsize:
            return result
        # The order of use matters only as the cache fills.
        results.pop(key, None)
        results[key] = result
        if maxsize is not None and len(results) > maxsize:
            del results[next(iter(results))]
        return result

    cached.cache_clear = results.clear  # type: ignore[attr-defined]
    return update_wrapper(cached, function)  # type: ignore[no-any-return]


class CacheInfo(NamedTuple):
    hits: int
    misses: int
    maxsize: int | None
    currsize: int


def _counted(function: Callable[..., Any], maxsize: int | None, typed: bool) -> Callable[..., Any]:
    """With `cache_info`. Its counts start on the page, as its contents do."""
    calls = misses = stored = 0

    def missed(*arguments: object, **keywords: object) -> Any:
        nonlocal misses, stored
        misses += 1
        result = function(*arguments, **keywords)
        stored = stored + 1 if maxsize is None else min(stored + 1, maxsize)
        return result

    def counted(*arguments: object, **keywords: object) -> Any:
        nonlocal calls
        calls += 1
        return cached(*arguments, **keywords)

    def clear() -> None:
        nonlocal calls, misses, stored
        calls = misses = stored = 0
        cached.cache_clear()

    cached: Any = _cached(missed, maxsize, typed)
    wrapper = update_wrapper(counted, function)
    wrapper.cache_clear = clear
    wrapper.cache_info = lambda: CacheInfo(calls - misses, misses, maxsize, stored)
    return wrapper  # type: ignore[no-any-return]


js.ON_REQUEST[_counted] = _cached, ("cache_info",)


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    if callable(maxsize):
        return _counted(maxsize, 128, typed)
    return lambda function: _counted(function, maxsize, typed)


def cache(function: Callable[..., Any]) -> Callable[..., Any]:
    return _counted(function, None, False)


@js.freezes(type(functools.cache(len)))
def _freeze_cache(cached: Any) -> tuple[object, tuple[object, ...]]:
    """It starts empty, so what was worked out while loading is not published."""
    return _counted, (cached.__wrapped__, *cached.cache_parameters().values())


def _dispatching(cases: list[tuple[type, Any]]) -> Callable[..., Any]:
    """A subclass comes before its bases, and `object` last."""

    def dispatch(first: object, /, *arguments: object, **keywords: object) -> Any:
        (kind, function), *others = [each for each in cases if isinstance(first, each[0])]
        if not all(issubclass(kind, other) for other, _ in others):
            js.gap("singledispatch between unrelated classes")
        return function(first, *arguments, **keywords)

    return dispatch


def _freeze_dispatcher(wrapper: Any) -> tuple[object, tuple[object, ...]]:
    return _dispatching, (sorted(wrapper.registry.items(), key=lambda e: -len(e[0].__mro__)),)


js.WRAPPERS[functools.singledispatch(len).__code__] = _freeze_dispatcher  # type: ignore[attr-defined]


class _Method:
    """A function as a class's member, where it takes the instance first."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def __get__(self, instance: object, owner: type) -> Any:
        return self._function if instance is None else partial(self._function, instance)


def _dispatching_method(cases: list[tuple[type, Any]]) -> _Method:
    def swapped(method: Any) -> Any:
        return lambda first, self, /, *rest, **named: method(self, first, *rest, **named)

    return _Method(swapped(_dispatching([(kind, swapped(method)) for kind, method in cases])))


@js.freezes(functools.singledispatchmethod)
def _freeze_dispatching_method(method: Any) -> tuple[object, tuple[object, ...]]:
    return _dispatching_method, _freeze_dispatcher(method.dispatcher)[1]


def _partial_method(method: Any, args: Any, keywords: Any) -> _Method:
    return _Method(lambda self, /, *more, **named: method(self, *args, *more, **keywords | named))


@js.freezes(functools.partialmethod)
def _freeze_partial_method(method: Any) -> tuple[object, tuple[object, ...]]:
    return _partial_method, (method.func, method.args, method.keywords)


class partial:
    def __init__(self, func: Callable[..., Any], /, *args: object, **keywords: object) -> None:
        self.func, self.args, self.keywords = func, args, keywords

    def __call__(self, /, *args: object, **keywords: object) -> Any:
        return self.func(*self.args, *args, **(self.keywords | keywords))


def reduce(
    function: Callable[[Any, Any], Any], iterable: Iterable[Any], initial: Any = _MISSING
) -> Any:
    total = initial
    for item in iterable:
        total = item if total is _MISSING else function(total, item)
    if total is _MISSING:
        raise TypeError("reduce() of empty iterable with no initial value")
    return total


def update_wrapper(wrapper: Any, wrapped: Any) -> Any:
    wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(wrapped: Any) -> Callable[[Any], Any]:
    return lambda wrapper: update_wrapper(wrapper, wrapped)


class _Ordered:
    def __init__(self, compare: Callable[[Any, Any], float], obj: object) -> None:
        self._compare, self.obj = compare, obj

    def __lt__(self, other: "_Ordered") -> bool:
        return self._compare(self.obj, other.obj) < 0


def cmp_to_key(mycmp: Callable[[Any, Any], float]) -> Callable[[object], _Ordered]:
    return lambda obj: _Ordered(mycmp, obj)


def _derived_order(name: str) -> Callable[[Any, Any], Any]:
    """What `total_ordering` has put in a class, from the name of a helper such as `_ge_from_lt`."""
    wanted, given = name[1:3], f"__{name[-2:]}__"
    is_reversed, includes_equal = wanted[0] != given[2], wanted[1] == "e"

    def compare(self: Any, other: Any) -> Any:
        result = getattr(self, given)(other)
        if result is NotImplemented:
            return result
        return includes_equal if self == other else bool(result) != is_reversed

    return compare


SUBSTITUTES = [
    (helper, _derived_order(name)) for name, helper in vars(functools).items() if "_from_" in name
]
