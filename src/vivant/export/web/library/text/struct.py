"""`struct`, for numbers in a format that states its byte order."""

from typing import Any

from vivant.export.web.library import js

__all__ = ["calcsize", "pack", "unpack"]


def _codes(format: str) -> list[str]:
    if format[:1] not in ("<", ">", "!"):
        js.gap("a struct format that does not start with its byte order")
    codes, count = [], ""
    for letter in format[1:].replace(" ", ""):
        if letter.isdecimal():
            count += letter
        else:
            codes += [letter] * int(count or 1)
            count = ""
    return codes


def calcsize(format: str) -> int:
    return sum(map(js.binarySize, _codes(format)))


def pack(format: str, *values: Any) -> bytes:
    pairs = zip(_codes(format), values, strict=True)
    return b"".join([js.packNumbers(code, [value], format[0] == "<") for code, value in pairs])


def unpack(format: str, buffer: bytes) -> tuple[Any, ...]:
    if len(buffer) != calcsize(format):
        raise ValueError(f"unpack requires a buffer of {calcsize(format)} bytes")
    values, start = [], 0
    for code in _codes(format):
        end = start + js.binarySize(code)
        values += js.unpackNumbers(code, buffer[start:end], format[0] == "<")
        start = end
    return tuple(values)
