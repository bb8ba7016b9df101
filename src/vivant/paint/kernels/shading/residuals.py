"""Blending faint paint, with what rounding leaves over carried into each pixel's next blend."""

import numpy as np

from vivant.paint.kernels.arrays import Ints, Longs
from vivant.paint.kernels.jit import kernel, stage
from vivant.paint.kernels.lanes import (
    Lanes,
    at_most,
    bits,
    clamp,
    convert,
    counting,
    load_some,
    shuffle,
    store_some,
    view,
)
from vivant.paint.kernels.shading import rgba
from vivant.paint.kernels.shading.rgba import RUN
from vivant.paint.plan.boxes import PixelBox, area_of
from vivant.paint.raster import Raster

# Source-over, adding light, and moving towards the source's own pixels.
OVER, ADD, MIX = range(3)
# The parts of a level that a residual counts. It is an int16 for each channel.
_PARTS = 1 << 16
_for_each_channel = shuffle([lane // 4 for lane in range(4 * RUN)])
_alphas = shuffle([lane | 3 for lane in range(4 * RUN)])


def no_residuals(raster: Raster) -> Longs:
    return np.zeros(raster.shape[:2], dtype=np.int64)


def composite_faint(
    target: Raster, residuals: Longs, source: Raster, box: PixelBox, alpha: float, operator: int
) -> None:
    """Blend `source` at a small opacity. It lies on `box`, which is within the target."""
    pixels = rgba.words(target), residuals, rgba.source_words(source)
    rgba.run_in_bands(_composite_faint, area_of(box), *pixels, np.float32(alpha), operator, box)


@kernel
def _composite_faint(
    target: Ints,
    residuals: Longs,
    source: Ints,
    alpha: np.float32,
    operator: int,
    box: PixelBox,
    tickets: Ints,
) -> None:
    share = convert(counting(RUN), np.float32) * 0 + alpha
    while True:
        band = rgba.next_band(tickets, box)
        if band[0] >= box[3]:
            return
        for y in range(band[0], band[1]):
            for x in range(box[0], box[2], RUN):
                run = rgba.read(source, x - box[0], y - box[1])
                if operator == MIX or bits(view(run, np.uint32) > 0):
                    blend_faint(target, residuals, (x, y, box[2]), run, share, operator)


@stage
def blend_faint(
    target: Ints,
    residuals: Longs,
    at: tuple[int, int, int],
    run: Lanes,
    share: Lanes,
    operator: int,
) -> None:
    """Blend a share in 0..1 of each pixel of a run. `at` is x, y and the column to stop at."""
    x, y, right = at
    place, ours = y * target.shape[1] + x, counting(RUN) < right - x
    old = convert(view(rgba.read(target, x, y), np.uint8), np.int32)
    new = convert(view(run, np.uint8), np.float32)
    hidden = _alphas(new) * ((operator == OVER) / 255) + np.float32(operator == MIX)
    gap = new - convert(old, np.float32) * hidden
    parts = convert(gap * _for_each_channel(share * _PARTS), np.int32)
    parts = parts + convert(view(load_some(residuals, place, ours), np.int16), np.int32)
    store_some(residuals, place, view(convert(parts, np.int16), np.int64), ours)
    levels = convert(clamp(old + ((parts + _PARTS // 2) >> 16), 0, 255), np.uint8)
    rgba.write(target, x, y, right, view(at_most(levels, _alphas(levels)), np.int32))
