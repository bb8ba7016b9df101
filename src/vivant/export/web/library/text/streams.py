"""`io.StringIO`, and the streams and logs that a page has nowhere to show."""

import io
import logging
import sys
from collections.abc import Iterator
from typing import Any

from vivant.export.web.compiler.errors import Unsupported
from vivant.export.web.library import js


class StringIO:
    def __init__(self, initial_value: str = "") -> None:
        self._text, self._place = initial_value, 0

    def getvalue(self) -> str:
        return self._text

    def write(self, text: str) -> int:
        start, self._place = self._place, self._place + len(text)
        self._text = self._text[:start].ljust(start, "\0") + text + self._text[self._place :]
        return len(text)

    def seek(self, place: int) -> int:
        self._place = place
        return place

    def read(self, size: int = -1) -> str:
        text = self._text[self._place :][: None if size < 0 else size]
        self._place += len(text)
        return text

    def readline(self) -> str:
        end = self._text.find("\n", self._place)
        return self.read(end if end < 0 else end + 1 - self._place)

    def readlines(self) -> list[str]:
        return list(self)

    def __iter__(self) -> Iterator[str]:
        return iter(self.readline, "")

    def __enter__(self) -> "StringIO":
        return self

    def __exit__(self, *error: object) -> None:
        pass


class _Nowhere:
    def write(self, text: str) -> int:
        return len(text)

    def flush(self, *arguments: object, **keywords: object) -> None:
        pass

    debug = info = warning = error = exception = critical = log = flush

    def __getattr__(self, name: str) -> Any:
        return js.gap(f"the {name} of a log or a stream")


@js.freezes(logging.Logger)
def _freeze_logger(_: object) -> tuple[object, tuple[object, ...]]:
    return _Nowhere, ()


@js.freezes(io.TextIOBase, io.TextIOWrapper)
def _freeze_stream(stream: object) -> tuple[object, tuple[object, ...]]:
    if stream is not sys.stdout and stream is not sys.stderr:
        raise Unsupported("a file that was opened while the scene loaded")
    return _Nowhere, ()


SUBSTITUTES = [
    (io.StringIO, StringIO),
    *((getattr(logging, name), _Nowhere().flush) for name in ("debug", "info", "warning", "error")),
]
