"""Pixels as painters hold them: (height, width, 4) uint8 RGBA, premultiplied by alpha."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from vivant.paint.plan.boxes import PixelBox
from vivant.picture.color import Color
from vivant.scene.stage import Size

Raster: TypeAlias = NDArray[np.uint8]

# Up to a 960 x 540 still, a library converts alpha in far less time than Numba takes to load.
_WORTH_A_KERNEL = 1 << 19
# Pixels along each side that are read to judge how opaque a sprite is.
_PROBES = 16
# Bayer's ordered dither, in levels. It holds still from frame to frame, so it costs a video little.
BAYER = (np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) + 0.5) / 16


def blank(size: Size) -> Raster:
    return np.zeros((size[1], size[0], 4), dtype=np.uint8)


def frame_to_fill(size: Size, out: Raster | None) -> Raster:
    """The raster that a painter's caller gave, or else a new one. It is not cleared."""
    shape = size[1], size[0], 4
    raster = np.empty(shape, dtype=np.uint8) if out is None else out
    if raster.shape != shape or raster.dtype != np.uint8 or not raster.flags.carray:
        raise ValueError(f"`out` must be a writable, contiguous {shape} array of uint8.")
    return raster


def box_of(raster: Raster) -> PixelBox:
    return 0, 0, raster.shape[1], raster.shape[0]


def opacity_of(raster: Raster) -> float:
    """The greatest alpha in 0..1, of a few pixels. It may be less than the true one."""
    rows, columns = (1 + side // _PROBES for side in raster.shape[:2])
    return int(raster[::rows, ::columns, 3].max()) / 255


def flood(raster: Raster, color: Color | None) -> None:
    """Set every pixel of a raster, or of a box cut from one. None is clear."""
    r, g, b, a = color or (0, 0, 0, 0)
    pixel = bytes(int(255 * part + 0.5) for part in (r * a, g * a, b * a, a))
    raster.view("<u4").fill(int.from_bytes(pixel, "little"))


def straighten(raster: Raster) -> NDArray[np.uint8]:
    """Straight alpha, as files and users have it. It may reuse the raster's memory."""
    return _weighed(raster, divide=True, in_place=raster.flags.writeable)


def premultiply(straight: NDArray[np.uint8]) -> Raster:
    """Straight RGBA as a raster. One that is opaque all over comes back as it is."""
    return _weighed(straight, divide=False, in_place=False)


def _weighed(given: NDArray[np.uint8], *, divide: bool, in_place: bool) -> NDArray[np.uint8]:
    source = np.ascontiguousarray(given)
    pixels = source.view("<u4")
    if not pixels.size or (pixels.item(0) >> 24 == 0xFF and pixels.min() >> 24 == 0xFF):
        return source
    target = source if in_place else np.empty_like(source)
    if pixels.size > _WORTH_A_KERNEL:
        from vivant.paint.kernels.shading.levels import weigh_by_alpha

        weigh_by_alpha(source, target, divide=divide)
    else:
        from vivant.paint.skia.library import skia

        kinds = skia.kPremul_AlphaType, skia.kUnpremul_AlphaType
        old, new = kinds if divide else reversed(kinds)
        image = skia.Image.fromarray(source, skia.kRGBA_8888_ColorType, old)
        image.readPixels(image.imageInfo().makeAlphaType(new), target, target.strides[0])
    return target
