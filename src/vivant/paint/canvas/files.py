"""This machine's images, in forms that any browser reads and that hold no metadata."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vivant.media.images import decode
from vivant.paint.canvas.drawings import LONGEST_SIDE
from vivant.picture.assets import File


class LocalFiles:
    """The `Files` of a packer that runs on the user's machine."""

    def image(self, file: File) -> bytes:
        stream = io.BytesIO()
        fit_for_browser(decode(file)).save(stream, "PNG", compress_level=1)
        return stream.getvalue()


def fit_for_browser(pixels: NDArray[np.uint8]) -> Image.Image:
    """The pixels alone, and no more of them than a browser takes."""
    image = Image.fromarray(pixels)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    return image
