"""`scipy.spatial`: tables of distances, and the queries of a k-d tree."""

import importlib
import math
from typing import Any

import numpy as np

from vivant.export.web.library import js
from vivant.export.web.library.numpy.core.objects import Objects
from vivant.export.web.library.scipy.kd_tree import Metric, Point, Tree

__all__ = ["KDTree", "cKDTree", "distance_matrix"]

_ORDERS = {"euclidean": 2, "sqeuclidean": 2, "cityblock": 1, "chebyshev": math.inf}


def _distances(a: Any, b: Any, p: float) -> Any:
    """From each row of `a` to each of `b`."""
    a, b, total = np.asarray(a, float), np.asarray(b, float), np.float64(0)
    for axis in range(b.shape[1]):
        gaps = abs(a[..., axis, None] - b[:, axis])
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


class cKDTree:
    def __init__(self, data: Any, leafsize: int = 16, *, boxsize: Any = None) -> None:
        self.data = np.array(data, float)
        if self.data.ndim != 2 or not np.isfinite(self.data).all():
            raise ValueError("data must be finite, and of shape (n, m)")
        self.n, self.m = self.data.shape
        self.boxsize = None if boxsize is None else np.full(self.m, boxsize, float)
        self._periods = np.full(self.m, 0 if boxsize is None else boxsize, float)
        if ((self._periods > 0) & ((self.data < 0) | (self.data >= self._periods))).any():
            raise ValueError("Some input data are outside the periodic box.")
        self._tree = Tree(self.data.tolist(), leafsize)

    def query(
        self,
        x: Any,
        k: int = 1,
        *,
        p: float = 2,
        distance_upper_bound: float = math.inf,
        workers: int = 1,
    ) -> Any:
        metric, shape = self._metric(p), (*np.shape(x)[:-1], *([k] if k > 1 else []))
        reach = metric.raised(distance_upper_bound)
        found = [
            each for at in self._points(x) for each in self._tree.nearest(at, k, reach, metric)
        ]
        nearest = np.array([each[1] for each in found], np.int64).reshape(shape)
        lengths = np.array([each[0] for each in found]).reshape(shape) ** (1 / p or 1)
        return (lengths, nearest) if shape else (lengths.item(), nearest.item())

    def query_ball_point(
        self,
        x: Any,
        r: Any,
        p: float = 2,
        *,
        workers: int = 1,
        return_sorted: Any = None,
        return_length: bool = False,
    ) -> Any:
        metric, shape = self._metric(p), np.shape(x)[:-1]
        reaches = map(metric.raised, np.broadcast_to(r, shape).ravel().tolist())
        asked = zip(self._points(x), reaches, strict=True)
        lists = [self._tree.within(at, reach, metric) for at, reach in asked]
        if return_length:
            return np.array([len(each) for each in lists], np.int64).reshape(shape)[()]
        if return_sorted or (return_sorted is None and shape):
            lists = [sorted(each) for each in lists]
        return Objects.of(lists, shape) if shape else lists[0]

    def query_pairs(self, r: float, p: float = 2, *, output_type: str = "set") -> Any:
        metric = self._metric(p)
        pairs = self._tree.pairs(metric.raised(r), metric)
        return np.array(pairs, np.int64).reshape(-1, 2) if output_type == "ndarray" else set(pairs)

    def _metric(self, p: float) -> Metric:
        return Metric(p, [each or math.inf for each in self._periods.tolist()])

    def _points(self, x: Any) -> list[Point]:
        at = np.array(x, float)
        if at.shape[-1:] != (self.m,) or not np.isfinite(at).all():
            raise ValueError(f"x must be finite vectors of length {self.m}")
        at, wraps = at.reshape(-1, self.m), self._periods > 0
        at[:, wraps] %= self._periods[wraps]
        points: list[Point] = at.tolist()
        return points


class KDTree(cKDTree):
    def __init__(self, data: Any, leafsize: int = 10, *, boxsize: Any = None) -> None:
        super().__init__(data, leafsize, boxsize=boxsize)


_native: Any = importlib.import_module("scipy.spatial")


def _thaw(data: Any, leafsize: int, boxsize: Any) -> KDTree:
    return KDTree(data, leafsize, boxsize=boxsize)


@js.freezes(_native.cKDTree)
def _freeze(tree: Any) -> tuple[object, tuple[object, ...]]:
    return _thaw, (tree.data.copy(), tree.leafsize, tree.boxsize)


SUBSTITUTES = [
    (getattr(_native.distance, each.__name__), each) for each in (cdist, pdist, squareform)
]
