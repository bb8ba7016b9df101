"""Paints a crowd of paths into an array of pixels."""

import math
from collections.abc import Callable

import numpy as np

from vivant.geometry.arrays import read_only
from vivant.geometry.path import Path
from vivant.geometry.transform import IDENTITY, Transform
from vivant.paint.kernels.arrays import Bytes, Ints, Longs
from vivant.paint.kernels.crowds.blend import Canvas
from vivant.paint.kernels.crowds.layout import BATCH, OUTLINE, per_thread
from vivant.paint.kernels.crowds.place import Rounding, place_members
from vivant.paint.kernels.crowds.tangled import tangled_members
from vivant.paint.kernels.crowds.tiles import jobs_of, paint_tiles, tiles_of
from vivant.paint.kernels.paths.outlines import Outlines, borrow_outlines
from vivant.paint.kernels.threads import run_bands, run_together, thread_count
from vivant.paint.plan.boxes import PixelBox, area_of
from vivant.paint.plan.faint import FAINT
from vivant.picture.constructors.crowds import crowd as make_crowd
from vivant.picture.nodes import Crowd

_NO_MASK = read_only(np.zeros((0, 0), dtype=np.uint8))
_NO_BACKDROP = read_only(np.zeros((0, 0), dtype=np.int32))
_NO_RESIDUALS = np.zeros((0, 0), dtype=np.int64)
# Placing fewer members than this takes less time than waking another thread.
_PLACED_AT_ONCE = 4096
# Painting this much takes about as long as waking one.
_EFFORT_OF_THREAD = 200_000
_COPIED_FOR_EACH_PAINTED = 4
# Under this effort for each pixel, a quick copy of the backdrop matters more than even shares.
_SPARSE = 4
# Down to this alpha, dithering errs by about one level.
_CARRY_BELOW = 1 / 16
_LARGEST_SIDE = np.iinfo(np.int16).max
_ANY_BOX = Path.rect(-1, -1, _LARGEST_SIDE + 2, _LARGEST_SIDE + 2)


def fill_crowd(
    target: Bytes,
    crowd: Crowd,
    transform: Transform,
    *,
    clip: tuple[int, int, int, int] | None = None,
    mask: Bytes | None = None,
    adds: bool = False,
    backdrop: Bytes | None = None,
    residuals: Callable[[], Longs] | None = None,
    by_alpha: bool = False,
) -> None:
    """Blend a crowd of paths over `target`: contiguous (h, w, 4) premultiplied RGBA.

    `transform` takes the crowd's units to pixels. Nothing changes outside `clip`, which is
    (left, top, right, bottom). `mask` is (h, w) coverage out of 255 that thins every member.
    With `adds`, members add light. `backdrop` is pixels for the clip to start from: as many rows
    as the target has, or one for all. It is copied as it is needed, and so stays in the cache.
    The pixels are the same for any number of threads.

    What rounding leaves over from a faint member goes into the next, so thousands of coats reach
    their colour. `residuals` gives (h, w) int64, at first zeros, that carry it between calls.
    A thin member counts as faint too, unless `by_alpha`.
    """
    canvas = _canvas(target, mask, adds)
    under = _backdrop(target, backdrop)
    height, width = canvas.pixels.shape
    left, top, right, bottom = map(int, clip or (0, 0, width, height))
    scissor = max(left, 0), max(top, 0), min(right, width), min(bottom, height)
    count = len(crowd.at)
    if scissor[0] >= scissor[2] or scissor[1] >= scissor[3]:
        return
    faint = math.inf if adds else FAINT
    pen_width = float(crowd.stroke.width) if crowd.stroke else math.inf
    rounding = Rounding(faint, faint if residuals else _CARRY_BELOW, pen_width, float(by_alpha))
    with borrow_outlines(crowd) as outlines:
        for first in range(0, max(count, 1), BATCH):
            batch = range(first, min(first + BATCH, count))
            effort, has_faint = _place(crowd, batch, outlines, transform, scissor, rounding)
            clears = False
            if (has_faint or outlines.has_tangled) and not len(canvas.residuals):
                # The last batch clears only what it needs, a tile at a time.
                clears = batch.stop == count and not (residuals or outlines.has_tangled)
                allocate = np.empty if clears else np.zeros
                made = residuals() if residuals else allocate((height, width), np.int64)
                canvas = canvas._replace(residuals=made.reshape(height, width))
            if len(under):
                effort += 1 + width * height // _COPIED_FOR_EACH_PAINTED
            if outlines.has_tangled:
                _paint(canvas, under, False, 0, outlines, scissor, effort)
                _paint_with_tangled(canvas, crowd, batch, outlines, transform, scissor, rounding)
            elif effort:
                _paint(canvas, under, clears, len(batch), outlines, scissor, effort)
            under = _NO_BACKDROP


def _paint_with_tangled(
    canvas: Canvas,
    crowd: Crowd,
    batch: range,
    outlines: Outlines,
    transform: Transform,
    scissor: PixelBox,
    rounding: Rounding,
) -> None:
    """Each tangled member is painted as its box, with its coverage as the mask."""

    def paint_between(start: int, stop: int) -> None:
        effort, _ = _place(crowd, batch[start:stop], outlines, transform, scissor, rounding)
        if effort:
            _paint(canvas, _NO_BACKDROP, False, stop - start, outlines, scissor, effort)

    target, mask = canvas.pixels[..., None].view(np.uint8), np.empty(canvas.pixels.shape, np.uint8)
    done = 0
    for row, box, coverage in tangled_members(per_thread.members, len(batch), outlines):
        paint_between(done, row)
        done, within = row + 1, np.s_[box[1] : box[3], box[0] : box[2]]
        mask[within] = coverage * (canvas.mask[within] / 255) if len(canvas.mask) else coverage
        block = make_crowd(_ANY_BOX, [(0, 0)], color=crowd.color[batch[row]][None])
        adds, residuals = canvas.adds, lambda: canvas.residuals
        fill_crowd(target, block, IDENTITY, clip=box, mask=mask, adds=adds, residuals=residuals)
    paint_between(done, len(batch))


def _canvas(target: Bytes, mask: Bytes | None, adds: bool) -> Canvas:
    """The kernel checks no bounds, so the arrays are checked here."""
    is_rgba = target.dtype == np.uint8 and target.ndim == 3 and target.shape[2] == 4
    if not (is_rgba and target.flags.carray and max(target.shape) <= _LARGEST_SIDE):
        raise ValueError("The target must be a writable, contiguous (h, w, 4) array of uint8.")
    if mask is not None and mask.shape != target.shape[:2]:
        raise ValueError(f"The mask must have shape {target.shape[:2]}, not {mask.shape}.")
    coverage = _NO_MASK if mask is None else read_only(np.ascontiguousarray(mask, np.uint8).view())
    return Canvas(target.view(np.int32).reshape(target.shape[:2]), coverage, adds, _NO_RESIDUALS)


def _backdrop(target: Bytes, backdrop: Bytes | None) -> Ints:
    if backdrop is None:
        return _NO_BACKDROP
    if backdrop.shape not in (target.shape, (1, *target.shape[1:])):
        raise ValueError(
            f"The backdrop must be {target.shape} or one such row, not {backdrop.shape}."
        )
    return read_only(np.ascontiguousarray(backdrop, np.uint8).view(np.int32)[..., 0])


def _place(
    crowd: Crowd,
    batch: range,
    outlines: Outlines,
    transform: Transform,
    scissor: PixelBox,
    rounding: Rounding,
) -> tuple[int, bool]:
    """Place a batch and make its outlines. Give its effort, and whether any member is faint."""
    members = per_thread.members
    a, b, c, d, e, f = map(float, transform)
    given = crowd.at, crowd.angle, crowd.scale_by, crowd.pose, crowd.color
    known = outlines.frames, outlines.slots, (a, b, c, d, e, f), transform.stretch, scissor
    results: list[tuple[int, bool, bool]] = []

    def place(start: int, stop: int) -> None:
        results.append(place_members(*given, *known, rounding, members, batch.start, start, stop))

    bands = max(len(batch) // _PLACED_AT_ONCE, 1)
    run_bands(place, 0, len(batch), len(batch) // bands + 1)
    efforts, are_missing, have_faint = zip((0, False, False), *results, strict=True)
    if any(are_missing):
        is_seen = members.boxes[2, : len(batch)] > 0
        outlines.make(members.words[: len(batch), OUTLINE][is_seen])
    return sum(efforts), any(have_faint)


def _paint(
    canvas: Canvas,
    backdrop: Ints,
    clears: bool,
    count: int,
    outlines: Outlines,
    scissor: PixelBox,
    effort: int,
) -> None:
    tiles, tickets = tiles_of(scissor), np.zeros(1, dtype=np.int32)
    most = min(len(tiles), 1 + effort // _EFFORT_OF_THREAD)
    is_mostly_copied = len(backdrop) > 0 and effort < _SPARSE * area_of(scissor)
    jobs = jobs_of(scissor, min(most, thread_count()) if is_mostly_copied else None)
    where = canvas, backdrop, clears, tiles, jobs
    what = per_thread.members, count, outlines.packs, outlines.slots
    run_together(lambda: paint_tiles(*where, *what, per_thread.scratch, tickets), most)
