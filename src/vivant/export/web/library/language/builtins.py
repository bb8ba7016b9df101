"""Built-ins, as rows of a table."""

import builtins
import re
import types
from collections.abc import Iterable
from typing import Any

from vivant.export.web.library import js

_SAME_NAME = """
    abs all any ascii callable chr delattr divmod enumerate filter format getattr hasattr hash id
    isinstance issubclass iter len map max min next ord print repr reversed round setattr sorted sum
    vars zip
    ArithmeticError AssertionError AttributeError BaseException Exception FloatingPointError
    GeneratorExit ImportError IndexError KeyError KeyboardInterrupt LookupError MemoryError
    NameError NotImplementedError OSError OverflowError RecursionError RuntimeError StopIteration
    SystemExit UnboundLocalError UnicodeError ValueError ZeroDivisionError
"""
_TYPES = """
    bool bytearray bytes complex dict float frozenset int list object range set slice str tuple type
"""

__all__ = ["bin", "hex", "oct", "pow"]


def bin(number: int) -> str:
    return format(js.toInteger(number), "#b")


def hex(number: int) -> str:
    return format(js.toInteger(number), "#x")


def oct(number: int) -> str:
    return format(js.toInteger(number), "#o")


def pow(base: Any, exp: Any, mod: int | None = None) -> Any:
    if mod is None:
        return base**exp
    if exp < 0:
        base, exp = _inverse(base, mod), -exp
    result = 1 % mod
    while exp:
        if exp & 1:
            result = result * base % mod
        base, exp = base * base % mod, exp >> 1
    return result


def _inverse(number: int, modulus: int) -> int:
    """By Euclid's algorithm."""
    a, b, times, next_times = number % modulus, modulus, 1, 0
    while b:
        a, b, times, next_times = b, a % b, next_times, times - a // b * next_times
    if abs(a) != 1:
        raise ValueError("base is not invertible for the given modulus")
    return times * a


def _from_bytes(data: bytes, byteorder: str = "big", *, signed: bool = False) -> int:
    number = 0
    for byte in data if byteorder == "big" else reversed(data):
        number = number * 256 + byte
    is_negative = signed and len(data) > 0 and number >> (8 * len(data) - 1)
    return number - (1 << 8 * len(data)) if is_negative else number


def _make_translation(old: Any, new: str | None = None, dropped: str = "") -> dict[int, Any]:
    if new is None:
        return {ord(key) if isinstance(key, str) else key: value for key, value in old.items()}
    table: dict[int, Any] = {ord(a): ord(b) for a, b in zip(old, new, strict=True)}
    return table | {ord(letter): None for letter in dropped}


@js.extends(js.strType)
class _Text:
    def __mod__(self, values: object) -> Any:
        return js.percentFormat(self, values)

    def istitle(self: Any) -> bool:
        return bool(self == self.title() and self.upper() != self.lower())


@js.extends(js.complexType)
class _Complex:
    def __format__(self: Any, spec: str) -> str:
        layout, _, digits = spec.rpartition(".")
        width = layout[len(layout.rstrip("0123456789")) :]
        align = layout.removesuffix(width)
        plus = align[-1:] if align[-1:] in ("+", "-", " ") else ""
        if not spec:
            return str(self)
        if "." not in spec or digits[-1:] not in ("e", "f", "g") or width[:1] == "0":
            js.gap(f"the format {spec!r} on a complex number")
        text = f"{self.real:{plus}.{digits}}{self.imag:+.{digits}}j"
        return format(text, (align.removesuffix(plus) or ">") + width)


def _unformatted(self: complex, spec: str) -> str:
    """Our own code formats a complex number only in an error's message."""
    return str(self)


@js.extends(js.bytearrayType)
class _ByteArray:
    def _assign_slice(self: Any, key: slice, values: Iterable[int]) -> None:
        items = list(self)
        items[key] = values
        js.replaceBytes(self, bytes(items))


def _no_slices(self: bytearray, key: slice, values: object) -> None:
    js.gap("assignment to a slice")


def _no_template(self: str, values: object) -> Any:
    return js.gap("`%` on a string that the scene's code does not spell")


js.ON_REQUEST[_Text.__mod__] = _no_template, (re.compile("%"),)
js.ON_REQUEST[_Complex.__format__] = _unformatted, (format, "format", "format_map", "__format__")
js.ON_REQUEST[_ByteArray._assign_slice] = (
    _no_slices,
    (bytearray, js.Like(lambda x: type(x) is bytearray)),
)

SUBSTITUTES = [
    *((getattr(builtins, name), getattr(js, name)) for name in _SAME_NAME.split()),
    *((getattr(builtins, name), getattr(js, f"{name}Type")) for name in _TYPES.split()),
    (TypeError, js.PyTypeError),
    (types.NoneType, js.noneType),
    (types.FunctionType, js.functionType),
    (types.GeneratorType, js.iteratorType),
    (types.EllipsisType, js.ellipsisType),
    (bytes.fromhex, js.bytesFromHex),
    (dict.fromkeys, js.dictFromKeys),
    (int.from_bytes, _from_bytes),
    (object.__new__, js.allocate),
    (object.__setattr__, js.setOwnAttribute),
    (object.__getattribute__, js.getattr),
    (str.maketrans, _make_translation),
    (tuple.__new__, js.newTuple),
]
