"""Frames encoded afresh, in small files that a page fetches as it plays.

A file is a row of frames, each after its length as a little-endian uint32. A `.h264` file has
H.264 in Annex B, with one key frame and no reordering. A `.stills` file has WebP images.
"""

import struct
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

import av
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vivant.export.encoders.video import tag_as_srgb
from vivant.export.encoders.yuv import evened, to_yuv
from vivant.export.web.site.contents.cropping import flattened
from vivant.export.web.site.contents.videos.showing import nearest_frames
from vivant.export.web.site.folder import digest
from vivant.export.web.site.playing.videos import LEFT_OUT, SEGMENT_FRAMES, PublishedVideo
from vivant.media.video.animations import is_animation
from vivant.media.video.frames import decode_frame
from vivant.picture.assets import File
from vivant.picture.video import Video, VideoFrame
from vivant.scene.camera.recorded import RecordedVisitors
from vivant.scene.camera.tracking import Visitor

_Pixels = NDArray[np.uint8]

# What every phone decodes as fast as it plays.
_LONGEST_SIDE = 1920
# One thread gives the same bytes on any machine, so a second export changes no file.
_X264 = {"preset": "veryfast", "crf": "20", "bf": "0", "threads": "1", "x264-params": "scenecut=0"}


def publish(
    video: Video,
    indices: set[int],
    name: File,
    shows: NDArray[np.bool_] | None,
    as_still: Callable[[_Pixels], bytes],
) -> tuple[PublishedVideo, dict[str, bytes]]:
    """The video that a page has under `name`, and its files.

    Those hold nothing but these frames, and of each only the pixels that `shows` has.
    """
    order, files, names = sorted(indices), dict[str, bytes](), list[str]()
    is_drawn = is_animation(video.file)
    for start in range(0, len(order), SEGMENT_FRAMES):
        part = order[start : start + SEGMENT_FRAMES]
        whole = (decode_frame(VideoFrame(video.file, video.size, index)) for index in part)
        frames = [_fitted(each if shows is None else flattened(each, shows)) for each in whole]
        is_stills = is_drawn or any(each[..., 3].min() < 255 for each in frames)
        chunks = map(as_still, frames) if is_stills else _as_h264(frames)
        content = b"".join(struct.pack("<I", len(each)) + each for each in chunks)
        names.append(f"{digest(content)[:16]}.{'stills' if is_stills else 'h264'}")
        files[f"vivant/video/{names[-1]}"] = content
    place, nearest = {index: n for n, index in enumerate(order)}, nearest_frames(indices, video)
    numbers = [place[nearest[n]] if n in nearest else LEFT_OUT for n in range(len(video.starts))]
    changes = [n for n, number in enumerate(numbers) if not n or number != numbers[n - 1]]
    return PublishedVideo(
        name,
        video.size,
        video.duration,
        tuple(video.starts[n] for n in changes),
        numbers=tuple(numbers[n] for n in changes),
        segments=tuple(names),
        pixels=(frames[0].shape[1], frames[0].shape[0]),
    ), files


def with_all_found(recorded: RecordedVisitors, name: File) -> RecordedVisitors:
    """For a page, which has no frames to find them in."""
    sightings = [
        [Visitor(id, *(round(x, 4) for x in place)) for id, *place in recorded.sightings[index]]
        for index in range(len(recorded.clip.starts))
    ]
    return RecordedVisitors(replace(recorded.clip, file=name), sightings)


def _fitted(pixels: _Pixels) -> _Pixels:
    if max(pixels.shape) <= _LONGEST_SIDE:
        return pixels
    image = Image.fromarray(pixels)
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return np.asarray(image)


def _as_h264(frames: Sequence[_Pixels]) -> Iterable[bytes]:
    context = av.CodecContext.create("libx264", "w")
    context.height, context.width = evened(frames[0]).shape[:2]
    context.pix_fmt, context.time_base, context.options = "yuv420p", Fraction(1, 30), dict(_X264)
    tag_as_srgb(context)
    for number, pixels in enumerate(frames):
        frame = to_yuv(evened(pixels), "yuv420p")
        frame.pts = number
        tag_as_srgb(frame)
        yield from map(bytes, context.encode(frame))
    yield from map(bytes, context.encode(None))
