"""A k-d tree that lists its points in the order that SciPy's does on Linux.

That order shows, in what is drawn first. It comes from how the median is found, by introselect,
and among equal distances from the heaps of a best-first search.
"""

import heapq
import math
from collections.abc import Sequence
from typing import Any, TypeAlias

Point: TypeAlias = list[float]


class Node:
    """The points at `start` to `stop` of the tree's order, and the cell that they lie in."""

    def __init__(self, start: int, stop: int, low: Point, high: Point) -> None:
        self.start, self.stop, self.low, self.high = start, stop, low, high
        self.halves: list[Node] = []
        self.axis = 0  # along which it is halved


class Metric:
    """Minkowski distances, to the power `p`. An axis that does not wrap has an infinite period."""

    def __init__(self, p: float, periods: Point) -> None:
        self._p, self._periods, self.wraps = p, periods, min(periods) < math.inf

    def raised(self, distance: float) -> float:
        return self._plus(0.0, distance)

    def between(self, a: Point, b: Point) -> float:
        total = 0.0
        for axis in range(len(a)):
            gap, period = abs(a[axis] - b[axis]), self._periods[axis]
            total = self._plus(total, gap if gap + gap <= period else period - gap)
        return total

    def least(self, low: Point, high: Point, cell: Node) -> float:
        total = 0.0
        for axis in range(len(low)):
            before, after = cell.low[axis] - high[axis], low[axis] - cell.high[axis]
            if before > 0:
                total = self._plus(total, min(before, self._periods[axis] + after))
            elif after > 0:
                total = self._plus(total, min(after, self._periods[axis] + before))
        return total

    def greatest(self, low: Point, high: Point, cell: Node) -> float:
        total = 0.0
        for axis, period in enumerate(self._periods):
            before, after = cell.low[axis] - high[axis], low[axis] - cell.high[axis]
            gap = min(-min(before, after), period - max(before, after), period / 2)
            total = self._plus(total, gap)
        return total

    def _plus(self, total: float, gap: float) -> float:
        if self._p == 2:
            return total + gap * gap
        return max(total, gap) if self._p == math.inf else total + math.pow(gap, self._p)


class _Entry:
    """Compared by its key alone, so that ties stay as a heap leaves them."""

    def __init__(self, key: float, item: Any) -> None:
        self.key, self.item = key, item

    def __lt__(self, other: "_Entry") -> bool:
        return self.key < other.key


class Tree:
    def __init__(self, points: list[Point], leaf_size: int) -> None:
        self.points, self.order, self._leaf_size = points, list(range(len(points))), leaf_size
        self._axes = [list(each) for each in zip(*points, strict=True)]
        low, high = [min(each) for each in self._axes], [max(each) for each in self._axes]
        self.root = self._divided(Node(0, len(points), low, high))

    def within(self, at: Point, reach: float, metric: Metric) -> list[int]:
        found, waiting = [], [self.root] if self.points else []
        while waiting:
            node = waiting.pop()
            if metric.least(at, at, node) > reach:
                continue
            waiting += node.halves[::-1]
            for n in self._own(node):
                if metric.between(at, self.points[n]) <= reach:
                    found.append(n)
        return found

    def nearest(
        self, at: Point, count: int, reach: float, metric: Metric
    ) -> list[tuple[float, int]]:
        """Distances and indices. Places that are left over have an infinite one, and no point."""
        found: list[_Entry] = []  # the furthest on top
        waiting: list[_Entry] = []
        cell = _Entry(0.0, self.root)
        while cell.key <= reach:
            if halves := cell.item.halves:
                less, greater = [_Entry(metric.least(at, at, each), each) for each in halves]
                axis = cell.item.axis
                is_less = not greater < less if metric.wraps else at[axis] < halves[0].high[axis]
                cell, other = (less, greater) if is_less else (greater, less)
                if other.key <= reach:
                    heapq.heappush(waiting, other)
                continue
            for n in self._own(cell.item):
                if (distance := metric.between(at, self.points[n])) < reach:
                    if len(found) == count:
                        _pop(found)
                    heapq.heappush(found, _Entry(-distance, n))
                    if len(found) == count:
                        reach = -found[0].key
            if not waiting:
                break
            cell = _pop(waiting)
        ranked = [_pop(found) for _ in found.copy()][::-1]
        missing = [(math.inf, len(self.points))] * (count - len(ranked))
        return [(-each.key, each.item) for each in ranked] + missing

    def pairs(self, reach: float, metric: Metric) -> list[tuple[int, int]]:
        found: list[tuple[int, int]] = []

        def visit(a: Node, b: Node, are_near: bool) -> None:
            if not are_near and metric.least(a.low, a.high, b) > reach:
                return
            are_near = are_near or metric.greatest(a.low, a.high, b) < reach
            if not (a.halves or b.halves):
                for place, i in enumerate(self._own(a)):
                    for j in self.order[b.start + (place + 1 if a is b else 0) : b.stop]:
                        if are_near or metric.between(self.points[i], self.points[j]) <= reach:
                            found.append((i, j) if i < j else (j, i))
                return
            # SciPy halves one at a time once every pair is known to be near.
            is_whole = not b.halves or (are_near and a.halves and a is not b)
            for first in a.halves or [a]:
                for second in [b] if is_whole else b.halves:
                    if a is not b or first.start <= second.start:
                        visit(first, second, are_near)

        if self.points:
            visit(self.root, self.root, False)
        return found

    def _own(self, node: Node) -> Sequence[int]:
        return () if node.halves else self.order[node.start : node.stop]

    def _divided(self, node: Node) -> Node:
        start, stop, order = node.start, node.stop, self.order
        if stop - start <= self._leaf_size:
            return node
        values = [[axis[n] for n in order[start:stop]] for axis in self._axes]
        spreads = [max(each) - min(each) for each in values]
        if not max(spreads):
            return node
        axis = node.axis = spreads.index(max(spreads))
        keys, middle = self._axes[axis], (start + stop) // 2
        _select(order, keys, start, middle, stop)
        split = keys[order[middle]]
        cut = _partition(order, keys, start, middle, split)
        if cut == start:
            split = math.nextafter(split, math.inf)
            cut = _partition(order, keys, start, stop, split)
        high, low = node.high.copy(), node.low.copy()
        high[axis] = low[axis] = split
        halves = Node(start, cut, node.low, high), Node(cut, stop, low, node.high)
        node.halves = [self._divided(each) for each in halves]
        return node


def _select(order: list[int], keys: Point, start: int, place: int, stop: int) -> None:
    """Brings to `place` what sorting would, with nothing greater before it or less after it."""
    tries = 2 * ((stop - start).bit_length() - 1)
    while stop - start > 3:
        if not tries:
            return _select_by_heap(order, keys, start, place, stop)
        tries -= 1
        first, middle, last = start + 1, (start + stop) // 2, stop - 1
        a, b, c = keys[order[first]], keys[order[middle]], keys[order[last]]
        if a < b:
            median = middle if b < c else last if a < c else first
        else:
            median = first if a < c else last if b < c else middle
        order[start], order[median] = order[median], order[start]
        pivot = keys[order[start]]
        while True:
            while keys[order[first]] < pivot:
                first += 1
            while pivot < keys[order[last]]:
                last -= 1
            if first >= last:
                break
            order[first], order[last] = order[last], order[first]
            first, last = first + 1, last - 1
        start, stop = (first, stop) if first <= place else (start, first)
    order[start:stop] = sorted(order[start:stop], key=lambda n: keys[n])
    return None


def _select_by_heap(order: list[int], keys: Point, start: int, place: int, stop: int) -> None:
    least = [_Entry(-keys[n], n) for n in order[start : place + 1]]
    heapq.heapify(least)
    for later in range(place + 1, stop):
        if least[0] < (entry := _Entry(-keys[order[later]], order[later])):
            order[later] = heapq.heapreplace(least, entry).item
    least[0], least[-1] = least[-1], least[0]
    order[start : place + 1] = [each.item for each in least]


def _pop(heap: list[_Entry]) -> _Entry:
    """Unlike `heapq`, it sinks the last entry no further than it must, and leftwards at ties."""
    top, sinking, place = heap[0], heap.pop(), 0
    while (child := 2 * place + 1) < len(heap):
        child += child + 1 < len(heap) and heap[child + 1] < heap[child]
        if not heap[child] < sinking:
            break
        heap[place], place = heap[child], child
    if heap:
        heap[place] = sinking
    return top


def _partition(order: list[int], keys: Point, start: int, stop: int, split: float) -> int:
    """Swaps from both ends until all that are below `split` come first. Gives where they end."""
    cut = start + sum([keys[n] < split for n in order[start:stop]])
    too_early = [place for place in range(start, cut) if keys[order[place]] >= split]
    too_late = [place for place in range(cut, stop) if keys[order[place]] < split]
    for early, late in zip(too_early, too_late[::-1], strict=True):
        order[early], order[late] = order[late], order[early]
    return cut
