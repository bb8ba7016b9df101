"""Nests of lists and generators, flattened within limits and without recursion."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np

from vivant import limits
from vivant.errors import VivantError
from vivant.geometry.path import Path
from vivant.picture.collector import uncollected


@uncollected
def flatten_nest(pictures: object, kinds: frozenset[type]) -> tuple[Any, ...]:
    """The things of these kinds in any nest of lists and generators, in order."""
    items = _items_of(pictures)
    if kinds.issuperset(map(type, items)):
        return items
    found: list[Any] = []
    open_lists, lists, seen = [iter(items)], 0, len(items)
    while open_lists:
        for item in open_lists[-1]:
            if type(item) in kinds:
                found.append(item)
            elif item is not None:
                items = _items_of(item)
                lists, seen = lists + 1, seen + len(items)
                limits.LISTS.check(lists)
                limits.PICTURE_NODES.check(seen)
                if kinds.issuperset(map(type, items)):
                    found += items
                    limits.GROUP_CHILDREN.check(len(found))
                else:
                    open_lists.append(iter(items))
                    limits.LIST_DEPTH.check(len(open_lists))
                    break
        else:
            open_lists.pop()
            limits.GROUP_CHILDREN.check(len(found))
    return tuple(found)


def _items_of(pictures: object) -> tuple[Any, ...]:
    if pictures is None:
        return ()
    if type(pictures) is list and len(pictures) <= limits.GROUP_CHILDREN.most:
        return tuple(pictures)
    if not isinstance(pictures, Iterable) or isinstance(pictures, str | np.ndarray):
        hint = " Draw it with v.shape(path)." if isinstance(pictures, Path) else ""
        raise VivantError(f"Expected a picture, but got {type(pictures).__name__}.{hint}")
    items = tuple(islice(pictures, limits.GROUP_CHILDREN.most + 1))
    limits.GROUP_CHILDREN.check(len(items))
    return items
