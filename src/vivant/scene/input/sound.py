"""`f.sound`, and the rows of levels that it is read from.

A row is `ROW_BYTES` whole numbers from 0 to 255: the RMS level's high and low byte, the rows since
the last onset, and `BANDS` powers in decibels. Files, microphones, takes and pages all give rows.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from vivant import limits
from vivant.errors import VivantError
from vivant.geometry.arrays import Floats, as_count
from vivant.picture.media import media
from vivant.scene.input.senses import MICROPHONE, NO_SOUND, Senses

if TYPE_CHECKING:
    from vivant.picture.media import SoundLevels

ROW_RATE = 100  # a second
BANDS, LOWEST, HIGHEST = 96, 40.0, 16_000.0
ROW_BYTES = 3 + BANDS
FULL_LEVEL, NO_ONSET = 65535, 255
# A band's 255 steps span this many decibels, up to a full-scale sine.
STORED_DECIBELS = 90
SILENT_ROW = bytes([0, 0, NO_ONSET] + [0] * BANDS)

# Those that `bands` spreads over 0..1. A quiet room and a lossy file's noise lie below them.
_SHOWN_DECIBELS = 60
# Seconds for which `beat` stays at 1, so that most frame rates show that, and then takes to fall.
_BEAT_HOLD, _BEAT_FALL = 0.02, 0.35
# Seconds after which a microphone's last row is silence, as at the end of a take.
_LIFE_OF_ROW = 0.5
# A lossy encoder may pad a file by this many seconds.
PADDING = 0.06


class Sound:
    """What is heard at one moment, as `f.sound` and `tick.sound` give it. All is 0 in silence.

    `level` is the RMS, so a full-scale sine gives 0.707. `beat` is 1 at an onset, and falls to 0
    in about a third of a second.
    """

    def __init__(
        self, before: bytes = SILENT_ROW, after: bytes = SILENT_ROW, share: float = 0.0
    ) -> None:
        """The moment is `share` of the way from one row to the next."""
        self._before, self._after, self._share = before, after, share
        first, second = before[0] * 256 + before[1], after[0] * 256 + after[1]
        self.level: float = (first + share * (second - first)) / FULL_LEVEL
        age = before[2] + share if share < 0.5 else after[2] + share - 1
        self.beat: float = min(max(1 - (age / ROW_RATE - _BEAT_HOLD) / _BEAT_FALL, 0.0), 1.0) ** 2

    def bands(self, n: int) -> Floats:
        """The power in `n` bands that lie evenly by octave from 40 Hz to 16 kHz.

        1 is a full-scale sine, and 0 is 60 dB below that.
        """
        count = as_count("n", n, limits.SOUND_BANDS)
        if not count:
            raise VivantError("`bands` takes 1 or more.")
        before, after = np.array(list(self._before[3:])), np.array(list(self._after[3:]))
        powers = 10 ** (
            ((before + self._share * (after - before)) / 255 - 1) * STORED_DECIBELS / 10
        )
        edges = np.arange(count + 1) * (BANDS / count)
        if count > BANDS:
            powers = np.interp(edges[1:] - BANDS / count / 2, np.arange(BANDS) + 0.5, powers)
        else:
            totals = np.cumsum(np.concatenate([[0.0], powers]))
            powers = np.diff(np.interp(edges, np.arange(BANDS + 1), totals))
        shown: Floats = np.clip(1 + np.log10(powers) * (10 / _SHOWN_DECIBELS), 0.0, 1.0)
        return shown

    def __repr__(self) -> str:
        return f"<sound level={self.level:.3f} beat={self.beat:.3f}>"


def sound_in(senses: Senses) -> Sound:
    """The sense's value is a file's name, its levels, or a row after its time, in rows."""
    value, t = senses.value_of("sound"), senses.t
    if isinstance(value, tuple):
        row = value[1] if t - value[0] / ROW_RATE < _LIFE_OF_ROW else SILENT_ROW
        return Sound(row, row)
    if value is None or value in (MICROPHONE, NO_SOUND):
        return Sound()
    levels: SoundLevels = open_sound(value) if isinstance(value, str) else value
    if senses.loop:
        t %= period_of(levels.seconds, senses.loop)
    number = math.floor(t * ROW_RATE)
    return Sound(levels.row(number), levels.row(number + 1), t * ROW_RATE - number)


def open_sound(name: str) -> SoundLevels:
    return media().sound(media().find(name, "sound"))


def period_of(seconds: float, loop: float) -> float:
    """With a scene that loops a sound repeats too, after as many whole loops as it needs."""
    return max(math.ceil((seconds - PADDING) / loop), 1) * loop
