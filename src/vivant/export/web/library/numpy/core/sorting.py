"""Sorting, searching, sets and counting.

Every sort is stable. Where NumPy leaves an order open, as among ties, this is one that it allows.
"""

from typing import Any, NamedTuple

import numpy as np

from vivant.export.web.library import js

# Comparing with each of so few values is quicker than searching among them.
_FEW = 6


def argsort(a: Any, axis: int | None = -1, kind: Any = None, *, stable: Any = None) -> Any:
    if axis is None:
        a, axis = js.ravelArray(a), 0
    return js.sortedIndices([js.withLeadingAxes(a, 1)], axis)


def sort(a: Any, axis: int | None = -1, kind: Any = None, *, stable: Any = None) -> Any:
    if axis is None:
        a, axis = js.ravelArray(a), 0
    return js.sortedArray(np.asarray(a), axis)


def sort_complex(a: Any) -> Any:
    return sort(a).astype(np.result_type(np.asarray(a), 1j))


def lexsort(keys: Any, axis: int = -1) -> Any:
    return js.sortedIndices([np.asarray(key) for key in keys], axis)


def partition(a: Any, kth: Any, axis: int | None = -1, kind: Any = None) -> Any:
    return sort(a, axis)


def argpartition(a: Any, kth: Any, axis: int | None = -1, kind: Any = None) -> Any:
    return argsort(a, axis)


def searchsorted(a: Any, v: Any, side: str = "left", sorter: Any = None) -> Any:
    a = np.asarray(a)
    return js.searchSorted(a if sorter is None else a[sorter], np.asarray(v), side == "right")


def digitize(x: Any, bins: Any, right: bool = False) -> Any:
    bins, side = np.asarray(bins), "left" if right else "right"
    if len(bins) and bins[0] > bins[-1]:
        return len(bins) - searchsorted(bins[::-1], x, side)
    return searchsorted(bins, x, side)


def unique(
    ar: Any,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
) -> Any:
    a = np.ravel(ar) if axis is None else np.asarray(ar)
    rows = np.moveaxis(a, axis or 0, 0)
    rows = rows.reshape(len(rows), rows.size // max(len(rows), 1) or 1)
    order = lexsort(rows.T[::-1])
    later, earlier = rows[order[1:]], rows[order[:-1]]
    is_first = np.ones(len(rows), bool)
    is_first[1:] = (later != earlier).any(1)
    if rows.shape[1] == 1:
        is_first[1:] &= earlier[:, 0] == earlier[:, 0]
    results = [a.take(order[is_first], axis or 0)]
    if return_index:
        results.append(order[is_first])
    if return_inverse:
        inverse = np.empty_like(order)
        inverse[order] = is_first.cumsum() - 1
        results.append(inverse.reshape(np.shape(ar)) if axis is None else inverse)
    if return_counts:
        results.append(np.diff(np.flatnonzero(is_first), append=len(rows)))
    return results[0] if len(results) == 1 else tuple(results)


class UniqueCountsResult(NamedTuple):
    values: Any
    counts: Any


def unique_counts(x: Any) -> UniqueCountsResult:
    return UniqueCountsResult(*unique(x, return_counts=True))


class UniqueInverseResult(NamedTuple):
    values: Any
    inverse_indices: Any


def unique_inverse(x: Any) -> UniqueInverseResult:
    return UniqueInverseResult(*unique(x, return_inverse=True))


def isin(
    element: Any, test_elements: Any, assume_unique: bool = False, invert: bool = False
) -> Any:
    sought, known = np.asarray(element), sort(test_elements, None)
    if sought.dtype.kind in "cU" or len(known) < _FEW:
        return np.asarray((sought[..., None] == known).any(-1) ^ bool(invert))
    is_among = searchsorted(known, sought) < searchsorted(known, sought, "right")
    return np.asarray((is_among & ~np.isnan(sought)) ^ bool(invert))


def union1d(ar1: Any, ar2: Any) -> Any:
    return unique(np.append(ar1, ar2))


def intersect1d(
    ar1: Any, ar2: Any, assume_unique: bool = False, return_indices: bool = False
) -> Any:
    both = union1d(ar1, ar2)
    shared = both[isin(both, ar1) & isin(both, ar2)]
    if not return_indices:
        return shared
    firsts = [unique(each, return_index=True) for each in (ar1, ar2)]
    return shared, *(places[isin(values, shared)] for values, places in firsts)


def setxor1d(ar1: Any, ar2: Any, assume_unique: bool = False) -> Any:
    both = union1d(ar1, ar2)
    return both[isin(both, ar1) ^ isin(both, ar2)]


def setdiff1d(ar1: Any, ar2: Any, assume_unique: bool = False) -> Any:
    own = np.ravel(ar1) if assume_unique else unique(ar1)
    return own[~isin(own, ar2)]


def bincount(x: Any, weights: Any = None, minlength: int = 0) -> Any:
    x = np.asarray(x, int)
    if x.min(initial=0) < 0:
        raise ValueError("'list' argument must have no negative elements")
    counts = np.zeros(max(x.max(initial=-1) + 1, minlength), int if weights is None else float)
    js.applyAt(js.ADD, counts, x, 1 if weights is None else np.asarray(weights, float))
    return counts


def _bin_width(a: Any, rule: str) -> Any:
    span, count = float(a.max()) - float(a.min()), a.size
    if rule == "auto":
        robust = max(_bin_width(a, "fd"), _bin_width(a, "sqrt") / 2)
        return min(robust, _bin_width(a, "sturges"))
    if rule == "fd":  # Freedman and Diaconis
        low, high = np.percentile(a, [25, 75])
        return 2 * (high - low) * count ** (-1 / 3)
    if rule == "scott":
        return (24 * np.pi**0.5 / count) ** (1 / 3) * a.std()
    counts = {"sqrt": np.sqrt(count), "sturges": np.log2(count) + 1, "rice": 2 * count ** (1 / 3)}
    if rule not in counts:
        raise js.unsupported(f"choosing bins by {rule!r}")
    return span / counts[rule]


def histogram_bin_edges(a: Any, bins: Any = 10, range: Any = None) -> Any:
    if js.hasAxes(bins):
        return np.asarray(bins)
    a = np.asarray(a)
    low, high = range if range is not None else (a.min(), a.max()) if a.size else (0, 1)
    if low == high:
        low, high = low - 0.5, high + 0.5
    if isinstance(bins, str):
        inside = a[(a >= low) & (a <= high)]
        width = _bin_width(inside, bins) if inside.size else 0
        least = int(a.dtype.kind in "iub")
        bins = int(np.ceil((high - low) / max(width, least))) if width else 1
    return np.linspace(low, high, bins + 1, dtype=np.result_type(low, high, a, 0.0))


def histogramdd(
    sample: Any, bins: Any = 10, range: Any = None, density: bool = False, weights: Any = None
) -> Any:
    columns = np.atleast_2d(sample.T if isinstance(sample, np.ndarray) else sample)
    counts = bins if js.hasAxes(bins) else [bins] * len(columns)
    limits = [None] * len(columns) if range is None else range
    edges = [histogram_bin_edges(*each) for each in zip(columns, counts, limits, strict=True)]
    return _binned(columns, edges, density, weights).astype(float), edges


def _binned(columns: Any, edges: list[Any], density: bool, weights: Any) -> Any:
    # A bin at each end of every axis takes what lies outside.
    shape = [len(each) + 1 for each in edges]
    flat = 0
    for values, each in zip(columns, edges, strict=True):
        flat = flat * (len(each) + 1) + searchsorted(each, values, "right") - (values == each[-1])
    counts = bincount(flat, weights, int(np.prod(shape))).reshape(shape)
    counts = counts[(slice(1, -1),) * len(shape)].copy()
    if not density:
        return counts
    total = counts.sum()
    for widths in np.ix_(*[np.diff(each) for each in edges]):
        counts = counts / widths
    return counts / total


def histogram(
    a: Any, bins: Any = 10, range: Any = None, density: bool = False, weights: Any = None
) -> Any:
    edges = histogram_bin_edges(a, bins, range)
    if weights is None:
        return _binned([np.ravel(a)], [edges], density, None), edges
    weights = np.ravel(weights)
    counts = _binned([np.ravel(a)], [edges], density, weights)
    return counts if density else counts.astype(weights.dtype), edges


def histogram2d(
    x: Any, y: Any, bins: Any = 10, range: Any = None, density: bool = False, weights: Any = None
) -> Any:
    if js.hasAxes(bins) and len(bins) != 2:
        bins = [bins, bins]
    counts, edges = histogramdd([x, y], bins, range, density, weights)
    return counts, *edges
