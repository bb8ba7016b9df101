"""The loop that each thread runs: take a tile, find its members, and paint them in order."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.arrays import read_only
from vivant.paint.kernels.arrays import Doubles, Ints, Longs, Shorts
from vivant.paint.kernels.crowds.bars import paint_bar
from vivant.paint.kernels.crowds.blend import BLOCK, Canvas, Ink
from vivant.paint.kernels.crowds.cells import add_pieces, cut_pieces, plan_cuts
from vivant.paint.kernels.crowds.edges import START, Cursor, add_trimmed, add_untrimmed
from vivant.paint.kernels.crowds.layout import (
    ALPHA,
    COLOR,
    FLAGS,
    GROUP_EDGES,
    IS_BAR,
    IS_FAINT,
    ONE,
    OUTLINE,
    SCAN,
    SMALL_OVERHANG,
    STRIP,
    STRIP_BITS,
    STRIP_ROWS,
    TILE_HEIGHT,
    TILE_WIDTH,
    Members,
    Scratch,
)
from vivant.paint.kernels.crowds.sums import paint_strip
from vivant.paint.kernels.jit import kernel, stage
from vivant.paint.kernels.lanes import (
    bits,
    counting,
    load,
    load_some,
    lowest_bit,
    prefetch,
    store,
    store_some,
    take_ticket,
)
from vivant.paint.plan.boxes import PixelBox

# How many members ahead to start fetching.
_LOOK_AHEAD = 16
# A small scissor is still cut into this many tiles, for as many cores, unless they would be so low
# that most members were cut twice.
_FEWEST_TILES, _LOWEST_TILE = 8, 48


@lru_cache(maxsize=64)
def tiles_of(scissor: PixelBox) -> NDArray[np.int64]:
    """Rows of left, top, right and bottom. They depend on the scissor alone, as the pixels must."""
    left, top, right, bottom = scissor
    width, height = right - left, bottom - top
    columns = -(-width // TILE_WIDTH)
    rows = max(-(-height // TILE_HEIGHT), min(_FEWEST_TILES // columns, height // _LOWEST_TILE))
    xs = [left + width * column // columns for column in range(columns + 1)]
    ys = [top + height * row // rows for row in range(rows + 1)]
    tiles = [(x0, y0, x1, y1) for y0, y1 in pairwise(ys) for x0, x1 in pairwise(xs)]
    return read_only(np.array(tiles, dtype=np.int64))


@lru_cache(maxsize=64)
def jobs_of(scissor: PixelBox, threads: int | None) -> NDArray[np.int64]:
    """Where each job starts among the tiles, and where the last stops.

    Memory takes whole rows of a backdrop twice as fast as halves of them. So a job is a row of
    tiles, but for the last few, which are single so that the `threads` finish together. With None,
    all are single.
    """
    tiles = tiles_of(scissor)
    columns = int(np.count_nonzero(tiles[:, 1] == scissor[1]))
    rows = max(len(tiles) // columns - threads + 1, 0) // threads * threads if threads else 0
    starts = [*range(0, rows * columns, columns), *range(rows * columns, len(tiles) + 1)]
    return read_only(np.array(starts, dtype=np.int64))


@kernel
def paint_tiles(
    canvas: Canvas,
    backdrop: Ints,
    clears_residuals: bool,
    tiles: NDArray[np.int64],
    jobs: NDArray[np.int64],
    members: Members,
    count: int,
    packs: Doubles,
    slots: Ints,
    scratch: Scratch,
    tickets: Ints,
) -> None:
    """Paint tiles until none is left. Threads that share `tickets` share the jobs."""
    number = last_of_job = 0
    while True:
        number += 1
        if number > last_of_job:
            job = take_ticket(tickets, 0)
            if job >= len(jobs) - 1:
                return
            number, last_of_job = int(jobs[job]), int(jobs[job + 1]) - 1
            if len(backdrop):
                box = tiles[number, 0], tiles[number, 1], tiles[last_of_job, 2], tiles[number, 3]
                _copy_backdrop(canvas.pixels, backdrop, box)
        left, top = tiles[number, 0], tiles[number, 1]
        tile = left, top, tiles[number, 2], tiles[number, 3]
        width, height = (tile[2] - left) * ONE, (tile[3] - top) * ONE
        # Strips follow the target's cache lines. That moves only whole cells, and changes no pixel.
        shift = np.int64(canvas.pixels.ctypes.data) // 4 + left & STRIP - 1

        found = _find_members(members.boxes, count, tile, scratch.queue)
        if clears_residuals:
            _clear_residuals(canvas.residuals, members, scratch.queue, found, tile)
        first, cursor = 0, START
        while first < found:
            last = min(found, first + GROUP_EDGES)
            edges, stop, cursor = _gather(scratch, members, first, last, cursor, packs, slots, tile)
            cut_pieces(scratch, plan_cuts(scratch, edges, width, height), width, height, shift)
            _paint_group(canvas, scratch, members, first, stop, tile, shift)
            first = stop - (cursor.done > 0)


@stage
def _copy_backdrop(pixels: Ints, backdrop: Ints, tile: PixelBox) -> None:
    for y in range(tile[1], tile[3]):
        source, target = min(y, len(backdrop) - 1) * pixels.shape[1], y * pixels.shape[1]
        # A store that straddles two cache lines is much slower.
        aligned = tile[0] + (-(np.int64(pixels.ctypes.data) // 4 + target + tile[0]) & STRIP - 1)
        for x in range(aligned - STRIP, tile[2], STRIP):
            if (x >= tile[0]) & (x + STRIP <= tile[2]):
                store(pixels, target + x, load(backdrop, source + x, STRIP))
            else:
                ours = (counting(STRIP) >= tile[0] - x) & (counting(STRIP) < tile[2] - x)
                store_some(pixels, target + x, load_some(backdrop, source + x, ours), ours)


@stage
def _clear_residuals(
    residuals: Longs, members: Members, queue: Ints, found: int, tile: PixelBox
) -> None:
    """Under the faint members, or in all the tile once that is less work."""
    boxes, spare = members.boxes, (tile[2] - tile[0]) * (tile[3] - tile[1]) // 4
    for index in range(found):
        member = np.uint32(queue[index])
        if members.words[member, FLAGS] & IS_FAINT:
            # A bar's blocks run past its box.
            left, right = max(boxes[0, member], tile[0]), min(boxes[2, member] + BLOCK, tile[2])
            top, bottom = max(boxes[1, member], tile[1]), min(boxes[3, member] + BLOCK, tile[3])
            spare -= (right - left + STRIP) * (bottom - top)
            _clear(residuals, tile if spare < 0 else (left, top, right, bottom))
            if spare < 0:
                return


@stage
def _clear(residuals: Longs, box: PixelBox) -> None:
    for y in range(np.uint64(box[1]), np.uint64(box[3])):
        for x in range(np.uint64(box[0]), np.uint64(box[2])):
            residuals[y, x] = 0


@stage
def _find_members(boxes: Shorts, count: int, tile: PixelBox, queue: Ints) -> int:
    found, row = 0, boxes.shape[1]
    for first in range(0, count, SCAN):
        near = bits(
            (load(boxes, first, SCAN) < tile[2])
            & (load(boxes, row + first, SCAN) < tile[3])
            & (load(boxes, 2 * row + first, SCAN) > tile[0])
            & (load(boxes, 3 * row + first, SCAN) > tile[1])
        )
        if count - first < SCAN:
            near &= np.uint64((1 << count - first) - 1)
        while near:
            queue[np.uint64(found)] = first + lowest_bit(near)
            near &= near - np.uint64(1)
            found += 1
    return found


@stage
def _gather(
    scratch: Scratch,
    members: Members,
    first: int,
    last: int,
    cursor: Cursor,
    packs: Doubles,
    slots: Ints,
    tile: PixelBox,
) -> tuple[int, int, Cursor]:
    """List a group of edges from the queue. Give their number, and where the group stops."""
    m, used, index, bottom = members.matrices, 0, first, float((tile[3] - tile[1]) * ONE)
    while index < last and used < GROUP_EDGES:
        member = np.uint32(scratch.queue[np.uint32(index)])
        prefetch(m, 8 * scratch.queue[np.uint32(index + _LOOK_AHEAD)])
        entry = np.uint32(index - first)
        index += 1
        if members.words[member, FLAGS] & IS_BAR:
            continue
        a, b, c, d = m[member, 0] * ONE, m[member, 1] * ONE, m[member, 2] * ONE, m[member, 3] * ONE
        e, f = (m[member, 4] - tile[0]) * ONE, (m[member, 5] - tile[1]) * ONE
        number = np.uint32(members.words[member, OUTLINE])
        outline, matrix = (int(slots[number, 0]), int(slots[number, 1])), (a, b, c, d, e, f)

        down = abs(b) + abs(d)
        overhang = max(down - f, 0.0) + max(f + down - bottom, 0.0)
        if overhang < SMALL_OVERHANG * ONE and abs(a) + abs(c) < TILE_WIDTH * ONE:
            used, cursor = add_untrimmed(scratch.edges, used, packs, outline, matrix, cursor.done)
        else:
            used, cursor = add_trimmed(scratch, used, packs, outline, matrix, bottom, cursor)

        is_complete = cursor.done >= outline[1]
        scratch.group[entry, 0] = used
        scratch.group[entry, 1] = _column(cursor.low - ONE)
        scratch.group[entry, 2] = _column(cursor.high) + 2 if is_complete else -STRIP
        cursor = START if is_complete else cursor
    return used, index, cursor


@stage
def _column(x: float) -> int:
    return int(min(max(0.0, x * (1 / ONE)), float(TILE_WIDTH)))


@stage
def _paint_group(
    canvas: Canvas,
    scratch: Scratch,
    members: Members,
    first: int,
    stop: int,
    tile: PixelBox,
    shift: int,
) -> None:
    m, words, boxes = members
    piece = 0
    for entry in range(stop - first):
        member = np.uint32(scratch.queue[np.uint32(first + entry)])
        left, right = max(boxes[0, member], tile[0]), min(boxes[2, member], tile[2])
        top, bottom = max(boxes[1, member], tile[1]), min(boxes[3, member], tile[3])
        ink = Ink(words[member, COLOR], words[member, ALPHA], words[member, FLAGS] >= IS_FAINT)
        if words[member, FLAGS] & IS_BAR:
            row = m[member, 0], m[member, 1], m[member, 2], m[member, 3], m[member, 4], m[member, 5]
            # Compiled twice, so that the usual loop has no residuals to hold registers for.
            if ink.is_faint:
                paint_bar(canvas, tile, (left, top, right, bottom), row, ink)
            else:
                plain = Ink(ink.color, ink.alpha, False)
                paint_bar(canvas, tile, (left, top, right, bottom), row, plain)
            continue

        # Columns count from the start of the tile's first strip.
        start = tile[0] - shift
        origin, edges = left - start >> STRIP_BITS, scratch.group[entry, 0]
        pieces = scratch.piece_stops[np.uint32(edges - 1)] if edges else 0
        add_pieces(scratch, piece, pieces, (origin * STRIP_ROWS + top - tile[1]) * STRIP)
        piece = pieces
        low = max(left, min(tile[0] + scratch.group[entry, 1], right - 1)) - start
        high = min(right, tile[0] + scratch.group[entry, 2]) - start
        for strip in range(low >> STRIP_BITS, high + STRIP - 1 >> STRIP_BITS):
            paint_strip(canvas, tile, start + strip * STRIP, top, ink, scratch, strip - origin)
