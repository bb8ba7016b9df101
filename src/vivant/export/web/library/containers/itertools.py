"""`itertools`, as generators."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

__all__ = [
    *("accumulate", "batched", "chain", "combinations", "combinations_with_replacement"),
    *("compress", "count", "cycle", "dropwhile", "filterfalse", "groupby", "islice", "pairwise"),
    *("permutations", "product", "repeat", "starmap", "takewhile", "tee", "zip_longest"),
]

_Items: TypeAlias = Iterable[Any]
_Stream: TypeAlias = Iterator[Any]
_Function: TypeAlias = Callable[..., Any]
_END = object()


def count(start: Any = 0, step: Any = 1) -> _Stream:
    while True:
        yield start
        start += step


def cycle(iterable: _Items) -> _Stream:
    seen = []
    for item in iterable:
        seen.append(item)
        yield item
    while seen:
        yield from seen


def repeat(object: Any, times: int | None = None) -> _Stream:
    while times is None:
        yield object
    for _ in range(times):
        yield object


def accumulate(iterable: _Items, func: _Function | None = None, *, initial: Any = None) -> _Stream:
    total = _END if initial is None else initial
    if initial is not None:
        yield initial
    for item in iterable:
        total = item if total is _END else func(total, item) if func else total + item
        yield total


def batched(iterable: _Items, n: int) -> _Stream:
    items = iter(iterable)
    while batch := tuple(islice(items, n)):
        yield batch


def chain(*iterables: _Items) -> _Stream:
    return _flattened(iterables)


def _flattened(iterables: Iterable[_Items]) -> _Stream:
    for each in iterables:
        yield from each


def compress(data: _Items, selectors: _Items) -> _Stream:
    return (item for item, is_kept in zip(data, selectors, strict=False) if is_kept)


def dropwhile(predicate: _Function, iterable: _Items) -> _Stream:
    is_dropping = True
    for item in iterable:
        is_dropping = is_dropping and predicate(item)
        if not is_dropping:
            yield item


def takewhile(predicate: _Function, iterable: _Items) -> _Stream:
    for item in iterable:
        if not predicate(item):
            return
        yield item


def filterfalse(predicate: _Function | None, iterable: _Items) -> _Stream:
    return (item for item in iterable if not (predicate(item) if predicate else item))


def starmap(function: _Function, iterable: _Items) -> _Stream:
    return (function(*arguments) for arguments in iterable)


def groupby(iterable: _Items, key: _Function | None = None) -> _Stream:
    keyed = ((key(item) if key else item, item) for item in iterable)
    ahead, number = next(keyed, None), 0

    def members(label: object, own_number: int) -> _Stream:
        nonlocal ahead
        while own_number == number and ahead and ahead[0] == label:
            yield ahead[1]
            if own_number == number:
                ahead = next(keyed, None)

    while ahead:
        label = ahead[0]
        yield label, members(label, number)
        number += 1
        while ahead and ahead[0] == label:
            ahead = next(keyed, None)


def islice(iterable: _Items, *bounds: int | None) -> _Stream:
    span = slice(*bounds)
    wanted, step, stop = span.start or 0, span.step or 1, span.stop
    if wanted < 0 or step < 0 or (stop or 0) < 0:
        raise ValueError("Indices for islice() must be None or an integer: 0 <= x <= sys.maxsize.")
    if stop == 0:
        return
    for n, item in enumerate(iterable):
        if n == wanted:
            yield item
            wanted += step
        if n + 1 == stop:
            return


def pairwise(iterable: _Items) -> _Stream:
    before = _END
    for item in iterable:
        if before is not _END:
            yield before, item
        before = item


def tee(iterable: _Items, n: int = 2) -> tuple[_Stream, ...]:
    source = iter(iterable)

    def follow(link: list[Any]) -> _Stream:
        while True:
            if not link:
                link += next(source, _END), []
            item, link = link
            if item is _END:
                return
            yield item

    start: list[Any] = []
    return tuple(follow(start) for _ in range(n))


def zip_longest(*iterables: _Items, fillvalue: Any = None) -> _Stream:
    sources = [iter(each) for each in iterables]
    while True:
        row = [next(each, _END) for each in sources]
        if all(item is _END for item in row):
            return
        yield tuple(fillvalue if item is _END else item for item in row)


def _extended(rows: _Items, pool: list[Any]) -> _Stream:
    return ((*row, item) for row in rows for item in pool)


def product(*iterables: _Items, repeat: int = 1) -> _Stream:
    rows = iter([()])
    for pool in [list(each) for each in iterables] * repeat:
        rows = _extended(rows, pool)
    return rows


def _choices(pool: list[Any], r: int, start: int, skip: int, chosen: tuple[Any, ...]) -> _Stream:
    if r == 0:
        yield chosen
        return
    for n in range(start, len(pool) - skip * (r - 1)):
        if r == 1:
            yield (*chosen, pool[n])
        else:
            yield from _choices(pool, r - 1, n + skip, skip, (*chosen, pool[n]))


def combinations(iterable: _Items, r: int) -> _Stream:
    return _choices(list(iterable), r, 0, 1, ())


def combinations_with_replacement(iterable: _Items, r: int) -> _Stream:
    return _choices(list(iterable), r, 0, 0, ())


def permutations(iterable: _Items, r: int | None = None) -> _Stream:
    pool = list(iterable)
    size = len(pool) if r is None else r
    if size == 0:
        yield ()
        return
    for n, first in enumerate(pool):
        for rest in permutations(pool[:n] + pool[n + 1 :], size - 1):
            yield (first, *rest)


SUBSTITUTES = [(itertools.chain.from_iterable, _flattened)]
