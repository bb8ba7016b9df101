"""Cells to coverage: a running sum down each strip, blended at once."""

import numpy as np

from vivant.paint.kernels import lanes
from vivant.paint.kernels.arrays import Bytes
from vivant.paint.kernels.crowds.blend import Canvas, Ink, blend, blend_column, is_plain
from vivant.paint.kernels.crowds.layout import STRIP, STRIP_ROWS, TILE_HEIGHT, Scratch
from vivant.paint.kernels.jit import stage
from vivant.paint.kernels.lanes import Lanes, load, store
from vivant.paint.plan.boxes import PixelBox

_ROWS_IN_A_WORD = 64
# In a strip with more rows than this, it pays to look for those that no edge crosses. The search
# goes on in steps of this many.
_TALL, _STEP = 40, 4


@stage
def paint_strip(
    canvas: Canvas, tile: PixelBox, x: int, y: int, ink: Ink, scratch: Scratch, strip: int
) -> None:
    """Paint a strip whose first cell is the pixel (x, y), and clear its cells."""
    touched, start = scratch.touched, strip * STRIP_ROWS
    first, stop = _touched_rows(touched, start)
    stop = min(stop, tile[3] - y)
    is_searched = (stop - first > _TALL) & is_plain(canvas, tile, x) & (not ink.is_faint)
    total = nothing = lanes.repeat(np.int32(0), STRIP)
    while first < stop:
        last = min(first + _STEP, stop) if is_searched else stop
        for row in range(first, last):
            cells = load(scratch.cells, (start + row) * STRIP, STRIP)
            store(scratch.cells, (start + row) * STRIP, nothing)
            total = total + cells
            blend(canvas, tile, x, y + row, ink, total - (cells >> 16))
        first = last
        if first < stop:
            first = min(last + lanes.lowest_bit(_word_at(touched, start + last)), stop)
            blend_column(canvas, x, y + last, y + first, ink, total)
    for row in range(0, TILE_HEIGHT, _ROWS_IN_A_WORD):
        store(touched, start + row, lanes.repeat(np.uint8(0), _ROWS_IN_A_WORD))


@stage
def _touched_rows(touched: Bytes, start: int) -> tuple[int, int]:
    first, stop = TILE_HEIGHT, 0
    for row in range(0, TILE_HEIGHT, _ROWS_IN_A_WORD):
        rows = _word_at(touched, start + row)
        first = min(first, row + lanes.lowest_bit(rows) if rows else TILE_HEIGHT)
        stop = row + lanes.bit_length(rows) if rows else stop
    return first, stop


@stage
def _word_at(touched: Bytes, row: int) -> Lanes:
    return lanes.bits(load(touched, row, _ROWS_IN_A_WORD) > 0)
