"""This machine's images, in forms that any browser reads and that hold no metadata."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vivant.media.pixels import decode_source, draw_svg
from vivant.paint.canvas.drawings import LONGEST_SIDE
from vivant.picture.assets import ImageFile, SvgImage
from vivant.picture.video import VideoFrame

# PNG is too slow for larger frames of a video to play.
_MOST_LOSSLESS_PIXELS, _FILM_QUALITY = 250_000, 95


class LocalFiles:
    """The `Files` of a packer that runs on the user's machine."""

    def image(self, source: ImageFile | SvgImage, size: tuple[int, int]) -> bytes:
        pixels = draw_svg(source, size) if isinstance(source, SvgImage) else decode_source(source)
        image, stream = fit_for_browser(pixels), io.BytesIO()
        is_film = isinstance(source, VideoFrame) and pixels.size > 4 * _MOST_LOSSLESS_PIXELS
        if is_film and pixels[..., 3].min() == 255:
            image.convert("RGB").save(stream, "JPEG", quality=_FILM_QUALITY)
        else:
            image.save(stream, "PNG", compress_level=1)
        return stream.getvalue()


def fit_for_browser(pixels: NDArray[np.uint8]) -> Image.Image:
    """The pixels alone, and no more of them than a browser takes."""
    image = Image.fromarray(pixels)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    return image
