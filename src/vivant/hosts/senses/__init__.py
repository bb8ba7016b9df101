"""Devices that this machine's Python opens for a session. One opens only if a flag names it."""

from collections.abc import Callable, Iterator
from typing import Protocol

from vivant.hosts.senses.inspection import CameraFile
from vivant.live.local import LocalSession
from vivant.picture.nodes import Picture
from vivant.scene.input.senses import MICROPHONE


class Device(Protocol):
    def poll(self, now: float) -> None:
        """Before each frame, give the session what has arrived."""
        ...

    def inspect(self, width: float, height: float) -> Picture | None:
        """What it perceives, which the H key shows in a window of this size."""
        ...

    def close(self) -> None: ...


def window_devices(
    session: LocalSession, say: Callable[[str], None], is_kiosk: bool = False
) -> Iterator[Device]:
    """Opens each as it is asked for. The caller closes them."""
    if camera := camera_for(session, say, is_kiosk):
        yield camera
    from vivant.hosts.senses.audio import Microphone, Speaker  # The studio needs no SDL.

    is_listening = session.settings.senses.get("sound") == MICROPHONE
    yield Microphone(session, waits=is_kiosk) if is_listening else Speaker(session)


def camera_for(
    session: LocalSession, say: Callable[[str], None], is_kiosk: bool = False
) -> Device | None:
    """A kiosk may start before its camera does."""
    asked = session.settings.senses.get("camera")
    if isinstance(asked, int):
        from vivant.hosts.senses.camera import Camera  # PyAV takes long to load.

        return Camera(session, asked, say, waits=is_kiosk)
    return CameraFile(session) if session.run.recorded_visitors() else None
