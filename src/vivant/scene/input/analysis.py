"""Samples into rows of levels, for files and microphones alike. This runs in a page too.

Each row is centred on its time. It uses no matrix products, whose last bits vary with the threads.
"""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from vivant.scene.input.sound import (
    BANDS,
    FULL_LEVEL,
    HIGHEST,
    LOWEST,
    NO_ONSET,
    ROW_BYTES,
    ROW_RATE,
    STORED_DECIBELS,
)

_Array: TypeAlias = NDArray[Any]

# At this rate, a window of 1,024 samples keeps the treble quick. The bass needs one four times as
# long to tell notes apart, which costs little once the rate has been halved three times.
_USUAL_RATE, _SHORT, _LONG, _HALVINGS = 48_000, 1024, 512, 3
_CROSSOVER = 750.0  # Hz. Below it, what the halvings fold back is 65 dB down.
_LEVEL_SECONDS = 0.04  # two periods of 50 Hz, so that a low note does not ripple
# Steps that a band falls in a row, at most: 60 dB in a quarter of a second. No frame misses a tap.
_RELEASE = 7
# An onset is a rise of these bands, in Hz, by `_RISE` of their peaks in the `_MEMORY` rows before.
_ONSET_EDGES = (20, 120, 240, 450, 800, 1400, 2400, 4200, 7500, 16_000)
_RISE, _MEMORY = 0.25, 8
_QUIETEST_ONSET = 0.01  # of full scale
_ONSET_GAP = 10  # rows, at least


class Analyser:
    """Takes a stream in pieces of any length, which change nothing in its rows."""

    def __init__(self, rate: int, channels: int) -> None:
        self._rate = rate
        octaves = max(round(math.log2(rate / _USUAL_RATE)), -_HALVINGS)
        self._halvings = _HALVINGS + octaves
        self._stride = stride = 1 << self._halvings
        edges = LOWEST * (HIGHEST / LOWEST) ** (np.arange(BANDS + 1) / BANDS)
        split = int((edges < _CROSSOVER).sum()) - 1
        short = (_SHORT >> _HALVINGS) * stride
        self._treble = _Spectrum(short, rate, [*edges[split:].tolist(), *_ONSET_EDGES])
        self._bass = _Spectrum(_LONG, rate / stride, edges[: split + 1].tolist())
        # What the halvings take from each band.
        turn = np.sqrt(edges[:split] * edges[1 : split + 1]) * math.pi / rate
        self._droop = (np.sin(stride * turn) / (stride * np.sin(turn))) ** 8
        level = _hann(2 * round(rate / stride * _LEVEL_SECONDS / 2))
        self._level_weights = level / (level.sum() * stride * channels)
        # Samples that a row needs on each side, which the stream is taken to have silent before it.
        self.reach = (_LONG // 2 + 4) * stride
        self._samples: _Array = np.zeros((channels, self.reach), np.float32)
        self._first, self._row = -self.reach, 0
        self._held: _Array = np.zeros(BANDS)
        self._recent: _Array = np.zeros((_MEMORY + 1, len(_ONSET_EDGES) - 1))
        self._last_onset = -NO_ONSET

    def push(self, samples: _Array) -> NDArray[np.uint8]:
        """Takes (channels, n) samples in -1..1, and gives the rows that they complete."""
        held = self._samples = np.concatenate(
            [self._samples, np.asarray(samples, np.float32)], axis=1
        )
        end = (self._first + held.shape[1] - self.reach) * ROW_RATE // self._rate + 1
        if end <= self._row:
            return np.zeros((0, ROW_BYTES), np.uint8)
        centres = np.arange(self._row, end) * self._rate // ROW_RATE - self._first
        slow, energy = held, (held * held).sum(axis=0)
        for _ in range(self._halvings):
            slow, energy = _halved(slow), energy[:-1:2] + energy[1::2]
        # Each halving drops its first two samples.
        bass = self._bass.powers(slow, (centres + 2) // self._stride - 2) / self._droop
        treble = self._treble.powers(held, centres)
        count = BANDS - bass.shape[1]
        squares = _windows(energy, len(self._level_weights), centres // self._stride)
        rms = np.sqrt((squares * self._level_weights).sum(axis=1))
        level = np.round(np.minimum(rms, 1) * FULL_LEVEL)
        rows = np.zeros((len(centres), ROW_BYTES), np.uint8)
        rows[:, 0], rows[:, 1] = level // 256, level % 256
        rows[:, 2] = self._ages(np.sqrt(treble[:, count + 1 :]))
        rows[:, 3:] = self._released(np.concatenate([bass, treble[:, :count]], axis=1))
        first = (end * self._rate // ROW_RATE - self.reach) // self._stride * self._stride
        self._samples, self._first, self._row = held[:, first - self._first :], first, end
        return rows

    def _released(self, powers: _Array) -> _Array:
        decibels = 10 * np.log10(np.maximum(powers, 1e-12))
        steps = np.round(np.clip(1 + decibels / STORED_DECIBELS, 0, 1) * 255)
        fallen = (np.arange(len(steps)) + 1)[:, None] * _RELEASE
        peaks = np.maximum(np.maximum.accumulate(steps + fallen, axis=0), self._held) - fallen
        self._held = peaks[-1]
        return peaks

    def _ages(self, amplitudes: _Array) -> list[int]:
        """Rows since the last onset. The row just before is passed over: an attack takes time."""
        count, known = len(amplitudes), np.concatenate([self._recent, amplitudes])
        self._recent, peaks = known[count:], known[:count]
        for back in range(1, _MEMORY):
            peaks = np.maximum(peaks, known[back : back + count])
        rise = np.maximum(amplitudes - peaks, 0).sum(axis=1)
        # A note that is cut off also spreads over the bands, but it loses power.
        power = (known * known).sum(axis=1)
        is_fading = power[_MEMORY + 1 :] < 0.95 * power[_MEMORY - 1 : -2]
        is_onset = (rise > _RISE * peaks.sum(axis=1) + _QUIETEST_ONSET) & ~is_fading
        ages = []
        for row, has_risen in enumerate(is_onset.tolist(), self._row):
            if has_risen and row - self._last_onset >= _ONSET_GAP:
                self._last_onset = row
            ages.append(min(row - self._last_onset, NO_ONSET))
        return ages


class _Spectrum:
    """The power between each two `edges`, in Hz, where that of a full-scale sine is 1."""

    def __init__(self, size: int, rate: float, edges: list[float]) -> None:
        window = _hann(size)
        self._window = window.astype(np.float32)
        self._scale = 4 * size / float((window * window).sum())
        # Bin k stands for the frequencies from k - 1/2 to k + 1/2.
        places = np.minimum(np.array(edges) * (size / rate) + 0.5, size // 2)
        self._bins = places.astype(np.int64)
        self._rest = 1 - (places - self._bins)
        self._count = int(self._bins.max()) + 1

    def powers(self, samples: _Array, centres: _Array) -> _Array:
        """Of the channels together, so that two in opposite phase are not silence."""
        power: Any = 0
        for channel in samples:
            windows = _windows(channel, len(self._window), centres)
            windows *= self._window
            # With no `norm`, NumPy works in double precision, seven times as slowly.
            spectrum = np.fft.rfft(windows, norm="forward")[:, : self._count]
            magnitudes = np.abs(spectrum)
            power += magnitudes * magnitudes
        totals = np.cumsum(power, axis=1, dtype=np.float64)
        below = totals[:, self._bins] - power[:, self._bins] * self._rest
        between: _Array = np.maximum(np.diff(below, axis=1), 0)
        return between * (self._scale / len(samples))


def _hann(size: int) -> _Array:
    sines: _Array = np.sin(np.arange(size) * (math.pi / size))
    return sines * sines


def _windows(samples: _Array, size: int, centres: _Array) -> _Array:
    windows: _Array = sliding_window_view(samples, size)[centres - size // 2]
    return windows


def _halved(x: _Array) -> _Array:
    """Every other sample, after the filter 1 4 6 4 1."""
    even, odd = x[:, ::2] * 0.0625, x[:, 1:-1:2] * 0.25
    halved: _Array = even[:, 1:-1] * 6
    for part in even[:, :-2], even[:, 2:], odd[:, :-1], odd[:, 1:]:
        halved += part
    return halved
