"""Nests of lists and generators, flattened within limits and without recursion."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from vivant import limits
from vivant.errors import VivantError
from vivant.picture.collector import uncollected

_HINTS = {"Path": " Draw it with v.shape(path).", "Artwork": " Draw art.picture, or art[name]."}


@uncollected
def flatten_nest(pictures: object, kinds: frozenset[type]) -> tuple[Any, ...]:
    """The things of these kinds in any nest of lists and generators, in order.

    A generator is read before the one that yields it goes on, since it may use that one's loop.
    """
    found: list[Any] = []
    # Each is as much of a list as the limit allows, and then the rest of it.
    open_lists: list[tuple[Iterable[Any], Iterable[Any]]] = [(iter((pictures,)), ())]
    lists, seen = -1, 0
    while open_lists:
        for item in open_lists[-1][0]:
            if type(item) in kinds:
                found.append(item)
            elif item is None:
                limits.PICTURE_NODES.check(seen := seen + 1)
            else:
                limits.LISTS.check(lists := lists + 1)
                if type(item) in (list, tuple) and kinds.issuperset(map(type, item)):
                    found += item
                    limits.GROUP_CHILDREN.check(len(found))
                else:
                    items = _items_of(item)
                    limits.LIST_DEPTH.check(len(open_lists))
                    open_lists.append((islice(items, limits.GROUP_CHILDREN.most), items))
                    break
        else:
            for _ in open_lists.pop()[1]:
                limits.GROUP_CHILDREN.check(limits.GROUP_CHILDREN.most + 1)
            limits.GROUP_CHILDREN.check(len(found))
    return tuple(found)


def _items_of(pictures: object) -> Iterator[Any]:
    if not isinstance(pictures, Iterable) or isinstance(pictures, str | np.ndarray):
        kind = type(pictures).__name__
        raise VivantError(f"Expected a picture, but got {kind}.{_HINTS.get(kind, '')}")
    return iter(pictures)
