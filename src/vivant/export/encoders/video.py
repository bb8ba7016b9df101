"""Encoding MP4, WebM and MOV."""

from collections.abc import Iterator
from typing import BinaryIO

import av
import numpy as np
from av.video.reformatter import Colorspace, VideoReformatter

from vivant.export.encoders.bleed import straighten_and_bleed
from vivant.export.encoders.containers import writing
from vivant.export.encoders.yuv import evened, to_yuv
from vivant.export.formats import QUALITY_MARKS, Encoding
from vivant.paint.raster import Raster

_X264_CRF = (40, 27, 18, 8)
_VP9_CRF = (63, 44, 28, 10)
_PRORES_QUANTISER = (31, 16, 6, 2)
# FFmpeg's number for BT.709 as matrix and as primaries, and for video's range.
_BT709 = _LIMITED_RANGE = 1
# For IEC 61966-2-1, the curve that the pixels have. With BT.709's, Safari shows them lighter.
_SRGB_TRANSFER = 13
# FFmpeg counts `global_quality` in these parts of a quantiser step.
_PARTS_OF_STEP = 118


def write_mp4(frames: Iterator[Raster], file: BinaryIO, encoding: Encoding) -> None:
    options = {
        "preset": "veryfast",
        "crf": f"{np.interp(encoding.quality, QUALITY_MARKS, _X264_CRF):.1f}",
        # With AVX-512, its lookahead would give other pixels from one run to the next.
        "x264-params": "stitchable=1:cpu-independent=1",
    }
    converted = (to_yuv(evened(raster), "yuv420p") for raster in frames)
    _encode(converted, file, encoding, "mp4", "libx264", options)


def write_webm(frames: Iterator[Raster], file: BinaryIO, encoding: Encoding) -> None:
    options = {
        "crf": f"{np.interp(encoding.quality, QUALITY_MARKS, _VP9_CRF):.0f}",
        "b": "0",
        "deadline": "realtime",
        "cpu-used": "6",
        "row-mt": "1",
    }
    layout = "yuv420p" if encoding.opaque else "yuva420p"
    converted = (to_yuv(raster, layout) for raster in _straight(frames, encoding))
    _encode(converted, file, encoding, "webm", "libvpx-vp9", options)


def write_mov(frames: Iterator[Raster], file: BinaryIO, encoding: Encoding) -> None:
    # A fixed quantiser is five times as fast as a search for ProRes's nominal bit rate.
    quantiser = round(np.interp(encoding.quality, QUALITY_MARKS, _PRORES_QUANTISER))
    options = {
        "profile": "4444",
        "flags": "+qscale",
        "global_quality": str(quantiser * _PARTS_OF_STEP),
        "alpha_bits": "0" if encoding.opaque else "16",
    }
    layout = "yuv444p10le" if encoding.opaque else "yuva444p10le"
    converter = VideoReformatter()
    converted = (
        converter.reformat(
            av.VideoFrame.from_numpy_buffer(raster, "rgba"),
            format=layout,
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=_LIMITED_RANGE,
            threads=1,
        )
        for raster in _straight(frames, encoding)
    )
    _encode(converted, file, encoding, "mov", "prores_ks", options)


def tag_as_srgb(target: av.VideoFrame | av.VideoCodecContext) -> None:
    target.colorspace = target.color_primaries = _BT709
    target.color_trc, target.color_range = _SRGB_TRANSFER, _LIMITED_RANGE


def _straight(frames: Iterator[Raster], encoding: Encoding) -> Iterator[Raster]:
    return frames if encoding.opaque else map(straighten_and_bleed, frames)


def _encode(
    frames: Iterator[av.VideoFrame],
    file: BinaryIO,
    encoding: Encoding,
    kind: str,
    codec: str,
    options: dict[str, str],
) -> None:
    with writing(file, kind, {}) as container:
        stream = container.add_stream(codec, encoding.fps, options)
        assert isinstance(stream, av.VideoStream)
        context = stream.codec_context
        tag_as_srgb(context)
        # x264 picks half as many again as there are cores, since its threads wait on each other.
        context.thread_count = encoding.threads * 3 // 2 if codec == "libx264" else encoding.threads
        context.thread_type = av.codec.context.ThreadType.AUTO
        for number, frame in enumerate(frames):
            if not number:
                context.width, context.height = frame.width, frame.height
                context.pix_fmt = frame.format.name
            tag_as_srgb(frame)
            frame.pts, frame.time_base = number, 1 / encoding.fps
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
