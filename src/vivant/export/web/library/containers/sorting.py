"""`bisect` and `heapq`. A heap's list has the order that it has natively."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeAlias

__all__ = [
    *("bisect_left", "bisect_right", "insort_left", "insort_right"),
    *("heapify", "heappop", "heappush", "heappushpop", "heapreplace", "nlargest", "nsmallest"),
    "merge",
]

_Key: TypeAlias = Callable[[Any], Any] | None


def _search(a: Any, low: int, high: int | None, key: _Key, is_past: Callable[[Any], bool]) -> int:
    high = len(a) if high is None else high
    while low < high:
        middle = (low + high) // 2
        if is_past(a[middle] if key is None else key(a[middle])):
            high = middle
        else:
            low = middle + 1
    return low


def bisect_left(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: _Key = None) -> int:
    return _search(a, lo, hi, key, lambda each: not each < x)


def bisect_right(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: _Key = None) -> int:
    return _search(a, lo, hi, key, lambda each: x < each)


def insort_left(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: _Key = None) -> None:
    a.insert(bisect_left(a, x if key is None else key(x), lo, hi, key=key), x)


def insort_right(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: _Key = None) -> None:
    a.insert(bisect_right(a, x if key is None else key(x), lo, hi, key=key), x)


def _rise(heap: list[Any], place: int, top: int) -> None:
    item = heap[place]
    while place > top and item < heap[parent := (place - 1) >> 1]:
        heap[place], place = heap[parent], parent
    heap[place] = item


def _sink(heap: list[Any], top: int) -> None:
    """All the way down by the smaller children, then back up to where it belongs."""
    item, place, size = heap[top], top, len(heap)
    while (child := 2 * place + 1) < size:
        if child + 1 < size and not heap[child] < heap[child + 1]:
            child += 1
        heap[place], place = heap[child], child
    heap[place] = item
    _rise(heap, place, top)


def heapify(heap: list[Any]) -> None:
    for place in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, place)


def heappush(heap: list[Any], item: Any) -> None:
    heap.append(item)
    _rise(heap, len(heap) - 1, 0)


def heapreplace(heap: list[Any], item: Any) -> Any:
    least, heap[0] = heap[0], item
    _sink(heap, 0)
    return least


def heappop(heap: list[Any]) -> Any:
    last = heap.pop()
    return heapreplace(heap, last) if heap else last


def heappushpop(heap: list[Any], item: Any) -> Any:
    return heapreplace(heap, item) if heap and heap[0] < item else item


def merge(*iterables: Iterable[Any], key: _Key = None, reverse: bool = False) -> Iterator[Any]:
    heads: list[Any] = [[item, rest] for rest in map(iter, iterables) for item in islice(rest, 1)]
    while heads:
        ranks = [item if key is None else key(item) for item, _ in heads]
        n = ranks.index(max(ranks) if reverse else min(ranks))
        item, rest = heads[n]
        yield item
        heads[n : n + 1] = [[following, rest] for following in islice(rest, 1)]


def nsmallest(n: int, iterable: Iterable[Any], key: _Key = None) -> list[Any]:
    return sorted(iterable, key=key)[: max(n, 0)]


def nlargest(n: int, iterable: Iterable[Any], key: _Key = None) -> list[Any]:
    return sorted(iterable, key=key, reverse=True)[: max(n, 0)]
