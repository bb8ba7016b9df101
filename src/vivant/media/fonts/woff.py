"""Web fonts, which are OpenType fonts in a compressed wrapper."""

import io
import struct
import zlib
from functools import lru_cache

from vivant import limits
from vivant.errors import VivantError
from vivant.picture.assets import File

_WOFF, _WOFF2 = b"wOFF", b"wOF2"
# Bytes that are unpacked at a time while a font is measured.
_STEP = 2**22


def is_compressed(file: File) -> bool:
    with file.path.open("rb") as stream:
        return stream.read(4) in (_WOFF, _WOFF2)


def sfnt(file: File) -> bytes:
    """The font as HarfBuzz and resvg read it. A damaged web font gives no bytes."""
    limits.FONT_BYTES.check(file.path.stat().st_size)
    return _unpacked(file) if is_compressed(file) else file.path.read_bytes()


@lru_cache(maxsize=8)
def _unpacked(file: File) -> bytes:
    from fontTools.ttLib import TTFont

    content = file.path.read_bytes()
    try:
        # fontTools unpacks without a bound, and a header may lie, so measure the data first.
        (_measure_woff if content.startswith(_WOFF) else _measure_woff2)(content)
        font = TTFont(io.BytesIO(content), recalcBBoxes=False, recalcTimestamp=False)
        font.flavor = None
        font.save(plain := io.BytesIO(), reorderTables=None)
    except VivantError as error:
        raise VivantError(f"Cannot read the font {str(file.path)!r}. {error}") from None
    except Exception:  # Its parsers raise every kind of error on damaged data.
        return b""
    return plain.getvalue()


def _measure_woff(content: bytes) -> None:
    count, metadata, metadata_length = struct.unpack_from(">12xH10xII", content)
    blocks = [struct.unpack_from(">4xIII", content, 44 + 20 * n) for n in range(count)]
    total = 0
    for offset, length, own in [*blocks, (metadata, metadata_length, 0)]:
        data = content[offset : offset + length]
        if length != own:
            data = zlib.decompressobj().decompress(data, limits.FONT_BYTES.most - total + 1)
        limits.FONT_BYTES.check(total := total + len(data))


def _measure_woff2(content: bytes) -> None:
    import brotli
    from fontTools.ttLib.woff2 import WOFF2DirectoryEntry

    count, length, metadata, metadata_length = struct.unpack_from(">12xH6xI4xII", content)
    stream = io.BytesIO(content)
    stream.seek(48)
    for _ in range(count):
        WOFF2DirectoryEntry().fromFile(stream)
    total = 0
    for data in (stream.read(length), content[metadata : metadata + metadata_length]):
        unpacker = brotli.Decompressor()
        while piece := unpacker.process(data, output_buffer_limit=_STEP):
            limits.FONT_BYTES.check(total := total + len(piece))
            data = b""
