"""One raster over another: faded, clipped, blended, or slid by part of a pixel."""

import math

import numpy as np

from vivant.geometry.arrays import Point, read_only
from vivant.paint.kernels.arrays import Bytes, Ints, Singles
from vivant.paint.kernels.jit import kernel, stage
from vivant.paint.kernels.lanes import bits, convert, load, repeat, store, view
from vivant.paint.kernels.shading import rgba
from vivant.paint.kernels.shading.backdrop import (
    NO_BACKDROP,
    backdrop_words,
    copy_span,
    next_band_on,
)
from vivant.paint.kernels.shading.blend_modes import MULTIPLY, NORMAL, blended, combined
from vivant.paint.kernels.shading.rgba import FULL, RUN, Ink
from vivant.paint.plan.boxes import PixelBox, area_of, overlap
from vivant.paint.raster import Raster, box_of
from vivant.picture.color import Color
from vivant.picture.effects import BLEND_MODES, BlendMode

# In place of a blend mode: the source replaces the target, as far as it is let through.
_REPLACE = -1
NO_MASK = read_only(np.zeros((0, 0), dtype=np.uint8))


def composite(
    target: Raster,
    source: Raster,
    at: Point,
    scissor: PixelBox,
    alpha: float = 1.0,
    mode: BlendMode = "normal",
    mask: Bytes | None = None,
    backdrop: Raster | None = None,
) -> None:
    """Blend `source`, with its top left at `at`, into a box of `target`, which is another array.

    `mask` is coverage out of 255, with its top left at that of the scissor. Only the modes up
    to "multiply" take parts of a pixel in `at`. With a `backdrop`, the target starts as that.
    """
    (x, across), (y, down) = (divmod(round(256 * each), 256) for each in at)
    height, width = source.shape[:2]
    reach = x, y, x + width + math.ceil(across / 256), y + height + math.ceil(down / 256)
    box = overlap(overlap(scissor, box_of(target)), reach)
    if area := area_of(box if backdrop is None else box_of(target)):
        number, place = BLEND_MODES.index(mode), (x, y, across << 8, down << 8)
        rasters = rgba.words(target), backdrop_words(target, backdrop), rgba.source_words(source)
        cover = NO_MASK if mask is None else read_only(mask), scissor[:2]
        work = _composite if number <= MULTIPLY else _blend
        rgba.run_in_bands(work, area, *rasters, place, *cover, round(alpha * FULL), number, box)


def mix(target: Raster, source: Raster, box: PixelBox, alpha: float, mask: Bytes | None) -> None:
    """Move a box of `target` towards `source`, by alpha and mask. Both lie on the box."""
    rasters = rgba.words(target), NO_BACKDROP, rgba.source_words(source), (box[0], box[1], 0, 0)
    cover = NO_MASK if mask is None else read_only(mask), box[:2]
    rgba.run_in_bands(_blend, area_of(box), *rasters, *cover, round(alpha * FULL), _REPLACE, box)


def apply_color(pixels: Raster, color: Color, *, replaces: bool) -> None:
    """Multiply each colour by an opaque one, or replace it with that. Alpha stays."""
    box = box_of(pixels)
    rgb = np.array(color[:3], dtype=np.float32)
    rgba.run_in_bands(_apply_color, area_of(box), rgba.words(pixels), rgb, replaces, box)


@kernel
def _composite(
    target: Ints,
    backdrop: Ints,
    source: Ints,
    place: tuple[int, int, int, int],
    mask: Bytes,
    corner: tuple[int, int],
    alpha: int,
    mode: int,
    box: PixelBox,
    tickets: Ints,
) -> None:
    left, top, across, down = place
    is_plain = mode == NORMAL and not (across or down or len(mask))
    # The commonest kind gets a loop with nothing left to decide. It reads the backdrop in place of
    # the target, which saves a pass.
    rest = box[2] - (box[2] - box[0]) % RUN if is_plain else box[0]
    (height, width, _), starts_anew = target.shape, len(backdrop) > 0
    while True:
        band = rgba.next_band(tickets, (0, 0, width, height) if starts_anew else box)
        if band[0] >= band[1]:
            return
        for y in range(band[0], band[1]):
            if starts_anew and not (box[1] <= y < box[3] and box[0] < box[2]):
                copy_span(target, backdrop, y, 0, width)
                continue
            start, shift = y * width, (y - top) * source.shape[1] - left
            under = min(y, len(backdrop) - 1) * width
            for x in range(box[0], rest, RUN):
                run = load(source, shift + x, RUN)
                ink = rgba.scaled(rgba.split(run), rgba.everywhere(alpha))
                if starts_anew:
                    store(target, start + x, rgba.over(load(backdrop, under + x, RUN), ink))
                elif bits(view(run, np.uint32) > 0):
                    store(target, start + x, rgba.over(load(target, start + x, RUN), ink))
            if starts_anew:
                copy_span(target, backdrop, y, 0, box[0])
                copy_span(target, backdrop, y, rest, width)
            for x in range(rest, box[2], RUN):
                ink = _slid(source, x - left, y - top, across, down)
                if not bits(view(ink[1], np.uint32) > FULL):
                    continue
                ink = rgba.scaled(ink, rgba.everywhere(alpha))
                if len(mask):
                    ink = rgba.masked(ink, rgba.read(mask, x - corner[0], y - corner[1]))
                rgba.write(target, x, y, box[2], combined(rgba.read(target, x, y), ink, mode))


@stage
def _slid(source: Ints, x: int, y: int, across: int, down: int) -> Ink:
    ink = _slid_across(source, x, y, across)
    if down:
        return rgba.mixed(ink, _slid_across(source, x, y - 1, across), rgba.everywhere(down))
    return ink


@stage
def _slid_across(source: Ints, x: int, y: int, across: int) -> Ink:
    ink = rgba.split(rgba.read(source, x, y))
    if across:
        return rgba.mixed(ink, rgba.split(rgba.read(source, x - 1, y)), rgba.everywhere(across))
    return ink


@kernel
def _blend(
    target: Ints,
    backdrop: Ints,
    source: Ints,
    place: tuple[int, int, int, int],
    mask: Bytes,
    corner: tuple[int, int],
    alpha: int,
    mode: int,
    box: PixelBox,
    tickets: Ints,
) -> None:
    while True:
        band = next_band_on(target, backdrop, tickets, box)
        if band[0] >= box[3]:
            return
        for y in range(band[0], band[1]):
            for x in range(box[0], box[2], RUN):
                new = rgba.read(source, x - place[0], y - place[1])
                if mode != _REPLACE and not bits(view(new, np.uint32) > 0):
                    continue
                old, cover = rgba.read(target, x, y), repeat(np.float32(alpha / FULL), RUN)
                if len(mask):
                    levels = convert(rgba.read(mask, x - corner[0], y - corner[1]), np.int32)
                    cover = cover * convert(levels, np.float32) * (1 / 255)
                if mode == _REPLACE:
                    share = rgba.spread(convert(cover * FULL + 0.25, np.int32))
                    new = rgba.rounded(rgba.mixed(rgba.split(old), rgba.split(new), share))
                else:
                    new = blended(old, new, cover, mode)
                rgba.write(target, x, y, box[2], new)


@kernel
def _apply_color(pixels: Ints, rgb: Singles, replaces: bool, box: PixelBox, tickets: Ints) -> None:
    while True:
        band = rgba.next_band(tickets, box)
        if band[0] >= box[3]:
            return
        for y in range(band[0], band[1]):
            for x in range(0, box[2], RUN):
                old = rgba.read(pixels, x, y)
                new = rgba.level(rgba.channel(old, 3), 3)
                for index in range(3):
                    given = rgba.channel(old, 3 if replaces else index)
                    new = new | rgba.level(given * rgb[index] + 0.5, index)
                rgba.write(pixels, x, y, box[2], new)
