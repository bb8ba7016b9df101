"""`f.sound`, against tones and clicks whose levels and times are known."""

import math

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sounds import RATE, clicks, tone, write_sound

import vivant as v
from vivant.loading import open_run
from vivant.media.sound.decoding import SampleReader
from vivant.media.sound.levels import SoundFile
from vivant.scene.input.analysis import Analyser
from vivant.scene.settings import Settings


def listener(file, **stage):
    """A function from a time to `f.sound`."""
    seen = []

    @v.animation(**stage)
    def scene(f):
        seen.append(f.sound)
        return []

    run = open_run(scene, Settings.of({"sound": file}))
    return lambda t: (run.view(t), seen[-1])[1]


@pytest.mark.parametrize("rate", [8000, 22_050, 44_100, 48_000, 96_000])
def test_a_sine_has_its_rms_and_its_band(tmp_path, rate):
    centres = [hz for hz in 40 * 400 ** ((np.arange(16) + 0.5) / 16) if hz < 0.45 * rate]
    samples = np.concatenate([tone(hz, 0.6, rate=rate) for hz in centres])
    at = listener(write_sound(tmp_path / "tones.wav", samples, rate))
    for n in range(len(centres)):
        sound = at(0.6 * n + 0.453)
        bands = sound.bands(16)
        assert sound.level == pytest.approx(math.sqrt(0.5), abs=0.004)
        assert bands.argmax() == n
        assert bands[n] == pytest.approx(1, abs=0.01 if n > 3 else 0.05)
        assert np.delete(bands, range(max(n - 2, 0), min(n + 3, 16))).max() < 0.2
        assert sound.beat == 0


@pytest.mark.parametrize("n", [1, 7, 64, 96, 300])
def test_any_number_of_bands_spans_sixty_decibels(tmp_path, n):
    at = listener(write_sound(tmp_path / "tone.wav", tone(5000, 0.5, gain=10 ** (-30 / 20))))
    bands = at(0.25).bands(n)
    assert bands.shape == (n,)
    assert bands.argmax() + 0.5 == pytest.approx(n * math.log(125, 400), abs=max(0.5, n / 150))
    assert bands.max() == pytest.approx(0.5, abs=0.05)


def test_all_is_zero_in_silence_past_the_end_and_with_no_sound(tmp_path):
    file = write_sound(tmp_path / "late.wav", np.r_[np.zeros(RATE), tone(440, 0.5)])
    at = listener(file)
    for sound in at(0), at(0.9), at(1.9), at(1e5), listener(None)(1), listener("none")(1):
        assert (sound.level, sound.beat, sound.bands(1).max(), sound.bands(200).max()) == (0,) * 4
    assert at(1).beat == 1
    assert at(1.51).beat == 0, "A note's end is no onset."


@pytest.mark.parametrize("suffix", [".wav", ".flac", ".mp3", ".m4a", ".opus", ".webm"])
def test_beats_fall_on_clicks_in_every_format(tmp_path, suffix):
    times = [0.5, 1.003, 1.507, 2.25]
    samples = clicks(times, 3) + tone(110, 3, 0.05)
    at = listener(write_sound(tmp_path / f"clicks{suffix}", samples))
    for t in reversed(times):
        assert at(t - 0.017).beat == 0
        assert at(t).beat > 0.97
        assert at(t).beat > at(t + 0.1).beat > at(t + 0.2).beat > at(t + 0.4).beat == 0


def test_steady_noise_has_no_beat(tmp_path):
    noise = np.random.default_rng(0).normal(0, 0.2, (2, 10 * RATE))
    at = listener(write_sound(tmp_path / "noise.wav", noise))
    assert not any(at(t).beat for t in np.arange(0.5, 10, 0.1))
    assert at(5).level == pytest.approx(0.2, abs=0.02)


def test_channels_count_by_their_power(tmp_path):
    sine = tone(1000, 0.5)
    opposed = listener(write_sound(tmp_path / "opposed.wav", [sine, -sine]))(0.25)
    left = listener(write_sound(tmp_path / "left.wav", [sine, 0 * sine]))(0.25)
    assert (opposed.level, left.level) == pytest.approx((0.707, 0.5), abs=0.002)
    assert (opposed.bands(1)[0], left.bands(1)[0]) == pytest.approx((1, 0.95), abs=0.005)


@given(st.lists(st.integers(0, 15_000), max_size=6), st.sampled_from([22_050, 44_100, 48_000]))
def test_a_stream_gives_the_same_rows_however_it_is_cut(cuts, rate):
    samples = np.random.default_rng(1).normal(0, 0.2, (2, 15_000)) * (
        np.arange(15_000) % 6000 < 900
    )
    analyser = Analyser(rate, 2)
    pieces = [analyser.push(each) for each in np.split(samples, sorted(cuts), axis=1)]
    assert np.array_equal(np.concatenate(pieces), Analyser(rate, 2).push(samples))


def test_a_sound_repeats_with_a_scene_that_loops(tmp_path):
    file = write_sound(tmp_path / "bar.wav", clicks([0.5], 1.5))
    at = listener(file, loop=1)
    assert [at(t).beat for t in (0.5, 1.5, 2.5, 600.5)] == [1, 0, 1, 1]
    reader = SampleReader(file, period=2)
    assert np.array_equal(reader.read(600 * RATE - 9, RATE)[:, 9:], reader.read(0, RATE - 9))


def test_steps_and_insets_hear_the_sound_of_the_stage(tmp_path):
    file = write_sound(tmp_path / "clicks.wav", clicks([0.25, 0.75], 1))
    beats = []

    class Counter(v.Simulation):
        def start(self, box, rng):
            return 0

        def step(self, count, tick):
            return count + (tick.sound.beat == 1 and tick.step % 15 == 0)

        def view(self, count, f):
            beats.append(count)
            return []

    v.Run(v.animation(sound=file)(lambda f: v.inset(Counter, f))).view(1)
    assert beats[-1] == 2


def test_the_sound_of_a_video_keeps_its_delay(tmp_path):
    with av.open(str(file := tmp_path / "late.mkv"), "w") as container:
        video = container.add_stream("ffv1", 10, width=16, height=16)
        audio = container.add_stream("pcm_s16le", RATE, layout="mono")
        container.mux(video.encode(av.VideoFrame(16, 16, "yuv420p")) + video.encode(None))
        frame = av.AudioFrame.from_ndarray(np.float32([clicks([0.25], 0.5)]), "fltp", "mono")
        frame.rate, frame.pts = RATE, RATE
        container.mux(audio.encode(frame) + audio.encode(None))
    assert [listener(file)(t).beat for t in (0.25, 1.25)] == [0, 1]


@pytest.mark.parametrize("suffix", [".wav", ".flac", ".mp3", ".opus", ".webm"])
def test_a_file_cut_short_gives_what_it_holds_and_says_so(tmp_path, suffix):
    whole = write_sound(tmp_path / f"whole{suffix}", tone(440, 4, 0.5))
    assert not SoundFile(whole).notes
    assert SoundFile(whole).seconds == pytest.approx(4, abs=0.001)
    cut = tmp_path / f"cut{suffix}"
    cut.write_bytes(whole.read_bytes()[: whole.stat().st_size // 2])
    assert SoundFile(cut).seconds == pytest.approx(1.6, abs=0.65)
    assert SoundFile(cut).notes[0].startswith(f"cut{suffix} is cut short")
    assert listener(cut)(0.8).level == pytest.approx(0.35, abs=0.02)


def test_mistakes_get_one_clear_line(tmp_path):
    (tmp_path / "notes.mp3").write_text("Not sound.")
    v.render(v.circle((0, 0), 1), tmp_path / "picture.png", size=(8, 8))
    write_sound(tmp_path / "song.wav", tone(440, 0.1))
    for name, message in {
        "notes.mp3": "notes.mp3 is not a sound file",
        "picture.png": "picture.png has no sound.",
        "sonng.wav": "There is no sound .* Did you mean 'song.wav'",
    }.items():
        with pytest.raises(v.VivantError, match=message):
            listener(tmp_path / name)(0)
    with pytest.raises(v.VivantError, match="cannot open the microphone"):
        v.animation(sound="mic")
    for n in 0, 2.5, 10**6:
        with pytest.raises(v.VivantError):
            listener(None)(0).bands(n)
