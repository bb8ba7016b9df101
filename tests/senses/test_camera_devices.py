"""Opening and reading a camera, as FFmpeg gives it on each system. A raw file is the device."""

import errno
from contextlib import contextmanager
from types import SimpleNamespace

import av
import pytest
from clips import number_of, write_numbered

import vivant as v
from vivant.media.video import devices
from vivant.media.video.devices import CameraDevice


class System:
    """Its camera has no mode of 1280 x 720. `stream` may disturb the packets on their way."""

    def __init__(self, file):
        self.opened, self.names, self.stream = [], [], lambda packets: packets
        self._file, self._open = file, av.open

    def open(self, address, mode, kind, **options):
        self.opened.append(address)
        return self._reading(self._open(str(self._file), mode, **options))

    @contextmanager
    def _reading(self, container):
        def given(each):
            if isinstance(each, Exception):
                raise each
            return each

        with container:
            packets = iter(self.stream(container.demux()))
            yield SimpleNamespace(demux=lambda video: map(given, packets))

    def listing(self, kind):
        named = [*self.names, "Capture screen 0"] if kind == "avfoundation" else self.names
        found = [av.device.DeviceInfo("0", "Microphone", False, ["audio"])]
        for n, name in enumerate(named):
            address = str(n) if kind == "avfoundation" else f"@{name}"
            found.append(av.device.DeviceInfo(address, name, False, ["video"]))
        return found


@pytest.fixture
def system(tmp_path, monkeypatch):
    system = System(write_numbered(tmp_path / "raw.nut", 4, "rawvideo", pix_fmt="yuyv422"))
    monkeypatch.setattr(av, "open", system.open)
    monkeypatch.setattr(av.device, "enumerate_input_devices", system.listing)
    return system


def numbers(camera):
    return [number_of(each.to_ndarray(format="rgb24")) for each in camera.frames()]


def test_a_camera_that_lacks_the_size_asked_for_gives_its_own(system):
    assert [(it.width, it.height) for it in CameraDevice(97).frames()] == [(160, 96)] * 4


def test_torn_frames_and_waits_are_passed_over_and_a_failure_ends_it(system):
    def disturbed(packets):
        for n, packet in enumerate(packets):
            yield av.error.BlockingIOError(errno.EAGAIN, "As macOS does")
            for size in 0, 100:
                torn = av.Packet(bytes(size))
                torn.stream = packet.stream
                yield torn
            yield packet if n < 3 else av.error.OSError(errno.ENODEV, "Unplugged")

    system.stream = disturbed
    assert numbers(CameraDevice(97)) == [0, 1, 2]


def test_a_camera_that_falls_silent_ends(system, monkeypatch):
    monkeypatch.setattr(devices, "_FRAME_TIME", 0.02)
    system.stream = lambda _: iter(lambda: av.error.BlockingIOError(errno.EAGAIN, "Not yet"), None)
    assert numbers(CameraDevice(97)) == []


@pytest.mark.parametrize(
    ("platform", "addresses"),
    [("darwin", ["0:none", "1:none"]), ("win32", ["video=@Ceiling"] * 2)],
)
def test_no_screen_or_other_camera_takes_the_place_of_one_that_is_gone(
    system, monkeypatch, platform, addresses
):
    monkeypatch.setattr(devices, "sys", SimpleNamespace(platform=platform))
    camera = CameraDevice(0)
    for names in [], ["Ceiling", "Laptop"], ["Laptop"], ["Laptop", "Ceiling"]:
        system.names = names
        if "Ceiling" in names:
            assert numbers(camera) == [0, 1, 2, 3]
        else:
            with pytest.raises(v.VivantError, match=r"^There is no camera 0\.$"):
                numbers(camera)
    assert system.opened == addresses
