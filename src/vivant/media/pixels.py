"""The pixels behind any handle on a file."""

from typing import TypeGuard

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


def is_opaque_frame(source: object) -> TypeGuard[VideoFrame]:
    if not isinstance(source, VideoFrame):
        return False
    from vivant.media.video.frames import contents_of

    return contents_of(source.file).is_opaque


def decode_opaque(source: VideoFrame, size: tuple[int, int]) -> NDArray[np.uint8]:
    """The same at this size, in one pass, for a frame with no alpha to weigh its colours by."""
    from vivant.media.video.frames import decode_frame

    return decode_frame(source, size)


def draw_svg(source: SvgImage, size: tuple[int, int]) -> NDArray[np.uint8]:
    """The same, at this size."""
    from vivant.media.svg.resvg.drawing import draw

    return draw(source, size)
