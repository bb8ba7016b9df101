"""Image files as people have them."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from vivant.geometry.arrays import read_only
from vivant.geometry.box import Box
from vivant.picture.assets import File, ImageFile
from vivant.picture.nodes import Drawing


@lru_cache(maxsize=256)
def open_image(file: File) -> ImageFile | Drawing:
    """A handle on the file, with its upright size."""
    height, width = decode(file).shape[:2]
    return ImageFile(file, Box(width, height))


def decode(file: File) -> NDArray[np.uint8]:
    """Upright (height, width, 4) sRGB pixels with straight alpha."""
    from PIL import Image, ImageOps

    with Image.open(file.path) as opened:
        return read_only(np.array(ImageOps.exif_transpose(opened).convert("RGBA")))
