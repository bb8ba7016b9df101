"""Sounds with known tones and clicks, as files, and the sound of an output."""

import av
import numpy as np

RATE = 48_000
CODECS = {
    ".wav": "pcm_s16le",
    ".flac": "flac",
    ".mp3": "libmp3lame",
    ".m4a": "aac",
    ".opus": "libopus",
    ".webm": "libopus",
}


def tone(hertz, seconds, gain=1.0, rate=RATE):
    return gain * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


def clicks(times, seconds, rate=RATE):
    """Each is 2 kHz that dies away in 5 ms."""
    samples, click = np.zeros(round(seconds * rate)), tone(2000, 0.02, 0.9, rate)
    for t in times:
        samples[round(t * rate) :][: len(click)] += click * np.exp(-np.linspace(0, 8, len(click)))
    return samples


def write_sound(path, samples, rate=RATE):
    samples = np.atleast_2d(samples).astype(np.float32)
    layout = {1: "mono", 2: "stereo", 6: "5.1"}[len(samples)]
    with av.open(str(path), "w") as container:
        stream = container.add_stream(CODECS[path.suffix], rate, layout=layout)
        for first in range(0, samples.shape[1], rate):
            part = samples[:, first : first + rate].copy()
            frame = av.AudioFrame.from_ndarray(part, "fltp", layout)
            frame.rate, frame.pts = rate, first
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def heard(path):
    """The times and values of the first channel's samples, by the file's own time stamps."""
    with av.open(str(path)) as container:
        as_float = av.AudioResampler("fltp")
        frames = [each for f in container.decode(audio=0) for each in as_float.resample(f)]
    times = [each.time + np.arange(each.samples) / each.rate for each in frames]
    return np.concatenate(times), np.concatenate([each.to_ndarray()[0] for each in frames])


def click_times(path):
    times, samples = heard(path)
    loud = times[np.abs(samples) > 0.15]
    return loud[np.diff(loud, prepend=-1) > 0.05]
