"""Gaussian blur, a row at a time: down the columns, and then along the row."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.arrays import read_only
from vivant.paint.kernels.arrays import Ints
from vivant.paint.kernels.jit import kernel, stage
from vivant.paint.kernels.lanes import (
    Lanes,
    at_most,
    high_product,
    load,
    repeat,
    store,
    view,
)
from vivant.paint.kernels.shading import rgba
from vivant.paint.kernels.shading.rgba import RUN
from vivant.paint.plan.boxes import PixelBox, area_of
from vivant.paint.raster import Raster, box_of

_Weights = NDArray[np.uint16]
_HALVES = 2 * RUN
# What a tap costs, as a share of what it costs to composite a pixel.
_TAP_COST = 0.25


def blur(source: Raster, across: float, down: float) -> Raster:
    """A blurred copy, given the deviation each way. Nothing lies outside the source."""
    target, box = np.empty_like(source), box_of(source)
    weights = _weights(across), _weights(down)
    cost = area_of(box) * sum(map(len, weights)) * _TAP_COST
    rgba.run_in_bands(_blur, cost, rgba.words(target), rgba.source_words(source), *weights, box)
    return target


@lru_cache(maxsize=64)
def _weights(sigma: float) -> _Weights:
    """Out of 65,536, from the middle outwards. Each serves two taps, so the first is halved."""
    bell = np.exp(-0.5 * (np.arange(math.ceil(3 * sigma) + 1) / max(sigma, 1e-3)) ** 2)
    bell[0] /= 2
    totals = np.rint(np.cumsum(bell) * (0x8000 / bell.sum()))
    return read_only(np.diff(totals, prepend=0).astype(np.uint16))


@kernel
def _blur(
    target: Ints, source: Ints, across: _Weights, down: _Weights, box: PixelBox, tickets: Ints
) -> None:
    width, margin = box[2], len(across)
    # The row's even and odd bytes, with 7 bits after the point so that two can be added.
    evens = np.zeros(2 * (width + 2 * margin + RUN), dtype=np.uint16)
    odds = np.zeros_like(evens)
    while True:
        band = rgba.next_band(tickets, box)
        if band[0] >= box[3]:
            return
        for y in range(band[0], band[1]):
            for x in range(0, width, RUN):
                even = odd = repeat(np.uint16(0), _HALVES)
                for tap in range(len(down)):
                    above = view(rgba.read(source, x, y - tap), np.uint16)
                    below = view(rgba.read(source, x, y + tap), np.uint16)
                    even = even + high_product(((above & 0xFF) + (below & 0xFF)) << 7, down[tap])
                    odd = odd + high_product(((above >> 8) + (below >> 8)) << 7, down[tap])
                store(evens, 2 * (margin + x), even)
                store(odds, 2 * (margin + x), odd)
            for x in range(0, width, RUN):
                ink = _along(evens, margin + x, across), _along(odds, margin + x, across)
                rgba.write(target, x, y, width, rgba.rounded(ink))


@stage
def _along(row: _Weights, x: int, weights: _Weights) -> Lanes:
    total = repeat(np.uint16(0), _HALVES)
    for tap in range(len(weights)):
        pair = load(row, 2 * (x - tap), _HALVES) + load(row, 2 * (x + tap), _HALVES)
        total = total + high_product(pair, weights[tap])
    return at_most(total << 1, 0xFF00)
