"""One sheet of pixels over another: faded, clipped, blended, or slid by part of a pixel."""

import math
from typing import get_args

import numpy as np

from vivant.geometry.arrays import Point, read_only
from vivant.paint.kernels.crowds.lanes import (
    Lanes,
    at_least,
    at_most,
    bits,
    convert,
    counting,
    magnitude,
    view,
    where,
)
from vivant.paint.kernels.crowds.layout import Bytes, Ints
from vivant.paint.kernels.jit import kernel, stage
from vivant.paint.kernels.shading import rgba
from vivant.paint.kernels.shading.rgba import RUN, WHOLE, Ink
from vivant.paint.raster import Raster, Window, area_of, full_window, overlap
from vivant.picture.nodes import Blend

_MODES = get_args(Blend)
_NORMAL, _ADD, _MULTIPLY, _SCREEN, _OVERLAY, _DARKEN, _LIGHTEN = map(
    _MODES.index, ("normal", "add", "multiply", "screen", "overlay", "darken", "lighten")
)
_HALVES = 2 * RUN
NO_MASK = read_only(np.zeros((0, 0), dtype=np.uint8))


def composite(
    target: Raster,
    source: Raster,
    at: Point,
    window: Window,
    alpha: float = 1.0,
    mode: Blend = "normal",
    mask: Bytes | None = None,
) -> None:
    """Blend `source`, with its top left at `at`, into a window of `target`, which is another array.

    `mask` is coverage out of 255, with its top left at that of the window.
    """
    (x, across), (y, down) = (divmod(round(256 * each), 256) for each in at)
    height, width = source.shape[:2]
    reach = x, y, x + width + math.ceil(across / 256), y + height + math.ceil(down / 256)
    box = overlap(overlap(window, full_window(target)), reach)
    if area := area_of(box):
        sheets = rgba.words(target), rgba.fixed(source), (x, y, across << 8, down << 8)
        cover = NO_MASK if mask is None else read_only(mask), window[:2]
        effect = round(alpha * WHOLE), _MODES.index(mode)
        rgba.share_out(_composite, area, *sheets, *cover, *effect, box)


@kernel
def _composite(
    target: Ints,
    source: Ints,
    place: tuple[int, int, int, int],
    mask: Bytes,
    corner: tuple[int, int],
    alpha: int,
    mode: int,
    box: Window,
    tickets: Ints,
) -> None:
    left, top, across, down = place
    while True:
        band = rgba.next_band(tickets, box)
        if band[0] >= box[3]:
            return
        for y in range(band[0], band[1]):
            for x in range(box[0], box[2], RUN):
                ink = _slid(source, x - left, y - top, across, down)
                if not bits(view(ink[1], np.uint32) > WHOLE):
                    continue
                ink = rgba.thinned(ink, rgba.everywhere(alpha))
                if len(mask):
                    ink = rgba.masked(ink, rgba.read(mask, x - corner[0], y - corner[1]))
                rgba.write(target, x, y, box[2], _blended(rgba.read(target, x, y), ink, mode))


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


@stage
def _blended(run: Lanes, ink: Ink, mode: int) -> Lanes:
    if mode == _NORMAL:
        return rgba.over(run, ink)
    even, odd = rgba.split(run)
    if mode == _ADD:
        even, odd = even + at_most(ink[0], 0xFF00 - even), odd + at_most(ink[1], 0xFF00 - odd)
        return rgba.rounded((even, odd))
    under, above = _unit(rgba.high_halves(odd)), _unit(rgba.high_halves(ink[1]))
    even = _mix(_unit(even), _unit(ink[0]), under, above, mode)
    odd = _mix(_unit(odd), _unit(ink[1]), under, above, mode)
    odd = where((counting(_HALVES) & 1) > 0, under + above - under * above, odd)
    return rgba.rounded((_levels(even), _levels(odd)))


@stage
def _unit(half: Lanes) -> Lanes:
    return convert(half, np.float32) * (1 / 0xFF00)


@stage
def _levels(unit: Lanes) -> Lanes:
    return convert(convert(at_most(at_least(unit, 0), 1) * 0xFF00, np.int32), np.uint16)


@stage
def _mix(old: Lanes, new: Lanes, under: Lanes, above: Lanes, mode: int) -> Lanes:
    """W3C's separable modes, on premultiplied colours whose alphas are `under` and `above`."""
    product, old_part, new_part = old * new, old * above, new * under
    if mode == _MULTIPLY:
        both = product
    elif mode == _SCREEN:
        both = old_part + new_part - product
    elif mode == _OVERLAY:
        lit = under * above - 2 * (under - old) * (above - new)
        both = where(2 * old <= under, 2 * product, lit)
    elif mode == _DARKEN:
        both = at_most(old_part, new_part)
    elif mode == _LIGHTEN:
        both = at_least(old_part, new_part)
    else:
        both = magnitude(old_part - new_part)
    return old - old_part + new - new_part + both
