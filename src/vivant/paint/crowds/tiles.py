"""The loop that each thread runs: take a tile, find its members, and paint them in order."""

import numpy as np

from vivant.paint.crowds.blend import Canvas, blend_strip
from vivant.paint.crowds.edges import add_trimmed, add_whole
from vivant.paint.crowds.lanes import bits, counting, load, lowest_bit, prefetch, take_ticket
from vivant.paint.crowds.layout import (
    ALPHA,
    COLOR,
    ONE,
    OUTLINE,
    SCAN,
    STRIP,
    STRIP_BITS,
    TILE_HEIGHT,
    TILE_WIDTH,
    Doubles,
    Ints,
    Members,
    Scratch,
    Shorts,
)
from vivant.paint.crowds.place import Window
from vivant.paint.jit import kernel, stage

# Up to this many pixels outside the tile, cutting all of a member is cheaper than trimming it.
_SMALL_OVERHANG = 64
# How many members ahead to start fetching.
_LOOK_AHEAD = 4


@kernel
def paint_tiles(
    canvas: Canvas,
    window: Window,
    members: Members,
    count: int,
    packs: Doubles,
    slots: Ints,
    scratch: Scratch,
    tickets: Ints,
) -> None:
    """Paint tiles of the window until none is left. Threads that share `tickets` share the work."""
    columns = (window[2] - window[0] + TILE_WIDTH - 1) // TILE_WIDTH
    while True:
        ticket = take_ticket(tickets, 0)
        left = window[0] + ticket % columns * TILE_WIDTH
        top = window[1] + ticket // columns * TILE_HEIGHT
        if top >= window[3]:
            return
        tile = left, top, min(left + TILE_WIDTH, window[2]), min(top + TILE_HEIGHT, window[3])
        for index in range(_find_members(members.boxes, count, tile, scratch.queue)):
            prefetch(members.matrices, 8 * scratch.queue[index + _LOOK_AHEAD])
            member = np.uint32(scratch.queue[index])
            _paint_member(canvas, tile, members, member, packs, slots, scratch)


@stage
def _find_members(boxes: Shorts, count: int, tile: Window, queue: Ints) -> int:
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
def _paint_member(
    canvas: Canvas,
    tile: Window,
    members: Members,
    member: np.uint32,
    packs: Doubles,
    slots: Ints,
    scratch: Scratch,
) -> None:
    m, words, boxes = members
    left, top = max(boxes[0, member], tile[0]), max(boxes[1, member], tile[1])
    width, height = min(boxes[2, member], tile[2]) - left, min(boxes[3, member], tile[3]) - top
    a, b, c, d = m[member, 0] * ONE, m[member, 1] * ONE, m[member, 2] * ONE, m[member, 3] * ONE
    matrix = a, b, c, d, (m[member, 4] - left) * ONE, (m[member, 5] - top) * ONE
    # Strips follow the target's cache lines. That moves only whole cells, so it changes no pixel.
    shift = (np.int64(canvas.pixels.ctypes.data) // 4 + left) & STRIP - 1
    outline = np.uint32(words[member, OUTLINE])
    first, count, box = slots[outline, 0], slots[outline, 1], (width, height, shift)

    is_low = 2 * (abs(b) + abs(d)) < (height + _SMALL_OVERHANG) * ONE
    if is_low and abs(a) + abs(c) < TILE_WIDTH * ONE:
        add_whole(scratch, packs, first, count, matrix, box)
        start, stop = 0, width
    else:
        start, stop = add_trimmed(scratch, packs, first, count, matrix, box)

    ink = words[member, COLOR], words[member, ALPHA]
    for strip in range(start + shift >> STRIP_BITS, stop + shift + STRIP - 1 >> STRIP_BITS):
        corner = left - shift + strip * STRIP, top
        blend_strip(canvas, scratch, strip, corner, (tile[0], tile[2]), ink)
