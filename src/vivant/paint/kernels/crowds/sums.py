"""Cells to coverage: a running sum down each strip, blended at once."""

import numpy as np

from vivant.paint.kernels import lanes
from vivant.paint.kernels.arrays import Bytes
from vivant.paint.kernels.crowds.blend import Canvas, Ink, blend
from vivant.paint.kernels.crowds.layout import STRIP, STRIP_ROWS, TILE_HEIGHT, Scratch
from vivant.paint.kernels.jit import stage
from vivant.paint.kernels.lanes import load, store
from vivant.paint.plan.boxes import PixelBox

_ROWS_IN_A_WORD = 64


@stage
def paint_strip(
    canvas: Canvas, tile: PixelBox, x: int, y: int, ink: Ink, scratch: Scratch, strip: int
) -> None:
    """Paint a strip whose first cell is the pixel (x, y), and clear its cells."""
    first, stop = _take_touched_rows(scratch.touched, strip * STRIP_ROWS)
    total = nothing = lanes.repeat(np.int32(0), STRIP)
    for row in range(first, min(stop, tile[3] - y)):
        line = (strip * STRIP_ROWS + row) * STRIP
        cells = load(scratch.cells, line, STRIP)
        store(scratch.cells, line, nothing)
        total = total + cells
        blend(canvas, tile, x, y + row, ink, total - (cells >> 16))


@stage
def _take_touched_rows(touched: Bytes, start: int) -> tuple[int, int]:
    first, stop = TILE_HEIGHT, 0
    for row in range(0, TILE_HEIGHT, _ROWS_IN_A_WORD):
        rows = lanes.bits(load(touched, start + row, _ROWS_IN_A_WORD) > 0)
        store(touched, start + row, lanes.repeat(np.uint8(0), _ROWS_IN_A_WORD))
        first = min(first, row + lanes.lowest_bit(rows) if rows else TILE_HEIGHT)
        stop = row + lanes.bit_length(rows) if rows else stop
    return first, stop
