"""Where a job is cut. It depends on the output alone, so any workers can finish any job."""

import ctypes
import hashlib
import math
import sys
from collections.abc import Iterator
from itertools import pairwise
from typing import BinaryIO, NamedTuple

from vivant.export.encoders.pixel32 import is_opaque, words
from vivant.export.formats import Encoding, Format, Holds
from vivant.export.spec import RenderSpec
from vivant.paint.raster import Raster

# Each chunk of video starts on a key frame. x264 would place one every 250 frames anyway.
_MOST_FRAMES = 250
# Fewer would leave an encoder no room to look ahead.
_FEWEST_FRAMES = 8
# A chunk travels in one piece, and is in memory at both ends.
_MOST_BYTES = 64 * 2**20
# Times the root of a job's frames. Short jobs still split, and long ones get few key frames.
_GROWTH = 2.5


def cut(spec: RenderSpec) -> list[range]:
    """Frame numbers in runs of nearly equal length, of which there are one or an even number."""
    frames, (width, height) = spec.timing.count, spec.size
    fitting = _MOST_BYTES / (spec.format.density * width * height)
    length = max(min(_GROWTH * math.sqrt(frames), _MOST_FRAMES, fitting), _FEWEST_FRAMES)
    count = max(1, 2 * int(frames / length / 2))
    edges = (frames * index // count for index in range(count + 1))
    return [range(start, stop) for start, stop in pairwise(edges)]


def digest(raster: Raster) -> str:
    return hashlib.sha256(raster.data).hexdigest()


class ChunkReport(NamedTuple):
    first: str  # the digest of the chunk's first frame
    flattened: bool  # whether it had clear pixels that the format could not keep
    after: str = ""  # the digest of the frame just past its end


def write_chunk(
    frames: Iterator[Raster], file: BinaryIO, format: Format, encoding: Encoding
) -> ChunkReport:
    first, flattened = "", False

    def inspected() -> Iterator[Raster]:
        nonlocal first, flattened
        for raster in frames:
            first = first or digest(raster)
            if not (Holds.ALPHA in format.holds or encoding.opaque or is_opaque(raster)):
                flattened, pixels = True, words(raster)
                # Premultiplied pixels are already over black.
                if encoding.matte == "white":
                    pixels += (~pixels >> 24) * 0x010101
            yield raster

    format.write(inspected(), file, encoding)
    _hand_back_memory()
    return ChunkReport(first, flattened)


def _hand_back_memory() -> None:
    """glibc keeps what a finished encoder's threads have freed, and a long render creeps up."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
