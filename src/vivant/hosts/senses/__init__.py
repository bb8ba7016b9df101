"""Devices that this machine's Python opens for a session. One opens only if a flag names it."""

from collections.abc import Callable, Iterator
from typing import Protocol

from vivant.live.local import LocalSession
from vivant.picture.nodes import Picture


class Device(Protocol):
    def poll(self, now: float) -> None:
        """Before each frame, give the session what has arrived."""
        ...

    def inspect(self, width: float, height: float) -> Picture | None:
        """What it perceives, which the H key shows in a window of this size."""
        ...

    def close(self) -> None: ...


def window_devices(session: LocalSession, say: Callable[[str], None]) -> Iterator[Device]:
    """Opens each as it is asked for. The caller closes them."""
    yield from ()
