"""Stopping cleanly. Only the main thread hears signals, so elsewhere these do nothing."""

import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import FrameType

_REQUESTS_TO_END = [
    getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)
]


@contextmanager
def unwinding() -> Iterator[None]:
    """Let a request to end run our clean-up, as Ctrl-C does, unless the program handles it."""

    def leave(number: int, _: FrameType | None) -> None:
        raise SystemExit(128 + number)

    unhandled = [each for each in _REQUESTS_TO_END if signal.getsignal(each) == signal.SIG_DFL]
    with _handled(unhandled, leave):
        yield


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put off Ctrl-C and requests to end until the block is over."""
    heard: list[int] = []
    try:
        with _handled([signal.SIGINT, *_REQUESTS_TO_END], lambda number, _: heard.append(number)):
            yield
    finally:
        if heard:
            signal.raise_signal(heard[0])


@contextmanager
def _handled(
    numbers: Iterable[int], handler: Callable[[int, FrameType | None], None]
) -> Iterator[None]:
    on_main = threading.current_thread() is threading.main_thread()
    before = {number: signal.signal(number, handler) for number in numbers if on_main}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)
