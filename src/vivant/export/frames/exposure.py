"""Averaging frames as a camera does, in linear light."""

import numpy as np
from numpy.typing import NDArray

from vivant.export.encoders.pixel32 import words
from vivant.paint.kernels.jit import kernel, stage
from vivant.paint.kernels.threads import run_bands
from vivant.paint.raster import Raster
from vivant.scene.stage import Size

# Steps of linear light in the table back to sRGB. The darkest level of sRGB is five of them.
_STEPS = 16_383
_levels = np.arange(256) / 255
_TO_LIGHT = np.where(
    _levels <= 0.04045, _levels / 12.92, ((_levels + 0.055) / 1.055) ** 2.4
).astype(np.float32)
_light = np.arange(_STEPS + 1) / _STEPS
_TO_SRGB = (
    255 * np.where(_light <= 0.0031308, 12.92 * _light, 1.055 * _light ** (1 / 2.4) - 0.055)
).astype(np.float32)


class Exposure:
    """A weighted mean of premultiplied rasters, whose weights add up to 1.

    It sums only how each differs from the first. So what holds still costs little, and comes
    out exactly as it went in.
    """

    def __init__(self, size: Size) -> None:
        self._sums = np.zeros((size[1], size[0], 4), dtype=np.float32)
        self._moved = np.zeros((size[1], size[0]), dtype=np.bool_)

    def add(self, first: Raster, other: Raster, weight: float) -> None:
        base, pixels = words(first), words(other)

        def band(top: int, bottom: int) -> None:
            _add(base, pixels, weight, self._sums, self._moved, _TO_LIGHT, top, bottom)

        run_bands(band, 0, len(base))

    def develop(self, first: Raster) -> None:
        """Turn the first raster into the mean, and start again."""
        base = words(first)

        def band(top: int, bottom: int) -> None:
            _develop(base, self._sums, self._moved, _TO_SRGB, top, bottom)

        run_bands(band, 0, len(base))


@stage
def _light_of(pixel: int, to_light: NDArray[np.float32]) -> tuple[float, float, float, float]:
    """Linear light, premultiplied."""
    red, green, blue, alpha = pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255, pixel >> 24
    if 0 < alpha < 255:
        red = min((red * 255 + alpha // 2) // alpha, 255)
        green = min((green * 255 + alpha // 2) // alpha, 255)
        blue = min((blue * 255 + alpha // 2) // alpha, 255)
    cover = alpha * (1 / 255)
    return to_light[red] * cover, to_light[green] * cover, to_light[blue] * cover, cover


@kernel
def _add(
    base: NDArray[np.uint32],
    pixels: NDArray[np.uint32],
    weight: float,
    sums: NDArray[np.float32],
    moved: NDArray[np.bool_],
    to_light: NDArray[np.float32],
    top: int,
    bottom: int,
) -> None:
    for y in range(top, bottom):
        for x in range(base.shape[1]):
            if pixels[y, x] != base[y, x]:
                old, new = _light_of(base[y, x], to_light), _light_of(pixels[y, x], to_light)
                for channel in range(4):
                    before = sums[y, x, channel] if moved[y, x] else old[channel]
                    sums[y, x, channel] = before + weight * (new[channel] - old[channel])
                moved[y, x] = True


@kernel
def _develop(
    base: NDArray[np.uint32],
    sums: NDArray[np.float32],
    moved: NDArray[np.bool_],
    to_srgb: NDArray[np.float32],
    top: int,
    bottom: int,
) -> None:
    for y in range(top, bottom):
        for x in range(base.shape[1]):
            if moved[y, x]:
                moved[y, x] = False
                alpha = max(min(int(255 * sums[y, x, 3] + 0.5), 255), 0)
                pixel = alpha << 24
                if alpha:
                    scale = _STEPS / sums[y, x, 3]
                    for channel in range(3):
                        step = max(min(int(sums[y, x, channel] * scale + 0.5), _STEPS), 0)
                        pixel |= int(to_srgb[step] * alpha * (1 / 255) + 0.5) << 8 * channel
                base[y, x] = pixel
