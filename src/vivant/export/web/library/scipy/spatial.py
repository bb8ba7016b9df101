"""`scipy.spatial`: distances, and the queries of a k-d tree, from a table of all of them."""

import importlib
import math
from typing import Any

import numpy as np

from vivant.export.web.library import js
from vivant.export.web.library.numpy.core.objects import Objects

__all__ = ["KDTree", "cKDTree", "distance_matrix"]

_ORDERS = {"euclidean": 2, "sqeuclidean": 2, "cityblock": 1, "chebyshev": math.inf}


def _distances(a: Any, b: Any, p: float, period: Any = None) -> Any:
    """From each of `a`, which may have any shape of points, to each row of `b`."""
    a, b, total = np.asarray(a, float), np.asarray(b, float), np.float64(0)
    for axis in range(b.shape[1]):
        gaps = abs(a[..., axis, None] - b[:, axis])
        if period is not None:
            gaps = np.minimum(gaps % period[axis], period[axis] - gaps % period[axis])
        total = np.maximum(total, gaps) if p == math.inf else total + gaps**p
    return total if p == math.inf else total ** (1 / p)


def distance_matrix(x: Any, y: Any, p: float = 2) -> Any:
    return _distances(x, y, p)


def cdist(XA: Any, XB: Any, metric: str = "euclidean") -> Any:
    if metric not in _ORDERS:
        raise js.unsupported(f"the metric {metric!r}")
    found = _distances(XA, XB, _ORDERS[metric])
    return found * found if metric == "sqeuclidean" else found


def pdist(X: Any, metric: str = "euclidean") -> Any:
    return squareform(cdist(X, X, metric))


def squareform(X: Any) -> Any:
    a = np.asarray(X)
    if a.ndim == 2:
        return a[np.triu_indices(len(a), 1)]
    square = np.zeros((math.isqrt(2 * len(a)) + 1,) * 2, a.dtype)
    square[np.triu_indices(len(square), 1)] = a
    return square + square.T


class KDTree:
    """Neighbours within a radius come in the order of their indices, and not in the tree's."""

    def __init__(self, data: Any, leafsize: int = 10, *, boxsize: Any = None) -> None:
        self.data = np.array(data, float)
        self.n, self.m = self.data.shape
        self.boxsize = None if boxsize is None else np.full(self.m, boxsize, float)

    def query(
        self,
        x: Any,
        k: int = 1,
        *,
        p: float = 2,
        distance_upper_bound: float = math.inf,
        workers: int = 1,
    ) -> Any:
        table = _distances(x, self.data, p, self.boxsize)
        table = np.concatenate([table, np.full((*table.shape[:-1], k), math.inf)], -1)
        nearest = table.argmin(-1, keepdims=True) if k == 1 else table.argsort(-1)[..., :k]
        lengths = np.take_along_axis(table, nearest, -1)
        is_near = lengths < distance_upper_bound
        found = np.where(is_near, lengths, math.inf), np.where(is_near, nearest, self.n)
        if k > 1:
            return found
        return tuple(each[..., 0] if each.ndim > 1 else each.item() for each in found)

    def query_ball_point(
        self,
        x: Any,
        r: Any,
        p: float = 2,
        *,
        return_sorted: Any = None,
        return_length: bool = False,
    ) -> Any:
        is_near = _distances(x, self.data, p, self.boxsize) <= np.asarray(r)[..., None]
        if return_length:
            return is_near.sum(-1)
        lists = [np.flatnonzero(row).tolist() for row in is_near.reshape(-1, self.n)]
        return Objects.of(lists, is_near.shape[:-1]) if is_near.ndim > 1 else lists[0]

    def query_pairs(self, r: float, p: float = 2, *, output_type: str = "set") -> Any:
        pairs = np.argwhere(np.triu(_distances(self.data, self.data, p, self.boxsize) <= r, 1))
        return pairs if output_type == "ndarray" else set(map(tuple, pairs.tolist()))


cKDTree = KDTree
_native: Any = importlib.import_module("scipy.spatial")


def _thaw(data: Any, boxsize: Any) -> KDTree:
    return KDTree(data, boxsize=boxsize)


@js.freezes(_native.cKDTree)
def _freeze(tree: Any) -> tuple[object, tuple[object, ...]]:
    return _thaw, (tree.data.copy(), tree.boxsize)


SUBSTITUTES = [
    (getattr(_native.distance, each.__name__), each) for each in (cdist, pdist, squareform)
]
