"""Animated GIF, WebP and PNG, timed as browsers play them, and AVIF with alpha."""

import io
import warnings
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate, count

import av
import numpy as np
import PIL.Image
from numpy.typing import NDArray

from vivant import limits
from vivant.errors import VivantError
from vivant.media.images import named, open_image, opened, upright_pixels
from vivant.media.video.streams import Stream, open_container
from vivant.picture.assets import File
from vivant.picture.video import Video

# In milliseconds. Browsers give a frame that is no longer than the first the second instead.
_TOO_BRIEF, _USUAL_DELAY = 10, 100


def is_animation(file: File) -> bool:
    try:
        with file.path.open("rb") as stream:
            head = stream.read(12)
    except OSError as error:
        raise VivantError(f"Cannot read the video {str(file.path)!r}. {error.strerror}.") from None
    if head[4:] == b"ftypavis":  # AVIF. Its alpha is a second track, which only Pillow applies.
        with suppress(av.FFmpegError), open_container(file) as container:
            return sum(each.frames > 1 for each in container.streams.video) > 1
    return head.startswith((b"GIF8", b"\x89PNG")) or head[:4] + head[8:] == b"RIFFWEBP"


class Animation:
    is_opaque = False

    def __init__(self, file: File) -> None:
        self._file, delays = file, list[float]()
        is_cut_short = False
        try:
            with opened(file, str(file.path)) as image:
                # An animated PNG may open with a picture that only stands in for it.
                self._first = int(bool(image.info.get("default_image")))
                if image.format == "AVIF":  # Pillow rounds its times to milliseconds.
                    self.video = Stream(file).video
                    return
                for number in count(self._first):
                    try:
                        image.seek(number)
                    except EOFError:
                        break
                    image.load()
                    delay = image.info.get("duration") or 0
                    delays.append(delay if delay > _TOO_BRIEF else _USUAL_DELAY)
                    limits.FRAMES.check(len(delays))
        except (VivantError, IndexError):  # Pillow raises the second on half a GIF's header.
            if not delays:
                raise
            is_cut_short = True
        *starts, end = (each / 1000 for each in accumulate(delays, initial=0.0))
        if is_cut_short:
            warnings.warn(f"{file.path.name} is cut short: it holds {end:.3g} s.", stacklevel=1)
        self.video = Video(file, open_image(file).size, end, tuple(starts))

    def decoder(self) -> "AnimationDecoder":
        return AnimationDecoder(self._file, self._first)


class AnimationDecoder:
    """Each frame is painted over those before it, so going back means starting again."""

    def __init__(self, file: File, first: int) -> None:
        self._path, self._first, self.position = file.path, first, -1
        self._image: PIL.Image.Image | None = None

    def is_near(self, index: int) -> bool:
        return self.position <= index

    def read(self, index: int, size: Sequence[float]) -> NDArray[np.uint8]:
        with named(str(self._path)):
            if self._image is None or index < self.position:
                self.close()
                content = io.BytesIO(self._path.read_bytes())
                self._image = PIL.Image.open(content, formats=("GIF", "PNG", "WEBP", "AVIF"))
            self._image.seek(self._first + index)
            self.position = index
            upright = PIL.Image.fromarray(upright_pixels(self._image))
        return np.asarray(
            upright.resize((round(size[0]), round(size[1])), PIL.Image.Resampling.BOX)
        )

    read_small = read

    def close(self) -> None:
        if self._image is not None:
            self._image.close()
