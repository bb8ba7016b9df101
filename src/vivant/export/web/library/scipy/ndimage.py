"""`scipy.ndimage`: filters as sums of shifted views, and shapes in binary images."""

import itertools
from collections.abc import Iterator
from functools import reduce
from typing import Any

import numpy as np

from vivant.export.web.library import js

__all__ = [
    "binary_dilation",
    "binary_erosion",
    "convolve",
    "convolve1d",
    "correlate",
    "correlate1d",
    "distance_transform_edt",
    "gaussian_filter",
    "gaussian_filter1d",
    "generate_binary_structure",
    "label",
    "laplace",
    "map_coordinates",
    "maximum_filter",
    "median_filter",
    "minimum_filter",
    "sobel",
    "uniform_filter",
    "uniform_filter1d",
]

_PADDING = {"reflect": "symmetric", "mirror": "reflect", "nearest": "edge", "wrap": "wrap"}
_PADDING |= {"constant": "constant", "grid-wrap": "wrap", "grid-constant": "constant"}


def shifted(padded: Any, weights: Any) -> Iterator[tuple[Any, Any]]:
    """Each weight but 0, with the elements that it meets as the window passes over them."""
    shape = np.subtract(padded.shape, weights.shape).tolist()
    for corner in np.argwhere(weights).tolist():
        window = tuple(slice(n, n + last + 1) for n, last in zip(corner, shape, strict=True))
        yield weights[tuple(corner)], padded[window]


def _padded(a: Any, sizes: Any, mode: Any, cval: Any, is_flipped: bool = False) -> Any:
    if not isinstance(mode, str):
        raise js.unsupported("a filter with a mode for each axis")
    widths = [(size // 2, (size - 1) // 2)[:: -1 if is_flipped else 1] for size in sizes]
    padding: Any = _PADDING[mode]
    return np.pad(a, widths, padding, constant_values=cval)


def _weighted(input: Any, weights: Any, mode: str, cval: float, is_flipped: bool = False) -> Any:
    a, weights = np.asarray(input), np.asarray(weights, float)
    total = np.zeros(a.shape, np.result_type(a, weights))
    padded = _padded(a.astype(total.dtype), weights.shape, mode, cval, is_flipped)
    for weight, part in shifted(padded, np.flip(weights) if is_flipped else weights):
        total += weight * part
    return total


def _along(weights: Any, axis: int, ndim: int) -> Any:
    return np.reshape(weights, [-1 if n == axis % ndim else 1 for n in range(ndim)])


def _like(result: Any, input: Any) -> Any:
    return result.astype(np.asarray(input).dtype, copy=False)


def correlate(input: Any, weights: Any, *, mode: str = "reflect", cval: float = 0.0) -> Any:
    return _like(_weighted(input, weights, mode, cval), input)


def convolve(input: Any, weights: Any, *, mode: str = "reflect", cval: float = 0.0) -> Any:
    return _like(_weighted(input, weights, mode, cval, True), input)


def correlate1d(
    input: Any, weights: Any, axis: int = -1, *, mode: str = "reflect", cval: float = 0.0
) -> Any:
    return correlate(input, _along(weights, axis, np.ndim(input)), mode=mode, cval=cval)


def convolve1d(
    input: Any, weights: Any, axis: int = -1, *, mode: str = "reflect", cval: float = 0.0
) -> Any:
    return convolve(input, _along(weights, axis, np.ndim(input)), mode=mode, cval=cval)


def gaussian_filter1d(
    input: Any,
    sigma: float,
    axis: int = -1,
    *,
    mode: str = "reflect",
    cval: float = 0.0,
    truncate: float = 4.0,
) -> Any:
    radius = int(truncate * sigma + 0.5)
    bell = np.exp(-0.5 / (sigma * sigma) * np.arange(-radius, radius + 1) ** 2)
    return correlate1d(input, bell / bell.sum(), axis, mode=mode, cval=cval)


def gaussian_filter(
    input: Any, sigma: Any, *, mode: str = "reflect", cval: float = 0.0, truncate: float = 4.0
) -> Any:
    a = np.array(input)
    for axis, each in enumerate(np.broadcast_to(sigma, a.ndim).tolist()):
        if each > 1e-15:
            a = gaussian_filter1d(a, each, axis, mode=mode, cval=cval, truncate=truncate)
    return a


def uniform_filter1d(
    input: Any, size: int, axis: int = -1, *, mode: str = "reflect", cval: float = 0.0
) -> Any:
    total = _weighted(input, _along(np.ones(size), axis, np.ndim(input)), mode, cval)
    return _like(total / size, input)


def uniform_filter(input: Any, size: Any = 3, *, mode: str = "reflect", cval: float = 0.0) -> Any:
    for axis, each in enumerate(np.broadcast_to(size, np.ndim(input)).tolist()):
        input = uniform_filter1d(input, each, axis, mode=mode, cval=cval)
    return input


def laplace(input: Any, *, mode: str = "reflect", cval: float = 0.0) -> Any:
    axes = range(np.ndim(input))
    return sum(correlate1d(input, [1, -2, 1], axis, mode=mode, cval=cval) for axis in axes)


def sobel(input: Any, axis: int = -1, *, mode: str = "reflect", cval: float = 0.0) -> Any:
    a = correlate1d(input, [-1, 0, 1], axis, mode=mode, cval=cval)
    for other in range(a.ndim):
        if other != axis % a.ndim:
            a = correlate1d(a, [1, 2, 1], other, mode=mode, cval=cval)
    return a


def _neighbours(input: Any, size: Any, footprint: Any, mode: str, cval: Any) -> list[Any]:
    a = np.asarray(input)
    footprint = (
        np.ones(np.broadcast_to(size, a.ndim)) if footprint is None else np.asarray(footprint)
    )
    return [part for _, part in shifted(_padded(a, footprint.shape, mode, cval), footprint)]


def maximum_filter(
    input: Any, size: Any = None, footprint: Any = None, *, mode: str = "reflect", cval: Any = 0.0
) -> Any:
    return reduce(np.maximum, _neighbours(input, size, footprint, mode, cval))


def minimum_filter(
    input: Any, size: Any = None, footprint: Any = None, *, mode: str = "reflect", cval: Any = 0.0
) -> Any:
    return reduce(np.minimum, _neighbours(input, size, footprint, mode, cval))


def median_filter(
    input: Any, size: Any = None, footprint: Any = None, *, mode: str = "reflect", cval: Any = 0.0
) -> Any:
    parts = _neighbours(input, size, footprint, mode, cval)
    return np.sort(parts, 0)[len(parts) // 2]


def generate_binary_structure(rank: int, connectivity: int) -> Any:
    return abs(np.indices([3] * rank) - 1).sum(0) <= max(connectivity, 1)


def _structure(given: Any, ndim: int) -> Any:
    return generate_binary_structure(ndim, 1) if given is None else np.asarray(given, bool)


def _morphed(input: Any, structure: Any, iterations: int, border: int, grows: bool) -> Any:
    """With fewer than one iteration, until nothing changes."""
    a = np.asarray(input, bool)
    structure = _structure(structure, a.ndim)
    for _ in range(iterations) if iterations > 0 else itertools.count():
        padded = _padded(a, structure.shape, "constant", border, grows)
        parts = [part for _, part in shifted(padded, np.flip(structure) if grows else structure)]
        before, a = a, np.any(parts, 0) if grows else np.all(parts, 0)
        if (before == a).all():
            break
    return a


def binary_dilation(
    input: Any, structure: Any = None, iterations: int = 1, *, border_value: int = 0
) -> Any:
    return _morphed(input, structure, iterations, border_value, True)


def binary_erosion(
    input: Any, structure: Any = None, iterations: int = 1, *, border_value: int = 0
) -> Any:
    return _morphed(input, structure, iterations, border_value, False)


def label(input: Any, structure: Any = None) -> tuple[Any, int]:
    """Shapes are numbered as a scan first meets them."""
    padded = np.pad(np.asarray(input, bool), 1)
    offsets = np.argwhere(_structure(structure, padded.ndim)) - 1
    steps = (offsets @ np.cumprod([1, *padded.shape[:0:-1]])[::-1]).tolist()
    labels, count = (-padded.astype(int)).ravel().tolist(), 0
    for start in np.flatnonzero(padded).tolist():
        waiting = [start]
        count += labels[start] < 0
        while waiting:
            if labels[place := waiting.pop()] < 0:
                labels[place] = count
                waiting += [place + step for step in steps]
    inside = (slice(1, -1),) * padded.ndim
    return np.array(labels, np.int32).reshape(padded.shape)[inside].copy(), count


def distance_transform_edt(input: Any) -> Any:
    """Squared distances add up along one axis after another."""
    squares = np.where(input, np.inf, 0)
    if squares.all():
        raise js.unsupported("distances in an image that has no background")
    for axis, length in enumerate(squares.shape):
        places, nearest = _along(np.arange(length), axis, squares.ndim), squares
        for n in range(length):
            nearest = np.minimum(nearest, squares.take([n], axis) + (places - n) ** 2)
        squares = nearest
    return np.sqrt(squares)


def map_coordinates(
    input: Any, coordinates: Any, *, order: int = 3, mode: str = "constant", cval: float = 0.0
) -> Any:
    if order > 1 or mode not in ("constant", "nearest", "grid-wrap", "wrap"):
        raise js.unsupported(f"map_coordinates of order {order} in mode {mode!r}")
    a, corners, is_outside = np.asarray(input), [], np.False_
    for x, length in zip(np.asarray(coordinates, float), a.shape, strict=True):
        is_beyond = (x < 0) | (x > length - 1)
        is_outside = is_outside | is_beyond
        if mode == "wrap":  # Its first and last samples are the same point.
            x = np.where(is_beyond, x % (length - 1), x)
        elif mode != "grid-wrap":
            x = x.clip(0, length - 1)
        low = np.floor(x if order else x + 0.5).astype(int)
        share = x - low if order else 0
        corners.append([(low % length, 1 - share), ((low + 1) % length, share)][: order + 1])
    total: Any = 0.0
    for corner in itertools.product(*corners):
        indices, shares = zip(*corner, strict=True)
        total = total + reduce(np.multiply, shares, a[indices])
    total = np.where(is_outside, cval, total) if mode == "constant" else total
    return _like(np.trunc(total + np.copysign(0.5, total)) if a.dtype.kind in "iu" else total, a)
