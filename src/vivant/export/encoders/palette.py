"""Fitting a frame's colours to a palette, and dithering to it."""

import numpy as np
from numpy.typing import NDArray

from vivant.export.encoders.pixel32 import OPAQUE, Words
from vivant.paint.kernels.jit import kernel, stage

_Channels = NDArray[np.int32]

# The index that shows what is beneath. The other 255 are colours.
CLEAR = 255
# A fit looks at no more distinct colours than this.
_MOST_FITTED = 16_000
# A colour weighs its area to this power: wide washes come first, but a small fish still counts.
_WEIGHT_POWER = 0.85
_ROUNDS = 8
# The table of answers has 2 ** this many entries, which is 8 MB.
_TABLE_BITS = 19
# A squared distance at which a colour is plainly wrong.
_FAR = 40**2
# A colour is dithered from this many entries, each of which makes up for this share of the error of
# those before it. More would trade grain for still smoother washes.
_MIXED, _AMENDS = 8, 0.3
# Which of them each pixel takes, in Bayer's order. Tied to the pixel, this dither holds still.
_PATTERN = np.array([[0, 4, 1, 5], [6, 2, 7, 3], [1, 5, 0, 4], [7, 3, 6, 2]], dtype=np.uint8)
# Neighbours whose channels differ by more levels than this, in all, lie on an edge.
_EDGE = 16
# Marks a pixel whose colour the palette has exactly.
EXACT = 256


class Palette:
    """Up to `most` colours that suit straight pixels, each of which is opaque or 0."""

    def __init__(self, pixels: Words, most: int) -> None:
        colors, areas = np.unique(pixels, return_counts=True)
        colors, areas = colors[colors >= OPAQUE], areas[colors >= OPAQUE]
        if len(colors) > _MOST_FITTED:
            # The commonest half, and an even spread of the rest that stands for them all.
            order, half = np.argsort(-areas, kind="stable"), _MOST_FITTED // 2
            stride = -(-(len(colors) - half) // half)
            areas[order[half:]] *= stride
            chosen = np.concatenate([order[:half], order[half::stride]])
            colors, areas = colors[chosen], areas[chosen]
        channels = np.array([colors & 255, colors >> 8 & 255, colors >> 16 & 255], dtype=np.int32)
        if len(colors) > most:
            channels = _fit(channels, areas.astype(np.float64) ** _WEIGHT_POWER, most)
        # Always 256, which searches in whole vectors. Copies of the first entry never win.
        self._channels = np.zeros((3, 256), dtype=np.int32)
        if len(colors):
            self._channels[:] = channels[:, :1]
            self._channels[:, : channels.shape[1]] = channels
        self._table = np.zeros((2**_TABLE_BITS, 2), dtype=np.int64)
        self._usual: tuple[int, int] | None = None

    def __bytes__(self) -> bytes:
        """All 256 entries as RGB."""
        return self._channels.T.astype(np.uint8).tobytes()

    def dither(self, pixels: Words, out: NDArray[np.uint16]) -> bool:
        """Put each pixel's index in `out`, plus `EXACT` where it is so.

        Returns whether the palette serves these pixels about as well as it did the first.
        """
        total, worst = _dither(pixels, out, self._channels, self._table, _PATTERN)
        usual_total, usual_worst = self._usual = self._usual or (total, worst)
        return total <= 1.4 * usual_total + pixels.size / 30 and worst <= max(3 * usual_worst, _FAR)


@stage
def _signed(pixel: np.uint32) -> int:
    """Numba keeps unsigned numbers unsigned, and their differences would wrap round."""
    return int(np.int64(pixel))


@stage
def _nearest(red: int, green: int, blue: int, channels: _Channels) -> tuple[int, int]:
    """An index, and its squared distance."""
    # Single precision is exact here, and keeps the vectors twice as wide as Numba's integers.
    real, best = np.float32, np.int32(2**31 - 1)
    for index in range(channels.shape[1]):
        r, g = real(channels[0, index]) - real(red), real(channels[1, index]) - real(green)
        b = real(channels[2, index]) - real(blue)
        # Both in one number, so that the search is a plain minimum.
        best = min(best, np.int32(np.int32(r * r + g * g + b * b) << 8 | index))
    return int(best) & 255, int(best) >> 8


@kernel
def _fit(colors: _Channels, weights: NDArray[np.float64], count: int) -> _Channels:
    """k-means. Each centre starts on the colour that the ones before it serve worst."""
    total = colors.shape[1]
    centres = np.zeros((3, count), dtype=np.int32)
    errors = weights * 1e6
    for index in range(count):
        worst = errors.argmax()
        red, green, blue = colors[0, worst], colors[1, worst], colors[2, worst]
        centres[0, index], centres[1, index], centres[2, index] = red, green, blue
        for each in range(total):
            r, g, b = colors[0, each] - red, colors[1, each] - green, colors[2, each] - blue
            errors[each] = min(errors[each], weights[each] * (r * r + g * g + b * b))
    for _ in range(_ROUNDS):
        sums, heaviest = np.zeros((4, count)), np.zeros(count, dtype=np.int64) - 1
        for each in range(total):
            index, _ = _nearest(colors[0, each], colors[1, each], colors[2, each], centres)
            for channel in range(3):
                sums[channel, index] += weights[each] * colors[channel, each]
            sums[3, index] += weights[each]
            if heaviest[index] < 0 or weights[each] > weights[heaviest[index]]:
                heaviest[index] = each
        for index in range(count):
            if heaviest[index] >= 0:
                # A flat colour stays exact, and so needs no dither.
                is_flat = weights[heaviest[index]] > 0.4 * sums[3, index]
                for channel in range(3):
                    mean = int(sums[channel, index] / sums[3, index] + 0.5)
                    centres[channel, index] = colors[channel, heaviest[index]] if is_flat else mean
    return centres


@stage
def _apart(one: int, other: int) -> int:
    red, green = (one & 255) - (other & 255), (one >> 8 & 255) - (other >> 8 & 255)
    return abs(red) + abs(green) + abs((one >> 16 & 255) - (other >> 16 & 255))


@stage
def _mixture(pixel: int, channels: _Channels, mixed: NDArray[np.int64]) -> int:
    """Indices whose mean is near the colour, a byte each, darkest first. `mixed` is scratch."""
    red, green, blue = pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255
    r = g = b = 0
    for count in range(_MIXED):
        aim = red + round(_AMENDS * r), green + round(_AMENDS * g), blue + round(_AMENDS * b)
        index, _ = _nearest(aim[0], aim[1], aim[2], channels)
        found = channels[0, index], channels[1, index], channels[2, index]
        r, g, b = r + red - found[0], g + green - found[1], b + blue - found[2]
        entry, place = (2 * found[0] + 5 * found[1] + found[2]) << 8 | index, count
        while place and mixed[place - 1] > entry:
            mixed[place], place = mixed[place - 1], place - 1
        mixed[place] = entry
    packed = 0
    for place in range(_MIXED):
        packed |= (mixed[place] & 255) << 8 * place
    return packed


@kernel
def _dither(
    pixels: Words,
    out: NDArray[np.uint16],
    channels: _Channels,
    table: NDArray[np.int64],
    pattern: NDArray[np.uint8],
) -> tuple[int, int]:
    """Returns the sum and the worst of the squared distances to the nearest entries.

    A row of `table` remembers a colour with that distance, and its mixture.
    """
    total = worst = 0
    scratch = np.empty(_MIXED, dtype=np.int64)
    for y in range(pixels.shape[0]):
        for x in range(pixels.shape[1]):
            pixel = _signed(pixels[y, x])
            slot = np.uint32(pixel * 0x9E3779B1) >> np.uint32(32 - _TABLE_BITS)
            if table[slot, 0] >> 20 != pixel + 1:
                index, error = _nearest(pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255, channels)
                left, above = _signed(pixels[y, max(x - 1, 0)]), _signed(pixels[max(y - 1, 0), x])
                if pixel and max(_apart(pixel, left), _apart(pixel, above)) > _EDGE:
                    # An edge's colours are many and passing, and no dither would show on it.
                    total, worst = total + error, max(worst, error)
                    out[y, x] = index | EXACT * (error == 0)
                    continue
                table[slot, 0] = (pixel + 1) << 20 | (error if pixel else 0)
                table[slot, 1] = _mixture(pixel, channels, scratch)
            error = table[slot, 0] & 2**20 - 1
            total, worst = total + error, max(worst, error)
            out[y, x] = table[slot, 1] >> 8 * pattern[y & 3, x & 3] & 255 | EXACT * (error == 0)
    return total, worst
