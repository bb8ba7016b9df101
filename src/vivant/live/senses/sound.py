"""A live session's sound: the clock of a file, and a microphone. This runs in a page too."""

import time
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vivant.live.session import Session
from vivant.scene.input.analysis import Analyser
from vivant.scene.input.events import Sense
from vivant.scene.input.sound import ROW_BYTES, ROW_RATE, SILENT_ROW

# Seconds. A session this far from its sound has been moved or has fallen behind, and its host then
# moves the sound. `audio/playback.js` has the same.
SLACK = 0.25
# The rows in each of a page's files of levels.
PIECE_ROWS = 10 * ROW_RATE
# A player's clock moves in steps. Up to this many seconds, each frame takes only a share of one.
_JITTER, _SHARE = 0.05, 0.1
# Seconds of quiet from one view, after which another's sound is taken.
_HANDOVER = 0.5


class SoundClock:
    """Keeps a session to the time of a sound that its host plays."""

    def __init__(self) -> None:
        self._asked = self._offset = 0.0

    def place(self, t: float) -> None:
        """The host has moved the sound to the session's time `t`."""
        self._asked = t

    def follow(self, session: Session, t: float, now: float) -> None:
        """The sound is at `t`, at wall time `now`."""
        if session.paused or session.is_seeking or abs(session.t - self._asked) > SLACK:
            return
        error = t - now - self._offset
        self._offset += error if abs(error) > _JITTER else _SHARE * error
        self._asked = now + self._offset
        session.keep_time(self._asked)


class MicrophoneLevels:
    """Gives a session the levels of what a microphone hears, and keeps none of the samples."""

    def __init__(self, rate: int) -> None:
        self.rate, self._analyser, self.row = rate, Analyser(rate, 1), SILENT_ROW

    def hear(self, session: Session, samples: NDArray[Any]) -> None:
        rows = self._analyser.push(samples[None, :])
        if len(rows):
            before, self.row = self.row, bytes(rows[-1].tolist())
            if (before, self.row) != (SILENT_ROW, SILENT_ROW):
                session.send(Sense("sound", (round(session.t * ROW_RATE), self.row)))


class PageLevels:
    """A file's levels on a page. It has the first few seconds, and its script sends the rest."""

    def __init__(self, seconds: float, opening: bytes) -> None:
        self.seconds, self.pieces = seconds, {0: opening}

    def row(self, number: int) -> bytes:
        start = number % PIECE_ROWS * ROW_BYTES
        return self.pieces.get(number // PIECE_ROWS, b"")[start : start + ROW_BYTES] or SILENT_ROW


class PlaybackSensor:
    """Hears from `sound.js` of a file that plays."""

    def __init__(self) -> None:
        self._clock = SoundClock()
        self._view, self._heard = None, -_HANDOVER

    def feed(self, session: Session, message: Mapping[str, Any]) -> None:
        if "rows" in message:
            session.settings.senses["sound"].pieces[message["piece"]] = bytes(message["rows"])
        elif message["view"] == self._view or time.perf_counter() - self._heard > _HANDOVER:
            self._view, self._heard = message["view"], time.perf_counter()
            self._hear(session, message)

    def _hear(self, session: Session, message: Mapping[str, Any]) -> None:
        if "placed" in message:
            self._clock.place(message["placed"])
        if "t" in message:
            self._clock.follow(session, message["t"], message["now"])


class SoundSensor(PlaybackSensor):
    """Hears of a microphone too, as 16-bit samples."""

    _microphone: MicrophoneLevels | None = None

    def _hear(self, session: Session, message: Mapping[str, Any]) -> None:
        super()._hear(session, message)
        if "samples" in message:
            if self._microphone is None or self._microphone.rate != message["rate"]:
                self._microphone = MicrophoneLevels(message["rate"])
            self._microphone.hear(session, np.array(message["samples"]) / 32767)
