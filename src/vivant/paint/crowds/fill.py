"""Paints a crowd of paths into an array of pixels."""

import numpy as np

from vivant.geometry.arrays import read_only
from vivant.geometry.transform import Transform
from vivant.paint.bands import run_bands, run_together
from vivant.paint.crowds.blend import Canvas
from vivant.paint.crowds.layout import (
    BATCH,
    OUTLINE,
    TILE_HEIGHT,
    TILE_WIDTH,
    Bytes,
    Window,
    per_thread,
)
from vivant.paint.crowds.outlines import Outlines, borrow_outlines
from vivant.paint.crowds.place import place_members
from vivant.paint.crowds.tiles import paint_tiles
from vivant.picture.nodes import Crowd

_NO_MASK = read_only(np.zeros((0, 0), dtype=np.uint8))
# Placing fewer members than this takes less time than waking another thread.
_PLACED_AT_ONCE = 8192
_LARGEST_SIDE = np.iinfo(np.int16).max


def fill_crowd(
    target: Bytes,
    crowd: Crowd,
    transform: Transform,
    *,
    clip: tuple[int, int, int, int] | None = None,
    mask: Bytes | None = None,
) -> None:
    """Blend a crowd of paths over `target`: contiguous (h, w, 4) premultiplied RGBA.

    `transform` takes the crowd's units to pixels. Nothing changes outside `clip`, which is
    (left, top, right, bottom). `mask` is (h, w) coverage out of 255 that thins every member.
    The pixels are the same for any number of threads.
    """
    canvas = _canvas(target, mask)
    height, width = canvas.pixels.shape
    left, top, right, bottom = map(int, clip or (0, 0, width, height))
    window = max(left, 0), max(top, 0), min(right, width), min(bottom, height)
    count = len(crowd.at)
    if window[0] >= window[2] or window[1] >= window[3] or count == 0:
        return
    with borrow_outlines(crowd) as outlines:
        for first in range(0, count, BATCH):
            batch = range(first, min(first + BATCH, count))
            _place(crowd, batch, outlines, transform, window)
            _paint(canvas, len(batch), outlines, window)


def _canvas(target: Bytes, mask: Bytes | None) -> Canvas:
    """The kernel checks no bounds, so the arrays are checked here."""
    is_rgba = target.dtype == np.uint8 and target.ndim == 3 and target.shape[2] == 4
    if not (is_rgba and target.flags.carray and max(target.shape) <= _LARGEST_SIDE):
        raise ValueError("The target must be a writable, contiguous (h, w, 4) array of uint8.")
    if mask is not None and mask.shape != target.shape[:2]:
        raise ValueError(f"The mask must have shape {target.shape[:2]}, not {mask.shape}.")
    coverage = _NO_MASK if mask is None else read_only(np.ascontiguousarray(mask, np.uint8).view())
    return Canvas(target.view(np.int32).reshape(target.shape[:2]), coverage)


def _place(
    crowd: Crowd, batch: range, outlines: Outlines, transform: Transform, window: Window
) -> None:
    members = per_thread.members
    a, b, c, d, e, f = map(float, transform)
    given = crowd.at, crowd.angle, crowd.scale_by, crowd.pose, crowd.color
    known = outlines.frames, outlines.slots, (a, b, c, d, e, f), transform.stretch, window
    missing: list[bool] = []

    def place(start: int, stop: int) -> None:
        missing.append(place_members(*given, *known, members, batch.start, start, stop))

    run_bands(place, 0, len(batch), _PLACED_AT_ONCE)
    if any(missing):
        is_seen = members.boxes[2, : len(batch)] > 0
        outlines.make(members.words[: len(batch), OUTLINE][is_seen])


def _paint(canvas: Canvas, count: int, outlines: Outlines, window: Window) -> None:
    shared = canvas, window, per_thread.members, count, outlines.packs, outlines.slots
    tickets = np.zeros(1, dtype=np.int32)
    left, top, right, bottom = window
    tiles = len(range(left, right, TILE_WIDTH)) * len(range(top, bottom, TILE_HEIGHT))
    run_together(lambda: paint_tiles(*shared, per_thread.scratch, tickets), tiles)
