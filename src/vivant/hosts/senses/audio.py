"""This machine's speakers and microphone, through SDL."""

import math
from collections import deque
from contextlib import suppress
from pathlib import Path

import numpy as np
import pygame
from pygame._sdl2 import audio, sdl2

from vivant.errors import VivantError
from vivant.hosts.senses.sound_copy import SoundCopy
from vivant.live.local import LocalSession
from vivant.live.senses.sound import SLACK, MicrophoneLevels, SoundClock
from vivant.picture.constructors.shapes import rect
from vivant.picture.constructors.text import text
from vivant.picture.nodes import Picture, group
from vivant.scene.input.sound import SILENT_ROW, Sound

_RATE, _BUFFER = 48_000, 1024
# Buffers that wait for a frame, at most: a quarter of a second.
_MOST_WAITING = 12
# Seconds between looks for a microphone that has gone or come back.
_LOOK_TIME = 1.0
_PANEL, _INK, _MARK = "#0e1320ee", "#f2f5fa", "#ffd479"
_SDL_ERRORS = pygame.error, sdl2.error


class Speaker:
    """Plays the session's sound file, if it has one, and keeps the picture to it."""

    def __init__(self, session: LocalSession) -> None:
        self._session, self._copy, self._clock = session, SoundCopy(session, "flac"), SoundClock()
        self._loaded: Path | None = None
        self._is_mute = False  # there is no device to play on
        self._has_mixer = False
        self._began: float | None = None  # the session's time from which it plays
        self._told = 0.0

    def poll(self, now: float) -> None:
        session, copy = self._session, self._copy
        copy.update()
        if copy.file != self._loaded:
            self._load(copy.file)
        if not copy.sound or not copy.file or self._is_mute:
            return
        is_held = session.paused or session.is_seeking or session.problem is not None
        if is_held or abs(session.t - self._told) > SLACK:
            self._stop()
        if self._began is None and not is_held:
            self._start(session.t, copy.sound.seconds, copy.sound.period)
        if self._began is not None and pygame.mixer.music.get_busy():
            # It counts what has been mixed, which is a buffer ahead of what is heard.
            self._told = self._began + pygame.mixer.music.get_pos() / 1000 - _BUFFER / _RATE
            self._clock.follow(session, self._told, now)

    def inspect(self, width: float, height: float) -> None:
        return None

    def close(self) -> None:
        if self._has_mixer:  # Otherwise it may be the scene's own.
            pygame.mixer.quit()
        self._copy.close()

    def _load(self, file: Path | None) -> None:
        self._stop()
        self._loaded = file
        if file and not self._is_mute:
            self._has_mixer = True
            try:
                if not _devices(is_capture=False):
                    raise pygame.error("There is no speaker")
                pygame.mixer.quit()  # It opens no device once SDL's audio has been started.
                pygame.mixer.init(_RATE, buffer=_BUFFER)
                pygame.mixer.music.load(file)
                pygame.mixer.music.set_volume(1)
            except _SDL_ERRORS as error:
                self._is_mute = True
                self._session.say(f"{error}, so the scene plays without being heard.")

    def _start(self, t: float, seconds: float, period: float | None) -> None:
        if period or t < max(seconds - SLACK, seconds / 2):
            pygame.mixer.music.play(-1 if period else 0, start=t % (period or math.inf))
            self._began = self._told = t
            self._clock.place(t)

    def _stop(self) -> None:
        if self._began is not None:
            pygame.mixer.music.stop()
        self._began = None


class Microphone:
    """One that is missing is an error, unless it `waits`. One that goes later is waited for."""

    def __init__(self, session: LocalSession, *, waits: bool = False) -> None:
        self._session, self._levels = session, MicrophoneLevels(_RATE)
        self._buffers: deque[bytes] = deque(maxlen=_MOST_WAITING)
        self._device: audio.AudioDevice | None = None
        self._looked, self._names = -math.inf, list[str]()
        if fault := self._open():
            if not waits:
                raise VivantError(fault)
            session.say(f"{fault} The scene plays on, and waits for it.")

    def poll(self, now: float) -> None:
        if now - self._looked > _LOOK_TIME:
            self._looked = now
            self._look()
        heard = b"".join([self._buffers.popleft() for _ in range(len(self._buffers))])
        self._levels.hear(self._session, np.frombuffer(heard, np.int16) / 32767)

    def inspect(self, width: float, height: float) -> Picture:
        row = self._levels.row if self._device else SILENT_ROW
        sound = Sound(row, row)
        title = f"Microphone: level {sound.level:.3f}" if self._device else "No microphone"
        bars = enumerate((60 * sound.bands(32) + 1).tolist())
        return group(
            rect(0, 0, 290, 116, radius=10, fill=_PANEL),
            text(title, (16, 28), 16, _INK),
            rect(258, 14, 16, 16, radius=8, fill=_MARK).fade(sound.beat),
            (rect(17 + 8 * n, 102 - tall, 6, tall, fill=_MARK) for n, tall in bars),
        ).move(16, height - 132)

    def close(self) -> None:
        # This frees the GIL. `AudioDevice.close` would hold it while the callback waits for it.
        pygame.mixer.quit()
        self._device = None

    def _look(self) -> None:
        """SDL gives silence for one that has gone, so any change takes the default afresh."""
        if not self._device:
            if not self._open():
                self._session.say("The microphone is on.")
        elif _devices(is_capture=True) != self._names:
            self.close()
            if self._open():
                self._session.say("The microphone has gone. The scene plays on, and waits for it.")

    def _open(self) -> str | None:
        """Gives what is wrong, if anything is."""
        self._names = _devices(is_capture=True)
        if not self._names:
            return "There is no microphone."
        buffers = self._buffers
        try:
            self._device = audio.AudioDevice(
                None,
                True,
                _RATE,
                audio.AUDIO_S16,
                1,
                _BUFFER,
                0,
                lambda _, b: buffers.append(bytes(b)),
            )
        except _SDL_ERRORS as error:
            return f"The microphone cannot be opened, or was refused: {error}."
        self._device.pause(0)
        return None


def _devices(is_capture: bool) -> list[str]:
    """Asked first, since ALSA prints a page of complaints if it is told to open none."""
    try:
        return sorted(audio.get_audio_device_names(is_capture))
    except _SDL_ERRORS:
        # SDL counts its starts, and `pygame.mixer.quit` undoes only one.
        with suppress(*_SDL_ERRORS):
            sdl2.init_subsystem(sdl2.INIT_AUDIO)
            return sorted(audio.get_audio_device_names(is_capture))
    return []
