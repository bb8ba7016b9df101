"""Where each member lands: its matrix, its box of pixels, its ink and the outline that suits it."""

import math

import numpy as np

from vivant.paint.kernels.crowds.bars import is_bar
from vivant.paint.kernels.crowds.lanes import bit_length, clamp, convert, load, store, view
from vivant.paint.kernels.crowds.layout import (
    ALPHA,
    COLOR,
    IS_BAR,
    LEVELS,
    OUTLINE,
    Doubles,
    Ints,
    Matrix,
    Members,
    Singles,
    Window,
)
from vivant.paint.kernels.jit import kernel, stage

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
    window: Window,
    members: Members,
    first: int,
    start: int,
    stop: int,
) -> tuple[int, bool]:
    """Fill rows `start` to `stop` of `members`, from member `first + start` on.

    Give the effort of painting them, and whether any needs an outline that is not made yet.
    """
    ta, tb, tc, td, te, tf = transform
    matrices, words, boxes = members
    effort, is_missing = 0, False
    for row in range(np.uint64(start), np.uint64(stop)):
        member = np.uint64(first) + row
        figure = min(np.uint32(pose[member]), np.uint32(len(frames) - 1))
        cos, sin = _cosine_and_sine(angle[member])
        sx, sy = np.float64(scale[member, 0]), np.float64(scale[member, 1])
        a, b = (ta * cos + tc * sin) * sx, (tb * cos + td * sin) * sx
        c, d = (tc * cos - ta * sin) * sy, (td * cos - tb * sin) * sy
        x, y = at[member, 0], at[member, 1]
        e = ta * x + tc * y + te + (a * frames[figure, 0] + c * frames[figure, 1])
        f = tb * x + td * y + tf + (b * frames[figure, 0] + d * frames[figure, 1])
        a, b = a * frames[figure, 2], b * frames[figure, 2]
        c, d = c * frames[figure, 3], d * frames[figure, 3]
        for column, value in enumerate((a, b, c, d, e, f)):
            matrices[row, column] = value

        reach = max(abs(sx), abs(sy)) * stretch * frames[figure, 4]
        level = bit_length(np.uint64(np.int64(_clamp(reach, 0, (1 << LEVELS - 1) - 1))))
        across, down = (abs(a) + abs(c)) * _SLACK + _MARGIN, (abs(b) + abs(d)) * _SLACK + _MARGIN
        left = int(_clamp(e - across, window[0], window[2]))
        top = int(_clamp(f - down, window[1], window[3]))
        right = int(np.ceil(_clamp(e + across, window[0], window[2])))
        bottom = int(np.ceil(_clamp(f + down, window[1], window[3])))

        rgba = clamp(load(color, 4 * member, 4), 0, 1)
        channels = convert(convert(rgba * 255 + 0.5, np.int32), np.uint8)
        store(words, 16 * row + COLOR, view(channels, np.int32))
        alpha = int(_clamp(color[member, 3], 0, 1) * 0xFFFF + 0.5)
        is_seen = (left < right) & (top < bottom) & (alpha > 0)
        is_seen &= (abs(a * d - b * c) > _LEAST_AREA) & (across + down < _MOST_REACH)
        outline = np.uint32(figure * LEVELS + level)
        words[row, ALPHA], words[row, OUTLINE] = alpha, outline
        words[row, IS_BAR] = frames[figure, 5] > 0 and is_bar(a, b, c, d)
        boxes[0, row], boxes[1, row] = left, top
        boxes[2, row], boxes[3, row] = right * is_seen, bottom
        is_missing |= is_seen & (slots[outline, 0] < 0)
        effort += is_seen * ((right - left) * (bottom - top) + _EFFORT_OF_MEMBER)
    return effort, is_missing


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
