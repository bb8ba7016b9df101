"""This machine's cameras, by FFmpeg."""

import sys
import time
from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer

from vivant.errors import VivantError

# What to ask for, best first. Over USB 2, only compressed frames of this size come 30 a second.
_MODES: tuple[dict[str, str], ...] = (
    {"video_size": "1280x720", "framerate": "30", "input_format": "mjpeg"},
    {"video_size": "1280x720", "framerate": "30"},
    {"framerate": "30"},
    {},
)
# Seconds to open, and for each frame, where the system lets a wait be broken off.
_OPENING_TIME, _FRAME_TIME = 10.0, 3.0
# Seconds between asking for a frame, where the system does not wait for one.
_POLLING_TIME = 0.004
_LASTING_NAMES = Path("/dev/v4l/by-id")


class CameraDevice:
    """Once it has opened, it is known by its name: plugged in again, it may have another number."""

    def __init__(self, number: int) -> None:
        self._number = number
        self._name: str | None = None

    def frames(self) -> Generator[av.VideoFrame]:
        """They come as they are taken, and end when it stops. A `VivantError` if it cannot open."""
        with self._open() as container:
            for packet in _packets(container):
                # A frame that was torn on its way is empty, too short or undecodable.
                with suppress(av.InvalidDataError, av.error.ArgumentError):
                    yield from packet.decode() if packet.size else ()

    def _open(self) -> InputContainer:
        kind, name, address = self._find()
        timeout, cause = (_OPENING_TIME, _FRAME_TIME), list[av.FFmpegError]()
        for mode in _MODES:
            try:
                # As plain `options`, the size would reach the decoder, though the camera lacks it.
                container = av.open(address, "r", kind, container_options=mode, timeout=timeout)
            except av.FFmpegError as error:
                cause.append(error)
            else:
                self._name = name
                return container
        if isinstance(cause[-1], FileNotFoundError):
            raise self._missing()
        if isinstance(cause[-1], PermissionError) and kind == "v4l2":
            raise VivantError(f"Camera {self._number} is refused. Add yourself to the group video.")
        raise VivantError(
            f"Camera {self._number} does not open: {cause[-1].strerror}. "
            "Another program may have it, or the system's privacy settings may refuse it."
        )

    def _find(self) -> tuple[str, str, str]:
        """FFmpeg's format for it, the name that it keeps, and its address for now."""
        kind = {"darwin": "avfoundation", "win32": "dshow"}.get(sys.platform, "v4l2")
        if kind == "v4l2":
            path = Path(f"/dev/video{self._number}")
            lasting = (each for each in _LASTING_NAMES.glob("*") if each.resolve() == path)
            name = self._name or str(next(lasting, path))
            return kind, name, name
        cameras = _cameras(kind)
        chosen = cameras[self._number :][:1]
        if self._name:  # Its own number comes first, since two of one model may share a name.
            chosen = [each for each in chosen + cameras if each[0] == self._name]
        if not chosen:
            raise self._missing()
        return kind, *chosen[0]

    def _missing(self) -> VivantError:
        return VivantError(f"There is no camera {self._number}.")


def _cameras(kind: str) -> list[tuple[str, str]]:
    """The name and address of each."""
    found = [it for it in av.device.enumerate_input_devices(kind) if "video" in it.media_types]
    if kind == "dshow":
        return [(it.name, f"video={it.name}") for it in found]
    # macOS numbers the screens after the cameras, so a missing camera's number may be a screen's.
    named = ((it.description, f"{it.name}:none") for it in found)
    return [each for each in named if not each[0].startswith("Capture screen")]


def _packets(container: InputContainer) -> Iterator["av.Packet[Any]"]:
    """Until the camera fails or falls silent. On macOS, FFmpeg raises between any two frames."""
    latest = time.monotonic()
    while time.monotonic() - latest < _FRAME_TIME:
        try:
            for packet in container.demux(video=0):
                latest = time.monotonic()
                yield packet
            return
        except av.error.BlockingIOError:
            time.sleep(_POLLING_TIME)
        except av.FFmpegError:
            return
