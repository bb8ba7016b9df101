"""Synthesises tune.opus: eight bars at 120 beats a minute, whose end leads into their start."""

from pathlib import Path

import av
import numpy as np

RATE, BEAT, BARS = 48_000, 0.5, 8
# Two bars each, as MIDI notes: A minor, F, C and G.
CHORDS = [(45, 60, 64, 71), (41, 60, 65, 69), (48, 60, 64, 67), (43, 59, 62, 69)]
rng = np.random.default_rng(0)
mix = np.zeros((2, round(4 * BARS * BEAT * RATE)))


def times(seconds):
    return np.arange(round(seconds * RATE)) / RATE


def note(pitch, seconds, attack, decay, harmonics):
    """Higher harmonics die sooner, as a string's do."""
    t, k = times(seconds), np.arange(1, harmonics + 1)[:, None]
    partials = np.sin(2 * np.pi * 440 * 2 ** ((pitch - 69) / 12) * k * t) / k
    envelope = np.clip(np.minimum(t / attack, (seconds - t) / max(attack, 0.05)), 0, 1)
    return envelope * (partials * np.exp(-t * np.sqrt(k) / decay)).sum(axis=0)


def hiss(decay, brightness):
    t = times(6 * decay)
    return np.diff(rng.normal(size=len(t) + brightness), brightness) * np.exp(-t / decay)


def add(beat, samples, pan=0.0):
    places = (round(beat * BEAT * RATE) + np.arange(len(samples))) % mix.shape[1]
    mix[:, places] += np.outer([1 - pan, 1 + pan], samples)


t = times(0.45)
kick = np.sin(2 * np.pi * (48 * t + 2.6 * (1 - np.exp(-t / 0.025)))) * np.exp(-t / 0.09)
for bar in range(BARS):
    (root, *chord), first = CHORDS[bar // 2], 4 * bar
    if bar % 2 == 0:
        for pitch in chord:
            for side in -1, 1:
                add(first, 0.03 * note(pitch + 0.06 * side, 4.8, 0.8, 9, 6), 0.7 * side)
    for beat in range(4 if bar < BARS - 1 else 2):
        add(first + beat, 0.6 * kick)
        add(first + beat + 0.5, 0.16 * note(root - 12 * (beat % 2), 0.24, 0.01, 0.4, 8))
        add(first + beat + 0.5, 0.012 * hiss(0.035, 3), 0.3)
        if beat % 2 and bar > 1:
            add(first + beat, 0.07 * hiss(0.06, 1), -0.1)
    for n, step in enumerate([0, 3, 6, 8, 11, 14]):
        pluck = note(chord[(n + bar) % 3] + 12 * (1 + (n == 4)), 0.9, 0.003, 0.25, 7)
        for echo in range(4):
            add(first + step / 4 + 0.75 * echo, 0.09 * 0.42**echo * pluck, 0.6 * (-1) ** echo)

with av.open(Path(__file__).with_name("tune.opus"), "w") as file:
    stream = file.add_stream("libopus", RATE, bit_rate=48_000)
    frame = av.AudioFrame.from_ndarray((0.9 * mix / np.abs(mix).max()).astype(np.float32), "fltp")
    frame.rate = RATE
    file.mux(stream.encode(frame) + stream.encode(None))
