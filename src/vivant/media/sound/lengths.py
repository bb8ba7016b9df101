"""How long a sound file says it is, which tells whether it has been cut short."""

import re
import struct
from pathlib import Path
from typing import BinaryIO

import av
from av.container import InputContainer

_LONGEST_OGG_PAGE = 65_307


def declared_seconds(container: InputContainer, stream: av.AudioStream) -> float:
    """0 where FFmpeg may only have guessed it, or where it may be the picture's."""
    if container.format.name in ("mp3", "aac"):
        return 0.0
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    if clock := re.fullmatch(r"(\d+):(\d+):(\d+\.?\d*)", stream.metadata.get("DURATION", "")):
        start = (container.start_time or 0) / av.time_base
        return 3600 * int(clock[1]) + 60 * int(clock[2]) + float(clock[3]) - start
    return (container.duration or 0) / av.time_base if len(container.streams) == 1 else 0.0


def lacks_its_end(path: Path) -> bool:
    """For WAV, Ogg and MP3, whose length FFmpeg silently works out from what is there."""
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(10).ljust(10, b"\0")
        if head[:4] == b"OggS":
            file.seek(max(size - _LONGEST_OGG_PAGE, 0))
            return not _is_last_page(file.read().rpartition(b"OggS\0")[2])
        if head[:4] == b"RIFF":
            # A recorder that streams writes the greatest size.
            return size < int.from_bytes(head[4:8], "little") < 0x7FFF0000
        return size < _mp3_bytes(file, head)


def _is_last_page(page: bytes) -> bool:
    """It starts at the flags. Whether it is marked as the last, and has all of its segments."""
    if len(page) < 22 or not page[0] & 4:
        return False
    return len(page) >= 22 + page[21] + sum(page[22 : 22 + page[21]])


def _mp3_bytes(file: BinaryIO, head: bytes) -> int:
    """As the Xing header in its first frame has it, or 0."""
    tag = 10 + sum(each << 7 * (3 - n) for n, each in enumerate(head[6:]))
    file.seek(tag if head[:3] == b"ID3" else 0)
    frame = file.read(64).ljust(64, b"\0")
    at = max(frame.find(b"Xing", 0, 44), frame.find(b"Info", 0, 44))
    if frame[0] != 0xFF or at < 0:
        return 0
    flags, _, size = struct.unpack_from(">III", frame, at + 4)
    return size if flags & 3 == 3 else 0
