"""Gaussian blur, a row at a time: down the columns, and then along the row."""

import math

import numpy as np
from numpy.typing import NDArray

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
from vivant.paint.kernels.shading.rgba import RUN, Ink
from vivant.paint.plan.boxes import PixelBox, area_of
from vivant.paint.raster import Raster, box_of
from vivant.picture.effects import BLUR_REACH

Weights = NDArray[np.uint16]
_HALVES = 2 * RUN
# What a tap costs, as a share of what it costs to composite a pixel.
_TAP_COST = 0.25


def blur(source: Raster, across: float, down: float) -> Raster:
    """A blurred copy, given the deviation each way. Nothing lies outside the source."""
    target, box = np.empty_like(source), box_of(source)
    cost = area_of(box) * (BLUR_REACH * (across + down) + 2) * _TAP_COST
    sigmas = float(across), float(down)
    rgba.run_in_bands(_blur, cost, rgba.words(target), rgba.source_words(source), sigmas, box)
    return target


@stage
def reach_of(sigma: float) -> int:
    return math.ceil(BLUR_REACH * sigma)


@stage
def fill_weights(weights: Weights, sigma: float) -> None:
    """Out of 65,536, from the middle outwards. Each serves two taps, so the first is halved."""
    rate, whole = -0.5 / max(sigma, 1e-3) ** 2, 0.5
    for tap in range(1, len(weights)):
        whole += math.exp(rate * tap * tap)
    so_far, given = -0.5, 0
    for tap in range(len(weights)):
        so_far += math.exp(rate * tap * tap)
        total = int(so_far * (0x8000 / whole) + 0.5)
        weights[tap], given = total - given, total


@stage
def with_taps(total: Ink, above: Lanes, below: Lanes, weight: int) -> Ink:
    """Even and odd bytes, with 7 bits after the point so that two can be added."""
    first, second = view(above, np.uint16), view(below, np.uint16)
    even = total[0] + high_product(((first & 0xFF) + (second & 0xFF)) << 7, weight)
    return even, total[1] + high_product(((first >> 8) + (second >> 8)) << 7, weight)


@kernel
def _blur(
    target: Ints, source: Ints, sigmas: tuple[float, float], box: PixelBox, tickets: Ints
) -> None:
    across = np.empty(reach_of(sigmas[0]) + 1, np.uint16)
    down = np.empty(reach_of(sigmas[1]) + 1, np.uint16)
    fill_weights(across, sigmas[0])
    fill_weights(down, sigmas[1])
    width, margin = box[2], len(across)
    evens = np.zeros(2 * (width + 2 * margin + RUN), dtype=np.uint16)
    odds = np.zeros_like(evens)
    while True:
        band = rgba.next_band(tickets, box)
        if band[0] >= box[3]:
            return
        for y in range(band[0], band[1]):
            for x in range(0, width, RUN):
                even, odd = rgba.split(repeat(np.int32(0), RUN))
                for tap in range(len(down)):
                    above, below = rgba.read(source, x, y - tap), rgba.read(source, x, y + tap)
                    even, odd = with_taps((even, odd), above, below, down[tap])
                store(evens, 2 * (margin + x), even)
                store(odds, 2 * (margin + x), odd)
            for x in range(0, width, RUN):
                ink = along(evens, margin + x, across), along(odds, margin + x, across)
                rgba.write(target, x, y, width, rgba.rounded(ink))


@stage
def along(row: Weights, x: int, weights: Weights) -> Lanes:
    total = repeat(np.uint16(0), _HALVES)
    for tap in range(len(weights)):
        pair = load(row, 2 * (x - tap), _HALVES) + load(row, 2 * (x + tap), _HALVES)
        total = total + high_product(pair, weights[tap])
    return at_most(total << 1, 0xFF00)
