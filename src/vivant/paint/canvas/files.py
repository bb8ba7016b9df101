"""This machine's images and fonts, in forms that any browser reads and that hold no metadata."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vivant.media.fonts.lookup import font_for
from vivant.media.images import decode
from vivant.paint.canvas.drawings import LONGEST_SIDE
from vivant.picture.assets import File, FontFile


class LocalFiles:
    """The `Files` of a packer that runs on the user's machine."""

    def image(self, file: File) -> bytes:
        stream = io.BytesIO()
        fit_for_browser(decode(file)).save(stream, "PNG", compress_level=1)
        return stream.getvalue()

    def font(self, font: FontFile | str | None) -> bytes:
        found = font_for(font)
        # A browser reads only the first face of a collection, but finds the others by name.
        return b"" if found.index else found.content()


def fit_for_browser(pixels: NDArray[np.uint8]) -> Image.Image:
    """The pixels alone, and no more of them than a browser takes."""
    image = Image.fromarray(pixels)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    return image
