"""The cheapest way to pair things up: Edmonds' blossom method on a table of costs."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

import vivant as v

# From a vertex inside a node to one outside it.
_Link: TypeAlias = tuple[int, int]
_OUTER, _FREE, _INNER = 1, 0, -1


@dataclass(eq=False)
class _Node:
    """A vertex, or a blossom: an odd ring of nodes in which `links[i]` leads on from `ring[i]`."""

    vertices: list[int]
    ring: list[_Node] = field(default_factory=list)
    links: list[_Link] = field(default_factory=list)
    dual: float = 0.0
    mate: _Link | None = None
    up: _Link | None = None  # towards the root of the search tree


def cheapest_pairs(costs: v.Floats) -> list[tuple[int, int]]:
    """Pairs that use each of an even number of things once, from a symmetric table of costs."""
    return _Matcher(costs).solve()


class _Matcher:
    def __init__(self, costs: v.Floats) -> None:
        self.costs = costs
        self.top = [_Node([vertex]) for vertex in range(len(costs))]  # outermost node of each
        self.group = np.arange(len(costs), dtype=np.int64)  # equal where `top` is
        self.price = np.zeros(len(costs))  # the duals of all nodes round each vertex, summed
        self.side = np.zeros(len(costs), dtype=np.int64)
        self.tree: dict[_Node, int] = {}

    def solve(self) -> list[tuple[int, int]]:
        for vertex in range(len(self.top)):
            if self.top[vertex].mate is None:
                self._search(self.top[vertex])
        for vertex in range(len(self.top)):
            while self.top[vertex].ring:
                self._open(self.top[vertex])
        return [node.mate for node in self.top if node.mate and node.mate[0] < node.mate[1]]

    def _search(self, root: _Node) -> None:
        """Grow a tree of alternating links until it reaches another node that has no mate."""
        self.tree.clear()
        self.side[:] = _FREE
        self._plant(root, _OUTER, None)
        while True:
            slack, here, there = self._tightest_link()
            inner = (node for node, side in self.tree.items() if side == _INNER and node.ring)
            spent = min(inner, key=lambda node: node.dual, default=None)
            if spent and spent.dual < slack:
                self._raise_prices(spent.dual)
                self._open_in_tree(spent)
                continue
            self._raise_prices(slack)
            reached = self.top[there]
            if self.side[there] == _OUTER:
                self._shrink(here, there)
            elif reached.mate:
                self._plant(reached, _INNER, (there, here))
                self._plant(self.top[reached.mate[1]], _OUTER, _back(reached.mate))
            else:
                self._swap_mates((there, here))
                return

    def _tightest_link(self) -> tuple[float, int, int]:
        outer = np.flatnonzero(self.side == _OUTER)
        slack = self.costs[outer] - self.price[outer, None] - self.price
        slack[:, outer] /= 2  # both ends rise
        slack[(self.group[outer, None] == self.group) | (self.side == _INNER)] = math.inf
        row, there = divmod(int(slack.argmin()), len(self.top))
        return float(slack[row, there]), int(outer[row]), there

    def _raise_prices(self, amount: float) -> None:
        self.price += amount * self.side
        for node, side in self.tree.items():
            node.dual += amount * side

    def _plant(self, node: _Node, side: int, up: _Link | None) -> None:
        self.tree[node], self.side[node.vertices], node.up = side, side, up

    def _surface(self, node: _Node) -> None:
        self.group[node.vertices] = node.vertices[0]
        for vertex in node.vertices:
            self.top[vertex] = node

    def _pair(self, link: _Link) -> None:
        self.top[link[0]].mate, self.top[link[1]].mate = link, _back(link)

    def _swap_mates(self, link: _Link | None) -> None:
        while link:
            former = self.top[link[1]].mate
            self._pair(link)
            link = former and self.top[former[1]].up

    def _to_root(self, vertex: int) -> list[_Node]:
        chain = [self.top[vertex]]
        while up := chain[-1].up:
            chain.append(self.top[up[1]])
        return chain

    def _shrink(self, here: int, there: int) -> None:
        down, up = self._to_root(here), self._to_root(there)
        while down and up and down[-1] is up[-1]:
            base, _ = down.pop(), up.pop()
        ring = [base, *reversed(down), *up]
        links = [_back(node.up) for node in reversed(down) if node.up]
        links += [(here, there), *(node.up for node in up if node.up)]
        for node in ring:
            del self.tree[node]
        vertices = [vertex for node in ring for vertex in node.vertices]
        blossom = _Node(vertices, ring, links, mate=base.mate)
        self._surface(blossom)
        self._plant(blossom, _OUTER, base.up)

    def _open(self, blossom: _Node) -> tuple[list[_Node], list[_Link]]:
        """Pair up a blossom's ring. Returns it from the one node whose mate is outside."""
        assert blossom.mate
        for node in blossom.ring:
            self._surface(node)
        first = blossom.ring.index(self.top[blossom.mate[0]])
        ring = blossom.ring[first:] + blossom.ring[:first]
        links = blossom.links[first:] + blossom.links[:first]
        ring[0].mate = blossom.mate
        for link in links[1::2]:
            self._pair(link)
        return ring, links

    def _open_in_tree(self, blossom: _Node) -> None:
        """The tree keeps the way round the ring that has an even number of links."""
        assert blossom.up
        del self.tree[blossom]
        self.side[blossom.vertices] = _FREE
        ring, links = self._open(blossom)
        entry = ring.index(self.top[blossom.up[0]])
        ups = [_back(link) for link in links[entry:]] if entry % 2 else links[:entry][::-1]
        for n, up in enumerate([blossom.up, *ups]):
            self._plant(self.top[up[0]], _OUTER if n % 2 else _INNER, up)


def _back(link: _Link) -> _Link:
    return link[1], link[0]
