"""This machine's cameras, by FFmpeg."""

import sys
from collections.abc import Generator
from pathlib import Path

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
_PATIENCE = 10.0, 3.0
_LASTING_NAMES = Path("/dev/v4l/by-id")


class CameraDevice:
    """Once it has opened, it is known by its name: plugged in again, it may have another number."""

    def __init__(self, number: int) -> None:
        self._number = number
        self._address: tuple[str, str] | None = None

    def frames(self) -> Generator[av.VideoFrame]:
        """They come as they are taken. It raises a `VivantError` if none can, or no more."""
        with self._open() as container:
            try:
                for packet in container.demux(video=0):
                    try:
                        yield from packet.decode()
                    except av.InvalidDataError:
                        continue  # A frame that was torn on its way.
            except av.FFmpegError:
                return

    def _open(self) -> InputContainer:
        kind, name = address = self._address or _address_of(self._number)
        cause: av.FFmpegError | None = None
        for mode in _MODES:
            try:
                container = av.open(name, "r", kind, options=mode, timeout=_PATIENCE)
            except av.FFmpegError as error:
                cause = error
            else:
                self._address = address
                return container
        assert cause is not None
        if isinstance(cause, FileNotFoundError):
            raise _missing(self._number)
        if isinstance(cause, PermissionError):
            raise VivantError(f"Camera {self._number} is refused. Add yourself to the group video.")
        raise VivantError(
            f"Camera {self._number} does not open: {cause.strerror}. "
            "Another program may have it, or the system's privacy settings may refuse it."
        )


def _address_of(number: int) -> tuple[str, str]:
    """FFmpeg's format and name for it."""
    if sys.platform == "darwin":
        return "avfoundation", f"{number}:none"
    if sys.platform == "win32":
        found = av.device.enumerate_input_devices("dshow")
        names = [each.name for each in found if "video" in each.media_types]
        if number >= len(names):
            raise _missing(number)
        return "dshow", f"video={names[number]}"
    path = Path(f"/dev/video{number}")
    lasting = (each for each in _LASTING_NAMES.glob("*") if each.resolve() == path)
    return "v4l2", str(next(lasting, path))


def _missing(number: int) -> VivantError:
    return VivantError(f"There is no camera {number}.")
