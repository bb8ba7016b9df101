"""Straight alpha for lossy codecs, which mix each pixel's colour with its neighbours'."""

from vivant.export.encoders.pixel32 import Words, is_opaque, words
from vivant.paint.kernels.jit import kernel
from vivant.paint.kernels.threads import run_bands
from vivant.paint.raster import Raster, straighten

# Codecs work in blocks of about this side.
_BLOCK = 8
# Colour is taken from this far round a block, which covers the reach of chroma filters.
_REACH = 4


def straighten_and_bleed(raster: Raster) -> Raster:
    """Give clear pixels the colour of what is near. Left black, they would darken every edge."""
    if not is_opaque(raster):
        raster = straighten(raster)
        pixels = words(raster)
        run_bands(lambda top, bottom: _bleed(pixels, top, bottom), 0, len(pixels))
    return raster


@kernel
def _bleed(pixels: Words, top: int, bottom: int) -> None:
    height, width = pixels.shape
    for row in range(top, bottom, _BLOCK):
        for column in range(0, width, _BLOCK):
            red = green = blue = weight = 0
            for y in range(max(row - _REACH, 0), min(row + _BLOCK + _REACH, height)):
                near = pixels[y, max(column - _REACH, 0) : column + _BLOCK + _REACH]
                for x in range(len(near)):
                    alpha = near[x] >> 24
                    red += alpha * (near[x] & 255)
                    green += alpha * (near[x] >> 8 & 255)
                    blue += alpha * (near[x] >> 16 & 255)
                    weight += alpha
            if weight:
                mean = red // weight | green // weight << 8 | blue // weight << 16
                for y in range(row, min(row + _BLOCK, bottom)):
                    for x in range(column, min(column + _BLOCK, width)):
                        if not pixels[y, x] >> 24:
                            pixels[y, x] = mean
