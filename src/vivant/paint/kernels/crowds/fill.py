"""Paints a crowd of paths into an array of pixels."""

import numpy as np

from vivant.geometry.arrays import read_only
from vivant.geometry.transform import Transform
from vivant.paint.kernels.crowds.blend import Canvas
from vivant.paint.kernels.crowds.layout import (
    BATCH,
    OUTLINE,
    Bytes,
    Ints,
    Window,
    per_thread,
)
from vivant.paint.kernels.crowds.outlines import Outlines, borrow_outlines
from vivant.paint.kernels.crowds.place import place_members
from vivant.paint.kernels.crowds.tiles import paint_tiles, tiles_of
from vivant.paint.kernels.threads import run_bands, run_together
from vivant.picture.nodes import Crowd

_NO_MASK = read_only(np.zeros((0, 0), dtype=np.uint8))
_NO_GROUND = read_only(np.zeros((0, 0), dtype=np.int32))
# Placing fewer members than this takes less time than waking another thread.
_PLACED_AT_ONCE = 8192
# Painting this much takes about as long as waking one.
_EFFORT_OF_THREAD = 200_000
_LAID_FOR_EACH_PAINTED = 4
_LARGEST_SIDE = np.iinfo(np.int16).max


def fill_crowd(
    target: Bytes,
    crowd: Crowd,
    transform: Transform,
    *,
    clip: tuple[int, int, int, int] | None = None,
    mask: Bytes | None = None,
    adds: bool = False,
    ground: Bytes | None = None,
) -> None:
    """Blend a crowd of paths over `target`: contiguous (h, w, 4) premultiplied RGBA.

    `transform` takes the crowd's units to pixels. Nothing changes outside `clip`, which is
    (left, top, right, bottom). `mask` is (h, w) coverage out of 255 that thins every member.
    With `adds`, members add light. `ground` is pixels for the clip to start from: as many rows as
    the target has, or one for all. Laying it a tile at a time leaves each in the cache to paint on.
    The pixels are the same for any number of threads.
    """
    canvas = _canvas(target, mask, adds)
    under = _ground(target, ground)
    height, width = canvas.pixels.shape
    left, top, right, bottom = map(int, clip or (0, 0, width, height))
    window = max(left, 0), max(top, 0), min(right, width), min(bottom, height)
    count = len(crowd.at)
    if window[0] >= window[2] or window[1] >= window[3]:
        return
    with borrow_outlines(crowd) as outlines:
        for first in range(0, max(count, 1), BATCH):
            batch = range(first, min(first + BATCH, count))
            effort = _place(crowd, batch, outlines, transform, window)
            if len(under):
                effort += 1 + width * height // _LAID_FOR_EACH_PAINTED
            if effort:
                _paint(canvas, under, len(batch), outlines, window, effort)
            under = _NO_GROUND


def _canvas(target: Bytes, mask: Bytes | None, adds: bool) -> Canvas:
    """The kernel checks no bounds, so the arrays are checked here."""
    is_rgba = target.dtype == np.uint8 and target.ndim == 3 and target.shape[2] == 4
    if not (is_rgba and target.flags.carray and max(target.shape) <= _LARGEST_SIDE):
        raise ValueError("The target must be a writable, contiguous (h, w, 4) array of uint8.")
    if mask is not None and mask.shape != target.shape[:2]:
        raise ValueError(f"The mask must have shape {target.shape[:2]}, not {mask.shape}.")
    coverage = _NO_MASK if mask is None else read_only(np.ascontiguousarray(mask, np.uint8).view())
    return Canvas(target.view(np.int32).reshape(target.shape[:2]), coverage, adds)


def _ground(target: Bytes, ground: Bytes | None) -> Ints:
    if ground is None:
        return _NO_GROUND
    if ground.shape not in (target.shape, (1, *target.shape[1:])):
        raise ValueError(f"The ground must be {target.shape} or one such row, not {ground.shape}.")
    return read_only(np.ascontiguousarray(ground, np.uint8).view(np.int32)[..., 0])


def _place(
    crowd: Crowd, batch: range, outlines: Outlines, transform: Transform, window: Window
) -> int:
    """Place a batch and make the outlines that it needs. Give the effort of painting it."""
    members = per_thread.members
    a, b, c, d, e, f = map(float, transform)
    given = crowd.at, crowd.angle, crowd.scale_by, crowd.pose, crowd.color
    known = outlines.frames, outlines.slots, (a, b, c, d, e, f), transform.stretch, window
    results: list[tuple[int, bool]] = []

    def place(start: int, stop: int) -> None:
        results.append(place_members(*given, *known, members, batch.start, start, stop))

    run_bands(place, 0, len(batch), _PLACED_AT_ONCE)
    if any(is_missing for _, is_missing in results):
        is_seen = members.boxes[2, : len(batch)] > 0
        outlines.make(members.words[: len(batch), OUTLINE][is_seen])
    return sum(effort for effort, _ in results)


def _paint(
    canvas: Canvas, ground: Ints, count: int, outlines: Outlines, window: Window, effort: int
) -> None:
    tiles, tickets = tiles_of(window), np.zeros(1, dtype=np.int32)
    shared = canvas, ground, tiles, per_thread.members, count, outlines.packs, outlines.slots
    threads = min(len(tiles), 1 + effort // _EFFORT_OF_THREAD)
    run_together(lambda: paint_tiles(*shared, per_thread.scratch, tickets), threads)
