"""PNG. Pillow's writer holds the GIL and tries every filter on every row, so this is our own."""

import struct
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from zlib_ng import zlib_ng as zlib

from vivant.export.encoders.pixel32 import is_opaque
from vivant.export.formats import Encoding
from vivant.export.recipes.recipe import KEY
from vivant.paint.raster import Raster, straighten
from vivant.scene.sizes import INCH

# Higher levels take up to three times as long, for files a few per cent smaller.
_LEVEL = 3
# Each pixel less the one to its left. Deflate itself finds what repeats from the row above.
_FILTER_SUB = 1
_METRES = 1
_TYPE_OF_CHANNELS = {3: 2, 4: 6}


def write(frames: Iterator[Raster], file: BinaryIO, encoding: Encoding) -> None:
    file.write(encode(next(frames), encoding.recipe, encoding.dpi))


def encode(raster: Raster, recipe: str, dpi: float | None = None) -> bytes:
    """A whole file, with alpha only if it needs any. It may change the raster."""
    height, width = raster.shape[:2]
    channels = 3 if is_opaque(raster) else 4
    pixels = raster if channels == 3 else straighten(raster)
    changes = pixels.copy()
    changes[:, 1:] -= pixels[:, :-1]
    rows = np.empty((height, 1 + width * channels), dtype=np.uint8)
    rows[:, 0] = _FILTER_SUB
    for channel in range(channels):
        rows[:, 1 + channel :: channels] = changes[..., channel]
    chunks = {
        b"IHDR": struct.pack(">2I5B", width, height, 8, _TYPE_OF_CHANNELS[channels], 0, 0, 0),
        b"sRGB": b"\0",
        **({b"pHYs": struct.pack(">2IB", *[round(1000 * dpi / INCH)] * 2, _METRES)} if dpi else {}),
        b"tEXt": f"{KEY}\0{recipe}".encode("ascii"),
        b"IDAT": zlib.compress(rows.data, _LEVEL),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        for kind, data in chunks.items()
    )
