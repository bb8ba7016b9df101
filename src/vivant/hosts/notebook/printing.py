"""What a scene prints. No cell is running then, so a notebook would show it nowhere."""

import io
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TextIO

_capture: ContextVar[io.StringIO | None] = ContextVar("capture", default=None)
_capturing, _lock = 0, threading.Lock()


class _Stream:
    """Leaves alone what a cell prints meanwhile, on another thread."""

    def __init__(self, usual: TextIO) -> None:
        self.usual = usual

    def write(self, text: str) -> int:
        return (_capture.get() or self.usual).write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.usual, name)


@contextmanager
def captured_prints() -> Iterator[io.StringIO]:
    """Gathers what is printed in this context, which a session hands on to its scene's thread."""
    token = _capture.set(printed := io.StringIO())
    _count_in(+1)
    try:
        yield printed
    finally:
        _count_in(-1)
        _capture.reset(token)


def _count_in(change: int) -> None:
    """Redirect while any thread captures. Unlike `redirect_stdout`, it undoes no cell's own."""
    global _capturing
    with _lock:
        _capturing += change
        sys.stdout, sys.stderr = (_redirected(each) for each in (sys.stdout, sys.stderr))


def _redirected(stream: Any) -> Any:
    usual = stream.usual if isinstance(stream, _Stream) else stream
    return _Stream(usual) if _capturing else usual
