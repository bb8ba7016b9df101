"""OSC and TUIO 1.1 over UDP, as input to a session. docs/live.md lists the messages."""

import math
import re
import socket
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from pythonosc.osc_message import OscMessage, ParseError

from vivant.errors import VivantError, unknown
from vivant.hosts.osc.visitors import Visitors
from vivant.live.session import Session

# Seconds of each frame given to packets. In a flood the system drops what we do not read.
_READING_BUDGET = 0.004
_LARGEST_PACKET = 65_535
_BUNDLE, _BUNDLE_HEADER = b"#bundle\0", 16
_DEEPEST_BUNDLE = 8
_LONGEST_TEXT = 1_000
# An address, its padding, and only the type tags that the library reads without complaint.
_READABLE = re.compile(rb"/[^\0]*\0+(,[ihfdsbrmtTFN]*\0|\Z)")
# TUIO frames this far behind the newest are late. Further back, the tracker has started again.
_LATE_FRAMES = 100
_MOST_TRACKERS = 64
_MOST_COMPLAINTS = 20


class _Message(NamedTuple):
    address: str
    params: list[Any]


class OscInput:
    """A UDP port whose messages set parameters and move pointers. It never blocks."""

    def __init__(self, address: int | str, session: Session, say: Callable[[str], None]) -> None:
        host, _, port = str(address).strip().rpartition(":")
        if not port.isdecimal() or int(port) > 65_535:
            raise VivantError(f"--osc takes PORT or HOST:PORT, such as 3333, not {address!r}.")
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        try:
            self._socket.bind((host or "127.0.0.1", int(port)))
        except OSError as error:
            self._socket.close()
            raise VivantError(f"Cannot listen for OSC on {address}: {error.strerror}.") from None
        self._socket.setblocking(False)
        self.address: tuple[str, int] = self._socket.getsockname()
        self._session, self._say = session, say
        self._visitors = Visitors(session)
        self._newest_frame: dict[str, int] = {}
        self._complaints: set[str] = set()

    def close(self) -> None:
        self._socket.close()

    def poll(self, now: float) -> None:
        """Act on what has arrived. A take that replays, or a scene that has failed, hears none."""
        discard = self._session.is_replaying or self._session.problem is not None
        give_up = time.perf_counter() + _READING_BUDGET
        while time.perf_counter() < give_up:
            try:
                packet, (host, _) = self._socket.recvfrom(_LARGEST_PACKET)
            except OSError:
                break
            if not discard:
                self.receive(packet, host, now)
        self._visitors.drop_silent(now)

    def receive(self, packet: bytes, sender: str, now: float) -> None:
        try:
            parts = list(_split(packet))
        except ValueError:
            self._complain("a packet that is not OSC.")
            return
        messages = [message for part in parts if (message := self._parsed(part))]
        cursors = [each.params for each in messages if each.address == "/tuio/2Dcur"]
        others = [each for each in messages if not each.address.startswith("/tuio/")]
        try:
            if cursors:
                self._tuio(cursors, sender, now)
        except VivantError as error:
            self._complain(str(error))
        for message in others:
            try:
                self._own(message.address, message.params, sender, now)
            except VivantError as error:
                self._complain(str(error))

    def _parsed(self, part: bytes) -> _Message | None:
        try:
            return _parse(part)
        except (ParseError, ValueError, OverflowError):
            self._complain("a message that is not OSC, or has a type that is unknown.")
            return None

    def _own(self, address: str, arguments: list[Any], sender: str, now: float) -> None:
        match address.strip("/").split("/"), arguments:
            case ["param", name], [_, *_]:
                self._set(name, arguments)
            case ["pointer", *name, "gone"], _:
                self._visitors.leave((sender, "/".join(name)))
            case ["pointer", *name], [x, y, *rest]:
                down = bool(rest and rest[0])
                self._visitors.report((sender, "/".join(name)), _share(x), _share(y), down, now)
            case _:
                raise VivantError(f"{address[:60]!r}. Send /param/NAME VALUE or /pointer/ID X Y.")

    def _set(self, name: str, arguments: list[Any]) -> None:
        parameters = self._session.scene.parameters
        if name not in parameters:
            raise unknown("parameter", name[:60], parameters)
        declared, value = parameters[name], arguments[0]
        if declared.kind == "image":
            raise VivantError(f"{name}, since no message may open a file.")
        if isinstance(value, str | bytes) and len(value) > _LONGEST_TEXT:
            raise VivantError(f"a text of more than {_LONGEST_TEXT} characters.")
        if declared.kind == "color" and len(arguments) > 1:
            value = arguments
        elif declared.kind == "number" and isinstance(value, int | float) and math.isfinite(value):
            # A fader overshoots, and sends fractions.
            value = value if declared.low is None else max(value, declared.low)
            value = value if declared.high is None else min(value, declared.high)
            value = round(value) if declared.whole else value
        self._session.set({name: value})

    def _tuio(self, commands: list[list[Any]], sender: str, now: float) -> None:
        """One bundle of the cursor profile: source, alive, set for each that moved, and fseq."""
        tracker, frame = f"{sender} tuio", -1
        for command in commands:
            match command:
                case ["source", str(name)]:
                    tracker = f"{sender} tuio {name[:100]}"
                case ["fseq", int(number)]:
                    frame = number
        if frame > 0:
            if 0 < self._newest_frame.get(tracker, 0) - frame <= _LATE_FRAMES:
                return
            if len(self._newest_frame) > _MOST_TRACKERS:
                self._newest_frame.clear()
            self._newest_frame[tracker] = frame
        for command in commands:
            match command:
                case ["alive", *sessions]:
                    self._visitors.keep_only(tracker, set(map(str, sessions)), now)
                case ["set", int(session), x, y, *_]:
                    self._visitors.report((tracker, str(session)), _share(x), _share(y), True, now)

    def _complain(self, cause: str) -> None:
        if cause not in self._complaints and len(self._complaints) < _MOST_COMPLAINTS:
            self._complaints.add(cause)
            self._say(f"OSC ignored: {cause[:200]}")


def _parse(part: bytes) -> _Message:
    found = _READABLE.match(part)
    if not found:
        raise ValueError
    message = OscMessage(part)
    # The library gives a colour as one number, which only its type tag tells from any other.
    tags = found[1].decode().strip(",\0")
    params = [
        f"#{value:08x}" if tag == "r" else value
        for tag, value in zip(tags, message.params, strict=True)
    ]
    return _Message(message.address, params)


def _split(packet: bytes, depth: int = 0) -> Iterator[bytes]:
    """We split bundles ourselves, since python-osc never returns from a negative size."""
    if not packet.startswith(_BUNDLE):
        yield packet
        return
    start = _BUNDLE_HEADER
    while start < len(packet):
        end = start + 4 + int.from_bytes(packet[start : start + 4], "big")
        if end > len(packet) or depth == _DEEPEST_BUNDLE:
            raise ValueError
        yield from _split(packet[start + 4 : end], depth + 1)
        start = end


def _share(value: object) -> float:
    """A place across or down the box. Trackers see a little past its edges."""
    if not isinstance(value, int | float) or not -1 <= value <= 2:
        raise VivantError("a pointer whose X and Y are not numbers from 0 to 1.")
    return float(value)
