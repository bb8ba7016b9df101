"""A crowd's members in the 32 bytes each that go to the GPU.

This is all the CPU does for each member: one pass, with no trigonometry.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.transform import Transform
from vivant.paint.kernels.arrays import Doubles, Ints, Matrix, Singles
from vivant.paint.kernels.jit import kernel
from vivant.paint.kernels.lanes import bit_length, clamp, convert, load, store
from vivant.paint.kernels.threads import run_bands
from vivant.paint.plan.boxes import NEAR, PixelBox
from vivant.picture.nodes import Crowd

LAYOUT = "2f 2f f i 4u2/i", "at", "scale", "angle", "variant", "color"
WORDS = 8
# Packing fewer members than this takes less time than waking another thread.
_PACKED_AT_ONCE = 32_768
_LARGEST_MEASURE = 2.0**62


class Sizing(NamedTuple):
    """How each pose comes in some `variants`, of which a member takes one by its size.

    It takes the bit length of (its scale in pixels * its pose's measure)², over `per_variant`.
    """

    radii: Doubles  # How far each pose reaches from its origin.
    spans: Doubles  # Each pose's width and height.
    size_factors: Doubles
    variants: int
    per_variant: int  # Half octaves: 1 or 2.


def pack(
    crowd: Crowd,
    batch: range,
    transform: Transform,
    scissor: PixelBox,
    sizing: Sizing,
    rows: Singles,
) -> tuple[NDArray[np.intp] | None, float]:
    """Fill `rows`. Give the variants that show, and the most that the faintest hides of a pixel.

    None says that 32 bits are too few.
    """
    given = crowd.at, crowd.angle, crowd.scale_by, crowd.pose, crowd.color
    a, b, c, d, e, f = map(float, transform)
    placing = (a, b, c, d, e, f), transform.stretch, scissor, sizing
    is_used = np.zeros(len(sizing.radii) * sizing.variants, dtype=np.bool_)
    made = rows, rows.view(np.int32), rows.view(np.uint16), is_used
    results: list[tuple[bool, float]] = []

    def band(start: int, stop: int) -> None:
        results.append(_pack(*given, *placing, *made, batch.start, start, stop))

    run_bands(band, 0, len(batch), _PACKED_AT_ONCE)
    fits, peaks = zip(*results, strict=True)
    return np.flatnonzero(is_used) if all(fits) else None, min(peaks)


@kernel
def _pack(
    at: Doubles,
    angle: Doubles,
    scale: Singles,
    pose: Ints,
    color: Singles,
    transform: Matrix,
    stretch: float,
    scissor: PixelBox,
    sizing: Sizing,
    singles: Singles,
    words: Ints,
    halves: NDArray[np.uint16],
    is_used: NDArray[np.bool_],
    first: int,
    start: int,
    stop: int,
) -> tuple[bool, float]:
    """The three outputs are views of one array. A member out of sight gets the variant -1."""
    a, b, c, d, e, f = transform
    middle_x, middle_y = (scissor[0] + scissor[2]) / 2, (scissor[1] + scissor[3]) / 2
    half_width, half_height = scissor[2] + 1 - middle_x, scissor[3] + 1 - middle_y
    radii, spans, size_factors, count, per_variant = sizing
    shift, fits, faintest = per_variant - 1, True, 1.0
    for row in range(np.uint64(start), np.uint64(stop)):
        member = np.uint64(first) + row
        figure = min(np.uint32(pose[member]), np.uint32(len(radii) - 1))
        x = a * at[member, 0] + c * at[member, 1] + e
        y = b * at[member, 0] + d * at[member, 1] + f
        across, down = scale[member, 0] * stretch, scale[member, 1] * stretch
        size = max(abs(across), abs(down))
        reach = size * radii[figure]
        shows = (abs(x - middle_x) < half_width + reach) & (abs(y - middle_y) < half_height + reach)
        measure = size * size_factors[figure]
        measure = measure * measure if measure * measure < _LARGEST_MEASURE else _LARGEST_MEASURE
        step = (bit_length(np.uint64(np.int64(measure))) + shift) >> shift
        variant = np.uint32(figure * count + min(int(np.int64(step)), count - 1))
        turns = angle[member] * (1 / math.tau)
        singles[row, 0], singles[row, 1], singles[row, 2], singles[row, 3] = x, y, across, down
        singles[row, 4] = (turns - np.rint(turns)) * math.tau
        words[row, 5] = np.int32(variant) if shows else -1
        rgba = clamp(load(color, 4 * member, 4), 0, 1) * 0xFFFF + 0.5
        store(halves, 2 * WORDS * row + 12, convert(convert(rgba, np.int32), np.uint16))
        # Written only once, or threads would fight over the cache line.
        if shows and not is_used[variant]:
            is_used[variant] = True
        fits &= (reach < NEAR) | (not shows)
        wide, high = abs(across) * spans[figure, 0], abs(down) * spans[figure, 1]
        peak = color[member, 3] * (wide if wide < 1 else 1) * (high if high < 1 else 1)
        faintest = peak if shows & (peak > 0) & (peak < faintest) else faintest
    return fits, faintest
