"""Values with no identity: numbers, strings and bytes, and the constants made of them."""

import base64
import json
import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import vivant
from vivant.export.web.compiler.errors import CompileError
from vivant.export.web.compiler.linking.reach import Facts, Reach

_PACKAGE = str(Path(vivant.__file__).parent)
_GALLERY = str(Path(_PACKAGE, "gallery"))
_SAFE_INTEGER = 2**53 - 1
_LONGEST_REPEATED = 200
_WORDS = {"None": "null", "True": "true", "False": "false"}
_LITERAL_TYPES = {bool, int, float, complex, str, bytes, range}
_FORMAT_FIELD = re.compile(r"\{([\w.]+)[!:}]")
_ABSOLUTE_FOLDER = re.compile(r"(?<![\w:/.])(?:[A-Za-z]:)?[/\\][^/\\\s]+[/\\][^/\\\s]+")


def is_literal(value: object) -> bool:
    is_singleton = value is None or value is Ellipsis or value is NotImplemented
    return is_singleton or type(value) in _LITERAL_TYPES


class Literals(Reach):
    def __init__(self, known: Facts | None, rewrite: Callable[[str], str]) -> None:
        super().__init__(known)
        self.constants: dict[str, str] = {}  # each one's name, by its code
        self.strings: set[str] = set()
        # What calls may give by name: their own keywords, the scene's strings, and keys of dicts.
        self.keywords: set[str] = set()
        self._rewrite = rewrite
        self._counts: dict[str, int] = {}

    def mention(self, used: object, is_text: bool = False) -> None:
        raise NotImplementedError

    def note_key(self, key: object) -> None:
        """Our own keys of one letter, such as those of a field's operations, are no keywords."""
        if type(key) is str and len(key) > 1:
            self.keywords.add(key)

    def new_name(self, hint: str) -> str:
        """Top-level names hold a `$` after a word, which no local's or attribute's does."""
        word = re.sub(r"\W+", "_", hint, flags=re.ASCII).rstrip("_") or "value"
        word = f"_{word}" if word[0].isdigit() else word
        self._counts[word] = count = self._counts.get(word, 0) + 1
        return f"{word}${count if count > 1 else ''}"

    def literal(self, value: Any) -> str:
        match value:
            case str():
                code = self._string(value)
                return self._constant(code, "text") if len(code) > _LONGEST_REPEATED else code
            case int() if not isinstance(value, bool):
                return f"{value}" if abs(value) <= _SAFE_INTEGER else f"{_big(value)}"
            case float() if value.is_integer() and abs(value) <= _SAFE_INTEGER:
                word = f"{value:.0f}"
                return self._constant(f"new Float({word})", f"f{word.replace('-', 'm')}")
            case float():
                return _double(value)
            case complex():
                return self._constant(
                    f"new Complex({_double(value.real)}, {_double(value.imag)})", "z"
                )
            case bytes():
                digits = base64.b64encode(value).decode().rstrip("=")
                return self._constant(f'fromBase64("{digits}")', "bytes")
            case range() | slice():
                parts = ", ".join(map(self.literal, (value.start, value.stop, value.step)))
                kind = type(value).__name__
                return self._constant(f"new {kind.title()}({parts})", kind)
            case tuple():
                return self._constant(f"tuple([{', '.join(map(self.literal, value))}])", "tuple")
        return _WORDS.get(repr(value), repr(value))

    def _constant(self, code: str, hint: str) -> str:
        if code not in self.constants:
            self.constants[self.scan(code)] = self.new_name(hint)
        return self.constants[code]

    def _string(self, given: str) -> str:
        text = self._rewrite(given)
        if any(map(_is_local, _ABSOLUTE_FOLDER.findall(text))):
            cause = f"A page would publish the path {text!r}. Name files relative to the scene."
            raise CompileError(cause, self.place.file, self.place.line)
        if self.place.is_users:
            self.strings.add(text)
        if self.place.file.startswith(_GALLERY) or not self.place.file.startswith(_PACKAGE):
            self.keywords.add(text)
            self.mention(text, is_text=True)
        for field in _FORMAT_FIELD.findall(text):
            for name in field.split(".")[1:]:
                self.read(name)
        # The runtime is cut by searching for `$`, and a page's script must not hold `</`.
        return json.dumps(text).replace("$", r"\u0024").replace("</", r"<\/").replace("<!", r"<\!")


def _big(value: int) -> str:
    return f"{value}n" if value.bit_length() < 4096 else f"{value:#x}n"


def _double(value: float) -> str:
    if math.isfinite(value):
        return re.sub(r"\.0$", "", repr(value))
    return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"


def _is_local(path: str) -> bool:
    try:
        return Path(path).exists()
    except (OSError, ValueError):
        return False
