"""`struct`, for numbers. A format states its byte order, or has one kind of number."""

import struct
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from vivant.export.web.library import js

__all__ = ["Struct", "calcsize", "pack", "unpack"]


class Struct:
    def __init__(self, format: str) -> None:
        self._is_little, self.size = format[:1] not in (">", "!"), 0
        self._runs: list[tuple[str, int]] = []
        count = ""
        for letter in format.lstrip("<>!="):
            if letter in "0123456789":
                count += letter
            elif letter != " ":
                self._runs.append((letter, int(count or 1)))
                self.size += js.binarySize(letter) * int(count or 1)
                count = ""
        if len(self._runs) > 1 and format[0] not in "<>!=":
            js.gap("a struct format that is padded for this machine")

    def pack(self, *values: Any) -> Any:
        if len(self._runs) == 1 and len(values) == self._runs[0][1]:
            return js.packNumbers(self._runs[0][0], values, self._is_little)
        parts, start = [], 0
        for code, count in self._runs:
            parts.append(js.packNumbers(code, values[start : start + count], self._is_little))
            start += count
        if start != len(values):
            raise ValueError(f"pack expected {start} items")
        return b"".join(parts)

    def unpack(self, buffer: bytes) -> tuple[Any, ...]:
        if len(buffer) != self.size:
            raise ValueError(f"unpack requires a buffer of {self.size} bytes")
        values, start = [], 0
        for code, count in self._runs:
            end = start + count * js.binarySize(code)
            values += js.unpackNumbers(code, buffer[start:end], self._is_little)
            start = end
        return tuple(values)

    def iter_unpack(self, buffer: bytes) -> Iterator[tuple[Any, ...]]:
        for start in range(0, len(buffer), self.size):
            yield self.unpack(buffer[start : start + self.size])


_struct_of = lru_cache(Struct)


def calcsize(format: str) -> int:
    return _struct_of(format).size


def pack(format: str, *values: Any) -> Any:
    return _struct_of(format).pack(*values)


def unpack(format: str, buffer: bytes) -> tuple[Any, ...]:
    return _struct_of(format).unpack(buffer)


@js.freezes(struct.Struct)
def _freeze(layout: struct.Struct) -> tuple[object, tuple[object, ...]]:
    return Struct, (layout.format,)
