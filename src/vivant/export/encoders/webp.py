"""WebP. Pillow encodes each frame's changed part, on threads, and they are chained here.

Its own writer of animations wants every frame in memory at once.
"""

import struct
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from typing import BinaryIO

import numpy as np
from PIL import Image

from vivant.errors import VivantError
from vivant.export.encoders.pixel32 import bounds, is_opaque, words
from vivant.export.formats import QUALITY_MARKS, Encoding
from vivant.export.frames.pipeline import in_order
from vivant.paint.raster import Raster, straighten

_QUALITY = (0, 30, 85, 98)
# Higher methods take twice as long, for files a few per cent smaller.
_METHOD = 2
# Changed parts start on the codec's blocks, so what is still in them comes out alike each time.
_GRID = 16
_HAS_ALPHA, _HAS_XMP, _MOVES = 0x10, 0x04, 0x02
_BLENDS, _REPLACES = 0, 2
_XMP = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    '<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/">'
    "<dc:source>{}</dc:source></rdf:Description></rdf:RDF></x:xmpmeta>"
)


def write(frames: Iterator[Raster], file: BinaryIO, encoding: Encoding) -> None:
    quality = float(np.interp(encoding.quality, QUALITY_MARKS, _QUALITY))
    xmp = _XMP.format(encoding.recipe).encode()
    if not encoding.seconds:
        _image(next(frames)).save(file, "WEBP", quality=quality, xmp=xmp)
        return
    width, height = encoding.size
    flags = _MOVES | _HAS_XMP | (0 if encoding.opaque else _HAS_ALPHA)
    file.write(b"RIFF\0\0\0\0WEBP")
    file.write(_chunk(b"VP8X", struct.pack("<I", flags) + _triples(width - 1, height - 1)))
    file.write(_chunk(b"ANIM", struct.pack("<IH", 0, encoding.plays or 0)))  # on a clear ground
    for frame in in_order(_jobs(frames, encoding, quality), encoding.threads):
        file.write(frame)
        if file.tell() + len(xmp) >= 2**32 - 16:
            raise VivantError("A WebP holds at most 4 GB. Render to .webm, or make it shorter.")
    file.write(_chunk(b"XMP ", xmp))
    length = file.tell() - 8
    file.seek(4)
    file.write(struct.pack("<I", length))


def _jobs(
    frames: Iterator[Raster], encoding: Encoding, quality: float
) -> Iterator[Callable[[], bytes]]:
    before = None
    for number, raster in enumerate(frames):
        pixels, lasts = words(raster), min(encoding.ticks(number, 1000), 2**24 - 1)
        area = (0, 0, *encoding.size) if before is None else bounds(pixels != before)
        before = pixels.copy()
        if area is None:
            yield partial(_frame, np.zeros((1, 1, 4), np.uint8), 0, 0, lasts, _BLENDS, quality)
        else:
            left, top = (edge // _GRID * _GRID for edge in area[:2])
            right, bottom = (-(-edge // _GRID) * _GRID for edge in area[2:])
            part = raster[top:bottom, left:right].copy()
            yield partial(_frame, part, left, top, lasts, _REPLACES, quality)


def _frame(part: Raster, left: int, top: int, lasts: int, mode: int, quality: float) -> bytes:
    image, still = _image(part), BytesIO()
    image.save(still, "WEBP", quality=quality, method=_METHOD)
    chunks = still.getvalue()[12:]
    if chunks.startswith(b"VP8X"):
        chunks = chunks[18:]
    place = _triples(left // 2, top // 2, image.width - 1, image.height - 1, lasts)
    return _chunk(b"ANMF", place + bytes([mode]) + chunks)


def _image(raster: Raster) -> Image.Image:
    return Image.fromarray(raster if is_opaque(raster) else straighten(raster))


def _triples(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)


def _chunk(kind: bytes, data: bytes) -> bytes:
    return kind + struct.pack("<I", len(data)) + data + bytes(len(data) % 2)
