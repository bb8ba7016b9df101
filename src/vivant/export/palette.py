"""Fitting a frame's colours to a palette, and dithering to it."""

import numpy as np
from numpy.typing import NDArray

from vivant.export.words import OPAQUE, Words
from vivant.paint.bands import run_bands
from vivant.paint.jit import kernel, stage

Indices = NDArray[np.uint8]
_Channels = NDArray[np.int32]

# The index that shows what is beneath. The other 255 are colours.
CLEAR = 255
# A fit looks at no more distinct colours than this.
_MOST_FITTED = 16_000
# A colour weighs its area to this power: wide washes come first, but a small fish still counts.
_WEIGHT_POWER = 0.85
_ROUNDS = 8
# The table of answers has 2 ** this many entries, which is 2 MB.
_TABLE_BITS = 18
# A squared distance at which a colour is plainly wrong.
_FAR = 40**2
# How much the grain of a dither counts against it, beside the banding that it hides.
_GRAIN = 0.22
# Bayer's thresholds. Tied to the pixel and not to its neighbours, this dither holds still.
_BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]], dtype=np.uint8)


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
        self._channels = channels if len(colors) else np.zeros((3, 1), dtype=np.int32)
        self._table = np.zeros(2**_TABLE_BITS, dtype=np.int64)
        self._misfit = _misfit(pixels, self._channels, self._table)

    def __bytes__(self) -> bytes:
        """All 256 entries as RGB."""
        return self._channels.T.astype(np.uint8).tobytes().ljust(3 * 256, b"\0")

    def suits(self, pixels: Words) -> bool:
        """Whether it serves these pixels about as well as those that it was made for."""
        (error, far), (usual_error, usual_far) = (
            _misfit(pixels, self._channels, self._table),
            self._misfit,
        )
        return error <= 1.4 * usual_error + pixels.size / 30 and far <= 2 * usual_far

    def update(self, pixels: Words, written: Words, shown: Indices, slack: int) -> Indices:
        """The indices that turn what is shown into `pixels`: `CLEAR` where it may stay.

        `written` is the true colour for which each pixel was last set, and `shown` its index in
        this palette, or `CLEAR` if it has none. Both are kept up to date. A pixel may stay until
        its true colour has drifted by a squared distance of `slack`.
        """
        changes = np.empty(pixels.shape, dtype=np.uint8)

        def band(top: int, bottom: int) -> None:
            lookup = self._channels, self._table
            _update(pixels, written, shown, changes, *lookup, _BAYER, slack, top, bottom)

        run_bands(band, 0, len(pixels))
        return changes


@stage
def _signed(pixel: np.uint32) -> int:
    """Numba keeps unsigned numbers unsigned, and their differences would wrap round."""
    return int(np.int64(pixel))


@stage
def _nearest(red: int, green: int, blue: int, channels: _Channels) -> tuple[int, int]:
    """An index, and its squared distance."""
    best = np.int32(2**31 - 1)
    for index in range(channels.shape[1]):
        r, g, b = channels[0, index] - red, channels[1, index] - green, channels[2, index] - blue
        # Both in one number, so that the search is a plain minimum, which vectorises.
        best = min(best, np.int32((r * r + g * g + b * b) << 8 | index))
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
def _mixture(pixel: int, channels: _Channels) -> int:
    """Two indices, sixteenths of the second, and the first's squared distance, in one number."""
    red, green, blue = pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255
    first, error = _nearest(red, green, blue, channels)
    r, g, b = red - channels[0, first], green - channels[1, first], blue - channels[2, first]
    best = np.int32(0)
    for index in range(channels.shape[1]):
        dr = np.float32(channels[0, index] - channels[0, first])
        dg = np.float32(channels[1, index] - channels[1, first])
        db = np.float32(channels[2, index] - channels[2, first])
        span = dr * dr + dg * dg + db * db + np.float32(1e-3)
        along = max(np.float32(r) * dr + np.float32(g) * dg + np.float32(b) * db, np.float32(0))
        # What the mixture mends, less a share of the grain that it adds.
        mended = along * along / span
        gain = mended - np.float32(_GRAIN) * (along - mended)
        best = max(best, np.int32(np.int32(gain * np.float32(16)) << 8 | index))
    second, share = int(best) & 255, 0
    if best >> 8:
        towards = reach = 0
        for channel, off in enumerate((r, g, b)):
            step = channels[channel, second] - channels[channel, first]
            towards, reach = towards + off * step, reach + step * step
        share = (32 * towards + reach) // (2 * reach)
    return first | second << 8 | share << 16 | min(error, 2**16 - 1) << 21


@stage
def _look_up(pixel: int, channels: _Channels, table: NDArray[np.int64]) -> int:
    """`_mixture`, remembered. Threads share the table, since an entry is written in one go."""
    key = (pixel & 0xFFFFFF) + 1
    slot = key * 0x9E3779B1 >> 32 - _TABLE_BITS & 2**_TABLE_BITS - 1
    entry = int(table[slot])
    if entry >> 37 != key:
        entry = table[slot] = key << 37 | _mixture(pixel, channels)
    return entry


@kernel
def _misfit(pixels: Words, channels: _Channels, table: NDArray[np.int64]) -> tuple[int, int]:
    """The sum of squared errors, and the number of pixels that are plainly wrong."""
    total = far = error = 0
    for y in range(pixels.shape[0]):
        last = -1
        for x in range(pixels.shape[1]):
            pixel = _signed(pixels[y, x])
            if pixel != last:
                last = pixel
                error = _look_up(pixel, channels, table) >> 21 & 0xFFFF if pixel else 0
            total += error
            far += error > _FAR
    return total, far


@kernel
def _update(
    pixels: Words,
    written: Words,
    shown: Indices,
    changes: Indices,
    channels: _Channels,
    table: NDArray[np.int64],
    thresholds: NDArray[np.uint8],
    slack: int,
    top: int,
    bottom: int,
) -> None:
    for y in range(top, bottom):
        last = entry = -1
        for x in range(pixels.shape[1]):
            changes[y, x] = CLEAR
            pixel, before = _signed(pixels[y, x]), _signed(written[y, x])
            if pixel == before or not pixel:
                continue
            if pixel != last:
                last, entry = pixel, _look_up(pixel, channels, table)
            r, g = (pixel & 255) - (before & 255), (pixel >> 8 & 255) - (before >> 8 & 255)
            b = (pixel >> 16 & 255) - (before >> 16 & 255)
            # A colour that the palette has exactly is always set, so nothing leaves a trail on it.
            if before and r * r + g * g + b * b <= slack and entry >> 21 & 0xFFFF:
                continue
            index = (entry >> 8 if thresholds[y & 3, x & 3] < entry >> 16 & 31 else entry) & 255
            written[y, x] = pixel
            if index != shown[y, x]:
                changes[y, x] = shown[y, x] = index
