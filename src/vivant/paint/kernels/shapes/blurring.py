"""The blur of a band's part of a layer."""

import numpy as np

from vivant.paint.kernels.arrays import Ints
from vivant.paint.kernels.jit import stage
from vivant.paint.kernels.lanes import load, repeat, store
from vivant.paint.kernels.shading import rgba
from vivant.paint.kernels.shading.blur import Weights, along, fill_weights, with_taps
from vivant.paint.kernels.shading.rgba import RUN


@stage
def blur_layer(
    pixels: Ints, sums: Weights, size: tuple[int, int], margin: int, sigma: float, start: int
) -> None:
    """Write what lies within the margin, blurred, from `start` on.

    `size` is the stride of both, and the number of rows within the margin.
    """
    (stride, rows), evens, odds, weights = size, sums[0], sums[1], sums[2, : margin + 1]
    fill_weights(weights, sigma)
    for row in range(rows):
        for x in range(0, stride - RUN, RUN):
            at, (even, odd) = (margin + row) * stride + x, rgba.split(repeat(np.int32(0), RUN))
            for tap in range(len(weights)):
                above, below = (
                    load(pixels, at - tap * stride, RUN),
                    load(pixels, at + tap * stride, RUN),
                )
                even, odd = with_taps((even, odd), above, below, weights[tap])
            store(evens, 2 * x, even)
            store(odds, 2 * x, odd)
        for x in range(0, stride - RUN - 2 * margin, RUN):
            ink = along(evens, margin + x, weights), along(odds, margin + x, weights)
            store(pixels, start + row * stride + x, rgba.rounded(ink))
