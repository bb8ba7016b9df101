"""The pixels behind any handle on a file."""

import numpy as np
from numpy.typing import NDArray

from vivant.media.images import decode
from vivant.picture.assets import ImageFile, SvgImage
from vivant.picture.video import VideoFrame


def decode_source(source: ImageFile) -> NDArray[np.uint8]:
    """Upright (height, width, 4) sRGB pixels with straight alpha."""
    if isinstance(source, VideoFrame):
        from vivant.media.video.frames import decode_frame  # PyAV takes long to load.

        return decode_frame(source)
    return decode(source.file)


def decode_opaque(source: VideoFrame, size: tuple[int, int]) -> NDArray[np.uint8] | None:
    """The same at this size, in one pass. None if the video may have alpha."""
    from vivant.media.video.frames import contents_of, decode_frame

    return decode_frame(source, size) if contents_of(source.file).is_opaque else None


def draw_svg(source: SvgImage, size: tuple[int, int]) -> NDArray[np.uint8]:
    """The same, at this size."""
    from vivant.media.svg.resvg.drawing import draw

    return draw(source, size)
