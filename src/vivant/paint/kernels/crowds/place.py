"""Where each member lands: its matrix, its box of pixels, its ink and the outline that suits it."""

import math
from typing import NamedTuple

import numpy as np

from vivant.paint.kernels.arrays import Doubles, Ints, Matrix, Singles
from vivant.paint.kernels.crowds.bars import is_bar
from vivant.paint.kernels.crowds.layout import (
    ALPHA,
    COLOR,
    FLAGS,
    IS_BAR,
    IS_FAINT,
    OUTLINE,
    Members,
)
from vivant.paint.kernels.jit import kernel, stage
from vivant.paint.kernels.lanes import bit_length, clamp, convert, lane, load, view
from vivant.paint.kernels.paths.layout import LEVELS
from vivant.paint.plan.boxes import PixelBox

# Members with less area or more reach, in pixels, are left out. So no product can overflow.
_LEAST_AREA, _MOST_REACH = 1e-9, 1e100
# Boxes grow by this many pixels and this factor, so that rounding never takes an edge outside.
_MARGIN, _SLACK = 0.02, 1 + 1e-12
# Effort is counted in pixels of members' boxes. Each member adds this much of its own.
_EFFORT_OF_MEMBER = 1000
_QUARTER_COSINES = np.array([1.0, 0.0, -1.0, 0.0])
# Taylor's series, highest term first. Within an eighth of a turn they err by under 1e-12.
_SINE = tuple((-1) ** n / math.factorial(2 * n + 1) for n in reversed(range(7)))
_COSINE = tuple((-1) ** n / math.factorial(2 * n) for n in reversed(range(7)))

# 256 over the golden ratio, whose multiples spread most evenly.
_DITHER_STEP = 158.2167


class Rounding(NamedTuple):
    """How members' blends are rounded, by the most that each hides of a pixel.

    Most go to the nearest level. Fainter ones are dithered from member to member, which is free.
    The faintest would be noisy that way, and carry their residuals on.
    """

    dither_below: float
    carry_below: float
    pen_width: float  # infinite for a fill
    least_cover: float  # 1 to judge by alpha alone


@kernel
def place_members(
    at: Doubles,
    angle: Doubles,
    scale: Singles,
    pose: Ints,
    color: Singles,
    frames: Doubles,
    slots: Ints,
    transform: Matrix,
    stretch: float,
    scissor: PixelBox,
    rounding: Rounding,
    members: Members,
    first: int,
    start: int,
    stop: int,
) -> tuple[int, bool, bool]:
    """Fill rows `start` to `stop` of `members`, from member `first + start` on.

    Give the effort of painting them, whether any needs an outline that is not made yet, and
    whether any needs residuals.
    """
    ta, tb, tc, td, te, tf = transform
    matrices, words, boxes = members
    effort, is_missing, has_faint = 0, False, False
    for row in range(np.uint64(start), np.uint64(stop)):
        member = np.uint64(first) + row
        index = min(np.uint32(pose[member]), np.uint32(len(frames) - 1))
        cos, sin = _cosine_and_sine(angle[member])
        sx, sy = np.float64(scale[member, 0]), np.float64(scale[member, 1])
        a, b = (ta * cos + tc * sin) * sx, (tb * cos + td * sin) * sx
        c, d = (tc * cos - ta * sin) * sy, (td * cos - tb * sin) * sy
        x, y = at[member, 0], at[member, 1]
        e = ta * x + tc * y + te + (a * frames[index, 0] + c * frames[index, 1])
        f = tb * x + td * y + tf + (b * frames[index, 0] + d * frames[index, 1])
        a, b = a * frames[index, 2], b * frames[index, 2]
        c, d = c * frames[index, 3], d * frames[index, 3]
        for column, value in enumerate((a, b, c, d, e, f)):
            matrices[row, column] = value

        zoom = max(abs(sx), abs(sy)) * stretch
        reach = zoom * frames[index, 4]
        level = bit_length(np.uint64(np.int64(_clamp(reach, 0, (1 << LEVELS - 1) - 1))))
        across, down = (abs(a) + abs(c)) * _SLACK + _MARGIN, (abs(b) + abs(d)) * _SLACK + _MARGIN
        left = int(_clamp(e - across, scissor[0], scissor[2]))
        top = int(_clamp(f - down, scissor[1], scissor[3]))
        right = int(np.ceil(_clamp(e + across, scissor[0], scissor[2])))
        bottom = int(np.ceil(_clamp(f + down, scissor[1], scissor[3])))

        rgba = clamp(load(color, 4 * member, 4), 0, 1)
        channels = convert(convert(rgba * 255 + 0.5, np.int32), np.uint8)
        alpha = int(_clamp(color[member, 3], 0, 1) * 0xFFFF + 0.5)
        is_seen = (left < right) & (top < bottom) & (alpha > 0)
        is_seen &= (abs(a * d - b * c) > _LEAST_AREA) & (across + down < _MOST_REACH)
        outline = np.uint32(index * LEVELS + level)
        # A member that is thinner than a pixel is faint even in an opaque colour.
        cover = _clamp(2 * (abs(a) + abs(b)), 0, 1) * _clamp(2 * (abs(c) + abs(d)), 0, 1)
        cover = _clamp(_clamp(rounding.pen_width * zoom, 0, cover), rounding.least_cover, 1)
        is_faint, half = alpha * cover < rounding.carry_below * 0xFFFF, 0x80
        if alpha * cover < rounding.dither_below * 0xFFFF:
            half = min(max(int(0x80 + member * _DITHER_STEP) & 0xFF, 4), 0xFB)
        words[row, COLOR] = lane(view(channels, np.int32), 0) & 0xFFFFFF | half << 24
        # Coverage times alpha is rounded down, by a part that would add up over many coats.
        words[row, ALPHA], words[row, OUTLINE] = min(alpha + is_faint, 0xFFFF), outline
        is_a_bar = frames[index, 5] > 0 and is_bar(a, b, c, d)
        words[row, FLAGS] = IS_BAR * is_a_bar + IS_FAINT * is_faint
        has_faint |= is_seen & is_faint
        boxes[0, row], boxes[1, row] = left, top
        boxes[2, row], boxes[3, row] = right * is_seen, bottom
        is_missing |= is_seen & (slots[outline, 0] < 0)
        effort += is_seen * ((right - left) * (bottom - top) + _EFFORT_OF_MEMBER)
    return effort, is_missing, has_faint


@stage
def _clamp(value: float, low: float, high: float) -> float:
    """NaN gives `low`."""
    value = value if value > low else low
    return value if value < high else high


@stage
def _cosine_and_sine(angle: float) -> tuple[float, float]:
    """Without a branch, so several times as fast as the C library on scattered angles."""
    quarters = _clamp(angle * (2 / math.pi), -(2.0**60), 2.0**60)
    whole = np.rint(quarters)
    rest = (quarters - whole) * (math.pi / 2)
    cos = sin = 0.0
    for term in range(len(_SINE)):
        cos, sin = cos * (rest * rest) + _COSINE[term], sin * (rest * rest) + _SINE[term]
    sin *= rest
    whole_cos, whole_sin = _QUARTER_COSINES[int(whole) & 3], _QUARTER_COSINES[int(whole) - 1 & 3]
    return cos * whole_cos - sin * whole_sin, sin * whole_cos + cos * whole_sin
