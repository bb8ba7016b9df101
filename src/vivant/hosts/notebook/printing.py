"""What a scene prints. No cell is running then, so a notebook would show it nowhere."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from contextvars import ContextVar
from typing import Any, TextIO

_capture: ContextVar[io.StringIO | None] = ContextVar("capture", default=None)


class _Stream:
    """Leaves alone what a cell prints meanwhile, on another thread."""

    def __init__(self, usual: TextIO) -> None:
        self._usual = usual

    def write(self, text: str) -> int:
        return (_capture.get() or self._usual).write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._usual, name)


@contextmanager
def captured_prints() -> Iterator[io.StringIO]:
    """Gathers what is printed in this context, which a session hands on to its scene's thread."""
    token = _capture.set(printed := io.StringIO())
    out: Any = _Stream(sys.stdout)
    err: Any = _Stream(sys.stderr)
    try:
        with redirect_stdout(out), redirect_stderr(err):
            yield printed
    finally:
        _capture.reset(token)
