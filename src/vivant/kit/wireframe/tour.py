"""Drawing every edge in one stroke: the route inspection problem.

A stroke leaves each vertex as often as it arrives, but for its two ends. So the vertices with an
odd number of edges are paired up, and the shortest way between each pair is drawn twice.
"""

import heapq
import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

import vivant as v
from vivant.kit.wireframe.matching import cheapest_pairs

Indices: TypeAlias = NDArray[np.int64]

# The best pairing takes a search of all edges from each odd vertex, then time cubic in their
# number. Within both bounds that is a second or two at worst.
MOST_ODD_VERTICES = 300
MOST_SEARCHED_EDGES = 1_000_000
# Each round pairs most of what is left, unless the mesh is like a star.
_GREEDY_ROUNDS = 6


class _Reach(NamedTuple):
    """For each vertex: how far its nearest source is, which that is, and the edge towards it."""

    distance: dict[int, float]
    source: dict[int, int]
    edge: dict[int, int]


def tours(edges: Indices, lengths: v.Floats, *, closed: bool) -> list[Indices]:
    """The vertices that the pen visits in turn, for each connected piece."""
    graph = _Graph(edges, lengths)
    return [np.array(graph.tour(piece, closed), dtype=np.int64) for piece in graph.pieces()]


class _Graph:
    def __init__(self, edges: Indices, lengths: v.Floats) -> None:
        self.ends: list[list[int]] = edges.tolist()
        self.lengths: list[float] = lengths.tolist()
        self.around: dict[int, list[tuple[int, int]]] = {}  # (neighbour, edge)
        for edge, (a, b) in enumerate(self.ends):
            self.around.setdefault(a, []).append((b, edge))
            self.around.setdefault(b, []).append((a, edge))

    def pieces(self) -> Iterator[list[int]]:
        seen: set[int] = set()
        for start in self.around:
            if start not in seen:
                seen.add(start)
                piece = [start]
                for vertex in piece:
                    fresh = [other for other, _ in self.around[vertex] if other not in seen]
                    seen.update(fresh)
                    piece += fresh
                yield piece

    def tour(self, piece: list[int], closed: bool) -> list[int]:
        odd = [vertex for vertex in piece if len(self.around[vertex]) % 2]
        edges = sorted({edge for vertex in piece for _, edge in self.around[vertex]})
        exact = max(2, min(MOST_ODD_VERTICES, MOST_SEARCHED_EDGES // len(edges)))
        twice: set[int] = set()
        for _ in range(_GREEDY_ROUNDS):
            if len(odd) > exact:
                odd = self._pair_neighbours(odd, edges, twice, keep=max(2, exact // 4))
        if len(odd) > exact:
            twice ^= self._pair_along_tree(odd if closed else odd[1:-1])
        elif len(odd) > (0 if closed else 2):
            twice ^= self._pair_best(odd, closed)
        return self._walk(piece, [*edges, *sorted(twice)])

    def _reach(self, sources: Iterable[int]) -> _Reach:
        """Dijkstra's search. Vertices are listed from near to far."""
        reach = _Reach({}, {}, {})
        queue = [(0.0, source, source, -1) for source in sorted(sources)]
        best: dict[int, float] = {source: 0.0 for _, source, _, _ in queue}
        while queue:
            distance, vertex, source, edge = heapq.heappop(queue)
            if vertex in reach.distance:
                continue
            reach.distance[vertex], reach.source[vertex] = distance, source
            reach.edge[vertex] = edge
            for other, onward in self.around[vertex]:
                further = distance + self.lengths[onward]
                if further < best.get(other, math.inf):
                    best[other] = further
                    heapq.heappush(queue, (further, other, source, onward))
        return reach

    def _way_back(self, reach: _Reach, vertex: int) -> set[int]:
        way = set()
        while (edge := reach.edge[vertex]) >= 0:
            way.add(edge)
            vertex = sum(self.ends[edge]) - vertex
        return way

    def _pair_best(self, odd: list[int], closed: bool) -> set[int]:
        costs = np.zeros((len(odd) + (0 if closed else 2),) * 2)
        for row, vertex in enumerate(odd):
            distance = self._reach([vertex]).distance
            costs[row, : len(odd)] = [distance[other] for other in odd]
        if not closed:
            # Two stand-ins take the stroke's ends for nothing, and must not take each other.
            costs[-1, -2] = costs[-2, -1] = 2 * costs.max() + 1
        twice: set[int] = set()
        for a, b in cheapest_pairs(np.minimum(costs, costs.T)):
            if b < len(odd):
                twice ^= self._way_back(self._reach([odd[a]]), odd[b])
        return twice

    def _pair_neighbours(
        self, odd: list[int], edges: list[int], twice: set[int], keep: int
    ) -> list[int]:
        """Pair the nearest first, into `twice`. Returns the rest: about `keep`, or more."""
        reach, left = self._reach(odd), set(odd)

        def span(edge: int) -> float:
            a, b = self.ends[edge]
            return reach.distance[a] + self.lengths[edge] + reach.distance[b]

        for edge in sorted(edges, key=span):
            a, b = self.ends[edge]
            pair = {reach.source[a], reach.source[b]}
            if len(pair) == 2 and pair <= left and len(left) > keep:
                left -= pair
                twice ^= self._way_back(reach, a) | {edge} | self._way_back(reach, b)
        return sorted(left)

    def _pair_along_tree(self, odd: list[int]) -> set[int]:
        """Hand each vertex's oddness up a tree, where two that meet cancel."""
        reach, owing, twice = self._reach(odd[:1]), set(odd), set()
        for vertex, edge in reversed(reach.edge.items()):
            if vertex in owing:
                twice.add(edge)
                owing ^= set(self.ends[edge])
        return twice

    def _walk(self, piece: list[int], edges: list[int]) -> list[int]:
        """Hierholzer's method: walk until stuck, then back up and splice in what was missed."""
        exits: dict[int, list[int]] = {vertex: [] for vertex in piece}
        for n, edge in enumerate(edges):
            for vertex in self.ends[edge]:
                exits[vertex].append(n)
        stack = [next((vertex for vertex in piece if len(exits[vertex]) % 2), piece[0])]
        drawn, route = [False] * len(edges), []
        while stack:
            if not exits[stack[-1]]:
                route.append(stack.pop())
            elif not drawn[n := exits[stack[-1]].pop()]:
                drawn[n] = True
                stack.append(sum(self.ends[edges[n]]) - stack[-1])
        return route[::-1]
