"""Pixels as painters hold them: (height, width, 4) uint8 RGBA, premultiplied by alpha."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from vivant.scene.stage import Size

Raster: TypeAlias = NDArray[np.uint8]


def blank(size: Size) -> Raster:
    return np.zeros((size[1], size[0], 4), dtype=np.uint8)


def straighten(raster: Raster) -> NDArray[np.uint8]:
    """Straight alpha, as files and users have it. It may reuse the raster's memory."""
    alpha = raster[..., 3:].astype(np.uint16)
    if alpha.min() < 255:
        raster[..., :3] = np.minimum(
            (raster[..., :3] * np.uint16(255) + alpha // 2) // np.maximum(alpha, 1), 255
        )
    return raster


def premultiply(straight: NDArray[np.uint8]) -> Raster:
    """Straight RGBA as a raster. One that is opaque all over comes back as it is."""
    if straight[..., 3].min() == 255:
        return np.ascontiguousarray(straight)
    from PIL import Image

    return np.array(Image.fromarray(straight).convert("RGBa"))
